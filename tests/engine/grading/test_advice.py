"""Advice from a failure and the student's own code. The answers are model-written."""

import textwrap
from pathlib import Path

import pytest

from autograder.advice import trials
from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Course
from autograder.sandbox.host.launch import NO_SANDBOX
from tests.engine.grading.answers import mean_after, with_mean
from tests.engine.grading.courses import SHORT, results, solved, with_limits, write

STOCK = Path(__file__).parents[3]
PLAIN = (
    "from hypothesis import strategies as st\nfrom autograder.testing import inputs\n"
    + solved(
        "position(x, items)",
        "return sum(item < x for item in items)",
        "Count the sorted items below x.\n\n>>> position(4, [1, 5])\n1\n",
        "@inputs(st.integers(0, 5), st.lists(st.integers(0, 5), max_size=5).map(sorted))",
    )
    + solved(
        "evens(items)",
        "return [item for item in items if item % 2 == 0]",
        "Keep the even items.\n\n>>> evens([1, 2, 4])\n[2, 4]\n",
        "@inputs(st.lists(st.integers(0, 9), max_size=6))",
    )
)


@pytest.fixture(scope="module")
def check():
    """Checks one exercise of the stock course, with some code added to the solutions."""
    course = Course.find(STOCK)
    right = variants.solutions(course)
    with AdvisingJudge(course, NO_SANDBOX, hidden=False) as judge:

        def run(id, code):
            code = "import math\nimport numpy as np\n" + textwrap.dedent(code)
            work = variants.with_added(right, id.partition(".")[0], code)
            return judge.grade(work, course.select([id])).exercises[0]

        yield run


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """Grades one exercise of a course that has no NumPy and no catalogue."""
    course = write(tmp_path_factory.mktemp("plain"), {"solutions/lists.py": PLAIN})
    with AdvisingJudge(with_limits(course, cpu_seconds=SHORT)) as judge:
        yield lambda name, code: results(judge, [name], lists=code.lstrip("\n"))[name]


@pytest.fixture
def no_catalogue(monkeypatch):
    monkeypatch.setattr("autograder.advice.adviser.diagnose", lambda *_: None)


SHARED_ROWS = """
def transpose(A):
    T = [[0] * len(A)] * len(A[0])
    for i, row in enumerate(A):
        for j, value in enumerate(row):
            T[j][i] = value
    return T
"""
RETURNED_ERROR = """
def mean(x):
    if len(x) == 0:
        return ValueError("empty")
    return sum(x) / len(x)
"""
ONE_PATH = """
def is_pmf(p):
    if min(p) < 0:
        return False
    if abs(sum(p) - 1) < 1e-9:
        return True
"""
SLIPS = {
    "vectors.norm": ("def norm(v): return np.sqrt(sum(v ^ 2))", "`^` is not a power", "v ^ 2"),
    "matrices.transpose": (SHARED_ROWS, "the rows or entries are shared", "T = [[0]"),
    "descriptive.mean": (RETURNED_ERROR, "Use `raise` instead", "return ValueError"),
    "probability.is_pmf": (ONE_PATH, "One path through the function returns nothing", "if abs"),
    "backprop.relu_backward": (
        "def relu_backward(z, upstream): return upstream * np.sign(np.max(z, 0.0))",
        "`np.maximum`",
        "np.max(z",
    ),
    "probability.marginals": (
        "def marginals(J): return J.sum(axis=0), J.sum(axis=0)",
        "the wrong axis",
        "J.sum",
    ),
    "sampling.sample_uniform": (
        "def sample_uniform(a, b, n, rng): return a + np.sqrt(rng.random(n) - 1)",
        "`sqrt` gets a number outside its domain",
        "np.sqrt",
    ),
}


@pytest.mark.parametrize("id", SLIPS)
def test_a_slip_is_named_with_its_line(check, no_catalogue, id):
    code, advice, line = SLIPS[id]
    said, _, where = check(id, code).mistake.partition(" See ")
    assert advice in said and line in where


