"""Entries: who reads and changes one, its place in the log, its picture, and rolling on it."""

import json
import random
import re
from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from characters import pictures
from characters.actions import membership, scenes, stage
from characters.models import Campaign, Portrait
from characters.prose import as_html, as_plain_text, numbered_lines
from config.server.housekeeping import tidy_up
from rolls.actions import entries, seats, sessions, sharing
from rolls.actions.rulings import void_roll
from rolls.discord.messages import CONTENT_LENGTH, next_message
from rolls.models import Entry, Roll
from rolls.models.entries import MOST_ENTRIES, MOST_PICTURES, MOST_RECIPIENTS, MOST_TEXT_BYTES
from tests.cast import Person, export_campaign, text_of, undo_in
from tests.factories import MemberFactory
from tests.markup import parsed
from tests.moves import last_claim, write
from tests.pictures import plain, saved

WEATHER = "# Weather\n1. Rain\n2. *Thick* fog\n3. Sun"


def post(person, key="", **body):
    path = f"/campaigns/{person.member.campaign_id}/entries"
    return person.api("POST", path, {"visibility": "public"} | body, {"Idempotency-Key": key})


def texts(person, query=""):
    reply = person.api("GET", f"/campaigns/{person.member.campaign_id}/entries?{query}")
    return [one["text"] for one in reply.json()["items"]]


def patch(person, entry, **body):
    return person.api("PATCH", f"/entries/{entry.pk}", body).status_code


def log_of(person, route="log", **query):
    log = parsed(person.get(route, person.member.campaign, **query)).one(role="log")
    return [one["id"] for one in log.all("article")]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        ("![a](//e.org/p.png)", '<p>!<a href="//e.org/p.png" rel="nofollow noreferrer">a</a></p>'),
        ("# A\n**b**\nc", "<h3>A</h3>\n<p><strong>b</strong><br />\nc</p>"),
        ("[Clue]: key", "<p>[Clue]: key</p>"),
        ("    *set in*", "<p><em>set in</em></p>"),
    ],
)
def test_markdown_has_no_html_and_no_outside_pictures(text, html):
    assert as_html(text).strip() == html


def test_plain_text_and_numbered_lines():
    assert (
        as_plain_text(f"{WEATHER}\n\n- `a` [b](/c)")
        == "Weather\n1. Rain\n2. Thick fog\n3. Sun\n• a b"
    )
    assert numbered_lines("2) A\n2) B\n   more") == {2: "A", 3: "B more"}
    assert numbered_lines(f"{WEATHER}\n\nAnd\n\n1. Hail") == {}


@pytest.mark.parametrize("middle", ["2-3. **Eels**", "2–3) Eels", "2 - 3: Eels", "02-03 Eels"])
def test_a_line_of_a_table_may_take_several_numbers(middle):
    text = f"In the well\n1. A rope\n{middle}\n4. A coffin"
    assert numbered_lines(text) == {1: "A rope", 2: "Eels", 3: "Eels", 4: "A coffin"}
    assert "4. A coffin" in as_html(text)


def test_ranges_must_follow_each_other():
    assert len(numbered_lines("01-95 Nothing\n96-00 A dragon")) == 100
    for text in ("1. A\n3-4. B\n5. C", "1-3. A\n3. B", "1. A\n2-1. B", "3-4 goblins\n10 gold"):
        assert numbered_lines(text) == {}


def test_notes_are_markdown_too(table):
    table.player.tap("edit-notes", table.hero, notes="**Owes** <b>", opened=table.hero.notes)
    assert "<strong>Owes</strong> &lt;b&gt;" in table.player.get("sheet", table.hero).text


def test_who_reads_an_entry(table):
    write(table.other, "Public")
    write(table.gm, "Plan", private=True)
    write(table.gm, "For Wren", private=True, to=[table.hero.pk])
    write(table.other, "Olu's own", private=True)
    entries.prepare_handout(table.gm.member, "Not yet")
    assert texts(table.gm) == ["Olu's own", "For Wren", "Plan", "Public"]
    assert texts(table.player) == ["For Wren", "Public"]
    assert texts(table.other) == ["Olu's own", "Public"]
    assert texts(table.player, "q=WRÉN") == ["For Wren"]


