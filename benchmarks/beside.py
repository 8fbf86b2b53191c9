"""A class of 30 on a model-written pytest suite, beside the code and in a pytest process each."""

import csv
import shutil
import sys
from pathlib import Path

from benchmarks.measure import AUTOGRADER, Run, measure, median_seconds, report
from benchmarks.small_assignment import write

STUDENTS = 30
SOLUTION = """
from itertools import groupby


def pack(text):
    return [(char, len(list(run))) for char, run in groupby(text)]


def unpack(runs):
    if any(count < 1 for _, count in runs):
        raise ValueError("a run is at least 1 long")
    return "".join(char * count for char, count in runs)
"""
STUB = "def pack(text):\n    pass\n\n\ndef unpack(runs):\n    pass\n"
SUITE = """
import unittest

import pytest
from runs import pack, unpack

CASES = [("a" * n + "b", [("a", n), ("b", 1)]) for n in range(1, 10)]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_pack(text, expected):
    assert pack(text) == expected


@pytest.mark.parametrize(("expected", "runs"), CASES)
def test_unpack(expected, runs):
    assert unpack(runs) == expected


class Edges(unittest.TestCase):
    def test_nothing(self):
        self.assertEqual(pack(""), [])

    def test_empty_run(self):
        with self.assertRaises(ValueError):
            unpack([("a", 0)])
"""
# Each kind of work, with how many of the 20 tests it passes.
WORK = [*[(SOLUTION, 20)] * 3, (SOLUTION.replace("count < 1", "count < 0"), 19), (STUB, 0)]


def run(scratch: Path, rounds: int) -> None:
    write(scratch / "pyproject.toml", "[tool.autograder]\n")
    write(scratch / "course/runs.toml", "beside = true\n[exercises.all]\npoints = 20\n")
    write(scratch / "solutions/runs.py", SOLUTION)
    write(scratch / "course/stubs/runs.py", STUB)
    write(scratch / "tests/visible/test_runs.py", SUITE)
    write(scratch / "plain/test_runs.py", SUITE)
    work = [WORK[number % len(WORK)] for number in range(STUDENTS)]
    for number, (text, _) in enumerate(work):  # the comment keeps one result from serving two
        write(scratch / f"class/student-{number:02}/runs.py", f"{text}\n# student-{number:02}\n")
    passes = [count for _, count in work]

    def ours() -> Run:
        for earlier in ("results", ".autograder"):
            shutil.rmtree(scratch / earlier, ignore_errors=True)
        measured = measure([*AUTOGRADER, "class", "grade", "class", "--jobs", 1], scratch)
        with open(scratch / "results/grades.csv", encoding="utf-8-sig") as file:
            assert [float(row["score"]) for row in csv.DictReader(file)] == passes
        return measured

    def plain(options: str) -> Run:
        pytest = f"{sys.executable} -m pytest -q -rp {options} ../../plain/test_runs.py"
        loop = f"for student in class/*; do (cd $student; {pytest}); done"
        measured = measure(["sh", "-c", loop], scratch, statuses=(0, 1))
        assert measured.output.count("PASSED") == sum(passes)
        return measured

    runs = [(ours(), plain(""), plain("--disable-plugin-autoload")) for _ in range(rounds)]
    seconds = [median_seconds(column) for column in zip(*runs)]
    labels = ("ours, with decoys and reports", "a pytest process each", "without plug-in autoload")
    for label, taken in zip(labels, seconds):
        report(label, f"{taken:6.1f} s  {taken / seconds[0]:5.1f} x ours")
