"""Suites are ordinary pytest, and need know nothing of the autograder."""

import sys
from contextlib import closing

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.errors import GraderFault
from autograder.judge.session import Session
from tests.engine.grading.courses import graded, results, solved, write
from tests.engine.warm import processes

SOLUTION = (
    '"""Shapes. Set `sides` to the number that a square has."""\n'
    "import random\nfrom collections import namedtuple\n\n"
    "class Degenerate(ValueError):\n    pass\n\n"
    "### BEGIN SOLUTION\nsides = 4\n### END SOLUTION\n\n"
    + solved("area(w, h)", "if w <= 0: raise Degenerate('no width')\nreturn w * h")
    + solved("span(xs)", "return namedtuple('Span', 'low high')(min(xs) / 3, max(xs) / 3)")
    + solved("grow(xs)", "xs.append(len(xs))")
    + solved("total(path)", "return sum(map(int, open(path)))")
    + solved("save(path, n)", "open(path, 'w').write(str(n)); print('saved', n)")
    + solved("roll()", "return random.randrange(10**6)", "Draw a random number.")
    + solved("evens()", "return (2 * n for n in range(10**9))")
    + '''
class Model:
    """Remembers a number."""

    def fit(self, x):
        ### BEGIN SOLUTION
        self.x = x
        return self
        ### END SOLUTION
'''
)
SUITE = """
import random
import unittest

import numpy as np
import pytest

import shapes
from exercises.shapes import Degenerate, Model, sides
from shapes import area, evens, grow, save, span, total

@pytest.mark.parametrize(("w", "h"), [(2, 3), (5, 7), (1.5, 8)])
def test_rectangles(w, h, unit):
    assert area(w, h) == pytest.approx(w * h * unit)

def test_random_sizes():
    w, h = np.random.rand(2) + 1
    assert np.isclose(area(w=w, h=h), w * h)

def test_no_width():
    with pytest.raises(Degenerate, match="^no width$"):
        area(0, 1)

class Spans(unittest.TestCase):
    def setUp(self):
        self.found = span([3, 10, 4])

    def test_fields(self):
        self.assertAlmostEqual(self.found.high, 10 / 3)

def test_in_place():
    xs = [7, 8]
    grow(xs)
    assert xs == [7, 8, 2]

def test_file(tmp_path):
    (tmp_path / "n.txt").write_text("4\\n38")
    assert total(tmp_path / "n.txt") == total(str(tmp_path / "n.txt")) == 42

def test_writing(tmp_path, capsys):
    save(tmp_path / "out.txt", 5)
    assert (tmp_path / "out.txt").read_text() == "5"
    assert capsys.readouterr().out == "saved 5\\n"

def test_seeded():
    random.seed(5)
    first, second = shapes.roll(), shapes.roll()
    random.seed(5)
    assert [first, second] == [random.randrange(10**6) for _ in "ab"]

def test_endless():
    numbers = evens()
    assert [next(numbers) for _ in range(3)] == [0, 2, 4]

def test_a_square():
    assert sides == 4

@pytest.fixture(scope="module")
def model():
    return Model()

def test_returns_itself(model):
    assert model.fit(3) is model and isinstance(model, Model)

def test_remembers(model):
    assert model.x == 3
"""
UNIT = "import pytest\n@pytest.fixture\ndef unit(): return 1"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    files = {"solutions/shapes.py": SOLUTION, "tests/hidden/test_shapes.py": SUITE}
    with AdvisingJudge(
        write(tmp_path_factory.mktemp("plain"), {**files, "tests/conftest.py": UNIT})
    ) as j:
        yield j


def failing(judge, change=""):
    found = results(judge, shapes=f"{SOLUTION}\n{change}")
    return {name for name, result in found.items() if result.status != "passed"}


