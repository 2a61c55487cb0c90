"""Paging by cursor, which neither repeats nor skips a row when new ones arrive."""

import re
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet

from characters.errors import BadInput

PAGE_SIZE = 30
Item = TypeVar("Item")
Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    next: str | None


def read_cursor(cursor: str | None) -> int | None:
    if cursor and not re.fullmatch(r"[0-9]{1,18}", cursor):
        raise BadInput("cursor: that is not one that this server gave out.")
    return int(cursor) if cursor else None


def page_of(
    rows: QuerySet[Row], column: str, cursor: str | None, size: int = PAGE_SIZE
) -> Page[Row]:
    if (before := read_cursor(cursor)) is not None:
        rows = rows.filter(**{f"{column}__lt": before})
    items = list(rows.order_by(f"-{column}")[: size + 1])
    return Page(items[:size], str(getattr(items[size - 1], column)) if items[size:] else None)
