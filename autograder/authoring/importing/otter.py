"""Reading an Otter source notebook, as `otter assign` does."""

import ast
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml
from msgspec.structs import replace

from autograder.authoring.importing.reading import (
    Json,
    ParsedNotebook,
    named_files,
    replace_regions,
)
from autograder.course.files import list_names
from autograder.course.modules import Question
from autograder.intake.plan import GivenCell, Step

_BOUNDARY = re.compile(
    r"#\s+(assignment\s+config|(begin|end)\s+(question|prompt|solution|tests))", re.IGNORECASE
)
_FENCED = re.compile(r"^[ \t]*```otter[ \t]*\n(.*?)\n[ \t]*```[ \t]*$", re.MULTILINE | re.DOTALL)
_TEST_CONFIG = re.compile(
    r'(?:.\s*=\s*)?"+\s*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)^"+\s*#\s*END\s*TEST\s*CONFIG[^\n]*',
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_DROPPED = re.compile(r"(?m)^.*# (SOLUTION NO PROMPT|BEGIN PROMPT|END PROMPT|SEED)[ \t]*$\n?")
_TARGET = r"[\w.]+(?:\[.*?\])?"
_SOLVED_LINE = re.compile(rf"(?m)^(?=.*# ?SOLUTION)([ \t]*)({_TARGET}(?:, *{_TARGET})* *=(?!=))?.*")
_SEED_ALL = "__import__('numpy').random.seed({0}); __import__('random').seed({0})"
_SET_UP = 'from autograder.study.notebook import Grader\n\ngrader = Grader("{}")'
# Where the author wrote these lines, they would replace that `grader` with one that has no tests.
_OTTERS_SET_UP = re.compile(r"(?m)^(import otter|grader *= *otter\.Notebook\(.*\)) *(#.*)?$\n?")
# Settings that change a mark in Otter, and not here.
_UNUSED = ("plugins", "score_threshold", "points_possible", "grade_from_log")


def is_otter(notebook: Json) -> bool:
    found = (_boundary(cell) for cell in _cells(notebook))
    return any(boundary == "begin question" for boundary in found)


def read(path: Path, notebook: Json, module: str) -> ParsedNotebook:
    """Take a source notebook apart."""
    reading, cells = ParsedNotebook(), list(_cells(notebook))
    config: Json = {}
    for cell in (cell for cell in cells if _boundary(cell) == "assignment config"):
        own = _yaml(cell["source"])
        for name, file in _listed(reading, path, own, "config_file").items():
            reading.settings[name] = file.read_bytes()
            config |= _yaml(file.read_text(encoding="utf-8"))
        config |= own
    _take_config(reading, path, config, "\n".join(cell["source"] for cell in cells))
    reading.add(_new("code", _SET_UP.format(module)), _SET_UP.format(module))
    remaining = iter(cells)
    for cell in remaining:
        if _boundary(cell) == "begin question":
            _add_question(reading, _yaml(cell["source"]), _block(remaining, "question"), config)
        elif _boundary(cell) != "assignment config":
            _add_cell(reading, cell, config)
    return reading


def _cells(notebook: Json) -> Iterator[Json]:
    """Yield the cells that are not ignored. A fenced block in Markdown is a raw cell."""
    for cell in notebook["cells"]:
        parts = _FENCED.split(cell["source"])
        if len(parts) > 1:
            for number, part in enumerate(parts):
                if part.strip():
                    yield _new("raw" if number % 2 else "markdown", part.strip("\n"))
        elif not re.match(r"##\s*ignore\s*##|#\s*ignore", cell["source"], re.IGNORECASE):
            yield cell


def _new(kind: str, text: str) -> Json:
    return {"cell_type": kind, "source": text, "metadata": {}}


def _boundary(cell: Json) -> str:
    found = cell["cell_type"] == "raw" and _BOUNDARY.match(cell["source"])
    return " ".join(found[1].lower().split()) if found else ""


def _block(cells: Iterator[Json], kind: str) -> list[Json]:
    """Take the cells up to the end of a block."""
    block: list[Json] = []
    for cell in cells:
        if _boundary(cell) == f"end {kind}":
            return block
        block.append(cell)
    raise ValueError(f"a # BEGIN {kind.upper()} cell has no # END {kind.upper()}")


def _yaml(text: str) -> Json:
    try:
        return dict(yaml.safe_load(text) or {})
    except (yaml.YAMLError, ValueError, TypeError):
        raise ValueError(f"these settings are not a table in YAML: {text[:200]!r}") from None


def _table(config: Json, key: str) -> Json:
    """Return a group of settings, which may also be given as true or false."""
    return config[key] if isinstance(config.get(key), dict) else {}


def _listed(reading: ParsedNotebook, path: Path, config: Json, key: str) -> dict[str, Path]:
    """Return the files under a setting. One from outside the folder comes to lie in it."""
    found: dict[str, Path] = {}
    entries = config.get(key) or []
    for entry in map(Path, [entries] if isinstance(entries, str) else entries):
        is_outside = entry.is_absolute() or ".." in entry.parts
        name, folder = (entry.name if is_outside else str(entry)), path.parent
        if is_outside and not (folder / name).exists():
            folder = (folder / entry).parent
        if not (folder / name).exists():
            reading.remarks.append(f"Its settings list {entry}, which does not exist.")
        found |= {name: folder / name for name in list_names(folder, name)}
    return found


def _take_config(reading: ParsedNotebook, path: Path, config: Json, text: str) -> None:
    reading.public = _listed(reading, path, config, "files")
    reading.private = _listed(reading, path, config, "autograder_files")
    reading.own = _listed(reading, path, config, "student_files")
    listed = reading.public | reading.private | reading.own | reading.settings
    for name, file in named_files(path, text).items():
        if name not in listed and file.suffix != ".ipynb":
            reading.private[name] = file
    generate, seed = _table(config, "generate"), _table(config, "seed")
    variable = seed.get("variable") or generate.get("seed_variable")
    value = seed.get("autograder_value") if seed.get("variable") else generate.get("seed")
    if value is not None:
        reading.prelude = f"{variable} = {int(value)}" if variable else _SEED_ALL.format(int(value))
    for key in _UNUSED:
        if config.get(key) or generate.get(key):
            reading.remarks.append(f"Otter's setting {key} is not used.")


def _add_cell(reading: ParsedNotebook, cell: Json, config: Json, **fields: Any) -> None:
    if _boundary(cell):
        raise ValueError(f"the cell # {_boundary(cell).upper()} is out of place")
    text = replace_regions(cell["source"], r"(?i)^\s*#\s*BEGIN\s*IGNORE", r"# END IGNORE\s*$")
    text = solved = "\n".join(
        line for line in text.split("\n") if not line.rstrip().endswith("# IGNORE")
    )
    if cell["cell_type"] == "code":
        text = _without_solutions(text)
        if re.search(r"(?m)^grader *= *otter\.Notebook\(", text):
            text = _OTTERS_SET_UP.sub("", text)
    if (seed := _table(config, "seed")).get("variable"):
        name, value = re.escape(seed["variable"]), seed.get("student_value")
        text = re.sub(rf"(?m)^([ \t]*{name}) *=(?!=).*", rf"\1 = {value}", text)
    reading.add({**cell, "source": solved}, text, **fields)


def _without_solutions(text: str) -> str:
    begin, end = r"^\s*# BEGIN SOLUTION", r"# END SOLUTION\s*$"
    # A prompt follows its region, so these need no "..." of their own.
    text = re.sub(r"(?ms)^[ \t]*# BEGIN SOLUTION NO PROMPT.*?# END SOLUTION[ \t]*$\n?", "", text)
    text = replace_regions(_DROPPED.sub("", text), begin, end, "...")
    return _SOLVED_LINE.sub(
        lambda line: f"{line[1]}{line[2]} ..." if line[2] else f"{line[1]}...", text
    )


def _add_question(reading: ParsedNotebook, question: Json, block: list[Json], config: Json) -> None:
    if "name" not in question:
        raise ValueError("a # BEGIN QUESTION cell has no name")
    label, start = str(question["name"]), len(reading.cells)
    name = re.sub(r"[^\w-]", "_", label)
    answer: Json = {"role": "answer", "answers": (name,)}
    tests, cells, has_prompt = [], iter(block), False
    for cell in cells:
        if (boundary := _boundary(cell)) == "begin tests":
            tests += [_read_test(test, config) for test in _block(cells, "tests")]
        elif boundary in ("begin prompt", "begin solution"):
            for inner in _block(cells, boundary.removeprefix("begin ")):
                is_kept = inner["cell_type"] == "code" or boundary == "begin prompt"
                if is_kept or "otter_include" in inner["metadata"].get("tags", []):
                    _add_cell(reading, inner, config, **answer)
                elif question.get("manual") and not has_prompt:
                    text = "_Type your answer here._"
                    _add_cell(reading, _new("markdown", text), config, **answer)
                    has_prompt = True
            has_prompt |= boundary == "begin prompt"
        else:
            _add_cell(reading, cell, config)
    points = question.get("points")
    if tests:
        shares = _shares(points, [points for _, points in tests])
        steps = tuple(
            replace(step, exercise=name, title=f"{label} - {number}", points=share)
            for number, ((step, _), share) in enumerate(zip(tests, shares), 1)
        )
        reading.all_or_nothing += [name] if question.get("all_or_nothing") else []
        if question.get("check_cell", True) and not all(step.hidden for step in steps):
            check = f'grader.check("{label}")'
            reading.add(_new("code", check), check, role="check", name=label, steps=steps)
        else:
            reading.cells.append((GivenCell("", role="check", name=label, steps=steps), None))
    elif question.get("manual") and points != 0:
        prose = [c.text for c, _ in reading.cells[start:] if not c.is_code and c.role == "free"]
        prompt = "\n\n".join(prose) or reading.prompt()
        reading.questions[name] = Question(float(points or 1), prompt)
        if points is None:
            reading.remarks.append(f"{label} states no `points:`, so it is marked out of 1.")


def _read_test(cell: Json, config: Json) -> tuple[Step, float | None]:
    """Return a test cell as a case, with its own points if it has any."""
    code, own = cell["source"], {}
    if cell["cell_type"] != "code":
        raise ValueError(f"a block of tests holds a cell that is not code: {code[:60]!r}")
    if found := _TEST_CONFIG.match(code):
        code, own = code[found.end() :], _yaml(found[1])
    hidden = own.get("hidden", re.match(r"[ \t]*#.*\bhidden\b", cell["source"], re.IGNORECASE))
    statements = ast.parse(code).body
    step = Step(code.strip("\n"), hidden=bool(hidden), message=str(own.get("failure_message", "")))
    if not _table(config, "tests").get("ok_format", True):
        if not statements or not isinstance(statements[0], ast.FunctionDef):
            raise ValueError(f"a test must start with a function, unlike {code[:60]!r}")
        return replace(step, code=ast.unparse(statements[0]), style="function"), own.get("points")
    shown = (
        o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.get("outputs", [])
    )
    # In a doctest, a blank line ends what is expected.
    lines = takewhile(str.strip, "".join(map("".join, shown)).split("\n"))
    output = "".join(f"{line}\n" for line in lines)
    return replace(step, style="doctest", output=output), own.get("points")


def _shares(total: Any, own: list[float | None]) -> list[float]:
    """Divide a question's points among its cases."""
    if isinstance(total, list):
        if len(total) != len(own):
            raise ValueError(f"the points {total} are for another number of tests than {len(own)}")
        total, own = None, total
    elif isinstance(total, dict):
        total = total.get("each", 1) * len(own)
    stated = sum(points or 0 for points in own)
    left = (0 if stated else 1) if total is None else total - stated
    if left < -1e-9:
        raise ValueError(f"a question of {total} points has tests with {stated}")
    return [max(0, left) / own.count(None) if points is None else points for points in own]
