import pytest
from django.core.management import CommandError, call_command

from characters.models import Character
from characters.sheets.sheet import CHARACTER_FORMAT
from rolls.models import Roll
from tests.cast import Person
from tests.characters.test_paste import sample
from tests.factories import UserFactory

WREN = {
    "format": "fivefold.character",
    "version": 1,
    "system": "five-by-five",
    "name": "Wren",
    "concept": "",
    "notes": "",
    "traits": [{"name": "Nimble", "value": 4, "description": ""}],
    "skills": [{"name": "Lockpicking", "value": 2, "description": ""}],
    "trouble": {"name": "Cannot leave a lock alone", "description": ""},
    "pools": [{"name": "Karma", "balance": 3}, {"name": "Advancement", "balance": 0}],
}


def answer(response, status=200):
    assert response.status_code == status, response.text
    assert status < 400 or isinstance(response.json()["detail"], str)
    return response.json()


def roll(table, status=201, headers=None, **body):
    path = f"/characters/{table.hero.pk}/rolls"
    return answer(table.player.api("POST", path, body, headers), status)


def test_from_a_new_campaign_to_a_spend(db):
    gm, player = Person(UserFactory()), Person(UserFactory())
    campaign = answer(gm.api("POST", "/campaigns", {"name": "A", "system": "five-by-five"}), 201)
    joined = answer(player.api("POST", f"/invites/{campaign['invite_code']}/accept"))
    assert (joined["id"], joined["invite_code"]) == (campaign["id"], None)

    wren = answer(player.api("POST", f"/campaigns/{campaign['id']}/characters", WREN), 201)
    assert wren == WREN | {"id": wren["id"], "version": CHARACTER_FORMAT.newest}
    body = {"trait": "nimble", "faces": [2, 3], "label": "Door"}
    made = answer(player.api("POST", f"/characters/{wren['id']}/rolls", body), 201)
    expected = {"label": "Door", "faces": [2, 3], "result": 6, "target": 4, "outcome": "failure"}
    expected |= {"may_fumble": False, "level": None, "earned": {"karma": 0, "advancement": 0}}
    assert (
        expected | {"offer": {"cost": 2, "outcome": "success"}, "spent": 0}
    ).items() <= made.items()

    spent = answer(player.api("POST", f"/rolls/{made['id']}/spend"))
    assert (spent["outcome"], spent["spent"], spent["offer"]) == ("success", 2, None)
    answer(player.api("POST", f"/rolls/{made['id']}/spend"), 409)
    assert answer(gm.api("GET", f"/characters/{wren['id']}"))["pools"][0]["balance"] == 1
    log = answer(gm.api("GET", f"/campaigns/{campaign['id']}/rolls?outcome=success"))
    assert log == {"items": [spent], "next": None}


def test_a_character_needs_only_its_header_and_can_be_sent_back(table):
    path = f"/campaigns/{table.campaign.pk}/characters"
    least = {key: WREN[key] for key in ("format", "version", "system", "name")}
    made = answer(table.player.api("POST", path, least), 201)
    assert answer(table.player.api("POST", path, made), 201)["pools"] == made["pools"]
    answer(table.player.api("POST", path, least | {"npc": True}), 403)
    assert answer(table.gm.api("POST", path, least | {"npc": True}), 201)["npc"] is True
    theirs = answer(table.other.api("GET", f"/characters/{table.hero.pk}"))
    assert (theirs["pools"], theirs["notes"], len(theirs["traits"])) == (None, None, 3)


def test_paste(table):
    table.configure(system="five-by-five-ranked")
    path = f"/campaigns/{table.campaign.pk}/characters/paste"
    assert (
        len(answer(table.player.api("POST", path, {"text": sample("label-then-description")}), 201))
        == 2
    )
    both = sample("one-line-each") + "\n" + sample("not-on-the-ladder")
    assert "7 is no rank" in answer(table.player.api("POST", path, {"text": both}), 422)["detail"]
    assert Character.objects.count() == 5


def test_an_offer_is_given_when_unaffordable_and_only_while_it_stands(table):
    assert roll(table, test="unskilled", faces=[4, 5])["offer"] == {
        "cost": 10,
        "outcome": "success",
    }
    assert roll(table, test="trouble", faces=[6, 6])["earned"] == {"karma": 2, "advancement": 1}
    items = answer(table.player.api("GET", f"/campaigns/{table.campaign.pk}/rolls"))["items"]
    assert [(item["result"], item["offer"]) for item in items] == [(None, None), (20, None)]


