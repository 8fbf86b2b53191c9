"""An nbgrader source notebook, as cells and top-level statements."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from autograder.errors import InputError
from autograder.intake.magics import plain_python
from autograder.source.references import bound_name, chain, references_in
from autograder.text import decode

Kind = Literal["given", "solution", "test", "by hand", "task"]


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    # Its own lines, with the comments above it, and without nbgrader's markers.
    text: str
    # The numbers of its lines that students do not see: of a solution, or of a hidden test.
    secret: set[int]
    is_answer: bool

    @cached_property
    def binds(self) -> set[str]:
        """The top-level names that it may set."""
        if name := bound_name(self.node):
            return {name}
        found = set()
        for node in ast.walk(self.node):
            match node:
                case ast.Name(ctx=ast.Store()):
                    found.add(node.id)
                case ast.alias():
                    found.add(node.asname or node.name.partition(".")[0])
                case ast.FunctionDef() | ast.ClassDef():
                    found.add(node.name)
        loops = (node for node in ast.walk(self.node) if isinstance(node, ast.comprehension))
        return found - {n.id for c in loops for n in ast.walk(c.target) if isinstance(n, ast.Name)}

    @cached_property
    def reads(self) -> set[str]:
        """The top-level names that it needs from earlier statements."""
        references = references_in(self.node).references
        names = {r.root.id for r in references if isinstance(r.root, ast.Name) and not r.local}
        if isinstance(self.node, ast.AugAssign):
            return names | self.binds
        targets = (node.target for node in ast.walk(self.node) if isinstance(node, ast.For))
        own = {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
        return names - (own & self.binds)

    @cached_property
    def changes(self) -> set[str]:
        """The variables that it may change in place, as `rows.append(1)` does."""
        found = set()
        for node in [] if bound_name(self.node) else ast.walk(self.node):
            match node:
                case (
                    ast.Subscript(ctx=ast.Store(), value=changed)
                    | ast.Attribute(ctx=ast.Store(), value=changed)
                    | ast.Expr(value=ast.Call(func=ast.Attribute(value=changed)))
                ):
                    found.add(getattr(chain(changed)[0], "id", ""))
        return found

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


@dataclass(eq=False)
class Cell:
    kind: Kind
    is_code: bool
    name: str
    points: float
    text: str
    attachments: dict[str, dict[str, Any]]
    statements: list[Statement] = field(default_factory=list)


def read_cells(path: Path) -> list[Cell]:
    try:
        cells = json.loads(decode(path.read_bytes()))["cells"]
        return [_cell(cell, number) for number, cell in enumerate(cells, 1)]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} cannot be read as a notebook. Save it from Jupyter.") from None


def _cell(cell: dict[str, Any], number: int) -> Cell:
    meta = cell.get("metadata", {}).get("nbgrader", {})
    kinds: dict[tuple[bool, bool], Kind] = {
        (True, True): "by hand",
        (True, False): "test",
        (False, True): "solution",
        (False, False): "task" if meta.get("task") else "given",
    }
    return Cell(
        kind=kinds[bool(meta.get("grade")), bool(meta.get("solution"))],
        is_code=cell["cell_type"] == "code",
        name=str(meta.get("grade_id") or f"cell_{number}"),
        points=max(0.0, float(meta.get("points") or 0)),
        text=re.sub(r"\r\n?", "\n", "".join(cell["source"])).strip("\n"),
        attachments=cell.get("attachments") or {},
    )


def without_regions(text: str, *markers: str) -> str:
    """Remove the lines from each `BEGIN MARKER` to its `END MARKER`, or to the end."""
    lines, secret = _marked(text, "|".join(markers))
    return "\n".join(
        line for n, line in enumerate(lines, 1) if n not in secret and line is not None
    )


def _marked(text: str, marker: str) -> tuple[list[str | None], set[int]]:
    """The lines, with None for each marker, and the numbers of those between markers."""
    lines: list[str | None] = []
    inside, secret = False, set()
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.search(rf"(BEGIN|END) (?:{marker})", line):
            inside = found[1] == "BEGIN"
        elif inside:
            secret.add(number)
        lines.append(None if found else line)
    return lines, secret


def parse_cell(cell: Cell) -> None:
    """Fill in a code cell's statements. Raises SyntaxError."""
    code = textwrap.dedent(plain_python(cell.text, ())).expandtabs(4)
    lines, secret = _marked(code, "SOLUTION|HIDDEN TESTS|MARK SCHEME")
    if cell.kind == "solution" and "BEGIN SOLUTION" not in code:  # nbgrader blanks all of it
        secret = set(range(1, len(lines) + 1))
    done = 0
    for node in ast.parse("\n".join(line or "" for line in lines)).body:
        own = set(range(node.lineno, (node.end_lineno or 0) + 1))
        # A comment that students do not see must not come out above a line that they do.
        numbers = [n for n in range(done + 1, max(own) + 1) if n not in secret or own & secret]
        text = "\n".join(line for n in numbers if (line := lines[n - 1]) is not None).strip("\n")
        shares_line = node.col_offset or (lines[max(own) - 1] or "").encode()[
            node.end_col_offset :
        ].lstrip().startswith(b";")
        text = ast.unparse(node) if shares_line else text
        is_answer = cell.kind == "solution" and bool(own & secret)
        cell.statements.append(Statement(node, text, own & secret, is_answer))
        done = max(own)


def needed_by(
    code: Sequence[Statement], earlier: Sequence[Statement]
) -> tuple[list[Statement], list[Statement], set[str]]:
    """Trace what some code needs from the statements above it.

    Returns the given statements that it needs, the answers that it needs, and the names that it
    takes from those answers.
    """
    wanted: set[str] = set()
    for statement in reversed(code):
        wanted = (wanted - _always_binds(statement)) | statement.reads
    libraries = {name for s in earlier if s.is_import for name in s.binds}
    given, answers, names = [], [], set()
    for statement in reversed(earlier):
        is_seed = bool(re.search(r"\.seed\(", statement.text)) and not bound_name(statement.node)
        changed = statement.changes if is_seed else statement.changes - libraries
        if statement.is_answer and not statement.is_import:
            if found := wanted & (statement.binds | changed):
                answers.append(statement)
                names |= found
                wanted -= found
        elif wanted & (statement.binds | changed) or "*" in statement.binds:
            given.append(statement)
            wanted = (wanted - _always_binds(statement)) | statement.reads
    return given[::-1], answers[::-1], names


def _always_binds(statement: Statement) -> set[str]:
    is_plain = isinstance(statement.node, ast.Assign | ast.AnnAssign) or bound_name(statement.node)
    return statement.binds if is_plain or statement.is_import else set()


def statements_of(cells: Sequence[Cell], *kinds: Kind) -> Iterator[Statement]:
    return (statement for cell in cells if cell.kind in kinds for statement in cell.statements)


def indented(statement: Statement, spaces: int) -> str:
    """A statement's text, indented without changing any string that spans lines."""
    strings = (n for n in ast.walk(statement.node) if isinstance(n, ast.Constant | ast.JoinedStr))
    spans_lines = any(node.lineno != node.end_lineno for node in strings)
    text = ast.unparse(statement.node) if spans_lines else statement.text
    return textwrap.indent(text, " " * spaces)
