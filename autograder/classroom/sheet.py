"""A class's marks: plain data that feeds the pages and the exports."""

from collections import defaultdict
from datetime import datetime

from msgspec import Struct

from autograder.classroom.gradebook import Entry, Override


class Mark(Struct, kw_only=True):
    entry: Entry
    # graded, missing, unreadable, incomplete, unmatched, disputed or fault
    status: str
    # One for each exercise, with overrides; empty if there is no result.
    scores: tuple[float, ...] = ()
    # One for each exercise: whether it was begun.
    begun: tuple[bool, ...] = ()
    # By exercise id.
    mistakes: dict[str, str] = {}
    submitted: datetime | None = None
    module_times: dict[str, datetime] = {}
    due: datetime | None = None
    extended: bool = False
    days_late: int = 0
    penalty: float = 0.0
    # Those in force, by exercise id; "" is the whole mark.
    overrides: dict[str, Override] = {}
    score: float | None = None
    # For the instructor alone.
    notes: list[str] = []

    @property
    def raw(self) -> float | None:
        return round(sum(self.scores), 4) if self.scores else None

    @property
    def counts(self) -> bool:
        """Whether it is the mark of a known student."""
        return self.score is not None and self.status != "unmatched"


class Mistake(Struct):
    exercise: str
    advice: str
    marks: list[Mark]


class Sheet(Struct, kw_only=True):
    course: str
    title: str
    # Whether --only took the place of a named assignment's modules.
    partial: bool
    # For the instructor, about the class as a whole.
    notes: list[str]
    # By exercise id.
    points: dict[str, float]
    due: datetime | None
    marks: list[Mark]
    canvas_points: dict[str, str]

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 4)

    def scores(self) -> list[float]:
        return sorted(m.score for m in self.marks if m.counts and m.score is not None)

    def mistakes(self) -> list[Mistake]:
        """The commonest first."""
        found: dict[tuple[str, str], list[Mark]] = defaultdict(list)
        for mark in self.marks:
            for pair in mark.mistakes.items():
                found[pair].append(mark)
        mistakes = [Mistake(*pair, marks) for pair, marks in found.items()]
        return sorted(mistakes, key=lambda mistake: -len(mistake.marks))


def number(value: float | None, places: int = 2) -> str:
    return "" if value is None else f"{value:.{places}f}".rstrip("0").rstrip(".")


def median(ordered: list[float]) -> float:
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
