"""One pasted character while it is read, with the line that each part came from."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from characters.paste.gear import read_tag
from characters.paste.lines import Entry
from characters.paste.markup import ROLES
from characters.paste.words import USUAL_POOLS
from characters.sheets.sheet import (
    MOST_POINTS,
    MOST_ROWS,
    MOST_TAGS,
    PoolRow,
    Row,
    Sheet,
    TagRow,
    Use,
    points_name,
    sheet_problems,
)
from characters.sheets.systems import ADVANCEMENT, System
from characters.text import fold

_NOUNS = {
    "traits": "Trait",
    "skills": "Skill",
    "pools": "pool",
    "tags": "tag",
    "trouble": "Trouble",
}


def pool_name(system: System, name: str) -> str | None:
    """The pool that this name stands for, even in a list of Traits."""
    in_full = ADVANCEMENT if fold(name) in ("ap", "adv") else name
    return points_name(system, in_full) or (name if fold(name) in USUAL_POOLS else None)


def is_pool(system: System, entry: Entry) -> bool:
    return (
        entry.maximum is not None or entry.says_it_is_a_pool or bool(pool_name(system, entry.name))
    )


@dataclass
class Draft:
    system: System
    first_line: int
    fields: dict[str, Any] = field(default_factory=dict)
    lists: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)
    starred: list[str] = field(default_factory=list)
    sources: dict[tuple[Any, ...], int] = field(default_factory=dict)
    unread: list[tuple[int, str]] = field(default_factory=list)
    guesses: list[tuple[int, str]] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)
    # Whether only its place in the text says that its first line is a name.
    name_is_a_guess: bool = False
    # The row that a description on the next line would belong to.
    last_row: dict[str, Any] | None = None
    defends_with: tuple[int, str] | None = None
    # Descriptions that only their place marks as such: the row, the line's number and its text.
    unmarked: list[tuple[dict[str, Any], int, str]] = field(default_factory=list)
    # What the line that is being read has become.
    became: list[str] = field(default_factory=list)

    @property
    def has_rows(self) -> bool:
        listed = any(rows for section, rows in self.lists.items() if section != "tags")
        return listed or "trouble" in self.fields

    @property
    def awaits_a_name(self) -> bool:
        return not ("name" in self.fields or self.has_rows)

    def holds(self, section: str, name: str) -> bool:
        # A longer list is refused in the end, and searching all of it for each line is slow.
        return fold(name) in (fold(row["name"]) for row in self.lists[section][:MOST_ROWS])

    def is_like(self, other: "Draft") -> bool:
        """Whether this has the marks of a whole character, and is no mere list of the other's."""
        traits = self.lists["traits"]
        shared = any(other.holds("traits", row["name"]) for row in traits[:MOST_ROWS])
        return shared or bool({"trouble", "concept"} & self.fields.keys()) or len(traits) > 3

    def put(self, number: int, name: str, value: Any) -> None:
        self.fields[name] = value
        self.sources[name,] = number
        self.became += [name] if name in ROLES else []

    def note(self, *lines: str) -> None:
        self.notes += lines
        self.became.append("note")

    def keep_unread(self, number: int, text: str) -> None:
        self.unread.append((number, text))
        self.note(text)

    def warn(self, number: int, doubt: str) -> None:
        if doubt:
            self.guesses.append((number, doubt))

    def add_trouble(self, number: int, name: str, description: str = "") -> None:
        if "trouble" in self.fields:
            self.problems.append(
                (number, "a character has one Trouble Trait, and this is another.")
            )
        self.last_row = {"name": name, "description": description}
        self.put(number, "trouble", self.last_row)

    def add(self, number: int, section: str, entry: Entry) -> None:
        if entry.starred:
            self.starred.append(entry.name)
        if entry.value is None:
            return self.add_trouble(number, entry.name, entry.description)
        if not entry.value:
            return self.problems.append((number, f"{entry.name} needs a number."))
        if not entry.value.lstrip("+-").isdecimal():
            return self.problems.append((number, f"{entry.value} is not a whole number."))

        row: dict[str, Any] = {"name": entry.name}
        points = entry.notation != "literal" and pool_name(self.system, entry.name)
        if points or section == "pools" or entry.maximum is not None or entry.says_it_is_a_pool:
            if int(entry.value) < 0:
                return self.problems.append((number, f"{entry.name} cannot be under 0."))
            section, self.last_row = "pools", None
            row |= {"name": points or entry.name, "balance": int(entry.value)}
            row |= {"maximum": entry.maximum, "counts": entry.counts, "harm": entry.harm}
            if entry.description:
                self.keep_unread(number, f"{entry.name}: {entry.description}")
        else:
            row |= {"value": int(entry.value), "description": entry.description}
            self.last_row = row
        return self._append(number, section, row)

    def _append(self, number: int, section: str, row: dict[str, Any]) -> None:
        self.sources[section, len(self.lists[section])] = number
        self.lists[section].append(row)
        self.became.append(section.removesuffix("s"))

    def add_tag(self, number: int, item: str, use: Use) -> None:
        if fold(item).strip("-–—. ") in ("", "none", "nothing", "n/a"):
            return None
        tag, tags = read_tag(self.system, item, use), self.lists["tags"]
        if not tag or self.holds("tags", tag["name"]) or len(tags) == MOST_TAGS:
            return self.keep_unread(number, item)
        self.last_row = tag
        return self._append(number, "tags", tag)

    def finish(self, footnotes: list[str]) -> Sheet | None:
        """The sheet, if it is well formed. Anything wrong with it goes into `problems`."""
        if self.defends_with:
            number, name = self.defends_with
            for row in self.lists["traits"]:
                row["defence"] = fold(row["name"]) == fold(name)
            if not self.holds("traits", name):
                self.problems.append((number, f"there is no stat called {name}."))
        stars = [f"Starred: {', '.join(self.starred)}", *footnotes] if self.starred else []
        notes = "\n".join(self.notes + stars)
        self._check_the_rules()
        try:
            return Sheet.model_validate(self.fields | self.lists | {"notes": notes})
        except ValidationError as error:
            for found in error.errors():
                self._report(found["loc"], _in_our_words(found))
            return None

    def _check_the_rules(self) -> None:
        # Built without its limits, so that one text that is too long hides no other problem.
        kinds: dict[str, Any] = {"traits": Row, "skills": Row, "pools": PoolRow, "tags": TagRow}
        lists: dict[str, Any] = {
            section: [kind.model_construct(**row) for row in self.lists[section][:MOST_ROWS]]
            for section, kind in kinds.items()
        }
        sheet = Sheet.model_construct(trouble=self.fields.get("trouble"), **lists)
        for problem in sheet_problems(self.system, sheet):
            self._report((problem.section, problem.row), problem.message)

    def _report(self, place: tuple[Any, ...], message: str) -> None:
        number = self.sources.get(place[:2]) or self.sources.get(place[:1], self.first_line)
        self.problems.append((number, message))


def _in_our_words(error: Mapping[str, Any]) -> str:
    section, part, limits = error["loc"][0], error["loc"][-1], error.get("ctx", {})
    whose = f"{_NOUNS[section]}'s" if section in _NOUNS else "character's"
    match error["type"]:
        case "string_too_long":
            hint = " Put the rest after a dash." if (section, part) == ("trouble", "name") else ""
            return (
                f"the {whose} {part} can be up to {limits['max_length']:,} characters long.{hint}"
            )
        case "too_long":
            return f"a sheet holds up to {limits['max_length']} {_NOUNS[section]}s."
        case "less_than_equal":
            return f"a pool holds up to {MOST_POINTS:,}."
    if error["loc"] == ("name",) and error["type"] == "missing":
        return "put the character's name on a line above."
    return f"the {whose} {part} is missing."
