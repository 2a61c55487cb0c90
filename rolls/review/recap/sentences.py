"""Whole sentences, which the page and the Markdown share."""

from dataclasses import dataclass

from django.utils.html import format_html

from characters.templatetags.users_text import own
from rolls.cards import Card
from rolls.markdown import as_text
from rolls.rules.base import Outcome


@dataclass(frozen=True)
class Sentence:
    """Our words, with a {place} for each of users' words and for each number."""

    words: str
    parts: dict[str, object]

    @property
    def html(self) -> str:
        return format_html(self.words, **{k: own(str(v)) for k, v in self.parts.items()})

    @property
    def markdown(self) -> str:
        return self.words.format(**{k: as_text(str(v)) for k, v in self.parts.items()})


def sentence(words: str, **parts: object) -> Sentence:
    return Sentence(words, {name: part for name, part in parts.items() if f"{{{name}}}" in words})


# Each result: aimed at nobody, aimed at someone, and as a defence.
_RESULTS = {
    "success": (
        "{who} succeeded.",
        "{who} aimed at {whom} and succeeded.",
        "{who} defended, and succeeded.",
    ),
    "failure": (
        "{who} failed.",
        "{who} aimed at {whom} and failed.",
        "{who} tried to defend, and failed.",
    ),
    "critical": (
        "{who} rolled a critical success.",
        "{who} aimed at {whom} and rolled a critical success.",
        "{who} defended with a critical success.",
    ),
    "fumble": (
        "{who} fumbled.",
        "{who} aimed at {whom} and fumbled.",
        "{who} tried to defend, and fumbled.",
    ),
    "bought success": (
        "{who} spent {karma} Karma to succeed.",
        "{who} aimed at {whom} and spent {karma} Karma to succeed.",
        "{who} defended, and spent {karma} Karma to succeed.",
    ),
    "bought critical": (
        "{who} spent {karma} Karma for a critical success.",
        "{who} aimed at {whom} and spent {karma} Karma for a critical success.",
        "{who} defended, and spent {karma} Karma for a critical success.",
    ),
    "total": (
        "{who} rolled {total}.",
        "{who} aimed at {whom} and rolled {total}.",
        "{who} rolled {total} in defence.",
    ),
    "hidden total": (
        "{who} rolled the dice.",
        "{who} aimed at {whom}.",
        "{who} rolled in defence.",
    ),
}
_ATTACKS = {"success": "{who} hit {whom}.", "failure": "{who} missed {whom}."}


def occasion_of(card: Card) -> Sentence | None:
    """What a roll was for. A label can be any phrase, so it stands as a sentence by itself."""
    if card.label:
        return _typed(card.label)
    return sentence("A test of “{trait}”.", trait=card.trait_name) if card.trait_name else None


def result_of(card: Card) -> list[Sentence]:
    result = _result(card)
    plain, aimed, in_defence = _RESULTS[result]
    if card.against_id:
        words = in_defence
    elif card.defender_name:
        words = _ATTACKS.get(result, aimed)
    else:
        words = aimed if card.at_name else plain
    whom = card.at_name or card.defender_name
    told = sentence(words, who=card.name, whom=whom, karma=card.spent, total=card.result)
    return [told, _typed(card.ruling_note)] if card.fumble and card.ruling_note else [told]


def _result(card: Card) -> str:
    if card.fumble:
        return "fumble"
    if card.spent:
        return "bought critical" if card.outcome == Outcome.CRITICAL else "bought success"
    return card.outcome or ("hidden total" if card.result is None else "total")


def _typed(text: str) -> Sentence:
    has_a_stop = text.rstrip("\"'”’»)").endswith(tuple(".!?:…。！？؟"))
    return sentence("{text}" if has_a_stop else "{text}.", text=text)
