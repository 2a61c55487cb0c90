"""An uploaded file as text, or as the rows of a workbook."""

import io
from collections.abc import Iterator
from datetime import date
from typing import Any
from zipfile import ZipFile

from characters.errors import BadInput
from characters.paste.table import Record, is_a_table, records_in, records_of
from characters.web.pacing import give_way

MOST_BYTES = 10 * 2**20
# What a workbook may unpack to. Sheets are read a row at a time, and other parts are held whole.
_MOST_UNPACKED = 50 * 2**20
_MOST_ELEMENTS_OF_CELLS, _MOST_OTHER_ELEMENTS = 500_000, 60_000
# A row is as long as its last cell is far off, and a sheet may have a million empty ones.
_MOST_CELLS_PASSED = 3_000_000
_OTHER_FORMAT = (
    "Fivefold cannot read this kind of file. In your spreadsheet program, save it as .xlsx or CSV, "
    "with no password."
)
_TOO_MUCH = (
    "This workbook unpacks to far more than a table of characters needs. "
    "Copy the table into a new one, or save it as CSV."
)


def is_a_workbook(raw: bytes) -> bool:
    return raw.startswith(b"PK\x03\x04")


def has_several_sheets(raw: bytes) -> bool:
    """For a file that `read_records` has taken."""
    parts = ZipFile(io.BytesIO(raw)).namelist() if is_a_workbook(raw) else []
    return sum(part.startswith("xl/worksheets/sheet") for part in parts) > 1


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise BadInput(f"A spreadsheet can be up to {MOST_BYTES // 2**20} MB.")


def as_text(raw: bytes) -> str:
    # Both libraries are large, and most servers never see a spreadsheet.
    import chardet

    found = chardet.detect(
        raw, max_bytes=len(raw) or 1, prefer_superset=True, no_match_encoding=None
    )
    if not found["encoding"]:
        raise BadInput(_OTHER_FORMAT)
    try:
        return raw.decode(found["encoding"])
    except UnicodeDecodeError as error:
        raise BadInput("This file is cut off or damaged. Save it again.") from error


def read_records(raw: bytes) -> list[Record]:
    check_size(len(raw))
    records = _of_a_workbook(raw) if is_a_workbook(raw) else records_in(as_text(raw))
    if not records:
        raise BadInput("The file is empty.")
    check_size(sum(len(cell) for record in records for cell in record.cells.values()))
    return records


def _of_a_workbook(raw: bytes) -> list[Record]:
    """Of its sheets that are not hidden, the first that holds a table, or else anything."""
    import openpyxl

    try:
        _check_its_parts(ZipFile(io.BytesIO(raw)))
        book = openpyxl.load_workbook(
            io.BytesIO(raw), read_only=True, data_only=True, keep_links=False
        )
        filled: list[Record] = []
        for sheet in book.worksheets[:10]:
            records = records_of(_rows(sheet)) if sheet.sheet_state == "visible" else []
            if is_a_table(records):
                return records
            filled = filled or records
        return filled
    except BadInput:
        raise
    # A damaged workbook, or another program's archive, fails in any of a dozen ways.
    except Exception as error:
        raise BadInput(_OTHER_FORMAT) from error


def _check_its_parts(archive: ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED:
        raise BadInput(_TOO_MUCH)
    for part in archive.infolist():
        content = archive.read(part)
        holds_cells = part.filename.startswith(("xl/worksheets/sheet", "xl/sharedStrings"))
        most = _MOST_ELEMENTS_OF_CELLS if holds_cells else _MOST_OTHER_ELEMENTS
        if content.count(b"<") - content.count(b"</") > most:
            raise BadInput(_TOO_MUCH)


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    # The size that a sheet claims may be wrong, or take in one far-off cell.
    sheet.reset_dimensions()
    passed = 0
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if (passed := passed + len(row) + 1) > _MOST_CELLS_PASSED:
            raise BadInput(_TOO_MUCH)
        if row and row.count(None) < len(row):
            give_way()
            yield number, list(map(_as_shown, row))


def _as_shown(value: object) -> str:
    if isinstance(value, date):
        return f"{value.day}-{value:%b}-{value.year}"
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else str(value)
