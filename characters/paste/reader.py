"""Reads a paste: refuses one past its limits, runs the stages, and reports what they found."""

import re
from dataclasses import dataclass, field

from characters.errors import BadInput
from characters.paste import doubts, markup
from characters.paste.lines import Line, lines_in
from characters.paste.sorter import Sorter
from characters.sheets.sheet import Sheet
from characters.sheets.systems import System

PASTE_LENGTH = 60_000
MOST_CHARACTERS = 30
MOST_LINES = 600
MOST_NUMBERS = 1_000
MOST_CELLS = 2_000
MOST_STYLE_MARKS = 4_000
_COUNTED = {
    "numbers": (re.compile(r"\d+"), MOST_NUMBERS),
    "cells": (re.compile(r"[\t|] *[^\s|]|[,;](?=[^\s,;])"), MOST_CELLS),
    "Markdown marks": (markup.MARK_OR_ORNAMENT, MOST_STYLE_MARKS),
}


@dataclass(frozen=True)
class Paste:
    sheets: list[Sheet]
    unread: list[str]
    problems: list[str]
    guesses: list[str] = field(default_factory=list)
    # What each line became, by its number, and each column, by its head's line and text.
    roles: dict[int | tuple[int, str], list[str]] = field(default_factory=dict, compare=False)

    @property
    def warnings(self) -> list[str]:
        kept = [f"{line} (not understood, and kept in the notes)" for line in self.unread]
        return self.guesses + kept

    def checked_sheets(self) -> list[Sheet]:
        if self.problems:
            raise BadInput(" ".join(self.problems[:10]))
        return self.sheets


def read_paste(system: System, text: str) -> Paste:
    if len(text) > PASTE_LENGTH:
        return Paste([], [], [f"A paste holds up to {PASTE_LENGTH:,} characters of text."])
    if sum(bool(line.strip()) for line in text.splitlines()) > MOST_LINES:
        return Paste([], [], [f"A paste holds up to {MOST_LINES} lines. Paste it in parts."])
    for what, (pattern, most) in _COUNTED.items():
        if len(pattern.findall(text)) > most:
            return Paste([], [], [f"A paste holds up to {most:,} {what}. Paste it in parts."])
    raws = text.replace("\ufeff", "").splitlines()
    open_raws, spoilers = markup.without_spoilers(raws)
    lines = lines_in(open_raws)
    # On forums a whole sheet is folded away in a spoiler.
    folded = spoilers
    if not _has_rows(lines) and _has_rows(lines_in(list(spoilers.values()))):
        open_raws, spoilers = markup.without_spoilers(
            markup.SPOILER.sub(_unfolded, text).splitlines()
        )
        lines = lines_in(open_raws)
    if not lines:
        return Paste([], [], ["Paste a character's name, then a Trait on each line."])
    sorter = Sorter(system, lines)
    drafts = sorter.read()
    if len(drafts) > MOST_CHARACTERS:
        return Paste([], [], [f"Paste up to {MOST_CHARACTERS} characters at a time."])
    for draft in drafts:
        is_only_a_name = "name" in draft.fields and not (draft.has_rows or draft.guesses)
        if is_only_a_name and len(drafts) > 1:
            draft.warn(draft.first_line, doubts.about_an_empty_sheet(draft.fields["name"]))
    if opened := [number for number, secret in folded.items() if secret != spoilers.get(number)]:
        drafts[0].warn(min(opened), "this spoiler holds a whole sheet, and is not kept secret.")
    for number, secret in spoilers.items():
        owner = next((one for one in reversed(drafts) if one.first_line <= number), drafts[0])
        owner.notes += filter(None, [secret])
        sorter.roles[number].append("spoiler")
    sheets = [sheet for draft in drafts if (sheet := draft.finish(sorter.footnotes))]
    return Paste(
        sheets,
        [f"Line {number}: {text}" for draft in drafts for number, text in draft.unread],
        [f"Line {number}: {text}" for draft in drafts for number, text in sorted(draft.problems)],
        [f"Line {number}: {text}" for draft in drafts for number, text in sorted(draft.guesses)],
        dict(sorter.roles),
    )


def _has_rows(lines: list[Line]) -> bool:
    return any(line.entries or line.label in ("traits", "trait") for line in lines)


def _unfolded(spoiler: re.Match[str]) -> str:
    inside = spoiler[spoiler.lastindex or 0]
    # One number may be part of a secret, as in "a werewolf, rank 4".
    lines = lines_in(inside.splitlines())
    is_a_sheet = _has_rows(lines) and sum(len(line.entries) or 1 for line in lines) > 1
    return inside if is_a_sheet else spoiler[0]
