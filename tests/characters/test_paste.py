import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.paste.reader import PASTE_LENGTH, read_paste
from characters.sheets.systems import SYSTEMS
from tests.awkward import AWKWARD, prose

SAMPLES = Path(__file__).parents[1] / "files" / "samples"
RANKED, SKILLED, DICEX = (SYSTEMS[k] for k in ("five-by-five-ranked", "five-by-five", "dicex"))


def sample(name):
    return (SAMPLES / f"{name}.txt").read_bytes().decode()


def read(text, system=RANKED):
    return read_paste(system, text).checked_sheets()


def values(rows):
    return [(row.name, row.value) for row in rows]


def test_one_line_each():
    [odile] = read(sample("one-line-each"))
    assert (odile.name, odile.concept) == ("Odile Marsh", "Canal Pilot and Part-time Smuggler")
    assert values(odile.traits) == [
        ("I can steer anything that floats!", 6),
        ("My boathook settles most arguments!", 5),
        ("Every lock-keeper (and his dog) owes me a favour!", 4),
        ("I smell a customs officer at 100 paces!", 3),
        ('I sing, loudly, and "mostly" in tune!', 2),
    ]
    assert (odile.trouble.name, odile.notes) == ("I never, ever refuse a wager!", "")


def test_label_then_description():
    kestrel, tobiah = read(sample("label-then-description"))
    assert (kestrel.name, tobiah.name) == ("Kestrel (Ida Voss)", "(Old) Tobiah")
    assert [row.value for row in kestrel.traits + tobiah.traits] == [3, 6, 2, 5, 4, 6, 2, 4, 5, 3]
    assert kestrel.traits[-1].description == "My brother believes I work nights."
    assert all(row.description for row in [*kestrel.traits, *tobiah.traits, tobiah.trouble])
    assert (kestrel.trouble.name, tobiah.trouble.name) == ("Driving Trait", "Family Trait")
    assert kestrel.notes == "Starred: Fighting Trait\n* Marks a speciality"
    assert tobiah.notes == "Starred: Job Trait\n* Marks a speciality"


def test_typed_in_a_hurry():
    [sheet] = read(sample("typed-in-a-hurry"))
    assert (sheet.name, sheet.trouble.name) == ("Żaneta", "Afraid of deep water")
    names = ["Fencing", "Court gossip", "riding", "Poisons", "Dancing"]
    assert values(sheet.traits) == list(zip(names, [6, 5, 4, 3, 2], strict=True))
    assert [(pool.name, pool.balance) for pool in sheet.pools] == [("Karma", 3)]


def test_traits_and_skills():
    [wren] = read(sample("traits-and-skills"), SKILLED)
    assert [row.value for row in wren.traits] == [5, 4, 3, 2, 1]
    assert values(wren.skills) == [("Lockpicking", 2), ("Bluff", 1), ("Climbing", 1)]
    assert wren.trouble.name == "Cannot leave a lock alone"
    assert [(p.name, p.balance) for p in wren.pools] == [("Karma", 2), ("Advancement", 1)]


def test_dicex_stats():
    [guard] = read(sample("dicex-stats"), DICEX)
    assert guard.name == "Gate Guard"
    assert values(guard.traits) == [("Attack", 10), ("Defence", 12), ("Strength", 7), ("Wits", 2)]


def test_an_illegal_value_is_named_with_its_line():
    problems = read_paste(RANKED, sample("not-on-the-ladder")).problems
    assert problems == ["Line 3: 7 is no rank; 6 and 8 are."]


RETYPED = {
    "windows line ends": lambda text: "\r\n".join(text.splitlines()),
    "old mac line ends": lambda text: "\r".join(text.splitlines()),
    "double spaced": lambda text: "\n\n".join(text.splitlines()),
    "no blank lines": lambda text: "\n".join(filter(None, text.splitlines())),
    "only single gaps": lambda text: "\n\n".join(filter(None, text.splitlines())),
    "indented": lambda text: "\n".join(f"\t{line}  " for line in text.splitlines()),
    "hard spaces": lambda text: text.replace(" ", "\u00a0"),
    "quoted in chat": lambda text: "\n".join(f"> {line}" for line in text.splitlines()),
    "in a code block": lambda text: f"```\n{text}\n```",
    "upper case": str.upper,
    "lower case": str.lower,
}


@pytest.mark.parametrize("retype", RETYPED)
@pytest.mark.parametrize(
    ("name", "system"),
    [
        ("one-line-each", RANKED),
        ("label-then-description", RANKED),
        ("typed-in-a-hurry", RANKED),
        ("traits-and-skills", SKILLED),
        ("dicex-stats", DICEX),
    ],
)
def test_layout_and_case_change_nothing(name, system, retype):
    def dump(text):
        return [sheet.model_dump_json().lower() for sheet in read(text, system)]

    assert dump(RETYPED[retype](sample(name))) == dump(sample(name))


@pytest.mark.parametrize(
    "line",
    [
        *("Lore (old) (4)", "Lore (old): 4", "Lore (old) - 4", "Lore (old) 4", "Lore (old)\t4"),
        *("• Lore (old) – 4", "1. Lore (old) = 4", "**Lore (old)** (4)", "**Lore (old):** 4"),
        *("Lore (old) [4]", "-Lore (old)(4)", "Lore (old) (４)", "Lore (old)-4", "Lore (old) 4."),
    ],
)
def test_ways_to_write_a_trait(line):
    assert values(read(f"Ada\n{line}")[0].traits) == [("Lore (old)", 4)]


