"""An object that student code made, which stays in the worker."""

from collections.abc import Callable, Iterator
from typing import Any

from autograder.sandbox.worker.calls import BINARY, COMPARISONS
from autograder.testing.checks import Mismatch
from autograder.testing.code import Callee


class Handle:
    """Forwards attributes, calls and operators.

    It never equals or compares with a plain value, so no object can pose as a right answer.
    Operators are forwarded only for the classes that the module asks for, for the same reason.
    """

    _callee: Callee
    _number: int
    _type_name: str
    _has_operators: bool

    def __init__(self, callee: Callee, number: int, type_name: str, has_operators: bool) -> None:
        vars(self).update(
            _callee=callee, _number=number, _type_name=type_name, _has_operators=has_operators
        )

    def _do(self, operation: str, *args: object) -> Any:
        if not self._has_operators:
            raise Mismatch("plain data", f"This is a {self._type_name} object.")
        return self._callee.call(f".{operation}", args, {})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._callee.call(".getattr", (self, name), {})

    def __setattr__(self, name: str, value: object) -> None:
        self._callee.call(".setattr", (self, name, value), {})

    def __call__(self, *args: object, **kwargs: object) -> Any:
        return self._callee.call(".call", (self, *args), kwargs)

    def __iter__(self) -> Iterator[Any]:
        yield from self._do("list", self)

    def __hash__(self) -> int:
        return self._number

    def __repr__(self) -> str:
        return f"<{self._type_name} object>"

    # Keeps NumPy from treating a handle as a sequence: its own operators then defer to ours.
    __array_ufunc__ = None


def _forward(operation: str, reflected: bool = False) -> Callable[..., Any]:
    def method(self: Handle, *others: object) -> Any:
        if operation in COMPARISONS and not isinstance(others[0], Handle):
            return NotImplemented
        return self._do(operation, *((*others, self) if reflected else (self, *others)))

    return method


_OTHERS = ("neg", "pos", "abs", "len", "bool", "getitem", "setitem", "delitem", "contains")
for _operation in (*BINARY, *COMPARISONS, *_OTHERS):
    setattr(Handle, f"__{_operation.rstrip('_')}__", _forward(_operation))
for _operation in BINARY:
    setattr(Handle, f"__r{_operation.rstrip('_')}__", _forward(_operation, reflected=True))
