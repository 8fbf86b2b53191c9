"""The table of a course's files: where each one is, who gets it, and whether grading reads it."""

import os
import re
from enum import Enum, auto
from fnmatch import translate
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograder.errors import InputError

# A repository's contents, by path with forward slashes.
Files = dict[str, bytes]
# Python's own routines for folders are recursive, and fail on a very deep one.
MAX_FOLDER_DEPTH = 50

SOLUTION = "solutions/{module}.py"
STUB = "exercises/{module}.py"
# The stub as it was released, which a student's copy needs once STUB has been filled in.
CONTRACT = "course/stubs/{module}.py"
# A solution that the instructor has given to the students.
PUBLISHED = "published/{module}.py"
NOTEBOOK = "notebooks/{module}.ipynb"
SETTINGS = "course/{module}.toml"
PICTURE = "course/pictures/{module}.py"
RECORDING = "course/recordings/{module}.json"
# Which exercise each visible test is about, where that takes the solution to find out.
SUBJECTS = "course/subjects/{module}.json"
ADVICE = "course/advice/{module}.json"
# The cells and tests of an imported notebook, without and with all that is hidden.
CELLS, HIDDEN_CELLS = "course/cells/{module}.json", "tests/hidden/{module}.json"
BLANK = "course/cells/{module}.ipynb"
LESSON = "docs/lessons/{module}.md"
VISIBLE = "tests/visible/test_{module}.py"
HIDDEN = "tests/hidden/test_{module}.py"
PROBES = "tests/probes/{module}.py"
SUPPORT = "tests/support/{module}.py"
MISTAKES = "tests/mistakes/{module}.py"
DATA = "data/"
PRIVATE_DATA = "tests/hidden/data/"

# Where a student works.
WORK_FOLDERS = ("exercises", "notebooks")
# The public part of the course, in an nbgrader assignment. Hidden, so it is never taken for work.
CARRIED_COURSE = ".course"
_OF_A_MODULE = re.compile(
    r"(?:solutions|exercises|notebooks|rubrics|course(?:/\w+)?|docs/lessons(?:/pictures)?"
    r"|tests/(?:probes|support|mistakes|mutants|alternatives/\w+))/(?!__|README)(\w+)\.\w+"
    r"|tests/(?:visible|hidden|oracles)/test_(\w+)\.py"
)
_LEFTOVERS = (".pyc", ".orig", ".rej", ".bak", ".swp", "~")


class Who(Enum):
    """Who gets a file."""

    ALL = auto()  # every release has it
    MODULE = auto()  # released with its module, or with a released file that uses it
    USED = auto()  # released once a released module uses it
    MADE = auto()  # a release gets a file of this name that is made for it, not a copy
    STAFF = auto()  # not released
    SECRET = auto()  # never released, and a release is refused if it holds a trace of one
    NOBODY = auto()  # no part of a course


class Row(NamedTuple):
    path: str  # a file, or a folder if it ends in "/"
    who: Who
    graded: bool = False


