"""An instructor's own decisions: overrides and extensions."""

from autograder.classroom.gradebook import Entry, Extension, Gradebook, Override, Run
from autograder.classroom.marks import find_assignment
from autograder.classroom.roster import fold
from autograder.classroom.sheet import number
from autograder.classroom.times import read_time
from autograder.course import Course
from autograder.errors import InputError
from autograder.result import Result
from autograder.text import printable

WITHDRAW = "none"


def override(
    book: Gradebook, run: Run, student: str, score: str, exercise: str | None, reason: str
) -> None:
    entry = _find(run, student)
    maximum = round(sum(run.points.values()), 4)
    if exercise:
        ids = [id for id in run.points if exercise in (id, id.partition(".")[2])]
        if len(ids) != 1:
            example = next(iter(ids or run.points))
            raise InputError(f"{exercise!r} is not one exercise that was graded, like {example}.")
        exercise, maximum = ids[0], run.points[ids[0]]
    value = None if score.lower() == WITHDRAW else _points(score, maximum)
    graded = entry.result and isinstance(book.result(entry.result), Result)
    if exercise and value is not None and not graded:
        raise InputError(f"{entry.id} has no graded work. Leave out --exercise to set the mark.")
    record = Override(entry.id, exercise, value, _reason(reason), run.targets, entry.work)
    book.add(run.assignment, record)


def extend(course: Course, book: Gradebook, run: Run, student: str, until: str, why: str) -> None:
    entry = _find(run, student)
    due = find_assignment(course, run.assignment).due
    if due is None or due.tzinfo is None:
        raise InputError("There is no deadline to extend. Grade with --assignment to have one.")
    time = None
    if until.lower() != WITHDRAW:
        try:
            time = read_time(until, due.tzinfo, latest=True)
        except ValueError as error:
            raise InputError(f"{error}.") from None
        if time.timestamp() <= due.timestamp():
            raise InputError(f"{until} is not after the deadline, {due:%Y-%m-%d %H:%M %Z}.")
    record = Extension(entry.id, time.isoformat() if time else None, _reason(why), run.targets)
    book.add(run.assignment, record)


def _find(run: Run, student: str) -> Entry:
    for entry in run.entries:
        if fold(entry.id) == fold(student):
            return entry
    raise InputError(f"Nobody has the id {student!r}. The ids are in grades.csv.")


def _points(text: str, maximum: float) -> float:
    try:
        if 0 <= float(text) <= maximum:
            return round(abs(float(text)), 4)
    except ValueError:
        pass
    raise InputError(f"The score must be from 0 to {number(maximum)}, or `{WITHDRAW}`: {text!r}.")


def _reason(text: str) -> str:
    if not text.strip():
        raise InputError("Give a reason with --reason.")
    return printable(text.strip())
