"""Spending 1 Karma to roll a failed test again."""

from contextlib import suppress
from itertools import permutations

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.actions.points import change_pools
from characters.actions.scenes import go_to_round, start_scene
from characters.actions.tags import set_tag
from characters.errors import Refused
from characters.sheets.sheet import TagRow
from rolls.actions.karma import spend_karma
from rolls.actions.rolling import reroll
from rolls.actions.rulings import reveal_roll, void_roll
from rolls.archive.reading import read_campaign
from rolls.archive.restore import import_campaign
from rolls.discord.messages import next_message
from rolls.rules.base import Test
from tests.cast import assert_ledgers_balance, export_campaign, text_of

OFFER = "Spend 1 Karma to roll again"


@pytest.fixture
def table(table):
    table.configure(karma_buys="reroll")
    return table


def hold(table, karma):
    change_pools(table.gm.member, [table.hero], "Karma", karma - table.balance())


def again(table, roll, *faces, who=None, **headers):
    body = {"faces": faces} if faces else ""
    return (who or table.player).api("POST", f"/rolls/{roll.pk}/reroll", body, headers)


def balances(table):
    return table.balance(), table.balance("Advancement")


@pytest.mark.parametrize(
    ("before", "first", "second", "status", "after"),
    [
        (1, (2, 3), (1, 2), 201, (0, 0)),
        (1, (3, 3), (2, 5), 201, (0, 0)),
        (1, (2, 3), (4, 4), 201, (1, 1)),
        (0, (3, 3), (1, 2), 409, (1, 1)),
        (0, (2, 3), (1, 2), 409, (0, 0)),
        (5, (1, 2), (1, 2), 409, (5, 0)),
        (5, (2, 3), (1, 7), 422, (5, 0)),
    ],
)
def test_what_it_costs(table, before, first, second, status, after):
    hold(table, before)
    roll = table.roll(*first)
    assert (OFFER in table.player.reads("sheet", table.hero)) == (status != 409)
    assert (again(table, roll, *second).status_code, balances(table)) == (status, after)
    assert_ledgers_balance()


def test_it_is_not_on_offer(table):
    trouble = table.roll(2, 3, test=Test.TROUBLE)
    assert again(table, trouble).status_code == 409
    earlier, blind = table.roll(2, 3), table.roll(2, 3, visibility="blind")
    assert "until a blind roll is revealed" in again(table, blind).text
    latest = table.roll(4, 5)
    assert "Too late" in again(table, earlier).text
    assert again(table, latest, who=table.other).status_code == 403
    second = reroll(table.player.member, latest, [2, 3])
    assert [again(table, one).status_code for one in (latest, second)] == [409, 409]
    table.player.api("POST", f"/rolls/{second.pk}/undo")
    assert table.balance() == 5


def test_an_offer_follows_the_rules_of_its_roll(table):
    roll = table.roll(2, 3)
    table.configure(karma_buys="steps", table=[[20] * 6] * 5)
    assert table.player.api("POST", f"/rolls/{roll.pk}/spend").status_code == 409
    second = again(table, roll, 4, 5).json()
    assert (second["target"], second["offer"], second["reroll_of"]) == (4, None, str(roll.pk))
    assert again(table, table.roll(3, 3)).status_code == 409


def test_under_both_a_second_try_can_be_bought_up_and_a_bought_roll_is_not_rolled_again(table):
    table.configure(karma_buys="both")
    bought = table.roll(1, 5)
    spend_karma(table.player.member, bought)
    assert again(table, bought).status_code == 409
    first = table.roll(4, 5)
    second = reroll(table.player.member, first, [2, 3])
    spend_karma(table.player.member, second)
    assert (second.outcome, table.balance()) == ("success", 1)
    void_roll(table.gm.member, second)
    assert table.balance() == 4


def test_it_stands_in_the_first_ones_place(table):
    gm = table.gm.member
    start_scene(gm)
    set_tag(gm, [table.hero], TagRow(name="Helped", modifier=1, use="once"))
    table.gm.tap(
        "ask", table.campaign, characters=table.hero.pk, label="Jump", visibility="private"
    )
    asked = table.hero.requests.get()
    first = table.roll(4, 5, request=asked.pk, at=table.friend.pk)
    go_to_round(gm, 2)
    second = reroll(table.player.member, first, [1, 2])
    same = ("target", "tags", "at", "visibility", "label", "round", "trait_name", "modifier")
    assert [getattr(second, name) for name in same] == [getattr(first, name) for name in same]
    assert table.hero.requests.get().roll == second
    hits = table.gm.api("GET", f"/campaigns/{table.campaign.pk}/hits").json()
    assert [hit["id"] for hit in hits] == [str(second.pk)]
    void_roll(gm, second)
    assert (table.hero.requests.get().roll, table.hero.tags.count()) == (first, 0)
    void_roll(gm, first)
    assert (table.hero.requests.get().roll, table.hero.tags.count()) == (None, 1)


