"""Writing entries, changing them, and showing them to more people or fewer."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Sum
from django.shortcuts import get_object_or_404

from characters.actions.editing import StaleEdit
from characters.actions.looks import delete_unused_portraits, store_picture
from characters.errors import BadInput, Refused, Throttled
from characters.models import Character, Membership, Visibility
from characters.pictures import Picture
from characters.web.access import require_control
from characters.writes import Write, writing
from rolls.actions.rolling import identity_of, roll_on_table
from rolls.actions.sessions import current_session
from rolls.cards.entry import EntryCard
from rolls.models import Entry, Roll
from rolls.models.entries import MOST_ENTRIES, MOST_PICTURES, MOST_RECIPIENTS, MOST_TEXT_BYTES
from rolls.visibility import Viewer


@dataclass(frozen=True)
class Draft:
    """What is asked for in a new entry. Characters are given by their ids."""

    text: str
    private: bool = False
    to: Collection[int] = ()
    character: int | None = None
    pinned: bool = False


def write_entry(
    member: Membership, draft: Draft, key: str = "", picture: Picture | None = None
) -> Entry:
    identity = identity_of(member, key, "entry", draft)
    with writing(member) as write:
        if earlier := identity and Entry.objects.filter(key=identity["key"]).first():
            if earlier.fingerprint != identity["fingerprint"]:
                raise Refused("A different entry has already gone through under this key.")
            return earlier
        entry = _new_entry(write, draft, picture, **identity)
        recipients = _recipients(write, entry, draft.to)
        _land(write, entry)
        _store(write, entry)
        entry.to.set(recipients)
        return entry


def prepare_handout(
    gm: Membership, text: str, picture: Picture | None = None, *, pinned: bool = False
) -> Entry:
    """An entry that only the GMs have, and that is in no log until it is shown."""
    with writing(gm, as_gm=True) as write:
        entry = _new_entry(write, Draft(text, private=True, pinned=pinned), picture)
        _store(write, entry)
        return entry


def _new_entry(write: Write, draft: Draft, picture: Picture | None, **identity: str) -> Entry:
    member, limit = write.member, settings.ROLLS_PER_MINUTE
    recent = member.user.entries.filter(created_at__gt=write.now - timedelta(minutes=1))
    if limit and recent.count() >= limit:
        raise Throttled(f"That is over {limit} entries in a minute. Wait a moment.")
    entry = Entry(
        campaign=write.campaign,
        created_at=write.now,
        writer_id=member.user_id,
        writer_name=str(member.user),
        by_gm=member.is_gm,
        text=draft.text,
        picture_id=store_picture(picture) if picture else None,
        private=draft.private,
        pinned=draft.pinned,
        **identity,
    )
    if draft.character:
        # An NPC off stage would give its name away.
        known = write.campaign.characters.active().named_to_players()
        if not (character := known.with_id(draft.character, for_a_gm=member.is_gm).first()):
            raise Refused("An entry is written as someone in the party or on stage.")
        require_control(member, character)
        entry.character, entry.character_name = character, character.name
    return entry


def _recipients(write: Write, entry: Entry, ids: Collection[int]) -> list[Character]:
    if ids and not entry.private:
        raise BadInput("to: a public entry is for everyone. Make it private to choose its readers.")
    if len(set(ids)) > MOST_RECIPIENTS:
        raise BadInput(f"to: an entry is sent to at most {MOST_RECIPIENTS} characters.")
    chosen = write.campaign.characters.filter(npc=False, pk__in=ids)
    if len(recipients := list(chosen)) < len(set(ids)):
        raise BadInput("to: an entry is sent only to the players' characters of its campaign.")
    # Whoever has read a character's secrets cannot quietly release it.
    chosen.update(just_claimed=False)
    return recipients


def _land(write: Write, entry: Entry) -> None:
    """Put it at the head of the log."""
    scene, session = write.campaign.scene, current_session(write)
    entry.position, entry.created_at, entry.session = write.revision, write.now, session
    entry.scene, entry.round = scene, scene.round if scene else None
    # Talk keeps a session going, but only a roll begins one. So a note between two games waits for
    # the next, and is no session of its own.
    if session.last_roll_at and not entry.private:
        session.last_roll_at = write.now
        session.save(update_fields=["last_roll_at"])


def _store(write: Write, entry: Entry) -> None:
    entry.index()
    entry.revision = write.revision
    entry.save()
    kept = write.campaign.entries.filter(removed_at=None)
    held = kept.aggregate(
        entries=Count("*"), pictures=Count("picture"), size=Sum("size", default=0)
    )
    if held["entries"] > MOST_ENTRIES or held["size"] > MOST_TEXT_BYTES:
        raise Refused(
            f"A campaign holds up to {MOST_ENTRIES:,} entries, and {MOST_TEXT_BYTES // 10**6} MB "
            "of their text. Remove some."
        )
    if held["pictures"] > MOST_PICTURES:
        raise Refused(f"A campaign's entries hold up to {MOST_PICTURES} pictures. Remove some.")


def require_editable(member: Membership, entry: Entry) -> EntryCard:
    card = Viewer.of(member).entry_card(entry)
    if not card.may_edit:
        raise PermissionDenied("Only its writer or a GM can change an entry.")
    return card


def _to_edit(write: Write, entry: Entry) -> Entry:
    """The entry as it is under the lock."""
    entry = get_object_or_404(Viewer.of(write.member).entries(), pk=entry.pk)
    require_editable(write.member, entry)
    return entry


def edit_text(member: Membership, entry: Entry, text: str, opened: str | None = None) -> None:
    """A form says what it was `opened` with, so that it replaces nobody's edit unseen."""
    with writing(member) as write:
        entry = _to_edit(write, entry)
        if text in (opened, entry.text):
            return
        if opened not in (None, entry.text):
            raise StaleEdit(f"This was edited while you were typing. It now says “{entry.text}”.")
        entry.text, entry.edited = text, entry.position is not None
        _store(write, entry)


