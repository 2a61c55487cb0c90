import re
from datetime import UTC, datetime

import pytest
from django.utils import timezone

from characters.actions.membership import remove_member
from characters.actions.stage import make_npc
from characters.models import Character
from rolls.actions.karma import spend_karma, undo_spend
from rolls.actions.rulings import reveal_roll, void_roll
from rolls.models import GameSession, Roll
from rolls.rules.base import Test
from tests.cast import text_of
from tests.factories import DiceRollFactory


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
        ({"trait": "might"}, ["100%"]),
        ({"q": "unskilled"}, ["Swim"]),
        ({"q": "karma"}, ["İstanbul", "100%", "Straße"]),
        ({"q": "advancement"}, ["İstanbul", "100%"]),
        ({"q": '"may be a fumble"'}, ["İstanbul"]),
        ({"q": "‘перейти реку’"}, ["ПЕРЕЙТИ реку"]),
        ({"q": "'реку перейти'"}, []),
        ({"q": "private"}, ["ПЕРЕЙТИ реку"]),
        ({"q": "fumble voided"}, ["İstanbul"]),
        ({"q": "“перейти реку”"}, ["ПЕРЕЙТИ реку"]),
        ({"q": '"реку перейти"'}, []),
        ({"q": '"swim'}, ["Swim"]),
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


@pytest.mark.parametrize(
    ("label", "typed", "matches"),
    [
        ("Zoë's château", "zoe chateau", True),
        ("Zoe", "Zoë", True),
        ("Łódź, Tromsø", "lodz tromso", True),
        ("Ἀθῆναι", "αθηναι", True),
        ("Ёлка", "елка", True),
        ("שָׁלוֹם", "שלום", True),
        ("Việt", "viet", True),
        ("कुल", "कल", False),
        ("がき", "かき", False),
    ],
)
def test_search_ignores_accents_and_keeps_spelling(table, label, typed, matches):
    table.roll(6, 1, label=label)
    assert len(labels(table, q=typed)) == matches


def test_search_finds_what_the_card_says_and_present_names(table):
    void_roll(table.gm.member, table.roll(2, 3, skill="Bluff", label="Test"), "Wrong sheet")
    table.roll(2, 3, test=Test.TROUBLE, label="Vice")
    DiceRollFactory(member=table.other.member, dice="2d6+1", label="Plain")
    Character.objects.filter(pk=table.hero.pk).update(name="Robin")
    for old, new in {"Nimble": "Quick", "Bluff": "Lying", "Cannot": "Greedy"}.items():
        table.hero.rows.filter(name__startswith=old).update(name=new)
    found = {"wrong sheet": "Test", "trouble": "Vice", "2D6": "Plain", "robin quick": "Test"}
    assert {q: "".join(labels(table, q=q)) for q in found} == found
    found = {"Quick": "Test", "Nim": "Test", "lying": "Test", "greedy": "Vice"}
    assert {name: "".join(labels(table, trait=name)) for name in found} == found


def test_search_finds_a_cards_numbers(table):
    table.roll(6, 1, modifier=-1, label="Hard")
    table.roll(6, 1, skill="Bluff", modifier=1, label="Easy")
    DiceRollFactory(member=table.other.member, dice="1d8+2d6", label="Plain")
    found = {"harder": "Hard", "easier": "Easy", "nimble 4": "EasyHard", "nimble 5": ""}
    found |= {"bluff 1": "Easy", "1d8+2d6": "Plain"}
    assert {q: "".join(labels(table, q=q)) for q in found} == found


def test_a_traits_whole_name_finds_only_that_trait(table):
    table.hero.rows.create(name="Nimble fingers", value=2)
    for trait in ("Nimble", "Nimble fingers"):
        table.roll(6, 1, trait=trait, label=trait)
    assert labels(table, trait="nimble") == ["Nimble"]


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
        seen, cursor = seen + [card.id for card in page.items], page.next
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
        assert "The butler" in table.gm.reads(route, table.campaign, session=session.pk, secrets=1)
        assert "butler" not in table.player.reads(
            route, table.campaign, session=session.pk, secrets=1
        )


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


def test_starting_a_session_spares_one_prepared_under_another_name(table):
    for name in ("Heist", "Heist", "", "Escape"):
        table.gm.post("start-session", table.campaign, name=name)
    assert [session.name for session in GameSession.objects.all()] == ["Escape", "Heist"]


def test_the_log_can_be_filtered_by_a_player_who_has_left(table):
    table.roll(2, 3, label="Mine")
    table.roll(2, 3, who=table.friend, label="Theirs")
    remove_member(table.gm.member, table.other.member)
    assert labels(table, player=table.other.user.pk) == ["Theirs"]
    assert "Olu" not in re.search("Player.*?Trait", table.gm.reads("log", table.campaign))[0]
    page = table.gm.get("log", table.campaign, player=table.other.user.pk)
    assert f'value="{table.other.user.pk}" selected>Olu' in page.text
    stranger = table.gm.get("log-csv", table.campaign, player=table.outsider.user.pk)
    assert stranger.status_code == 422


@pytest.mark.parametrize("on_stage", [False, True])
def test_a_search_does_not_tie_a_former_player_character_to_its_new_name(table, on_stage):
    table.roll(who=table.friend)
    make_npc(table.gm.member, table.friend)
    Character.objects.filter(pk=table.friend.pk).update(name="The Duke", on_stage=on_stage)

    def found(person, query):
        reply = person.api("GET", f"/campaigns/{table.campaign.pk}/rolls?{query}")
        return len(reply.json().get("items", []))

    queries = ("q=duke", f"character={table.friend.pk}", "q=anselm")
    assert [found(table.player, query) for query in queries] == [0, 0, 1]
    assert [found(table.gm, query) for query in queries] == [1, 1, 1]
