"""Reads a campaign file in little more than its own size, where its records would take fifteen."""

import math
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel

from characters.errors import BadInput
from characters.models.campaigns import MOST_EVER
from characters.sheets.schema import checked
from characters.web.pacing import give_way
from rolls.archive.format import CAMPAIGN_FORMAT, CampaignFile
from rolls.archive.scanning import Scanner, Span, cost

Record = TypeVar("Record", bound=BaseModel)
_LISTS: dict[str, type[BaseModel]] = {
    name: get_args(field.annotation)[0]
    for name, field in CampaignFile.model_fields.items()
    if get_origin(field.annotation) is list
}
# These stay in the file's bytes. All else is held as records.
_LONG_LISTS = ("ledger", "rolls", "entries")
_STEP = 200
# What an upload may cost in memory: for one record, and for all that are held.
_MOST_FOR_ONE, _MOST_HELD = 120 * 2**20, 500 * 2**20
# Hardly a ledger line, roll or entry can be written in fewer bytes.
_SHORTEST_RECORD = 60
_MOST_KEYS = 100
_TOO_MUCH = (
    "This file holds more than an upload may, apart from its log and ledger. "
    "The host can import it with import_campaign."
)


class _Packed(Sequence[Record]):
    """A list whose records stay in the file, and are checked each time that one is read."""

    def __init__(self, name: str, kind: type[Record], scanner: Scanner) -> None:
        self.name, self.kind, self.scanner = name, kind, scanner
        self.starts, self.ends = array("q"), array("q")

    def add(self, span: Span) -> None:
        self.starts.append(span.start)
        self.ends.append(span.end)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, place: Any) -> Any:
        written = self.scanner.parsed(Span(self.starts[place], self.ends[place]))
        return checked(written, self.kind, self.name, place)

    def __iter__(self) -> Iterator[Record]:
        for place in range(len(self)):
            if not place % _STEP:
                give_way()
            yield self[place]


def read_campaign(raw: bytes, most_characters: int | None = None) -> CampaignFile:
    """With `most_characters` the file is an upload, and the memory that it takes is limited too."""
    scanner = Scanner(raw, _MOST_FOR_ONE if most_characters else math.inf)
    if scanner.next_sign() != b"{" or CAMPAIGN_FORMAT.name.encode() not in raw:
        raise BadInput(CAMPAIGN_FORMAT.wrong_kind)
    head, lists = _outline(scanner, most_characters)
    file = checked(head, CampaignFile)
    held = {name: list(records) for name, records in lists.items() if name not in _LONG_LISTS}
    # Once more, for the lists' own limits.
    file = checked(dict(file) | held, CampaignFile)
    return file.model_copy(update=lists | held)


def _outline(
    scanner: Scanner, most_characters: int | None
) -> tuple[dict[str, Any], dict[str, _Packed]]:
    """The file with its lists of records left empty, and where those records lie."""
    head: dict[str, Any] = {}
    lists: dict[str, _Packed] = {}
    room = _MOST_HELD if most_characters else math.inf
    # What is no list is parsed at once, and so is held to the limit for one record.
    head_room = scanner.most
    for count, _ in enumerate(scanner.each(b"{", b"}")):
        start, name = scanner.place, scanner.key()
        if name in _LISTS and scanner.next_sign() == b"[":
            head[name], lists[name] = [], _Packed(name, _LISTS[name], scanner)
            found = _find_records(lists[name])
            if name == "characters" and most_characters:
                found = _within_limits(scanner, found, most_characters)
            for span in found:
                if name not in _LONG_LISTS and (room := room - cost(scanner.raw, *span)) < 0:
                    raise BadInput(_TOO_MUCH)
        else:
            span = scanner.value()
            if (head_room := head_room - cost(scanner.raw, start, span.end)) < 0:
                raise BadInput(CAMPAIGN_FORMAT.wrong_kind)
            head[name] = scanner.parsed(span)
        if count > _MOST_KEYS:
            raise BadInput(CAMPAIGN_FORMAT.wrong_kind)
    scanner.take(b"")
    return head, lists


def _find_records(records: _Packed) -> Iterator[Span]:
    scanner = records.scanner
    for place, _ in enumerate(scanner.each(b"[", b"]")):
        if not place % _STEP:
            give_way()
        records.add(span := scanner.value())
        # Checking the short ones now spares a walk through millions that are no records.
        if span.end - span.start < _SHORTEST_RECORD:
            checked(scanner.parsed(span), records.kind, records.name, place)
        yield span


def _within_limits(scanner: Scanner, characters: Iterator[Span], most: int) -> Iterator[Span]:
    in_play = 0
    for count, span in enumerate(characters, 1):
        written = scanner.parsed(span)
        in_play += not (isinstance(written, dict) and written.get("retired"))
        if in_play > most or count > MOST_EVER:
            raise BadInput(
                f"A campaign holds up to {most:,} characters in play, and "
                f"{MOST_EVER:,} in all. The host can import a larger one with import_campaign."
            )
        yield span
