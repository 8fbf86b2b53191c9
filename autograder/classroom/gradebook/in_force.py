"""Which of the instructor's decisions hold for a run, and which go unused."""

from typing import Any, TypeVar

from autograder.classroom.gradebook.database import Gradebook, LogRow
from autograder.classroom.gradebook.people import StudentIndex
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


class Decisions(list[LogRow[Any]]):
    """The instructor's decisions that apply to one student."""

    def __init__(self) -> None:
        # The kinds of which the latest was a withdrawal.
        self.withdrawn: set[type[Decision]] = set()

    def all(self, kind: type[D]) -> list[D]:
        return [row.record for row in self if isinstance(row.record, kind)]

    def one(self, kind: type[D]) -> D | None:
        return next(iter(self.all(kind)), None)


def in_force(book: Gradebook, run: Run) -> tuple[dict[str, Decisions], list[str]]:
    """Return each student's decisions, and a note on each decision that is not applied."""
    index, everything = StudentIndex(run), frozenset(run.targets)
    # A later decision replaces one of its kind about the same student and the same work.
    latest: dict[tuple[str, type[Decision], frozenset[str]], LogRow[Any]] = {}
    for kind in KINDS:
        for row in book.log(kind, run.ledger):
            work = everything
            if isinstance(record := row.record, Override):
                work = frozenset(
                    [f"{record.exercise} alone"] if record.exercise else record.targets
                )
            for student in index.current_ids(record.student) or [record.student]:
                latest.setdefault((student, kind, work), row)

    held = {entry.id: Decisions() for entry in run.entries}
    notes = []
    for (student, kind, work), row in latest.items():
        record, is_here = row.record, work == everything or row.record.exercise
        if is_here and student in held:
            if record.value is None:
                held[student].withdrawn.add(kind)
            else:
                held[student].append(row)
        elif record.value and (is_here or (student, kind, everything) not in latest):
            what = kind.what
            if kind is Override:
                what += f" of {record.exercise or 'the whole mark'}"
            made_for = ", ".join(sorted(work))
            why = "nobody has that id now" if is_here else f"it was made for {made_for}"
            notes.append(f"{student}: the {what} is not applied, since {why}.")
    return held, notes
