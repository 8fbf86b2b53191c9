"""What a marker can ask for in the app. Each request is checked, and becomes edits to the log."""

import secrets
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from autograder.classroom.marking.log import Edits, Item, Note, Score, Seen, Undo, Withdrawal
from autograder.classroom.marking.state import EditTarget
from autograder.classroom.marks.sheet import count, number
from autograder.errors import InputError
from autograder.review import conflicts, saving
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


class SetMark(Action):
    question: str
    handle: str
    key: str
    items: tuple[str, ...] = ()
    points: float | None = None
    # Whether unmarked answers that are exactly the same get it too.
    twins: bool = False

    def edits(self, now: Snapshot, window: str) -> Edits:
        most, student = now.question(self.question).points, now.student(self.handle)
        students = _seen(now, self.question, {self.handle: self.key})
        if not set(self.items) <= {item.id for item in now.state.rubric(self.question)}:
            raise InputError("That item has been taken out of the rubric.")
        _check_points(self.points, most)
        for other in now.unmarked_twins(self.question, student) if self.twins else ():
            students |= now.seen(other, self.question)
        points = None if self.items else self.points
        return [Score(self.question, students, self.items, points, most)]


class SetItem(Action):
    question: str
    text: Text
    points: Points
    id: str = ""

    def edits(self, now: Snapshot, window: str) -> Edits:
        most, id = now.question(self.question).points, self.id or secrets.token_hex(4)
        return [Item(self.question, id, _words(self.text), self.points, out_of=most)]


class DeleteItem(Action):
    question: str
    id: str
    # How many answers had it, when the marker agreed to delete it.
    uses: int

    def edits(self, now: Snapshot, window: str) -> Edits:
        item = next((i for i in now.state.rubric(self.question) if i.id == self.id), None)
        if item is None:
            raise InputError("That item has been taken out of the rubric.")
        if (uses := now.uses(self.question)[self.id]) > self.uses:
            raise InputError(f"The item has now been given to {count(uses, 'answer')}.")
        return [
            replace(item, removed=True, from_course=False, out_of=now.state.points[item.question])
        ]


class AddComment(Action):
    about: str
    handle: str
    key: str
    text: Text
    place: tuple[int, int] | None = None

    def edits(self, now: Snapshot, window: str) -> Edits:
        students, most = _seen(now, self.about, {self.handle: self.key}), now.points(self.about)
        answer = now.answer(now.student(self.handle), self.about)
        if self.place and not answer.has_line(*self.place):
            raise InputError("The answer has no such line.")
        id, text = secrets.token_hex(8), _words(self.text)
        return [Note(id, self.about, students, text, place=self.place, out_of=most)]


class GiveGroup(Action):
    """Reaches the members that the page showed, and nobody who has joined since."""

    group: str
    members: Shown
    text: Text = ""
    score: float | None = None

    def edits(self, now: Snapshot, window: str) -> Edits:
        group = now.group(self.group)
        if not self.members or not set(map(now.student, self.members)) <= set(group.students):
            raise InputError("The group has changed, since the class was graded again.")
        students = _seen(now, group.exercise, self.members)
        note = Note(secrets.token_hex(8), group.exercise, students, group=group.signs[0])
        return [_worded(now, note, self.text, self.score)]


class EditNote(Action):
    """Changes a comment or a group's mark for those who have it, and for nobody new."""

    note: str
    text: Text = ""
    score: float | None = None

    def edits(self, now: Snapshot, window: str) -> Edits:
        note = _note(now, self.note)
        edited = _worded(now, note, self.text, self.score if note.group else None)
        if saving.saved_for(now, note):
            saving.check_public(now, edited)
        return [replace(edited, students={})] if edited != note else []


class SaveMistake(Action):
    group: str
    note: str

    def edits(self, now: Snapshot, window: str) -> Edits:
        note = _note(now, self.note)
        signatures = {*saving.signatures(now, now.group(self.group), note), *note.signatures}
        saving.check_public(now, note)
        return [replace(note, students={}, signatures=tuple(sorted(signatures)))]


class Confirm(Action):
    """Gives a note to answers that have joined its group, or keeps it on one that has changed."""

    note: str
    members: Shown

    def edits(self, now: Snapshot, window: str) -> Edits:
        note, removed = _note(now, self.note), now.state.removed.get(self.note, ())
        members = {h: key for h, key in self.members.items() if now.student(h) not in removed}
        if not members:
            raise InputError("It was taken from that answer. History can undo that.")
        return [replace(note, students=_seen(now, note.about, members), place=None)]


class Withdraw(Action):
    note: str
    # None for everyone who has it.
    handle: str | None = None

    def edits(self, now: Snapshot, window: str) -> Edits:
        note = _note(now, self.note)
        students = [id for id in note.students if self.handle in (None, now.handles[id])]
        if not students:
            raise InputError("That comment has been taken back already.")
        return [Withdrawal(note.id, tuple(e.id for id in students for e in now.teams[id]))]


class UndoRow(Action):
    row: int

    def edits(self, now: Snapshot, window: str) -> Edits:
        conflicts.check_undo(now, self.row)
        return [Undo(self.row)]


class UndoHere(Action):
    """Undoes this window's latest change to the answer on screen, or to its group."""

    about: str
    handle: str

    def edits(self, now: Snapshot, window: str) -> Edits:
        state, student = now.state, now.student(self.handle)
        here = {EditTarget(Score, self.about, student)} | {
            EditTarget(Note, "", note.id)
            for note in state.notes.values()
            if note.about == self.about
            if student in note.students or student in state.removed.get(note.id, ())
        }
        rubric = {EditTarget(Item, self.about, id) for id in state.rubrics[self.about]}
        for row in reversed(state.rows):
            own = row.record.window == window and not isinstance(row.record.edits[0], Undo)
            if own and row.id not in state.undone:
                if not (here | rubric).isdisjoint(state.subjects(row.record.edits)):
                    return UndoRow(row.id).edits(now, window)
                rubric = set()  # it moves other marks, so only the very last change will do
        raise InputError("This window has no change to this answer to undo. History has them all.")


AnyAction = (
    SetMark
    | SetItem
    | DeleteItem
    | AddComment
    | GiveGroup
    | EditNote
    | SaveMistake
    | Confirm
    | Withdraw
    | UndoRow
    | UndoHere
)


def _check_points(points: float | None, most: float) -> None:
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
    """Return a note as it would be logged today."""
    if (note := now.state.notes.get(id)) is None or not note.students:
        raise InputError("That comment has been taken back.")
    return replace(note, out_of=now.points(note.about))


def _worded(now: Snapshot, note: Note, text: str, score: float | None) -> Note:
    _check_points(score, most := now.points(note.about))
    words = _words(text) if text.strip() or score is None else ""
    return replace(note, text=words, score=score, out_of=most)


def _words(text: str) -> str:
    if not text.strip():
        raise InputError("Write something first.")
    return printable(text.strip(), MAX_TEXT)
