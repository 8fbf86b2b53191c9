"""The one loader: runs a module block by block, and reports and skips the blocks that fail."""

import __future__

import ast
import builtins
import copy
import sys
import traceback
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from marshal import dumps, loads
from types import CodeType, ModuleType
from typing import Any

from autograder.sandbox.worker import refusals
from autograder.source.blocks import Blocks, is_stand_in, split, stand_in
from autograder.source.definitions import lines_of, with_protected
from autograder.source.imports import own_name
from autograder.source.source import Source

_MOST_NAMED, _MOST_BROKEN_MEMBERS = 5, 50
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
# Workers start without the `site` module, which would add these.
_PROMPT_NAMES = {"exit": sys.exit, "quit": sys.exit, "help": print}
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
# A top-level statement: its line, the names that it must leave as they are, and its parts. Each
# part is a statement until it has been compiled.
Block = tuple[int, tuple[str, ...], list[Any]]


def describe_error(error: BaseException) -> str:
    try:
        message = str(error)[:500]
    except Exception:
        message = ""
    described = f"{type(error).__name__}: {message}" if message else type(error).__name__
    return described + refusals.advice(error)


class Loader:
    """Holds one submission's modules, apart from those of any other."""

    def __init__(
        self,
        sources: dict[str, Source],
        package: str = "exercises",
        may_run: Callable[[str, int], bool] = lambda module, line: True,
        catches: type[BaseException] | tuple[type[BaseException], ...] = (Exception, SystemExit),
    ) -> None:
        self.sources = sources
        # (module, line, what happened) for each block that did not run to its end.
        self.skipped: list[tuple[str, int, str]] = []
        # The blocks of each module that ran without a fault. Another loader can start from them.
        self.compiled: dict[str, list[Block]] = {}
        self._package = package
        self._may_run = may_run
        self._survives = catches
        self._modules: dict[str, ModuleType] = {}
        # Called with a module's name, before any of it is run.
        self.before_load: Callable[[str], None] = lambda name: None
        # Called after each block, with the module's name and its namespace.
        self.after_block: Callable[[str, dict[str, Any]], None] = lambda name, namespace: None

    @property
    def loaded(self) -> list[str]:
        return [name for name in self._modules if name]

    def load(self, name: str) -> ModuleType:
        if name in self._modules:
            return self._modules[name]
        if name and name not in self.sources:
            raise ModuleNotFoundError(f"there is no {name}.py among the files handed in")
        parent, _, last = name.rpartition(".")
        module = self._modules[name] = ModuleType(f"{self._package}.{name}".rstrip("."))
        sys.modules[module.__name__] = module  # where dataclasses look for it
        if name:
            setattr(self.load(parent), last, module)
            self.before_load(name)
            self._run(name, vars(module))
        return module

    def _run(self, name: str, namespace: dict[str, Any]) -> None:
        source = self.sources[name]
        is_package = any(other.startswith(name + ".") for other in self.sources)
        importer = self._importer(name + ".__init__" if is_package else name)
        namespace["__builtins__"] = {**vars(builtins), **_PROMPT_NAMES, "__import__": importer}
        if source.cells:
            namespace["__builtins__"]["display"] = print  # which Jupyter provides
        namespace["__file__"] = source.file
        faults, done = len(self.skipped), []
        for block in self.compiled.pop(name, None) or self._blocks(name):
            line, protected, parts = block
            if self._may_run(name, line):
                visible = ChainMap(namespace, namespace["__builtins__"])
                kept = {key: visible[key] for key in protected if key in visible}
                parts[:] = [self._execute(name, line, part, namespace) for part in parts]
                if lost := sorted(key for key in kept if visible.get(key) is not kept[key]):
                    namespace.update(kept)
                    what = f"{lost[0]}()" if callable(kept[lost[0]]) else lost[0]
                    self.skipped.append((name, line, f"it would replace {what}"))
            done.append(block)
            self.after_block(name, namespace)
        is_whole = all(isinstance(part, CodeType) for _, _, parts in done for part in parts)
        if is_whole and len(self.skipped) == faults:
            self.compiled[name] = done

    def _blocks(self, name: str) -> Iterator[Block]:
        blocks = self._split(name)
        self.skipped += _shortened([(name, p.line, p.message) for p in blocks.problems])
        for statement, protected in with_protected(blocks.statements):
            if _shows_a_window(statement):
                self.skipped.append((name, statement.lineno, "there is no screen to show it on"))
            else:
                yield statement.lineno, tuple(protected), _separately(statement)

    def _split(self, name: str) -> Blocks:
        return split(self.sources[name].text, self.sources[name].cells)

    def _execute(self, name: str, line: int, part: Any, namespace: dict[str, Any]) -> Any:
        """Run a part of a block, and return its code."""
        file, code = self.sources[name].file, part
        try:
            code = part if isinstance(part, CodeType) else _compile(part, file)
            exec(code, namespace)
        except self._survives as error:
            self.skipped.append((name, line, describe_error(error)))
            if isinstance(part, CodeType):
                part = next(s for s in self._split(name).statements if s.lineno == line)
            if isinstance(part, ast.ClassDef) and _drop_failed_member(part, error, file):
                self._execute(name, line, part, namespace)
            elif isinstance(part, _DEFINITIONS):  # a bad default value or decorator, say
                exec(_compile(stand_in(part.name, error, line), file), namespace)
        return code

    def _importer(self, importer: str) -> Callable[..., ModuleType]:
        def import_own_first(
            name: str,
            globals: Any = None,
            locals: Any = None,
            fromlist: Iterable[str] | None = (),
            level: int = 0,
        ) -> ModuleType:
            own = own_name(name, level, importer, self.sources)
            if own is None:
                return builtins.__import__(name, globals, locals, tuple(fromlist or ()), level)
            module = self.load(own)
            for item in fromlist or ():
                if (inner := f"{own}.{item}".lstrip(".")) in self.sources:
                    self.load(inner)
            return module if fromlist else self.load(name.partition(".")[0] if own == name else "")

        return import_own_first


