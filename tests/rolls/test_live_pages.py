"""After any move, each open page is sent all that a fresh one would show differently."""

import random

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from characters.access import get_member
from characters.actions import (
    accounts,
    editing,
    encounters,
    looks,
    membership,
    points,
    scenes,
    stage,
    tags,
)
from characters.actions.advancement import buy_advance
from characters.errors import Refused
from characters.history import read_sheet
from characters.merging import snapshot
from characters.models import LedgerEntry
from characters.sheet import TagRow
from rolls.actions import (
    combat,
    harm,
    karma,
    removal,
    requests,
    rolling,
    rulings,
    seats,
    sessions,
    sharing,
    targets,
)
from rolls.actions.orders import Order, Terms
from rolls.models import RollRequest, SeatClaim
from rolls.pages.feed import Feed
from rolls.pages.news import ping
from rolls.rules.dice import parse_dice
from tests.cast import Table
from tests.factories import make_character
from tests.pages import OpenPage, Socket
from tests.pictures import BLUE, give_portrait


def roll(table, who=None, faces=(2, 3), **order):
    return table.roll(*faces if table.campaign.game.points else (), who=who, **order)


def latest(table):
    return table.campaign.rolls.latest("position")


def last_batch():
    return RollRequest.objects.values_list("batch", flat=True).last() or 0


def answer(table, **order):
    if request := table.hero.requests.waiting().first():
        roll(table, request=request.pk, **order)


def edit(table, character, **changes):
    character.refresh_from_db()
    sheet = read_sheet(character)
    opened, sheet = snapshot(sheet), sheet.model_copy(update=changes)
    sheet.traits[-1].value = sheet.traits[-1].value % 5 + 1
    editing.edit_character(table.gm.member, character, sheet, opened, character.revision)


def tag(table, name, use, until=None):
    row = TagRow(name=name, modifier=1, use=use, until=until)
    tags.set_tag(table.gm.member, [table.hero], row)


def step(table, by):
    scene = table.campaign.scenes.last()
    scenes.go_to_round(table.gm.member, (scene.round if scene else 0) + by)


def reinforce(table):
    gm = table.gm.member
    encounter = encounters.save_encounter(gm, None, "More", "They flee.", [(table.npc.pk, 1)])
    encounters.start_encounter(gm, encounter, scene_id=table.campaign.scene_id)


def award(table, amount):
    for name in ("Karma", "Advancement", "Wounds"):
        points.award_points(table.gm.member, [table.hero], name, amount, "Because")


def guest_seat(table):
    seat = membership.join_campaign(accounts.create_guest("Ann"), table.campaign)
    rolling.roll_dice(seat, None, parse_dice("d8"), "Ann's secret", "private")
    return seat


def last_claim():
    return SeatClaim.objects.values_list("pk", flat=True).last() or 0


