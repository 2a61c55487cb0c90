"""Reads the items of a list of gear or conditions as tags."""

import re
from typing import Any

from characters.paste import markup
from characters.sheets.sheet import Use
from characters.sheets.systems import System
from characters.text import TRAIT_LENGTH

MOST_WORDS_IN_AN_ITEM = 8
_EFFECT = r"(?:(?P<steps>\d\d?) (?:steps? )?(?P<way>harder|easier)|(?P<signed>[-+]\d\d?))"
_USE = r"(?:,? (?P<use>always|chosen|once))?"
_WITH_EFFECT = [
    re.compile(rf"(?P<name>.+?) ?\({_EFFECT}{_USE}\)", re.IGNORECASE),
    re.compile(rf"(?P<name>.+?)(?:[,:]| [-–—])? {_EFFECT}{_USE}", re.IGNORECASE),
]
# A comma or a semicolon that is outside brackets and numbers, and does not lead to an effect.
_BETWEEN_ITEMS = re.compile(
    rf"[,{markup.COMMAS}]"
    r"(?!\d{3}|[^(]{0,120}\)| ?(?:\d\d? (?:steps? )?(?:harder|easier)|always|chosen|once)\b)",
    re.IGNORECASE,
)
# A weight, or a full stop or price straight after the name. Money later in a list is an item.
_WITH_DETAILS = re.compile(
    r", \d[\d.,]* ?(?:lbs?|kg|g|oz)\.?(?:,|$)"
    r"|^[^,]*(?:\w\w\w\. \S.*,|, (?:[$€£]|\d[\d.,]* ?[cgsp]p\b))",
    re.IGNORECASE,
)


def has_details(text: str) -> bool:
    """Whether this is one item with its price or weight, as in "Pike, 6 lbs"."""
    return bool(_WITH_DETAILS.search(text))


def is_a_remark(text: str) -> bool:
    """As in "GM only: works for the Duke", which "Broken arm: 1 harder" is not."""
    return ": " in text and not any(pattern.fullmatch(text) for pattern in _WITH_EFFECT)


def items_in(text: str) -> list[str]:
    """The items of a line such as "Rope, a lantern and chalk". A sentence has none."""
    pieces = (piece.strip() for piece in _BETWEEN_ITEMS.split(text.removesuffix(".")))
    items = [piece.removeprefix("and ") for piece in pieces if piece]
    if text.endswith((".", "!", "?")) and len(items) == 1:
        return []
    is_list = all(len(item.split()) <= MOST_WORDS_IN_AN_ITEM for item in items)
    return items if is_list else []


def read_tag(system: System, item: str, use: Use) -> dict[str, Any] | None:
    """`use` is for an item that has a modifier, and does not say when that applies."""
    tag: dict[str, Any] = {"name": item, "description": ""}
    if match := next(filter(None, (pattern.fullmatch(item) for pattern in _WITH_EFFECT)), None):
        sign = -1 if (match["way"] or "").lower() == "harder" else 1
        modifier = sign * int(match["steps"] or match["signed"])
        if abs(modifier) <= system.most_modifier:
            tag |= {
                "name": match["name"],
                "modifier": modifier,
                "use": (match["use"] or use).lower(),
            }
    return tag if len(tag["name"]) <= TRAIT_LENGTH else None
