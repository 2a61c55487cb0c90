"""Targets, applying harm, undoing a change, and the way that a pool counts."""

import json
import re
from importlib import import_module

import pytest
from django.apps import apps

from characters.actions import scenes
from characters.actions.editing import Cast, copy_npc
from characters.actions.stage import clear_away, make_npc, set_on_stage
from characters.actions.tags import set_tag
from characters.history import read_sheet
from characters.models import Character, LedgerEntry, Pool
from characters.paste.writer import sheet_text
from characters.sheet import TagRow
from rolls.actions import harm, removal, targets
from rolls.actions.rulings import void_roll
from rolls.archive.export import export_campaign
from rolls.discord.messages import next_message
from rolls.models import Roll
from tests.cast import Table, assert_ledgers_balance, text_of, url, version_needed
from tests.factories import make_character
from tests.rolls.test_files import without_the_mark


def foe(table, pools="Wounds 0/3", name="Raider"):
    npc = make_character(table.gm.member, f"{name}\nAttack 3, Defence 2\n{pools}", Cast.NPC)
    set_on_stage(table.gm.member, npc, True)
    return npc


def apply(person, roll, amount, key="", **body):
    return person.api(
        "POST", f"/rolls/{roll.pk}/apply", {"amount": amount} | body, {"Idempotency-Key": key}
    )


def balances(character):
    return [pool.balance for pool in character.pools.filter(built_in=False)]


def target(person, character):
    return re.search(r"Target for \w+: (\w+)", person.reads("sheet", character))[1]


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


@pytest.mark.parametrize("system", ["five-by-five", "five-by-five-ranked", "dicex", "rollover"])
def test_aiming_changes_no_number_in_any_system(db, system, monkeypatch):
    monkeypatch.setattr("tests.cast.FIVE_BY_FIVE", ["Wren\nAttack 4\nWounds 0/3"] * 3)
    table = Table(system)
    npc, path = foe(table), f"/characters/{table.hero.pk}/rolls"
    body = {"trait": "Attack", "faces": [2, 3, 4][: 2 if table.campaign.game.points else 3]}
    plain, aimed = (
        table.player.api("POST", path, body | at).json() for at in ({}, {"at": str(npc.pk)})
    )
    assert {name for name in plain if plain[name] != aimed[name]} == {"id", "time", "at_name"}
    assert "→ Raider" in table.other.reads("log", table.campaign)
    assert "→ Raider" in next_message(table.campaign.pk, 0, 999)[0]


def test_a_player_cannot_tell_an_npc_off_stage_from_nobody(table):
    path = f"/campaigns/{table.campaign.pk}/dice"
    hidden, absent = (
        table.player.api("POST", path, {"dice": "d6", "at": str(pk)}) for pk in (table.npc.pk, 999)
    )
    assert (hidden.status_code, hidden.text) == (409, absent.text)
    assert "Ogre" not in table.player.reads("aim", table.hero)
    assert table.player.tap("aim", table.hero, at=table.npc.pk).status_code == 409
    assert (
        table.gm.api("POST", path, {"dice": "d6", "at": str(table.npc.pk)}).json()["at_name"]
        == "An NPC"
    )
    own = {"trait": "Nimble", "at": str(table.hero.pk)}
    assert table.player.api("POST", f"/characters/{table.hero.pk}/rolls", own).status_code == 409


def test_only_the_stat_that_attacks_is_rolled_against_the_target(dicex):
    npc = foe(dicex)
    dicex.configure(open_rolls=True)
    dicex.player.tap("aim", dicex.hero, at=npc.pk)

    def rolled(trait, **order):
        roll = dicex.roll(trait=trait, aim=npc.pk, **order)
        return roll.at_name, roll.defender_name, roll.target

    assert re.search(
        r"Attack 10 3D6\+1 100% Roll Defence 9 3D6 Roll Wits 2 1D3 Sec",
        dicex.player.reads("sheet", dicex.hero),
    )
    assert rolled("Attack") == ("Raider", "Raider", 2)
    assert rolled("Wits") == ("Raider", "", None)
    assert rolled("Attack", difficulty=7) == ("Raider", "", 7)
    dicex.player.tap("aim", dicex.hero, at=npc.pk, attack_stat=dicex.hero.rows.get(name="Wits").pk)
    assert (rolled("Wits")[2], rolled("Attack")[2]) == (2, None)


