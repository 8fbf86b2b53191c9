"""nbgrader's AUTOTEST lines, written out from the templates in its autotests.yml."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import count
from typing import Any

import jinja2
import yaml

from autograder.authoring.importing.reading import Json, ParsedNotebook

# Runs code in the solution's notebook, and returns the value that Jupyter would show.
Evaluate = Callable[[str], str]
StartKernel = Callable[[ParsedNotebook], AbstractContextManager[Evaluate]]


def has_autotests(cells: list[Json], word: str) -> bool:
    code = (cell["source"] for cell in cells if cell["cell_type"] == "code")
    return any(_is_autotest(line, word) for text in code for line in text.split("\n"))


def _is_autotest(line: str, word: str) -> bool:
    return word in line and line.strip().startswith("#")


def expand(cells: list[Json], file: bytes, word: str, hashed: str, run: Evaluate) -> None:
    """Run the cells in order, and write out their AUTOTESTs."""
    kernels = yaml.safe_load(file)
    rules = kernels.get("python3") or kernels["python"]
    for index, cell in enumerate(cells):
        text = cell["source"]
        if not has_autotests([cell], word):
            run(text if cell["cell_type"] == "code" else "")
            continue
        # These are nbgrader's salts, so a notebook that it released has the same visible tests.
        salts = count(int(hashlib.sha256(f"{text}{index}".encode()).hexdigest(), 16) % 10**6 + 1)
        lines, waiting, setup = [], [], [rules["setup"]] if rules.get("setup") else []
        for line in text.split("\n"):
            if not _is_autotest(line, word):
                lines.append(line)
                waiting.append(line)
                continue
            run("\n".join(waiting + setup))
            lines += setup
            waiting, setup = [], []
            before, _, listed = line.partition(word)
            for snippet in filter(None, map(str.strip, listed.split(";"))):
                salt = f"{next(salts):x}" if hashed in before else None
                lines += [*_checks(snippet, salt, rules, run), ""]
        run("\n".join(waiting))
        cell["source"] = "\n".join([*lines, rules["success"]] if rules.get("success") else lines)


def _checks(snippet: str, salt: str | None, rules: dict[str, Any], run: Evaluate) -> Iterator[str]:
    def fill(template: str, snippet: str, **others: str) -> str:
        return str(jinja2.Template(template).render(snippet=snippet, **others))

    def value(code: str) -> str:
        if not (shown := run(code)):
            raise ValueError(f"the solution gives no value for AUTOTEST {snippet}")
        return shown.strip('"').strip("'")

    kind = value(fill(rules["dispatch"], snippet))
    for test in rules["templates"].get(kind) or rules["templates"]["default"]:
        code = fill(rules["normalize"], fill(test["test"], snippet))
        code = fill(rules["hash"], code, salt=salt) if salt else code
        message = fill(test["fail"], snippet).replace('"', '\\"')
        yield fill(rules["check"], code, value=value(code), message=message)
