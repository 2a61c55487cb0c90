import json
import re
from base64 import b64decode, b64encode, encodebytes

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from characters.actions import editing, reuse, stage
from characters.models import Character, Portrait
from config.server.housekeeping import tidy_up
from rolls.actions import sharing
from tests.cast import Person, url
from tests.factories import UserFactory
from tests.pictures import BLUE, GREEN, RED, WHITE, corners, give_portrait, plain, quarters, saved


def upload(person, character, picture, **more):
    return person.post("edit-looks", character, picture=SimpleUploadedFile("me", picture), **more)


def fetch(person, digest, size="small", **query):
    return person.get("portrait", digest, size, **query)


def put(person, character, picture):
    headers = {"Authorization": f"Bearer {person.token}"}
    return Client().put(f"/api/v1/characters/{character.pk}/portrait", picture, headers=headers)


def shown(response):
    return set(re.findall(r"/portraits/(\w+)-", response.text))


def test_an_upload_is_cut_as_chosen_and_cached_for_good(table):
    upload(table.player, table.hero, saved(quarters((800, 400))), zoom=1, x=1, y=0.5)
    [digest] = shown(table.other.get("sheet", table.hero))
    reply = fetch(table.other, digest, "large")
    assert corners(reply.content) == [GREEN, GREEN, WHITE, WHITE]
    assert reply["Cache-Control"] == "private, max-age=31536000, immutable"
    assert ("Cookie" in reply.get("Vary", ""), bool(reply.cookies)) == (False, False)

    upload(table.gm, table.hero, plain())
    assert shown(table.other.get("sheet", table.hero)) != {digest}
    assert (fetch(table.other, digest).status_code, Portrait.objects.count()) == (404, 1)
    table.player.post("edit-looks", table.hero, remove="")
    assert (shown(table.other.get("sheet", table.hero)), Portrait.objects.count()) == (set(), 0)


def test_a_refusal_leaves_the_old_portrait(table):
    digest = give_portrait(table.player, table.hero)
    page = upload(table.player, table.hero, b"<svg/>")
    assert ("not a JPEG" in page.text, shown(page)) == (True, {digest})
    assert put(table.player, table.hero, plain()[:60]).status_code == 422
    assert fetch(table.player, digest).status_code == 200


def test_it_shows_wherever_the_character_does(table):
    digest = give_portrait(table.player, table.hero)
    roll = table.roll(2, 3)
    pages = [("sheet", table.hero), ("print", table.hero), ("roll", roll), ("aim", table.friend)]
    pages += [(route, table.campaign) for route in ("table", "screen", "log")]
    assert [shown(table.gm.get(*page)) for page in pages] == [{digest}] * len(pages)
    assert "-large" not in table.gm.get("log", table.campaign).text


def test_a_link_shows_its_own_portraits_until_it_is_revoked(table):
    hero, friend = (give_portrait(table.gm, *one) for one in ([table.hero], [table.friend, BLUE]))
    secret = give_portrait(table.gm, table.npc, GREEN)
    roll, gm = table.roll(2, 3), table.gm.member
    links = {"display": sharing.open_display(gm), "shared-roll": sharing.share_roll(gm, roll).code}

    def open_to(code):
        digests = (hero, friend, secret)
        return [fetch(table.visitor, one, via=code).status_code == 200 for one in digests]

    for route, code in links.items():
        assert f".webp?via={code}" in table.visitor.get(route, code).text
    assert list(map(open_to, links.values())) == [[True, True, False], [True, False, False]]
    sharing.revoke_display(gm)
    sharing.revoke_share(gm, roll)
    assert not any(any(open_to(code)) for code in [*links.values(), "", "\0"])


def test_an_npcs_portrait_is_secret_until_the_players_meet_it(table):
    def players_get(digest):
        pages = [table.player.get(route, table.campaign) for route in ("table", "log")]
        return fetch(table.player, digest).status_code, set().union(*map(shown, pages))

    masked = give_portrait(table.gm, table.npc)
    off_stage = table.roll(2, 3, who=table.npc)
    assert players_get(masked) == (404, set())
    assert shown(table.gm.get("roll", off_stage)) == {masked}

    stage.set_on_stage(table.gm.member, table.npc, True)
    table.roll(2, 3, who=table.npc)
    stage.set_on_stage(table.gm.member, table.npc, False)
    assert players_get(masked) == (200, {masked})
    assert shown(table.player.get("roll", off_stage)) == set()

    unmasked = give_portrait(table.gm, table.npc, BLUE)
    assert players_get(unmasked) == (404, set())
    Character.objects.filter(pk=table.npc.pk).update(name="The Masked Killer")
    stage.set_on_stage(table.gm.member, table.npc, True)
    assert players_get(unmasked) == (200, {unmasked})
    assert "data-colour" not in table.player.get("log", table.campaign).text


def test_copies_share_the_picture_and_differ_in_colour(table):
    digest = give_portrait(table.gm, table.npc)
    table.gm.post("edit-looks", table.npc, colour=7)
    copies = editing.copy_npc(table.gm.member, table.npc, 2, on_stage=True)
    assert ({one.portrait_id for one in copies}, Portrait.objects.count()) == ({digest}, 1)
    assert len({7, *(one.colour for one in copies)}) == 3
    assert fetch(table.player, digest).status_code == 200
    brought = reuse.start_from(table.gm.member, "Next", False).campaign.characters.get()
    assert (brought.portrait_id, brought.colour, brought.portrait_met) == (digest, 7, False)


