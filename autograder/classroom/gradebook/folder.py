"""The results folder: private, ignored by git, and never holding half a file."""

import filecmp
import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from autograder.errors import InputError

FILE = "gradebook.sqlite"
# An assignment's files. They are written in its own folder, and copied to the top.
REPORTS = ("grades.csv", "groups.csv", "similar.csv", "index.html", "feedback", "students")
UPLOADS = ("canvas.csv", "moodle.csv", "canvas-feedback.zip", "moodle-feedback.zip")
# The pictures and documents that are marked by hand, each named after its contents.
ATTACHMENTS = "attachments"
_OUTPUTS = (*REPORTS, *UPLOADS, ATTACHMENTS, "assignments", "totals.csv", "totals.html")
_DRAFT = ".draft"
# Each module's results, kept only to save time.
MODULE_CACHE = ".modules"
# A page starts with this, then a digest of all that it shows.
STAMP = "<!doctype html><!-- autograder page "


def first_output(folder: Path) -> str | None:
    return next((name for name in _OUTPUTS if (folder / name).exists()), None)


def check_folder(folder: Path) -> None:
    """Refuse a folder in which results would replace somebody's own files."""
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError(f"{folder} is not a folder. Choose another with --out.")
    if (taken := first_output(folder)) and not (folder / FILE).exists():
        raise InputError(
            f"{folder} holds {taken} but no gradebook, so it may not be ours to replace. "
            "Choose another folder with --out."
        )


def make_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        folder.chmod(0o700)
    # Names, not "*": the folder may hold other things.
    ignore = folder / ".gitignore"
    present = ignore.read_bytes().splitlines() if ignore.exists() else []
    names = [f"{FILE}*", *_OUTPUTS, MODULE_CACHE, _DRAFT] + ([] if present else [ignore.name])
    if lines := [f"\n/{name}" for name in names if f"/{name}".encode() not in present]:
        with open(ignore, "ab", opener=_private) as stream:
            stream.write("".join(lines).encode() + b"\n")


def assignment_folder(out: Path, key: str) -> Path:
    """Return the folder of one run's files. `key` is that of the run."""
    return out / "assignments" / safe_name(key or "(all)", shown_name(key))


def shown_name(key: str) -> str:
    """Return what the instructor knows a run by. With no assignment, that is what it covers."""
    return re.sub(r"^ ", "only ", key) or "all"


def safe_name(name: str, shown: str | None = None) -> str:
    """Return a file name that is safe on any system, and differs for each `name`."""
    safe = re.sub(r"[^\w.@-]|^[.-]", "_", shown or name, flags=re.ASCII)[:80]
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()
    return safe if safe == name else f"{safe}~{digest[:10]}"


def make_subfolder(folder: Path) -> None:
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file whole or not at all. The gradebook must be open, to keep other runs out."""
    draft = path.with_name(_DRAFT)
    with open(draft, "wb", opener=_private) as stream:
        yield stream
    draft.replace(path)


def write_file(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode(errors="backslashreplace"))


def copy_to_top(own: Path, out: Path, names: tuple[str, ...]) -> None:
    """Make these names in `out` match those in an assignment's own folder."""
    for name in names:
        source, copy = own / name, out / name
        if source.is_dir():
            make_subfolder(copy)
            pages = tuple(page.name for page in source.glob("*.html"))
            remove_other_pages(copy, set(pages))
            copy_to_top(source, copy, pages)
        elif not source.exists():
            copy.unlink(missing_ok=True)
        elif name == "index.html" and not is_copy(source, copy):
            text = source.read_text(encoding="utf-8")
            write_file(copy, text.replace('<a href="../../totals.html">', '<a href="totals.html">'))
        elif not is_copy(source, copy):
            shutil.copy2(source, out / _DRAFT)
            (out / _DRAFT).replace(copy)


def is_copy(source: Path, copy: Path) -> bool:
    if source.suffix == ".html":
        return first_line(source) == first_line(copy) != ""
    filecmp.clear_cache()
    return copy.exists() and filecmp.cmp(source, copy, shallow=False)


def remove_other_pages(folder: Path, wanted: set[str]) -> None:
    """Remove our pages of students who have gone, lest one be handed out with an old mark."""
    for path in folder.glob("*.html"):
        if path.name not in wanted and first_line(path).startswith(STAMP):
            path.unlink()


def first_line(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return stream.readline(200).decode("latin-1")
    except FileNotFoundError:
        return ""


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
