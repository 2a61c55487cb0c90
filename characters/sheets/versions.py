"""Which version of a file holds which field. What an older file leaves out follows from that."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from inspect import isclass
from typing import Any, get_args

from pydantic import BaseModel


@dataclass(frozen=True)
class Since:
    """Marks a field that this version added. `what` names it to someone who would lose it."""

    version: int
    what: str


def as_version(kind: type[BaseModel], written: dict[str, Any], version: int) -> dict[str, Any]:
    """A record's JSON without the fields that are newer than this version."""
    kept = dict(written)
    for name, since, inner in _fields(kind):
        if name not in kept:
            continue
        if since and since.version > version:
            del kept[name]
        elif inner and isinstance(kept[name], list):
            kept[name] = [as_version(inner, one, version) for one in kept[name]]
        elif inner and kept[name]:
            kept[name] = as_version(inner, kept[name], version)
    return kept


def oldest_version(record: BaseModel, newest: int) -> int:
    """The oldest that loses nothing of it."""
    written = record.model_dump(mode="json", exclude_defaults=True)
    whole = (n for n in range(1, newest) if as_version(type(record), written, n) == written)
    return next(whole, newest)


def additions(kind: type[BaseModel]) -> Iterator[Since]:
    for _, since, inner in _fields(kind):
        yield from [since] if since else ()
        yield from additions(inner) if inner else ()


@cache
def _fields(kind: type[BaseModel]) -> list[tuple[str, Since | None, type[BaseModel] | None]]:
    """Those that are marked, or that hold records."""
    found = []
    for name, field in kind.model_fields.items():
        since = next((mark for mark in field.metadata if isinstance(mark, Since)), None)
        types = (field.annotation, *get_args(field.annotation))
        inner = next((one for one in types if isclass(one) and issubclass(one, BaseModel)), None)
        if since or inner:
            found.append((name, since, inner))
    return found
