"""Ready characters for the builder to start from. Their values are each system's suggested ones."""

from typing import NamedTuple

from characters.sheets.sheet import Row, Sheet, Trouble
from characters.sheets.systems import System


class _Hero(NamedTuple):
    name: str
    concept: str
    # Names and descriptions, the best first.
    traits: dict[str, str]
    skills: tuple[str, str, str]
    trouble: tuple[str, str]


_HEROES = {
    "wren": _Hero(
        "Wren",
        "A burglar with a conscience",
        {
            "Nimble": "Rooftops, drainpipes and tight windows.",
            "Sharp-eyed": "Counts the exits before sitting down.",
            "Charming": "Has talked her way out of two jails.",
            "Tough": "Has fallen off most things once.",
            "Learned": "Reads slowly, with a finger on the line.",
        },
        ("Lockpicking", "Bluff", "Climbing"),
        ("Cannot leave a lock alone", "Whatever is behind it, and whoever is watching."),
    ),
    "anselm": _Hero(
        "Brother Anselm",
        "A brewer on a long errand",
        {
            "Learned": "Thirty winters in the abbey library.",
            "Tough": "Carries his own barrels.",
            "Kindly": "Strangers tell him their troubles.",
            "Loud": "Can be heard from the bell tower.",
            "Quick": "Only when supper is called.",
        },
        ("Brewing", "Latin", "Wrestling"),
        ("Cannot keep a secret", "It shows on his face, and then he explains."),
    ),
    "okoro": _Hero(
        "Captain Okoro",
        "A star pilot who owes money in every port",
        {
            "Cool-headed": "Hums while the alarms go off.",
            "Handy": "The ship is mostly her own repairs.",
            "Well known": "Someone in any bar remembers her.",
            "Strong": "Loads her own cargo.",
            "Tactful": "Says what she thinks, first.",
        },
        ("Piloting", "Haggling", "Pistols"),
        ("Never turns down a bet", "The worse the odds, the better."),
    ),
}

# Name, concept, how far Attack and Defence are from the suggested values, and the other stats.
_FIGHTERS = {
    "ilse": ("Ilse", "A caravan guard who has lost one caravan", 1, -1, {"Strength": 8, "Wits": 4}),
    "marlo": ("Marlo", "A duellist who would rather talk", -2, 1, {"Charm": 9, "Strength": 4}),
    "tam": ("Old Tam", "A poacher turned guide", 0, -2, {"Woodcraft": 9, "Stealth": 7}),
}


def ready_sheets(system: System) -> dict[str, Sheet]:
    if system.has_trouble:
        return {key: _hero(system, hero) for key, hero in _HEROES.items()}
    if system.has_defence:
        return {key: _fighter(system, *fighter) for key, fighter in _FIGHTERS.items()}
    return {}


def _hero(system: System, hero: _Hero) -> Sheet:
    traits = zip(hero.traits.items(), system.traits.suggested, strict=False)
    skills = zip(hero.skills, system.skills.suggested if system.skills else (), strict=False)
    return Sheet(
        name=hero.name,
        concept=hero.concept,
        traits=[
            Row(name=name, description=text, value=value) for (name, text), (_, value) in traits
        ],
        skills=[Row(name=name, value=value) for name, (_, value) in skills],
        trouble=Trouble(name=hero.trouble[0], description=hero.trouble[1]),
    )


def _fighter(
    system: System, name: str, concept: str, attack: int, defence: int, others: dict[str, int]
) -> Sheet:
    usual = zip(system.traits.suggested, (attack, defence), strict=False)
    stats = {stat: value + change for (stat, value), change in usual} | others
    return Sheet(
        name=name,
        concept=concept,
        traits=[Row(name=stat, value=value) for stat, value in stats.items()],
    )
