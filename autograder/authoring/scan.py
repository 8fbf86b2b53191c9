"""Searching files for traces of a course's private ones.

Code is compared token by token, so indentation, line breaks, comments and a notebook's JSON
disguise nothing. A trace is a whole answer or test, or a long run of one: imports, decorators and
single checks, which public and private files rightly share, are too short to count.
"""

import ast
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from autograder.course import Course
from autograder.course.files import Files, read_files
from autograder.course.stubs import BEGIN, END, make_stub
from autograder.submission.blocks import split
from autograder.submission.files import CODE_SUFFIXES, list_files
from autograder.text import decode

GRAM = 10
# The tokens in a row that give away part of a solution, and part of anything else.
SOLUTION_RUN, OTHER_RUN, WHOLE = 30, 80, sys.maxsize
# Less than this of a mistake or a sample could be anybody's code.
SHORTEST_OTHER = 25
_PRIVATE_PATH = re.compile(
    r"(solutions|examples|share|tests/(hidden|mistakes|alternatives|mutants))/"
)
_PRIVATE_IMPORT = re.compile(
    r"^\s*(?:from|import)\s+(solutions|tests\.(?:hidden|mistakes|alternatives))\b", re.MULTILINE
)
_REGION = re.compile(rf"{BEGIN}[^\n]*(.*?){END}", re.DOTALL)
_LINE_PREFIX = re.compile(r"^[ \t]*(?:#+|>+|\.\.\.)", re.MULTILINE)
_RETURN = re.compile(r"^ *return\b.*", re.MULTILINE)
_SIGNATURE = re.compile(r"^ *def .*?:$", re.MULTILINE | re.DOTALL)
Gram = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Secret:
    origin: str
    grams: list[Gram]
    run: int
    # Inputs and small checks, which an author may use in a public test as well.
    shareable: bool = False

    def is_in(self, grams: set[Gram]) -> bool:
        needed = min(len(self.grams), self.run - GRAM + 1)
        runs = groupby(self.grams, key=grams.__contains__)
        return any(found and len(list(run)) >= needed for found, run in runs)


def find_traces(course: Course, files: Files) -> list[str]:
    """What is private in the files, a sentence for each finding."""
    index: dict[Gram, set[_Secret]] = defaultdict(set)
    for secret in _secrets(course):
        for gram in secret.grams:
            index[gram].add(secret)
    traces = set()
    for name, content in files.items():
        text = _text(name, content)
        # Once without comments, and once with them, for code that is commented out or quoted.
        grams = {*_grams(text), *_grams(_LINE_PREFIX.sub("", text))} & index.keys()
        suspects = {secret for gram in grams for secret in index[gram]}
        suspects -= {s for s in suspects if s.shareable and name.startswith("tests/")}
        traces |= {f"{name} holds {s.origin}." for s in suspects if s.is_in(grams)}
        if _PRIVATE_PATH.match(name):
            traces.add(f"{name} is in a private folder.")
        if _holds_seed(name, text, course.settings.seed):
            traces.add(f"{name} holds the course's seed.")
        if re.match(r"(tests|course|exercises)/.*\.py", name):
            traces |= {f"{name} imports {module}." for module in _PRIVATE_IMPORT.findall(text)}
    return sorted(traces)


def _holds_seed(name: str, text: str, seed: str | int | None) -> bool:
    if seed is None:
        return False
    if len(str(seed)) >= 12:
        return str(seed) in text
    # A short one, such as 42, also turns up by chance.
    is_code = name.startswith("autograder/") or name.endswith((".py", ".ipynb"))
    return not is_code and bool(re.search(rf"(?i)\bseed\b.{{0,8}}\b{re.escape(str(seed))}\b", text))


def _text(name: str, content: bytes) -> str:
    if name.endswith((".json", ".ipynb")):
        with suppress(ValueError):
            return "\n".join(_strings(json.loads(content)))
    if name.endswith((".png", ".jpg", ".jpeg", ".gif", ".webp")):
        return content.decode(errors="ignore")
    return re.sub(r"\r\n?", "\n", decode(content))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        value = [part for item in value.items() for part in item]
    if isinstance(value, list):
        for part in value:
            yield from _strings(part)
    elif isinstance(value, str | int):
        yield str(value).removesuffix("\n")


