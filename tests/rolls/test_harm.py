"""Applying harm, and undoing a change."""

import re

import pytest

from characters.actions.stage import set_on_stage
from characters.models import LedgerEntry
from rolls.actions import harm
from rolls.actions.rulings import void_roll
from tests.cast import assert_ledgers_balance, text_of, undo_in, url
from tests.factories import CharacterFactory


def foe(table, pools="Wounds 0/3", name="Raider"):
    text = f"{name}\nAttack 3, Defence 2\n{pools}"
    return CharacterFactory(member=table.gm.member, text=text, on_stage=True)


def apply(person, roll, amount, key="", **body):
    return person.api(
        "POST", f"/rolls/{roll.pk}/apply", {"amount": amount} | body, {"Idempotency-Key": key}
    )


def balances(character):
    return [pool.balance for pool in character.pools.filter(built_in=False)]


@pytest.mark.parametrize(
    ("pool", "amount", "becomes", "voided"),
    [
        ("Wounds 1/3", 11, 3, 1),
        ("Hit Points 10/10", 4, 6, 10),
        ("Hit Points 6/10", -9, 10, 6),
        ("Wounds 3/3 counts up", 1, 3, 3),
        ("Wounds 0", 40, 40, 0),
    ],
)
def test_harm_stops_at_the_bad_end_and_a_void_takes_back_what_moved(
    table, pool, amount, becomes, voided
):
    npc = foe(table, pool)
    roll = table.roll(at=npc.pk)
    assert apply(table.gm, roll, amount).json()["pools"][2]["balance"] == becomes
    void_roll(table.gm.member, roll)
    assert (balances(npc), apply(table.gm, roll, 1).status_code) == ([voided], 409)
    assert_ledgers_balance()


def test_a_void_takes_back_the_sum_and_leaves_nothing_to_undo(table):
    npc = foe(table)
    mixed, healed = (table.roll(at=npc.pk) for _ in "12")
    for roll, amount in ((mixed, 2), (mixed, -2), (healed, 2)):
        apply(table.gm, roll, amount)
    for roll, wounds in ((healed, 0), (mixed, 3)):
        table.gm.tap("adjust-pool", npc.pools.last(), entry=wounds)
        void_roll(table.gm.member, roll)
        assert (balances(npc), "applied +" in table.gm.reads("log", table.campaign)) == (
            [wounds],
            roll == healed,
        )
    harm.undo_changes(
        table.gm.member, LedgerEntry.objects.exclude(events=None).values_list("pk", flat=True)
    )
    assert balances(npc) == [3]


def test_a_card_offers_one_the_level_or_the_total(dicex):
    npc = foe(dicex)
    dicex.roll(1, 1, 2, defender=npc.pk)
    dicex.gm.api(
        "POST", f"/campaigns/{dicex.campaign.pk}/dice", {"dice": "1d2+5", "at": str(npc.pk)}
    )
    total = dicex.campaign.rolls.latest("position").result
    dicex.roll(6, who=npc, at=dicex.hero.pk, difficulty=2)

    def offers(person):
        dialogs = (text_of(person.opens(roll)) for roll in dicex.campaign.rolls.order_by("-pk"))
        return re.findall(r"Apply (\d+ to \w+)", " ".join(dialogs))

    at_the_npc = ["1 to Raider", f"{total} to Raider", "1 to Raider", "3 to Raider"]
    assert offers(dicex.gm) == ["1 to Ilse", "4 to Ilse", *at_the_npc]
    # The level of an NPC's roll is hidden from her player.
    assert (offers(dicex.player), offers(dicex.other)) == (["1 to Ilse"], [])


def test_a_foes_success_is_no_good_news(table):
    table.configure(open_rolls=True)
    set_on_stage(table.gm.member, table.npc, True)
    for faces in ((1, 2), (1, 5), (4, 5)):
        roll = table.roll(*faces, who=table.npc)
        assert "first-success" not in table.player.get("roll", roll).text
    page = table.player.get("log", table.campaign).text
    assert re.findall(r'class="verdict (\w+)', page) == ["missed", "harm", "harm"]


