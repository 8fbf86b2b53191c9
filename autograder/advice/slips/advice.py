"""Choosing the advice for a visible failure that no catalogued mistake explains."""

import ast

from autograder.advice.slips import crashes, reading
from autograder.advice.slips.code import ExerciseCode
from autograder.advice.slips.edits import copy_with
from autograder.advice.slips.experiments import Search
from autograder.advice.trials import Trials
from autograder.feedback.explain import Failure

_WRONG_SHAPE = "The result has the wrong shape. Print the shape after each step."
_UNEXPLAINED = "The cause of the failed test was not found. The code also breaks a rule:"


def advise(code: ExerciseCode, failure: Failure, trials: Trials, pattern: str | None) -> str | None:
    """Name the slip behind a failure, from the firmest evidence that there is.

    `pattern` is how the results differ from the right ones, if they do so in a regular way.
    """
    if failure.symptom == "lost":
        return reading.endless_loop(code) if failure.status == "timeout" else None
    if found := _evident(code, failure):
        return found
    strict = trials.strictly() if failure.symptom == "not_finite" else None
    if not trials.failure_with(code.unedited()):
        return reading.kept_between_calls(code)
    return (
        _with_evidence(code, failure, trials)
        or (strict and _meaning(code, strict))
        or (pattern and _at_the_result(code, pattern))
        or (None if failure.symptom == "raised" else reading.ignored_argument(code))
        or (_at_the_result(code, _WRONG_SHAPE) if failure.symptom == "shape" else None)
    )


def advise_from_a_probe(code: ExerciseCode, trials: Trials, is_second: bool) -> str | None:
    """Name a slip that a probe shows, and quote the probe's call.

    If it `is_second` to a visible failure that was not explained, no more edits are tried.
    """
    failure = trials.failure_with("")
    if not (failure and failure.text) or (is_second and failure.symptom not in ("raised", "none")):
        return None
    if not trials.failure_with(code.unedited()):
        return None
    found = _evident(code, failure) or _with_evidence(code, failure, trials, edits=not is_second)
    return found and f"{'Also try' if is_second else 'Try'} `{failure.text}`. {found}"


def _with_evidence(
    code: ExerciseCode, failure: Failure, trials: Trials, edits: bool = True
) -> str | None:
    if failure.symptom == "none" and code.main:
        body = code.main.body
        ending = ast.parse("raise EOFError").body[0]
        marked = code.edited(code.main, {body[-1]: [copy_with(body[-1]), ending]})
        falls_off = (again := trials.failure_with(marked)) and again.detail == "EOFError"
        if found := reading.returns_nothing(code, bool(falls_off)):
            return found
    return (
        (Search(code, trials).advice() if edits else None)
        or reading.unsound_loop(code, "" if failure.symptom == "shape" else failure.detail)
        or _from_the_symptom(code, failure)
    )


def by_an_edit(code: ExerciseCode, trials: Trials) -> str | None:
    """Name a slip only if an edit puts it right. This quotes nothing but the student's code."""
    if not trials.failure_with(code.unedited()):
        return None
    return Search(code, trials).advice()


def despite_its_helpers(code: ExerciseCode, failure: Failure) -> str | None:
    """Name a slip only if no fault of another exercise could look the same."""
    return _evident(code, failure) if is_own_crash(code, failure) else reading.never_meant(code)


def is_own_crash(code: ExerciseCode, failure: Failure) -> bool:
    """Whether a failure comes from the exercise's own text, whatever its helpers return."""
    kinds = ("NameError", "SyntaxError", "IndentationError", "TabError")
    return code.holds(failure.place) and failure.detail.startswith(kinds)


def with_side_rules(
    code: ExerciseCode, advice: str | None, is_wrong: bool, broken: set[str]
) -> str | None:
    """Add advice for each side rule that a visible test saw broken."""
    parts = [advice or (_UNEXPLAINED if is_wrong else None)]
    parts += [reading.changed_argument(code)] if "arguments" in broken else []
    parts += [reading.global_generator(code)] if "rng" in broken else []
    return "\n".join(filter(None, parts)) if broken else advice


def _evident(code: ExerciseCode, failure: Failure) -> str | None:
    """Find a slip that needs no experiment."""
    if failure.symptom == "raised" and failure.place:
        module, line = failure.place
        if advice := crashes.cause(failure.detail, code.sources[module].line(line)):
            return code.at(line, advice, module)
        if "NoneType" in failure.detail and module == code.module:
            return reading.in_place_result(code, line)
        return None
    if failure.symptom == "none" and (advice := reading.in_place_result(code)):
        return advice
    if failure.symptom == "not_raised":
        return reading.first_unraised_error(code)
    return reading.never_meant(code)


def _from_the_symptom(code: ExerciseCode, failure: Failure) -> str | None:
    match failure.symptom:
        case "not_raised":
            return reading.error_not_raised(code, failure.detail)
        case "wrong_error" if failure.place:
            advice = f"This input must raise {failure.detail}, and this line raises another error."
            return code.at(failure.place[1], advice, failure.place[0])
        case "raised":
            return _meaning(code, failure)
    return None


def _meaning(code: ExerciseCode, failure: Failure) -> str | None:
    if not failure.place:
        return None
    module, line = failure.place
    text = code.sources[module].line(line)
    advice = crashes.symptom(failure.detail, text)
    if "raise" in text.split() and not failure.detail.startswith("NotImplementedError"):
        advice = "This input does not call for this error. Check what leads here."
    return advice and code.at(line, advice, module)


def _at_the_result(code: ExerciseCode, advice: str) -> str:
    """Point at the function's `return`, if it has just one."""
    returns = [n for n in (code.main.nodes if code.main else []) if isinstance(n, ast.Return)]
    return code.at(returns[0], advice) if len(returns) == 1 else advice
