import pytest

from rolls.actions.karma import spend_karma
from rolls.actions.rulings import reveal_roll
from rolls.discord.delivery import deliver_due
from rolls.models import Webhook
from tests.stand_in import stand_in_discord

ADDRESS = "https://discord.com/api/webhooks/1234567890/to-ken_1"


@pytest.fixture
def discord(table, settings):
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
        "Revealed: **Wren** · Nimble 4 · 2 × 3 = 6 · **Success** · needed 4 or less"
    ]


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
    ("reply", "failing"), [((429, {"Retry-After": "15"}), False), ((503, {}), True)]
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


def test_an_unreachable_discord_is_shown(table, discord):
    discord.shutdown()
    discord.server_close()
    table.roll(6, 1)
    deliver_due()
    assert "cannot be reached" in table.gm.reads("discord", table.campaign)


def test_an_npcs_spend_gives_the_new_outcome_and_no_price(table, discord):
    roll = table.roll(2, 3, who=table.npc)
    deliver_due()
    spend_karma(table.gm.member, roll)
    assert lines(discord) == ["**An NPC** · **Failure**", "**An NPC** · now **Success**"]
