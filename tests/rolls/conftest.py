import pytest

from rolls.actions.karma import spend_karma
from rolls.actions.orders import Order
from rolls.actions.rolling import roll_test
from rolls.actions.rulings import rule_fumble, void_roll
from rolls.rules.base import Test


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