def test_two_people_do_not_apply_one_hit_twice(table):
    roll = table.roll(1, 2, who=table.npc, at=table.hero.pk)
    first, second = (person.tap("apply", roll, amount=1) for person in (table.gm, table.player))
    assert (first.status_code, second.text) == (
        200,
        "Already applied to Wren: +1 Wounds. Nothing was added.",
    )
    assert "Applied +1 Wounds" in table.player.reads("roll", roll)
    assert (
        f'href="{url("roll", roll)}">Harm from an NPC'
        in table.player.get("ledger", table.hero).text
    )
    table.player.tap("apply", roll, amount=1, seen="+1 Wounds")
    assert balances(table.hero) == [3]
    table.player.tap("take-back", roll)
    assert (balances(table.hero), "Apply 1" in table.gm.reads("roll", roll)) == ([1], True)


def test_the_api_applies_once_for_a_key_and_says_what_is_wrong(table):
    npc = foe(table)
    roll = table.roll(at=npc.pk)
    statuses = [apply(table.gm, roll, amount, "k").status_code for amount in (1, 1, 2)]
    assert (statuses, balances(npc)) == ([200, 200, 409], [1])
    refused = [
        apply(table.gm, roll, 0),
        apply(table.gm, roll, 1, pool="Karma"),
        apply(table.gm, roll, 1, pool="Luck"),
        apply(table.gm, table.roll(), 1),
        apply(table.player, roll, 1),
    ]
    assert [reply.status_code for reply in refused] == [422, 422, 422, 409, 403]
    # A sheet with no harm pool gets the campaign's.
    assert apply(table.gm, table.roll(at=table.friend.pk), 1).status_code == 200
    assert table.balance("Wounds", table.friend) == 1


def test_a_secret_roll_keeps_its_aim_from_the_player_who_is_aimed_at(table):
    aimed, unaimed = (
        table.roll(who=table.friend, visibility="private", at=at) for at in (table.hero.pk, None)
    )
    assert apply(table.player, aimed, 1).text == apply(table.player, unaimed, 1).text
    apply(table.gm, aimed, 1)
    ledger = table.player.get("ledger", table.hero)
    assert ("Harm" in text_of(ledger), re.search("Anselm|/rolls/", ledger.text)) == (True, None)


def test_an_undo_takes_back_what_was_really_applied_once(table):
    npc = foe(table, "Hit Points 2/3")
    ticked = {"characters": [table.hero.pk, table.friend.pk, npc.pk], "amount": 5}
    told = table.gm.tap("change-pools", table.campaign, **ticked)
    assert (balances(table.hero), balances(npc)) == ([3], [0])
    assert "Wren: +2 Wounds, which is all the pool allowed. Now 3/3. Anselm: +5" in text_of(told)
    # A player takes back only what was done to their own.
    table.other.client.post(undo_in(told))
    assert (balances(table.hero), balances(table.friend), balances(npc)) == ([3], [0], [0])
    for _ in "12":
        table.gm.client.post(undo_in(told))
        assert (balances(table.hero), balances(npc)) == ([1], [2])
    assert [line.amount for line in npc.pools.get(built_in=False).entries.all()] == [2, -2, 2]
    named = table.gm.tap("change-pools", table.campaign, pool="Wounds", **ticked)
    assert text_of(named).strip().startswith("Raider has no Wounds. Wren: +2 Wounds")


def test_a_void_does_not_take_back_what_was_undone(table):
    roll = table.roll(who=table.npc, at=table.hero.pk)
    for _ in "12":
        apply(table.gm, roll, 1)
    harm.undo_changes(table.player.member, [LedgerEntry.objects.first().pk])
    assert "Applied +1 Wounds" in table.gm.reads("roll", roll)
    void_roll(table.gm.member, roll)
    assert balances(table.hero) == [1]


def test_only_a_gm_undoes_an_award_and_nobody_what_the_rules_paid(table):
    table.gm.tap(
        "award", table.campaign, characters=table.hero.pk, pool="Karma", amount=2, reason="A"
    )
    table.roll(3, 3)
    lines = {
        "line": list(LedgerEntry.objects.filter(pool__name="Karma").values_list("pk", flat=True))
    }
    path, before = url("undo-changes", table.campaign), table.balance()
    assert table.player.client.post(path, query_params=lines).status_code == 403
    table.gm.client.post(path, query_params=lines)
    assert table.balance() == before - 2


def test_the_api_clamps_only_when_asked(table):
    path, body = f"/characters/{table.hero.pk}/pools", {"name": "Wounds", "change": 11}
    statuses = [
        table.player.api("POST", path, body | more).status_code for more in ({}, {"clamp": True})
    ]
    assert (statuses, balances(table.hero)) == ([409, 200], [3])
