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
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, groupby

from autograder.authoring.beside import has_own_stub
from autograder.authoring.importing.generated import student_copy
from autograder.course import Course
from autograder.course.files import (
    DATA,
    PRIVATE_DATA,
    PUBLISHED,
    SOLUTION,
    Files,
    Who,
    course_names,
    list_names,
    read_files,
    row_for,
)
from autograder.course.stubs import REGION, make_stub, with_starter_code
from autograder.errors import InputError
from autograder.intake.files import CODE_SUFFIXES, list_files
from autograder.intake.plan import read_plan
from autograder.source.blocks import split
from autograder.source.source import imports_of_text
from autograder.text import decode

GRAM = 10
# The tokens in a row that give away part of a solution, and part of anything else.
SOLUTION_RUN, OTHER_RUN, WHOLE = 30, 80, sys.maxsize
# Less than this of a mistake or a sample could be anybody's code.
SHORTEST_OTHER = 25
# So many rows of a private data file, one after another, give it away.
DATA_RUN, SHORTEST_ROW = 5, 12
_TRACES_SHOWN = 30
# A larger data file is not searched for code, which takes 100 times its size in memory.
_LARGEST_CODE = 2**20
_PRIVATE_PACKAGES = ("solutions", "tests.hidden", "tests.mistakes", "tests.alternatives")
_HIDDEN_LINES = re.compile(r"### BEGIN HIDDEN TESTS(.*?)### END HIDDEN", re.DOTALL)
_LINE_PREFIX = re.compile(r"^[ \t]*(?:#+|>+|\.\.\.)", re.MULTILINE)
_RETURN = re.compile(r"^ *return\b.*", re.MULTILINE)
_SIGNATURE = re.compile(r"^ *def .*?:$", re.MULTILINE | re.DOTALL)
Gram = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Secret:
    # Such as "the solution at line 12 of", and the file that follows those words.
    part: str
    file: str
    grams: list[Gram]
    run: int
    # Inputs and small checks, which an author may use in a public test as well.
    shareable: bool = False
    may_be_starter: bool = False

    def is_in(self, grams: set[Gram]) -> bool:
        needed = min(len(self.grams), self.run - GRAM + 1)
        runs = groupby(self.grams, key=grams.__contains__)
        return any(found and len(list(run)) >= needed for found, run in runs)


def refuse_traces(course: Course, files: Files, published: Collection[str] = ()) -> None:
    if traces := find_traces(course, files, published):
        raise InputError(
            "Nothing was written, because students would get something private:\n  "
            + "\n  ".join(traces[:_TRACES_SHOWN])
        )


def find_traces(course: Course, files: Files, published: Collection[str] = ()) -> list[str]:
    """Return a sentence for each private thing that the files hold.

    A `published` module's solution is like its mistakes and alternatives, so of private code, it
    is searched only for the solutions that are not published.
    """
    answers = {PUBLISHED.format(module=module) for module in published}
    private = {SOLUTION.format(module=m) for m in course.modules if m not in published}
    index: dict[Gram, set[_Secret]] = defaultdict(set)
    for secret in _secrets(course):
        for gram in secret.grams:
            index[gram].add(secret)
    known, traces = set(index), set(_private_data(course, files))
    for name, content in files.items():
        text = _text(name, content)
        # Once without comments, and once with them, for code that is commented out or quoted.
        forms = {text, _LINE_PREFIX.sub("", text)}
        grams = known.intersection(chain.from_iterable(map(_each_gram, forms)))
        suspects = {secret for gram in grams for secret in index[gram]}
        suspects -= {s for s in suspects if s.shareable and name.startswith("tests/")}
        if name in answers:
            suspects = {s for s in suspects if s.file in private}
        traces |= {f"{name} holds {s.part} {s.file}." for s in suspects if s.is_in(grams)}
        if row_for(name).who is Who.SECRET or name.startswith("share/"):
            traces.add(f"{name} is a private file.")
        if _holds_seed(name, text, course.settings.seed):
            traces.add(f"{name} holds the course's seed.")
        if re.match(r"(tests|course|exercises)/.*\.py", name):
            paths = [f"{found.path}." for found in imports_of_text(text)]
            for package in _PRIVATE_PACKAGES:
                if any(path.startswith(f"{package}.") for path in paths):
                    traces.add(f"{name} imports {package}.")
    return sorted(traces)


