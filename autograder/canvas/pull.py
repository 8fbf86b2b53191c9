"""`canvas pull`: the class and its latest hand-ins, as a folder that `class grade` reads."""

import re
import shlex
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from autograder.canvas.api import (
    CanvasAssignment,
    CanvasClient,
    CanvasGroup,
    CanvasSubmission,
    CanvasUser,
    try_each,
)
from autograder.classroom.gradebook.folder import safe_name
from autograder.classroom.gradebook.people import fold
from autograder.classroom.hand_ins.manifest import (
    Collected,
    Enrolled,
    Manifest,
    read_manifest,
    set_aside,
    write_manifest,
)
from autograder.classroom.hand_ins.times import show_time
from autograder.classroom.marks.derive import find_assignment
from autograder.course import Course
from autograder.course.assignments import Assignment
from autograder.errors import InputError
from autograder.github.client import Refused
from autograder.intake.files import MAX_INNER_ZIP_MB
from autograder.progress import progress, tell

_DRAFT = ".fetching"
_NO_FILE = "The latest hand-in has no file. Text and links are not graded."


def pull(course: Course, name: str, out: Path | None) -> None:
    settings = find_assignment(course, name)
    out = out or course.root / (settings.submissions or f"submissions/{name}")
    with CanvasClient(name, settings.canvas_url) as canvas, progress("Reading from Canvas"):
        folder, task = _HandInFolder(out, canvas), canvas.task()
        users, there = canvas.students(), canvas.submissions()
        shared = _shared(there[id] for id in sorted(users.keys() & there.keys()))
        groups, moved = _group_names(canvas.groups(task), shared)
        earlier = {student.canvas_id: student.id for student in folder.manifest.students}
        students = {
            id: Enrolled(
                # A new id would part a student from their extensions and adjusted marks.
                id=earlier.get(str(id)) or _ids(user)[0],
                name=user.name,
                aliases=_ids(user),
                canvas_id=str(id),
                group=groups.get(id, ""),
                due=own_due(there[id], task, settings),
                excused=bool(there[id].excused),
                handed_in=there[id].time,
            )
            for id, user in users.items()
            if id in there
        }
        hand_ins = {safe_name(students[copies[0].user_id].id): copies for copies in shared}
        folder.manifest.students = list(students.values())
        folder.manifest.groups = task.group_category_id is not None
        fetched, failed = folder.update(hand_ins)
    if settings.due and task.due_at and _minute(task.due_at) != _minute(settings.due):
        theirs = show_time(task.due_at.astimezone(settings.due.tzinfo))
        tell(f"Canvas's deadline is {theirs}, but yours, {show_time(settings.due)}, counts.")
    if settings.due and not task.due_at and any(student.due for student in students.values()):
        tell("Canvas has no deadline for the whole class, so each student's own outranks yours.")
    for id, user in users.items():
        tell(*(f"{_ids(user)[0]}: {note}" for note in _notes(task, there.get(id), id in moved)))
    tell(*(f"{label}: {c.problem}" for label, c in folder.manifest.hand_ins.items() if c.problem))
    tell(f"{task.name}. Students: {len(students)}. Hand-ins: {len(hand_ins)}. New: {fetched}.")
    tell(f"Next: autograder class grade {shlex.quote(str(out))} --assignment {shlex.quote(name)}")
    if failed:
        raise InputError(f"Not fetched: {', '.join(failed)}. Run this again to retry them.")


def own_due(there: CanvasSubmission, task: CanvasAssignment, settings: Assignment) -> str:
    """Return the student's deadline in Canvas, or "" if it is that of the class."""
    due = there.cached_due_date
    if _minute(due) == _minute(task.due_at):
        return ""
    if due is None:  # work that has no deadline is in time
        return there.time
    if task.due_at and settings.due and task.due_at < due <= settings.due:
        return ""  # an extension never brings the instructor's own deadline forward
    return due.isoformat()


def _minute(time: datetime | None) -> float | None:
    return time.timestamp() // 60 if time else None


def _ids(user: CanvasUser) -> tuple[str, ...]:
    """Return a student's ids. Canvas's bare number could be somebody else's id on a roster."""
    return tuple(filter(None, [user.sis_user_id, user.login_id, f"canvas-{user.id}", user.email]))


def _shared(submissions: Iterator[CanvasSubmission]) -> list[list[CanvasSubmission]]:
    """Return the copies of each hand-in. Canvas gives one to each member of a group."""
    copies: dict[object, list[CanvasSubmission]] = defaultdict(list)
    for there in submissions:
        if there.submitted_at:
            files = frozenset(file.id for file in there.files)
            copies[there.time, files or there.user_id].append(there)
    return list(copies.values())


