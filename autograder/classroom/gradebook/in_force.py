"""Which of the instructor's decisions hold for a run, and which go unused."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook, Row
from autograder.classroom.gradebook.people import Roll
from autograder.classroom.gradebook.records import (
    Adjustment,
    Decision,
    Excusal,
    Extension,
    Override,
    Run,
    Time,
)

KINDS: tuple[type[Decision], ...] = (Override, Adjustment, Extension, Time, Excusal)
D = TypeVar("D", bound=Decision)


class Decisions(list[Row[Any]]):
    """Those in force for one student."""

    def __init__(self) -> None:
        # The kinds of which the latest was a withdrawal.
        self.withdrawn: set[type[Decision]] = set()

    def all(self, kind: type[D]) -> list[D]:
        return [row.record for row in self if isinstance(row.record, kind)]

    def one(self, kind: type[D]) -> D | None:
        return next(iter(self.all(kind)), None)


class _Subject(NamedTuple):
    """What a decision is about. A later one on the same subject replaces it."""

    assignment: str
    student: str
    what: str
    # Only for a whole mark, which means nothing once other things are graded.
    targets: tuple[str, ...]


def in_force(
    book: Gradebook, run: Run, assignments: Collection[str]
) -> tuple[dict[str, Decisions], list[str]]:
    """Return each student's decisions, and a note on each that seems meant but is unused."""
    roll = Roll(run)
    latest: dict[_Subject, Row[Any]] = {}
    for row in (row for kind in KINDS for row in book.log(kind)):
        if not run.assignment and not bears_on(row, run.targets):
            continue
        for student in roll.heirs(row.record.student) or [row.record.student]:
            latest.setdefault(_subject(row.assignment, student, row.record), row)

    held = {entry.id: Decisions() for entry in run.entries}
    notes = []
    for subject, row in latest.items():
        here = subject._replace(assignment=run.assignment, targets=subject.targets and run.targets)
        own = held.get(subject.student) if subject == here else None
        if row.record.value is None:
            if own is not None:
                own.withdrawn.add(type(row.record))
        elif own is not None:
            own.append(row)
        elif subject == here or here not in latest:
            # Another assignment keeps its decisions, unless the settings lack it or it had no name.
            elsewhere = subject.assignment != run.assignment and subject.assignment in assignments
            if not elsewhere and modules_of(row.record.targets) & modules_of(run.targets):
                why = _why_unused(subject, here)
                notes.append(f"{subject.student}: {subject.what} is not applied, since {why}.")
    _add_old_points(held.values(), book, run)
    return held, notes


def bears_on(row: Row[Any], targets: Collection[str]) -> bool:
    """With no assignment to go by, an entry is for any work that overlaps what it was made for."""
    if row.assignment or not (made_for := set(row.record.targets)):
        return True
    return bool(made_for & {*targets, *modules_of(targets)} or modules_of(made_for) & {*targets})


def _add_old_points(held: Iterable[Decisions], book: Gradebook, run: Run) -> None:
    """An override of format 1 was out of the points in the last run of that format."""
    old = [
        (decisions, place)
        for decisions in held
        for place, row in enumerate(decisions)
        if isinstance(row.record, Override) and row.record.out_of is None
    ]
    runs = (row.record for row in book.log(Run, run.key) if not row.record.tools)
    points = next(runs, run).points if old else {}
    for decisions, place in old:
        row = decisions[place]
        out_of = points.get(row.record.exercise) if row.record.exercise else sum(points.values())
        decisions[place] = row._replace(record=replace(row.record, out_of=out_of))


def _subject(assignment: str, student: str, decision: Decision) -> _Subject:
    if not isinstance(decision, Override):
        return _Subject(assignment, student, f"the {decision.what}", ())
    if decision.exercise:
        return _Subject(assignment, student, f"the override of {decision.exercise}", ())
    return _Subject(assignment, student, "the override of the whole mark", decision.targets)


def modules_of(targets: Iterable[str]) -> set[str]:
    return {target.partition(".")[0] for target in targets}


def _why_unused(subject: _Subject, here: _Subject) -> str:
    if subject == here:
        return "nobody has that id now"
    if subject.assignment == here.assignment:
        return f"it was made for {', '.join(subject.targets)}"
    if subject.assignment:
        return f"it was made for the assignment {subject.assignment}, which the settings lack"
    return "it was made with no assignment"
