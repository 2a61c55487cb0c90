"""Roll again, announcements, releasing a claim, and the table that the buttons are filled from."""

import re
from html import unescape

import pytest

from characters.actions import membership, points, tags
from characters.actions.stage import set_on_stage
from characters.models import Campaign
from characters.sheets.sheet import TagRow
from rolls.actions import karma, requests, rulings
from rolls.actions.orders import Terms
from rolls.pages.figures import figures_by_target, targets_by_choice
from rolls.rules.base import Test


def again(table, roll, **page):
    reply = table.player.tap(
        "make-roll", table.hero, again=roll.pk, **{"visibility": "public"} | page
    )
    return table.hero.rolls.latest("position") if reply.status_code == 200 else reply.status_code


def test_roll_again_repeats_what_its_button_says(table):
    for tag in ({"name": "Picks", "modifier": 2}, {"name": "Help", "modifier": 1, "use": "once"}):
        tags.set_tag(table.gm.member, [table.hero], TagRow(**tag))
    order = {"skill": "Lockpicking", "modifier": -1, "label": "The vault", "visibility": "private"}
    first = table.roll(tags=["Picks", "Help"], **order)
    table.player.tap("sheet-dice", table.hero, dice="d6", visibility="public")
    assert "Roll again: Nimble + Lockpicking, 1 harder, Picks" in table.player.reads(
        "sheet", table.hero
    )
    second = again(table, first, modifier=5)
    assert (first.target, second.target) == (12, 10)
    assert (second.label, second.visibility) == ("The vault", "private")


def test_roll_again_invents_no_shift_where_tags_went_past_the_limit(table):
    for name in "AB":
        tags.set_tag(table.gm.member, [table.hero], TagRow(name=name, modifier=-7, use="once"))
    assert again(table, table.roll()).modifier == 0


def test_roll_again_tells_nothing_that_is_hidden(dicex):
    blind = dicex.roll(visibility="blind", by=dicex.gm)
    assert ("Roll again" in dicex.player.reads("sheet", dicex.hero), again(dicex, blind)) == (
        False,
        404,
    )
    requests.request_rolls(dicex.gm.member, [dicex.hero], Terms("Climb", 0, 17, "public", True))
    hidden = dicex.roll(request=dicex.hero.requests.get().pk)
    assert "Roll again" not in dicex.player.reads("sheet", dicex.hero)
    assert again(dicex, hidden, defender=dicex.friend.pk).target is None
    assert again(dicex, dicex.roll(difficulty=9), defender=dicex.friend.pk).target == 9
    assert again(dicex, dicex.roll(who=dicex.friend)) == 404


def test_an_answer_does_not_take_the_kept_aim(dicex):
    set_on_stage(dicex.gm.member, dicex.npc, True)
    dicex.roll(defender=dicex.npc.pk)
    requests.request_rolls(dicex.gm.member, [dicex.hero], Terms("Notice", 0, None, "public"))
    answer = dicex.roll(trait="Wits", request=dicex.hero.requests.get().pk, aim=dicex.npc.pk)
    assert (answer.at_name, answer.target) == ("", None)
    assert "Aim of Ilse: Guard" in dicex.player.reads("sheet", dicex.hero)


def test_a_request_marked_later_is_not_answered_by_a_page_that_still_had_it_armed(table):
    requests.request_rolls(table.gm.member, [table.hero], Terms("Duck", -3, None, "public"))
    asked = table.hero.requests.get().pk
    data = {"trait": table.hero.rows.first().pk, "visibility": "public"}
    table.player.tap("make-roll", table.hero, request=asked, put_off=asked, **data)
    assert (table.hero.rolls.get().target, table.hero.requests.waiting().count()) == (4, 1)


def heard(table, person, move):
    cursor = Campaign.objects.get(pk=table.campaign.pk).revision
    move()
    reply = person.get("news-feed", table.campaign, headers={"Fivefold-Cursor": str(cursor)})
    news = reply.text.partition('hx-swap-oob="beforeend:#news"')[2]
    return list(map(unescape, re.findall(r'<p translate="no">(.*?)</p>', news)))


