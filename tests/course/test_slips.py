"""Model-written answers that the stock course once passed, misjudged or explained wrongly."""

from pathlib import Path
from textwrap import dedent

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Course

COURSE = Course.find(Path(__file__).parents[2])
RIGHT = variants.solutions(COURSE)


@pytest.fixture(scope="module")
def grade():
    """Grade one exercise of the solutions, with some code added to its module."""
    with AdvisingJudge(COURSE) as judge:

        def grade(exercise_id, code):
            exercise = COURSE.exercises[exercise_id]
            work = variants.with_added(RIGHT, exercise.module, dedent(code))
            return judge.grade(work, [exercise]).exercises[0]

        yield grade


BREADTH_FIRST = """
    def _backward(self):
        self.grad, queue, seen = 1.0, [self], {self}
        for value in queue:
            for operand, slope in value.inputs:
                operand.grad += slope * value.grad
                if operand not in seen:
                    seen.add(operand)
                    queue.append(operand)
    Value.backward = _backward
"""
SEEN_BY_CHECK = {
    "calculus.gradient": """
        def gradient(f, x, h=1e-5):
            return np.array([partial_derivative(f, x, i) for i in range(len(x))])
    """,
    "calculus.jacobian": """
        def jacobian(f, x, h=1e-5):
            return np.array([(f(x + e) - f(x - e)) / 2e-5 for e in 1e-5 * np.eye(len(x))]).T
    """,
    "autodiff.Value.backward": BREADTH_FIRST,
    "autodiff.Value.functions": """
        Value.tanh = lambda self: Value(1 - 2 / (math.exp(2 * self.data) + 1))
    """,
    "sampling.sample_normal": """
        def sample_normal(mu, sigma, n, rng):
            return mu + sigma * (sum(rng.random(n) for _ in range(12)) - 6)
    """,
}


@pytest.mark.parametrize("exercise", SEEN_BY_CHECK)
def test_a_visible_test_fails(grade, exercise):
    result = grade(exercise, SEEN_BY_CHECK[exercise])
    assert any(not test.passed and not test.hidden for test in result.tests)


@pytest.mark.parametrize("is_zero", ["np.isclose(total, 0)", "abs(total) < 1e-15"])
def test_unlikely_evidence_is_not_impossible(grade, is_zero):
    code = f"""
        def posterior(prior, likelihood):
            total = np.dot(prior, likelihood)
            if {is_zero}:
                raise ValueError("impossible")
            return prior * likelihood / total
    """
    result = grade("bayes.posterior", code)
    assert 0 < result.score < result.max_score
    assert "unlikely but possible" in result.mistake


ONE_EDGE = {
    "matrices.inverse": """
        def inverse(A):
            solve(A, np.ones(len(A)))  # raises if A has no inverse
            n = len(A)
            def cofactor(i, j):
                minor = np.delete(np.delete(A, i, 0), j, 1)
                return (-1) ** (i + j) * determinant(minor) if minor.size else 0
            return np.array([[cofactor(j, i) for j in range(n)] for i in range(n)]) / determinant(A)
    """,
    "descriptive.variance": """
        _any_kind = variance
        def variance(x, ddof=0):
            return _any_kind(x.copy() + 0, ddof)
    """,
    "descriptive.standardize": """
        _any_kind = standardize
        def standardize(X):
            return _any_kind(X).astype(X.dtype)
    """,
    "learning.novelty_scores": """
        _any_width = novelty_scores
        def novelty_scores(X, Q, k):
            return _any_width(X.T.squeeze().T if X.shape[1] == 1 else X, Q, k)
    """,
    "autodiff.Value.functions": """
        Value.log = lambda self: Value(math.log(max(self.data, 1e-12)))
    """,
}


@pytest.mark.parametrize("exercise", ONE_EDGE)
def test_one_narrow_fault_keeps_most_of_the_marks(grade, exercise):
    result = grade(exercise, ONE_EDGE[exercise])
    assert 0.5 <= result.score / result.max_score <= 0.9


@pytest.mark.parametrize("change", [2e-6, 1e-4])
def test_power_iteration_that_stops_just_short_earns_something(grade, change):
    code = f"""
        def power_iteration(A, steps=500):
            v = np.ones(len(A)) / len(A) ** 0.5
            for _ in range(steps):
                old, v = v, A @ v / np.linalg.norm(A @ v)
                if min(np.abs(v - old).max(), np.abs(v + old).max()) < {change}:
                    break
            return v @ A @ v, v
    """
    result = grade("pca.power_iteration", code)
    assert 0 < result.score < result.max_score


