"""Writing a notebook's answers, and the given code that they need, as solutions/MODULE.py."""

import ast
import re
import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from autograder.authoring.importing.source import (
    Cell,
    Statement,
    needed_by,
    statements_of,
    without_regions,
)
from autograder.course.stubs import BEGIN, END

Definition = ast.FunctionDef | ast.ClassDef


@dataclass
class Solution:
    text: str = ""
    # What students write, in order. A class comes with those of its methods that they write.
    exercises: dict[str, list[str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def write_solution(cells: list[Cell], title: str, tested: Collection[str]) -> Solution:
    """`tested` has the names that tests take from the answers."""
    solution = Solution()
    statements = list(statements_of(cells, "given", "solution"))
    answers = [statement for statement in statements if statement.is_answer]
    kept = set(statements_of(cells, "solution"))
    for answer in kept.copy():
        # A function may use what is defined below it.
        above = (
            statements
            if isinstance(answer.node, Definition)
            else statements[: statements.index(answer)]
        )
        kept.update(needed_by([answer], [s for s in above if s is not answer])[0])
    kept.update(s for s in statements if s.is_import and not s.secret and "nose" not in s.text)
    asked_variables = {name for answer in answers for name in answer.binds if name in tested}

    parts = [f'"""{_docstring_text(title)}"""']
    prose = ""
    for cell in cells:
        if not cell.is_code and cell.kind == "given":
            prose = without_regions(cell.text, "SOLUTION", "MARK SCHEME")
        region: list[Statement] = []
        for statement in (s for s in cell.statements if s in kept):
            node = statement.node
            if not statement.is_answer:
                if statement.secret or (
                    cell.kind == "solution" and _is_placeholder(statement, asked_variables)
                ):
                    region += [statement] * bool(statement.secret)
                    continue
                parts += [*_region(region, tested, solution), statement.text]
            elif isinstance(node, Definition) and (
                node.name in tested or node.lineno not in statement.secret
            ):
                parts += [*_region(region, tested, solution), _asked(statement, prose, solution)]
            else:
                region.append(statement)
                continue
            region = []
        parts += _region(region, tested, solution)
        prose = "" if cell.kind == "test" else prose
    solution.text = _joined(parts)
    return solution


def _is_placeholder(statement: Statement, asked: Collection[str]) -> bool:
    """Whether it is a line such as `answer = None`, for students to replace."""
    match statement.node:
        case ast.Assign(value=ast.Constant(value=value)) if value in (None, Ellipsis):
            return not statement.binds.isdisjoint(asked)
    return False


def _region(statements: list[Statement], tested: Collection[str], solution: Solution) -> list[str]:
    """Mark top-level code as private, and ask for the variables of it that are tested."""
    if not statements:
        return []
    code = "\n".join(statement.text for statement in statements)
    names = [n for s in statements for n in sorted(s.binds) if n in tested and not s.is_import]
    for name in dict.fromkeys(names):
        solution.exercises[name] = []
        if not re.search(rf"^{name} = ", code, re.MULTILINE):  # the stub is made from this form
            code += f"\n{name} = {name}"
    listed = ", ".join(f"`{name}`" for name in dict.fromkeys(names))
    comment = f"# Set {listed}, as the lesson describes.\n" if names else ""
    return [f"{comment}{BEGIN}\n{code}\n{END}"]


def _asked(statement: Statement, prose: str, solution: Solution) -> str:
    """Write a function or class whose bodies are marked, with `prose` if it has no docstring."""
    node = statement.node
    assert isinstance(node, Definition)
    members = node.body if isinstance(node, ast.ClassDef) else [node]
    written = [
        m for m in members if isinstance(m, ast.FunctionDef) and _lines(m) & statement.secret
    ]
    if (
        any(_lines(m) & statement.secret and _is_code(m) for m in members if m not in written)
        or not written
    ):
        solution.remarks.append(
            f"{node.name}: only methods can be left blank, so its stub shows its other members."
        )
        written = written or [m for m in members if isinstance(m, ast.FunctionDef)]
    if any(part.lineno not in statement.secret for m in written for part in _body(m)):
        solution.remarks.append(f"{node.name}: its starter lines are now part of the solution.")
    solution.exercises[node.name] = [m.name for m in written if m is not node]

    text = statement.text if _is_laid_out(written) else ast.unparse(node)
    lines = text.split("\n")
    fresh = ast.parse(text).body[0]
    assert isinstance(fresh, Definition)
    names = {function.name for function in written}
    for function in reversed(fresh.body if isinstance(fresh, ast.ClassDef) else [fresh]):
        if isinstance(function, ast.FunctionDef) and function.name in names:
            margin, start = " " * function.body[0].col_offset, _start_of_body(function, lines)
            lines[function.end_lineno : function.end_lineno] = [margin + END]
            lines.insert(start, margin + BEGIN)
    if not ast.get_docstring(fresh):
        stated = _docstring_text(prose) or "Write this as the lesson describes."
        stated += "\n" * ("\n" in stated)
        docstring = textwrap.indent(f'"""{stated}"""', " " * fresh.body[0].col_offset)
        lines.insert(_start_of_body(fresh, text.split("\n")), docstring)
    return "\n".join(lines)


def _lines(node: ast.stmt) -> set[int]:
    return set(range(node.lineno, (node.end_lineno or 0) + 1))


def _is_code(statement: ast.stmt) -> bool:
    return not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))


def _body(function: Definition) -> list[ast.stmt]:
    return function.body[bool(ast.get_docstring(function)) :]


def _is_laid_out(functions: list[ast.FunctionDef]) -> bool:
    """Whether each body starts on a line of its own."""
    return all(f.body[0].col_offset <= f.col_offset + 8 for f in functions)


def _start_of_body(definition: Definition, lines: list[str]) -> int:
    """The index of the line after the header and the docstring, so that comments come after it."""
    if ast.get_docstring(definition):
        return definition.body[0].end_lineno or 0
    first = definition.body[0]
    start = min(part.lineno for part in [first, *getattr(first, "decorator_list", [])]) - 1
    while lines[start - 1].strip()[:1] in ("", "#"):
        start -= 1
    return start


def _docstring_text(markdown: str) -> str:
    """Make Markdown safe inside a docstring. Its examples stay in the lesson, and are not run."""
    lines = (line for line in markdown.split("\n") if not re.match(r"#+ |---+$|!\[", line))
    text = "\n".join(_wrapped(lines)).strip().replace(">>> ", "").replace("Without:", "Without")
    return re.sub(r'"(?="|$)', r'\\"', text.replace("\\", "\\\\"))


def _wrapped(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        yield from textwrap.wrap(line, 92, break_long_words=False) or [""]


def _joined(parts: list[str]) -> str:
    """Join top-level blocks, with blank lines around those that are not imports."""
    text = parts[0] + "\n"
    for before, part in zip(parts, parts[1:]):
        follows_import, is_import = (p.startswith(("import ", "from ")) for p in (before, part))
        blank_lines = 2 if not is_import else 0 if follows_import else 1
        text += "\n" * blank_lines + part + "\n"
    return text
