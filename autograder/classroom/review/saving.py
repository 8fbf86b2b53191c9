"""Saving a group's comment in the course, as a named mistake."""

import threading

import msgspec

from autograder.classroom.review.snapshot import Snapshot
from autograder.classroom.sheet import count
from autograder.course import files
from autograder.errors import InputError
from autograder.feedback.saved import Saved, read_saved

_turn = threading.Lock()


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
    for student in members:
        if now.without_name(student, note.text) != note.text:
            raise InputError("The comment names a student, and saved advice is public. Reword it.")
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
