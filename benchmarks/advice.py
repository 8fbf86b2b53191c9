"""Advice on hurried wrong answers: what `check` says of each, and the CPU time that this takes."""

import ast
import os
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import psutil

from autograder.authoring import variants
from autograder.course import Course, Exercise
from autograder.judge.judge import Judge
from autograder.submission.source import Submission
from benchmarks.measure import ROOT, report

ANSWERS = Path(os.environ.get("ANSWERS", Path(__file__).with_name("hurried_answers.txt")))
# Each way of running, and what it switches off.
_CATALOGUE = "autograder.judge.grading.diagnose"
_SLIPS = "autograder.judge.grading.Grading._find_slip"
WAYS = {"catalogue alone": [_SLIPS], "all advice": [], "catalogue off": [_CATALOGUE]}


def answers(course: Course) -> Iterator[tuple[str, Exercise, Submission]]:
    """Yield each answer's heading and exercise, and the solutions with it put in."""
    base = variants.solutions(course)
    for part in ("\n" + ANSWERS.read_text("utf-8")).split("\n#### ")[1:]:
        heading, _, code = part.partition("\n")
        module, *path = heading.partition(" |")[0].split(".")
        lines = base.sources[module].text.split("\n")
        node: ast.AST = ast.parse("\n".join(lines))
        for name in path:
            node = next(n for n in ast.iter_child_nodes(node) if getattr(n, "name", "") == name)
        assert isinstance(node, ast.FunctionDef)
        lines[node.lineno - 1 : node.end_lineno] = [textwrap.indent(code, " " * node.col_offset)]
        exercises = course.modules[module].exercises
        exercise = next(e for e in exercises if path[-1] in (e.members or [e.name]))
        text = "\n".join(["import math", "import numpy as np", *lines])
        yield heading, exercise, variants.with_text(base, module, text)


def cpu_seconds() -> float:
    """The CPU time of this process, and of the workers that it and its launchers have ended."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family)


def advise_all(course: Course, way: str) -> None:
    failed = advised = 0
    work = list(answers(course))
    with Judge(course, hidden=False) as judge, ExitStack() as switches:
        for name in WAYS[way]:
            switches.enter_context(mock.patch(name, return_value=None))
        judge.prepare({exercise for _, exercise, _ in work})
        start = cpu_seconds()
        for number, (heading, exercise, submission) in enumerate(work, 1):
            (result,) = judge.grade(submission, [exercise]).exercises
            failed += result.status != "passed"
            advised += bool(result.mistake)
            print(
                f"{way}: {number} {heading}\n    {result.status}: {result.mistake}", file=sys.stderr
            )
        seconds = (cpu_seconds() - start) / len(work)
    report(f"{way}: advised, of {failed} that fail", f"{advised}; {seconds:.3f} CPU s an answer")


def run(scratch: Path, rounds: int) -> None:
    for part in ("course", "data", "solutions", "exercises", "tests"):
        shutil.copytree(ROOT / part, scratch / part)
    shutil.copy(ROOT / "pyproject.toml", scratch)
    for way in WAYS:
        advise_all(Course.find(scratch), way)
