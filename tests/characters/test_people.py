import pytest

from characters.models import Campaign
from tests.cast import text_of
from tests.factories import CharacterFactory


def test_an_invite_is_read_as_people_copy_it_and_can_be_reset(table):
    code = table.campaign.invite_code
    assert table.outsider.get("join", f"{code.upper()}.").status_code == 200
    table.gm.post("reset-invite", table.campaign)
    assert table.outsider.post("join", code).status_code == 410
    table.outsider.post("join", Campaign.objects.get().invite_code)
    assert table.outsider.get("table", table.campaign).status_code == 200


def test_only_a_gm_sees_the_invite_and_it_uses_the_public_address(table, settings):
    code = table.campaign.invite_code
    assert code not in table.player.get("people", table.campaign).text
    local = table.gm.get("people", table.campaign, headers={"Host": "localhost:8000"})
    assert "Only this computer can open this link" in text_of(local)
    settings.PUBLIC_URL = "https://dice.example.org"
    page = table.gm.get("people", table.campaign, headers={"Host": "localhost:8000"}).text
    assert f"https://dice.example.org/join/{code}/" in page
    assert "Only this computer" not in page


def test_a_prepared_character_is_claimed_once(table):
    spare = CharacterFactory(member=table.gm.member, text="Spare\nBrave 3", claimable=True)
    assert [table.player.post("claim", spare).status_code for _ in "12"] == [302, 302]
    assert table.other.post("claim", spare).status_code == 409
    assert table.other.post("claim", table.hero).status_code == 409


def test_handing_over_moves_the_rights(table):
    table.gm.post("hand-over", table.hero, member=table.other.member.pk)
    assert table.player.get("ledger", table.hero).status_code == 403
    assert "Owes the guild money" in table.other.reads("sheet", table.hero)
    assert table.gm.post("hand-over", table.npc, member=table.other.member.pk).status_code == 409


def test_a_removed_member_is_an_outsider(table):
    table.gm.post("remove-member", table.campaign, table.player.member)
    assert table.player.get("sheet", table.hero).status_code == 404
    assert "Played by nobody" in table.other.reads("table", table.campaign)


def test_a_co_gm(table):
    table.gm.post("set-role", table.campaign, table.other.member, role="gm")
    assert "Brutal 5" in table.other.reads("screen", table.campaign, chosen=table.npc.pk)


def test_players_see_only_the_names_of_npcs_on_stage(table):
    assert "Ogre" not in table.player.reads("table", table.campaign)
    table.gm.tap("stage", table.npc, on_stage="yes")
    table.gm.tap("duplicate", table.npc)
    page = table.player.reads("table", table.campaign)
    assert ("Ogre" in page, "Ogre 2" in page, "Brutal" in page) == (True, False, False)
    assert table.player.get("sheet", table.npc).status_code == 404
    assert table.balance(who=table.campaign.characters.get(name="Ogre 2", npc=True)) == 7


def test_a_stale_settings_page_changes_only_what_was_touched(table):
    shown = {"name": "The Salt Road"}
    shown |= {"harm_name": "Wounds", "harm_maximum": 5, "harm_counts": "up"}
    stale = shown | {f"initial-{name}": value for name, value in shown.items()}
    table.configure(name="Renamed", sheets_locked=True, harm_maximum=9)
    table.gm.post("settings", table.campaign, **stale | {"harm_name": "Cuts"})
    campaign = Campaign.objects.get()
    assert (campaign.name, campaign.sheets_locked, campaign.harm_name) == ("Renamed", True, "Cuts")
    assert campaign.harm_maximum == 9
    refused = table.gm.post("settings", table.campaign, **stale | {"harm_maximum": 0})
    assert "This must be 1 or more." in text_of(refused)


def test_back_cannot_bring_up_the_join_form_again(table):
    assert "no-store" in table.visitor.get("join", table.campaign.invite_code)["Cache-Control"]


@pytest.mark.parametrize(
    ("sent", "is_reset"), [([], True), (["no", "yes"], True), (["no"], False)], ids=str
)
def test_removing_someone_resets_the_invite_unless_that_is_unticked(table, sent, is_reset):
    code = table.campaign.invite_code
    table.configure(display_invite=True)
    table.gm.post("remove-member", table.campaign, table.player.member, reset_invite=sent)
    assert table.player.api("POST", f"/invites/{code}/accept").status_code == (
        404 if is_reset else 200
    )
    assert table.player.post("join", code).status_code == (410 if is_reset else 302)
    assert Campaign.objects.get().display_invite != is_reset


def test_leaving_keeps_the_invite(table):
    table.player.post("remove-member", table.campaign, table.player.member)
    assert Campaign.objects.get().invite_code == table.campaign.invite_code
