"""The files that are made from a source notebook: its plans, settings and blank copy."""

import json
import math
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import tomlkit
import yaml
from msgspec.structs import replace

from autograder import stored
from autograder.authoring.importing import autotests, nbgrader, otter
from autograder.authoring.importing.reading import Json, ParsedNotebook, read_notebook
from autograder.beside.cells import CellRunner, CellTask
from autograder.course import Course, files
from autograder.errors import InputError
from autograder.intake import plan
from autograder.intake.plan import GivenCell, Plan, Step
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.launch import IMITATION, open_launcher
from autograder.text import decode

_LEFT_BY_RUNNING = ("execution", "ExecuteTime", "executionInfo", "outputId", "colab", "widgets")


def read_source(
    path: Path, module: str, start: autotests.StartKernel | None = None
) -> ParsedNotebook:
    notebook = read_notebook(path)
    try:
        language = notebook["metadata"].get("kernelspec", {}).get("language", "python")
        if not language.lower().startswith("python"):
            raise ValueError(f"it is in {language}, and only Python is graded")
        if otter.is_otter(notebook):
            return otter.read(path, notebook, module)
        return nbgrader.read(path, notebook, start)
    except (ValueError, SyntaxError, OSError, Lost, yaml.YAMLError, jinja2.TemplateError) as error:
        raise InputError(f"Cannot import {path}: {error}.") from None
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"Cannot import {path}: a setting is wrong ({error!r}).") from None


@contextmanager
def _solution(course: Course, module: str, reading: ParsedNotebook) -> Iterator[autotests.Evaluate]:
    """Start a worker for the solution, so that values are shown as they will be in grading."""
    given = {name: path.read_bytes() for name, path in reading.public.items()}
    with closing(open_launcher(course, IMITATION)) as launcher:
        runner = CellRunner(launcher, course.limits(module), given, ["matplotlib"], "", math.inf)
        with runner.start() as worker:
            yield lambda code: runner.ask(worker, CellTask(Step(code), ""), True).value


def generate(course: Course, module: str, void: tuple[str, ...]) -> files.Files:
    """Read a module's source notebook, and return the files that follow from it."""
    path = plan.notebook_path(course, module)
    reading = read_source(path, module, partial(_solution, course, module))
    notebook = read_notebook(path)
    hidden = Plan(
        plan.FORMAT,
        tuple(given for given, _ in reading.cells),
        tuple(sorted(reading.public | reading.private)),
        tuple(reading.own),
        reading.prelude,
        tuple(reading.all_or_nothing),
        source_digest=plan.source_digest(json.loads(decode(path.read_bytes()))),
    )
    visible = Plan(  # it has no prelude, since the seed for grading is private
        plan.FORMAT,
        tuple(map(_visible, hidden.cells)),
        tuple(sorted(reading.public)),
        all_or_nothing=hidden.all_or_nothing,
        void=void,
    )
    made = {
        files.HIDDEN_CELLS: _json(hidden),
        files.CELLS: _json(visible),
        files.BLANK: _json(_blank(notebook, reading)),
        files.SETTINGS: _settings(course.path(files.SETTINGS, module), hidden, reading),
    }
    return {kind.format(module=module): content for kind, content in made.items()}


def _visible(given: GivenCell) -> GivenCell:
    if given.role == "fixed":
        steps = [replace(step, code=given.text, hidden=False) for step in given.steps]
    else:
        steps = [step for step in given.steps if not step.hidden]
    return replace(given, steps=tuple(steps), solution=None)


def _json(value: object) -> bytes:
    return stored.to_json(value, indent=1)


def _blank(notebook: Json, reading: ParsedNotebook) -> Json:
    cells = [_without(cell) for _, cell in reading.cells if cell]
    for number, cell in enumerate(cells):
        if notebook.get("nbformat_minor", 0) >= 5:
            cell.setdefault("id", f"cell-{number}")
    return _without({**notebook, "cells": cells}, ("celltoolbar", "otter"))


def _without(part: Json, others: Collection[str] = ()) -> Json:
    kept = {k: v for k, v in part["metadata"].items() if k not in (*_LEFT_BY_RUNNING, *others)}
    return {**part, "metadata": kept}


def _settings(path: Path, hidden: Plan, reading: ParsedNotebook) -> bytes:
    """List the notebook's exercises and questions, and keep whatever else the settings say."""
    document: Any = tomlkit.parse(decode(path.read_bytes()))
    points: dict[str, float] = {}
    for step in (step for given in hidden.cells for step in given.steps if step.exercise):
        points[step.exercise] = points.get(step.exercise, 0) + step.points
    exercises = {
        name: {"points": round(n, 6)} for name, n in (points or {plan.HANDED_IN: 0}).items()
    }
    questions = {n: {"points": q.points, "prompt": q.prompt} for n, q in reading.questions.items()}
    for key, table in (("exercises", exercises), ("questions", questions)):
        old = document.unwrap().get(key, {})
        if list((new := {n: old.get(n, {}) | table[n] for n in table}).items()) != [*old.items()]:
            document.pop(key, None)
            document.update({key: new} if new else {})
    return tomlkit.dumps(document).encode()


def set_void(course: Course, module: str, titles: tuple[str, ...]) -> None:
    """Record which visible tests `check` leaves out, because they need something hidden."""
    visible = replace(plan.read_plan(course, module), void=titles)
    course.path(files.CELLS, module).write_bytes(_json(visible))


def student_copy(course: Course, module: str) -> files.Files:
    """Return the blank notebook, and the files beside it, by their places in notebooks/."""
    source, name = plan.notebook_path(course, module), course.modules[module].notebook
    folder = Path("notebooks", name).parent.as_posix()
    names = plan.read_plan(course, module).files
    try:
        made = {f"{folder}/{name}": (source.parent / name).read_bytes() for name in names}
        return made | {f"notebooks/{name}": course.path(files.BLANK, module).read_bytes()}
    except OSError as error:
        raise InputError(f"{error.filename} is gone. Run `autograder verify --fix`.") from None


def refresh(course: Course, module: str, fix: bool) -> list[str]:
    """Write the generated files if `fix`, or else return a complaint if they are out of step."""
    void: tuple[str, ...] = ()
    with suppress(InputError):
        void = plan.read_plan(course, module).void
    made = generate(course, module, void)
    old = {name: files.read_files(course.root, name).get(name, b"") for name in made}
    stale = [name for name in made if old[name].replace(b"\r\n", b"\n") != made[name]]
    if stale and not fix:
        return [f"{stale[0]} is out of step with its notebook: run `verify --fix`."]
    files.write_files(course.root, {name: made[name] for name in stale})
    # As in exercises/, a copy that somebody has worked in is left alone.
    own = f"notebooks/{course.modules[module].notebook}"
    with suppress(FileNotFoundError):
        if (course.root / own).read_bytes() != old[files.BLANK.format(module=module)]:
            return []
    if fix:
        files.write_files(course.root, student_copy(course, module))
    return []
