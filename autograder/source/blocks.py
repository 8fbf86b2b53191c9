"""Splitting source into top-level blocks, so that a syntax error costs only its own block."""

import ast
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from autograder.source.definitions import is_stub, lines_of
from autograder.source.imports import Import, imports_in
from autograder.source.newer import in_older_syntax

# A block may go on at the margin, inside a string or brackets. Looking for its end is bounded by
# this many lines for a file, once for definitions and once for all other blocks.
LOOKAHEAD = 200_000
MAX_BROKEN_BLOCKS = 5_000

_CONTINUES = re.compile(r"[#)\]}]|(else|elif|except|finally)\b.*[:(\\]")
_OUT_OF_LINE = ("unexpected indent", "unindent", "unmatched")
_ANYTHING = "_arguments_of_a_stand_in"
_RETURN = re.compile(r"\s*return\b")
_TRACEBACK = re.compile(r'\s*(File "|Traceback\b|def )')
_DEFINITION = re.compile(r"\s*(@|(async\s+)?(def|class)\s)")
_HEADER = re.compile(
    r"\s*(?:(?:async\s+)?(?:def|class)\s+([^\W\d]\w*)|\w+\s+([^\W\d]\w*)\(.*:\s*$)"
)
_TOKEN = re.compile(r"""#.*|"{3}|'{3}|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|[][(){}]""")
# What a web page or an editor leaves in copied code, unseen.
_INVISIBLE = str.maketrans({"\xa0": " ", "\ufeff": None, "\u200b": None, "\u2060": None})


@dataclass(frozen=True)
class Problem:
    line: int
    message: str


@dataclass(frozen=True)
class Blocks:
    statements: list[ast.stmt]
    # Syntax errors outside any definition. A broken definition becomes a `stand_in`.
    problems: list[Problem]

    @cached_property
    def imports(self) -> list[Import]:
        return imports_in(self.statements)


def split(text: str, cells: Sequence[int] = ()) -> Blocks:
    """Parse all that can be parsed. A notebook's cells are taken one by one."""
    lines = [line.lstrip("\ufeff\u200b") for line in text.split("\n")]
    splitter = _Splitter([line if line.strip() else "" for line in lines])
    statements = []
    with warnings.catch_warnings(action="ignore"):
        for start, stop in pairwise(sorted({0, *(line - 1 for line in cells), len(lines)})):
            statements += splitter.split(start, stop, indent="")
    for statement in statements if cells else []:
        if isinstance(statement, ast.If):
            _run_as_main(statement)
    # Pasted output can look like a mistyped header, and must not replace the real definition.
    sound = (s for s in statements if not is_stub(s) and not is_stand_in(s))
    written = {getattr(s, "name", None) for s in sound} if splitter.guesses else set()
    wrong = {s: problem for s, (name, problem) in splitter.guesses.items() if name in written}
    problems = sorted([*splitter.problems, *wrong.values()], key=lambda problem: problem.line)
    return Blocks([s for s in statements if s not in wrong], problems)


def _run_as_main(guard: ast.If) -> None:
    """Make `__name__` in a test what it is in a notebook. Elsewhere, it must name the module."""
    for node in ast.walk(guard.test):
        if isinstance(node, ast.Compare):
            node.left, *node.comparators = (
                ast.copy_location(ast.Constant("__main__"), side)
                if getattr(side, "id", "") == "__name__"
                else side
                for side in (node.left, *node.comparators)
            )


# For those who only read the statements: a file is asked about several times on its way.
split_once = lru_cache(maxsize=48)(split)


def stand_in(name: str, error: BaseException, line: int | None = None) -> ast.stmt:
    """Make a function that raises the error, from its line, whenever it is called."""
    kind = type(error).__name__ if type(error).__module__ == "builtins" else "RuntimeError"
    message = error.msg if isinstance(error, SyntaxError) else str(error)[:500]
    code = f"def {name}(*{_ANYTHING}, **kwargs): raise {kind}({message!r})"
    line = line or getattr(error, "lineno", None) or 1
    return ast.increment_lineno(ast.parse(code), line - 1).body[0]


def is_stand_in(statement: ast.AST) -> bool:
    match statement:
        case ast.FunctionDef(args=ast.arguments(vararg=ast.arg(arg=name))):
            return name == _ANYTHING
    return False


