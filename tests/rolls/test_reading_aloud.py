"""The recap's secrets, its scenes, and its agreement with the ledger."""

import random
import re
from contextlib import suppress

import pytest

from characters.actions import counters, editing, scenes, stage
from characters.actions.points import adjust_pool, change_pools
from characters.errors import Refused
from characters.models import Character, LedgerEntry
from characters.sheets.counters import CounterRow
from rolls.actions import entries, harm, karma, requests, sessions
from rolls.actions.entries import Draft
from rolls.actions.orders import Terms
from rolls.actions.rulings import void_roll
from rolls.models import RollRequest
from rolls.pages.ledger import during
from rolls.review.recap import Recap, story
from rolls.templatetags.cards import facts, marks
from rolls.visibility import Viewer
from tests.cast import text_of
from tests.factories import CharacterFactory
from tests.markup import parsed
from tests.moves import MOVES, edit


def markdown(person, campaign, **query):
    return person.get("recap-markdown", campaign, session="last", **query).text


@pytest.fixture
def fight(dicex):
    gm = dicex.gm.member
    guard = CharacterFactory(member=gm, text="Raider\nAttack 3, Defence 5\nWounds 0/3", npc=True)
    dicex.raiders = first, second = editing.copy_npc(gm, guard, 2, on_stage=True)
    scenes.start_scene(gm, "Ambush")
    dicex.roll(6, who=second, defender=dicex.friend.pk)
    scenes.go_to_round(gm, 2)
    dicex.hit = dicex.roll(4, 4, 4, defender=first.pk)
    dicex.roll(6, 6, 6, who=dicex.npc, label="The assassin waits", difficulty=3)
    scenes.go_to_round(gm, 3)
    return dicex


@pytest.mark.parametrize("show_harm", [True, False])
def test_a_scene_is_told(fight, show_harm):
    fight.configure(show_harm=show_harm)
    harm.apply_harm(fight.gm.member, fight.hit, 9)
    scenes.end_scene(fight.gm.member)
    Character.objects.filter(npc=True).update(name="Renamed in secret", on_stage=False)
    page = fight.gm.reads("recap", fight.campaign, session="last")
    told = (
        "Ambush The assassin waits. An NPC succeeded. "
        + "Raider 2 went down in round 3. " * show_harm
        + "The scene ended after 3 rounds. On stage Raider ×2 "
    )
    assert told in page
    assert ("went down" in markdown(fight.player, fight.campaign)) == show_harm
    told = markdown(fight.gm, fight.campaign, secrets="on")
    assert f"went down in round 3.{'' if show_harm else ' **(secret)**'}\n" in told


def test_events_stand_in_the_order_that_they_happened(fight):
    gm = fight.gm.member
    fight.configure(show_harm=True)
    entries.write_entry(gm, Draft("A **horn** sounds."))
    harm.apply_harm(gm, fight.hit, 9)
    fight.roll(1, 1, 1, label="Who goes there?", difficulty=9)
    scenes.end_scene(gm)
    entries.write_entry(fight.player.member, Draft("We run.", character=fight.hero.pk))
    page = fight.player.get("recap", fight.campaign, session="last")
    assert "<strong>horn</strong>" in page.text
    assert re.search(
        r"An NPC succeeded\. Gail A horn sounds\. Raider 2 went down in round 3\. "
        r"Who goes there\? Ilse failed\. The scene ended after 3 rounds\. (I )?Ilse We run\.",
        text_of(page),
    )


def test_a_session_of_entries_alone_is_told_and_each_reads_their_own(table):
    gm = table.gm.member
    stage.set_on_stage(gm, table.npc, True)
    entries.write_entry(
        gm, Draft("Halt, @everyone! [Pay](http://a.example)", character=table.npc.pk)
    )
    entries.write_entry(gm, Draft("It is forged.", private=True, to=[table.hero.pk]))
    entries.remove_entry(gm, entries.write_entry(gm, Draft("A slip.")))
    entries.prepare_handout(gm, "The map.")
    stage.set_on_stage(gm, table.npc, False)
    safe = markdown(table.gm, table.campaign)
    assert "> **Ogre**  \n> Halt, `@everyone!` Pay  \n\n## On stage\n\n- Ogre\n" in safe
    assert "Left out" not in safe
    for person, reads in ((table.gm, True), (table.player, True), (table.other, False)):
        told = markdown(person, table.campaign, secrets="on")
        assert ("**Gail** **(secret)**  \n> It is forged." in told) == reads
        assert not re.search("slip|map", told + person.reads("recap", table.campaign, secrets=1))


