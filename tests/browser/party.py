"""A campaign set up over HTTP, for browser tests that start in the middle of play."""

from functools import cached_property

from tests.browser.chromium import expect_live
from tests.servers import WREN, Visitor

ANSELM = "Anselm\nLearned 5, Tough 2\nKarma 1"


class Party:
    def __init__(self, devices, system="five-by-five", sheets=(WREN, ANSELM), name="The Salt Road"):
        self.devices = devices
        self.gm = Visitor(devices.url).sign_up()
        self.campaign = self.gm.new_campaign(system, name)
        self.path = f"/campaigns/{self.campaign['id']}/"
        self.pat, self.olu = (Visitor(devices.url).join(self.campaign, n) for n in ("Pat", "Olu"))
        self.wren = self.pat.paste(self.campaign, sheets[0])
        self.anselm = self.olu.paste(self.campaign, sheets[1])
        self.sheet_path = f"/characters/{self.wren['id']}/"

    @cached_property
    def gm_screen(self):
        return opened(self.devices.laptop(self.gm), f"{self.path}screen/")

    @cached_property
    def pats_phone(self):
        return opened(self.devices.phone(self.pat), self.sheet_path)

    @cached_property
    def olus_phone(self):
        return opened(self.devices.phone(self.olu), f"/characters/{self.anselm['id']}/")

    def rolls(self):
        return self.gm.export(self.campaign)["rolls"]

    def rename(self):
        """A change of the settings that reloads every open page."""
        self.gm.api("PATCH", f"/campaigns/{self.campaign['id']}", {"name": "Renamed"})

    def karma(self):
        return self.gm.api("GET", f"/characters/{self.wren['id']}")["pools"][0]["balance"]


def opened(page, path):
    page.goto(path)
    expect_live(page)
    return page
