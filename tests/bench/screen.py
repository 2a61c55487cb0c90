"""The GM's screen in a fight, with a scene running."""

from statistics import median

from tests.bench.timing import Tab, milliseconds, report_ratio
from tests.fight import Fight


class ScreenTab(Tab):
    def __init__(self, server, system, off_stage):
        self.fight, self.stat = Fight(server.url, system, off_stage), STATS[system]
        self.fight.gm.api("POST", f"/campaigns/{self.fight.campaign['id']}/scene", {})
        super().__init__(self.fight.gm)
        self.path = f"{self.fight.path}screen/"
        self.open()

    def update(self):
        """The time of the fetch that follows a roll, without the roll's own."""
        self.fight.roll("Wren", trait=self.stat, at=self.fight.cast["Raider 1"]["id"])
        return milliseconds(lambda: self.send("GET", f"{self.path}feed/", headers=self.live).read())


STATS = {"five-by-five": "Nimble", "dicex": "Attack"}


def updates(server):
    for system in STATS:
        usual, crowded = ScreenTab(server, system, 11), ScreenTab(server, system, 200)
        for name in usual.fight.cast:
            for tab in (usual, crowded):
                tab.fight.roll(name, trait="Tough" if system == "five-by-five" else "Attack")
        rounds = [(usual.update(), crowded.update(), milliseconds(usual.empty)) for _ in range(150)]
        few, many, empty = map(median, zip(*rounds, strict=True))
        report_ratio(f"The GM screen's update, {system}, against an empty request", few, empty, 11)
        report_ratio(f"The GM screen's update, {system}: 200 off stage against 11", many, few, 1.5)
