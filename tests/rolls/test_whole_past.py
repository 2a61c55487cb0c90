"""A campaign that moves to another server arrives with the same past."""

import json
import os
import random
import re
from contextlib import suppress
from inspect import isclass
from pathlib import Path
from typing import get_args

import pytest
from django.apps import apps
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.http import Http404
from pydantic import BaseModel

from characters.actions import accounts, editing, membership, points
from characters.actions.stage import set_on_stage
from characters.errors import BadInput, Refused
from characters.history import read_sheet
from characters.models import Campaign, Character, Trait
from characters.sheets.merging import snapshot
from characters.sheets.sheet import CharacterFile, Row
from characters.web.access import get_member
from rolls.actions import harm, seats, sessions
from rolls.archive.format import CAMPAIGN_FORMAT, CampaignFile
from rolls.archive.reading import read_campaign
from rolls.archive.restore import import_campaign
from tests.cast import Person, Table, assert_ledgers_balance, export_campaign
from tests.factories import DiceRollFactory, UserFactory
from tests.moves import MOVES, first_hit, roll

FILES = Path(__file__).parents[1] / "files"

# Every column of every model is in one of these three.
STAYS_BEHIND = {
    # Logins
    "User ApiToken LoginLink Membership SeatClaim": "*",
    "Character": "owner just_claimed",
    "Roll": "roller",
    "Entry": "writer removed_at removed_by_gm",
    "LedgerEntry RollEvent SheetChange": "actor",
    # Links
    "Share": "*",
    "Campaign": "invite_code display_code display_invite",
    # Discord
    "Webhook SceneEvent": "*",
}
# What one server keeps in order to run: what was sent twice, and counts of its own writes.
BOOKKEEPING = {
    "Hit Submission": "*",
    "Campaign": "revision log_revision rules_revision created_at expires_at deleted_at",
    "Character": "revision defence_revision alias",
    "Guise": "number",
    "Pool LedgerEntry SheetChange Encounter GameSession Tick RollEvent DefenceShare": "revision",
    "Roll Entry": "revision key fingerprint imported",
}
# The test below compares each of these.
IN_THE_FILE = {
    "Campaign": "name system scene allow_real_dice sheets_locked open_rolls show_harm "
    "manual_sessions allow_sharing rule_changes "
    "harm_name harm_maximum harm_counts",
    "Portrait": "digest large small",
    "Character": "campaign played_by name concept notes npc on_stage claimable retired is_copy "
    "copy_of colour colour_chosen portrait portrait_met last_skill last_defender attack_stat "
    "aims_at_fallen name_met left_revision",
    "Guise": "character name colour colour_chosen portrait portrait_met",
    "Trait": "character kind name value description defence position",
    "Tag": "character name modifier use description until",
    "SheetChange": "character actor_name created_at kind summary notable before",
    "Pool": "character name built_in balance maximum counts position removed harm "
    "campaign secret players_may_change ends_with_scene",
    "LedgerEntry": "pool pool_name actor_name created_at kind amount balance reason settled "
    "unexplained asked sets_balance secret",
    "Encounter": "campaign name scene_name notes counter_name counter_maximum counter_is_public",
    "Part": "encounter character copies",
    "Scene": "campaign name gm_name round started_at ended_at encounters copies",
    "Tick": "scene round character acted",
    "EndedTag": "scene character tag",
    "Fall": "scene line round name shown",
    "GameSession": "campaign number name summary notes started_at last_roll_at ended_at",
    "RollRequest": "character batch label modifier difficulty hide_difficulty visibility roll "
    "withdrawn",
    "DefenceShare": "defender attacker share",
    "Roll": "campaign session character at scene round opens_round position created_at "
    "character_name roller_name by_gm npc off_stage in_the_open system rule_changes test trait_pk "
    "skill_pk trait_name trait_value skill_name skill_value modifier tags tags_off at_name target "
    "target_hidden defender_name label visibility real_dice dice faces chance result "
    "first_outcome may_fumble level karma_earned advancement_earned price outcome spent revealed "
    "fumble ruling_note voided void_reason shortfall applied karma_owed name_key label_key "
    "trait_key tag_key roller_known_as at_off_stage against dismissed reroll_of rerolled",
    "RollEvent": "roll actor_name created_at kind note entries",
    "Entry": "campaign position session scene round created_at writer_name by_gm character "
    "character_name text picture private to pinned edited size text_key",
}
MODELS = {
    model.__name__: model
    for app in ("characters", "rolls")
    for model in apps.get_app_config(app).get_models()
    if not model._meta.proxy
}


def columns(model):
    return [f.name for f in (*model._meta.fields, *model._meta.many_to_many) if f.name != "id"]


