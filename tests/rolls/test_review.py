import csv
import io
import re
from datetime import UTC, datetime

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from characters.points import award_points
from characters.text import one_line
from rolls.actions.karma import spend_karma, undo_spend
from rolls.actions.rolling import roll_test
from rolls.actions.rulings import reveal_roll, rule_fumble, void_roll
from rolls.markdown import as_text
from rolls.models import GameSession, Roll
from rolls.orders import Order
from rolls.rules.base import Test
from tests.cast import text_of
from tests.factories import make_character


@pytest.fixture
def evening(table):
    gm = table.gm.member
    spend_karma(gm, table.roll(2, 3, label="Straße"))
    table.roll(1, 4, label="ПЕРЕЙТИ реку", visibility="private")
    rule_fumble(gm, table.roll(2, 2, trait="Mighty", label="100%"), True)
    void_roll(gm, table.roll(5, 5, label="İstanbul"))
    order = Order(Test.UNSKILLED, faces=[6, 1], label="Swim")
    roll_test(table.other.member, table.friend, order)
    return table


def labels(table, **query):
    return [card.label for _, card in table.gm.get("log", table.campaign, **query).context["rows"]]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "STRASSE"}, ["Straße"]),
        ({"q": "перейти  WREN"}, ["ПЕРЕЙТИ реку"]),
        ({"q": "istanbul"}, ["İstanbul"]),
        ({"q": "%"}, ["100%"]),
        ({"q": "olu"}, ["Swim"]),
        ({"trait": "MIGHTY"}, ["100%"]),
        ({"trait": "might"}, []),
        ({"test": "unskilled"}, ["Swim"]),
        ({"outcome": "success"}, ["Swim", "Straße"]),
        ({"outcome": "fumble", "voided": "false"}, ["100%"]),
        ({"spent": "true"}, ["Straße"]),
        ({"visibility": "private"}, ["ПЕРЕЙТИ реку"]),
        ({"visibility": "secret"}, ["ПЕРЕЙТИ реку"]),
        ({"real_dice": "true"}, ["Swim"]),
        ({"voided": "true"}, ["İstanbul"]),
    ],
)
def test_filters(evening, query, found):
    assert labels(evening, **query) == found


def test_filters_by_character_player_and_session(evening, wait):
    assert labels(evening, character=evening.friend.pk) == ["Swim"]
    assert labels(evening, player=evening.other.user.pk) == ["Swim"]
    wait(days=7)
    assert labels(evening, session=evening.roll(6, 1, label="Later").session_id) == ["Later"]


def test_times_and_dates_are_the_viewers(table):
    table.roll(6, 1, label="Late")
    Roll.objects.update(created_at=datetime(2024, 3, 1, 23, 30, tzinfo=UTC))
    table.gm.client.cookies["zone"] = "Asia/Tokyo"
    assert "2 Mar, 08:30" in table.gm.reads("log", table.campaign)
    assert "2024-03-02 08:30:00+09:00" in table.gm.reads("log-csv", table.campaign)
    assert labels(table, since="2024-03-02", until="2024-03-02") == ["Late"]
    assert labels(table, until="2024-03-01") == []
    table.gm.client.cookies["zone"] = "../../nowhere"
    assert "1 Mar, 23:30" in table.gm.reads("log", table.campaign)


@pytest.mark.parametrize("value", ["x" * 200, "\x00", "9" * 130])
@pytest.mark.parametrize(
    "name", ["q", "session", "since", "until", "character", "player", "outcome"]
)
def test_a_bad_filter_gets_a_message(table, name, value):
    assert 'role="alert" id="id_' in table.player.get("log", table.campaign, **{name: value}).text
    assert table.player.get("log-csv", table.campaign, **{name: value}).status_code == 422


@pytest.mark.parametrize(
    "query", [{"until": "9999-12-31"}, {"since": "0001-01-01"}, {"cursor": "x"}]
)
def test_extreme_values_get_a_message(table, query):
    response = table.player.api(
        "GET", f"/campaigns/{table.campaign.pk}/rolls?{'='.join(*query.items())}"
    )
    assert response.status_code == 422


def test_paging_neither_repeats_nor_skips_while_rolls_arrive(table):
    made = [table.roll(6, 1).pk for _ in range(61)]
    seen, cursor = [], ""
    while cursor is not None:
        page = table.player.get("log", table.campaign, cursor=cursor).context["page"]
        seen, cursor = seen + [roll.pk for roll in page.items], page.next
        table.roll(6, 1)
    assert seen == made[::-1]


def test_sessions_start_after_six_hours_or_when_the_gm_says(table, wait):
    numbers = []
    for hours in (0, 5.9, 5.9, 6):
        wait(hours=hours)
        numbers.append(table.roll(6, 1).session.number)
    assert numbers == [1, 1, 1, 2]
    for _ in "12":
        table.gm.post("start-session", table.campaign, name="The Heist")
    wait(days=3)
    session = table.roll(6, 1).session
    assert (session.number, session.name) == (3, "The Heist")


