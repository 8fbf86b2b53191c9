"""nbgrader's `### AUTOTEST` lines, which stand for "this has the value that the solution gives"."""

import ast
import io
import re
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from autograder.authoring.importing.source import Cell
from autograder.authoring.importing.suites import BEGIN_HIDDEN, END_HIDDEN
from autograder.intake.magics import plain_python

AUTOTEST = re.compile(r"^([ \t]*)#+ *(HASHED +)?AUTOTEST +(.*)", re.MULTILINE)


def expand_autotests(cells: list[Cell], folder: Path) -> None:
    """Run the notebook, as nbgrader does, and write the values into its tests.

    A line whose value cannot be written down is left as it is.
    """
    if not any(cell.kind == "test" and AUTOTEST.search(cell.text) for cell in cells):
        return
    seen: dict[str, list[str]] = {}

    def record(expression: str, value: Any) -> None:
        seen.setdefault(expression, []).append(repr(getattr(value, "tolist", lambda: value)()))

    def recorder(line: re.Match[str]) -> str:
        return line[1] + "; ".join(f"_record({e!r}, {e})" for e in _expressions(line))

    def check(line: re.Match[str]) -> str:
        try:
            values = {
                e: ast.literal_eval(value) for e in _expressions(line) for (value,) in [seen[e]]
            }
        except (KeyError, ValueError, SyntaxError):
            return line[0]
        checks = [f"expect({expression}, {value!r})" for expression, value in values.items()]
        is_hidden = line[2] and line.string.count(
            BEGIN_HIDDEN[4:], 0, line.start()
        ) == line.string.count(END_HIDDEN[4:], 0, line.start())
        checks = [BEGIN_HIDDEN, *checks, END_HIDDEN] if is_hidden else checks
        return "\n".join(line[1] + text for text in checks)

    namespace = {"__name__": "__main__", "_record": record}
    with chdir(folder), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        for cell in (cell for cell in cells if cell.is_code):
            seen.clear()
            with suppress(Exception, SystemExit):
                exec(plain_python(AUTOTEST.sub(recorder, cell.text), ()), namespace)
            seen.update({expression: list(set(values)) for expression, values in seen.items()})
            cell.text = AUTOTEST.sub(check, cell.text)


def _expressions(line: re.Match[str]) -> list[str]:
    parts = [part.strip() for part in line[3].split(";") if part.strip()]
    # A type cannot be written down as a value, but its name can.
    return [re.sub(r"^type\([^()]*\)$", r"\g<0>.__name__", part) for part in parts]
