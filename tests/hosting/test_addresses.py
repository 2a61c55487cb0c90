"""Cookies, proxies and output, as hosts really have them."""

import asyncio
import json
from unittest.mock import AsyncMock
from zipfile import ZipFile

import pytest
from django.test import Client

from config.server import network
from tests.servers import QuickServer, Visitor

PUBLIC = "https://dice.example.org"


def test_two_installations_on_one_host_keep_their_own_logins(tmp_path):
    with QuickServer(tmp_path / "a") as one, QuickServer(tmp_path / "b") as another:
        browser = Visitor(one.url).sign_up()
        campaign, [name] = (
            browser.new_campaign(),
            [n for n in browser.http.cookies if "session" in n],
        )
        # As release 1.0 left it.
        browser.http.cookies["fivefold_session"] = browser.http.cookies.pop(name)
        with browser.watch(campaign) as websocket:
            assert websocket.recv(20)
        browser.http.base_url = browser.url = another.url
        browser.sign_up()
        for server in (one, another):
            assert browser.http.get(f"{server.url}/account/").status_code == 200
        assert name in browser.http.cookies


@pytest.fixture
def https(settings):
    settings.PUBLIC_URL, settings.SECURE_SSL_HOST = PUBLIC, "dice.example.org"
    settings.SECURE_SSL_REDIRECT = True


def test_the_redirect_to_https_is_not_kept_and_never_loops(https, caplog):
    browser = Client()
    reply = browser.get("/rules/?a=1")
    assert (reply.status_code, reply.url) == (302, f"{PUBLIC}/rules/?a=1")
    assert "X-Forwarded-Proto" in browser.get("/rules/").text
    assert "X-Forwarded-Proto" in caplog.text


@pytest.mark.parametrize(
    ("headers", "named"),
    [
        (
            {"X-Forwarded-Proto": "https"},
            "at 127.0.0.1. Its host can add that address to FIVEFOLD_TRUSTED",
        ),
        ({"Host": "dice.example.org"}, "X-Forwarded-Proto"),
    ],
)
def test_a_proxy_that_is_set_up_wrongly_is_named(https, caplog, headers, named):
    assert named in Client().get("/", headers=headers).text
    assert named in caplog.text


def test_a_form_behind_an_unannounced_proxy_names_the_setting(db, caplog):
    reply = Client(enforce_csrf_checks=True).post(
        "/demo/", headers={"Origin": "https://testserver"}
    )
    assert ("X-Forwarded-Proto" in reply.text, "Reload" in reply.text) == (True, False)
    assert "FIVEFOLD_PUBLIC_URL" in caplog.text


def test_an_ipv4_client_of_an_ipv6_socket_has_its_own_address():
    inner = AsyncMock()
    asyncio.run(network.with_plain_ipv4(inner)({"client": ("::ffff:10.0.0.7", 5)}, None, None))
    assert inner.call_args.args[0]["client"] == ("10.0.0.7", 5)


def test_the_server_renews_the_time_zone(db):
    browser = Client()
    browser.cookies["zone"] = "Asia/Tokyo"
    assert "zone=Asia/Tokyo;" in browser.get("/").cookies["zone"].output()


def test_a_narrow_code_page_stops_nothing(tmp_path):
    narrow = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    with QuickServer(tmp_path, FIVEFOLD_PUBLIC_URL="http://192.0.2.7", **narrow) as server:
        gm = Visitor(server.url).sign_up()
        gm.new_campaign(name="Жанна")
        server.manage("dumpdata", "characters.campaign", "-o", "dump.json").check_returncode()
        manifest = gm.http.get("/static/manifest.webmanifest")
    assert json.loads((tmp_path / "dump.json").read_text())[0]["fields"]["name"] == "Жанна"
    assert manifest.headers["Content-Type"] == "application/manifest+json"

    with ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("manifest.json", '{"name": "An extension"}')
    assert "is no Fivefold backup" in server.manage("restore", "other.zip").stderr
