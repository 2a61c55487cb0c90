import pytest

from characters.actions import accounts, editing, membership
from characters.actions.points import change_pools
from rolls.models import GameSession
from rolls.review import luck
from tests.cast import text_of
from tests.factories import CharacterFactory, DiceRollFactory


def test_the_recap(evening):
    evening.hero.rows.filter(name="Nimble").update(name="Quick")
    page = evening.gm.reads("recap", evening.campaign, secrets=1, statistics=1)
    assert (
        "Wren Pat secret 3 rolls 1 critical, 1 fumble, 1 Karma rescue. "
        "Used most: Quick ×2, Mighty ×1 Never used: Sharp-eyed"
    ) in page
    page = evening.gm.reads("recap", evening.campaign)
    assert "Wren At the start 5 Earned +1 From GMs 0 Spent 2 Left 4" in page
    theirs = evening.other.get("recap", evening.campaign, secrets=1, statistics=1)
    assert "3 rolls 1 fumble, 1 Karma rescue, 1 secret roll" in text_of(theirs)
    own = evening.other.get("recap", evening.campaign).context["recap"].accounts
    assert [one.pool.character for one in own] == [evening.friend]


def test_a_sessions_recap_carries_karma_over_and_says_who_was_left_out(evening, wait):
    wait(days=7)
    change_pools(evening.gm.member, [evening.hero], "Karma", 2, "Brought snacks")
    roll = evening.roll(1, 1)
    page = evening.gm.reads("recap", evening.campaign, secrets=1, session=roll.session_id)
    assert "Left out: Olu (Anselm)" in page
    assert "Wren At the start 4 Earned +1 From GMs +2 Spent 0 Left 7" in page
    earlier = evening.gm.reads(
        "recap", evening.campaign, secrets=1, session=GameSession.objects.last().pk
    )
    assert "At the start 5 Earned +1 From GMs 0 Spent 2 Left 4" in earlier
    lines = evening.player.get("ledger", evening.hero, session=roll.session_id).context["lines"]
    assert [line.roll_id for line in lines] == [roll.pk, roll.pk, None]


def test_luck_counts_successes_before_karma_with_real_dice_apart(evening):
    found = evening.gm.get("luck", evening.campaign).context["luck"]
    table, (_, wren) = found.everyone, found.players
    assert (wren.server.tests, wren.server.successes) == (3, 1)
    assert wren.server.expected == pytest.approx((16 + 16 + 18) / 36)
    assert list(wren.server.face_counts[0].counts.values()) == [1, 3, 1, 1, 0, 0]
    assert (table.real.tests, table.real.successes) == (1, 1)
    page = evening.gm.reads("luck", evening.campaign)
    assert "Pat: Too few rolls to say. 1 success in 3 tests, where 1.4 were expected." in page


@pytest.mark.parametrize(
    ("throws", "verdict"),
    [
        ([(4, 5)], "Unusually unlucky"),
        ([(6, 1)], "Unusually lucky"),
        ([(6, 1), (4, 5)], "Ordinary luck."),
    ],
)
def test_luck_in_plain_words(table, throws, verdict):
    for faces in (throws * 24)[:24]:
        table.roll(*faces)
    assert verdict in table.player.reads("luck", table.campaign)


@pytest.mark.parametrize(
    ("minutes", "next_begun"), [(30, True), (120, False), (30_000, True), (30_000, False)]
)
def test_a_character_added_later_was_not_left_out(table, wait, minutes, next_begun):
    session = table.roll(2, 3).session
    wait(minutes=minutes)
    if next_begun:
        table.gm.post("start-session", table.campaign)
    wait(minutes=1)
    CharacterFactory(member=table.other.member, text="Newcomer\nTall 2")
    assert "Newcomer" not in table.gm.reads("recap", table.campaign, session=session.pk)
    assert "Left out: Olu \\(Anselm, Newcomer\\)" in table.gm.reads(
        "recap-markdown", table.campaign
    )


