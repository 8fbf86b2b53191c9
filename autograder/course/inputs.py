"""Leaving out of a solution its `@inputs`, and all that is there only for them."""

import ast
import copy
import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from autograder.source.definitions import lines_of
from autograder.source.imports import PACKAGES, imports_of
from autograder.source.references import references_in

# An import of one of these goes with `@inputs`. That of a library stays, as a hint.
_PRIVATE_ORIGINS = ("", "autograder", "hypothesis", "tests", *PACKAGES)
_Import = ast.Import | ast.ImportFrom
Code = ast.expr | ast.stmt


def has_inputs(definition: ast.stmt) -> bool:
    """Whether a function, a class or one of its methods has `@inputs`."""
    calls = (d for d in _decorators(definition) if isinstance(d, ast.Call))
    return any(ast.unparse(call.func).rpartition(".")[2] == "inputs" for call in calls)


class InputCode:
    """The code of a solution that draws hidden cases. `answers` are the marked statements."""

    def __init__(self, statements: list[ast.stmt], answers: Collection[ast.stmt] = ()) -> None:
        self._statements = statements
        self._answers = answers
        # Each name for `inputs`, for what it returns, or for a function that calls it.
        self._labels: set[str] = set()
        # Each statement's `@inputs` with the class's variables that only they use, and a copy of
        # the statement without those.
        self.decorators: dict[ast.stmt, list[Code]] = {}
        self._bare: dict[ast.stmt, ast.stmt] = {}
        for statement in statements:
            labels: list[Code] = [d for d in _decorators(statement) if self._is_label(d)]
            self.decorators[statement] = labels + self._only_for(labels, statement)
            self._bare[statement] = bare = _without(statement, self.decorators[statement])
            if self._is_label(bare):
                self._labels |= references_in(bare).binds
            for found in imports_of(statement):
                if found.path.startswith("autograder.") and found.member in ("inputs", "*"):
                    self._labels.add(found.name.replace("*", "inputs"))

    def _is_label(self, code: ast.AST) -> bool:
        uses = references_in(code)
        dotted = (use for use in uses.references if use.path[-1:] == ("inputs",) and not use.local)
        is_dotted = any(getattr(use.root, "id", "") in self._engine for use in dotted)
        return is_dotted or not uses.reads.isdisjoint(self._labels)

    def _only_for(self, labels: list[Code], owner: ast.stmt) -> list[Code]:
        """Find the variables of a class that its `@inputs` name, and nothing else does."""
        if not (labels and isinstance(owner, ast.ClassDef)):
            return []
        inside, anywhere = _name_counts(labels), _name_counts(self._statements)
        only = {name for name in inside if anywhere[name] == inside[name] + 1}
        only -= _constants(owner, _numbers(owner.body))
        variables = (member for member in owner.body if isinstance(member, ast.Assign))
        return [member for member in variables if not only.isdisjoint(references_in(member).binds)]

    @cached_property
    def _engine(self) -> set[str]:
        found = (each for statement in self._statements for each in imports_of(statement))
        return {each.name for each in found if each.top == "autograder"}

    def _reads(self, statement: ast.stmt) -> set[str]:
        uses = references_in(self._bare[statement])
        return uses.reads - uses.binds

    @cached_property
    def _makes(self) -> dict[ast.stmt, set[str]]:
        """The names that each statement binds, and the variables that it changes."""
        uses = {statement: references_in(bare) for statement, bare in self._bare.items()}
        imported = {name for s in uses if isinstance(s, _Import) for name in uses[s].binds}
        return {s: uses[s].binds | (uses[s].changes - imported) for s in uses}

    def _needed(self, names: Iterable[str], among: Iterable[ast.stmt]) -> list[ast.stmt]:
        """Find the statements that make these names, and those that they need in turn."""
        wanted, others, found = set(names), list(among), list[ast.stmt]()
        while more := [s for s in others if self._makes[s] & wanted and s not in found]:
            found += more
            wanted.update(*map(self._reads, more))
        return found

    def used_by(self, decorators: Iterable[Code]) -> list[ast.stmt]:
        """Find the statements that some `@inputs` need, other than the exercises themselves."""
        names = set[str]().union(*(references_in(each).reads for each in decorators))
        return self._needed(names, (s for s in self._statements if not self.decorators[s]))

    @cached_property
    def private(self) -> list[ast.stmt]:
        """The statements that only `@inputs` needs, and those that only look at their values."""
        every = [each for found in self.decorators.values() for each in found]
        input_code = [s for s in self.used_by(every) if s not in self._answers and _may_go(s)]
        readers = [s for s in self._statements if not self._makes[s] and self._reads(s)]
        public = [s for s in self._statements if s not in input_code and s not in readers]
        numbers = _numbers(input_code)
        named = (_constants(statement, numbers) for statement in public)
        names = set[str]().union(*map(self._reads, public), *named)
        kept = self._needed(names, input_code)
        private = [statement for statement in input_code if statement not in kept]
        gone = set[str]().union(*(references_in(s).binds for s in private))
        gone.difference_update(*(self._makes[s] for s in [*public, *kept]))
        return private + [statement for statement in readers if self._reads(statement) & gone]

    def lines(self) -> set[int]:
        """Return the numbers of the lines that students must not get."""
        decorators = (each for found in self.decorators.values() for each in found)
        return {number for part in [*decorators, *self.private] for number in lines_of(part)}

    def left_over(self) -> ast.stmt | None:
        """Find a statement that uses `inputs` other than as a decorator, and that must stay."""
        kept = (statement for statement in self._statements if statement not in self.private)
        return next((s for s in kept if self._is_label(self._bare[s])), None)


