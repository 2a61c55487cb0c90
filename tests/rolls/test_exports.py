import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from characters.text import one_line
from rolls.actions.karma import spend_karma
from rolls.actions.rulings import rule_fumble, void_roll
from rolls.markdown import as_text


def rows_of(response):
    raw = response.getvalue()
    assert raw.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(raw.decode("utf-8-sig"), newline="")))


def test_a_csv_row_stands_alone(table):
    spend_karma(table.gm.member, table.roll(2, 4, skill="Bluff", label='Жанна, "the door"'))
    table.roll(6, 1)
    [row] = rows_of(table.gm.get("log-csv", table.campaign, spent="true"))
    wanted = {"Character": "Wren", "Rolled by": "Pat", "Trait": "Nimble", "Skill": "Bluff"}
    wanted |= {"Target": "6", "Faces": "2 × 4", "First outcome": "failure", "Karma spent": "1"}
    wanted |= {"Final outcome": "success", "Label": 'Жанна, "the door"'}
    assert wanted.items() <= row.items()


def test_new_csv_columns_come_after_the_released_ones(table):
    roll = table.roll(2, 2)
    rule_fumble(table.gm.member, roll, True, "Drops it")
    void_roll(table.gm.member, roll, "=Mis-tap")
    table.gm.client.cookies["zone"] = "Asia/Tokyo"
    [row] = rows_of(table.gm.get("log-csv", table.campaign))
    assert list(row.items())[26:] == [
        ("Imported", "no"),
        ("Tags", ""),
        ("Local time", row["Time"].removesuffix("+09:00")),
        ("Void reason", "'=Mis-tap"),
        ("Ruling note", "Drops it"),
        ("Aimed at", ""),
        ("Round", ""),
        ("Re-roll", ""),
    ]


@pytest.mark.parametrize("label", ["=1+1", "@x", "+1", "-1", "＝1"])
def test_a_formula_stays_text_in_csv(table, label):
    table.roll(6, 1, label=label, modifier=-1)
    [row] = rows_of(table.gm.get("log-csv", table.campaign))
    assert (row["Label"], row["Shift or modifier"]) == (f"'{label}", "-1")


def test_a_long_csv_has_every_row(table, monkeypatch):
    monkeypatch.setattr("rolls.review.spreadsheet.ROWS_AT_A_TIME", 2)
    for number in "12345":
        table.roll(6, 1, label=number)
    assert [row["Label"] for row in rows_of(table.gm.get("log-csv", table.campaign))] == list(
        "54321"
    )


def test_player_safe_exports(evening):
    assert "ПЕРЕЙТИ" in evening.gm.reads("log-csv", evening.campaign)
    assert "ПЕРЕЙТИ" not in evening.gm.reads("log-csv", evening.campaign, player_safe=1)
    assert (
        rows_of(evening.gm.get("log-csv", evening.campaign, player_safe=1, outcome="critical"))
        == []
    )
    whole, safe = (
        evening.gm.reads("recap-markdown", evening.campaign, **q)
        for q in ({"secrets": 1}, {"secrets": 1, "player_safe": 1})
    )
    assert ("1 critical" in whole, "started with 5" in whole) == (True, True)
    assert ("critical" in safe, "started with" in safe) == (False, False)


PIECES = [
    "[a](b)",
    "=1+1",
    "@x",
    "`",
    "\\",
    "<b>",
    "*",
    "_",
    "1. ",
    "http://a.b",
    "# ",
    "&lt;",
    " ",
    "!",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join).map(one_line).filter(bool))
def test_users_text_stays_text_in_markdown(typed):
    opening, inline, _ = MarkdownIt().enable("strikethrough").parse(as_text(typed))
    assert opening.type == "paragraph_open"
    assert {part.type for part in inline.children} <= {"text", "code_inline"}
    assert "".join(part.content for part in inline.children) == typed
    assert not [part for part in inline.children if part.type == "text" and "@" in part.content]


def test_the_markdown_recap_escapes_names(table):
    table.configure(name="[a](b)")
    assert table.gm.get("recap-markdown", table.campaign).text.startswith(r"# \[a\]\(b\): ")
