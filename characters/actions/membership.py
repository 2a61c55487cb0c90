"""Who is in a campaign, and who plays which character."""

from collections.abc import Collection
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction

from characters.errors import BadInput, Refused
from characters.history import record, record_player
from characters.models import Campaign, Character, Membership, User
from characters.models.campaigns import new_invite_code
from characters.sheets.variants import Variant
from characters.writes import Write, catch_up, writing


@transaction.atomic
def create_campaign(
    user: User, name: str, system: str, rule_changes: object = None, **settings: Any
) -> Membership:
    settings["rule_changes"] = Variant.read(system, rule_changes or {}, "rules").changes
    campaign = Campaign.objects.create(name=name, system=system, **settings)
    _check_harm_pool(campaign)
    return Membership.objects.create(campaign=campaign, user=user, is_gm=True)


def _check_harm_pool(campaign: Campaign) -> None:
    if problem := campaign.harm_pool.problem(campaign.game):
        raise BadInput(f"harm_pool: {problem}")


def join_campaign(user: User, campaign: Campaign) -> Membership:
    with writing(Membership(campaign=campaign, user=user)):
        return campaign.members.get_or_create(user=user)[0]


def reset_invite(gm: Membership) -> None:
    # A deleted campaign's invite opens again when the campaign is brought back.
    with writing(gm, as_gm=True, even_deleted=True) as write:
        _reset_invite(write)


def _reset_invite(write: Write) -> None:
    # The display would hand the new link to anyone who still has the display's.
    write.campaign.invite_code, write.campaign.display_invite = new_invite_code(), False
    write.campaign.save(update_fields=["invite_code", "display_invite"])


def set_gm(gm: Membership, member: Membership, is_gm: bool) -> None:
    with writing(gm, as_gm=True) as write:
        write.campaign.members.filter(pk=member.pk).update(is_gm=is_gm)
        _require_a_gm(write)


def remove_member(actor: Membership, member: Membership, *, keep_invite: bool = False) -> None:
    """Take a member out. A GM may remove anyone, and anyone may leave.

    Their characters are left with no owner, for a GM to hand over. Removing someone else resets
    the invite, by which they could come straight back.
    """
    is_leaving = actor.pk == member.pk
    with writing(actor, as_gm=not is_leaving) as write:
        if not (is_leaving or keep_invite):
            _reset_invite(write)
        for character in write.campaign.characters.filter(owner=member.user_id):
            if is_leaving and character.was_given:
                record(write, character, f"Its player, {member}, left the campaign.", notable=True)
            set_owner(write, character, None)
        write.campaign.members.filter(pk=member.pk).delete()
        _require_a_gm(write)


def _require_a_gm(write: Write) -> None:
    if not write.campaign.members.filter(is_gm=True).exists():
        raise Refused(f"{write.campaign} needs a GM. Make someone else one first, or delete it.")


def claim_character(member: Membership, character: Character) -> None:
    with writing(member) as write:
        catch_up(character)
        if character.owner_id == member.user_id:
            return
        if character.just_claimed:
            raise Refused(f"Someone has just claimed {character}. Go back, and pick another.")
        if not character.claimable or character.retired:
            raise Refused(f"{character} is not free to claim. Ask your GM.")
        if not member.may_add_character:
            raise PermissionDenied(
                "The sheets are locked, so a GM must hand you a second character."
            )
        set_owner(write, character, member.user, just_claimed=not character.has_secrets)


def release_character(member: Membership, character: Character) -> None:
    """Take back a claim that was made by mistake."""
    with writing(member) as write:
        catch_up(character)
        if character.claimable:
            return
        if character.owner_id != member.user_id:
            raise PermissionDenied("Only its own player can release a character.")
        if not character.just_claimed:
            raise Refused(
                f"You have played {character}, or could read their secrets. "
                "Only a GM can release them now."
            )
        set_owner(write, character, None, claimable=True)


def hand_over(gm: Membership, character: Character, member: Membership | None) -> None:
    """Give a character to a member or, with none, leave it for anyone to claim."""
    with writing(gm, as_gm=True) as write:
        catch_up(character)
        if character.npc:
            raise Refused("An NPC stays with the GMs.")
        if member and not write.campaign.members.filter(pk=member.pk).exists():
            raise Refused(f"{member.user} has left the campaign.")
        set_owner(write, character, member.user if member else None, claimable=member is None)


def set_owner(
    write: Write,
    character: Character,
    owner: User | None,
    *,
    claimable: bool = False,
    just_claimed: bool = False,
) -> None:
    record_player(write, character, owner)
    character.owner, character.claimable, character.revision = owner, claimable, write.revision
    character.just_claimed = just_claimed
    character.save(update_fields=["owner", "claimable", "just_claimed", "revision"])


def configure_campaign(
    gm: Membership, changes: dict[str, Any], rules_kept: Collection[str] = ()
) -> None:
    """Any `rule_changes` take the place of the campaign's, except those that `rules_kept` names."""
    with writing(gm, as_gm=True) as write:
        if "rule_changes" in changes:
            changes = changes | _new_rules(write, changes["rule_changes"] or {}, rules_kept)
        was_manual = write.campaign.manual_sessions
        is_switched = changes.get("manual_sessions", was_manual) != was_manual
        if is_switched and (latest := write.campaign.sessions.first()):
            latest.fix_its_end(write.now)
        Campaign.objects.filter(pk=gm.campaign_id).update(**changes)
        catch_up(write.campaign)
        _check_harm_pool(write.campaign)


def _new_rules(write: Write, given: dict[str, Any], kept: Collection[str]) -> dict[str, Any]:
    old = write.campaign.rule_changes
    wanted = {key: value for key, value in old.items() if key in kept} | given
    new = Variant.read(write.campaign.system, wanted, "rules").changes
    # Starting Karma is no news to anyone who has a character.
    is_news = any(old.get(key) != new.get(key) for key in {*old, *new} - {"starting_karma"})
    return {"rule_changes": new} | ({"rules_revision": write.revision} if is_news else {})
