"""A busy table for tests that break things under it, and the audit of what it leaves."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from threading import Event

import httpx

from tests.servers import Visitor

MOST_MOVES = 2000


class BusyTable:
    def __init__(self, url):
        self.url, self.gm = url, Visitor(url).sign_up()
        self.campaign = self.gm.new_campaign()
        self.characters = [self.gm.paste(self.campaign) for _ in "12"]
        self.acknowledged, self.statuses, self.latest = [], Counter(), {}
        self.labels = count()

    def client(self, url=None):
        return self.gm.at(url or self.url)

    def move(self, client, dice):
        character = dice.choice(self.characters)["id"]
        latest = self.latest.get(character)
        move = dice.choice(["roll", "roll", "spend", "spend", "undo", "void"]) if latest else "roll"
        if move == "roll":
            body = {"trait": "Nimble", "faces": dice.choice([[1, 5], [2, 3], [2, 2]])}
            label = str(next(self.labels))
            reply = client.call("POST", f"/characters/{character}/rolls", body | {"label": label})
            if reply.is_success:
                self.latest[character] = reply.json()["id"]
                self.acknowledged.append(label)
        else:
            reply = client.post(f"/rolls/{latest}/{move}/", headers={"HX-Request": "true"})
        self.statuses[move, reply.status_code] += 1

    @contextmanager
    def playing(self, clients, urls=(None,)):
        """Keeps playing until the block ends, whether or not the server answers."""
        over = Event()

        def play(seed):
            client, dice = self.client(urls[seed % len(urls)]), random.Random(seed)
            for _ in range(MOST_MOVES):
                try:
                    self.move(client, dice)
                except httpx.TransportError:
                    self.statuses["no answer", 0] += 1
                    over.wait(0.2)
                if over.is_set():
                    return

        with ThreadPoolExecutor(clients) as pool:
            players = [pool.submit(play, seed) for seed in range(clients)]
            try:
                yield
            finally:
                over.set()
            for player in players:
                player.result()

    def audit(self, acknowledged=None):
        gm = self.client()
        file = gm.export(self.campaign)
        labels = Counter(roll["label"] for roll in file["rolls"])
        assert {labels[label] for label in acknowledged or self.acknowledged} == {1}

        tied = []
        for roll in file["rolls"]:
            places = [place for event in roll["events"] for place in event.get("ledger", [])]
            karma = sum(
                file["ledger"][p]["amount"] for p in places if file["ledger"][p]["pool"] == 0
            )
            due = 0 if roll.get("voided") else roll.get("karma_earned", 0) - roll.get("spent", 0)
            assert karma == due or roll.get("shortfall")
            tied += places
        loose = [place for place, line in enumerate(file["ledger"]) if line["kind"] != "opening"]
        assert sorted(tied) == loose
        # An import replays each roll and its events, and adds each ledger up to its balance.
        gm.api("POST", "/campaigns/import", file)
