"""Cutting a student's function out of their file, to show beside its failure.

This goes by indentation and not by parsing, since the code may have a syntax error.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from autograder.course import Course
from autograder.result import ExerciseResult

_MOST_LINES, _MOST_BLOCKS = 40, 8
_LONGEST_LINE = 300
_HEADER = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_ASSIGNED = re.compile(r"(\w+) *(?::[^=]*)?=(?!=)")
_CONTINUES = re.compile(r"\s*(?:$|[#)\]}])")
_QUOTED_LINE = re.compile(r" See [^`]*, line \d+: `(.*?)(?:\.\.\.)?`$")
_QUOTES = re.compile(r"""\s*[rR]?("{3}|'{3})""")


class Line(NamedTuple):
    # None stands for lines that are left out.
    number: int | None
    text: str
    marked: bool = False


class Excerpt(NamedTuple):
    file: str
    lines: list[Line]


def excerpts(
    result: ExerciseResult, files: dict[str, str], passed: Collection[str] = ()
) -> list[Excerpt]:
    """Return the code that the failure points to, the exercise's own, and the code that those use.

    `passed` has the ids of the exercises that are right, and so need not be shown.
    """
    if result.status in ("passed", "not_started") or result.file not in files:
        return []
    lines = _lines(files[result.file])
    own = _definition(lines, result.id.split(".")[1:])
    at = result.line - 1 if result.line and result.line <= len(lines) else None
    if own and at in (None, own.start):
        # A notebook's result has no line, but a traceback quotes it.
        quoted = {text.strip() for text in f"{result.feedback}\n{result.detail}".split("\n")}
        at = next((n for n in reversed(own) if lines[n].strip() in quoted - {""}), own.start)
        if advised := split_advice(result.mistake or "")[1]:
            at = next((n for n in own if lines[n].strip().startswith(advised)), at)
    if at is None:
        return []
    blocks = [own] if own and at in own else [_around(lines, at), *filter(None, [own])]
    shown = [(result.file, block) for block in blocks]
    right = {id.rpartition(".")[2] for id in passed if id.count(".") == 1}
    if result.id.count(".") > 1 and own:  # a method works on what its class's others have stored
        whole = _definition(lines, result.id.split(".")[1:2]) or own
        methods = [
            _block(lines, n)
            for n in whole
            if _defines(lines[n]) and _indent(lines[n]) == _indent(lines[own.start])
        ]
        shown += [(result.file, block) for block in methods if block not in blocks]
        right.add(result.id.split(".")[1])
    defined: dict[str, tuple[str, range]] = {}
    for file in [*reversed(files), result.file]:
        defined |= _top_level(file, files[file])
    for file, block in islice(shown, _MOST_BLOCKS):  # it grows as helpers are found
        text = _lines(files[file])
        docstring = _docstring(text, block)
        code = " ".join(text[n] for n in block if n not in docstring)
        for name in dict.fromkeys(re.findall(r"\w+", code)):
            if name not in right and name in defined and defined[name] not in shown:
                shown.append(defined[name])
    # A line of a heading says only where to begin, so it is not marked if there is more to read.
    marked = -1 if len(shown) > 1 and _defines(lines[at]) else at
    return [
        Excerpt(file, _numbered(_lines(files[file]), block, marked if file == result.file else -1))
        for file, block in shown[:_MOST_BLOCKS]
    ]


@lru_cache(maxsize=64)  # each of a student's failures, on each of their pages, asks again
def _lines(text: str) -> list[str]:
    return text.split("\n")


@lru_cache(maxsize=64)
def _top_level(file: str, text: str) -> dict[str, tuple[str, range]]:
    """Return where each function, class and constant of a file is."""
    lines = _lines(text)
    return {
        found[1]: (file, _block(lines, n))
        for n, line in enumerate(lines)
        if line[:1].strip() and (found := _HEADER.match(line) or _ASSIGNED.match(line))
    }


def split_advice(advice: str) -> tuple[str, str]:
    """Return what the advice says to anybody, and the student's own line if it quotes one."""
    found = _QUOTED_LINE.search(advice)
    return (advice[: found.start()], found[1]) if found else (advice, "")


def parameters(course: Course, ids: Iterable[str]) -> dict[str, list[str]]:
    """Return the names of each exercise's parameters, as its stub has them."""
    found = {}
    for module, own in groupby(ids, lambda id: id.partition(".")[0]):
        stub = course.stub(module)
        text = stub.read_text(encoding="utf-8", errors="replace") if stub.is_file() else ""
        for id in own:
            if header := re.search(rf"def {re.escape(id.rpartition('.')[2])}\(([^)]*)", text):
                found[id] = re.findall(r"(?:^|,)\s*(\w+)\s*(?=[:=,]|$)", header[1])
    return found


def excerpt_at(file: str, text: str, line: int) -> Excerpt:
    """Return the function that holds a line, with that line marked."""
    lines = _lines(text)
    at = max(0, min(line, len(lines)) - 1)
    return Excerpt(file, _numbered(lines, _around(lines, at), at))


def _definition(lines: list[str], names: list[str]) -> range | None:
    """Find a function, or a method of a class. The last definition is the one that runs."""
    found = None
    for name in names:
        starts = [
            n for n in found or range(len(lines)) if name in lines[n] and _defines(lines[n]) == name
        ]
        if starts:
            found = _block(lines, min(reversed(starts), key=lambda n: _indent(lines[n])))
    return found


def _defines(line: str) -> str | None:
    return found[1] if (found := _HEADER.match(line)) else None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _block(lines: list[str], start: int) -> range:
    last, indent = start, _indent(lines[start])
    for n in range(start + 1, len(lines)):
        if lines[n].strip() and _indent(lines[n]) > indent:
            last = n
        elif not _CONTINUES.match(lines[n]):
            break
    return range(start, last + 1)


def _around(lines: list[str], at: int) -> range:
    start = next((n for n in range(at, -1, -1) if _defines(lines[n])), at)
    block = _block(lines, start)
    return block if at in block else range(max(0, at - 3), min(len(lines), at + 3))


def _numbered(lines: list[str], block: range, at: int) -> list[Line]:
    """Leave out the docstring's body, and whatever is far from the marked line."""
    docstring = _docstring(lines, block)
    shown = [n for n in block if n == at or n not in docstring]
    if at in shown[1:]:
        first = max(1, shown.index(at) - _MOST_LINES // 2) if len(shown) > _MOST_LINES else 1
        shown = shown[:1] + shown[first : first + _MOST_LINES]
    shown = shown[: 4 * _MOST_LINES]  # with no line to go by, the fault could be on any
    indent = min((_indent(lines[n]) for n in shown if lines[n].strip()), default=0)
    numbered = []
    for n, following in zip(shown, [*shown[1:], block.stop]):
        numbered.append(Line(n + 1, lines[n][indent:][:_LONGEST_LINE], n == at))
        if following > n + 1:
            numbered.append(Line(None, "…"))
    return numbered


def _docstring(lines: list[str], block: range) -> range:
    """Return the lines between the first and the last of a docstring."""
    header = next((n for n in block if lines[n].rstrip().endswith(":")), block.stop)
    if header + 1 in block and (found := _QUOTES.match(lines[header + 1])):
        first = header + 1
        if found[1] not in lines[first][found.end() :]:
            rest = range(first + 1, block.stop)
            return range(first + 1, next((n for n in rest if found[1] in lines[n]), first))
    return range(0)
