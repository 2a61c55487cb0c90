"""Real `serve` processes, a throwaway PostgreSQL, and people who talk to them over HTTP."""

import atexit
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from functools import cache, cached_property
from pathlib import Path

import httpx
import psycopg
from filelock import FileLock
from websockets.sync.client import connect

ROOT = Path(__file__).parents[1]
PASSWORD = "a long walk north"
WREN = "Wren\nNimble 4, Tough 2\nSkills: Lockpicking 2\nTrouble: Curious\nKarma 5"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.05)
    return result


def _heed_signals():
    """A test run that is itself in the background, or under `nohup`, hands these down ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class Server:
    """`serve` with production settings. In an empty folder, it makes a real first start."""

    def __init__(self, folder, *options, program=(sys.executable, ROOT / "manage.py"), **env):
        self.folder, self.options, self.program = Path(folder), options, program
        self.folder.mkdir(exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / f"serve-{self.port}.log"
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("DJANGO", "FIVEFOLD"))
        }
        ours = {"FIVEFOLD_DATA_DIR": str(self.folder / "data"), "FIVEFOLD_ROLLS_PER_MINUTE": "0"}
        self.env = inherited | ours | {"DATABASE_URL": ""} | env

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def start(self):
        with self.log.open("a") as log:
            command = [*self.program, "serve", "--port", str(self.port), *self.options]
            self.process = subprocess.Popen(
                command,
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                preexec_fn=_heed_signals,
            )
        eventually(self.is_healthy, 90)
        return self

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return httpx.get(f"{self.url}/healthz", trust_env=False, verify=False).is_success
        except httpx.TransportError:
            return False

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.wait(20)

    def manage(self, *arguments, **env):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.env | env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=600,
        )


@cache
def _first_start():
    """The data folder that a real first start leaves. The workers of one run share it."""
    shared = os.environ.get("TEST_SHARED_FOLDER")
    folder = Path(shared or tempfile.mkdtemp(prefix="fivefold-template-"))
    if not shared:
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with FileLock(folder / "lock"):
        if not (folder / "started").exists():
            with Server(folder):
                (folder / "started").touch()
    return folder / "data"


class QuickServer(Server):
    """`serve` on a migrated database, with static files ready and cheap password hashes.

    It starts in a quarter of the time, so use it unless the test is about a first start or
    production settings. Other settings for it build on `tests.quick.settings`.
    """

    def __init__(self, folder, *options, **env):
        template = _first_start()
        quick = {
            "DJANGO_SETTINGS_MODULE": "tests.quick.settings",
            "TEST_STATIC_ROOT": str(template / "static"),
        }
        super().__init__(folder, *options, **quick | env)
        database = self.folder / "data/fivefold.sqlite3"
        if not (self.env["DATABASE_URL"] or database.exists()):
            database.parent.mkdir(exist_ok=True)
            shutil.copy(template / database.name, database)


class Visitor:
    """A browser without the browser: it keeps cookies, and sends the CSRF token."""

    def __init__(self, url, verify=False):
        self.url = url
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=60, verify=verify)

    def post(self, path, headers=None, **data):
        if "csrftoken" not in self.http.cookies:
            self.http.get("/sign-in/")
        ours = {"X-CSRFToken": self.http.cookies["csrftoken"], "Origin": self.url}
        return self.http.post(path, data=data, headers=ours | (headers or {}))

    def sign_up(self, username=None):
        username = username or uuid.uuid4().hex
        self.post("/sign-up/", username=username, password1=PASSWORD, password2=PASSWORD)
        return self.with_token()

    def join(self, campaign, name="Guest"):
        self.post(f"/join/{campaign['invite_code']}/", display_name=name)
        return self.with_token()

    def at(self, url):
        """The same person with connections of their own, perhaps to another process."""
        twin = Visitor(url)
        twin.token = self.token
        twin.http.cookies.update(self.http.cookies)
        return twin

    def with_token(self):
        self.token = re.search(r"ff_[\w-]+", self.post("/account/tokens/", name="Tests").text)[0]
        return self

    def call(self, method, path, body=None, **headers):
        headers["Authorization"] = f"Bearer {self.token}"
        return self.http.request(method, f"/api/v1{path}", json=body, headers=headers)

    def api(self, method, path, body=None):
        return self.call(method, path, body).raise_for_status().json()

    def new_campaign(self, system="five-by-five", name="The Salt Road"):
        return self.api("POST", "/campaigns", {"name": name, "system": system})

    def paste(self, campaign, text=WREN):
        return self.api("POST", f"/campaigns/{campaign['id']}/characters/paste", {"text": text})[0]

    def roll(self, character, **body):
        return self.api("POST", f"/characters/{character['id']}/rolls", {"trait": "Nimble"} | body)

    def export(self, campaign):
        return self.api("GET", f"/campaigns/{campaign['id']}/export")

    @property
    def cookie(self):
        return "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())

    def watch(self, campaign, url=None, **options):
        url = url or self.url
        return connect(
            f"{url.replace('http', 'ws')}/campaigns/{campaign['id']}/live/",
            **{"origin": url, "additional_headers": {"Cookie": self.cookie}, "proxy": None}
            | options,
        )


class Cluster:
    """A PostgreSQL of our own, so that a test may restart it."""

    def __init__(self, options=""):
        self.options = options

    @staticmethod
    def programs():
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        found = shutil.which("initdb") or (debian and debian[-1])
        return Path(found).resolve().parent if found else None

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="fivefold-pg-")), free_port()
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "-D", "data", "-U", "fivefold", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.control("start")
        return self

    def __exit__(self, *error):
        self.control("stop")
        shutil.rmtree(self.folder)

    def run(self, program, *arguments):
        command = [self.programs() / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def control(self, action):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1 {self.options}"
        self.run("pg_ctl", action, "-w", "-D", "data", "-l", "log", "-m", "fast", "-o", options)

    def url(self, name="postgres"):
        return f"postgres://fivefold@127.0.0.1:{self.port}/{name}"

    def new_database(self, template="template1"):
        name = f"db_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def migrated_database(self):
        return self.new_database(self._migrated)

    @cached_property
    def _migrated(self):
        url = self.new_database()
        with tempfile.TemporaryDirectory() as folder:
            Server(folder, DATABASE_URL=url).manage("migrate").check_returncode()
        return url.rpartition("/")[2]
