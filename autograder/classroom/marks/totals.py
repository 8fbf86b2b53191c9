"""Adding up a term: each student's weighted average of the assignments that count for them."""

from datetime import UTC, datetime
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.people import Roll
from autograder.classroom.gradebook.records import TERM, Entry, Excusal
from autograder.classroom.marks.sheet import Mark, Sheet, count, number
from autograder.course import Course
from autograder.errors import InputError

# Percentage points by which the last two marks must be under the earlier ones to be remarked on.
_DECLINE = 25


class Column(Struct):
    name: str
    sheet: Sheet
    weight: float
    droppable: bool


class Cell(Struct):
    """One student's standing in one assignment."""

    column: Column
    # marked, missing or excused; or else why there is no mark yet
    state: str
    percent: float | None = None
    mark: Mark | None = None
    dropped: bool = False

    @property
    def pending(self) -> bool:
        return self.percent is None and self.state != "excused" and self.column.weight > 0


class Total(Struct):
    entry: Entry
    cells: list[Cell]
    # complete, so far, pending or withdrawn
    status: str = "complete"
    # Percentages: `so_far` leaves out pending work, and there is no `total` while any is.
    total: float | None = None
    so_far: float | None = None
    # Why the student seems to be falling behind.
    concerns: list[str] = []

    @property
    def free_days(self) -> int:
        return sum(cell.mark.late.free_days for cell in self.cells if cell.mark)


class Totals(Struct):
    columns: list[Column]
    students: list[Total]
    notes: list[str]


def add_up(course: Course, book: Gradebook, sheets: dict[str, Sheet]) -> Totals:
    """`sheets` has the marks of each graded assignment, in the order of their deadlines."""
    term, columns = course.settings.term, _columns(course, sheets)
    students = _students(columns)
    roll = Roll(student.entry for student in students)
    rows = reversed(list(book.log(Excusal, TERM)))
    withdrawn = {roll.owner(row.record.student): row.record.excused for row in rows}
    to_come = [
        n for n, a in course.settings.assignments.items() if n not in sheets and a.weight != 0
    ]
    for student in students:
        if withdrawn.get(student.entry.id):
            student.status = "withdrawn"
            continue
        student.so_far = _average(student.cells, term.drop_lowest)
        if any(cell.pending for cell in student.cells):
            student.status = "pending"
        else:
            student.status, student.total = "so far" if to_come else "complete", student.so_far
        student.concerns = _concerns(student, term.behind_below)
    notes = [f"Not graded yet, and left out: {', '.join(to_come)}."] if to_come else []
    return Totals(columns, students, notes + [note for c in columns for note in _doubts(c)])


def _columns(course: Course, sheets: dict[str, Sheet]) -> list[Column]:
    settings = course.settings.assignments
    if not sheets:
        raise InputError(
            "No assignment has been graded yet. Define each under [tool.autograder.assignments] "
            "in pyproject.toml, and grade it with --assignment."
        )
    unweighted = [name for name in sheets if settings[name].weight is None]
    if unweighted and any(settings[name].weight for name in sheets):
        raise InputError(
            f"Some assignments have a weight, but not {', '.join(unweighted)}. Give each a "
            "`weight`; one of 0 leaves it out of the totals."
        )
    weights = {name: settings[name].weight for name in sheets}
    return [
        Column(name, sheet, sheet.max_score if weight is None else weight, settings[name].droppable)
        for (name, sheet), weight in zip(sheets.items(), weights.values())
    ]


def _students(columns: list[Column]) -> list[Total]:
    """Return everybody in any assignment, under the id that they had last."""
    people: dict[str, Entry] = {}
    marks: dict[tuple[str, str], Mark] = {}
    for column in reversed(columns):
        known = [mark for mark in column.sheet.marks if mark.status != "unmatched"]
        pairs = Roll(people.values()).pair(mark.entry for mark in known)
        for mark in known:
            person = pairs.get(mark.entry.id, mark.entry)
            if person is mark.entry and person.id in people:  # Moodle gave another the same number
                person = replace(person, id=f"{person.id} in {column.name}")
            others = {*person.aliases, mark.entry.id} - {mark.entry.participant}
            people[person.id] = replace(person, aliases=tuple(sorted(others)))
            marks[person.id, column.name] = mark
    in_doubt = {c.name: any(m.status == "unmatched" for m in c.sheet.marks) for c in columns}
    return [
        Total(person, [_cell(c, marks.get((id, c.name)), in_doubt[c.name]) for c in columns])
        for id, person in people.items()
    ]


def _cell(column: Column, mark: Mark | None, has_unmatched: bool) -> Cell:
    sheet = column.sheet
    if mark and mark.excused:
        return Cell(column, "excused", None, mark)
    if mark and mark.score is not None:
        return Cell(column, "marked", 100 * mark.score / (sheet.max_score or 1), mark)
    if mark is None and sheet.has_roster:
        return Cell(column, "not on the roster")
    if mark and mark.status != "missing":
        return Cell(column, mark.status, None, mark)
    if mark and mark.differs_in_lms:
        return Cell(column, "graded in the LMS", None, mark)
    due = mark.late.due if mark else sheet.due
    if not sheet.final:
        if due and due > datetime.now(UTC):
            return Cell(column, "not yet due", None, mark)
        if has_unmatched:
            return Cell(column, "may be unmatched", None, mark)
    return Cell(column, "missing", 0.0, mark)


def _average(cells: list[Cell], drops: int) -> float | None:
    """Drop the lowest percentages, the heavier of equals first, but never to lower the average."""
    counted = [cell for cell in cells if cell.percent is not None and cell.column.weight]

    def average() -> float:
        kept = [cell for cell in counted if not cell.dropped]
        return fmean([c.percent or 0 for c in kept], [c.column.weight for c in kept])

    droppable = [cell for cell in counted if cell.column.droppable]
    droppable.sort(key=lambda cell: (round(cell.percent or 0, 9), -cell.column.weight))
    for cell in droppable[: min(drops, len(counted) - 1)]:
        cell.dropped = (cell.percent or 0) <= average() + 1e-9
    return average() if counted else None


def _concerns(student: Total, behind_below: float) -> list[str]:
    cells = [cell for cell in student.cells if cell.percent is not None]
    percents = [cell.percent or 0 for cell in cells]
    concerns = []
    if student.so_far is not None and student.so_far < behind_below:
        concerns.append(f"averages {number(student.so_far, 2)}%")
    missed = [cell for cell in cells if cell.state == "missing"]
    if len(missed) > 1 or (missed and missed[-1] is cells[-1]):
        concerns.append(f"missed {', '.join(cell.column.name for cell in missed)}")
    elif len(percents) > 2 and fmean(percents[:-2]) - max(percents[-2:]) >= _DECLINE:
        concerns.append(f"fell from {fmean(percents[:-2]):.0f}% to {fmean(percents[-2:]):.0f}%")
    return concerns


def _doubts(column: Column) -> list[str]:
    marks = column.sheet.marks
    doubts = {
        "unmatched, so missing work is not counted yet": [
            m for m in marks if m.status == "unmatched"
        ],
        "with a lower mark to confirm": [m for m in marks if m.entry.proposed],
        "with another grade in the LMS": [m for m in marks if m.differs_in_lms],
        "late for an unknown time": [m for m in marks if m.late.days and not m.late.submitted],
    }
    return [
        f"{column.name} has {count(len(found), 'hand-in')} {what}: "
        + ", ".join(mark.entry.id for mark in found)
        for what, found in doubts.items()
        if found
    ]
