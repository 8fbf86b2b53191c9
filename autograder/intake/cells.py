"""Joining a notebook's cells into one module of plain Python, line for line."""

import re
import textwrap
from collections.abc import Collection, Iterable
from itertools import accumulate

from autograder.intake.magics import compiles, plain_python
from autograder.source.source import Source

_FIRST_CODE = re.compile(r"^([ \t]*+)[^\s#].*", re.MULTILINE)
_HEADER = re.compile(r"def (\w+)\(([^()]*)")
_FINISHED = re.compile(r" {,4}(return|raise)\b")
_METHOD = re.compile(r"^def \w+\(\s*self\b", re.MULTILINE)


def join_cells(file: str, cells: Iterable[str], modules: Collection[str] = ()) -> Source:
    """Join cells into a module. Give "" for one that is not code, to keep the numbering."""
    texts: list[str] = []
    previous = None
    for cell in cells:
        code = plain_python(cell, modules)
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


def _is_second_half(before: str, alone: str) -> bool:
    """Whether an indented cell is the rest of a function or class that was split in two."""
    if _METHOD.search(alone) or before.endswith(":\n"):
        return True
    if not compiles(alone):  # as when it has a `return` outside any function of its own
        return compiles("def f():\n" + textwrap.indent(alone, " "))
    # With no `return` to go by: it uses the arguments of an unfinished function, and no call of it.
    header = _HEADER.match(before, max(0, before.rfind("def ")))
    if not header or _HEADER.search(alone) or _FINISHED.match(before[:-1].rpartition("\n")[2]):
        return False
    words = set(re.findall(r"\w+", alone))
    return header[1] not in words and not words.isdisjoint(re.findall(r"\w+", header[2]))