def test_a_void_brings_the_first_back_with_its_earnings_and_its_offer(table):
    first = table.roll(3, 3)
    void_roll(table.gm.member, reroll(table.player.member, first, [1, 2]))
    assert balances(table) == (6, 1)
    assert OFFER in table.player.reads("sheet", table.hero)
    second = reroll(table.player.member, first, [2, 2])
    void_roll(table.gm.member, first)
    second.refresh_from_db()
    assert (second.voided, balances(table)) == (True, (5, 0))


def test_doubles_whose_advancement_is_spent_stand(table):
    first = table.roll(3, 3)
    change_pools(table.gm.member, [table.hero], "Advancement", -1)
    assert "Advancement that this roll earned is spent" in again(table, first).text
    assert balances(table) == (6, 0)


def test_a_revealed_roll_has_an_open_second_try_on_the_servers_dice(table):
    first = table.roll(2, 3, visibility="blind")
    reveal_roll(table.gm.member, first)
    assert again(table, first, 1, 2).status_code == 422
    second = again(table, first).json()
    assert (second["visibility"], second["revealed"], len(second["faces"])) == ("blind", True, 2)
    import_campaign(table.gm.user, read_campaign(export_campaign(table.campaign).encode()))


def test_a_retry_gives_the_same_roll_and_pays_once(table):
    first = table.roll(2, 3)
    replies = [again(table, first, 1, 2, **{"Idempotency-Key": "k"}).json() for _ in "12"]
    assert (replies[0], table.balance()) == (replies[1], 4)
    first = table.roll(2, 3)
    for key in "aab":
        tray = table.player.tap("make-roll", table.hero, reroll=first.pk, key=key, faces="1,4")
        assert (tray.status_code, "second try" in text_of(tray)) == (
            (200, True) if key == "a" else (409, False)
        )
    assert table.balance() == 3


def test_the_log_luck_and_discord_keep_both_and_the_recap_tells_the_second(table):
    reroll(table.player.member, table.roll(2, 3, label="Leap"), [1, 2])
    log = table.other.reads("log", table.campaign)
    assert all(words in log for words in ("second try", "rolled again"))
    lines = next_message(table.campaign.pk, 0, 10**6)[0].splitlines()
    assert ["second try" in line for line in lines] == [False, True]
    assert table.other.reads("recap", table.campaign).count("Leap") == 1
    assert table.gm.reads("log-csv", table.campaign).count("Leap") == 2


def test_players_are_not_told_of_an_npcs_karma(table):
    first = table.roll(4, 5, who=table.npc)
    table.gm.tap("roll-row", table.npc, reroll=first.pk)
    assert "Karma" not in table.player.dialog("roll", first)
    assert "For 1 Karma" in table.gm.dialog("roll", first)


def test_no_order_of_voids_changes_a_balance_and_each_state_travels(table):
    gm, throws = table.gm.member, st.sampled_from([(3, 3), (2, 3), (1, 5)])
    table.configure(karma_buys="both")

    @settings(max_examples=6)
    @given(st.integers(0, 1), st.lists(st.tuples(throws, throws), min_size=3, max_size=3))
    def check(karma, tests):
        outer = transaction.savepoint()
        hold(table, karma)
        latest = []
        for first, second in tests:
            roll = table.roll(*first)
            with suppress(Refused):
                roll = reroll(gm, roll, second)
            with suppress(Refused):
                spend_karma(gm, roll)
            latest.append(roll)
        endings = set()
        for order in permutations(latest):
            inner = transaction.savepoint()
            for roll in order:
                void_roll(gm, roll)
            endings.add(table.balance())
            file = export_campaign(table.campaign)
            transaction.savepoint_rollback(inner)
        assert len(endings) == 1
        for text in (file, export_campaign(table.campaign)):
            import_campaign(table.gm.user, read_campaign(text.encode()))
        transaction.savepoint_rollback(outer)

    check()
