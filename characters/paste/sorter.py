"""Sorts the lines of a paste into characters. No line is dropped: the rest goes to the notes."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from characters.paste import doubts, gear, markup
from characters.paste.draft import Draft, is_pool, pool_name
from characters.paste.lines import (
    Entry,
    Line,
    Shape,
    names_a_list,
    read_entries,
    read_entry,
)
from characters.paste.starts import LINES_TO_FIRST_ROW, NPC_MARK, Place
from characters.sheets.sheet import Use, points_name
from characters.sheets.systems import System
from characters.text import CONCEPT_LENGTH, DESCRIPTION_LENGTH, fold

# The lists that hold tags, and when a modifier in each applies.
_TAG_LISTS = {"tags": Use.CHOSEN, "conditions": Use.ALWAYS}
# Where a list of tags has ended. Pools may follow, and anything else is kept as a note.
_AFTER_TAGS = "after tags"
# Under a label that we do not know, such as "Notizen:", anything may be a secret.
_LABELLED = re.compile(r"(?:[^\s:：]+ ){0,2}[^\s:：]+ ?[:：]")


class Sorter:
    def __init__(self, system: System, lines: list[Line]) -> None:
        self.system, self.lines, self.indent = system, lines, 0
        self.drafts: list[Draft] = []
        self.footnotes: list[str] = []
        self.begin(lines[0])
        self.names_are_headings = self.one_line_each = self.all_are_npcs = False
        # What each line became, by its number, and each column, by its head.
        self.roles: dict[int | tuple[int, str], list[str]] = defaultdict(list)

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
            if line.shape is Shape.STATED:
                self.take_stated(line)
            elif self.is_tag(place, self.lines[index - 1]):
                self.take_tags(line, place.seems_one_item(self.lines[index - 1]))
            elif place.heads_npcs():
                self.all_are_npcs = True
                if not self.draft.awaits_a_name:
                    self.begin(line)
            elif place.is_chatter():
                self.draft.keep_unread(line.number, line.text)
            elif place.is_name():
                self.names_are_headings = line.is_heading
                self.take_name(line, line.text.removesuffix(":"))
                self.draft.name_is_a_guess = not (line.is_heading or "npc" in self.draft.fields)
            elif place.is_npcs_name():
                self.take_name(line, line.rest)
                self.draft.put(line.number, "npc", True)
            elif self.is_whole_character(line):
                name, _, rows = line.text.partition(":")
                self.take_name(line, name)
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
            self.roles[line.head or line.number] += self.draft.became or ["heading"]
            self.draft.became = []
        for draft in self.drafts:
            self.settle_descriptions(draft)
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

    def take_tags(self, line: Line, seems_one_item: bool = False) -> None:
        use = _TAG_LISTS.get(line.label) or _TAG_LISTS[self.section]
        if markup.is_literal(line.raw):
            self.draft.add_tag(line.number, line.raw[1:].lstrip(), use)
            return
        items = gear.items_in(line.rest or line.text)
        if not line.label and (gear.is_one_item(line.raw) or gear.has_details(line.text)):
            items = [line.text]
        elif seems_one_item and len(items) > 1:
            items = [line.text]
            self.draft.warn(line.number, f"“{line.text}” was taken as one tag.")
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
        is_titled = len(self.drafts) == 1 and not (draft.has_rows or self.lines[0].label)
        if line.label and is_titled and "name" in draft.fields:
            # What was taken for a name was a title.
            number, title = draft.sources["name",], draft.fields.pop("name")
            self.roles[number] = ["skip" if line.head else "note"]
            if line.head:
                self.roles |= {earlier: ["skip"] for earlier in self.roles}
                draft.notes, draft.unread, draft.first_line = [], [], line.number
                draft.fields.pop("concept", None)
                draft.warn(number, f"{title} was taken as a title, and is left out.")
            else:
                draft.unread.append((number, title))
                draft.notes.append(title)
        if not draft.awaits_a_name:
            self.begin(line)
        is_exact = line.shape is Shape.STATED
        self.draft.put(line.number, "name", name if is_exact else NPC_MARK.sub("", name) or name)
        if doubts.ODD.search(name) and not is_exact:
            self.draft.warn(line.number, doubts.about_a_start(name))
        if self.all_are_npcs or NPC_MARK.search(name):
            self.draft.put(line.number, "npc", True)

    def take_stated(self, line: Line) -> None:
        draft, role, text = self.draft, line.label, line.rest
        if role == "name":
            self.take_name(line, text)
        elif role == "concept":
            draft.put(line.number, role, text)
        elif role == "trouble":
            draft.add_trouble(line.number, text)
        elif role == "tag":
            draft.add_tag(line.number, text, Use.CHOSEN)
        elif role in ("trait", "skill", "pool"):
            entry = read_entry(text, "brackets") or Entry(text, "", "")
            draft.add(line.number, f"{role}s", replace(entry, notation="literal"))
        elif role == "description" and draft.last_row:
            draft.last_row["description"] = f"{draft.last_row['description']} {text}"
        elif role == "description":
            draft.problems.append((line.number, "a description goes under what it describes."))
        elif role == "note":
            draft.note(text)
        self.draft.became = [role]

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
        elif label == "sheet":
            self.section = "traits"
        elif label in _TAG_LISTS:
            self.take_tag_label(line)
        elif label == "notes":
            self.section = label
            if rest:
                draft.note(rest)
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
        above = self.lines[self.lines.index(line) - 1]
        if self.section == "notes" and not (above.label == "notes" and above.rest):
            self.draft.keep_unread(line.number, line.text)
            return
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
            if entry.value:
                self.draft.warn(line.number, doubts.about_a_name(entry))
            is_a_pool = entry.says_it_is_a_pool or pool_name(self.system, entry.name)
            if scale and entry.value and not is_a_pool:
                self.draft.warn(line.number, self.doubt_about(entry, scale.noun))

    def doubt_about(self, entry: Entry, noun: str) -> str:
        if entry.maximum is None:
            return doubts.about_a_row(entry, noun, self.has_closed)
        # Pools follow the Traits, so "Nimble 4/5" at the head of a list may be a rating.
        return "" if self.draft.lists[self.section] else doubts.about_a_pool(entry, noun)

    def take_quote(self, line: Line) -> None:
        if self.section == "notes":
            self.draft.note(line.text)
        elif not self.describe(line):
            self.draft.keep_unread(line.number, line.text)

    def take_text(self, line: Line) -> None:
        draft = self.draft
        if line.begins_with_star and any(earlier.starred for earlier in self.drafts):
            self.footnotes.append(f"* {line.text}")
            draft.became.append("note")
        elif self.section == "notes":
            draft.note(*[""] * line.after_blank, line.text)
            draft.unread += [(line.number, line.text)] * bool(line.entries)
        elif self.section in ("other", _AFTER_TAGS) or line.text.endswith(":"):
            self.section, draft.last_row = "other", None
            draft.keep_unread(line.number, line.text)
        elif self.could_be_concept(line) and not _LABELLED.match(line.text):
            draft.put(line.number, "concept", line.text)
            if doubts.holds_a_row(line):
                draft.warn(line.number, doubts.about_a_number("the concept"))
        elif line.after_blank or names_a_list(line.text) or not self.describe(line):
            draft.last_row = None
            draft.keep_unread(line.number, line.text)

    def could_be_concept(self, line: Line) -> bool:
        first = not (self.draft.has_rows or "concept" in self.draft.fields)
        return first and len(line.text) <= CONCEPT_LENGTH

    def describe(self, line: Line) -> bool:
        draft, is_quote = self.draft, line.shape is Shape.QUOTE
        if not (row := draft.last_row) or (_LABELLED.match(line.text) and not is_quote):
            return False
        description = f"{row['description']} {line.text}".strip()
        if len(description) > DESCRIPTION_LENGTH:
            return False
        if not is_quote and line.indent <= self.indent:
            goes_on = draft.unmarked and draft.unmarked[-1][0] is row
            if doubts.holds_a_row(line) or (row["description"] and not goes_on):
                return False
            draft.unmarked.append((row, line.number, line.text))
        if not is_quote and doubts.may_hide_a_row(line.text):
            draft.warn(line.number, doubts.about_a_number("a description"))
        row["description"] = description
        draft.became.append("description")
        return True

    def settle_descriptions(self, draft: Draft) -> None:
        """Unmarked lines are notes, unless several rows have them. The last row gets a sentence."""
        last = [one for one in draft.unmarked if one[0] is draft.unmarked[-1][0]]
        ends = (n for n, one in enumerate(last, 1) if doubts.ENDS_A_SENTENCE.search(one[2]))
        kept = next(ends, len(last)) if len(last) < len(draft.unmarked) else 0
        for row, number, text in last[kept:]:
            row["description"], self.roles[number] = (
                " ".join(one[2] for one in last[:kept]),
                ["note"],
            )
            draft.keep_unread(number, text)
