"""Reading a CSV file or a workbook as rows of text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from autograder.errors import InputError
from autograder.text import decode

MAX_FILE_MB = 20
MAX_ROWS = 50_000
MAX_COLUMNS = 2_000
Rows = Iterator[list[str]]


def possible_tables(path: Path) -> Iterator[Rows]:
    """Return each reading: a workbook's sheets, or text split at each usual delimiter."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_MB * 2**20 + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_MB * 2**20:
        raise InputError(f"{path} is over the limit of {MAX_FILE_MB} MB.")
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise InputError(f"{path} is not CSV or xlsx. Save it as one of those, with no password.")
    if data.startswith(b"PK\x03\x04"):
        yield from map(iter, _sheets(data, path))
        return
    text = decode(data).rstrip("\x1a")
    for delimiter in ",;\t|":
        yield _split(text, delimiter, path)


def _split(text: str, delimiter: str, path: Path) -> Rows:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            if rows.line_num > MAX_ROWS and any(row):
                raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows.")
            yield row
    except csv.Error as error:
        raise InputError(f"Cannot read line {rows.line_num} of {path}: {error}.") from None


def _sheets(data: bytes, path: Path) -> list[list[list[str]]]:
    import openpyxl  # slow to import, and loads NumPy

    try:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > 10 * MAX_FILE_MB * 2**20:
            raise ValueError(f"it unpacks past the limit of {10 * MAX_FILE_MB} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles that it does not support
            book: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [_cells(sheet) for sheet in sorted(shown, key=lambda s: s is not book.active)]
    except Exception as error:  # openpyxl raises many kinds on a damaged file
        raise InputError(f"Cannot read {path} as xlsx ({error}). Save it as CSV or xlsx.") from None


def _cells(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = ([_shown(cell) for cell in row[:MAX_COLUMNS]] for row in sheet.iter_rows())
    table = list(islice(rows, MAX_ROWS))
    if any(map(any, rows)):
        raise ValueError(f"it is over the limit of {MAX_ROWS:,} rows")
    return table


def _shown(cell: Any) -> str:
    """Return the value as the spreadsheet shows it: 123 in the format 00000 is 00123."""
    value = cell.value
    if isinstance(value, datetime):
        has_time = "h" in cell.number_format.lower() or value.time() != datetime.min.time()
        return str(value if has_time else value.date())
    if type(value) in (int, float) and value == int(value):
        padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    return "" if value is None else str(value)
