"""Looking back over long campaigns."""

import re
from functools import partial

import psutil

from rolls.archive.format import CampaignFile
from tests.bench.timing import Tab, medians, report, report_ratio
from tests.bulk import long_campaign_file
from tests.servers import Visitor

SIZES = (1_000, 10_000, 100_000)
PAGES = {
    "Search": "log/?q=nowhere",
    "Recap": "recap/",
    "Recap with secrets": "recap/?secrets",
    "Luck": "luck/",
}


def load(server, gm, size, entries=0):
    path, file = server.folder / "long.json", long_campaign_file(size)
    file["version"], file["entries"] = (
        4,
        [_entry(file, place * size // entries) for place in range(entries)],
    )
    path.write_text(CampaignFile.model_validate(file).model_dump_json())
    server.manage("import_campaign", path, gm.api("GET", "/me")["username"]).check_returncode()
    return re.search(r"/campaigns/\d+/", gm.http.get("/").text)[0]


def _entry(file, after):
    roll = file["rolls"][after]
    place = {"after": after + 1, "session": roll["session"], "at": roll["events"][0]["at"]}
    return place | {"by": "Pat", "text": "The **bell** rings twice.", "private": after % 30 == 0}


def among_entries(server):
    gm, player = Visitor(server.url).sign_up(), Visitor(server.url).sign_up()
    paths = [load(server, gm, size, entries=size // 10) for size in (1_000, 100_000)]
    for path in paths:
        player.post(re.search(r"/join/\w+/", gm.http.get(f"{path}people/").text)[0])
        gm.api("POST", f"{path}scene", {})
    for who, tab in (("GM", Tab(gm)), ("player", Tab(player))):
        for name, page in (("First page of the log", "log/"), ("The Table in a scene", "")):
            small, large = medians([partial(tab.get, path + page) for path in paths], 40)
            measure = f"{name}, {who}: 10,000 entries in 100,000 rolls against 100 in 1,000"
            report_ratio(measure, large, small, 1.5)


def long_campaigns(server):
    gm, player = Visitor(server.url).sign_up(), Visitor(server.url).sign_up()
    paths = [load(server, gm, size) for size in SIZES]
    for path in paths:
        player.post(re.search(r"/join/\w+/", gm.http.get(f"{path}people/").text)[0])

    for who, tab in (("GM", Tab(gm)), ("player", Tab(player))):
        first = [f"{path}log/" for path in paths]
        # An imported roll's place in the log is its number.
        deep = [f"{path}?cursor={size // 10}" for path, size in zip(first, SIZES, strict=True)]
        for name, pages in (("First", first), ("Deep", deep)):
            assert all(tab.visitor.http.get(page).text.count("<article") == 30 for page in pages)
            small, _, large = medians([partial(tab.get, page) for page in pages], 40)
            report_ratio(f"{name} page of the log, {who}: 100,000 against 1,000", large, small, 1.5)
        for name, page in PAGES.items():
            # Each size by itself, or the largest would keep emptying the database's cache.
            (small, _), (usual, empty), (large, _) = (
                medians([partial(tab.get, path + page), tab.empty], 15) for path in paths
            )
            most = 25 if name.startswith("Recap") else 30
            report_ratio(f"{name} of 10,000, {who}, against an empty request", usual, empty, most)
            detail = f"{small:.0f}, {usual:.0f} and {large:.0f} ms"
            report(f"{name}, {who}: 100,000 against 10,000", large / usual, 10, detail=detail)

    for path, size in zip(paths[1:], SIZES[1:], strict=True):
        stream_csv(server, Tab(gm), path, size)


def stream_csv(server, tab, path, size):
    process = psutil.Process(server.process.pid)
    before = most = process.memory_info().rss
    reply = tab.send("GET", f"{path}log.csv", headers={"Accept-Encoding": "identity"})
    written = 0
    while chunk := reply.read(2**16):
        written, most = written + len(chunk), max(most, process.memory_info().rss)
    detail = f"for {written / 1e6:.1f} MB of CSV"
    report(f"CSV of {size:,}: growth in memory", (most - before) / 1e6, unit=" MB", detail=detail)