ASK = Terms("Duck", 0, None, "public")
MOVES = {
    "roll": roll,
    "spend": lambda t: karma.spend_karma(t.gm.member, latest(t)),
    "undo": lambda t: karma.undo_spend(t.gm.member, latest(t)),
    "doubles": lambda t: roll(t, faces=(3, 3)),
    "fumble": lambda t: rulings.rule_fumble(t.gm.member, latest(t), True, "Ouch"),
    "void": lambda t: rulings.void_roll(t.gm.member, latest(t)),
    "roll in private": lambda t: roll(t, visibility="private", label="The plot"),
    "roll blind": lambda t: roll(t, faces=(4, 4), visibility="blind"),
    "reveal": lambda t: rulings.reveal_roll(t.gm.member, latest(t)),
    "roll for the player": lambda t: roll(t, faces=(2, 2), by=t.gm),
    "the other rolls": lambda t: roll(t, t.friend),
    "the NPC rolls": lambda t: roll(t, t.npc),
    "attack": lambda t: roll(t, t.npc, defender=t.hero.pk),
    "plain dice": lambda t: rolling.roll_dice(t.other.member, None, parse_dice("d8"), "", "public"),
    "ask": lambda t: requests.request_rolls(t.gm.member, [t.hero, t.friend], ASK),
    "answer": answer,
    "ask again": lambda t: requests.ask_again(t.gm.member, last_batch()),
    "ask the NPC": lambda t: requests.request_rolls(t.gm.member, [t.npc], ASK),
    "the NPC answers": lambda t: requests.answer_for_npcs(
        t.gm.member, last_batch(), Order(trait=t.npc.rows.first().name)
    ),
    "withdraw": lambda t: requests.withdraw_request(t.gm.member, last_batch()),
    "award": lambda t: award(t, 3),
    "advance": lambda t: buy_advance(t.gm.member, t.hero, "skill", "Cooking", 1),
    "take": lambda t: award(t, -9),
    "tag": lambda t: tag(t, "Broken arm", "always"),
    "help": lambda t: tag(t, "Helped", "once"),
    "roll with tags": lambda t: t.roll(),
    "void it": lambda t: rulings.void_roll(t.gm.member, latest(t)),
    "untag": lambda t: [tags.remove_tag(t.gm.member, t.hero, n) for n in ("Broken arm", "Helped")],
    "edit": lambda t: edit(t, t.hero, notes="Edited", concept="Changed"),
    "rename": lambda t: edit(t, t.hero, name="Robin"),
    "portrait": lambda t: give_portrait(t.gm, t.hero),
    "colour": lambda t: looks.set_colour(t.gm.member, t.friend, 9),
    "the NPC's portrait": lambda t: give_portrait(t.gm, t.npc, BLUE),
    "edit the NPC": lambda t: edit(t, t.npc),
    "stage": lambda t: stage.set_on_stage(t.gm.member, t.npc, not t.npc.on_stage),
    "open rolls": lambda t: membership.configure_campaign(t.gm.member, {"open_rolls": True}),
    "the NPC rolls again": lambda t: roll(t, t.npc),
    "start a scene": lambda t: scenes.start_scene(t.gm.member, "Ambush"),
    "show harm": lambda t: membership.configure_campaign(t.gm.member, {"show_harm": True}),
    "aim": lambda t: targets.aim(t.gm.member, t.npc, t.hero.pk),
    "bless": lambda t: tag(t, "Blessed", "always", until=1),
    "hit": lambda t: roll(t, t.npc, aim=t.hero.pk),
    "apply": lambda t: harm.apply_harm(t.gm.member, latest(t), 99),
    "undo it": lambda t: harm.undo_changes(
        t.gm.member, [line.pk for line in LedgerEntry.objects.all()[:1]]
    ),
    "tick": lambda t: scenes.set_acted(t.gm.member, t.hero, True),
    "next round": lambda t: step(t, 1),
    "the other acts": lambda t: roll(t, t.friend, at=t.npc.pk),
    "back a round": lambda t: step(t, -1),
    "reinforce": reinforce,
    "end the scene": lambda t: encounters.finish_scene(t.gm.member, t.campaign.scene_id),
    "copy": lambda t: editing.copy_npc(t.gm.member, t.npc, 2, on_stage=True),
    "split": lambda t: combat.split_defence(t.gm.member, t.hero, {t.friend: 1}),
    "new session": lambda t: sessions.start_session(t.gm.member, ""),
    "add": lambda t: make_character(t.other.member, "Odo\nKind 3"),
    "hand over": lambda t: membership.hand_over(t.gm.member, t.hero, t.other.member),
    "set free": lambda t: membership.hand_over(t.gm.member, t.hero, None),
    "claim": lambda t: membership.claim_character(t.player.member, t.hero),
    "release": lambda t: membership.release_character(t.player.member, t.hero),
    "claim again": lambda t: membership.claim_character(t.player.member, t.hero),
    "play the claimed": roll,
    "retire": lambda t: removal.remove_character(t.gm.member, t.hero),
    "bring back": lambda t: editing.unretire(t.gm.member, t.hero),
    "clear away": lambda t: stage.clear_away(t.gm.member, [t.npc]),
    "make an NPC": lambda t: stage.make_npc(t.gm.member, t.friend),
    "say I am Ann": lambda t: seats.claim_seat(t.other.member, "Ann", guest_seat(t)),
    "move the seat": lambda t: seats.answer_claim(t.gm.member, last_claim(), confirmed=True),
    "open the display": lambda t: sharing.open_display(t.gm.member),
    "promote": lambda t: membership.set_gm(t.gm.member, t.other.member, True),
    "demote": lambda t: membership.set_gm(t.gm.member, t.other.member, False),
    "remove": lambda t: membership.remove_member(t.gm.member, t.player.member),
    "rename a player": lambda t: accounts.rename_user(t.player.user, "Patricia"),
    "rename the campaign": lambda t: membership.configure_campaign(t.gm.member, {"name": "Salt"}),
    "no real dice": lambda t: membership.configure_campaign(
        t.gm.member, {"allow_real_dice": False}
    ),
}
# Each system, and the moves that it does not have.
SYSTEMS = {"five-by-five": ["attack", "split"], "dicex": ["spend", "fumble", "advance"]}


