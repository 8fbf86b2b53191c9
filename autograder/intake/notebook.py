"""Reading a handed-in notebook. Its kernel and outputs play no part."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import msgspec
from msgspec import Raw, Struct

from autograder.course import Course
from autograder.errors import Unreadable
from autograder.intake.magics import WRITES_FILE, without_setup
from autograder.source.source import Source
from autograder.text import decode, printable

MAX_CELLS = 5_000
# JSON's quotes, escapes and indentation can make code this many times longer.
_JSON_GROWTH = 8
DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
_DEFINES = re.compile(rb"(?:def|class) +\w+ *[(:]")
_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
_STRING_OR_NAN = re.compile(rb'"(?:[^"\\]++|\\.)*"?|(NaN|-?Infinity)')


# Only the fields named here are built, and a source only once its size is known.
class _RawCell(Struct, gc=False):
    cell_type: str
    source: Raw = Raw(b'""')
    id: Raw = Raw(b"null")
    metadata: Raw = Raw(b"{}")


class _Notebook(Struct):
    cells: list[_RawCell]


def is_notebook(path: PurePosixPath) -> bool:
    """Whether a file is a notebook. Browsers add .json or .txt to one that they download."""
    return path.name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def read_cells(data: bytes, name: str, limit_kb: int) -> tuple[list[str], list[str]]:
    """Return a notebook's code, with "" for each other cell; and those others that define names."""
    data = data if data.isascii() else decode(data).encode()
    too_long = Unreadable(f"{name} is over the limit of {limit_kb} KB of code in a file.")
    if data.count(b'"cell_type"') > MAX_CELLS:
        raise Unreadable(f"{name} is over the limit of {MAX_CELLS:,} cells.")
    try:
        cells = _decode(data).cells[:MAX_CELLS]
        sources = [cell.source if cell.cell_type == "code" else b'""' for cell in cells]
        if sum(map(len, sources)) > _JSON_GROWTH * limit_kb * 1024:
            raise too_long
        texts = [without_setup(_text(source)) for source in sources]
        others = (cell.source for cell in cells if cell.cell_type != "code")
        prose = [_text(raw) for raw in others if len(raw) < 50_000 and _DEFINES.search(raw)]
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        reason = "it holds a git conflict" if b"\n<<<<<<< " in data else printable(str(error), 200)
        raise Unreadable(f"{name} cannot be read as a notebook ({reason}).") from None
    if sum(map(len, texts)) > limit_kb * 1024:
        raise too_long
    return texts, prose


def whole_cells(data: bytes) -> Iterator[tuple[str, str, str, Raw]]:
    """Yield the type, text, id and metadata of each cell of a notebook that `read_cells` took."""
    for cell in _decode(data if data.isascii() else decode(data).encode()).cells[:MAX_CELLS]:
        text = ""
        with suppress(msgspec.MsgspecError):
            text = re.sub(r"\r\n?", "\n", _text(cell.source))
        yield cell.cell_type, text, bytes(cell.id).decode().strip('"'), cell.metadata


def _decode(data: bytes) -> _Notebook:
    """Parse a notebook, allowing NaN and half a surrogate pair, as Jupyter does."""
    try:
        return msgspec.json.decode(data, type=_Notebook)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        data = _ESCAPE.sub(lambda found: rb"\ufffd" if found[1] else found[0], data)
        if b"NaN" in data or b"Infinity" in data:
            data = _STRING_OR_NAN.sub(lambda found: b"null" if found[1] else found[0], data)
        return msgspec.json.decode(data, type=_Notebook)


def _text(source: Raw | bytes) -> str:
    return "".join(msgspec.json.decode(source, type=str | list[str]))


def written_files(cells: list[str], modules: Collection[str]) -> dict[str, str]:
    """Return the helper files that `%%writefile` cells make, by path."""
    files: dict[str, str] = {}
    for cell in cells:
        if (found := WRITES_FILE.match(cell)) and found["stem"] not in modules:
            folder = re.sub(r"^(/.*|(\.*/)+)", "", found["folder"] or "")
            path = f"{folder}{found['stem']}.py"
            earlier = files.get(path, "") if re.search(r" --?a", found[0]) else ""
            files[path] = f"{earlier}{cell[found.end() :]}\n"
    return files


def modules_in(source: Source, course: Course, named: str | None) -> list[str]:
    """List the modules that a notebook is for, by what it defines and then by its name."""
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
