import re

import pytest
from django.contrib import admin
from django.urls import reverse

from characters.actions.accounts import create_link
from characters.models import Campaign, Character, LedgerEntry, User
from rolls.actions.karma import spend_karma
from tests.cast import assert_ledgers_balance, text_of
from tests.factories import PASSWORD


def page_of(obj, action="change"):
    return reverse(f"admin:{obj._meta.app_label}_{obj._meta.model_name}_{action}", args=[obj.pk])


def fields_on(client, path):
    context = client.get(path).context
    forms = [context["adminform"].form]
    for inline in context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.forms]
    values = {field.html_name: field.value() for form in forms for field in form}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


@pytest.fixture
def save(admin_client, table):
    opened = fields_on(admin_client, page_of(table.hero))
    return lambda changes: admin_client.post(page_of(table.hero), opened | changes)


def test_rows_are_edited_inline_and_the_history_says_so(table, save):
    changes = {"rows-0-value": 5, "rows-2-0-DELETE": "on", "rows-3-0-name": "Greedy"}
    assert save(changes).status_code == 302
    assert (
        "Nimble from 4 to 5. Removed Skill Lockpicking. Trouble is now “Greedy”. "
        "(In the admin.) admin"
    ) in table.player.reads("history", table.hero)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rows-0-value": 7}, "7 is no Trait level"),
        ({"rows-1-name": "NIMBLE"}, "on this list already"),
        ({"rows-3-TOTAL_FORMS": 2, "rows-3-1-name": "Second"}, "up to 1"),
        ({"pools-0-change": -6, "pools-0-reason": "x"}, "there is only 5"),
        ({"pools-0-change": 1}, "Say why"),
        ({"pools-2-maximum": 0}, "over 0"),
        ({"pools-2-name": "Karma points"}, "has Karma already"),
    ],
)
def test_validation_is_the_sites(table, save, changes, message):
    assert message in text_of(save(changes))
    assert table.hero.changes.count() == 1


def test_a_pool_change_goes_through_the_ledger_and_undoes_no_spend(table, save):
    spend_karma(table.player.member, table.roll(2, 3))
    wounds = {"pools-2-maximum": 9, "pools-2-change": 7, "pools-2-reason": "Fell"}
    assert save({"pools-0-change": 1, "pools-0-reason": "Miscounted", **wounds}).status_code == 302
    assert (table.balance(), table.balance("Wounds")) == (4, 8)
    assert "Miscounted admin" in table.player.reads("ledger", table.hero)
    assert_ledgers_balance()


def test_a_stale_page_overwrites_nothing(table, save):
    save({"rows-0-value": 5, "rows-1-DELETE": "on"})
    assert "Nimble from 4 to 5" in text_of(save({"name": "Wrenna"}))
    assert (table.hero.rows.first().value, Character.objects.first().name) == (5, "Wren")


def test_adding_a_character(admin_client, table):
    path = reverse("admin:characters_character_add")
    data = fields_on(admin_client, path) | {"campaign": table.campaign.pk, "name": "Ada"}
    data |= {"rows-2-TOTAL_FORMS": 1, "rows-2-0-name": "Riding", "rows-2-0-position": 0}
    assert "no Skill level" in text_of(admin_client.post(path, data | {"rows-2-0-value": 9}))
    data["rows-2-0-value"] = 2
    assert "is not in" in text_of(admin_client.post(path, data | {"owner": table.outsider.user.pk}))
    admin_client.post(path, data)
    ada = Character.objects.get(name="Ada")
    assert ada.rows.get().kind == "skill"
    pools = [(pool.name, pool.harm) for pool in ada.pools.all()]
    assert pools == [("Karma", False), ("Advancement", False), ("Wounds", True)]


def test_rolls_and_ledger_lines_are_read_only(admin_client, table):
    for record in (table.roll(1, 1), LedgerEntry.objects.first()):
        assert admin_client.get(page_of(record)).status_code == 200
        assert admin_client.post(page_of(record)).status_code == 403
        assert admin_client.post(page_of(record, "delete"), {"post": "yes"}).status_code == 403


