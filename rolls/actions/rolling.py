"""Making a roll: from a sheet, as a second try, against a GM's own target, or with plain dice."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import Any

from django.conf import settings
from django.utils.text import Truncator

from characters.errors import BadInput, Refused, Throttled
from characters.history import recording_edit
from characters.models import Character, Membership, Visibility
from characters.prepared import Prepared
from characters.sheets.sheet import Use
from characters.text import ROLLED_LINE_LENGTH
from characters.web.access import require_control
from characters.writes import Write, catch_up, reread, writing
from rolls.actions import aiming, events, harm, karma
from rolls.actions.orders import (
    Order,
    applied_tags,
    find_rows,
    is_open,
    rows_of,
    settle_terms,
    tags_of,
)
from rolls.actions.sessions import current_session
from rolls.cards import UNNAMED
from rolls.models import Roll, RollEvent, RollRequest
from rolls.rules import rules_of
from rolls.rules.base import Attempt, Test
from rolls.rules.dice import Dice

_keyed = Prepared(lambda key: Roll.objects.only("id").filter(key=key))
_latest = Prepared(
    lambda campaign: (
        Roll.objects.only("scene", "round").filter(campaign=campaign).order_by("-position")[:1]
    )
)
_SAME_IN_A_REROLL = (
    *("character_name", "off_stage", "in_the_open", "revealed", "scene_id", "round", "against_id"),
    *("trait_pk", "trait_name", "skill_pk", "skill_name", "tags", "tags_off"),
    *("at_id", "at_name", "at_off_stage"),
)


def throw(dice: Dice) -> list[int]:
    return [secrets.randbelow(sides) + 1 for sides in dice.sides]


def roll_test(
    member: Membership,
    character: Character,
    order: Order,
    key: str = "",
    *,
    scripted: Sequence[int] | None = None,
    even_late: bool = False,
) -> Roll:
    """`scripted` stands in for the server's dice, to write the demo's log.

    With `even_late`, a defence is made though its hit waits no longer.
    """
    require_control(member, character)
    rules_of(member.campaign.variant).check(Attempt(order.test, modifier=order.modifier))
    if order.at and order.defender and order.at != order.defender:
        raise BadInput("An attack is aimed at its defender, and cannot be aimed at another.")
    if order.against and (order.at or order.defender):
        raise BadInput("A defence is aimed at nobody.")
    asked: object = order if order.tags is None else (order, order.tags)
    if order.against:
        asked = (asked, "against", order.against)
    identity = identity_of(member, key, character.pk, (asked, order.at) if order.at else asked)
    with writing(member) as write:
        if earlier := _earlier(identity):
            return earlier
        reread(write, character)
        if scripted is None:
            _check_pace(write)
        if order.against:
            hit = harm.hit_to_defend(write, character, order.against, even_late=even_late)
            # A defence in the open would tell of a secret hit.
            if not hit.revealed:
                secrecy = Visibility.most_secret(order.visibility, hit.visibility)
                order = replace(order, visibility=secrecy)
        request = _waiting_request(character, order.request) if order.request else None
        rows, own_tags = rows_of(character), tags_of(character)
        tags = applied_tags(own_tags, order)
        trait, skill = find_rows(character, rows, order)
        is_kept = not (order.at or order.defender)
        at = order.aim if is_kept else order.at
        aimed_at = aiming.find_in_play(member, character, at) if at else None
        if aimed_at and is_kept and trait and trait == aiming.attack_stat(character, rows):
            order = aiming.attack_on(aimed_at, order)
        terms = replace(settle_terms(member, character, order, request), tags=tags)
        rules = rules_of(write.campaign.variant)
        attempt = terms.attempt(write.campaign, order.test, trait, skill)
        if order.faces is not None:
            _check_real_dice(write, terms.visibility)

        roll = _new_roll(write, character, terms.label, terms.visibility, identity)
        if trait:
            roll.trait_pk, roll.trait_name = trait.pk, trait.name
        if skill:
            roll.skill_pk, roll.skill_name = skill.pk, skill.name
        roll.against_id = order.against
        roll.tags = [tag.as_row().model_dump() for tag in tags]
        if order.test is not Test.TROUBLE:
            roll.tags_off = [tag.pk for tag in own_tags if tag.is_on and tag not in tags]
        # An answer to a request has nothing to do with the kept aim, unless it is an attack.
        _aim(roll, terms.defender or (None if request and is_kept else aimed_at))
        roll.defender_name = terms.defender.name if terms.defender else ""
        roll.target_hidden, roll.real_dice = terms.hide_difficulty, order.faces is not None
        faces = order.faces if order.faces is not None else scripted or throw(rules.dice(attempt))
        roll.resolve(rules, attempt, list(faces))
        _store(write, roll)
        if used_up := [tag.pk for tag in tags if tag.use == Use.ONCE]:
            with recording_edit(write, character, "(Used up.)", by_the_rules=True):
                character.tags.filter(pk__in=used_up).delete()
        if request:
            request.roll = roll
            request.save(update_fields=["roll"])
        elif not order.against:
            _remember(member, character, roll, None if is_kept else roll.at)
        return roll


def _aim(roll: Roll, aimed_at: Character | None) -> None:
    if aimed_at:
        roll.at, roll.at_off_stage = aimed_at, not aimed_at.is_named_to_players
        roll.at_name = UNNAMED if roll.at_off_stage else aimed_at.name


def _remember(
    member: Membership, character: Character, roll: Roll, aimed_at: Character | None
) -> None:
    """Keep the Skill, the aim and the stat that attacked, for the character's next roll."""
    # The sheet shows what is kept, and a player must learn nothing of a blind roll.
    if roll.test != Test.STANDARD or (roll.awaits_reveal and not roll.npc):
        return
    kept: dict[str, object] = {}
    if aimed_at and aimed_at.is_named_to_players and aimed_at.pk != character.last_defender:
        kept = {"last_defender": aimed_at.pk, "aims_at_fallen": False}
    # Only the GM's row shows the Skill, and a player's choice must not slip into a GM's roll.
    if member.is_gm:
        kept["last_skill"] = roll.skill_pk
    # Others read this on the split page.
    if roll.defender_name and roll.visibility == Visibility.PUBLIC:
        kept["attack_stat"] = roll.trait_pk
    if changed := [name for name, value in kept.items() if getattr(character, name) != value]:
        vars(character).update(kept)
        character.save(update_fields=changed)


