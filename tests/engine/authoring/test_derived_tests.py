"""What `@inputs` and a docstring ask of an answer, and what they keep from students."""

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.course.stubs import make_stub
from autograder.errors import GraderFault
from autograder.source.blocks import split
from autograder.source.definitions import is_stub
from autograder.testing import close
from tests.engine.grading.courses import SHORT, results, shares, solved, with_limits, write

HEADER = "import numpy as np\nfrom autograder.testing import formula, inputs\n"
NUMBER = "@inputs(lambda rng: int(rng.integers(1, 99)))"
LIST = "@inputs(lambda rng: rng.integers(0, 99, size=3).tolist())"


def method(signature, body):
    text = solved(signature, body, above=NUMBER)
    return "".join(f"    {line}\n" for line in text.split("\n"))


def kind(name, *methods):
    start = f"{NUMBER}\nclass {name}:\n    def __init__(self, n):\n        self.n = n\n"
    return start + "".join(methods)


SOLUTION = "".join(
    [
        HEADER,
        solved("total(x)", "return x[0] + x[1] + x[2]", "Without: np.sum.", LIST),
        solved("biggest(x)", "return max(x)", "Without: NumPy.", LIST),
        solved("fifth(n)", "return (n + 100) ** 5", above=NUMBER),
        solved("order(x)", "x.sort()", "Sort x in place.", LIST[:-1] + ', changes="x")'),
        solved(
            "slope(f, x)",
            "return f(x + 1) - f(x)",
            above="@inputs(lambda rng: (formula('x**2'), rng.normal()))",
        ),
        solved(
            "double(x)",
            "return 2 * x",
            above="@inputs(lambda rng: rng.choice([11.5, 72.5, 3.5, 8.5]))",
        ),
        kind(
            "Box",
            method("plus(self, k)", "return self.n + k"),
            method("times(self, k)", "return self.n * k"),
        ),
        kind("Gate", method("above(self, k)", "return k > self.n")),
    ]
)
SETTINGS = """
[exercises."Box.plus"]
members = ["plus"]
[exercises."Box.times"]
members = ["times"]
"""
START = " def __init__(self, n): self.n = n\n"
BOX = "class Box:\n" + START + " def plus(self, k): {}\n def times(self, k): {}"
GATE = "class Gate:\n" + START + " def above(self, k): return {}"


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    files = {"solutions/m.py": SOLUTION, "course/m.toml": SETTINGS}
    course = write(tmp_path_factory.mktemp("derived"), files)
    with AdvisingJudge(with_limits(course, cpu_seconds=SHORT)) as judge:
        yield judge


@pytest.mark.parametrize(
    ("name", "code", "share"),
    [
        ("total", "def total(x): return sum(x)", 1),
        ("total", "import numpy as np\ndef total(x): return np.sum(x)", 0),
        ("biggest", "import numpy as np\ndef biggest(x): return np.sort(x)[-1]", 0),
        ("fifth", "def fifth(n): return float(n + 100) ** 5", 1),
        ("fifth", "def fifth(n): return (n + 100) ** 5 + 7", 0),
        ("fifth", "def fifth(n): return (n + 100) ** 5 + 7.0", 0),
        ("order", "def order(x):\n x.sort()\n return x", 1),
        ("order", "def order(x): return sorted(x)", 0),
        (
            "slope",
            "def slope(f, x): return f(x + 1) - f(x)\ndef g(x): return x\nslope = slope(g, 2)",
            1,
        ),
        ("Box.plus", BOX.format("return self.n + k", "raise NotImplementedError"), 1),
        ("Box.times", BOX.format("raise NotImplementedError", "return self.n * k"), 1),
        ("Box.times", BOX.format("return self.n + k", "return self.n + k"), 0),
        ("Gate", GATE.format("self.n < k"), 1),
        ("Gate", GATE.format("True"), 0),
        ("Gate", GATE.format("False"), 0),
    ],
)
def test_marks(judge, name, code, share):
    assert shares(results(judge, [f"m.{name}"], m=code)) == {name: share}


def test_a_fixed_pool_of_cases_gives_no_probes(judge):
    exercises = judge.course.exercises
    assert judge.probes.inputs(exercises["m.total"]) and not judge.probes.inputs(
        exercises["m.double"]
    )


def test_the_working_says_when_time_ran_out(judge):
    found = results(judge, ["m.fifth"], m="def fifth(n):\n while True: pass")
    assert found["fifth"].working.startswith("It ran out of time")


def test_an_unstated_change_to_an_argument_is_the_courses_fault(tmp_path):
    solution = HEADER + solved("middle(x)", "x.sort()\nreturn x[1]", above=LIST)
    course = write(tmp_path, {"solutions/m.py": solution})
    with AdvisingJudge(course) as judge, pytest.raises(GraderFault, match="changes an argument"):
        results(judge, m="def middle(x): return sorted(x)[1]")


@pytest.mark.parametrize(
    "pool",
    [
        "CASES = [911, 5]",
        "CASES: list = [911, 5]",
        "CASES = [5]\nCASES.append(911)",
        "CASES = []\nfor n in (911, 5):\n    CASES.append(n)",
        "FIRST = 911\nCASES = [FIRST, 5]",
    ],
)
def test_what_only_inputs_uses_is_not_in_the_stub(pool):
    above = f"SIZE = 3\n{pool}\n@inputs(lambda rng: rng.choice(CASES, SIZE))"
    stub = make_stub(HEADER + solved("f(x)", "return x", "x has SIZE items.", above))
    assert "911" not in stub and "CASES" not in stub and "SIZE = 3" in stub


def test_integers_in_lists_are_exact_unless_a_tolerance_is_given():
    assert not close([10**9 + 1], [10**9]) and not close([10**30 + 10**20], [10**30])
    assert close([10**9 + 1], [10**9], tol=1e-3) and close([1e9 + 1e-3], [10**9])


def test_a_class_with_only_a_constructor_can_be_started():
    for body, is_blank in (("self.n = 0", False), ("raise NotImplementedError", True)):
        (definition,) = split(f"class A:\n    def __init__(self):\n        {body}").statements
        assert is_stub(definition) == is_blank
