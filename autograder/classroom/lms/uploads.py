"""Marks as Canvas's gradebook import and as Moodle's worksheet. What is left out is noted."""

import html
import re
from collections import defaultdict
from collections.abc import Callable

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.people import Roll
from autograder.classroom.gradebook.records import Reported
from autograder.classroom.lms import formats
from autograder.classroom.marks.sheet import Mark, Sheet, number
from autograder.classroom.reports.export import Verbatim
from autograder.course.key import digest
from autograder.text import printable

_COMMENT = "Autograder: "
_COLUMNS_NAMED = 12


def compared_with_lms(sheet: Sheet, book: Gradebook, key: str) -> Sheet:
    """Note on the sheet the grades that were entered by hand in an LMS, and return it."""
    uploads = Uploads(sheet, book, key)
    uploads.canvas()
    uploads.moodle()
    return sheet


class Uploads:
    def __init__(self, sheet: Sheet, book: Gradebook, key: str) -> None:
        reports = [row.record for row in book.log(Reported, key)]
        self._sheet, self._reports = sheet, reports
        # Every share of the full mark that we have given each student, and so may have uploaded.
        self._given: dict[str | None, set[float]] = defaultdict(set)
        # Digests of our comments: those written now, and all earlier ones.
        self.comments: set[str] = set()
        self._earlier = {comment for report in reports for comment in report.comments}
        roll = Roll(mark.entry for mark in sheet.marks)
        for report in reports if any(mark.entry.cells for mark in sheet.marks) else ():
            for id, score in report.scores.items():
                if score is not None:
                    self._given[roll.owner(id)].add(score / (report.max_score or self._maximum))

    @property
    def _maximum(self) -> float:
        return self._sheet.max_score or 1

    def canvas(self) -> list[list[str]]:
        """Students with no mark are left out, so that an import changes nothing of theirs."""
        sheet = self._sheet
        marks = [mark for mark in sheet.marks if mark.entry.canvas_id]
        if not marks or not (column := self._canvas_column(list(marks[0].entry.cells))):
            return []
        identity = [name for name in marks[0].entry.cells if name in formats.CANVAS_COLUMNS]
        identity = identity if "ID" in identity else ["Student", "ID", "Section"]
        maximum = formats.canvas_number(sheet.canvas_points.get(column, "")) or 0
        if not maximum and column in marks[0].entry.cells:
            sheet.notes.append(f"The export gives {column} no points, so its marks are not scaled.")
        maximum = maximum or sheet.max_score
        rows = [[*identity, column]]
        rows.append(["    Points Possible", *[""] * (len(identity) - 1), number(maximum, 2)])
        for mark in marks:
            cells = {"Student": mark.entry.name} | mark.entry.cells | {"ID": mark.entry.canvas_id}
            grade = None
            # An EX that was entered in Canvas may since have been replaced there.
            if mark.status != "excused" or mark.excused_in_lms:
                grade = self._grade(mark, maximum, formats.canvas_number, "Canvas")
            if mark.excused:
                grade = None if mark.differs_in_lms else "EX"
            if grade:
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
        if marks and "Maximum grade" not in marks[0].entry.cells:
            self._sheet.notes.append("There is no moodle.csv, as the worksheet is not in points.")
        if not marks or "Maximum grade" not in marks[0].entry.cells:
            return []
        rows = [list(marks[0].entry.cells)]
        for mark in marks:
            cells = dict(mark.entry.cells)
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
        return [m for m in self._sheet.marks if {"Identifier", "Grade"} <= m.entry.cells.keys()]

    def worksheet(self) -> str:
        """Return a digest that changes when a worksheet is downloaded after an upload."""
        dates = {m.entry.cells.get(formats.GRADED_AT, "") for m in self._on_worksheet()}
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
        decimals = re.split("[.,]|$", mark.entry.cells.get("Maximum grade", ".00"))[1]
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
        # Format 1 kept no comments, so there is nothing to tell an edited one by.
        is_old = any(not report.bases for report in self._reports)
        if is_old or digest([_letters(there)])[:16] in self._earlier:
            return ours
        if _letters(ours) not in _letters(there):
            mark.notes.append("Its comment in Moodle was edited, so it stays, but is out of date.")
        return there


def _letters(comment: str) -> str:
    """Return what is left of a comment however Moodle rewrites its markup."""
    return re.sub(r"\W", "", html.unescape(re.sub("<[^<>]*>", "", comment)))
