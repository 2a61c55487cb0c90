import gzip
import re
import time
import uuid
from http.client import HTTPConnection
from statistics import median
from urllib.parse import urlencode, urlsplit


class Tab:
    """An open page. It uses http.client, whose own overhead is too small to flatter a ratio."""

    def __init__(self, visitor, character=None):
        self.visitor, self.connection = visitor, HTTPConnection(urlsplit(visitor.url).netloc)
        self.headers = {"Cookie": visitor.cookie, "Accept-Encoding": "gzip"}
        self.live = {"HX-Request": "true", "X-CSRFToken": visitor.http.cookies["csrftoken"]}
        if character:
            self.path = f"/characters/{character['id']}/"
            self.open()

    def open(self):
        page = gzip.decompress(self.get(self.path)).decode()
        self.trait = re.search(r'name="trait"\s+value="(\d+)"', page)[1]
        self.choices = {"visibility": "public"}
        self.live["Fivefold-Folded"] = " ".join(
            re.findall(r'id="([\w-]+)"\s+data-lazy(?! open)', page)
        )
        self.live["Fivefold-Cursor"] = re.search(r'data-cursor="(\d+)"', page)[1]
        return page

    def send(self, method, path, body=None, headers=()):
        self.connection.request(method, path, body, self.headers | dict(headers))
        reply = self.connection.getresponse()
        if reply.status != 200:
            raise RuntimeError(f"{method} {path} answered {reply.status}")
        if method == "GET" and (revision := reply.headers["Fivefold-Revision"]):
            self.live["Fivefold-Cursor"] = revision
        return reply

    def get(self, path):
        return self.send("GET", path).read()

    def empty(self):
        self.get("/empty/")

    def roll(self, label="Pick the lock"):
        form = self.choices | {"trait": self.trait, "label": label, "key": uuid.uuid4()}
        headers = self.live | {"Content-Type": "application/x-www-form-urlencoded"}
        self.send("POST", f"{self.path}roll/", urlencode(form).encode(), headers).read()


def milliseconds(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def medians(actions, rounds):
    """The actions take turns, so that a busy moment on the machine slows them alike."""
    times = [[milliseconds(action) for action in actions] for _ in range(rounds + 3)]
    return [median(column) for column in zip(*times[3:], strict=True)]


def report(measure, figure, most=None, unit="×", detail=""):
    target = "" if most is None else f"{most:g}{unit}: {'met' if figure <= most else 'MISSED'}"
    print(f"| {measure} | {figure:.3g}{unit} | {target} | {detail} |", flush=True)


def report_ratio(measure, ours, yardstick, most=None):
    report(measure, ours / yardstick, most, detail=f"{ours:.1f} ms against {yardstick:.1f} ms")
