"""Nobody reads a prepared character's secrets and leaves it looking untouched."""

from importlib import import_module

import pytest
from django.apps import apps

from characters.actions.editing import edit_notes
from characters.models import Character
from tests.factories import CharacterFactory


def prepared(table, notes=""):
    text = "Spare\nBrave 3" + (f"\nNotes: {notes}" if notes else "")
    return CharacterFactory(member=table.gm.member, text=text, claimable=True)


def tell(table, spare, secret):
    if secret == "notes":
        edit_notes(table.gm.member, spare, "The traitor", "")
    else:
        table.roll(2, 3, who=spare, by=table.gm, visibility="private")


@pytest.mark.parametrize("secret", ["notes", "a private roll"])
@pytest.mark.parametrize("is_told_first", [True, False])
def test_a_character_with_secrets_is_released_only_by_a_gm(table, secret, is_told_first):
    spare = prepared(table)
    if is_told_first:
        tell(table, spare, secret)
    assert ("only a GM can release" in table.player.get("sheet", spare).text) == is_told_first
    page = table.player.get("table", table.campaign).text
    assert ('form="claiming-secrets"' in page) == is_told_first
    table.player.post("claim", spare)
    if not is_told_first:
        tell(table, spare, secret)
    spare.refresh_from_db()
    edit_notes(table.player.member, spare, "", spare.notes)
    assert "Release" not in table.player.reads("table", table.campaign)
    assert table.player.post("release", spare).status_code == 409
    table.gm.post("hand-over", spare)
    assert Character.objects.get(pk=spare.pk).claimable


def test_leaving_frees_no_character_and_is_pointed_out(table):
    spare = prepared(table, "The traitor")
    table.player.post("claim", spare)
    table.player.post("remove-member", table.campaign, table.player.member)
    table.player.post("join", table.campaign.invite_code)
    assert table.other.post("claim", spare).status_code == 409
    assert spare.changes.filter(notable=True, summary__contains="Pat, left").exists()


def test_a_player_cannot_delete_what_they_claimed(table):
    spare = prepared(table, "The traitor")
    table.player.post("claim", spare)
    table.player.post("remove-character", spare)
    assert "Now played by Pat" in table.gm.reads("history", spare)


def test_a_claim_from_before_the_upgrade_follows_the_same_rule(table):
    plain, noted, rolled = prepared(table), prepared(table, "The traitor"), prepared(table)
    tell(table, rolled, "a private roll")
    claimed = Character.objects.filter(pk__in=[plain.pk, noted.pk, rolled.pk])
    claimed.update(just_claimed=True)
    import_module("rolls.migrations.0013_secrets_end_a_release").end_releases(apps, None)
    assert list(claimed.filter(just_claimed=True)) == [plain]
