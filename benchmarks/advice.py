"""Advice on hurried wrong answers: how many get it, and the CPU time that it takes.

What `check` says of each answer goes to stderr, for labelling.
"""

import ast
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import psutil

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Course
from autograder.source.source import Submission
from benchmarks.measure import ROOT, report

ANSWERS = Path(__file__).with_name("hurried_answers.txt")
CLASS_SIZE = 5
# Each way of running, and what it switches off.
_CATALOGUE = "autograder.advice.adviser.diagnose"
_SLIPS = "autograder.advice.adviser.Adviser._find_slip"
WAYS = {"catalogue alone": [_SLIPS], "all advice": [], "catalogue off": [_CATALOGUE]}


def answers() -> list[tuple[str, str, str]]:
    """List each answer's function, what its writer says is wrong with it, and its code."""
    parts = [part.partition("\n") for part in ANSWERS.read_text("utf-8").split("#### ")[1:]]
    return [(*heading.partition(" | ")[::2], code) for heading, _, code in parts]


def with_answer(base: Submission, function: str, code: str) -> Submission:
    module, *path = function.split(".")
    lines = base.sources[module].text.split("\n")
    node: ast.AST = ast.parse("\n".join(lines))
    for name in path:
        node = next(n for n in ast.iter_child_nodes(node) if getattr(n, "name", "") == name)
    assert isinstance(node, ast.FunctionDef)
    lines[node.lineno - 1 : node.end_lineno] = [textwrap.indent(code, " " * node.col_offset)]
    return variants.with_text(base, module, "\n".join(["import math, numpy as np", *lines]))


def cpu_seconds() -> float:
    """The CPU time of this process and its workers, running or ended."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family)


@contextmanager
def timed(way: str, label: str, count: int) -> Iterator[None]:
    with ExitStack() as switches:
        for name in WAYS[way]:
            switches.enter_context(mock.patch(name, return_value=None))
        start = cpu_seconds()
        yield
        report(f"{way}: {label}", f"{(cpu_seconds() - start) / count:.3f} CPU s")


def check_each(judge: AdvisingJudge, way: str) -> None:
    base, failed, advised = variants.solutions(judge.course), 0, 0
    with timed(way, "check, an answer", len(answers())):
        for number, (function, fault, code) in enumerate(answers(), 1):
            # A method's slip may show only in a later exercise on its class.
            exercises = judge.course.select([".".join(function.split(".")[:2])])
            results = judge.grade(with_answer(base, function, code), exercises).exercises
            found = min(results, key=lambda result: result.status == "passed")
            failed += found.status != "passed"
            advised += bool(found.mistake)
            said = f"{found.status}: {found.mistake}"
            print(f"{way}: {number} {function} | {fault}\n    {said}", file=sys.stderr)
    report(f"{way}: answers with advice", f"{advised} of the {failed} that fail")


def grade_class(judge: AdvisingJudge, way: str) -> None:
    """Share the answers out among a few submissions of the whole course, and grade those."""
    submissions = [variants.solutions(judge.course)] * CLASS_SIZE
    for number, (function, _, code) in enumerate(answers()):
        place = number % CLASS_SIZE
        submissions[place] = with_answer(submissions[place], function, code)
    with timed(way, "grade, a submission", CLASS_SIZE):
        for submission in submissions:
            judge.grade(submission, judge.course.select())


def run(scratch: Path, rounds: int) -> None:
    for part in ("course", "data", "solutions", "exercises", "tests"):
        shutil.copytree(ROOT / part, scratch / part)
    shutil.copy(ROOT / "pyproject.toml", scratch)
    course = Course.find(scratch)
    with AdvisingJudge(course, hidden=False) as judge:
        judge.prepare(course.select())
        for way in WAYS:
            check_each(judge, way)
    with AdvisingJudge(course) as judge:
        judge.prepare(course.select())
        for way in ["catalogue alone", *WAYS]:  # the first also finds the trivial answers' marks
            grade_class(judge, way)
