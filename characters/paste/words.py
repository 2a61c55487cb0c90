"""The words that head a part of a stat block, or that say what a number is likely to be."""

import re

from characters.text import fold

_LABELS = {
    "name": ("name", "character", "character name"),
    "concept": ("concept", "character concept"),
    "traits": ("traits", "trait", "stats", "stat", "attributes", "attribute", "ranked traits"),
    "skills": ("skills", "skill"),
    "pools": ("pools", "points"),
    "trouble": ("trouble", "trouble trait", "flaw"),
    "tags": ("gear", "equipment", "possessions", "inventory", "items", "weapons", "tags"),
    "conditions": ("conditions",),
    "notes": ("notes", "note"),
    "secret": ("secret", "secrets", "gm only", "gm note", "gm notes", "private notes"),
    "story": ("background", "backstory", "appearance", "description", "contacts", "goals"),
    "fact": ("player", "age", "height", "weight", "pronouns", "year", "born", "page", "session"),
    "sheet": ("whole sheet",),
    "npc": ("npc",),
    "retired": ("retired",),
    "defends with": ("defends with",),
}
_LABEL_OF = {word: label for label, words in _LABELS.items() for word in words}
LISTS = ("traits", "skills", "pools")
VALUE_WORDS = {"level", "lvl", "rank", "rating", "value", "score"}
# Nobody rolls against one of these, so it is a pool.
COUNTED = {
    *("hp", "hit points", "wounds", "health", "stress", "mana", "mp", "xp", "experience"),
    *("gold", "silver", "copper", "gp", "sp", "coins", "money", "cash", "credits"),
    *("ammo", "arrows", "bolts", "bullets", "rations", "torches", "potions"),
}
USUAL_STATS = {
    *("attack", "defence", "defense", "strength", "wits", "speed", "stealth", "agility"),
    *("dexterity", "tough", "nimble", "clever", "quick", "strong", "karma", "advancement"),
}
SOUNDS_SECRET = re.compile(r"\b(?:secret\w*|gm|private|hidden|spoilers?)\b", re.IGNORECASE)


def label_of(text: str) -> str:
    return _LABEL_OF.get(fold(text).strip(": ").removeprefix("my "), "")


def answer_in(text: str) -> bool | None:
    """The yes or no that this starts with. A label with nothing after it is a yes."""
    first = re.split(r"[ .,!(]", fold(text))[0]
    yes, no = ("", "yes", "y", "true", "1", "x", "✓"), ("no", "n", "false", "none", "0")
    return first in yes if first in yes + no else None
