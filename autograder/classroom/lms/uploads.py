"""Marks as Canvas's gradebook import and as Moodle's worksheet. What is left out is noted."""

import html
import re
from collections import defaultdict
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.people import StudentIndex
from autograder.classroom.gradebook.records import Reported
from autograder.classroom.lms import formats
from autograder.classroom.marks.sheet import Mark, Sheet, number
from autograder.classroom.reports.export import Verbatim
from autograder.course.key import digest
from autograder.text import printable

_COMMENT = "Autograder: "
_COLUMNS_NAMED = 12
_UNEQUAL = (
    "Its group's marks differ, and Canvas would give one of them to every member, so the group is "
    'not in canvas.csv. Turn on "Assign grades to each student individually" in Canvas, and give '
    "the assignment `canvas_individual_grades = true`."
)


class Uploads(Struct):
    """The rows of both files, and what was found while they were made."""

    # The sheet, with notes on what is left out and on the grades that were entered in the LMS.
    sheet: Sheet
    canvas: list[list[str]]
    moodle: list[list[str]]
    # For `Reported`.
    worksheet: str
    comments: tuple[str, ...]


def make_uploads(sheet: Sheet, book: Gradebook, key: str) -> Uploads:
    """Return the uploads of a sheet, which is left as it was. A trial has none."""
    marks = [replace(mark, notes=list(mark.notes)) for mark in sheet.marks]
    noted = replace(sheet, marks=marks, notes=list(sheet.notes))
    # Earlier reports serve only to recognise our own marks and comments in an LMS's export.
    has_export = any(mark.entry.lms.cells for mark in marks)
    maker = _UploadMaker(noted, book.records(Reported, key) if has_export else [])
    # An upload would scale part of an assignment up to the whole.
    canvas, moodle = ([], []) if sheet.partial else (maker.canvas(), maker.moodle())
    return Uploads(noted, canvas, moodle, maker.worksheet(), tuple(sorted(maker.comments)))


def things_to_check(uploads: Uploads) -> list[str]:
    """Return what the LMS might do to these marks, which only the instructor can see to."""
    marks, checks = [mark for mark in uploads.sheet.marks if mark.counts], []
    if any(mark.late.days or mark.late.working for mark in marks):
        twice = "Lateness is already in these marks. Turn off {}, or late work is charged again."
        if uploads.canvas:
            checks.append(twice.format("Canvas's late policy, in the gradebook's settings"))
        if uploads.moodle:
            checks.append(twice.format("Grade penalties, in the assignment's settings in Moodle 5"))
    if uploads.moodle and (zeros := [mark.entry.id for mark in marks if mark.score == 0]):
        checks.append(
            "Some versions of Moodle do not save a grade of 0 from a worksheet. After the upload, "
            f"check these, and type in any that is blank: {', '.join(zeros)}."
        )
    return checks


