"""An assignment's marks: plain data that feeds the pages, the uploads and the totals."""

from collections import defaultdict
from datetime import datetime

from msgspec import Struct

from autograder.classroom.gradebook.records import Entry, Override, Record
from autograder.classroom.reports.excerpts import split_advice

# Enough that the figures which make up a mark add up to it exactly.
PLACES = 4


class HandQuestion(Struct, frozen=True):
    """Something that is marked by hand. Its points add to the assignment's."""

    id: str
    title: str
    points: float


class MarkerComment(Struct, frozen=True):
    """A marker's words, which the student sees."""

    text: str
    # The id of an exercise or a question; empty for the work as a whole.
    about: str = ""
    file: str | None = None
    line: int | None = None


class ByHand(Struct, frozen=True, omit_defaults=True):
    """What markers gave one student."""

    # By question id. A question that is absent is not marked yet.
    scores: dict[str, float] = {}
    # By exercise id: the mark given to a group of like answers. It can only raise a score.
    raised: dict[str, float] = {}
    # By exercise id: such a mark that no longer counts, since the answer has left its group.
    lapsed: dict[str, float] = {}
    # The questions whose mark was given to an answer that has changed since.
    outdated: tuple[str, ...] = ()
    comments: tuple[MarkerComment, ...] = ()
    # For the instructor alone.
    notes: tuple[str, ...] = ()


class Lateness(Struct, kw_only=True, omit_defaults=True):
    submitted: datetime | None = None
    module_times: dict[str, datetime] = {}
    # The student's own deadline.
    due: datetime | None = None
    extended: bool = False
    days: int = 0
    # How many of those days the term's budget paid for.
    free_days: int = 0
    # How many such days it once had, and has lost to earlier work.
    taken_days: int = 0
    # Of the mark earned, from 0 to 1.
    share_lost: float = 0.0
    # How that share was reached, in sentences for the student.
    working: str = ""


class Mark(Struct, kw_only=True, omit_defaults=True):
    """One student's mark for one assignment, with each step that led to it."""

    entry: Entry
    # graded, unmarked, excused, missing, unreadable, incomplete, unmatched, disputed or fault
    status: str
    # One for each exercise, after group marks and overrides; empty if there is no result.
    scores: tuple[float, ...] = ()
    # One for each exercise: whether it was begun.
    begun: tuple[bool, ...] = ()
    # By exercise id.
    mistakes: dict[str, str] = {}
    by_hand: ByHand = ByHand()
    # The sum of the exercises and the questions; None until all of them have a score.
    raw: float | None = None
    late: Lateness
    penalty: float = 0.0
    adjustment: float = 0.0
    # The adjustment that was entered, if 0 or full marks cut it short.
    full_adjustment: float = 0.0
    # Those in force, by exercise or question id; "" is the whole mark.
    overrides: dict[str, Override] = {}
    score: float | None = None
    # Whether the term's totals leave it out.
    excused: bool = False
    # Whether that is only because Canvas has had an EX for it.
    excused_in_lms: bool = False
    # For the instructor alone: what needs a look, and each decision in force with its date.
    notes: list[str] = []
    decisions: list[str] = []
    # Why there is no mark, where the student may be told.
    reason: str = ""
    # The grade that the LMS's export has, and whether somebody entered that by hand.
    in_lms: str = ""
    differs_in_lms: bool = False

    @property
    def counts(self) -> bool:
        """Whether it is the mark of a known student."""
        return self.score is not None and self.status != "unmatched"


class CommonMistake(Struct):
    exercise: str
    advice: str
    marks: list[Mark]


class Sheet(Struct, kw_only=True):
    """The whole class's marks for one assignment."""

    course: str
    title: str
    # Whether it is a trial on part of an assignment, whose marks must not be uploaded.
    partial: bool
    # For the instructor, about the class as a whole.
    notes: list[str]
    # By exercise id.
    points: dict[str, float]
    # By exercise id: the names of its parameters, which advice may mention.
    arguments: dict[str, list[str]] = {}
    questions: tuple[HandQuestion, ...] = ()
    due: datetime | None
    time_zone: str | None = None
    marks: list[Mark]
    canvas_points: dict[str, str]
    canvas_column: str = ""
    canvas_individual_grades: bool = False
    has_roster: bool = False
    # By exercise id: the students who agree against the solution, and how many began it.
    agreements: dict[str, tuple[list[str], int]] = {}
    # The day on which it was made final, if it was.
    final: str = ""

    @property
    def all_points(self) -> dict[str, float]:
        """The points of the exercises, then of the questions."""
        return self.points | {question.id: question.points for question in self.questions}

    @property
    def max_score(self) -> float:
        return round(sum(self.all_points.values()), PLACES)

    def scores(self) -> list[float]:
        """Return the marks of the work that was handed in, and any that were set by hand."""
        marks = (m for m in self.marks if m.counts and (m.status != "missing" or m.overrides))
        return sorted(mark.score or 0.0 for mark in marks)

    def to_look_at(self) -> dict[tuple[str, str], list[Mark]]:
        """Return the marks that have each status and note, with the graded ones last."""
        found = defaultdict(list)
        for mark in sorted(self.marks, key=lambda mark: mark.status == "graded"):
            is_settled = self.final and mark.status == "missing" and mark.counts
            for note in () if is_settled else mark.notes:
                found[mark.status, note].append(mark)
        return found

    def mistakes(self) -> list[CommonMistake]:
        """Return the named mistakes, the commonest first."""
        found: dict[tuple[str, str], list[Mark]] = defaultdict(list)
        for mark in self.marks:
            for exercise, advice in mark.mistakes.items():
                found[exercise, split_advice(advice)[0]].append(mark)
        mistakes = [CommonMistake(*pair, marks) for pair, marks in found.items()]
        return sorted(mistakes, key=lambda mistake: -len(mistake.marks))


class Final(Record, frozen=True):
    """An assignment's marks, kept whole so that no setting, test or engine can change them."""

    table = "finals"
    # None reopens the assignment.
    sheet: Sheet | None
    reason: str = ""


def number(value: float | None, places: int = PLACES) -> str:
    return "" if value is None else f"{value:.{places}f}".rstrip("0").rstrip(".")


def count(amount: int, noun: str) -> str:
    return f"{amount} {noun}{'' if amount == 1 else 's'}"
