"""Limits on what a stranger can make, and pages that grow no faster than what they list."""

import json

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.actions.accounts import create_guest
from characters.actions.membership import create_campaign, join_campaign
from characters.models import Campaign
from tests.cast import Person
from tests.factories import PASSWORD, CharacterFactory
from tests.forms import paste_and_create
from tests.rolls.test_files import CAMPAIGN


@pytest.fixture
def guest(db):
    return Person(create_guest("Ann"))


def start(person):
    return person.api("POST", "/campaigns", {"name": "A", "system": "dicex"}).status_code


def test_a_guest_starts_twenty_campaigns_a_day(guest, wait):
    assert [start(guest) for _ in range(21)] == [201] * 20 + [429]
    assert guest.post("new-campaign", name="A", system="dicex").status_code == 429
    wait(days=1)
    assert start(guest) == 201


def test_imports_are_counted_by_size(guest):
    file = CAMPAIGN.read_bytes() + b" " * 10**7
    replies = [guest.api("POST", "/campaigns/import", file).status_code for _ in "123"]
    assert replies == [201, 201, 429]


def test_the_limit_on_characters_is_not_the_hosts(table, monkeypatch, tmp_path):
    for module in ("rolls.api.campaigns", "characters.actions.editing"):
        monkeypatch.setattr(f"{module}.MOST_CHARACTERS", 2)
    file = json.loads(table.gm.get("export-campaign", table.campaign).getvalue())
    assert "up to 2 characters" in table.gm.api("POST", "/campaigns/import", file).text
    assert "up to 2 characters" in paste_and_create(table.gm, table.campaign, "A", cast="npc").text
    (tmp_path / "file.json").write_text(json.dumps(file))
    call_command("import_campaign", tmp_path / "file.json", table.gm.user.username)
    assert Campaign.objects.last().characters.count() == 3


def test_with_sign_up_closed_an_invite_gives_only_a_seat(table, guest, settings):
    settings.OPEN_SIGNUP = False
    for route in ("new-campaign", "import-campaign", "solo"):
        assert guest.post(route, name="A", system="dicex").status_code == 403
    assert "New campaign" not in guest.reads("home")
    guest.post("password", username="ann", password1=PASSWORD, password2=PASSWORD)
    assert (start(guest), start(table.player)) == (403, 201)


def test_the_admin_lists_campaigns_that_nobody_can_reach(admin_client, table, guest):
    assert guest.client
    create_campaign(guest.user, "Signed in", "dicex")
    create_campaign(create_guest("Bo"), "Lost", "dicex")
    listed = admin_client.get("/admin/characters/campaign/?reach=nobody").context["cl"].result_list
    assert list(map(str, listed)) == ["Lost"]


@pytest.mark.parametrize("page", ["home", "people"])
def test_a_page_grows_linearly_with_a_fixed_number_of_queries(table, guest, page):
    gm = Person(member=create_campaign(guest.user, "First", "five-by-five"))

    def after_more():
        for _ in range(10):
            if page == "home":
                CharacterFactory(member=create_campaign(gm.user, "Another", "five-by-five"))
            else:
                CharacterFactory(member=join_campaign(create_guest("Bo"), gm.member.campaign))
        with CaptureQueriesContext(connection) as queries:
            html = gm.get(page, *[gm.member.campaign] * (page == "people")).text
        return len(queries), html.count("<")

    _, *measures = (after_more() for _ in range(4))
    queries, tags = zip(*measures, strict=True)
    assert (len(set(queries)), tags[2] - tags[1]) == (1, tags[1] - tags[0])


def test_one_form_hands_over_any_character(table):
    table.gm.post(
        "hand-over-any", table.campaign, character=table.hero.pk, member=table.other.member.pk
    )
    assert "Wren Olu" in table.gm.reads("people", table.campaign)
