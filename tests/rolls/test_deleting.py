"""A deleted campaign is kept for 30 days. tests/test_routes.py checks that no route reaches it."""

import pytest
from django.http import Http404

from characters.actions import accounts, deleting, membership
from characters.models import Campaign, Hit, LedgerEntry, Membership, User
from config.server.housekeeping import tidy_up
from rolls.actions import sharing
from rolls.actions.orders import Terms
from rolls.actions.requests import request_rolls
from rolls.models import Roll
from tests.cast import Person, Table, export_campaign, text_of, url
from tests.factories import CharacterFactory, MemberFactory
from tests.pages import Socket
from tests.pictures import give_portrait

NAME = "The Salt Road"


def delete(table):
    assert table.gm.post("delete-campaign", table.campaign, name=NAME).status_code == 302


def in_the_admin(admin_client, action, *rows, **more):
    data = {"action": action, "_selected_action": [row.pk for row in rows]} | more
    path = f"/admin/characters/{rows[0]._meta.model_name}/"
    return text_of(admin_client.post(path, data, follow=True))


@pytest.fixture
def solo(db):
    return CharacterFactory(member__is_gm=True, member__campaign__name="Alone")


def test_deleting_needs_the_name(table):
    for route in ("delete-campaign", "purge-campaign"):
        assert "not the name" in text_of(table.gm.post(route, table.campaign, name="Oops"))
        table.gm.post(route, table.campaign, name="the salt road")
    assert not Campaign.objects.exists()


@pytest.mark.parametrize("by", ["page", "api", "admin"])
def test_it_comes_back_whole_with_its_links(table, admin_client, wait, by):
    co_gm = Person(member=MemberFactory(campaign=table.campaign, is_gm=True))
    guest = Person()
    guest.post("join", table.campaign.invite_code, display_name="Sam")
    digest = give_portrait(table.player, table.hero)
    display = sharing.open_display(table.gm.member)
    shared = sharing.share_roll(table.gm.member, table.roll(3, 3)).code
    call = f"/campaigns/{table.campaign.pk}"

    def links():
        replies = [
            table.visitor.get("join", table.campaign.invite_code),
            table.visitor.get("display", display),
            table.visitor.get("shared-roll", shared),
            *(table.visitor.get("portrait", digest, "small", via=one) for one in (display, shared)),
            guest.get("portrait", digest, "small"),
            guest.get("table", table.campaign),
        ]
        return {reply.status_code for reply in replies}

    def contents():
        return export_campaign(Campaign.objects.get()), list(Membership.objects.values())

    before = contents()
    if by == "page":
        delete(table)
    elif by == "api":
        assert table.gm.api("DELETE", call).status_code == 204
        assert table.gm.api("DELETE", call).status_code == 404
    else:
        assert "30 days" in in_the_admin(admin_client, "delete_campaigns", table.campaign)
        assert links() == {200}
        in_the_admin(admin_client, "delete_campaigns", table.campaign, confirmed="Yes")
    assert links() == {404, 410}

    wait(days=29, hours=23)
    tidy_up()
    if by == "page":
        assert co_gm.post("restore-campaign", table.campaign).url == url("table", table.campaign)
    elif by == "api":
        assert co_gm.api("POST", f"{call}/restore").json()["name"] == NAME
    else:
        in_the_admin(admin_client, "restore_campaigns", table.campaign)
    assert contents() == before
    wait(days=31)
    tidy_up()
    assert links() == {200}


def test_it_is_listed_only_as_deleted_and_only_to_its_gms(table):
    another = MemberFactory(user=table.gm.user, is_gm=True, campaign__name="Another")
    request_rolls(table.gm.member, [table.hero], Terms("Leap", 0, None, "public"))
    delete(table)
    home = table.gm.get("home")
    assert f"Deleted campaigns {NAME}" in text_of(home)
    assert [seat for seat, *_ in home.context["seats"]] == [another]
    assert table.player.reads("home").strip().startswith("Your campaigns")
    assert NAME not in table.player.reads("home")
    for page in (
        table.gm.reads("prepare", another.campaign),
        table.gm.reads("start-from"),
        table.gm.api("GET", "/campaigns").text,
        table.player.api("GET", "/campaigns?deleted=true").text,
    ):
        assert NAME not in page
    assert [one["name"] for one in table.gm.api("GET", "/campaigns?deleted=true").json()] == [NAME]
    assert table.gm.get("bring-over", another.campaign, table.campaign).status_code == 404
    for route in ("restore-campaign", "purge-campaign"):
        for person in (table.player, table.outsider):
            assert person.post(route, table.campaign, name=NAME).status_code == 404


def test_a_deleted_solo_game_is_not_used_again(table):
    first = table.outsider.post("solo", system="dicex").url
    deleting.delete_campaign(table.outsider.user.memberships.get())
    assert table.outsider.post("solo", system="dicex").url != first


def test_the_admin_shows_nothing_that_is_in_it(table, admin_client):
    table.roll(3, 3)
    table.campaign.encounters.create(name="Ambush")
    table.gm.api("POST", f"/campaigns/{table.campaign.pk}/scene", {})
    lists = [f"characters/{one}" for one in ("character", "ledgerentry", "encounter", "scene")]
    paths = [f"/admin/{one}/" for one in (*lists, "rolls/roll", "characters/user")]
    paths += ["/admin/autocomplete/?app_label=characters&model_name=character&field_name=campaign"]
    assert all(NAME in admin_client.get(path).text for path in paths)
    delete(table)
    assert [path for path in paths if NAME in admin_client.get(path).text] == []
    assert NAME in admin_client.get("/admin/characters/campaign/?deleted=yes").text
    page = admin_client.get(url("admin:characters_campaign_change", table.campaign))
    assert (page.status_code, 'name="_save"' in page.text) == (200, False)


