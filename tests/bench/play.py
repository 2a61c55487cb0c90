"""Rolling and watching."""

import re
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median, quantiles

import psutil

from tests.bench.timing import Tab, medians, milliseconds, report, report_ratio
from tests.servers import Visitor

SHEET = """Wren
Nimble 5, Sharp-eyed 4, Charming 3, Tough 2, Learned 1
Skills: Lockpicking 2, Bluff 1, Climbing 1
Trouble: Curious
Karma 5
Wounds 0/5"""


def seat_table(server, players):
    campaign = Visitor(server.url).sign_up().new_campaign()
    guests = [Visitor(server.url).join(campaign) for _ in range(players)]
    return campaign, [Tab(guest, guest.paste(campaign, SHEET)) for guest in guests]


def one_roll(server):
    _, [tab] = seat_table(server, 1)
    most = 6.5 if server.env["DATABASE_URL"] else 5.5
    times = medians([tab.roll, tab.empty], 300)
    report_ratio("A roll from the sheet, against an empty request", *times, most)
    assets = set(re.findall(r'"(/static/[^"]+)"', tab.open()))
    size = sum(len(tab.get(path)) for path in (tab.path, *assets))
    report("First load of the play page", size / 1000, 80, " KB", f"{len(assets) + 1} files")


def sixteen_clients(server):
    tabs = [tab for _ in range(4) for tab in seat_table(server, 4)[1]]
    start = time.perf_counter()
    with ThreadPoolExecutor(len(tabs)) as pool:
        runs = pool.map(lambda tab: [milliseconds(tab.roll) for _ in range(100)], tabs)
        times = [taken for run in runs for taken in run]
    rate = len(times) / (time.perf_counter() - start)
    report_ratio(
        "16 clients rolling: p99 against the median", quantiles(times, n=100)[98], median(times), 3
    )
    report(
        "16 clients rolling, with no errors", rate, unit=" rolls/s", detail=f"{len(times)} rolls"
    )


def screens(server):
    for count, target in ((6, 7), (60, 10)):
        report_ratio(
            f"A roll to the last of {count} screens, against an empty request",
            *time_to_screens(server, count),
            target,
        )


def time_to_screens(server, count):
    campaign, [roller, *viewers] = seat_table(server, count + 1)
    # The first roll starts the game session, which every page fetches.
    roller.roll()

    def wait_for(label, sockets):
        """The screens make no request, so this fails unless every one is pushed the card."""
        for socket in sockets:
            while label not in socket.recv(5):
                pass
        return time.perf_counter()

    times, empties = [], []
    with ExitStack() as stack, ThreadPoolExecutor(1) as pool:
        sockets = [stack.enter_context(tab.visitor.watch(campaign)) for tab in viewers]
        for socket in sockets:
            socket.recv(5)
        for number in range(200):
            empties.append(milliseconds(roller.empty))
            label = f"Roll {number}."
            waiting = pool.submit(wait_for, label, sockets)
            start = time.perf_counter()
            roller.roll(label)
            times.append((waiting.result() - start) * 1000)
    return median(times), median(empties)


def idle_viewers(server):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 4096), most_files))
    _, [tab] = seat_table(server, 1)
    gm, process = Visitor(server.url).sign_up(), psutil.Process(server.process.pid)
    campaigns = [gm.new_campaign() for _ in range(200)]
    [before] = medians([tab.roll], 200)
    with ExitStack() as stack:
        for campaign in campaigns * 5:
            stack.enter_context(gm.watch(campaign, ping_interval=None, max_queue=None))
        [during] = medians([tab.roll], 400)
        report("1,000 idle viewers: memory", process.memory_info().rss / 1e6, 200, " MB")
        report("1,000 idle viewers: threads", process.num_threads(), 16, "")
    [after] = medians([tab.roll], 200)
    report_ratio("1,000 idle viewers: a roll, against none", during, (before + after) / 2, 1.5)
