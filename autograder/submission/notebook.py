"""Reading a handed-in notebook. Its metadata, kernel and outputs play no part."""

import codecs
import re
from collections.abc import Collection
from pathlib import PurePosixPath

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from autograder.course import Course
from autograder.errors import Unreadable
from autograder.submission.blocks import split
from autograder.submission.cells import join_cells
from autograder.submission.definitions import is_stub
from autograder.submission.files import File
from autograder.submission.program import Definition
from autograder.submission.source import Source
from autograder.text import printable

MAX_CELLS = 5_000
# JSON's quotes, escapes and indentation can make code this many times longer.
_JSON_GROWTH = 8
DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)


# Only the fields named here are built, and a source only once its size is known.
class _Cell(Struct, gc=False):
    cell_type: str
    source: Raw = Raw(b'""')


class _Notebook(Struct):
    cells: list[_Cell]


def is_notebook(path: PurePosixPath) -> bool:
    """Browsers add .json or .txt to a notebook that they download."""
    return path.name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def read_notebook(file: File, limit_kb: int, modules: Collection[str]) -> Source:
    name = printable(str(file.path), 200).replace("\n", " ")
    data = file.read().removeprefix(codecs.BOM_UTF8)
    too_long = Unreadable(f"{name} is over the limit of {limit_kb} KB of code in a file.")
    if data.count(b'"cell_type"') > MAX_CELLS:
        raise Unreadable(f"{name} is over the limit of {MAX_CELLS:,} cells.")
    try:
        cells = msgspec.json.decode(data, type=_Notebook).cells[:MAX_CELLS]
        sources = [cell.source if cell.cell_type == "code" else b'""' for cell in cells]
        if sum(map(len, sources)) > _JSON_GROWTH * limit_kb * 1024:
            raise too_long
        texts = ["".join(msgspec.json.decode(raw, type=str | list[str])) for raw in sources]
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        reason = "it holds a git conflict" if b"\n<<<<<<< " in data else printable(str(error), 200)
        raise Unreadable(f"{name} cannot be read as a notebook ({reason}).") from None
    if sum(map(len, texts)) > limit_kb * 1024:
        raise too_long
    return join_cells(name, texts, modules)


def modules_in(source: Source, course: Course, named: str | None) -> list[str]:
    """The modules that a notebook is for, by what it defines; its name settles what is left."""
    defined = set(DEFINED.findall(source.text))
    asked = {m.name: {e.definition for e in m.exercises} for m in course.modules.values()}
    main = max(asked, key=lambda name: (len(asked[name] & defined), name == named), default=None)
    if main is None or not asked[main] & defined:
        return [named] if named else []
    # A few functions of another module are helpers. Most of it means two modules in one file.
    rest = defined - asked[main]
    return [main] + [
        name
        for name, wanted in asked.items()
        if len(wanted & rest) > (0 if name == named else len(wanted) / 2)
    ]


def without_spare_stubs(source: Source) -> Source:
    """The last definition wins, except a stub left below the copy that was filled in."""
    names = DEFINED.findall(source.text)
    if len(names) == len(set(names)):
        return source
    lines = source.text.split("\n")
    written = set()
    for statement in split(source.text, source.cells).statements:
        if isinstance(statement, Definition):
            if not (is_stub(statement) and "NotImplementedError" in _text(statement, lines)):
                written.add(statement.name)
            elif statement.name in written:
                first = min(node.lineno for node in [statement, *statement.decorator_list])
                for number in range(first - 1, statement.end_lineno or 0):
                    lines[number] = ""
    return replace(source, text="\n".join(lines))


def _text(definition: Definition, lines: list[str]) -> str:
    return "\n".join(lines[definition.lineno - 1 : definition.end_lineno])