def test_an_idempotency_key(table):
    key = {"Idempotency-Key": "abc"}
    assert roll(table, headers=key, trait="Nimble") == roll(table, headers=key, trait="Nimble")
    roll(table, 409, headers=key, trait="Mighty")
    assert Roll.objects.count() == 1


def test_a_blind_roll_is_all_null_until_revealed(table):
    blind = roll(table, trait="Nimble", visibility="blind", label="Plot")
    shown = {name for name, value in blind.items() if value is not None}
    assert shown == {"id", "time", "character", "character_name", "revealed", "voided"}
    assert answer(table.gm.api("POST", f"/rolls/{blind['id']}/reveal"))["label"] == "Plot"


@pytest.mark.parametrize(("body", "reason"), [("", ""), ({}, ""), ({"reason": "Oops"}, "Oops")])
def test_void(table, body, reason):
    assert answer(table.gm.api("POST", f"/rolls/{table.roll().pk}/void", body))["voided"]
    assert Roll.objects.get().void_reason == reason


def test_dicex_rolls(dicex):
    made = roll(dicex, trait="Attack", modifier=-3, difficulty=12, faces=[3, 4])
    expected = {"result": 8, "target": 12, "outcome": "failure", "level": 4}
    assert (expected | dict.fromkeys(["earned", "offer", "spent"])).items() <= made.items()
    assert roll(dicex, trait="Attack")["outcome"] is None
    for body in ({"shift": 1}, {"difficulty": 1000}, {"test": "trouble"}):
        roll(dicex, 422, trait="Attack", **body)


@pytest.mark.parametrize(
    "body",
    [
        {"shift": 11},
        {"modifier": 1},
        {"difficulty": 4},
        {"skill": "Flying"},
        {"shfit": 1},
        {"faces": []},
    ],
)
def test_bad_rolls(table, body):
    roll(table, 422, trait="Nimble", **body)


@pytest.mark.parametrize("raw", ["{", "[]", "", b"\xff", '{"name": "\\ud800"}', '{"name": " "}'])
def test_unreadable_bodies(table, raw):
    answer(table.gm.api("POST", "/campaigns", raw), 422)


@pytest.mark.parametrize("path", ["/characters/x", "/characters/" + "9" * 40, "/nowhere"])
def test_unknown_things(table, path):
    answer(table.gm.api("GET", path), 404)


def test_a_session_cookie_is_no_token(table):
    answer(table.gm.client.get("/api/v1/me"), 401)


@pytest.mark.parametrize(
    ("query", "chance"),
    [
        ("system=dicex&value=10&difficulty=6", "53/54"),
        ("system=rollover&value=10&difficulty=11", "1/1"),
        ("system=five-by-five&target=4", "4/9"),
        ("system=five-by-five-ranked&target=0", "5/18"),
        ("system=five-by-five&target=7", None),
        ("system=dicex&value=100&difficulty=6", None),
        ("system=dicex&value=10", None),
        ("system=chess&target=4", None),
    ],
)
def test_odds(client, query, chance):
    assert (
        answer(client.get(f"/api/v1/odds?{query}"), 200 if chance else 422).get("chance") == chance
    )


def test_the_token_command_prints_only_a_token(table, capsys):
    call_command("token", table.gm.user.username.upper())
    table.gm.token = capsys.readouterr().out.removesuffix("\n")
    assert answer(table.gm.api("GET", "/me"))["name"] == "Gail"
    with pytest.raises(CommandError, match="no user"):
        call_command("token", "nobody")


def test_a_wrong_method_has_a_detail(table):
    reply = table.gm.api("GET", "/campaigns/import")
    assert (reply.status_code, reply["Allow"], "POST" in reply.json()["detail"]) == (
        405,
        "POST",
        True,
    )


def test_only_its_player_and_the_gms_see_an_offer(table):
    table.roll(2, 3)
    people = table.gm, table.player, table.other
    found = [person.api("GET", f"/campaigns/{table.campaign.pk}/rolls").json() for person in people]
    assert [bool(page["items"][0]["offer"]) for page in found] == [True, True, False]


def test_a_voided_roll_has_earned_nothing(table):
    voided = table.gm.api("POST", f"/rolls/{table.roll(3, 3).pk}/void").json()
    assert voided["earned"] == {"karma": 0, "advancement": 0}


def test_an_attack_takes_a_defender_or_a_difficulty_and_not_both(dicex):
    path, body = (
        f"/characters/{dicex.hero.pk}/rolls",
        {"trait": "Attack", "defender": str(dicex.friend.pk)},
    )
    assert dicex.player.api("POST", path, body).json()["target"] == 10
    assert dicex.player.api("POST", path, body | {"difficulty": 2}).status_code == 422
