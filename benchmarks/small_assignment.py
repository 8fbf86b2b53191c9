"""8 functions, 40 fixed checks and 50 submissions, written natively for each of five graders."""

import csv
import json
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.measure import AUTOGRADER, Run, measure, median_seconds, report

SUBMISSIONS = 50
# The number that stands for the course's own answer.
SOLUTION = SUBMISSIONS
PEERS = ("nbgrader==0.9.6", "otter-grader==7.0.0", "pytest-prairielearn-grader==0.3.1")
FUNCTIONS = {
    "total": "np.sum(x)",
    "mean": "np.sum(x) / len(x)",
    "variance": "np.mean((x - np.mean(x)) ** 2)",
    "spread": "np.max(x) - np.min(x)",
    "length": "np.sqrt(np.sum(x * x))",
    "middle": "np.sort(x)[len(x) // 2]",
    "energy": "np.sum(x**2) / 2",
    "rise": "x[-1] - x[0]",
}
INPUTS = [[1.0, 2.0, 6.0], [4.5], [-3.0, 0.5, 8.0, 2.0], [7.0, 7.0], [0.1, -0.2, 0.3, 9.0, 5.0]]


def definition(name: str, student: int) -> str:
    """Each student has their own name for the result, so that no two answers are the same code."""
    lines = [f"answer_{student} = {FUNCTIONS[name]}", f"return answer_{student}"]
    if student == SOLUTION:
        lines = ["### BEGIN SOLUTION", *lines, "### END SOLUTION"]
    return "\n    ".join([f"def {name}(x):", *lines]) + "\n"


def module(student: int) -> str:
    return "import numpy as np\n" + "".join(definition(name, student) for name in FUNCTIONS)


def checks(name: str) -> Iterator[tuple[str, float]]:
    for values in INPUTS:
        answer = eval(FUNCTIONS[name], {"np": np, "x": np.array(values)})
        yield f"{name}(np.array({values}))", float(answer)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def notebook(cells: list[tuple[str, dict[str, object]]]) -> str:
    common = {"cell_type": "code", "outputs": [], "execution_count": None}
    return json.dumps(
        {
            "nbformat": 4,
            "nbformat_minor": 4,
            "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
            "cells": [{**common, "source": source, "metadata": data} for source, data in cells],
        }
    )


def ours(root: Path, peers: Path) -> Callable[[], Run]:
    write(root / "pyproject.toml", "[tool.autograder]\n")
    entries = "".join(f"[exercises.{name}]\npoints = 5\n" for name in FUNCTIONS)
    write(root / "course/work.toml", f'title = "Work"\norder = 1\n{entries}')
    write(root / "solutions/work.py", module(SOLUTION))
    for suite, numbers in (("visible", range(2)), ("hidden", range(2, 5))):
        lines = ["import numpy as np", "from autograder.testing import expect, student, varied"]
        for name in FUNCTIONS:
            lines.append(f"class Test{name.title()}:")
            for number, (call, answer) in enumerate(checks(name)):
                if number in numbers:
                    lines += [
                        " @varied",
                        f" def test_{number}(_): expect(student.{call}, {answer})",
                    ]
        write(root / f"tests/{suite}/test_work.py", "\n".join(lines))
    for student in range(SUBMISSIONS):
        write(root / f"class/student-{student:02}/work.py", module(student))

    def grade() -> Run:
        for earlier in ("results", ".autograder"):
            shutil.rmtree(root / earlier, ignore_errors=True)
        run = measure([*AUTOGRADER, "class", "grade", "class", "--jobs", 1], root)
        with open(root / "results/grades.csv", encoding="utf-8-sig") as file:
            assert [float(row["score"]) for row in csv.DictReader(file)] == [40] * SUBMISSIONS
        return run

    return grade


def plain_pytest(root: Path, peers: Path) -> Callable[[], Run]:
    lines = ["import numpy as np", "from work import *"]
    for name in FUNCTIONS:
        for number, (call, answer) in enumerate(checks(name)):
            lines.append(f"def test_{name}_{number}(): assert np.isclose({call}, {answer})")
    write(root / "test_work.py", "\n".join(lines))
    for student in range(SUBMISSIONS):
        write(root / f"student-{student:02}/work.py", module(student))
    pytest = f"{sys.executable} -m pytest -q --disable-plugin-autoload ../test_work.py"
    loop = f"set -e; for student in student-*; do (cd $student; {pytest}); done"
    return lambda: measure(["sh", "-c", loop], root)