def reroll(
    member: Membership, first: Roll, faces: Sequence[int] | None = None, key: str = ""
) -> Roll:
    """Pay for a second try at a failed test, under the rules that the test was made under."""
    identity = identity_of(member, key, first.character_id, ("reroll", first.pk, faces))
    with writing(member) as write:
        catch_up(first)
        require_control(member, first.character)
        if earlier := _earlier(identity):
            return earlier
        karma.pay_for_reroll(write, first)
        if faces is not None:
            _check_real_dice(write, first.visibility)
        roll = _new_roll(write, first.character, first.label, first.visibility, identity)
        for name in _SAME_IN_A_REROLL:
            setattr(roll, name, getattr(first, name))
        roll.reroll_of, roll.real_dice = first, faces is not None
        rules, values = first.rules, (first.trait_value, first.skill_value, first.modifier)
        attempt = Attempt(Test(first.test), *values, difficulty=first.target)
        roll.resolve(rules, attempt, throw(rules.dice(attempt)) if faces is None else list(faces))
        _store(write, roll)
        if roll.revealed:
            events.record(write, roll, RollEvent.Kind.REVEALED)
        RollRequest.objects.filter(roll=first).update(roll=roll)
        return roll


def roll_target(
    gm: Membership, value: int, target: int | None, label: str, visibility: str, key: str = ""
) -> Roll:
    identity = identity_of(gm, key, None, (value, target, label, visibility))
    with writing(gm, as_gm=True) as write:
        if earlier := _earlier(identity):
            return earlier
        _check_pace(write)
        rules, attempt = rules_of(write.campaign.variant), Attempt(value=value, difficulty=target)
        roll = _new_roll(write, None, label, visibility, identity)
        roll.resolve(rules, attempt, throw(rules.dice(attempt)))
        roll.forgo_points()
        return _store(write, roll)


def roll_dice(
    member: Membership,
    character: Character | None,
    dice: Dice,
    label: str,
    visibility: str,
    key: str = "",
    *,
    at: int | None = None,
) -> Roll:
    if character:
        require_control(member, character)
    asked = (dice, label, visibility)
    identity = identity_of(member, key, character and character.pk, (asked, at) if at else asked)
    with writing(member) as write:
        if earlier := _earlier(identity):
            return earlier
        if character:
            reread(write, character)
        _check_pace(write)
        roll = _new_roll(write, character, label, visibility, identity)
        _aim(roll, aiming.find_in_play(member, character, at) if at else None)
        roll.add_up(dice, throw(dice))
        return _store(write, roll)


