"""A submission: the text of each module, whatever form it arrived in."""

from bisect import bisect_right

from msgspec import Struct


class Source(Struct, frozen=True):
    """One module's code."""

    file: str
    text: str
    # In a notebook: the line of `text` on which each cell starts.
    cells: tuple[int, ...] = ()

    def where(self, line: int) -> str:
        if not self.cells:
            return f"{self.file}, line {line}"
        cell = max(1, bisect_right(self.cells, line))
        return f"{self.file}, cell {cell}, line {line - self.cells[cell - 1] + 1}"

    def line(self, number: int) -> str:
        lines = self.text.split("\n")
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""


class Submission(Struct, frozen=True):
    # By module name: the course's modules, and the student's helpers.
    sources: dict[str, Source]
    warnings: tuple[str, ...] = ()
