"""The paste preview, which runs for each key typed, on the costliest texts that we know of."""

from functools import partial
from urllib.parse import urlencode

from characters.paste.reader import (
    MOST_CHARACTERS,
    MOST_LINES,
    MOST_NUMBERS,
    MOST_STYLE_MARKS,
    PASTE_LENGTH,
)
from tests.bench.timing import Tab, medians, report_ratio
from tests.servers import Visitor

ROWS = MOST_LINES // MOST_CHARACTERS - 1
COLUMNS = range(MOST_NUMBERS // MOST_CHARACTERS - 1)
WIDTH = PASTE_LENGTH // MOST_LINES - 1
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
        report_ratio(f"Paste preview: {name}", *medians(actions, 15), 50)
