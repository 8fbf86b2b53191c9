"""The rules for marks."""

import gc
import math
import re

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.sandbox.host.call import Call
from tests.engine.grading.answers import mean_after
from tests.engine.grading.courses import (
    SHORT,
    graded,
    results,
    shares,
    solved,
    with_limits,
    work,
    write,
)

HEADER = "import numpy as np\nfrom autograder.testing import inputs\n"
SAMPLE = "@inputs(lambda rng: rng.normal(size=rng.integers(2, 8)))"
BASE = (
    '"""Leave the arguments unchanged. Draw only from rng."""\n'
    + HEADER
    + solved("mean(x)", "return np.sum(x) / len(x)", "Without: mean.", SAMPLE)
    + solved(
        "var(x, ddof=0)",
        "return np.sum((x - mean(x)) ** 2) / (len(x) - ddof)",
        "Without: var.",
        SAMPLE,
    )
    + solved("std(x)", "return var(x) ** 0.5", "Without: var, std.", SAMPLE)
    + solved("is_rising(x)", "return bool(x[0] < x[1])", above=SAMPLE)
    + solved("slope(f, a)", "return f(a + 1) - f(a)")
    + solved("noise(n, rng)", "return rng.random(n)")
    + solved("ranked(x)", "return np.sort(x)", above=SAMPLE)
    + solved("lowest(x)", "return np.min(x)", "Without: sort.", SAMPLE)
)
LATER = (
    HEADER
    + "from .base import mean, noise, slope\n"
    + solved("centre(x)", "return x - mean(x)", above=SAMPLE)
    + solved(
        "steepness(a)", "return slope(lambda t: t * t, a=a)", above="@inputs(lambda r: r.normal())"
    )
    + solved(
        "two_draws(rng)",
        "return noise(1, rng)[0], noise(1, rng)[0]",
        above="@inputs(lambda r: np.random.default_rng(r.integers(99)))",
    )
)
SUITE = """
import numpy as np
from hypothesis import given
from autograder.testing import *

class TestVar:
    def test_ddof(self):
        "Any ddof"
        agree("var", x=np.array([1.0, 5.0]), ddof=1)

    @weight(3)
    def test_far(self):
        "Far from zero"
        agree("var", 1e8 + np.arange(4.0))

class TestSlope:
    @varied
    @given(numbers())
    def test_any(self, a):
        agree("slope", formula("x**3"), a)

class TestNoise:
    @varied
    @given(seeds())
    def test_any(self, number):
        first, second = (student.noise(50, np.random.default_rng(number)) for _ in "ab")
        require(0.2 < as_array(first, (50,)).mean() < 0.8 and np.std(first) > 0.1, "uniform draws")
        expect(second, first)
"""
RIGHT = {"base": BASE, "later": LATER}
RIGHT = {name: re.sub(r"(@inputs|from autograder).*", "", text) for name, text in RIGHT.items()}


@pytest.fixture(scope="module")
def marker(tmp_path_factory):
    files = {"solutions/base.py": BASE, "solutions/later.py": LATER}
    files |= {"course/base.toml": 'side_rules = ["arguments", "rng"]'}
    course = write(tmp_path_factory.mktemp("marks"), {**files, "tests/hidden/test_base.py": SUITE})
    with AdvisingJudge(with_limits(course, cpu_seconds=SHORT)) as judge:
        yield judge


@pytest.fixture
def planted(marker):
    """Grades the solutions with this code added to `base`."""
    return lambda code, *only: results(marker, only, **RIGHT | {"base": f"{RIGHT['base']}\n{code}"})


def losses(found):
    return {name: share for name, share in shares(found).items() if share < 1}


@pytest.mark.parametrize(
    "body",
    [
        "return np.sum(x) // len(x)",
        "return (np.sum(x) / len(x)",
        "raise NotImplementedError",
        "while True: pass",
        "return np.mean(x) + 1",
    ],
)
def test_a_slip_is_charged_once(planted, body):
    found = planted(f"def mean(x):\n    {body}")
    assert losses(found) == {"mean": 0}
    for name in ("var", "std", "centre"):
        assert (found[name].status, found[name].put_right) == ("passed", ("base.mean",))
        assert "base.mean is put right" in found[name].working


def test_a_ban_and_a_side_rule_are_charged_once(planted):
    assert losses(planted("def var(x, ddof=0): return np.var(x, ddof=ddof)")) == {"var": 0}
    spoils = "def mean(x):\n    m = np.sum(x) / len(x)\n    x[0] = 0\n    return m"
    assert losses(planted(spoils)) == {"mean": 0.75}


