"""A spreadsheet as it is saved: its preview, and adding and updating NPCs."""

import csv
import io
import json
import os
import subprocess
import sys
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from characters.actions.encounters import save_encounter
from characters.actions.points import change_pools
from characters.errors import BadInput
from characters.history import read_sheet
from characters.paste.table import Table
from characters.spreadsheets.files import read_records
from tests.cast import assert_ledgers_balance, text_of, url
from tests.characters.test_paste import DICEX, SAMPLES
from tests.factories import CharacterFactory
from tests.forms import sent_by

BESTIARY = [
    ["Name", "Sly", "Big", "Wounds", "Gold", "Notes"],
    ['Eel, "the old"; huge', 3, 2, "0/2", 50, "Bites first.\n\nFlees, if burnt."],
    ["O’Heron (NPC)", 4, "", "0 of 4", "", ""],
]
LAYOUTS = {
    "plain": lambda rows: rows,
    "titles": lambda rows: [["Fen beasts", *[""] * 5], ["By", "Gail"], [""] * 6, *rows],
    "empty rows": lambda rows: [line for row in rows for line in (row, [""] * 6, [])],
    "empty columns": lambda rows: [["", *row[:2], "", *row[2:], ""] for row in rows],
    "a total": lambda rows: [*rows, ["Total", 7, 2, "", 50, ""]],
    "the name last": lambda rows: [[*row[1:], row[0]] for row in rows],
    "the notes first": lambda rows: [[row[-1], *row[:-1]] for row in rows],
    "short rows": lambda rows: [*rows[:2], rows[2][:4]],
    "turned": lambda rows: list(zip(*rows, strict=True)),
}