def prairielearn(root: Path, peers: Path) -> Callable[[], Run]:
    """A pytest for each submission, as PrairieLearn runs it, with one sandbox for all its tests."""
    lines = ["import numpy as np", "import pytest", "sandbox_timeout = 10"]
    for name in FUNCTIONS:
        for number, (call, answer) in enumerate(checks(name)):
            query = call.replace(f"{name}(", f"module_sandbox.query_function({name!r}, ", 1)
            lines.append(f"@pytest.mark.grading_data(name='{name} {number}', points=1)")
            lines.append(f"def test_{name}_{number}(module_sandbox):")
            lines.append(f"    assert np.isclose({query}, {answer})")
    for student in range(SUBMISSIONS):
        write(root / f"student-{student:02}/test_work.py", "\n".join(lines))
        write(root / f"student-{student:02}/test_work/student_code.py", module(student))
    pytest = f"{peers / 'pytest'} -q --disable-plugin-autoload -p prairielearn-grader test_work.py"
    loop = f"set -e; for student in student-*; do (cd $student; {pytest}); done"

    def grade() -> Run:
        run = measure(["sh", "-c", loop], root)
        results = [json.loads(path.read_text()) for path in root.glob("*/autograder_results.json")]
        points = [sum(test["points"] for test in result["tests"]) for result in results]
        assert points == [40] * SUBMISSIONS
        return run

    return grade


def nbgrader(root: Path, peers: Path) -> Callable[[], Run]:
    def cell(id: str, solution: bool) -> dict[str, object]:
        flags = {"grade": not solution, "solution": solution, "locked": not solution}
        points = {} if solution else {"points": 5}
        return {"nbgrader": {"schema_version": 3, "grade_id": id, **flags, **points}}

    cells: list[tuple[str, dict[str, object]]] = [("import numpy as np", {})]
    for name in FUNCTIONS:
        asserts = "\n".join(f"assert np.isclose({call}, {answer})" for call, answer in checks(name))
        cells += [
            (definition(name, SUBMISSIONS + 1), cell(name, True)),
            (asserts, cell(f"test_{name}", False)),
        ]
    write(root / "source/work/work.ipynb", notebook(cells))
    write(root / "nbgrader_config.py", "c.CourseDirectory.course_id = 'benchmark'")
    measure([peers / "nbgrader", "generate_assignment", "work"], root, path=peers)
    shutil.copy(root / "gradebook.db", root / "blank.db")
    released = json.loads((root / "release/work/work.ipynb").read_text())
    for student in range(SUBMISSIONS):
        for answer, name in zip(released["cells"][1::2], FUNCTIONS):
            answer["source"] = definition(name, student)
        write(root / f"submitted/student-{student:02}/work/work.ipynb", json.dumps(released))

    def grade() -> Run:
        shutil.rmtree(root / "autograded", ignore_errors=True)
        shutil.copy(root / "blank.db", root / "gradebook.db")
        run = measure([peers / "nbgrader", "autograde", "work"], root, path=peers)
        with closing(sqlite3.connect(root / "gradebook.db")) as book:
            assert book.execute("select sum(auto_score) from grade").fetchone() == (
                40 * SUBMISSIONS,
            )
        return run

    return grade


def otter(root: Path, peers: Path) -> Callable[[], Run]:
    for name in FUNCTIONS:
        lines = ["from otter.test_files import test_case", "OK_FORMAT = False", f"name = {name!r}"]
        for number, (call, answer) in enumerate(checks(name)):
            lines.append("@test_case(points=1)")
            lines.append(f"def test_{number}(np, {name}): assert np.isclose({call}, {answer})")
        write(root / f"tests/{name}.py", "\n".join(lines))
    for student in range(SUBMISSIONS):
        write(root / f"student-{student:02}.ipynb", notebook([(module(student), {})]))
    measure([peers / "otter", "generate"], root, path=peers)
    script = (
        "import glob, otter.api\n"
        "for work in sorted(glob.glob('student-*.ipynb')):\n"
        "    assert otter.api.grade_submission(work, 'autograder.zip', quiet=True).total == 40"
    )
    return lambda: measure([peers / "python", "-c", script], root, path=peers)


def run(scratch: Path, rounds: int) -> None:
    peers = scratch / "peers" / "bin"
    subprocess.run([sys.executable, "-m", "venv", peers.parent], check=True)
    # PrairieLearn's grader imports the last three without declaring them.
    shared = [f"numpy=={np.__version__}", "ipykernel", "networkx", "pandas", "plot-serializer"]
    subprocess.run([peers / "pip", "install", "-q", *PEERS, *shared], check=True)
    graders = {
        setup.__name__: setup(scratch / setup.__name__, peers)
        for setup in (ours, plain_pytest, prairielearn, nbgrader, otter)
    }
    runs: dict[str, list[Run]] = {name: [] for name in graders}
    for _ in range(rounds):
        for name, grade in graders.items():
            runs[name].append(grade())
    for name, measured in runs.items():
        seconds, memory = median_seconds(measured), max(run.tree_mb for run in measured)
        ratio = seconds / median_seconds(runs["ours"])
        report(name.replace("_", " "), f"{seconds:6.1f} s  {ratio:5.1f} x ours  {memory:4.0f} MB")
