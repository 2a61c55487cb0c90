"""The nginx configuration in the hosting page, run as it stands there."""

import json
import re
import shutil
import ssl
import subprocess

import httpx
import pytest

from tests.hosting.test_docs import example
from tests.servers import Server, Visitor, eventually, free_port

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@pytest.fixture
def proxied(tmp_path):
    if not NGINX:
        pytest.skip("nginx is not installed")
    port, certificate, key = free_port(), tmp_path / "cert.pem", tmp_path / "key.pem"
    self_signed = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1 -addext"
    command = ["openssl", *self_signed.split(), "subjectAltName=DNS:localhost"]
    subprocess.run([*command, "-out", certificate, "-keyout", key], check=True, capture_output=True)

    url = f"https://localhost:{port}"
    with Server(tmp_path, FIVEFOLD_PUBLIC_URL=url) as server:
        site = example("hosting.md", "nginx")
        site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
            ":8000", f":{server.port}"
        )
        site = re.sub(
            r"\S+fullchain.pem", str(certificate), re.sub(r"\S+privkey.pem", str(key), site)
        )
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {temporary} {site} }}"
        )
        with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                eventually((tmp_path / "nginx.pid").exists)
                yield server, url, ssl.create_default_context(cafile=certificate)
            finally:
                nginx.terminate()


def test_behind_nginx(proxied):
    server, url, trust = proxied
    checked = server.manage("check", "--deploy", "--fail-level", "WARNING")
    assert checked.returncode == 0, checked.stderr

    gm = Visitor(url, verify=trust).sign_up()
    assert {cookie.secure for cookie in gm.http.cookies.jar} == {True}
    campaign = gm.new_campaign()
    wren = gm.paste(campaign)
    assert f"{url}/join/" in gm.http.get(f"/campaigns/{campaign['id']}/people/").text
    with gm.watch(campaign, ssl=trust) as websocket:
        before = json.loads(websocket.recv(20))["revision"]
        gm.roll(wren)
        eventually(lambda: json.loads(websocket.recv(20))["revision"] > before)

    # A notice that names them all is longer than nginx lets a reply's headers be.
    foes = [
        gm.paste(campaign, f"Разбойник с большой дороги №{n} (NPC)\nTough 2\nWounds 0/3")
        for n in range(24)
    ]
    ticked = {"characters": [foe["id"] for foe in foes], "amount": 1}
    told = gm.post(f"/campaigns/{campaign['id']}/pools/", headers={"HX-Request": "true"}, **ticked)
    assert (told.status_code, told.text.count("Разбойник")) == (200, 24)
    assert httpx.get(f"{server.url}/rules/", trust_env=False).headers["Location"] == f"{url}/rules/"
