"""From a notebook's cells to one module of plain Python, line for line."""

import ast
import re
import textwrap
import warnings
from collections.abc import Collection, Iterable
from itertools import accumulate

from autograder.submission.source import Source

# Under any other cell magic the body is not Python, or what it defines is thrown away.
_RUN_THEIR_BODY = ("time", "capture", "prun", "debug")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_WRITES_FILE = re.compile(r"\s*%%(?:write)?file +(?:-a +)?(?:\S*/)?(\w+)\.py *\n")
_TIMED = re.compile(r"^( *(?:\w[\w, ]*= *)?)%time +(?=\S)", re.MULTILINE)
_MAGIC = re.compile(
    r"""^([ \t]*)(?:
        (?:\w[\w, ]*=[ ]*)?(?:%{1,2}[A-Za-z]|!(?!=))(?:.*\\\n)*.*  # %magic, !shell, x = !shell
        | (?:pip|conda)[ ]+install\b.*
        | \?{1,2}[\w.]+ | [\w.]+\?{1,2}[ ]*                       # help
    )$""",
    re.MULTILINE | re.VERBOSE,
)
# What check, hint and picture cells hold. A student's own lines in such a cell are kept.
_OURS = re.compile(
    r"""^([ \t]*)(?:from autograder\.study import notebook"""
    r"""|notebook\.(?:check|hint|plot|load)\(["'][\w.]+["']\);?)[ \t]*(?:#.*)?$""",
    re.MULTILINE,
)
_FIRST_CODE = re.compile(r"^([ \t]*)[^\s#].*", re.MULTILINE)
_HEADER = re.compile(r"def (\w+)\(([^()]*)")
_FINISHED = re.compile(r" {,4}(return|raise)\b")
_METHOD = re.compile(r"^def \w+\(\s*self\b", re.MULTILINE)


def join_cells(file: str, cells: Iterable[str], modules: Collection[str] = ()) -> Source:
    """Give "" for a cell that is not code, so that cells keep the numbers that Jupyter shows."""
    texts: list[str] = []
    previous = None
    for cell in cells:
        code = _plain_python(cell, modules)
        first = _FIRST_CODE.search(code)
        if first and first[1]:
            alone = re.sub(rf"(?m)^{first[1]}", "", code)
            if previous is not None and _is_second_half(texts[previous], alone):
                texts[previous] += code
                code, first = "", None
            else:
                code = alone  # as IPython does
        previous = len(texts) if first else previous
        texts.append(code)
    starts = accumulate((text.count("\n") for text in texts[:-1]), initial=1)
    return Source(file, "".join(texts), tuple(starts))


def _plain_python(cell: str, modules: Collection[str]) -> str:
    cell = re.sub(r"\r\n?", "\n", cell).rstrip()
    if (written := _WRITES_FILE.match(cell)) and written[1] in modules:
        cell = "\n" * written[0].count("\n") + cell[written.end() :]
    if (magic := _CELL_MAGIC.match(cell)) and magic[1] not in _RUN_THEIR_BODY:
        return ""
    # In a cell that is Python already, such a line is part of a string or of a longer line.
    if _MAGIC.search(cell) and not _compiles(textwrap.dedent(cell)):
        cell = _MAGIC.sub(_nothing, _TIMED.sub(r"\1", cell))
    return _OURS.sub(_nothing, cell) + "\n" if cell else ""


def _nothing(line: re.Match[str]) -> str:
    return (line[1] + "pass" if line[1] else "") + "\n" * line[0].count("\n")


def _is_second_half(before: str, alone: str) -> bool:
    """Whether an indented cell is the rest of a function or class that was split in two."""
    if _METHOD.search(alone) or before.endswith(":\n"):
        return True
    if not _compiles(alone):  # as when it has a `return` outside any function of its own
        return _compiles("def f():\n" + textwrap.indent(alone, " "))
    # With no `return` to go by: it uses the arguments of an unfinished function, and no call of it.
    header = _HEADER.match(before, max(0, before.rfind("def ")))
    if not header or _HEADER.search(alone) or _FINISHED.match(before[:-1].rpartition("\n")[2]):
        return False
    words = set(re.findall(r"\w+", alone))
    return header[1] not in words and not words.isdisjoint(re.findall(r"\w+", header[2]))


def _compiles(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
