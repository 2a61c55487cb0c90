"""One click, one effect. A second click sends the same page's value with the same contents."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from characters.models import ApiToken, Campaign, Character, Submission
from tests.cast import url
from tests.characters.test_admin import fields_on, page_of
from tests.rolls.test_files import CAMPAIGN

PAGE = {"page": "a" * 32}


def twice(client, path, data):
    first, second = (client.post(path, PAGE | data) for _ in "12")
    assert (second.status_code, second.url) == (302, first.url)


def test_the_admin_adds_one_character_and_pays_once(admin_client, table):
    path = reverse("admin:characters_character_add")
    new = {"campaign": table.campaign.pk, "name": "Ada"}
    twice(admin_client, path, fields_on(admin_client, path) | new)
    award = {"pools-0-change": 2, "pools-0-reason": "Snacks"}
    twice(admin_client, page_of(table.hero), fields_on(admin_client, page_of(table.hero)) | award)
    assert (Character.objects.filter(name="Ada").count(), table.balance()) == (1, 7)


def test_another_page_or_other_contents_are_no_second_click(table):
    for page, name in ("aX", "aY", "bY"):
        table.gm.post("new-campaign", page=page * 64, name=name, system="dicex")
    assert Campaign.objects.count() == 4


def test_a_refused_form_can_be_sent_again(table):
    assert [table.gm.post("new-campaign", **PAGE).status_code for _ in "12"] == [200, 200]


def send_import(table, contents=None):
    file = SimpleUploadedFile("file.json", contents or CAMPAIGN.read_bytes())
    return table.gm.post("import-campaign", file=file, **PAGE)


def test_a_second_click_on_a_long_import_waits_for_the_first(table):
    first = send_import(table)
    Submission.objects.update(led_to="")
    waiting = send_import(table).url
    assert "Still working" in table.gm.client.get(waiting).text
    Submission.objects.update(led_to=first.url)
    assert (table.gm.client.get(waiting).url, Campaign.objects.count()) == (first.url, 2)


def test_two_files_of_one_name_and_size_are_two_files(table):
    send_import(table)
    send_import(table, CAMPAIGN.read_bytes().replace(b"Salt", b"Silk"))
    assert Campaign.objects.count() == 3


def test_a_repeated_change_is_told_the_same_and_undoes_nothing(table):
    roll = table.roll(2, 3)
    assert table.player.change("spend", roll).status_code == 200
    table.player.change("undo", roll)
    assert (table.player.change("spend", roll).status_code, table.balance()) == (204, 5)
    pool = table.hero.pools.get(name="Wounds")
    told = [table.player.change("adjust-pool", pool, amount=99, clamp="on") for _ in "12"]
    assert {"all the pool allowed" in reply.text for reply in told} == {True}
    assert pool.entries.filter(kind="adjusted").count() == 1


def test_a_change_that_is_answered_with_a_fragment_is_kept(table):
    reply = table.player.change("spend", table.roll(2, 3))
    assert ("bought up" in reply.text, table.balance()) == (True, 3)


def test_a_beacon_and_the_outbox_send_one_change(table):
    pool = table.hero.pools.get(name="Wounds")
    names = {"Idempotency-Key": "k", "Fivefold-User": table.player.user.browser_id}
    beacon = table.player.client.post(url("adjust-pool", pool), {"amount": 1}, query_params=names)
    assert table.player.change("adjust-pool", pool, amount=1).text == beacon.text
    assert table.balance("Wounds") == 2
    elsewhere = table.gm.client.post(url("adjust-pool", pool), {"amount": 1}, query_params=names)
    assert (elsewhere.status_code, table.balance("Wounds")) == (401, 2)


def test_a_notice_shows_names_as_text(table):
    Character.objects.filter(pk=table.hero.pk).update(name="<i>Wren</i>")
    reply = table.gm.change("adjust-pool", table.hero.pools.get(name="Wounds"), amount=1)
    assert "&lt;i&gt;Wren" in reply.text


def test_a_refused_change_leaves_no_record(table):
    pool = table.hero.pools.get(name="Wounds")
    assert table.player.change("adjust-pool", pool, amount=99).status_code == 409
    assert not Submission.objects.exists()


def test_a_page_of_another_user_is_signed_out(table):
    headers = {"HX-Request": "true", "Fivefold-User": table.player.user.browser_id}
    reply = table.gm.get("sheet-feed", table.hero, headers=headers)
    assert (reply.status_code, "Fivefold" in reply) == (401, True)


def test_a_token_is_made_once_and_shown_once(table):
    pages = [
        table.gm.client.post(reverse("tokens"), PAGE | {"name": "A"}, follow=True) for _ in "12"
    ]
    assert ["ff_" in page.text for page in pages] == [True, False]
    assert ApiToken.objects.count() == 1


def test_a_draft_is_filled_in_and_not_saved(table):
    reply = table.player.post("paste", table.campaign, text="Ada\nTall 2", draft="")
    assert ("Tall 2</textarea>" in reply.text, Character.objects.count()) == (True, 3)


@pytest.mark.parametrize("opened", ["[" * 100_000, "9" * 5000, '{"a": NaN}'], ids=len)
def test_a_snapshot_that_cannot_be_read_is_no_server_error(table, opened):
    assert table.player.post("edit", table.hero, opened=opened).status_code == 200


def test_a_program_that_keeps_one_csrf_token_is_left_alone(table):
    for _ in "12":
        table.gm.post("new-campaign", csrfmiddlewaretoken="a" * 64, name="X", system="dicex")
    assert Campaign.objects.count() == 3


def test_the_first_choice_can_be_made_again_after_another(table):
    for role in ("player", "gm", "player"):
        table.gm.post("set-role", table.campaign, table.player.member, role=role, **PAGE)
    assert not table.campaign.members.get(user=table.player.user).is_gm


def test_a_second_click_on_go_leads_to_the_password_link_too(admin_client, table):
    action = {"action": "make_password_link", "_selected_action": table.player.user.pk}
    for _ in "12":
        page = admin_client.post("/admin/characters/user/", PAGE | action, follow=True)
        assert "/reset/" in page.text


def test_a_live_page_brings_back_a_lost_csrf_cookie(table):
    assert "csrftoken" in table.gm.get("screen", table.campaign).cookies
