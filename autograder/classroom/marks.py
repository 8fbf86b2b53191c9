"""Deriving marks from stored results, overrides, extensions and today's settings."""

from datetime import UTC, datetime

from autograder.classroom.gradebook import Entry, Extension, Gradebook, Held, Override, Run
from autograder.classroom.in_force import in_force
from autograder.classroom.sheet import Mark, Sheet, number
from autograder.classroom.times import read_time
from autograder.course import Course
from autograder.course.assignments import Assignment
from autograder.errors import InputError


def find_assignment(course: Course, name: str) -> Assignment:
    """With no name, an assignment of every released module, with no deadline."""
    known = course.settings.assignments
    if name and name not in known:
        raise InputError(
            f"There is no assignment named {name!r}: add [tool.autograder.assignments.{name}] to "
            f"pyproject.toml. It has: {', '.join(known) or 'none'}."
        )
    return known[name] if name else Assignment()


def derive(course: Course, book: Gradebook, run: Run) -> Sheet:
    assignment = find_assignment(course, run.assignment)
    due = assignment.due
    decisions, unused = in_force(book, run, course.settings.assignments)
    marks = []
    for entry in run.entries:
        mark = _raw_mark(entry, book)
        _apply_overrides(mark, run, [d for d in decisions[entry.id] if isinstance(d, Override)])
        extension = next((d for d in decisions[entry.id] if isinstance(d, Extension)), None)
        _apply_deadline(mark, assignment, due, extension)
        if "" in mark.overrides:
            mark.score, mark.penalty = mark.overrides[""].score, 0.0
        elif mark.raw is not None:
            mark.penalty = round(mark.raw * assignment.late.share_lost(mark.days_late), 4)
            mark.score = round(mark.raw - mark.penalty, 4)
        marks.append(mark)
    title = assignment.title or run.assignment or course.settings.title
    return Sheet(
        course=course.settings.title,
        title=f"{title}: {', '.join(run.targets)}" if run.narrowed else title,
        partial=run.narrowed and bool(run.assignment),
        notes=unused,
        points=run.points,
        due=due,
        marks=marks,
        canvas_points=run.canvas_points,
    )


def _raw_mark(entry: Entry, book: Gradebook) -> Mark:
    mark = Mark(entry=entry, status=entry.status, notes=list(entry.notes))
    result = book.result(entry.result) if entry.result else None
    if isinstance(result, Held):
        mark.status = result.state if entry.status == "graded" else entry.status
        mark.notes.append(result.reason)
    elif result:
        mark.scores = tuple(e.score for e in result.exercises)
        mark.begun = tuple(e.status != "not_started" for e in result.exercises)
        mark.mistakes = {e.id: e.mistake for e in result.exercises if e.mistake}
        mark.notes += result.warnings
    return mark


def _apply_overrides(mark: Mark, run: Run, overrides: list[Override]) -> None:
    for override in overrides:
        target = override.exercise or ""
        if override.score is None or (target and target not in run.points):
            continue
        what = f"The override of {target or 'the whole mark'} to {number(override.score)}"
        if target:
            fits = bool(mark.scores) and override.score <= run.points[target]
        else:
            fits = override.score <= round(sum(run.points.values()), 4)
        if not fits:
            mark.notes.append(f"{what} does not fit what was graded, and is not applied.")
            continue
        mark.overrides[target] = override
        if override.work != mark.entry.work:
            mark.notes.append(f"{what} still applies, but the submission has changed since.")
    if mark.overrides:
        scores = dict(zip(run.points, mark.scores))
        scores |= {id: o.score or 0.0 for id, o in mark.overrides.items() if id}
        mark.scores = tuple(scores.values())


def _apply_deadline(
    mark: Mark, assignment: Assignment, due: datetime | None, extension: Extension | None
) -> None:
    zone = (due.tzinfo if due else None) or UTC
    unknown = "Canvas marks it late, but gives no time" if mark.entry.marked_late else ""
    try:
        mark.module_times = {m: read_time(text, zone) for m, text in mark.entry.times.items()}
    except ValueError as error:
        unknown = f"Its time is unknown: {error}"
    mark.submitted = max(mark.module_times.values(), key=datetime.timestamp, default=None)
    if due and extension and extension.until:
        until = read_time(extension.until, zone)
        # If the deadline has since moved past it, an extension must not shorten the time.
        mark.extended = until.timestamp() > due.timestamp()
        due = until if mark.extended else due
    mark.due = due
    if due and mark.submitted:
        mark.days_late = assignment.days_late(mark.submitted, due)
    elif mark.scores and not mark.submitted and (due or mark.entry.marked_late):
        mark.notes.append(f"{unknown or 'Its time is unknown'}. No penalty was applied.")
