import re
import socket
import struct
from datetime import timedelta
from threading import Thread

import pytest
from django.utils import timezone

from characters.actions import scenes
from rolls.actions.karma import spend_karma, undo_spend
from rolls.actions.orders import Terms
from rolls.actions.requests import request_rolls
from rolls.actions.rulings import reveal_roll
from rolls.discord import posting
from rolls.discord.delivery import deliver_due
from rolls.discord.posting import PACE_SECONDS
from rolls.models import Webhook
from tests.factories import CharacterFactory
from tests.pages import OpenPage, Socket
from tests.stand_in import stand_in_discord

ADDRESS = "https://discord.com/api/webhooks/1234567890/to-ken_1"


@pytest.fixture
def discord(table, settings, monkeypatch):
    monkeypatch.setattr(posting, "PACE_SECONDS", 0)
    for name in ("https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    posting._opener.cache_clear()
    table.roll(6, 1, label="Before connecting")
    table.gm.post("discord", table.campaign, address=ADDRESS)
    with stand_in_discord() as server:
        settings.DISCORD_ORIGIN = server.origin
        yield server


def lines(discord):
    deliver_due()
    return [line for post in discord.posts for line in post["content"].splitlines()]


@pytest.mark.parametrize(
    ("address", "accepted"),
    [
        (f" {ADDRESS}/ ", True),
        (
            ADDRESS.replace("discord.com/api", "ptb.discordapp.com/api/v10") + "?thread_id=123456",
            True,
        ),
        (f"{ADDRESS}?wait=true", True),
        (f"{ADDRESS}?wait=true&thread_id=123456", True),
        (f"{ADDRESS}?thread_id=general", False),
        (ADDRESS.replace("https", "http"), False),
        (ADDRESS.replace(".com", ".com.example.org"), False),
        (ADDRESS.replace(".com", ".com@example.org"), False),
        (ADDRESS.replace(".com", ".com:8443"), False),
        (f"{ADDRESS}/../../x", False),
        (f"https://example.org/?{ADDRESS}", False),
    ],
)
def test_only_discords_own_addresses(table, address, accepted):
    table.gm.post("discord", table.campaign, address=address)
    assert Webhook.objects.exists() == accepted


def test_a_test_message(table, discord):
    table.gm.post("discord", table.campaign, test="")
    assert lines(discord) == ["Fivefold will post the public rolls of **The Salt Road** here."]
    assert discord.posts[0]["path"] == "/api/v10/webhooks/1234567890/to-ken_1?wait=true"
    assert re.match(r"DiscordBot \(https?://\S+, \d[\d.]+\)", discord.posts[0]["agent"])
    page = table.gm.get("discord", table.campaign).text
    assert ("Last delivered" in page, "to-ken" in page) == (True, False)


def test_rolls_and_spends_are_posted_once_in_order_and_not_by_the_request(table, discord):
    spend_karma(table.player.member, table.roll(2, 3, label="Door"))
    assert discord.posts == []
    deliver_due()
    assert lines(discord) == [
        "**Wren** · Door · Nimble 4 · 2 × 3 = 6 · **Failure** · needed 4 or less",
        "**Wren** · Door · Nimble 4 · Bought a success for 2 Karma",
    ]


def test_secrets_wait_for_their_reveal(table, discord):
    roll = table.roll(2, 3, visibility="private")
    spend_karma(table.player.member, roll)
    table.roll(1, 2, who=table.npc)
    assert lines(discord) == ["**An NPC** · **Success**"]
    reveal_roll(table.gm.member, roll)
    assert lines(discord)[1:] == [
        "Revealed: **Wren** · Nimble 4 · 2 × 3 = 6 · **Failure** · needed 4 or less"
        " · Bought a success for 2 Karma"
    ]


def test_after_an_outage_nothing_of_a_secret_roll_comes_before_its_reveal(table, discord):
    roll = table.roll(2, 3, visibility="private")
    spend_karma(table.player.member, roll)
    reveal_roll(table.gm.member, roll)
    undo_spend(table.player.member, roll)
    reveal, undo = lines(discord)
    assert reveal.endswith("**Failure** · needed 4 or less · Bought a success for 2 Karma")
    assert undo.endswith("Took back the 2 Karma")


def test_users_text_neither_mentions_nor_formats(table, discord):
    table.roll(6, 1, label="@everyone <@1> **x** ||y|| [a](https://b.c)")
    assert (
        "\\@\u200beveryone \\<\\@\u200b1\\> \\*\\*x\\*\\* \\|\\|y\\|\\| \\[a\\]\\(https\\://b\\.c\\)"
    ) in lines(discord)[0]
    assert discord.posts[0]["allowed_mentions"] == {"parse": []}


def test_a_backlog_is_split_at_the_length_limit(table, discord):
    for _ in range(20):
        table.roll(6, 1, label="🎲*" * 60)
    for _ in range(10):
        deliver_due()
    assert len(lines(discord)) == 20
    assert max(len(post["content"].encode("utf-16-le")) // 2 for post in discord.posts) <= 2000


@pytest.mark.parametrize(
    ("reply", "failing"),
    [((429, {"Retry-After": "15"}), False), ((503, {}), True), ((403, {}, 40333), True)],
)
def test_a_busy_discord_is_waited_for(table, discord, wait, reply, failing):
    discord.replies.append(reply)
    table.roll(6, 1)
    deliver_due()
    wait(seconds=10)
    assert len(lines(discord)) == 1
    assert ("Discord is failing" in table.gm.reads("screen", table.campaign)) == failing
    wait(seconds=6)
    assert len(lines(discord)) == 2
    assert Webhook.objects.get().error == ""


def test_a_busy_table_stays_under_thirty_messages_a_minute(table, discord, monkeypatch):
    monkeypatch.setattr(posting, "PACE_SECONDS", PACE_SECONDS)
    stopped = timezone.now()
    for second in range(60):
        monkeypatch.setattr(timezone, "now", lambda s=second: stopped + timedelta(seconds=s))
        table.roll(6, 1)
        deliver_due()
    assert len(discord.posts) == 20
    monkeypatch.setattr(timezone, "now", lambda: stopped + timedelta(seconds=63))
    assert len(lines(discord)) == 60


@pytest.mark.parametrize(("seconds", "failing"), [("45", False), ("60", False), ("600", True)])
def test_waiting_out_the_channels_minute_is_no_failure(table, discord, seconds, failing):
    discord.replies.append((429, {"Retry-After": seconds}))
    table.roll(6, 1)
    deliver_due()
    assert ("Discord is failing" in table.gm.reads("screen", table.campaign)) == failing


def test_no_link_holds_users_text(table, discord):
    table.player.user.display_name = "Pat_(the *Bold*)"
    table.player.user.save()
    ask(table, [table.hero])
    [line] = lines(discord)
    assert (re.findall(r"\[(.*?)\]\(<", line), "Bold" in line) == (["answer"], True)


@pytest.mark.parametrize("status", [307, 404])
def test_a_redirect_or_a_deleted_webhook_stops_delivery(table, discord, wait, status):
    discord.replies.append((status, {"Location": f"{discord.origin}/elsewhere"}))
    table.roll(6, 1)
    deliver_due()
    wait(days=1)
    assert len(lines(discord)) == 1
    assert f"Delivery is failing. Discord answered {status}" in table.gm.reads(
        "discord", table.campaign
    )


def test_nothing_is_posted_while_a_campaign_is_deleted(table, discord):
    table.roll(6, 1)
    table.gm.api("DELETE", f"/campaigns/{table.campaign.pk}")
    assert lines(discord) == []
    table.gm.post("restore-campaign", table.campaign)
    assert len(lines(discord)) == 1


def test_an_unreachable_discord_is_shown(table, discord, caplog):
    discord.shutdown()
    discord.server_close()
    table.roll(6, 1)
    deliver_due()
    assert "cannot be reached" in table.gm.reads("discord", table.campaign)
    assert ("cannot be reached" in caplog.text, "to-ken" in caplog.text) == (True, False)


def test_a_certificate_that_is_not_trusted_is_named(table, discord, settings):
    settings.DISCORD_ORIGIN = discord.origin.replace("http", "https")
    table.roll(6, 1)
    deliver_due()
    assert "does not trust its certificate" in table.gm.reads("discord", table.campaign)


@pytest.mark.parametrize("resets", [True, False], ids=["reset", "stalled"])
def test_a_handshake_that_fails_loses_no_roll(table, discord, settings, monkeypatch, wait, resets):
    def reset():
        with listener.accept()[0] as client:
            client.recv(1)
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    table.roll(6, 1)
    with socket.create_server(("127.0.0.1", 0)) as listener, monkeypatch.context() as quick:
        quick.setattr(posting, "TIMEOUT_SECONDS", 0.1)
        settings.DISCORD_ORIGIN = f"https://127.0.0.1:{listener.getsockname()[1]}"
        for _ in range(3):
            if resets:
                Thread(target=reset, daemon=True).start()
            deliver_due()
            wait(days=1)
    settings.DISCORD_ORIGIN = discord.origin
    assert (len(lines(discord)), Webhook.objects.get().unconfirmed) == (1, 0)


def test_discord_is_reached_through_the_hosts_proxy(table, discord, settings, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", discord.origin)
    settings.DISCORD_ORIGIN = "https://127.0.0.1:9"
    table.roll(6, 1)
    deliver_due()
    assert discord.posts == [{"tunnel": "127.0.0.1:9"}]
    assert "Rolls waiting: 1." in table.gm.reads("discord", table.campaign)


@pytest.mark.parametrize(("button", "posted"), [({}, 2), ({"drop": ""}, 0)])
def test_the_backlog_outlasts_a_reconnection_unless_it_is_dropped(table, discord, button, posted):
    discord.replies.append((400, {}, 220001))
    for _ in "12":
        table.roll(6, 1)
        deliver_due()
    page = table.gm.reads("discord", table.campaign)
    assert ("needs a thread" in page, "Rolls waiting: 2." in page) == (True, True)
    discord.posts.clear()
    table.gm.post("discord", table.campaign, **button)
    table.gm.post("discord", table.campaign, address=f"{ADDRESS}?thread_id=123456")
    assert len(lines(discord)) == posted
    assert all(post["path"].endswith("&thread_id=123456") for post in discord.posts)


def test_a_rejected_line_takes_no_other_with_it_and_the_warning_stays(table, discord):
    discord.replies += [(400, {}, 200000), (200, {}), (400, {}, 200000)]
    for label in "ABC":
        table.roll(6, 1, label=label)
    for _ in range(6):
        deliver_due()
    assert [re.findall("· ([ABC]) ·", post["content"]) for post in discord.posts] == [
        *(["A", "B", "C"], ["A"], ["B"], ["C"])
    ]
    assert "through AutoMod: 1." in table.gm.reads("discord", table.campaign)
    assert "may be missing from Discord" in table.gm.reads("screen", table.campaign)
    table.gm.post("discord", table.campaign, dismiss="")
    assert "Discord" not in table.gm.reads("screen", table.campaign)


def test_a_message_that_gets_no_answer_is_sent_at_most_twice(table, discord, wait):
    discord.replies += [(None, {})] * 2
    for label in "ABC":
        table.roll(6, 1, label=label)
        deliver_due()
        wait(minutes=10)
    assert [line.split(" · ")[1] for line in lines(discord)] == list("AABC")
    assert "missing or doubled: 1." in table.gm.reads("discord", table.campaign)


def test_the_screens_warning_comes_and_goes_live(table, discord, wait):
    discord.replies.append((503, {}))
    table.roll(6, 1)
    page, socket = OpenPage(table.gm, "screen", table.campaign), Socket(table.campaign)
    for failing in (True, False):
        deliver_due()
        page.hear(socket.messages()[table.gm.user.pk])
        assert ("Discord is failing" in page.html) == failing
        wait(minutes=1)


def test_an_npcs_spend_gives_the_new_outcome_and_no_price(table, discord):
    roll = table.roll(2, 3, who=table.npc)
    deliver_due()
    spend_karma(table.gm.member, roll)
    assert lines(discord) == ["**An NPC** · **Failure**", "**An NPC** · now **Success**"]


def ask(table, characters, label="Duck"):
    request_rolls(table.gm.member, characters, Terms(label, 0, None, "public"))


@pytest.mark.parametrize(
    "typed", [" 80351110224678912 ", "<@80351110224678912>", "<@!80351110224678912>"]
)
def test_only_a_request_mentions_and_only_those_it_waits_for(table, discord, typed):
    table.player.tap("discord-id", table.campaign, discord_id=typed)
    table.other.tap("discord-id", table.campaign, discord_id="90351110224678912")
    table.roll(2, 3, label="<@80351110224678912>")
    deliver_due()
    ask(table, [table.hero], "<@90351110224678912>")
    link = f"http://testserver/characters/{table.hero.pk}/?answer={table.hero.requests.get().pk}"
    assert lines(discord)[-1].endswith(f"waiting for Pat ([answer](<{link}>)) <@80351110224678912>")
    assert [post["allowed_mentions"] for post in discord.posts] == [
        {"parse": []},
        {"parse": [], "users": ["80351110224678912"]},
    ]


def test_a_name_is_no_discord_id(table):
    reply = table.player.tap("discord-id", table.campaign, discord_id="@pat")
    assert (reply.status_code, "not your name" in reply.text) == (422, True)


def test_a_request_to_a_crowd_still_fits_and_mentions(table, discord):
    table.player.tap("discord-id", table.campaign, discord_id="80351110224678912")
    crowd = [
        CharacterFactory(member=table.player.member, text=f"Name: {'@' * 70} {n}")
        for n in range(30)
    ]
    ask(table, crowd, "@" * 120)
    [line] = lines(discord)
    assert (len(line) <= 2000, line.endswith("<@80351110224678912>")) == (True, True)


def test_a_line_for_a_scenes_start_each_round_and_its_end(table, discord):
    scenes.start_scene(table.gm.member, "@everyone")
    table.roll(2, 3)
    for number in (2, 2):
        scenes.go_to_round(table.gm.member, number)
    scenes.end_scene(table.gm.member)
    start, _, *rest = lines(discord)
    assert [line.partition("everyone** · ")[2] for line in (start, *rest)] == [
        "The scene starts",
        "Round 2",
        "The scene ends in round 2",
    ]


def test_disconnect_says_how_many_rolls_it_drops(table, discord):
    for _ in range(2):
        table.roll(2, 3)
    assert "Disconnect, and drop the rolls that wait (2)" in table.gm.reads(
        "discord", table.campaign
    )
    deliver_due()
    assert "and drop" not in table.gm.reads("discord", table.campaign)