def test_functions_and_generators_reach_the_reference(planted):
    code = "def slope(g, a): return 0\ndef noise(n, rng): return None"
    assert losses(planted(code)) == {"slope": 0, "noise": 0}


def test_the_same_mark_alone_as_with_the_rest(planted):
    code = "def mean(x): return 0"
    assert planted(code, "std")["std"] == planted(code)["std"]


def test_a_caller_with_a_fault_of_its_own_loses_for_that_alone(planted):
    own = "def var(x, ddof=0): return np.sum((x - mean(x)) ** 2) / len(x)\n"
    alone, both = (planted(own + more, "var")["var"] for more in ("", "def mean(x): return 0"))
    assert 0 < alone.score == both.score < 1


@pytest.mark.parametrize(
    ("code", "zeros"),
    [
        ("def var(x, ddof=0): return std(x) ** 2", {"var", "std"}),
        ("def lowest(x): pass\ndef mean(x): return lowest(x)", {"mean", "lowest"}),
        ("def ranked(x): pass\ndef lowest(x): return ranked(x)[0]", {"ranked", "lowest"}),
    ],
    ids=["each other", "a later blank", "a way round a ban"],
)
def test_nothing_is_had_for_free(planted, code, zeros):
    assert losses(planted(code)) == dict.fromkeys(zeros, 0)


def test_zero_is_no_near_miss_of_tiny_answers(tmp_path):
    text = HEADER + solved(
        "tiny(x)", "return 1e-4 * (1 + x)", above="@inputs(lambda r: r.random())"
    )
    found = graded(write(tmp_path, {"solutions/base.py": text}), base="def tiny(x): return 0")
    assert found["tiny"].score == 0


def test_an_exercise_worth_nothing_is_no_free_library(tmp_path):
    files = {"solutions/base.py": BASE, "course/base.toml": "[exercises.mean]\npoints = 0"}
    found = graded(
        write(tmp_path, files), ["mean", "var"], base=RIGHT["base"] + "def mean(x): pass"
    )
    assert [(r.score, r.max_score) for r in found.values()] == [(0, 0), (0, 1)]


@pytest.mark.parametrize(
    "body",
    [
        "raise RuntimeError(mean([1234.5, 1234.5]))",
        "print(mean([1234.5, 1234.5])); return [mean([1234.5, 1234.5])]",
        "return mean(type('Slow', (), {'__call__': lambda s: 1})())",
        "return slope(lambda t: slope(lambda u: [0 for _ in iter(int, 1)], 1), 1)",
        "return noise(10**10, np.random.default_rng(0))",
        "return mean('tests/hidden/test_base.py')",
    ],
)
def test_the_reference_shows_nothing_and_hangs_nothing(planted, body):
    blanks = "def mean(x): pass\ndef slope(f, a): pass\ndef noise(n, rng): pass\n"
    # It is right on most input, so that the second test is the one that counts.
    code = f"def lowest(x):\n    if len(x) == 2:\n        {body}\n    return min(x) + 0 * mean(x)"
    result = planted(blanks + code, "lowest")["lowest"]
    assert 0 < result.score < 1 and result.put_right
    assert "1234.5" not in f"{result.feedback} {result.mistake} {result.working}"


@pytest.mark.parametrize(
    ("code", "name", "low", "high"),
    [
        ("def var(x, ddof=0): return np.sum((x - mean(x))**2) / len(x)", "var", 0.5, 0.9),
        ("def lowest(x): return min(x) if len(x) > 2 else 0", "lowest", 0.5, 0.9),
        ("def lowest(x): return min(x) if len(x) % 2 else 0", "lowest", 0.2, 0.5),
        ("def lowest(x): return min(x) + 3e-5", "lowest", 0.1, 0.25),
        ("def lowest(x): return min(x) if len(x) == 2 else 0", "lowest", 0, 0),
        ("def is_rising(x): return True", "is_rising", 0, 0),
        ("def is_rising(x): return False", "is_rising", 0, 0),
        ("def is_rising(x): return np.random.rand() < 0.5", "is_rising", 0, 0),
        ("def ranked(x): return x", "ranked", 0, 0),
        ("def ranked(x): x.sort(); return x", "ranked", 0.75, 0.75),
        ("def noise(n, rng): return np.random.rand(n)", "noise", 0.75, 0.75),
        (
            "def var(v, lost=0): return np.sum((v - mean(v))**2) / (len(v) - lost)",
            "var",
            1,
            1,
        ),
        (
            "def var(ddof, x=0): return np.sum((ddof - mean(ddof))**2) / (len(ddof) - x)",
            "var",
            1,
            1,
        ),
    ],
)
def test_the_mark_is_in_proportion_and_its_working_adds_up(planted, code, name, low, high):
    result = planted(code, name)[name]
    assert low <= result.score <= high
    if 0 < result.score < 1:
        product, shown = re.search(r"The mark is (.*) = ([\d.]+)\.$", result.working).groups()
        factors = [float(f.rstrip("%")) / (100 if "%" in f else 1) for f in product.split(" × ")]
        assert float(shown) == result.score == pytest.approx(math.prod(factors), abs=0.0051)
    assert bool(result.working) == (result.score < 1)


