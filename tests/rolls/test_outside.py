"""The display and shared rolls, which need no account."""

import re
from html import unescape
from urllib.parse import urlsplit

import pytest

from characters.actions.deleting import delete_campaign
from characters.actions.scenes import start_scene
from characters.actions.stage import set_on_stage
from rolls.actions import aiming
from rolls.actions.karma import spend_karma
from rolls.actions.orders import Terms
from rolls.actions.requests import request_rolls
from rolls.actions.rulings import reveal_roll, void_roll
from rolls.pages.display import Display
from tests.cast import text_of
from tests.pages import Socket


def display_of(table):
    return urlsplit(
        table.gm.api("POST", f"/campaigns/{table.campaign.pk}/display").json()["url"]
    ).path


def share(person, roll):
    return person.api("POST", f"/rolls/{roll.pk}/share")


def page_of(table, reply):
    return table.visitor.client.get(urlsplit(reply.json()["url"]).path)


def test_the_display_is_the_same_for_a_gm_and_for_nobody(table):
    path = display_of(table)
    table.roll(2, 3, who=table.npc)
    table.roll(2, 3, visibility="blind", label="The plot")
    spend_karma(table.player.member, table.roll(2, 3))
    page = table.visitor.client.get(path)
    assert page.text == table.gm.client.get(path).text
    assert re.search("bought up for 2 Karma.*Wren rolled in secret.*An NPC", text_of(page))
    assert not re.search(f"plot|Ogre|<a |{table.campaign.invite_code}|<svg", page.text)
    assert (table.campaign.members.count(), page["X-Robots-Tag"]) == (3, "noindex, nofollow")


def test_the_display_shows_the_stage_and_only_a_public_request(table):
    path = display_of(table)
    set_on_stage(table.gm.member, table.npc, True)
    everyone = [table.hero, table.friend, table.npc]
    request_rolls(table.gm.member, everyone, Terms("Duck", 0, None, "public"))
    request_rolls(table.gm.member, everyone, Terms("The plot", 0, None, "private"))
    table.roll(1, 2, request=table.hero.requests.first().pk, visibility="private")
    page = text_of(table.visitor.client.get(path))
    assert (
        "Duck Wren answered Anselm waiting Ogre waiting The party Wren Anselm On stage Ogre" in page
    )
    set_on_stage(table.gm.member, table.npc, False)
    assert not re.search("plot|Ogre", table.visitor.client.get(path).text)


@pytest.mark.parametrize(
    ("faces", "visibility", "tally"),
    [
        ((1, 2), "public", "2 of 2 succeeded"),
        ((1, 2), "private", "At least 1 of 2 succeeded"),
        ((4, 5), "private", "At least 1 of 2 succeeded"),
    ],
)
def test_a_tally_takes_no_secret_answer_for_a_failure(table, faces, visibility, tally):
    path = display_of(table)
    request_rolls(table.gm.member, [table.hero, table.friend], Terms("Duck", 0, None, "public"))
    table.roll(*faces, request=table.hero.requests.get().pk, visibility=visibility)
    page = text_of(table.visitor.client.get(path))
    assert ("Duck 1 of 2 succeeded so far" if visibility == "public" else "Duck Wren") in page
    table.roll(1, 6, who=table.friend, request=table.friend.requests.get().pk)
    assert f"Duck {tally} Wren" in text_of(table.visitor.client.get(path))


def aims(table):
    """By name: whom the words name, whom the arrow points at, and whether the round is over."""
    table.campaign.refresh_from_db()
    return {
        character.name: (aim.card.at_name, aim.aimed_at, aim.is_from_an_earlier_round)
        for side in Display(table.campaign).sides
        for character, _, _, aim in side.figures
        if aim
    }


@pytest.fixture
def fight(table):
    start_scene(table.gm.member)
    set_on_stage(table.gm.member, table.npc, True)
    return table


def next_round(table):
    table.gm.api("PATCH", f"/campaigns/{table.campaign.pk}/scene", {"round": 2})


def test_an_aim_comes_only_from_a_roll_that_the_table_saw(fight):
    aiming.aim(fight.gm.member, fight.npc, fight.hero.pk)
    fight.roll(at=fight.npc.pk, visibility="private")
    void_roll(fight.gm.member, fight.roll(who=fight.friend, at=fight.npc.pk))
    set_on_stage(fight.gm.member, fight.npc, False)
    fight.roll(who=fight.npc, at=fight.hero.pk)
    set_on_stage(fight.gm.member, fight.npc, True)
    assert aims(fight) == {}
    fight.roll(who=fight.npc, at=fight.friend.pk)
    fight.roll(who=fight.npc, at=fight.hero.pk, visibility="blind")
    assert aims(fight) == {"Ogre": ("Anselm", fight.friend, False)}


def test_an_aim_outlasts_its_round_until_the_table_sees_someone_fall(fight):
    fight.roll(who=fight.npc, at=fight.hero.pk)
    next_round(fight)
    fight.gm.tap("adjust-pool", fight.hero.pools.get(name="Wounds"), entry="3")
    assert aims(fight) == {"Ogre": ("Wren", fight.hero, True)}
    fight.configure(show_harm=True)
    assert aims(fight) == {}


