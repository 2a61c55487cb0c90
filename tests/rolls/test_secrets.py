"""All that a player can fetch or is sent is the same whichever way a hidden roll came out."""

import re
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from hypothesis import example, given, settings
from hypothesis import strategies as st

from characters.actions.counters import add_counter
from characters.actions.editing import copy_npc
from characters.actions.encounters import save_encounter, start_encounter
from characters.actions.membership import set_gm
from characters.actions.points import adjust_pool
from characters.actions.scenes import set_acted, start_scene
from characters.actions.stage import set_on_stage
from characters.actions.tags import set_tag
from characters.errors import Refused
from characters.models import Campaign, Character
from characters.sheets.counters import CounterRow
from characters.sheets.sheet import TagRow
from rolls.actions import entries
from rolls.actions.aiming import aim
from rolls.actions.gangs import roll_together, spread_out
from rolls.actions.harm import apply_harm
from rolls.actions.karma import spend_karma
from rolls.actions.orders import Order, Terms
from rolls.actions.requests import request_rolls
from rolls.actions.rolling import reroll
from rolls.actions.rulings import reveal_roll, rule_fumble, void_roll
from rolls.discord.messages import next_message
from rolls.models import RollRequest, Share
from rolls.pages.news import ping
from rolls.rules.base import Test
from tests.cast import Table, text_of
from tests.factories import CharacterFactory
from tests.markup import parsed
from tests.moves import edit, gang, latest, rename, write
from tests.pages import Socket
from tests.pictures import give_portrait

FILTERS = [
    {},
    *({"outcome": outcome} for outcome in ("critical", "success", "failure", "fumble")),
    *({name: answer} for name in ("spent", "real_dice", "voided") for answer in ("true", "false")),
    *({"test": test} for test in ("standard", "trouble")),
    *({"q": word} for word in ("nimble", "brutal", "plot", "ogre", "thickens")),
    *({"q": word} for word in ("trouble", "doubles", "critical", "fumble", "hit", "3d6")),
    *({"q": word} for word in ("karma", "advancement", "harder", '"may be a fumble"', "4")),
    *({"trait": trait} for trait in ("nimble", "brut")),
]
# Times, cursors, form keys, and the digests that are made from them.
VARYING = re.compile(
    r'\d{4}-\d\d-\d\d[T ][\d:.+Z]+|\d\d:\d\d(:\d\d)?|value="\w{64}"|data-(cursor|digest)="\d+"'
    r'|(?<="revision": )\d+|/shared/\w+'
)


def everything(table, person, roll, since, heard):
    campaign, hero = table.campaign, table.hero
    routes = {
        hero: "sheet ledger history download edit-tag aim",
        campaign: "table people recap luck recap-markdown sessions log log-csv journal",
        roll: "roll",
    }
    replies = {route: person.get(route, of) for of in routes for route in routes[of].split()}
    replies["search"] = person.get("log", campaign, q="plot")
    replies["dialog"] = person.opens(roll)
    replies["session"] = person.get("recap", campaign, session="last")
    replies["statistics"] = person.get("recap", campaign, session="last", statistics=1)
    replies["own secrets"] = person.get("recap", campaign, session="last", secrets=1)
    for news, cursor in (("afterwards", since), ("since the roll", since - 1)):
        headers = {"Fivefold-Cursor": str(cursor)}
        replies[news, "sheet"] = person.get(
            "sheet-feed", hero, headers=headers, visibility="public"
        )
        replies[news, "recap"] = person.get("news-feed", campaign, headers=headers)
        replies[news, "log"] = person.get("log", campaign, headers=headers)
        replies[news, "roll"] = person.get("roll", roll, headers=headers)
        replies[news, "table"] = person.get("table-feed", campaign, headers=headers)
    searches = [f"/campaigns/{campaign.pk}/rolls?{urlencode(query)}" for query in FILTERS]
    lists = ("hits", "counters", "entries", "entries?q=plot", "entries?pinned=true")
    searches += [f"/campaigns/{campaign.pk}/{name}" for name in lists]
    replies |= {
        path: person.api("GET", path)
        for path in (f"/characters/{hero.pk}", f"/campaigns/{campaign.pk}/scene", *searches)
    }
    replies |= {
        move: person.tap(move, roll)
        for move in ("spend", "undo", "rule", "reveal", "void", "apply", "dismiss")
    }
    replies["reroll"] = person.api("POST", f"/rolls/{roll.pk}/reroll", {"faces": [1, 2]})
    replies["display"] = person.get("display", "code")
    replies["share"] = table.gm.api("POST", f"/rolls/{roll.pk}/share")
    replies["shared afterwards"] = person.get("shared-roll", share_the_next_roll(table))
    texts = {name: f"{r.status_code} {r.getvalue().decode()}" for name, r in replies.items()}
    texts |= {("socket", place): message for place, message in enumerate(heard)}
    texts["discord"] = next_message(campaign.pk, 0, 10**6)[0]
    return {name: VARYING.sub("", text) for name, text in texts.items()}


