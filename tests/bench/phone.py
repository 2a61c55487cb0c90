"""What a player feels: the time from a tap to a readable result, on a slow phone."""

from statistics import median

from tests.bench.play import SHEET
from tests.bench.timing import report_ratio
from tests.browser.chromium import Devices, button, finger_over, launched, slow_down
from tests.browser.party import opened
from tests.servers import Visitor

ROUNDS = 40
EMPTY = """async () => {
  const start = performance.now();
  await (await fetch("/empty/")).text();
  return performance.now() - start;
}"""
# From the tap's own time stamp until the frame that shows the new result has been painted.
WATCH = """() => {
  const find = (selector) => document.querySelector(selector);
  const shown = () => (find(".pending p") ? null : find("#tray .in-tray")?.id);
  const before = shown();
  window.taken = new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
    const painted = new MessageChannel();
    painted.port1.onmessage = () => resolve(performance.now() - timeStamp);
    const watcher = new MutationObserver(() => {
      if (!shown() || shown() === before) return;
      watcher.disconnect();
      requestAnimationFrame(() => painted.port2.postMessage(0));
    });
    watcher.observe(document.querySelector(".tray"), { childList: true, subtree: true });
  }, { once: true, capture: true }));
}"""


def tap_to_result(server):
    campaign = Visitor(server.url).sign_up().new_campaign()
    player = Visitor(server.url).join(campaign)
    character = player.paste(campaign, SHEET)
    # A full log, as in the middle of an evening.
    for _ in range(30):
        player.roll(character)
    with launched() as browser, Devices(browser, server.url) as devices:
        page = opened(devices.phone(player), f"/characters/{character['id']}/")
        slow_down(page, latency=100)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        tap, rolls, empties = finger_over(button(page, "Roll Nimble")), [], []
        for _ in range(ROUNDS):
            empties.append(page.evaluate(EMPTY))
            page.evaluate(WATCH)
            tap()
            rolls.append(page.evaluate("taken"))
            # Until the dice have stopped, and the guard against a double tap is over.
            page.wait_for_timeout(800)
    measure = "A tap to a readable result on a slow phone, against an empty request"
    report_ratio(measure, median(rolls), median(empties), 1.6)
