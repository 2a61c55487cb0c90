import pytest

from characters.actions.points import change_pools
from rolls.models import GameSession
from tests.cast import text_of
from tests.factories import make_character


def test_the_recap(evening):
    evening.hero.rows.filter(name="Nimble").update(name="Quick")
    page = evening.gm.reads("recap", evening.campaign, secrets=1)
    assert (
        "Wren Pat secret 3 rolls 1 critical, 1 fumble, 1 Karma rescue. "
        "Used most: Quick ×2, Mighty ×1 Never used: Sharp-eyed"
    ) in page
    assert "Wren At the start 5 Earned +1 From GMs 0 Spent 2 Left 4" in page
    theirs = evening.other.get("recap", evening.campaign, secrets=1)
    assert "3 rolls 1 fumble, 1 Karma rescue, 1 secret roll" in text_of(theirs)
    assert [a.pool.character for a in theirs.context["recap"].accounts] == [evening.friend]


def test_a_sessions_recap_carries_karma_over_and_says_who_was_left_out(evening, wait):
    wait(days=7)
    change_pools(evening.gm.member, [evening.hero], "Karma", 2, "Brought snacks")
    roll = evening.roll(1, 1)
    page = evening.gm.reads("recap", evening.campaign, secrets=1, session=roll.session_id)
    assert "Left out: Anselm" in page
    assert "Wren At the start 4 Earned +1 From GMs +2 Spent 0 Left 7" in page
    earlier = evening.gm.reads(
        "recap", evening.campaign, secrets=1, session=GameSession.objects.last().pk
    )
    assert "At the start 5 Earned +1 From GMs 0 Spent 2 Left 4" in earlier
    lines = evening.player.get("ledger", evening.hero, session=roll.session_id).context["lines"]
    assert [line.roll_id for line in lines] == [roll.pk, roll.pk, None]


def test_luck_counts_successes_before_karma_with_real_dice_apart(evening):
    table, wren, _ = evening.gm.get("luck", evening.campaign).context["lucks"]
    assert (wren.server.tests, wren.server.successes) == (3, 1)
    assert wren.server.expected == pytest.approx((16 + 16 + 18) / 36)
    assert list(wren.server.face_counts[0].counts.values()) == [1, 3, 1, 1, 0, 0]
    assert (table.real.tests, table.real.successes) == (1, 1)
    page = evening.gm.reads("luck", evening.campaign)
    assert "Too few rolls to say. 1 success in 3 tests, where 1.4 were expected." in page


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
    make_character(table.other.member, "Newcomer\nTall 2")
    assert "Newcomer" not in table.gm.reads("recap", table.campaign, session=session.pk)
    assert "Left out: Anselm and Newcomer" in table.gm.reads("recap-markdown", table.campaign)
