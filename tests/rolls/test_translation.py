"""A browser that translates a page must leave users' names and text alone."""

from html.parser import HTMLParser

import pytest

from tests.factories import CharacterFactory

# Everything that a user types here has this in it.
MARK = "Zq"
SHEET = "Zqname\nZqconcept\nZqtrait 4\n  Zqdescription.\nDefence 3\n%sZqpool 3/3\n"
SHEET += "Conditions: Zqtag (+1)\nNotes: Zqnotes"
NO_END_TAG = {"input", "meta", "link", "br", "hr", "img"}


class Translatable(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.left_alone, self.texts = [False], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag not in NO_END_TAG:
            is_kept = ("translate", "no") in attributes or tag == "textarea"
            self.left_alone.append(self.left_alone[-1] or is_kept)

    def handle_endtag(self, tag):
        self.left_alone.pop()

    def handle_data(self, data):
        if not self.left_alone[-1]:
            self.texts.append(data.strip())


@pytest.mark.parametrize("system", ["table", "dicex"])
def test_no_page_offers_users_text_for_translation(db, request, system):
    table = request.getfixturevalue(system)
    gm, campaign, is_dicex = table.gm, table.campaign, system == "dicex"
    table.configure(name="Zqcampaign", display_code="code")
    for person in (gm, table.player):
        person.post("account", display_name="Zqperson")
        person.user.refresh_from_db()
    sheet = SHEET % ("" if is_dicex else "Skills: Zqskill 1\nTrouble: Zqtrouble\n")
    hero = CharacterFactory(member=table.player.member, text=sheet)
    npc = CharacterFactory(member=gm.member, text=sheet.replace("name", "npc"), npc=True)
    gm.tap("stage", npc, on_stage="yes")
    gm.post("start-session", campaign, name="Zqsession")
    gm.tap("ask", campaign, characters=[hero.pk, npc.pk], label="Zqask", visibility="public")
    gm.tap("award", campaign, characters=hero.pk, pool="Zqpool", amount=1, reason="Zq", take="on")
    order = {"defender": npc.pk} if is_dicex else {"skill": "Zqskill"}
    faces = [3] if is_dicex else [3, 3]
    voided, roll = (table.roll(*faces, who=hero, by=gm, label="Zqlabel", **order) for _ in "12")
    gm.tap("void", voided, note="Zqreason")
    gm.tap("rule", roll, fumble="on", note="Zqruling")
    gm.post("split", hero, **{f"share-{npc.pk}": 1})
    notes = {"name": "Zqsession", "notes": "Zqnotes", "summary": "Zqsummary"}
    gm.post("edit-session", campaign, roll.session, revision=roll.session.revision, **notes)
    # A notice is a sentence of ours, and is translated whole.
    gm.get("home")
    pages = {
        campaign: "table screen log recap luck sessions people settings delete-campaign build",
        hero: "sheet edit history ledger as-text print remove-character edit-tag edit-notes "
        + ("delete-character" if is_dicex else "delete-character advance"),
        voided: "roll",
        "code": "display",
    }
    replies = {route: gm.get(route, of) for of in pages for route in pages[of].split()}
    replies |= {"home": gm.get("home"), "account": gm.get("account")}
    replies["session"] = gm.get("recap", campaign, session="last", secrets=1)
    replies["join"] = table.visitor.get("join", campaign.invite_code)
    if is_dicex:
        replies["split"] = gm.get("split", hero, headers={"HX-Request": "true"})
    replies["pasted"] = gm.post("paste", campaign, text=f"Name: Al\nSly 2\nName: {sheet}")
    assert {reply.status_code for reply in replies.values()} == {200}
    offered = {
        (route, text)
        for route, reply in replies.items()
        for text in Translatable(reply.text).texts
        if MARK in text
    }
    assert not offered, str(sorted(offered))
