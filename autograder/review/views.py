"""What the app's pages show, as plain data. With anonymous marking, none of it names a student."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from autograder import markup
from autograder.classroom.marking.groups import AnswerGroup
from autograder.classroom.marking.history import describe_changes
from autograder.classroom.marking.log import Note
from autograder.classroom.marking.parts import ALL, STRAY, Answer, AnswerPart
from autograder.classroom.marks.sheet import HandQuestion
from autograder.review import conflicts
from autograder.review.showing import kind, show
from autograder.review.snapshot import Snapshot

View = dict[str, Any]
_REUSED = 50
_HISTORY = 200
# The same prompt and rubric come with every answer.
_rendered = lru_cache(maxsize=1000)(markup.markdown)


def title(now: Snapshot) -> str:
    settings = now.course.settings
    assignment = settings.assignments.get(now.run.assignment)
    return (assignment and assignment.title) or now.run.assignment or settings.title


def overview(now: Snapshot) -> View:
    return {
        "title": title(now),
        "final": now.final,
        "questions": [_progress(now, question) for question in now.questions],
        "groups": len(now.groups),
        "flagged": sum(pair.flagged for pair in now.pairs),
    }


def _progress(now: Snapshot, question: HandQuestion) -> View:
    return {"id": question.id, "done": len(_done(now, question.id)), "total": len(now.teams)}


def _done(now: Snapshot, question: str) -> set[str]:
    """Return the teams whose answer is marked and has not changed since, or is overridden."""
    marked, keys = now.state.marked(question).items(), now.keys[question]
    done = {id for id, given in marked if given.answer == keys[id]}
    overridden = {id for id, own in now.overrides.items() for o in own if o.exercise == question}
    teams = (now.teams[id] for id in overridden if id in now.teams)
    return done | {team[0].id for team in teams if all(e.id in overridden for e in team)}


def next_left(now: Snapshot, id: str, after: str | None, taken: Collection[str]) -> str | None:
    """Return the next answer to mark. One that another window shows comes last."""
    done, order = _done(now, now.question(id).id), list(now.teams)
    start = order.index(after) + 1 if after else 0
    left = [s for s in order[start:] + order[:start] if s != after and s not in done]
    return next((student for student in left if student not in taken), left[0] if left else None)


def question(now: Snapshot, id: str, student: str) -> View:
    asked, state, order = now.question(id), now.state, list(now.teams)
    given, place, uses = state.given[id].get(student), order.index(student), now.uses(id)
    is_marked = given is not None and state.score(id, student) is not None
    return answer(now, id, student) | {
        "prompt": _rendered(asked.title),
        "most": asked.points,
        "rubric": [
            {"id": item.id, "points": item.points, "uses": uses[item.id], **_text(item.text)}
            for item in state.rubric(id)
        ],
        "items": [item.id for item in state.items(id, student)],
        "points": given and given.score.points,
        "marked": given and {"by": given.row.record.by, "when": given.row.added},
        "changed": given and is_marked and given.answer != now.answer(student, id).key,
        "twins": len(now.unmarked_twins(id, student)),
        "stray": Counter(map(kind, _stray(now, id, student))),
        "previous": now.handles[order[place - 1]],
        "following": now.handles[order[(place + 1) % len(order)]],
        **_progress(now, asked),
    }


def _stray(now: Snapshot, about: str, student: str) -> list[AnswerPart]:
    found = now.answer(student, about)
    stray = now.answer(student, STRAY.format(about.partition(".")[0])).parts
    return [] if found.whole else [part for part in stray if part not in found.parts]


def more(now: Snapshot, about: str, student: str) -> View:
    everything = now.answer(student, ALL.format(about.partition(".")[0])).parts
    stray = _stray(now, about, student)
    return {"stray": show(now, student, stray), "all": show(now, student, everything)}


def answer(now: Snapshot, about: str, student: str) -> View:
    found = now.answer(student, about)
    notes = [note for note in now.state.notes.values() if note.about == about and note.students]
    parts = show(now, student, found.parts)
    texts = Counter(note.text for note in reversed(notes) if note.text)
    return {
        "about": about,
        "handle": now.handles[student],
        "key": found.key,
        "label": now.label(student),
        "whole": found.whole,
        "parts": parts,
        "notes": [
            _note(now, note) | _place(note, found, parts, seen)
            for note in notes
            if (seen := note.students.get(student)) and student in now.state.holders(note)
        ],
        "overrides": [
            {"whole": not o.exercise, "score": o.score, "most": o.out_of}
            | {"reason": now.unsigned(student, o.reason), "team": len(now.teams[student]) > 1}
            for entry in now.teams[student]
            for o in now.overrides.get(entry.id, ())
            if o.exercise in (about, None)
        ],
        "reuse": [text for text, _ in texts.most_common(_REUSED)],
    }


def _place(note: Note, found: Answer, parts: list[View], seen: str) -> View:
    if seen != found.key:
        return {"old": not note.group}
    if not (note.place and found.has_line(*note.place)):
        return {"quote": None}
    part, line = note.place
    return {"place": note.place, "quote": markup.markdown(parts[part]["lines"][line].strip())}


def _text(text: str) -> View:
    return {"text": text, "html": _rendered(text)}


def _note(now: Snapshot, note: Note) -> View:
    return {
        "id": note.id,
        **_text(note.text),
        "score": note.score,
        "most": now.state.points.get(note.about),
        "place": None,
        "group": bool(note.group),
        "saved": bool(note.signatures),
        "reached": len(now.state.holders(note)),
    }


def comments(now: Snapshot) -> View:
    """List every comment and group's mark that is in force, or is saved as advice."""
    listed = []
    for note in reversed(now.state.notes.values()):
        if (holders := now.state.holders(note)) or (note.signatures and note.students):
            path = []
            if holders and note.group:
                path = ["group", now.state.group_of[holders[0], note.about].key]
            elif holders:
                page = "answer" if note.about in now.run.points else "question"
                path = [page, note.about, now.handles[holders[0]]]
            whom = now.whom(holders)
            listed.append(_note(now, note) | {"about": note.about, "whom": whom, "path": path})
    return {"notes": listed}


def groups(now: Snapshot) -> View:
    return {"groups": [_group(now, group) for group in now.groups.values()]}


def _group(now: Snapshot, group: AnswerGroup) -> View:
    keys = {student: now.answer(student, group.exercise).key for student in group.students}
    notes = []
    for note in now.state.notes.values():
        if note.group and note.about == group.exercise and note.students:
            holders = set(now.state.holders(note))
            if note.group in group.signs or not holders.isdisjoint(keys):
                settled = holders.union(now.state.removed.get(note.id, ()))
                waiting = {now.handles[s]: key for s, key in keys.items() if s not in settled}
                notes.append(_note(now, note) | {"waiting": waiting})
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
        "advice": now.unsigned(student, failure.mistake or ""),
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
            }
            for pair in now.pairs
        ]
    }


def history(now: Snapshot, before: int | None) -> View:
    rows = [row for row in now.state.rows if before is None or row.id < before]
    since = rows[-_HISTORY:][0].id if rows else 0
    said, replaced = describe_changes(rows, now.whom, since), conflicts.replaced(now.state, since)
    return {
        "more": len(rows) > _HISTORY,
        "changes": [
            {
                "row": row.id,
                "when": row.added,
                "by": row.record.by,
                "what": said[row.id],
                "undone": row.id in now.state.undone,
                "replaced": replaced.get(row.id),
                "fixed": conflicts.is_from_course(row.record.edits),
            }
            for row in reversed(rows[-_HISTORY:])
        ],
    }