def test_open_pages_are_shut_out_and_a_write_that_waited_is_refused(table):
    sharing.open_display(table.gm.member)
    socket = Socket(table.campaign)
    delete(table)
    assert socket.messages() == {}
    with pytest.raises(Http404):
        table.roll(2, 3)
    with pytest.raises(Http404):
        membership.join_campaign(table.outsider.user, table.campaign)


def test_the_daily_limit_on_new_campaigns_is_neither_used_nor_given_back(table):
    made = table.gm.api("POST", "/campaigns", {"name": "New", "system": "dicex"}).json()
    counted = list(Hit.objects.all())
    table.gm.api("DELETE", f"/campaigns/{made['id']}")
    assert table.gm.api("POST", f"/campaigns/{made['id']}/restore").status_code == 200
    assert list(Hit.objects.all()) == counted != []


def test_after_30_days_it_goes_with_its_guests_and_touches_no_other(table, wait):
    other = Table()
    kept = other.roll(1, 1)
    table.roll(1, 1)
    Person().post("join", table.campaign.invite_code, display_name="Sam")
    delete(table)
    wait(days=30)
    assert table.gm.post("restore-campaign", table.campaign).status_code == 404
    with pytest.raises(Http404):
        deleting.restore_campaign(table.gm.member)
    tidy_up()
    assert (list(Campaign.objects.all()), list(Roll.objects.all())) == ([other.campaign], [kept])
    lines = LedgerEntry.objects.values_list("pool__character__campaign", flat=True)
    assert set(lines) == {other.campaign.pk}
    assert not User.objects.filter(display_name="Sam").exists()


def test_a_demo_lasts_no_longer_for_being_deleted(db, wait):
    Person().post("demo")
    gm = Membership.objects.filter(is_gm=True).first()
    deleting.delete_campaign(gm)
    deleting.restore_campaign(gm)
    deleting.delete_campaign(gm)
    wait(days=2)
    tidy_up()
    assert not Campaign.objects.exists()


def test_deleting_for_good_is_only_a_second_step(table, admin_client):
    def purge(**more):
        return in_the_admin(admin_client, "purge_campaigns", table.campaign, **more)

    assert table.gm.post("purge-campaign", table.campaign, name=NAME).status_code == 409
    assert "is in use" in purge(confirmed="Yes")
    delete(table)
    assert "will be deleted for good" in purge()
    tidy_up()
    assert Campaign.objects.restorable().exists()
    purge(confirmed="Yes")
    assert "deleted for good" in in_the_admin(admin_client, "restore_campaigns", table.campaign)
    tidy_up()
    assert not Campaign.objects.exists()


@pytest.mark.parametrize("by", ["self", "admin"])
def test_an_accounts_own_campaigns_are_listed_and_kept(table, solo, admin_client, admin_user, by):
    owner = Person(solo.owner)
    MemberFactory(campaign=table.campaign, user=owner.user)
    in_admin = url("admin:characters_user_delete", owner.user)
    if by == "self":
        asked = owner.reads("delete-account")
        owner.post("delete-account", name=str(owner.user))
    else:
        asked = text_of(admin_client.get(in_admin))
        admin_client.post(in_admin, {"post": "yes"})
    assert ("Alone" in asked, NAME in asked) == (True, False)
    assert not User.objects.filter(pk=owner.user.pk).exists()
    tidy_up()
    assert list(Campaign.objects.restorable()) == [solo.campaign]
    assert "you are its GM" in in_the_admin(admin_client, "restore_campaigns", solo.campaign)
    assert "Owes the guild money" in Person(admin_user).reads("sheet", solo)


def test_users_who_are_deleted_together_leave_their_campaigns_to_be_brought_back(db, admin_client):
    seats = MemberFactory.create_batch(2, is_gm=True)
    users = [seat.user for seat in seats]
    for seat, player in zip(seats, reversed(users), strict=True):
        MemberFactory(campaign=seat.campaign, user=player)
    assert in_the_admin(admin_client, "delete_selected", *users).count("no other member") == 2
    in_the_admin(admin_client, "delete_selected", *users, post="yes")
    assert (Campaign.objects.restorable().count(), Membership.objects.count()) == (2, 0)


def test_accounts_change_and_go_while_it_is_deleted(table, admin_client, admin_user, wait):
    delete(table)
    deleted_at = Campaign.objects.get().deleted_at
    wait(days=1)
    accounts.rename_user(table.other.user, "Oluwa")
    assert "Oluwa" in table.friend.changes.first().summary
    table.player.post("delete-account", name="Pat")
    admin_client.post(url("admin:characters_user_delete", table.gm.user), {"post": "yes"})
    assert Campaign.objects.get().deleted_at == deleted_at
    assert table.hero.changes.first().kind == "no player"
    in_the_admin(admin_client, "restore_campaigns", table.campaign)
    seats = table.campaign.members.values_list("user", "is_gm")
    assert list(seats) == [(table.other.user.pk, False), (admin_user.pk, True)]


def test_the_last_member_cannot_lose_a_campaign_by_leaving(solo):
    seat = solo.campaign.members.get()
    assert Person(member=seat).post("remove-member", solo.campaign, seat).status_code == 409
    assert Membership.objects.undeleted().get() == seat