def share_the_next_roll(table):
    roll = table.roll(*[1, 2, 3][: 2 if table.campaign.game.points else 3])
    return Share.objects.create(roll=roll, code="shared").code


def as_seen(table, person, make_roll, *afterwards):
    """Play one version of events, look at it, and take it back."""
    # A login made inside would be taken back too.
    assert person.client and person.token and table.gm.token  # noqa: PT018
    table.configure(display_code="code")
    rewind_ids()
    savepoint = transaction.savepoint()
    socket = Socket(table.campaign)
    roll = make_roll()
    heard = [socket.messages()[person.user.pk]]
    since = Campaign.objects.get(pk=table.campaign.pk).revision
    for action in afterwards:
        with suppress(Refused):
            action(table.gm.member, roll)
    heard.append((socket.messages() or {}).get(person.user.pk, ping(since)))
    seen = everything(table, person, roll, since, heard)
    transaction.savepoint_rollback(savepoint)
    return seen


def rewind_ids():
    """PostgreSQL does not take ids back with a rollback, and both versions must get the same."""
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(sql)


def rule_it_a_fumble(gm, roll):
    rule_fumble(gm, roll, True, "The plot thickens")


faces = st.tuples(st.integers(1, 6), st.integers(1, 6))


@pytest.mark.parametrize(
    ("visibility", "viewer"), [("blind", "player"), ("blind", "other"), ("private", "other")]
)
def test_a_hidden_roll_changes_nothing_that_a_player_can_fetch(table, visibility, viewer):
    table.roll(2, 3)

    @settings(max_examples=2)
    @given(faces, faces, st.sampled_from([{}, {"test": Test.TROUBLE}]), st.booleans())
    @example((3, 3), (2, 3), {}, False)
    @example((1, 4), (1, 3), {}, True)
    @example((6, 6), (6, 1), {"test": Test.TROUBLE}, False)
    def check(one, another, order, voided):
        moves = [spend_karma, rule_it_a_fumble] + [void_roll] * voided
        first, second = (
            as_seen(
                table,
                getattr(table, viewer),
                lambda: table.roll(*thrown, visibility=visibility, label=label, **order),  # noqa: B023
                *moves,
            )
            for thrown, label in ((one, "The plot"), (another, ""))
        )
        assert first == second

    check()


@pytest.mark.parametrize(("visibility", "viewer"), [("private", "other"), ("blind", "player")])
def test_a_hidden_failure_that_could_be_rolled_again_looks_like_any_other(
    table, visibility, viewer
):
    table.configure(karma_buys="both")
    table.roll(2, 3)
    first, second = (
        as_seen(table, getattr(table, viewer), lambda: table.roll(*thrown, visibility=visibility))  # noqa: B023
        for thrown in ((3, 3), (6, 1))
    )
    assert first == second


def test_a_private_second_try_looks_like_any_other_private_roll(table):
    table.configure(karma_buys="reroll")
    table.roll(2, 3)
    first, second = (
        as_seen(table, table.other, lambda: table.roll(3, 3, visibility="private"), then)
        for then in (
            lambda gm, roll: reroll(gm, roll, [1, 2]),
            lambda gm, roll: table.roll(4, 5, visibility="private"),
        )
    )
    assert first == second


def test_the_comparison_can_fail_in_pages_and_in_pushed_cards(table):
    table.roll(2, 3)
    one, another = (as_seen(table, table.other, lambda: table.roll(2, n)) for n in (3, 4))  # noqa: B023
    assert all(one[place] != another[place] for place in ("log", "dialog", ("socket", 0)))


