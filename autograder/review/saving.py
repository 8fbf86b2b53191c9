"""Saving a group's comment in the course, as a named mistake."""

import re
import threading
from collections import Counter

import msgspec

from autograder.classroom.marking.groups import Group
from autograder.classroom.marking.parts import squeezed
from autograder.classroom.marks.sheet import count
from autograder.course import files
from autograder.errors import InputError
from autograder.feedback.saved import Saved, read_saved
from autograder.review.snapshot import Snapshot

_turn = threading.Lock()
# Three or more values in a row, or one long decimal, in text without spaces.
_VALUES = re.compile(r"(?:-?\d[\d.]*,){2,}-?\d+(?:\.\d+)?|\d\.\d{4,}")
# A shorter line could be anybody's.
_OWN_LINE = 20


def save(now: Snapshot, group_key: str, note_id: str) -> str:
    """Save a comment for what its receivers do on the probes, and say how many that covers."""
    group, note = now.group(group_key), now.state.notes.get(note_id)
    if note is None or not note.text or note.about != group.exercise:
        raise InputError("That comment has been undone.")
    signatures = {
        student: result.behaviour.public
        for (student, exercise), result in now.failures.items()
        if exercise == group.exercise and result.behaviour
    }
    members = {s for s in group.students if note.students.get(s) == now.answer(s, note.about).key}
    # Where the probes cannot tell these answers from others, the advice could be untrue.
    others = {
        signature
        for student, signature in signatures.items()
        if student not in group.students and student not in note.students
    }
    known = {signatures[student] for student in members} - others - {""}
    if not known:
        raise InputError(
            "The public probes do not tell these answers from right ones, or from another group's. "
            "Add a probe that shows the mistake, run `verify --fix`, and grade again."
        )
    if private := _private_part(now, group, note.text):
        raise InputError(f"The comment {private}, and saved advice is public. Reword it.")
    module, _, name = group.exercise.partition(".")
    path = now.course.path(files.ADVICE, module)
    with _turn:
        saved = read_saved(path)
        entries = saved.exercises.setdefault(name, [])
        known.update(*(entry.signatures for entry in entries if entry.advice == note.text))
        for entry in entries:
            entry.signatures = [
                signature for signature in entry.signatures if signature not in known
            ]
        entries[:] = [*(e for e in entries if e.signatures), Saved(note.text, sorted(known))]
        path.parent.mkdir(exist_ok=True)
        draft = path.with_name(f".{path.name}")
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(saved)) + b"\n")
        draft.replace(path)
    covered = sum(signatures[student] in known for student in members)
    return (
        f"Saved in {path.relative_to(now.course.root)}. It recognises {covered} of these "
        f"{count(len(members), 'answer')}. Commit it, and release again to send it to students."
    )


def _private_part(now: Snapshot, group: Group, comment: str) -> str:
    """Say what a comment takes from the class or from a hidden test, or return ""."""
    if any(now.without_name(student, comment) != comment for student in now.teams):
        return "names a student"
    text = squeezed(comment)
    lines = {
        student: {
            squeezed(line)
            for part in now.answer(student, group.exercise).parts
            for line in part.text.split("\n")
        }
        for student in now.teams
    }
    writers = Counter(line for own in lines.values() for line in own)
    for line in set().union(*(lines[student] for student in group.students)):
        if writers[line] == 1 and len(line) >= _OWN_LINE and line in text:
            return "quotes a line that only one student wrote"
    failures = [found for (_, id), found in now.failures.items() if id == group.exercise]
    shown = squeezed("".join(failure.feedback for failure in failures))
    hidden = squeezed("".join(failure.detail or "" for failure in failures))
    if any(values in hidden and values not in shown for values in _VALUES.findall(text)):
        return "quotes values from a hidden test"
    return ""