class _Splitter:
    """Lines are counted from 0 here, and from 1 in statements and errors."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.problems: list[Problem] = []
        self._broken = 0
        self._lookahead = {True: LOOKAHEAD, False: LOOKAHEAD}
        # The stand-ins for top-level headers that are mistyped or out of line.
        self.guesses: dict[ast.stmt, tuple[str, Problem]] = {}
        # Where the latest function is: a list of statements, and its place there.
        self._latest: tuple[list[ast.stmt], int] | None = None

    def split(self, start: int, stop: int, indent: str) -> list[ast.stmt]:
        statements: list[ast.stmt] = []
        self._latest = None
        if self._add_if_sound(statements, start, stop, indent):
            return statements
        while start < stop:
            if self._broken > MAX_BROKEN_BLOCKS:
                self.problems.append(Problem(start + 1, "too many syntax errors to read further"))
                break
            end = self._next_opener(start, stop, indent)
            if not self._add_if_sound(statements, start, end, indent):
                end = self._add_broken(statements, start, end, stop, indent)
            start = end
        return statements

    def _add_if_sound(self, statements: list[ast.stmt], start: int, end: int, indent: str) -> bool:
        try:
            self._add(statements, _parse(self.lines[start:end], start, indent))
        except SyntaxError:
            return False
        return True

    def _add(self, statements: list[ast.stmt], new: list[ast.stmt]) -> None:
        for statement in new:
            if isinstance(statement, ast.Return):  # it parses, but it has lost its indent
                error = SyntaxError("'return' outside function: indent this line")
                error.lineno = statement.lineno
                if self._blame_latest(error, lines_of(statement).stop - 1):
                    continue
            elif isinstance(statement, ast.FunctionDef):
                self._latest = statements, len(statements)
            elif isinstance(statement, ast.ClassDef):
                members, statement.body, self._latest = statement.body, [], None
                self._add(statement.body, members)
            statements.append(statement)

    def _blame_latest(self, error: SyntaxError, stop: int) -> bool:
        """Give the error to the latest function, unless that already ends with a `return`."""
        if self._latest is None:
            return False
        statements, place = self._latest
        function = statements[place]
        assert isinstance(function, ast.FunctionDef)
        if any(isinstance(node, ast.Return) for node in ast.walk(function.body[-1])):
            self._latest = None
            return False
        if not is_stand_in(function):  # else its first error stands
            statements[place] = stand_in(function.name, error)
        self._note_lines(statements[place], lines_of(function).start - 1, stop)
        return True

    def _note_lines(self, statement: ast.stmt, start: int, stop: int) -> None:
        """Tell `lines_of` where a broken definition is, without the comments that follow it."""
        margin = len(self.lines[start]) - len(self.lines[start].lstrip())
        while stop > start + 1 and re.match(rf"\s{{,{margin}}}#|$", self.lines[stop - 1]):
            stop -= 1
        while start + 1 < stop and self.lines[start].lstrip()[:1] in ("", "#"):
            start += 1
        vars(statement)["written_on"] = start + 1, stop + 1

    def _add_broken(
        self, statements: list[ast.stmt], start: int, end: int, stop: int, indent: str
    ) -> int:
        """Add what can be saved of a block that does not parse alone. Returns its true end."""
        longer = self._end_of_open_text(start, end, stop, indent)
        if longer > end:
            if self._add_if_sound(statements, start, longer, indent):
                return longer
            holds_others = any(map(_DEFINITION.match, self.lines[end:longer]))
            if _DEFINITION.match(self.lines[start]) and not holds_others:
                end = longer
        self._broken += 1
        stray = self._first_stray_line(start, end, indent)
        for first, last in pairwise([start, stray, end] if stray else [start, end]):
            try:
                self._add(statements, self._repair(first, last, indent))
            except SyntaxError as error:
                lines = self.lines[first:last]
                is_tail = any(map(_RETURN.match, lines)) and not any(map(_TRACEBACK.match, lines))
                if not (is_tail and self._blame_latest(error, last)):
                    self.problems.append(_problem(error))
        return end

    def _next_opener(self, start: int, stop: int, indent: str) -> int:
        return next((n for n in range(start + 1, stop) if self._opens(n, indent)), stop)

    def _opens(self, number: int, indent: str) -> bool:
        """Whether a line looks like the start of a block."""
        line = self.lines[number]
        rest = line[len(indent) :]
        return (
            line.startswith(indent)
            and rest[:1].strip() != ""
            and not _CONTINUES.match(rest)
            and not self.lines[number - 1].startswith(indent + "@")
        )

    def _end_of_open_text(self, start: int, end: int, stop: int, indent: str) -> int:
        """Where a block ends, if a string, brackets or a backslash carry it on past `end`."""
        is_definition = bool(_DEFINITION.match(self.lines[start]))
        quote, depth = "", 0
        for number in range(start, stop):
            line = self.lines[number]
            if number >= end:
                self._lookahead[is_definition] -= 1 + len(line) // 20
                if self._lookahead[is_definition] < 0:
                    return end
                if not quote and self._opens(number, indent):
                    if depth <= 0 and not self.lines[number - 1].endswith("\\"):
                        return number
                    if _DEFINITION.match(line):
                        return end
            quote, depth = _still_open(line, quote, depth)
        return end if quote or depth > 0 else stop

    def _first_stray_line(self, start: int, end: int, indent: str) -> int | None:
        """Find a wrongly indented line that comes after the block's own code, not inside it."""
        first = self.lines[start].lstrip()
        if first.startswith("class "):
            return None  # its methods are split in their turn
        try:
            _parse(self.lines[start:end], start, indent)
        except SyntaxError as error:
            number = min(end, error.lineno or end) - 1
            line = self.lines[number].expandtabs(4)
            is_shallow = len(line) - len(line.lstrip()) < len(indent) + 4
            is_outside = is_shallow or not first.startswith(("def ", "@"))
            if number > start and is_outside and error.msg.startswith(_OUT_OF_LINE):
                return number
        return None

    def _repair(self, start: int, stop: int, indent: str) -> list[ast.stmt]:
        """Read a block whose meaning is plain, or make its `stand_in`, or raise its error."""
        lines = [line.translate(_INVISIBLE) for line in self.lines[start:stop]]
        if not indent and lines[0].lstrip().startswith(("import ", "from ")):
            lines = [line.lstrip() for line in lines]
        errors = []
        # Tabs typed under a stub's spaces are an error to Python.
        forms = [tuple(line.expandtabs(width) for line in lines) for width in (4, 8)]
        for form in dict.fromkeys([*forms, tuple(map(in_older_syntax, forms[0]))]):
            try:
                return _parse(form, start, indent)
            except SyntaxError as failure:
                errors.append(failure)
        error = errors[0]
        error.lineno = min(error.lineno or start + 1, stop)
        first = next(
            (n for n, line in enumerate(lines) if line.lstrip()[:1] not in ("", "@", "#")), 0
        )
        if not indent and (repaired := self._repair_class(start, start + first + 1, stop)):
            self._note_lines(repaired[0], start, stop)
            return repaired
        if header := _HEADER.match(lines[first]):
            name = header[1] or header[2]
            with suppress(SyntaxError):  # its name is a keyword
                replacement = stand_in(name, error)
                self._note_lines(replacement, start, stop)
                if not (indent or (header[1] and self._opens(start, indent))):
                    self.guesses[replacement] = name, _problem(error)
                return [replacement]
        raise error

    def _repair_class(self, start: int, body: int, stop: int) -> list[ast.stmt]:
        """Return a class with its sound methods, or nothing if the block is not a class."""
        if not self.lines[body - 1].startswith("class "):
            return []
        try:
            header = _parse([*map(in_older_syntax, self.lines[start:body]), " pass"], start, "")
        except SyntaxError:
            return []
        self.lines[body:stop] = [line.expandtabs(4) for line in self.lines[body:stop]]
        margin = re.search(r"^ +(?=[^\s#])", "\n".join(self.lines[body:stop]), re.MULTILINE)
        if not (margin and header and isinstance(header[0], ast.ClassDef)):
            return []
        header[0].body += self.split(body, stop, margin[0])
        return header


def _problem(error: SyntaxError) -> Problem:
    return Problem(error.lineno or 1, f"{type(error).__name__}: {error.msg}")


def _parse(lines: Sequence[str], start: int, indent: str) -> list[ast.stmt]:
    """Parse lines as if they began at `start`, also in the text of an error."""
    shift = start - 1 if indent else start
    try:
        tree = ast.parse("\n".join(["if 1:", *lines] if indent else lines))
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + shift
        error.msg = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + shift), error.msg)
        raise
    except (ValueError, RecursionError, MemoryError):
        raise SyntaxError("this is not readable as Python") from None
    body = (ast.increment_lineno(tree, shift) if shift else tree).body
    return [*body[0].body, *body[1:]] if indent and isinstance(body[0], ast.If) else body


def _still_open(line: str, quote: str, depth: int) -> tuple[str, int]:
    """The triple quote and the number of brackets that are open after a line."""
    position = 0
    while True:
        if quote:
            if (position := line.find(quote, position) + 3) == 2:
                return quote, depth
            quote = ""
        if not (token := _TOKEN.search(line, position)):
            return quote, depth
        position = token.end()
        quote = token[0] if token[0] in ('"""', "'''") else ""
        depth += (token[0] in "([{") - (token[0] in ")]}")
