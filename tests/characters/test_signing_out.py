"""Every way of signing out deletes that user's drafts, and strands no campaign."""

import pytest
from django.test import Client

from characters.actions.deleting import delete_campaign
from characters.models import User
from tests.factories import PASSWORD, CharacterFactory

COOKIE = "fivefold_signed_out"


@pytest.mark.parametrize("path", ["/sign-out/", "/admin/logout/"])
def test_the_page_after_signing_out_is_told_whose_work_to_delete(admin_client, admin_user, path):
    assert f'data-user="{admin_user.browser_id}"' in admin_client.get("/admin/").text
    reply = admin_client.post(path)
    assert (reply.url, reply.cookies[COOKIE].value) == ("/", admin_user.browser_id)


def test_deleting_an_account_does_so_too(table):
    user = table.outsider.user
    reply = table.outsider.post("delete-account", name=str(user))
    assert not User.objects.filter(pk=user.pk).exists()
    assert reply.cookies[COOKIE].value == user.browser_id


def test_signing_in_again_keeps_it_and_signing_in_over_someone_does_not(table):
    def sign_in(person):
        reply = table.gm.post("login", username=person.user.username, password=PASSWORD)
        return reply.cookies[COOKIE].value if COOKIE in reply.cookies else None

    assert [sign_in(table.gm), sign_in(table.player)] == [None, table.gm.user.browser_id]


def make_a_guest(person):
    person.client.logout()
    person.user.set_unusable_password()
    person.user.save()
    person.client.force_login(person.user)


def test_a_guest_who_alone_runs_a_campaign_sets_a_password_before_signing_out(table):
    for person, leads_to in ((table.gm, "/account/password/"), (table.player, "/")):
        make_a_guest(person)
        assert person.post("logout").url == leads_to
    assert table.gm.get("screen", table.campaign).status_code == 200


def test_the_last_of_two_guest_gms_does_too(table):
    table.campaign.members.filter(user=table.player.user).update(is_gm=True)
    for person in (table.gm, table.player):
        make_a_guest(person)
    assert [one.post("logout").url for one in (table.gm, table.player)] == [
        "/",
        "/account/password/",
    ]


@pytest.mark.parametrize("account", ["outsider", "player"])
def test_lending_a_browser_makes_nobody_a_gm(table, account):
    make_a_guest(table.gm)
    if account == "outsider":
        # The guest is still signed in on another device.
        Client().force_login(table.gm.user)
    table.gm.post("login", username=getattr(table, account).user.username, password=PASSWORD)
    assert [seat.user for seat in table.campaign.members.filter(is_gm=True)] == [table.gm.user]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_such_a_campaign_passes_to_the_account_that_the_guest_signs_in_to(table, is_deleted):
    user, own = table.outsider.user, CharacterFactory(member=table.gm.member, text="Odo")
    make_a_guest(table.gm)
    if is_deleted:
        delete_campaign(table.gm.member)
    table.gm.post("login", username=user.username, password=PASSWORD)
    table.outsider.api("POST", f"/campaigns/{table.campaign.pk}/restore")
    own.refresh_from_db()
    assert [seat.user for seat in table.campaign.members.filter(is_gm=True)] == [user]
    assert (own.owner, table.gm.get("screen", table.campaign).status_code) == (user, 200)


def test_a_guest_players_seat_passes_to_nobody(table):
    make_a_guest(table.player)
    table.player.post("login", username=table.outsider.user.username, password=PASSWORD)
    assert not table.outsider.user.memberships.exists()


def test_deleting_a_user_resets_a_deleted_campaigns_invite_too(table, admin_client):
    invite = table.campaign.invite_code
    table.gm.api("DELETE", f"/campaigns/{table.campaign.pk}")
    admin_client.post(f"/admin/characters/user/{table.player.user.pk}/delete/", {"post": "yes"})
    table.campaign.refresh_from_db()
    assert not User.objects.filter(pk=table.player.user.pk).exists()
    assert table.campaign.invite_code != invite
