"""Matching a wrong answer to a catalogued mistake, by what both do on the probes."""

import ast
from collections.abc import Callable

from autograder.advice.observations import leaves, raised_or_not_finite, same, same_value
from autograder.advice.patterns import general_advice
from autograder.advice.recordings import ROUGH, Observation, Recording
from autograder.advice.slips.reading import mishandles_an_error

# What the student, a known mistake and the solution did on one probe.
Row = tuple[Observation, Observation, Observation]
_ARITHMETIC = {None, "ZeroDivisionError", "OverflowError", "FloatingPointError", "ValueError"}


def diagnose(
    seen: list[Observation], recording: Recording, definition: ast.AST | None = None
) -> str | None:
    """Give the advice of the one catalogued mistake that behaves as the student's code did."""
    tables = [
        (mistake.advice, rows)
        for mistake in recording.mistakes
        if any(map(_agrees_on_a_value, rows := list(zip(seen, mistake.seen, recording.right))))
    ]
    tests: list[Callable[[list[Row]], bool]] = [_exactly, _on_valid_input, _by_its_numbers]
    # `return ValueError()` behaves like a missing check, but the student has not forgotten it.
    wrong = {s.raised for s, r in zip(seen, recording.right) if r.raised not in (None, s.raised)}
    if definition and mishandles_an_error(definition, wrong):
        tests.remove(_exactly)
    for fits in tests:
        advice = {advice for advice, rows in tables if fits(rows)}
        if len(advice) == 1:
            return advice.pop()
        if advice:
            break
    return None


def looks_wrong(seen: list[Observation], recording: Recording) -> str | None:
    """Say what the probes find wrong with an answer. For a right one, that must be nothing."""
    if advice := diagnose(seen, recording) or general_advice(seen, recording.right):
        return advice
    for found, right in zip(seen, recording.right):
        if found.effects:
            return "It breaks a side rule."
        if right.raised and not same(found, right, right):
            return f"It does not raise {right.raised} where the solution does."
    return None


def share_right(seen: list[Observation], recording: Recording) -> float:
    """Find the share of the probes with valid input on which some code is right."""
    verdicts = [same(s, r, r) for s, r in zip(seen, recording.right) if not r.raised]
    return sum(verdicts) / len(verdicts) if verdicts else 1.0


def _agrees_on_a_value(row: Row) -> bool:
    """Whether the student and the mistake return the same finite value.

    A shared crash does not count, since any typo crashes.
    """
    student, mistake, _ = row
    return (
        not raised_or_not_finite(mistake)
        and not student.raised
        and same_value(student.value, mistake.value)
    )


def _shows(row: Row) -> bool:
    _, mistake, right = row
    return not same(mistake, right, right)


def _exactly(rows: list[Row]) -> bool:
    return any(map(_shows, rows)) and all(same(*row) for row in rows)


def _on_valid_input(rows: list[Row]) -> bool:
    """Whether student and mistake match on valid input. NaN matches an arithmetic error."""
    valid = [row for row in rows if not row[2].raised]

    def alike(student: Observation, mistake: Observation, right: Observation) -> bool:
        if (
            raised_or_not_finite(student)
            and raised_or_not_finite(mistake)
            and not raised_or_not_finite(right)
        ):
            kinds = {student.raised, mistake.raised}
            return len(kinds) == 1 or (None in kinds and kinds <= _ARITHMETIC)
        return same(student, mistake, right)

    return any(map(_shows, valid)) and all(alike(*row) for row in valid)


def _by_its_numbers(rows: list[Row]) -> bool:
    """Whether student and mistake give the same wrong fractions on at least two probes.

    That is no coincidence, so it finds a mistake even in code that has a second fault.
    """
    matches = 0
    for student, mistake, right in rows:
        if right.raised or not _is_telling(mistake) or same_value(mistake.value, right.value):
            continue
        if not student.raised and same_value(student.value, right.value):
            return False
        matches += not student.raised and same_value(student.value, mistake.value)
    return matches >= 2


def _is_telling(seen: Observation) -> bool:
    if raised_or_not_finite(seen) or ROUGH in str(seen.value):
        return False
    return any(isinstance(leaf, float) and not leaf.is_integer() for leaf in leaves(seen.value))