@pytest.mark.parametrize("on_stage", [True, False])
def test_an_npcs_roll_shows_its_outcome_and_no_numbers(table, on_stage):
    set_on_stage(table.gm.member, table.npc, on_stage)
    # The roll that starts a session is never pushed.
    table.roll(6, 1, who=table.friend)
    first = as_seen(table, table.player, lambda: table.roll(1, 2, who=table.npc, trait="Brutal"))
    second = as_seen(
        table, table.player, lambda: table.roll(1, 2, who=table.npc, trait="Dim"), spend_karma
    )
    lucky = as_seen(table, table.player, lambda: table.roll(6, 2, who=table.npc, trait="Dim"))
    assert first == lucky
    assert ">Success</strong>" in first["socket", 0]
    # A card that is sent again, here or to Discord, says only that the GM did something to it.
    for seen in (first, second):
        del seen["discord"], seen["afterwards", "sheet"], seen["afterwards", "table"]
        del seen["afterwards", "log"], seen["afterwards", "recap"], seen["afterwards", "roll"]
        del seen["socket", 0]
    assert first == second
    shown = "".join(first.values())
    assert ("Ogre" in shown, ">Success</strong>" in shown) == (on_stage, True)


@pytest.mark.parametrize("open_rolls", [False, True])
def test_an_npcs_tags_are_hidden_with_its_sheet(table, open_rolls):
    table.configure(open_rolls=open_rolls)
    set_on_stage(table.gm.member, table.npc, True)
    table.roll(6, 1, who=table.friend)

    def roll_with(name, use):
        set_tag(table.gm.member, [table.npc], TagRow(name=name, modifier=1, use=use))
        return table.roll(1, 2, who=table.npc)

    first = as_seen(table, table.player, lambda: roll_with("The plot", "once"), void_roll)
    assert first == as_seen(table, table.player, lambda: roll_with("Lame", "always"), void_roll)


def test_a_hidden_difficulty_and_an_npcs_defence_stay_hidden(db):
    table = Table("dicex")
    set_on_stage(table.gm.member, table.npc, True)
    table.roll(4, 4, 4)
    before = set()

    def against(difficulty):
        table.npc.rows.filter(name="Defence").update(value=difficulty)
        preview = table.player.reads(
            "sheet-feed", table.hero, defender=table.npc.pk, visibility="public"
        )
        request_rolls(table.gm.member, [table.hero], Terms("Climb", 0, difficulty, "public", True))
        before.add((preview, table.player.reads("sheet", table.hero)))
        answer = table.roll(4, 4, 4, request=RollRequest.objects.get().pk)
        assert (answer.target, answer.outcome) == (difficulty, "success")
        return answer

    def attack(defence):
        table.npc.rows.filter(name="Defence").update(value=defence)
        return table.roll(4, 4, 4, defender=table.npc.pk)

    for make in (against, attack):
        for person in (table.player, table.other):
            easy, hard = (as_seen(table, person, lambda: make(n)) for n in (5, 11))  # noqa: B023
            assert easy == hard
    assert len(before) == 1


@pytest.mark.parametrize(
    ("visibility", "audience"),
    [("public", "gm player other"), ("private", "gm player"), ("blind", "gm")],
)
def test_who_sees_a_roll(table, visibility, audience):
    roll = table.roll(2, 3, visibility=visibility, label="The plot", by=table.gm)
    for name in ("gm", "player", "other"):
        page = getattr(table, name).reads("log", table.campaign)
        assert ("The plot" in page) == (name in audience) != ("Wren rolled in secret" in page)
    reveal_roll(table.gm.member, roll)
    assert "The plot" in table.other.reads("log", table.campaign)