def test_a_karma_account_needs_no_switch_and_says_when_the_sheet_has_changed(evening, wait):
    session = GameSession.objects.get()
    for person, sees in ((evening.player, True), (evening.gm, True), (evening.other, False)):
        page = person.reads("recap", evening.campaign, session=session.pk)
        assert ("Wren At the start 5" in page, "The sheet now has" in page) == (sees, False)
    assert "started with" not in evening.player.reads("recap-markdown", evening.campaign)
    wait(days=7)
    evening.roll(1, 1)
    page = evening.player.reads("recap", evening.campaign, session=session.pk)
    assert "Left 4 That has changed since. The sheet now has 5." in page


def left_out(table, **query):
    return table.gm.get("recap", table.campaign, session="last", **query).context["recap"].left_out


@pytest.mark.parametrize("visibility", ["blind", "public"])
def test_a_gms_roll_for_a_character_leaves_its_player_left_out(table, visibility):
    table.roll(2, 3)
    table.roll(2, 3, who=table.friend, by=table.gm, visibility=visibility)
    assert left_out(table) == left_out(table, secrets=1) == ["Olu (Anselm)"]


def test_left_out_does_not_tell_the_table_who_made_a_secret_roll(table):
    table.roll(2, 3)
    table.roll(2, 3, who=table.friend, visibility="private")
    assert (left_out(table), left_out(table, secrets=1)) == (["Olu (Anselm)"], [])
    assert "Secret rolls do not count here" in table.gm.reads("recap", table.campaign)


def test_left_out_tells_namesakes_apart(table):
    accounts.rename_user(table.other.user, "Pat")
    table.roll(2, 3)
    assert left_out(table) == ["Pat (Anselm)"]


def test_left_out_is_about_people(table):
    CharacterFactory(member=table.player.member, text="Second\nTall 2")
    CharacterFactory(member=table.gm.member, text="Unclaimed\nTall 2", claimable=True)
    CharacterFactory(member=table.other.member, text="Odo\nTall 2")
    table.roll(2, 3)
    assert left_out(table) == ["Olu (Anselm, Odo)"]
    DiceRollFactory(member=table.other.member, dice="d6", visibility="private")
    assert left_out(table) == []


def test_a_later_hand_over_does_not_change_who_was_left_out(table, wait):
    table.roll(2, 3)
    wait(days=7)
    membership.hand_over(table.gm.member, table.friend, table.player.member)
    membership.hand_over(table.gm.member, table.hero, table.other.member)
    assert left_out(table) == ["Olu (Anselm)"]


def lines_of_luck(person, campaign):
    found = person.get("luck", campaign).context["luck"]
    return {one.name: one.overall.tests for one in [*found.players, *found.npcs]}


def test_luck_has_one_line_for_each_player(table):
    table.roll(2, 3)
    accounts.rename_user(table.player.user, "Patience")
    table.roll(2, 3, who=CharacterFactory(member=table.player.member, text="Second\nTall 2"))
    table.roll(2, 3, who=table.friend, visibility="private")
    assert lines_of_luck(table.gm, table.campaign) == {"Olu": 1, "Patience": 2}
    assert lines_of_luck(table.player, table.campaign) == {"Patience": 2}
    assert " open>" not in table.gm.get("luck", table.campaign).text


@pytest.mark.parametrize("open_rolls", [True, False])
def test_luck_counts_copies_with_their_original(table, open_rolls):
    table.configure(open_rolls=open_rolls)
    for npc in [table.npc, *editing.copy_npc(table.gm.member, table.npc, 2, on_stage=True)]:
        table.roll(2, 3, who=npc)
    table.campaign.characters.filter(pk=table.npc.pk).update(name="The duke")
    assert lines_of_luck(table.gm, table.campaign) == {"The duke": 3}
    assert lines_of_luck(table.player, table.campaign) == ({"Ogre": 2} if open_rolls else {})


def test_luck_says_how_many_npcs_it_has_no_room_for(table, monkeypatch):
    monkeypatch.setattr(luck, "MOST_NPCS", 1)
    table.roll(2, 3, who=table.npc)
    table.roll(2, 3, who=CharacterFactory(member=table.gm.member, text="Imp\nSly 2", npc=True))
    assert "no room for 1 more" in table.gm.reads("luck", table.campaign)
