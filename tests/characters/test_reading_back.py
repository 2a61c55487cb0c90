"""Whatever Fivefold writes of a sheet, it reads back the same."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.actions.editing import create_characters
from characters.history import read_sheet
from characters.paste.table import Table
from characters.paste.writer import exact_text, sheet_text
from characters.sheets.harm import HarmPool
from characters.sheets.sheet import Sheet
from characters.spreadsheets.files import read_records
from characters.spreadsheets.writing import cast_csv
from tests.awkward import AWKWARD, SHEETS, fullest
from tests.characters.test_paste import DICEX, SKILLED, read, sample


def settled(sheet):
    """As it would be stored, with the harm pool and the ways of counting that a reader gives."""
    marked = HarmPool().mark(SKILLED, sheet)
    return marked.model_copy(update={"pools": [pool.as_written() for pool in marked.pools]})


@given(SHEETS)
def test_copy_as_text(sheet):
    assert list(map(settled, read(sheet_text(SKILLED, sheet), SKILLED))) == [settled(sheet)]


@given(st.lists(SHEETS, min_size=1, max_size=3))
def test_the_casts_download(sheets):
    text = "".join(cast_csv(SKILLED, sheets))
    table = Table.of(SKILLED, read_records(text.encode()))
    drafts = list(map(table.draft, table.rows))
    assert [settled(draft.sheet) for draft in drafts] == list(map(settled, sheets))
    assert not any(draft.problems for draft in drafts)
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize("words", [AWKWARD, ["lock", "tide", "old"], ["", "\U0001f3b2", '"']])
def test_the_fullest_sheet_by_each_way(table, words):
    [npc] = create_characters(table.gm.member, [fullest(1, words)])
    sheet, path = read_sheet(npc), f"/campaigns/{table.campaign.pk}"
    text, file = sheet_text(SKILLED, sheet), table.gm.get("download", npc).json()
    cast = table.gm.get("cast-csv", table.campaign).getvalue()
    table.campaign.characters.filter(npc=True).update(name="Gone")
    for call, body in (("characters/paste", {"text": text}), ("characters", file), ("cast", cast)):
        assert table.gm.api("POST", f"{path}/{call}", body).status_code == 201
        copy = table.campaign.characters.get(name=sheet.name)
        assert exact_text(SKILLED, read_sheet(copy)) == exact_text(SKILLED, sheet)
        table.campaign.characters.filter(pk=copy.pk).update(name="Gone")


def test_a_usual_sheet_is_written_as_one_would_type_it():
    [wren] = read(sample("traits-and-skills"), SKILLED)
    assert sheet_text(SKILLED, wren).startswith("Name: Wren\n\nTraits:\nNimble (5)\n")


@pytest.mark.parametrize("name", ["Parry", "Gold"])
def test_a_marked_defence(name):
    sheet = Sheet(name="Ilse", traits=[{"name": name, "value": 9, "defence": True}])
    assert read(sheet_text(DICEX, sheet), DICEX) == [sheet]


def test_text_that_release_1_2_wrote():
    text = "Name: \\ Bo (NPC)\nNPC: no\n\nTraits:\n\\ HP (3)\n> q\n\n\\ - a (D)\n"
    text += "\nTags:\n\\ x (+0, once)"
    [bo] = read(text, SKILLED)
    assert (bo.name, bo.npc, bo.trouble.name, bo.tags[0].use) == ("Bo (NPC)", False, "- a", "once")
    assert (bo.traits[0].name, bo.traits[0].description) == ("HP", "q")
