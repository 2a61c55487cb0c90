"""One character while it is read. Each part has its place: a line, or a column of a table's row."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from characters.paste import gear, words
from characters.paste.entries import Entry
from characters.sheets.sheet import MOST_TAGS, Sheet, Use, points_name, sheet_problems
from characters.sheets.systems import ADVANCEMENT, System
from characters.sheets.wording import sentence_for
from characters.text import fold


def pool_name(system: System, name: str) -> str | None:
    """The pool that this name stands for, even in a list of Traits."""
    in_full = ADVANCEMENT if fold(name) in ("ap", "adv") else name
    return points_name(system, in_full) or (name if fold(name) in words.COUNTED else None)


def is_pool(system: System, entry: Entry) -> bool:
    return entry.says_it_is_a_pool or bool(pool_name(system, entry.name))


@dataclass
class Draft:
    system: System
    # The line or the row at which it starts.
    start: int
    fields: dict[str, Any] = field(default_factory=dict)
    lists: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)
    # Set by `finish`, if it is well formed.
    sheet: Sheet | None = None
    places: dict[tuple[Any, ...], int] = field(default_factory=dict)
    # The row that a description on the next line would belong to.
    last_row: dict[str, Any] | None = None

    @property
    def has_traits(self) -> bool:
        return bool(self.lists["traits"])

    def find(self, section: str, name: str) -> dict[str, Any] | None:
        # A longer list is refused in the end, and searching all of it for each line is slow.
        rows = self.lists[section][:MOST_TAGS]
        return next((row for row in rows if fold(row["name"]) == fold(name)), None)

    def put(self, place: int, name: str, value: Any) -> None:
        self.fields[name], self.places[name,] = value, place

    def keep_unread(self, place: int, text: str) -> None:
        self.notes.append(text)
        self.warnings.append((place, f"{text} (not understood, and kept in the notes)"))

    def add_trouble(self, place: int, name: str, description: str = "") -> None:
        self.last_row = None
        if "trouble" in self.fields or not self.system.has_trouble:
            self.keep_unread(place, f"Trouble: {name} {description}".strip())
        else:
            self.last_row = {"name": name, "description": description}
            self.put(place, "trouble", self.last_row)

    def add(self, place: int, section: str, entry: Entry) -> None:
        """To the list that it was found in, unless it is plainly a pool or the Trouble."""
        if entry.value is None:
            return self.add_trouble(place, entry.name, entry.description)
        named = entry.notation != "exact" and pool_name(self.system, entry.name)
        value = int(entry.value) if entry.value.lstrip("+-").isdecimal() else entry.value
        if named or section == "pools" or entry.says_it_is_a_pool:
            pool = {"name": named or entry.name, "balance": value, "maximum": entry.maximum}
            self._append(place, "pools", pool | {"counts": entry.counts, "harm": entry.harm})
            if entry.description:
                self.notes.append(f"{entry.name}: {entry.description}")
            self.last_row = None
        else:
            self.last_row = {"name": entry.name, "value": value, "description": entry.description}
            self._append(place, section if self.system.skills else "traits", self.last_row)
        return None

    def add_tag(self, place: int, item: str, use: Use = Use.CHOSEN) -> None:
        if fold(item).strip("-–—. ") in ("", "none", "nothing", "n/a"):
            return
        self.last_row = tag = gear.read_tag(self.system, item, use)
        if tag and not self.find("tags", tag["name"]) and len(self.lists["tags"]) < MOST_TAGS:
            self._append(place, "tags", tag)
        else:
            self.last_row = None
            self.keep_unread(place, item)

    def _append(self, place: int, section: str, row: dict[str, Any]) -> None:
        self.places[section, len(self.lists[section])] = place
        self.lists[section].append(row)

    @property
    def values(self) -> dict[str, Any]:
        """As a `Sheet` takes them, though they may not all be legal."""
        return self.fields | self.lists | {"notes": "\n".join(self.notes)}

    def finish(self, usual_place: int) -> None:
        """A problem of no part in particular is put down to the usual place."""
        for (section, *row), message in self._faults():
            place = self.places.get((section, *row[:1]), self.places.get((section,), usual_place))
            self.problems.append((place, message))

    def _faults(self) -> Iterator[tuple[tuple[Any, ...], str]]:
        try:
            self.sheet = Sheet.model_validate(self.values)
        except ValidationError as refusal:
            for error in refusal.errors():
                part, typed = error["loc"][-1], error["input"]
                if error["type"] == "missing":
                    yield error["loc"], "The character has no name."
                elif error["type"] == "int_parsing":
                    yield (
                        error["loc"],
                        f"{typed} is no whole number." if typed else "Give a number.",
                    )
                else:
                    yield error["loc"], f"{str(part).capitalize()}: {sentence_for(error)}"
        else:
            for problem in sheet_problems(self.system, self.sheet):
                yield (problem.section, problem.row), problem.message
