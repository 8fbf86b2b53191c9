"""The rubrics, marks and notes that the markers' log adds up to."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook, LogRow
from autograder.classroom.gradebook.people import StudentIndex
from autograder.classroom.gradebook.records import Run
from autograder.classroom.marking import findings
from autograder.classroom.marking.log import (
    Change,
    Edits,
    FirstPoints,
    Item,
    Note,
    Score,
    Seen,
    Undo,
    Withdrawal,
    about_of,
    read_log,
    undone_rows,
)
from autograder.classroom.marking.parts import Answer, hand_ins, load_answers
from autograder.classroom.marks.sheet import PLACES

E = TypeVar("E", Item, Score, Note)
_NONE = Answer()


class EditTarget(NamedTuple):
    """What an edit sets: a question's item, a student's mark for a question, or a note."""

    kind: type
    question: str
    id: str


class GivenMark(NamedTuple):
    """A student's mark for a question."""

    score: Score
    answer: str
    row: LogRow[Change]


class MarkingState:
    """The rubrics, marks and comments now in force, scaled to today's `points`.

    A team goes by the present id of its first member.

    It reads answers from the gradebook as they are needed, so that must stay open meanwhile.
    """

    def __init__(self, book: Gradebook, run: Run, points: dict[str, float]) -> None:
        self.points, self.index = points, StudentIndex(run)
        self._teams = {entry.id: team for team in hand_ins(run) for entry in team}
        # The id that each student's team goes by.
        self.team_of = {id: team[0].id for id, team in self._teams.items()}
        self.answers = cache(lambda id: load_answers(book, self._teams[id][0]))
        rows = read_log(book, run)
        self._first_points = _first_points(book, run, rows, points)
        self.group_of = {
            (student, group.exercise): group
            for group in findings.groups(book, run)
            for student in group.students
        }
        self._replay(rows)

    def _replay(self, rows: list[LogRow[Change]]) -> None:
        self.rows, self.undone = rows, undone_rows(rows)
        self.rubrics: dict[str, dict[str, Item]] = defaultdict(dict)
        # By question, then by student.
        self.given: dict[str, dict[str, GivenMark]] = defaultdict(dict)
        self.notes: dict[str, Note] = {}
        # Each note's students as logged, so that a withdrawal reaches whom the note reached.
        self._noted: dict[str, Seen] = {}
        # By note: those who had it, until it was taken from them.
        self.removed: dict[str, frozenset[str]] = {}
        for row in rows:
            if row.id not in self.undone:
                self._apply(row)

    def then(self, rows: list[LogRow[Change]]) -> "MarkingState":
        """Return the state after these further changes. Only an undo needs the whole log again."""
        later = copy(self)
        if any(isinstance(edit, Undo) for row in rows for edit in row.record.edits):
            later._replay(self.rows + rows)
            return later
        later.rows, later.notes = self.rows + rows, dict(self.notes)
        later._noted, later.removed = dict(self._noted), dict(self.removed)
        later.rubrics = defaultdict(dict, {q: dict(v) for q, v in list(self.rubrics.items())})
        later.given = defaultdict(dict, {q: dict(v) for q, v in list(self.given.items())})
        for row in rows:
            later._apply(row)
        return later

    def after(self, edits: Edits) -> "MarkingState":
        """Return the state that these edits would lead to."""
        return self.then([LogRow(0, "", "", Change("", tuple(edits)))])

    def _apply(self, row: LogRow[Change]) -> None:
        for edit in row.record.edits:
            match edit:
                case Item():
                    self.rubrics[edit.question][edit.id] = self._rescaled(edit, "points")
                case Score():
                    score = self._rescaled(edit, "points")
                    for student, answer in self._today(edit, row.record).items():
                        self.given[edit.question][student] = GivenMark(score, answer, row)
                case Note():
                    earlier = self.notes[edit.id].students if edit.id in self.notes else {}
                    students = earlier | self._today(edit, row.record)
                    self._noted[edit.id] = self._noted.get(edit.id, {}) | edit.students
                    self.notes[edit.id] = replace(self._rescaled(edit, "score"), students=students)
                case Withdrawal() if note := self.notes.get(edit.note):
                    seen = {id: self._noted[note.id].get(id, "") for id in edit.students}
                    gone = self._today(replace(note, students=seen), row.record)
                    students = {id: key for id, key in note.students.items() if id not in gone}
                    self.notes[note.id] = replace(note, students=students)
                    self.removed[note.id] = self.removed.get(note.id, frozenset()).union(gone)

    def _rescaled(self, edit: E, field: str) -> E:
        """Return an edit with the same share of today's points. `out_of` stays what it was."""
        about, value = about_of(edit), getattr(edit, field)
        then, now = edit.out_of or self._first_points.get(about, 0), self.points.get(about, 0)
        if value is not None and then and now and then != now:
            value = value * now / then
        return replace(edit, out_of=then, **{field: value})

    def answer(self, student: str, about: str) -> Answer:
        return self.answers(student).get(about, _NONE)

    def _today(self, edit: Score | Note, change: Change) -> Seen:
        """Return the teams that an edit applies to now, since teams and owners can change.

        It follows the answer that the marker saw. Where that has changed, it holds only for a team
        in which it names everyone: nobody has read the work of a team with a new member.
        """
        found: Seen = {}
        named: Seen = {}
        for id, key in edit.students.items():
            current_ids = self.index.current_ids(id)
            near = filter(None, map(self.team_of.get, current_ids + self.index.holders(id)))
            keys = ((one, self.answer(one, about_of(edit)).key) for one in near)
            if same := next((student for student, now in keys if now == key), None):
                found[same] = key
            elif not change.carried:
                named |= dict.fromkeys(current_ids, key)
        for id, key in named.items():
            team = self._teams.get(id, [])
            if team and all(entry.id in named for entry in team):
                found.setdefault(team[0].id, key)
        return found

    def rubric(self, question: str) -> list[Item]:
        return [item for item in self.rubrics[question].values() if not item.removed]

    def items(self, question: str, student: str) -> list[Item]:
        given = self.given[question].get(student)
        return [item for item in self.rubric(question) if given and item.id in given.score.items]

    def marked(self, question: str) -> dict[str, GivenMark]:
        """Return the marks that hold, which are those with points or an item of the rubric."""
        ids = {item.id for item in self.rubric(question)}
        return {
            student: given
            for student, given in self.given[question].items()
            if given.score.points is not None or not ids.isdisjoint(given.score.items)
        }

    def score(self, question: str, student: str) -> float | None:
        """Return the sum of the student's items, kept within the points, or None if unmarked."""
        given, items = self.given[question].get(student), self.items(question, student)
        points = sum(item.points for item in items) if items else given and given.score.points
        return None if points is None else round(min(max(points, 0), self.points[question]), PLACES)

    def holders(self, note: Note) -> list[str]:
        """Return those for whom a note is in force. A group's lapses when the answer leaves it."""

        def is_in_group(student: str) -> bool:
            group = self.group_of.get((student, note.about))
            is_same = note.students[student] == self.answer(student, note.about).key
            return group is not None and (is_same or note.group in group.signs)

        students = note.students if note.about in self.points else ()
        return [student for student in students if not note.group or is_in_group(student)]

    def subjects(self, edits: Edits) -> Iterator[EditTarget]:
        for edit in edits:
            match edit:
                case Item():
                    yield EditTarget(Item, edit.question, edit.id)
                case Score():
                    students = self._today(edit, Change("", ()))
                    yield from (EditTarget(Score, edit.question, id) for id in students)
                case Note(id=id) | Withdrawal(note=id):
                    yield EditTarget(Note, "", id)
                case Undo():
                    undone = next(row for row in reversed(self.rows) if row.id == edit.row)
                    yield from self.subjects(undone.record.edits)


def _first_points(
    book: Gradebook, run: Run, rows: list[LogRow[Change]], points: dict[str, float]
) -> dict[str, float]:
    """Return what each question was worth when first read, for edits that do not say."""
    known = {row.record.about: row.record.points for row in book.log(FirstPoints, run.ledger)}
    edits = (e for row in rows for e in row.record.edits if isinstance(e, Item | Score | Note))
    unsaid = {about_of(edit) for edit in edits if not edit.out_of} & points.keys() - known.keys()
    if unsaid:
        book.add(run.ledger, *(FirstPoints(id, points[id]) for id in sorted(unsaid)))
    return points | known
