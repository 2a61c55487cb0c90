"""Races, crashes and a full disk, against the real server."""

import random
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import psutil
import pytest
from websockets.exceptions import InvalidStatus

from tests.cast import undo_in
from tests.hosting.play import BusyTable
from tests.pictures import plain
from tests.servers import QuickServer, Visitor, eventually


def more_rolls(table, number):
    goal = len(table.acknowledged) + number
    eventually(lambda: len(table.acknowledged) >= goal, 90)


def test_sixteen_clients_race_through_two_processes(server):
    table = BusyTable(server.url)
    url = server.env["DATABASE_URL"]
    with (
        QuickServer(server.folder, DATABASE_URL=url) as second,
        table.playing(16, [server.url, second.url]),
    ):
        more_rolls(table, 200)
    assert {status for _, status in table.statuses} == {200, 201, 204, 409}
    assert all(table.statuses[move] for move in (("spend", 200), ("undo", 200), ("void", 204)))
    table.audit()

    wren = table.gm.paste(table.campaign)
    path, body = f"/characters/{wren['id']}/rolls", {"trait": "Nimble", "faces": [2, 3]}
    clients = [table.client() for _ in range(16)]
    with ThreadPoolExecutor(16) as pool:
        rolls = pool.map(lambda c: c.call("POST", path, body, **{"Idempotency-Key": "k"}), clients)
        [roll] = {reply.json()["id"] for reply in rolls}
        spends = pool.map(lambda c: c.call("POST", f"/rolls/{roll}/spend").status_code, clients)
        assert sorted(spends) == [200] + [409] * 15
    assert table.gm.api("GET", f"/characters/{wren['id']}")["pools"][0]["balance"] == 3


def test_kills_lose_no_acknowledged_roll(server):
    table, dice = BusyTable(server.url), random.Random(20)
    with table.playing(3):
        for _ in range(20):
            more_rolls(table, dice.randint(1, 6))
            server.stop(signal.SIGKILL)
            server.start()
    assert table.statuses["no answer", 0] >= 20
    assert max(status for _, status in table.statuses) < 500
    table.audit()


def assert_honest_error(table):
    path = f"/characters/{table.characters[0]['id']}/roll/"
    data = {"test": "unskilled", "visibility": "public", "label": "Refused"}
    reply = table.gm.post(path, headers={"HX-Request": "true"}, **data)
    assert (reply.status_code, "database" in reply.text) == (503, True)


def test_play_resumes_after_postgresql_restarts(cluster, tmp_path):
    with QuickServer(tmp_path, DATABASE_URL=cluster.migrated_database()) as server:
        table = BusyTable(server.url)
        with table.gm.watch(table.campaign) as socket:
            with table.playing(2):
                more_rolls(table, 10)
                cluster.control("stop")
                try:
                    assert_honest_error(table)
                    assert not server.is_healthy()
                    with pytest.raises(InvalidStatus, match="HTTP 503"):
                        table.gm.watch(table.campaign)
                finally:
                    cluster.control("start")
                more_rolls(table, 10)
            latest = table.gm.http.get(f"/campaigns/{table.campaign['id']}/feed/")
            revision = latest.headers["Fivefold-Revision"]
            eventually(lambda: socket.recv(20) == f'{{"revision": {revision}}}')
        assert 500 not in {status for _, status in table.statuses}
        table.audit()


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="Needs Linux's prlimit")
def test_play_resumes_after_sqlite_cannot_write(sqlite_server):
    table, process = BusyTable(sqlite_server.url), psutil.Process(sqlite_server.process.pid)
    unlimited = process.rlimit(psutil.RLIMIT_FSIZE)
    with table.playing(2):
        more_rolls(table, 10)
        # The kernel now refuses the server's writes, as it does on a full disk.
        process.rlimit(psutil.RLIMIT_FSIZE, (1, unlimited[1]))
        assert_honest_error(table)
        eventually(lambda: table.statuses["roll", 503])
        process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        more_rolls(table, 10)
    assert 500 not in {status for _, status in table.statuses}
    assert "Refused" not in str(table.gm.export(table.campaign))
    table.audit()


