"""htmx drives the Karma buttons, and every other request that a page makes."""

import re
from html.parser import HTMLParser

from django.conf import settings

from tests.cast import text_of, url


def elements(response):
    """The attributes of each element that has an id, by that id."""
    found, parser = {}, HTMLParser()
    parser.handle_starttag = lambda tag, pairs: found.update({dict(pairs).get("id"): dict(pairs)})
    parser.feed(response.text)
    return found


def press(person, button):
    headers = {"HX-Request": "true", "HX-Target": button["hx-target"].lstrip("#")}
    return person.client.post(button["hx-post"], headers=headers)


def test_the_karma_buttons_post_through_htmx_and_get_the_tray_back(table):
    roll = table.roll(2, 3)
    page = table.player.get("sheet", table.hero)
    assert re.search(r'<script src="[^"]*django_htmx/htmx', page.text)
    spend = elements(page)["spend"]
    assert (spend["hx-post"], spend["hx-target"]) == (url("spend", roll), "#tray")

    spent = press(table.player, spend)
    assert ("bought up for 2 Karma" in text_of(spent), table.balance()) == (True, 3)
    parts = elements(spent)
    assert ("hx-swap-oob" in parts["tray"], parts["heading"]["hx-swap-oob"]) == (False, "patch")
    assert ("log" in parts, "<html" in spent.text) == (False, False)

    undone = press(table.player, parts["undo"])
    assert (elements(undone)["spend"], table.balance()) == (spend, 5)


def test_a_roll_is_answered_with_the_tray_and_what_the_next_tap_needs(table):
    form = elements(table.player.get("sheet", table.hero))["rolling"]
    assert (form["hx-post"], form["hx-target"]) == (url("make-roll", table.hero), "#tray")

    def regions():
        reply = table.player.tap("make-roll", table.hero, test="unskilled", visibility="public")
        assert f"landed-{table.hero.rolls.latest('pk').pk}" in elements(reply)
        return {name for name, part in elements(reply).items() if "data-digest" in part}

    assert regions() == {"tray"}
    table.player.tap("edit-tag", table.hero, name="Helped", modifier=1, use="once")
    assert regions() == {"tray", "skills", "buttons", "terms"}


def test_a_spend_from_a_page_with_no_tray_gets_none(table):
    button = {"hx-post": url("spend", table.roll(2, 3)), "hx-target": "#notice"}
    assert (press(table.gm, button).status_code, table.balance()) == (204, 3)


def test_no_script_makes_a_request_of_its_own():
    scripts = list((settings.ASSETS_DIR / "static/js").glob("*.js"))
    own = re.compile(r"\bfetch\(|XMLHttpRequest|HX-Request")
    assert scripts
    assert [script.name for script in scripts if own.search(script.read_text())] == []
