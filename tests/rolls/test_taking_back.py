"""Taking a change back leaves a pool where it would be had that change never been made."""

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.actions import points, scenes
from characters.models import Campaign, LedgerEntry, Pool
from rolls.actions import harm
from rolls.actions.rulings import void_roll
from rolls.visibility import Viewer
from tests.cast import assert_ledgers_balance, export_campaign
from tests.rolls.test_harm import balances, foe


def struck(table, npc, *amounts):
    rolls = [table.roll(at=npc.pk) for _ in amounts]
    for roll, amount in zip(rolls, amounts, strict=True):
        harm.apply_harm(table.gm.member, roll, amount)
    return rolls


@pytest.mark.parametrize(
    ("pool", "amounts", "stands", "voided"),
    [
        ("Wounds 1/3", [11], 3, 1),
        ("Hit Points 10/10", [4], 6, 10),
        ("Wounds 0/5", [3, -3, 2], 2, 2),
        ("Wounds 0/5", [4, 3], 5, 3),
        ("Wounds 0/5", [5, 2], 5, 2),
    ],
)
@pytest.mark.parametrize("is_moved", [False, True], ids=["here", "from a file"])
def test_the_first_hit_is_voided(table, pool, amounts, stands, voided, is_moved):
    npc = foe(table, pool)
    first = struck(table, npc, *amounts)[0]
    if is_moved:
        table.gm.api("POST", "/campaigns/import", export_campaign(table.campaign))
        first = Campaign.objects.latest("pk").rolls.earliest("position")
    assert balances(first.at) == [stands]
    table.gm.api("POST", f"/rolls/{first.pk}/void", {})
    assert balances(first.at) == [voided]


MOVES = st.one_of(
    st.tuples(st.sampled_from(["hit", "tap"]), st.integers(-6, 6).filter(bool)),
    st.tuples(st.just("type"), st.integers(0, 6)),
    st.tuples(st.sampled_from(["undo", "void"]), st.integers(0, 9)),
)


@pytest.mark.parametrize(("line", "start", "way"), [("Wounds 1/5", 1, 1), ("HP 5/5", 5, -1)])
def test_any_run_of_changes_agrees_with_a_plain_replay(table, line, start, way):
    gm, npc = table.gm.member, foe(table, line)

    def replayed(changes):
        balance = start
        for kind, amount, *_ in changes:
            balance = min(max(amount if kind == "type" else balance + amount, 0), 5)
        return balance

    @settings(max_examples=30)
    @given(st.lists(MOVES, min_size=4, max_size=10))
    def play(moves):
        changes = []
        with transaction.atomic():
            for kind, number in moves:
                pool, roll = npc.pools.get(harm=True), None
                if kind == "hit":
                    roll = table.roll(at=npc.pk)
                    lines = harm.apply_harm(gm, roll, number).lines
                    changes.append((kind, number * way, lines, roll))
                elif kind == "tap" or (kind == "type" and number != pool.balance):
                    report = points.adjust_pool(
                        gm, pool, number, is_balance=kind == "type", clamp=True
                    )
                    changes.append((kind, number, report.lines, roll))
                elif kind != "type" and changes:
                    *_, lines, roll = changes.pop(number % len(changes))
                    before = pool.entries.count()
                    if roll and kind == "void":
                        void_roll(gm, roll)
                    else:
                        harm.undo_changes(gm, [one.pk for one in lines])
                    assert pool.entries.count() - before == (replayed(changes) != pool.balance)
                assert balances(npc) == [replayed(changes)]
            assert_ledgers_balance()
            transaction.set_rollback(True)

    play()


def test_a_line_that_does_not_say_what_was_asked_counts_as_what_it_moved(table):
    npc = foe(table, "Wounds 0/5")
    first, _ = struck(table, npc, 4, 3)
    LedgerEntry.objects.update(asked=None)
    void_roll(table.gm.member, first)
    assert balances(npc) == [1]


def test_a_new_maximum_does_not_wake_what_the_old_one_stopped(table):
    npc = foe(table, "Wounds 0/5")
    struck(table, npc, 4, 3)
    Pool.objects.filter(character=npc, harm=True).update(maximum=10)
    void_roll(table.gm.member, struck(table, npc, 1)[0])
    assert balances(npc) == [5]


@pytest.mark.parametrize(("amounts", "falls"), [([4, 3], 0), ([5, 5], 1), ([5, 2], 0), ([1, 5], 1)])
def test_a_fall_stands_only_if_it_would_still_have_happened(table, amounts, falls):
    scenes.start_scene(table.gm.member)
    void_roll(table.gm.member, struck(table, foe(table, "Wounds 0/5"), *amounts)[0])
    assert Viewer.of(table.gm.member).falls().count() == falls
