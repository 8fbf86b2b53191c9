"""Writing CSV files that a spreadsheet shows as they are, and grades.csv among them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from autograder.classroom.gradebook.folder import write_file
from autograder.classroom.marks.sheet import Sheet, number

Table = Iterable[Sequence[str]]


class Verbatim(str):
    """A cell that an LMS must get back exactly, such as the instructor's own comment."""


def write_csv(path: Path, rows: Table) -> None:
    out = io.StringIO()
    csv.writer(out).writerows(map(_not_a_formula, row) for row in rows)
    text = out.getvalue()
    write_file(path, text if text.isascii() else "\ufeff" + text)  # or Excel misreads accents


def _not_a_formula(cell: str) -> str:
    """Keep a spreadsheet from running text as a formula, even if it splits at ; or a tab."""
    if isinstance(cell, Verbatim) or cell == "-" or cell.replace(".", "").isdigit():
        return cell
    return re.sub(r"(^|[;\t\r\n])(?=[ \"]*[=+@-])", r"\1'", cell)


def grades(sheet: Sheet) -> Iterator[Sequence[str]]:
    columns = "id name score max_score status raw_score late_penalty days_late submitted notes"
    # Each of these is there only when somebody has one.
    extras: dict[str, list[str]] = {}
    if any(mark.entry.team for mark in sheet.marks):
        extras["group"] = [mark.entry.team for mark in sheet.marks]
    if any(mark.adjustment for mark in sheet.marks):
        extras["adjustment"] = [Verbatim(number(mark.adjustment)) for mark in sheet.marks]
    yield [*columns.split(), *sheet.all_points, *extras]
    maximum = number(sheet.max_score)
    for n, mark in enumerate(sheet.marks):
        late = mark.late
        yield [
            *(mark.entry.id, mark.entry.name, number(mark.score), maximum, mark.status),
            number(mark.raw),
            number(mark.penalty) if mark.raw is not None else "",
            str(late.days) if late.submitted or late.days else "",
            late.submitted.isoformat() if late.submitted else "",
            " ".join(mark.notes + mark.decisions),
            *([number(score) for score in mark.scores] or [""] * len(sheet.points)),
            *(number(mark.by_hand.scores.get(question.id)) for question in sheet.questions),
            *(column[n] for column in extras.values()),
        ]