@pytest.mark.parametrize("show_harm", [False, True])
def test_a_target_stays_until_it_is_down_for_those_who_may_know(table, show_harm):
    table.configure(show_harm=show_harm)
    npc, ally = foe(table, "Wounds 0/3, Mana 1/1"), foe(table, name="Ally")
    for one in (table.hero, ally):
        targets.aim(table.gm.member, one, npc.pk)

    def shown():
        return target(table.player, table.hero), target(table.gm, ally)

    roll = table.roll(aim=npc.pk)
    apply(table.gm, roll, 2)
    apply(table.gm, roll, 1, pool="mana")
    table.roll()
    assert (shown(), balances(npc)) == (("Raider", "Raider"), [2, 0])
    apply(table.gm, roll, 1)
    assert shown() == ("nobody" if show_harm else "Raider", "nobody")
    assert "Target for Ally: nobody" in table.gm.reads("screen", table.campaign)
    targets.aim(table.gm.member, ally, npc.pk)
    assert shown()[1] == "Raider"
    harm.undo_changes(table.gm.member, [LedgerEntry.objects.first().pk])
    assert shown() == ("Raider", "Raider")
    set_on_stage(table.gm.member, npc, False)
    late = table.player.tap(
        "make-roll", table.hero, test="unskilled", visibility="public", aim=npc.pk
    )
    assert (late.text, shown()) == ("That target is not on stage.", ("nobody", "nobody"))


def test_a_sheet_with_no_stat_called_attack_is_asked_which_attacks(dicex):
    npc, kit = foe(dicex), make_character(dicex.player.member, "Kit\nPerception 5, Sword 8")
    assert "Choose a stat" in dicex.player.reads("aim", kit)
    assert dicex.roll(who=kit, aim=npc.pk).target is None
    dicex.roll(who=kit, trait="Sword", defender=npc.pk)
    dicex.roll(trait="Wits", defender=npc.pk)
    Character.objects.update(attack_stat=None)
    import_module("rolls.migrations.0008_defenders_are_targets").keep_the_stat_that_attacked(
        apps, None
    )
    for who, stats in ((kit, ("Sword", "Perception")), (dicex.hero, ("Attack", "Wits"))):
        assert [dicex.roll(who=who, trait=stat, aim=npc.pk).target for stat in stats] == [2, None]


def test_a_void_takes_back_the_sum_and_leaves_nothing_to_undo(table):
    npc = foe(table)
    mixed, healed = (table.roll(at=npc.pk) for _ in "12")
    for roll, amount in ((mixed, 2), (mixed, -2), (healed, 2)):
        apply(table.gm, roll, amount)
    for roll, wounds in ((healed, 0), (mixed, 3)):
        table.gm.tap("adjust-pool", npc.pools.last(), entry=wounds)
        void_roll(table.gm.member, roll)
        assert (balances(npc), "Applied +" in table.gm.reads("log", table.campaign)) == (
            [wounds],
            roll == healed,
        )
    harm.undo_changes(
        table.gm.member, LedgerEntry.objects.exclude(events=None).values_list("pk", flat=True)
    )
    assert balances(npc) == [3]


def test_a_file_keeps_the_target_of_an_attack_through_a_swap_of_names(dicex):
    first, second = foe(dicex), foe(dicex, name="Other")
    dicex.roll(defender=first.pk)
    for npc, name in ((first, "Boss"), (second, "Raider")):
        Character.objects.filter(pk=npc.pk).update(name=name)
    copy = dicex.gm.api("POST", "/campaigns/import", export_campaign(dicex.campaign)).json()
    assert Roll.objects.get(campaign=copy["id"]).at.name == "Boss"


def test_a_card_offers_one_the_level_or_the_total(dicex):
    npc = foe(dicex)
    dicex.roll(1, 1, 2, defender=npc.pk)
    dicex.gm.api(
        "POST", f"/campaigns/{dicex.campaign.pk}/dice", {"dice": "1d2+5", "at": str(npc.pk)}
    )
    total = dicex.campaign.rolls.latest("position").result
    dicex.roll(6, who=npc, at=dicex.hero.pk, difficulty=2)

    def offers(person):
        return re.findall(r"Apply (\d+ to \w+)", person.reads("log", dicex.campaign))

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
    assert re.findall(r'class="result (\w+)', page) == ["missed", "harm", "harm"]


def test_two_people_do_not_apply_one_hit_twice(table):
    roll = table.roll(who=table.npc, at=table.hero.pk)
    first, second = (person.tap("apply", roll, amount=1) for person in (table.gm, table.player))
    assert (first.status_code, second.text) == (
        204,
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
        apply(table.gm, table.roll(at=table.friend.pk), 1),
        apply(table.player, roll, 1),
    ]
    assert [reply.status_code for reply in refused] == [422, 422, 422, 409, 409, 403]


