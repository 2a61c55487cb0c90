"""Every route, as each kind of visitor. A route with no entry here fails."""

import re
from unittest.mock import Mock

import pytest
from django.db import OperationalError, transaction
from django.db.migrations.loader import MigrationLoader
from django.urls import URLResolver, get_resolver, reverse

from characters.actions import accounts
from characters.actions.deleting import delete_campaign
from characters.actions.scenes import start_scene
from characters.models import ApiToken
from rolls.actions import sharing
from tests.cast import Table
from tests.factories import MemberFactory
from tests.moves import counter, write
from tests.pictures import give_portrait

ROLES = ("gm", "player", "other", "outsider", "visitor")
# For each role in turn: let in, forbidden, not found, or asked to sign in.
ANYONE = ("in", "in", "in", "in", "in")
USERS = ("in", "in", "in", "in", "sign in")
MEMBERS = ("in", "in", "in", 404, "sign in")
OWNER = ("in", "in", 403, 404, "sign in")
GM = ("in", 403, 403, 404, "sign in")
ONLY_THE_PLAYER = (404, "in", 404, 404, "sign in")

RULES = {
    ANYONE: "home rules blank-sheet odds dice-odds compare-odds healthz login sign-up demo join "
    "solo display display-feed shared-roll use-device-link first-admin reset-password "
    "workshop play-variant api:odds_under_a_variant api:odds api:openapi-json api:openapi-view",
    ("in", "in", "in", 404, 404): "portrait",
    USERS: "account password make-device-link tokens delete-account logout new-campaign "
    "import-campaign api:me api:create_campaign api:import_campaign api:accept_invite "
    "api:list_campaigns sent start-from variant-campaign",
    MEMBERS: "table table-feed table-dice secrecy real-dice "
    "dismiss-last-time discord-id log log-csv recap recap-markdown luck sessions "
    "people build paste upload sheet sheet-feed claim roll api:create_character api:read_character "
    "api:paste_characters api:list_rolls api:export_rolls api:list_characters api:roll_dice "
    "api:preview_paste news-feed people-feed see-rolls claim-seat choose-again undo-changes "
    "campaign-rules api:start_scene api:read_scene api:go_to_round api:end_scene api:list_hits "
    "post-entry entry-dice new-entry journal entry roll-entry restore-entry api:restore_entry "
    "api:write_entry api:list_entries api:change_counter counter api:list_counters api:add_counter",
    OWNER: "make-roll sheet-dice split ledger print remove-character edit advance history unretire "
    "as-text download adjust-pool spend undo remove-member api:make_roll api:spend_karma "
    "api:reroll api:undo_spend api:change_pool edit-tag edit-notes api:set_tag api:remove_tag "
    "edit-looks api:set_portrait api:remove_portrait "
    "delete-character give-tag edit-entry pin-entry show-entry hand-out hide-entry remove-entry "
    "api:change_entry api:remove_entry api:set_picture api:remove_picture "
    "aim tick split-chances api:set_acted keep share api:share_roll api:revoke_share",
    GM: "screen screen-feed roll-target ask withdraw start-session edit-session discord settings "
    "export-campaign delete-campaign reset-invite set-role award duplicate stage hand-over reveal "
    "rule void api:export_campaign api:reveal_roll api:void_roll api:change_campaign api:stage_npc "
    "roll-row spread-out see-changes ask-again answer-for-npcs stage-several make-npc "
    "hand-over-any remove-session row-menu change-pools tag-several start-scene go-to-round "
    "name-scene end-scene prepare new-encounter save-stage session-notes bring-over "
    "api:list_encounters api:create_encounter "
    "restore-campaign purge-campaign api:delete_campaign api:restore_campaign "
    "new-handout new-counter remove-counter restore-counter api:remove_counter "
    "api:upload_cast campaign-workshop "
    "cast-csv answer-claim display-settings api:open_display api:revoke_display",
    # The roll is aimed at the other player's character.
    ("in", 403, "in", 404, "sign in"): "apply take-back api:apply_harm dismiss api:dismiss_hit",
    ("in", 404, 404, 404, "sign in"): "edit-encounter delete-encounter "
    "api:replace_encounter api:delete_encounter",
    (403, "in", 403, 404, "sign in"): "release",
    ONLY_THE_PLAYER: "revoke-token",
    (404,) * 5: "api:api-root",
}
ENTRIES = {name: expected for expected, names in RULES.items() for name in names.split()}
# The API reads a body before it looks at rights, so these must be well formed.
BODY = {
    "api:create_character": {
        "format": "fivefold.character",
        "version": 1,
        "system": "dicex",
        "name": "A",
    },
    "api:paste_characters": {"text": "A"},
    "api:preview_paste": {"text": "A"},
    "api:make_roll": {"trait": "Nimble"},
    "api:set_tag": {"name": "Rope"},
    "api:roll_dice": {"dice": "d6"},
    "api:change_pool": {"name": "Wounds", "change": 1},
    **{f"api:{call}": {"name": "A"} for call in ("list_encounters", "create_encounter")},
    "api:write_entry": {"text": "A", "visibility": "public"},
    "api:add_counter": {"name": "A", "visibility": "public"},
    "api:change_entry": {"pinned": True},
    "api:odds_under_a_variant": {"value": 3},
    "api:change_counter": {"change": 1},
    "api:set_acted": {"acted": True},
    "api:apply_harm": {"amount": 1},
    "api:stage_npc": {"on_stage": True},
    "api:change_campaign": {"open_rolls": True},
}
# This call shares its path with that one.
BODY["api:list_characters"] = BODY["api:create_character"]
BODY["api:list_entries"] = BODY["api:write_entry"]
BODY["api:list_counters"] = BODY["api:add_counter"]
BODY["api:remove_entry"] = BODY["api:change_entry"]
BODY["api:odds"] = BODY["api:odds_under_a_variant"]
BODY["api:delete_campaign"] = BODY["api:change_campaign"]