def _private_data(course: Course, files: Files) -> Iterator[str]:
    """Report copies of a private data file, and files that hold a run or most of its rows."""
    for origin, data in read_files(course.root, PRIVATE_DATA).items():
        # Short rows, such as labels, also turn up by chance.
        rows = [row for row in _rows(data)[1:] if len(row) >= SHORTEST_ROW]
        distinct = set(rows)
        for name, content in files.items():
            shared = distinct.intersection(_rows(content))
            runs = (set(run) for found, run in groupby(rows, shared.__contains__) if found)
            has_run = any(len(run) >= DATA_RUN for run in runs)
            has_most = len(shared) >= DATA_RUN and len(shared) > len(distinct) / 2
            if (data.strip() and content == data) or has_run or has_most:
                yield f"{name} holds the private data in {origin}."


def _rows(content: bytes) -> list[bytes]:
    return [line.strip() for line in content.splitlines()]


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
    if DATA in name and len(content) > _LARGEST_CODE:
        return ""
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
    """Split code into tokens, leaving out what formatters change: quotes, brackets and commas."""
    return re.findall(r"""\w+|[^\w\s"',()\\]""", re.sub("#.*", "", code))


def _each_gram(code: str) -> Iterator[Gram]:
    tokens = _tokens(code)
    return zip(*(tokens[start:] for start in range(GRAM)))


def _grams(code: str) -> list[Gram]:
    return list(_each_gram(code))


def _secrets(course: Course) -> Iterator[_Secret]:
    imported = {name: module.notebook for name, module in course.modules.items() if module.notebook}
    folders = tuple(f"solutions/{notebook.partition('/')[0]}/" for notebook in imported.values())
    own = [name for name in list_names(course.root, "solutions") if not name.startswith(folders)]
    solutions = {name: _text(name, (course.root / name).read_bytes()) for name in own}
    yield from _notebook_secrets(course, imported)
    # Starter code is meant to be much like the solution, and like every other answer.
    stubs = (make_stub(text, name) for name, text in solutions.items() if with_starter_code(text))
    by_hand = {m: course.contracts[m].text for m in course.modules if has_own_stub(course, m)}
    starters = {gram for stub in [*stubs, *by_hand.values()] for gram in _grams(stub)}
    secrets = list(_private_code(course, solutions))
    for name in solutions.keys() & {SOLUTION.format(module=module) for module in by_hand}:
        found = _answers(name, solutions[name])  # with no markers, any function may be an answer
        long = [secret for secret in found if len(secret.grams) > SHORTEST_OTHER - GRAM]
        secrets += [replace(secret, may_be_starter=True) for secret in long]
    for secret in secrets:
        if not (secret.may_be_starter and secret.is_in(starters)):
            yield secret


def _notebook_secrets(course: Course, imported: dict[str, str]) -> Iterator[_Secret]:
    """Yield the runs of private code in imported notebooks that no released one has too."""
    copies = [student_copy(course, module) for module in imported]
    public = {g for files in copies for n, data in files.items() for g in _grams(_text(n, data))}
    public |= {g for m in imported for code in read_plan(course, m).code() for g in _grams(code)}
    for module, notebook in imported.items():
        for code in read_plan(course, module, hidden=True).code():
            for is_public, run in groupby(_grams(code), public.__contains__):
                if not is_public and len(grams := list(run)) > SOLUTION_RUN - GRAM:
                    yield _Secret("private code from", f"solutions/{notebook}", grams, SOLUTION_RUN)


