from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.errors import BadInput, Refused, Throttled
from characters.models import Character
from rolls.actions import rolling
from rolls.actions.orders import Order
from rolls.models import Roll
from rolls.rules.base import Test
from rolls.rules.dice import Dice
from tests.bulk import long_campaign
from tests.cast import Person, text_of, url


def tap_trait(table, person=None, name="Nimble", **data):
    trait = table.hero.rows.get(name=name)
    data = {"trait": trait.pk, "visibility": "public"} | data
    return (person or table.player).tap("make-roll", table.hero, **data)


def test_buttons_show_target_and_chance_for_the_chosen_skill_and_shift(table):
    assert "Roll Nimble 4 4 or less 44%" in table.player.reads("sheet", table.hero)
    skill = table.hero.rows.get(name="Lockpicking").pk
    page = table.player.reads(
        "sheet-feed", table.hero, skill=skill, modifier=1, visibility="public"
    )
    assert "Roll Nimble 4 10 or less 67%" in page
    assert "Roll Unskilled 2 or less 33%" in page
    assert "Cannot leave a lock alone doubles 17%" in page


def test_the_server_works_out_the_target(table):
    skill = table.hero.rows.get(name="Lockpicking").pk
    response = tap_trait(table, skill=skill, modifier=-1, faces="2,4", target=20, label="Gate")
    assert Roll.objects.values_list("target", "outcome", "price").get() == (6, "failure", 1)
    assert "Spend 1 Karma to succeed" in text_of(response)
    assert "5 Karma" in table.player.reads("sheet", table.hero)


@pytest.mark.parametrize(
    ("faces", "shown"),
    [
        ("2,3", "Failure needed 4 or less"),
        ("1,2", "Spend 2 Karma for a critical"),
        ("4,5", "It takes 7 Karma to succeed, and you have 5."),
        ("3,3", "May be a fumble. Earned 1 Karma and 1 Advancement."),
        ("1,4", "Critical success"),
        ("6,5", "a 6 counts as 0"),
    ],
)
def test_the_card(table, faces, shown):
    assert shown in text_of(tap_trait(table, faces=faces))


def test_server_dice_show_every_face_and_no_other():
    assert set(Counter(rolling.throw(Dice((6,) * 1000)))) == {1, 2, 3, 4, 5, 6}


def test_a_retry_rolls_once_and_the_next_tap_rolls_again(table):
    for _ in "12":
        assert tap_trait(table, key="k", faces="1,1").status_code == 200
    assert (Roll.objects.count(), table.balance()) == (1, 6)
    assert tap_trait(table, name="Mighty", key="k").status_code == 409
    tap_trait(table, key="another")
    assert Roll.objects.count() == 2


@pytest.mark.parametrize(
    "data",
    [
        *({"faces": faces} for faces in ("2", "2,3,4", "0,3", "2,7", "x")),
        {"faces": "2,3", "visibility": "blind"},
        {"visibility": ""},
        {"modifier": 11},
        {"label": "x" * 121},
        {"skill": 10**30},
        {"test": "unskilled", "defender": "x"},
    ],
)
def test_bad_input_rolls_nothing(table, data):
    assert tap_trait(table, **data).status_code == 422
    assert not Roll.objects.exists()


def test_rolls_that_the_state_forbids(table):
    table.configure(allow_real_dice=False)
    assert "turned off" in tap_trait(table, faces="2,3").text
    with pytest.raises(Refused, match="no Trouble Trait"):
        table.roll(who=table.friend, test=Test.TROUBLE)
    with pytest.raises(BadInput, match="no Trait called Learned"):
        table.roll(trait="Learned")


def test_trouble_ignores_the_skill_and_shift_on_the_page(table):
    skill = table.hero.rows.get(name="Bluff").pk
    data = {
        "test": "trouble",
        "skill": skill,
        "modifier": 3,
        "faces": "6,6",
        "visibility": "public",
    }
    table.player.tap("make-roll", table.hero, **data)
    assert Roll.objects.values_list("modifier", "skill_name", "outcome").get() == (0, "", "success")
    assert (table.balance(), table.balance("Advancement")) == (7, 1)


def test_house_rules_apply_to_new_rolls_only(table):
    zero = table.roll(6, 1)
    table.configure(doubles_earn="advancement", zero_buys_critical=True)
    assert table.player.tap("spend", zero).status_code == 409
    table.roll(2, 2)
    assert (table.balance(), table.balance("Advancement")) == (5, 1)
    assert table.roll(6, 1).price == 3