def _may_go(statement: ast.stmt) -> bool:
    if not isinstance(statement, _Import):
        return True
    return any(found.top in _PRIVATE_ORIGINS for found in imports_of(statement))


def _decorators(statement: ast.stmt) -> list[ast.expr]:
    return [each for node in ast.walk(statement) for each in getattr(node, "decorator_list", [])]


def _name_counts(code: Iterable[Code]) -> Counter[str]:
    """Count each name and attribute, whatever it belongs to."""
    nodes = (node for part in code for node in ast.walk(part))
    return Counter(getattr(node, "id", getattr(node, "attr", "")) for node in nodes)


def _without(statement: ast.stmt, parts: list[Code]) -> ast.stmt:
    """Copy a statement, with a constant in the place of each of these parts."""
    if not parts:
        return statement
    return copy.deepcopy(statement, {id(part): ast.Constant(None) for part in parts})


def _numbers(statements: Iterable[ast.stmt]) -> set[str]:
    """Find the names that these statements set to one number."""
    return {name for s in statements if _sets_a_number(s) for name in references_in(s).binds}


def _sets_a_number(statement: ast.stmt) -> bool:
    value = getattr(getattr(statement, "value", None), "value", None)
    return isinstance(value, int | float)


def _constants(statement: ast.stmt, numbers: set[str]) -> set[str]:
    """Find the names in capitals that a statement's docstrings have in backticks or examples.

    One of the `numbers`, such as a size, needs no backticks unless it is a single letter.
    """
    parts = list(ast.walk(statement))
    strings = (part.value for part in parts if isinstance(part, ast.Expr))
    prose = "\n".join(str(each.value) for each in strings if isinstance(each, ast.Constant))
    text = " ".join(re.findall(r"`[^`]+`|^ *(?:>>>|\.\.\.) .*", prose, re.MULTILINE))
    parameters = {part.arg for part in parts if isinstance(part, ast.arg)}
    names = {*re.findall(r"\w+", text), *numbers.intersection(re.findall(r"\w\w+", prose))}
    return set(filter(str.isupper, names)) - parameters