MEDIAN = """
def median(x):
    if len(x) == 0: raise ValueError
    ordered, count, half = sorted(x), len(x), len(x) // 2
    {}
    return (ordered[half] + ordered[(count - 1) // 2]) / 2
"""
RATES = "def sensitivity_specificity(truth, result):\n    "
LEFT_OVER = "is not an argument, and is not set in this function"


@pytest.mark.parametrize(
    ("id", "code", "advice"),
    [
        (
            "descriptive.median",
            MEDIAN.format("if count == 4: return max(x) ** 3 + 7"),
            "goes away if `count == 4` is taken never to hold",
        ),
        (
            "descriptive.median",
            MEDIAN.format("if half < 0 or count == 4: return max(x) ** 3 + 7"),
            "is taken never to hold",
        ),
        (
            "bayes.sensitivity_specificity",
            RATES + "return result[truth == 1].mean(), (~result[truth == 0]).mean()",
            "`~` turns 0 into -1",
        ),
        (
            "bayes.sensitivity_specificity",
            RATES + "return result[truth].mean(), (~result[~truth]).mean()",
            "`~` turns 0 into -1",
        ),
        (
            "arrays.column_ranges",
            "table = np.eye(3)\ndef column_ranges(X): return X.max(axis=0) - table.min(axis=0)",
            f"`table` {LEFT_OVER}",
        ),
        (
            "regression.fit_line",
            "xs, ys = np.array([1, 2, 6]), np.array([3, 1, 7])\nmx = xs.mean()\nmy = ys.mean()\n"
            "def fit_line(x, y):\n    if x.min() == x.max(): raise ValueError\n"
            "    w = (x - mx) @ (y - my) / np.sum((x - mx) ** 2)\n    return w, my - w * mx",
            f"`mx` {LEFT_OVER}",
        ),
        (
            "descriptive.mean",
            "n = 5\ndef mean(x):\n    if len(x) == 0: raise ValueError\n    return sum(x) / n",
            f"`n` {LEFT_OVER}",
        ),
        (
            "arrays.flatten_images",
            "def flatten_images(images): return np.reshape(images, (2, 6))",
            "fits only one size",
        ),
        (
            "arrays.pick_from_rows",
            "def pick_from_rows(X, columns): return X[np.arange(4), columns]",
            "The 4 on this line fits only one size",
        ),
        (
            "training.fit_ridge",
            "def fit_ridge(X, y, lam):\n    A = X - X.mean(axis=0)\n"
            "    w = np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ y)\n"
            "    return w, np.mean(y - X @ w)",
            "`lam` lacks a factor of the number of items",
        ),
    ],
)
def test_advice_says_what_the_evidence_shows(check, no_catalogue, id, code, advice):
    assert advice in check(id, code).mistake


def test_two_slips_are_named_if_mending_one_is_progress(check, no_catalogue):
    code = """
    def median(x):
        if len(x) == 0: raise ValueError
        s, n = sorted(x), len(x)
        if n % 2: return s[n // 2 - 1]
        return (s[n // 2 - 1] - s[n // 2]) / 2
    """
    first, second = check("descriptive.median", code).mistake.split("\n")
    assert first.startswith("There are two slips.") and "if n % 2" in first and "sign" in second


def test_ridge_with_two_slips_is_in_the_catalogue(check):
    code = """
    def fit_ridge(X, y, lam):
        w = np.linalg.inv(X.T @ X + lam * np.identity(len(X.T))) @ X.T @ y
        return w, y.mean() - w @ X.mean(axis=0)
    """
    assert check("training.fit_ridge", code).mistake.startswith("Two slips: X needs its column")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("return ValueError('none')", "Use `raise` instead"),
        ("ValueError('none')", "Put `raise` before it"),
        ("raise KeyError('none')", "this line raises another error"),
    ],
)
def test_a_fumbled_check_is_not_called_a_missing_one(check, line, advice):
    code = f"def conditional(J, j):\n if not J[:, j].any(): {line}\n return J[:, j] / sum(J[:, j])"
    assert advice in check("probability.conditional", code).mistake