def test_a_gm_rolls_for_a_character_or_with_no_sheet(table):
    tap_trait(table, table.gm, faces="2,3")
    table.gm.tap("roll-target", table.campaign, target=12, label="Weather", visibility="public")
    log = table.player.reads("log", table.campaign)
    assert "real dice rolled by GM Gail" in log
    assert "needed 12 or less" in text_of(table.player.opens(Roll.objects.get(label="Weather")))


def test_secrecy_and_real_dice_are_remembered(table):
    table.player.tap("secrecy", table.campaign, visibility="private")
    table.player.tap("real-dice", table.campaign, visibility="public", real_dice="on")
    page = table.player.get("sheet", table.hero)
    assert '<option value="private" selected>' in page.text
    assert 'name="real_dice" checked' in page.text


def test_the_log_outlives_traits_and_characters(table):
    roll = table.roll(2, 3, skill="Bluff", label="Leap")
    table.hero.rows.update(name="Gone", value=1)
    renamed = table.other.reads("log", table.campaign)
    Character.objects.get(name="Wren").delete()
    for page in (renamed, table.other.reads("log", table.campaign)):
        assert "Wren Leap Nimble 4 + Bluff 1 · 2 × 3 = 6 Critical success" in page
    assert "Critical success needed 6 or less" in text_of(table.other.opens(roll))


def test_rolling_is_throttled_for_each_user(table, settings, wait):
    settings.ROLLS_PER_MINUTE = 2
    assert [tap_trait(table).status_code for _ in "123"] == [200, 200, 429]
    with pytest.raises(Throttled):
        rolling.roll_dice(table.player.member, None, Dice((6,)), "", "public")
    assert rolling.roll_test(table.other.member, table.friend, Order(trait="Tough"))
    wait(minutes=1)
    assert tap_trait(table).status_code == 200


def test_a_free_roll_is_logged_and_leaves_the_offer_standing(table):
    failure = table.roll(2, 3)
    table.player.tap("sheet-dice", table.hero, dice="3D6 - 1", visibility="public")
    free = Roll.objects.latest("position")
    assert (free.dice, free.result) == ("3D6-1", sum(free.faces) - 1)
    assert "Spend 2 Karma" in table.player.reads("sheet", table.hero)
    assert table.player.tap("spend", failure).status_code == 200
    refused = table.player.tap("table-dice", table.campaign, dice="999d6", visibility="public")
    assert "up to 100 dice" in refused.text


def test_an_expired_login_is_told_and_never_redirected(table):
    response = tap_trait(table, table.visitor)
    assert (response.status_code, response["Content-Type"][:10]) == (401, "text/plain")
    table.visitor.client.handler.enforce_csrf_checks = True
    assert "signed out" in tap_trait(table, table.visitor).text


def test_the_demo(db):
    first, second = Person(), Person()
    sheet = first.post("demo").url
    page = text_of(first.client.get(sheet))
    for words in (
        "A burglar with a conscience",
        "Round 2 yet to act",
        "GM screen",
        "Tap Lockpicking",
    ):
        assert words in page
    assert ("Brother Anselm" in page, Roll.objects.count()) == (True, 7)
    assert "Roll Attack 10 3D6+1" in text_of(
        second.client.get(second.post("demo", game="dicex").url)
    )
    assert second.client.get(sheet).status_code == 404


def test_queries_do_not_grow_with_the_log(table):
    def queries(rolls):
        campaign = long_campaign(table.gm.user, rolls).campaign
        character = campaign.characters.first()
        table.gm.get("home")
        counts = []
        for path in (url("sheet", character), url("log", campaign), url("screen", campaign)):
            with CaptureQueriesContext(connection) as captured:
                assert table.gm.client.get(path).status_code == 200
            counts.append(len(captured))
        return counts

    assert queries(10) == queries(1_000)


def test_plain_dice_sent_again_roll_once_and_say_so(table):
    data = {"dice": "d20", "visibility": "public", "key": "k"}
    replies = [table.player.tap("table-dice", table.campaign, **data) for _ in "12"]
    assert ["already gone through" in reply.text for reply in replies] == [False, True]
    assert Roll.objects.count() == 1
