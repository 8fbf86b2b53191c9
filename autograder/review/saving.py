"""Saving a group's comment in the course as a named mistake, and keeping that in step with it."""

import re
from collections import Counter

from autograder import stored
from autograder.advice.saved import Saved, read_saved
from autograder.classroom.marking.groups import AnswerGroup
from autograder.classroom.marking.log import Edits, Note
from autograder.classroom.marking.parts import without_spaces
from autograder.course import files
from autograder.errors import InputError
from autograder.review.snapshot import Snapshot

# Three or more values in a row, or one long decimal, in text without spaces.
_VALUES = re.compile(r"(?:-?\d[\d.]*,){2,}-?\d+(?:\.\d+)?|\d\.\d{4,}")
# A shorter line could be anybody's.
_OWN_LINE = 20


def signatures(now: Snapshot, group: AnswerGroup, note: Note) -> set[str]:
    """Return what those in a group who have a comment do on the probes, and nobody else does."""
    if not note.text or note.about != group.exercise:
        raise InputError("That is no comment to this group.")
    found, holders = _behaviours(now, note.about), set(now.state.holders(note))
    # Where the probes cannot tell these answers from others, the advice could be untrue.
    others = {found[student] for student in found.keys() - holders - set(group.students)}
    if known := {found[student] for student in holders & set(group.students)} - others - {""}:
        return known
    raise InputError(
        "The public probes do not tell these answers from right ones, or from another group's. "
        "Add a probe that shows the mistake, run `verify --fix`, and grade again."
    )


def saved_for(now: Snapshot, note: Note | None) -> set[str]:
    """Return the signatures that a comment is saved for. In format 2, only the file has them."""
    if note is None or not (note.students and note.text and note.group):
        return set()
    module, _, name = note.about.partition(".")
    entries = read_saved(now.course.path(files.ADVICE, module)).exercises.get(name, [])
    filed = {one for entry in entries if entry.advice == note.text for one in entry.signatures}
    own = {found for id, found in _behaviours(now, note.about).items() if id in note.students}
    return set(note.signatures) or filed & own


def update_saved_advice(now: Snapshot, edits: Edits) -> str:
    """Bring the course's saved advice into line with these edits, and say if it has changed."""
    ids = {subject.id for subject in now.state.subjects(edits) if subject.kind is Note}
    later, said = now.state.after(edits).notes if ids else {}, ""
    for old, new in ((now.state.notes.get(id), later.get(id)) for id in ids):
        before, after = saved_for(now, old), set[str]()
        if new and new.students and new.text:
            after = set(new.signatures or (() if old and old.signatures else before))
        is_same = before == after and old and new and old.text == new.text
        if (note := new or old) and (before or after) and not is_same:
            said = _write(now, note, before, after)
    return said


def _write(now: Snapshot, note: Note, before: set[str], after: set[str]) -> str:
    module, _, name = note.about.partition(".")
    saved = read_saved(path := now.course.path(files.ADVICE, module))
    entries = saved.exercises.setdefault(name, [])
    for entry in entries:
        entry.signatures = sorted(set(entry.signatures) - before - after)
    entries[:] = [e for e in [*entries, Saved(note.text, sorted(after))] if e.signatures]
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(stored.to_json(saved))
    draft.replace(path)
    found = _behaviours(now, note.about)
    holders = now.state.holders(now.state.notes.get(note.id, note))
    known = sum(found.get(student) in after for student in holders)
    how = f"recognises {known} of these {len(holders)}" if after else "no longer has it"
    return (
        f". {path.relative_to(now.course.root)} {how}. Run `class grade` to bring the advice on "
        "the feedback pages up to date. Commit the file, and release again to send it to students."
    )


def _behaviours(now: Snapshot, about: str) -> dict[str, str]:
    found = ((id, result.behaviour) for (id, on), result in now.failures.items() if on == about)
    return {student: behaviour.public for student, behaviour in found if behaviour}


def check_public(now: Snapshot, note: Note) -> None:
    if private := _private_part(now, note.about, note.text):
        raise InputError(f"The comment {private}, and saved advice is public. Reword it.")


def _private_part(now: Snapshot, about: str, comment: str) -> str:
    """Say what a comment takes from the class or from a hidden test, or return ""."""
    if any(now.without_name(student, comment) != comment for student in now.teams):
        return "names a student"
    text = without_spaces(comment)
    lines = {
        student: {
            without_spaces(line)
            for part in now.answer(student, about).parts
            for line in part.text.split("\n")
        }
        for student in now.teams
    }
    writers = Counter(line for own in lines.values() for line in own)
    for line in set().union(*(lines[student] for student in _behaviours(now, about))):
        if writers[line] == 1 and len(line) >= _OWN_LINE and line in text:
            return "quotes a line that only one student wrote"
    failures = [found for (_, id), found in now.failures.items() if id == about]
    shown = without_spaces("".join(failure.feedback for failure in failures))
    hidden = without_spaces("".join(failure.detail or "" for failure in failures))
    if any(values in hidden and values not in shown for values in _VALUES.findall(text)):
        return "quotes values from a hidden test"
    return ""
