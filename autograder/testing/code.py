"""`student` and `reference`: the code that the running test is about."""

from types import ModuleType
from typing import Any

from autograder.errors import GraderFault
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.host.remote import Remote
from autograder.sandbox.worker.wire import Surface


class Bound:
    """What `student` and `reference` stand for just now."""

    remote: Remote | None = None
    solution: ModuleType | None = None


def bind(remote: Remote | None, solution: ModuleType | None = None) -> None:
    Bound.remote, Bound.solution = remote, solution


def bound_remote() -> Remote:
    if Bound.remote is None:
        raise GraderFault("The submission can be called only inside a test.")
    return Bound.remote


def bound_solution() -> ModuleType:
    if Bound.solution is None:
        raise GraderFault("`reference` can be called only inside a hidden test.")
    return Bound.solution


class Code:
    """Stands for a module, or a name in it: `student.mean(x)` calls `mean` wherever that runs."""

    def __init__(self, is_student: bool, name: str = "") -> None:
        self._is_student = is_student
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if not self._name and Bound.remote and name in Bound.remote.contract.variables:
            if self._is_student:
                return Bound.remote.call(f"={name}", (), {})
            return getattr(bound_solution(), name)
        return Code(self._is_student, f"{self._name}.{name}" if self._name else name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._is_student:
            return bound_remote().call(self._name, args, kwargs)
        bound_solution()
        bound_remote().used.add("reference")
        return call_solution(self._name, args, kwargs)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, Handle) and self._name in value._classes

    def __repr__(self) -> str:
        return self._name or ("student" if self._is_student else "reference")


def call_solution(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Call the reference in this process. It draws on real axes in place of each `Canvas`."""
    function: Any = bound_solution()
    for part in name.split("."):
        function = getattr(function, part)
    surfaces = [value for value in (*args, *kwargs.values()) if isinstance(value, Surface)]
    if not surfaces:
        return function(*args, **kwargs)
    from autograder.sandbox.worker.axes import contents, new_axes  # Matplotlib is slow to import

    axes = {id(surface): new_axes() for surface in surfaces}
    keywords = {name: axes.get(id(value), value) for name, value in kwargs.items()}
    function(*[axes.get(id(value), value) for value in args], **keywords)
    for surface in surfaces:
        surface.holds = contents(axes[id(surface)])
    return None


student: Any = Code(is_student=True)
reference: Any = Code(is_student=False)