def test_each_column_is_in_the_file_or_stays_behind_on_purpose():
    listed = [
        f"{name}.{column}"
        for group in (STAYS_BEHIND, BOOKKEEPING, IN_THE_FILE)
        for names, some in group.items()
        for name in names.split()
        for column in (columns(MODELS[name]) if some == "*" else some.split())
    ]
    found = [f"{name}.{column}" for name, model in MODELS.items() for column in columns(model)]
    assert sorted(listed) == sorted(found)


# The columns that hold an id with no foreign key, and those of which only the order counts.
POINTS_AT = {"copy_of": "Character", "last_defender": "Character", "tags_off": "Tag"}
POINTS_AT |= dict.fromkeys(["last_skill", "attack_stat", "trait_pk", "skill_pk"], "Trait")
IN_ORDER = {
    "Trait": ["character", "kind", "position", "id"],
    "Pool": ["character", "removed", "-built_in", "position", "id"],
    **{name: ["character", "id"] for name in ("Tag", "SheetChange", "Guise")},
    "RollEvent": ["roll", "id"],
    "Entry": ["position", "id"],
    "Part": ["encounter", "id"],
    "DefenceShare": ["defender", "id"],
}


def stored(campaign):
    """The campaign's rows, with each id turned into a place."""
    rows = {}
    for name in IN_THE_FILE.keys() - {"Portrait"}:
        model, path = MODELS[name], []
        while model is not Campaign:
            link = model._meta.get_field(IN_THE_FILE[model.__name__].split()[0])
            model, path = link.related_model, [*path, link.name]
        found = MODELS[name].objects.filter(**{"__".join(path) or "pk": campaign.pk})
        if name in ("Pool", "LedgerEntry"):
            found |= MODELS[name].objects.filter(**{"__".join([*path[:-2], "campaign"]): campaign})
        elif name == "Entry":
            found = found.filter(removed_at=None)
        rows[name] = list(found.order_by(*IN_ORDER.get(name, ["id"])))
    # A share that has lapsed never counts again.
    standing = set(MODELS["DefenceShare"].objects.standing())
    rows["DefenceShare"] = [one for one in rows["DefenceShare"] if one in standing]
    places = {name: {row.pk: n for n, row in enumerate(found)} for name, found in rows.items()}
    in_the_scene = [one for one in rows["Roll"] if one.scene and not one.scene.ended_at]

    def value(row, column):
        field = row._meta.get_field(column)
        if column == "portrait":
            return [one.portrait_id for one in rows["Character"] + rows["Guise"]].index(
                row.portrait_id
            )
        if column == "picture":
            return bool(row.picture_id)
        if column == "batch":
            return [one.batch for one in rows["RollRequest"]].index(row.batch)
        if column == "roller_known_as":
            seated = campaign.members.filter(user=row.roller_id or 0).first()
            return str(seated or row.roller_known_as or row.roller_name)
        # All that counts is which rolls of the running scene came before it left.
        if column == "left_revision":
            return sum(one.position <= row.left_revision for one in in_the_scene)
        # A file has its writer's present name, by which they get their entries back.
        if column == "writer_name":
            return str(campaign.members.filter(user=row.writer_id or 0).first() or row.writer_name)
        if column == "text_key":
            return row.text_key.rpartition("\n")[2]
        if column == "played_by":
            return row.player_name
        # A Trouble's row is made afresh by each edit, and a removed pool keeps only its name.
        is_moot = column == "trait_pk" and row.test == "trouble"
        if column == "position" and hasattr(row, "text"):
            return row.position and sum(one.position < row.position for one in rows["Roll"])
        if column == "position" or is_moot or (vars(row).get("removed") and column != "name"):
            return None
        if not (kind := POINTS_AT.get(column) or (field.is_relation and field.related_model)):
            return getattr(row, column)
        ids, place = field.value_from_object(row), places[getattr(kind, "__name__", kind)]
        if not isinstance(ids, list):
            return place.get(ids)
        return sorted({place.get(getattr(one, "pk", one)) for one in ids} - {None})

    return {
        name: [
            {column: value(row, column) for column in IN_THE_FILE[name].split()} for row in found
        ]
        for name, found in rows.items()
    }


def pages(gm, campaign):
    """The log, and every recap with and without its secrets."""
    log = gm.reads("log", campaign).partition("Clear the filters")[2].partition("Download")[0]
    texts = log.replace("imported ", "").split(":")
    assert len(texts) > 5
    for session in ["", *campaign.sessions.values_list("pk", flat=True)]:
        for secrets in ({}, {"secrets": "on"}):
            texts.append(gm.reads("recap-markdown", campaign, session=session, **secrets))
    return texts


