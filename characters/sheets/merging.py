"""Joins an edit to whatever others changed while its form was open."""

from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import BaseModel

from characters.sheets.sheet import PoolRow, Row, Sheet

Part = TypeVar("Part", bound=BaseModel)
Listed = TypeVar("Listed", Row, PoolRow)
_LISTS = ("traits", "skills", "pools")
_NOT_EDITED = {"pk", "balance", "npc", "retired", "tags", *_LISTS}


def snapshot(sheet: Sheet) -> dict[str, Any]:
    """A sheet as its form shows it. The form sends this back, to tell what its user changed."""
    return fields_of(sheet) | {
        f"{section} {row.pk}": fields_of(row)
        for section in _LISTS
        for row in getattr(sheet, section)
    }


def fields_of(part: BaseModel) -> dict[str, Any]:
    """What a form can change in a row, a tag or a sheet itself."""
    dumped = part.model_dump(exclude=_NOT_EDITED)
    return {name: dumped.get(name) for name in type(part).model_fields if name not in _NOT_EDITED}


def merge_part(opened: dict[str, Any], ours: Part, theirs: Part) -> tuple[Part, list[str]]:
    """One row, tag or sheet's own fields, and a sentence for each field that both have changed."""
    our_fields, taken, clashes = fields_of(ours), {}, []
    for name, their_value in fields_of(theirs).items():
        if our_fields[name] == opened.get(name):
            taken[name] = getattr(theirs, name)
        elif their_value not in (opened.get(name), our_fields[name]):
            shown = their_value["name"] if isinstance(their_value, dict) else their_value
            part = vars(theirs)["name"]
            if shown is None:
                clashes.append(f"{part} now has no {name}.")
            else:
                clashes.append(f"{part} now has the {name} “{shown}”.")
    return ours.model_copy(update=taken), clashes


class Merge:
    """Each field as whoever changed it left it. Where both did, ours wins and `clashes` says so."""

    def __init__(self, opened: dict[str, Any], ours: Sheet, theirs: Sheet) -> None:
        self.opened = opened
        self.clashes: list[str] = []
        self.sheet = self._part(opened, ours, theirs)
        self.sheet.traits = self._list("traits", ours.traits, theirs.traits)
        self.sheet.skills = self._list("skills", ours.skills, theirs.skills)
        self.sheet.pools = self._list("pools", ours.pools, theirs.pools)
        # Each side may have given the harm to another pool.
        if sum(pool.harm for pool in self.sheet.pools) > 1:
            chosen = [pool.pk for pool in ours.pools if pool.harm]
            for pool in self.sheet.pools:
                pool.harm = pool.harm and pool.pk in chosen

    def _part(self, opened: dict[str, Any], ours: Part, theirs: Part) -> Part:
        merged, clashes = merge_part(opened, ours, theirs)
        self.clashes += clashes
        return merged

    def _list(self, section: str, ours: Sequence[Listed], theirs: Sequence[Listed]) -> list[Listed]:
        stored, merged = {row.pk: row for row in theirs}, []
        for row in ours:
            opened = self.opened.get(f"{section} {row.pk}")
            if not isinstance(opened, dict):
                merged.append(row)
            elif row.pk in stored:
                merged.append(self._part(opened, row, stored[row.pk]))
            elif opened != fields_of(row):
                self.clashes.append(f"{row.name} has been removed.")
                merged.append(row)
            stored.pop(row.pk, None)
        for row in stored.values():
            if (opened := self.opened.get(f"{section} {row.pk}")) is None:
                merged.append(row)
            elif opened != fields_of(row):
                self.clashes.append(f"{row.name}, which you remove, has been changed.")
        return self._ordered(section, merged, [row.pk for row in theirs])

    def _ordered(self, section: str, rows: list[Listed], theirs: list[int | None]) -> list[Listed]:
        keys = [f"{section} {row.pk}" for row in rows if row.pk]
        as_opened = [key for key in self.opened if key in keys]
        untouched = keys[: len(as_opened)] == as_opened and all(row.pk in theirs for row in rows)
        return sorted(rows, key=lambda row: theirs.index(row.pk)) if untouched else rows
