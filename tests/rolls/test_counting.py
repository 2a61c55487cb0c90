"""Whether a pool counts up or down."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from characters.actions.editing import Cast, copy_npc
from characters.history import read_sheet
from characters.models import Pool
from characters.paste.writer import sheet_text
from tests.cast import export_campaign
from tests.factories import make_character
from tests.rolls.test_harm import foe


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("Wounds 0/5", "up"),
        ("Wounds 2/4", "up"),
        ("Wounds 3/5", "down"),
        ("Pools: Arrows 12", "down"),
        ("Wounds 3/3 counts up", "up"),
        ("Wounds: 3/3, Counts Up.", "up"),
        ("Vigour 1/10 (counts down)", "down"),
        ("- **Vigour** (0/300): counting down", "down"),
        ("Wounds 0/5, Mana 0/4 (counts down)", "down"),
        ("Doom 3 - counts up", "up"),
    ],
)
def test_the_way_that_a_pool_counts_is_kept_by_text_file_and_copy(table, line, counts):
    npc, game = foe(table, line), table.campaign.game
    table.gm.api(
        "POST", f"/campaigns/{table.campaign.pk}/characters", table.gm.get("download", npc).text
    )
    make_character(table.gm.member, sheet_text(game, read_sheet(npc)), Cast.NPC)
    copy_npc(table.gm.member, npc, 1)
    raiders = table.campaign.characters.filter(name__startswith="Raider")
    assert [one.pools.last().counts for one in raiders] == [counts] * 4


def test_a_file_says_how_a_pool_counts_only_where_the_guess_is_wrong(table):
    def written():
        file = json.loads(table.player.get("download", table.hero).text)
        return file["pools"][2].get("counts")

    assert written() is None
    table.player.tap("adjust-pool", table.hero.pools.last(), entry="3")
    assert written() == "up"
    # The campaign's file has the ledger to guess from.
    file = export_campaign(table.campaign)
    assert '"counts"' not in file
    table.gm.api("POST", "/campaigns/import", file)
    assert Pool.objects.filter(name="Wounds").latest("pk").counts == "up"


def test_old_pools_count_as_their_marks_did(table):
    npc = foe(table, "Pools: Wounds 2/4, Health 3/5, Arrows 1, Doom 0")
    table.gm.tap("adjust-pool", npc.pools.get(name="Health"), entry="0")
    table.gm.tap("adjust-pool", npc.pools.get(name="Wounds"), entry="4")
    Pool.objects.update(counts="up")
    import_module("characters.migrations.0010_the_way_pools_count").store_how_pools_count(
        apps, None
    )
    assert [(pool.counts, pool.limit) for pool in npc.pools.filter(built_in=False)] == [
        ("up", "full"),
        ("down", "empty"),
        ("down", ""),
        ("up", ""),
    ]