def rename_rows(table):
    table.hero.refresh_from_db()
    sheet = read_sheet(table.hero)
    opened = snapshot(sheet)
    for row in (sheet.traits[0], *sheet.skills[:1], sheet.pools[-1]):
        row.name += "s"
    editing.edit_character(table.gm.member, table.hero, sheet, opened, table.hero.revision)


def drop_a_session(table):
    if middle := table.campaign.sessions.all()[1:2]:
        table.campaign.sessions.filter(pk=middle[0].pk).update(notes="", summary="")
        sessions.remove_session(table.gm.member, middle[0])


def hurt(table):
    if pool := points.find_pool(table.hero, ""):
        points.adjust_pool(table.gm.member, pool, 99, clamp=True)


def with_a_skill(table):
    off = dict.fromkeys(table.hero.tags.values_list("pk", flat=True), False)
    skill = table.hero.rows.filter(kind="skill").first()
    roll(table, by=table.gm, skill=skill and skill.pk, toggled=off)


def play(system, seed, wait):
    """Stretches of the moves in their own order, which makes most of them possible."""
    table, dice = Table(system), random.Random(seed)
    more = [rename_rows, drop_a_session, hurt, with_a_skill, lambda _: wait(days=7)]
    more += [lambda t: DiceRollFactory(member=t.gm.member, character=t.hero, dice="d66+1")]
    moves = list(MOVES.values())
    for _ in range(len(moves) // 5):
        start, place = dice.randrange(len(moves)), dice.randrange(len(moves))
        moves.insert(place, moves.pop(start))
    for move in more * 3:
        moves.insert(dice.randrange(len(moves)), move)
    roll(table)
    for move in moves[: dice.randint(len(moves) // 2, len(moves) + 20)]:
        with suppress(Refused, PermissionDenied, Http404, ObjectDoesNotExist):
            move(table)
    table.campaign.refresh_from_db()
    return table


def moved(campaign):
    user = UserFactory()
    file = read_campaign(export_campaign(campaign).encode())
    return Person(member=get_member(user, import_campaign(user, file).campaign_id))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 6))))
def test_a_random_campaign_arrives_whole(db, wait, seed):
    table = play(["five-by-five", "dicex"][seed % 2], seed, wait)
    gm = moved(table.campaign)
    before, after = stored(table.campaign), stored(gm.member.campaign)
    for name in before:
        assert after[name] == before[name], name
    assert pages(gm, gm.member.campaign) == pages(table.gm, table.campaign)
    assert_ledgers_balance()


def test_a_fight_arrives_with_its_hits_and_harm(table):
    """A random campaign may have none of these."""
    table.configure(harm_name="Grit", harm_maximum=9, harm_counts="down")
    set_on_stage(table.gm.member, table.npc, True)
    for move in ("start a scene", "land a hit", "defend", "dismiss", "land a hit", "hit the NPC"):
        MOVES[move](table)
    harm.apply_harm(table.gm.member, first_hit(table), 99)
    table.gm.tap("adjust-pool", table.hero.pools.get(harm=True), entry="1")
    for on_stage in (False, True):
        set_on_stage(table.gm.member, table.npc, on_stage)
    MOVES["hit the NPC"](table)
    table.campaign.refresh_from_db()

    after = stored(moved(table.campaign).member.campaign)
    assert after == stored(table.campaign)
    assert after["Campaign"][0]["harm_name"] == "Grit"
    assert [one["left_revision"] for one in after["Character"]] == [0, 0, 4]
    hit, defence = after["Roll"][:2]
    assert (hit["dismissed"], defence["against"]) == (True, 0)
    harmed, typed = after["LedgerEntry"][-2:]
    assert (harmed["amount"], harmed["asked"], typed["sets_balance"]) == (2, 99, True)


def keys(kind):
    for name, field in kind.model_fields.items():
        yield name
        for inner in (field.annotation, *get_args(field.annotation)):
            if isclass(inner) and issubclass(inner, BaseModel):
                yield from (f"{name}.{key}" for key in keys(inner))


@pytest.mark.parametrize("release", ["1.0", "1.1", "1.2"])
def test_every_key_that_a_release_wrote_is_still_read(release):
    known = json.loads((FILES / f"keys-of-{release}.json").read_text())
    assert set(known["campaign"]) <= set(keys(CampaignFile))
    assert set(known["character"]) <= set(keys(CharacterFile))


def downloads(table, query):
    """The replies of the page and of the API."""
    path = f"/campaigns/{table.campaign.pk}/export"
    return table.gm.client.get(f"{path}/{query}"), table.gm.api("GET", path + query)


@pytest.mark.parametrize("query", ["", f"?version={CAMPAIGN_FORMAT.newest}"])
def test_a_download_is_the_newest_version(table, query):
    for reply in downloads(table, query):
        assert json.loads(reply.getvalue())["version"] == CAMPAIGN_FORMAT.newest


