"""Stat blocks as forums and chat apps leave them."""

import pytest

from characters.paste.reader import read_paste
from characters.paste.writer import sheet_text
from tests.characters.test_paste import DICEX, SKILLED, read, values


@pytest.mark.parametrize(
    "style",
    [
        *("=== {} ===", "[{}]", "-- {} --", "__**{}**__", "_{}_", "🎯 **{}**", "[b]{}[/b]"),
        *("## {}", "| {} | Level |\n|---|:-:|"),
    ],
)
def test_headings(style):
    traits, skills = style.format("Traits"), style.format("SKILLS")
    paste = read_paste(SKILLED, f"Wren\n{traits}\nNimble 4\n{skills}\nBluff 1")
    [wren] = paste.checked_sheets()
    assert (values(wren.traits), values(wren.skills)) == ([("Nimble", 4)], [("Bluff", 1)])
    assert (wren.concept, wren.traits[0].description, paste.warnings) == ("", "", [])


@pytest.mark.parametrize(
    ("line", "description"),
    [
        *((line, "") for line in ("🔹 Nimble 4", "[*]Nimble (4)")),
        *((line, "") for line in ("| Nimble | 4 |", "> Nimble 4", "*Nimble* 4", "`Nimble` 4")),
        ("Nimble 4 - light on her feet", "light on her feet"),
        ("Trait | Level | Description\nNimble | 4 | Quick", "Quick"),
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
        *("Attack 5, Defence: 4", "Attack (5), and Defence (4)"),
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
        "1. Wren\nNimble 4\nGear:\nspear\n\n2. Anselm\nTough 2",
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
    ],
)
def test_what_may_not_be_gear_never_becomes_a_public_tag(text, tags, notes):
    [wren] = read(f"Wren\nNimble 4\n{text}")
    assert ([tag.name for tag in wren.tags], wren.notes) == (tags, notes)


@pytest.mark.parametrize("sign", "=.*_-|[")
def test_long_ornaments_are_kept_as_notes(sign):
    paste = read_paste(
        DICEX, "Guard\nWits 2\n\nNotes:\n" + f"{sign * 300} xyz {sign * 300}!\n" * 12
    )
    assert paste.checked_sheets()[0].notes.count("xyz") == 12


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


def test_notes_that_look_like_rows_keep_their_paragraphs():
    paste = read_paste(SKILLED, "Kit\nNimble 4\nNotes:\nBorn 1402\n\nArrows 20")
    assert paste.sheets[0].notes == "Born 1402\n\nArrows 20"


def test_a_player_character_named_like_an_npc_copies_back_as_one():
    [sheet] = read("Name: Bob (NPC)\nNPC: no\nTall 2")
    assert not sheet.npc
    assert read(sheet_text(SKILLED, sheet), SKILLED) == [sheet]


@pytest.mark.parametrize(
    "text",
    [
        "Trait\tRank\tUsed for|Nimble\t4\tClimbing|Skills: Bluff 1",
        "Trait\tDescription\tValue|Nimble\tLight on her feet\t4|Skills: Bluff 1",
        *(f"Nimble 4|{skills}|Bluff 1" for skills in ("My skills", "🎯 Skills 🎯")),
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


def told(sheet):
    rows = [f"{row.name} {row.value}" for row in sheet.traits]
    rows += [f"#{pool.name} {pool.balance}" for pool in sheet.pools]
    return f"{sheet.name}: {', '.join(rows)}"


KIT, FOES = "Kit: Sly 4, Big 2", "Wolf: Attack 8, Defence 6; Rat: Attack 3, Defence 9"


@pytest.mark.parametrize(
    ("text", "sheets"),
    [
        ("\\*\\*Kit\\*\\*\n**Sly:**4\nBig 2.0", KIT),
        ("Kit\n→ Sly 4\n・Big 2", KIT),
        ("Kit\n4 - Sly\nBig (Rank 2)", KIT),
        ("Kit\nSly–4\nBig – 2", KIT),
        ("\u202aKit\u202c\nS\xadly 4\u200e\n\u2060Big 2", KIT),
        ("ليلى\nقوة ٤، ذكاء ٢", "ليلى: قوة 4, ذكاء 2"),
        ("小明\n力量４、速度２\n〔智慧〕3", "小明: 力量 4, 速度 2, 智慧 3"),
        ("Kit\nRank\tTrait\n4\tSly\n\t\n2\tBig", KIT),
        ("Kit\nSly,4\nBig,2", KIT),
        ("Kit<br>Sly 4<br>Big 2", KIT),
        ("[b]Kit[/b]\n[list][*]Sly 4[*]Big 2[/list]", KIT),
        ("Name|Attack|Wits\n---|---|---\nAl||2\nBo||3", "Al: Wits 2; Bo: Wits 3"),
        (
            "Name,Might,Guile\nKnight,4,2\nPage,1,1",
            "Knight: Might 4, Guile 2; Page: Might 1, Guile 1",
        ),
        ("Kit\nTrait;Level\nSly;4\nBig;2", KIT),
        ("\tName\tKit\t\n\tSly\t4\t\n\t\t\t\n\tBig\t2\t", KIT),
        ("Name:\tKit\nSly:\t4\nBig:\t2", KIT),
        (
            "Kit\nSly 4\nGold: 50\nGear:\nRope, lamp\nWounds: 1 of 5",
            "Kit: Sly 4, #Gold 50, #Wounds 1",
        ),
        ("| | Attack | Defence |\n|-|-|-|\n| Wolf | 8 | 6 |\n| Rat | 3 | 9 |", FOES),
        ("Name\tWolf\tRat\nAttack\t8\t3\nDefence\t6\t9", FOES),
        ("NPC\tAttack\tDefence\nWolf\t8\t6\n\nRat\t3\t9", FOES),
        ("#,Name,Attack,Defence\n1,Wolf,8,6\n2,Rat,3,9", FOES),
    ],
)
def test_what_is_clear_is_read_with_no_warning(text, sheets):
    paste = read_paste(DICEX, text)
    assert ("; ".join(map(told, paste.checked_sheets())), paste.warnings) == (sheets, [])


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Kit|Sly 4|Big 2 or so", "Line 3: Big 2 or so (not understood"),
        ("Kit|Sly 4||At sea|Row 2", "Line 4: At sea was taken as a new character"),
        ("Kit|Sly 4 - Big 2 - Tall 3", "Line 2: “Sly 4 - Big 2 - Tall” was taken as one name"),
        ("Kit|Sly (4) - Big (2)", "Line 2: “Sly (4) - Big” was taken as one name"),
        ("Kit|Sly 4|Lies (D)|Drinks (D)", "Line 4: Trouble: Drinks (not understood"),
        ("Kit|Sly 4|Notes:|Big 2", "Line 4: Big 2 (kept in the notes)"),
        ("Name,Sly,Big|Kit,4,2|The cellar|Bo,1,2", "Line 3: The cellar (no character, and kept"),
    ],
)
def test_a_guess_is_a_warning_that_names_its_line(text, warning):
    [found] = read_paste(SKILLED, text.replace("|", "\n")).warnings
    assert found.startswith(warning)
