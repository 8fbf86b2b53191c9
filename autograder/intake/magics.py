"""Turning a cell in IPython's syntax into plain Python, line for line."""

import ast
import re
import textwrap
import warnings
from collections.abc import Collection

# Under any other cell magic the body is not Python, or what it defines is thrown away.
_RUN_THEIR_BODY = ("time", "capture", "prun", "debug")
_CELL_MAGIC = re.compile(r"\s*%%(\w+).*")
WRITES_FILE = re.compile(
    r"\s*%%(?:write)?file +(?:-a +|--append +)?[\"']?(?P<folder>\S*/)?(?P<stem>\w+)\.py[\"']?"
    r"(?: +-a)? *(?:\n|$)"
)
_PROMPTS = (re.compile(r"(>>>|\.\.\.)( |$)"), re.compile(r"In \[\d+\]: |\s*\.{3,}: ?"))
_TIMED = re.compile(r"^( *(?:\w[\w, ]*= *)?)%time +(?=\S)", re.MULTILINE)
_MAGIC = re.compile(
    r"""^([ \t]*+)(?:
        (?:\w[\w, ]*=[ ]*)?(?:%{1,2}[A-Za-z]|!(?!=))(?:.*\\\n)*.*  # %magic, !shell, x = !shell
        | (?:pip|conda)[ ]+install\b.* | (?:run|pylab|matplotlib)[ ]+[\w./-]+[ ]*  # with no %
        | \?{1,2}[\w.]+ | [\w.]+\?{1,2}[ ]*                       # help
    )$""",
    re.MULTILINE | re.VERBOSE,
)
_RUN = re.compile(
    r"""%?(?:run|load) +(?:-\w+ +)*["']?(?:\.*/)*([\w/]+)(?:\.py|\.ipynb)?["']?(?: |$)"""
)
_PYLAB = (
    "import numpy, matplotlib; import numpy as np; from matplotlib import pyplot, pyplot as plt"
)
_PYLAB_NAMES = "; from matplotlib.pylab import *; from numpy import *"
# What check, hint and picture cells hold. A student's own lines in such a cell are kept.
_OURS = re.compile(
    r"""^([ \t]*)(?:from autograder\.study import notebook"""
    r"""|notebook\.(?:check|hint|plot|load)\(["'][\w.]+["']\);?)[ \t]*(?:#.*)?$""",
    re.MULTILINE,
)
# A released notebook's first cell, which is long and is no part of the work.
_SETUP_START, _SETUP_END = "# @title Set-up: ", "# End of the set-up."


def without_setup(code: str) -> str:
    """Blank out the set-up cell of a released notebook, and keep the line numbers."""
    start = code.find(_SETUP_START)
    if start < 0 or (end := code.find(_SETUP_END, start)) < 0:
        return code
    return code[:start] + "\n" * code.count("\n", start, end) + code[end + len(_SETUP_END) :]


def plain_python(cell: str, modules: Collection[str]) -> str:
    """Return the Python that a cell runs. Writing one of `modules` counts as running it."""
    cell = _without_prompts(without_setup(re.sub(r"\r\n?", "\n", cell)).rstrip())
    if (written := WRITES_FILE.match(cell)) and written["stem"] in modules:
        cell = "\n" * written[0].count("\n") + cell[written.end() :]
    position = 0
    while magic := _CELL_MAGIC.match(cell, position):
        if magic[1] not in _RUN_THEIR_BODY:
            return ""
        position = magic.end()
    # In a cell that is Python already, such a line is part of a string or of a longer line.
    if _MAGIC.search(cell) and not compiles(textwrap.dedent(cell)):
        cell = _MAGIC.sub(_translated, _TIMED.sub(r"\1", cell))
    return _OURS.sub(_translated, cell) + "\n" if cell else ""


def compiles(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _without_prompts(cell: str) -> str:
    """Remove the prompts of code that was copied from a terminal, if the cell starts with one."""
    for prompt in _PROMPTS:
        if cell.lstrip().startswith((">>>", "In [")) and prompt.match(cell.lstrip()):
            lines = textwrap.dedent(cell).split("\n")
            return "\n".join(
                line[found.end() :] if (found := prompt.match(line)) else line for line in lines
            )
    return cell


def _translated(line: re.Match[str]) -> str:
    """Turn a magic that defines names into an import, and any other into nothing."""
    indent, magic = line[1], line[0].strip()
    code = "pass" if indent else ""
    if (run := _RUN.match(magic)) and all(map(str.isidentifier, run[1].split("/"))):
        code = f"from {run[1].replace('/', '.')} import *"
    elif magic.lstrip("%").startswith("pylab"):
        code = _PYLAB + ("" if "--no-import-all" in magic else _PYLAB_NAMES)
    return indent + code + "\n" * line[0].count("\n")
