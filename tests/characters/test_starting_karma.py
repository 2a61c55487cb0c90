"""The pages suggest some starting Karma. The model and the API do not."""

import pytest

from characters.models import Campaign
from tests.cast import Person


def test_the_new_campaign_page_suggests_three(table):
    assert table.gm.get("new-campaign").context["form"]["starting_karma"].value() == 3
    assert "suggests 3, and a solo game starts with that. This is our own advice" in (
        table.visitor.reads("rules")
    )


@pytest.mark.parametrize(
    ("system", "sent", "kept"),
    [
        ("five-by-five", 3, 3),
        ("five-by-five", 0, 0),
        ("five-by-five", "", 0),
        ("five-by-five-ranked", 20, 20),
        ("dicex", 3, 0),
    ],
)
def test_the_choice_is_kept_where_there_is_karma(table, system, sent, kept):
    table.gm.post("new-campaign", name="New", system=system, starting_karma=sent)
    assert Campaign.objects.get(name="New").variant.starting_karma == kept


@pytest.mark.parametrize("sent", [-1, 21, "x"])
def test_a_number_that_is_not_on_offer_is_refused(table, sent):
    page = table.gm.post("new-campaign", name="New", system="five-by-five", starting_karma=sent)
    assert list(page.context["form"].errors) == ["starting_karma"]


def test_the_api_still_starts_from_none(table):
    table.gm.api("POST", "/campaigns", {"name": "New", "system": "five-by-five"})
    assert Campaign.objects.get(name="New").variant.starting_karma == 0


@pytest.mark.parametrize(("system", "karma"), [("five-by-five", 3), ("dicex", 0)])
def test_a_solo_game_takes_the_suggestion(db, system, karma):
    Person().post("solo", system=system)
    assert Campaign.objects.get().variant.starting_karma == karma