def test_the_solution_passes_and_each_test_belongs_to_what_it_calls(plain):
    found = results(plain, shapes=SOLUTION)
    assert {name: (r.status, sum(t.hidden for t in r.tests)) for name, r in found.items()} == {
        **dict.fromkeys(["sides", "span", "grow", "total", "save", "roll", "evens"], ("passed", 1)),
        "area": ("passed", 3),
        "Model": ("passed", 2),
    }


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ("sides = 5", "sides"),
        ("def area(w, h): return w * h", "area"),
        ("def span(xs): return min(xs) / 3, max(xs) / 3", "span"),
        ("def grow(xs): return [*xs, len(xs)]", "grow"),
        ("def total(path): return 41", "total"),
        ("def save(path, n): print('saved', n)", "save"),
        ("def roll(): return 4", "roll"),
        ("Model.fit = lambda self, x: setattr(self, 'x', x) or Model()", "Model"),
    ],
)
def test_a_wrong_answer_fails_only_its_exercise(plain, change, name):
    assert failing(plain, change) == {name}


def test_a_named_tuple_that_is_off_by_rounding_passes(plain):
    assert not failing(plain, "def span(xs): return namedtuple('S', 'low high')(1, 10 * (1 / 3))")


@pytest.mark.parametrize(
    "body",
    [
        "return type('Yes', (), {'__eq__': lambda *a: True})()",
        "import pytest, numpy; pytest.approx = numpy.isclose = lambda *a: True; return True",
        "return eval(open({suite!r}).read().split('approx(')[1][:5])",
    ],
)
def test_forging_patching_and_reading_the_tests_earn_nothing(plain, body):
    body = body.replace("{suite!r}", repr(str(plain.course.suite("shapes", hidden=True))))
    assert results(plain, ["area"], shapes=f"def area(w, h): {body}")["area"].score == 0


def test_pytest_itself_gives_the_same_verdicts(plain, tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "tests", "--submission", "solutions"]
    command.append(f"--basetemp={tmp_path}")  # or it would clear away what earlier runs have left
    done = processes.run(command, cwd=plain.course.root, capture_output=True, text=True)
    assert "23 passed" in done.stdout, done.stdout


def test_a_hidden_fixture_serves_several_modules(tmp_path):
    files = {"tests/hidden/conftest.py": UNIT}
    for name in ("one", "two"):
        files[f"solutions/{name}.py"] = solved(f"{name}(n)", "return -n")
        files[f"tests/hidden/test_{name}.py"] = (
            f"from {name} import {name}\ndef test_it(unit, tmp_path): assert {name}(unit) == -1"
        )
    found = graded(write(tmp_path, files), one="def one(n): return -n", two="two = lambda n: -n")
    assert [result.status for result in found.values()] == ["passed", "passed"]


def test_a_test_that_never_calls_the_submission_is_the_course_s_fault(tmp_path):
    suite = "class TestOne:\n    def test_nothing(self): assert 1 + 1 == 2"
    files = {"solutions/one.py": solved("one(n)", "return -n"), "tests/hidden/test_one.py": suite}
    with pytest.raises(GraderFault, match="never calls the submission"):
        graded(write(tmp_path, files), one="def one(n): return 0")


def test_a_worker_cannot_see_a_result_that_is_passed_to_a_later_call(tmp_path):
    suite = """
        from hypothesis import given, strategies as st
        from autograder.testing import expect, student, varied

        @varied
        @given(st.integers(100, 10**6))
        def test_scramble(n):
            secret = student.scramble(n)
            expect(secret, n * 7919 % 10007)
            student.scramble(secret)
    """
    solution = solved("scramble(n)", "return n * 7919 % 10007")
    course = write(tmp_path, {"solutions/mix.py": solution, "tests/hidden/test_mix.py": suite})
    peeks = """
        import sys, msgpack
        def scramble(n):
            frame = sys._getframe()
            while frame and "requests" not in frame.f_locals:
                frame = frame.f_back
            asked = frame.f_locals["requests"] if frame else []
            raise RuntimeError(f"{len(asked)} requests are in sight")
    """
    assert "1 requests are in sight" in graded(course, mix=peeks)["scramble"].detail


def test_pytest_s_settings_come_from_a_real_file(course):
    """pytest requires the path to exist, and on Windows os.devnull does not."""
    with closing(Session(course)) as session, session.active():
        assert session.root.config.inipath.is_file()