def test_a_private_word_is_a_secret_of_its_character(table):
    membership.hand_over(table.gm.member, table.friend, None)
    membership.claim_character(table.player.member, table.friend)
    write(table.gm, "You did it", private=True, to=[table.friend.pk])
    table.player.post("release", table.friend)
    table.friend.refresh_from_db()
    assert (table.friend.owner, table.friend.has_secrets) == (table.player.user, True)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"text": " \n"}, 422),
        ({"text": "x" * 10_001}, 422),
        ({"text": "x" * 10_000, "visibility": " Private"}, 201),
        ({"visibility": "blind"}, 422),
        ({"to": ["friend"]}, 422),
        ({"to": ["npc"], "visibility": "private"}, 422),
        ({"character": "friend"}, 403),
        ({"character": "npc"}, 409),
        ({"character": "hero"}, 201),
    ],
)
def test_what_a_player_may_post(table, body, status):
    ids = {name: str(getattr(table, name).pk) for name in ("hero", "friend", "npc")}
    named = json.loads(re.sub("hero|friend|npc", lambda name: ids[name[0]], json.dumps(body)))
    assert post(table.player, **{"text": "Hush"} | named).status_code == status


def test_a_repeat_is_one_entry_and_entries_are_paced(table, settings):
    settings.ROLLS_PER_MINUTE = 2
    assert len({post(table.player, "k", text="A").json()["id"] for _ in "123"}) == 1
    assert post(table.player, "k", text="B").status_code == 409
    assert [post(table.player, text=text).status_code for text in "BC"] == [201, 429]


def test_only_its_writer_shows_it_to_more_or_any_gm_if_a_gm_wrote_it(table):
    own = write(table.player, "Mine", private=True)
    assert patch(table.gm, own, visibility="public", text="Leaked") == 403
    assert patch(table.gm, own, to=[str(table.friend.pk)]) == 403
    assert (patch(table.gm, own, text="Mended"), patch(table.other, own, pinned=True)) == (200, 404)
    assert patch(table.player, own, to=[str(table.friend.pk)]) == 200
    assert (texts(table.other), patch(table.other, own, text="Mine now")) == (["Mended"], 403)
    assert (patch(table.gm, own, to=[]), texts(table.other)) == (200, [])

    second_gm = Person(member=MemberFactory(campaign=table.campaign, is_gm=True))
    plan = write(table.gm, "Plan", private=True, to=[table.hero.pk])
    assert (patch(second_gm, plan, visibility="public"), texts(table.other)) == (200, ["Plan"])


def test_entries_stand_among_the_rolls_and_a_handout_lands_when_it_is_shown(table):
    handout = entries.prepare_handout(table.gm.member, "The letter")
    first, note, second = table.roll(), write(table.player, "Hush"), table.roll()
    assert table.player.get("entry", handout).status_code == 404
    assert "The letter" in table.gm.reads("prepare", table.campaign)
    table.gm.post("hand-out", handout, to=table.hero.pk)
    order = [f"entry-{handout.pk}", f"roll-{second.pk}", f"entry-{note.pk}", f"roll-{first.pk}"]
    assert log_of(table.player) == log_of(table.player, "table") == order
    assert log_of(table.other) == order[1:]
    assert log_of(table.player, q="hush") == order[2:3]
    assert log_of(table.player, voided="false") == order[1::2]
    assert "The letter" not in table.gm.reads("prepare", table.campaign)


def test_pages_of_the_log_skip_and_repeat_nothing(table):
    dice = random.Random(3)
    made = [
        f"roll-{table.roll().pk}" if dice.random() < 0.4 else f"entry-{write(table.gm, 'A').pk}"
        for _ in range(65)
    ]
    seen, query = [], {}
    for _ in range(3):
        seen += log_of(table.player, **query)
        query = {"cursor": table.player.get("log", table.campaign, **query).context["page"].next}
    assert (seen, query) == (made[::-1], {"cursor": None})