@pytest.mark.parametrize(
    ("who", "visibility", "label", "dice"),
    [
        ("hero", "public", "gm player other", "gm player other"),
        ("hero", "private", "gm player", "gm player"),
        ("hero", "blind", "gm", "gm"),
        ("npc", "public", "gm player other", "gm"),
        ("npc", "private", "gm", "gm"),
    ],
)
def test_what_a_rolls_dialog_shows_to_whom(table, who, visibility, label, dice):
    character = getattr(table, who)
    roll = table.roll(2, 2, who=character, visibility=visibility, label="The plot", by=table.gm)
    for name in ("gm", "player", "other"):
        reply = getattr(table, name).opens(roll)
        assert ("The plot" in reply.text) == (name in label)
        for part in (roll.trait_name, "data-face", "Doubles fail"):
            assert (part in reply.text) == (name in dice), (name, part)
        assert ("Ogre" in reply.text) == (who == "npc" and name == "gm")
        tools = {button.text for button in parsed(reply).all("button")} - {"Close", "Share"}
        rulings = {"Fumble", "No fumble", "Void", *["Reveal"] * (visibility != "public")}
        assert tools == (rulings if name == "gm" else set())
    assert [one.opens(roll).status_code for one in (table.outsider, table.visitor)] == [404, 401]


@pytest.mark.parametrize(
    ("route", "secret"),
    [
        ("screen", "Ogre"),
        ("screen-feed", "Ogre"),
        ("see-changes", "Wren"),
        ("change-pools", "Ogre"),
        ("tag-several", "Ogre"),
    ],
)
def test_the_panel_and_its_dialogs_are_for_a_gm_of_the_moment(table, route, secret):
    def seen_by(person):
        asked = {"chosen": table.npc.pk, "characters": table.npc.pk}
        reply = person.get(route, table.campaign, headers={"HX-Request": "true"}, **asked)
        return reply.status_code, secret in reply.text

    people = (table.gm, table.player, table.other, table.outsider, table.visitor)
    refusals = [(status, False) for status in (403, 403, 404, 401)]
    assert list(map(seen_by, people)) == [(200, True), *refusals]
    for is_gm, seen in ((True, (200, True)), (False, (403, False))):
        set_gm(table.gm.member, table.other.member, is_gm)
        assert seen_by(table.other) == seen


def test_a_gm_elsewhere_gets_nothing_of_this_campaign_on_their_own_screen(table):
    elsewhere = CharacterFactory(member__user=table.player.user, text="Wolf\nFierce 3", npc=True)
    edit(table, table.hero, concept="The plot")
    assert "Wren" in table.gm.reads("see-changes", table.campaign)
    for route in ("screen", "screen-feed", "see-changes"):
        reply = table.player.get(route, elsewhere.campaign, chosen=table.npc.pk)
        assert (reply.status_code, re.search("Ogre|Brutal|Wren|plot", text_of(reply))) == (
            200,
            None,
        )


@pytest.mark.parametrize(("visibility", "faces"), [("public", [6, 2]), ("blind", [4, 5])])
def test_a_gangs_roll_hides_what_each_of_its_rolls_would(table, monkeypatch, visibility, faces):
    set_on_stage(table.gm.member, table.npc, True)
    copy_npc(table.gm.member, table.npc, 1, on_stage=True)
    table.roll(6, 1, who=table.friend)

    def seen(trait, thrown):
        def play():
            order = Order(trait=trait, visibility=visibility)
            with monkeypatch.context() as patch:
                patch.setattr("rolls.actions.rolling.throw", lambda _: thrown)
                roll_together(table.gm.member, table.npc, gang(table), order)
            return latest(table)

        return as_seen(table, table.player, play)

    first = seen("Brutal", [1, 2])
    assert first == seen("Dim", faces)
    assert "Ogre 2" in first["log"]


def test_players_do_not_see_how_a_gang_spread_out(table):
    gm = table.gm.member
    start_scene(gm)
    set_on_stage(gm, table.npc, True)
    spread, elsewhere = (
        as_seen(table, table.player, lambda: table.roll(1, 2), move)
        for move in (
            lambda *_: spread_out(gm, gang(table)),
            lambda *_: aim(gm, table.npc, table.friend.pk),
        )
    )
    assert spread == elsewhere


def test_the_roller_of_a_private_roll_still_sees_it_after_a_hand_over(table):
    roll = table.roll(2, 3, visibility="private", label="The plot")
    table.gm.post("hand-over", table.hero, member=table.other.member.pk)
    assert "The plot" in table.player.reads("roll", roll)


def test_a_roll_made_off_stage_is_never_found_by_its_npc(table):
    table.roll(2, 3, who=table.npc)
    set_on_stage(table.gm.member, table.npc, True)
    for query in ("q=ogre", f"character={table.npc.pk}"):
        path = f"/campaigns/{table.campaign.pk}/rolls?{query}"
        found = [person.api("GET", path).json()["items"] for person in (table.gm, table.player)]
        assert list(map(len, found)) == [1, 0]


