"""Sheets whose words look like the marks that a reader goes by."""

import random

from hypothesis import strategies as st

from characters.sheets.sheet import MOST_POOLS, MOST_ROWS, Sheet, sheet_problems
from characters.sheets.systems import SYSTEMS
from characters.text import one_line

AWKWARD = [
    *("Karma", "Trouble: x", "- a", "Notes", "a 1, b 2", "(D)", "> q", "\\", "**b**", "x*", "4"),
    *("HP", "🎲 x", "[b]", "| a | 4 |", "AP", "a &amp; b", "soft\xadhyphen", "||x||", "[spoiler]"),
    *("=1,2;3", "Bo (NPC)", "Skip: \\ x", "Name", "Total", "Gold", "Sly", "Big", '"', "'=", "–5"),
    *("a,Name,b", "Skills", "none", "NPCs", "<!--", "3-Jan", "a (+1, once)", "\ufffc"),
]
names = st.one_of(st.sampled_from(AWKWARD), st.text(max_size=12)).map(one_line).filter(bool)
prose = st.one_of(st.just(""), st.sampled_from(AWKWARD), st.text(max_size=30))


def _list_of(most, **fields):
    return st.lists(st.fixed_dictionaries({"name": names, **fields}), max_size=most)


_rows = _list_of(3, value=st.integers(1, 5), description=prose)
SHEETS = (
    st.fixed_dictionaries(
        {
            "name": names,
            "concept": prose,
            "notes": st.lists(prose, max_size=4).map("\n".join),
            "traits": _rows,
            "skills": _rows,
            "trouble": st.none() | st.fixed_dictionaries({"name": names, "description": prose}),
            "pools": _list_of(
                2,
                balance=st.integers(0, 3),
                maximum=st.sampled_from([None, 5]),
                counts=st.sampled_from([None, "up", "down"]),
                harm=st.booleans(),
            ),
            "tags": _list_of(
                2,
                modifier=st.integers(-2, 2),
                use=st.sampled_from(["always", "chosen", "once"]),
                description=prose,
            ),
            "npc": st.booleans(),
            "retired": st.booleans(),
        }
    )
    .map(Sheet.model_validate)
    .filter(lambda sheet: not any(sheet_problems(SYSTEMS["five-by-five"], sheet)))
)


def fullest(seed, words=AWKWARD):
    """Every list and every text at its limit."""
    dice = random.Random(seed)

    def text(length, start="", between=" "):
        return (start + between.join(dice.choices(words, k=length)))[: length - 1] + "x"

    def rows(count, length=120, **fields):
        return [{"name": text(length, f"n{n}"), **fields} for n in range(count)]

    return Sheet(
        name=text(80, "n"),
        concept=text(200, "c"),
        notes=text(10_000, "n", "\n"),
        traits=rows(MOST_ROWS, value=3, description=text(500, "d")),
        skills=rows(MOST_ROWS, value=2, description=text(500, "d")),
        trouble=rows(1, description=text(500, "d"))[0],
        pools=rows(1, 79, harm=True) + rows(MOST_POOLS, 80, balance=999_999, maximum=999_999)[1:],
        tags=rows(MOST_ROWS, modifier=-10, use="once", description=text(500, "d")),
        npc=True,
    )