def test_aimed_rolls_defences_and_tables_are_told_in_sentences(table):
    gm = table.gm.member
    stage.set_on_stage(gm, table.npc, True)
    scenes.start_scene(gm)
    table.roll(1, 4, at=table.friend.pk)
    hit = table.roll(1, 2, who=table.npc, at=table.hero.pk, label="Club")
    table.roll(4, 5, against=hit.pk, label="Duck")
    weather = entries.write_entry(gm, Draft("1. Rain\n2. Rain"))
    total = entries.roll_on_entry(gm, weather, is_shown=True).result
    page = table.gm.reads("recap", table.campaign)
    assert (
        "A scene A test of “Nimble”. Wren aimed at Anselm and rolled a critical success. "
        "Club. Ogre aimed at Wren and succeeded. Duck. Wren tried to defend, and failed. "
    ) in page
    assert f"Rain. Gail rolled {total}. The scene is still going on, in round 1." in page


def test_a_renamed_npc_is_two_characters(table):
    stage.set_on_stage(table.gm.member, table.npc, True)
    table.roll(2, 3, who=table.npc)
    edit(table, table.npc, name="The duke")
    assert "On stage Ogre, The duke " in table.player.reads("recap", table.campaign)


def test_counters_stand_as_they_did_at_the_sessions_end(table, wait):
    gm, first = table.gm.member, table.roll(2, 3).session
    purse, doom, lead = (
        counters.add_counter(gm, CounterRow(**{"visibility": "public"} | row))
        for row in (
            {"name": "Purse", "value": 30},
            {"name": "Doom", "value": 2, "maximum": 6, "visibility": "private"},
            {"name": "Lead", "value": 1},
        )
    )
    counters.edit_counter(gm, lead, {"removed": True})
    page = table.gm.reads("recap", table.campaign, session=first.pk)
    assert "Counters Purse stands at 30. Lead stood at 1. " in page
    wait(days=7)
    second = table.roll(2, 3).session
    counters.edit_counter(gm, doom, {"secret": False})
    counters.add_counter(gm, CounterRow(name="Alarm", visibility="public"))
    adjust_pool(gm, purse, -5)

    page = table.player.reads("recap", table.campaign, session=first.pk, secrets=1)
    assert "Counters Purse stood at 30. Lead stood at 1. Left out" in page
    page = table.gm.reads("recap", table.campaign, session=first.pk, secrets=1)
    assert "Doom stood at 2 of 6. secret" in page
    for scope in (second.pk, ""):
        page = table.player.reads("recap", table.campaign, session=scope)
        assert "Purse stands at 25. Doom stands at 2 of 6. Alarm stands at 0. Left out" in page


@pytest.mark.parametrize(("limit", "most"), [("MOST_EVENTS", 2), ("MOST_CHARACTERS", 12)])
def test_a_long_recap_keeps_the_latest_and_says_so(table, monkeypatch, limit, most):
    monkeypatch.setattr(story, limit, most)
    for text in ("Alpha", "Bravo", "Delta"):
        assert "room only" not in markdown(table.gm, table.campaign)
        entries.write_entry(table.gm.member, Draft(text))
    for route in ("recap", "recap-markdown"):
        page = table.gm.reads(route, table.campaign, session="last")
        assert re.findall("room only|Alpha|Bravo|Delta", page) == ["room only", "Bravo", "Delta"]


def test_the_whole_campaign_is_told_session_by_session(table, wait):
    for label in ("Climb", "", "Swim"):
        table.roll(2, 3, label=label)
        wait(days=7)
    table.campaign.sessions.filter(number=1).update(summary="We fled.")
    page = table.player.reads("recap", table.campaign)
    assert "Session 1 We fled. Climb. Wren failed. Session 3 Swim. Wren failed." in page


