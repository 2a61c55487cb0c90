"""Sorts the lines of a paste into characters. No line is dropped: the rest goes to the notes."""

import re
from dataclasses import replace
from itertools import pairwise

from characters.paste import doubts, gear, markup
from characters.paste.draft import Draft, is_pool, pool_name
from characters.paste.lines import (
    Entry,
    Line,
    Shape,
    are_terse,
    names_a_list,
    read_entries,
    read_entry,
)
from characters.paste.starts import LINES_TO_FIRST_ROW, NPC_MARK, Place
from characters.sheet import Use, points_name
from characters.systems import System
from characters.text import CONCEPT_LENGTH, DESCRIPTION_LENGTH, fold

# The lists that hold tags, and when a modifier in each applies.
_TAG_LISTS = {"tags": Use.CHOSEN, "conditions": Use.ALWAYS}
# Where a list of tags has ended. Pools may follow, and anything else is kept as a note.
_AFTER_TAGS = "after tags"


class Sorter:
    def __init__(self, system: System, lines: list[Line]) -> None:
        self.system, self.lines, self.indent = system, lines, 0
        self.drafts: list[Draft] = []
        self.footnotes: list[str] = []
        self.begin(lines[0])
        self.names_are_headings = self.one_line_each = self.one_line_note = False
        self.all_are_npcs = False

    def begin(self, line: Line) -> None:
        self.draft = Draft(self.system, line.number)
        self.drafts.append(self.draft)
        self.section, self.notation = "traits", ""
        # Whether the Trouble or a pool, which usually close a sheet, has come since a heading.
        self.has_closed = False

    def read(self) -> list[Draft]:
        for index, line in enumerate(self.lines):
            later = self.lines[index + 1 : index + 1 + LINES_TO_FIRST_ROW]
            place = Place(line, later, self.draft, self.section, self.names_are_headings)
            if self.section == "trouble" and self.is_no_trouble(place, self.lines[index - 1]):
                self.section = "traits"
                place = replace(place, section=self.section)
            self.draft.warn(line.number, line.doubt)
            if line.shape is Shape.BLANK or self.joins_the_next(index):
                continue
            if self.is_tag(place, self.lines[index - 1]):
                self.take_tags(line)
            elif place.heads_npcs():
                self.all_are_npcs = True
                if not self.draft.awaits_a_name:
                    self.begin(line)
            elif place.is_chatter():
                self.draft.keep_unread(line.number, line.text)
            elif place.is_name():
                self.names_are_headings = line.is_heading
                self.take_marked_name(line, line.text.removesuffix(":"))
                self.draft.name_is_a_guess = not (line.is_heading or "npc" in self.draft.fields)
            elif place.is_npcs_name():
                self.take_name(line, line.rest)
                self.draft.put(line.number, "npc", True)
            elif self.is_whole_character(line):
                name, _, rows = line.text.partition(":")
                self.take_marked_name(line, name)
                self.take_rows(replace(line, entries=read_entries(rows)))
            elif line.shape is Shape.LABEL:
                self.take_label(line)
            elif line.shape is Shape.QUOTE:
                self.take_quote(line)
            elif self.section == "trouble":
                self.take_trouble(line, line.text)
            elif line.shape is Shape.ROWS and not self.is_prose(line):
                self.take_rows(line)
            else:
                self.take_text(line)
        for earlier, draft in pairwise(self.drafts):
            if draft.name_is_a_guess and not draft.is_like(earlier):
                draft.warn(draft.first_line, doubts.about_a_start(draft.fields["name"]))
        return self.drafts

    def is_no_trouble(self, place: Place, heading: Line) -> bool:
        """Whether the heading "Trouble" was left with nothing under it."""
        if not place.line.after_blank:
            return False
        starts = not heading.is_heading and replace(place, section="traits").is_name()
        return starts or place.line.shape is not Shape.TEXT

    def joins_the_next(self, index: int) -> bool:
        """Put a sentence that was wrapped together again, on the second of its lines."""
        line, *below = self.lines[index : index + 2]
        in_a_list = self.section in ("traits", "skills") and not self.draft.awaits_a_name
        if not (below and in_a_list and doubts.may_wrap(line, below[0])):
            return False
        self.draft.warn(line.number, doubts.about_a_wrap(line, below[0]))
        if not doubts.surely_wraps(line, below[0]):
            return False
        [entry] = below[0].entries
        name = f"{line.text}{'' if line.text.endswith('-') else ' '}{entry.name}"
        self.lines[index + 1] = replace(below[0], entries=[replace(entry, name=name)])
        return True

    def is_tag(self, place: Place, above: Line) -> bool:
        """Whether a list of tags goes on here. Tags are public, so in any doubt it has ended."""
        line = place.line
        if self.section not in _TAG_LISTS or line.shape is Shape.QUOTE:
            return False
        is_item = place.is_an_item(above) and not self.is_whole_character(line)
        if is_item or markup.is_literal(line.raw):
            return True
        self.section, self.draft.last_row = _AFTER_TAGS, None
        return False

    def take_tags(self, line: Line) -> None:
        use = _TAG_LISTS.get(line.label) or _TAG_LISTS[self.section]
        if markup.is_literal(line.raw):
            self.draft.add_tag(line.number, line.raw[1:].lstrip(), use)
            return
        items = [line.text] if gear.is_one_item(line.raw) else gear.items_in(line.rest or line.text)
        for item in items:
            self.draft.warn(line.number, doubts.about_a_tag(item))
            self.draft.add_tag(line.number, item, use)
        if not items:
            self.draft.keep_unread(line.number, line.text)

    def is_whole_character(self, line: Line) -> bool:
        """As in "Goblin: Attack 5, Defence 4", where the paste starts that way."""
        self.one_line_each |= self.draft.awaits_a_name and len(line.entries) > 1
        return self.one_line_each and len(line.entries) > 1 and ":" in line.entries[0].name

    def is_prose(self, line: Line) -> bool:
        """Whether a line that ends in a number is a sentence, such as one about a year."""
        entry = line.entries[0]
        if all(points_name(self.system, entry.name) for entry in line.entries):
            return False
        if self.section in ("notes", "other"):
            return True
        if self.section == _AFTER_TAGS:
            return not all(is_pool(self.system, entry) and entry.fits for entry in line.entries)
        sentence = entry.notation == "bare" and len(entry.name.split()) > 2
        return sentence and self.notation == "brackets" and line.text.endswith(".")

    def take_name(self, line: Line, name: str) -> None:
        draft = self.draft
        if (
            line.label
            and len(self.drafts) == 1
            and draft.sources.keys() == {("name",)}
            and self.lines[0].shape is not Shape.LABEL
        ):
            # What was taken for a name was a title.
            draft.keep_unread(draft.sources["name",], draft.fields.pop("name"))
        if not draft.awaits_a_name:
            self.begin(line)
        self.draft.put(line.number, "name", name)
        if self.all_are_npcs or NPC_MARK.search(name):
            self.draft.put(line.number, "npc", True)

    def take_marked_name(self, line: Line, name: str) -> None:
        self.take_name(line, name)
        self.draft.fields["name"] = NPC_MARK.sub("", name) or name

    def take_flag(self, line: Line) -> None:
        answer = line.answer
        # Above the name it can only be a mark, and missing one would show players a secret.
        if answer is not None or (line.label == "npc" and self.draft.awaits_a_name):
            self.draft.put(line.number, line.label, answer is not False)
        if answer is None or len(line.rest.split()) > 1:
            self.draft.keep_unread(line.number, line.text)

    def take_label(self, line: Line) -> None:
        draft, label, rest = self.draft, line.label, line.rest
        draft.last_row = None
        if label == "name" and rest:
            self.take_name(line, rest)
        elif label == "concept" and "concept" not in draft.fields and rest:
            draft.put(line.number, "concept", rest)
        elif label in ("npc", "retired"):
            self.take_flag(line)
        elif label == "defence":
            draft.defends_with = (line.number, rest)
        elif label == "trouble" and rest:
            self.take_trouble(line, rest)
        elif label in _TAG_LISTS:
            self.take_tag_label(line)
        elif label == "notes":
            self.section = label
            self.one_line_note = bool(rest)
            draft.notes += filter(None, [rest])
        elif label in ("traits", "skills", "pools", "trouble"):
            # In a system with no Skills, "Social Skills" is only a heading among the Traits.
            is_ours = self.system.skills or fold(line.text).startswith("skill")
            self.section = "traits" if label == "skills" and not is_ours else label
            self.has_closed, entries = False, read_entries(rest)
            self.take_rows(replace(line, entries=entries))
            if rest and not entries:
                draft.keep_unread(line.number, line.text)
        else:
            self.section = "other" if label == "other" and not rest else self.section
            draft.keep_unread(line.number, line.text)

    def take_tag_label(self, line: Line) -> None:
        if self.section == "notes" and not self.one_line_note:
            if not line.after_blank:
                self.draft.notes.append(line.text)
                return
            self.draft.warn(line.number, doubts.about_tags_after_notes())
        if line.rest:
            self.take_tags(replace(line, raw=""))
            self.draft.last_row = None
        else:
            self.section = line.label

    def take_trouble(self, line: Line, text: str) -> None:
        marked = read_entry(text, "brackets")
        name, *description = re.split(r" [-–—]{1,2} |—", text, maxsplit=1)
        if marked and not marked.value:
            name, description = marked.name, []
        self.draft.add_trouble(line.number, name.removesuffix(" (D)"), *description)
        self.has_closed = bool(self.draft.lists["traits"])
        if self.section in ("trouble", "notes", "other", _AFTER_TAGS):
            self.section = "traits"

    def take_rows(self, line: Line) -> None:
        scale = self.system.scales.get(self.section.removesuffix("s"))
        for entry in line.entries:
            self.draft.add(line.number, self.section, entry)
            self.notation, self.indent = entry.notation, line.indent
            if scale and entry.value and not (entry.counts or pool_name(self.system, entry.name)):
                self.draft.warn(line.number, self.doubt_about(entry, scale.noun))

    def doubt_about(self, entry: Entry, noun: str) -> str:
        if entry.maximum is None:
            return doubts.about_a_name(entry) or doubts.about_a_row(entry, noun, self.has_closed)
        # Pools follow the Traits, so "Nimble 4/5" at the head of a list may be a rating.
        return "" if self.draft.lists[self.section] else doubts.about_a_pool(entry, noun)

    def take_quote(self, line: Line) -> None:
        if self.section == "notes":
            self.draft.notes.append(line.text)
        elif not self.describe(line):
            self.draft.keep_unread(line.number, line.text)

    def take_text(self, line: Line) -> None:
        draft = self.draft
        if line.begins_with_star and any(earlier.starred for earlier in self.drafts):
            self.footnotes.append(f"* {line.text}")
        elif self.may_be_a_stray_row(line):
            draft.keep_unread(line.number, line.text)
        elif self.section == "notes":
            self.one_line_note &= not line.after_blank
            draft.notes += [""] * line.after_blank + [line.text]
        elif self.section in ("other", _AFTER_TAGS) or line.text.endswith(":"):
            self.section, draft.last_row = "other", None
            draft.keep_unread(line.number, line.text)
        elif self.could_be_concept(line):
            draft.put(line.number, "concept", line.text)
            if doubts.holds_a_row(line):
                draft.warn(line.number, doubts.about_a_number("the concept"))
        elif line.after_blank or names_a_list(line.text) or not self.describe(line):
            draft.last_row = None
            draft.keep_unread(line.number, line.text)

    def may_be_a_stray_row(self, line: Line) -> bool:
        """Whether this follows "Notes: owes money", which may have been meant to end there."""
        follows = self.section == "notes" and self.one_line_note and not line.after_blank
        return follows and bool(line.entries) and are_terse(line.entries)

    def could_be_concept(self, line: Line) -> bool:
        first = not (self.draft.has_rows or "concept" in self.draft.fields)
        return first and len(line.text) <= CONCEPT_LENGTH

    def describe(self, line: Line) -> bool:
        is_marked = line.shape is Shape.QUOTE or line.indent > self.indent
        if (row := self.draft.last_row) and (is_marked or not doubts.holds_a_row(line)):
            description = f"{row['description']} {line.text}".strip()
            if len(description) <= DESCRIPTION_LENGTH:
                row["description"] = description
                if line.shape is not Shape.QUOTE and doubts.may_hide_a_row(line.text):
                    self.draft.warn(line.number, doubts.about_a_number("a description"))
                return True
        return False
