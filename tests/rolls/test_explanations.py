import re
from html import unescape
from itertools import product

import pytest
from django.utils.html import strip_tags

from characters.actions import stage
from characters.history import read_sheet
from characters.models import Character, User
from characters.sheets.ready import ready_sheets
from characters.sheets.sheet import check_sheet
from characters.sheets.systems import LADDER, SYSTEMS
from characters.sheets.variants import Variant
from rolls.actions.karma import spend_karma
from rolls.actions.rolling import roll_target
from rolls.rules import rules_of
from rolls.rules.base import Attempt, Seen, Test
from tests.cast import Person
from tests.factories import DiceRollFactory, MemberFactory
from tests.markup import parsed


def explained(response):
    found = re.search(r'<p class="why">(.*?)</p>', response.text)
    return found and unescape(strip_tags(found[1]))


@pytest.mark.parametrize(
    ("faces", "order", "words"),
    [
        (
            (2, 3),
            {"trait": "Nimble"},
            "Nimble 4 gives a target of 4. Low is good: 2 × 3 = 6 is over the target, so it fails. "
            "Karma pays 1 for each ladder step to the target. 6 → 5 → 4 costs 2 Karma, and buys "
            "a success.",
        ),
        (
            (6, 5),
            {"trait": "Nimble", "skill": "Lockpicking", "modifier": -2},
            "Nimble 4 with Lockpicking 2 gives a target of 8. Made harder by 2, it is 5. "
            "A 6 counts as 0. Low is good: 6 × 5 = 0 is under the target, so it succeeds.",
        ),
        (
            (3, 3),
            {"test": Test.UNSKILLED},
            "With no Trait that fits, the target is 0. Doubles fail whatever the target, and the "
            "GM may call them a fumble. This earns 1 Karma to mend a later roll, and "
            "1 Advancement to raise a value. Karma cannot change doubles.",
        ),
        (
            (6, 1),
            {"test": Test.TROUBLE},
            "Trouble has no target: only doubles succeed, and 6 and 1 do not match. Karma cannot "
            "change a Trouble test. A 6 counts as 0, and the GM may call a 0 on Trouble a fumble. "
            "Just trying it pays. This earns 1 Karma to mend a later roll.",
        ),
    ],
)
def test_five_by_five_in_its_own_numbers(table, faces, order, words):
    assert explained(table.other.opens(table.roll(*faces, **order))) == words


@pytest.mark.parametrize("test", Test)
def test_every_throw_teaches_two_or_three_things_that_agree_with_the_rules(test):
    rules = rules_of(Variant.of("five-by-five-ranked"))
    for rank, faces in product(LADDER[1:], product(range(1, 7), repeat=2)):
        attempt = Attempt(test, rank)
        end = rules.resolve(attempt, faces)
        facts = {"value": rank, "karma": end.karma, "has_karma": True}
        seen = Seen(test, faces, end.result, end.outcome, rules.target(attempt), **facts)
        sentences = [text for _, text in rules.explain(seen)]
        assert len(sentences) in (2, 3)
        if end.offer:
            assert f" {end.offer.cost} Karma, and buys a {end.offer.outcome}." in sentences[-1]


@pytest.mark.parametrize(
    ("faces", "order", "words"),
    [
        (
            (1, 2, 3),
            {"trait": "Attack", "modifier": 1, "difficulty": 10},
            "Attack 10 with +1 is an input of 11. Each full 3 is a D6, and the 2 left over is "
            "added, so it rolls 3D6+2. The dice show 6, and +2 makes an output of 8. It has to "
            "reach the difficulty of 10. High is good, and it is 2 short, which is its failure "
            "level.",
        ),
        (
            (3,),
            {"trait": "Wits"},
            "Wits 2 is an input of 2. Under 3 is too little for a D6, so it rolls 1D3. "
            "The output is 3. With no difficulty, the GM judges it.",
        ),
    ],
)
def test_dicex_shows_how_the_input_chose_the_dice(dicex, faces, order, words):
    assert explained(dicex.player.opens(dicex.roll(*faces, **order))) == words


def test_it_says_nothing_that_the_viewer_may_not_know(dicex):
    stage.set_on_stage(dicex.gm.member, dicex.npc, True)
    rolls = [
        dicex.roll(1, 2, 4, who=dicex.npc, difficulty=17),
        dicex.roll(1, 2, 4, visibility="blind", difficulty=17),
        dicex.roll(1, 2, 4, defender=dicex.npc.pk),
    ]
    dicex.configure(open_rolls=True)
    rolls.append(dicex.roll(1, 2, 4, who=dicex.npc, difficulty=17))
    told = [explained(dicex.player.opens(roll)) for roll in rolls]
    numbers = [set(re.findall(r"\b\d+\b", text)) for text in told]
    assert numbers == [set(), set(), {"10", "3", "1", "7", "8"}, {"7", "2", "9", "17", "8"}]
    assert "Defence of 12" in explained(dicex.gm.opens(rolls[2]))


