"""Walks through a large JSON text one value at a time, so that it is never parsed whole.

Three bytes of JSON can take seventy once parsed, so a file's size says little about its cost.
"""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from characters.errors import BadInput
from characters.sheets.schema import EMPTY, not_json, not_utf8

_WINDOW = 2**18
_SPACE = re.compile(rb"[ \t\r\n]*")
_DECODER = json.JSONDecoder()
# The longest thing but a string that a window's end can cut in two: an escaped surrogate pair.
_LONGEST_TOKEN = 12


class Span(NamedTuple):
    start: int
    end: int


def cost(raw: bytes, start: int, end: int) -> int:
    """Roughly how many bytes that part would take as records. It errs on the high side."""
    objects, lists, commas = (raw.count(sign, start, end) for sign in (b"{", b"[", b","))
    return 500 * objects + 80 * lists + 60 * commas + 3 * (end - start)


class Scanner:
    """Refuses any single value whose `cost` is over `most`."""

    def __init__(self, raw: bytes, most: float) -> None:
        self.raw, self.most = raw, most
        self.place = len(codecs.BOM_UTF8) if raw.startswith(codecs.BOM_UTF8) else 0
        self._window, self._window_start = "", 0
        self._require_utf8()
        if not self.next_sign():
            raise BadInput(EMPTY)

    def _require_utf8(self) -> None:
        start = 0
        while piece := self.raw[start : start + _WINDOW]:
            try:
                start += codecs.utf_8_decode(piece, "strict", len(piece) < _WINDOW)[1]
            except UnicodeDecodeError as error:
                raise not_utf8(start + error.start) from error

    def next_sign(self) -> bytes:
        """The first byte that is not white space, or none at the end."""
        space = _SPACE.match(self.raw, self.place)
        assert space
        self.place = space.end()
        return self.raw[self.place : self.place + 1]

    def take(self, sign: bytes) -> None:
        """With no sign, this requires the end of the text."""
        if self.next_sign() != sign:
            raise self._broken_at(self.place)
        self.place += 1

    def each(self, opening: bytes, closing: bytes) -> Iterator[None]:
        """Stops before each member of an object or a list, which the caller then reads."""
        self.take(opening)
        if self.next_sign() != closing:
            yield
            while self.next_sign() == b",":
                self.place += 1
                yield
        self.take(closing)

    def key(self) -> str:
        if self.next_sign() != b'"':
            raise self._broken_at(self.place)
        name: str = self.parsed(self.value())
        self.take(b":")
        return name

    def parsed(self, span: Span) -> Any:
        return json.loads(self.raw[span.start : span.end].decode())

    def value(self) -> Span:
        """Steps over the next value, and says where it lies."""
        self.next_sign()
        start, size = self.place, _WINDOW
        while (end := self._end_in_window(start)) is None:
            if cost(self.raw, start, min(start + size, len(self.raw))) > self.most:
                raise BadInput("One part of this file is far larger than any in a campaign.")
            # JSON's own signs are ASCII, and Latin-1 keeps one character to each byte.
            self._window = self.raw[start : start + size].decode("latin-1")
            self._window_start, size = start, size * 3 // 2
        self.place = end
        return Span(start, end)

    def _end_in_window(self, start: int) -> int | None:
        """None if the value may go on past the window."""
        window, offset = self._window, self._window_start
        is_last = offset + len(window) == len(self.raw)
        sure = len(window) - _LONGEST_TOKEN
        try:
            end = _DECODER.raw_decode(window, start - offset)[1]
        except json.JSONDecodeError as error:
            # A string that does not end is reported at its opening quote.
            if is_last or (error.pos < sure and window[error.pos] != '"'):
                raise self._broken_at(offset + error.pos) from error
            return None
        except (ValueError, RecursionError) as error:
            raise self._broken_at(start) from error
        return offset + end if is_last or end < sure else None

    def _broken_at(self, place: int) -> BadInput:
        line = self.raw.count(b"\n", 0, place) + 1
        return not_json(line, place - self.raw.rfind(b"\n", 0, place))