def _compile(statement: ast.stmt, file: str) -> CodeType:
    try:
        code = compile(ast.Module([statement], []), file, "exec", _LAZY_ANNOTATIONS, True)
    except SyntaxError as error:  # such as `break` outside a loop, which parses
        if not isinstance(statement, _DEFINITIONS):
            raise
        if isinstance(statement, ast.ClassDef) and _replace_member(statement, error, error.lineno):
            return _compile(statement, file)
        return _compile(stand_in(statement.name, error), file)
    # As a later worker will get it, which changes the order of a set that is written out.
    stored: CodeType = loads(dumps(code))
    return stored


def _drop_failed_member(definition: ast.ClassDef, error: BaseException, file: str) -> bool:
    """Replace the member that raised while its class was being made. Returns whether one did."""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if (frame.f_code.co_filename, frame.f_code.co_name) == (file, definition.name):
            return _replace_member(definition, error, line)
    return False


def _replace_member(definition: ast.ClassDef, error: BaseException, line: int | None) -> bool:
    """Put a `stand_in` for the member on a line, so that the class keeps its other members."""
    if sum(map(is_stand_in, definition.body)) < _MOST_BROKEN_MEMBERS:
        for index, member in enumerate(definition.body):
            if line in lines_of(member) and not is_stand_in(member):
                definition.body[index] = stand_in(getattr(member, "name", "_"), error, line)
                return True
    return False


def _shortened(skipped: list[tuple[str, int, str]]) -> list[tuple[str, int, str]]:
    """Name only the first of many lines that are not Python, as when output was pasted in."""
    if len(skipped) <= _MOST_NAMED + 1:
        return skipped
    module, line, _ = skipped[_MOST_NAMED]
    rest = f"it is not Python, and nor are {len(skipped) - _MOST_NAMED - 1} later places"
    return [*skipped[:_MOST_NAMED], (module, line, rest)]


def _separately(block: ast.stmt) -> list[ast.stmt]:
    """Take a block apart where one part's failure should not cost the others."""
    if isinstance(block, ast.Import | ast.ImportFrom):
        parts = [copy.copy(block) for _ in block.names]
        for part, name in zip(parts, block.names):
            part.names = [name]
        return list(parts)
    return [block]


def _shows_a_window(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="show"))):
            return True
    return False