def _group_names(
    groups: list[CanvasGroup], shared: list[list[CanvasSubmission]]
) -> tuple[dict[int, str], set[int]]:
    """Return each student's group, and those left out of theirs because groups have changed."""
    uses = Counter(fold(group.name) for group in groups)
    names = {
        user.id: group.name if uses[fold(group.name)] == 1 else f"{group.name} ({group.id})"
        for group in groups
        for user in group.users
    }
    # Otherwise a student who has moved would give the old group's work to the new one.
    mixed = (copies for copies in shared if len({names.get(s.user_id) for s in copies}) > 1)
    moved = {there.user_id for copies in mixed for there in copies}
    return {id: name for id, name in names.items() if id not in moved}, moved


def _notes(
    task: CanvasAssignment, there: CanvasSubmission | None, has_moved: bool
) -> Iterator[str]:
    if there is None:
        yield "Left out, since Canvas does not assign them this work."
        return
    if has_moved:
        yield "Their group has changed. The work counts for those who were in it at the hand-in."
    if task.due_at and not there.cached_due_date:
        yield "Canvas gives them no deadline, so their work is not late."
    if status := there.late_policy_status:
        yield f'Its status in Canvas was set to "{status}". Only the times count here.'


class _HandInFolder:
    """The folder of hand-ins. `class grade` refuses it from the first change to the last."""

    def __init__(self, out: Path, canvas: CanvasClient) -> None:
        self._out, self._canvas = out, canvas
        self.manifest = read_manifest(out) or Manifest(source="Canvas")
        is_used = out.is_file() or any(out.glob("[!.]*"))
        if is_used and self.manifest.address != canvas.address:
            raise InputError(f"{out} is not from {canvas.address}. Choose another with --out.")
        self.manifest.address = canvas.address

    def update(self, hand_ins: dict[str, list[CanvasSubmission]]) -> tuple[int, list[str]]:
        """Make it hold these. Return how many were fetched, and the names of any that failed."""
        listed, new = self.manifest.hand_ins, {}
        for name, copies in hand_ins.items():
            old, exists = listed.get(name), (self._out / name).exists()
            if exists and not old:
                raise InputError(f"{self._out / name} is not from Canvas. Move it, and pull again.")
            listed[name] = Collected(
                copies[0].time, students=tuple(f"canvas-{s.user_id}" for s in copies)
            )
            if not (old and exists) or old.problem or old.time != copies[0].time:
                new[name] = copies[0]
                listed[name] = replace(listed[name], problem="It is still to be fetched.")
        self._out.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self._out / ".gitignore").write_text("*\n")
        self._save(unfinished=True)
        for name in listed.keys() - hand_ins.keys():
            self._set_aside(name)
            del listed[name]
        failed = try_each("Fetching", new, lambda name: self._fetch(name, new[name]))
        for name, problem in failed.items():
            (self._out / name).mkdir()  # so that the work is held, and not taken as missing
            listed[name] = replace(listed[name], problem=problem)
        self._save(unfinished=False)
        return sum(not listed[name].problem for name in new), list(failed)

    def _fetch(self, name: str, there: CanvasSubmission) -> None:
        self._set_aside(name)
        shutil.rmtree(draft := self._out / _DRAFT, ignore_errors=True)
        draft.mkdir()
        for file in there.files:
            if (file.size or 0) > MAX_INNER_ZIP_MB * 2**20:
                raise Refused(f"{file.display_name} is over {MAX_INNER_ZIP_MB} MB.", 413)
            short = file.display_name.encode()[-200:].decode(errors="ignore")
            safe = re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.|^$', "_", short)
            path = draft / f"file-{file.id}" / safe if (draft / safe).exists() else draft / safe
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(self._canvas.download(file))
        draft.rename(self._out / name)
        problem = "" if there.files else _NO_FILE
        self.manifest.hand_ins[name] = replace(self.manifest.hand_ins[name], problem=problem)
        self._save(unfinished=True)

    def _set_aside(self, name: str) -> None:
        folder = self._out / name
        if any(folder.glob("*")):
            set_aside(folder, name)
        elif folder.exists():
            folder.rmdir()

    def _save(self, unfinished: bool) -> None:
        self.manifest.unfinished = unfinished
        write_manifest(self._out, self.manifest)