@pytest.mark.parametrize("visibility", ["public", "blind"])
def test_a_group_test_with_no_difficulty_gives_each_total_that_the_table_saw(dicex, visibility):
    stage.set_on_stage(dicex.gm.member, dicex.npc, True)
    asked = [dicex.hero, dicex.friend, dicex.npc]
    requests.request_rolls(dicex.gm.member, asked, Terms("Read his face", 0, None, visibility))
    ilse, marlo, guard = (
        dicex.roll(who=one, request=RollRequest.objects.get(character=one).pk).result
        for one in asked
    )
    told = f"Read his face. Ilse rolled {ilse}. Marlo rolled {marlo}. Guard rolled the dice."
    assert f"Guard rolled {guard}. secret" in dicex.gm.reads("recap", dicex.campaign, secrets=1)
    page = dicex.player.reads("recap", dicex.campaign)
    assert (told in page, f"Guard rolled {guard}" in page) == (visibility == "public", False)


def test_a_fall_that_was_taken_back_is_not_told(fight):
    harm.apply_harm(fight.gm.member, fight.hit, 9)
    void_roll(fight.gm.member, fight.hit)
    assert "went down" not in markdown(fight.gm, fight.campaign, secrets="on")


def test_a_tap_back_in_the_same_round_is_no_fall(fight):
    wounds = fight.raiders[0].pools.get()
    for change in (3, -1):
        adjust_pool(fight.gm.member, wounds, change)
    assert "went down" not in markdown(fight.gm, fight.campaign, secrets="on")


def test_a_scene_that_outlasts_its_session_is_told_in_parts(fight, wait):
    first = fight.hit.session
    wait(days=7)
    fight.roll(1, 1, 1)
    scenes.go_to_round(fight.gm.member, 4)
    page = fight.gm.reads("recap", fight.campaign, session=first.pk)
    assert "Play stopped with the scene unfinished, in round 2." in page
    page = fight.gm.reads("recap", fight.campaign, session="last")
    assert "Ambush, continued The scene is still going on, in round 4." in page


def test_everyone_reads_the_same_until_the_secrets_are_on_and_then_each_is_marked(evening):
    gm, campaign = evening.gm.member, evening.campaign
    evening.roll(1, 5, who=evening.npc, label="Stalk them")
    change_pools(gm, [evening.hero], "Karma", 2, "A bribe")
    campaign.sessions.update(notes="The butler")
    safe = markdown(evening.gm, campaign)
    assert safe == markdown(evening.player, campaign) == markdown(evening.other, campaign)
    assert not re.search("ПЕРЕЙТИ|Ogre|bribe|butler|Karma \\d|secret\\)", safe)
    page = evening.gm.reads("recap", campaign, session="last")
    assert not re.search("ПЕРЕЙТИ|Ogre|bribe|butler", page)

    heading = ""
    told = markdown(evening.gm, campaign, secrets="on")
    for line in told.splitlines():
        heading = line if line.startswith("#") else heading
        is_known = line in safe.splitlines() or line.startswith(("#", "  - ", "Left out"))
        assert is_known or "(secret)" in line or "(secret)" in heading, line
    page = text_of(evening.gm.get("recap", campaign, session="last", secrets="on"))
    for words in ("Wren rolled a critical success.", "Ogre rolled a critical success.", "notes"):
        assert f"{words} secret" in page
    assert "Ogre" not in markdown(evening.player, campaign, secrets="on")


@pytest.mark.parametrize("seed", range(8))
def test_karma_agrees_with_the_ledger_in_any_order(table, wait, seed):
    dice, gm, rolls = random.Random(seed), table.gm.member, [table.roll(3, 3)]
    moves = [
        lambda: rolls.append(table.roll(3, 3)),
        lambda: rolls.append(table.roll(2, 3)),
        lambda: karma.spend_karma(gm, rolls[-1]),
        lambda: karma.undo_spend(gm, rolls[-1]),
        lambda: void_roll(gm, dice.choice(rolls)),
        lambda: change_pools(gm, [table.hero], "Karma", dice.choice([-4, 2]), "Because"),
        lambda: wait(days=1),
        lambda: dice.random() < 0.3 and sessions.start_session(gm, ""),
    ]
    for move in [*dice.choices(moves, k=60), moves[0]]:
        with suppress(Refused):
            move()
    ledger = LedgerEntry.objects.filter(pool=table.hero.pools.get(name="Karma")).order_by("id")
    end, lines = 5, []
    for session in table.campaign.sessions.order_by("number"):
        [account] = Recap(table.campaign, Viewer.of(table.player.member), session).accounts
        lines += during(ledger, session)
        assert (account.start, account.earned >= 0, account.spent >= 0) == (end, True, True)
        end = account.start + account.earned + account.awarded - account.spent
        assert end == lines[-1].balance
    assert (lines, end) == (list(ledger), table.balance())