def pin_entry(member: Membership, entry: Entry, pinned: bool) -> None:
    with writing(member) as write:
        entry = _to_edit(write, entry)
        entry.pinned = pinned
        _store(write, entry)


def set_picture(member: Membership, entry: Entry, picture: Picture | None) -> None:
    with writing(member) as write:
        entry = _to_edit(write, entry)
        entry.picture_id = store_picture(picture) if picture else None
        _store(write, entry)
        delete_unused_portraits()


def set_readers(
    member: Membership, entry: Entry, private: bool | None, to: Collection[int] | None = None
) -> None:
    """None leaves that part as it is. An entry that gains readers lands in the log anew."""
    with writing(member) as write:
        entry = _to_edit(write, entry)
        was_private, was_to = entry.private, {one.pk for one in entry.to.all()}
        entry.private = was_private if private is None else private
        if to is None:
            to = _still_played(entry) if entry.private else ()
        recipients = _recipients(write, entry, to)
        if was_private and (not entry.private or set(to) - was_to):
            if not Viewer.of(member).entry_card(entry).may_show:
                raise PermissionDenied("Only its writer can show an entry to more people.")
            _land(write, entry)
        if entry.private and (not was_private or was_to - set(to)):
            write.outdate_logs()
        _store(write, entry)
        entry.to.set(recipients)


def _still_played(entry: Entry) -> list[int]:
    return [one.pk for one in entry.to.all() if not one.npc]


def show_entry(member: Membership, entry: Entry, character: int | None) -> None:
    """Show it to one more character's player or, with none, to everyone."""
    with writing(member) as write:
        entry = _to_edit(write, entry)
        if character is None:
            set_readers(member, entry, private=False)
        elif entry.private:
            set_readers(member, entry, True, [*_still_played(entry), character])


def remove_entry(member: Membership, entry: Entry) -> None:
    with writing(member) as write:
        entry = _to_edit(write, entry)
        entry.removed_at, entry.removed_by_gm = write.now, member.is_gm
        _store(write, entry)
        write.outdate_logs()


def restore_entry(member: Membership, entry: Entry) -> None:
    """Bring it back to its old place. A second time changes nothing."""
    with writing(member) as write:
        if removed := Viewer.of(member).removed_entries().filter(pk=entry.pk).first():
            removed.removed_at = None
            _store(write, removed)


def roll_on_entry(member: Membership, entry: Entry, *, is_shown: bool, key: str = "") -> Roll:
    """The roll is as secret as the entry, and as its roller's own setting, unless it `is_shown`."""
    viewer = Viewer.of(member)
    entry = get_object_or_404(viewer.entries(), pk=entry.pk)
    if not (lines := viewer.entry_card(entry).table):
        raise Refused("That entry is no numbered list.")
    as_the_entry = Visibility.PRIVATE if entry.private else Visibility.PUBLIC
    secrecy = Visibility.most_secret(as_the_entry, member.visibility)
    return roll_on_table(member, lines, Visibility.PUBLIC if is_shown else secrecy, key)
