import pytest
from django.contrib import admin
from django.urls import reverse

from characters.models import Campaign, Character, LedgerEntry
from rolls.actions.karma import spend_karma
from tests.cast import assert_ledgers_balance, text_of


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
    assert (ada.rows.get().kind, ada.pools.count()) == ("skill", 2)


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


def test_a_campaign_is_edited_and_deleted(admin_client, table):
    path, revision = page_of(table.campaign), Campaign.objects.get().revision
    admin_client.post(path, fields_on(admin_client, path) | {"name": "New"})
    assert Campaign.objects.values_list("name", "revision").get() == ("New", revision + 1)
    action = {"action": "delete_campaigns", "_selected_action": table.campaign.pk}
    assert "for good" in admin_client.post("/admin/characters/campaign/", action).text
    admin_client.post("/admin/characters/campaign/", action | {"confirmed": "Yes"})
    assert table.gm.get("table", table.campaign).status_code == 404


def test_a_campaign_cannot_be_left_without_a_gm(admin_client, table):
    path = page_of(table.campaign)
    fields = fields_on(admin_client, path)
    del fields["members-0-is_gm"]
    assert "A campaign needs a GM" in text_of(admin_client.post(path, fields))

    refused = admin_client.post(page_of(table.gm.user, "delete"), {"post": "yes"})
    assert "The Salt Road needs a GM" in text_of(refused)
    admin_client.post(page_of(table.other.user, "delete"), {"post": "yes"})
    assert [str(member) for member in table.campaign.members.all()] == ["Gail", "Pat"]
