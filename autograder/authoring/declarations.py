"""Upgrading from settings format 1: rules that were read from docstrings become arguments."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from autograder.course import Course, files
from autograder.course.contract import read_text
from autograder.course.settings import FORMAT
from autograder.errors import AutograderError, Undeclared
from autograder.judge.derived import BARE_ATTRIBUTE, FITS
from autograder.judge.suites import Suites

_IN_PLACE = re.compile(r"\bin[- ]place\b", re.IGNORECASE)
# With these words, format 1 took a change by a solution that returns a value to be required.
_STATES_A_CHANGE = re.compile(r"\b(in[- ]place|modif|mutat|chang|updat|overwrit)", re.IGNORECASE)
# These words only raise a question: the instructor settles it.
_FORBIDS_A_CHANGE = re.compile(
    r"(\bnot|\bnever|n't|\bwithout)\b[^.]{0,20}"
    r"\b(modif|mutat|chang|overwrit|in[- ]place)|unchanged",
    re.IGNORECASE,
)
# The lesson that `new` wrote in version 0.1.0.
EXAMPLE_LESSON = "To count the values that pass a test, look at each in turn"
# Gives the calls in a file that are to get a keyword.
Finder = Callable[[ast.Module], Iterable[ast.Call]]


@dataclass
class Declarations:
    written: list[str] = field(default_factory=list)
    # What the instructor has to decide.
    open: list[str] = field(default_factory=list)


def declare(course: Course, modules: Iterable[str]) -> Declarations:
    """Write `once=` and `changes=` into the solutions and suites of these modules."""
    found = Declarations()
    for module in modules:
        if course.solution(module).is_file() and not course.modules[module].beside:
            _declare_methods(course, module, found)
            _declare_changes(course, module, found)
        if EXAMPLE_LESSON in read_text(course.root, files.LESSON, module):
            lesson = files.LESSON.format(module=module)
            found.open.append(f"{lesson} is still the example that `new` wrote. Rewrite it.")
    return found


def _declare_methods(course: Course, module: str, found: Declarations) -> None:
    def fits(tree: ast.Module) -> Iterator[ast.Call]:
        for kind in (node for node in tree.body if isinstance(node, ast.ClassDef)):
            for method in kind.body:
                if isinstance(method, ast.FunctionDef) and FITS.match(method.name):
                    for call in _lacking("once", _inputs_of(method)):
                        found.written.append(f"{module}.{kind.name}.{method.name} is called once")
                        yield call

    _add_keyword(course, files.SOLUTION, module, fits, "once=True")
    text = edited = read_text(course.root, files.SOLUTION, module)
    for kind in ast.parse(text).body:
        if isinstance(kind, ast.ClassDef) and any(map(_inputs_of, [kind, *kind.body])):
            for holder in [kind, *kind.body]:
                if isinstance(holder, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(holder):
                    old = ast.get_source_segment(text, holder.body[0]) or ""
                    edited = edited.replace(old, BARE_ATTRIBUTE.sub(_quoted, old))
    if edited != text:
        course.solution(module).write_text(edited, encoding="utf-8")
        found.written.append(f"the attributes that {module} compares are in backticks")


def _quoted(found: re.Match[str]) -> str:
    return f"`{found[1]}`" if found[1] else found[0]


def _declare_changes(course: Course, module: str, found: Declarations) -> None:
    """Rehearse the module, and declare each change to an argument that its solution makes."""
    contract = course.contracts[module]
    changed: dict[str, list[str]] = {}
    settled = set()
    while undeclared := [u for u in _undeclared(course, module) if u.function not in settled]:
        for name, error in {u.function: u for u in undeclared}.items():
            parameter, stated = error.parameter, " ".join(contract.docstrings(name))
            was_required = error.returns_nothing or _STATES_A_CHANGE.search(stated)
            is_clear = was_required and not _FORBIDS_A_CHANGE.search(stated)
            if not is_clear or parameter in changed.get(name, ()):
                settled.add(name)
                found.open.append(
                    f"{module}.{name}: its solution changes {parameter}. Have it work on a copy, "
                    f'or add changes="{parameter}" to its @inputs or agree.'
                )
                continue
            changed.setdefault(name, []).append(parameter)
            _write_changes(course, module, name, changed[name])
            found.written.append(f"{module}.{name} changes {parameter}")
    for name in (e.name for e in course.modules[module].exercises):
        is_known = name in changed or name in settled or name in contract.classes
        if not is_known and _IN_PLACE.search(" ".join(contract.docstrings(name))):
            found.open.append(
                f'{module}.{name}: its docstring says "in place", but no comparison saw its '
                "solution change an argument, so `changes` was not added."
            )


def _undeclared(course: Course, module: str) -> list[Undeclared]:
    found = []
    with closing(Suites(Course(course.root, replace(course.settings, format=FORMAT)))) as suites:
        for exercise in suites.course.modules[module].exercises:
            with suppress(AutograderError):  # `verify` reports any other fault afterwards
                try:
                    suites.specification(exercise)
                except Undeclared as error:
                    found.append(error)
    return found


def _write_changes(course: Course, module: str, name: str, parameters: list[str]) -> None:
    def comparisons(tree: ast.Module) -> Iterator[ast.Call]:
        for node in ast.walk(tree):
            match node:
                case ast.FunctionDef() if node.name == name and node in tree.body:
                    yield from _inputs_of(node)
                case ast.Call(args=[ast.Constant(value=first), *_]) if first == name:
                    if _name_of(node) == "agree":
                        yield node

    quoted = ", ".join(f'"{parameter}"' for parameter in parameters)
    keyword = f"changes=({quoted})" if len(parameters) > 1 else f"changes={quoted}"
    for kind in (files.SOLUTION, files.HIDDEN, files.SUPPORT):
        _add_keyword(course, kind, module, comparisons, keyword)


def _name_of(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _inputs_of(definition: ast.stmt) -> list[ast.Call]:
    decorators = getattr(definition, "decorator_list", ())
    return [d for d in decorators if isinstance(d, ast.Call) and _name_of(d) == "inputs"]


def _lacking(keyword: str, calls: Iterable[ast.Call]) -> list[ast.Call]:
    return [call for call in calls if all(given.arg != keyword for given in call.keywords)]


def _add_keyword(course: Course, kind: str, module: str, find: Finder, keyword: str) -> None:
    """Put `name=value` last in some calls of a file, or in place of the value that they have."""
    text = read_text(course.root, kind, module)
    lines = text.encode().split(b"\n")  # a node's columns count bytes
    edits = []
    for call in find(ast.parse(text)):
        old = next((k for k in call.keywords if keyword.startswith(f"{k.arg}=")), None)
        line, end = (old or call).end_lineno or 0, (old or call).end_col_offset or 0
        if old:
            edits.append((line, old.col_offset, end, keyword))
            continue
        before = ast.get_source_segment(text, call) or ""
        code = re.sub(r"\s*#[^\n\"']*\n", "\n", before)[:-1].rstrip()
        edits.append((line, end - 1, end - 1, keyword if code[-1] in "(," else f", {keyword}"))
    for line, start, end, new in sorted(edits, reverse=True):
        lines[line - 1] = lines[line - 1][:start] + new.encode() + lines[line - 1][end:]
    if edits:
        course.path(kind, module).write_bytes(b"\n".join(lines))
