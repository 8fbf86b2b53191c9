"""A limit of ours, or a slip that may be charged twice, is never a silent loss of marks."""

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.sandbox.host.client import Lost
from tests.engine.grading.courses import SHORT, solved, with_limits, work, write

HEADER = "from autograder.testing import inputs\n"
NUMBER = "@inputs(lambda rng: int(rng.integers(1, 10**5)))"
NEGATIVE = """Triple x. Raise ValueError if it is negative.

>>> triple(-1)
Traceback (most recent call last):
ValueError
"""
SOLUTION = (
    HEADER
    + solved("triple(x)", "if x < 0: raise ValueError\nreturn 3 * x", NEGATIVE, NUMBER)
    + solved(
        "ninefold(x, k=0)", "return triple(triple(x)) + k", "Do it.\n>>> ninefold(2)\n18", NUMBER
    )
    + solved("last(x)", "return ninefold(x)", "Do it.\n>>> last(x=2)\n18", NUMBER)
)
BUSY = """
import functools, time
def busy(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""
TRIPLE = "def triple(x):\n    if x < 0: raise ValueError\n    return 3 * x\n"
SLIPPED = "def triple(x): return 2 * x\n"


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with AdvisingJudge(
        write(tmp_path_factory.mktemp("doubts"), {"solutions/m.py": SOLUTION})
    ) as judge:
        yield judge


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    course = write(tmp_path_factory.mktemp("hasty"), {"solutions/m.py": SOLUTION})
    with AdvisingJudge(with_limits(course, cpu_seconds=SHORT)) as judge:
        yield judge


def grade(judge, code, name):
    result = judge.grade(work(m=code), judge.course.select([name]))
    return result.exercises[0], " ".join(result.warnings)


def test_the_short_limit_lowers_no_mark(judge):
    code = "def triple(x):\n    while x < 0: pass\n    fill()\n    return 3 * x"
    result, warning = grade(
        judge, BUSY + "fill = functools.cache(lambda: busy(0.4))\n" + code, "triple"
    )
    assert result.score == 0.75 and "m.triple was stopped" in warning


def test_a_right_answer_that_is_too_slow_has_one_mark_and_is_listed(judge):
    for seconds in (0.04, 0.07):  # for each of 30 cases, against a limit of 1 second
        code = BUSY + TRIPLE.replace("return", f"busy({seconds}); return")
        result, warning = grade(judge, code, "triple")
        assert result.score == 0.75 and "m.triple was stopped" in warning


def test_a_right_answer_within_the_limit_passes_however_near_it_is(judge):
    result, warning = grade(judge, BUSY + TRIPLE.replace("return", "busy(0.02); return"), "triple")
    assert result.status == "passed" and not warning


def test_many_calls_of_a_slipped_helper_cost_nothing(judge):
    code = "def ninefold(x):\n    for _ in range(200): y = triple(x)\n    return triple(y)"
    result, warning = grade(judge, SLIPPED + code, "ninefold")
    assert result.status == "passed" and not warning


def test_a_second_test_that_cannot_finish_is_listed(hasty):
    code = "def ninefold(x):\n    while triple(1) == 3: sum(range(10**5))\n    return 0"
    result, warning = grade(hasty, SLIPPED + code, "ninefold")
    assert result.score == 0 and "its second test could not finish" in warning


def test_an_earlier_exercise_that_cannot_be_replaced_is_listed(judge):
    code = "def triple(x): return ninefold(0) if x < 0 else 0\ndef ninefold(x): return triple(x)"
    result, warning = grade(judge, code, "ninefold")
    assert result.score == 0 and "m.ninefold relies on m.triple" in warning


def test_an_ordinary_wrong_answer_is_not_listed(judge):
    assert grade(judge, SLIPPED + "def ninefold(x): return triple(x)", "ninefold")[1] == ""


def test_a_mark_lost_to_a_refusal_is_listed(judge):
    code = "def triple(x):\n    try: open('/proc/1/environ')\n    except OSError: return 0"
    assert "m.triple was refused files" in grade(judge, code, "triple")[1]


def test_advice_comes_from_the_second_test(judge):
    code = SLIPPED + "def ninefold(x):\n    return triple(triple(x)) - 1"
    result, _ = grade(judge, code, "ninefold")
    assert "a fault of its own" in result.feedback and "Fix m.triple" not in result.feedback
    assert "line 3" in result.mistake and "Called:" in result.feedback


def test_check_names_an_exercise_s_own_slip_beside_a_helper_s_edge(judge):
    code = (
        "def triple(x): return 3 * x * (x != 7)\ndef ninefold(x):\n    return triple(triple(x)) - 1"
    )
    with AdvisingJudge(judge.course, hidden=False) as checker:
        result, _ = grade(checker, code, "ninefold")
    assert "line 3" in result.mistake and "Fix m.triple" not in result.feedback


@pytest.mark.parametrize(
    "code",
    [
        "def triple(x, c=True): return 0\ndef ninefold(x): return triple(triple(x, False), c=0)",
        "def triple(n, *, log=None): return 0\ndef ninefold(x): return triple(triple(n=x, log=1))",
        "def triple(log, x): return 0\ndef ninefold(x): return triple(1, triple(0, x))",
    ],
)
def test_a_slipped_helper_may_have_parameters_of_its_own(judge, code):
    assert grade(judge, code, "ninefold")[0].status == "passed"


@pytest.mark.parametrize(
    "decorator",
    [
        "def log(f):\n    def inner(*a, **k): return f(*a, **k)\n    return inner",
        "class log:\n    def __init__(s, f): s.f = f\n"
        "    def __call__(s, *a, **k): return s.f(*a, **k)",
    ],
)
def test_a_decorator_may_hide_a_renamed_parameter(judge, decorator):
    code = f"{decorator}\n@log\n@log\ndef last(n): return 9 * n"
    assert grade(judge, code, "last")[0].status == "passed"


def test_a_dispatching_function_gets_its_first_argument_by_position(judge):
    code = "import functools\n@functools.singledispatch\ndef last(x): return 9 * x"
    assert grade(judge, code, "last")[0].status == "passed"


def test_a_mark_that_the_system_cut_short_is_not_used_again(judge, monkeypatch):
    monkeypatch.setattr(
        "autograder.sandbox.host.client.why_lost", lambda *_: Lost("ended", "system")
    )
    code = "def triple(x): __import__('os')._exit(1)"
    assert not judge.grade(work(m=code), judge.course.select(["triple"])).reusable
