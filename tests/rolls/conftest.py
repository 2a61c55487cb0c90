import pytest

from rolls.actions.karma import spend_karma
from rolls.actions.rulings import rule_fumble, void_roll
from rolls.rules.base import Test
from tests.factories import RollFactory


@pytest.fixture
def evening(table):
    gm = table.gm.member
    spend_karma(gm, table.roll(2, 3, label="Straße"))
    table.roll(1, 4, label="ПЕРЕЙТИ реку", visibility="private")
    rule_fumble(gm, table.roll(2, 2, trait="Mighty", label="100%"), True)
    void_roll(gm, table.roll(5, 5, label="İstanbul"))
    RollFactory(character=table.friend, test=Test.UNSKILLED, faces=[6, 1], label="Swim")
    return table
