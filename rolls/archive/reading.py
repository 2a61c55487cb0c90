"""Reads a campaign file in a few times its own size, where its records would take fifteen."""

import json
import marshal
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from characters.errors import BadInput
from characters.models.campaigns import MOST_EVER
from characters.sheets.schema import decoded, explain, not_json
from characters.web.pacing import give_way
from rolls.archive.format import CampaignFile, Line, RollRecord

Record = TypeVar("Record", bound=BaseModel)
_LONG_LISTS: dict[str, type[BaseModel]] = {"ledger": Line, "rolls": RollRecord}
_STEP = 200


class _Packed(Sequence[Record]):
    """A list whose records are kept as bytes, and checked each time that one is read."""

    def __init__(self, name: str, kind: type[Record], items: list[Any]) -> None:
        self.name, self.kind, self.items = name, kind, items

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, place: Any) -> Any:
        item = self.items[place]
        try:
            return self.kind.model_validate(
                marshal.loads(item[0]) if isinstance(item, tuple) else item
            )
        except ValidationError as error:
            found = error.errors(include_input=False)
            located = [one | {"loc": (self.name, place, *one["loc"])} for one in found]
            raise BadInput(explain(located)) from error

    def __iter__(self) -> Iterator[Record]:
        for place in range(len(self)):
            if not place % _STEP:
                give_way()
            yield self[place]


def _pack(record: dict[str, Any]) -> object:
    # No JSON value is a tuple, so one that stands in the wrong place is refused there.
    return (marshal.dumps(record),) if "events" in record or "amount" in record else record


def read_campaign(raw: bytes, most_characters: int | None = None) -> CampaignFile:
    try:
        data = json.loads(decoded(raw), object_hook=_pack)
    except (ValueError, RecursionError) as error:
        raise not_json(error) from error
    lists = {}
    if isinstance(data, dict):
        lists = {name: data[name] for name in _LONG_LISTS if isinstance(data.get(name), list)}
        data |= {name: [] for name in lists}
        characters = data.get("characters")
        if most_characters and isinstance(characters, list):
            in_play = sum(not (isinstance(one, dict) and one.get("retired")) for one in characters)
            if in_play > most_characters or len(characters) > MOST_EVER:
                raise BadInput(
                    f"A campaign holds up to {most_characters:,} characters in play, and "
                    f"{MOST_EVER:,} in all. The host can import a larger one with import_campaign."
                )
    try:
        file = CampaignFile.model_validate(data)
    except ValidationError as error:
        raise BadInput(explain(error.errors(include_input=False))) from error
    return file.model_copy(
        update={name: _Packed(name, _LONG_LISTS[name], lists[name]) for name in lists}
    )