def test_old_lines_keep_their_pools_name(table):
    table.roll(2, 3)
    adjust_pool(table.gm.member, table.hero.pools.get(name="Wounds"), 2, reason="A bite")
    table.hero.pools.filter(name="Wounds").update(name="Stress")
    assert "Stress" not in table.player.reads("ledger", table.hero)
    page = table.gm.reads("recap", table.campaign, secrets="on")
    assert "advances secret Wren +2 Wounds (A bite)" in page


@pytest.mark.parametrize(("days", "waiting"), [(0, 1), (7, 0)])
def test_a_void_reopens_a_request_only_in_its_own_session(table, wait, days, waiting):
    requests.request_rolls(table.gm.member, [table.hero], Terms("Duck", 0, None, "public"))
    answer = table.roll(2, 3, request=RollRequest.objects.get().pk)
    wait(days=days)
    void_roll(table.gm.member, answer)
    assert RollRequest.objects.waiting().count() == waiting


@pytest.mark.parametrize("system", ["table", "dicex"])
def test_the_words_on_a_card_find_it_with_no_quotation_marks(request, system):
    table = request.getfixturevalue(system)
    stage.set_on_stage(table.gm.member, table.npc, True)
    for move in list(MOVES.values())[:32]:
        with suppress(Refused):
            move(table)
    for person in (table.gm, table.other):
        for _, card in person.get("log", table.campaign).context["rows"]:
            parts = [card.character_name, card.what, card.verdict, card.goal, *dict(marks(card))]
            parts += [*dict(facts(card)), "rolled in secret" * card.secret]
            for words in filter(None, parts):
                found = person.get("log", table.campaign, q=words.replace(" + ", " "))
                assert card.id in [one.id for _, one in found.context["rows"]], words


def last_time(person, *page):
    return "Last time… We fled. Recap" in person.reads(*page)


def test_last_time_shows_after_a_break_until_it_is_dismissed_or_they_roll(table, wait):
    session = table.roll(2, 3).session
    table.campaign.sessions.update(summary="We fled.", notes="The butler")
    pages = [
        (table.player, "sheet", table.hero),
        (table.player, "table", table.campaign),
        (table.other, "sheet", table.friend),
        (table.gm, "table", table.campaign),
    ]
    assert [last_time(*page) for page in pages] == [False] * 4
    wait(days=7)
    assert [last_time(*page) for page in pages] == [True] * 4
    table.roll(2, 3)
    table.gm.tap("dismiss-last-time", table.campaign, session=session.pk)
    assert [last_time(*page) for page in pages] == [False, False, True, False]


def test_share_is_in_the_dialog_of_a_result_and_warns_of_a_local_link(table, settings):
    roll = table.roll(2, 3)
    more = parsed(table.player.get("sheet", table.hero)).one(id="more-of-roll")
    assert more["hx-get"] == f"/rolls/{roll.pk}/"
    form = parsed(table.player.opens(roll)).one("form", action=f"/rolls/{roll.pk}/share/")
    assert form.one(type="submit").text == "Share"
    for address, warns in (("http://127.0.0.1:8000", True), ("http://dice.example.org", False)):
        settings.PUBLIC_URL = address
        page = text_of(table.player.client.post(f"/rolls/{roll.pk}/share/", follow=True))
        assert ("Plain text" in page, "Only this computer" in page) == (True, warns)
    assert "Share" not in text_of(table.player.opens(table.roll(2, 3, visibility="private")))
