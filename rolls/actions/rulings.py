"""What a GM does to a roll that has been made. Doing one twice changes nothing more."""

from characters.actions.scenes import give_back_tags
from characters.errors import Refused
from characters.models import Membership, Visibility
from characters.writes import Write, catch_up, writing
from rolls.actions import events
from rolls.actions.harm import take_back_harm
from rolls.models import Roll, RollEvent, RollRequest


def reveal_roll(gm: Membership, roll: Roll) -> None:
    with writing(gm, as_gm=True) as write:
        catch_up(roll)
        if roll.revealed or roll.visibility == Visibility.PUBLIC:
            return
        entries = events.pay_earnings(write, roll) if roll.awaits_reveal and not roll.voided else []
        roll.revealed = True
        events.record(write, roll, RollEvent.Kind.REVEALED, entries)


def rule_fumble(gm: Membership, roll: Roll, fumble: bool, note: str = "") -> None:
    with writing(gm, as_gm=True) as write:
        catch_up(roll)
        if not roll.may_fumble or roll.voided or roll.rerolled:
            raise Refused("This roll cannot be a fumble.")
        if roll.fumble == fumble and note in ("", roll.ruling_note):
            return
        roll.fumble, roll.ruling_note = fumble, note
        ruling = "A fumble" if fumble else "No fumble"
        events.record(
            write, roll, RollEvent.Kind.RULED, note=f"{ruling}: {note}" if note else ruling
        )


def void_roll(gm: Membership, roll: Roll, reason: str = "") -> None:
    """A test that was rolled again takes its second try with it."""
    with writing(gm, as_gm=True) as write:
        for second in roll.rerolls.filter(voided=False):
            _void(write, second, reason)
        catch_up(roll)
        if not roll.voided:
            _void(write, roll, reason)


def _void(write: Write, roll: Roll, reason: str) -> None:
    entries = events.refund(write, roll, "Voided")
    if roll.reroll_of:
        events.restore(write, roll.reroll_of)
        RollRequest.objects.filter(roll=roll).update(roll=roll.reroll_of)
    entries += events.take_back_earnings(write, roll)
    if roll.character and roll.used_up:
        give_back_tags(write, roll.character, roll.used_up, roll.scene_id)
    if roll.applied:
        take_back_harm(write, roll)
    # A mis-tapped answer is owed again, unless its game session is over. Nor does an NPC
    # owe it under another name, which would tell the players that the two are one.
    is_renamed = (
        roll.character and roll.character.npc and roll.character.name != roll.character_name
    )
    lapsed = {"withdrawn": True} if roll.session.is_over or is_renamed else {}
    RollRequest.objects.filter(roll=roll).update(roll=None, **lapsed)
    roll.voided, roll.void_reason = True, reason
    events.record(write, roll, RollEvent.Kind.VOIDED, entries, reason)
