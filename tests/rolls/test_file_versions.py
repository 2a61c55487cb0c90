"""A file that a release wrote loads, whatever has since happened to the rules or the format."""

from dataclasses import replace

import pytest

from characters.sheets.schema import read_file
from rolls.archive.format import CampaignFile, RollFacts
from rolls.archive.restore import import_campaign
from rolls.models import Roll
from rolls.rules import five_by_five
from rolls.rules.base import Outcome
from tests.cast import Table, assert_ledgers_balance, export_campaign
from tests.rolls.test_files import CAMPAIGN, as_exported_now, without_kinds


def judged(change):
    judge = five_by_five._judge
    return five_by_five, "_judge", lambda *roll: change(judge(*roll))


def dearer(was):
    return replace(was, offer=was.offer and replace(was.offer, cost=was.offer.cost + 1))


CORRECTIONS = {
    "Karma costs more": judged(dearer),
    "doubles earn more": judged(lambda was: replace(was, karma=was.karma * 2)),
    "nothing fumbles": judged(lambda was: replace(was, may_fumble=False)),
    "everything succeeds": judged(lambda was: replace(was, outcome=Outcome.SUCCESS, offer=None)),
    "the table moves": (five_by_five.TraitAndSkill, "step", lambda rules, attempt: 1),
    "a shift is compulsory": (five_by_five.RankedTraits, "modifiers", range(5, 6)),
    "the ladder loses steps": (five_by_five, "LADDER", (0, 20)),
}


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_a_released_file_loads_unchanged_after_a_correction(table, monkeypatch, correction):
    monkeypatch.setattr(*CORRECTIONS[correction])
    # The real cache would keep chances from the corrected rules for other tests.
    monkeypatch.setattr(five_by_five, "_chance", five_by_five._chance.__wrapped__)
    gm = import_campaign(table.gm.user, read_file(CAMPAIGN.read_bytes(), CampaignFile))
    assert without_kinds(export_campaign(gm.campaign)) == as_exported_now(CAMPAIGN.read_bytes())
    assert "bought up for" in table.gm.reads("log", gm.campaign)
    assert table.gm.get("luck", gm.campaign).status_code == 200
    assert_ledgers_balance()


def stored(campaign):
    figures = ("chance", "level", "may_fumble", "price", "rule_changes")
    return list(campaign.rolls.order_by("position").values(*RollFacts.model_fields, *figures))


def test_what_a_file_leaves_out_is_worked_out_again(evening):
    dicex = Table("dicex")
    dicex.roll(difficulty=9)
    dicex.roll(trait="Wits", modifier=-5, difficulty=1)
    evening.configure(zero_buys_critical=True)
    evening.roll(6, 1)
    evening.gm.tap("roll-target", evening.campaign, target=6, visibility="public")
    for table in (evening, dicex):
        file = read_file(export_campaign(table.campaign).encode(), CampaignFile)
        assert stored(import_campaign(table.gm.user, file).campaign) == stored(table.campaign)
    assert not Roll.objects.filter(chance=None).exists()
