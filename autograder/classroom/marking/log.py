"""What markers enter: a log of changes in the gradebook, and the state that it adds up to."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable
from copy import copy
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook, Row
from autograder.classroom.gradebook.people import Roll
from autograder.classroom.gradebook.records import Record, Run
from autograder.classroom.marking.parts import Answer, hand_ins
from autograder.classroom.marks.sheet import PLACES

# The key of the answer that the marker saw, by student id.
Seen = dict[str, str]
# From a student's id to their answers, by the id of the exercise or question.
Answers = Callable[[str], dict[str, Answer]]


class Edit(Struct, frozen=True, omit_defaults=True, tag=True):
    """One step of a change. A stored field is never removed, and a new one has a default."""


class Item(Edit, frozen=True):
    """Adds an item to a question's rubric, or changes it for everyone who has it."""

    question: str
    id: str
    text: str
    points: float
    removed: bool = False
    # It came from the course's rubric file, and not from the app.
    from_course: bool = False


class Score(Edit, frozen=True):
    """Marks a question, with rubric items or else with points. With neither, it is unmarked."""

    question: str
    students: Seen
    items: tuple[str, ...] = ()
    points: float | None = None


class Note(Edit, frozen=True):
    """A comment or a group's mark. A later one with its id rewords it, and adds students."""

    id: str
    about: str
    students: Seen
    text: str = ""
    # The least that the exercise is to earn.
    score: float | None = None
    # The group that it was given to.
    group: str = ""
    # The part of the answer and the line in that part, both counted from 0.
    place: tuple[int, int] | None = None


class Withdrawal(Edit, frozen=True):
    """Takes a note away from these students."""

    note: str
    students: tuple[str, ...]


class Undo(Edit, frozen=True):
    """Cancels the change in this row of the log."""

    row: int


AnyEdit = Item | Score | Note | Withdrawal | Undo
Edits = Iterable[AnyEdit]


class Change(Record, frozen=True):
    """All that one marker did at one stroke."""

    table = "marking"
    by: str
    edits: tuple[AnyEdit, ...]
    # The browser window that it came from.
    window: str = ""
    # Keeps the gradebook from taking a change for a repeat of the one before it.
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    # It was made with no assignment, perhaps on other work, so it holds only for the same answer.
    carried: bool = False


class Given(NamedTuple):
    """A student's mark for a question."""

    score: Score
    answer: str
    row: Row[Change]


def read_log(book: Gradebook, run: Run, after: int = 0) -> list[Row[Change]]:
    """Return the assignment's changes since the row `after`, oldest first."""
    return list(takewhile(lambda row: row.id > after, book.log(Change, run.ledger)))[::-1]


def carry_over(book: Gradebook, run: Run) -> None:
    """Give a new assignment the marking of its modules that was done with no assignment."""
    modules = {target.partition(".")[0] for target in run.targets}
    # What has been marked under its own name, in a trial, is newer.
    own = {_about(edit) for row in read_log(book, run) for edit in row.record.edits}
    rows = list(book.log(Change, ""))[::-1]
    undone, notes, changes = _undone(rows), set(), []
    for row in (row for row in rows if row.id not in undone):
        edits: list[AnyEdit] = []
        for edit in row.record.edits:
            if _about(edit).partition(".")[0] in modules and _about(edit) not in own:
                edits.append(edit)
                notes |= {edit.id} if isinstance(edit, Note) else set()
            elif isinstance(edit, Withdrawal) and edit.note in notes:
                edits.append(edit)
        changes += [replace(row.record, edits=tuple(edits), carried=True)] if edits else []
    book.add(run.assignment, *changes)


def _about(edit: AnyEdit) -> str:
    if isinstance(edit, Item | Score):
        return edit.question
    return edit.about if isinstance(edit, Note) else ""


def _undone(rows: list[Row[Change]]) -> set[int]:
    undone: set[int] = set()
    for row in reversed(rows):
        if row.id not in undone:
            undone.update(edit.row for edit in row.record.edits if isinstance(edit, Undo))
    return undone