def test_a_roll_makes_no_query_for_it(table):
    def queries():
        with CaptureQueriesContext(connection) as made:
            reply = table.player.tap(
                "make-roll", table.hero, test="unskilled", faces="2,3", visibility="public"
            )
        assert reply.status_code == 200
        return len(made)

    without = [queries() for _ in range(3)][-1]
    give_portrait(table.player, table.hero)
    assert queries() == without


def test_a_form_left_open_does_not_undo_a_colour(table):
    table.gm.post("edit-looks", table.hero, colour=5, **{"initial-colour": 0})
    upload(table.player, table.hero, plain(), colour=0, **{"initial-colour": 0})
    table.hero.refresh_from_db()
    assert (table.hero.colour, bool(table.hero.portrait_id)) == (5, True)


def test_the_api_gives_an_address_that_takes_the_same_token(table):
    given = put(table.player, table.hero, plain()).json()
    assert "portrait" not in given
    for person, status in ((table.other, 200), (table.outsider, 404), (table.visitor, 404)):
        headers = {"Authorization": f"Bearer {person.token}"}
        assert Client().get(given["portrait_url"], headers=headers).status_code == status
    sent_back = table.player.api("POST", f"/campaigns/{table.campaign.pk}/characters", given)
    assert sent_back.status_code == 201
    removed = table.player.api("DELETE", f"/characters/{table.hero.pk}/portrait")
    assert "portrait_url" not in removed.json()


def test_uploads_count_in_the_quota(table):
    guest = table.player.user
    guest.set_unusable_password()
    guest.save()
    statuses = [put(table.player, table.hero, b"").status_code for _ in range(51)]
    assert statuses == [422] * 50 + [429]


def test_it_travels_in_a_character_file(table):
    upload(table.player, table.hero, saved(quarters()), colour=9)
    file = table.player.get("download", table.hero).json()
    assert (file["version"], file["colour"]) == (4, 9)
    path = f"/campaigns/{table.campaign.pk}/characters"
    wrapped = "data:image/webp;base64," + encodebytes(b64decode(file["portrait"])).decode()
    for written in (file["portrait"], wrapped):
        made = table.other.api("POST", path, file | {"portrait": written}).json()
        picture = table.other.client.get(made["portrait_url"]).content
        assert (made["colour"], corners(picture)) == (9, [RED, GREEN, BLUE, WHITE])


@pytest.mark.parametrize(
    ("written", "cause"), [("é?", "not base64"), (b64encode(b"<svg/>").decode(), "not a JPEG")]
)
def test_an_imported_one_is_checked_like_an_upload(table, written, cause):
    file = table.player.get("download", table.hero).json() | {"portrait": written}
    campaign = table.gm.api("GET", f"/campaigns/{table.campaign.pk}/export").getvalue()
    campaign = json.loads(campaign)
    campaign["characters"][1]["portrait"] = written
    replies = [
        table.player.api("POST", f"/campaigns/{table.campaign.pk}/characters", file),
        table.gm.api("POST", "/campaigns/import", campaign),
    ]
    assert [(one.status_code, cause in one.text) for one in replies] == [(422, True)] * 2
    assert Character.objects.count() == 3


def test_a_campaign_file_holds_each_picture_once_and_keeps_its_secrecy(table):
    give_portrait(table.gm, table.npc)
    editing.copy_npc(table.gm.member, table.npc, 2, on_stage=True)
    stage.clear_away(table.gm.member, [Character.objects.last()])
    file = json.loads(table.gm.api("GET", f"/campaigns/{table.campaign.pk}/export").getvalue())
    assert sum("portrait" in one for one in file["characters"]) == 1
    new = table.gm.api("POST", "/campaigns/import", file).json()["id"]
    npcs = Character.objects.filter(campaign=new, npc=True)
    assert [one.portrait_met for one in npcs] == [False, True, True]
    assert [corners(one.portrait.large) for one in npcs] == [[RED] * 4] * 3


def test_the_admin_sees_and_removes_one(table):
    digest = give_portrait(table.other, table.friend)
    admin = Person(UserFactory(is_staff=True, is_superuser=True))
    page = admin.get("admin:characters_character_change", table.friend)
    assert "data:image/webp" in page.text
    forms = [page.context["adminform"].form]
    for inline in page.context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.initial_forms]
    data = {field.html_name: field.value() for form in forms for field in form}
    data = {name: one for name, one in data.items() if one is not None and one is not False}
    reply = admin.client.post(page.wsgi_request.path, data | {"remove_portrait": "on"})
    assert (reply.status_code, fetch(table.player, digest).status_code) == (302, 404)


def test_a_deleted_characters_picture_is_cleared(table):
    give_portrait(table.player, table.hero)
    give_portrait(table.gm, table.npc, BLUE)
    table.gm.client.post(url("remove-character", table.npc))
    tidy_up()
    assert Portrait.objects.count() == 2
    table.gm.client.post(url("delete-character", table.npc))
    tidy_up()
    assert Portrait.objects.get().pk == table.hero.portrait_id
