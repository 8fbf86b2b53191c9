"""Finding private values in an `@inputs`. Students get the probes, so it then gives none."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from numbers import Number
from pathlib import Path
from types import ModuleType

import numpy as np

from autograder.course import Course, Exercise
from autograder.course.stubs import input_code_in
from autograder.judge import reads
from autograder.judge.properties import is_strategy
from autograder.source.definitions import Definition
from autograder.source.imports import PACKAGES, Import, imported_files, imports_in
from autograder.source.references import references_in
from autograder.source.source import Source

# So many numbers are a shape or a few options. Fewer letters or digits turn up by chance.
_FEW, _SHORTEST = 3, 4
_GENERATORS = ("default_rng", "RandomState", "Random")
_NUMBER = re.compile(r"\d+(?:\.\d*)?(?:e[-+]?\d+)?")


class PrivateValues:
    """Reads the code that an exercise's `@inputs` needs, and that students do not get."""

    def __init__(self, course: Course, sources: dict[str, Source], exercise: Exercise) -> None:
        self._course, self._sources = course, sources
        self._stub = course.contracts[exercise.module]
        source = sources[exercise.module]
        drawing = input_code_in(source.text, source.file)
        self._decorators = [
            decorator
            for statement, found in drawing.decorators.items()
            if exercise.definition in references_in(statement).binds
            for decorator in found
        ]
        self._used = drawing.used_by(self._decorators)
        public = {ast.dump(statement) for statement in self._stub.tree.body}
        answers = self._stub.definitions
        self._private = [
            statement
            for statement in self._used
            if ast.dump(statement) not in public and getattr(statement, "name", "") not in answers
        ]

    def are_drawn_from(self, solution: ModuleType) -> bool:
        """Whether `@inputs` uses a private file of code, or the same values for every seed."""
        variables = (s for s in self._private if not isinstance(s, Definition))
        values = [vars(solution).get(name) for s in variables for name in references_in(s).binds]
        # A function that is given nothing, not even `rng`, is as good as a variable.
        for statement in self._private:
            match statement:
                case ast.FunctionDef(args=ast.arguments(args=[], posonlyargs=[], vararg=None)):
                    with suppress(Exception):
                        values.append(vars(solution)[statement.name]())
        return (
            any(map(self._is_private, imports_in(self._used)))
            or not all(map(_is_harmless, values))
            or any(_constants_in(node) > _FEW or _has_own_seed(node) for node in self._nodes)
        )

    def appear_in(self, arguments: object) -> bool:
        """Whether some arguments hold a word or a long number from the private code."""
        with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
            shown = repr(arguments).lower()
        numbers = set(map(float, _NUMBER.findall(shown)))
        return any(
            float(word) in numbers if _NUMBER.fullmatch(word) else word in shown
            for word in self._words
        )

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [node for code in [*self._decorators, *self._private] for node in _values(code)]

    @cached_property
    def _words(self) -> set[str]:
        values = (node.value for node in self._nodes if isinstance(node, ast.Constant))
        text = " ".join(str(value) for value in values if type(value) in (str, int, float))
        words = text.replace(",", " ").lower().split()
        public = self._stub.text.lower()
        long = (word for word in words if len(_telling(word)) >= _SHORTEST)
        return {word for word in long if word not in public}

    def _is_private(self, found: Import) -> bool:
        first, _, rest = found.path.partition(".")
        if first == "tests":
            return not rest.startswith(("support", "visible"))
        file = getattr(sys.modules.get(first), "__file__", None) or ""
        if Path(file).absolute().is_relative_to(self._course.root / "tests"):  # through sys.path
            return reads.is_private(self._course, str(Path(file).absolute()))
        if not (files := imported_files([found], self._sources)):
            return first in PACKAGES
        contract = self._course.contracts.get(files.pop())
        return not (contract and found.member in contract.definitions)


def _telling(word: str) -> str:
    """Cut a number down to its significant digits, since 0.001 and 1e-06 tell nothing."""
    return word.partition("e")[0].replace(".", "").strip("0") if _NUMBER.fullmatch(word) else word


def _values(code: ast.AST) -> Iterator[ast.AST]:
    """Walk over some code, but not its docstrings, nor a `formula`, which is made to be shown."""
    match code:
        case ast.Expr(value=ast.Constant()) | ast.Call(func=ast.Name(id="formula")):
            return
    yield code
    for part in ast.iter_child_nodes(code):
        yield from _values(part)


def _constants_in(node: ast.AST | None) -> int:
    """Count the values that a list, or the like, writes out."""
    match node:
        case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
            return sum(map(_constants_in, parts))
        case ast.Dict(values=parts):
            return sum(map(_constants_in, parts))
        case ast.UnaryOp(operand=operand):
            return _constants_in(operand)
    return int(isinstance(node, ast.Constant))


def _has_own_seed(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _GENERATORS:
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
            return all(isinstance(v, ast.Constant) or getattr(v, "id", "").isupper() for v in given)
    return False


def _is_harmless(value: object) -> bool:
    """Whether a variable holds a size, a shape or a way to draw, rather than values to draw."""
    if isinstance(value, tuple | list) and len(value) <= _FEW:
        return all(isinstance(part, Number) for part in value)
    return callable(value) or is_strategy(value) or isinstance(value, Number | ModuleType | None)