@pytest.mark.parametrize("model", admin.site._registry, ids=lambda model: model.__name__)
def test_every_list_opens_and_searches(admin_client, table, model):
    table.roll(1, 1)
    path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    assert admin_client.get(path, {"q": "Wren"}).status_code == 200


def test_deleting_a_user_keeps_their_rolls(admin_client, table):
    roll = table.roll(1, 1)
    assert (
        admin_client.post(page_of(table.player.user, "delete"), {"post": "yes"}).status_code == 302
    )
    assert "Rolled by Pat" in table.gm.reads("roll", roll)


def test_a_campaign_is_edited(admin_client, table):
    path, revision = page_of(table.campaign), Campaign.objects.get().revision
    admin_client.post(path, fields_on(admin_client, path) | {"name": "New"})
    assert Campaign.objects.values_list("name", "revision").get() == ("New", revision + 1)


def test_a_campaign_cannot_be_left_without_a_gm(admin_client, table):
    path = page_of(table.campaign)
    fields = fields_on(admin_client, path)
    del fields["members-0-is_gm"]
    assert "A campaign needs a GM" in text_of(admin_client.post(path, fields))

    refused = admin_client.post(page_of(table.gm.user, "delete"), {"post": "yes"})
    assert "The Salt Road needs a GM" in text_of(refused)
    admin_client.post(page_of(table.other.user, "delete"), {"post": "yes"})
    assert [str(member) for member in table.campaign.members.all()] == ["Gail", "Pat"]


def test_a_character_is_deleted_only_if_retired_with_no_history(admin_client, table):
    table.roll(2, 3)
    Character.objects.filter(npc=False).update(retired=True)
    for character in (table.hero, table.friend, table.npc):
        admin_client.post(page_of(character, "delete"), {"post": "yes"})
    assert list(Character.objects.all()) == [table.hero, table.npc]
    assert "Retire them instead" in text_of(admin_client.get(page_of(table.hero, "delete")))


def test_two_people_of_one_name_can_be_told_apart(admin_client, table):
    User.objects.filter(memberships__is_gm=False).update(display_name="Sam")
    field = {"app_label": "characters", "model_name": "character", "field_name": "owner"}
    found = admin_client.get("/admin/autocomplete/", field | {"term": "Sam"}).json()["results"]
    assert len({one["text"] for one in found}) == 2
    assert f"Sam ({table.player.user.username})" in admin_client.get(page_of(table.hero)).text
    assert "Wren in The Salt Road" in admin_client.get("/admin/characters/user/").text


def test_view_on_site_is_for_members(admin_client, admin_user, table):
    pages = [page_of(one) for one in (table.hero, table.npc, table.campaign, table.roll(2, 3))]
    assert ["View on site" in admin_client.get(page).text for page in pages] == [False] * 4
    table.campaign.members.create(user=admin_user)
    offered = ["View on site" in admin_client.get(page).text for page in pages]
    assert offered == [True, False, True, True]


def test_clearing_the_owner_frees_the_character(table, save):
    save({"owner": "", "rows-3-0-description": "Any lock"})
    table.other.post("claim", table.hero)
    history = table.other.reads("history", table.hero)
    assert "Edited the description of the Trouble." in history
    assert "Bluff 1, Trouble “Cannot leave a lock alone”" in history


def test_the_only_admin_is_warned(admin_client, admin_user):
    assert "only admin" in admin_client.get(reverse("delete-account")).text
    admin_client.post(page_of(admin_user, "delete"), {"post": "yes"})
    assert User.objects.exists()


def password_link(admin_client, user):
    action = {"action": "make_password_link", "_selected_action": user.pk}
    page = admin_client.post("/admin/characters/user/", action, follow=True).text
    return (re.findall(r"days: http://[^/]+([^<\s]+)", page) or [page])[0]