def test_a_secret_roll_keeps_its_target_from_the_targets_player(table):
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
    told = json.loads(table.gm.tap("change-pools", table.campaign, **ticked)["HX-Trigger"])[
        "changed"
    ]
    assert (balances(table.hero), balances(npc)) == ([3], [0])
    assert told["notice"].startswith("Anselm has no pool. Wren: +2 Wounds")
    table.other.client.post(told["undo"])
    assert (balances(table.hero), balances(npc)) == ([3], [0])
    for _ in "12":
        table.gm.client.post(told["undo"])
        assert (balances(table.hero), balances(npc)) == ([1], [2])
    assert [line.amount for line in npc.pools.get(built_in=False).entries.all()] == [2, -2, 2]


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


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("Wounds 0/5", "up"),
        ("Wounds 2/4", "up"),
        ("Wounds 3/5", "down"),
        ("Pools: Arrows 12", "down"),
        ("Wounds 3/3 counts up", "up"),
        ("Wounds: 3/3, Counts Up.", "up"),
        ("Vigour 1/10 (counts down)", "down"),
        ("- **Vigour** (0/300): counting down", "down"),
        ("Wounds 0/5, Mana 0/4 (counts down)", "down"),
        ("Doom 3 - counts up", "up"),
    ],
)
def test_the_way_that_a_pool_counts_is_kept_by_text_file_and_copy(table, line, counts):
    npc, game = foe(table, line), table.campaign.game
    table.gm.api(
        "POST", f"/campaigns/{table.campaign.pk}/characters", table.gm.get("download", npc).text
    )
    make_character(table.gm.member, sheet_text(game, read_sheet(npc)), Cast.NPC)
    copy_npc(table.gm.member, npc, 1)
    raiders = table.campaign.characters.filter(name__startswith="Raider")
    assert [one.pools.last().counts for one in raiders] == [counts] * 4


def test_a_file_says_how_a_pool_counts_only_where_the_guess_is_wrong(table):
    def written():
        file = json.loads(table.player.get("download", table.hero).text)
        return file["version"], file["pools"][2].get("counts")

    assert written() == (1, None)
    table.player.tap("adjust-pool", table.hero.pools.last(), entry="3")
    assert written() == (3, "up")
    assert table.other.api("GET", f"/characters/{table.hero.pk}").json()["version"] == 1
    # The campaign's file has the ledger to guess from.
    file = export_campaign(table.campaign)
    assert version_needed(table.campaign) == 1
    table.gm.api("POST", "/campaigns/import", file)
    assert Pool.objects.filter(name="Wounds").latest("pk").counts == "up"


def test_old_pools_count_as_their_marks_did(table):
    npc = foe(table, "Pools: Wounds 2/4, Health 3/5, Arrows 1, Doom 0")
    table.gm.tap("adjust-pool", npc.pools.get(name="Health"), entry="0")
    table.gm.tap("adjust-pool", npc.pools.get(name="Wounds"), entry="4")
    Pool.objects.update(counts="up")
    import_module("characters.migrations.0010_the_way_pools_count").store_how_pools_count(
        apps, None
    )
    assert [(pool.counts, pool.limit) for pool in npc.pools.filter(built_in=False)] == [
        ("up", "full"),
        ("down", "empty"),
        ("down", ""),
        ("up", ""),
    ]


@pytest.fixture
def played(dicex):
    """A scene that has ended, and one that is running, with all that a file must hold of them."""
    gm, npc = dicex.gm.member, foe(dicex, "Wounds 2/3 counts up")
    scenes.start_scene(gm, "First")
    dicex.roll(defender=npc.pk)
    scenes.end_scene(gm)
    scenes.start_scene(gm, "Second")
    for until in (1, 2, "scene"):
        set_tag(gm, [dicex.hero], TagRow(name=f"To {until}", modifier=1, use="always", until=until))
    hit = dicex.roll(who=npc, at=dicex.hero.pk)
    for amount in (3, 2):
        harm.apply_harm(gm, hit, amount)
    harm.undo_changes(gm, [LedgerEntry.objects.first().pk])
    scenes.go_to_round(gm, 2)
    for who in (dicex.hero, dicex.friend, npc):
        scenes.set_acted(gm, who, who == dicex.friend)
    dicex.roll(defender=npc.pk)
    dicex.roll(who=npc)
    scenes.set_acted(gm, npc, False)
    return dicex


