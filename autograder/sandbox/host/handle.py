"""An object that student code made, which stays in the worker."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

from autograder.errors import Mismatch
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.worker.calls import BINARY, COMPARISONS


class Callee(Protocol):
    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any: ...


class _NoOperators(Mismatch, TypeError):
    """A test used an operator on an object that the module does not ask for.

    It is also a TypeError, which `list(handle)` expects of an object without a length.
    """


class Handle:
    """Stands for an object in the worker, and forwards attributes, calls and operators to it.

    It never equals or compares with a plain value, so no object can pose as a right answer.
    Operators are forwarded only for the classes that the module asks for, for the same reason.
    """

    _callee: Callee
    _number: int
    # The names of the object's class and of that class's bases.
    _classes: tuple[str, ...]
    _has_operators: bool

    def __init__(
        self, callee: Callee, number: int, classes: tuple[str, ...], has_operators: bool
    ) -> None:
        vars(self).update(
            _callee=callee, _number=number, _classes=classes, _has_operators=has_operators
        )

    def _do(self, operation: str, *args: object) -> Any:
        if not self._has_operators:
            raise _NoOperators("plain data", f"This is a {self._classes[0]} object.")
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
        if "generator" in self._classes:  # it may be endless
            return self
        return iter(list(self._callee.call(".list", (self,), {})))

    def __next__(self) -> Any:
        try:
            return self._callee.call(".next", (self,), {})
        except Raised as error:
            raise StopIteration if error.kind == "StopIteration" else error from None

    def __deepcopy__(self, memo: object) -> "Handle":
        return self

    def __hash__(self) -> int:
        return self._number

    def __repr__(self) -> str:
        return f"<{self._classes[0]} object>"

    def __str__(self) -> str:
        return str(self._do("str", self)) if self._has_operators else repr(self)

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