def test_expected_is_what_the_docstring_asks_for(check):
    code = "def minibatches(n, size, rng): return [rng.permutation(n)]"
    feedback = check("training.minibatches", code).feedback
    assert "Expected: a list of 3 batches, of lengths [4, 4, 2]" in feedback
    code = """
    right = fit_pca
    def fit_pca(X, k):
        centre, axes, variances = right(X, k)
        return centre, axes[::-1], variances
    """
    expected = check("pca.fit_pca", code).feedback.partition("Expected: ")[2].splitlines()[0]
    assert expected.startswith("a covariance matrix") and "[" not in expected


def test_a_table_of_zeros_is_shown_by_its_shape(check):
    code = "def flatten_images(images): return images.reshape(2, -1)"
    assert "flatten_images(np.zeros((3, 2, 2)))" in check("arrays.flatten_images", code).feedback


def test_a_broken_rule_beside_an_unexplained_failure_is_said_plainly(grade):
    given = grade(with_mean("t = sum(x)\nx[0] += 1\nreturn np.sin(t)"), "mean").exercises[0]
    first, second = given.mistake.split("\n")
    assert first.endswith("The code also breaks a rule:") and "changes an argument" in second


def test_an_overflow_in_math_exp_is_called_that(check, no_catalogue):
    code = "def sigmoid(z): return np.vectorize(lambda t: 1 / (1 + math.exp(-t)))(z)"
    advice = check("backprop.sigmoid", code).mistake
    assert advice.startswith("`math.exp` raises an error when its result is too large")


def test_a_helper_that_lacks_only_its_check_is_not_blamed(check):
    code = """
    def mean(x): return sum(x) / len(x)
    def variance(x, ddof=0):
        if len(x) <= ddof: raise ValueError
        return np.sum((np.array(x) - mean(x)) ** 2) / (len(x) - 1)
    """
    result = check("descriptive.variance", code)
    assert "Fix" not in result.feedback and "n - 1" in result.mistake


def test_a_wrong_helper_is_not_blamed_for_a_typing_error(check):
    code = "def mean(x): return 0\ndef variance(x, ddof=0): return mean(x) + totl"
    result = check("descriptive.variance", code)
    assert "Fix" not in result.feedback and "`totl`" in result.mistake


@pytest.mark.parametrize(
    ("body", "advice", "line"),
    [
        ("return 2 * sum(x) / len(x)", "`2` does not belong", 4),
        ("return -sum(x) / len(x)", "sign", 4),
        ("if not len(x): raise ValueError\nreturn sum(x) // len(x)", "rounds down", 5),
        ("print(sum(x) / len(x))", "use `return`", 4),
        ("return undefined", "Nothing is called `undefined`", 4),
        ("t = 0\nfor v in x:\n    t += v\n    return t / len(x)", "inside the loop", 7),
        ("t = 0\nfor i in range(1, len(x)):\n    t += x[i]\nreturn t / len(x)", "off by one", 5),
    ],
)
def test_grading_gives_the_same_advice(grade, body, advice, line):
    given = grade(with_mean(body), "mean").exercises[0].mistake
    assert advice in given and f"stats.py, line {line}:" in given


def test_a_multiple_of_the_answer_is_recognised(grade):
    result = grade(with_mean("return np.dot(x, np.full(len(x), 7)) / len(x)"), "mean")
    assert "always 7 times" in result.exercises[0].mistake


def test_with_no_evidence_nothing_is_said(grade):
    assert grade(with_mean("return np.sin(sum(x))"), "mean").exercises[0].mistake is None


def test_wrong_values_and_a_changed_argument_are_both_named(grade):
    given = grade(with_mean("t = sum(x)\nx[0] += 1\nreturn -t / len(x)"), "mean").exercises[0]
    first, second = given.mistake.split("\n")
    assert "sign" in first
    assert "changes an argument" in second and "line 5" in second


