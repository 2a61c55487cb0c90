"""Stat blocks as editors, spreadsheets and PDFs hand them over. No line is silently misread."""

import pytest

from characters.models import Character
from characters.paste.reader import MOST_LINES, read_paste
from tests.characters.test_paste import DICEX, RANKED, SKILLED


def told(sheet):
    rows = [
        f"{row.name} {row.value}" + (row.description and f" ({row.description})")
        for row in sheet.traits
    ]
    rows += [f"+{row.name} {row.value}" for row in sheet.skills]
    rows += [
        f"!{one.name}" + (one.description and f" ({one.description})")
        for one in [sheet.trouble]
        if one
    ]
    rows += [f"#{pool.name} {pool.balance}" for pool in sheet.pools]
    return f"{sheet.name}{sheet.concept and f', {sheet.concept}'}: {', '.join(rows)}"


KIT, FOES = "Kit: Sly 4, Big 2", "Wolf: Attack 8, Defence 6; Rat: Attack 3, Defence 9"


@pytest.mark.parametrize(
    ("system", "text", "sheets"),
    [
        (SKILLED, "# **Kit**\n\n* **Sly** \\- 4  \n* **Big** \\- 2", KIT),
        (SKILLED, "Kit\n\n&#x200B;\n\n\\- Sly (4)\n\n\\* Big&nbsp;(2)", KIT),
        (SKILLED, "\\*\\*Kit\\*\\*\n**Sly:**4\nBig 2.0", KIT),
        (SKILLED, "Kit\nSly 4\nTrouble: Won\\'t stop\\!", "Kit: Sly 4, !Won't stop!"),
        (SKILLED, "Kit\r\n\uf0b7\tSly (4)\r\no\tBig 2", KIT),
        (SKILLED, "Kit\n→ Sly 4\n・Big 2", KIT),
        (SKILLED, "\u202aKit\u202c\nS\xadly 4\u200e\n\u2060Big 2", KIT),
        (SKILLED, "ليلى\nقوة ٤، ذكاء ٢", "ليلى: قوة 4, ذكاء 2"),
        (
            SKILLED,
            "小明\n力量４、速度２\n〔智慧〕3\n魅力【1】",
            "小明: 力量 4, 速度 2, 智慧 3, 魅力 1",
        ),
        (SKILLED, "Kit\n\nTrait|Level\n:--|--:\n**Sly**|4\nBig|2", KIT),
        (SKILLED, "Kit\nRank\tTrait\n4\tSly\n\t\n2\tBig", KIT),
        (SKILLED, "Kit\nSly\tBig\n4\t2", KIT),
        (SKILLED, "\tName\tKit\t\n\tSly\t4\t\n\t\t\t\n\tBig\t2\t", KIT),
        (
            SKILLED,
            "Kit\nTrait\tLevel\tSkill\tLevel\nSly\t4\tSwim\t1\nBig\t2\t\t",
            f"{KIT}, +Swim 1",
        ),
        (SKILLED, "Name\tTrouble\tSly\tKarma\nKit\tLies\t4\t3", "Kit: Sly 4, !Lies, #Karma 3"),
        (DICEX, "Name\tAttack\tDefence\nWolf\t8\t6\n\t\t\nRat\t3\t9", FOES),
        (DICEX, "| | Attack | Defence |\n|-|-|-|\n| Wolf | 8 | 6 |\n| Rat | 3 | 9 |", FOES),
        (DICEX, "Name\tWolf\tRat\nAttack\t8\t3\nDefence\t6\t9", FOES),
        (
            DICEX,
            "Name\tAttack\tWits\nWolf 1\t8\t\nWolf 2\t-\t2",
            "Wolf 1: Attack 8; Wolf 2: Wits 2",
        ),
        (RANKED, "Kit\n4 - Sly\nBig (Rank 2)", KIT),
        (RANKED, "Kit\nSly: 4 (a fox)\nAP 2", "Kit: Sly 4 (a fox), #Advancement 2"),
        (SKILLED, "Kit\nSly 4\nTrained Skills:\nSwim 1", "Kit: Sly 4, +Swim 1"),
        (RANKED, "Kit\nSly 4\nPeople Skills: 2", "Kit: Sly 4, People Skills 2"),
        (SKILLED, "Kit\nSly 4\nTrouble: Lies – all day", "Kit: Sly 4, !Lies (all day)"),
        (SKILLED, "Kit\nSly 4\nGear:\n- Rope\nWounds: 1/5", "Kit: Sly 4, #Wounds 1"),
        (SKILLED, "Kit\nSly 4\nBig 2\n\nTrouble\n\nLies\n\nKarma: 2", f"{KIT}, !Lies, #Karma 2"),
        (SKILLED, "Kit\nSly 4\n She has 3 brothers.", "Kit: Sly 4 (She has 3 brothers.)"),
    ],
)
def test_what_is_clear_is_read_with_no_warning(system, text, sheets):
    paste = read_paste(system, text)
    assert ("; ".join(map(told, paste.checked_sheets())), paste.warnings) == (sheets, [])