def _private_code(course: Course, solutions: dict[str, str]) -> Iterator[_Secret]:
    given: set[Gram] = set()
    for name, text in solutions.items():
        given.update(_grams(make_stub(text, name)))
        yield from _solutions(name, text)
    for name, content in _other_private_files(course):
        text = _text(name, content)
        if name.startswith("tests/hidden/") or name.endswith("conftest.py"):
            yield from _hidden_tests(name, text)
            continue
        for secret in _answers(name, text):
            # Every answer, right or wrong, repeats what its stub gave.
            if sum(gram not in given for gram in secret.grams) > SHORTEST_OTHER - GRAM:
                yield replace(secret, may_be_starter=True)


def _solutions(name: str, text: str) -> Iterator[_Secret]:
    for region in REGION.finditer(text):
        before, code = text[: region.start()], region["code"]
        line = before.count("\n") + 1
        where = f"the solution at line {line} of"
        is_mended = region["starter"] is not None
        for part in [code, *_RETURN.findall(code)[-1:]]:
            yield _Secret(where, name, _grams(part), SOLUTION_RUN, may_be_starter=is_mended)
        # A one-line answer is too short to know alone, but not under its docstring or signature.
        for context in [" ".join(_tokens(before[-500:])[-GRAM:]), *_SIGNATURE.findall(before)[-1:]]:
            if _tokens(code):
                yield _Secret(
                    where, name, _grams(f"{context}\n{code}"), WHOLE, may_be_starter=is_mended
                )


def _other_private_files(course: Course) -> Iterator[tuple[str, bytes]]:
    for name in course_names(course.root):
        is_test_code = name.endswith(".py") and name.startswith(("tests/", "conftest.py"))
        if is_test_code and row_for(name).who is Who.SECRET:
            yield name, (course.root / name).read_bytes()
    if (course.root / "examples").is_dir():
        for file in list_files(course.root / "examples"):
            if file.path.suffix in CODE_SUFFIXES:
                yield f"examples/{file.path}", file.read()


def _hidden_tests(name: str, text: str) -> Iterator[_Secret]:
    lines = text.split("\n")
    for _, node in _members(text):
        code = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        # An imported test repeats its visible lines, and marks those that are hidden.
        code = "\n".join(_HIDDEN_LINES.findall(code + "\n### END HIDDEN")) or code
        where, grams = f"the code at line {node.lineno} of", _grams(code)
        is_short = len(grams) <= SHORTEST_OTHER - GRAM
        if isinstance(node, ast.Assign) and not is_short:
            yield _Secret(where, name, grams, OTHER_RUN, shareable=True)
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            shareable = is_short and not re.search(r"agree|reference", code)
            yield _Secret(where, name, grams, OTHER_RUN, shareable)


def _answers(name: str, text: str) -> Iterator[_Secret]:
    if name.endswith(".py"):
        yield _Secret("all of", name, _grams(text), WHOLE)
    lines = text.split("\n")
    for outer, node in _members(text):
        is_helper = name.startswith("tests/mistakes/") and not getattr(outer, "decorator_list", [])
        if isinstance(node, ast.FunctionDef) and not is_helper:
            where = f"the code at line {node.lineno} of"
            # A docstring is public, as a contract or as advice, so a run within it shows nothing.
            body = node.body[bool(ast.get_docstring(node)) :]
            for first, run in zip([node, *body[:1]], [WHOLE, OTHER_RUN]):
                code = "\n".join(lines[first.lineno - 1 : node.end_lineno])
                yield _Secret(where, name, _grams(code), run)


def _members(text: str) -> Iterator[tuple[ast.stmt, ast.stmt]]:
    """Yield each statement of a file or of its classes, after the top-level one that holds it."""
    for outer in split(text).statements:
        for node in outer.body if isinstance(outer, ast.ClassDef) else [outer]:
            yield outer, node
