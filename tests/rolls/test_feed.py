import re
from uuid import uuid4

import pytest

from characters.models import Campaign
from rolls.actions.karma import spend_karma
from rolls.actions.rulings import void_roll
from rolls.models import Roll, RollRequest
from rolls.pages.feed import LIVE_CARDS


def cards_after(table, cursor):
    response = table.other.get(
        "table-feed", table.campaign, headers={"Fivefold-Cursor": str(cursor)}
    )
    ids = [int(pk) for pk in re.findall(r'<article id="roll-(\d+)"', response.text)]
    return ids, int(response["Fivefold-Revision"])


def test_the_feed_gives_new_and_changed_cards_in_order(table):
    old, untouched = table.roll(2, 3), table.roll(6, 1, who=table.friend)
    ids, cursor = cards_after(table, 0)
    assert ids == [untouched.pk, old.pk]
    assert cards_after(table, cursor) == ([], cursor)
    new = table.roll(6, 1, who=table.friend)
    spend_karma(table.player.member, old)
    assert cards_after(table, cursor)[0] == [new.pk, old.pk]


def test_a_long_absence_brings_only_the_latest_cards(table):
    rolls = [table.roll(6, 1) for _ in range(LIVE_CARDS + 2)]
    void_roll(table.gm.member, rolls[0])
    assert cards_after(table, 0)[0] == [roll.pk for roll in reversed(rolls[2:])]


def test_a_page_reloads_after_a_restore_or_a_change_of_role(table):
    ahead = {"Fivefold-Cursor": str(Campaign.objects.get().revision + 1)}
    assert table.player.get("sheet-feed", table.hero, headers=ahead)["HX-Refresh"] == "true"
    layout = {"Fivefold-Layout": table.player.get("sheet", table.hero).context["play"].layout}
    assert "HX-Refresh" not in table.player.get("sheet-feed", table.hero, headers=layout)
    table.gm.post("hand-over", table.hero)
    assert "HX-Refresh" in table.player.get("sheet-feed", table.hero, headers=layout)


def ask(table, **data):
    data.setdefault("key", uuid4().hex)
    everyone = {"characters": [table.hero.pk, table.friend.pk], "label": "Spot the ambush"}
    return table.gm.change("ask", table.campaign, **everyone, **{"visibility": "blind"} | data)


def test_a_request_fixes_label_shift_and_secrecy(table):
    for _ in "12":
        ask(table, modifier=-2, key="k")
    mine, _ = RollRequest.objects.all()
    page = table.player.reads("sheet", table.hero)
    assert "Spot the ambush Your next roll answers it (2 harder, blind)." in page
    assert "Roll Nimble 4 2 or less" in page
    put_off = table.player.reads("sheet-feed", table.hero, put_off=mine.pk, visibility="public")
    assert "Roll Nimble 4 4 or less" in put_off

    roll = table.roll(2, 3, request=mine.pk, modifier=5, label="Mine", visibility="public")
    assert (roll.label, roll.target, roll.visibility) == ("Spot the ambush", 2, "blind")
    assert "Wren Failure by 4 steps Anselm waiting" in table.gm.reads("screen", table.campaign)
    assert "The GM asks" not in table.player.reads("sheet", table.hero)


def test_a_request_that_is_withdrawn_or_anothers_rolls_nothing(table):
    ask(table)
    mine, theirs = RollRequest.objects.all()
    answer = {"test": "unskilled", "visibility": "public"}
    assert table.player.tap("make-roll", table.hero, request=theirs.pk, **answer).status_code == 409
    for _ in "12":
        assert table.gm.tap("withdraw", table.campaign, mine.batch).status_code == 204
    assert table.player.tap("make-roll", table.hero, request=mine.pk, **answer).status_code == 409
    assert not Roll.objects.exists()
    assert "You asked" not in table.gm.reads("screen", table.campaign)


def test_a_request_never_makes_a_roll_less_secret(table):
    ask(table, visibility="public")
    roll = table.roll(2, 3, request=RollRequest.objects.first().pk, visibility="private")
    assert roll.visibility == "private"


def test_a_request_shows_on_the_table_page_and_returns_if_its_answer_is_voided(table):
    ask(table)
    answer = table.roll(2, 3, request=RollRequest.objects.first().pk)
    assert "The GM asks" not in table.player.reads("table", table.campaign)
    table.gm.tap("void", answer)
    assert "The GM asks: Spot the ambush Answer" in table.player.reads("table", table.campaign)


def test_the_screen_keeps_the_latest_answers_and_all_that_still_wait(table):
    for label in "ABCDE":
        table.gm.tap(
            "ask", table.campaign, characters=table.hero.pk, label=label, visibility="public"
        )
    for request in RollRequest.objects.exclude(label="A"):
        table.roll(2, 3, request=request.pk)
    assert re.findall("You asked: (.)", table.gm.reads("screen", table.campaign)) == list("EDCA")


@pytest.mark.parametrize("characters", ["9" * 30, "x", "npc"])
def test_only_the_party_can_be_asked(table, characters):
    chosen = table.npc.pk if characters == "npc" else characters
    data = {"characters": chosen, "label": "A", "visibility": "public"}
    assert table.gm.tap("ask", table.campaign, **data).status_code == 422