@pytest.mark.parametrize(
    "lines",
    ["Gambles (D)", "Gambles (d)", "Gambles: D", "TROUBLE - Gambles", "Trouble:\n- Gambles (D)"],
)
def test_ways_to_write_trouble(lines):
    assert read(f"Ada\nBrave 4\n{lines}")[0].trouble.name == "Gambles"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Guard 1\nAttack 9, Wits 2\n\nGuard 2\nAttack 8, Wits 3", ["Guard 1", "Guard 2"]),
        ("Guard 1\nAttack 9, Wits 2\nGuard 2\nAttack 8, Wits 3", ["Guard 1", "Guard 2"]),
        ("Ada\nBrave 4\n\nBo\n- A quiet smith\n\nStrong 5", ["Ada", "Bo"]),
        ("Ada\nBrave 4\n---\n# Bo\nStrong 5", ["Ada", "Bo"]),
        ("Name: Ada\nBrave 4\nName: Bo\nStrong 5", ["Ada", "Bo"]),
        ("Ada\nBrave 4\nNotes:\nLikes figs.\n\nBo\nBrave 5", ["Ada", "Bo"]),
        ("Ada\nBrave 4\nGM only:\nA wolf.\n\nWolf form\nStrong 5", ["Ada"]),
        ("Ada\nBrave 4\n\nEquipment\nRope 2", ["Ada"]),
    ],
)
def test_where_one_character_ends(text, names):
    assert [sheet.name for sheet in read(text, DICEX)] == names


def test_what_is_not_understood_is_shown_and_kept():
    paste = read_paste(RANKED, "Ada\nBrave (4)\n\nCarries her mother's knife.\nAppearance: tall")
    assert [warning[:20] for warning in paste.warnings] == ["Line 4: Carries her "]
    assert paste.sheets[0].notes == "Carries her mother's knife.\nAppearance: tall"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Brave (4)\nWise (3)", "Line 1: The character has no name"),
        ("Ada\nBrave 4\nBRAVE 3", "Line 3: BRAVE is on this list already"),
        ("Ada\nBrave 4.5", "Line 2: 4.5 is no whole number"),
        *((f"Ada\nBrave {dash}4", "Line 2: -4 is no rank") for dash in "-–—−‒"),
        *((f"Ada\nBrave{way}", "Line 2: -4 is no rank") for way in (" (–4)", ": –4")),
        ("Ada\nBrave 4, Wise, Tall 2", "Line 2: Give a number"),
        ("Ada\nKarma -1", "Line 2: Balance: This must be 0 or more"),
        ("Ada\nBrave 4\nWounds 4/3", "Line 3: Wounds holds 4"),
        (f"Ada\n{'x' * 121} (4)", "Line 2: Name: This can be up to 120 characters"),
        ("Name,Sly,Big\nKit,4,2\n,3,2", "Line 3: Name: The character has no name"),
        ("x" * (PASTE_LENGTH + 1), "up to 200,000"),
        *((text, "Paste it in parts") for text in ("a\n" * 601, "a 1, " * 9999, "*a " * 9999)),
    ],
)
def test_problems_name_their_line(text, problem):
    assert problem in read_paste(RANKED, text).problems[0]


@given(
    st.lists(st.sampled_from([*AWKWARD, "", "Skills", "Ada", "a (2)", "Name:", "b 3/2"]) | prose)
)
def test_any_text_gives_sheets_or_problems(lines):
    paste = read_paste(SKILLED, "\n".join(lines))
    assert paste.sheets or paste.problems


RIGHT = [
    pytest.param(folder, name, right, id=name)
    for folder in ("as-saved", "forums", "tables-and-secrets")
    for name, right in json.loads((SAMPLES / folder / "right.json").read_bytes()).items()
]


def facts(sheet):
    return {
        **sheet.model_dump(include={"name", "concept"}),
        "npc": sheet.npc,
        "traits": dict(values(sheet.traits)),
        "skills": dict(values(sheet.skills)),
        "trouble": sheet.trouble and sheet.trouble.name,
        "pools": {pool.name: pool.balance for pool in sheet.pools},
        "tags": [tag.name for tag in sheet.tags],
        "tag_count": len(sheet.tags),
    }


def assert_only_in_the_notes(sheets, secret):
    assert any(secret in sheet.notes for sheet in sheets)
    assert secret not in repr([sheet.model_copy(update={"notes": ""}) for sheet in sheets])


@pytest.mark.parametrize(("folder", "name", "right"), RIGHT)
def test_the_samples(folder, name, right):
    paste = read_paste(SYSTEMS[right["system"]], sample(f"{folder}/{name}"))
    if "doubted" in right:
        assert right["doubted"] in paste.problems[0]
    elif right.get("or_a_warning"):
        assert paste.warnings
    else:
        for sheet, expected in zip(paste.checked_sheets(), right["sheets"], strict=True):
            if "secret" in expected:
                assert_only_in_the_notes([sheet], expected["secret"])
            assert all(facts(sheet)[key] == expected[key] for key in expected.keys() - {"secret"})
