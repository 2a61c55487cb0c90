"""Pieces of a page, found by their tags and attributes, so that no test hangs on white space."""

import re
from html.parser import HTMLParser

_VOID = {"br", "hr", "img", "input", "link", "meta"}


class Element:
    def __init__(self, tag="", attributes=()):
        self.tag, self.children = tag, []
        self.attributes = {name: value or "" for name, value in attributes}

    def __getitem__(self, name):
        return self.attributes[name]

    def all(self, tag=None, **wanted):
        """Those inside it with these attributes: `data_row` for data-row, and `cls` for a class."""
        return [one for one in self._inside() if one._matches(tag, wanted)]

    def one(self, tag=None, **wanted):
        found = self.all(tag, **wanted)
        assert len(found) == 1, f"{len(found)} of {tag or 'any tag'} with {wanted}"
        return found[0]

    @property
    def text(self):
        return " ".join(self._words().split())

    @property
    def values(self):
        """What a browser would send of the inputs inside it."""
        sent = {}
        for field in self.all("input"):
            has = field.attributes
            if has.get("type") not in ("checkbox", "radio") or "checked" in has:
                sent.setdefault(has["name"], []).append(has.get("value", ""))
        return sent

    def _inside(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child._inside()

    def _matches(self, tag, wanted):
        return tag in (None, self.tag) and all(
            value in self.attributes.get("class", "").split()
            if name == "cls"
            else self.attributes.get(name.replace("_", "-")) == str(value)
            for name, value in wanted.items()
        )

    def _words(self):
        words = "".join(one if isinstance(one, str) else one._words() for one in self.children)
        return words if self.tag in ("bdi", "b", "q") else f" {words} "


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element()]

    def handle_starttag(self, tag, attrs):
        self.open[-1].children.append(element := Element(tag, attrs))
        if tag not in _VOID:
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag, f"</{tag}> closes something else, at {self.getpos()}"

    def handle_data(self, data):
        self.open[-1].children.append(re.sub("[\u2066-\u2069]", "", data))


def parsed(response):
    assert response.status_code == 200
    reader = _Reader()
    reader.feed(response.text)
    return reader.open[0]
