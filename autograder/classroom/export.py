"""Marks as CSV: our own table, Canvas's gradebook import, and Moodle's worksheet."""

import csv
import html
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from autograder.classroom.folder import write_file
from autograder.classroom.sheet import Mark, Sheet, number

Table = Iterator[Sequence[str]]
CANVAS_COLUMNS = (
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
)
MOODLE_COLUMNS = ("Identifier", "Grade", "Maximum grade", "Feedback comments")
_COMMENT = "Autograder: "


def write_tables(sheet: Sheet, folder: Path) -> list[Path]:
    """Write grades.csv, and the upload for whichever LMS the class came from."""
    # An upload would scale part of an assignment up to the whole.
    uploaded = [] if sheet.partial else sheet.marks
    canvas = [mark for mark in uploaded if mark.entry.canvas_id]
    moodle = [m for m in uploaded if {"Grade", "Maximum grade"} <= m.entry.cells.keys()]
    tables = {
        "grades.csv": _grades(sheet),
        "canvas.csv": _canvas(sheet, canvas) if canvas else None,
        "moodle.csv": _moodle(sheet, moodle) if moodle else None,
    }
    for name, table in tables.items():
        if table:
            write_file(folder / name, _as_csv(table))
        else:
            (folder / name).unlink(missing_ok=True)  # it would hold marks that are out of date
    return [folder / name for name, table in tables.items() if table]


def _as_csv(rows: Iterable[Sequence[str]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(map(_inert, row) for row in rows)
    text = out.getvalue()
    return text if text.isascii() else "\ufeff" + text  # or Excel misreads accents


def _inert(cell: str) -> str:
    """Keep a spreadsheet from running text as a formula, even if it splits at ; or a tab."""
    if cell == "-" or cell[:1].isdigit() and cell.replace(".", "").isdigit():
        return cell
    return re.sub(r"(^|[;\t\r\n])(?=[ \"]*[=+@-])", r"\1'", cell)


def _grades(sheet: Sheet) -> Table:
    columns = "id name score max_score status raw_score late_penalty days_late submitted notes"
    yield [*columns.split(), *sheet.points]
    maximum = number(sheet.max_score, 4)
    for mark in sheet.marks:
        overrides = [
            f"{exercise or 'The mark'} was set to {number(override.score)}: {override.reason}"
            for exercise, override in mark.overrides.items()
        ]
        yield [
            *(mark.entry.id, mark.entry.name, number(mark.score, 4), maximum, mark.status),
            number(mark.raw, 4),
            number(mark.penalty, 4) if mark.scores else "",
            str(mark.days_late) if mark.submitted else "",
            mark.submitted.isoformat() if mark.submitted else "",
            " ".join(mark.notes + overrides),
            *([number(score, 4) for score in mark.scores] or [""] * len(sheet.points)),
        ]


def _canvas(sheet: Sheet, marks: list[Mark]) -> Table:
    """Students with no mark are left out, so that an import changes nothing of theirs."""
    exported = marks[0].entry.cells
    identity = [name for name in exported if name in CANVAS_COLUMNS]
    identity = identity if "ID" in identity else ["Student", "ID", "Section"]
    same_title = re.compile(rf"{re.escape(sheet.title)} \(\d+\)", re.IGNORECASE)
    column = next(filter(same_title.fullmatch, exported), sheet.title)
    maximum = amount(sheet.canvas_points.get(column, "")) or sheet.max_score
    yield [*identity, column]
    yield ["    Points Possible", *[""] * (len(identity) - 1), number(maximum)]
    for mark in marks:
        cells = {"Student": mark.entry.name} | mark.entry.cells
        if mark.counts and cells.get(column) != "EX":
            cells["ID"] = mark.entry.canvas_id
            yield [*(cells.get(name, "") for name in identity), _scaled(mark, sheet, maximum)]


def _moodle(sheet: Sheet, marks: list[Mark]) -> Table:
    yield list(marks[0].entry.cells)
    for mark in marks:
        cells = dict(mark.entry.cells)
        if mark.counts:
            maximum = amount(cells["Maximum grade"])
            cells["Grade"] = _scaled(mark, sheet, maximum or sheet.max_score)
            comment = cells.get("Feedback comments")
            if comment is not None and (not comment.strip() or _COMMENT in comment[:30]):
                cells["Feedback comments"] = _comment(mark, sheet)
        yield list(cells.values())


def _comment(mark: Mark, sheet: Sheet) -> str:
    """Moodle shows it as HTML."""
    late = f", after a late penalty of {number(mark.penalty)}" if mark.penalty else ""
    lines = [f"{_COMMENT}{number(mark.score)} of {number(sheet.max_score)}{late}."]
    lines += [f"{exercise}: {advice}" for exercise, advice in mark.mistakes.items()]
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def _scaled(mark: Mark, sheet: Sheet, maximum: float) -> str:
    return number((mark.score or 0) * maximum / sheet.max_score)


def amount(text: str) -> float | None:
    """An LMS writes two decimals, so "1,000.00" and "1.000,00" are both a thousand."""
    found = re.fullmatch(r"(\d[\d.,\s]*?)(?:[.,](\d\d?))?", text.strip())
    return float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0")) if found else None
