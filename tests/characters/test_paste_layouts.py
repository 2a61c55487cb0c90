"""Stat blocks as forums and chat apps leave them."""

import pytest

from characters.paste.reader import read_paste
from characters.paste.writer import sheet_text
from tests.characters.test_paste import DICEX, SKILLED, read, values


@pytest.mark.parametrize(
    "style",
    [
        *("=== {} ===", "[{}]", "-- {} --", "__**{}**__", "_{}_", "🎯 **{}**", "[b]{}[/b]"),
        *("## {}", "{} (5 total):", "| {} | Level |\n|---|:-:|"),
    ],
)
def test_headings(style):
    traits, skills = style.format("Traits"), style.format("SKILLS")
    paste = read_paste(SKILLED, f"Wren\n{traits}\nNimble 4\n{skills}\nBluff 1")
    [wren] = paste.checked_sheets()
    assert (values(wren.traits), values(wren.skills)) == ([("Nimble", 4)], [("Bluff", 1)])
    assert (wren.concept, wren.traits[0].description, paste.unread) == ("", "", [])


@pytest.mark.parametrize(
    ("line", "description"),
    [
        *((line, "") for line in ("🔹 Nimble 4", "[*]Nimble (4)", "Nimble ..... 4", "(4) Nimble")),
        *((line, "") for line in ("| Nimble | 4 |", "> Nimble 4", "*Nimble* 4", "`Nimble` 4")),
        ("Nimble (4) Light on her feet", "Light on her feet"),
        ("Nimble 4 - light on her feet", "light on her feet"),
        ("| Nimble | 4 | Quick |", "Quick"),
    ],
)
def test_rows(line, description):
    [wren] = read(f"***Wren***\n{line}")
    assert (wren.name, values(wren.traits)) == ("Wren", [("Nimble", 4)])
    assert wren.traits[0].description == description


@pytest.mark.parametrize(
    "line",
    [
        *("Attack 5 / Defence 4", "Attack 5 • Defence 4", "Attack 5 Defence 4"),
        *("Attack 5\tDefence 4", "Attack: 5 Defence: 4", "Attack (5) Defence (4)"),
        *("Attack 5, Defence: 4", "Attack 5 and Defence 4", "Attack (5), and Defence (4)"),
    ],
)
def test_several_on_a_line(line):
    assert values(read(f"Guard\n{line}", DICEX)[0].traits) == [("Attack", 5), ("Defence", 4)]


def test_a_number_inside_a_name_splits_nothing():
    [ada] = read("Ada\nServed 3 years at sea 4\nLevel 2 Wizard (6)\nTall (2): very, about 7")
    assert values(ada.traits) == [("Served 3 years at sea", 4), ("Level 2 Wizard", 6), ("Tall", 2)]


@pytest.mark.parametrize("above", ["Pat — Today at 8:14 PM", "Here's my character for Friday!"])
def test_talk_above_the_name_goes_to_the_notes(above):
    [wren] = read(f"{above}\nWren\n*Reformed burglar*\nNimble 4")
    assert (wren.name, wren.concept, wren.notes) == ("Wren", "Reformed burglar", above)


def test_labels_that_are_no_traits():
    text = ">>> **Wren**\nPlayer: Pat\nAge: 27\nConcept: Burglar\nNimble 4\n⚠️ **Flaw:** Greedy\n"
    [wren] = read(f"{text}✨ Karma: 3\nHP: 5\n\nBackstory\nBorn in the year 4")
    assert (wren.name, wren.concept, wren.trouble.name) == ("Wren", "Burglar", "Greedy")
    assert values(wren.traits) == [("Nimble", 4)]
    assert [(pool.name, pool.balance) for pool in wren.pools] == [("Karma", 3), ("HP", 5)]
    assert wren.notes == "Player: Pat\nAge: 27\nBackstory\nBorn in the year 4"


@pytest.mark.parametrize(
    "text",
    [
        "**Wren**\nNimble 4\nTrouble: Greedy\n**Anselm**\nTough 2",
        "Wren\nNimble 4\nTrouble:\n\nAnselm\nTough 2",
        "Wren: Nimble 4, Sly 3\nAnselm: Tough 2, Loud 3",
    ],
)
def test_where_the_next_character_starts(text):
    found = [(sheet.name, sheet.traits[0].name) for sheet in read(text)]
    assert found == [("Wren", "Nimble"), ("Anselm", "Tough")]


@pytest.mark.parametrize("heading", ["Notes:", "Background:"])
def test_a_list_among_the_notes_is_kept_whole(heading):
    [wren] = read(f"Wren\nNimble 4\n{heading}\nOwes money\nKarma 3, Rope 2")
    assert wren.notes.endswith("Owes money\nKarma 3, Rope 2")


