import json
import re
from pathlib import Path
from unittest.mock import ANY

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from characters.models import Campaign, Character
from characters.sheets.schema import read_file
from characters.sheets.sheet import CHARACTER_FORMAT
from rolls.archive import restore
from rolls.archive.format import CAMPAIGN_FORMAT, CampaignFile
from rolls.demo import dicex_demo
from rolls.discord.webhooks import connect
from rolls.models import Roll
from tests.cast import assert_ledgers_balance, text_of

FILES = Path(__file__).parents[1] / "files"
CHARACTER, CAMPAIGN = FILES / "character-v1.json", FILES / "campaign-v1.json"


def upload(person, route, *args, raw):
    return person.post(route, *args, file=SimpleUploadedFile("file.json", raw))


def without_the_mark(raw):
    file = json.loads(raw)
    for roll in file["rolls"]:
        roll.pop("imported", None)
    return file


def without_kinds(raw):
    """What files before version 4 told only in words is tested in test_kinds.py."""
    file = without_the_mark(raw)
    for character in file["characters"]:
        character.pop("is_copy", None)
        for change in character.get("history", []):
            change.pop("kind", None)
    for line in file["ledger"]:
        line.pop("unexplained", None)
    for roll in file["rolls"]:
        roll.pop("at_off_stage", None)
    return file


def with_its_harm_pool(sheet):
    """On a released sheet, that is the first pool of its own."""
    own = [pool for pool in sheet.get("pools", []) if pool["name"] not in ("Karma", "Advancement")]
    if own:
        own[0]["harm"] = True
    return sheet


def as_exported_now(raw):
    """A released campaign file in the newest version, which says when every past session ended."""
    file = without_kinds(raw) | {"version": CAMPAIGN_FORMAT.newest}
    file["characters"] = list(map(with_its_harm_pool, file["characters"]))
    for session in file["sessions"][:-1]:
        session.setdefault("ended_at", ANY)
    return {name: [] for name in ("counters", "encounters", "scenes", "requests", "entries")} | file


def as_downloaded_now(raw):
    return with_its_harm_pool(json.loads(raw)) | {"version": CHARACTER_FORMAT.newest}


def as_notepad_saves(raw):
    return b"\xef\xbb\xbf" + raw.replace(b"\n", b"\r\n")


def as_other_programs_write(raw):
    raw = re.sub(rb'("(?:value|version)": \d)', rb"\1.0", raw.replace(b'""', b"null"))
    return re.sub(rb'("balance": )(\d+)', rb'\1"\2"', raw)


def test_what_the_api_gives_its_owner_uploads_after_a_warning_of_the_namesake(table):
    for who, character in ((table.player, table.hero), (table.gm, table.npc)):
        raw = who.api("GET", f"/characters/{character.pk}").content
        for namesakes, status in (("", 200), ("on", 302)):
            file = SimpleUploadedFile("file.json", raw)
            reply = who.post("upload", table.campaign, file=file, namesakes=namesakes, cast="npc")
            assert (reply.status_code, "already has" in reply.text) == (status, not namesakes)


@pytest.mark.parametrize("save", [bytes, as_notepad_saves, as_other_programs_write])
def test_a_version_1_character_loads_and_downloads_the_same(table, save):
    table.configure(starting_karma=9)
    upload(table.player, "upload", table.campaign, raw=save(CHARACTER.read_bytes()))
    character = Character.objects.last()
    assert table.player.get("download", character).json() == as_downloaded_now(
        CHARACTER.read_bytes()
    )
    assert "Imported Pat" in table.player.reads("ledger", character)
    assert "Żaneta: Imported: Fencing 5" in table.gm.dialog("see-changes", table.campaign)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda raw: raw[:200], "cut off, nested too deep or not JSON. It cannot be read past"),
        (lambda raw: b"\xef\xbb\xbf\r\n", "The file is empty"),
        (lambda raw: b"", "file is empty"),
        (
            lambda raw: raw.replace(b'"value": 5', b'"value": 4.5'),
            "traits[0].value: This must be a whole",
        ),
        (lambda raw: b"[" * 10_000, "nested too deep"),
        (lambda raw: CAMPAIGN.read_bytes(), "not a character file"),
        (lambda raw: raw.replace(b'"version": 1', b'"version": 5, "x": 1'), "newer Fivefold"),
        (lambda raw: raw.replace(b'"value": 5', b'"value": 6'), "traits[0].value: 6 is no Trait"),
        (lambda raw: raw.replace(b'"value": 5', b'"value": true'), "traits[0].value: This must be"),
        (lambda raw: raw.replace(b'"skills"', b'"skils"'), "skils: Fivefold knows no such key"),
        (lambda raw: raw.replace(b'"balance": 3', b'"balance": -3'), "pools[0].balance"),
        (lambda raw: raw.replace(b"five-by-five", b"dicex"), "this character is for Dicex"),
    ],
)
def test_a_bad_character_file_says_what_and_where(table, spoil, message):
    response = upload(table.player, "upload", table.campaign, raw=spoil(CHARACTER.read_bytes()))
    assert message in text_of(response)
    assert Character.objects.count() == 3