def _tokens(code: str) -> list[str]:
    """Without what formatters change: quotes, brackets and commas."""
    return re.findall(r"""\w+|[^\w\s"',()\\]""", re.sub("#.*", "", code))


def _grams(code: str) -> list[Gram]:
    tokens = _tokens(code)
    return list(zip(*(tokens[start:] for start in range(GRAM))))


def _secrets(course: Course) -> Iterator[_Secret]:
    given: set[Gram] = set()
    for name, content in read_files(course.root, "solutions").items():
        text = _text(name, content)
        given.update(_grams(make_stub(text, name)))
        yield from _solutions(name, text)
    for name, content in _other_private_files(course):
        text = _text(name, content)
        if name.startswith("tests/hidden/"):
            yield from _hidden_tests(name, text)
            continue
        for secret in _answers(name, text):
            # Every answer, right or wrong, repeats what its stub gave.
            if sum(gram not in given for gram in secret.grams) > SHORTEST_OTHER - GRAM:
                yield secret


def _solutions(name: str, text: str) -> Iterator[_Secret]:
    for region in _REGION.finditer(text):
        before, code = text[: region.start()], region[1]
        line = before.count("\n") + 1
        origin = f"the solution at line {line} of {name}"
        for part in [code, *_RETURN.findall(code)[-1:]]:
            yield _Secret(origin, _grams(part), SOLUTION_RUN)
        # A one-line answer is too short to know alone, but not under its docstring or signature.
        for context in [" ".join(_tokens(before[-500:])[-GRAM:]), *_SIGNATURE.findall(before)[-1:]]:
            if _tokens(code):
                yield _Secret(origin, _grams(f"{context}\n{code}"), WHOLE)


def _other_private_files(course: Course) -> Iterator[tuple[str, bytes]]:
    for folder in ("hidden", "mistakes", "alternatives"):
        yield from read_files(course.root, f"tests/{folder}").items()
    if (course.root / "examples").is_dir():
        for file in list_files(course.root / "examples"):
            if file.path.suffix in CODE_SUFFIXES:
                yield f"examples/{file.path}", file.read()


def _hidden_tests(name: str, text: str) -> Iterator[_Secret]:
    lines = text.split("\n")
    for _, node in _members(text):
        code = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        origin, grams = f"the code at line {node.lineno} of {name}", _grams(code)
        is_short = len(grams) <= SHORTEST_OTHER - GRAM
        if isinstance(node, ast.Assign) and not is_short:
            yield _Secret(origin, grams, OTHER_RUN, shareable=True)
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            shareable = is_short and not re.search(r"agree|reference", code)
            yield _Secret(origin, grams, OTHER_RUN, shareable)


def _answers(name: str, text: str) -> Iterator[_Secret]:
    if name.endswith(".py"):
        yield _Secret(f"all of {name}", _grams(text), WHOLE)
    lines = text.split("\n")
    for outer, node in _members(text):
        is_helper = name.startswith("tests/mistakes/") and not getattr(outer, "decorator_list", [])
        if isinstance(node, ast.FunctionDef) and not is_helper:
            origin = f"the code at line {node.lineno} of {name}"
            # A docstring is public, as a contract or as advice, so a run within it shows nothing.
            body = node.body[bool(ast.get_docstring(node)) :]
            for first, run in zip([node, *body[:1]], [WHOLE, OTHER_RUN]):
                code = "\n".join(lines[first.lineno - 1 : node.end_lineno])
                yield _Secret(origin, _grams(code), run)


def _members(text: str) -> Iterator[tuple[ast.stmt, ast.stmt]]:
    """Each top-level statement with itself or, for a class, with each statement in it."""
    for outer in split(text).statements:
        for node in outer.body if isinstance(outer, ast.ClassDef) else [outer]:
            yield outer, node