@pytest.mark.parametrize(("otherwise", "earns"), [("-n", True), ("-1", False)])
def test_right_on_most_cases_is_0_only_if_a_guess_can_be(tmp_path, otherwise, earns):
    body = f"return 0 if n < 48 else {otherwise} if n < 96 else 7"
    suite = """
        import pytest
        from autograder.testing import agree, varied
        @varied
        @pytest.mark.parametrize("n", range(100))
        def test_f(n): agree("f", n)
    """
    course = write(
        tmp_path, {"solutions/m.py": solved("f(n)", body), "tests/hidden/test_m.py": suite}
    )
    found = graded(course, m=f"def f(n): return 0 if n < 48 else {otherwise} if n < 56 else 9")
    assert "right on 56%" in found["f"].working and (found["f"].score > 0) == earns


def test_a_heavier_test_costs_more(planted):
    light = planted("def var(x, ddof=0): return np.sum((x - mean(x))**2) / len(x)", "var")
    heavy = planted(
        "def var(x, ddof=0): return (x @ x - sum(x)**2 / len(x)) / (len(x) - ddof)", "var"
    )
    assert heavy["var"].score < light["var"].score and "weigh 3 of 6" in heavy["var"].working


def test_without_the_side_rule_an_argument_may_change_and_an_exercise_may_work_in_place(tmp_path):
    numbers = "@inputs(lambda rng: rng.integers(99, size=6).tolist())"
    changed = numbers[:-1] + ', changes="xs")'
    solution = HEADER + solved("top(xs)", "return max(xs)", above=numbers)
    course = write(
        tmp_path, {"solutions/lists.py": solution + solved("tidy(xs)", "xs.sort()", above=changed)}
    )
    right = "def top(xs): xs.sort(); return xs.pop()\ndef tidy(xs): xs[:] = sorted(xs)"
    assert shares(graded(course, lists=right)) == {"top": 1, "tidy": 1}
    assert shares(graded(course, ["tidy"], lists="def tidy(xs): return sorted(xs)")) == {"tidy": 0}


def test_an_author_can_require_the_type(tmp_path):
    strict = "@inputs(lambda rng: rng.integers(-9, 9, 4).tolist(), strict=True)"
    solution = HEADER + solved("signs(xs)", "return [x > 0 for x in xs]", above=strict)
    with AdvisingJudge(write(tmp_path, {"solutions/lists.py": solution})) as judge:
        forms = ["[x > 0 for x in xs]", "tuple(x > 0 for x in xs)", "[int(x > 0) for x in xs]"]
        found = [results(judge, lists=f"def signs(xs): return {form}")["signs"] for form in forms]
    assert [result.score for result in found] == [1, 0, 0]
    assert "a tuple, not a list" in found[1].detail


def test_student_code_sees_numpy_s_warnings(grade):
    code = """
        import warnings
        with warnings.catch_warnings(action="error"):
            try: np.float64(1) / 0; return None
            except RuntimeWarning: pass
    """
    assert grade(mean_after(code)).score == 3


