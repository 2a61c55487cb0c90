"""Play at one table while another's 100,000 rolls are downloaded, imported and deleted."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median, quantiles

import psutil
from django.conf import settings

from tests.bench.play import seat_table
from tests.bench.review import load
from tests.bench.timing import milliseconds, report, report_ratio
from tests.servers import Visitor

ROLLS = 100_000
# Between moves, as at a very lively table.
PAUSE_SECONDS = 0.1
MOST_MOVES = 2000


def under_load(server):
    gm = Visitor(server.url).sign_up()
    gm.http.timeout, path = 900, load(server, gm, ROLLS)
    campaign, [tab] = seat_table(server, 1)
    process, newcomer = psutil.Process(server.process.pid), Visitor(server.url)
    newcomer.http.get("/sign-in/")
    addresses = (f"10.0.{n // 250}.{n % 250}" for n in range(10**4))

    def join():
        # Each from its own address, or the limit on new guests would end the run.
        headers = {"X-Forwarded-For": next(addresses)}
        invite = f"/join/{campaign['invite_code']}/"
        assert newcomer.post(invite, headers, display_name="Sam").status_code == 302
        for name in [name for name in newcomer.http.cookies if "session" in name]:
            del newcomer.http.cookies[name]

    def play(is_over):
        rolls, joins, memory = [], [], 0
        while len(rolls) < MOST_MOVES and (len(rolls) < 30 or not is_over()):
            for times, move in ((rolls, tab.roll), (joins, join)):
                times.append(milliseconds(move))
                time.sleep(PAUSE_SECONDS)
                memory = max(memory, process.memory_info().rss)
        return rolls, joins, memory

    *idle, idle_memory = play(lambda: True)

    def during(name, job, count=1):
        start = time.perf_counter()
        with ThreadPoolExecutor(count) as pool:
            jobs = [pool.submit(job) for _ in range(count)]
            *busy, memory = play(lambda: all(one.done() for one in jobs))
        took = f"{time.perf_counter() - start:.0f} s"
        for move, times, usual in zip(("roll", "join"), busy, idle, strict=True):
            worst = quantiles(times, n=100, method="inclusive")[98]
            report_ratio(f"During {name} ({took}): p99 of a {move}", worst, median(usual), 20)
        return jobs[0].result(), (memory - idle_memory) / 1e6

    def stall():
        with ExitStack() as stack:
            for _ in range(6):
                reader = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
                ask = (
                    f"GET {path}log.csv HTTP/1.1\r\nHost: localhost\r\nCookie: {gm.cookie}\r\n\r\n"
                )
                reader.sendall(ask.encode())
            time.sleep(30)

    during("six stalled downloads", stall)
    file, growth = during(
        "four exports", lambda: gm.http.get(f"{path}export/").raise_for_status().content, 4
    )
    report("Four exports: growth in memory", growth, 50, " MB")
    report("The campaign file", len(file) / 1e6, settings.CAMPAIGN_UPLOAD_BYTES // 10**6, " MB")

    def upload():
        headers = {"Authorization": f"Bearer {gm.token}"}
        gm.http.post("/api/v1/campaigns/import", content=file, headers=headers).raise_for_status()

    _, growth = during("an import", upload)
    report("The import: growth in memory, against the file", growth * 1e6 / len(file), 8)
    assert gm.post(f"{path}delete/", name="Long").status_code == 302
    purged, _ = during("a delete for good", lambda: gm.post(f"{path}delete-for-good/", name="Long"))
    assert purged.status_code == 302