def test_two_gms_and_many_taps_step_apply_and_undo_once(server):
    table = BusyTable(server.url)
    path, (wren, other) = f"/campaigns/{table.campaign['id']}", table.characters
    ogre = table.gm.paste(table.campaign, "Ogre\nBrutal 5\nWounds 0/99")["id"]
    clients, htmx = [table.client() for _ in range(8)], {"HX-Request": "true"}

    def together(move):
        with ThreadPoolExecutor(8) as pool:
            return sorted(pool.map(move, clients), key=lambda reply: reply.status_code)

    def statuses(move):
        return [reply.status_code for reply in together(move)]

    def wounds():
        return table.gm.api("GET", f"/characters/{ogre}")["pools"][2]["balance"]

    assert statuses(lambda c: c.call("POST", f"{path}/scene", {})) == [201] + [409] * 7
    table.gm.api("POST", f"/characters/{wren['id']}/tags", {"name": "Blessed", "until": 2})
    assert statuses(lambda c: c.call("PATCH", f"{path}/scene", {"round": 2})) == [200] * 8
    assert (
        statuses(lambda c: c.call("POST", f"/characters/{other['id']}/acted", {"acted": True}))
        == [200] * 8
    )
    assert table.gm.api("GET", f"/characters/{wren['id']}")["tags"][0]["until"] == 2

    roll = f"/rolls/{table.gm.roll(wren, at=ogre)['id']}"
    first, *others = together(lambda c: c.post(f"{roll}/apply/", headers=htmx, amount=2))
    assert ({reply.status_code for reply in others}, wounds()) == ({409}, 2)
    together(lambda c: c.call("POST", f"{roll}/apply", {"amount": 5}, **{"Idempotency-Key": "k"}))
    assert wounds() == 7
    together(lambda c: c.post(undo_in(first)))
    assert wounds() == 5
    moves = {client: (f"{roll}/apply", {"amount": 1}) for client in clients}
    moves[clients[4]] = (f"{roll}/void", {})
    together(lambda c: c.call("POST", *moves[c]))
    assert wounds() == 0
    table.gm.api("POST", "/campaigns/import", table.gm.export(table.campaign))


def test_a_hit_is_taken_dismissed_defended_and_unbought_all_at_once(server):
    table = BusyTable(server.url)
    gm, path = table.gm, f"/campaigns/{table.campaign['id']}"
    wren, foe = (
        gm.paste(table.campaign, f"{name}\nNimble 4\nKarma 99\nWounds 0/99") for name in "AB"
    )
    gm.api("POST", f"{path}/scene", {})
    clients, htmx = [table.client() for _ in range(8)], {"HX-Request": "true"}
    for _ in range(5):
        hit = gm.roll(wren, at=foe["id"], faces=[2, 3])["id"]
        gm.api("POST", f"/rolls/{hit}/spend")
        defence = {"trait": "Nimble", "against": hit, "faces": [6, 1]}
        moves = 2 * [
            lambda c, hit=hit: c.post(f"/rolls/{hit}/apply/", headers=htmx, amount=1),
            lambda c, hit=hit: c.call("POST", f"/rolls/{hit}/dismiss"),
            lambda c, hit=hit: c.call("POST", f"/rolls/{hit}/undo"),
            lambda c, body=defence: c.call("POST", f"/characters/{foe['id']}/rolls", body),
        ]
        with ThreadPoolExecutor(8) as pool:
            replies = list(pool.map(lambda move, client: move(client), moves, clients))
        assert {reply.status_code for reply in replies} <= {200, 201, 204, 409}
        assert gm.api("GET", f"{path}/hits") == []

    file = gm.export(table.campaign)
    hits = [roll for roll in file["rolls"] if "against" not in roll]
    assert {(roll["applied"], roll.get("dismissed")) for roll in hits} == {("+1 Wounds", None)}
    for roll in hits:
        kinds = [event["kind"] for event in roll["events"]]
        assert kinds[-1] == "applied", kinds
    assert gm.api("GET", f"/characters/{foe['id']}")["pools"][2]["balance"] == 5
    gm.api("POST", "/campaigns/import", file)


def test_one_failure_is_rolled_again_or_bought_but_never_both_or_twice(server):
    table = BusyTable(server.url)
    gm = table.gm
    rules = {"rules": {"karma_buys": "both"}}
    gm.api("PATCH", f"/campaigns/{table.campaign['id']}", rules)
    wren = gm.paste(table.campaign, "Wren\nNimble 4\nKarma 99")
    clients = [table.client() for _ in range(8)]
    for _ in range(5):
        failure = gm.roll(wren, faces=[1, 5])["id"]
        calls = 4 * [(f"/rolls/{failure}/reroll", {"faces": [1, 2]}), (f"/rolls/{failure}/spend",)]
        with ThreadPoolExecutor(8) as pool:
            replies = list(
                pool.map(lambda call, client: client.call("POST", *call), calls, clients)
            )
        assert sorted(reply.status_code for reply in replies)[1:] == [409] * 7
    assert gm.api("GET", f"/characters/{wren['id']}")["pools"][0]["balance"] == 94


def test_several_campaigns_set_and_remove_one_picture_at_once(server):
    gm = Visitor(server.url).sign_up()
    paths = [f"/api/v1/characters/{gm.paste(gm.new_campaign())['id']}/portrait" for _ in range(4)]
    headers, picture = {"Authorization": f"Bearer {gm.token}"}, plain()

    def set_and_remove(path):
        with httpx.Client(
            base_url=server.url, headers=headers, trust_env=False, timeout=60
        ) as http:
            moves = [partial(http.put, path, content=picture), partial(http.delete, path)]
            return {move().status_code for move in moves * 25}

    with ThreadPoolExecutor(4) as pool:
        assert set().union(*pool.map(set_and_remove, paths)) == {200}
