"""What a browser would send from a page's main form, as it stands."""

from html.parser import HTMLParser

from tests.cast import url


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.sent, self.open, self.skipped = {}, None, False

    def handle_starttag(self, tag, attributes):
        one = dict(attributes)
        self.skipped |= tag == "template"
        if self.skipped:
            return
        if tag in ("select", "textarea"):
            self.open = one.get("name")
        elif tag == "option" and ("selected" in one or self.open not in self.sent):
            self.sent[self.open] = one["value"]
        elif tag == "input" and one.get("type") in ("radio", "checkbox"):
            if "checked" in one:
                self.sent[one["name"]] = one.get("value", "on")
        elif tag == "input" and one.get("name") == "done":
            self.sent.setdefault("done", []).append(one["value"])
        elif tag == "input" and "name" in one:
            self.sent[one["name"]] = one.get("value") or ""

    def handle_data(self, data):
        if self.open and self.lasttag == "textarea":
            self.sent[self.open] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        self.skipped &= tag != "template"
        if tag in ("select", "textarea"):
            self.open = None


def sent_by(page):
    (fields := _Fields()).feed(page.text.partition("<main")[2].partition("</main")[0])
    return fields.sent


def paste_and_create(person, campaign, text, **changes):
    """Through the builder that a single character opens in."""
    page = person.post("paste", campaign, text=text, **changes)
    return person.client.post(url("paste", campaign), sent_by(page) | changes)
