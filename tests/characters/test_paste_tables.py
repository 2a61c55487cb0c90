"""Spreadsheets, secrets, and correcting a line."""

import csv
import io
import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from characters.forms.corrections import corrected, parts_of
from characters.history import read_sheet
from characters.models import Character
from characters.paste.markup import ROLES
from characters.paste.reader import read_paste
from characters.paste.spreadsheet import cast_csv
from characters.paste.writer import sheet_text
from tests.cast import text_of, url
from tests.characters.test_paste import AWKWARD, SHEETS, SKILLED, read
from tests.characters.test_paste_as_saved import told
from tests.factories import CharacterFactory

BESTIARY = [
    ["Name", "Sly", "Big", "Wounds", "Notes"],
    ['Eel, "the old"; huge', "3", "2", "0/2", "Bites first.\n\nFlees, if burnt."],
    ["Heron (NPC)", "4", "", "0/4", ""],
]
LAYOUTS = {
    "plain": lambda rows: rows,
    "titles": lambda rows: [["Fen beasts", *[""] * 4], ["By Gail", *[""] * 4], [""] * 5, *rows],
    "a bare title": lambda rows: [["Fen beasts"], [], *rows],
    "empty rows": lambda rows: [line for row in rows for line in (row, [""] * 5, [])],
    "empty columns": lambda rows: [["", *row[:2], "", *row[2:], ""] for row in rows],
    "a total": lambda rows: [*rows, ["Total", "7", "2", "", ""]],
    "the name last": lambda rows: [[*row[1:], row[0]] for row in rows],
    "the notes first": lambda rows: [[row[-1], *row[:-1]] for row in rows],
    "short rows": lambda rows: [*rows[:2], rows[2][:4]],
}


