"""A sheet as text that reads back the same."""

from collections.abc import Iterator

from characters.paste.draft import pool_name
from characters.paste.lines import Entry, Line, read_lines
from characters.paste.markup import SPOILER
from characters.paste.reader import read_paste
from characters.paste.starts import NPC_MARK
from characters.sheets.harm import needs_its_mark
from characters.sheets.sheet import Sheet, TagRow
from characters.sheets.systems import System


def sheet_text(system: System, sheet: Sheet) -> str:
    return "\n".join(_lines(system, sheet)) + "\n"


def _lines(system: System, sheet: Sheet) -> Iterator[str]:
    yield _labelled("Name", sheet.name)
    if sheet.concept:
        yield _labelled("Concept", sheet.concept)
    if sheet.npc or "npc" in sheet.name.lower():
        yield f"NPC: {'yes' if sheet.npc else 'no'}"
    if sheet.retired:
        yield "Retired: yes"

    for kind, scale in system.scales.items():
        if sheet.lists[kind]:
            yield from ("", f"{scale.noun.title()}s:")
        for row in sheet.lists[kind]:
            yield _row(row.name, str(row.value), plain=not pool_name(system, row.name))
            yield from _quoted(row.description)
    yield from (f"Defends with: {row.name}" for row in sheet.traits if row.defence)
    if sheet.trouble:
        yield from ("", _row(sheet.trouble.name, None), *_quoted(sheet.trouble.description))
    if sheet.pools:
        yield from ("", "Pools:")
    for pool in sheet.pools:
        plain = pool_name(system, pool.name) in (None, pool.name)
        line = _row(pool.name, str(pool.balance), pool.maximum, plain=plain)
        if counts := pool.as_written().counts:
            line += f" counts {counts}"
        yield f"{line} takes harm" if needs_its_mark(system, sheet, pool) else line
    if sheet.lasting_tags:
        yield from ("", "Tags:")
    for tag in sheet.lasting_tags:
        yield from (_tag(system, tag), *_quoted(tag.description))
    if sheet.notes:
        yield from ("", "Notes:", *_quoted(sheet.notes, "Note"))


def _labelled(label: str, text: str) -> str:
    line = f"{label}: {text}"
    is_plain = _read_back(line).rest == text and not NPC_MARK.search(text)
    return line if is_plain else f"{label}: \\ {text}"


def _read_back(line: str) -> Line:
    # Under a label, so that a line which starts with ">" is not taken for a quoted paste.
    return read_lines(f"Traits:\n{line}")[-1]


def _row(name: str, value: str | None, maximum: int | None = None, *, plain: bool = True) -> str:
    line = f"{name} ({value or 'D'}{'' if maximum is None else f'/{maximum}'})"
    reads_back = _read_back(line).entries == [Entry(name, value, "brackets", maximum)]
    # A backslash keeps a name that looks like a bullet, a label or a list from being read as one.
    return line if plain and reads_back else f"\\ {line}"


def _tag(system: System, tag: TagRow) -> str:
    effect = tag.effect(system)
    line = f"- {tag.name}{effect and f' ({effect})'}"
    paste = read_paste(system, f"Name: A\nTags:\n{line}")
    read = [] if paste.warnings else paste.sheets
    if read and read[0].tags == [tag.model_copy(update={"description": "", "pk": None})]:
        return line
    return f"\\ {tag.name} ({tag.modifier:+}, {tag.use})"


def _quoted(text: str, role: str = "Description") -> list[str]:
    start = f"{role}: \\" if SPOILER.search(f"> {text}") else ">"
    return [f"{start} {line}".rstrip() for line in text.splitlines()]
