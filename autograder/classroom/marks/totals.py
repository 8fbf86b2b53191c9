"""Adding up a term: each student's weighted average of the assignments that count for them."""

from datetime import UTC, datetime
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.people import StudentIndex
from autograder.classroom.gradebook.records import TERM, Converted, Entry, Excusal, Run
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


class Standing(Struct):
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
    cells: list[Standing]
    # complete, so far, pending or withdrawn
    status: str = "complete"
    # Percentages: `so_far` leaves out pending work, and there is no `total` while any is.
    total: float | None = None
    so_far: float | None = None
    # Why the student seems to be falling behind.
    concerns: list[str] = []

    @property
    def counted(self) -> list[Standing]:
        """The cells that make up the average."""
        return [
            c for c in self.cells if c.percent is not None and c.column.weight and not c.dropped
        ]

    @property
    def free_days(self) -> int:
        return sum(cell.mark.late.free_days for cell in self.cells if cell.mark)


class Totals(Struct):
    columns: list[Column]
    students: list[Total]
    notes: list[str]


def add_up(course: Course, book: Gradebook, sheets: dict[str, Sheet]) -> Totals:
    """Return the totals of these assignments, which are in the order of their deadlines."""
    term, named = course.settings.term, course.settings.assignments
    columns = _columns(
        course, {n: s for n, s in sheets.items() if not named[n].is_sample} or sheets
    )
    students = _students(columns)
    index = StudentIndex(student.entry for student in students)
    withdrawn = {index.owner(e.student): e.excused for e in book.records(Excusal, TERM)}
    to_come = [n for n, a in named.items() if n not in sheets and a.weight != 0 and not a.is_sample]
    raised, is_converted = [], book.latest(Converted, None)
    for student in students:
        if withdrawn.get(student.entry.id):
            student.status = "withdrawn"
            continue
        if counted := student.counted:
            before = _by_older_rule(counted, term.drop_lowest) if is_converted else 100
            _drop(counted, term.drop_lowest)
            student.so_far = _average(student.counted)
            if student.so_far > before + 0.005:
                raised.append(
                    f"{student.entry.id} {number(before, 2)} -> {number(student.so_far, 2)}"
                )
        if any(cell.pending for cell in student.cells):
            student.status = "pending"
        else:
            student.status, student.total = "so far" if to_come else "complete", student.so_far
        student.concerns = _concerns(student, term.behind_below)
    notes = [f"Not graded yet, and left out: {', '.join(to_come)}."] if to_come else []
    others = (book.latest(Run, key) for key in book.assignments() if key not in named)
    if lost := [run.assignment for run in others if run and run.assignment and not run.narrowed]:
        notes.append(f"Graded, but left out since the settings lack them: {', '.join(lost)}.")
    if raised:
        rule = "What is dropped is now what helps most, and not the lowest percentage, which raises"
        notes += [f"{rule}: {', '.join(raised[n : n + 20])}." for n in range(0, len(raised), 20)]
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
    columns = []
    for name, sheet in sheets.items():
        weight = settings[name].weight
        weight = sheet.max_score if weight is None else weight
        columns.append(Column(name, sheet, weight, settings[name].droppable))
    return columns


def _students(columns: list[Column]) -> list[Total]:
    """Return everybody in any assignment, under the id that they had last."""
    people: dict[str, Entry] = {}
    marks: dict[tuple[str, str], Mark] = {}
    for column in reversed(columns):
        known = [mark for mark in column.sheet.marks if mark.status != "unmatched"]
        pairs = StudentIndex(people.values()).pair(mark.entry for mark in known)
        for mark in known:
            person = pairs.get(mark.entry.id, mark.entry)
            if person is mark.entry and person.id in people:  # Moodle gave another the same number
                person = replace(person, id=f"{person.id} in {column.name}")
            others = {*person.aliases, mark.entry.id} - {mark.entry.lms.participant}
            people[person.id] = replace(person, aliases=tuple(sorted(others)))
            marks[person.id, column.name] = mark
    in_doubt = {c.name: any(m.status == "unmatched" for m in c.sheet.marks) for c in columns}
    return [
        Total(person, [_cell(c, marks.get((id, c.name)), in_doubt[c.name]) for c in columns])
        for id, person in people.items()
    ]


def _cell(column: Column, mark: Mark | None, has_unmatched: bool) -> Standing:
    sheet = column.sheet
    if mark and mark.excused:
        return Standing(column, "excused", None, mark)
    if mark and mark.score is not None:
        state = "missing" if mark.status == "missing" and not mark.score else "marked"
        return Standing(column, state, 100 * mark.score / (sheet.max_score or 1), mark)
    if mark is None and sheet.has_roster:
        return Standing(column, "not on the roster")
    if mark and mark.status != "missing":
        return Standing(column, mark.status, None, mark)
    if mark and mark.differs_in_lms:
        return Standing(column, "graded in the LMS", None, mark)
    due = mark.late.due if mark else sheet.due
    if not sheet.final:
        if due and due > datetime.now(UTC):
            return Standing(column, "not yet due", None, mark)
        if has_unmatched:
            return Standing(column, "may be unmatched", None, mark)
    return Standing(column, "missing", 0.0, mark)


def _average(cells: list[Standing]) -> float:
    return fmean([c.percent or 0 for c in cells], [c.column.weight for c in cells])


def _drop(cells: list[Standing], drops: int) -> None:
    """Drop the marks that leave the highest average, so that a better mark never lowers a total.

    Dropping those that pull the present average down most never lowers it. When that no longer
    raises it, no other choice does (Dinkelbach's method).
    """
    best = _average(cells)
    while True:
        under = [c for c in cells if c.column.droppable and (c.percent or 0) <= best + 1e-9]
        under.sort(key=lambda c: round(c.column.weight * ((c.percent or 0) - best), 9))
        worst = under[: min(drops, len(cells) - 1)]
        for cell in cells:
            cell.dropped = any(cell is other for other in worst)
        average = _average([cell for cell in cells if not cell.dropped])
        if average <= best + 1e-12:
            return
        best = average


def _by_older_rule(cells: list[Standing], drops: int) -> float:
    """Return the average as version 0.2.0 had it, which dropped the lowest percentages."""
    lowest = [cell for cell in cells if cell.column.droppable]
    lowest.sort(key=lambda cell: (round(cell.percent or 0, 9), -cell.column.weight))
    for cell in lowest[: min(drops, len(cells) - 1)]:
        if (cell.percent or 0) <= _average(cells) + 1e-9:
            cells = [other for other in cells if other is not cell]
    return _average(cells)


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
        "whose free late days earlier work has taken": [m for m in marks if m.late.taken_days],
        "late for an unknown time": [m for m in marks if m.late.days and not m.late.submitted],
    }
    return [
        f"{column.name} has {count(len(found), 'hand-in')} {what}: "
        + ", ".join(mark.entry.id for mark in found)
        for what, found in doubts.items()
        if found
    ]