class State:
    """The rubrics, marks and notes in force.

    A student goes by their present id, and a team by that of its first member.
    """

    def __init__(self, run: Run, rows: Iterable[Row[Change]], answers: Answers) -> None:
        self._run, self._roll, self._answers = run, Roll(run), answers
        self._teams = {entry.id: team for team in hand_ins(run) for entry in team}
        self.rubrics: dict[str, dict[str, Item]] = defaultdict(dict)
        # By question, then by student.
        self.given: dict[str, dict[str, Given]] = defaultdict(dict)
        self.notes: dict[str, Note] = {}
        # Each note's students as logged, so that a withdrawal reaches whom the note reached.
        self._noted: dict[str, Seen] = {}
        self.rows = list(rows)
        self.undone = _undone(self.rows)
        for row in self.rows:
            if row.id not in self.undone:
                self._apply(row)

    def then(self, rows: list[Row[Change]]) -> "State":
        """Return the state after these further changes. Only an undo needs the whole log again."""
        if any(isinstance(edit, Undo) for row in rows for edit in row.record.edits):
            return State(self._run, self.rows + rows, self._answers)
        later = copy(self)
        later.rows, later.notes = self.rows + rows, dict(self.notes)
        later._noted = dict(self._noted)
        later.rubrics = defaultdict(dict, {q: dict(v) for q, v in list(self.rubrics.items())})
        later.given = defaultdict(dict, {q: dict(v) for q, v in list(self.given.items())})
        for row in rows:
            later._apply(row)
        return later

    def _apply(self, row: Row[Change]) -> None:
        for edit in row.record.edits:
            match edit:
                case Item():
                    self.rubrics[edit.question][edit.id] = edit
                case Score():
                    for student, answer in self._today(edit, row.record).items():
                        self.given[edit.question][student] = Given(edit, answer, row)
                case Note():
                    earlier = self.notes[edit.id].students if edit.id in self.notes else {}
                    students = earlier | self._today(edit, row.record)
                    self._noted[edit.id] = self._noted.get(edit.id, {}) | edit.students
                    self.notes[edit.id] = replace(edit, students=students)
                case Withdrawal() if note := self.notes.get(edit.note):
                    seen = {id: self._noted[note.id].get(id, "") for id in edit.students}
                    gone = self._today(replace(note, students=seen), row.record)
                    students = {id: key for id, key in note.students.items() if id not in gone}
                    self.notes[note.id] = replace(note, students=students)

    def _today(self, edit: Score | Note, change: Change) -> Seen:
        """Return the teams that an entry holds for, since teams and owners can change.

        It follows the answer that the marker saw. Where that has changed, it holds for a team if
        it names most of its members.
        """
        roll = self._roll
        found: Seen = {}
        named: Seen = {}
        for id, key in edit.students.items():
            heirs = roll.heirs(id)
            near = (
                self._teams[one][0].id for one in heirs + roll.holders(id) if one in self._teams
            )
            keys = ((one, self._answers(one).get(_about(edit), Answer()).key) for one in near)
            if same := next((student for student, now in keys if now == key), None):
                found[same] = key
            elif not change.carried:
                named |= dict.fromkeys(heirs, key)
        for id, key in named.items():
            team = self._teams.get(id, [])
            if 2 * sum(entry.id in named for entry in team) > len(team):
                found.setdefault(team[0].id, key)
        return found

    def rubric(self, question: str) -> list[Item]:
        return [item for item in self.rubrics[question].values() if not item.removed]

    def items(self, question: str, student: str) -> list[Item]:
        given = self.given[question].get(student)
        return [item for item in self.rubric(question) if given and item.id in given.score.items]

    def marked(self, question: str) -> dict[str, Given]:
        """Return the marks that hold, which are those with points or an item of the rubric."""
        ids = {item.id for item in self.rubric(question)}
        return {
            student: given
            for student, given in self.given[question].items()
            if given.score.points is not None or not ids.isdisjoint(given.score.items)
        }

    def score(self, question: str, student: str, most: float) -> float | None:
        """Return the sum of the student's items, kept from 0 to `most`, or None if unmarked."""
        given, items = self.given[question].get(student), self.items(question, student)
        points = sum(item.points for item in items) if items else given and given.score.points
        return None if points is None else round(min(max(points, 0), most), PLACES)

    def notes_by_student(self) -> dict[str, list[Note]]:
        found = defaultdict(list)
        for note in self.notes.values():
            for student in note.students:
                found[student].append(note)
        return found
