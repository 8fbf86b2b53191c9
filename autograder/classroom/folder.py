"""The results folder: private, ignored by git, and never holding half a file."""

import os
from pathlib import Path

from autograder.classroom.gradebook import FILE
from autograder.errors import InputError

_OUTPUTS = ("grades.csv", "canvas.csv", "moodle.csv", "index.html", "feedback", "students")
_DRAFT = ".draft"


def check_folder(folder: Path) -> None:
    """Refuse a folder in which results would replace somebody's own files."""
    if any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError(f"{folder} is not a folder. Choose another with --out.")
    taken = [name for name in _OUTPUTS if (folder / name).exists()]
    if taken and not (folder / FILE).exists():
        raise InputError(
            f"{folder} holds {taken[0]} but no gradebook, so it may not be ours to replace. "
            "Choose another folder with --out."
        )


def make_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        folder.chmod(0o700)
    # Names, not "*": the folder may hold other things.
    ignore = folder / ".gitignore"
    present = ignore.read_bytes() if ignore.exists() else b""
    names = [f"{FILE}*", *_OUTPUTS, _DRAFT] + ([] if present else [ignore.name])
    if f"/{_DRAFT}".encode() not in present:
        with open(ignore, "ab", opener=_private) as stream:
            stream.write("".join(f"\n/{name}" for name in names).encode() + b"\n")


def write_file(path: Path, text: str) -> None:
    """Call this only with the gradebook open, which keeps other runs out."""
    draft = path.with_name(_DRAFT)
    with open(draft, "wb", opener=_private) as stream:
        stream.write(text.encode(errors="backslashreplace"))
    draft.replace(path)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
