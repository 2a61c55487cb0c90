"""The captions and classes with which a page draws a `Card`."""

from typing import NamedTuple

from django import template
from django.utils import timezone

from characters.models import Visibility
from characters.text import isolated
from rolls.cards import Card
from rolls.models import FREE
from rolls.rules.base import Outcome

register = template.Library()

_MOST_FACES_IN_BRIEF = 6
_DEFENCES = {
    "critical": "Defence was a critical",
    "success": "Defence succeeded",
    "failure": "Defence failed",
}


class Caption(NamedTuple):
    text: str
    # It holds words that a user typed, which a browser must not translate.
    is_typed: bool = False


@register.filter
def in_a_line(card: Card) -> str:
    """What passes over a page whose log is out of sight. Its end may be cut off."""
    who = isolated(card.character_name)
    if card.secret:
        return f"{who} rolled in secret"
    line = f"{who}: {card.verdict or ('rolled' if card.result is None else card.result)}"
    if card.against_id:
        line = f"{line} in defence"
    elif card.at_name:
        line = f"{line} → {isolated(card.at_name)}"
    return f"{line} · {isolated(card.label)}" if card.label else line


@register.filter
def tone(card: Card | None) -> str:
    """The CSS class of its verdict. An NPC's roll is judged from the party's side."""
    if not (card and card.outcome):
        return ""
    if card.outcome == Outcome.FAILURE:
        return "missed" if card.npc else "failure"
    return "harm" if card.npc else "hit" if card.defender_name else card.outcome


@register.filter
def harm_amounts(card: Card) -> list[int]:
    """The harm that one tap applies: 1, and a success's level or the total of plain dice.

    A miss offers none.
    """
    if card.outcome == Outcome.FAILURE:
        return []
    other = card.result if card.test == FREE else card.level
    return [1, other] if other and other > 1 else [1]


@register.filter
def defence_in_words(card: Card) -> str:
    """How the latest defence against a hit went."""
    if card.defence is None:
        return ""
    return _DEFENCES.get(card.defence, "Defence rolled")


@register.filter
def margin(card: Card) -> str:
    """The verdict, with the ladder steps by which a test passed or failed."""
    if card.spent:
        return f"{card.verdict} with Karma"
    if card.fumble or not any(rung.is_crossed for rung in card.ladder):
        return f"{card.verdict}, may be a fumble" if card.awaits_ruling else card.verdict
    return f"{card.verdict} by {ladder_steps(card)}"


@register.filter
def ladder_steps(card: Card) -> str:
    steps = max(sum(rung.is_crossed for rung in card.ladder) - 1, 0)
    return "1 step" if steps == 1 else f"{steps} steps"


@register.filter
def when(card: Card) -> str:
    local = timezone.localtime(card.created_at)
    today = local.date() == timezone.localdate()
    return f"{local:%H:%M}" if today else f"{local.day} {local:%b, %H:%M}"


@register.filter
def facts(card: Card) -> list[Caption]:
    """What has followed from the roll, a sentence each."""
    earned = {"Karma": card.karma_earned, "Advancement": card.advancement_earned}
    earnings = " and ".join(f"{amount} {name}" for name, amount in earned.items() if amount)
    said = [Caption(defence_in_words(card)), Caption("Dismissed" if card.dismissed else "")]
    if card.awaits_ruling:
        said.append(Caption("May be a fumble"))
    if card.fumble is not None:
        said.append(Caption("Ruled a fumble" if card.fumble else "Ruled no fumble"))
        said.append(Caption(card.ruling_note, is_typed=True))
    if card.voided:
        said.append(Caption("Voided"))
        said.append(Caption(card.void_reason, is_typed=True))
        said.append(Caption(card.shortfall))
    elif card.rerolled:
        said.append(Caption("Its second try stands in its place"))
    elif earnings and card.awaits_reveal:
        said.append(Caption(f"Earns {earnings} once revealed"))
    elif earnings:
        said.append(Caption(f"Earned {earnings}"))
    return [Caption(_as_sentence(text), is_typed) for text, is_typed in said if text]


def _as_sentence(text: str) -> str:
    """With a full stop, so that a GM's note does not run into what follows it."""
    return text if text.endswith(tuple(".!?…。！？")) else f"{text}."


@register.filter
def marks(card: Card) -> list[Caption]:
    said = [Caption("defence")] if card.against_id else []
    if card.reroll_of_id:
        said.append(Caption("second try"))
    if card.rerolled:
        said.append(Caption("rolled again"))
    if card.real_dice:
        said.append(Caption("real dice"))
    if card.visibility not in (None, Visibility.PUBLIC):
        said.append(
            Caption(f"{card.visibility}, revealed" if card.revealed else card.visibility or "")
        )
    if card.by_gm and not card.npc:
        said.append(Caption(f"rolled by GM {isolated(card.roller_name or '')}", is_typed=True))
    if card.imported:
        said.append(Caption("imported"))
    return said


@register.filter
def in_brief(card: Card) -> list[str]:
    """What was rolled, how the dice fell and what came of it, for the roll's line in a log."""
    dice = card.sum_in_words
    if card.faces and len(card.faces) > _MOST_FACES_IN_BRIEF:
        dice = f"total {card.result}"
    bought = f"bought up for {card.spent} Karma" if card.spent else ""
    applied = f"applied {isolated(card.applied)}" if card.applied else ""
    ending = [defence_in_words(card).lower(), applied, "dismissed" if card.dismissed else ""]
    notes = [isolated(note) for note in (card.ruling_note, card.void_reason)]
    return [part for part in (card.what, dice, bought, *ending, *notes) if part]


@register.filter
def states(card: Card) -> list[Caption]:
    """Its marks, with those facts that a log must not leave unsaid."""
    if card.voided:
        return [Caption("voided"), *marks(card)]
    return [Caption("may be a fumble"), *marks(card)] if card.awaits_ruling else marks(card)


@register.filter
def offer_in_words(card: Card) -> str:
    if card.offer is None:
        return ""
    if card.offer.outcome is Outcome.SUCCESS:
        return f"Spend {card.offer.cost} Karma to succeed"
    return f"Spend {card.offer.cost} Karma for a critical"
