"""Reading a student's source: what it calls, what survives a slip, and how long that takes."""

import ast

import pytest

from autograder.judge.review import review
from autograder.source import blocks
from autograder.source.program import Program
from autograder.source.source import Source, Submission
from tests.engine.grading.answers import DEVIATIONS, MEAN, RIGHT, full_marks, mean_after

HELPER = "from .stats import mean\ndef centre(x): return mean(x)"


def needs(course, code, replaced=()):
    texts = {"stats": RIGHT, "helper": HELPER, "tools": code}
    program = Program({name: Source(name, text) for name, text in texts.items()}, course.modules)
    found = review(program, course.exercises["tools.slope"], course, replaced)
    return {exercise.id for exercise in found.needs}


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("from helper import centre", "centre(a)"),
        ("from helper import *", "mean(a)"),
        ("import helper", "helper.mean(a)"),
        ("from . import stats", "(lambda m: m.mean(a))(stats)"),
        ("import stats", "getattr(stats, f)(a)"),
        ("from stats import mean", "globals()['mean'](a)"),
        ("from stats import mean", "[mean for mean in b], mean(a)"),
        ("from stats import mean\nclass S:\n def mean(self): return mean([1])", "S().mean()"),
        ("from stats import mean\ndef g(mean=mean): return mean([1])", "g()"),
        ("from stats import mean\nALL = []\nALL.append(mean)", "ALL[0](a)"),
        ("from stats import mean\nfor g in [mean]: pass", "g(a)"),
        ("from stats import mean\nK = 0\nK += mean([1])", "K"),
        ("from stats import mean\ndef init():\n global g\n g = mean\ninit()", "g(a)"),
        ("import stats\nT = {}\ndef add(g): T[1] = g\n@add\ndef h(): stats.mean([1])", "T[1]()"),
        ("import stats, functools\ndef g(): stats.mean([1])\ng = functools.cache(g)", "g()"),
    ],
)
def test_no_way_of_calling_an_exercise_is_missed(shared_course, before, body):
    assert "stats.mean" in needs(shared_course, f"{before}\ndef slope(f, a, b): return {body}")


def test_what_is_not_called_is_not_needed(shared_course):
    code = "from stats import mean\nK = 2\nprint(mean([1]))\ndef slope(f, mean): return K * mean"
    assert needs(shared_course, code) == set()
    assert needs(shared_course, "class Tally: pass\ndef slope(f): Tally()") == {"tools.Tally.add"}


def test_a_replaced_exercise_is_not_looked_into(shared_course):
    text = "import statistics\ndef mean(x): statistics.fmean(x)\ndef deviations(x): mean(x)"
    program = Program({"stats": Source("", text)})
    mean, deviations = shared_course.modules["stats"].exercises
    assert review(program, deviations, shared_course).breach
    assert not review(program, deviations, shared_course, [mean]).breach


def test_the_files_that_a_module_imports():
    texts = {
        "a": "import os, b as x  # import e\nx = (\ndef f():\n    from . import (\n c)\nprint('e')",
        "b": "from exercises.d.inner import e\nimport numpy",
        **dict.fromkeys(["c", "d", "d.inner", "e", "numpy"], ""),
    }
    submission = Submission({name: Source(name, text) for name, text in texts.items()})
    assert set(submission.used_by("a")) == {"a", "b", "c", "d", "d.inner"}


PASTED = {
    "figures": "".join(f"Epoch {n}: loss 0.{n} (best\n" for n in range(600)),
    "arrays": "[[1. 2.]\n [3. 4.]]\n" * 300,
    "tracebacks": 'Traceback (most recent call last):\n  File "a.py", line 2\n    return x\n' * 200,
    "a session": ">>> mean([1])\n1.0\nTesting mean([1, 2]):\nit's 1.5\n" * 150,
    "pytest": "____ test ____\nx = [1]\n\n    def mean(x):\n>       return 1 +\nE  Error\n" * 80,
}


@pytest.mark.parametrize("output", PASTED.values(), ids=PASTED)
def test_pasted_output_costs_nothing(grade, output):
    mean = "def mean(x):\n    if len(x):\n        return sum(x) / len(x)\n    raise ValueError\n"
    deviations = DEVIATIONS.replace(":\n", ':\n    """A docstring\nat the margin."""\n', 1)
    result = grade(f"{output}import numpy as np\n{mean}\n{output}\n{deviations}{output}")
    assert full_marks(result) and 0 < len(result.notes) <= 6


