"""From the outcomes of an exercise's tests to its mark and its feedback."""

import textwrap
from dataclasses import dataclass, field

from autograder.course import Exercise
from autograder.feedback.explain import Failure
from autograder.judge.items import Identity
from autograder.result import ExerciseResult, Status, Verdict
from autograder.submission.source import Source

NOT_RUN = Failure("failed", "Not run.")


@dataclass
class Attempt:
    exercise: Exercise
    # What made testing pointless, such as a ban or an untouched stub.
    obstacle: Failure | None = None
    outcomes: list[tuple[Identity, Failure | None]] = field(default_factory=list)
    fix_first: list[Exercise] = field(default_factory=list)
    advice: str | None = None

    def failures(self, hidden: bool) -> list[tuple[Identity, Failure]]:
        return [(test, f) for test, f in self.outcomes if f and test.hidden == hidden]

    @property
    def passed(self) -> bool:
        return self.obstacle is None and all(failure is None for _, failure in self.outcomes)

    @property
    def timed_out(self) -> bool:
        return any(failure and failure.status == "timeout" for _, failure in self.outcomes)


def mark(attempt: Attempt, sources: dict[str, Source], line: int | None) -> ExerciseResult:
    exercise, outcomes = attempt.exercise, attempt.outcomes
    visible, hidden = attempt.failures(hidden=False), attempt.failures(hidden=True)
    passed = [test for test, failure in outcomes if failure is None]
    with_hidden = any(test.hidden for test, _ in outcomes)
    earns = bool(passed) and (not with_hidden or any(t.hidden and t.varied for t in passed))

    # Only a visible failure may shape what a student sees, even the status.
    first = attempt.obstacle or (visible[0][1] if visible else None)
    status: Status = first.status if first else "failed" if hidden else "passed"
    module, line = (first and first.place) or (exercise.module, line)
    source = sources.get(module)
    return ExerciseResult(
        id=exercise.id,
        status=status,
        score=round(exercise.points * len(passed) / len(outcomes), 4) if earns else 0.0,
        max_score=exercise.points,
        feedback=_feedback(attempt, unearned=bool(passed) and not earns),
        mistake=attempt.advice,
        tests=tuple(Verdict(test.title, test.hidden, f is None) for test, f in outcomes),
        file=source.file if source else None,
        line=line if source and not source.cells else None,
        detail="\n".join(_in_full(*pair) for pair in hidden) or None,
    )


def _in_full(test: Identity, failure: Failure) -> str:
    return f"Failed: {test.title}\n{textwrap.indent(failure.text, '  ')}"


def _feedback(attempt: Attempt, unearned: bool) -> str:
    if attempt.obstacle:
        return attempt.obstacle.text
    visible, hidden = attempt.failures(hidden=False), attempt.failures(hidden=True)
    lines = []
    if attempt.fix_first:
        names = " and ".join(other.id for other in attempt.fix_first)
        lines.append(f"Fix {names} first, since this exercise relies on that.")
    if visible:
        lines.append(_in_full(*visible[0]))
    lines += [f"Also failed: {test.title}" for test, _ in visible[1:]]
    lines += [f"Failed a hidden test: {test.title}" for test, _ in hidden]
    if unearned:
        lines.append("Points start once a hidden test on varied input passes.")
    return "\n".join(lines)