@pytest.mark.parametrize("show_harm", [False, True])
def test_harm_to_another_shows_no_pool_and_no_amount(table, show_harm):
    table.configure(show_harm=show_harm)
    start_scene(table.gm.member)
    set_on_stage(table.gm.member, table.npc, True)
    aim(table.player.member, table.hero, table.npc.pk)

    def seen(name, amount):
        def hit():
            table.npc.pools.create(name=name, maximum=9, harm=True)
            return table.roll(1, 2, aim=table.npc.pk)

        return as_seen(table, table.player, hit, lambda gm, roll: apply_harm(gm, roll, amount))

    hurt = seen("Wounds", 1)
    assert hurt == seen("The plot", 8)
    assert (hurt == seen("Wounds", 9)) != show_harm


@pytest.mark.parametrize("visibility", ["private", "blind"])
def test_a_secret_hit_does_not_wait_where_whoever_was_hit_can_tell(table, visibility):
    start_scene(table.gm.member)
    set_on_stage(table.gm.member, table.npc, True)
    order = {"who": table.npc, "at": table.hero.pk, "visibility": visibility}
    hit, miss = (
        as_seen(table, table.player, lambda: table.roll(*thrown, **order))  # noqa: B023
        for thrown in ((6, 1), (4, 5))
    )
    assert hit == miss


def test_a_hit_shows_nothing_of_a_secret_defence(table):
    start_scene(table.gm.member)
    set_on_stage(table.gm.member, table.npc, True)
    hit = table.roll(6, 1, at=table.npc.pk)
    order = {"who": table.npc, "against": hit.pk, "visibility": "private"}
    parried, failed = (
        as_seen(table, table.player, lambda: table.roll(*thrown, **order))  # noqa: B023
        for thrown in ((6, 1), (4, 5))
    )
    assert parried == failed


SECRET_ENTRIES = {
    "a plan": lambda t, text: write(t.gm, text, private=True, pinned=True),
    "a word to another": lambda t, text: write(t.gm, text, private=True, to=[t.friend.pk]),
    "another's note": lambda t, text: write(t.other, text, private=True, character=t.friend.pk),
    "a handout": lambda t, text: entries.prepare_handout(t.gm.member, text, pinned=True),
    "a counter": lambda t, text: adjust_pool(
        t.gm.member,
        add_counter(t.gm.member, CounterRow(name=text, visibility="private")),
        len(text),
    ),
}


@pytest.mark.parametrize("kind", SECRET_ENTRIES)
def test_a_secret_entry_or_counter_changes_nothing_that_a_player_can_fetch(table, kind):
    table.roll(6, 1)
    first, second = (
        as_seen(table, table.player, lambda: table.roll(1, 2), make)
        for make in (
            lambda *_: SECRET_ENTRIES[kind](table, "The plot thickens"),
            lambda gm, _: aim(gm, table.npc, None),
        )
    )
    for place in first:
        assert first[place] == second[place], place


def test_the_comparison_sees_a_public_entry_and_counter(table):
    def tell(gm, _):
        write(table.gm, "The plot", pinned=True)
        add_counter(gm, CounterRow(name="The plot", visibility="public"))

    seen = as_seen(table, table.player, lambda: table.roll(1, 2), tell)
    places = ("table", "log", "search", "journal", "display", "discord", ("afterwards", "sheet"))
    assert all("The plot" in seen[place] for place in places)


def test_a_secret_rolls_aim_is_secret(table):
    start_scene(table.gm.member)
    set_on_stage(table.gm.member, table.npc, True)
    at_her, at_the_npc = (
        as_seen(
            table,
            table.player,
            lambda: table.roll(1, 2, who=table.friend, visibility="private", at=at.pk),  # noqa: B023
        )
        for at in (table.hero, table.npc)
    )
    assert at_her == at_the_npc