def test_a_deactivated_user_gets_no_password_link(admin_client, table):
    link = password_link(admin_client, table.player.user)
    User.objects.filter(pk=table.player.user.pk).update(is_active=False)
    assert "is deactivated" in password_link(admin_client, table.player.user)
    assert "deactivated" in table.visitor.client.get(link).text


@pytest.mark.parametrize(("way", "tokens"), [("link", 0), ("admin", 0), ("own", 1), ("ticked", 0)])
def test_a_new_password_ends_links_and_perhaps_tokens(admin_client, table, way, tokens):
    user, new = table.player.user, "another long walk"
    assert table.player.token
    create_link(user)
    typed = {"new_password1": new, "new_password2": new}
    if way == "link":
        client = table.visitor.client
        client.post(client.get(password_link(admin_client, user)).url, typed)
    elif way == "admin":
        typed = {"password1": new, "password2": new, "usable_password": "true"}
        admin_client.post(f"/admin/characters/user/{user.pk}/password/", typed)
    else:
        ticked = {"end_tokens": "on"} if way == "ticked" else {}
        table.player.post("password", old_password=PASSWORD, **typed, **ticked)
    assert (user.login_links.count(), user.tokens.count()) == (0, tokens)


@pytest.mark.parametrize("right", ["is_active", "is_staff", "is_superuser"])
def test_the_last_admin_cannot_lock_themselves_out(admin_client, admin_user, right):
    fields = fields_on(admin_client, page_of(admin_user))
    del fields[right]
    other = User.objects.create_user("other", password=PASSWORD, is_superuser=True, is_staff=False)
    assert "needs an admin" in admin_client.post(page_of(admin_user), fields).text
    other.is_staff = True
    other.save()
    assert admin_client.post(page_of(admin_user), fields).status_code == 302


def test_characters_are_found_by_their_owners_username(admin_client, table):
    User.objects.filter(pk=table.player.user.pk).update(username="moonbeam")
    found = admin_client.get("/admin/characters/character/", {"q": "moonbeam"})
    assert list(found.context["cl"].result_list) == [table.hero]
    assert "Pat (moonbeam)" in text_of(found)


def test_campaigns_of_one_name_are_told_apart(admin_client, table):
    table.roll(2, 3)
    twin = Campaign.objects.create(name=table.campaign.name, system="dicex")
    names = {f"{one} (no. {one.pk})" for one in (table.campaign, twin)}
    for model in ("characters/character", "characters/encounter", "characters/scene", "rolls/roll"):
        page = text_of(admin_client.get(f"/admin/{model}/"))
        assert all(name in page for name in names), model
    field = {"app_label": "characters", "model_name": "character", "field_name": "campaign"}
    picker = admin_client.get("/admin/autocomplete/", field).json()["results"]
    assert {choice["text"] for choice in picker} == names


@pytest.mark.parametrize("how", ["delete", "change"])
def test_a_user_who_is_deleted_or_deactivated_cannot_rejoin(admin_client, table, how):
    user = table.player.user
    admin_client.post(page_of(user, how), {"post": "yes", "username": user.username})
    assert table.visitor.get("join", table.campaign.invite_code).status_code == 410


def test_the_last_admin_keeps_their_password_and_account(admin_client, admin_user):
    # One with no password is no way back in.
    other = User.objects.create_user("other", is_superuser=True, is_staff=True)
    disabling = {"usable_password": "false", "unset-password": "yes"}
    path = reverse("admin:auth_user_password_change", args=[admin_user.pk])
    assert "needs an admin" in text_of(admin_client.post(path, disabling))
    deleting = admin_client.post(reverse("delete-account"), {"name": str(admin_user)})
    assert "needs an admin" in text_of(deleting)
    assert list(User.objects.admins()) == [admin_user]
    other.set_password(PASSWORD)
    other.save()
    admin_client.post(path, disabling)
    assert list(User.objects.admins()) == [other]