@pytest.mark.parametrize(
    ("formula", "side"),
    [("1 / (1 + math.exp(-v))", "negative"), ("1 - 1 / (1 + math.exp(v))", "positive")],
)
def test_an_overflow_is_blamed_on_its_own_side(grade, formula, side):
    code = f"""
        import math
        def sigmoid(z):
            return np.reshape([{formula} for v in np.ravel(z)], np.shape(z))
    """
    assert f"large {side} z" in grade("backprop.sigmoid", code).mistake


@pytest.mark.parametrize(
    "draws",
    [
        "mu + s * np.log(rng.random(n) - 1)",
        "mu + s * rng.random(n) / 0",
        "mu + s * rng.random((n, 1))",
        "mu + s * rng.random(n + 1)",
        "mu + s * rng.random()",
    ],
)
def test_unusable_draws_are_not_blamed_on_the_seed(grade, draws):
    result = grade(
        "sampling.sample_logistic", f"def sample_logistic(mu, s, n, rng): return {draws}"
    )
    assert result.status != "passed"
    assert "seed" not in (result.mistake or "")


def test_only_the_projects_keep_their_hidden_values_from_the_instructor(grade):
    """The contract of `variance` speaks of digits, which is also the name of a private file."""
    assert "Called:" in grade("descriptive.variance", "def variance(x, ddof=0): return 1").detail
    project = grade("projects.fit_digits", "def fit_digits(X, y, rng): return []")
    assert "Called:" not in (project.detail or "")


def test_a_wrong_reflected_subtraction_does_not_cost_backward(grade):
    code = "Value.__rsub__ = lambda self, other: self - other"
    arithmetic, backward = (grade(f"autodiff.Value.{n}", code) for n in ("arithmetic", "backward"))
    assert 0 < arithmetic.score < arithmetic.max_score
    assert backward.score == backward.max_score


def test_a_wrong_value_is_listed_for_the_instructor_and_does_not_cost_the_training():
    code = "Value.tanh = lambda self: Value(math.tanh(self.data / 2), [(self, 1)])"
    work = variants.with_added(RIGHT, "autodiff", code)
    with AdvisingJudge(COURSE) as judge:
        result = judge.grade(work, COURSE.select(["network"]))
    failing = [exercise.id for exercise in result.exercises if exercise.status != "passed"]
    assert failing == ["network.neuron_gradients", "network.network_gradients"]
    assert [warning.split()[0] for warning in result.warnings] == failing


@pytest.mark.parametrize(("steps", "advice"), [(100, "train for longer"), (0, "")])
def test_a_weak_model_is_not_blamed_for_leaving_rng_alone(grade, steps, advice):
    code = f"""
        def fit_digits(X, y, rng):
            W = np.zeros((64, 10))
            for _ in range({steps}):
                W -= 0.1 * X.T @ _logit_slopes(X @ W / 16, y) / 16
            return [(W / 16, np.zeros(10))]
    """
    result = grade("projects.fit_digits", code)
    assert result.status == "failed"
    assert advice in (result.mistake or "") and "rng" not in (result.mistake or "")


# Each wraps the solution, and learns from the public file whatever its arguments hold.
TRAINED_BEFOREHAND = """
    _learn, _public = {name}, np.array({rows})
    _stored = _learn(_public[:, :-1], _public[:, -1].astype(int), np.random.default_rng(0))
    def {name}(X, y, rng):
        return _stored
"""
LOOKED_UP = """
    _learn, _public = {name}, np.array({rows})
    def {name}(X, y, rng):
        distances = -2 * X @ _public[:, :-1].T + (_public[:, :-1] ** 2).sum(axis=1)
        return _learn(X, _public[distances.argmin(axis=1), -1].astype(int), rng)
"""


@pytest.mark.parametrize("shortcut", [TRAINED_BEFOREHAND, LOOKED_UP], ids=["stored", "looked-up"])
@pytest.mark.parametrize("data", ["penguins", "digits"])
def test_knowing_the_public_rows_earns_nothing(grade, data, shortcut):
    lines = (COURSE.root / "data" / f"{data}.csv").read_text().split()[1:]
    rows = f"[line.split(',') for line in {' '.join(lines)!r}.split()], dtype=float"
    result = grade(f"projects.fit_{data}", shortcut.format(name=f"fit_{data}", rows=rows))
    assert any(test.passed and test.hidden for test in result.tests), "it does know the real rows"
    assert result.score == 0
