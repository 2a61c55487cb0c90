"""Sorts the lines of a paste into characters. In any doubt a line is a note, which is private."""

import re
from collections.abc import Mapping

from characters.paste import gear, words
from characters.paste.draft import Draft, is_pool
from characters.paste.entries import Entry, exact_entry, read_entries, read_entry
from characters.paste.lines import Line, Shape
from characters.sheets.sheet import Use, points_name
from characters.sheets.systems import System
from characters.text import CONCEPT_LENGTH, DESCRIPTION_LENGTH, NAME_LENGTH

NPC_MARK = re.compile(r"\s*(?:[(\[]npc[)\]]|[,–—-] npc$)", re.IGNORECASE)
# The lists that hold tags, and when a modifier in each applies.
TAG_LISTS = {"tags": Use.CHOSEN, "conditions": Use.ALWAYS}
# The sections whose lines are notes. Any known label ends an aside, and few end a secret.
_ASIDE, _SECRET = "aside", "secret"
# Under a label that we do not know, such as "Notizen:", anything may be a secret.
_LABELLED = re.compile(r"(?:[^\s:：]+ ){0,2}[^\s:：]+ ?[:：]")
# A name is followed by a concept and a line or two of colour at most, and then by Traits.
_LINES_TO_FIRST_ROW = 5


def sort(system: System, lines: list[Line], secrets: Mapping[int, list[str]]) -> list[Draft]:
    sorter, waiting = _Sorter(system), dict(secrets)
    for index, line in enumerate(lines):
        later = lines[index + 1 : index + 1 + _LINES_TO_FIRST_ROW]
        sorter.take(line, [one for one in later if one.shape is not Shape.HIDDEN])
        sorter.draft.notes += waiting.pop(line.number, [])
    sorter.draft.notes += (note for notes in waiting.values() for note in notes)
    return sorter.finished()


def name_it(draft: Draft, place: int, name: str) -> None:
    draft.put(place, "name", NPC_MARK.sub("", name) or name)
    if NPC_MARK.search(name):
        draft.put(place, "npc", True)


def add_trouble(draft: Draft, place: int, text: str) -> None:
    marked = read_entry(text)
    parts = re.split(r" [-–—]{1,2} |—", text, maxsplit=1)
    draft.add_trouble(
        place, *[marked.name, marked.description] if marked and not marked.value else parts
    )


def _could_be_a_name(line: Line) -> bool:
    is_short = len(line.text) <= NAME_LENGTH and len(line.text.split()) <= 7
    return is_short and not re.search(r"[.!?:]$|\d:\d\d", line.text)


