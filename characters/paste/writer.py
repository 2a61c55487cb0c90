"""A sheet as text that reads back the same."""

from collections.abc import Iterator

from characters.paste.reader import read_paste
from characters.sheets.harm import needs_its_mark
from characters.sheets.sheet import Sheet
from characters.sheets.systems import System

# A part of a sheet: what it is, its exact text, and the line that someone would type for it.
_Part = tuple[str, str, str]


def sheet_text(system: System, sheet: Sheet) -> str:
    """As someone would type it, unless something in it could then be misread."""
    plain = "".join(f"{line}\n" for _, _, line in _parts(system, sheet))
    read = read_paste(system, plain)
    is_same = [exact_text(system, one) for one in read.sheets] == [exact_text(system, sheet)]
    return plain if is_same and not read.problems else exact_text(system, sheet)


def exact_text(system: System, sheet: Sheet) -> str:
    """Two sheets are the same if this is."""
    parts = _parts(system, sheet)
    return "".join(f"{role}: \\ {text}\n" if role else f"{line}\n" for role, text, line in parts)


def _parts(system: System, sheet: Sheet) -> Iterator[_Part]:
    yield "Name", sheet.name, f"Name: {sheet.name}"
    if sheet.concept:
        yield "Concept", sheet.concept, f"Concept: {sheet.concept}"
    if sheet.npc:
        yield "", "", "NPC: yes"
    if sheet.retired:
        yield "", "", "Retired: yes"
    for kind, scale in system.scales.items():
        yield from _heading(f"{scale.noun.title()}s", sheet.lists[kind])
        for row in sheet.lists[kind]:
            text = f"{row.name} ({row.value})"
            yield from [(kind.title(), text, text), *_described(row.description)]
    for row in (row for row in sheet.traits if row.defence):
        yield "Defends with", row.name, f"Defends with: {row.name}"
    if trouble := sheet.trouble:
        yield from [("", "", ""), ("Trouble", trouble.name, f"{trouble.name} (D)")]
        yield from _described(trouble.description)
    yield from _heading("Pools", sheet.pools)
    for pool in sheet.pools:
        maximum = "" if pool.maximum is None else f"/{pool.maximum}"
        counts = f" counts {way}" if (way := pool.as_written().counts) else ""
        harm = " takes harm" if needs_its_mark(system, sheet, pool) else ""
        text = f"{pool.name} ({pool.balance}{maximum}){counts}{harm}"
        yield "Pool", text, text
    yield from _heading("Tags", sheet.lasting_tags)
    for tag in sheet.lasting_tags:
        effect = f" ({tag.effect(system)})" if tag.modifier else ""
        yield "Tag", f"{tag.name} ({tag.modifier:+}, {tag.use})", f"- {tag.name}{effect}"
        yield from _described(tag.description)
    yield from _heading("Notes", sheet.notes)
    yield from (("Note", line, f"> {line}".rstrip()) for line in sheet.notes.splitlines())


def _heading(title: str, content: object) -> list[_Part]:
    return [("", "", ""), ("", "", f"{title}:")] if content else []


def _described(description: str) -> list[_Part]:
    return [("Description", description, f"> {description}")] if description else []