def open_pages(table):
    people = (table.gm, table.player, table.other)
    return [
        *(OpenPage(person, "table", table.campaign) for person in people),
        *(OpenPage(person, "sheet", table.hero) for person in people),
        OpenPage(table.other, "sheet", table.friend),
        OpenPage(table.gm, "sheet", table.npc),
        OpenPage(table.gm, "people", table.campaign),
        OpenPage(table.gm, "screen", table.campaign),
    ]


class Evening:
    def __init__(self, system):
        self.table, self.refused = Table(system), []
        roll(self.table)
        self.pages, self.socket = open_pages(self.table), Socket(self.table.campaign)

    def play(self, *moves):
        """Make these moves, and only then let the hub look. Each page checks what it is sent."""
        for move in moves:
            try:
                MOVES[move](self.table)
            except (Refused, PermissionDenied, Http404):
                self.refused.append(move)
        if messages := self.socket.messages():
            for page in self.pages:
                # A socket that is hung up on makes its page fetch.
                page.hear(messages.get(page.person.user.pk, ping(self.socket.revision)))


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_move_in_turn(db, system):
    evening = Evening(system)
    for move in MOVES:
        evening.play(move)
    assert evening.refused == SYSTEMS[system]


@pytest.mark.parametrize("system", SYSTEMS)
def test_moves_that_the_hub_finds_together(db, system):
    evening, dice = Evening(system), random.Random(5)
    for _ in range(12):
        evening.play(*dice.choices(list(MOVES), k=dice.choice([2, 3, 4])))
    assert any(page.requests for page in evening.pages)


@pytest.mark.parametrize(("before", "after"), [(0, 0), (1, 0), (0, 1), (1, 1)])
def test_a_roll_that_starts_a_session_ends_the_split_on_every_page(db, wait, before, after):
    """The hub may find it together with other rolls, from before it and after it."""
    evening = Evening("dicex")
    evening.play("split")
    for _ in range(before):
        MOVES["the other rolls"](evening.table)
    wait(hours=7)
    evening.play(*["the other rolls"] * (1 + after))
    assert all(page.requests == 2 for page in evening.pages)


@pytest.mark.parametrize("before", [[], ["start a scene", "show harm"]])
def test_only_bystanders_are_pushed_to_and_they_make_no_request(db, before):
    evening = Evening("five-by-five")
    evening.play(*before)
    for page in evening.pages:
        page.requests = 0
    evening.play("roll", "roll for the player", "the NPC rolls")
    fetching = {page.person for page in evening.pages if page.requests}
    assert fetching == {evening.table.gm, evening.table.player}


@pytest.mark.parametrize("visibility", ["public", "private", "blind"])
def test_the_socket_carries_a_card_only_if_the_roll_is_public(table, visibility):
    roll(table)
    socket = Socket(table.campaign)
    roll(table, visibility=visibility)
    pushed = any("cards" in message for message in socket.messages().values())
    assert pushed == (visibility == "public")


def test_an_update_leaves_out_what_a_closed_fold_hides(table):
    def update(folded):
        return table.player.get("sheet-feed", table.hero, headers={"Fivefold-Folded": folded}).text

    assert ("Whole ledger" in update(""), "Whole ledger" in update("ledger-fold")) == (True, False)


def test_an_award_is_announced_though_a_roll_lands_while_the_update_is_read(table):
    member = get_member(table.player.user, table.campaign.pk)
    cursor = member.campaign.revision
    award(table, 1)
    feed = Feed(get_member(table.player.user, table.campaign.pk), cursor)
    for _ in range(3):
        roll(table, table.friend)
    assert ["+1 Karma" in text for _, text in feed.announcements] == [True, False, False]