@pytest.mark.parametrize(
    ("text", "tags", "notes"),
    [
        ("Gear:\nRope\nKarma 3, Rope 2", ["Rope"], "Karma 3, Rope 2"),
        ("Possessions\nRope\nTough 3", ["Rope"], "Tough 3"),
        ("Notes:\nIn debt\nConditions:\nNever tell", [], "In debt\nConditions:\nNever tell"),
        ("Gear:\nSword\nKarma 2\nServes the Duke", ["Sword"], "Serves the Duke"),
        ("Gear:\nSword\nShe serves the Duke.", ["Sword"], "She serves the Duke."),
        ("Gear:\n- Sword\nServes the Duke", ["Sword"], "Serves the Duke"),
        ("Gear: none\nConditions: -", [], ""),
        ("Gear:\nShield 5/3", [], "Shield 5/3"),
    ],
)
def test_what_may_not_be_gear_never_becomes_a_public_tag(text, tags, notes):
    [wren] = read(f"Wren\nNimble 4\n{text}")
    assert ([tag.name for tag in wren.tags], wren.notes) == (tags, notes)


@pytest.mark.parametrize(
    "text",
    [
        "Wren: Nimble 5, Tough 4\nGear:\nspear\nAnselm: Nimble 2, Tough 3",
        "1. Wren\nNimble 4\nGear:\nspear\n2. Anselm\nNimble 5",
    ],
)
def test_the_next_character_ends_a_list_of_gear(text):
    assert [(sheet.name, len(sheet.tags)) for sheet in read(text)] == [("Wren", 1), ("Anselm", 0)]


@pytest.mark.parametrize("sign", "=.*_-|[")
def test_long_ornaments_are_kept_as_notes(sign):
    paste = read_paste(
        DICEX, "Guard\nWits 2\n\nNotes:\n" + f"{sign * 300} xyz {sign * 300}!\n" * 12
    )
    assert paste.checked_sheets()[0].notes.count("xyz") == 12


def test_too_many_rows_are_refused():
    paste = read_paste(DICEX, "Guard\n" + "".join(f"s{n} 1\n" for n in range(500)))
    assert "up to 40 Traits" in paste.problems[0]


@pytest.mark.parametrize(
    "heading",
    ["Vex (NPC)", "Vex [npc]", "Vex - NPC", "NPC: Vex", "Vex\nnpc: y", "Vex\nNPC: Yes (a villain)"],
)
def test_any_mention_of_npc_keeps_the_sheet_from_players(heading):
    [vex] = read(f"{heading}\nPoisoner 5")
    assert (vex.name, vex.npc) == ("Vex", True)


@pytest.mark.parametrize(
    ("text", "cast"),
    [
        ("NPC: Yes.|Name: Vex|Sly 5", {"Vex": True}),
        ("NPC: ✓|Vex|Sly 5", {"Vex": True}),
        ("NPC: Yes (villain)|Vex|Sly 5", {"Vex": True}),
        ("Kit|NPC: No (a player's)|Tall 4", {"Kit": False}),
        ("Kit|Tall 4|Notes:|NPC: Old Tom owes me money", {"Kit": False}),
        ("Kit|Tall 4||NPC: Vex|Sly 5||NPC: Bo|Big 4", {"Kit": False, "Vex": True, "Bo": True}),
    ],
)
def test_whom_an_npc_line_is_about(text, cast):
    assert {sheet.name: sheet.npc for sheet in read(text.replace("|", "\n"))} == cast


def test_a_heading_of_ones_own_is_no_character_and_no_description():
    paste = read_paste(SKILLED, "Kit\nNimble 4\nTrouble: Greedy\nSpecial Moves\nFlip 2")
    [kit] = paste.checked_sheets()
    assert (kit.trouble.description, paste.unread) == ("", ["Line 4: Special Moves"])


def test_notes_that_look_like_rows_keep_their_paragraphs():
    paste = read_paste(SKILLED, "Kit\nNimble 4\nNotes:\nBorn 1402\n\nArrows 20")
    assert paste.sheets[0].notes == "Born 1402\n\nArrows 20"


