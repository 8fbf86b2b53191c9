"""The checks that a test makes on an answer."""

import copy
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.errors import GraderFault, Mismatch
from autograder.sandbox.host.client import Lost
from autograder.sandbox.worker.arrays import library_of
from autograder.sandbox.worker.calls import changed_places, snapshot
from autograder.sandbox.worker.tables import is_table
from autograder.testing.code import bound_remote, call_solution
from autograder.testing.comparison import (
    TOLERANCE,
    Differs,
    check_shape,
    compare,
    describe_shape,
    difference,
    numeric,
    parts_of,
)
from autograder.testing.show import show

_IN_PLACE = re.compile(r"\bin[- ]place\b", re.IGNORECASE)
_STATES_A_CHANGE = re.compile(r"\b(in[- ]place|modif|mutat|chang|updat|overwrit)", re.IGNORECASE)
_CHANGEABLE = (np.ndarray, list, tuple, dict, set, np.random.Generator)


def require(condition: object, expected: str) -> None:
    """Fail unless the condition holds; `expected` completes "Expected: ..."."""
    if not condition:
        raise Mismatch(expected)


def expect(
    got: object,
    want: object,
    tol: float = TOLERANCE,
    atol: Any = None,
    what: str = "",
    strict: bool = False,
    any_order: bool = False,
) -> None:
    """Fail unless the answer is the one wanted. With `strict`, its type must also be the same."""
    if found := difference(got, want, tol, atol, strict, any_order):
        if what:
            expected = f"{what} to be {show(want)}"
            raise Mismatch(expected, f"It was {show(got)}. {found}", found.near, found.doubt)
        raise Mismatch(show(want), str(found), found.near, found.doubt)


def close(
    got: object, want: object, tol: float = TOLERANCE, atol: Any = None, any_order: bool = False
) -> bool:
    """Whether `expect` would pass."""
    return compare(got, want, tol, atol, any_order=any_order) == "right"


def agree(
    name: str,
    /,
    *args: object,
    tol: float = TOLERANCE,
    atol: Any = None,
    strict: bool = False,
    any_order: bool = False,
    **kwargs: object,
) -> None:
    """Call the reference and the submission, each on its own copy, and compare what they do."""
    remote = bound_remote()
    theirs, their_keywords = _copies(args, kwargs)
    changed = [*theirs, *their_keywords.values()]
    before = list(map(snapshot, changed))
    want = call_solution(name, theirs, their_keywords)
    in_place = changed_places(before, changed)
    stated = "\n".join(remote.contract.docstrings(name)) if in_place or want is None else ""
    if in_place and want is not None and not _STATES_A_CHANGE.search(stated):
        raise GraderFault(
            f"The solution of {name} changes an argument, so every answer would have to. "
            'Have it work on a copy, or say "in place" in its docstring.'
        )
    if want is None and not in_place and args and _IN_PLACE.search(stated):
        in_place = [0]  # this input happens to need no change
    mine, my_keywords = _copies(args, kwargs)
    got = remote.call(name, mine, my_keywords)
    if not (in_place and want is None):  # then nothing is promised of the value
        expect(got, want, tol, atol, strict=strict, any_order=any_order)
    for place in in_place:
        after = [*mine, *my_keywords.values()][place]
        expect(after, changed[place], tol, atol, f"argument {place + 1}, after the call,")
    if not in_place:
        remote.calls[-1].agreement = tol, atol, strict, any_order


def _copies(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    def spare(value: object) -> object:
        can_change = isinstance(value, _CHANGEABLE) or is_table(value) or library_of(value)
        return copy.deepcopy(value) if can_change else value

    return tuple(map(spare, args)), {name: spare(value) for name, value in kwargs.items()}


@contextmanager
def raises(kind: type[Exception]) -> Iterator[None]:
    """Fail unless the block raises this kind of exception."""
    try:
        yield
    except (Mismatch, Lost):
        raise
    except kind:
        return
    except (GraderFault, NotImplementedError, SyntaxError):
        raise
    except Exception as error:
        vars(error)["expected"] = f"a {kind.__name__}"
        raise
    raise Mismatch(f"a {kind.__name__}", "Nothing was raised.")


def as_array(got: object, shape: tuple[int | None, ...], what: str = "") -> NDArray[np.float64]:
    try:
        array = numeric(got, shape, "")
        check_shape(array.shape, shape, "")
        if not np.isfinite(array).all():
            raise Differs("It holds NaN or infinity.")
    except Differs as found:
        wanted = f"{what} to be {describe_shape(shape)}" if what else describe_shape(shape)
        raise Mismatch(wanted, str(found)) from None
    return array


def as_parts(got: object, count: int) -> tuple[Any, ...]:
    try:
        return parts_of(got, count, "")
    except Differs as found:
        raise Mismatch(f"a tuple of {count} results", str(found)) from None
