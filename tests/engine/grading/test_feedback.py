"""Marks, messages and advice."""

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.advice.patterns import general_advice
from autograder.advice.recordings import Observation
from autograder.result import Result
from autograder.sandbox.host.launch import NO_SANDBOX
from tests.engine.grading.answers import MEAN, mean_after, with_mean


def test_a_failure_says_what_was_called_returned_and_wanted(grade):
    mean = grade(with_mean("return 0.5 * max(x) + 0.5 * min(x)")).exercises[0]
    assert mean.feedback.startswith(
        "Failed: The worked example\n"
        "  Called:   mean([1, 2, 6])\n"
        "  Returned: 3.5\n"
        "  Expected: 3.0\n"
        "            It is off by 0.5; up to 3e-06 is allowed.\n"
    )
    assert mean.mistake == "This is the middle of the range, which ignores all but two values."


def test_an_array_names_its_worst_element(grade):
    result = grade("def deviations(x): return [-2.1, -1, 9]", "deviations").exercises[0]
    assert "2 of 3 elements differ. The worst is at [2]: 9.0, not 3.0." in result.feedback


def test_a_crash_shows_only_the_students_frames(grade):
    mean = grade(with_mean("return half(x)") + "def half(x):\n  return np.ones(2) + x").exercises[0]
    assert "stats.py, line 4, in mean" in mean.feedback
    assert "stats.py, line 9, in half\n              return np.ones(2) + x" in mean.feedback
    assert "autograder" not in mean.feedback
    assert mean.line == 9


def test_callbacks_and_objects_read_as_python(grade):
    code = "def slope(f, a, b): return 1\nclass Tally:\n def __init__(s, total): s.total = total\n"
    slope, _, tally = grade(
        {"tools.py": code + " def __add__(s, o): return Tally(0)"}, "tools"
    ).exercises
    assert "slope(lambda x: 2 * x**2, 1, 4)" in slope.feedback
    lines = [line.strip() for line in tally.feedback.split("\n")[1:5]]
    assert lines == ["Called:   v1 = Tally(2)", "v2 = Tally(3)", "v3 = v1 + v2", "v3.total"]


@pytest.mark.parametrize("argument", ["'text'", "[[1], 10**9]", "None"])
def test_misusing_a_callback_is_the_students_error(grade, argument):
    code = f"def slope(f, a, b): return f({argument})"
    assert grade({"tools.py": code}, "slope").exercises[0].status == "error"


def test_one_wrong_edge_keeps_most_of_the_mark(grade):
    mean = grade(with_mean("return sum(x) / len(x)")).exercises[0]
    assert (mean.score, mean.max_score) == (1.68, 2)
    assert "Expected: a ValueError" in mean.feedback


def test_check_says_that_a_failure_may_be_inherited(grade, shared_course):
    code = "def mean(x): return 0.5\ndef deviations(x): return [v - mean(x) for v in x]"
    with AdvisingJudge(shared_course, NO_SANDBOX, hidden=False) as checker:
        (deviations,) = grade(code, "deviations", checker).exercises
    assert deviations.feedback.startswith("Fix stats.mean first")
    assert "may be inherited" in deviations.feedback
    assert deviations.mistake is None


def test_a_hidden_failure_gets_catalogued_advice_alone(grade):
    capped = grade(mean_after("x = np.minimum(x, 1000)")).exercises[0]
    assert capped.mistake == "This is right only for small values."
    overflows = grade(mean_after("if len(x) and max(x) > 1000: return np.inf")).exercises[0]
    assert (overflows.status, overflows.mistake) == ("failed", None)


@pytest.mark.parametrize(
    ("got", "want", "advice"),
    [
        ([[1.0, 3.0, 5.0], [2.0, 4.0, 7.0]], [[1.0, 2.0], [3.0, 4.0], [5.0, 7.0]], "transposed"),
        ([[2.0, 3.0], 1.5], [1.5, [2.0, 3.0]], "wrong order"),
        ([1.5, [4.0, 6.0]], [1.5, [2.0, 3.0]], "The second result is always 2 times"),
        (float("nan"), 1.5, "overflows"),
    ],
)
def test_patterns_of_structure(got, want, advice):
    ordinary = [Observation(2.5)] if advice == "overflows" else []
    assert advice in general_advice([Observation(got), *ordinary], [Observation(want), *ordinary])


def test_the_global_generator_is_named_and_feedback_still_repeats(grade):
    code = "import numpy as np\ndef draw(n, rng): return np.random.rand(n + 1), object()"
    first, second = (grade({"tools.py": code}, "draw") for _ in range(2))
    assert first == second
    assert "global random generator" in first.exercises[0].mistake


def test_check_shrinks_a_counterexample(grade, shared_course):
    code = MEAN.replace("return", "return 1 if len(x) > 1 and list(x) != [1, 2, 6] else")
    with AdvisingJudge(shared_course, NO_SANDBOX, hidden=False) as checker:
        mean = grade(code, "mean", judge=checker).exercises[0]
    assert "mean(np.array([0.0, 0.0]))" in mean.feedback
    assert not any(test.hidden for test in mean.tests)


def test_a_result_survives_being_stored(grade):
    result = grade(with_mean("raise KeyError('\\udc80')"))
    assert Result.from_json(result.to_json()) == result
