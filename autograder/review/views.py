"""What the app's pages show, as plain data. With anonymous marking, none of it names a student."""

from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Any

from autograder.classroom.marking.documents import PICTURES
from autograder.classroom.marking.groups import Group
from autograder.classroom.marking.log import AnyEdit, Item, Note, Score, Undo, Withdrawal
from autograder.classroom.marks.sheet import Question, count, number
from autograder.review.actions import unmarked_twins
from autograder.review.snapshot import Snapshot

View = dict[str, Any]
_REUSED = 50
_HISTORY = 200


def overview(now: Snapshot) -> View:
    settings = now.course.settings
    assignment = settings.assignments.get(now.run.assignment)
    return {
        "title": (assignment and assignment.title) or now.run.assignment or settings.title,
        "revision": [id(now.run), len(now.state.rows)],
        "questions": [_progress(now, question) for question in now.questions],
        "groups": len(now.groups),
        "flagged": sum(pair.flagged for pair in now.pairs),
    }


def _progress(now: Snapshot, question: Question) -> View:
    return {"id": question.id, "done": len(_done(now, question.id)), "total": len(now.teams)}


def _done(now: Snapshot, question: str) -> set[str]:
    """Return the students whose answer is marked, and has not changed since."""
    marked = now.state.marked(question).items()
    return {id for id, given in marked if given.answer == now.answer(id, question).key}


def next_left(now: Snapshot, id: str, after: str | None, taken: Collection[str]) -> str | None:
    """Return the next answer to mark. One that another window shows comes last."""
    done, order = _done(now, now.question(id).id), list(now.teams)
    start = order.index(after) + 1 if after else 0
    left = [s for s in order[start:] + order[:start] if s != after and s not in done]
    return next((student for student in left if student not in taken), left[0] if left else None)


def question(now: Snapshot, id: str, student: str) -> View:
    asked, state, order = now.question(id), now.state, list(now.teams)
    given, place = state.given[id].get(student), order.index(student)
    uses = Counter(item for other in state.given[id].values() for item in other.score.items)
    score = state.score(id, student, asked.points)
    return answer(now, id, student) | {
        "prompt": asked.title,
        "most": asked.points,
        "rubric": [
            {"id": item.id, "text": item.text, "points": item.points, "uses": uses[item.id]}
            for item in state.rubric(id)
        ],
        "items": [item.id for item in state.items(id, student)],
        "points": given and given.score.points,
        "version": given.row.id if given else 0,
        "marked": given and {"by": given.row.record.by, "when": given.row.added},
        "changed": given and score is not None and given.answer != now.answer(student, id).key,
        "twins": len(unmarked_twins(now, id, student)),
        "previous": now.handles[order[place - 1]],
        "following": now.handles[order[(place + 1) % len(order)]],
        **_progress(now, asked),
    }


def answer(now: Snapshot, about: str, student: str) -> View:
    found = now.answer(student, about)
    notes = [note for note in now.state.notes.values() if note.about == about and note.students]
    texts = Counter(note.text for note in reversed(notes) if note.text)
    return {
        "about": about,
        "handle": now.handles[student],
        "key": found.key,
        "label": now.label(student),
        "whole": found.whole,
        "parts": [
            {
                "lines": now.unsigned(student, part.text).split("\n"),
                "first": part.line if part.file else None,
                "attachment": part.attachment,
                "picture": PurePosixPath(part.attachment).suffix in PICTURES,
            }
            for part in found.parts
        ],
        "notes": [
            _note(note) | ({"old": True, "place": None} if seen != found.key else {})
            for note in notes
            if (seen := note.students.get(student))
        ],
        "reuse": [text for text, _ in texts.most_common(_REUSED)],
    }


def _note(note: Note) -> View:
    return {
        "id": note.id,
        "text": note.text,
        "score": note.score,
        "place": note.place,
        "group": bool(note.group),
        "reached": len(note.students),
    }


def groups(now: Snapshot) -> View:
    return {"groups": [_group(now, group) for group in now.groups.values()]}


def _group(now: Snapshot, group: Group) -> View:
    keys = {student: now.answer(student, group.exercise).key for student in group.students}
    notes = []
    for note in now.state.notes.values():
        if note.group and note.about == group.exercise and note.students:
            has = {student for student, key in keys.items() if note.students.get(student) == key}
            # New tests give a group a new key, so it is also known by its members.
            if note.group == group.key or 2 * len(has) > len(note.students):
                waiting = {now.handles[s]: key for s, key in keys.items() if s not in has}
                notes.append(_note(note) | {"waiting": waiting})
    return {
        "key": group.key,
        "exercise": group.exercise,
        "number": group.number,
        "size": len(group.students),
        "summary": group.summary,
        "notes": notes,
    }


def group(now: Snapshot, key: str, student: str | None) -> View:
    found, keys = now.group(key), list(now.groups)
    student = student if student and student in found.students else found.students[0]
    failure = now.failures[student, found.exercise]
    members = [[now.handles[s], now.answer(s, found.exercise).key] for s in found.students]
    return _group(now, found) | {
        "answer": answer(now, found.exercise, student),
        "members": members,
        "most": now.run.points[found.exercise],
        "earned": failure.score,
        "advice": failure.mistake,
        "line": failure.line,
        "failure": now.unsigned(student, "\n".join([failure.feedback, failure.detail or ""])),
        "previous": keys[keys.index(key) - 1],
        "following": keys[(keys.index(key) + 1) % len(keys)],
    }


def pairs(now: Snapshot) -> View:
    return {
        "pairs": [
            {
                "labels": [now.label(pair.first), now.label(pair.second)],
                "handles": [now.handles[pair.first], now.handles[pair.second]],
                "score": pair.score,
                "flagged": pair.flagged,
                # Below the heading.
                "row": row,
            }
            for row, pair in enumerate(now.pairs, 2)
        ]
    }


def history(now: Snapshot, before: int | None) -> View:
    rows = [row for row in now.state.rows if before is None or row.id < before]
    return {
        "more": len(rows) > _HISTORY,
        "changes": [
            {
                "row": row.id,
                "when": row.added,
                "by": row.record.by,
                "what": describe(now, row.record.edits),
                "undone": row.id in now.state.undone,
            }
            for row in reversed(rows[-_HISTORY:])
        ],
    }


def describe(now: Snapshot, edits: tuple[AnyEdit, ...]) -> str:
    def whom(students: Collection[str]) -> str:
        known = [student for student in students if student in now.teams]
        return now.label(known[0]) if len(known) == 1 else count(len(known), "answer")

    more = f", and {count(len(edits) - 1, 'other edit')}" if len(edits) > 1 else ""
    match edits[0]:
        case Item(question, _, text, points, removed):
            return f"{question}: {'removed' if removed else 'set'} “{text}” ({points:+g}){more}"
        case Score(question, students, items, given):
            rubric = now.state.rubrics[question]
            mark = ", ".join(f"“{rubric[id].text}”" for id in items if id in rubric)
            return f"{question}: {mark or number(given) or 'no mark'} for {whom(students)}{more}"
        case Note(_, about, students, text, score):
            gave = [f"“{text}”"] * bool(text) + [f"at least {number(score)}"] * (score is not None)
            return f"{about}: {' and '.join(gave)} for {whom(students)}{more}"
        case Withdrawal(_, ids):
            return f"Took a comment or a group's mark from {whom(ids)}{more}"
        case Undo(row):
            undone = next(other.record.edits for other in now.state.rows if other.id == row)
            inner = f"change {row}" if isinstance(undone[0], Undo) else describe(now, undone)
            return f"Undid {inner}"