def as_csv(rows, encoding="utf-8", **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue().encode(encoding)


def as_workbook(rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([cell if cell != "" else None for cell in row])
    change(book)
    book.save(out := io.BytesIO())
    return out.getvalue()


SAVED = {
    "Excel's CSV": lambda rows: as_csv(rows, "cp1252"),
    "with semicolons": lambda rows: as_csv(rows, "utf-8-sig", delimiter=";", quoting=csv.QUOTE_ALL),
    "Unicode text": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "old line ends": lambda rows: as_csv(rows, lineterminator="\r"),
    "a workbook": as_workbook,
    "with a cover": lambda rows: as_workbook(rows, lambda b: b.create_sheet("A", 0).append(["Hi"])),
}


def drafts(raw):
    table = Table.of(DICEX, read_records(raw))
    return list(map(table.draft, table.rows))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("save", SAVED)
def test_a_table_reads_the_same_however_it_is_saved(save, layout):
    eel, heron = (draft.sheet for draft in drafts(SAVED[save](LAYOUTS[layout](BESTIARY))))
    assert (eel.name, eel.notes) == (BESTIARY[1][0], BESTIARY[1][5])
    assert [(row.name, row.value) for row in eel.traits] == [("Sly", 3), ("Big", 2)]
    assert [(one.name, one.balance, one.maximum) for one in eel.pools] == [
        ("Wounds", 0, 2),
        ("Gold", 50, None),
    ]
    assert (heron.name, heron.npc, heron.notes, len(heron.traits)) == ("O’Heron", True, "", 1)


def upload(table, raw, name="cast.csv", who=None, cast="npc"):
    file = SimpleUploadedFile(name, raw)
    return (who or table.gm).post(
        "upload", table.campaign, file=file, cast=cast, key=os.urandom(4).hex()
    )


def press(table, page, who=None, **changes):
    return (who or table.gm).client.post(url("upload", table.campaign), sent_by(page) | changes)


def cast_of(table):
    sheets = map(read_sheet, table.campaign.characters.cast(with_notes=True))
    return {one.name: one for one in sheets if one.name != table.npc.name}


RIGHT = json.loads((SAMPLES / "spreadsheets" / "right.json").read_bytes())


@pytest.mark.parametrize("name", RIGHT)
def test_the_samples(dicex, name):
    for one in filter(None, [RIGHT[name].get("after"), name]):
        page = upload(dicex, (SAMPLES / "spreadsheets" / one).read_bytes(), one)
        assert [press(dicex, page, save="").status_code for _ in "12"] == [302, 302]
    assert len(dicex.campaign.characters.cast()) == len(RIGHT[name]["cast"]) + 1
    for npc, right in RIGHT[name]["cast"].items():
        sheet = cast_of(dicex)[npc]
        found = {row.name: row.value for row in sheet.traits}
        assert (found | {pool.name: pool.balance for pool in sheet.pools}).items() >= right.items()


@pytest.mark.parametrize(
    "cell", ["3-Jan", "Jan-03", "03. Jan", "1/3/2026", "2026-01-03", date(2026, 1, 3)]
)
def test_a_pool_that_became_a_date_is_marked_where_it_is(dicex, cell):
    raw = as_workbook([["Name", "Attack", "Luck"], ["Eel", 3, "0 of 4"], ["Rat", 2, cell]])
    page = upload(dicex, raw, "cast.xlsx")
    marked = page.text.partition('<td class="faulty">')[2].partition("</td>")[0]
    assert "into a date. Write a pool as “1 of 3”" in marked
    assert press(dicex, page, save="").status_code == 200
    assert cast_of(dicex) == {}


def test_a_columns_role_can_be_changed(table):
    page = upload(table, b"Wer,Sly,Vigour,Swim,Art\n<x>Eel,4,14,1,A fish\n")
    assert "14 is no Trait level" in page.text
    assert "<x>Eel" not in page.text
    page = press(table, page, **{"role-2": "pool", "role-3": "skill", "role-4": "concept"})
    press(table, page, save="")
    eel = cast_of(table)["<x>Eel"]
    assert (eel.concept, eel.skills[0].name, eel.pools[2].name) == ("A fish", "Swim", "Vigour")


@pytest.mark.parametrize("head", ["Skill: Knives", "Knives (Skill)", "skill - Knives"])
def test_a_head_may_say_that_it_is_a_skill(table, head):
    press(table, upload(table, as_csv([["Name", "Sly", head], ["Eel", 4, 2]])), save="")
    assert [(row.name, row.value) for row in cast_of(table)["Eel"].skills] == [("Knives", 2)]


@pytest.mark.parametrize(("save", "is_told"), [("a workbook", False), ("with a cover", True)])
def test_the_preview_says_that_other_sheets_are_not_read(dicex, save, is_told):
    assert ("only the first" in upload(dicex, SAVED[save](BESTIARY)).text) == is_told


def test_an_update_changes_only_what_has_a_column(dicex):
    text = "Eel\nA fish\nAttack 3\n  Bites.\nWits 2, Speed 1\nWounds 4/6\nGear: Hook\nNotes: Old."
    eel = CharacterFactory(member=dicex.gm.member, text=text, npc=True)
    encounter = save_encounter(dicex.gm.member, None, "Fen", "", [(eel.pk, 2)])
    raw = b"Name,Attack,Speed,Wounds,Habitat\neel,5,,1 of 2,Fen\nGuard,11,,,\nRat,1,,,"
    page = upload(dicex, raw)
    assert "New: 1. Changed: 1. The same: 1." in text_of(page).replace(" .", ".")
    assert "notes, Attack, Speed, Wounds" in page.text
    press(dicex, page, save="")
    now = cast_of(dicex)["Eel"]
    assert [(row.name, row.value, row.description) for row in now.traits] == [
        ("Attack", 5, "Bites."),
        ("Wits", 2, ""),
    ]
    assert (now.concept, now.notes, now.tags[0].name) == ("A fish", "Old.\nHabitat: Fen", "Hook")
    assert (now.pools[0].balance, now.pools[0].maximum, now.pools[0].harm) == (1, 2, True)
    assert encounter.cast.get().character == eel
    assert_ledgers_balance()
    assert "The same: 3" in text_of(upload(dicex, raw))
    press(dicex, upload(dicex, raw), save="", update="")
    assert dicex.campaign.characters.filter(npc=True).count() == 6


def test_our_own_download_is_the_same_and_an_edited_cell_counts_beside_a_whole_sheet(table):
    text = "Eel\nSly 3\n  Slips.\nSkills: Swim 2\nWounds 1/3\nGear: Hook (1 easier)\nNotes: Bites."
    for _ in "12":
        eel = CharacterFactory(member=table.gm.member, text=text, npc=True)
    change_pools(table.gm.member, [eel], "Wounds", 1)
    raw = table.gm.get("cast-csv", table.campaign).getvalue()
    assert "The same: 3" in text_of(upload(table, raw))
    press(table, upload(table, raw.replace(b"Eel,yes,,3,0,0,2", b"Eel,yes,,5,0,0,2")), save="")
    now = read_sheet(eel).traits[0]
    assert (now.value, now.description) == (5, "Slips.")


TROLL = "Troll\nBrutal 5\n  Big.\nDim 1\nSkills: Club 2, Roar 1\nWounds 0/5, Luck 2/3\nGear: Rope"
WHOLE = "Brutal 5, Dim 1, Club 2, Roar 1, Luck 2, Rope, Limp"


def outline(npc):
    sheet = read_sheet(npc)
    parts = [f"{row.name} {row.value}" for row in sheet.traits + sheet.skills]
    parts += [f"{pool.name} {pool.balance}" for pool in sheet.pools[3:]]
    return ", ".join(parts + [tag.name for tag in sheet.tags])


@pytest.fixture
def troll(table):
    text = f"{TROLL}\nConditions: Limp (1 harder)"
    return CharacterFactory(member=table.gm.member, text=text, npc=True)


def update(table, raw):
    return table.gm.api("POST", f"/campaigns/{table.campaign.pk}/cast?update=true", raw)


@pytest.mark.parametrize(
    ("rows", "was", "now"),
    [
        ("Name,Conditions|Troll,Blind", "Limp", "Blind"),
        ("Name,Gear|Troll,Axe", "Rope, Limp", "Limp, Axe"),
        ("Name,Brutal,Dim|Troll,,2", "Brutal 5, Dim 1", "Dim 2"),
        ("Name,Roar,Luck|Troll,3,1", "Roar 1, Luck 2", "Roar 3, Luck 1"),
        ("Name,Skills|Troll,Club", "", ""),
        ("Name,Tags|Troll,Carries a rope and an axe.", "", ""),
    ],
)
def test_a_column_touches_only_its_own(table, troll, rows, was, now):
    assert update(table, rows.replace("|", "\n").encode()).status_code == (201 if was else 422)
    assert outline(troll) == WHOLE.replace(was, now)


def test_what_is_cut_from_our_own_download_goes_though_the_whole_sheet_has_it(table, troll):
    raw = table.gm.get("cast-csv", table.campaign).getvalue()
    update(
        table,
        raw.replace(b"Club 2, Roar 1", b"Club 2").replace(b"Troll,yes,,5,1", b"Troll,yes,,5,"),
    )
    assert outline(troll) == "Brutal 5, Club 2, Luck 2, Rope, Limp"
    assert read_sheet(troll).traits[0].description == "Big."


def test_a_labelled_note_of_several_lines_is_replaced_whole(table, troll):
    for lair in (b"cave\nwith bats", b"hut\non legs"):
        update(table, b'Name,Dim,Lair\nTroll,1,"%s"' % lair)
    troll.refresh_from_db()
    assert troll.notes == "Lair: hut on legs"


def test_a_player_adds_characters_and_learns_nothing_of_the_cast(dicex):
    page = upload(dicex, b"Name,Attack\nGuard,3", who=dicex.player)
    assert "New: 1" in text_of(page)
    press(dicex, page, who=dicex.player, save="", cast="npc")
    assert dicex.campaign.characters.get(name="Guard", npc=False).owner == dicex.player.user
    assert read_sheet(dicex.npc).traits[0].value == 11


def test_the_api(dicex):
    path, raw = f"/campaigns/{dicex.campaign.pk}/cast", b"Name,Attack\nGuard,4\nRat,2"
    assert dicex.gm.api("POST", path, raw).status_code == 409
    bad = dicex.gm.api("POST", f"{path}?update=true", raw + b"\nEel,many")
    assert (bad.status_code, bad.json()["detail"]) == (422, "Row 4, Attack: many is no number.")
    assert cast_of(dicex) == {}
    guard, rat = dicex.gm.api("POST", f"{path}?update=true", raw).json()
    assert (guard["id"], guard["traits"][0]["value"], rat["npc"]) == (str(dicex.npc.pk), 4, True)


def test_a_character_file_and_a_stat_block_in_any_encoding(table):
    file = table.player.get("download", table.hero).json() | {"name": "Żaneta"}
    raw = json.dumps(file, ensure_ascii=False).encode("utf-16")
    assert upload(table, raw, "wren.json", who=table.player).status_code == 302
    page = upload(table, "Żaneta\nSly 3, Big 2".encode("utf-16"), "wren.txt", who=table.player)
    assert "Żaneta\nSly 3, Big 2</textarea>" in page.text


def zipped(**parts):
    with ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "save it as .xlsx or CSV"),
        (zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet"), "save it as .xlsx"),
        (b"PK\x03\x04 cut off", "save it as .xlsx"),
        ("Name,Attack\nRat,3".encode("utf-16")[:-1], "cut off or damaged"),
        (b"Name,Attack\n" + b"[a " * 10**5, "Row 2 has a cell of over"),
        (b",,\r\n,,", "The file is empty"),
        (b"Name,Attack\n" + b"Rat,1\n" * 1001, "up to 1,000 rows"),
        (b"Name," + b"a," * 300, "200 columns"),
        (b"a" * (10 * 2**20 + 1), "up to 10 MB"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_refused_with_the_way_round(dicex, raw, message):
    assert message in upload(dicex, raw).text


def test_empty_rows_and_a_far_off_cell_count_for_nothing():
    assert len(drafts(b"Name,Attack\n" + b"Rat,1,,,,\n,,,,,\n\n" * 1000)) == 1000
    far = as_workbook(BESTIARY, lambda book: book.active.cell(900_000, 16_000, " "))
    assert len(drafts(far)) == 2
    with pytest.raises(BadInput, match="1,000 rows"):
        drafts(as_workbook([["Name", "Attack"], *[["Rat", 1]] * 1100]))


_UNDER_A_CAP = """
import io, resource, sys, zipfile, django
resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
django.setup()
from characters.errors import BadInput
from characters.spreadsheets.files import read_records
book = zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read()))
SHEET, STYLES = "xl/worksheets/sheet1.xml", "xl/styles.xml"
ENTITIES = b'<!DOCTYPE a [<!ENTITY a "' + b"a" * 10**6 + b'">]>'
for name, mark, piece, count, start in [
    (SHEET, b"<sheetData>", b" " * 2**20, 300, b""),
    (SHEET, b'<row r="1">', b"<c/>" * 10**6, 10, b""),
    (SHEET, b"<sheetData>", b'<row><c r="XFD1"/></row>' * 1000, 200, b""),
    (SHEET, b"<sheetData>", b'<row r="999999999999"/>', 1, b""),
    (STYLES, b"<cellXfs", b"<xf/>" * 10**5, 4, b""),
    (SHEET, b"<sheetData>", b"&a;" * 1000, 1, ENTITIES),
]:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb:
        for part in book.namelist():
            head, found, tail = book.read(part).partition(mark if part == name else b"\\0")
            pieces = [start, head, found, *[piece] * count, tail] if found else [head]
            with bomb.open(part, "w") as stream:
                stream.writelines(pieces)
    try:
        read_records(out.getvalue())
    except BadInput as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces this cap on memory")
def test_a_workbook_that_unpacks_to_far_more_is_refused_under_a_cap_on_memory(tmp_path):
    settings = {"DJANGO_SETTINGS_MODULE": "config.settings", "FIVEFOLD_DATA_DIR": str(tmp_path)}
    command, book = [sys.executable, "-c", _UNDER_A_CAP], as_workbook(BESTIARY)
    read = subprocess.run(command, input=book, env=os.environ | settings, capture_output=True)
    assert read.returncode == 0, read.stderr.decode()
    refusals = [line.partition(" ")[0] for line in read.stdout.decode().splitlines()]
    assert refusals == ["This"] * 5 + ["Fivefold"]
