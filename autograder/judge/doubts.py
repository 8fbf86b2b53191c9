"""What an instructor is told about a lost mark that may be no fault of the student's.

Each sentence follows the exercise's id. None may quote anything from a hidden test.
"""

from collections.abc import Sequence

from autograder.course import Exercise
from autograder.judge.attempt import Attempt, names
from autograder.result import STOPPED, warning_about

SKIPPED = "is in a module whose top-level code was stopped, and skipped."
MISUSED = "passes an earlier exercise something that the reference cannot take."
_UNCROSSED = "returned something that the grader cannot read."
_ORDER = "differs from the solution only in order."
_TWICE = "relies on {}, which fails, and may have lost marks for that too, since {}."
_LITTLE = "relies on {}, which fails, so it passed on fewer than half of its cases."


def charged_twice(failing: Sequence[Exercise], second: Attempt | None) -> list[str]:
    """Say why an exercise may have lost marks for the earlier ones that it needs, and that fail."""
    replaced = second.replaced if second else []
    found = []
    if kept := [other for other in failing if other not in replaced]:
        found.append(_TWICE.format(names(kept), "the reference cannot answer in its place"))
    if second and replaced:
        found += second.doubts
        if any(outcome.was_stopped for outcome in second.outcomes):
            found.append(_TWICE.format(names(replaced), "its second test could not finish"))
    return found


def warning(attempt: Attempt) -> str | None:
    """Put all the doubts about an attempt into one entry for the instructor."""
    found = list(attempt.doubts)
    doubts = {outcome.failure.doubt for outcome in attempt.outcomes if outcome.failure}
    if any(outcome.was_stopped and outcome.failure for outcome in attempt.outcomes):
        found.append(STOPPED)
    if "uncrossed" in doubts:
        found.append(_UNCROSSED)
    if doubts == {"order"}:
        found.append(_ORDER)
    if attempt.passed:
        kinds = [kind for outcome in attempt.outcomes for kind, _ in outcome.cases]
        found = (
            [_LITTLE.format(names(attempt.put_right))]
            if 2 * kinds.count("excused") > len(kinds)
            else []
        )
    if attempt.obstacle or not found:
        return None
    return warning_about(attempt.exercise.id, found)
