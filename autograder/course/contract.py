"""What a module's stub states: its definitions, their signatures and their docstrings."""

import ast
import re
from collections.abc import Collection
from functools import cached_property, lru_cache
from pathlib import Path

from autograder.course import files
from autograder.course.inputs import has_inputs
from autograder.course.stubs import BEGIN, make_stub, parse, with_starter_code
from autograder.source.definitions import is_stub
from autograder.source.program import WHOLE_FILE, ImportedName, Names, Program
from autograder.source.references import references_in
from autograder.source.source import Source
from autograder.text import decode

Definition = ast.FunctionDef | ast.ClassDef
_WITHOUT = re.compile(r"\bWithout: ((?:.+\n?)+)")


class Contract:
    """What a module's stub asks for and promises."""

    def __init__(self, stub: str, origin: object, solution: str = "") -> None:
        self.text = stub
        # What has a region with starter code. Only the solution shows that.
        self._with_starter = with_starter_code(solution)
        asked = {name.partition(".")[0] for name in self._with_starter}
        if self._with_starter:  # the region of an exercise with `@inputs` may be in a helper
            statements = filter(has_inputs, parse(solution, origin).body)
            asked.update(getattr(statement, "name", "") for statement in statements)
        self.tree = parse(stub, origin)
        self.docstring = ast.get_docstring(self.tree) or ""
        self.definitions: dict[str, Definition] = {}
        self.variables: list[str] = []
        # What the student writes, in the order of the file.
        self.blanks: list[str] = []
        self._lines = stub.split("\n")
        for node in self.tree.body:
            match node:
                case ast.FunctionDef() | ast.ClassDef():
                    self.definitions[node.name] = node
                    if node.name in asked or self._has_todo(node):
                        self.blanks.append(node.name)
                case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value)):
                    if value is Ellipsis:
                        self.variables.append(name)
                        self.blanks.append(name)

    def _has_todo(self, code: ast.stmt | ImportedName) -> bool:
        lines = [] if isinstance(code, ImportedName) else self._lines[code.lineno : code.end_lineno]
        return any(line.strip() == "# TODO" for line in lines)

    @cached_property
    def _names(self) -> Names:
        return Program({"": Source("", self.text)}).names("")

    def starter(
        self, name: str, members: Collection[str], asked: Collection[str]
    ) -> tuple[tuple[str, str], ...]:
        """Give each part of an exercise's starter code with its fingerprint. A blank has none.

        Where there is no TODO, the fault may be in any helper that is not itself `asked` for.
        """
        if name == WHOLE_FILE:
            return ((name, self._names.fingerprint(name)),)
        if name not in self.definitions or is_stub(self.definitions[name], tuple(members)):
            return ()
        parts = parts_of(name, members)
        if not any(self._has_todo(code) for part in parts for code in self._names.code_of(part)):
            others = (f"{name}.{m.name}" for m in _methods(self.definitions[name]) if members)
            parts += [part for part in others if part not in asked]
            taken = {part.partition(".")[0] for part in asked}
            for part in parts:
                for code in self._names.code_of(part):
                    reads = set() if isinstance(code, ImportedName) else references_in(code).reads
                    parts += sorted(reads - taken - set(parts))
        return tuple((part, self._names.fingerprint(part)) for part in parts)

    def has(self, name: str) -> bool:
        return name.partition(".")[0] in self._names.bound

    def lacks_or_solves(self, name: str, starter: tuple[tuple[str, str], ...]) -> bool:
        """Whether the stub lacks an exercise, or holds all of its solution."""
        if not starter:
            return name not in self._names.bound
        started = {*self._with_starter, *(part.partition(".")[0] for part in self._with_starter)}
        return not any(
            part in started or any(map(self._has_todo, self._names.code_of(part)))
            for part, _ in starter
        )

    @cached_property
    def classes(self) -> list[str]:
        return [name for name, node in self.definitions.items() if isinstance(node, ast.ClassDef)]

    @cached_property
    def parameters(self) -> dict[str, list[str]]:
        """The parameters' names for each function, class and "Class.method", without `self`."""
        found = {}
        for name, node in self.definitions.items():
            if isinstance(node, ast.FunctionDef):
                found[name] = _parameters(node)
            for method in _methods(node):
                key = name if method.name == "__init__" else f"{name}.{method.name}"
                found[key] = [p for p in _parameters(method) if p not in ("self", "cls")]
        return found

    def docstrings(self, name: str, members: tuple[str, ...] = ()) -> list[str]:
        """List the docstrings of a definition and its methods, or of only the methods named."""
        if (node := self.definitions.get(name)) is None:
            return []
        methods = [method for method in _methods(node) if not members or method.name in members]
        parts: list[Definition] = [*methods] if members else [node, *methods]
        return [text for part in parts if (text := ast.get_docstring(part))]

    def bans(self, name: str, members: tuple[str, ...] = ()) -> list[str]:
        """List the names on a definition's "Without:" line. A line of prose sets no ban."""
        found: list[str] = []
        for text in self.docstrings(name, members):
            if line := _WITHOUT.search(text):
                sentence = re.split(r"\.(?:\s|$)|\n\s*>>>", line[1])[0]
                listed = re.split(r",\s*(?:and\s|or\s)?|\s(?:and|or)\s", sentence)
                names = [re.sub(r"^`?\.?|(?:\(\))?`?(?: loops)?$", "", n.strip()) for n in listed]
                if all(re.fullmatch(r"[\w.]+|[-+*/%@]+|rng\.\*", name) for name in names):
                    found += names
        return found


def parts_of(definition: str, members: Collection[str]) -> list[str]:
    """Name what an exercise asks for: its definition, or each "Class.method"."""
    return [f"{definition}.{member}" for member in members] or [definition]


def _methods(node: Definition) -> list[ast.FunctionDef]:
    body = node.body if isinstance(node, ast.ClassDef) else []
    return [member for member in body if isinstance(member, ast.FunctionDef)]


def _parameters(function: ast.FunctionDef) -> list[str]:
    arguments = function.args
    return [a.arg for a in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)]


def read_text(root: Path, kind: str, module: str) -> str:
    """Read one of a module's files, or return "" if there is no such file."""
    path = root / kind.format(module=module)
    return re.sub(r"\r\n?", "\n", decode(path.read_bytes())) if path.is_file() else ""


def read_contract(root: Path, module: str, beside: bool = False) -> Contract:
    """Read the contract from the solution or, in a student's copy, from the released stub.

    If tests run `beside` the code, the solution may have no markers, and a stub written by hand.
    """
    solution = read_text(root, files.SOLUTION, module)
    if beside and BEGIN not in solution:
        kind = files.CONTRACT if read_text(root, files.CONTRACT, module) else files.STUB
        contract = Contract(read_text(root, kind, module), kind.format(module=module))
        contract.blanks = []
        return contract
    if solution:
        return _contract(solution, files.SOLUTION.format(module=module))
    return _contract(read_text(root, files.CONTRACT, module), files.CONTRACT.format(module=module))


@lru_cache(256)
def _contract(text: str, origin: str) -> Contract:
    return Contract(make_stub(text, origin), origin, text)
