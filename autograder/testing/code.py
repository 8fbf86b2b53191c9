"""`student` and `reference`: the code that the running test is about."""

from typing import Any, Protocol, cast

from autograder.errors import GraderFault


class Callee(Protocol):
    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any: ...


class Tested(Callee, Protocol):
    def agreed(self, tol: float, atol: Any) -> None:
        """The last call's result was compared with the reference's, and used for nothing else."""


class Code:
    """Stands for a module: `student.mean(x)` calls `mean` wherever that code runs."""

    def __init__(self, absent: str) -> None:
        self._absent = absent
        self._callee: Callee | None = None

    def __getattr__(self, name: str) -> "Function":
        if name.startswith("_"):
            raise AttributeError(name)
        return Function(self, name)


class Function:
    def __init__(self, code: Code, name: str) -> None:
        self._code = code
        self._name = name

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        callee = self._code._callee
        if callee is None:
            raise GraderFault(self._code._absent)
        return callee.call(self._name, args, kwargs)

    def __getattr__(self, name: str) -> "Function":
        if name.startswith("_"):
            raise AttributeError(name)
        return Function(self._code, f"{self._name}.{name}")


student = Code("`student` can be called only inside a test.")
reference = Code("`reference` can be called only inside a hidden test.")


def note_agreement(tol: float, atol: Any) -> None:
    cast(Tested, student._callee).agreed(tol, atol)


def bind(to_student: Tested | None, to_reference: Callee | None = None) -> None:
    student._callee, reference._callee = to_student, to_reference