def routes(resolver=None, prefix="", arguments=()):
    for entry in (resolver or get_resolver()).url_patterns:
        names = (*arguments, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from routes(entry, f"{entry.namespace}:" if entry.namespace else prefix, names)
        else:
            yield f"{prefix}{entry.name}", names, str(entry.pattern)


OURS = {name: rest for name, *rest in routes() if not name.startswith("admin")}


def test_every_route_has_an_entry():
    assert OURS.keys() == ENTRIES.keys()


def verdict(response):
    if response.status_code == 401 or "/sign-in/?next=" in response.get("Location", ""):
        return "sign in"
    assert response.status_code < 500
    return response.status_code if response.status_code in (403, 404) else "in"


def path_to(name, table):
    arguments, pattern = OURS[name]
    roll = table.roll(2, 3, at=table.friend.pk)
    scene = table.campaign.scene or start_scene(table.gm.member)
    accounts.create_token(table.player.user, "A bot")
    values = {
        "campaign_id": table.campaign.pk,
        "character_id": table.hero.pk,
        "roll_id": roll.pk,
        "session_id": roll.session_id,
        "scene_id": scene.pk,
        "encounter_id": table.campaign.encounters.get_or_create(name="Ambush")[0].pk,
        "member_id": table.player.member.pk,
        "pool_id": table.hero.pools.get(name="Wounds").pk,
        "entry_id": write(table.player, "A clue").pk,
        "token_id": ApiToken.objects.last().pk,
        "code": table.campaign.invite_code,
        "system": "dicex",
        "name": table.hero.tags.get_or_create(name="Rope")[0].name,
    }
    if name.startswith("display"):
        values["code"] = sharing.open_display(table.gm.member)
    elif name == "portrait":
        values |= {"digest": give_portrait(table.player, table.hero), "size": "small"}
    elif name == "bring-over":
        values["source_id"] = MemberFactory(user=table.gm.user, is_gm=True).campaign_id
    elif name == "shared-roll":
        values["code"] = sharing.share_roll(table.gm.member, roll).code
    elif "counter" in name:
        values["pool_id"] = values["counter_id"] = counter(table).pk
    values["id"] = values.get(f"{pattern.replace('entries', 'entrys').partition('s/')[0]}_id")
    return reverse(name, kwargs={argument: values.get(argument, 1) for argument in arguments})


@pytest.mark.parametrize("name", ENTRIES)
def test_who_gets_in(table, name):
    path = path_to(name, table)
    for role, expected in zip(ROLES, ENTRIES[name], strict=True):
        person, verdicts = getattr(table, role), set()
        methods = ("GET", "POST", "PATCH", "DELETE")[: 4 if name.startswith("api:") else 2]
        # Only a GM changes the scene, which tests/rolls/test_scenes.py checks.
        # Likewise for adding and editing a counter, and tests/rolls/test_counters.py.
        is_only_read = path.endswith(("/scene", "/counters")) or name == "counter"
        for method in methods[:1] if is_only_read else methods:
            assert person.client.session is not None and person.token  # noqa: PT018
            savepoint = transaction.savepoint()
            if name.startswith("api:"):
                response = person.api(method, path.removeprefix("/api/v1"), BODY.get(name, ""))
            else:
                response = (
                    person.client.post(path, {"x": 1})
                    if method == "POST"
                    else person.client.get(path)
                )
            transaction.savepoint_rollback(savepoint)
            if response.status_code != 405:
                verdicts.add(verdict(response))
        assert verdicts == {expected}, role


@pytest.mark.parametrize(
    ("name", "asks"),
    [
        ("roll", ""),
        ("see-changes", ""),
        ("screen", "chosen"),
        ("screen-feed", "chosen"),
        ("change-pools", "characters"),
        ("tag-several", "characters"),
    ],
)
def test_a_dialog_or_the_panel_lets_in_the_same_people(table, name, asks):
    path, query = path_to(name, table), {asks: table.hero.pk} if asks else {}
    replies = [
        getattr(table, role).client.get(path, query, headers={"HX-Request": "true"})
        for role in ROLES
    ]
    assert (replies[0].status_code, *map(verdict, replies)) == (200, *ENTRIES[name])


# What is about no campaign, and the ways to bring a deleted one back or be rid of it.
STILL_THERE = {
    *RULES[ANYONE].split(),
    *RULES[USERS].split(),
    *("revoke-token", "restore-campaign", "purge-campaign", "api:restore_campaign"),
} - {"join", "display", "display-feed", "shared-roll", "api:accept_invite"}


def test_no_route_reaches_a_deleted_campaign(table):
    paths = {name: path_to(name, table) for name in OURS.keys() - STILL_THERE}
    delete_campaign(table.gm.member)
    for name, path in paths.items():
        if name.startswith("api:"):
            call, body = path.removeprefix("/api/v1"), BODY.get(name, "")
            # No one body suits both a scene's POST and its PATCH.
            methods = ("GET", "POST", "DELETE", "PATCH")[: 3 if path.endswith("/scene") else 4]
            replies = [table.gm.api(method, call, body) for method in methods]
        else:
            replies = [table.gm.client.get(path), table.gm.client.post(path, {"x": 1})]
        statuses = {reply.status_code for reply in replies} - {405}
        assert statuses == {410 if name == "join" else 404}, name


def test_an_id_too_large_for_the_database_is_no_server_error(table):
    for name in OURS:
        path = path_to(name, table)
        for number in re.finditer(r"(?<=/)\d+(?=/|$)", path):
            large = f"{path[: number.start()]}{'9' * 20}{path[number.end() :]}"
            for send in (table.gm.client.get, table.gm.client.post):
                headers = {"Authorization": f"Bearer {table.gm.token}"}
                assert send(large, headers=headers).status_code < 500, large


def test_an_id_too_large_in_a_forms_list_is_no_server_error(table):
    lists = dict.fromkeys(("characters", "character", "who", "npcs", "gang"), "9" * 20)
    for name in OURS:
        path, savepoint = path_to(name, table), transaction.savepoint()
        if name != "logout":
            assert table.gm.client.post(path, lists).status_code < 500, name
        transaction.savepoint_rollback(savepoint)


@pytest.mark.parametrize("name", [name for name in OURS if "character_id" in OURS[name][0]])
def test_an_npc_does_not_exist_for_players(db, name):
    table = Table()
    table.gm.tap("stage", table.npc, on_stage="yes")
    assert table.player.post(name, table.npc).status_code == 404


def test_the_admin_is_for_staff(table):
    for name, arguments, _ in routes():
        if name.startswith("admin") and name not in ("admin:None", "admin:login", "admin:logout"):
            values = {key: "characters" if key == "app_label" else 1 for key in arguments}
            assert "/login/" in table.gm.client.get(reverse(name, kwargs=values)).url


def test_pages_carry_a_strict_policy(table):
    policy = table.player.get("sheet", table.hero)["Content-Security-Policy"]
    assert ("default-src 'self'" in policy, "unsafe" in policy) == (True, False)


def test_no_migration_of_characters_depends_on_rolls():
    migrations = MigrationLoader(None).disk_migrations
    ours = [migration for (app, _), migration in migrations.items() if app == "characters"]
    assert {app for migration in ours for app, _ in migration.dependencies} - {"characters"} == {
        "auth"
    }


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [(ZeroDivisionError, 500, "Something broke"), (OperationalError, 503, "its database")],
)
def test_a_failure_is_told_in_the_callers_shape(table, monkeypatch, error, status, words):
    monkeypatch.setattr("rolls.views.table.Feed", Mock(side_effect=error))
    table.gm.client.raise_request_exception = False
    page = table.gm.get("table", table.campaign)
    line = table.gm.get("table", table.campaign, headers={"HX-Request": "true"})
    for reply, is_page in ((page, True), (line, False)):
        assert (reply.status_code, words in reply.text, "<h1>" in reply.text) == (
            status,
            True,
            is_page,
        )