def test_search_finds_a_scene_by_the_name_that_its_viewer_knows(table):
    scenes.start_scene(table.gm.member, "Vespers", "The abbot")
    found = [f"entry-{write(table.gm, 'Bells').pk}", f"roll-{table.roll().pk}"][::-1]
    assert log_of(table.player, q="vespers") == log_of(table.gm, q="abbot") == found
    assert log_of(table.player, q="abbot") == []


def test_a_removal_is_undone_by_whoever_made_it_for_30_days(table, wait):
    entry = write(table.player, "Hush")
    table.player.client.post(undo_in(table.player.tap("remove-entry", entry)))
    assert texts(table.other) == ["Hush"]
    table.gm.api("DELETE", f"/entries/{entry.pk}")
    assert (texts(table.other), table.player.tap("restore-entry", entry).status_code) == ([], 404)
    assert "Bring back Hush" in table.gm.reads("journal", table.campaign)
    wait(days=31)
    tidy_up()
    assert not Entry.objects.exists()


def test_an_edit_replaces_another_only_once_its_user_has_been_told(table):
    entry = write(table.player, "One")
    patch(table.gm, entry, text="Two")
    told = table.player.post("edit-entry", entry, text="Three", opened="One")
    assert ("It now says “Two”" in told.text, texts(table.gm)) == (True, ["Two"])
    table.player.post(
        "edit-entry", entry, text="Three", opened=told.context["form"]["opened"].value()
    )
    assert "edited" in table.gm.reads("log", table.campaign)
    assert texts(table.gm) == ["Three"]


def test_the_journal_and_the_gms_plans(table):
    write(table.player, "A clue", pinned=True)
    write(table.gm, "Small talk")
    write(table.gm, "The twist", private=True, pinned=True)
    sessions.start_session(table.gm.member, "Next week")
    assert texts(table.gm, "pinned=true") == ["The twist", "A clue"]
    journal = table.other.dialog("journal", table.campaign)
    assert re.findall("A clue|Small talk|The twist", journal) == ["A clue"] * 2
    plans = parsed(table.gm.get("screen", table.campaign)).one(id="plans")
    assert [one.text for one in plans.all(cls="prose")] == ["The twist"]


def test_dice_in_the_field_are_as_secret_as_anything_chosen(table):
    table.player.tap("entry-dice", table.campaign, text="/r 2d6 luck", character=table.hero.pk)
    table.player.tap("entry-dice", table.campaign, text="d8", private="on")
    table.player.tap("entry-dice", table.campaign, text="d8", private="on", visibility="blind")
    rolled = Roll.objects.order_by("pk").values_list(
        "character_name", "dice", "label", "visibility"
    )
    assert list(rolled) == [
        ("Wren", "2D6", "luck", "public"),
        ("Pat", "1D8", "", "private"),
        ("Pat", "1D8", "", "blind"),
    ]


@pytest.mark.parametrize(
    ("private", "data", "is_seen"),
    [(False, {}, True), (True, {}, False), (True, {"shown": ""}, True)],
)
def test_a_roll_on_a_table_gives_its_line(table, monkeypatch, private, data, is_seen):
    monkeypatch.setattr("rolls.actions.rolling.throw", lambda dice: [2])
    entry = write(table.gm, WEATHER, private=private)
    assert "Thick fog" in text_of(table.gm.tap("roll-entry", entry, **data))
    [roll] = table.player.api("GET", f"/campaigns/{table.campaign.pk}/rolls").json()["items"]
    assert (roll["label"], roll["result"]) == (("Thick fog", 2) if is_seen else (None, None))
    assert table.gm.tap("roll-entry", write(table.gm, "No list")).status_code == 409


