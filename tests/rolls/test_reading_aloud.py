"""The recap's secrets, its scenes, and its agreement with the ledger."""

import random
import re
from contextlib import suppress

import pytest

from characters.actions import editing, scenes, stage
from characters.actions.points import adjust_pool, change_pools
from characters.errors import Refused
from characters.models import Character, LedgerEntry
from rolls.actions import harm, karma, requests, sessions
from rolls.actions.orders import Terms
from rolls.actions.rulings import void_roll
from rolls.models import RollRequest
from rolls.pages.ledger import during
from rolls.review.recap import recap_of
from rolls.templatetags.cards import facts, marks
from rolls.visibility import Viewer
from tests.cast import text_of
from tests.factories import CharacterFactory, DiceRollFactory
from tests.markup import parsed
from tests.moves import MOVES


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
    Character.objects.filter(npc=True).update(name="Renamed in secret")
    page = fight.gm.reads("recap", fight.campaign, session="last")
    story = (
        "Ambush Marlo, Ilse faced Raider ×2. 3 rounds. Ilse Attack hit, against Raider 2 "
        "An NPC The assassin waits success "
    )
    assert story + "Raider 2 went down in round 3 " * show_harm + "Met " in page
    assert ("went down" in markdown(fight.player, fight.campaign)) == show_harm
    told = markdown(fight.gm, fight.campaign, secrets="on")
    assert f"went down in round 3{'' if show_harm else ' **(secret)**'}\n" in told


def test_a_scene_in_which_nobody_aimed_is_no_fight(dicex):
    stage.set_on_stage(dicex.gm.member, dicex.npc, True)
    scenes.start_scene(dicex.gm.member, "Supper")
    dicex.roll(), dicex.roll(who=dicex.npc)
    page = dicex.gm.reads("recap", dicex.campaign)
    assert ("Supper Ilse met Guard." in page, "1 round" in page) == (True, False)


@pytest.mark.parametrize("visibility", ["public", "blind"])
def test_a_group_test_with_no_difficulty_gives_each_total_that_the_table_saw(dicex, visibility):
    stage.set_on_stage(dicex.gm.member, dicex.npc, True)
    asked = [dicex.hero, dicex.friend, dicex.npc]
    requests.request_rolls(dicex.gm.member, asked, Terms("Read his face", 0, None, visibility))
    ilse, marlo, guard = (
        dicex.roll(who=one, request=RollRequest.objects.get(character=one).pk).result
        for one in asked
    )
    told = f"Ilse rolled {ilse}, Marlo rolled {marlo}, Guard rolled"
    assert f"{told} {guard}" in dicex.gm.reads("recap", dicex.campaign, secrets=1)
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


def test_an_npc_that_fights_the_foes_is_on_the_partys_side(fight):
    stage.set_on_stage(fight.gm.member, fight.npc, True)
    fight.roll(1, 1, 1, who=fight.npc, defender=fight.raiders[0].pk)
    assert "Marlo, Ilse, Guard faced Raider ×2." in fight.gm.reads("recap", fight.campaign)


def test_a_scene_that_outlasts_its_session_is_told_in_parts(fight, wait):
    first = fight.hit.session
    wait(days=7)
    fight.roll(1, 1, 1)
    scenes.go_to_round(fight.gm.member, 4)
    assert "Raider ×2. 2 rounds." in fight.gm.reads("recap", fight.campaign, session=first.pk)
    assert "Ilse. Round 3 to round 4." in fight.gm.reads("recap", fight.campaign, session="last")


def test_everyone_reads_the_same_until_the_secrets_are_on_and_then_each_is_marked(evening):
    gm, campaign = evening.gm.member, evening.campaign
    evening.roll(1, 5, who=evening.npc, label="Stalk them")
    change_pools(gm, [evening.hero], "Karma", 2, "A bribe")
    campaign.sessions.update(notes="The butler")
    safe = markdown(evening.gm, campaign)
    assert safe == markdown(evening.player, campaign) == markdown(evening.other, campaign)
    assert not re.search("ПЕРЕЙТИ|Ogre|bribe|butler|Karma \\d|secret\\)", safe)
    page = evening.gm.reads("recap", campaign, session="last")
    assert not re.search("ПЕРЕЙТИ|Ogre|bribe|butler|At the start", page)

    heading = ""
    told = markdown(evening.gm, campaign, secrets="on")
    for line in told.splitlines():
        heading = line if line.startswith("#") else heading
        is_known = line in safe.splitlines() or line.startswith(("#", "  - "))
        assert is_known or "(secret)" in line or "(secret)" in heading, line
    page = text_of(evening.gm.get("recap", campaign, session="last", secrets="on"))
    for words in ("реку a critical success", "Stalk them a critical success", "(A bribe)", "notes"):
        assert f"{words} secret" in page
    assert "Ogre" not in markdown(evening.player, campaign, secrets="on")


def test_a_session_with_rolls_never_has_an_empty_story(table):
    table.roll(2, 3, visibility="private")
    assert "What happened 1 roll, made in secret." in table.other.reads("recap", table.campaign)
    table.roll(2, 3)
    scenes.start_scene(table.gm.member)
    assert "What happened Wren Nimble failure" in table.other.reads("recap", table.campaign)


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
        [account] = recap_of(table.campaign, Viewer.of(table.player.member), session).accounts
        lines += during(ledger, session)
        assert (account.start, account.earned >= 0, account.spent >= 0) == (end, True, True)
        end = account.start + account.earned + account.awarded - account.spent
        assert end == lines[-1].balance
    assert (lines, end) == (list(ledger), table.balance())


def test_left_out_is_about_people(table):
    CharacterFactory(member=table.player.member, text="Second\nTall 2")
    CharacterFactory(member=table.gm.member, text="Unclaimed\nTall 2", claimable=True)
    CharacterFactory(member=table.other.member, text="Odo\nTall 2")
    table.roll(2, 3)
    assert "Left out: Anselm and Odo (Olu) " in table.gm.reads("recap", table.campaign)
    DiceRollFactory(member=table.other.member, dice="d6", visibility="private")
    assert "Left out" not in table.gm.reads("recap", table.campaign)


def test_old_lines_keep_their_pools_name_and_equal_awards_add_up(table):
    table.roll(2, 3)
    for _ in range(2):
        adjust_pool(table.gm.member, table.hero.pools.get(name="Wounds"), 1, reason="A bite")
    table.hero.pools.filter(name="Wounds").update(name="Stress")
    assert "Stress" not in table.player.reads("ledger", table.hero)
    page = table.gm.reads("recap", table.campaign, secrets="on")
    assert "advances Wren +2 Wounds (A bite)" in page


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