# The first row that fits a file applies.
TABLE = (
    Row("tests/engine/", Who.NOBODY),
    Row("solutions/", Who.SECRET, graded=True),
    Row("tests/hidden/", Who.SECRET, graded=True),
    Row("tests/mistakes/", Who.SECRET),
    Row("tests/alternatives/", Who.SECRET),
    Row("tests/mutants/", Who.SECRET),
    Row("examples/", Who.SECRET),
    Row("rubrics/", Who.SECRET),
    Row("tests/visible/conftest.py", Who.ALL, graded=True),
    Row(VISIBLE, Who.MODULE, graded=True),
    Row("tests/visible/", Who.USED, graded=True),
    Row("conftest.py", Who.SECRET, graded=True),
    Row("*/conftest.py", Who.SECRET, graded=True),
    Row(PROBES, Who.MODULE, graded=True),
    Row(SUPPORT, Who.MODULE, graded=True),
    Row("tests/support/", Who.USED, graded=True),
    Row("tests/course/", Who.STAFF),
    Row("tests/lessons/", Who.STAFF),
    Row("tests/oracles/", Who.STAFF),
    Row("tests/", Who.STAFF, graded=True),
    Row(DATA, Who.USED, graded=True),
    Row(SETTINGS, Who.MODULE, graded=True),
    Row(CONTRACT, Who.MADE, graded=True),
    Row(SUBJECTS, Who.MADE, graded=True),
    Row(RECORDING, Who.MODULE, graded=True),
    Row(ADVICE, Who.MODULE, graded=True),
    Row(CELLS, Who.MODULE, graded=True),
    Row(PICTURE, Who.MODULE),
    Row("course/", Who.STAFF, graded=True),
    Row(LESSON, Who.MODULE),
    Row("docs/students.md", Who.ALL),
    Row("docs/", Who.USED),
    Row("exercises/", Who.MADE),
    Row("notebooks/", Who.MADE),
    Row("published/", Who.MADE),
    Row("autograder/", Who.MADE),
    Row("pyproject.toml", Who.MADE),
    Row("README.md", Who.MADE),
    Row(".gitignore", Who.MADE),
    Row("LICENSE", Who.ALL),
    Row("constraints.txt", Who.ALL),
    Row(".devcontainer/devcontainer.json", Who.ALL),
    Row(".github/workflows/check.yml", Who.ALL),
    Row(".github/workflows/grade.yml", Who.STAFF),
    Row(".github/workflows/site.yml", Who.STAFF),
    Row("CHANGELOG.md", Who.STAFF),
    Row(".stock.json", Who.STAFF),
)
# The folders at the top of a course that the table gives a meaning.
FOLDERS = frozenset(row.path.partition("/")[0] for row in TABLE if "/" in row.path) - {"*"}


def row_for(name: str) -> Row:
    """Find the row that applies to a file, given its path inside the course."""
    found = _any_row().match(name)
    return TABLE[found.lastindex - 1] if found and found.lastindex else Row(name, Who.NOBODY)


@cache
def _any_row() -> re.Pattern[str]:
    """Make a pattern with one group for each row, in the table's order."""
    paths = [row.path.format(module="*") for row in TABLE]
    wildcards = [f"{path}*" if path.endswith("/") else path for path in paths]
    return re.compile("|".join(f"({translate(wildcard)})" for wildcard in wildcards))


def module_of(name: str) -> str | None:
    """Name the module that a file would belong to, or return None if it is shared."""
    found = _OF_A_MODULE.fullmatch(name)
    return found and next(filter(None, found.groups()))


def course_names(root: Path) -> list[str]:
    """List all the files in `root` that are part of the course."""
    places = {row.path.partition("/")[0] for row in TABLE} - {"*"}
    names = (name for place in sorted(places) for name in list_names(root, place))
    return [name for name in names if row_for(name).who is not Who.NOBODY]


def graded_files(root: Path) -> Files:
    """Read the files that grading may use, besides the settings in pyproject.toml.

    A conftest.py can import a file beside it, so the Python files at the top count too.
    """
    places = {row.path.partition("/")[0] for row in TABLE if row.graded} - {"*"}
    names = [name for place in places for name in list_names(root, place) if row_for(name).graded]
    names += [path.name for path in root.glob("*.py") if path.is_file()]
    return {name: (root / name).read_bytes() for name in sorted(names)}


def read_files(root: Path, place: str) -> Files:
    """Read the files that `list_names` finds."""
    return {name: (root / name).read_bytes() for name in list_names(root, place)}


def write_files(root: Path, files: Files) -> None:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def list_names(root: Path, place: str) -> list[str]:
    """List a file, or all the files in a folder, but for caches, backups and hidden files."""
    if (root / place).is_file():
        return [Path(place).as_posix()]
    found: list[str] = []
    seen = set()  # a link may lead back to a folder above it
    for folder, subfolders, names in os.walk(root / place, followlinks=True):
        real = os.path.realpath(folder)
        subfolders[:] = [] if real in seen else sorted(filter(_is_source, subfolders))
        seen.add(real)
        parts = Path(folder).relative_to(root).parts
        if len(parts) > MAX_FOLDER_DEPTH:
            raise InputError(
                f"The folders in {root / parts[0]} are nested past the limit of "
                f"{MAX_FOLDER_DEPTH} deep. Move them elsewhere."
            )
        above = "".join(f"{part}/" for part in parts)
        sources = filter(_is_source, names)
        found += [above + name for name in sources if os.path.isfile(f"{folder}/{name}")]
    return sorted(found)


def _is_source(name: str) -> bool:
    return not (name.startswith(".") or name == "__pycache__" or name.endswith(_LEFTOVERS))