def test_rolls_with_no_sheet_and_bought_ones(table, monkeypatch):
    dice = DiceRollFactory(member=table.player.member, dice="2d6+1")
    assert f"= {dice.result}." in explained(table.player.opens(dice))
    for faces in ([2, 3], [2, 4], [4, 5], [3, 3], [6, 1]):
        monkeypatch.setattr("rolls.actions.rolling.throw", lambda _, faces=faces: faces)
        sheetless = roll_target(table.gm.member, 0, 8, "", "public")
        told = explained(table.player.opens(sheetless))
        assert (told.startswith("The target was 8."), "Karma" in told) == (True, False)
    spend_karma(table.player.member, bought := table.roll(1, 5))
    assert "5 → 4 took 1 Karma, and bought a success" in explained(table.player.get("roll", bought))


def test_a_name_in_it_stays_text(table):
    table.hero.rows.filter(name="Nimble").update(name="<b>{skill}")
    assert "&lt;b&gt;{skill}" in table.player.opens(table.roll(2, 3)).text


def test_it_is_open_for_the_first_roll_of_each_kind(table):
    nimble = table.hero.rows.get(name="Nimble").pk

    def is_open(faces):
        tray = explained(
            table.player.tap(
                "make-roll", table.hero, trait=nimble, faces=faces, visibility="public"
            )
        )
        assert tray == explained(table.player.get("sheet", table.hero))
        return bool(tray)

    throws = ["2,3", "3,4", "6,1", "6,2", "3,3", "5,5", "1,4", "1,2", "1,3"]
    assert [faces for faces in throws if is_open(faces)] == ["2,3", "6,1", "3,3", "1,4", "1,2"]


def test_the_first_offer_that_can_be_afforded_is_explained_too(table):
    order = {"trait": table.friend.rows.get(name="Tough").pk, "visibility": "public"}
    trays = [
        table.other.tap("make-roll", table.friend, faces=faces, **order)
        for faces in ("4,5", "3,5", "1,3", "1,3")
    ]
    assert [bool(explained(tray)) for tray in trays] == [True, False, True, False]


def lesson(table, faces, **order):
    """What the tray teaches the other player, who has 1 Karma."""
    order = order or {"trait": table.friend.rows.get(name="Tough").pk}
    tray = table.other.tap("make-roll", table.friend, faces=faces, visibility="public", **order)
    return explained(tray)


@pytest.mark.parametrize(
    ("doubles_earn", "how"),
    [
        ("both", "by rolling doubles, and by trying your Trouble."),
        ("karma", "by rolling doubles, and by trying your Trouble."),
        ("advancement", "by trying your Trouble."),
    ],
)
def test_a_player_who_is_first_short_of_karma_learns_how_it_is_earned(table, doubles_earn, how):
    table.configure(doubles_earn=doubles_earn)
    # A failure that they can afford to mend, and a success that they cannot afford to improve.
    assert ["You earn" in lesson(table, faces) for faces in ("1,3", "1,2")] == [False, False]
    assert lesson(table, "4,5").endswith(f"You earn Karma {how}")
    assert explained(table.other.get("sheet", table.friend)).endswith(how)
    # Others would learn from it how little Karma there is.
    assert "You earn" not in explained(table.player.opens(table.friend.rolls.latest("position")))
    assert lesson(table, "3,5") is None


def test_the_lesson_says_that_karma_cannot_change_doubles_or_trouble(table):
    table.friend.rows.create(kind="trouble", name="Proud", value=0)
    doubles, trouble = lesson(table, "3,3"), lesson(table, "2,5", test="trouble")
    assert "Karma cannot change doubles." in doubles
    assert "Karma cannot change a Trouble test." in trouble


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_builder_starts_from_a_ready_character(db, system):
    player, ready = (
        Person(member=MemberFactory(campaign__system=system)),
        ready_sheets(SYSTEMS[system]),
    )
    assert len(ready) == 3
    for key, sheet in ready.items():
        check_sheet(SYSTEMS[system], sheet)
        filled = player.get("build", player.member.campaign, ready=key).context["forms"]
        forms = [filled.about]
        for rows in (*filled.lists.values(), filled.pools):
            forms += [rows.management_form, *rows]
        data = {f.html_name: f.value() for form in forms for f in form if f.value() is not None}
        player.post("build", player.member.campaign, **data)
        made = read_sheet(Character.objects.last())
        assert made.model_dump(exclude={"pools"}) == sheet.model_dump(exclude={"pools"})
        assert (made.pools[-1].name, made.pools[-1].maximum, made.pools[-1].harm) == (
            "Wounds",
            5,
            True,
        )


def test_the_front_page_shows_a_sheet_and_a_result(client, db, django_assert_num_queries):
    with django_assert_num_queries(0):
        page = client.get("/")
    assert "Spend 2 Karma to succeed" in page.text
    sample = parsed(page).one("figure", cls="sample")
    assert "Spot the tripwire Sharp-eyed 4 2 × 3 = 6 Failure needed 4 or less" in sample.text
    assert [one.text for one in sample.all(cls="balance")] == ["3 Karma", "Wounds"]


def test_whoever_keeps_a_demo_is_asked_their_name(client, db):
    sheet = client.post("/demo/", follow=True)
    assert 'name="display_name"' in sheet.text
    keep = f"{sheet.wsgi_request.path}keep/"
    assert client.post(keep, {"display_name": " "}).status_code == 422
    kept = client.post(keep, {"display_name": "Pat"}, follow=True).context["character"]
    assert (str(User.objects.get()), bool(kept.portrait_id)) == ("Pat", True)
    assert 'name="display_name"' not in client.get(sheet.wsgi_request.path).text
