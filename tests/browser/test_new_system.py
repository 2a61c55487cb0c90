from playwright.sync_api import expect

from tests import toy
from tests.browser.chromium import Devices, adjust, button, look
from tests.browser.party import Party
from tests.servers import ROOT, QuickServer


def test_the_pad_has_a_key_for_each_face_of_a_d20(browser, tmp_path):
    env = {"DJANGO_SETTINGS_MODULE": "tests.browser.toy_settings", "PYTHONPATH": str(ROOT)}
    with QuickServer(tmp_path, **env) as server, Devices(browser, server.url) as devices:
        page = Party(devices, toy.KEY, ("Ilse\nMight 3", "Marlo\nWits 2")).pats_phone
        adjust(page).get_by_label("Real dice").check()
        button(adjust(page), "Bonus +1").tap()
        button(page, "Roll Might").tap()
        expect(button(page, "Face")).to_have_count(20)
        look(page, "d20-pad")
        button(page, "Face 17").tap()
        expect(page.locator("#tray").get_by_role("img")).to_have_accessible_name("17 + 4 = 21")
