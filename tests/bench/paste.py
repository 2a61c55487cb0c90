"""Reading the costliest pastes that we know of, and a spreadsheet while a table plays."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median
from urllib.parse import urlencode

from characters.paste.reader import LIMITS, MOST_CHARACTERS
from tests.bench.timing import Tab, medians, milliseconds, report, report_ratio
from tests.characters.test_spreadsheets import as_workbook
from tests.forms import sent_by
from tests.servers import Visitor

MOST_LINES, MOST_NUMBERS, MOST_STYLE_MARKS = (
    LIMITS[name][1] for name in ("lines", "numbers", "Markdown marks")
)
ROWS = MOST_LINES // MOST_CHARACTERS - 1
COLUMNS = range(MOST_NUMBERS // MOST_CHARACTERS - 1)
WIDTH = 99
TEXTS = {
    "30,000 one-letter lines, refused": "a\n" * 30_000,
    "one-letter lines, to the limit": "a\n" * MOST_LINES,
    "Markdown sheets, to the limit": MOST_CHARACTERS
    * ("# Foe\n" + "".join(f"* **Stat {chr(97 + n)}** \\- 4\n" for n in range(ROWS))),
    "a spreadsheet, to the limit": "\n".join(
        ["\t".join(["Name", *("x" * (n + 2) for n in COLUMNS)])]
        + ["\t".join(["Foe", *("4" for _ in COLUMNS)])] * MOST_CHARACTERS
    ),
    "a CSV file, to the limit": "\n".join(
        [",".join(["Name", *("x" * (n + 2) for n in COLUMNS)])]
        + [",".join(['"Foe, the"', *("4" for _ in COLUMNS)])] * MOST_CHARACTERS
    ),
    "lines that nearly start a table": f"{'ab, cd; ' * 12}\n" * MOST_LINES,
    "open quotation marks": '"a, b\n' * MOST_LINES,
    "spoilers, to the limit": "a 1 ||b|| [spoiler]c[/spoiler] >!d\n" * MOST_LINES,
    "long lines that nearly read": f"{('a (b) - c: ' * 9)[: WIDTH - 4]} 1 x\n" * MOST_LINES,
    "the longest lines that nearly read": f"{'a (b) - c:  ' * 58} 1 x\n" * 85,
    "lines of unpaired marks": f"{('*a _b ' * 3).ljust(WIDTH, 'x')}\n" * MOST_LINES,
    "lines full of unpaired marks": f"{'*a _b ' * 12}\n" * (MOST_STYLE_MARKS // 24),
}


def previews(server):
    gm = Visitor(server.url).sign_up()
    path, tab = f"/campaigns/{gm.new_campaign('dicex')['id']}/characters/paste/", Tab(gm)
    headers = tab.live | {"Content-Type": "application/x-www-form-urlencoded"}

    def preview(body):
        tab.send("POST", path, body, headers).read()

    for name, text in TEXTS.items():
        actions = [partial(preview, urlencode({"text": text}).encode()), tab.empty]
        report_ratio(f"Reading a paste: {name}", *medians(actions, 7))


def a_thousand_rows(server):
    gm = Visitor(server.url).sign_up()
    busy, quiet = gm.new_campaign("dicex"), gm.new_campaign("dicex")
    tab = Tab(gm, gm.paste(quiet, "Ilse\nAttack 10"))
    heads = ["Name", "Attack", "Defence", "Wits", "Speed", "Wounds", "Gold", "Tags", "Notes"]
    row = [9, 7, 4, 5, "0 of 4", 12, "Rope, Lamp", "Lives in the mill. " * 20]
    book = as_workbook([heads, *([f"Foe {number}", *row] for number in range(1000))])
    other = Visitor(server.url)
    other.http.cookies, other.http.timeout = gm.http.cookies, 600
    token = {"X-CSRFToken": gm.http.cookies["csrftoken"]}
    [idle] = medians([tab.roll], 30)

    def during(name, **sent):
        path, times = f"/campaigns/{busy['id']}/characters/upload/", []
        with ThreadPoolExecutor(1) as pool:
            start = time.perf_counter()
            work = pool.submit(other.http.post, path, headers=token, **sent)
            while not work.done():
                times.append(milliseconds(tab.roll))
                time.sleep(0.1)
        detail = f"{time.perf_counter() - start:.1f} s; median {median(times):.0f} ms"
        report(
            f"The slowest roll during {name}, over its idle median",
            max(times) / idle,
            20,
            detail=detail,
        )
        return work.result()

    page = during("a preview of 1,000 rows", data={"cast": "npc"}, files={"file": ("a.xlsx", book)})
    assert during("their saving", data=sent_by(page) | {"save": ""}).status_code in (200, 302)