def test_a_long_line_travels_in_a_file(table):
    table.gm.tap("roll-entry", write(table.gm, f"1. {'a' * 900}\n2. {'a' * 900}"))
    table.gm.api("POST", "/campaigns/import", export_campaign(table.campaign))
    assert [roll.label for roll in Roll.objects.all()] == ["a" * 499 + "…"] * 2


def test_a_picture_is_kept_whole_and_is_for_the_entrys_readers(table):
    entry = write(table.gm, "A map", private=True, to=[table.hero.pk])
    upload = saved(Image.new("RGB", (3200, 1000), "red"), "JPEG")
    address = table.gm.api("PUT", f"/entries/{entry.pk}/picture", upload).json()["picture_url"]
    code = sharing.open_display(table.gm.member)

    def statuses():
        people = (table.player, table.other, table.outsider)
        replies = [one.client.get(address) for one in people]
        return [
            one.status_code for one in (*replies, table.visitor.client.get(address, {"via": code}))
        ]

    assert Image.open(BytesIO(table.player.client.get(address).content)).size == (1600, 500)
    assert statuses() == [200, 404, 404, 404]
    entries.show_entry(table.gm.member, entry, None)
    assert statuses() == [200, 200, 404, 200]
    entries.remove_entry(table.gm.member, entry)
    tidy_up()
    assert (statuses(), Portrait.objects.count()) == ([404] * 4, 1)
    entries.restore_entry(table.gm.member, entry)
    table.gm.api("DELETE", f"/entries/{entry.pk}/picture")
    assert not Portrait.objects.exists()


def test_the_busiest_picture_fits_its_share_of_a_file():
    noise = Image.frombytes("RGB", (1600, 1200), random.Random(1).randbytes(1600 * 1200 * 3))
    assert len(pictures.read_whole_picture(saved(noise)).large) <= pictures.MOST_WHOLE_BYTES


def test_the_fullest_campaigns_entries_leave_room_for_its_rolls(table, settings):
    entry = write(table.gm, "A", private=True, pinned=True, character=table.hero.pk)
    Entry.objects.update(writer=None, writer_name="𐍈" * 80, character_name="𐍈" * 80)
    record = export_campaign(table.campaign).partition('"entries": [')[2].encode()
    around_each = len(record) + MOST_RECIPIENTS * len("49999,")
    pictured = MOST_PICTURES * pictures.MOST_WHOLE_BYTES * 4 // 3
    most = MOST_TEXT_BYTES + MOST_ENTRIES * around_each + pictured
    assert (entry.size, settings.CAMPAIGN_UPLOAD_BYTES - most > 100 * 10**6) == (3, True)


@pytest.mark.parametrize(
    ("limit", "most"), [("MOST_ENTRIES", 1), ("MOST_TEXT_BYTES", 10), ("MOST_PICTURES", 1)]
)
def test_a_full_campaign_refuses_more_until_one_is_removed(table, monkeypatch, limit, most):
    monkeypatch.setattr(entries, limit, most)

    def add():
        return table.gm.post("new-entry", table.campaign, text="A clue", picture=BytesIO(plain()))

    add()
    assert "Remove some." in add().text
    first = Entry.objects.get()
    entries.remove_entry(table.gm.member, first)
    assert (add().status_code, table.gm.tap("restore-entry", first).status_code) == (302, 409)


def test_the_display_shows_the_latest_handout_until_a_fight_goes_on(table):
    def shown():
        page = parsed(table.visitor.get("display", code))
        return [one.text for one in page.all(cls="handout-shown")]

    code = sharing.open_display(table.gm.member)
    write(table.gm, "The letter")
    write(table.gm, "Psst", private=True, to=[table.hero.pk])
    write(table.player, "I read it")
    table.roll()
    assert shown() == ["The letter"]
    scenes.start_scene(table.gm.member)
    assert shown() == []
    write(table.gm, "The map")
    assert shown() == ["The map"]
    table.roll()
    assert shown() == []


