"""What a void cannot take back is settled from the next refund."""

from contextlib import suppress
from itertools import permutations

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.actions.points import change_pools
from characters.errors import Refused
from characters.sheets.schema import read_file
from rolls.actions.karma import spend_karma, undo_spend
from rolls.actions.rulings import void_roll
from rolls.archive.format import CampaignFile
from rolls.archive.restore import import_campaign
from tests.cast import assert_ledgers_balance, export_campaign


@pytest.fixture
def in_debt(table):
    change_pools(table.gm.member, [table.hero], "Karma", -5, "Start at 0")
    doubles, bought = table.roll(3, 3), table.roll(1, 5)
    spend_karma(table.player.member, bought)
    void_roll(table.gm.member, doubles)
    return doubles, bought


@pytest.mark.parametrize("refund", [undo_spend, void_roll])
def test_a_refund_settles_it_and_the_card_stops_saying_so(table, in_debt, refund):
    doubles, bought = in_debt
    assert "Took back 0 of 1 Karma; the rest was already spent" in table.gm.reads("roll", doubles)
    refund(table.gm.member, bought)
    assert table.balance() == 0
    assert "already spent" not in table.gm.reads("roll", doubles)
    assert_ledgers_balance()


def test_earnings_and_awards_are_not_docked(table, in_debt):
    table.roll(2, 2)
    change_pools(table.gm.member, [table.hero], "Karma", 2, "Snacks")
    assert table.balance() == 3


def test_a_debt_travels_in_a_file(table, in_debt):
    file = read_file(export_campaign(table.campaign).encode(), CampaignFile)
    gm = import_campaign(table.gm.user, file)
    void_roll(gm, gm.campaign.rolls.latest("position"))
    assert table.balance(who=gm.campaign.characters.first()) == 0
    settled = read_file(export_campaign(gm.campaign).encode(), CampaignFile)
    assert [any(roll.karma_owed for roll in one.rolls) for one in (file, settled)] == [True, False]
    import_campaign(table.gm.user, settled)


def test_no_order_of_voids_and_undos_changes_a_balance(table):
    gm = table.gm.member

    def after(moves):
        savepoint = transaction.savepoint()
        for move, roll in moves:
            move(gm, roll)
        balances = table.balance(), table.balance("Advancement")
        transaction.savepoint_rollback(savepoint)
        return balances

    @settings(max_examples=15)
    @given(st.lists(st.sampled_from([(3, 3), (1, 5), (2, 3)]), max_size=4), st.data())
    def check(throws, data):
        savepoint = transaction.savepoint()
        change_pools(gm, [table.hero], "Karma", -5, "Start at 0")
        rolls = []
        for faces in [(3, 3), *throws, (1, 5)]:
            rolls.append(table.roll(*faces))
            with suppress(Refused):
                spend_karma(gm, rolls[-1])
        voided = data.draw(st.lists(st.sampled_from(rolls[1:]), max_size=2, unique_by=id))
        moves = [(undo_spend, rolls[-1]), *((void_roll, roll) for roll in [rolls[0], *voided])]
        balances = set(map(after, permutations(moves)))
        transaction.savepoint_rollback(savepoint)
        assert len(balances) == 1

    check()
