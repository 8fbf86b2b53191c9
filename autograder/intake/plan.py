"""An imported notebook's plan: its cells and tests, in one form for nbgrader and for Otter.

`verify --fix` writes two plans from the source notebook. They have the same cells, and the visible
one has no solution and no hidden test.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from autograder import stored
from autograder.course import Course, files
from autograder.course.key import digest
from autograder.errors import InputError

FORMAT = 1
# The one exercise of a notebook that is marked only by hand.
HANDED_IN = "handed_in"
_REMEDY = "`autograder verify --fix` makes it again."


class Step(Struct, frozen=True, omit_defaults=True):
    """Code to run. It is a test if it belongs to an exercise."""

    code: str
    exercise: str = ""
    title: str = ""
    points: float = 0
    # Whether it has code that students do not see.
    hidden: bool = False
    # The styles other than "cell" are those of Otter's cases, which set no variable of a notebook.
    style: Literal["cell", "doctest", "function", "script"] = "cell"
    # What a doctest's last statement must print.
    output: str = ""
    # The instructor's words for a student who fails it.
    message: str = ""


class GivenCell(Struct, frozen=True, omit_defaults=True):
    """A cell as students get it."""

    text: str
    is_code: bool = True
    # The steps of a "fixed" cell run in its place, and those of a "check" run after it.
    role: Literal["free", "answer", "fixed", "check"] = "free"
    steps: tuple[Step, ...] = ()
    # nbgrader's name for the cell, or the question that Otter checks there; and Jupyter's.
    name: str = ""
    id: str = ""
    # The exercises and questions that it answers.
    answers: tuple[str, ...] = ()
    solution: str | None = None


class Plan(Struct, frozen=True, omit_defaults=True):
    format: int
    cells: tuple[GivenCell, ...]
    # The files beside the notebook.
    files: tuple[str, ...] = ()
    # Python files that students hand in too. Here they are part of the solution.
    own_files: tuple[str, ...] = ()
    # Code that runs before every cell, to seed it.
    prelude: str = ""
    # The exercises that earn their points only if all their tests pass.
    all_or_nothing: tuple[str, ...] = ()
    # The visible tests that the solution fails without the hidden ones. They run, but say nothing.
    void: tuple[str, ...] = ()
    source_digest: str = ""

    def code(self) -> list[str]:
        """Return the code of all its cells, solutions and tests."""
        texts = [given.solution or given.text for given in self.cells if given.is_code]
        return texts + [step.code for given in self.cells for step in given.steps]


def read_plan(course: Course, module: str, hidden: bool = False) -> Plan:
    path = course.path(files.HIDDEN_CELLS if hidden else files.CELLS, module)
    if not path.is_file():
        raise InputError(f"Cannot read {path}. {_REMEDY}")
    return _decode(path.read_bytes(), path)


@lru_cache(64)
def _decode(data: bytes, path: Path) -> Plan:
    return stored.from_json(data, Plan, FORMAT, path, _REMEDY)


def notebook_path(course: Course, module: str) -> Path:
    """Return the source notebook or, in a student's copy, their own. Its files are beside it."""
    folder = "solutions" if course.has_solutions else "notebooks"
    return course.root / folder / course.modules[module].notebook


def source_digest(notebook: Any) -> str:
    """Return a digest of a source notebook that running or saving it does not change."""
    cells = [["".join(c["source"]), c["metadata"].get("nbgrader")] for c in notebook["cells"]]
    return digest([msgspec.json.encode(cells, order="sorted")])
