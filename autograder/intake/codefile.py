"""Reading one handed-in file, a script or a notebook, as Python source."""

import io
import re
import tokenize
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from msgspec.structs import replace

from autograder.course import Module
from autograder.errors import Unreadable
from autograder.intake.cells import join_cells
from autograder.intake.exports import exported_cells, without_marimo
from autograder.intake.files import File
from autograder.intake.magics import without_setup
from autograder.intake.notebook import DEFINED, is_notebook, read_cells, written_files
from autograder.source.definitions import Definition, is_stub, lines_of
from autograder.source.program import fingerprint
from autograder.source.source import Source
from autograder.text import decode

MAX_SOURCE_KB = 256


@dataclass(frozen=True)
class CodeFile:
    path: PurePosixPath
    source: Source
    # Text in it that is not run, such as a notebook's Markdown, and that may hold a definition.
    aside: list[str] = field(default_factory=list)
    # The helper files that a notebook writes when it is run.
    written: list[File] = field(default_factory=list)


def read_code(file: File, modules: Mapping[str, Module] | None = None) -> CodeFile:
    """Read a file of code. Raises `Unreadable` if it is damaged, too large, or not text."""
    data, modules = file.read(), modules or {}
    prose: list[str] = []
    if is_notebook(file.path) or re.match(rb'\s*\{\s*"(cells|nbformat|metadata)"', data):
        cells, prose = read_cells(data, file.label, MAX_SOURCE_KB)
    else:
        text = read_text(without_setup(data.decode("latin-1")).encode("latin-1"), file.label)
        if (exported := exported_cells(text)) is None:
            source = Source(file.label, without_marimo(text))
            return CodeFile(file.path, _without_spare_stubs(source, modules))
        cells = exported
    written = [
        File(file.path.parent / path, partial(str.encode, text))
        for path, text in written_files(cells, modules).items()
    ]
    source = _without_spare_stubs(join_cells(file.label, cells, modules), modules)
    magic_cells = [cell for cell in cells if cell.lstrip().startswith("%%")]
    return CodeFile(file.path, source, prose + magic_cells, written)


def read_text(data: bytes, name: str) -> str:
    if len(data) > MAX_SOURCE_KB * 1024:
        raise Unreadable(f"{name} is over the limit of {MAX_SOURCE_KB} KB of code in a file.")
    try:
        declared = [tokenize.detect_encoding(io.BytesIO(data).readline)[0]]
    except (SyntaxError, ValueError):  # its first lines are not UTF-8, or it names no encoding
        declared = []
    text = re.sub(r"\r\n?", "\n", decode(data, *declared))
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise Unreadable(f"{name} is not a plain text file of Python code.")
    return text


def _without_spare_stubs(source: Source, modules: Mapping[str, Module]) -> Source:
    """Remove each untouched stub that was left below a copy that is filled in."""
    names = DEFINED.findall(source.text)
    if len(names) == len(set(names)):
        return source
    lines = source.text.split("\n")
    written = set()
    starters = [e for module in modules.values() for e in module.exercises if e.starter]
    given = {pair for exercise in starters for pair in exercise.starter}
    for statement in source.statements:
        if isinstance(statement, Definition):
            span = lines_of(statement)
            own = slice(span.start - 1, span.stop - 1)
            is_spare = is_stub(statement) and "NotImplementedError" in "".join(lines[own])
            if not (is_spare or (given and (statement.name, fingerprint([statement])) in given)):
                written.add(statement.name)
            elif statement.name in written:
                lines[own] = [""] * len(span)
    return replace(source, text="\n".join(lines))