def test_no_arrow_ties_a_renamed_npc_to_its_past(fight):
    fight.roll(at=fight.npc.pk)
    fight.roll(who=fight.npc, at=fight.hero.pk)
    fight.campaign.characters.filter(npc=True).update(name="The Duke")
    assert aims(fight) == {"Wren": ("Ogre", None, False)}


def test_the_invite_shows_only_while_it_is_on_and_never_on_a_stream(table):
    path = display_of(table)
    for switch in ("show", "hide"):
        table.gm.post("display-settings", table.campaign, invite=switch)
        shown = [
            "<svg" in table.visitor.client.get(f"{path}feed/{q}").text for q in ("", "?overlay")
        ]
        assert shown == [switch == "show", False]


def test_a_revoked_display_is_hung_up_on_and_stays_dead(table):
    path = display_of(table)
    assert display_of(table) == path
    code, socket = path.split("/")[2], Socket(table.campaign)
    table.roll()
    assert code in socket.messages()
    assert table.gm.api("DELETE", f"/campaigns/{table.campaign.pk}/display").status_code == 204
    assert code not in socket.messages()
    assert display_of(table) != path
    assert {table.visitor.client.get(path + end).status_code for end in ("", "feed/")} == {404}


def test_a_shared_roll_stands_as_it_is_now_with_the_five_before(table):
    for label in ("Too old", "One", "Two", "Three"):
        table.roll(label=label)
    void_roll(table.gm.member, table.roll(label="Tried"))
    table.roll(visibility="private", label="The plot")
    table.roll(who=table.friend, label="Not hers")
    roll = table.roll(2, 3, label="Leap")
    reply = share(table.player, roll)
    assert reply.json()["text"].startswith("Wren · “Leap” · Nimble 4 · 2 × 3 = 6 · Failure")
    spend_karma(table.player.member, roll)
    table.roll(label="Afterwards")
    page = page_of(table, reply)
    story = "bought up.*Rolled by the server.*rolled in secret.*Tried.*Voided.*Three.*Two.*One"
    assert re.search(story, text_of(page))
    assert not re.search("Too old|plot|Not hers|Afterwards|Salt Road|<a ", page.text)
    assert re.search('og:description" content="[^"]*2 × 3 = 6 · Success', page.text)
    assert "noindex" in page["X-Robots-Tag"]


def test_who_may_share_what_and_for_how_long(table):
    roll = table.roll(visibility="private")
    assert [share(one, roll).status_code for one in (table.player, table.other)] == [409, 403]
    reveal_roll(table.gm.member, roll)
    first = share(table.player, roll)
    assert share(table.gm, roll).json() == first.json()
    table.gm.api("PATCH", f"/campaigns/{table.campaign.pk}", {"allow_sharing": False})
    assert (page_of(table, first).status_code, share(table.gm, roll).status_code) == (404, 409)
    table.configure(allow_sharing=True)
    table.player.api("DELETE", f"/rolls/{roll.pk}/share")
    second = share(table.player, roll)
    assert [page_of(table, one).status_code for one in (first, second)] == [404, 200]
    delete_campaign(table.gm.member)
    assert page_of(table, second).status_code == 404


def test_a_shared_npc_roll_has_no_numbers_and_ties_no_off_stage_roll_to_it(table):
    unseen = table.roll(1, 2, who=table.npc, label="Lurks")
    later = table.roll(1, 2, who=table.npc, label="Creeps")
    set_on_stage(table.gm.member, table.npc, True)
    for roll in (later, table.roll(1, 2, who=table.npc)):
        reply = share(table.gm, roll)
        assert not re.search(f"{unseen.label}|Brutal|×", reply.text + page_of(table, reply).text)


def test_plain_dice_are_listed_by_their_roller(table):
    path = f"/campaigns/{table.campaign.pk}/dice"
    for person, label in (
        (table.player, "First try"),
        (table.other, "Not hers"),
        (table.player, ""),
    ):
        person.api("POST", path, {"dice": "d20", "label": label})
    page = page_of(table, share(table.player, table.campaign.rolls.latest("position"))).text
    assert ("First try" in page, "Not hers" in page) == (True, False)


@pytest.mark.parametrize(("kind", "live"), [("markdown", "[a](b) *c*"), ("bbcode", "[img]x[/img]")])
def test_a_label_stays_text(table, kind, live):
    reply = share(table.player, table.roll(label=f'"><b>{live}'))
    assert live not in reply.json()[kind]
    page = page_of(table, reply).text
    assert ('"><b>[' in page, live in unescape(page)) == (False, True)


def test_the_sharer_is_told_beforehand_and_members_get_a_link(table):
    roll = table.roll()
    assert "last five rolls" in table.player.reads("roll", roll)
    page = table.other.reads("roll", roll)
    assert ("Share" in page, "Copy link" in page) == (False, True)
