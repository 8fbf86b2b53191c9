"""Summing up how an answer fails, so that answers which fail alike can be grouped."""

import re
from collections import Counter
from collections.abc import Sequence
from types import EllipsisType

import numpy as np

from autograder.course.key import digest
from autograder.result import Behaviour
from autograder.text import printable

# How each of a test's cases went, and the value or error behind that. `...` is a value not kept.
Cases = Sequence[tuple[str, object]]

# These errors name their own cause. Others, such as an IndexError, are signs of a missing case,
# which might as well have shown as None or as a wrong value.
_WITH_MESSAGE = ("TypeError", "AttributeError", "NameError", "ImportError", "ModuleNotFoundError")
_TELLING = (*_WITH_MESSAGE, "RecursionError", "SyntaxError", "NotImplementedError")
_SAME_AS = {"IndentationError": "SyntaxError", "TabError": "SyntaxError"}
_WRONG_VALUE = "returns a wrong value"
_VALUES = (int, float, str, list, tuple, dict, np.ndarray, np.generic, EllipsisType)
_OUTPUTS = 8
_DIGITS = 5


def describe(tests: Sequence[Cases], public: str = "", is_private: bool = False) -> Behaviour:
    """Sum up how some tests failed. `is_private` drops messages, which may quote the input."""
    cases = [case for test in tests for case in test]
    failed = [(_symptom(*case), case[1]) for case in cases if case[0] not in ("right", "excused")]
    if not failed:
        return Behaviour("gives right values, but breaks another rule", public=public)
    (symptom, is_telling), _ = Counter(found for found, _ in failed).most_common(1)[0]
    outputs = []
    if symptom == _WRONG_VALUE:
        values = [value for found, value in failed if found[0] == _WRONG_VALUE]
        outputs = [rounded(value) for value in values[:_OUTPUTS]]
        if len(outputs) == _OUTPUTS and len(set(outputs)) == 1 and values[0] is not ...:
            symptom = "keeps returning the same wrong value"
    pattern = [[kind in ("right", "excused") for kind, _ in test] for test in tests]
    return Behaviour(
        symptom=symptom.partition(":")[0] if is_private else symptom,
        is_telling=is_telling,
        wrong=len(failed),
        cases=len(cases),
        pattern=digest(pattern)[:16],
        outputs=digest(outputs)[:16],
        public=public,
    )


def _symptom(kind: str, found: object) -> tuple[str, bool]:
    """Return what went wrong in one case, and whether that alone tells the cause."""
    if kind == "lost":
        return "runs out of time or memory", True
    if kind == "near":
        return "is just outside the tolerance", True
    if kind == "wrong":
        other = "None" if found is None else f"a {type(found).__name__}"
        return _WRONG_VALUE if isinstance(found, _VALUES) else f"returns {other}", False
    error, _, message = printable(str(found)).partition(": ")
    error = _SAME_AS.get(error, error[:80])
    detail = re.sub(r"\d+", "N", message.partition("\n")[0].partition(". Did you")[0][:100])
    return f"raises {error}{f': {detail}' if error in _WITH_MESSAGE else ''}", error in _TELLING


def rounded(value: object) -> str:
    """Return a value as text that rounding and the choice of container leave unchanged."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return str(sorted(map(rounded, value.items())))
    if isinstance(value, list | tuple):
        return f"[{','.join(map(rounded, value))}]"
    if isinstance(value, int | float) and not abs(value) > 1e300:
        return f"{round(value, 9) + 0.0:.{_DIGITS}g}"
    return repr(value) if isinstance(value, str) else type(value).__name__
