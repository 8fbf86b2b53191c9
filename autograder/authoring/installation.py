"""Finding the engine's source, and the course that comes with it."""

from contextlib import suppress
from importlib import metadata
from pathlib import Path

from autograder.errors import InputError

ENGINE = Path(__file__).resolve().parents[1]
TEMPLATES = Path(__file__).with_name("templates")


def stock_folder() -> Path:
    """Return the checkout that this engine runs from, or else the copy that its wheel installed.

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
