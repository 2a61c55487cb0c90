import re

import pytest
from django.test import Client

from characters.actions import accounts
from characters.models import ApiToken, Campaign, User
from characters.web import throttle
from tests.cast import Person, text_of, url
from tests.factories import PASSWORD, UserFactory

pytestmark = pytest.mark.django_db
NEW = {"username": "Жанна", "password1": PASSWORD, "password2": PASSWORD}


def is_signed_in(person):
    return person.get("account").status_code == 200


def test_sign_up_out_and_in_whatever_the_case():
    person = Person()
    person.post("sign-up", **NEW)
    assert is_signed_in(person)
    person.post("logout")
    assert not is_signed_in(person)
    person.post("login", username=" ЖАННА ", password=PASSWORD)
    assert is_signed_in(person)
    assert "already exists" in text_of(Person().post("sign-up", **NEW | {"username": "жанна"}))


def test_change_password():
    person = Person(UserFactory())
    new = {"new_password1": "nine green doors", "new_password2": "nine green doors"}
    assert "incorrectly" in text_of(person.post("password", old_password="no", **new))
    person.post("password", old_password=PASSWORD, **new)
    assert is_signed_in(person)
    assert User.objects.get().check_password("nine green doors")


def test_a_guest_joins_with_a_name_and_later_sets_a_password(table):
    guest = Person()
    guest.post("join", table.campaign.invite_code, display_name="Pat")
    assert table.campaign.members.filter(user__display_name="Pat").count() == 2
    guest.post("password", **NEW, display_name="Pat")
    assert is_signed_in(guest)
    elsewhere = Person()
    elsewhere.post("login", username="жанна", password=PASSWORD)
    assert "The Salt Road" in elsewhere.reads("home")


def test_wrong_passwords_lock_one_username_and_not_the_table():
    first, second = UserFactory(username="ada"), UserFactory()
    for spelling in ["ada", "ADA"] * 5:
        Person().post("login", username=spelling, password="wrong")
    assert Person().post("login", username=first.username, password=PASSWORD).status_code == 429
    assert Person().post("login", username=second.username, password=PASSWORD).status_code == 302


def test_a_login_renews_with_use(wait):
    person = Person(UserFactory())
    for _ in range(3):
        wait(days=300)
        assert is_signed_in(person)
    wait(days=366)
    assert not is_signed_in(person)


def device_link(person):
    return re.search(r"/device/([\w-]+)/", person.post("make-device-link").text)[1]


def test_a_device_link_works_once_and_survives_a_preview():
    secret, phone = device_link(Person(UserFactory())), Person()
    assert Person().get("use-device-link", secret).status_code == 200
    phone.post("use-device-link", secret)
    assert is_signed_in(phone)
    assert Person().post("use-device-link", secret).status_code == 410


def test_a_device_link_expires_and_makes_no_admin(wait):
    secret = device_link(Person(UserFactory()))
    assert Person().post("first-admin", secret, **NEW).status_code == 410
    wait(minutes=11)
    assert "This link has expired" in text_of(Person().post("use-device-link", secret))


def test_the_setup_link_makes_one_admin():
    first, second = accounts.create_link(None), accounts.create_link(None)
    Person().post("first-admin", first, **NEW)
    assert User.objects.get().is_superuser
    assert {Person().get("first-admin", secret).status_code for secret in (first, second)} == {410}


def test_an_admin_helps_with_a_forgotten_password(admin_client):
    user, browser = UserFactory(), Client()
    action = {"action": "make_password_link", "_selected_action": user.pk}
    page = admin_client.post("/admin/characters/user/", action, follow=True)
    link = re.search(r"/reset/[\w/-]+", page.text)[0]
    new = {"new_password1": "nine green doors", "new_password2": "nine green doors"}
    browser.post(browser.get(link).url, new)
    assert browser.get(url("account")).status_code == 200
    assert Client().get(link).status_code == 410


def test_tokens_are_shown_once_stored_hashed_and_revoked():
    person = Person(UserFactory())
    person.token = re.search(r"ff_[\w-]+", person.post("tokens", name="My bot").text)[0]
    assert person.token[3:] not in person.get("tokens").text + str(ApiToken.objects.values().get())
    assert person.api("GET", "/me").json()["username"] == person.user.username
    person.post("revoke-token", ApiToken.objects.get())
    assert person.api("GET", "/me").status_code == 401


def test_deleting_an_account_leaves_the_log_whole(table):
    roll = table.roll(2, 3, label="Leap")
    assert "not the name" in text_of(table.player.post("delete-account", name="Olu"))
    table.player.post("delete-account", name="pat")
    assert not User.objects.filter(display_name="Pat").exists()
    assert "Rolled by Pat" in table.other.reads("roll", roll)
    assert table.other.post("claim", table.hero).status_code == 409


def test_the_last_gm_cannot_strand_a_table(table):
    assert "needs a GM" in text_of(table.gm.post("delete-account", name="Gail"))
    assert table.gm.post("set-role", table.campaign, table.gm.member).status_code == 409
    assert Campaign.objects.get().members.get(is_gm=True) == table.gm.member


def test_closing_sign_up_leaves_invites_open(table, settings):
    settings.OPEN_SIGNUP = False
    assert "Try the demo" not in table.visitor.reads("home")
    assert table.visitor.post("sign-up", **NEW).status_code == 403
    assert table.visitor.post("demo").status_code == 403
    assert (
        table.visitor.post("join", table.campaign.invite_code, display_name="A").status_code == 302
    )


@pytest.mark.parametrize(
    ("limit", "route", "data", "allowed"),
    [
        (throttle.NEW_ACCOUNTS, ["sign-up"], NEW, 302),
        (throttle.DEMOS, ["demo"], {}, 302),
        (throttle.WRONG_INVITES, ["join", "guess"], {}, 410),
        (throttle.SIGN_INS, ["login"], {"username": "x", "password": "y"}, 200),
        (throttle.SIGN_INS, ["admin:login"], {"username": "x", "password": "y"}, 200),
    ],
)
def test_throttles(limit, route, data, allowed, rf, wait):
    for _ in range(limit.most - 1):
        limit.count(rf.get("/"))
    assert Person().post(*route, **data).status_code == allowed
    User.objects.all().delete()
    assert Person().post(*route, **data).status_code == 429
    assert Client(REMOTE_ADDR="127.0.0.2").post(url(*route), data).status_code == allowed
    User.objects.all().delete()
    wait(minutes=limit.minutes)
    assert Person().post(*route, **data).status_code == allowed
