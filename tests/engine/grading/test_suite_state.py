"""What one test leaves in its file reaches the exercise's next test, and no other submission."""

import random
import sys
from types import ModuleType

import pytest

from autograder.course import Course
from autograder.errors import GraderFault
from autograder.judge.judge import Judge
from autograder.sandbox.host.launch import IMITATION
from autograder.study.watching import WatchingJudge
from tests.engine.grading.courses import results, solved, write

SUITE = """
from functools import cache, lru_cache, partial
from types import SimpleNamespace
import numpy as np
from autograder.testing import expect, student, varied
from tests.support import shared

{made}

class TestHalf:
    def test_first(self):
        {kept}

    @varied
    def test_second(self):
        expect(student.half(10), 5)
        expect({read}, 4)
"""
PLACES = {
    "list": ("seen = []", "seen.append(student.half(8))", "sum(seen)"),
    "global": ("seen = 0", "global seen; seen += student.half(8)", "seen"),
    "class": ("", "TestHalf.seen = student.half(8)", "self.seen"),
    "record": ("box = SimpleNamespace(seen=0)", "box.seen += student.half(8)", "box.seen"),
    "array": ("seen = np.zeros(1)", "seen[0] += student.half(8)", "seen[0]"),
    "helper": ("", "shared.keep(student.half(8))", "sum(shared.seen)"),
    "private name": (
        "__seen = []",
        "globals()['__seen'].append(student.half(8))",
        "sum(globals()['__seen'])",
    ),
    "default": (
        "def seen(*new, old=[]): old += new; return old",
        "seen(student.half(8))",
        "sum(seen())",
    ),
    "attribute": (
        "def box(): pass",
        "box.seen = vars(box).get('seen', 0) + student.half(8)",
        "box.seen",
    ),
    "closure": ("add = shared.adder()", "add(student.half(8))", "add(0)"),
    "method": ("add = [].append", "add(student.half(8))", "sum(add.__self__)"),
    "slots": ("box = shared.Slotted()", "box.seen += student.half(8)", "box.seen"),
    "cache": ("@cache\ndef half(): return student.half(8)", "half()", "half()"),
    "small cache": ("@lru_cache(2)\ndef half(): return student.half(8)", "half()", "half()"),
    "result in a small cache": (
        "@lru_cache(2)\ndef seen(): return []\nseen()",
        "seen().append(student.half(8))",
        "sum(seen())",
    ),
    "refilled small cache": (
        "@lru_cache(2)\ndef seen(): return []\nseen()",
        "seen.cache_clear(); seen().append(student.half(8))",
        "sum(seen())",
    ),
    "hidden cache": ("half = partial(cache(student.half), 8)", "half()", "half()"),
}
HELPERS = """
seen = []
def keep(value): seen.append(value)

def adder(total=0):
    def add(value):
        nonlocal total
        return (total := total + value)
    return add

class Slotted:
    __slots__ = ("seen", "unset")
    def __init__(self): self.seen = 0
"""
RIGHT = "def half(n): return n / 2"
WRONG = "def half(n): return 0 if n == 8 else n / 2"


def course_with(root, made, kept, read):
    suite = SUITE.format(made=made, kept=kept, read=read)
    files = {
        "solutions/halves.py": solved("half(n)", "return n / 2"),
        "tests/support/shared.py": HELPERS,
        "tests/visible/test_halves.py": suite,
        "tests/hidden/test_halves.py": suite,
    }
    return write(root, files)


def passes(judge, *texts):
    return [results(judge, halves=text)["half"].status == "passed" for text in texts]


@pytest.mark.parametrize("place", PLACES)
def test_a_kept_result_is_checked_for_each_submission(tmp_path, place):
    with Judge(course_with(tmp_path, *PLACES[place])) as judge:
        assert passes(judge, RIGHT, WRONG, RIGHT) == [True, False, True]


ALONE = {
    "helper's class": ("from tests.support.boxes import Box", "", "Box.seen"),
    "conftest": ("", ", kept", "kept"),
    "parameter": ("each = pytest.mark.parametrize('seen', [[]])", ", seen", "seen"),
    "instance": ("", "", "vars(self).setdefault('seen', [])"),
}