def test_the_table_hears_how_a_roll_ends(table):
    gm, pat = table.gm.member, table.player.member
    failure = table.roll(2, 3, label="Leap")
    blind = table.roll(4, 4, visibility="blind")
    story = [
        (lambda: karma.spend_karma(pat, failure), ["Wren spent 2 Karma: Success · Leap"]),
        (lambda: karma.undo_spend(pat, failure), ["Wren took the Karma back: Failure · Leap"]),
        (lambda: rulings.rule_fumble(gm, blind, False), []),
        (lambda: rulings.reveal_roll(gm, blind), ["Revealed: Wren: Failure"]),
        (lambda: rulings.rule_fumble(gm, blind, True, "Ouch"), ["Wren: A fumble: Ouch"]),
        (lambda: rulings.void_roll(gm, blind, "Mis-tap"), ["A roll by Wren was voided. Mis-tap"]),
        (lambda: table.roll(), []),
    ]
    for move, lines in story:
        assert heard(table, table.other, move) == lines


def test_an_npcs_karma_is_not_announced(table):
    roll = table.roll(3, 4, who=table.npc)
    spend = lambda: karma.spend_karma(table.gm.member, roll)  # noqa: E731
    assert heard(table, table.player, spend) == ["An NPC: now Success"]


def test_only_its_player_hears_what_someone_else_does_to_a_sheet(table):
    wounds = table.hero.pools.get(name="Wounds")

    def change(member):
        points.adjust_pool(
            member, wounds, 0 if wounds.balance else 2, reason="Arrow", is_balance=True
        )
        if not tags.remove_tag(member, table.hero, "Wet"):
            tags.set_tag(member, [table.hero], TagRow(name="Wet"))

    assert heard(table, table.player, lambda: change(table.gm.member)) == [
        "Wren: -1 Wounds, now 0 · Gail: Arrow",
        "Wren: Added tag Wet · Gail",
    ]
    assert heard(table, table.player, lambda: change(table.player.member)) == []
    assert heard(table, table.other, lambda: change(table.gm.member)) == []


def test_a_claim_can_be_released_until_its_player_rolls(table):
    assert table.player.post("release", table.hero).status_code == 409
    table.campaign.characters.update(notes="")
    membership.hand_over(table.gm.member, table.hero, None)
    table.other.post("claim", table.hero)
    table.roll(by=table.gm, visibility="blind")
    for _ in "12":
        assert table.other.post("release", table.hero).status_code == 302
    assert table.player.post("claim", table.hero).status_code == 302
    table.hero.refresh_from_db()
    table.roll(by=table.player)
    assert table.player.post("release", table.hero).status_code == 409


def test_an_unaffordable_critical_goes_unmentioned(table):
    table.roll(1, 2, who=table.friend)
    assert "short" not in table.other.reads("sheet", table.friend)


@pytest.mark.parametrize("shift", [-10, -1, 0, 3, 10])
def test_the_table_of_figures_agrees_with_the_rolls(table, shift):
    table.configure(table=[[8, 2, 15, 3, 4, 5]] * 5)
    rules = table.roll().rules
    targets, figures = targets_by_choice(rules), figures_by_target(rules)
    for key, order in (
        ("4+2", {"skill": "Lockpicking"}),
        ("4+0", {}),
        ("unskilled", {"test": Test.UNSKILLED}),
    ):
        roll = table.roll(modifier=shift, **order)
        target = rules.ladder[min(max(rules.ladder.index(targets[key]) + shift, 0), 10)]
        assert (target, float(figures[target][1])) == (roll.target, roll.chance)


def test_the_printed_rules_follow_the_house_rules(table):
    page = table.player.reads("print", table.hero)
    assert "earn 1 Karma and 1 Advancement Point" in page
    assert "0 cannot be bought up" in page
    table.configure(doubles_earn="advancement", zero_buys_critical=True, trouble_bonus=True)
    page = table.player.reads("print", table.hero)
    assert ("only 1 Advancement Point." in page, "cannot be bought" in page) == (True, False)


def test_roll_again_leaves_off_a_tag_that_was_turned_off(table):
    for name in ("Lame", "Cold"):
        tags.set_tag(table.gm.member, [table.hero], TagRow(name=name, modifier=-1, use="always"))
    first = table.roll(tags=["Cold"])
    tags.set_tag(table.gm.member, [table.hero], TagRow(name="Wet", modifier=-1, use="always"))
    assert "Roll again: Nimble, without Lame" in table.player.reads("sheet", table.hero)
    table.player.tap("make-roll", table.hero, again=first.pk, visibility="public")
    assert [tag["name"] for tag in table.hero.rolls.latest("position").tags] == ["Cold", "Wet"]
