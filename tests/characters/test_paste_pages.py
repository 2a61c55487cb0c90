"""A paste opens in the builder, or as a list."""

from characters.history import read_sheet
from characters.models import Character
from tests.cast import text_of, url
from tests.forms import sent_by

KIT = """Kit
A fox
Sly 4
  Quick.
Skills: Swim 2
Trouble: Lies
Karma 3
Stress 1/6 takes harm
Gear: Bow (1 easier)
||A spy||"""


def press(person, campaign, page, button="", **changes):
    data = sent_by(page) | changes | ({button: ""} if button else {})
    return person.client.post(url("paste", campaign), data)


def test_one_character_opens_in_the_builder_and_is_saved_whole(table):
    page = table.player.post("paste", table.campaign, text=KIT)
    assert Character.objects.count() == 3
    replies = [press(table.player, table.campaign, page, **{"traits-0-value": 5}) for _ in "12"]
    kit = read_sheet(Character.objects.get(name="Kit"))
    assert [reply.status_code for reply in replies] == [302, 302]
    assert (kit.concept, kit.notes, kit.trouble.name) == ("A fox", "A spy", "Lies")
    assert (kit.traits[0].value, kit.traits[0].description, kit.skills[0].name) == (
        5,
        "Quick.",
        "Swim",
    )
    assert [(one.name, one.balance, one.harm) for one in kit.pools] == [
        ("Karma", 3, False),
        ("Advancement", 0, False),
        ("Stress", 1, True),
    ]
    assert [(tag.name, tag.modifier) for tag in kit.tags] == [("Bow", 1)]


def test_a_value_that_is_not_legal_stays_until_it_is_put_right(table):
    page = table.player.post("paste", table.campaign, text="Kit\nSly –5\n<b>x</b> 9 or so")
    for _ in "12":
        assert "-5 is no Trait level" in page.context["forms"].lists["traits"][0].errors["value"][0]
        page = press(table.player, table.campaign, page)
    assert press(table.player, table.campaign, page, **{"traits-0-value": 5}).status_code == 302


def test_several_are_listed_and_each_can_be_opened(table):
    text = "Al\nSly 3\n\nBo (NPC)\nSly 9\n\nCy\nSly 2"
    listed = table.gm.post("paste", table.campaign, text=text, cast="claimable")
    assert "9 is no Trait level" in listed.text
    assert press(table.gm, table.campaign, listed, "save").status_code == 200
    opened = press(table.gm, table.campaign, listed, open=1)
    listed = press(table.gm, table.campaign, opened, **{"traits-0-value": 4})
    assert "Save 2 characters" in text_of(listed)
    assert press(table.gm, table.campaign, listed, "save").status_code == 302
    made = Character.objects.filter(name__in=["Al", "Bo", "Cy"]).order_by("name")
    assert list(made.values_list("npc", "claimable")) == [
        (False, True),
        (True, False),
        (False, True),
    ]


def test_going_back_and_a_draft_save_nothing(table):
    page = table.player.post("paste", table.campaign, text=KIT)
    assert "||A spy||</textarea>" in press(table.player, table.campaign, page, "back").text
    assert 'value="Kat"' in press(table.player, table.campaign, page, "draft", name="Kat").text
    assert Character.objects.count() == 3


def test_the_apis_preview_saves_nothing(table):
    path = f"/campaigns/{table.campaign.pk}/characters/paste/preview"
    preview = table.player.api("POST", path, {"text": "Al\nSly 9\nBig 2 or so"}).json()
    assert [len(preview[key]) for key in ("sheets", "warnings", "problems")] == [1, 1, 1]
    assert Character.objects.count() == 3