@pytest.mark.parametrize("version", [0, 1, 2, 3, CAMPAIGN_FORMAT.newest + 1])
def test_no_other_version_is_written(table, version):
    for reply in downloads(table, f"?version={version}"):
        assert reply.status_code == 422
        assert "upgrade the other server" in reply.text


def test_a_player_who_never_rolled_gets_their_character_back(table):
    gm = moved(table.campaign)
    campaign = gm.member.campaign
    assert "Played by Olu" in gm.reads("table", campaign)
    Person().post("join", campaign.invite_code, i_am="name Olu")
    gm.tap("answer-claim", campaign, campaign.members.last().claim, confirm="yes")
    anselm = campaign.characters.get(name="Anselm")
    assert (str(anselm.owner), anselm.played_by) == ("Olu", "")


def test_namesakes_and_the_renamed_each_get_back_their_own(table):
    table.roll(2, 3, label="Wren's plot", visibility="private")
    table.roll(2, 3, who=table.friend, label="Anselm's plot", visibility="private")
    accounts.rename_user(table.other.user, "Pat")
    gm, back = moved(table.campaign), Person()
    campaign = gm.member.campaign
    assert seats.imported_names(campaign) == ["Pat", "Pat (2)"]
    back.post("join", campaign.invite_code, i_am="name Pat (2)")
    gm.tap("answer-claim", campaign, campaign.members.last().claim, confirm="yes")
    assert re.findall(r"(\w+)'s plot", back.reads("log", campaign)) == ["Anselm"]
    assert campaign.rolls.exclude(roller=None).get().roller_name == "Olu"


def test_a_removed_player_does_not_get_their_old_character_back(table):
    table.roll(2, 3, who=table.friend)
    membership.remove_member(table.gm.member, table.other.member)
    gm = moved(table.campaign)
    campaign = gm.member.campaign
    Person().post("join", campaign.invite_code, i_am="name Olu")
    gm.tap("answer-claim", campaign, campaign.members.last().claim, confirm="yes")
    assert not campaign.characters.exclude(owner=None).exists()


def test_two_edits_cannot_merge_into_too_many_traits(table):
    def with_more(word):
        sheet = read_sheet(table.hero)
        opened = snapshot(sheet)
        sheet.traits += [Row(name=f"{word} {number}", value=1) for number in range(30)]
        return sheet, opened, table.hero.revision

    first, second = with_more("Big"), with_more("Small")
    editing.edit_character(table.gm.member, table.hero, *first)
    with pytest.raises(BadInput, match="63 Traits, and a sheet holds 40"):
        editing.edit_character(table.player.member, table.hero, *second)


def test_a_stored_sheet_that_is_over_the_limit_still_opens_and_moves(table):
    Trait.objects.bulk_create(
        Trait(character=table.hero, name=f"Extra {number}", value=1) for number in range(70)
    )
    table.roll(2, 3)
    table.gm.tap("edit-tag", table.hero, name="Rope", use="chosen", modifier=0)
    for route in ("sheet", "edit", "print", "as-text", "download", "advance", "history"):
        assert table.gm.get(route, table.hero).status_code == 200
    assert table.gm.api("GET", f"/characters/{table.hero.pk}").json()["tags"]
    assert table.gm.get("recap", table.campaign).status_code == 200
    moved(table.campaign)
    assert Character.objects.filter(name="Wren").last().rows.count() == table.hero.rows.count()


@pytest.mark.parametrize(
    ("place", "change", "message"),
    [
        (("characters", 0), {"last_defender": 9}, "no such character"),
        (("characters", 0), {"attack_stat": 9}, "no such trait"),
        (("characters", 0), {"split": [{"attacker": 1, "share": 1}] * 2}, "one share"),
        (("characters", 2), {"claimable": True}, "cannot be claimed"),
        (("characters", 0), {"portrait_of": 1}, "an earlier character"),
        (("requests", 0), {"difficulty": 7}, "A target is one of"),
        (("requests", 0), {"batch": 5}, "counted from 0"),
        (("rolls", 0), {"request": 1}, "no such request"),
        (("rolls", 0), {"tags_off": [3]}, "no such tag"),
        (("sessions", 1), {"number": 1}, "comes after"),
        (("scenes", 0), {"falls": [{"line": 99, "round": 1, "name": "A"}]}, "no such ledger line"),
    ],
)
def test_what_version_3_adds_must_agree_with_itself(table, place, change, message):
    for move in ("ask", "answer", "new session", "start a scene"):
        MOVES[move](table)
    file = json.loads(export_campaign(table.campaign))
    file[place[0]][place[1]] |= change
    reply = table.gm.api("POST", "/campaigns/import", file)
    assert (reply.status_code, message in reply.text) == (422, True)