def test_discord_gets_public_entries_as_text(table):
    write(table.player, "**Hush** @everyone <@1>\n# Now", character=table.hero.pk)
    write(table.gm, "Psst", private=True)
    write(table.gm, "#" * 9 + "*" * 9000)
    first, reached = next_message(table.campaign.pk, 0, 999)
    assert first == "**Wren**\n> Hush \\@\u200beveryone \\<\\@\u200b1\\>\n> Now"
    long, _ = next_message(table.campaign.pk, reached, 999)
    assert (long[:8], long[-1], len(long) <= CONTENT_LENGTH) == ("**Gail**", "…", True)


def test_a_session_in_which_the_table_saw_nothing_is_never_the_last_time(table, wait):
    played = table.roll().session
    wait(days=2)
    void_roll(table.gm.member, table.roll(who=table.friend, visibility="private"))
    wait(days=2)
    write(table.gm, "Plans", private=True)
    wait(days=2)
    assert table.player.get("table", table.campaign).context["feed"].last_time == played
    assert (
        table.player.get("recap", table.campaign, session="last").context["recap"].session == played
    )


def test_talk_keeps_a_session_going_and_a_note_between_games_joins_the_next(table, wait):
    first = table.roll().session
    for _ in range(2):
        wait(hours=4)
        assert write(table.player, "And then").session == first
    wait(days=3)
    note = write(table.gm, "See you on Friday")
    wait(days=3)
    assert table.roll().session == note.session != first


def test_a_game_of_entries_alone_has_sessions(table):
    first = write(table.gm, "Chapter one").session
    second = sessions.start_session(table.gm.member, "")
    assert write(table.gm, "Chapter two").session == second != first
    sessions.remove_session(table.gm.member, second)
    assert first.entries.count() == 2


def test_a_returning_player_gets_their_private_entries_back(table):
    write(table.player, "My diary", private=True)
    table.gm.api("POST", "/campaigns/import", export_campaign(table.campaign))
    moved = Campaign.objects.latest("pk")
    back = Person(member=MemberFactory(campaign=moved))
    assert texts(back) == []
    seats.claim_seat(back.member, "Pat", None)
    seats.answer_claim(moved.members.get(is_gm=True), last_claim(), confirmed=True)
    assert texts(back) == ["My diary"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"after": 9}, "out of order"),
        ({"to": [9]}, "no such character"),
        ({"to": [0]}, "only a private entry"),
        ({"after": None}, "a handout that is not shown is private"),
        ({"picture": "AAAA"}, "entries[0].picture: That is not a JPEG"),
    ],
)
def test_a_file_with_a_wrong_entry_leaves_nothing(table, change, problem):
    write(table.gm, "A")
    file = json.loads(export_campaign(table.campaign))
    file["entries"][0] |= change
    assert problem in table.gm.api("POST", "/campaigns/import", file).json()["detail"]
    assert Campaign.objects.count() == 1


def test_an_npc_speaks_only_from_the_stage(table):
    assert post(table.gm, text="Grr", character=str(table.npc.pk)).status_code == 409
    stage.set_on_stage(table.gm.member, table.npc, True)
    assert (
        post(table.gm, text="Grr", character=str(table.npc.pk)).json()["character_name"] == "Ogre"
    )


def test_a_roll_makes_no_query_for_entries(table):
    write(table.gm, "A")
    with CaptureQueriesContext(connection) as made:
        table.player.tap("make-roll", table.hero, test="unskilled", visibility="public")
    assert Roll.objects.count() == 1
    assert not [query for query in made if "rolls_entry" in query["sql"]]


def test_an_admin_takes_an_entry_down(table, admin_client):
    entry = write(table.player, "Rude")
    assert "Rude" in admin_client.get("/admin/rolls/entry/?q=rude").text
    assert "Rude" in admin_client.get(f"/admin/rolls/entry/{entry.pk}/change/").text
    for action, left in (("remove", []), ("restore", ["Rude"])):
        admin_client.post("/admin/rolls/entry/", {"action": action, "_selected_action": entry.pk})
        assert texts(table.other) == left
