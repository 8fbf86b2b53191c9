"""`import`, on the example course in nbgrader's package and on a notebook of our own."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest

from autograder.authoring.importing.convert import import_notebooks
from autograder.course import Course
from autograder.errors import InputError

GUIDE = Path(find_spec("nbgrader").origin).parent / "docs" / "source" / "user_guide"


def cell(text, name="", kind="code", **marks):
    metadata = {"nbgrader": {"grade_id": name, **marks}} if name else {}
    return {"cell_type": kind, "source": text.strip("\n"), "metadata": metadata}


def answer(name, text):
    return cell(text, name, solution=True)


def check(name, points, text):
    return cell(text, name, grade=True, points=points)


VISIBLE = "\n".join(f"assert_equal(clip({n}, 5), {min(n, 5)})" for n in range(20))
CELLS = [
    cell("# Week 3: rain\n\nIt has `\\d` in it.", kind="markdown"),
    cell("%matplotlib inline\nimport numpy as np\nfrom nose.tools import assert_equal"),
    cell('rain = np.loadtxt("rain.txt")\nprint(rain)'),
    cell('Write "clip", which caps `x` at $\\ell$.', kind="markdown"),
    answer("clip", "def clip(x, limit):\n    # the smaller one\n    return min(x, limit)"),
    check(
        "clip-values",
        2,
        f"{VISIBLE}\n### BEGIN HIDDEN TESTS\n"
        'for value in np.loadtxt("unseen.txt"):\n    assert clip(value, 41.5) == min(value, 41.5)\n'
        "### END HIDDEN TESTS",
    ),
    answer(
        "total",
        "total = None\n# BEGIN SOLUTION\nwet = rain[rain > 0]\ntotal = wet.sum()\n# END SOLUTION",
    ),
    check(
        "total-value",
        1,
        "### BEGIN HIDDEN TESTS\nassert abs(total - 7.5) < 1e-9\n### END HIDDEN TESTS",
    ),
    answer(
        "gauge",
        "class Gauge:\n    def __init__(self):\n        self.level = 0\n\n    def add(self, x):\n"
        "        ### BEGIN SOLUTION\n        self.level += x\n        ### END SOLUTION",
    ),
    check("gauge-once", 1, "gauge = Gauge()\ngauge.add(2)\nassert gauge.level == 2"),
    check("gauge-again", 0.5, "gauge.add(3)\n### AUTOTEST gauge.level; type(gauge.level)"),
    check("looks-inside", 1.5, "import inspect\nassert 'min' in inspect.getsource(clip)"),
    cell(
        "Why?\n=== BEGIN MARK SCHEME ===\nOne for clouds.\n=== END MARK SCHEME ===",
        "why",
        "markdown",
        task=True,
        points=3,
    ),
]


@pytest.fixture
def source(hand_in):
    unseen = "".join(f"{n * 7.0123456789}\n" for n in range(1, 13))
    files = {"rain.txt": "0\n3\n4.5\n", "unseen.txt": unseen, "notes.py": ""}
    return hand_in({"Week 3.ipynb": json.dumps({"cells": CELLS}), **files})


def scores(cli, work, module):
    done = cli("grade", work, "--only", module, "--json")
    assert done.returncode == 0, done.stderr
    return [exercise["score"] for exercise in json.loads(done.stdout)["exercises"]]


def test_nbgraders_example_course(course, cli):
    done = cli("import", GUIDE)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "ps1_problem1: 3 points are automatic, and 10 by hand" in done.stdout
    assert "squares: a constant passes its hidden tests" in done.stdout  # in ps1_autotest
    assert "should NOT reimplement" in course.lesson("ps1_problem1").read_text()
    assert scores(cli, GUIDE / "submitted" / "hacker", "ps1_problem1") == [2, 1]
    # nbgrader gives 1 and 0.5. Here the slip in `squares` is not charged again.
    assert scores(cli, GUIDE / "submitted" / "bitdiddle", "ps1_problem1") == [1, 1]


def test_a_notebook_with_data_variables_a_class_and_hidden_tests(course, cli, source, hand_in):
    done = cli("import", source / "Week 3.ipynb")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "week_3: 4.5 points are automatic, and 4.5 by hand" in done.stdout
    for remark in (
        "looks-inside does not pass",
        "mark schemes of why",
        "notes.py",
        "data/rain.txt",
    ):
        assert remark in done.stdout
    right = course.solution("week_3").read_text()
    for old, new, marks in (
        ("", "", [2, 1, 1.5]),
        ("min(x, limit)", "min(x, 5)", [0, 1, 1.5]),
        ("wet.sum()", "wet.mean()", [2, 0, 1.5]),
        ("level += x", "level = x", [2, 1, 1]),
    ):
        assert scores(cli, hand_in({"week_3.py": right.replace(old, new)}), "week_3") == marks

    done = cli("release", out := source / "students", "--only", "week_3", "--notebooks")
    assert done.returncode == 0, done.stderr
    public = [p for p in out.rglob("*") if p.is_file() and not {".git", "autograder"} & {*p.parts}]
    text = "".join(path.read_text() for path in public)
    assert (out / "data/rain.txt").exists() and (out / "notebooks/data/rain.txt").exists()
    assert "total = ...  # TODO" in (out / "notebooks/week_3.ipynb").read_text()
    for secret in ("smaller one", "wet.sum", "41.5", "14.02469", "One for clouds"):
        assert secret not in text


def test_one_test_cell_for_several_variables(course, cli, hand_in):
    cells = [answer("a", "low = 2\nhigh = 9"), check("b", 1, "assert (low, high) == (2, 9)")]
    done = cli("import", hand_in({"ends.ipynb": json.dumps({"cells": cells})}))
    assert done.returncode == 0, done.stdout + done.stderr
    assert scores(cli, hand_in({"ends.py": "low, high = 2, 9"}), "ends") == [0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "cannot be read as a notebook"),
        (json.dumps({"cells": CELLS[:3]}), "no notebook with both"),
        (json.dumps({"cells": [answer("a", "def a(:"), CELLS[5]]}), "The answer a is not Python"),
        (json.dumps({"cells": [CELLS[4], check("b", 1, "assert 1")]}), "uses no answer"),
        ((GUIDE / "release/ps1/problem1.ipynb").read_text(), "has no solutions in it"),
    ],
    ids=range(5),
)
def test_what_cannot_be_imported_leaves_the_course_alone(course, hand_in, text, message):
    with pytest.raises(InputError, match=message):
        import_notebooks(course, hand_in({"a.ipynb": text}))
    assert list(Course.find(course.root).modules) == ["stats", "tools"]


def test_an_existing_module_is_never_replaced(course, source):
    with pytest.raises(InputError, match="already exists"):
        import_notebooks(course, source, name="stats")