def written(rows, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_reads_the_same_however_it_is_saved(delimiter, quoting, layout):
    paste = read_paste(
        SKILLED, written(LAYOUTS[layout](BESTIARY), delimiter=delimiter, quoting=quoting)
    )
    eel, heron = paste.checked_sheets()
    assert [told(eel), told(heron)] == [
        'Eel, "the old"; huge: Sly 3, Big 2, #Wounds 0',
        "Heron: Sly 4, #Wounds 0",
    ]
    assert (eel.notes, heron.notes, heron.npc) == (BESTIARY[1][4], "", True)
    assert bool(paste.warnings) == ("tit" in layout or "total" in layout)


@pytest.mark.parametrize(
    "prose",
    ["Tall, dark, handsome\nSly 4, Big 2, Loud 1", "Smith, of Ostia\nSly 4\nNotes:\nBorn, 1402"],
)
def test_prose_with_commas_is_no_table(prose):
    [kit] = read(f"Kit\n{prose}", SKILLED)
    assert (kit.concept, kit.traits[0].name) == (prose.partition("\n")[0], "Sly")


@pytest.mark.parametrize(
    "text",
    [
        *("Kit|Sly 4|[spoiler]{}[/spoiler]", "Kit|Sly 4|[SPOILER=GM]Well:|{}|[/SPOILER]|Big 2"),
        *(
            "Kit|Sly 4 ‖{}‖",
            "Kit|‖{}‖|Sly 4",
            "Kit ‖{}‖|Sly 4",
            "Kit|Sly 4|> ‖{}‖",
            "Kit|Sly 4|‖{}",
        ),
        *("Kit|Sly 4|>!{}!<", "Kit|Sly 4|[spoiler]{}", "Kit|Sly 4|Gear: rope, ‖{}‖"),
        *("Kit|Sly 4|Notizen: {}", "Kit|Sly 4|  Notizen: {}", "Kit|Geheimnis: {}|Sly 4"),
        *("Kit|Sly 4|Big 2|{}", "Kit|Sly 4|{}|Big 2", "Kit|Sly 4|Trouble: Lies|{}"),
        *("Kit|Sly 4|A fox.|Big 2|A bear.|{}", "Kit|Sly 4 - a fox|{}", "Kit|Sly\t4|Notizen\t{}"),
        *("Name,Sly,Concept|Kit,4,‖{}‖", "Kit|Trait\tLevel\tGM notes|Sly\t4\t{}"),
        "[spoiler=My sheet]Kit|Sly 4[/spoiler]|[spoiler]{}[/spoiler]",
    ],
)
def test_a_secret_goes_to_the_notes_and_nowhere_else(text):
    text = text.replace("|", "\n").replace("‖", "||").format("she sank the ferry")
    kit, *_ = read(text, SKILLED)
    assert (kit.name, kit.traits[0].name, "sank the ferry" in kit.notes) == ("Kit", "Sly", True)
    assert "ferry" not in kit.model_dump_json(exclude={"notes"})


def test_a_row_with_no_name_is_named_as_the_cause():
    paste = read_paste(SKILLED, "Name,Sly\nKit,4\n,3")
    assert paste.problems == ["Line 3: the character's name is missing."]


def test_descriptions_under_several_rows_are_no_guess():
    [kit] = read("Kit\nSly 4\nA fox.\nA red one.\nBig 2\nA bear of\na man.", SKILLED)
    assert told(kit) == "Kit: Sly 4 (A fox. A red one.), Big 2 (A bear of a man.)"


def test_empty_cells_between_pipes_are_no_spoiler():
    [kit] = read("|Name|Big|Sly|Loud|Concept|\n|Kit||4||A fox|", SKILLED)
    assert told(kit) == "Kit, A fox: Sly 4"


@pytest.mark.parametrize(
    ("gear", "count"),
    [
        ("Buckler. $40, 8 lbs.|Pike. $90, 6 lbs.", 2),
        ("Buckler, 8 lbs|Pike, 6 lbs", 2),
        ("Buckler, oak, 8 lbs|Pike, 9 gp", 2),
        ("Sword, shield, 15 gp", 3),
        ("Rope, lamp, 3 lbs of flour", 3),
        ("Rope, Mrs. Hale's letter, lamp", 3),
        ("Rope, 2 torches, chalk", 3),
        ("Rope, 2 torches|Lamp, oil", 4),
    ],
)
def test_a_list_with_an_item_to_a_line_is_not_split(gear, count):
    [kit] = read(f"Kit|Sly 4|Equipment|{gear}".replace("|", "\n"), SKILLED)
    assert len(kit.tags) == count


def test_a_line_that_may_be_one_item_or_two_is_marked_and_a_tap_splits_it():
    text = "Kit\nSly 4\nEquipment\nRope, lamp\nChalk"
    paste = read_paste(SKILLED, text)
    assert [tag.name for tag in paste.sheets[0].tags] == ["Rope, lamp", "Chalk"]
    assert after(text, (4, "tag")) == "Kit: Sly 4 [Rope] [lamp] [Chalk]"


def test_a_sheet_inside_a_spoiler_is_read_with_a_warning():
    paste = read_paste(SKILLED, "[spoiler=My sheet]Kit\nSly 4\nBig 2[/spoiler]")
    assert [told(sheet) for sheet in paste.sheets] == ["Kit: Sly 4, Big 2"]
    assert paste.warnings == ["Line 1: this spoiler holds a whole sheet, and is not kept secret."]


def test_a_line_that_is_made_a_pool_keeps_the_way_that_it_counts():
    text = "Kit\nSly 4\nDoom 6/6 counts up"
    *_, line = parts_of(SKILLED, text, read_paste(SKILLED, text))
    assert read(corrected(text, line, "pool"), SKILLED) == read(text, SKILLED)


def after(text, *taps):
    """Each tap names a line by its number or a column by its head. The first must be doubtful."""
    text = text.replace("|", "\n")
    for place, (where, role) in enumerate(taps):
        parts = parts_of(SKILLED, text, read_paste(SKILLED, text))
        part = next(one for one in parts if where == (one.head or one.number))
        assert part.is_doubtful or place or isinstance(where, str)
        text = corrected(text, part, role)
    paste = read_paste(SKILLED, text)
    assert paste.warnings == []
    return "; ".join(
        told(one) + "".join(f" [{tag.name}{tag.modifier or ''}]" for tag in one.tags)
        for one in paste.checked_sheets()
    )


@pytest.mark.parametrize(
    ("text", "taps", "sheets"),
    [
        ("Kit|Sly 4|Travel Gear a map, a lamp;", [(3, "tag")], "Kit: Sly 4 [a map] [a lamp]"),
        ("Kit|Sly 4|Fertigkeiten:|Swim 1", [(3, "skill")], "Kit: Sly 4, +Swim 1"),
        (
            "Kit|Sly 4|Pool\tCurrent\tMax|Luck\t2\t5|Mana\t1\t3",
            [(3, "pool")],
            "Kit: Sly 4, #Luck 2, #Mana 1",
        ),
        ("Kit|Sly 4|Luck / 2 / 5", [(3, "pool")], "Kit: Sly 4, #Luck 2"),
        ("Kit|Sly 4|Gear\tQty|Rope\t2", [(3, "tag")], "Kit: Sly 4 [Rope ×2]"),
        ("Kit|Trait 1: Strong (5)", [(2, "trait")], "Kit: Strong 5"),
        ("Kit|Sly 4|Weapon: Bow (+1)", [(3, "tag")], "Kit: Sly 4 [Bow1]"),
        ("[img]kit.png[/img]|Kit|Sly 4", [(1, "skip")], "Kit: Sly 4"),
        ("Kit|Sly 4|A fox.", [(3, "description")], "Kit: Sly 4 (A fox.)"),
        ("Kit|Sly 4|Makel: Lies", [(3, "trouble")], "Kit: Sly 4, !Lies"),
        ("Kit|Sly 4|Gold: 50", [(3, "pool")], "Kit: Sly 4, #Gold 50"),
        ("Kit|Sly 4|Level 2, Swim 1", [(3, "skill"), (3, "skip")], "Kit: Sly 4, +Swim 1"),
        ("Kit|Sly 4|Nombre: Bo|Big 2", [(3, "name")], "Kit: Sly 4; Bo: Big 2"),
        (
            "Name,Attack,Art,Swim|Kit,4,A fox,1",
            [("Art", "concept"), ("Swim", "skill")],
            "Kit, A fox: Attack 4, +Swim 1",
        ),
        ("Id;Wer;Attack|7;Kit;4", [("Wer", "name"), ("Id", "skip")], "Kit: Attack 4"),
        ("Name,Attack|Kit,4|Total,4|Bo,2", [(3, "skip")], "Kit: Attack 4; Bo: Attack 2"),
    ],
)
def test_one_tap_corrects_a_doubtful_line_or_a_column(text, taps, sheets):
    assert after(text, *taps) == sheets


def test_a_column_of_numbers_that_no_trait_can_have_is_in_doubt_and_its_rows_are_not():
    text = "Name,Sly,Vigour\nKit,4,14\nBo,2,6"
    parts = parts_of(SKILLED, text, read_paste(SKILLED, text))
    assert [part.text for part in parts if part.is_doubtful] == ["Name,Sly,Vigour", "Vigour"]
    nameless = f"{text}\n,3,3"
    parts = parts_of(SKILLED, nameless, read_paste(SKILLED, nameless))
    assert [part.text for part in parts if part.is_doubtful] == [
        "Name,Sly,Vigour",
        "Vigour",
        ",3,3",
    ]
    assert after(text, ("Vigour", "pool")) == "Kit: Sly 4, #Vigour 14; Bo: Sly 2, #Vigour 6"


PIECES = [*AWKWARD, "", "Name,Sly", "Kit,4", '"a', 'b",2', "a\t2\t3", "||x||", "Sly 4", "Gear:"]


@given(st.lists(st.sampled_from(PIECES), min_size=1), st.sampled_from(ROLES), st.data())
def test_any_part_can_be_made_anything(lines, role, data):
    text = "\n".join(lines)
    if parts := list(parts_of(SKILLED, text, read_paste(SKILLED, text))):
        paste = read_paste(SKILLED, corrected(text, data.draw(st.sampled_from(parts)), role))
        assert paste.sheets or paste.problems


def test_a_tap_on_a_preview_that_is_out_of_date_changes_nothing(table):
    text = "Kit\nSly 4\n<b>A fox.</b>"
    preview = table.player.tap("paste", table.campaign, text=text)
    private = "Other players will not see Pool Wounds takes harm 0/5 <b>A fox"
    assert f"Every player will see Sly 4 {private}" in text_of(preview)
    tap = {"part": "3 description", "shown": re.search(r'"shown" value="(\w+)', preview.text)[1]}
    fresh = table.player.tap("paste", table.campaign, text=text, **tap)
    assert "Description: \\ <b>A fox.</b></textarea>" in unescape(fresh.text)
    assert "<b>A fox" not in preview.text + fresh.text
    assert "textarea" not in table.player.tap("paste", table.campaign, text=f"\n{text}", **tap).text


@given(st.lists(SHEETS, min_size=1, max_size=3))
def test_any_cast_reads_back_from_its_csv(sheets):
    text = "".join(cast_csv(SKILLED, sheets))
    assert read(text, SKILLED) == sheets
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_the_cast_is_downloaded_and_uploaded_again(table):
    text = "Eel\nSly 3\nSkills: Swim 2\nWounds 1/3\nGear: Hook (1 easier)\nNotes: Bites, first."
    CharacterFactory(member=table.gm.member, text=text, npc=True)
    raw = table.gm.get("cast-csv", table.campaign).getvalue()
    assert b'Eel,yes,,3,0,0,1 of 3,,,Swim 2,,"Hook (1 easier, chosen)","Bites, first.",' in raw
    data = {"file": SimpleUploadedFile("Cast.CSV", raw), "cast": "npc"}
    assert table.gm.client.post(url("upload", table.campaign), data).status_code == 307
    data["file"].seek(0)
    page = table.gm.post("paste", table.campaign, **data)
    assert Character.objects.count() == 4
    table.gm.post(
        "paste",
        table.campaign,
        text=page.context["form"]["text"].value(),
        cast="npc",
        namesakes="on",
    )
    texts = [sheet_text(SKILLED, read_sheet(one)) for one in table.campaign.characters.cast()]
    eel, second_eel, ogre, second_ogre = texts
    # The Ogre had no harm pool, so it gets the campaign's.
    assert (second_eel, second_ogre) == (eel, f"{ogre}Wounds (0/5)\n")
    latin = {"file": SimpleUploadedFile("cast.csv", "Name\nÉel".encode("cp1252")), "cast": "npc"}
    assert "Save the file as UTF-8" in table.gm.post("upload", table.campaign, **latin).text


def with_line_3_as(role, text):
    parts = parts_of(SKILLED, text, read_paste(SKILLED, text))
    part = next(one for one in parts if (one.number, one.head) == (3, None))
    return read_paste(SKILLED, corrected(text, part, role)).sheets


def assert_only_in_the_notes(sheets, secret="mole"):
    assert any(secret in sheet.notes for sheet in sheets)
    assert secret not in repr([sheet.model_copy(update={"notes": ""}) for sheet in sheets])


@pytest.mark.parametrize(
    "text",
    [
        "Innkeeper\nA kindly host\n||Secretly a mole, rank 4||",
        "Kit\nSly 4 - a fox ||spy||||mole||",
        "Kit\nSly 4 - ||mole | spy||",
        "Kit\nSly 4 - a fox [spoiler]a [spoiler]b[/spoiler] the mole[/spoiler]",
        "Kit\nSly 4 - a fox [hide]the mole[/hide]",
        "Kit\nTrait,Level,Notizen\nSly,4,mole\nBig,3,spy",
        "Name,Sly,Big,Notes for the GM only\nGoblin,4,3,is the mole\nOrc,3,2,spy",
        "Monster,Role,Secret\nGoblin,Scout,is the mole\nOrc,Brute,spy",
    ],
)
def test_a_secret_is_kept_however_it_is_marked(text):
    assert_only_in_the_notes(read_paste(SKILLED, text).sheets)


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Kit\nSly 4\nWerewolf 5\n> is the mole", "note"),
        ("Name,Sly,Big,Notes\nKit,4,3,x\n,3,2,is the mole", "name"),
    ],
)
def test_a_correction_lays_nothing_open(text, role):
    assert_only_in_the_notes(with_line_3_as(role, text))