def test_scenes_and_harm_go_into_the_campaign_file(played):
    file = export_campaign(played.campaign)
    copy = played.gm.api("POST", "/campaigns/import", file).json()["id"]
    campaign = played.gm.user.memberships.get(campaign=copy).campaign
    assert json.loads(file)["version"] == 3
    assert without_the_mark(export_campaign(campaign)) == without_the_mark(file)
    ilse, marlo, *_ = campaign.characters.all()
    path = f"/campaigns/{copy}/scene"
    assert played.gm.api("GET", path).json()["acted"] == [str(ilse.pk), str(marlo.pk)]
    assert list(campaign.rolls.order_by("position").values_list("opens_round", flat=True)) == [
        True,
        True,
        True,
        False,
    ]
    played.gm.api("PATCH", path, {"round": 1})
    played.gm.api("POST", f"/rolls/{campaign.rolls.exclude(applied='').get().pk}/void")
    assert (ilse.tags.count(), balances(ilse)) == (3, [0])
    removal.purge_campaign(campaign)
    assert_ledgers_balance()


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("scenes.0.ended_at", None, "only the last"),
        ("scenes.1.ticks.0.character", 9, "no such character"),
        ("scenes.1.round", 3, "time of its tag"),
        ("rolls.1.at", 9, "no such target"),
        ("rolls.1.at", 1, "not for a pool of its target"),
        ("rolls.1.scene", 2, "no such scene"),
        ("rolls.1.scene", None, "needs a scene"),
    ],
)
def test_a_file_with_scenes_must_agree_with_itself(played, path, value, message):
    file = place = json.loads(export_campaign(played.campaign))
    *steps, last = (int(step) if step.isdecimal() else step for step in path.split("."))
    for step in steps:
        place = place[step]
    place[last] = value
    reply = played.gm.api("POST", "/campaigns/import", file)
    assert (reply.status_code, message in reply.text) == (422, True)


@pytest.mark.parametrize(
    ("name", "copies"),
    [
        ("Kobold-1", ["Kobold-2", "Kobold-3"]),
        ("Kobold #1", ["Kobold #2", "Kobold #3"]),
        ("Kobold (2)", ["Kobold (3)", "Kobold (4)"]),
        ("Kobold1", ["Kobold2", "Kobold3"]),
        ("R2-D2", ["R2-D2 2", "R2-D2 3"]),
        ("K" * 80, ["K" * 78 + " 2", "K" * 78 + " 3"]),
    ],
)
def test_copies_go_on_from_the_number(table, name, copies):
    table.campaign.characters.filter(npc=True).update(name=name)
    assert list(map(str, copy_npc(table.gm.member, table.npc, 2))) == copies


def test_copies_differ_in_colour_however_the_others_are_used(table):
    for copy in copy_npc(table.gm.member, table.npc, 20):
        Character.objects.filter(pk=copy.pk).update(colour=3 + copy.pk % 9)
    first = foe(table, name="Kobold-1")
    assert len({one.colour for one in [first, *copy_npc(table.gm.member, first, 5)]}) == 6


def test_the_split_page_has_the_odds_of_the_roll(dicex):
    tag = TagRow(name="Rage", modifier=4, use="always")
    set_tag(dicex.gm.member, [dicex.friend], tag)
    shown = re.search(r"Attack 7 hits 9: ([\d.]+)%", dicex.player.reads("split", dicex.hero))[1]
    assert float(shown) == round(
        100 * dicex.roll(who=dicex.friend, defender=dicex.hero.pk).chance, 1
    )


def test_a_cleared_foe_leaves_the_stage_and_its_share(dicex):
    npc = foe(dicex)
    dicex.player.post("split", dicex.hero, **{f"share-{npc.pk}": 9})
    clear_away(dicex.gm.member, [npc])
    assert not Character.objects.get(pk=npc.pk).on_stage
    assert dicex.roll(who=dicex.friend, defender=dicex.hero.pk).target == 9


def test_roll_again_leaves_off_a_tag_that_was_turned_off(table):
    for name in ("Lame", "Cold"):
        set_tag(table.gm.member, [table.hero], TagRow(name=name, modifier=-1, use="always"))
    first = table.roll(tags=["Cold"])
    set_tag(table.gm.member, [table.hero], TagRow(name="Wet", modifier=-1, use="always"))
    assert "Roll again: Nimble, without Lame" in table.player.reads("sheet", table.hero)
    table.player.tap("make-roll", table.hero, again=first.pk, visibility="public")
    assert [tag["name"] for tag in table.hero.rolls.latest("position").tags] == ["Cold", "Wet"]


@pytest.mark.parametrize("on_stage", [False, True])
def test_a_search_does_not_tie_a_former_player_character_to_its_new_name(table, on_stage):
    table.roll(who=table.friend)
    make_npc(table.gm.member, table.friend)
    Character.objects.filter(pk=table.friend.pk).update(name="The Duke", on_stage=on_stage)

    def found(person, query):
        reply = person.api("GET", f"/campaigns/{table.campaign.pk}/rolls?{query}")
        return len(reply.json().get("items", []))

    queries = ("q=duke", f"character={table.friend.pk}", "q=anselm")
    assert [found(table.player, query) for query in queries] == [0, 0, 1]
    assert [found(table.gm, query) for query in queries] == [1, 1, 1]