@pytest.mark.parametrize("mark", ["\n\ufeff", "\n\ufeff\n", "\u200b"])
def test_an_invisible_mark_costs_nothing(grade, mark):
    result = grade(f"# Week 1\n{mark}{RIGHT}".replace("def mean", f"{mark}def mean"))
    assert full_marks(result) and not result.notes


@pytest.mark.parametrize("line", ["len = data.size", "len = n", "len = np.inf", "list = [n]"])
def test_a_variable_named_like_a_built_in_is_named_in_a_note(grade, line):
    start = "import numpy as np\ndata = np.ones(3)\nn = 3\n"
    result = grade(f"{start}{line}\n{mean_after('isinstance(x, list)')}")
    assert full_marks(result) and "stats.py, line 4" in result.notes[0]


def test_a_variable_named_like_a_library_is_named_in_a_note(grade):
    result = grade(f"{mean_after('np.asarray(x)')}\nn, p = 10, 0.5\nnp = n * p")
    assert full_marks(result) and result.notes[0].endswith("it would replace np")
    meant = "import random\nrandom = random.Random(0)\n" + mean_after("random.VERSION")
    assert full_marks(grade(meant))


def test_a_trial_that_rebinds_a_function_from_inside_another(grade):
    assert full_marks(grade(f"{RIGHT}def main():\n    global mean\n    mean = 1\nmain()"))


@pytest.mark.parametrize("member", ["def f(self, x=absent): pass", "@absent\n    def f(s): 1"])
def test_a_member_that_cannot_be_made_spares_its_class(grade, member):
    code = f"class Tally:\n    {member}\n    def __init__(self, total): self.total = total\n"
    code += "    def __add__(self, o): return Tally(self.total + getattr(o, 'total', o))\n"
    assert full_marks(grade({"tools.py": code}, "tools.Tally.add"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"empty"', 'f"{"x"} is {{empty}}: {", ".join(map(str, x))!r:>{2 + 2}}"'),
        ('"empty"', "f'{'\\n'.join(['a', 'b'])}'"),
        ("def mean(x)", "type Sample[T] = list[T]\ndef mean[T: (int, float)](x: Sample[T])"),
        ("    if len", "    try: pass\n    except OSError, KeyError: pass\n    if len"),
    ],
)
def test_the_syntax_of_a_later_python_costs_nothing(grade, old, new):
    result = grade(RIGHT.replace(old, new))
    assert full_marks(result) and not result.notes


AWKWARD = {
    "returns": lambda n: "def f():\n    return [" + "1, " * n + "]\n" + "return 1\n" * n,
    "returns with no function": lambda n: "return 1\n" * n,
    "errors": lambda n: "it is wrong\n" * n,
    "open brackets": lambda n: "f(\n" * n,
    "broken methods": lambda n: "class C:\n" + "    def f(self:\n" * n,
    "aliases": lambda n: "".join(f"a{i + 1} = a{i}\n" for i in range(n)) + f"mean = a{n}",
    "aliases that branch": lambda n: "mean = a\n" + "if 1: a = b.x\nif 1: b = a.y\n" * (n // 8),
}


@pytest.mark.parametrize("make", AWKWARD.values(), ids=AWKWARD)
def test_the_work_of_reading_grows_no_faster_than_the_file(shared_course, monkeypatch, make):
    """Counts characters parsed and nodes visited, which a busy machine does not change."""
    parse, children, work = ast.parse, ast.iter_child_nodes, []
    monkeypatch.setattr(blocks, "LOOKAHEAD", 1000)
    monkeypatch.setattr(ast, "parse", lambda text: work.append(len(text)) or parse(text))
    monkeypatch.setattr(ast, "iter_child_nodes", lambda node: work.append(1) or children(node))

    def cost(size):
        work.clear()
        program = Program({"stats": Source("", f"{MEAN}{make(size)}")})
        assert review(program, shared_course.exercises["stats.mean"], shared_course).started
        return sum(work)

    assert cost(1600) < 5 * cost(400)