@pytest.mark.parametrize(
    ("line", "role", "kept"),
    [
        ("Swim: 2 - like a fish", "skill", "Swim 2"),
        ("Broken arm: 1 harder", "tag", "Broken arm"),
        ("Stolen items ledger", "tag", "Stolen items ledger"),
    ],
)
def test_a_correction_keeps_the_lines_words(line, role, kept):
    [kit] = with_line_3_as(role, f"Kit\nSly 4\n{line}")
    assert kept in " ".join(
        f"{one.name} {getattr(one, 'value', '')}" for one in (*kit.skills, *kit.tags)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name:\tKit\nSly:\t4", ["Kit: Sly 4"]),
        ("Kit\n[Hide 3]\n[Sly 4]", ["Kit: Hide 3, Sly 4"]),
        ("#,Name,Sly\n1,Ghoul,4\n2,Orc,3\nAverages,,3", ["Ghoul: Sly 4", "Orc: Sly 3"]),
        (
            "Name,Sly,Big,Notes\nGhoul,4,,x\n\nHost,,,y\nOrc,3,,z",
            ["Ghoul: Sly 4", "Host: ", "Orc: Sly 3"],
        ),
    ],
)
def test_what_only_looks_like_a_mark_or_a_header(text, expected):
    assert list(map(told, read_paste(SKILLED, text).sheets)) == expected


def test_typed_commas_make_no_table():
    [kit] = read_paste(SKILLED, "Kit\nSly 4\nGear:\nRope, lamp\nArrows, 5").sheets
    assert "Rope" in [tag.name for tag in kit.tags]


@pytest.mark.parametrize("name", ["Total", "Character"])
def test_a_name_that_is_a_tables_own_word_reads_back(name):
    sheets = read_paste(SKILLED, f"Name: \\ {name}\nNotes: the mole").sheets
    assert read_paste(SKILLED, "".join(cast_csv(SKILLED, sheets))).sheets == sheets