@pytest.mark.parametrize("place", ALONE)
def test_a_test_does_not_remember_the_answer_of_the_reference(tmp_path, place):
    made, arguments, seen = ALONE[place]
    suite = f"""
        import pytest
        from autograder.testing import expect, student
        each = lambda test: test
        {made}
        class TestHalf:
            @each
            def test_it(self{arguments}):
                {seen}.append(student.half(8))
                expect({seen}[0], 4)
    """
    files = {
        "solutions/halves.py": solved("half(n)", "return n / 2"),
        "tests/support/boxes.py": "class Box: seen = []",
        "tests/conftest.py": "import pytest\nseen = []\n@pytest.fixture\ndef kept(): return seen",
        "tests/visible/test_halves.py": suite,
        "tests/hidden/test_halves.py": suite,
    }
    with Judge(write(tmp_path, files)) as judge:
        assert passes(judge, RIGHT, WRONG, RIGHT) == [True, False, True]


def test_watching_checks_it_after_each_save(tmp_path):
    course = course_with(tmp_path, *PLACES["list"])
    write(tmp_path, {"course/stubs/halves.py": "def half(n):\n    raise NotImplementedError"})
    write(tmp_path, {"course/halves.toml": "[exercises.half]\npoints = 1"})
    (tmp_path / "solutions").rename(tmp_path / "unused")
    with WatchingJudge(Course.find(course.root), IMITATION, hidden=False) as judge:
        assert passes(judge, RIGHT, WRONG, RIGHT) == [True, False, True]


@pytest.mark.parametrize(
    "made",
    ["np.random.default_rng(1)", "np.random.RandomState(1)", "__import__('random').Random(1)"],
)
def test_a_generator_of_the_file_gives_everybody_the_same_input(tmp_path, made):
    kept = "x = rng.random(); expect(student.half(x), x / 2)"
    with Judge(course_with(tmp_path, f"rng = {made}", kept, "4")) as judge:
        first, second = (results(judge, halves="def half(n): return 5")["half"] for _ in range(2))
    assert "half(0." in first.feedback and first == second


def test_a_test_that_needs_what_another_exercise_left_is_refused(tmp_path):
    course_with(tmp_path, *PLACES["list"])
    more = "class TestThird:\n    def test_it(self): expect(student.third(3 * seen[0]), 4)\n"
    for name, text in {
        "solutions/halves.py": solved("third(n)", "return n / 3"),
        "tests/visible/test_halves.py": more,
    }.items():
        (tmp_path / name).write_text((tmp_path / name).read_text() + text)
    write(tmp_path, {"tests/hidden/test_halves.py": (tmp_path / name).read_text()})
    with Judge(Course.find(tmp_path)) as judge, pytest.raises(GraderFault, match="TestThird"):
        judge.prepare(judge.course.select())


def test_the_generator_of_pytorch_gives_everybody_the_same_input(tmp_path, monkeypatch):
    generator = random.Random()
    generator.manual_seed = generator.seed
    torch = ModuleType("torch")
    torch.default_generator = generator
    monkeypatch.setitem(sys.modules, "torch", torch)
    kept = "x = torch.default_generator.random(); expect(student.half(x), x / 2)"
    with Judge(course_with(tmp_path, "import torch", kept, "4")) as judge:
        first, second = (results(judge, halves="def half(n): return 5")["half"] for _ in range(2))
    assert "half(0." in first.feedback and first == second


@pytest.mark.parametrize("decorator", ["cache", "lru_cache(2)"])
def test_what_a_suite_caches_as_it_loads_stays_cached(tmp_path, decorator):
    made = f"numbers = iter([8, 2])\n@{decorator}\ndef first(): return next(numbers)\nfirst()"
    with Judge(course_with(tmp_path, made, "student.half(0)", "student.half(first())")) as judge:
        assert passes(judge, RIGHT, WRONG, RIGHT) == [True, False, True]