@pytest.mark.parametrize("save", [bytes, as_notepad_saves])
def test_a_version_1_campaign_loads_and_exports_the_same(table, save):
    upload(table.outsider, "import-campaign", raw=save(CAMPAIGN.read_bytes()))
    campaign = Campaign.objects.get(members__user=table.outsider.user, members__is_gm=True)
    exported = table.outsider.get("export-campaign", campaign).getvalue()
    assert without_kinds(exported) == as_exported_now(CAMPAIGN.read_bytes())
    assert set(campaign.rolls.values_list("imported", flat=True)) == {True}
    assert set(campaign.characters.values_list("owner", "claimable")) == {(None, False)}
    assert campaign.expires_at is None
    assert_ledgers_balance()


def test_a_version_2_character_loads_and_downloads_the_same(table):
    raw = (FILES / "character-v2.json").read_bytes()
    table.player.post("upload", table.campaign, file=SimpleUploadedFile("f", raw), namesakes="on")
    character = Character.objects.exclude(pk=table.hero.pk).get(name="Wren")
    assert table.player.get("download", character).json() == as_downloaded_now(raw)


def test_a_version_2_campaign_loads_and_exports_the_same(table):
    raw = (FILES / "campaign-v2.json").read_bytes()
    upload(table.outsider, "import-campaign", raw=raw)
    campaign = Campaign.objects.get(members__user=table.outsider.user, members__is_gm=True)
    exported = table.outsider.get("export-campaign", campaign).getvalue()
    assert without_kinds(exported) == as_exported_now(raw)
    assert_ledgers_balance()


def test_play_goes_on_after_an_import(table):
    gm = restore.import_campaign(table.gm.user, read_file(CAMPAIGN.read_bytes(), CampaignFile))
    wren, latest = gm.campaign.characters.first(), gm.campaign.rolls.latest("position")
    before = table.balance(who=wren)
    table.gm.tap("reveal", gm.campaign.rolls.get(visibility="blind", revealed=False))
    assert table.balance(who=wren) == before + 1
    table.gm.tap("make-roll", wren, test="unskilled", visibility="public")
    assert Roll.objects.latest("pk").position > latest.position


def test_a_dicex_campaign_comes_back_the_same(table):
    campaign = dicex_demo(table.gm.user).campaign
    table.gm.tap("roll-target", campaign, value=4, visibility="private")
    first = table.gm.get("export-campaign", campaign).getvalue()
    copy = table.gm.api("POST", "/campaigns/import", first).json()["id"]
    second = table.gm.api("GET", f"/campaigns/{copy}/export").getvalue()
    assert without_the_mark(first) == without_the_mark(second)


