"""Cases cross to the worker together, and are judged as if they had gone one call at a time."""

import random

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.judge import trivial
from autograder.judge.judge import Judge
from autograder.sandbox.host.client import Worker
from tests.engine.grading.answers import full_marks, mean_after, with_mean
from tests.engine.grading.courses import results, solved, write

TALLY = """
class Tally:
    def __init__(self, total):
        self.total = total

    def __add__(self, other):
        return Tally(self.total + getattr(other, "total", other) + {error})
"""
FEEDS_A_RESULT_BACK = '''
    @given(numbers(), numbers(1, 9))
    def test_doubled(self, a, b):
        """A tally plus its own total"""
        tally = student.Tally(a) + b
        expect((tally + tally.total).total, 2 * (a + b))
'''


def test_objects_take_a_message_for_each_test_and_not_each_call(grade, monkeypatch):
    sent, send = [], Worker._send
    monkeypatch.setattr(Worker, "_send", lambda *given: sent.append(send(*given)))
    result = grade({"tools.py": TALLY.format(error=1e-12)}, "tools.Tally.add")
    assert full_marks(result)
    # One loads the module, and one after each suite asks whether the code has kept any state.
    assert len(sent) == 1 + 2 + len(result.exercises[0].tests)


def test_a_case_that_leaves_its_script_keeps_its_objects(grade, course):
    with course.suite("tools", hidden=True).open("a") as suite:
        suite.write(FEEDS_A_RESULT_BACK)
    with AdvisingJudge(course) as judge:
        near, far = (
            grade({"tools.py": TALLY.format(error=error)}, "tools.Tally.add", judge)
            for error in (1e-12, 0.1)
        )
    assert full_marks(near) and far.score == 0


def test_an_object_that_was_never_made_is_a_plain_failure(grade):
    code = "class Tally:\n    def __init__(self, total): pass\n    def __add__(self, b): return 1"
    (result,) = grade({"tools.py": code}, "tools.Tally.add").exercises
    assert result.score == 0 and "exit" not in result.feedback + result.detail


@pytest.mark.parametrize(("error", "passes"), [(1e-9, True), (1e-4, False)])
def test_a_near_answer_is_held_to_the_test_s_tolerance(grade, error, passes):
    code = f"def slope(f, a, b): return (f(b) - f(a)) / (b - a) + {error}"
    tests = grade({"tools.py": code}, "slope").exercises[0].tests
    assert [test.passed for test in tests if test.hidden] == [passes]


def test_a_right_answer_that_changes_its_argument_fails(grade):
    right = with_mean("if not len(x): raise ValueError\nreturn sum(x) / len(x)")
    spoils = right.replace("return sum(x) / len(x)", "m = sum(x) / len(x); x[0] += 1; return m")
    tests = grade(spoils, "mean").exercises[0].tests
    assert [test.title for test in tests if not test.passed] == ["Leaves its arguments unchanged"]
    assert full_marks(grade(mean_after("print(x)")))


@pytest.fixture(scope="module")
def judges(tmp_path_factory):
    """The usual judge and the plain one, for four tests that can share a message."""
    suite = "from autograder.testing import expect, student, varied\nclass TestSame:\n"
    suite += "".join(
        f" @varied\n def test_{n}(_): expect(student.same({n}), {n})\n" for n in range(4)
    )
    files = {f"tests/{kind}/test_one.py": suite for kind in ("visible", "hidden")}
    files["solutions/one.py"] = solved("same(n)", "return n")
    course = write(tmp_path_factory.mktemp("stretch"), files)
    with Judge(course) as usual, Judge(course, plain=True) as plain:
        yield usual, plain


def test_tests_in_a_row_share_a_message(judges, monkeypatch):
    sent, send = [], Worker._send
    monkeypatch.setattr(Worker, "_send", lambda *given: sent.append(send(*given)))
    assert results(judges[0], one="def same(n): return n")["same"].status == "passed"
    assert len(sent) == 3


@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        ("n if n != 2 else os._exit(1)", [True, True, False, True]),
        ("n if n != 1 else 1 / 0", [True, False, True, True]),
        (f"n * (random.random() == {random.Random(0).random()})", [True] * 4),
    ],
)
def test_tests_that_share_a_message_are_judged_apart(judges, answer, passes):
    text = f"import os, random\ndef same(n): return {answer}"
    usual, plain = (results(judge, one=text)["same"] for judge in judges)
    assert usual == plain and [test.passed for test in usual.tests] == passes * 2


def test_a_test_that_is_run_alone_makes_only_its_own_calls(judges):
    suites, seen = judges[0].suites, []
    (exercise,) = suites.course.select()
    watched = trivial.solution_with(suites, exercise, lambda n: seen.append(n) or n)
    trivial.run(suites, exercise, watched, suites.specification(exercise).hidden[:1])
    assert seen == [0]


def test_state_is_kept_when_tests_that_share_a_message_run_out_of_time(tmp_path):
    suite = "from autograder.testing import expect, student, varied\nclass TestSame:\n"
    suite += " @varied\n def test_first(_): expect(student.same(student.same(9)), 9)\n"
    suite += "".join(
        f" @varied\n def test_{n}(_): expect(student.same({n}), {n})\n" for n in range(6)
    )
    files = {f"tests/{kind}/test_one.py": suite for kind in ("visible", "hidden")}
    course = write(tmp_path, {**files, "solutions/one.py": solved("same(n)", "return n")})
    text = """
        import time
        nines = []
        def same(n):
            end = time.process_time() + 0.04
            while time.process_time() < end: pass
            if n == 9: nines.append(n)
            return 9 if nines else n
    """
    with Judge(course) as judge:
        tests = results(judge, one=text)["same"].tests
    assert [test.passed for test in tests] == ([True] + [False] * 6) * 2