def test_a_slip_that_no_visible_test_shows_is_named_with_a_public_call(plain):
    code = """
    def position(x, items):
        if x > items[-1]:
            return len(items)
        return sum(item < x for item in items)
    """
    result = plain("position", code)
    assert result.status == "failed" and result.tests[0].passed
    assert result.mistake.startswith("Try `position(0, [])`. The sequence is empty")


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("for v in items:\n  if v % 2: items.remove(v)\n return items", "while going through it"),
        ("for i in range(len(items)):\n  if items[i] % 2: del items[i]\n return items", "removes"),
        ("out = []\n for v in items:\n  if v % 2 == 0: out += v\n return out", "Use `append`"),
        ("out = []\n for v in items: out = out.append(v)\n return out", "works in place"),
        ("out = []\n for v in list: out.append(v)\n return out", "one of Python's types"),
        ("return [i for i in range(len(items)) if items[i] % 2 == 0]", "its item is meant"),
        ("i = 0\n while i < len(items): items = items[:]", "Nothing in this loop changes `i`"),
    ],
)
def test_slips_with_plain_lists(plain, body, advice):
    assert advice in plain("evens", f"def evens(items):\n {body}").mistake


def test_an_unexplained_failure_still_leads_to_a_crash_on_a_probe(plain):
    result = plain("position", "def position(x, items): return (items[0] + x) % 7 + 9")
    assert result.mistake.startswith("Also try `position(0, [])`. The sequence is empty")


def test_eval_does_not_put_the_blame_on_a_later_exercise(plain):
    code = "def position(x, items): return eval('x')\ndef evens(items): return []"
    assert "Fix" not in plain("position", code).feedback


def test_nothing_from_a_hidden_case_reaches_the_advice(grade):
    result = grade(mean_after("if len(x) and max(x) > 1e4: return {}[max(x)]"), "mean").exercises[0]
    assert "KeyError" in result.detail and result.mistake is None


def test_edits_that_never_end_are_stopped_by_counting(grade, monkeypatch):
    tried, share_fixed = [], trials.Trials.share_fixed

    def watched(self, text):
        share = share_fixed(self, text)
        tried.append((share, self._is_lost))
        return share

    monkeypatch.setattr(trials.Trials, "share_fixed", watched)
    body = "t = i = 0\nwhile i < len(x):\n    t += np.sin(x[0])\n    i += 1\nreturn t"
    grade(with_mean(body), "mean")
    first = list(tried)
    grade(with_mean(body), "mean")
    assert len(first) > 20 and tried == first * 2
    assert not any(is_lost for _, is_lost in tried)


@pytest.mark.parametrize(
    "odd",
    [
        "t = " + " + ".join(["1"] * 400),
        "t = 0x" + "f" * 5000,
        "\n".join(["x.sort() if 0 else x"] * 3000),
        "t = f'{x!r:>{3}}' if 0 else [*x][0:1], {**{}}, lambda *a: print(*a)",
    ],
    ids=["deep", "huge number", "long", "unusual"],
)
def test_odd_code_keeps_its_mark(grade, odd):
    plain, result = (
        grade(with_mean(f"{first}\nreturn sum(x) / len(x)"), "mean") for first in ("pass", odd)
    )
    assert result.score == plain.score > 0


def test_right_work_is_never_edited(grade, monkeypatch):
    monkeypatch.setattr("autograder.advice.adviser.ExerciseCode", None)
    assert grade(mean_after("pass"), "mean").exercises[0].status == "passed"


@pytest.mark.parametrize(
    ("name", "code", "wording"),
    [
        ("evens", "def evens(items): return []", "This has 0 items, not 2."),
        ("evens", "def evens(items): return [2, 5]", "5, not 4"),
        ("evens", "def evens(items): return 2", "not a list"),
        (
            "evens",
            "def evens(items): return [[2], [4]]",
            "In result[0]: this is a list, not a single",
        ),
        ("evens", "def evens(items): items.sort()", "This is None, not a list"),
        ("position", "def position(x, items): return 2", "2 is not 1."),
        ("position", "def position(x, items): return [1]", "This is a list"),
    ],
)
def test_without_numpy_a_failure_speaks_of_lists(plain, name, code, wording, capfd):
    result = plain(name, code)
    said = f"{result.feedback} {result.mistake}"
    assert wording in said
    assert not [word for word in ("shape", "array", "axis", "is allowed") if word in said]
    assert "Warning" not in capfd.readouterr().err