def test_session_notes_are_the_gms_and_a_stale_edit_is_caught(table):
    session = table.roll(6, 1).session
    table.gm.post("edit-session", table.campaign, session, notes="The butler", revision=0)
    stale = table.gm.post("edit-session", table.campaign, session, notes="The cook", revision=0)
    assert "with the notes “The butler”" in text_of(stale)
    assert GameSession.objects.get().notes == "The butler"
    for route in ("recap", "recap-markdown"):
        assert "The butler" in table.gm.reads(route, table.campaign, session=session.pk)
        assert "butler" not in table.player.reads(route, table.campaign, session=session.pk)


def test_a_rolls_story(table):
    roll = table.roll(2, 3, visibility="private")
    spend_karma(table.player.member, roll)
    undo_spend(table.player.member, roll)
    reveal_roll(table.gm.member, roll)
    void_roll(table.gm.member, roll, "Mis-tap")
    story = table.other.get("roll", roll).context["story"]
    assert [f"{event} {event.note}".strip() for event in story] == [
        "Rolled by Pat",
        "Spent by Pat Bought a success for 2 Karma",
        "Undone by Pat Took back the 2 Karma",
        "Revealed by Gail",
        "Voided by Gail Mis-tap",
    ]


def test_the_recap(evening):
    evening.hero.rows.filter(name="Nimble").update(name="Quick")
    page = evening.gm.reads("recap", evening.campaign)
    assert (
        "Wren Pat 3 rolls 1 critical, 1 fumble, 1 Karma rescue. Used most: Quick ×2, Mighty ×1 "
        "Never used: Sharp-eyed"
    ) in page
    assert "Wren At the start 5 Earned +1 From GMs 0 Spent 2 Left 4" in page
    theirs = evening.other.get("recap", evening.campaign)
    assert "3 rolls 1 fumble, 1 Karma rescue, 1 secret roll" in text_of(theirs)
    assert [a.pool.character for a in theirs.context["recap"].accounts] == [evening.friend]


def test_a_sessions_recap_carries_karma_over_and_says_who_was_left_out(evening, wait):
    wait(days=7)
    award_points(evening.gm.member, [evening.hero], "Karma", 2, "Brought snacks")
    roll = evening.roll(1, 1)
    page = evening.gm.reads("recap", evening.campaign, session=roll.session_id)
    assert "Left out: Anselm" in page
    assert "Wren At the start 4 Earned +1 From GMs +2 Spent 0 Left 7" in page
    earlier = evening.gm.reads("recap", evening.campaign, session=GameSession.objects.last().pk)
    assert "At the start 5 Earned +1 From GMs 0 Spent 2 Left 4" in earlier
    lines = evening.player.get("ledger", evening.hero, session=roll.session_id).context["lines"]
    assert [line.roll_id for line in lines] == [roll.pk, roll.pk, None]


def test_luck_counts_successes_before_karma_with_real_dice_apart(evening):
    table, wren, _ = evening.gm.get("luck", evening.campaign).context["lucks"]
    assert (wren.server.tests, wren.server.successes) == (3, 1)
    assert wren.server.expected == pytest.approx((16 + 16 + 18) / 36)
    assert list(wren.server.face_counts[0].counts.values()) == [1, 3, 1, 1, 0, 0]
    assert (table.real.tests, table.real.successes) == (1, 1)
    page = evening.gm.reads("luck", evening.campaign)
    assert "Too few rolls to say. 1 success in 3 tests, where 1.4 were expected." in page


@pytest.mark.parametrize(
    ("throws", "verdict"),
    [
        ([(4, 5)], "Unusually unlucky"),
        ([(6, 1)], "Unusually lucky"),
        ([(6, 1), (4, 5)], "Ordinary luck."),
    ],
)
def test_luck_in_plain_words(table, throws, verdict):
    for faces in (throws * 24)[:24]:
        table.roll(*faces)
    assert verdict in table.player.reads("luck", table.campaign)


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
        evening.gm.reads("recap-markdown", evening.campaign, **q) for q in ({}, {"player_safe": 1})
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


@pytest.mark.parametrize("route", ["log", "recap"])
def test_the_session_menu_lists_the_latest_and_the_chosen(table, route):
    first, *_ = (
        table.campaign.sessions.create(number=number, started_at=timezone.now())
        for number in range(1, 24)
    )
    menu = re.search(
        "All sessions(.*?Session 1 )", table.gm.reads(route, table.campaign, session=first.pk)
    )
    assert re.findall(r"\d+", menu[1]) == [*map(str, range(23, 3, -1)), "1"]


def test_a_character_added_later_was_not_left_out(table, wait):
    session = table.roll(2, 3).session
    wait(days=30)
    make_character(table.other.member, "Newcomer\nTall 2")
    assert "Newcomer" not in table.gm.reads("recap", table.campaign, session=session.pk)
    assert "Left out: Anselm, Newcomer" in table.gm.reads("recap-markdown", table.campaign)


def test_starting_a_session_spares_one_prepared_under_another_name(table):
    for name in ("Heist", "Heist", "", "Escape"):
        table.gm.post("start-session", table.campaign, name=name)
    assert [session.name for session in GameSession.objects.all()] == ["Escape", "Heist"]
