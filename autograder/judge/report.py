"""Turning an attempt and its mark into the `ExerciseResult` that people see."""

import textwrap

from autograder.feedback.behaviour import describe
from autograder.feedback.explain import Failure
from autograder.judge.attempt import OUT_OF_TIME, Advice, Attempt, names
from autograder.judge.marks import RULES, Earned, percent
from autograder.judge.work import Work
from autograder.result import Behaviour, ExerciseResult, Status, Verdict

Titled = list[tuple[str, Failure]]


def report(
    attempt: Attempt, mark: Earned, advice: Advice, work: Work, is_private: bool
) -> ExerciseResult:
    """Describe an attempt. With `is_private`, not even the instructor sees hidden values."""
    exercise = attempt.exercise
    visible, hidden = _failures(attempt, hidden=False), _failures(attempt, hidden=True)
    # Only a visible failure may shape what a student sees, even the status. Nothing but verdicts
    # is shown of a second test, in which the student's code had the reference's answers.
    shown = _shown(attempt, visible)
    first = attempt.obstacle or shown
    status: Status = first.status if first else "failed" if visible or hidden else "passed"
    module, line = (first and first.place) or (exercise.module, work.program.line(exercise))
    source = work.sources.get(module)
    detail = visible + hidden if attempt.first else hidden
    if is_private:
        detail = [(title, Failure(f.status, "Its input is private data.")) for title, f in detail]
    return ExerciseResult(
        id=exercise.id,
        status=status,
        score=mark.score,
        max_score=exercise.points,
        feedback=attempt.obstacle.text if attempt.obstacle else _feedback(attempt, advice, shown),
        mistake=advice.text,
        tests=_verdicts(attempt),
        file=source.file if source else None,
        line=line if source and not source.cells else None,
        detail="\n".join(_in_full(*pair) for pair in detail) or None,
        working=" ".join(filter(None, [_charged_once(attempt), mark.working])),
        put_right=tuple(other.id for other in attempt.put_right),
        was_not_run=attempt.obstacle is OUT_OF_TIME,
        behaviour=_behaviour(attempt, advice, is_private),
    )


def _shown(attempt: Attempt, visible: Titled) -> Failure | None:
    """Find how the first failing visible test failed on the work as it was handed in."""
    as_handed_in = _failures(attempt.first, hidden=False) if attempt.first else visible
    return next((f for title, f in as_handed_in if visible and title == visible[0][0]), None)


def _behaviour(attempt: Attempt, advice: Advice, is_private: bool) -> Behaviour | None:
    if obstacle := attempt.obstacle:
        symptoms = {"failed": obstacle.text.partition("\n")[0], "error": "raises SyntaxError"}
        return Behaviour(symptoms[obstacle.status]) if obstacle.status in symptoms else None
    cases = attempt.cases(hidden=False) + attempt.cases(hidden=True)
    return None if attempt.passed else describe(cases, advice.signature, is_private)


def _failures(attempt: Attempt, hidden: bool) -> Titled:
    breaches = attempt.breaches().items()
    broken = [(RULES[rule], failure) for rule, (unseen, failure) in breaches if unseen == hidden]
    return attempt.failures(hidden) + broken


def _verdicts(attempt: Attempt) -> tuple[Verdict, ...]:
    tests = [
        Verdict(
            outcome.test.identity.title,
            outcome.test.identity.hidden,
            passed=outcome.failure is None,
            percent=percent([outcome], "right")
            if outcome.test.is_counted and outcome.failure
            else None,
        )
        for outcome in attempt.outcomes
        if outcome.failure or outcome.count("right")
    ]
    rules = [
        Verdict(RULES[rule], unseen, False) for rule, (unseen, _) in attempt.breaches().items()
    ]
    return (*tests, *rules)


def _charged_once(attempt: Attempt) -> str:
    if not attempt.put_right:
        return ""
    earlier = names(attempt.put_right)
    if not attempt.first:
        return f"The cases that had already gone wrong in {earlier} are left out."
    if attempt.passed:
        return f"It passes once {earlier} is put right, so it loses nothing for that."
    return f"It was marked with {earlier} put right."


def _in_full(title: str, failure: Failure) -> str:
    return f"Failed: {title}\n{textwrap.indent(failure.text, '  ')}"


def _feedback(attempt: Attempt, advice: Advice, shown: Failure | None) -> str:
    if attempt.passed:
        return _charged_once(attempt)
    visible, hidden = _failures(attempt, hidden=False), _failures(attempt, hidden=True)
    lines = []
    if advice.fix_first:
        lines.append(
            f"Fix {names(advice.fix_first)} first, since this exercise relies on that, and "
            "this failure may be inherited from it."
        )
    elif attempt.first:
        earlier = names(attempt.put_right)
        lines.append(f"This has a fault of its own, since it fails even with {earlier} put right.")
    if visible:
        lines.append(_in_full(visible[0][0], shown) if shown else f"Failed: {visible[0][0]}")
    lines += [f"Also failed: {title}" for title, _ in visible[1:]]
    for title, failure in hidden:
        lines.append(f"Failed a hidden test: {title}")
        lines += textwrap.indent(failure.public, "  ").splitlines()
    return "\n".join(lines)
