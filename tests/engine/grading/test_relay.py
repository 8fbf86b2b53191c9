"""In a second test, calls pass between the student's worker and the reference's."""

import msgpack
import numpy as np
import pytest

from autograder.judge import earlier
from autograder.judge.judge import Judge
from autograder.sandbox.host.callbacks import WorkerQuestion
from autograder.sandbox.host.client import Worker
from autograder.sandbox.host.relay import ask
from autograder.sandbox.worker.wire import TAG, Codec
from tests.engine.grading.courses import results, solved, work, write

HEAD = "from autograder.testing import inputs, numbers\n"
EARLIER = {
    "adder(n)": "return lambda x: x + n",
    "twice(f, x)": "return f(f(x))",
    "doubled(f)": "return lambda x: 2 * f(x)",
    "draw(rng)": "return rng.random()",
    "root(x)": "if x < 0:\n    raise ValueError('negative')\nreturn x**0.5",
}
TESTS = """
from numpy.random import default_rng
from autograder.testing import expect, student, varied

class TestAdder:
    @varied
    def test_it(self):
        for n in range({0}, {0} + 4):
            expect(student.adder(n)(2), n + 2)

class TestTwice:
    @varied
    def test_it(self):
        for n in range({0}, {0} + 4):
            expect(student.twice(lambda x: 3 * x, n), 9 * n)

class TestDoubled:
    @varied
    def test_it(self):
        for n in range({0}, {0} + 4):
            expect(student.doubled(lambda x: x + 1)(n), 2 * n + 2)

class TestDraw:
    @varied
    def test_it(self):
        for n in range({0}, {0} + 4):
            expect(student.draw(default_rng(n)), default_rng(n).random())

class TestRoot:
    @varied
    def test_it(self):
        for n in range({0}, {0} + 4):
            expect(student.root(n * n), n)
"""
SLIPPED = "def adder(n): return abs\ndef twice(f, x): return x\ndef root(x): return x\n"
SLIPPED += "def doubled(f): return f\ndef draw(rng): return 0\nimport numpy as np\n"


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    solution = HEAD + "".join(solved(*pair) for pair in EARLIER.items())
    solution += solved(
        "plus_six(x)", "return x + 6", "Add 6.\n\n>>> plus_six(1)\n7\n", "@inputs(numbers())"
    )
    files = {
        "solutions/calls.py": solution,
        "tests/visible/test_calls.py": TESTS.format(2),
        "tests/hidden/test_calls.py": TESTS.format(7),
    }
    with Judge(write(tmp_path_factory.mktemp("relay"), files)) as judge:
        yield judge


@pytest.fixture(scope="module")
def plain(judge):
    with Judge(judge.course, plain=True) as plain:
        yield plain


def caller(judge, body):
    return results(judge, calls=f"{SLIPPED}def plus_six(x):\n {body}\n")["plus_six"]


@pytest.mark.parametrize(
    "body",
    [
        "return adder(6)(x)",
        "return twice(lambda y: y + 3, x)",
        "return twice(x=x, f=adder(3))",
        "return twice(lambda y: y + root(9), x)",
        "mine, twin = np.random.default_rng(1), np.random.default_rng(1)\n"
        " return x + 6 * ([draw(mine), draw(mine)] == list(twin.random(2)))",
        "try: return root(-1)\n except ValueError: return x + 6",
        "try: return twice(lambda y: 1 / 0, x)\n except ZeroDivisionError: return x + 6",
        "again = lambda y: twice(again, y)\n try: return again(x)\n"
        " except RecursionError: return x + 6",
    ],
)
def test_functions_and_errors_cross_both_ways(judge, plain, body):
    found = caller(judge, body)
    assert found.score == found.max_score and found.put_right
    assert found == caller(plain, body)


def test_ordinary_calls_do_not_pass_through_the_judge(judge, monkeypatch):
    monkeypatch.setattr(earlier, "ask", None)
    body = "try: root(-1)\n except ValueError: return twice(lambda y: y + root(9), x)"
    found = caller(judge, body)
    assert found.score == found.max_score and found.put_right


@pytest.mark.parametrize(
    "body",
    [
        "return root('36') + x",
        "try: root(None)\n except TypeError: return x + 6",
        "return twice(lambda y: __import__('os')._exit(0), x)",
        "__import__('os').closerange(5, 7); return x + root(36)",
        "down = lambda n: twice(lambda y: y or down(n - 1), 0) if n else 6\n return x + down(15)",
    ],
)
def test_an_unusual_call_gets_the_plain_path_s_mark_and_warnings(judge, plain, body):
    text = f"{SLIPPED}def plus_six(x):\n {body}\n"
    fast, slow = (j.grade(work(calls=text), j.course.select(["plus_six"])) for j in (judge, plain))
    assert (fast.score, fast.warnings) == (slow.score, slow.warnings)
    assert fast == slow or "_exit" in body


