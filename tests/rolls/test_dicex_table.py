import re

import pytest

from characters.actions.scenes import end_scene, start_scene
from characters.actions.stage import set_on_stage
from rolls.actions.sessions import start_session
from tests.cast import Table, text_of
from tests.characters.test_sheets import as_opened, typed


@pytest.fixture
def fight(dicex):
    set_on_stage(dicex.gm.member, dicex.npc, True)
    return dicex


def split(table, person, defender, **shares):
    data = {f"share-{getattr(table, name).pk}": share for name, share in shares.items()}
    return person.post("split", defender, **data)


def faced(table, attacker):
    return table.roll(who=attacker, defender=table.npc.pk).target


@pytest.mark.parametrize("system", ["dicex", "rollover"])
def test_nothing_of_karma_or_trouble_is_on_show(db, system, admin_client):
    table = Table(system)
    roll = table.roll(3, 3, 3, difficulty=9)
    pages = [("sheet", table.hero), ("edit", table.hero), ("print", table.hero), ("roll", roll)]
    routes = ("build", "screen", "settings", "recap", "luck", "log")
    texts = [table.gm.reads(*page) for page in pages + [(r, table.campaign) for r in routes]]
    texts.append(text_of(admin_client.get(f"/admin/characters/character/{table.hero.pk}/change/")))
    for text in texts:
        assert not re.findall(".{,40}(?:Karma|Trouble|Advancement|Skill)", text)


def test_buttons_show_the_dice_and_then_the_chance(dicex):
    def buttons(**choice):
        return dicex.other.reads("sheet-feed", dicex.friend, visibility="public", **choice)

    assert "Roll Attack 7 3D6 Roll" in buttons(modifier=2)
    assert "Roll Attack 7 3D6+1 50%" in buttons(modifier=3, difficulty=12)
    assert "Difficulty: Use a whole number from 0 to 999." in buttons(difficulty=1000)


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ({"faces": "3", "difficulty": 1}, "= 3 Success by 2 needed 1 or more"),
        ({"faces": "1", "modifier": -1, "difficulty": 4}, "− 1 = 0 Failure by 4"),
        ({"modifier": -9}, "= 0"),
        ({"faces": "4"}, "A D3 shows 1 to 3"),
        ({"modifier": 100}, "from -99 to 99"),
        ({"test": "unskilled"}, "no Unskilled test"),
    ],
)
def test_rolling_small_stats_with_real_dice(dicex, data, shown):
    wits = dicex.hero.rows.get(name="Wits").pk
    response = dicex.player.tap("make-roll", dicex.hero, trait=wits, visibility="public", **data)
    assert shown in text_of(response)


def test_an_attack_faces_the_defence_and_the_log_says_whom(fight):
    attack = fight.roll(4, 4, 4, defender=fight.friend.pk)
    assert (attack.target, faced(fight, fight.hero)) == (10, 12)
    log = fight.player.reads("log", fight.campaign)
    assert "Ilse → Guard" in log
    assert "Ilse → Marlo Attack 10 · 4 + 4 + 4 + 1 = 13 Hits by 3" in log
    assert "Hits by 3 needed 10 or more" in text_of(fight.player.opens(attack))


def test_an_npc_off_stage_cannot_be_attacked(dicex):
    data = {"trait": dicex.hero.rows.first().pk, "defender": dicex.npc.pk, "visibility": "public"}
    assert dicex.player.tap("make-roll", dicex.hero, **data).status_code == 409


def test_a_split(fight):
    assert "come to 13" in text_of(split(fight, fight.gm, fight.npc, hero=7, friend=6))
    split(fight, fight.gm, fight.npc, hero=7)
    assert (faced(fight, fight.hero), faced(fight, fight.friend)) == (7, 0)
    assert "7 against Ilse" in fight.gm.reads("sheet", fight.npc)
    fight.gm.post("split", fight.npc, clear="")
    assert faced(fight, fight.friend) == 12


def test_an_attacker_sees_the_split_and_cannot_change_it(fight):
    split(fight, fight.other, fight.friend, hero=6)
    for route in ("sheet", "sheet-feed"):
        page = fight.player.reads(route, fight.friend)
        assert "6 against Ilse" in page
        assert "Split Defence" not in page


def test_the_form_shows_chances_only_where_they_may_be_known(fight):
    shares = {f"share-{fight.hero.pk}": 6, f"share-{fight.npc.pk}": 4}
    page = fight.other.dialog("split-chances", fight.friend, **shares)
    assert "Attack 10 hits 6: 98.1%" in page
    assert "Faces 4; the chance is hidden" in page
    assert not fight.friend.shares.exists()


def edit_stat(table, name, **changes):
    form = as_opened(table.npc)
    form["traits"] = [row | changes if row["name"] == name else row for row in form["traits"]]
    assert table.gm.post("edit", table.npc, **typed(**form)).status_code == 302


@pytest.mark.parametrize(
    ("event", "then"),
    [
        (lambda table, wait: wait(hours=5), 7),
        (lambda table, wait: edit_stat(table, "Attack", value=1), 7),
        (lambda table, wait: wait(hours=6), 12),
        (lambda table, wait: start_scene(table.gm.member), 7),
        (lambda table, wait: (start_scene(table.gm.member), end_scene(table.gm.member)), 12),
        (lambda table, wait: start_session(table.gm.member, "The ambush"), 7),
        (lambda table, wait: (table.roll(), start_session(table.gm.member, "")), 12),
        (lambda table, wait: edit_stat(table, "Defence", value=13), 13),
        (lambda table, wait: edit_stat(table, "Attack", defence=True), 11),
    ],
)
def test_when_a_split_lapses(fight, wait, event, then):
    split(fight, fight.gm, fight.npc, hero=7)
    event(fight, wait)
    assert [faced(fight, fight.hero) for _ in "12"] == [then, then]


@pytest.mark.parametrize(("difficulty", "target", "defender"), [("", 10, "Marlo"), (4, 4, "")])
def test_a_request_with_no_difficulty_can_be_answered_with_an_attack(
    dicex, difficulty, target, defender
):
    ask = {"label": "Strike", "visibility": "public", "difficulty": difficulty}
    dicex.gm.tap("ask", dicex.campaign, characters=dicex.hero.pk, **ask)
    roll = dicex.roll(1, 2, 3, request=dicex.hero.requests.get().pk, defender=dicex.friend.pk)
    assert (roll.label, roll.target, roll.defender_name) == ("Strike", target, defender)


def test_a_split_replaces_another_only_once_its_user_has_been_told(dicex):
    share = f"share-{dicex.friend.pk}"
    dicex.gm.post("split", dicex.hero, **{share: 7})
    stale = {share: 2, "opened": "No split", "save": ""}
    told = dicex.player.tap("split", dicex.hero, **stale)
    assert ("It is now: 7 vs Marlo." in told.text, dicex.hero.shares.get().share) == (True, 7)
    dicex.player.tap("split", dicex.hero, **stale | {"opened": "7 vs Marlo"})
    assert dicex.hero.shares.get().share == 2