def test_a_player_character_named_like_an_npc_copies_back_as_one():
    [sheet] = read("Name: Bob (NPC)\nNPC: no\nTall 2")
    assert not sheet.npc
    assert read(sheet_text(SKILLED, sheet), SKILLED) == [sheet]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("after", "names"),
    [
        ("Bob|Strong 4", ["Wren", "Bob"]),
        ("Loves gold|Bluff 2", ["Wren"]),
        ("Gold Fever|Karma 2", ["Wren"]),
    ],
)
def test_a_name_straight_after_the_trouble(gap, after, names):
    text = f"Wren|Nimble 4|Skills: Climb 1|Trouble: Greedy|{after}".replace("|", gap)
    assert [sheet.name for sheet in read(text, SKILLED)] == names


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("Skills: Bluff 1, Climb, Swim 2", "Line 3: Climb needs a number."),
        ("Karma -1", "Line 3: Karma cannot be under 0."),
        ("Gold: 50", "50 is no Trait level: use 1 to 5."),
    ],
)
def test_a_slip_is_named(line, problem):
    [found] = read_paste(SKILLED, f"Wren\nNimble 4\n{line}").problems
    assert found.endswith(problem)


def test_rows_that_fell_into_the_notes_are_pointed_out():
    paste = read_paste(SKILLED, "Wren\nNimble 4\nNotes: owes money\nGreedy (D)\nTough 3")
    assert paste.unread == ["Line 4: Greedy (D)", "Line 5: Tough 3"]


@pytest.mark.parametrize(
    ("text", "line", "warning"),
    [
        ("Nimble 4|Gear:|Rope|GM only: works for the Duke", 5, "kept in the notes"),
        ("Nimble 4|Gear:|Rope|Hidden aim: the Duke's ruin", 5, "kept in the notes"),
        ("Nimble 4|Gear:|Rope|Secrets|Spy for the Duke", 5, "kept in the notes"),
        ("Nimble 4|Gear:|Rope|Contacts|The Duke", 5, "kept in the notes"),
        ("Nimble 4|GM notes: serves the Duke", 3, "kept in the notes"),
        ("Nimble 4|Notes:|A spy.||Possessions: a stolen crown", 6, "kept in the notes"),
        ("Nimble 4|- Gear:|  - Rope|- Tough 2", 5, "taken as a tag"),
        ("Gear:|Rope|Nimble (4)", 4, "taken as a tag"),
        ("Nimble 4|Gear:|Rope|Greedy (D)", 5, "kept in the notes"),
        ("Nimble 4 - Tough 2 - Clever 3", 2, "taken as one name"),
        ("Nimble (4) - Tough (2)", 2, "taken as one name"),
        ("Nimble 4|Damage 1d6-1", 3, "taken as one name"),
        ("Traits:|Nimble: 4/5", 3, "taken as a pool"),
        ("Nimble 4|5. Quick", 3, "kept in the notes"),
    ],
)
def test_a_line_that_could_be_read_two_ways_is_named(text, line, warning):
    paste = read_paste(SKILLED, f"Wren|{text}".replace("|", "\n"))
    assert warning in paste.warnings[0]
    assert paste.warnings[0].startswith(f"Line {line}:")
    assert "Duke" not in paste.sheets[0].model_dump_json(exclude={"notes"})


@pytest.mark.parametrize(
    "text",
    [
        "Traits\t\tSkills\t|Nimble\t4\tBluff\t1",
        "Trait\tRank\tUsed for|Nimble\t4\tClimbing|Skills: Bluff 1",
        "Trait\tDescription\tValue|Nimble\tLight on her feet\t4|Skills: Bluff 1",
        *(f"Nimble 4|{skills}|Bluff 1" for skills in ("My skills", "Skill list", "🎯 Skills 🎯")),
        "Nimble 4|Skills: Bluff 1|Wounds: 1 of 5|Stress 0/3",
        "Nimble 4|Skills: Bluff 1|Gear: Nails (20), Sword +1, Torches (3)",
    ],
)
def test_other_ways_to_write_the_same_lists(text):
    paste = read_paste(SKILLED, f"Wren|{text}".replace("|", "\n"))
    [wren] = paste.checked_sheets()
    assert (values(wren.traits), values(wren.skills)) == ([("Nimble", 4)], [("Bluff", 1)])
    assert paste.warnings == []


@pytest.mark.parametrize(
    "text",
    [
        "Ada|Attack 10|Lich (NPC)|Magic 14",
        "Ada|Attack 10|Gear:|Rope|Lich (NPC)|Magic 14",
        "Ada|Attack 10||NPCs||Lich|Magic 14",
        "Name\tNPC\tAttack|Ada\t0\t10|Lich\t1\t14",
        "Name\tNPC\tAttack|Ada\t\t10|Lich\tx\t14",
    ],
)
def test_an_npcs_mark_is_never_lost(text):
    cast = read(text.replace("|", "\n"), DICEX)
    assert [(one.name, one.npc, len(one.traits)) for one in cast] == [
        ("Ada", False, 1),
        ("Lich", True, 1),
    ]
