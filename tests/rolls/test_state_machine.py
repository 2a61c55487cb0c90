"""Any order of moves keeps each balance where an independent count puts it."""

from contextlib import suppress

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    invariant,
    rule,
    run_state_machine_as_test,
)

from characters.actions.points import change_pools
from characters.errors import Refused
from characters.sheets.schema import read_file
from rolls.actions.karma import spend_karma, undo_spend
from rolls.actions.rulings import reveal_roll, void_roll
from rolls.archive.format import CampaignFile
from rolls.archive.restore import import_campaign
from rolls.rules.base import Test
from tests.cast import Table, assert_ledgers_balance, export_campaign

# Against a target of 4: what each throw earns, and what Karma can buy on it.
THROWS = {(2, 3): (0, 2), (1, 3): (0, 1), (4, 5): (0, 7), (3, 3): (1, None), (6, 1): (0, None)}


class Evening(RuleBasedStateMachine):
    rolls = Bundle("rolls")

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.table, self.karma, self.made, self.owed = Table(), 5, [], 0
        self.gm, self.player = self.table.gm.member, self.table.player.member

    def holds_the_offer(self, made):
        counting = [one for one in self.made if not (one["void"] or one["hidden"])]
        return bool(counting) and counting[-1] is made

    def refund(self, made):
        settled = min(made["spent"], self.owed)
        self.karma, self.owed = self.karma + made["spent"] - settled, self.owed - settled
        made["spent"] = 0

    @rule(
        target=rolls,
        faces=st.sampled_from(list(THROWS)),
        blind=st.booleans(),
        trouble=st.booleans(),
    )
    def roll(self, faces, blind, trouble):
        earns, price = THROWS[faces]
        order = {"test": Test.TROUBLE} if trouble and price != 2 else {}
        earns, price = (earns + 1, None) if order else (earns, price)
        roll = self.table.roll(*faces, visibility="blind" if blind else "public", **order)
        self.karma += 0 if blind else earns
        made = {"roll": roll, "earns": earns, "price": price, "spent": 0}
        self.made.append(made | {"hidden": blind, "void": False})
        return self.made[-1]

    @rule(made=rolls)
    def spend(self, made):
        with suppress(Refused):
            spend_karma(self.player, made["roll"])
        if (
            self.holds_the_offer(made)
            and not made["spent"]
            and 0 < (made["price"] or 0) <= self.karma
        ):
            made["spent"] = made["price"]
            self.karma -= made["spent"]

    @rule(made=rolls)
    def undo(self, made):
        with suppress(Refused):
            undo_spend(self.player, made["roll"])
        if self.holds_the_offer(made):
            self.refund(made)

    @rule(made=rolls)
    def reveal(self, made):
        reveal_roll(self.gm, made["roll"])
        self.karma += made["earns"] if made["hidden"] and not made["void"] else 0
        made["hidden"] = False

    @rule(made=rolls)
    def void(self, made):
        void_roll(self.gm, made["roll"])
        if not (made["void"] or made["hidden"]):
            self.refund(made)
            self.owed += max(made["earns"] - self.karma, 0)
            self.karma = max(self.karma - made["earns"], 0)
        made["void"], made["spent"] = True, 0

    @rule(amount=st.sampled_from([-9, -1, 3]))
    def award(self, amount):
        change_pools(self.gm, [self.table.hero], "Karma", amount, "Because")
        self.karma = max(self.karma + amount, 0)

    @invariant()
    def karma_is_right(self):
        assert self.table.balance() == self.karma
        assert_ledgers_balance()

    def teardown(self):
        file = read_file(export_campaign(self.table.campaign).encode(), CampaignFile)
        copy = import_campaign(self.gm.user, file).campaign
        assert self.table.balance(who=copy.characters.first()) == self.table.balance()
        transaction.savepoint_rollback(self.savepoint)


def test_any_evening(db):
    run_state_machine_as_test(Evening, settings=settings(max_examples=25, stateful_step_count=30))
