"""Each student's feedback, in the zips that Canvas and Moodle take back in one upload."""

import io
import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.folder import replacing
from autograder.classroom.gradebook.records import Entry
from autograder.classroom.hand_ins.labels import moodle_folder
from autograder.classroom.marks.sheet import ByHand, Lateness, Mark, Sheet
from autograder.classroom.reports.pages import feedback_page, page_name, render_student, stamp_of
from autograder.progress import track

# By name in the zip: the mark that a file shows, and what makes the file.
Files = dict[str, tuple[Mark, Callable[[], bytes]]]


def write_feedback_zips(sheet: Sheet, book: Gradebook, folder: Path) -> None:
    marks = [] if sheet.partial else sheet.marks
    _write(folder / "canvas-feedback.zip", sheet, _for_canvas(sheet, book, marks))
    _write(folder / "moodle-feedback.zip", sheet, _for_moodle(sheet, book, marks, folder))


def _is_ready(mark: Mark) -> bool:
    """Return whether there is feedback: not if the work is unmarked, or its owner is in doubt."""
    return mark.counts or bool(mark.reason and mark.entry.hand_in.label)


def _for_canvas(sheet: Sheet, book: Gradebook, marks: list[Mark]) -> Files:
    """Return Canvas's files. It goes by the ids in the name of a file that was handed in."""
    # A group that is graded individually has one file under each member's name, and feedback on
    # any of them reaches them all.
    copies = Counter(map(_attachment, {m.entry.hand_in.canvas_file: m for m in marks}.values()))
    files: Files = {}
    for name, mark in _by_hand_in(marks, lambda entry: entry.hand_in.canvas_file).items():
        if mark.status != "shared" and copies[_attachment(mark)] > 1:
            mark = _for_group("Your group", mark, ByHand())
        # Canvas takes a name whose last part starts with "link" for that of a link, and skips it.
        name = re.sub(r"_(?=link[^_]*$)", "_feedback-", name)
        files[name] = mark, partial(_as_file, name, sheet, mark, book)
    return files


def _attachment(mark: Mark) -> tuple[str, ...]:
    """Return Canvas's number for the file that was handed in, and the key of the code."""
    numbers = [part for part in mark.entry.hand_in.canvas_file.split("_") if part.isdigit()]
    return *numbers[1:2], mark.entry.hand_in.files


def _for_moodle(sheet: Sheet, book: Gradebook, marks: list[Mark], folder: Path) -> Files:
    """Return Moodle's files. It reads a folder's number as a participant's or as a group's.

    Only a worksheet with no groups shows which it is. Otherwise the download's own folders are
    used, since another number could send the page to another group.
    """
    listed = [
        mark
        for mark in filter(_is_ready, marks)
        if "Identifier" in mark.entry.lms.cells and "Group" not in mark.entry.lms.cells
    ]
    if listed:
        ending = "_" if any(m.entry.hand_in.moodle_folder.endswith("_") for m in marks) else ""
        shown = {moodle_folder(m.entry.name, m.entry.lms.participant, ending): m for m in listed}
    else:
        shown = _by_hand_in(marks, lambda entry: entry.hand_in.moodle_folder)

    def page(mark: Mark) -> bytes:
        if mark.status == "shared":
            return feedback_page(sheet, mark, book)
        return (folder / "feedback" / page_name(mark.entry.id)).read_bytes()

    return {f"{name}/feedback.html": (mark, partial(page, mark)) for name, mark in shown.items()}


def _by_hand_in(marks: list[Mark], name_of: Callable[[Entry], str]) -> dict[str, Mark]:
    """Return what to show for each hand-in, by the name that the LMS knows it by."""
    owners: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        owners[name_of(mark.entry)].append(mark)
    owners.pop("", None)
    return {name: _shared_by(team) for name, team in owners.items() if any(map(_is_ready, team))}


def _shared_by(members: list[Mark]) -> Mark:
    """Return the mark to show. All of a group sees it, so it has nothing of one member's."""
    mark = next(filter(_is_ready, members))
    if not (group := mark.entry.team or mark.entry.lms.cells.get("Group")):
        return mark
    # An override of a question makes one member's scores differ, but not their comments.
    common = {
        field: getattr(mark.by_hand, field)
        for field in ("scores", "raised", "comments")
        if all(getattr(m.by_hand, field) == getattr(mark.by_hand, field) for m in members)
    }
    return _for_group(group, mark, ByHand(**common))


def _for_group(group: str, mark: Mark, by_hand: ByHand) -> Mark:
    entry = mark.entry
    return Mark(
        entry=Entry("", group, work=entry.work, result=entry.result),
        status="shared",
        by_hand=by_hand,
        late=Lateness(),
        reason=mark.reason,
    )


def _as_file(name: str, sheet: Sheet, mark: Mark, book: Gradebook) -> bytes:
    """Render feedback as the kind of file that was handed in, whose name Canvas gives it."""
    suffix = Path(name).suffix.lower()
    if suffix == ".html":
        return feedback_page(sheet, mark, book)
    if suffix == ".zip":
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr(_member("feedback.html"), feedback_page(sheet, mark, book))
        return buffer.getvalue()
    text = render_student("feedback.txt", sheet, mark, book)
    if suffix == ".ipynb":
        cell = {"cell_type": "raw", "metadata": {}, "source": text}
        text = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    elif suffix == ".py":
        text = "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines())
    return text.encode(errors="backslashreplace")


def _write(path: Path, sheet: Sheet, files: Files) -> None:
    """Write a zip, unless the digest in its comment shows that nothing has changed."""
    if not files:
        path.unlink(missing_ok=True)
        return
    stamp = stamp_of(sheet, {name: mark for name, (mark, _) in files.items()}).encode()
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if archive.comment == stamp:
            return
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.comment = stamp
        for name, (_, make) in track(files.items(), f"Writing {path.name}"):
            archive.writestr(_member(name), make())


def _member(name: str) -> zipfile.ZipInfo:
    """Return a member with no date, so that the same feedback makes the same zip."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    return member
