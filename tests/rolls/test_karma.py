import pytest
from django.core.exceptions import PermissionDenied

from characters.actions.points import change_pools
from characters.errors import Refused
from rolls.actions import events
from rolls.actions.karma import spend_karma, undo_spend
from rolls.actions.rulings import reveal_roll, rule_fumble, void_roll
from rolls.models import Roll
from rolls.rules.base import Test
from tests.cast import assert_ledgers_balance, text_of


def state(roll):
    return Roll.objects.values_list("first_outcome", "outcome", "spent").get(pk=roll.pk)


@pytest.mark.parametrize(
    ("faces", "after"), [((2, 3), ("failure", "success", 2)), ((1, 3), ("success", "critical", 1))]
)
def test_a_spend_lands_once(table, faces, after):
    roll = table.roll(*faces)
    assert [table.player.tap("spend", roll).status_code for _ in "12"] == [200, 409]
    assert (state(roll), table.balance()) == (after, 5 - after[2])
    assert f"bought up for {5 - table.balance()} Karma; needed 4 or less" in table.player.reads(
        "sheet", table.hero
    )


def test_a_second_tab_cannot_spend_again(table):
    roll = table.roll(2, 3)
    stale = Roll.objects.get()
    spend_karma(table.player.member, roll)
    with pytest.raises(Refused, match="already"):
        spend_karma(table.player.member, stale)


@pytest.mark.parametrize(
    ("faces", "order", "reason"),
    [
        ((3, 3), {}, "cannot change"),
        ((1, 4), {}, "cannot change"),
        ((6, 4), {}, "cannot change"),
        ((2, 3), {"test": Test.TROUBLE}, "cannot change"),
        ((4, 5), {}, "needs 7 Karma, and there is only 5"),
        ((2, 3), {"visibility": "blind"}, "waits"),
    ],
)
def test_forbidden_spends(table, faces, order, reason):
    roll = table.roll(*faces, **order)
    before = table.balance()
    with pytest.raises(Refused, match=reason):
        spend_karma(table.player.member, roll)
    assert table.balance() == before


def test_only_the_player_or_a_gm_spends(table):
    roll = table.roll(2, 3)
    for action in (spend_karma, undo_spend):
        with pytest.raises(PermissionDenied):
            action(table.other.member, roll)
    spend_karma(table.gm.member, roll)
    assert table.balance() == 3


def test_a_failure_between_the_writes_leaves_neither(table, monkeypatch):
    roll = table.roll(2, 3)
    monkeypatch.setattr(events, "record", lambda *args: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        spend_karma(table.player.member, roll)
    assert (state(roll), table.balance()) == (("failure", "failure", 0), 5)
    assert_ledgers_balance()


def test_the_offer_stands_on_the_latest_test_that_counts(table):
    first, mistap = table.roll(2, 3), table.roll(6, 1)
    table.roll(6, 1, who=table.friend)
    assert "another test since" in table.player.tap("spend", first).text
    void_roll(table.gm.member, mistap)
    blind = table.roll(1, 5, visibility="blind")
    assert "Spend 2 Karma to succeed" in table.player.reads("sheet", table.hero)
    reveal_roll(table.gm.member, blind)
    assert table.player.tap("spend", first).status_code == 409
    assert table.player.tap("spend", blind).status_code == 200


def test_revealing_an_older_roll_does_not_move_the_offer(table):
    blind, latest = table.roll(2, 3, visibility="blind"), table.roll(2, 3)
    reveal_roll(table.gm.member, blind)
    assert [table.player.tap("spend", roll).status_code for roll in (blind, latest)] == [409, 200]


def test_undo_reopens_the_offer_until_the_next_test(table):
    roll = table.roll(2, 3)
    spend_karma(table.player.member, roll)
    for _ in "12":
        undo_spend(table.player.member, roll)
    assert (state(roll), table.balance()) == (("failure", "failure", 0), 5)
    spend_karma(table.player.member, roll)
    table.roll(6, 1)
    assert table.player.tap("undo", roll).status_code == 409


def test_a_void_reverses_points_exactly_and_once(table):
    bought = table.roll(2, 3)
    spend_karma(table.player.member, bought)
    trouble = table.roll(4, 4, test=Test.TROUBLE)
    for roll in (bought, trouble, bought, trouble):
        table.gm.tap("void", roll, note="Wrong Trait")
    assert (table.balance(), table.balance("Advancement")) == (5, 0)
    assert state(bought) == ("failure", "failure", 0)
    assert "voided" in table.player.tap("spend", bought).text
    assert table.other.reads("log", table.campaign).count("Wrong Trait voided") == 2
    assert "Voided. Wrong Trait" in text_of(table.other.opens(bought))
    assert bought.events.count() == 3


def test_a_void_takes_back_what_is_there_and_says_so_to_those_who_may_know(table):
    roll = table.roll(4, 4, test=Test.TROUBLE)
    change_pools(table.gm.member, [table.hero], "Karma", -6, "Cursed")
    void_roll(table.gm.member, roll)
    assert table.balance() == 0
    assert "Took back 1 of 2 Karma" in table.player.reads("roll", roll)
    assert "Took back" not in table.other.reads("roll", roll)
    assert_ledgers_balance()


def test_blind_earnings_wait_for_the_reveal_and_are_paid_once(table):
    roll = table.roll(4, 4, visibility="blind")
    assert table.balance() == 5
    for _ in "12":
        reveal_roll(table.gm.member, roll)
    assert table.balance() == 6


def test_revealing_a_private_roll_pays_nothing_more(table):
    reveal_roll(table.gm.member, table.roll(4, 4, visibility="private"))
    assert table.balance() == 6


def test_a_voided_blind_roll_neither_takes_nor_pays(table):
    roll = table.roll(4, 4, visibility="blind")
    void_roll(table.gm.member, roll)
    assert table.balance() == 5
    reveal_roll(table.gm.member, roll)
    assert table.balance() == 5


def test_fumble_rulings(table):
    roll = table.roll(4, 4)
    for _ in "12":
        table.gm.tap("rule", roll, fumble="true", note="The pick snaps")
    assert "The pick snaps Fumble" in table.other.reads("log", table.campaign)
    told = text_of(table.other.opens(roll))
    assert "Fumble needed 4 or less" in told
    assert "Ruled a fumble. The pick snaps" in told
    table.gm.tap("rule", roll)
    assert [event.note for event in roll.events.all()] == [
        "",
        "A fumble: The pick snaps",
        "No fumble",
    ]
    with pytest.raises(Refused):
        rule_fumble(table.gm.member, table.roll(2, 3), True)


@pytest.mark.parametrize(
    ("setting", "gains"), [("both", (1, 1)), ("karma", (1, 0)), ("advancement", (0, 1))]
)
def test_doubles_earn_what_the_campaign_says(table, setting, gains):
    table.configure(doubles_earn=setting)
    table.roll(3, 3)
    assert (table.balance() - 5, table.balance("Advancement")) == gains