def test_an_export_holds_no_secrets_of_the_server(table):
    connect(table.gm.member, "123456/hook-secret")
    table.roll(2, 3)
    secrets = [table.gm.token, table.gm.user.password, table.campaign.invite_code, "hook-secret"]
    text = table.gm.get("export-campaign", table.campaign).getvalue().decode()
    assert [secret for secret in [*secrets, table.player.user.username] if secret in text] == []


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("rolls.0.outcome", "failure", "rolls[0]: only Karma changes an outcome"),
        ("rolls.0.faces", [2, 7], "rolls[0]: A D6 shows 1 to 6"),
        ("rolls.0.dice", "2X", "rolls[0]: Write dice like"),
        ("rolls.0.spent", 1, "rolls[0]: spent is 1, and its ledger lines take 2"),
        ("rolls.0.target", -1, "rolls[0].target"),
        ("rolls.0.modifier", 10**6, "rolls[0].modifier"),
        ("rolls.0.result", 10**12, "rolls[0].result"),
        ("rolls.0.session", 9, "rolls[0]: there is no such session"),
        ("rolls.0.character", 9, "rolls[0]: there is no such character"),
        ("rolls.0.revealed", True, "rolls[0]: its events do not match"),
        ("rolls.0.events.1.ledger", [], "rolls[0]: spent is 2, and its ledger lines take 0"),
        ("rolls.2.karma_earned", 0, "rolls[2]: its ledger lines give more Karma"),
        ("rolls.0.events.0.at", "yesterday", "rolls[0].events[0].at"),
        ("ledger.0.amount", -1, "ledger[0]: it leaves the pool at -1"),
        ("ledger.0.pool", 9, "ledger[0]: there is no such"),
        ("characters.0.pools.0.balance", 99, "characters[0].pools[0]: 99 is not its ledger's"),
        ("characters.0.traits.0.value", 9, "characters[0]: traits[0].value"),
        ("settings.starting_karma", 21, "settings.starting_karma"),
        ("version", CAMPAIGN_FORMAT.newest + 1, "newer Fivefold"),
    ],
)
def test_a_campaign_file_must_agree_with_itself(table, place, value, message):
    file = part = json.loads(CAMPAIGN.read_bytes())
    *path, last = [int(step) if step.isdigit() else step for step in place.split(".")]
    for step in path:
        part = part[step]
    part[last] = value
    response = table.gm.api("POST", "/campaigns/import", file)
    assert response.status_code == 422
    assert message in response.json()["detail"]
    assert Campaign.objects.count() == 1


def test_an_import_that_fails_midway_leaves_nothing(table, monkeypatch):
    insert = restore.insert
    monkeypatch.setattr(
        restore, "insert", lambda rows: 1 / 0 if Roll.objects.exists() else insert(rows)
    )
    with pytest.raises(ZeroDivisionError):
        restore.import_campaign(table.gm.user, read_file(CAMPAIGN.read_bytes(), CampaignFile))
    assert (Campaign.objects.count(), Roll.objects.count()) == (1, 0)


def test_the_import_command(table):
    assert "Imported" in call_command("import_campaign", CAMPAIGN, table.outsider.user.username)
    assert table.outsider.user.memberships.get().is_gm
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_campaign", "missing.json", table.gm.user.username)


def test_an_imported_roll_still_counts_for_its_renamed_trait(table):
    table.roll(2, 3)
    table.hero.rows.filter(name="Nimble").update(name="Agile")
    file = table.gm.get("export-campaign", table.campaign).getvalue()
    upload(table.outsider, "import-campaign", raw=file)
    page = table.outsider.reads("recap", Campaign.objects.last(), statistics=1)
    assert "Used most: Agile ×1" in page


def test_a_version_3_character_loads_and_downloads_the_same(table):
    raw = (FILES / "character-v3.json").read_bytes()
    table.player.post("upload", table.campaign, file=SimpleUploadedFile("f", raw), namesakes="on")
    character = Character.objects.exclude(pk=table.hero.pk).get(name="Wren")
    assert table.player.get("download", character).json() == as_downloaded_now(raw)


@pytest.mark.parametrize("name", ["campaign-v3.json", "campaign-dicex-v3.json"])
def test_a_version_3_campaign_loads_and_exports_the_same(table, name):
    raw = (FILES / name).read_bytes()
    upload(table.outsider, "import-campaign", raw=raw)
    campaign = Campaign.objects.get(members__user=table.outsider.user, members__is_gm=True)
    exported = table.outsider.get("export-campaign", campaign).getvalue()
    assert without_kinds(exported) == as_exported_now(raw)
    assert_ledgers_balance()
