"""Letting a plain test import a module, as `stats` or `exercises.stats`, and get the submission."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any

from autograder.course import Course
from autograder.course.contract import Contract
from autograder.sandbox.host.raised import own_exception
from autograder.testing.code import Bound, Code, bound_remote


class Imported(Code):
    """A name of the submission that an ordinary pytest test has imported."""

    def __init__(self, name: str) -> None:
        super().__init__(True, name)

    def __getattr__(self, name: str) -> Any:
        return Imported(super().__getattr__(name)._name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        bound_remote().used.add("import")
        return super().__call__(*args, **kwargs)


class StudentModule(ModuleType):
    """What a test gets when it imports a module of exercises."""

    def __init__(self, name: str, contract: Contract) -> None:
        super().__init__(name)
        self._contract = contract
        self.__all__ = [*contract.definitions, *contract.variables]

    def __getattr__(self, name: str) -> Any:
        contract = self._contract
        if name in contract.variables:
            # At import there is no submission yet: `with_variables` fills the name in later.
            is_running = Bound.remote and Bound.remote.contract is contract
            variable = Imported(f"={name}")
            return variable() if is_running else variable
        if name in contract.definitions:
            return own_exception(name) if name in _exceptions(contract) else Imported(name)
        for statement in contract.tree.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=found)], value=value) if found == name:
                    with suppress(ValueError):
                        return ast.literal_eval(value)
                    return Imported(f"={name}")
        raise AttributeError(f"The stub of {self.__name__} has no {name}.")


def _exceptions(contract: Contract) -> set[str]:
    """Find the stub's classes that are exceptions, directly or through another of its classes."""
    found: set[str] = set()
    for name, node in contract.definitions.items():
        for base in map(ast.unparse, getattr(node, "bases", ())):
            kind = getattr(builtins, base, None)
            if base in found or (isinstance(kind, type) and issubclass(kind, BaseException)):
                found.add(name)
    return found


def student_modules(course: Course) -> dict[str, ModuleType]:
    """Make the entries for `sys.modules`."""
    package = ModuleType("exercises")
    package.__path__ = []
    modules = {"exercises": package}
    for name, contract in course.contracts.items():
        modules[name] = modules[f"exercises.{name}"] = StudentModule(name, contract)
        setattr(package, name, modules[name])
    return modules


def variables_in(namespace: dict[str, Any]) -> list[str]:
    """List the names in a test's file that stand for the submission's variables."""
    return [n for n, v in namespace.items() if isinstance(v, Imported) and v._name[0] == "="]


@contextmanager
def with_variables(namespace: dict[str, Any], names: Iterable[str]) -> Iterator[None]:
    """Give the variables that a test file imported the submission's values, for one case."""
    placeholders = {name: namespace[name] for name in names}
    try:
        namespace.update({name: code() for name, code in placeholders.items()})
        yield
    finally:
        namespace.update(placeholders)