def roll_on_table(
    member: Membership, lines: Mapping[int, str], visibility: str, key: str = ""
) -> Roll:
    """Roll one of these lines, whose numbers follow each other. It becomes the roll's label."""
    dice = Dice((len(lines),), bonus=min(lines) - 1)
    identity = identity_of(member, key, None, (lines, visibility))
    with writing(member) as write:
        if earlier := _earlier(identity):
            return earlier
        _check_pace(write)
        faces = throw(dice)
        line = Truncator(lines[dice.total(faces)]).chars(ROLLED_LINE_LENGTH)
        roll = _new_roll(write, None, line, visibility, identity)
        roll.add_up(dice, faces)
        return _store(write, roll)


def identity_of(member: Membership, key: str, character: object, asked: object) -> dict[str, Any]:
    """The `key` and `fingerprint` by which a roll or an entry is known if it is sent again."""
    if not key:
        return {}
    parts = {"key": (member.pk, character, key), "fingerprint": asked}
    return {name: hashlib.sha256(ascii(part).encode()).hexdigest() for name, part in parts.items()}


def has_landed(member: Membership, character_id: int | None, key: str) -> bool:
    """Whether a roll was made under this key, by the revision that the member's page is at."""
    digest = identity_of(member, key, character_id, None).get("key", "")
    return member.campaign.rolls.filter(key=digest, position__lte=member.campaign.revision).exists()


def _earlier(identity: dict[str, Any]) -> Roll | None:
    if not identity or not _keyed.first(identity["key"]):
        return None
    roll = Roll.objects.get(key=identity["key"])
    if roll.fingerprint != identity["fingerprint"]:
        raise Refused("A different roll has already gone through under this key. Roll again.")
    return roll


@cache
def _nth_roll_since(nth: int) -> Prepared[Roll]:
    ids = Roll.objects.only("id")
    return Prepared(
        lambda user, since: ids.filter(roller=user, created_at__gt=since)[nth - 1 : nth]
    )


def _check_pace(write: Write) -> None:
    limit = settings.ROLLS_PER_MINUTE
    since = write.now - timedelta(minutes=1)
    if limit and _nth_roll_since(limit).first(write.member.user_id, since):
        raise Throttled(f"That is over {limit} rolls in a minute. Wait a moment.")


def _waiting_request(character: Character, request_id: int) -> RollRequest:
    if request := character.requests.waiting().filter(pk=request_id).first():
        return request
    raise Refused("That request has been answered or withdrawn, so nothing was rolled.")


def _check_real_dice(write: Write, visibility: str) -> None:
    if visibility == Visibility.BLIND:
        raise BadInput("A blind roll uses the server's dice, since you would see your own.")
    if not write.campaign.allow_real_dice:
        raise Refused("Real dice are turned off in this campaign.")


def _new_roll(
    write: Write, character: Character | None, label: str, visibility: str, identity: dict[str, Any]
) -> Roll:
    member = write.member
    roll = Roll(
        campaign=write.campaign,
        system=write.campaign.system,
        position=write.revision,
        revision=write.revision,
        created_at=write.now,
        roller_id=member.user_id,
        roller_name=str(member.user),
        character_name=str(member.user),
        label=label,
        visibility=visibility,
        **identity,
    )
    if character:
        if character.retired:
            raise Refused(f"{character} is retired.")
        roll.character, roll.character_name = character, character.name
        roll.npc, roll.off_stage = character.npc, not character.is_named_to_players
        roll.in_the_open = roll.npc and not roll.off_stage and is_open(write.campaign, visibility)
        roll.by_gm = character.owner_id != member.user_id
        if character.just_claimed and (not roll.by_gm or roll.visibility == Visibility.PRIVATE):
            character.just_claimed = False
            character.save(update_fields=["just_claimed"])
    return roll


def _store(write: Write, roll: Roll) -> Roll:
    roll.session = current_session(write)
    roll.session.last_roll_at = write.now
    roll.session.save(update_fields=["last_roll_at"])
    # A second try belongs to the round of the first.
    if (scene := write.campaign.scene) and not roll.reroll_of_id:
        roll.scene, roll.round = scene, scene.round
    if roll.scene_id:
        before = _latest.first(roll.campaign_id)
        now = (roll.scene_id, roll.round)
        roll.opens_round = not before or (before.scene_id, before.round) != now
    roll.index_for_search()
    roll.save()
    entries = [] if roll.awaits_reveal else events.pay_earnings(write, roll)
    events.record(write, roll, RollEvent.Kind.ROLLED, entries)
    return roll
