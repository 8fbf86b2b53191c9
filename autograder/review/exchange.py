"""The questions' marks as a CSV file, to fill in elsewhere and bring back."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.hand_ins.tables import possible_tables
from autograder.classroom.marking.log import AnyEdit, Change, Note, Score
from autograder.classroom.marks.sheet import PLACES, HandQuestion, count, number
from autograder.classroom.reports.export import write_csv
from autograder.course.key import digest
from autograder.errors import InputError
from autograder.review.actions import MAX_TEXT
from autograder.review.snapshot import Snapshot
from autograder.review.store import Store
from autograder.text import at_most, printable

COLUMNS: tuple[str, ...] = ("id", "question", "score", "max_score", "comment", "answer")
# These let a file that comes back be checked against what has changed since.
COLUMNS += ("was", "version", "comment_was")
_NEEDED = {"id", "question", "score"}
# How the id of an imported comment begins.
_FROM_FILE = "file "
_SHOWN_CHARACTERS = 2000
_SHOWN_PROBLEMS = 20
_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?")
# What `export.write_csv` puts before text that a spreadsheet would run.
_GUARD = re.compile(r"(^|[;\t\r\n])'(?=[ \"]*[=+@-])")


def export_marks(now: Snapshot, path: Path) -> str:
    if not now.questions:
        raise InputError("This assignment has no question that is marked by hand.")
    if path.exists() or not path.parent.is_dir():
        why = "it exists, and may hold marks" if path.exists() else "there is no such folder"
        raise InputError(f"Cannot write {path}: {why}. Choose another name.")
    write_csv(path, _rows(now))
    return f"Wrote {path}. Fill in `score` and `comment`, and bring it back with --import."


def import_marks(store: Store, book: Gradebook, path: Path) -> str:
    edits = _edits(store.now, path)
    store.add(book, Change(store.marker, tuple(edits)))
    marks = sum(isinstance(edit, Score) for edit in edits)
    return f"Took {count(marks, 'mark')} and {count(len(edits) - marks, 'comment')} from {path}."


def _rows(now: Snapshot) -> Iterator[tuple[str, ...]]:
    yield COLUMNS
    comments = {key: note.text for key, note in _imported(now).items()}
    for question in now.questions:
        for student in sorted(now.teams):
            answer = now.answer(student, question.id)
            score = number(now.state.score(question.id, student))
            text = "\n\n".join(
                part.text or f"[{part.name or part.attachment}]" for part in answer.parts
            )
            comment = comments.get((question.id, student), "")
            most, shown = number(question.points), printable(text, _SHOWN_CHARACTERS)
            yield student, question.id, score, most, comment, shown, score, answer.key, comment


def _imported(now: Snapshot) -> dict[tuple[str, str], Note]:
    """Return the comments that came from a file, by question and student."""
    notes = (note for id, note in now.state.notes.items() if id.startswith(_FROM_FILE))
    return {(note.about, student): note for note in notes for student in note.students}


def _edits(now: Snapshot, path: Path) -> list[AnyEdit]:
    """Return what a file changes. If any row cannot be used, raise an error that lists them."""
    found: list[AnyEdit] = []
    problems, reader = [], _RowReader(now)
    for line, cells in _table(path):
        try:
            found += reader.read(cells)
        except InputError as error:
            problems.append(f"row {line}: {error}")
    if problems := at_most(_SHOWN_PROBLEMS, problems):
        raise InputError("\n  ".join([f"Nothing was taken from {path}:", *problems]))
    return found


def _table(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    for reading in possible_tables(path):
        numbered = enumerate(reading, 1)
        for _, row in numbered:
            keys = [cell.strip().lower() for cell in row]
            if set(keys) >= _NEEDED:
                if twice := [key for key in COLUMNS if keys.count(key) > 1]:
                    raise InputError(f"{path} has two columns named {twice[0]}.")
                for line, row in numbered:
                    if any(cell.strip() for cell in row[len(keys) :]):
                        raise InputError(f"Row {line} of {path} has more cells than the heading.")
                    yield line, {k: _GUARD.sub(r"\1", cell).strip() for k, cell in zip(keys, row)}
                return
    raise InputError(f"{path} needs the columns id, question and score, as --export writes them.")


class _RowReader:
    def __init__(self, now: Snapshot) -> None:
        self._now, self._imported = now, _imported(now)
        # A spreadsheet turns 00123 into 123.
        self._unpadded = defaultdict(list)
        for entry in now.run.entries:
            self._unpadded[entry.id.lstrip("0")].append(entry.id)
        self._read: dict[tuple[str, str], tuple[float | None, str]] = {}

    def read(self, cells: dict[str, str]) -> Iterator[AnyEdit]:
        comment = _text(cells.get("comment", ""))
        if not (cells.get("score") or comment):
            return
        student, question = self._student(cells.get("id", "")), self._question(cells)
        score = _number(cells.get("score", ""))
        if self._read.setdefault((student, question.id), (score, comment)) != (score, comment):
            raise InputError(f"an earlier row gives {student} something else for {question.id}.")
        seen = self._now.seen(student, question.id)
        seen = {id: cells.get("version") or key for id, key in seen.items()}
        if score is not None and self._is_new_score(score, cells, student, question):
            yield Score(question.id, seen, points=score, out_of=question.points)
        note = self._imported.get((question.id, student))
        present, was = note.text if note else "", _text(cells.get("comment_was", ""))
        if comment not in ("", present, was):
            if "comment_was" in cells and present != was:
                raise InputError(
                    f"the comment to {student} became {present!r} after the export. "
                    "Put that under `comment_was` to replace it, or clear the comment to keep it."
                )
            # The browser gets the id, so it does not show whose comment it is.
            id = note.id if note else _FROM_FILE + digest([question.id, student])[:16]
            yield Note(id, question.id, seen, comment, out_of=question.points)

    def _is_new_score(
        self, score: float, cells: dict[str, str], student: str, question: HandQuestion
    ) -> bool:
        present, was = self._now.state.score(question.id, student), _number(cells.get("was", ""))
        if score == was:
            return False
        most = number(question.points)
        if (then := number(_number(cells.get("max_score", "")))) not in ("", most):
            raise InputError(
                f"{question.id} is now out of {most}, and not {then}. Give the score out of that, "
                "and put it under `max_score`."
            )
        if score > question.points:
            raise InputError(f"{cells['score']} is more than the {most} points.")
        if "was" in cells and present not in (score, was):
            raise InputError(
                f"the mark of {student} became {number(present) or 'blank'} after the export. "
                "Put that under `was` to replace it, or clear the score to keep it."
            )
        return score != present

    def _student(self, id: str) -> str:
        padded = self._unpadded.get(id, []) if id.isdigit() else []
        owner = self._now.state.index.owner(id) or (padded[0] if len(padded) == 1 else None)
        if owner not in self._now.state.team_of:
            raise InputError(f"{id} has no work." if owner else f"nobody has the id {id!r}.")
        return self._now.state.team_of[owner]

    def _question(self, cells: dict[str, str]) -> HandQuestion:
        asked, name = self._now.questions, cells.get("question", "").lower()
        found = [q for q in asked if name in (q.id.lower(), q.id.lower().partition(".")[2])]
        if len(found) != 1:
            raise InputError(f"{name!r} is not one of {', '.join(q.id for q in asked)}.")
        return found[0]


def _text(cell: str) -> str:
    return printable("\n".join(cell.splitlines()), MAX_TEXT)


def _number(text: str) -> float | None:
    if text and not _NUMBER.fullmatch(text):
        raise InputError(f"{text!r} is not a mark. Write a number from 0 up, such as 1.5.")
    return round(float(text.replace(",", ".")), PLACES) if text else None