@pytest.mark.parametrize("target", ["calls:plus_six", "calls.plus_six", "plus_six", "!redefine"])
def test_the_link_reaches_only_the_exercises_that_are_replaced(judge, target):
    def asking_for(target):
        return (
            "import gc; link = next((o for o in gc.get_objects() if type(o).__name__ == 'Link'), 0)"
            f"\n if link: return link.call({target!r}, MESSAGE)[2] and x + 6\n return root(x)"
        ).replace("MESSAGE", repr(Codec().encode([[4], {}])))

    assert caller(judge, asking_for("calls.root")).score > 0
    assert caller(judge, asking_for(target)).score == 0


@pytest.mark.parametrize("six", ["root(36)", "twice(lambda y: y + 3, 0)"])
def test_the_reference_answers_while_the_module_loads(judge, six):
    text = f"{SLIPPED}SIX = {six}\ndef plus_six(x):\n return x + SIX\n"
    found = results(judge, calls=text)["plus_six"]
    assert found.score == found.max_score and found.put_right


def test_calls_of_the_reference_are_forgiven_while_the_module_loads(judge, monkeypatch):
    forgiven, forgive = [], Worker.forgive
    monkeypatch.setattr(
        Worker, "forgive", lambda w, s: forgive(w, s) or forgiven.append(w._running[1].forgiven)
    )
    results(judge, ["plus_six"], calls=f"{SLIPPED}SIX = root(36)\ndef plus_six(x): return x + SIX")
    assert forgiven and all(forgiven)


def test_a_function_that_crossed_while_the_module_loaded_serves_every_case(judge):
    text = f"{SLIPPED}plus = doubled(lambda x: x / 2 + 3)\ndef plus_six(x):\n return plus(x)\n"
    found = results(judge, calls=text)["plus_six"]
    assert found.score == found.max_score and found.put_right


def test_a_class_that_fails_only_in_the_second_test_keeps_its_other_members(judge, plain):
    text = SLIPPED + "class Six:\n bad = 1 / (root(4) - 2)\n value = 6\n"
    text += "def plus_six(x):\n return x + Six.value * root(4) / 2\n"
    fast, slow = (results(j, calls=text)["plus_six"] for j in (judge, plain))
    assert fast == slow and fast.score == fast.max_score and fast.put_right


def test_a_caller_with_a_slip_of_its_own_still_fails(judge):
    assert caller(judge, "return twice(adder(2), x)").score == 0


@pytest.fixture
def sides(judge):
    with judge.suites.session.active():
        student, reference = judge.suites.local("calls"), judge.suites.local("calls")
        yield student, reference
    student.worker.stop()
    reference.worker.stop()


def test_forged_arguments_make_no_file_beside_the_reference(sides, tmp_path):
    student, reference = sides
    forged = {TAG: ["file", str(tmp_path / "made"), True, b"text"]}
    answer = ask(
        reference, "root", WorkerQuestion(None, "", None, msgpack.packb([[forged], {}])), student
    )
    assert answer.error == "TypeError" and not (tmp_path / "made").exists()


def test_a_forged_generator_never_reaches_the_reference(sides):
    student, reference = sides

    def error_at(position):
        state = np.random.MT19937(0).state
        state["state"]["pos"] = position
        arguments = Codec().encode([[{TAG: ["rng", state]}], {}])
        return ask(reference, "adder", WorkerQuestion(None, "", None, arguments), student).error

    assert (error_at(624), error_at(625)) == (None, "TypeError")


def test_only_an_object_that_was_handed_over_can_be_called(sides):
    student, reference = sides
    answer = ask(reference, "root", WorkerQuestion(None, "", 0, Codec().encode([[4], {}])), student)
    assert answer.error == "KeyError"


def test_a_forged_error_runs_nothing_beside_the_reference(sides, monkeypatch, tmp_path):
    student, reference = sides
    code = f"open({str(tmp_path / 'made')!r}, 'w')"
    monkeypatch.setattr(student, "exchange", lambda *_: msgpack.packb([["exec"], f": {code}", b""]))
    arguments = msgpack.packb([[{TAG: ["object", 0, "function"]}, 1], {}])
    answer = ask(reference, "twice", WorkerQuestion(None, "", None, arguments), student)
    assert (answer.error, answer.content) == ("Exception", code)
    assert not (tmp_path / "made").exists()
