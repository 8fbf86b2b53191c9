"""What markers enter: a log of changes in the gradebook."""

import secrets
from collections.abc import Iterable
from itertools import takewhile

from msgspec import Struct, field

from autograder.classroom.gradebook.database import Gradebook, LogRow
from autograder.classroom.gradebook.records import Record, Run

# The key of the answer that the marker saw, by student id.
Seen = dict[str, str]


class MarkingEdit(Struct, frozen=True, omit_defaults=True, tag=True):
    """One step of a change. A stored field is never removed, and a new one has a default."""


class Item(MarkingEdit, frozen=True):
    """Adds an item to a question's rubric, or changes it for everyone who has it."""

    question: str
    id: str
    text: str
    points: float
    removed: bool = False
    # It came from the course's rubric file, and not from the app.
    from_course: bool = False
    # What the question was worth at the time. If that changes, the item keeps its share.
    out_of: float = 0


class Score(MarkingEdit, frozen=True):
    """Marks a question, with rubric items or else with points. With neither, it is unmarked."""

    question: str
    students: Seen
    items: tuple[str, ...] = ()
    points: float | None = None
    out_of: float = 0


class Note(MarkingEdit, frozen=True):
    """A comment or a group's mark. A later one with its id rewords it, and adds students."""

    id: str
    about: str
    students: Seen
    text: str = ""
    # The least that the exercise is to earn.
    score: float | None = None
    # The group that it was given to: one of its `signs`.
    group: str = ""
    # The part of the answer and the line in that part, both counted from 0.
    place: tuple[int, int] | None = None
    out_of: float = 0
    # What it is saved for as a named mistake. See `advice.saved`.
    signatures: tuple[str, ...] = ()


class Withdrawal(MarkingEdit, frozen=True):
    """Takes a note away from these students."""

    note: str
    students: tuple[str, ...]


class Undo(MarkingEdit, frozen=True):
    """Cancels the change in this row of the log."""

    row: int


AnyEdit = Item | Score | Note | Withdrawal | Undo
Edits = Iterable[AnyEdit]


class Change(Record, frozen=True):
    """The edits that one marker made with one click or key."""

    table = "marking"
    by: str
    edits: tuple[AnyEdit, ...]
    # The browser window that it came from.
    window: str = ""
    # Keeps the gradebook from taking a change for a repeat of the one before it.
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    # Format 2 copied it from a run with no assignment, so it holds only for the same answer.
    carried: bool = False


class FirstPoints(Record, frozen=True):
    """What an exercise or a question was worth, for edits of format 2, which do not say."""

    table = "first_points"
    about: str
    points: float


class Numbering(Record, frozen=True):
    """The students whose answers take the next numbers in the app."""

    table = "numbering"
    students: tuple[str, ...]


def read_log(book: Gradebook, run: Run, after: int = 0) -> list[LogRow[Change]]:
    """Return the assignment's changes since the row `after`, oldest first."""
    return list(takewhile(lambda row: row.id > after, book.log(Change, run.ledger)))[::-1]


def about_of(edit: AnyEdit) -> str:
    if isinstance(edit, Item | Score):
        return edit.question
    return edit.about if isinstance(edit, Note) else ""


def undone_rows(rows: list[LogRow[Change]]) -> set[int]:
    undone: set[int] = set()
    for row in reversed(rows):
        if row.id not in undone:
            undone.update(edit.row for edit in row.record.edits if isinstance(edit, Undo))
    return undone
