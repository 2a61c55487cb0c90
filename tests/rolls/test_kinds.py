"""Logic goes by stored kinds, so someone who types Fivefold's own words is like anyone else."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from characters.actions import accounts, editing, encounters, membership, points, scenes, stage
from characters.models import Fall, LedgerEntry, SheetChange, User
from rolls.actions import harm, rulings
from rolls.archive.reading import read_campaign
from rolls.archive.restore import import_campaign
from rolls.models import Roll
from rolls.review.recap import Recap
from rolls.templatetags.cards import facts, marks
from rolls.visibility import Viewer
from tests.cast import Person, export_campaign
from tests.factories import CharacterFactory
from tests.moves import edit
from tests.rolls.test_files import FILES
from tests.rolls.test_sheet_news import heard

BY_HAND = "Adjusted by hand"


def wound(table, amount, reason):
    pool = table.hero.pools.get(name="Wounds")
    return points.adjust_pool(table.gm.member, pool, amount, reason=reason).lines[0]


def imported(table, file):
    return import_campaign(table.gm.user, read_campaign(json.dumps(file).encode())).campaign


def kinds_in(campaign):
    changes = SheetChange.objects.filter(character__campaign=campaign).exclude(kind="other")
    lines = LedgerEntry.objects.filter(pool__character__campaign=campaign, unexplained=True)
    return {
        "history": list(changes.order_by("character", "id").values_list("character__name", "kind")),
        "unexplained": list(lines.order_by("id").values_list("pool_name", "amount")),
        "off stage": [roll.label for roll in campaign.rolls.filter(at_off_stage=True)],
        "copies": [one.name for one in campaign.characters.filter(is_copy=True)],
    }


@pytest.mark.parametrize("reason", ["", BY_HAND])
def test_a_typed_reason_is_told_whatever_it_says(table, reason):
    table.roll(2, 3)
    told = f": {reason}" if reason else ""
    news = heard(table, table.player, lambda: wound(table, 1, reason))
    assert news == [f"Wren: +1 Wounds, now 2 · Gail{told}"]
    assert BY_HAND in table.player.reads("ledger", table.hero)
    assert (BY_HAND in table.gm.reads("recap", table.campaign, secrets="on")) == bool(reason)
    undone = harm.undo_changes(table.gm.member, [LedgerEntry.objects.first().pk])
    assert undone.lines[0].reason == f"Undone{told}"


@pytest.mark.parametrize(("reason", "falls"), [("", 0), (BY_HAND, 1)])
def test_only_a_tap_with_no_reason_takes_back_a_fall(table, reason, falls):
    scenes.start_scene(table.gm.member, "Ambush")
    wound(table, 2, "An arrow")
    wound(table, -1, reason)
    assert Fall.objects.count() == falls


def test_a_character_called_an_npc_is_named_like_any_other(table):
    namesake = CharacterFactory(member=table.gm.member, text="An NPC\nSly 3", npc=True)
    viewer = Viewer(table.campaign.pk)

    table.roll(2, 3, by=table.gm, at=table.npc.pk)
    assert Recap(table.campaign, viewer, None).on_stage.shown == []
    stage.set_on_stage(table.gm.member, namesake, True)
    table.roll(2, 3, at=namesake.pk)
    stage.set_on_stage(table.gm.member, namesake, False)
    assert Recap(table.campaign, viewer, None).on_stage.shown == ["An NPC"]
    stage.set_on_stage(table.gm.member, namesake, True)

    assert "A roll by An NPC" in table.player.reads("roll", table.roll(2, 3, who=namesake))
    assert "A roll by an NPC" in table.player.reads("roll", table.roll(2, 3, who=table.npc))


def test_a_copy_has_its_own_notes_only_if_they_were_edited(table):
    gm = table.gm.member
    encounter = encounters.save_encounter(gm, None, "Ambush", "", [(table.npc.pk, 2)])
    scene = encounters.start_encounter(gm, encounter)
    first, second = scene.copies.all()
    edit(table, first, concept="Edited the notes.")
    edit(table, second, concept="A coward", notes="Knows the password")
    assert table.gm.get("end-scene", table.campaign, scene).context["noted"] == {second.pk}


def test_a_player_called_nobody_is_a_player(table):
    accounts.rename_user(table.other.user, "nobody")
    membership.hand_over(table.gm.member, table.hero, table.other.member)
    membership.hand_over(table.gm.member, table.hero, None)
    assert list(table.hero.changes.values_list("summary", "kind")[:2]) == [
        ("Now played by nobody.", SheetChange.Kind.NO_PLAYER),
        ("Now played by nobody.", SheetChange.Kind.NEW_PLAYER),
    ]


@pytest.mark.parametrize(("typed", "is_asked"), [("", True), ("Guest", False)])
def test_only_a_guest_who_gave_no_name_is_asked_for_one(table, typed, is_asked):
    guest = Person(accounts.create_guest(typed))
    assert str(guest.user) == "Guest"
    assert ("Your name" in guest.reads("join", table.campaign.invite_code)) == is_asked
    guest.post("account", display_name="Guest")
    assert "Your name" not in guest.reads("join", table.campaign.invite_code)


def test_a_guest_whom_the_admin_names_is_not_asked_again(admin_client):
    guest = accounts.create_guest()
    fields = {"username": guest.username, "display_name": "Ann", "is_active": "on"}
    admin_client.post(f"/admin/characters/user/{guest.pk}/change/", fields)
    guest.refresh_from_db()
    assert (str(guest), guest.is_unnamed) == ("Ann", False)


def test_only_what_a_user_typed_is_kept_from_translation(table):
    accounts.rename_user(table.gm.user, "priv")
    roll = table.roll(2, 3, by=table.gm, visibility="private")
    rulings.void_roll(table.gm.member, roll, "Voided")
    viewer = Viewer.of(table.gm.member)
    card = viewer.card(viewer.rolls().get())
    assert marks(card) == [("private", False), ("rolled by GM priv", True)]
    assert facts(card) == [("Voided.", False), ("Voided.", True)]


@pytest.fixture
def lookalikes(table):
    """Each kind beside typed words that look like it."""
    gm = table.gm.member
    wound(table, 1, "")
    wound(table, -1, BY_HAND)
    namesake = CharacterFactory(member=gm, text="An NPC\nSly 3", npc=True)
    stage.set_on_stage(gm, namesake, True)
    table.roll(2, 3, by=table.gm, at=table.npc.pk, label="Unseen")
    table.roll(2, 3, at=namesake.pk, label="Seen")
    edit(table, table.hero, name="Robin", concept="A thief", notes="Paid up")
    edit(table, table.friend, concept="Edited the notes.")
    membership.hand_over(gm, table.friend, None)
    membership.hand_over(gm, table.friend, table.player.member)
    editing.copy_npc(gm, table.npc, 1)
    return table


STORED = {
    "history": [("Robin", "notes"), ("Anselm", "no player"), ("Anselm", "new player")],
    "unexplained": [("Wounds", 1)],
    "off stage": ["Unseen"],
    "copies": ["Ogre 2"],
}
# Words alone cannot tell a typed reason from the stock one.
READ_FROM_WORDS = STORED | {"unexplained": [("Wounds", 1), ("Wounds", -1)]}


def test_kinds_travel_in_a_campaign_file(lookalikes):
    file = json.loads(export_campaign(lookalikes.campaign))
    assert kinds_in(imported(lookalikes, file)) == kinds_in(lookalikes.campaign) == STORED


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_file_is_read_by_its_words(lookalikes, version):
    file = json.loads(export_campaign(lookalikes.campaign)) | {"version": version}
    for character in file["characters"]:
        character.pop("is_copy", None)
        for change in character["history"]:
            change.pop("kind", None)
    for record in file["ledger"] + file["rolls"]:
        record.pop("unexplained", None)
        record.pop("at_off_stage", None)
    assert kinds_in(imported(lookalikes, file)) == READ_FROM_WORDS


def test_the_migrations_read_the_same_words(lookalikes):
    guest = accounts.create_guest()
    accounts.rename_user(lookalikes.player.user, "Guest")
    User.objects.update(has_stock_name=False)
    SheetChange.objects.update(kind="other")
    LedgerEntry.objects.update(unexplained=False)
    Roll.objects.update(at_off_stage=False)
    for name in ("characters.migrations.0016_kinds", "rolls.migrations.0010_kinds"):
        import_module(name).read_the_words(apps, None)
    assert kinds_in(lookalikes.campaign) == READ_FROM_WORDS
    assert User.objects.get(has_stock_name=True) == guest


def test_the_file_that_release_1_2_wrote_gets_its_kinds(table):
    campaign = imported(table, json.loads((FILES / "campaign-v3.json").read_bytes()))
    assert kinds_in(campaign) == {
        "history": [
            ("Wren", "notes"),
            ("Odo", "new player"),
            ("Odo", "no player"),
            ("Raider 2", "notes"),
        ],
        "unexplained": [("Rations", -1), ("Rations", -1)],
        "off stage": ["At someone unseen"],
        "copies": ["Raider 1", "Raider 2", "Raider 1", "Raider 2", "Raider 3"],
    }
