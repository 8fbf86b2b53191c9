"""Each student's feedback, in the zips that Canvas and Moodle take back in one upload."""

import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from autograder.classroom.folder import replacing
from autograder.classroom.gradebook import Gradebook
from autograder.classroom.pages import page_name, render_student, stamp_of
from autograder.classroom.records import Entry
from autograder.classroom.sheet import ByHand, Lateness, Mark, Sheet

# By name in the zip: the mark that a file shows, and what makes the file.
Files = dict[str, tuple[Mark, Callable[[], bytes]]]


def write_feedback_zips(sheet: Sheet, book: Gradebook, folder: Path) -> None:
    # Work that is still to be marked, or whose owner is in doubt, has no feedback yet.
    ready = [mark for mark in sheet.marks if mark.counts or (mark.reason and mark.entry.label)]
    marks = [] if sheet.partial else ready
    _write(folder / "canvas-feedback.zip", sheet, _for_canvas(sheet, book, marks))
    # A folder's number may be a group's, and Moodle would give that file to some other student.
    _write(folder / "moodle-feedback.zip", sheet, _for_moodle(marks * sheet.has_roster, folder))


def _for_moodle(marks: list[Mark], folder: Path) -> Files:
    """Moodle goes by the participant's number, which follows the first underscore."""
    ending = max((mark.entry.moodle_ending for mark in marks), default="")
    files: Files = {}
    for mark in (mark for mark in marks if mark.entry.participant):
        name = re.sub(r'[_/\\:*?"<>|]|^\.', " ", mark.entry.name).strip() or "Participant"
        own = f"{name}_{mark.entry.participant}_assignsubmission_file{ending}"
        page = folder / "feedback" / page_name(mark.entry.id)
        files[f"{own}/feedback.html"] = mark, page.read_bytes
    return files


def _for_canvas(sheet: Sheet, book: Gradebook, marks: list[Mark]) -> Files:
    """Canvas goes by the ids in the name of a file that was handed in."""
    owners: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        owners[mark.entry.canvas_file].append(mark)
    owners.pop("", None)
    files: Files = {}
    for name, (mark, *_) in owners.items():
        shown = _for_whole_group(mark, owners[name]) if mark.entry.team else mark
        files[name] = shown, partial(_as_file, name, sheet, shown, book)
    return files


def _for_whole_group(mark: Mark, members: list[Mark]) -> Mark:
    """Canvas sends a file to all of a group, so it may show nothing that is one member's alone."""
    entry, same = mark.entry, all(m.by_hand == mark.by_hand for m in members)
    return Mark(
        entry=Entry("", entry.team, work=entry.work, result=entry.result, engine=entry.engine),
        status="shared",
        by_hand=replace(mark.by_hand, notes=()) if same else ByHand(),
        late=Lateness(),
        reason=mark.reason,
    )


def _as_file(name: str, sheet: Sheet, mark: Mark, book: Gradebook) -> bytes:
    """Canvas shows it under the name of the file handed in, so it must open as that kind."""
    suffix = Path(name).suffix.lower()
    if suffix in (".zip", ".html"):
        page = f"<!doctype html>\n{render_student('student.html', sheet, mark, book)}"
        data = page.encode(errors="backslashreplace")
        if suffix == ".html":
            return data
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr(_member("feedback.html"), data)
        return buffer.getvalue()
    text = render_student("feedback.txt", sheet, mark, book)
    if suffix == ".ipynb":
        cell = {"cell_type": "raw", "metadata": {}, "source": text}
        text = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    elif suffix == ".py":
        text = "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines())
    return text.encode(errors="backslashreplace")


def _write(path: Path, sheet: Sheet, files: Files) -> None:
    """A zip's comment is a digest of all that it shows, so an unchanged one is not made again."""
    if not files:
        path.unlink(missing_ok=True)
        return
    stamp = stamp_of(sheet, {name: mark for name, (mark, _) in files.items()}).encode()
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if archive.comment == stamp:
            return
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.comment = stamp
        for name, (_, make) in files.items():
            archive.writestr(_member(name), make())


def _member(name: str) -> zipfile.ZipInfo:
    """It has no date, so that the same feedback makes the same zip."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    return member
