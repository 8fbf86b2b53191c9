"""Splitting source into top-level blocks, so that a syntax error costs only its own block."""

import ast
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

# Finding many errors means parsing many times; this bounds the characters parsed for one file.
PARSE_BUDGET = 4_000_000

_CONTINUES = re.compile(r"[#)\]}]|(else|elif|except|finally)\b.*[:(\\]")
_OUT_OF_LINE = ("unexpected indent", "unindent", "unmatched")
_ANYTHING = "_arguments_of_a_stand_in"
_RETURN = re.compile(r"\s*return\b")
_HEADER = re.compile(
    r"\s*(?:(?:async\s+)?(?:def|class)\s+([^\W\d]\w*)|\w+\s+([^\W\d]\w*)\(.*:\s*$)"
)


@dataclass(frozen=True)
class Problem:
    line: int
    message: str


@dataclass(frozen=True)
class Blocks:
    statements: list[ast.stmt]
    # Syntax errors outside any definition. A broken definition becomes a `stand_in`.
    problems: list[Problem]


def split(text: str, cells: Sequence[int] = ()) -> Blocks:
    """Each of a notebook's cells is parsed alone, so that no open string runs into the next."""
    lines = [line if line.strip() else "" for line in text.split("\n")]
    blocks = Blocks([], [])
    for start, stop in pairwise(sorted({0, *(line - 1 for line in cells), len(lines)})):
        part = lines[start:stop]
        splitter = _Splitter(part, PARSE_BUDGET * len("\n".join(part)) // max(1, len(text)))
        with warnings.catch_warnings(action="ignore"):
            found = splitter.split(0, len(part), indent="")
        blocks.statements.extend(ast.increment_lineno(s, start) if start else s for s in found)
        blocks.problems.extend(Problem(p.line + start, p.message) for p in splitter.problems)
    return blocks


def stand_in(name: str, error: BaseException, line: int | None = None) -> ast.stmt:
    """A function that raises the error, from its line, whenever it is called."""
    kind = type(error).__name__ if type(error).__module__ == "builtins" else "RuntimeError"
    message = error.msg if isinstance(error, SyntaxError) else str(error)[:500]
    code = f"def {name}(*{_ANYTHING}, **kwargs): raise {kind}({message!r})"
    line = line or getattr(error, "lineno", None) or 1
    return ast.increment_lineno(ast.parse(code), line - 1).body[0]


def _describe(error: SyntaxError) -> str:
    return f"{type(error).__name__}: {error.msg}"


def _append(statements: list[ast.stmt], statement: ast.stmt) -> None:
    """A `return` that has lost its indent parses, but belongs to the function before it."""
    if isinstance(statement, ast.Return):
        error = SyntaxError("'return' outside function: indent this line")
        error.lineno = statement.lineno
        if _break_unfinished(statements, error):
            return
    if isinstance(statement, ast.ClassDef):
        members, statement.body = statement.body, []
        for member in members:
            _append(statement.body, member)
    statements.append(statement)


def _break_unfinished(statements: list[ast.stmt], error: SyntaxError) -> bool:
    """Give the error to the latest function, unless that already ends with a `return`."""
    for index in reversed(range(len(statements))):
        match statements[index]:
            case ast.ClassDef(body=body):
                return _break_unfinished(body, error)
            case ast.FunctionDef(args=ast.arguments(vararg=ast.arg(arg=name))) if name == _ANYTHING:
                return True  # its first error stands
            case ast.FunctionDef(name=name, body=body):
                if any(isinstance(node, ast.Return) for node in ast.walk(body[-1])):
                    return False
                statements[index] = stand_in(name, error)
                return True
    return False


class _Splitter:
    def __init__(self, lines: list[str], budget: int) -> None:
        self.lines = lines
        self.problems: list[Problem] = []
        self.budget = budget

    def split(self, start: int, stop: int, indent: str) -> list[ast.stmt]:
        statements: list[ast.stmt] = []
        while start < stop:
            if self.budget < 0:
                self.problems.append(Problem(start + 1, "too many syntax errors to read further"))
                break
            sound, broken = self._sound_prefix(start, stop, indent)
            for statement in sound:
                _append(statements, statement)
            if broken == stop:
                break
            start = next((n for n in range(broken + 1, stop) if self._opens(n, indent)), stop)
            repaired, error = self._repair(broken, start, indent)
            for statement in repaired:
                _append(statements, statement)
            ends_a_function = any(map(_RETURN.match, self.lines[broken:start]))
            if error and not (ends_a_function and _break_unfinished(statements, error)):
                self.problems.append(Problem(error.lineno or 1, _describe(error)))
        return statements

    def _sound_prefix(self, start: int, stop: int, indent: str) -> tuple[list[ast.stmt], int]:
        """The whole blocks from `start` that parse, and the line at which they end."""
        while stop > start and self.budget >= 0:
            try:
                return self._parse(self.lines[start:stop], start, indent), stop
            except SyntaxError as error:
                last = min(stop, error.lineno or stop) - 1
                stop = next((n for n in range(last, start, -1) if self._opens(n, indent)), start)
                if error.msg.startswith(_OUT_OF_LINE) and self._is_stray(last, stop, indent):
                    stop = last
        return [], start

    def _is_stray(self, number: int, opener: int, indent: str) -> bool:
        """Whether a misplaced line comes after the block that `opener` starts, not inside it."""
        first = self.lines[opener].lstrip()
        if first.startswith("class "):
            return False  # its methods are split in their turn
        line = self.lines[number].expandtabs(4)
        is_shallow = len(line) - len(line.lstrip()) < len(indent) + 4
        return is_shallow or not first.startswith(("def ", "@"))

    def _opens(self, number: int, indent: str) -> bool:
        line = self.lines[number]
        rest = line[len(indent) :]
        return (
            line.startswith(indent)
            and rest[:1].strip() != ""
            and not _CONTINUES.match(rest)
            and not self.lines[number - 1].startswith(indent + "@")
        )

    def _parse(self, lines: list[str], start: int, indent: str) -> list[ast.stmt]:
        # Padding keeps the line numbers right, also those inside error messages.
        padding = "\n" * (start - 1) + "if 1:\n" if indent else "\n" * start
        text = padding + "\n".join(lines)
        self.budget -= len(text)
        try:
            body = ast.parse(text).body
        except (ValueError, RecursionError, MemoryError):
            raise SyntaxError("this is not readable as Python") from None
        return body[0].body if indent and isinstance(body[0], ast.If) else body

    def _repair(
        self, start: int, stop: int, indent: str
    ) -> tuple[list[ast.stmt], SyntaxError | None]:
        """What can be saved of a broken block, or else its error."""
        lines = [line.replace("\xa0", " ") for line in self.lines[start:stop]]
        if not indent and lines[0].lstrip().startswith(("import ", "from ")):
            lines = [line.lstrip() for line in lines]
        errors = []
        # Tabs typed under a stub's spaces are an error to Python, but their meaning is plain.
        for width in (4, 8):
            try:
                return self._parse([line.expandtabs(width) for line in lines], start, indent), None
            except SyntaxError as failure:
                errors.append(failure)
        error = errors[0]
        error.lineno = min(error.lineno or start + 1, stop)
        first = next(
            (n for n, line in enumerate(lines) if line.lstrip()[:1] not in ("", "@", "#")), 0
        )
        if not indent and (repaired := self._repair_class(start, start + first + 1, stop)):
            return repaired, None
        if header := _HEADER.match(lines[first]):
            try:
                return [stand_in(header[1] or header[2], error)], None
            except SyntaxError:
                pass  # its name is a keyword
        return [], error

    def _repair_class(self, start: int, body: int, stop: int) -> list[ast.stmt]:
        """A class keeps its sound methods."""
        try:
            header = self._parse([*self.lines[start:body], " pass"], start, "")
        except SyntaxError:
            return []
        self.lines[body:stop] = [line.expandtabs(4) for line in self.lines[body:stop]]
        margin = re.search(r"^ +(?=[^\s#])", "\n".join(self.lines[body:stop]), re.MULTILINE)
        if not (margin and header and isinstance(header[0], ast.ClassDef)):
            return []
        header[0].body += self.split(body, stop, margin[0])
        return header