COUNTER = '''
class Counter:
    """A count."""

    def __init__(self, n):
        self.n = n

    def __add__(self, k):
        ### BEGIN SOLUTION
        return Counter(self.n + k)
        ### END SOLUTION

    def __rsub__(self, k):
        ### BEGIN SOLUTION
        return Counter(k - self.n)
        ### END SOLUTION

    def square(self):
        ### BEGIN SOLUTION
        return self.n**2
        ### END SOLUTION
'''
COUNTER_FILES = {
    "solutions/count.py": COUNTER,
    "course/count.toml": '[exercises."Counter.sums"]\nmembers = ["__add__", "__rsub__"]\n'
    '[exercises."Counter.square"]\nmembers = ["square"]',
    "tests/hidden/test_count.py": """
        import pytest
        from count import Counter

        class TestCounterSums:
            def test_both(self):
                assert (Counter(2) + 3).n == 5 and (9 - Counter(2)).n == 7

        class TestCounterSquare:
            @pytest.mark.parametrize("k", [2, 3, 4])
            def test_sums(self, k):
                assert (Counter(5) + k).square() == (5 + k) ** 2

            def test_difference(self):
                assert (9 - Counter(2) + 1).square() == 64
    """,
}


def test_cases_that_went_wrong_in_an_earlier_method_are_left_out(tmp_path):
    with AdvisingJudge(write(tmp_path, COUNTER_FILES)) as judge:
        slip = COUNTER.replace("k - self.n", "self.n - k")
        square = results(judge, count=slip)["Counter.square"]
        assert (square.status, square.put_right) == ("passed", ("count.Counter.sums",))
        assert results(judge, count=slip.replace("**2", "*2"))["Counter.square"].score == 0
        broken = work(count=slip.replace("self.n + k", "self.n"))
        result = judge.grade(broken, judge.course.select())
    assert result.score == 0 and "count.Counter.square relies on" in result.warnings[0]


def test_a_slow_answer_beside_an_endless_one_passes(planted):
    slow = "def lowest(x):\n    sum(range(200_000))\n    return min(x)\n"
    assert losses(planted(slow + "def ranked(x):\n    while True: pass")) == {"ranked": 0}


def test_a_run_that_uses_up_its_time_keeps_the_marks_that_it_has_finished(marker):
    marker.prepare(marker.course.select())
    with pytest.MonkeyPatch.context() as patch:
        # The time is up as soon as the second module is reached.
        patch.setattr(
            "autograder.judge.tester.Tester.has_time",
            lambda self: "later.centre" not in self.work._reviews,
        )
        result = marker.grade(work(**RIGHT), marker.course.select())
    assert result.score == 8 and not result.reusable
    assert "not run: later.centre, later.steepness" in result.notes[-1] == result.warnings[-1]


def test_a_mark_does_not_depend_on_who_was_graded_before(planted):
    rounded = "def var(x, ddof=0):\n    value = sum((x - mean(x)) ** 2) / (len(x) - ddof) + 1e-9\n"
    right, changing = rounded + "    return value", rounded + "    x[0] = 0\n    return value"
    wrong = rounded + "    return value + (len(x) == 7)"
    first = [losses(planted(code)) for code in (changing, wrong, right)]
    assert first[0] == {"var": 0.75} and 0 < first[1]["var"] < 1 and first[2] == {}
    assert [losses(planted(code)) for code in (right, changing, wrong)] == [first[2], *first[:2]]


def test_an_exercise_that_suits_its_own_faulty_helper_keeps_its_first_mark(planted):
    code = (
        "def mean(x):\n    return [np.sum(x) / len(x)]\n"
        "def var(x, ddof=0):\n    return np.sum((x - mean(x)[0]) ** 2) / len(x)\n"
    )
    whole, alone = planted(code)["var"], planted(code, "base.var")["var"]
    assert whole == alone and 0.5 < whole.score < 1 and not whole.put_right


def test_no_failed_case_keeps_its_result_alive(planted):
    def large_results():
        calls = [item for item in gc.get_objects() if type(item) is Call]
        return sum(len(call.reply) > 100_000 for call in calls)

    gc.collect()
    gc.disable()
    try:
        planted("def ranked(x):\n    return np.ones(50_000)", "base.ranked")
        assert large_results() < 10  # of over 30 cases
    finally:
        gc.enable()


def test_a_trivial_method_gains_nothing_from_an_earlier_one_that_fails(tmp_path):
    suite = COUNTER_FILES["tests/hidden/test_count.py"].replace("[2, 3, 4]", "[0, 3, 4]")
    with AdvisingJudge(
        write(tmp_path, COUNTER_FILES | {"tests/hidden/test_count.py": suite})
    ) as judge:
        lazy = COUNTER.replace("self.n + k", "self.n").replace("self.n**2", "25")
        result = judge.grade(work(count=lazy), judge.course.select(["Counter.square"]))
    assert result.score == 0 and "relies on count.Counter.sums" in result.warnings[0]