@pytest.mark.parametrize(("typed", "ready"), [("", ""), ("Night", ""), ("", "Night")])
def test_an_encounter_shows_players_nothing_but_a_name_given_for_them(table, typed, ready):
    table.roll(6, 1)

    def seen(name, notes, reserves):
        def play():
            gm = table.gm.member
            save_encounter(gm, None, f"After {name}", notes, [(table.npc.pk, reserves)])
            encounter = save_encounter(gm, None, name, notes, [(table.npc.pk, 2)], scene_name=ready)
            start_encounter(gm, encounter, typed)
            return table.roll(1, 2)

        return as_seen(table, table.player, play)

    first = seen("The plot", "It thickens", 1)
    assert first == seen("Ambush", "", 5)
    for place in ("table", "log", "recap", "display", "discord"):
        assert ("Night" in first[place]) == bool(typed or ready), place


def ways_to_an_npc(table, shared, ids):
    """What a player gets by searching for an NPC, or by trying each of these ids."""
    player, hero, campaign = table.player, table.hero, table.campaign
    rolls = f"/campaigns/{campaign.pk}/rolls"
    replies = {word: player.api("GET", f"{rolls}?q={word}") for word in ("duke", "stranger")}
    replies["shared"] = table.visitor.get("shared-roll", shared)
    replies["split"] = player.get("split", hero, headers={"HX-Request": "true"})
    replies["characters"] = player.api("GET", f"/campaigns/{campaign.pk}/characters")
    for pk in ids:
        replies["filter", pk] = player.api("GET", f"{rolls}?character={pk}")
        replies["log", pk] = player.get("log", campaign, character=pk)
        replies["sheet", pk] = player.get("sheet", pk)
        replies["aim", pk] = player.tap("aim", hero, at=pk)
        replies["aimed", pk] = player.get("sheet", hero)
        for key in ("at", "defender"):
            body = {"trait": "Attack", "faces": [1, 2, 3], key: str(pk)}
            replies[key, pk] = player.api("POST", f"/characters/{hero.pk}/rolls", body)
    texts = {name: f"{r.status_code} {r.getvalue().decode()}" for name, r in replies.items()}
    return {name: VARYING.sub("", text) for name, text in texts.items()}


@pytest.mark.parametrize("open_rolls", [False, True])
def test_a_renamed_npc_cannot_be_told_from_another(db, open_rolls):
    table = Table("dicex")
    table.configure(open_rolls=open_rolls, show_harm=True)
    gm, sheet = table.gm.member, "\nAttack 9, Defence 8"
    stranger = CharacterFactory(member=gm, text=f"Hooded Stranger{sheet}", on_stage=True)
    # He is on stage throughout, and was made between the other two.
    CharacterFactory(member=gm, text=f"Porter{sheet}", on_stage=True)
    give_portrait(table.gm, stranger)
    start_scene(gm)
    request_rolls(gm, [stranger, table.hero], Terms("Duck", 0, None, "public"))
    table.roll(4, 4, 4, who=stranger, request=stranger.requests.get().pk)
    table.roll(4, 4, 4, who=stranger, defender=table.hero.pk)
    table.roll(4, 4, 4, defender=stranger.pk)
    write(table.gm, "Well met.", character=stranger.pk)
    request_rolls(gm, [stranger], Terms("Hide", 0, None, "public"))
    set_acted(gm, stranger, True)
    set_on_stage(gm, stranger, False)

    def renamed():
        duke = Character.objects.get(pk=stranger.pk)
        rename(table, duke, "Duke Aldric")
        return duke

    def another():
        return CharacterFactory(member=gm, text=f"Duke Aldric{sheet}", npc=True)

    def seen(find_the_duke):
        more = {}

        def play():
            duke = find_the_duke()
            set_on_stage(gm, duke, True)
            more["before he acts"] = table.player.api(
                "GET", f"/campaigns/{table.campaign.pk}/scene"
            ).text
            table.roll(3, 3, 3, who=duke, at=table.friend.pk)
            roll = table.roll(5, 5, 5, who=duke)
            code = Share.objects.create(roll=roll, code="his").code
            more.update(ways_to_an_npc(table, code, range(stranger.pk, stranger.pk + 4)))
            return roll

        return as_seen(table, table.player, play) | more

    first, second = seen(renamed), seen(another)
    assert first.keys() == second.keys()
    for place in first:
        assert first[place] == second[place], place
    assert "Duke Aldric" in first["duke"]
    assert "Hooded Stranger" not in first["duke"] + first["shared"]
    assert first["defender", stranger.pk + 2].startswith("201")
