"""A file that a release wrote loads, whatever has since happened to the rules or the format."""

from dataclasses import replace

import pytest

from characters.sheets.schema import FileFormat, read_file
from rolls.archive.export import export_campaign
from rolls.archive.format import CampaignFile, RollFacts
from rolls.archive.restore import import_campaign
from rolls.models import Roll
from rolls.rules import five_by_five
from rolls.rules.base import Outcome
from tests.cast import Table, assert_ledgers_balance
from tests.rolls.test_files import CAMPAIGN, without_the_mark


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
    assert without_the_mark(export_campaign(gm.campaign)) == without_the_mark(CAMPAIGN.read_bytes())
    assert "bought up for" in table.gm.reads("log", gm.campaign)
    assert table.gm.get("luck", gm.campaign).status_code == 200
    assert_ledgers_balance()


def stored(campaign):
    figures = ("chance", "level", "may_fumble", "price", "house_rules")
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


@pytest.mark.parametrize(("written", "steps"), [(1, [1, 3]), (2, [3]), (3, [3]), (4, [])])
def test_an_older_version_takes_each_later_step_in_order(written, steps):
    def step(number):
        return lambda data: data | {"steps": [*data["steps"], number]}

    toy = FileFormat("toy", newest=4, upgrades={3: step(3), 1: step(1)})
    assert toy.upgrade({"format": "toy", "version": written, "steps": []})["steps"] == steps
