"""Reads a paste: refuses one past its limits, runs the stages, and reports what they found."""

import re
from bisect import bisect
from dataclasses import dataclass, field

from characters.errors import BadInput
from characters.paste import markup, secrets, table
from characters.paste.draft import Draft
from characters.paste.lines import lines_in
from characters.paste.sorter import sort
from characters.paste.words import SOUNDS_SECRET
from characters.sheets.sheet import Sheet
from characters.sheets.systems import System

PASTE_LENGTH = table.LONGEST_TEXT
MOST_CHARACTERS = 30
# Quoted and exact lines take no time to read, so these limits are on the rest.
_TAKEN_AS_IT_IS = re.compile(rf"{markup.EXACT.pattern}|^> .*|^>$", markup.EXACT.flags)
LIMITS = {
    "lines": (re.compile(r"\S.*"), 600),
    "numbers": (re.compile(r"\d+"), 1_000),
    "Markdown marks": (markup.MARK_OR_ORNAMENT, 4_000),
    "words": (re.compile(r"\w+"), 12_000),
}


@dataclass(frozen=True)
class Paste:
    """Each of its drafts has been finished, and has its warnings and problems by line."""

    drafts: list[Draft] = field(default_factory=list)
    refusal: str = ""

    @property
    def sheets(self) -> list[Sheet]:
        return [draft.sheet for draft in self.drafts if draft.sheet]

    @property
    def warnings(self) -> list[str]:
        return [told for draft in self.drafts for told in by_line(draft.warnings)]

    @property
    def problems(self) -> list[str]:
        found = [told for draft in self.drafts for told in by_line(draft.problems)]
        return [self.refusal] if self.refusal else found

    def checked_sheets(self) -> list[Sheet]:
        if self.problems:
            raise BadInput(" ".join(self.problems[:10]))
        return self.sheets


def by_line(remarks: list[tuple[int, str]]) -> list[str]:
    return [f"Line {number}: {text}" for number, text in sorted(remarks)]


def read_paste(system: System, text: str) -> Paste:
    if len(text) > PASTE_LENGTH:
        return Paste(refusal=f"A paste holds up to {PASTE_LENGTH:,} characters of text.")
    text = "\n".join(map(markup.with_its_breaks, text.replace("\ufeff", "").splitlines()))
    to_read = _TAKEN_AS_IT_IS.sub("", text) if not text.startswith(">") else text
    for what, (pattern, most) in LIMITS.items():
        if len(pattern.findall(to_read)) > most:
            return Paste(refusal=f"A paste holds up to {most:,} {what}. Paste it in parts.")
    if not text.strip():
        return Paste(refusal="Paste a character's name, then a Trait on each line.")
    try:
        drafts = _drafts(system, text)
        if not any(draft.has_traits for draft in drafts):
            drafts = _from_a_spoiler(system, text) or drafts
    except BadInput as refusal:
        return Paste(refusal=str(refusal))
    if len(drafts) > MOST_CHARACTERS:
        return Paste(refusal=f"Paste up to {MOST_CHARACTERS} characters, or upload a spreadsheet.")
    return Paste(drafts)


def _from_a_spoiler(system: System, text: str) -> list[Draft]:
    """On forums a whole sheet is folded away. One line with a number in it may be a secret."""
    for wrapper in secrets.wrappers(text):
        inside = text[wrapper.inside].strip()
        lines = lines_in(secrets.without_secrets(inside)[0])
        # A sentence that ends in a number is no Trait.
        entries = [one for line in lines for one in line.entries]
        has_a_row = any(one.notation != "bare" or len(one.name.split()) <= 3 for one in entries)
        is_a_list = len(entries) > 1 or len(lines) > 1
        if SOUNDS_SECRET.search(wrapper.title) or not (is_a_list and (has_a_row or not entries)):
            continue
        if any(one.has_traits for one in _drafts(system, f"Name: \\ x\n{inside}")):
            title = f"\nNote: \\ {wrapper.title}" if wrapper.title else ""
            drafts = _drafts(system, secrets.opened(text, wrapper) + title)
            number = text.count("\n", 0, wrapper.start) + 1
            warning = "This spoiler holds the sheet, and is not kept secret."
            if wrapper.title:
                warning = f"The spoiler “{wrapper.title}” holds the sheet, and is not kept secret."
            drafts[0].warnings.append((number, warning))
            return drafts
    return []


def _drafts(system: System, text: str) -> list[Draft]:
    text, hidden = secrets.without_secrets(text)
    could_be_cells = not markup.EXACT.match(text) and re.search("[\t|;,]", text)
    records = table.records_in(_TAKEN_AS_IT_IS.sub("", text)) if could_be_cells else []
    if not table.is_a_table(records):
        drafts = sort(system, lines_in(text), hidden)
        for draft in drafts:
            draft.finish(usual_place=draft.start)
        return drafts
    is_copied = "\t" in text or "|" in text
    found = table.Table.of(system, table.records_in(text), may_be_a_list=is_copied)
    return _from_a_table(found, hidden)


def _from_a_table(found: table.Table, hidden: dict[int, list[str]]) -> list[Draft]:
    if not found.rows:
        raise BadInput("This table has no character under its headings.")
    rows = found.rows[: MOST_CHARACTERS + 1]
    starts, notes = [row.number for row in rows], [list[str]() for _ in rows]
    unread = [(row.number, str(row)) for row in found.left_out if not found.is_a_total(row)]
    for number, text in unread + [(n, text) for n, texts in hidden.items() for text in texts]:
        notes[max(bisect(starts, number) - 1, 0)].append(text)
    drafts = list(map(found.draft, rows, notes))
    heads = {column.place: column.name for column in found.columns}
    for draft in drafts:
        for remarks in (draft.warnings, draft.problems):
            remarks[:] = [(draft.start, f"{heads[place]}: {text}") for place, text in remarks]
    for row in found.left_out:
        warning = f"{row} (no character, and kept in the notes)"
        if found.is_a_total(row):
            warning = f"{row} (no character, and left out)"
        drafts[0].warnings.append((row.number, warning))
    return drafts
