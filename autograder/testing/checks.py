"""The checks that a test makes on an answer."""

import copy
import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import CodeType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.errors import GraderFault, Mismatch, NotRaised, Undeclared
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

_CHANGEABLE = (np.ndarray, list, tuple, dict, set, np.random.Generator)


class PartlyRight(Mismatch):
    """A failure that stands for several cases, of which `parts` says which were right.

    Its `why` holds only the author's words, so students see it even from a hidden test.
    """

    def __init__(self, expected: str, why: str, parts: list[bool]) -> None:
        super().__init__(expected, why)
        self.parts = parts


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
    changes: str | Sequence[str] = (),
    **kwargs: object,
) -> None:
    """Call the reference and the submission, each on its own copy, and compare what they do.

    `changes` names the parameters whose arguments must be changed as the reference changes them.
    """
    remote = bound_remote()
    theirs, their_keywords = _copies(args, kwargs)
    wanted = by_parameter(name, theirs, their_keywords)
    declared = declared_changes(name, changes)
    before = list(map(snapshot, wanted.values()))
    want = call_solution(name, theirs, their_keywords)
    for place in changed_places(before, list(wanted.values())):
        if (parameter := list(wanted)[place]) not in declared:
            raise Undeclared(name, parameter, returns_nothing=want is None)
    mine, my_keywords = _copies(args, kwargs)
    got = remote.call(name, mine, my_keywords)
    if not (declared and want is None):  # then nothing is promised of the value
        expect(got, want, tol, atol, strict=strict, any_order=any_order)
    if declared:
        expect_changes(declared, by_parameter(name, mine, my_keywords), wanted, tol, atol)
    else:
        remote.calls[-1].agreement = tol, atol, strict, any_order
        remote.calls[-1].catcher = _catcher()


def by_parameter(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
    """Name each argument of a call, as the stub does."""
    names = bound_remote().contract.parameters.get(name, ())
    places = (names[n] if n < len(names) else f"argument {n + 1}" for n in range(len(args)))
    return {**dict(zip(places, args)), **kwargs}


def declared_changes(name: str, changes: str | Sequence[str]) -> Sequence[str]:
    declared = [changes] if isinstance(changes, str) else changes
    for parameter in declared:
        is_known = parameter in bound_remote().contract.parameters.get(name, ())
        if not (is_known or parameter.startswith("argument ")):
            raise GraderFault(f"`changes` names {parameter!r}, which is no parameter of {name}.")
    return declared


def expect_changes(
    declared: Sequence[str], got: dict[str, Any], want: dict[str, Any], tol: float, atol: Any
) -> None:
    for parameter in filter(want.__contains__, declared):
        expect(got[parameter], want[parameter], tol, atol, f"{parameter}, after the call,")


def _catcher() -> CodeType | None:
    """Find the nearest caller that has a `try` or a `with`, and so could swallow a failure."""
    frame = inspect.currentframe()
    frame = frame and frame.f_back and frame.f_back.f_back
    while frame and not frame.f_code.co_exceptiontable:
        frame = frame.f_back
    return frame.f_code if frame else None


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
    raise NotRaised(f"a {kind.__name__}")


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
