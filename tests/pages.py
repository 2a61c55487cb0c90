"""What the server owes an open live page. The browser tests hold the page to its side."""

import json
import re
from itertools import zip_longest

from rolls.pages.news import read_news
from tests.cast import url

ARTICLE = re.compile(
    r'<(?:article|p class="round caption")\s+id="((?:ro\w+|entry)-\d+)"'
    r".*?(</article>|Round \d+</p>)",
    re.S,
)
# Digests, form keys, CSRF tokens and the cursor. A pattern with a fixed start is found sooner.
VARYING = re.compile(r'="(?:(?<=digest=")\d+|(?<=value=")\w{64}"|(?<=data-cursor=")\d+")')
# The page gives a pushed card its time of day.
TIME = re.compile(r"(<time[^>]*>)[^<]*")
OUT_OF_BAND = re.compile(r' hx-swap-oob="(patch|merge)"( data-whole)?')
REGION = re.compile(r'<div id="([\w-]+)" (data-digest|class="log" role="log")')
DIV = re.compile("<div|</div>")


def split(html):
    """The regions by id, the live log's cards by id, and the frame that is left around them."""
    html = TIME.sub(r"\1", VARYING.sub("", OUT_OF_BAND.sub("", html)))
    frame, regions, end = "", {}, 0
    while start := REGION.search(html, end):
        frame, depth = frame + html[end : start.start()], 0
        for tag in DIV.finditer(html, start.start()):
            depth += 1 if tag[0] == "<div" else -1
            if not depth:
                break
        end = tag.end()
        regions[start[1]] = html[start.start() : end]
    cards = {card[1]: card[0] for card in ARTICLE.finditer(regions.pop("log", ""))}
    return regions, cards, frame + html[end:]


def place_of(card):
    return float(re.search(r'data-position="([\d.]+)"', card)[1])


def assert_same(old, fresh, where):
    if old == fresh:
        return
    # Piece by piece, since pytest takes minutes to show how two whole pages differ.
    for was, now in zip_longest(*(re.findall(r"<[^>]*>|[^<\s]+", one) for one in (old, fresh))):
        assert was == now, where


class OpenPage:
    def __init__(self, person, route, subject, **choices):
        self.person, self.path, self.requests = person, url(route, subject), 0
        self.choices = choices
        self.load()

    def load(self):
        reply = self.person.client.get(self.path, self.choices)
        self.status, self.html = reply.status_code, reply.text

    def data(self, name):
        return re.search(f'data-{name}="(.*?)"', self.html)[1]

    def hear(self, message):
        """Check that this news brings all that differs on a fresh page, or else a reload."""
        if self.status != 200:
            return self.load()
        news, cursor, layout = json.loads(message), self.data("cursor"), self.data("layout")
        path = re.search(r'id="feed".*?hx-get="(.*?)"', self.html, re.S)[1]
        regions, cards, frame = split(self.html)
        self.load()
        if "cards" in news and news["after"] <= int(cursor):
            update = news["cards"]
        else:
            self.requests += 1
            reply = self.fetch(path, {"Fivefold-Cursor": cursor, "Fivefold-Layout": layout})
            assert reply.status_code == self.status
            if reply.status_code != 200 or "HX-Refresh" in reply:
                return None
            update = reply.text
        sent_regions, sent_cards, _ = split(update)
        fresh_regions, fresh_cards, fresh_frame = split(self.html)
        if " data-whole" in update:
            cards = {}
        # A card may only have dropped off the log's end. Any other that is gone needs a whole log.
        oldest = min(map(place_of, fresh_cards.values()), default=0)
        assert all(place_of(cards[gone]) < oldest for gone in cards.keys() - fresh_cards.keys())
        told = {"": frame} | regions | cards | sent_regions | sent_cards
        for name, fresh in ({"": fresh_frame} | fresh_regions | fresh_cards).items():
            assert_same(told.get(name, ""), fresh, (self.person.user, self.path, name))
        return None

    def fetch(self, path, headers):
        return self.person.client.get(
            path, {"visibility": "public"} | self.choices, headers=headers
        )


class Socket:
    """What the hub sends for one campaign, each time that it looks."""

    def __init__(self, campaign):
        self.campaign_id, self.revision = campaign.pk, None
        self.messages()

    def messages(self):
        """By user id. A user who has left the campaign has none."""
        news = read_news({self.campaign_id: self.revision}).get(self.campaign_id)
        self.revision = news.revision if news else self.revision
        return news and news.messages
