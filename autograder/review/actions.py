"""What a marker can ask for in the app. Each request is checked, and becomes edits to the log."""

import secrets
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from autograder.classroom.marking import log
from autograder.classroom.marking.log import Edits, Item, Note, Score, Seen
from autograder.classroom.marks.sheet import number
from autograder.errors import InputError
from autograder.review.rubrics import Points
from autograder.review.snapshot import Snapshot
from autograder.text import printable

MAX_TEXT = 4000
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
# The key of the answer that the page showed, by handle.
Shown = dict[str, str]


class Action(Struct, tag_field="action", tag=True, forbid_unknown_fields=True):
    def edits(self, now: Snapshot, window: str) -> Edits:
        raise NotImplementedError


class Mark(Action):
    question: str
    handle: str
    key: str
    # The row of the log that held the answer's mark when the page showed it.
    version: int
    items: tuple[str, ...] = ()
    points: float | None = None
    # Whether unmarked answers that are exactly the same get it too.
    twins: bool = False

    def edits(self, now: Snapshot, window: str) -> Edits:
        most, student = now.question(self.question).points, now.student(self.handle)
        students = _seen(now, self.question, {self.handle: self.key})
        given = now.state.given[self.question].get(student)
        if given and given.row.id != self.version and given.row.record.window != window:
            raise InputError(f"{given.row.record.by} has just marked it in another window.")
        if not set(self.items) <= {item.id for item in now.state.rubric(self.question)}:
            raise InputError("That item has been taken out of the rubric.")
        check_points(self.points, most)
        for other in unmarked_twins(now, self.question, student) if self.twins else ():
            students |= now.seen(other, self.question)
        return [Score(self.question, students, self.items, None if self.items else self.points)]


class SetItem(Action):
    question: str
    text: Text
    points: Points
    id: str = ""
    removed: bool = False

    def edits(self, now: Snapshot, window: str) -> Edits:
        now.question(self.question)
        id = self.id or secrets.token_hex(4)
        return [Item(self.question, id, _words(self.text), self.points, self.removed)]


class Comment(Action):
    about: str
    handle: str
    key: str
    text: Text
    place: tuple[int, int] | None = None

    def edits(self, now: Snapshot, window: str) -> Edits:
        students = _seen(now, self.about, {self.handle: self.key})
        parts = now.answer(now.student(self.handle), self.about).parts
        part, line = self.place or (0, 0)
        if not (0 <= part < len(parts) and 0 <= line <= parts[part].text.count("\n")):
            raise InputError("The answer has no such line.")
        id = secrets.token_hex(8)
        return [Note(id, self.about, students, _words(self.text), place=self.place)]


class GiveGroup(Action):
    """Reaches the members that the page showed, and nobody who has joined since."""

    group: str
    members: Shown
    text: Text = ""
    score: float | None = None
    # Of an earlier note, to reword it.
    id: str = ""

    def edits(self, now: Snapshot, window: str) -> Edits:
        group = now.group(self.group)
        if not set(map(now.student, self.members)) <= set(group.students):
            raise InputError("The group has changed, since the class was graded again.")
        if self.id and _note(now, self.id).about != group.exercise:
            raise InputError("That comment is about another exercise.")
        check_points(self.score, now.run.points[group.exercise])
        text = _words(self.text) if self.text.strip() or self.score is None else ""
        students = _seen(now, group.exercise, self.members)
        id = self.id or secrets.token_hex(8)
        return [Note(id, group.exercise, students, text, self.score, group.key)]


class Confirm(Action):
    """Gives a note to answers that have joined its group, or keeps it on ones that changed."""

    note: str
    members: Shown

    def edits(self, now: Snapshot, window: str) -> Edits:
        note = _note(now, self.note)
        return [replace(note, students=_seen(now, note.about, self.members), place=None)]


class Withdraw(Action):
    note: str
    # None for everyone who has it.
    handle: str | None = None

    def edits(self, now: Snapshot, window: str) -> Edits:
        note = _note(now, self.note)
        students = [now.student(self.handle)] if self.handle else note.students
        return [log.Withdrawal(note.id, tuple(e.id for id in students for e in now.teams[id]))]


class Undo(Action):
    # None for this window's latest change.
    row: int | None = None

    def edits(self, now: Snapshot, window: str) -> Edits:
        for row in reversed(now.state.rows):
            own = row.record.window == window and not isinstance(row.record.edits[0], log.Undo)
            if row.id not in now.state.undone and (row.id == self.row if self.row else own):
                return [log.Undo(row.id)]
        raise InputError("There is nothing to undo.")


AnyAction = Mark | SetItem | Comment | GiveGroup | Confirm | Withdraw | Undo


def unmarked_twins(now: Snapshot, question: str, student: str) -> list[str]:
    key, others = now.answer(student, question).key, now.teams.keys() - now.state.marked(question)
    return [id for id in sorted(others - {student}) if now.answer(id, question).key == key]


def check_points(points: float | None, most: float) -> None:
    if points is not None and not 0 <= points <= most:
        raise InputError(f"The mark must be from 0 to {number(most)}.")


def _seen(now: Snapshot, about: str, shown: Shown) -> Seen:
    students: Seen = {}
    for handle, key in shown.items():
        if now.answer(student := now.student(handle), about).key != key:
            raise InputError("The answer has changed since it was shown. Read it again.")
        students |= now.seen(student, about)
    return students


def _note(now: Snapshot, id: str) -> Note:
    if id not in now.state.notes:
        raise InputError("That comment has been undone.")
    return now.state.notes[id]


def _words(text: str) -> str:
    if not text.strip():
        raise InputError("Write something first.")
    return printable(text.strip(), MAX_TEXT)
