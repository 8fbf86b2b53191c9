"""The mark of an attempt, and its working. docs/marks.md states the same rules in prose."""

from collections.abc import Callable
from typing import NamedTuple

from autograder.judge.attempt import Attempt
from autograder.judge.outcome import Kind, Outcome, share
from autograder.judge.trivial import Bar

# All are percentages. An answer that is right on no more than LEAST of the ordinary cases earns 0.
LEAST = 25
# An answer that fails a test keeps BASE of its credit, and up to BY_TESTS more.
BASE, BY_TESTS = 60, 30
NEAR_MISS = 20
SIDE_RULE = 25
RULES = {"arguments": "Leaves its arguments unchanged", "rng": "Draws only from rng"}


class Earned(NamedTuple):
    """A score, and the sentences that show how it was reached."""

    score: float
    working: str = ""


def percent(outcomes: list[Outcome], *kinds: Kind) -> int:
    """Give the whole percentage of cases of these kinds, which is 100 only if all are."""
    found = share(outcomes, *kinds)
    return 100 if found == 1 else min(99, round(100 * found))


def all_or_nothing(attempt: Attempt) -> Earned:
    return Earned(attempt.exercise.points if attempt.passed else 0.0)


def mark(attempt: Attempt, bar: Callable[[], Bar]) -> Earned:
    """Work out the mark. Each figure is worked from the whole percentages that are shown."""
    points = attempt.exercise.points
    if attempt.obstacle or attempt.passed:
        return Earned(0.0 if attempt.obstacle else points)
    has_hidden = any(outcome.test.identity.hidden for outcome in attempt.outcomes)
    if attempt.exercise.starter and has_hidden and bar().is_like_the_starter(attempt.outcomes):
        return Earned(0.0, "It does no better than the starter code on any test, so it earns 0.")
    judged = [o for o in attempt.outcomes if o.failure or o.count("right")]
    factors: list[int] = []
    sentences: list[str] = []
    if any(outcome.failure for outcome in judged):
        hidden = [outcome for outcome in attempt.outcomes if outcome.test.identity.hidden]
        if attempt.exercise.marking == "tests" or not hidden:
            return _by_tests(attempt, judged)
        factors, sentences = _in_proportion(hidden, judged, bar)
        if any(outcome.failure and outcome.failure.status == "timeout" for outcome in hidden):
            sentences.insert(0, "It ran out of time, and a case that does so is not right.")
    if 0 in factors:
        return Earned(0.0, " ".join(sentences))
    if broken := attempt.breaches():
        factors.append(100 - SIDE_RULE * len(broken))
        which = "both side rules" if len(broken) > 1 else "a side rule"
        sentences.append(f"Breaking {which} keeps {factors[-1]}%.")
    score = points
    for factor in factors:
        score *= factor / 100
    score = _short_of(points, score)
    product = " × ".join([f"{points:g}", *(f"{factor}%" for factor in factors)])
    return Earned(score, " ".join([*sentences, f"The mark is {product} = {score:g}."]))


def _short_of(points: float, score: float) -> float:
    """Round a partial score, keeping it above 0 and below full marks."""
    return round(max(0.0, min(max(score + 1e-9, 0.01), points - 0.01)), 2)


def _weights(judged: list[Outcome]) -> tuple[float, float]:
    """Add up the weights of the tests that passed, and of all the tests."""
    passed = sum(o.test.identity.weight for o in judged if not o.failure)
    return passed, sum(outcome.test.identity.weight for outcome in judged)


def _tests(judged: list[Outcome]) -> str:
    passed, total = _weights(judged)
    if all(outcome.test.identity.weight == 1 for outcome in judged):
        return f"{passed:g} of {total:g} tests"
    return f"tests that weigh {passed:g} of {total:g}"


def _by_tests(attempt: Attempt, judged: list[Outcome]) -> Earned:
    points, (passed, total) = attempt.exercise.points, _weights(judged)
    kept = 100 - SIDE_RULE * len(attempt.breaches())
    score = round(points * passed / total * kept / 100, 2) if total else 0.0
    rule = f" × {kept}% for breaking a side rule" if kept < 100 else ""
    product = f"{points:g} × {passed:g}/{total:g}{rule}"
    return Earned(score, f"It passes {_tests(judged)}. The mark is {product} = {score:g}.")


def _in_proportion(
    hidden: list[Outcome], judged: list[Outcome], find_bar: Callable[[], Bar]
) -> tuple[list[int], list[str]]:
    """Find the factors of the mark of an answer that fails a test, and the sentences for them."""
    ordinary = [outcome for outcome in hidden if outcome.test.is_counted]
    bar = near_bar = 0
    # Measuring the bar takes time, and decides nothing at either end.
    is_varied = any(outcome.test.identity.varied for outcome in hidden)
    is_between = percent(ordinary, "right") < 100 and percent(ordinary, "right", "near") > LEAST
    if is_between or not is_varied:
        found = find_bar()
        ordinary = [hidden[place] for place in found.ordinary]
        bar, near_bar = found.percent, found.near_percent
    right, close = percent(ordinary, "right"), percent(ordinary, "right", "near")
    passed, total = _weights(judged)
    kept = BASE + _whole(BY_TESTS * passed / total) if total else BASE
    credit, how = _credit(right, bar)
    near_credit, near_how = _credit(close, near_bar)
    if near_credit * NEAR_MISS > credit * kept:
        return [near_credit, NEAR_MISS], [
            f"It is right, or only just outside the tolerance, on {close}% of the ordinary "
            f"cases{near_how}. A near miss keeps {NEAR_MISS}%."
        ]
    sentences = [f"It is right on {right}% of the ordinary cases{how}."]
    if credit:
        keeps = f"{BASE}% + {BY_TESTS}% × {passed:g}/{total:g} = {kept}%"
        sentences.append(f"Passing {_tests(judged)} keeps {keeps}.")
    return [credit, kept], sentences


def _whole(percentage: float) -> int:
    """Round a half up, as a student who checks the working will."""
    return int(percentage + 0.5)


def _credit(right: int, bar: int) -> tuple[int, str]:
    """Give the credit for a share of ordinary cases, and the words that explain it."""
    if right <= LEAST:
        return 0, f", and marks start above {LEAST}%"
    if right <= bar:
        return 0, f", and marks start above the {bar}% that a trivial answer or a guess can reach"
    if not bar or right == 100:
        return right, ""
    credit = max(1, _whole(100 * (right - bar) / (100 - bar)))
    return credit, (
        f"; beyond the {bar}% that a trivial answer or a guess can reach, that is "
        f"({right} − {bar}) / (100 − {bar}) = {credit}%"
    )
