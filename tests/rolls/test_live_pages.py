"""After any move, each open page is sent all that a fresh one would show differently."""

import random

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from characters.errors import Refused
from characters.web.access import get_member
from rolls.pages.feed import Feed
from rolls.pages.news import ping
from tests.cast import Table
from tests.moves import MOVES, award, roll
from tests.pages import OpenPage, Socket

# Each system, and the moves that it does not have.
SYSTEMS = {
    "five-by-five": ["attack", "split"],
    "dicex": ["spend", "fumble", "advance", "buy the defence", "roll it again", "roll that again"],
}


@pytest.fixture(autouse=True)
def short_log(monkeypatch):
    """Drawing a full log after each move would double the time."""
    monkeypatch.setattr(Feed, "size", 8)


def open_pages(table):
    people = (table.gm, table.player, table.other)
    return [
        *(OpenPage(person, "table", table.campaign) for person in people),
        *(OpenPage(person, "sheet", table.hero) for person in people),
        OpenPage(table.other, "sheet", table.friend),
        OpenPage(table.gm, "sheet", table.npc),
        OpenPage(table.gm, "people", table.campaign),
        OpenPage(table.gm, "screen", table.campaign),
        OpenPage(table.gm, "screen", table.campaign, chosen=table.hero.pk),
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


@pytest.mark.slow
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
    assert ["+1 Karma" in text for text in feed.announcements] == [True, False, False]
