"""A module's own classes and exceptions work in plain suites and examples, as in Python."""

import json
import sys

import pytest

from autograder.authoring.shown import shown_values
from autograder.errors import GraderFault
from tests.engine.grading.courses import graded, write
from tests.engine.warm import processes

PILE = '''
class PileError(BaseException): pass
class Empty(PileError): pass

class Pile:
    """Hold items.

    >>> print(Pile(4, 5))
    [4, 5]
    """

    def __init__(self, *items): self.items = list(items)
    def __str__(self): return str(self.items)

    def take(self):
        ### BEGIN SOLUTION
        if not self.items: raise Empty
        return self.items.pop()
        ### END SOLUTION
'''
VISIBLE = """
import pytest
from m import Empty, Pile

@pytest.fixture
def pile(): return Pile(1, 2)

def test_top(pile): assert pile.take() == 2

def test_empty():
    with pytest.raises(Empty): Pile().take()
"""
HIDDEN = """
import pytest
from m import Pile

@pytest.mark.parametrize("n", range(6))
def test_any(n): assert Pile(9, n).take() == n
"""


@pytest.fixture
def course(tmp_path):
    suites = {"tests/visible/test_m.py": VISIBLE, "tests/hidden/test_m.py": HIDDEN}
    return write(tmp_path, {"solutions/m.py": PILE, **suites}, "format = 2")


def test_an_inherited_exception_and_a_printed_object_are_checked(course):
    assert graded(course, m=PILE)["Pile"].status == "passed"
    for old, new in ("raise Empty", "raise PileError"), ("str(self.items)", "'a pile'"):
        assert graded(course, m=PILE.replace(old, new))["Pile"].status != "passed"


def test_pytest_says_not_started_where_a_fixture_calls_a_blank(course):
    write(course.root, {"exercises/m.py": course.contracts["m"].text})
    command = [sys.executable, "-m", "pytest", "-q", "tests/visible", "-k", "top"]
    done = processes.run(command, cwd=course.root, capture_output=True, text=True)
    assert "Not begun: m.Pile" in done.stdout and "GraderFault" not in done.stdout


def test_a_test_that_crashes_before_its_first_call_is_told_why(course):
    write(course.root, {"tests/hidden/test_m.py": HIDDEN + "def test_typo(): Pyle()"})
    with pytest.raises(GraderFault, match="Pyle"):
        graded(course, m=PILE)


@pytest.mark.parametrize("right", [[], [{"value": float("nan")}]])
def test_an_upgrade_can_tell_which_values_students_were_shown(course, right):
    exercises = {"f": {"right": right, "mistakes": [], "inputs": ["a"]}}
    recording = json.dumps({"format": 1, "exercises": exercises})
    write(course.root, {"exercises/m.py": "POOL = [3, 4]", "course/recordings/m.json": recording})
    assert shown_values(course, "m") == {"m.POOL", "the probes of m.f"}
