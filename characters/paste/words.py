"""The words that head a part of a stat block, or that say what a number is likely to be."""

from characters.text import fold

LABELS = {
    "name": ("name", "character", "character name"),
    "concept": ("concept", "character concept"),
    "traits": ("traits", "trait", "stats", "stat", "attributes", "attribute", "ranked traits"),
    "skills": ("skills", "skill"),
    "pools": ("pools", "points"),
    "trouble": ("trouble", "trouble trait", "flaw"),
    "notes": ("notes", "note"),
    "tags": ("gear", "equipment", "possessions", "inventory", "items", "weapons", "tags"),
    "conditions": ("conditions",),
    "other": (
        *("background", "backstory", "appearance", "description"),
        *("secret", "secrets", "gm only", "gm note", "gm notes", "private notes"),
    ),
    "sheet": ("whole sheet",),
    "fact": ("player", "age", "height", "weight", "pronouns"),
    "npc": ("npc",),
    "retired": ("retired",),
    "defence": ("defends with",),
}
_LABEL_OF = {word: label for label, words in LABELS.items() for word in words}
LIST_WORDS = {
    *("traits", "skills", "stats", "attributes", "notes", "points", "gear", "equipment"),
    *("languages", "moves", "resources", "spells", "abilities", "powers", "talents", "contacts"),
    *("physical", "mental", "social", "combat", "magic", "status", "other", "misc", "extras"),
}
USUAL_POOLS = {"hp", "hit points", "xp", "wounds"}
VALUE_WORDS = {"level", "lvl", "rank", "rating", "value", "score"}
# A number under one of these is seldom rolled against.
COUNTED = VALUE_WORDS | {
    *("gold", "silver", "copper", "gp", "sp", "coins", "money", "cash", "credits", "experience"),
    *("ammo", "arrows", "bolts", "bullets", "rations", "torches", "potions", "health", "mana"),
    *("mp", "stress", "damage", "tier", "session", "page", "year", "born", "total", "count"),
}
USUAL_STATS = {
    *("attack", "defence", "defense", "strength", "wits", "speed", "stealth", "agility"),
    *("dexterity", "tough", "nimble", "clever", "quick", "strong", "karma", "advancement"),
}


def label_of(text: str) -> str:
    return _LABEL_OF.get(fold(text).removeprefix("my ").removesuffix(" list"), "")


def is_private(head: str) -> bool:
    return label_of(head) in ("notes", "other") and fold(head) != "description"
