"""Making a module's notebook: its lesson, then a cell and a check for each exercise."""

import ast
import base64
import hashlib
import json
import mimetypes
import posixpath
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

from autograder.authoring.contents import blank_stub, imported_modules, solution_text
from autograder.authoring.installation import TEMPLATES
from autograder.course import Course, Exercise, Module
from autograder.course.stubs import BEGIN, END, REGION, make_stub, with_starters, without_inputs
from autograder.source.definitions import Definition, lines_of
from autograder.source.program import Program
from autograder.source.source import Source, imports_of_text
from autograder.source.uses import reach
from autograder.text import decode

FORMAT = 1
CellJson = dict[str, Any]
_LAST_END = re.compile(rf"(?<=\n)[ \t]+{END}[^\n]*\Z")
_OWN_PACKAGE = re.compile(r"from +(?:\.|solutions\b\.?)(\w*)")
# This section of a lesson is about exercises/ and the commands.
_NEXT_STEPS = re.compile(r"^## What to do next\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)
_IMAGE = re.compile(r"(!\[[^\]]*\]\()([^\s():]+)(?=[\s)])")


def make_notebook(course: Course, module: Module, for_nbgrader: bool, setup: str = "") -> bytes:
    """Make nbgrader's source notebook, with the solutions, or a blank one for notebooks/."""
    blank_stub(course, module.name)  # refuses a solution that its stub would give away
    # Colab and Jupyter each have their own way to fold a cell's code away.
    folded = {"metadata": {"cellView": "form", "jupyter": {"source_hidden": True}}}
    cells = [
        *([_code(setup) | folded] if setup else []),
        _lesson(course, module, attach=for_nbgrader),
        _markdown((TEMPLATES / "notebook-guide.md").read_text(encoding="utf-8")),
        *_exercises(course, module, blank=not for_nbgrader),
    ]
    if course.picture(module.name).is_file():
        cells.append(_markdown("## Your picture\n\nThis draws with the functions that you wrote."))
        cells.append(_code(_call("plot", module.name), grade_id="picture", locked=True))
    notebook = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)],
        "metadata": {
            "autograder": {"format": FORMAT, "digest": digest(cells[bool(setup) :])},
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    # As Jupyter writes it, so that a student's first save changes few lines.
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def digest(cells: list[CellJson]) -> str:
    """Make a digest that changes when a notebook is edited, but not when it is run and saved."""
    content = [
        ("".join(c["source"]), c["metadata"].get("nbgrader", {}).get("points")) for c in cells
    ]
    return hashlib.sha256(json.dumps([(s, float(p or 0)) for s, p in content]).encode()).hexdigest()


def _lesson(course: Course, module: Module, attach: bool) -> CellJson:
    path = course.lesson(module.name)
    text = decode(path.read_bytes()) if path.is_file() else f"# {module.title}"
    attachments = {}

    def relink(image: re.Match[str]) -> str:
        name = posixpath.normpath(f"docs/lessons/{unquote(image[2])}")
        file = course.root / name
        if not (name.startswith("docs/") and file.is_file()):
            return image[0]
        if not attach:
            return f"{image[1]}../{quote(name)}"
        key = re.sub(r"[^\w.]", "-", name)
        kind = mimetypes.guess_type(name)[0] or "image/png"
        attachments[key] = {kind: base64.b64encode(file.read_bytes()).decode()}
        return f"{image[1]}attachment:{key}"

    cell = _markdown(_IMAGE.sub(relink, _NEXT_STEPS.sub("", text.replace("\r\n", "\n"))))
    return cell | {"attachments": attachments} if attachments else cell


def _exercises(course: Course, module: Module, blank: bool) -> Iterator[CellJson]:
    solution = without_inputs(solution_text(course, module.name), module.name, keep_lines=False)
    # nbgrader can only blank a region, so starter code goes in a cell that it leaves as it is.
    solution = with_starters(solution, module.name)
    others = imported_modules(course, module.name)
    variables = course.contracts[module.name].variables
    solution = _without_relative_imports(solution)
    at_top = [region for region in REGION.finditer(solution) if not region["indent"]]
    helpers = [region for region in at_top if not _set_in(region["code"], variables)]
    for region in helpers:
        solution = solution.replace(region[0], "", 1)
    pieces = _with_helpers(_cut(solution, module), [region["code"] for region in helpers])
    checks = _places_of_checks(pieces, module)
    if others:
        yield _code(_call("load", *others), grade_id="load", locked=True)
    for number, (name, code) in enumerate(pieces):
        asked = _set_in(code, variables) if name in variables else [name]
        heading = ", ".join(f"`{each}`" for each in asked)
        if points := sum(e.points for e in module.exercises if e.definition in asked):
            yield _markdown(f"### {heading} ({points:g} {'point' if points == 1 else 'points'})")
        answer = f"answer_{name or number}" if BEGIN in code else ""
        if blank:  # a stub has a blank for each variable that a comment names
            code = make_stub(f"# {heading}\n{code}").partition("\n")[2].strip()
        if code:
            yield _code(code, grade_id=answer, solution=True) if answer else _code(code)
        for exercise in checks.get(number, []):
            marks = {"grade": True, "locked": True, "points": exercise.points}
            yield _code(_call("check", exercise.id), grade_id=exercise.cell, **marks)


def _without_relative_imports(solution: str) -> str:
    """Import the course's other modules from `exercises`, as a kernel is in no package."""
    lines = solution.split("\n")
    for number in {found.line - 1 for found in imports_of_text(solution)}:
        line = lines[number]
        lines[number] = _OWN_PACKAGE.sub(lambda m: f"from exercises.{m[1]}".rstrip("."), line)
    return "\n".join(lines)


def _set_in(code: str, variables: list[str]) -> list[str]:
    return [name for name in variables if re.search(rf"^{name}\b(:[^=\n]+)? = ", code, re.M)]


def _cut(text: str, module: Module) -> list[tuple[str, str]]:
    """Cut a solution into each exercise's code, under its name, and the rest, under ""."""
    lines = text.split("\n")
    asked = {exercise.definition for exercise in module.exercises}
    pieces, done = [], 0
    for node in ast.parse(text).body:
        names = _set_in(lines[node.lineno - 1], sorted(asked))
        names += [node.name] if isinstance(node, Definition) and node.name in asked else []
        if names and node.lineno > done:
            start = lines_of(node).start - 1
            while _is_open(lines[:start]):  # a variable comes with all of its region
                start -= 1
            while start > done and lines[start - 1].startswith("#") and END not in lines[start - 1]:
                start -= 1
            stop = node.end_lineno or start
            # The closing marker is a comment, so it lies past the last statement.
            while _is_open(lines[start:stop]):
                stop += 1
            pieces += [("", lines[done:start]), (names[0], lines[start:stop])]
            done = stop
    pieces.append(("", lines[done:]))
    return [(name, code) for name, part in pieces if (code := "\n".join(part).strip())]


def _is_open(lines: list[str]) -> bool:
    text = "\n".join(lines)
    return text.count(BEGIN) > text.count(END)


def _with_helpers(pieces: list[tuple[str, str]], regions: list[str]) -> list[tuple[str, str]]:
    """Move private helpers into the marked region that ends the first answer to use them.

    In a region of their own, nbgrader would leave a `raise` at the top level of the notebook.
    """
    if not (helpers := "\n\n\n".join(region.strip("\n") for region in regions)):
        return pieces
    names = _bound_in(helpers)
    users = (n for n, (_, code) in enumerate(pieces) if names & set(re.findall(r"\w+", code)))
    first = next(users, 0)
    for number in [*range(first, -1, -1), *range(first, len(pieces))]:
        name, code = pieces[number]
        if end := _LAST_END.search(code):
            joined = f"{code[: end.start()]}\n\n{helpers}\n{END}"
            return [*pieces[:number], (name, joined), *pieces[number + 1 :]]
    return [*pieces, ("", f"{BEGIN}\n{helpers}\n{END}")]


def _places_of_checks(pieces: list[tuple[str, str]], module: Module) -> dict[int, list[Exercise]]:
    """Place each check after the last piece that its solution needs, which is usually its own."""
    places: dict[int, list[Exercise]] = {}
    whole = Program({module.name: Source("", "\n".join(code for _, code in pieces))})
    bound = [_bound_in(code) for _, code in pieces]
    for exercise in module.exercises:
        needed = {name for _, name in reach(whole, exercise).definitions}
        last = max(number for number, names in enumerate(bound) if names & needed)
        places.setdefault(last, []).append(exercise)
    return places


def _bound_in(code: str) -> set[str]:
    return set(Program({"": Source("", code)}).names("").bound)


def _call(function: str, *targets: str) -> str:
    """Write a call with its own import, so that it works whatever other cells were deleted."""
    calls = [f'notebook.{function}("{target}")' for target in targets]
    return "\n".join(["from autograder.study import notebook", *calls])


def _markdown(text: str) -> CellJson:
    return {"cell_type": "markdown", "metadata": {}, "source": text.strip().splitlines(True)}


def _code(code: str, **nbgrader: object) -> CellJson:
    plain = {"grade": False, "locked": False, "solution": False, "task": False, "schema_version": 3}
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"nbgrader": plain | nbgrader} if nbgrader else {},
        "outputs": [],
        "source": code.splitlines(True),
    }