@pytest.mark.parametrize(
    ("text", "sheets", "warning"),
    [
        ("Kit\nSly 4\nLevel: 3", "Kit: Sly 4, Level 3", "Line 3: Level was taken as a Trait"),
        ("Kit\nSly 4\nFlaw: Lies\nFame: 3", "Kit: Sly 4, Fame 3, !Lies", "Line 4: Fame was taken"),
        ("Kit\nSly 4\nBig 2 or so", "Kit: Sly 4", "Line 3: Big 2 or so (not understood"),
        ("Kit\nSly 4\nBig2", "Kit: Sly 4", "Line 3: Big2 (not understood"),
        ("Kit\nSly 4\n\nRight now\nKarma: 2", "Kit: Sly 4, #Karma 2", "Line 4: Right now (not"),
        ("Kit\nSly 4\n\nAt sea\nRow 2", "Kit: Sly 4; At sea: Row 2", "Line 4: At sea was taken"),
        (
            "My foes\t\nName\tAttack\nRat\t3",
            "Rat: Attack 3",
            "Line 1: My foes was taken as a title",
        ),
        ("Name\tAttack\tKind\nRat\t3\tbeast", "Rat: Attack 3", "Line 2: Kind: beast (not"),
        ("Name\tUp\tOn\nAl\t3\t2\nBo\t2\t3", "Al: Up 3, On 2; Bo: Up 2, On 3", "Line 1: each row"),
        (
            "Kit\nI know the way out of\nany maze (4)",
            "Kit: I know the way out of any maze 4",
            "Line 2: this was joined to line 3",
        ),
        (
            "Kit\nI can always find fresh\nwater (4)",
            "Kit, I can always find fresh: water 4",
            "Line 2: this may run on into line 3",
        ),
    ],
)
def test_a_guess_is_a_warning_that_names_its_line(text, sheets, warning):
    paste = read_paste(RANKED, text)
    assert "; ".join(map(told, paste.checked_sheets())) == sheets
    assert [found[: len(warning)] for found in paste.warnings] == [warning]


def test_all_problems_show_together_in_our_words():
    assert read_paste(RANKED, f"Sly (7)\nTrouble: {'x' * 121}\nWounds 9999999").problems == [
        "Line 1: 7 is no rank; 6 and 8 are.",
        "Line 1: put the character's name on a line above.",
        "Line 2: the Trouble's name can be up to 120 characters long. Put the rest after a dash.",
        "Line 3: a pool holds up to 999,999.",
    ]


@pytest.mark.parametrize(
    "text", ["a\n" * (MOST_LINES + 1), "a\t" * 9999, "a 1, " * 9999, "*a " * 9999]
)
def test_too_much_at_once_is_refused(text):
    assert read_paste(RANKED, text).problems[0].endswith("Paste it in parts.")


def test_the_preview_saves_nothing_and_the_button_counts(table):
    text = "Name\tNimble\tGold\nAl\t3\t2\nBo\t9\t"
    path = f"/campaigns/{table.campaign.pk}/characters/paste/preview"
    preview = table.player.api("POST", path, {"text": text}).json()
    assert [sheet["name"] for sheet in preview["sheets"]] == ["Al", "Bo"]
    assert (len(preview["warnings"]), len(preview["problems"])) == (1, 1)
    assert "Save 2 characters" in table.player.tap("paste", table.campaign, text=text).text
    assert Character.objects.count() == 3


TABLE = "NPC\tAttack\tDefence\tWounds\nWolf\t8\t6\t0/4\n{}Giant rat\t3\t9\t0/2"


@pytest.mark.parametrize("gap", ["\n", "   \n", "\t\t\t\n", "\n\n"])
def test_an_empty_row_does_not_end_a_table(gap):
    assert read_paste(DICEX, TABLE.format(gap)) == read_paste(DICEX, TABLE.format(""))


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (TABLE.format("The cellar\n"), "Line 4: these numbers have no headings"),
        (TABLE.format("The cellar\t\t\t\n"), "Line 3: The cellar was taken as a character"),
    ],
)
def test_a_title_by_a_table_is_never_misread_in_silence(text, warning):
    assert any(one.startswith(warning) for one in read_paste(DICEX, text).warnings)
