"""What the data migration makes of rows as release 1.0 stored them."""

from importlib import import_module

import pytest
from django.apps import apps

from characters.actions.points import change_pools
from characters.text import fold
from rolls.actions.karma import spend_karma, undo_spend
from rolls.actions.rulings import void_roll
from rolls.models import GameSession, Roll
from tests.rolls.test_log import labels

migration = import_module("rolls.migrations.0006_fill_in_the_past")


def test_old_rolls_are_found_as_new_ones_are(table):
    void_roll(table.gm.member, table.roll(2, 3, skill="Bluff", label="Château"), "Mis-tápped")
    Roll.objects.update(label_key=f"\n{fold('Château')}\npat\n\n", skill_pk=None)
    assert labels(table, q="chateau") == []
    migration.index_for_search(apps, None)
    table.hero.rows.filter(name="Bluff").update(name="Lying")
    assert labels(table, q="chateau mis-tapped lying") == ["Château"]


@pytest.mark.parametrize(("refunded", "owed", "karma"), [(False, 1, 0), (True, 0, 1)])
def test_an_old_debt_stands_unless_its_refund_has_gone_by(table, refunded, owed, karma):
    change_pools(table.gm.member, [table.hero], "Karma", -5, "Start at 0")
    doubles, bought = table.roll(3, 3), table.roll(1, 5)
    spend_karma(table.player.member, bought)
    void_roll(table.gm.member, doubles)
    Roll.objects.update(karma_owed=0)
    if refunded:
        undo_spend(table.player.member, bought)
    migration.note_debts(apps, None)
    assert (Roll.objects.get(pk=doubles.pk).karma_owed, table.balance()) == (owed, karma)


def test_old_sessions_end_where_they_did(table, wait):
    for hours in (0, 7):
        wait(hours=hours)
        table.roll(2, 3)
    table.gm.post("start-session", table.campaign)
    ends = list(GameSession.objects.values_list("ended_at"))
    GameSession.objects.update(ended_at=None)
    migration.end_sessions(apps, None)
    assert list(GameSession.objects.values_list("ended_at")) == ends
