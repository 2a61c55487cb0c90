import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from config.server import network
from tests.servers import PASSWORD, ROOT, QuickServer, Visitor, eventually, free_port
from tests.stand_in import stand_in_discord


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with QuickServer(tmp_path_factory.mktemp("served")) as running:
        yield running


def revision(websocket):
    return json.loads(websocket.recv(20))["revision"]


def test_the_first_run_and_a_clean_stop(production_server):
    server, admin = production_server, Visitor(production_server.url)
    assert f"Fivefold is at {server.url}/" in server.log.read_text()
    link = re.search(r"/setup/\S+", server.log.read_text())[0]
    admin.post(link, username="ada", password1=PASSWORD, password2=PASSWORD)
    style = re.search(r"/static/admin/css/base\.\w+\.css", admin.http.get("/admin/").text)[0]
    assert admin.http.get(style).headers["Content-Encoding"] == "gzip"

    with admin.with_token().watch(admin.new_campaign()) as websocket:
        revision(websocket)
        assert server.stop() == 0
    assert not re.search("Traceback|ERROR", server.log.read_text())
    server.start()
    assert server.log.read_text().count("/setup/") == 1
    assert admin.http.get("/admin/").status_code == 200
    assert (server.folder / "data" / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({}, "Address already in use"),
        ({"FIVEFOLD_DATA_DIR": "/dev/null/data"}, "Cannot write to the data folder"),
        ({"DATABASE_URL": "nonsense"}, "DATABASE_URL must look like"),
        ({"DATABASE_URL": "postgres://a:hunter2@127.0.0.1:port/c"}, "DATABASE_URL must look like"),
        ({"DATABASE_URL": "postgres://a:hunter2@127.0.0.1:{closed}/c"}, "Cannot use the database"),
        ({"FIVEFOLD_ROLLS_PER_MINUTE": "lots"}, "must be a whole number"),
        ({"FIVEFOLD_PUBLIC_URL": "dice.example.org"}, "must look like https://"),
    ],
)
def test_a_mistake_gets_one_clear_line(served, env, message):
    env = {name: value.format(closed=free_port()) for name, value in env.items()}
    result = served.manage("serve", "--port", 0 if env else served.port, **env)
    [line] = result.stderr.splitlines()
    assert (result.returncode, message in line, "hunter2" in line) == (1, True, False)


@pytest.mark.parametrize(("default", "first"), [("192.168.1.7", "192.168.1.7"), ("", "172.17.0.1")])
def test_the_default_routes_address_is_listed_first(monkeypatch, default, first):
    monkeypatch.setattr(network, "default_address", lambda: default)
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.2",
        "wlan0": "192.168.1.7",
    }
    found = [
        network.ifaddr.Adapter(n, n, [network.ifaddr.IP(ip, 24, n)]) for n, ip in adapters.items()
    ]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: found)
    hosts = network.reachable_hosts("0.0.0.0")
    assert (hosts[0], sorted(hosts)) == (first, ["10.0.0.2", "172.17.0.1", "192.168.1.7"])


def test_sockets_are_for_members_on_our_own_pages(served):
    gm = Visitor(served.url).sign_up()
    campaign = gm.new_campaign()
    attempts = [
        lambda: Visitor(served.url).watch(campaign),
        lambda: Visitor(served.url).sign_up().watch(campaign),
        lambda: gm.watch(campaign, origin="http://127.0.0.1:1"),
        lambda: gm.watch(campaign, origin=None),
        lambda: gm.watch({"id": "x"}),
        lambda: gm.watch(
            campaign,
            "http://other.example",
            sock=socket.create_connection(("127.0.0.1", served.port)),
        ),
    ]
    for attempt in attempts:
        with pytest.raises(InvalidStatus, match="403"), attempt():
            pass
    assert gm.http.get("/", headers={"Host": "other.example"}).status_code == 400


def test_a_roll_through_one_process_wakes_another_until_the_member_is_removed(server):
    gm = Visitor(server.url).sign_up()
    campaign = gm.new_campaign()
    wren, guest = gm.paste(campaign), Visitor(server.url).join(campaign)
    second = QuickServer(server.folder, DATABASE_URL=server.env["DATABASE_URL"])
    with second, guest.watch(campaign, second.url) as websocket:
        before = revision(websocket)
        gm.roll(wren)
        eventually(lambda: revision(websocket) == before + 1)
        people = gm.http.get(f"/campaigns/{campaign['id']}/people/").text
        gm.post(re.findall(r"/campaigns/\d+/people/\d+/remove/", people)[-1])
        with pytest.raises(ConnectionClosed, match="4403"):
            eventually(lambda: revision(websocket) > before + 1)


def test_request_size_limits(served):
    gm = Visitor(served.url).sign_up()
    headers = {"Authorization": f"Bearer {gm.token}"}

    def post(path, content):
        return gm.http.post(f"/api/v1{path}", content=content, headers=headers)

    assert "1 MB" in post("/campaigns", b" " * (2**20 + 1)).json()["detail"]
    assert post("/campaigns", iter([b" " * 2**20, b" "])).status_code == 413
    assert post("/campaigns", iter([b'{"name":', b'"Chunked"}'])).status_code == 201
    file = (ROOT / "tests/files/campaign-v1.json").read_bytes()
    assert post("/campaigns/import", file + b" " * 2**22).status_code == 201
    with socket.create_connection(("127.0.0.1", served.port), timeout=20) as raw:
        raw.sendall(
            b"POST /campaigns/import/ HTTP/1.1\r\nHost: localhost\r\n"
            b"Content-Length: 314572801\r\n\r\n"
        )
        assert raw.recv(100).startswith(b"HTTP/1.1 413")


def test_a_hanging_discord_holds_up_no_roll(tmp_path):
    with stand_in_discord() as discord:
        (tmp_path / "local.py").write_text(
            f"from tests.quick.settings import *\nDISCORD_ORIGIN = {discord.origin!r}"
        )
        with QuickServer(
            tmp_path, DJANGO_SETTINGS_MODULE="local", PYTHONPATH=str(tmp_path)
        ) as server:
            gm = Visitor(server.url).sign_up()
            campaign = gm.new_campaign()
            wren = gm.paste(campaign)
            address = "https://discord.com/api/webhooks/123456/token"
            gm.post(f"/campaigns/{campaign['id']}/discord/", address=address)
            discord.answering.clear()
            gm.roll(wren, label="First")
            eventually(lambda: discord.posts)
            gm.roll(wren, label="Second")
            assert len(discord.posts) == 1
            discord.answering.set()
            eventually(lambda: len(discord.posts) == 2)
    assert ["First" in post["content"] for post in discord.posts] == [True, False]


@pytest.mark.slow
def test_no_input_to_the_api_gives_a_500(server):
    gm = Visitor(server.url).sign_up()
    campaign = gm.new_campaign()
    # Campaign, character and roll 1 now exist, and 1 is what the schema gives as an id.
    gm.roll(gm.paste(campaign))
    seed = "6" if server.env["DATABASE_URL"] else "5"
    command = [Path(sys.executable).with_name("schemathesis"), "run"]
    command += [f"{server.url}/api/v1/openapi.json", "--seed", seed, "--max-examples", "15"]
    command += ["--header", f"Authorization: Bearer {gm.token}"]
    command += ["--checks", "not_a_server_error,response_schema_conformance"]
    command += ["--phases", "examples,fuzzing", "--suppress-health-check", "all"]
    result = subprocess.run(command, cwd=server.folder, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout
