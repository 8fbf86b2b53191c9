"""A submission: the text of each module, whatever form it arrived in."""

import ast
from bisect import bisect_right
from functools import lru_cache

from msgspec import Struct

from autograder.source.blocks import split, split_once
from autograder.source.imports import Import, with_imported


class Cell(Struct, frozen=True):
    """A cell of a notebook that was handed in for an imported one."""

    text: str = ""
    is_code: bool = True
    # Counted from 1; or 0 for one of the course's that was put in.
    number: int = 0
    names: tuple[str, ...] = ()
    # The index of the course's cell that runs here; or else what the student's text answers.
    given: int | None = None
    answers: tuple[str, ...] = ()


class Source(Struct, frozen=True):
    """One module's code."""

    file: str
    text: str
    # In a notebook: the line of `text` on which each cell starts.
    cells: tuple[int, ...] = ()
    # For an imported module: the cells, and the exercises and questions that they hold work on.
    notebook: tuple[Cell, ...] = ()
    begun: tuple[str, ...] = ()

    @property
    def statements(self) -> list[ast.stmt]:
        """The top-level statements that parse. The list is shared, so do not change it."""
        return split_once(self.text, tuple(self.cells)).statements

    @property
    def imports(self) -> list[Import]:
        """Every import, however deep in the code. This list is shared too."""
        return split_once(self.text, tuple(self.cells)).imports

    def where(self, line: int) -> str:
        """Name a line as the student's editor or notebook shows it."""
        if not self.cells:
            return f"{self.file}, line {line}"
        cell = max(1, bisect_right(self.cells, line))
        return f"{self.file}, cell {cell}, line {line - self.cells[cell - 1] + 1}"

    def line(self, number: int) -> str:
        lines = _lines(self.text)
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""


@lru_cache(maxsize=256)
def imports_of_text(text: str) -> list[Import]:
    """Find every import of a file. One in a block with a syntax error never runs, so is none."""
    return split(text).imports


@lru_cache(maxsize=4)
def _lines(text: str) -> list[str]:
    return text.split("\n")


class Submission(Struct, frozen=True):
    # By module name: the course's modules, and the student's helpers.
    sources: dict[str, Source]
    # What was handed in and is not run: for the instructor, and for the student.
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def used_by(self, module: str) -> dict[str, Source]:
        """A module's source, and that of every file that it imports, however indirectly."""
        start = [module] if module in self.sources else []
        names = with_imported(start, self.sources, lambda name: self.sources[name].imports)
        return {name: self.sources[name] for name in names}