class _UploadMaker:
    def __init__(self, sheet: Sheet, reports: list[Reported]) -> None:
        self._sheet, self._reports = sheet, reports
        # Every share of the full mark that we have given each student, and so may have uploaded.
        self._given: dict[str | None, set[float]] = defaultdict(set)
        # Digests of our comments: those written now, and all earlier ones.
        self.comments: set[str] = set()
        self._earlier = {comment for report in reports for comment in report.comments or ()}
        index = StudentIndex(mark.entry for mark in sheet.marks)
        for report in reports:
            for id, score in report.scores.items():
                if score is not None:
                    self._given[index.owner(id)].add(score / (report.max_score or self._maximum))

    @property
    def _maximum(self) -> float:
        return self._sheet.max_score or 1

    def canvas(self) -> list[list[str]]:
        """Return the rows of canvas.csv, without students whom the import must not change."""
        sheet = self._sheet
        marks = [mark for mark in sheet.marks if mark.entry.lms.canvas_id]
        if not marks or not (column := self._canvas_column(list(marks[0].entry.lms.cells))):
            return []
        identity = [name for name in marks[0].entry.lms.cells if name in formats.CANVAS_COLUMNS]
        identity = identity if "ID" in identity else ["Student", "ID", "Section"]
        maximum = formats.canvas_number(sheet.canvas_points.get(column, "")) or 0
        if not maximum and column in marks[0].entry.lms.cells:
            sheet.notes.append(f"The export gives {column} no points, so its marks are not scaled.")
        maximum = maximum or sheet.max_score
        rows = [[*identity, column]]
        rows.append(["    Points Possible", *[""] * (len(identity) - 1), number(maximum, 2)])
        grades: dict[str, str | None] = {}
        teams: dict[str, set[str | None]] = defaultdict(set)
        for mark in marks:
            grade = None
            # An EX that was entered in Canvas may since have been replaced there.
            if mark.status != "excused" or mark.excused_in_lms:
                grade = self._grade(mark, maximum, formats.canvas_number, "Canvas")
            if mark.excused:
                grade = None if mark.differs_in_lms else "EX"
            elif mark.entry.team and not sheet.canvas_individual_grades:
                teams[_team(mark)].add(grade)
            grades[mark.entry.id] = grade
        for mark in marks:
            lms = mark.entry.lms
            cells = {"Student": mark.entry.name, **lms.cells, "ID": lms.canvas_id}
            if len(teams[_team(mark)]) > 1 and not mark.excused:
                mark.notes.append(_UNEQUAL)
            elif grade := grades[mark.entry.id]:
                rows.append([*(cells.get(name, "") for name in identity), grade])
        return rows

    def _canvas_column(self, headings: list[str]) -> str | None:
        """Return the heading to fill, saying so if it is a new one; or None if that is unclear."""
        sheet = self._sheet
        title = sheet.canvas_column or sheet.title
        found = formats.canvas_columns(title, headings)
        if len(found) == 1:
            return found[0]
        choices = ", ".join((found or formats.assignment_columns(headings))[:_COLUMNS_NAMED])
        remedy = f" Set the assignment's `canvas_column` to one of: {choices}." if choices else ""
        if found or (sheet.canvas_column and headings):
            amount = "several columns" if found else "no column"
            sheet.notes.append(f"There is no canvas.csv, as Canvas has {amount} {title!r}.{remedy}")
            return None
        if headings:
            sheet.notes.append(f"Canvas has no column {title!r}, so canvas.csv adds one.{remedy}")
        return title

    def moodle(self) -> list[list[str]]:
        marks = self._on_worksheet()
        if not marks:
            return []
        if "Maximum grade" not in marks[0].entry.lms.cells:
            self._sheet.notes.append("There is no moodle.csv, as the worksheet is not in points.")
            return []
        rows = [list(marks[0].entry.lms.cells)]
        for mark in marks:
            cells = dict(mark.entry.lms.cells)
            maximum = formats.moodle_number(cells["Maximum grade"]) or self._sheet.max_score
            comment = cells.get("Feedback comments")
            if mark.status == "excused" and mark.in_lms:
                mark.notes.append("Moodle still has a grade, which an upload cannot remove.")
            elif grade := self._grade(mark, maximum, formats.moodle_number, "Moodle"):
                cells["Grade"] = grade
                comment = None if comment is None else self._comment(mark, comment)
            if comment is not None:
                cells["Feedback comments"] = Verbatim(comment)
            rows.append(list(cells.values()))
        self._check_worksheet(marks)
        return rows

    def _on_worksheet(self) -> list[Mark]:
        return [m for m in self._sheet.marks if {"Identifier", "Grade"} <= m.entry.lms.cells.keys()]

    def worksheet(self) -> str:
        """Return a digest that changes when a worksheet is downloaded after an upload."""
        dates = {m.entry.lms.cells.get(formats.GRADED_AT, "") for m in self._on_worksheet()}
        return digest(sorted(dates))[:16] if dates else ""

    def _check_worksheet(self, marks: list[Mark]) -> None:
        worksheet = self.worksheet()
        earlier = [r.scores for r in self._reports if r.worksheet in (worksheet, "")]
        if any(s.get(m.entry.id) not in (None, m.score) for s in earlier for m in marks):
            self._sheet.notes.append(
                "Marks have moved since moodle.csv was first made from this worksheet. If you have "
                "uploaded it, Moodle will skip the rows that it graded then: download a new "
                "worksheet, and grade again with that as the --roster."
            )

    def _grade(
        self, mark: Mark, maximum: float, read: Callable[[str], float | None], name: str
    ) -> str | None:
        """Return the grade to upload, unless there is none or somebody has entered one by hand."""
        share, there = (mark.score or 0) / self._maximum, mark.in_lms
        settled = there == "EX" or ("" in mark.overrides and mark.overrides[""].in_lms == there)
        if there.strip("-") and not settled and not self._is_ours(mark, read(there), maximum):
            mark.differs_in_lms = True
            mark.notes.append(
                f"{name} has a grade of {printable(there, 40)} that was entered by hand. It stays. "
                "To settle which mark counts, give it with `autograder class override`."
            )
            return None
        return number(share * maximum, 2) if mark.counts else None

    def _is_ours(self, mark: Mark, grade: float | None, maximum: float) -> bool:
        # Moodle may show fewer decimals than we gave it: as many as its maximum has.
        decimals = re.split("[.,]|$", mark.entry.lms.cells.get("Maximum grade", ".00"))[1]
        slack = 0.5 * 10 ** -min(2, len(decimals)) + 1e-9
        shares = {(mark.score or 0) / self._maximum, *self._given[mark.entry.id]}
        ours = (round(share * maximum, 2) for share in shares)
        return grade is not None and any(abs(grade - given) <= slack for given in ours)

    def _comment(self, mark: Mark, there: str) -> str:
        """Return our comment, as HTML, unless a person has written or edited the one there."""
        late = f", after a late penalty of {number(mark.penalty)}" if mark.penalty else ""
        lines = [f"{_COMMENT}{number(mark.score)} of {number(self._sheet.max_score)}{late}."]
        lines += [f"{exercise}: {advice}" for exercise, advice in mark.mistakes.items()]
        lines += [f"{c.about}: {c.text}" if c.about else c.text for c in mark.by_hand.comments]
        ours = "<br>".join(html.escape(line, quote=False) for line in lines)
        self.comments.add(digest([_letters(ours)])[:16])
        if _COMMENT not in there[:30]:
            return there if there.strip() else ours
        unknown = any(report.comments is None for report in self._reports)
        if unknown or digest([_letters(there)])[:16] in self._earlier:
            return ours
        if _letters(ours) not in _letters(there):
            mark.notes.append("Its comment in Moodle was edited, so it stays, but is out of date.")
        return there


def _team(mark: Mark) -> str:
    """Return the group that shares a mark: as on the roster, or else as its hand-in is called."""
    return mark.entry.team and (mark.entry.group.casefold() or mark.entry.hand_in.label)


def _letters(comment: str) -> str:
    """Return what is left of a comment however Moodle rewrites its markup."""
    return re.sub(r"\W", "", html.unescape(re.sub("<[^<>]*>", "", comment)))
