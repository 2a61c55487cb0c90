"""A hit waits with whoever was hit, until it is applied or dismissed. A defence is no action."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.actions import encounters, scenes, stage
from characters.actions.editing import copy_npc, unretire
from characters.errors import Refused
from characters.models import Campaign
from rolls.actions import aiming, harm, karma, requests
from rolls.actions.orders import Terms
from rolls.actions.removal import remove_character
from rolls.actions.rulings import reveal_roll, void_roll
from rolls.models import Roll
from rolls.visibility import Viewer
from tests.cast import Table, export_campaign, text_of
from tests.factories import CharacterFactory
from tests.markup import parsed
from tests.rolls.test_harm import apply, balances

SUCCESS, FAILURE = (6, 1), (2, 3)


def in_a_fight(table):
    stage.set_on_stage(table.gm.member, table.npc, True)
    scenes.start_scene(table.gm.member)
    return table


@pytest.fixture
def fight(table):
    return in_a_fight(table)


def hit(table, **order):
    return table.roll(*SUCCESS, **{"who": table.npc, "at": table.hero.pk} | order)


def waiting(person):
    hits = person.api("GET", f"/campaigns/{person.member.campaign_id}/hits").json()
    return [int(one["id"]) for one in hits]


def tray(table):
    return parsed(table.player.get("sheet", table.hero)).one(id="tray")


def defend(table, against, faces=FAILURE, **more):
    trait = table.hero.rows.first().pk
    data = {"trait": trait, "visibility": "public", "faces": ",".join(map(str, faces))}
    return table.player.tap("make-roll", table.hero, against=against.pk, **data | more)


@pytest.mark.parametrize("system", ["five-by-five", "five-by-five-ranked", "dicex", "rollover"])
def test_a_hit_is_defended_and_taken_in_each_system(db, system):
    table = Table("dicex")
    Campaign.objects.update(system=system, open_rolls=True)
    table.campaign.refresh_from_db()
    is_ladder = bool(table.campaign.game.points)
    table.hero = CharacterFactory(member=table.player.member, text="Una\nAttack 4\nWounds 0/30")
    table.npc = CharacterFactory(member=table.gm.member, text="Ogre\nAttack 4", npc=True)
    in_a_fight(table)
    faces = {"dicex": [6], "rollover": [1, 1, 1]}.get(system, SUCCESS)
    terms = {} if is_ladder else {"difficulty": 4}
    landed = table.roll(*faces, who=table.npc, at=table.hero.pk, **terms)
    amount = 1 if is_ladder else 3
    assert f"Ogre hit you Tap a {table.campaign.game.traits.noun}" in tray(table).text
    assert tray(table).one(id=f"take-{landed.pk}").text == f"Take {amount} from Ogre"

    assert "Defence" in text_of(defend(table, landed, faces))
    assert waiting(table.player) == waiting(table.gm) == [landed.pk]
    table.player.tap("apply", landed, amount=amount)
    assert (balances(table.hero), waiting(table.gm)) == ([amount], [])


def test_only_an_aimed_success_in_a_scene_waits_and_only_for_whoever_was_hit(table):
    stage.set_on_stage(table.gm.member, table.npc, True)
    hit(table)
    scenes.start_scene(table.gm.member)
    table.roll(4, 5, who=table.npc, at=table.hero.pk)
    table.roll(*SUCCESS, who=table.npc)
    table.gm.api("POST", f"/campaigns/{table.campaign.pk}/dice", {"dice": "d6", "at": "1"})
    first, on_the_npc, second = hit(table), hit(table, who=table.hero, at=table.npc.pk), hit(table)
    assert waiting(table.gm) == [first.pk, on_the_npc.pk, second.pk]
    assert (waiting(table.player), waiting(table.other)) == ([first.pk, second.pk], [])
    assert "1 more hit waits" in tray(table).text
    assert "3 hits wait" in table.gm.reads("screen", table.campaign)
    assert "Ogre hit Wren" in table.player.reads("log", table.campaign)


ENDINGS = {
    "applied": lambda t, roll: harm.apply_harm(t.gm.member, roll, 1),
    "dismissed": lambda t, roll: harm.dismiss_hit(t.gm.member, roll),
    "voided": lambda t, roll: void_roll(t.gm.member, roll),
    "no longer bought": lambda t, roll: karma.undo_spend(t.player.member, roll),
    "off stage and back": lambda t, _: [
        stage.set_on_stage(t.gm.member, t.npc, there) for there in (False, True)
    ],
    "retired and back": lambda t, _: (
        remove_character(t.gm.member, t.npc),
        unretire(t.gm.member, t.npc),
        stage.set_on_stage(t.gm.member, t.npc, True),
    ),
    "the next scene": lambda t, _: (scenes.end_scene(t.gm.member), scenes.start_scene(t.gm.member)),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_hit_stops_waiting_and_a_campaign_file_agrees(fight, ending):
    roll = fight.roll(*FAILURE, at=fight.npc.pk)
    karma.spend_karma(fight.player.member, roll)
    assert waiting(fight.gm) == [roll.pk]
    ENDINGS[ending](fight, roll)
    later = hit(fight, who=fight.friend, at=fight.npc.pk)
    assert waiting(fight.gm) == [later.pk]

    file = export_campaign(fight.campaign)
    moved = fight.gm.api("POST", "/campaigns/import", file).json()
    hits = fight.gm.api("GET", f"/campaigns/{moved['id']}/hits").json()
    assert [one["character_name"] for one in hits] == ["Anselm"]


def test_taking_its_harm_back_makes_it_wait_again(fight):
    roll = hit(fight)
    assert fight.player.api("POST", f"/rolls/{roll.pk}/dismiss").json()["dismissed"]
    assert fight.player.api("POST", f"/rolls/{roll.pk}/dismiss").status_code == 200
    apply(fight.gm, roll, 1)
    assert fight.player.api("POST", f"/rolls/{roll.pk}/dismiss").status_code == 409
    fight.player.tap("take-back", roll)
    assert waiting(fight.player) == [roll.pk]


def test_a_hit_on_someone_who_is_down_can_be_applied(fight):
    apply(fight.gm, hit(fight), 9)
    apply(fight.gm, hit(fight), 1)
    assert (waiting(fight.gm), balances(fight.hero)) == ([], [3])


def test_a_hit_tells_no_more_than_its_card(dicex):
    in_a_fight(dicex)
    lurker = CharacterFactory(member=dicex.gm.member, text="Lurker\nAttack 3", npc=True)
    blind = dicex.roll(6, who=lurker, at=dicex.hero.pk, difficulty=1, visibility="blind")
    assert (waiting(dicex.player), "hit you" in tray(dicex).text) == ([], False)
    for call in ("dismiss", "apply"):
        assert (
            dicex.player.api("POST", f"/rolls/{blind.pk}/{call}", {"amount": 1}).status_code == 403
        )
    assert defend(dicex, blind, (1, 2, 3)).status_code == 409

    reveal_roll(dicex.gm.member, blind)
    assert "An NPC hit you" in tray(dicex).text
    assert tray(dicex).one(id=f"take-{blind.pk}")["value"] == "1"
    assert "Apply 5 to Ilse" in dicex.gm.reads("screen", dicex.campaign)


def test_a_defence_is_aimed_at_nobody_answers_nothing_and_is_no_action(fight):
    landed = hit(fight)
    aiming.aim(fight.player.member, fight.hero, fight.npc.pk)
    requests.request_rolls(fight.gm.member, [fight.hero], Terms("Duck", 0, None, "public"))
    asked = fight.hero.requests.get()
    reply = defend(fight, landed, aim=fight.npc.pk, request=asked.pk)
    defence = Roll.objects.latest("position")
    assert (defence.against, defence.at, defence.label) == (landed, None, "")
    assert fight.hero.requests.waiting().exists()
    assert fight.hero.pk not in Viewer.of(fight.gm.member).acted(defence.scene)
    assert "Defence failed" in text_of(reply)
    assert "Spend 2 Karma" in text_of(reply)


def test_a_hit_shows_its_defence_to_both_sides_as_it_stands(fight):
    landed = hit(fight, who=fight.friend)
    defend(fight, landed)
    defence = Roll.objects.latest("position")

    def shown():
        sheets = ((fight.player, fight.hero), (fight.other, fight.friend))
        trays = [parsed(who.get("sheet", one)).one(id="tray").text for who, one in sheets]
        row = parsed(fight.gm.get("screen", fight.campaign)).one(id=f"row-{fight.hero.pk}").text
        ways = ("Defence failed", "Defence succeeded")
        return [next((way for way in ways if way in text), "") for text in (*trays, row)]

    assert shown() == ["Defence failed"] * 3
    karma.spend_karma(fight.player.member, defence)
    assert shown() == ["Defence succeeded"] * 3
    void_roll(fight.gm.member, defence)
    assert shown() == [""] * 3
    defend(fight, landed, visibility="private")
    assert shown() == ["Defence failed", "", "Defence failed"]


@pytest.mark.parametrize(("faces", "move"), [(SUCCESS, "dismiss"), (FAILURE, "apply")])
def test_the_filled_button_follows_the_defence(fight, faces, move):
    landed = hit(fight)
    fight.roll(*faces, trait="Nimble", against=landed.pk)
    fight.roll(3, 3)
    [button] = tray(fight).all(cls="primary")
    assert button["hx-post"] == f"/rolls/{landed.pk}/{move}/"


def test_ending_a_scene_warns_of_the_hits_that_wait(fight):
    def dialog():
        return fight.gm.dialog("end-scene", fight.campaign, fight.campaign.scenes.get())

    assert "Hits" not in dialog()
    hit(fight)
    assert "Hits that still wait, and will do no harm: 1." in dialog()


def test_the_panel_lists_the_oldest_hits_and_the_row_counts_them_all(fight):
    ids = [f"hit-{hit(fight).pk}" for _ in range(6)]
    page = parsed(fight.gm.get("screen", fight.campaign, chosen=fight.hero.pk))
    assert [one["id"] for one in page.one(id="panel").all(cls="hit-waits")] == ids[:4]
    assert "6 hits" in page.one(id=f"row-{fight.hero.pk}").text


def test_a_row_shows_a_result_only_in_its_round(fight):
    def row():
        return parsed(fight.gm.get("screen", fight.campaign)).one(id=f"row-{fight.hero.pk}").text

    fight.roll(*SUCCESS)
    assert "Success" in row()
    fight.gm.api("PATCH", f"/campaigns/{fight.campaign.pk}/scene", {"round": 2})
    assert "Success" not in row()


def test_a_defence_against_a_secret_hit_is_secret(fight):
    landed = hit(fight, who=fight.hero, at=fight.npc.pk, visibility="private")
    assert fight.roll(who=fight.npc, against=landed.pk).visibility == "private"


def test_a_foes_row_keeps_its_attack_after_it_defends(fight):
    hit(fight)
    landed = hit(fight, who=fight.hero, at=fight.npc.pk)
    fight.roll(who=fight.npc, trait="Dim", against=landed.pk)
    form = parsed(fight.gm.get("screen", fight.campaign)).one(id=f"rolls-{fight.npc.pk}")
    assert form.text == "Roll Brutal 5"


def test_a_late_tap_is_still_a_defence_and_a_late_call_is_refused(fight):
    landed, path = hit(fight), f"/characters/{fight.hero.pk}/rolls"
    body, key = {"trait": "Nimble", "against": str(landed.pk)}, {"Idempotency-Key": "k"}
    assert fight.player.api("POST", path, body | {"at": str(fight.npc.pk)}).status_code == 422
    first = fight.player.api("POST", path, body, key).json()
    assert first["against"] == str(landed.pk)
    apply(fight.gm, landed, 1)
    assert fight.player.api("POST", path, body, key).json()["id"] == first["id"]
    assert fight.player.api("POST", path, body).status_code == 409
    assert defend(fight, landed).status_code == 200
    assert landed.defences.count() == 2


def test_only_whoever_was_hit_defends(fight):
    with pytest.raises(Refused, match="No such hit waits for Anselm"):
        fight.roll(who=fight.friend, against=hit(fight).pk)


def test_a_campaign_file_keeps_a_defence(fight):
    landed = hit(fight)
    defend(fight, landed)
    harm.dismiss_hit(fight.player.member, landed)
    file = export_campaign(fight.campaign)
    fight.gm.api("POST", "/campaigns/import", file)
    defence = Roll.objects.latest("pk")
    assert (defence.against.dismissed, defence.against.campaign) == (True, defence.campaign)
    broken = json.loads(file)
    broken["rolls"][1]["against"] = 1
    assert "an earlier roll" in fight.gm.api("POST", "/campaigns/import", broken).json()["detail"]


def test_a_hit_leaves_a_karma_offer_where_it_is(fight):
    fight.roll(5, 5)
    hit(fight)
    assert not tray(fight).all(cls="rolled")
    fight.roll(*FAILURE)
    hit(fight)
    assert [one.text for one in tray(fight).all(cls="primary")] == ["Spend 2 Karma to succeed"]
    assert "Ogre hit you" in tray(fight).text


def test_a_spend_stands_while_its_harm_does(fight):
    roll = fight.roll(*FAILURE, at=fight.npc.pk)
    karma.spend_karma(fight.player.member, roll)
    apply(fight.gm, roll, 5)
    assert fight.player.api("POST", f"/rolls/{roll.pk}/undo").status_code == 409
    assert not parsed(fight.gm.get("sheet", fight.hero)).all(id="undo")
    fight.gm.tap("take-back", roll)
    assert parsed(fight.gm.get("sheet", fight.hero)).all(id="undo")
    assert fight.player.api("POST", f"/rolls/{roll.pk}/undo").status_code == 200
    assert (fight.balance(), balances(fight.npc)) == (5, [0])


def test_a_copy_that_was_cleared_away_takes_no_harm_and_keeps_its_number(fight):
    gm = fight.gm.member
    [copy] = copy_npc(gm, fight.npc, 1, on_stage=True)
    roll = hit(fight, who=fight.hero, at=copy.pk)
    stage.clear_away(gm, [copy])
    assert [one.name for one in copy_npc(gm, fight.npc, 1)] == ["Ogre 3"]
    assert "has left play" in apply(fight.gm, roll, 1).json()["detail"]
    assert "Apply" not in text_of(fight.gm.opens(roll))
    scenes.end_scene(gm)
    assert [one.name for one in copy_npc(gm, fight.npc, 1)] == ["Ogre 2"]


def test_copies_count_on_from_a_number_in_the_name(table):
    gm = table.gm.member
    agent = CharacterFactory(member=gm, text="Name: Agent 47\nCold 5", npc=True)
    encounter = encounters.save_encounter(gm, None, "Hit", "", [(agent.pk, 2)])
    copies = encounters.start_encounter(gm, encounter).copies.all()
    assert [one.name for one in copies] == ["Agent 48", "Agent 49"]


def test_roll_again_takes_a_newly_picked_aim(fight):
    first = fight.roll()
    fight.player.tap("make-roll", fight.hero, again=first.pk, aim=fight.npc.pk, visibility="public")
    assert Roll.objects.latest("position").at == fight.npc


def test_queries_do_not_grow_with_the_hits(fight):
    def queries():
        trait = fight.hero.rows.first().pk
        with CaptureQueriesContext(connection) as made:
            fight.gm.get("screen", fight.campaign)
            fight.player.tap("make-roll", fight.hero, trait=trait, visibility="public", faces="6,2")
        return len(made)

    defend(fight, hit(fight))
    queries()
    few = queries()
    for hero in (fight.hero, fight.friend) * 5:
        fight.roll(*FAILURE, who=hero, against=hit(fight, at=hero.pk).pk)
    assert queries() == few
