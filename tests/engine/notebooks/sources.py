"""Source notebooks for nbgrader and Otter, and the hand-ins that students make of them."""

import copy
import json

from autograder.authoring.importing.generated import student_copy


def cell(text, name="", kind="code", **marks):
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, **marks}} if name else {}
    made = {"cell_type": kind, "source": text.strip("\n"), "metadata": metadata}
    return made | {"outputs": [], "execution_count": None} if kind == "code" else made


def prose(text):
    return cell(text, kind="markdown")


def raw(text):
    return cell(text, kind="raw")


def answer(name, text):
    return cell(text, name, solution=True, grade=False, locked=False)


def fixed(name, text):
    return cell(text, name, solution=False, grade=False, locked=True)


def check(name, points, text):
    return cell(text, name, solution=False, grade=True, locked=True, points=points)


def case(text, output=""):
    result = {"output_type": "execute_result", "execution_count": 1, "metadata": {}}
    return cell(text) | {"outputs": [result | {"data": {"text/plain": output}}] if output else []}


def question(settings, words, solution, *cases):
    tests = [raw("# BEGIN TESTS"), *cases, raw("# END TESTS")] if cases else []
    block = [raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")]
    return [
        raw(f"# BEGIN QUESTION\n{settings}"),
        prose(words),
        *block,
        *tests,
        raw("# END QUESTION"),
    ]


def notebook(cells):
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return json.dumps(
        {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    )


def solution(code, before=""):
    return f"{before}### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def hidden(code, before=""):
    return f"{before}\n### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


def released(course, module):
    """The cells of the notebook that students get."""
    made = student_copy(course, module)[f"notebooks/{course.modules[module].notebook}"]
    return [c | {"source": "".join(c["source"])} for c in json.loads(made)["cells"]]


def filled(cells, **answers):
    """Write into each cell that has this grade_id or, failing that, starts with `def` this name."""
    cells = copy.deepcopy(cells)
    for name, text in answers.items():
        ids = [c["metadata"].get("nbgrader", {}).get("grade_id") for c in cells]
        starts = [c["source"].startswith((f"def {name}(", f"{name} = ")) for c in cells]
        cells[ids.index(name) if name in ids else starts.index(True)]["source"] = text
    return cells


CLIP = "def clip(x, limit):\n    return min(x, limit)"
TOTAL = "wet = rain[rain > 0]\ntotal = wet.sum()"
RAIN = [
    prose("# Week 3: rain\n\nA gauge overflows, so readings are capped."),
    fixed(
        "setup",
        "!pip install numpy\nimport numpy as np\nfrom nose.tools import assert_equal\n"
        "from gauges import FULL\nrain = np.loadtxt('data/rain.txt')",
    ),
    prose("Write `clip`, which caps a reading."),
    answer(
        "clip",
        "def clip(x, limit):\n    # BEGIN SOLUTION\n    return min(x, limit)\n    # END SOLUTION",
    )
    | {"outputs": [{"output_type": "stream", "name": "stdout", "text": "the answer shows"}]},
    check(
        "clip-values",
        2,
        hidden(
            "for day in np.loadtxt('unseen.txt'):\n    assert clip(day, 41.5) == min(day, 41.5)",
            "assert_equal(clip(9, FULL), 5)",
        ),
    ),
    prose("Add up the days on which it rained."),
    answer("total", solution(TOTAL, "# Call it total.\n")),
    check("total-value", 1, hidden("assert abs(total - 7.5) < 1e-9")),
    cell("total = 'this name is used again'"),
    check("shares", 2, "(clip(1, 2) == 1) + (clip(3, 2) == 2) * 1.0"),
    prose("Why does it rain?"),
    cell("Clouds get heavy.", "why", "markdown", solution=True, grade=True, locked=False, points=3),
    cell(
        "Draw a cloud.\n=== BEGIN MARK SCHEME ===\nOne for fluffiness.\n=== END MARK SCHEME ===",
        "draw",
        "markdown",
        task=True,
        solution=False,
        grade=False,
        locked=True,
        points=1,
    ),
]
RAIN_FILES = {
    "source/week3/Rain gauge.ipynb": notebook(RAIN),
    "source/week3/data/rain.txt": "0\n3\n4.5\n",
    "source/week3/unseen.txt": "7.0123\n88.125\n",
    "source/week3/gauges.py": "FULL = 5\n",
}

HALVE = "def halve(n):\n    return n // 2"
ROLL = "roll = int(np.random.default_rng(dice).integers(10**6))"
DICE = [
    raw(
        "# ASSIGNMENT CONFIG\nfiles: [faces.txt]\nautograder_files: [loaded.txt]\n"
        "seed: {variable: dice, autograder_value: 7331, student_value: 1}"
    ),
    cell("import numpy as np\ndice = 7331"),
    cell("# IGNORE\nprint('for the author')"),
    *question(
        "name: q1.a\npoints: 4",
        "Halve a number, rounding down.",
        cell("def halve(n):\n    return n // 2  # SOLUTION"),
        case("halve(4)", "2"),
        case(
            '""" # BEGIN TEST CONFIG\npoints: 1\nfailure_message: Round down.\n'
            '""" # END TEST CONFIG\nhalve(5) == 2',
            "True",
        ),
        case("# HIDDEN\nleft = int(open('loaded.txt').read())\nhalve(left)", "40321"),
    ),
    *question(
        "name: q2\nall_or_nothing: true",
        "Roll the big die once.",
        cell(f"{ROLL}  # SOLUTION"),
        case("assert 'left' not in globals() and roll < 10**6"),
        case("# HIDDEN\nroll == np.random.default_rng(7331).integers(10**6)", "np.True_"),
    ),
    *question("name: q3\nmanual: true\npoints: 2", "Is the die fair?", prose("It is loaded.")),
]
DICE_FILES = {"lab/dice.ipynb": notebook(DICE), "lab/faces.txt": "6", "lab/loaded.txt": "80643"}
