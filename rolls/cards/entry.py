"""An entry as one viewer may see it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.text import Truncator

from characters.prose import as_plain_text, numbered_lines
from rolls.rules.dice import MOST_SIDES

_TITLE_LENGTH = 80


class Recipient(NamedTuple):
    id: int
    name: str


@dataclass(kw_only=True)
class EntryCard:
    id: int
    # None for a handout that has not been shown.
    position: int | None
    created_at: datetime
    session_id: int | None
    scene_id: int | None
    round: int | None

    writer_name: str
    by_gm: bool
    character_id: int | None
    character_name: str
    colour: int | None
    portrait_id: str | None

    text: str
    picture_id: str | None
    private: bool
    to: list[Recipient]
    pinned: bool
    edited: bool
    # Whether the viewer may change or remove it, and show it to more people.
    may_edit: bool
    may_show: bool

    # Tells it from a roll's `Card`, in a log that holds both.
    is_entry = True

    @property
    def name(self) -> str:
        return self.character_name or self.writer_name

    @property
    def to_ids(self) -> list[int]:
        return [one.id for one in self.to]

    @property
    def plain_text(self) -> str:
        return as_plain_text(self.text)

    @property
    def title(self) -> str:
        """The start of its first line."""
        return Truncator(self.plain_text.partition("\n")[0]).chars(_TITLE_LENGTH)

    @property
    def table(self) -> dict[int, str]:
        """Its lines by their numbers, if it is a numbered list that can be rolled on."""
        lines = numbered_lines(self.text)
        return lines if len(lines) > 1 and max(lines) <= MOST_SIDES else {}
