from characters.actions.points import adjust_pool, change_pools
from characters.models import Pool
from characters.sheets.sheet import MOST_POINTS
from tests.cast import assert_ledgers_balance


def test_two_taps_that_both_read_the_old_balance_both_count(table):
    first, second = (table.hero.pools.get(name="Wounds") for _ in "12")
    for pool in (first, second):
        adjust_pool(table.player.member, pool, 1)
    assert table.balance("Wounds") == 3
    assert_ledgers_balance()


def test_an_award_stops_at_a_pools_maximum_and_says_so(table):
    report = change_pools(table.gm.member, [table.hero], "Wounds", 99, "The ogre")
    assert table.hero.pools.get(name="Wounds").is_full
    assert "which is all the pool allowed" in str(report)


def test_a_full_pool_costs_no_roll(table):
    Pool.objects.filter(name="Karma").update(balance=MOST_POINTS)
    assert table.roll(3, 3).pk
    assert (table.balance(), table.balance("Advancement")) == (MOST_POINTS, 1)