class _Sorter:
    def __init__(self, system: System) -> None:
        self.system, self.drafts = system, [Draft(system, 1)]
        self.section, self.all_are_npcs = "traits", False
        self.above = Line(0, Shape.HIDDEN)
        # The indent of the latest row, under which a description stands further in.
        self.indent = 0
        # Lines that only their place marks as descriptions, each with its draft and its row.
        self.unmarked: list[tuple[Draft, dict, Line]] = []
        self.starred: list[tuple[Draft, str]] = []
        self.footnotes: list[str] = []

    @property
    def draft(self) -> Draft:
        return self.drafts[-1]

    @property
    def awaits_a_name(self) -> bool:
        return not ("name" in self.draft.fields or self.draft.has_traits)

    def take(self, line: Line, later: list[Line]) -> None:
        if line.shape is Shape.EXACT:
            self.take_exact(line)
        elif line.text.lower().rstrip(":") == "npcs" and (self.awaits_a_name or line.after_blank):
            self.all_are_npcs = True
            self.begin(line)
        elif self.is_a_name(line, later):
            self.begin(line)
            name_it(self.draft, line.number, line.rest or line.text.removesuffix(":"))
            if line.label == "npc":
                self.draft.put(line.number, "npc", True)
            if line.entries and len(self.drafts) == 1:
                self.draft.warnings.append((line.number, f"{line.text} was taken as the name."))
        elif self.section == _SECRET and not self.ends_a_secret(line):
            if line.after_blank:
                self.draft.notes.append("")
            if line.text or line.shape is Shape.QUOTE:
                self.draft.notes.append(line.text)
            if line.entries or line.label:
                self.draft.warnings.append((line.number, f"{line.text} (kept in the notes)"))
        elif line.shape is Shape.LABEL:
            self.take_label(line)
        elif line.shape is Shape.QUOTE:
            self.describe(line)
        elif line.shape is not Shape.HIDDEN:
            self.take_unlabelled(line, later)
        # What follows a secret Trouble is no Trouble.
        if line.held_a_secret and self.section == "trouble":
            self.section = "traits"
        if line.shape is not Shape.HIDDEN:
            self.above = line

    def begin(self, line: Line) -> None:
        if not self.awaits_a_name:
            self.drafts.append(Draft(self.system, line.number))
        self.section = "traits"
        if self.all_are_npcs:
            self.draft.put(line.number, "npc", True)

    def is_a_name(self, line: Line, later: list[Line]) -> bool:
        if line.label == "name":
            return bool(line.rest) and (self.section != _SECRET or bool(self.next_traits(later)))
        if line.label == "npc":
            is_named = words.answer_in(line.rest) is None and line.rest[0].isalpha()
            return is_named and (self.awaits_a_name or line.after_blank) and bool(later)
        # "Guard 2" could be a name or a Trait.
        numbered = [one.notation for one in line.entries] in (["bare"], ["dash"], ["unspaced"])
        if not (line.shape is Shape.TEXT or numbered):
            return False
        if self.awaits_a_name:
            # A greeting, or a chat app's header, may stand above the name.
            is_above_it = later and later[0].label in ("", "name") and not later[0].entries
            is_talk = is_above_it and (later[0].label or not _could_be_a_name(line))
            return (
                self.section == "traits" and not is_talk and not (numbered and " - " in line.text)
            )
        rows = self.next_traits(later)
        if not (rows and self.draft.has_traits and _could_be_a_name(line)):
            return False
        is_first = not any(one.entries for one in later[: later.index(rows)])
        first = rows.entries[0].name if rows.entries else ""
        repeats = is_first and bool(rows.label or self.draft.find("traits", first))
        if numbered:
            return repeats and (line.after_blank or len(rows.entries) != 1)
        if NPC_MARK.search(line.text):
            return True
        is_listed = not line.after_blank and self.section in TAG_LISTS and rows is not later[0]
        is_trouble = self.section == "trouble" and (self.above.is_heading or not line.after_blank)
        if is_listed or is_trouble or words.SOUNDS_SECRET.search(line.text):
            return False
        stands_apart = (line.after_blank or line.is_heading) and self.section != _SECRET
        if stands_apart and not repeats:
            self.draft.warnings.append((line.number, f"{line.text} was taken as a new character."))
        return repeats or stands_apart

    def next_traits(self, later: list[Line]) -> Line | None:
        """The Traits that a name would head, unless a likelier name stands between."""
        for line in later:
            if line.label == "traits" or not all(is_pool(self.system, one) for one in line.entries):
                return line
            is_apart = line.after_blank and line.shape is Shape.TEXT and _could_be_a_name(line)
            if is_apart or line.label not in ("", "concept", "npc", "fact"):
                break
        return None

    def ends_a_secret(self, line: Line) -> bool:
        """Only the sheet's own Traits do, or its Karma, which is private anyway."""
        are_points = line.entries and all(points_name(self.system, e.name) for e in line.entries)
        return bool(are_points) or (line.label == "traits" and not self.draft.has_traits)

    def take_exact(self, line: Line) -> None:
        draft, text = self.draft, line.rest
        role = line.label or {"conditions": "tag"}.get(self.section, self.section.removesuffix("s"))
        if role == "name":
            self.begin(line)
            self.draft.put(line.number, "name", text)
        elif role in ("concept", "defends with"):
            draft.put(line.number, role, text)
        elif role == "trouble":
            draft.add_trouble(line.number, text)
        elif role == "tag":
            draft.add_tag(line.number, text)
        elif role in ("trait", "skill", "pool"):
            draft.add(line.number, f"{role}s", exact_entry(text))
        elif role == "description" and draft.last_row:
            draft.last_row["description"] = f"{draft.last_row['description']} {text}".strip()
        elif role != "skip":
            draft.notes.append(text)

    def take_label(self, line: Line) -> None:
        draft, place, label, rest = self.draft, line.number, line.label, line.rest
        draft.last_row = None
        if label in ("concept", "defends with") and rest and label not in draft.fields:
            draft.put(place, label, rest)
        elif label in ("npc", "retired"):
            # Missing such a mark would show players an NPC's sheet.
            draft.put(place, label, words.answer_in(rest) is not False)
            if len(rest.split()) > 1 or words.answer_in(rest) is None:
                draft.notes.append(line.text)
        elif label == "trouble" and rest:
            add_trouble(draft, place, rest)
            self.section = self.section if self.section in words.LISTS else "traits"
        elif label in TAG_LISTS and rest:
            self.take_items(line, gear.items_in(rest), TAG_LISTS[label])
            draft.last_row = None
        elif label in (*words.LISTS, *TAG_LISTS, "trouble"):
            self.section, entries = label, read_entries(rest)
            self.take_rows(line, entries)
            if rest and not entries:
                draft.keep_unread(place, line.text)
        elif label == "fact":
            draft.keep_unread(place, line.text)
        else:
            draft.notes += filter(None, [rest if label == "notes" else line.text])
            if not rest:
                self.section = _SECRET if label in ("notes", "secret") else _ASIDE
            elif draft.has_traits:
                self.section = _SECRET if label == "secret" else _ASIDE

    def take_unlabelled(self, line: Line, later: list[Line]) -> None:
        draft, entries = self.draft, line.entries
        if self.section in TAG_LISTS:
            if self.is_an_item(line):
                is_one = line.bullet or gear.has_details(line.text)
                items = [line.text] if is_one else gear.items_in(line.text)
                self.take_items(line, items, TAG_LISTS[self.section])
                return
            self.section, draft.last_row = _ASIDE, None
        if self.section == "trouble":
            self.section = "traits"
            if not any(entry.value for entry in entries):
                add_trouble(draft, line.number, line.text)
                return
        are_pools = all(is_pool(self.system, entry) for entry in entries)
        is_odd = any(
            _LABELLED.match(one.name) or words.label_of(one.name) == "fact" for one in entries
        )
        if entries and not is_odd and (are_pools or self.section in words.LISTS):
            self.take_rows(line, entries)
        elif line.bullet == "*" and self.starred:
            self.footnotes.append(f"* {line.text}")
        else:
            self.take_text(line, later)

    def is_an_item(self, line: Line) -> bool:
        """Whether a list of tags goes on here. Tags are public, so in any doubt it has ended."""
        if any(is_pool(self.system, entry) and not line.bullet for entry in line.entries):
            return False
        has_a_value = any(
            one.says_it_is_a_pool
            or one.value is None
            or (one.value.isdecimal() and one.notation != "brackets" and not line.bullet)
            for one in line.entries
        )
        goes_on = self.above.label or (
            bool(line.bullet) == bool(self.above.bullet) and not line.after_blank
        )
        is_a_heading = line.is_heading or line.text.endswith(":")
        is_a_remark = gear.is_a_remark(line.text) or words.SOUNDS_SECRET.search(line.text)
        return bool(goes_on) and not (has_a_value or is_a_heading or is_a_remark)

    def take_items(self, line: Line, items: list[str], use: Use) -> None:
        for item in items:
            self.draft.add_tag(line.number, item, use)
        if not items:
            self.draft.keep_unread(line.number, line.text)

    def take_rows(self, line: Line, entries: list[Entry]) -> None:
        self.indent = line.indent
        for entry in entries:
            self.draft.add(line.number, self.section, entry)
            if entry.starred:
                self.starred.append((self.draft, entry.name))
            if re.search(r"\(\d" if entry.notation == "brackets" else r"\b\d", entry.name):
                self.draft.warnings.append((line.number, f"“{entry.name}” was taken as one name."))

    def take_text(self, line: Line, later: list[Line]) -> None:
        draft, text = self.draft, line.text
        sounds_secret = words.SOUNDS_SECRET.search(text)
        # A sentence that a PDF has wrapped runs on into the row below it.
        runs_on = text[0].isupper() and later and later[0].entries and later[0].text[0].islower()
        is_plain = self.section in words.LISTS and not (
            _LABELLED.match(text) or text.endswith(":") or (runs_on and len(text.split()) > 4)
        )
        follows_the_name = draft.places.get(("name",)) == self.above.number or (
            self.above.label == "npc" and "name" in draft.fields and not draft.has_traits
        )
        is_a_concept = follows_the_name and "concept" not in draft.fields and not sounds_secret
        if is_plain and is_a_concept and len(text) <= CONCEPT_LENGTH:
            draft.put(line.number, "concept", text)
        elif is_plain and draft.last_row and line.indent > self.indent and not line.after_blank:
            self.describe(line)
        elif is_plain and draft.last_row and not (line.after_blank or sounds_secret):
            self.unmarked.append((draft, draft.last_row, line))
            draft.last_row = None
        else:
            draft.last_row = None
            draft.keep_unread(line.number, text)
            # It may head something of the author's own.
            is_a_heading = line.is_heading or text.endswith(":") or text.isupper()
            if sounds_secret and (draft.has_traits or (is_a_heading and not self.awaits_a_name)):
                self.section = _SECRET
            elif draft.has_traits and (is_a_heading or line.after_blank):
                self.section = _ASIDE

    def describe(self, line: Line) -> None:
        if words.SOUNDS_SECRET.search(line.text):
            self.draft.last_row = None
        row = self.draft.last_row
        if row and len(both := f"{row['description']} {line.text}".strip()) <= DESCRIPTION_LENGTH:
            row["description"] = both
        elif line.text:
            self.draft.keep_unread(line.number, line.text)

    def finished(self) -> list[Draft]:
        for draft in self.drafts:
            # Unmarked lines are descriptions only on a sheet that has one under most Traits.
            unmarked = [(row, line) for whose, row, line in self.unmarked if whose is draft]
            are_usual = len(unmarked) > max(len(draft.lists["traits"]) // 2, 1)
            for row, line in unmarked:
                if are_usual and not row["description"] and len(line.text) <= DESCRIPTION_LENGTH:
                    row["description"] = line.text
                else:
                    draft.keep_unread(line.number, line.text)
            if starred := [name for whose, name in self.starred if whose is draft]:
                draft.notes += [f"Starred: {', '.join(starred)}", *self.footnotes]
            if defends := draft.fields.pop("defends with", ""):
                if stat := draft.find("traits", defends):
                    stat["defence"] = True
                else:
                    draft.keep_unread(draft.places["defends with",], f"Defends with: {defends}")
        return self.drafts
