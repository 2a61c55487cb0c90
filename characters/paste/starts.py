"""Where a character starts and a list of gear ends, which only a line's neighbours can tell."""

import re
from dataclasses import dataclass

from characters.paste import gear
from characters.paste.draft import Draft, is_pool
from characters.paste.lines import Line, Shape, names_a_list
from characters.text import NAME_LENGTH

MOST_WORDS_IN_A_NAME = 7
# A name is followed by a concept and a line or two of colour at most, and then by Traits.
LINES_TO_FIRST_ROW = 5
_NUMBERED = (["bare"], ["dash"], ["aside"], ["unspaced"])
_CHAT_HEADER = re.compile(r" [—–-] .*\b\d\d?:\d\d(?: ?[AP]M)?$", re.IGNORECASE)
NPC_MARK = re.compile(r"\s*(?:[(\[]npc[)\]]|[,–—-] npc$)", re.IGNORECASE)


@dataclass(frozen=True)
class Place:
    """A line, the few below it, and what has been read above it."""

    line: Line
    later: list[Line]
    draft: Draft
    section: str
    names_are_headings: bool

    def is_chatter(self) -> bool:
        """Whether this is a greeting or a chat app's header, above the name."""
        line, later = self.line, self.later[:1]
        if not (self.draft.awaits_a_name and line.shape in (Shape.TEXT, Shape.ROWS) and later):
            return False
        named_next = later[0].label == "name" or _could_be_a_name(later[0])
        sentence = line.shape is Shape.TEXT and not _could_be_a_name(line)
        talk = sentence and len(line.text.split()) > 3 and named_next and not later[0].entries
        return talk or bool(_CHAT_HEADER.search(line.text))

    def heads_npcs(self) -> bool:
        """Whether this is the title "NPCs", with characters below."""
        starts = self.draft.awaits_a_name or (self.line.after_blank and self.section != "notes")
        is_title = self.line.text.lower().removesuffix(":") == "npcs"
        return is_title and starts and any(line.entries for line in self.later)

    def is_npcs_name(self) -> bool:
        """As in "NPC: Vex", with rows below."""
        line = self.line
        if line.label != "npc" or line.answer is not None or not line.rest[:1].isalpha():
            return False
        starts = self.draft.awaits_a_name or (self.draft.has_rows and line.after_blank)
        return starts and self.next_rows() is not None

    def is_name(self) -> bool:
        line = self.line
        # "Guard 2" could be a name or a Trait.
        numbered = [entry.notation for entry in line.entries] in _NUMBERED
        if not (line.shape is Shape.TEXT or numbered):
            return False
        if self.draft.awaits_a_name:
            return not (numbered and " - " in line.text)
        if not (self.draft.has_rows and _could_be_a_name(line)) or self.section == "trouble":
            return False
        if (rows := self.next_rows()) is None:
            return False
        first = next(one for one in self.later if one is rows or not one.entries)
        repeats = rows is first and self.repeats(rows)
        if numbered:
            return repeats and (line.after_blank or len(rows.entries) != 1)
        if names_a_list(line.text):
            return repeats
        headed = self.names_are_headings and line.is_heading and "trouble" in self.draft.fields
        marked = self.section != "notes" and bool(NPC_MARK.search(line.text))
        return repeats or line.after_blank or headed or marked or self.follows_a_whole_sheet()

    def is_an_item(self, above: Line) -> bool:
        """Whether this goes on a list of gear."""
        line, first = self.line, bool(above.label)
        if line.label or line.text.endswith(":"):
            return False
        if any(is_pool(self.draft.system, entry) or entry.value is None for entry in line.entries):
            return False
        if line.after_blank and not first:
            return False
        if gear.is_one_item(line.raw):
            return first or line.raw[0] == above.raw[0] or not self.is_name()
        # "Tough 3" may be a Trait, and a plain line under bullets is no part of their list.
        values = [entry.value or "" for entry in line.entries if entry.notation != "brackets"]
        if any(value.isdecimal() for value in values) or (
            gear.is_one_item(above.raw) and not first
        ):
            return False
        is_a_heading = line.is_heading or (names_a_list(line.text) and " " not in line.text)
        return not (is_a_heading or gear.is_a_remark(line.text) or self.is_name())

    def seems_one_item(self, above: Line) -> bool:
        """As "Sword, rusty" does, in a list that has a single item on the line above or below."""
        text, below = self.line.text, self.later[:1]
        others = [one for one in (above, *below) if one.shape is Shape.TEXT and not one.after_blank]
        has_an_aside = text.count(",") == 1 and not re.search(",(?: and |$)", text)
        return has_an_aside and any(len(gear.items_in(one.text)) == 1 for one in others)

    def follows_a_whole_sheet(self) -> bool:
        """Whether this stands under a closing Trouble, on a sheet that describes nothing else."""
        draft, trouble, text = self.draft, self.draft.fields.get("trouble"), self.line.text
        if trouble is not draft.last_row or not trouble:
            return False
        listed = [*draft.lists["traits"], *draft.lists["skills"]]
        plain = listed and not (trouble["description"] or any(row["description"] for row in listed))
        return bool(plain and text.istitle())

    def next_rows(self) -> Line | None:
        """The Traits that this line would head, unless a likelier name stands between."""
        for line in self.later:
            if line.label in ("traits", "trait") or not all(
                is_pool(self.draft.system, e) for e in line.entries
            ):
                return line
            if line.label not in ("", "concept", "npc", "fact", "note"):
                break
            if line.after_blank and line.shape is Shape.TEXT and _could_be_a_name(line):
                break
        return None

    def repeats(self, rows: Line) -> bool:
        """Whether these rows give something that the present character already has."""
        if rows.label == "traits":
            return bool(self.draft.lists["traits"])
        return (
            self.section != "skills"
            and bool(rows.entries)
            and self.draft.holds("traits", rows.entries[0].name)
        )


def _could_be_a_name(line: Line) -> bool:
    short = len(line.text) <= NAME_LENGTH and len(line.text.split()) <= MOST_WORDS_IN_A_NAME
    return short and not line.text.endswith((".", "!", "?", ":"))
