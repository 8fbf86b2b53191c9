"""Finding the engine's source, and the course that comes with it."""

import os
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from autograder.errors import InputError

ENGINE = Path(__file__).resolve().parents[1]
TEMPLATES = Path(__file__).with_name("templates")
_LEFTOVERS = (".pyc", ".orig", ".rej", ".bak", ".swp", "~")

# A repository's contents, by path with forward slashes.
Files = dict[str, bytes]


def stock_folder() -> Path:
    """The checkout that this engine runs from, or else the copy that its wheel installed.

    That copy is under share/, since a worker may read all of site-packages.
    """
    if (ENGINE.parent / "pyproject.toml").is_file() and (ENGINE.parent / "course").is_dir():
        return ENGINE.parent
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("ml-groundwork") or []:
            if file.parts[-3:] == ("share", "ml-groundwork", "pyproject.toml"):
                path = Path(str(file.locate())).resolve()
                if path.is_file():
                    return path.parent
    raise InputError(
        "This installation has lost its copy of the course. "
        "Install the package again, in a virtual environment."
    )


def read_files(root: Path, name: str) -> Files:
    """A file, or all in a folder but what tools leave behind. Nothing if it does not exist."""
    paths = [root / name] if (root / name).is_file() else []
    for folder, subfolders, names in os.walk(root / name):
        subfolders[:] = filter(_is_source, subfolders)
        paths += [Path(folder, name) for name in names if _is_source(name)]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(paths)}


def _is_source(name: str) -> bool:
    return not (name.startswith(".") or name == "__pycache__" or name.endswith(_LEFTOVERS))
