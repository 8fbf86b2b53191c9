"""Finding what a student added to a notebook, and which question each piece of it answers."""

import base64
import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any
from urllib.parse import unquote

from autograder.classroom.marking.parts import AnswerPart, without_spaces
from autograder.course import Course, Module
from autograder.course.modules import names_question
from autograder.errors import InputError
from autograder.intake.magics import without_setup
from autograder.intake.plan import read_plan
from autograder.source.source import Source
from autograder.text import printable

MAX_TEXT_KB = 100
Json = dict[str, Any]
# A part, and the ids of the questions that it answers.
Filed = tuple[AnswerPart, tuple[str, ...]]
_PLACEHOLDERS = ("YOUR ANSWER HERE", "# YOUR CODE HERE", "raise NotImplementedError()", "")
# It tells a whole cell from a paragraph with the same words.
_WHOLE = "cell "
_HEADING = re.compile(r"^```.*?^```|^(#{1,6})[ \t][^\n]*", re.MULTILINE | re.DOTALL)
_DEFINED = re.compile(r"^(?:def +|class +|(?=\w+ *(?::[^=\n]+)?=))(\w+)", re.MULTILINE)
_PASTED = re.compile(r"data:(image/\w+);base64,([\w+/=]+)|attachment:([^\s)\"'>]+)")
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_FILES = {f"image/{kind}": f".{kind}" for kind in ("png", "jpeg", "gif", "webp")}
_FILES |= {"image/svg+xml": ".svg", "application/pdf": ".pdf"}
_TEXTS = {"text/markdown": "", "text/latex": "", "text/html": "html", "text/plain": "text"}


def given(course: Course, module: str) -> set[str]:
    """Return the cells, paragraphs and lines of code of the notebook that students start from."""
    from autograder.authoring.cells import make_notebook  # slow, and only notebooks need it

    cells = [(text, False) for text in _PLACEHOLDERS]
    with suppress(InputError):  # it cannot have been released
        if course.modules[module].notebook:
            cells += [(cell.text, cell.is_code) for cell in read_plan(course, module).cells]
        else:
            made = json.loads(make_notebook(course, course.modules[module], False))["cells"]
            cells += [("".join(cell["source"]), cell["cell_type"] == "code") for cell in made]
    pieces = {_plain(piece) for cell in cells for piece in _pieces(*cell)}
    return pieces | {_WHOLE + _plain(text) for text, _ in cells}


def questions_in(title: str, ids: Collection[str]) -> tuple[str, ...]:
    """Return the questions that a title names. `derive2` is `derive`, unless it is a question."""
    for reading in (title, re.sub(r"(?<=[a-zA-Z])\d+", " ", title)):
        if found := tuple(id for id in ids if names_question(id.rpartition(".")[2], reading)):
            return found
    return ()


def prose(text: str, output: str = "") -> AnswerPart:
    text = "\n".join((text.rstrip() if output else text.strip()).splitlines())
    return AnswerPart(printable(text, MAX_TEXT_KB * 1024), output=output)


class CellReader:
    """Reads one notebook.

    An answer begins at a heading, an nbgrader id or a definition that names its question. It ends
    at a heading that is not below that one, or at the cell of another question or an exercise.
    """

    def __init__(
        self, modules: Sequence[Module], known: set[str], attach: Callable[[bytes, str], AnswerPart]
    ) -> None:
        self._known, self._attach = known, attach
        self._names = {
            f"{module.name}.{name}": {name, *question.code}
            for module in modules
            for name, question in module.questions.items()
        }
        self._exercises = {e.definition for module in modules for e in module.exercises}
        # The questions being answered, and the level of the heading that named them, if one did.
        self._open: tuple[str, ...] = ()
        self._level = 0

    def read(self, cells: list[Json], file: str, source: Source) -> Iterator[Filed]:
        """Yield the parts in order. `source` is the code that was read from these cells."""
        starts, placed = source.cells, {cell.number - 1: cell.answers for cell in source.notebook}
        fixed = {cell.number - 1 for cell in source.notebook if cell.given is not None}
        for number, cell in enumerate(cells):
            text, is_code = "".join(cell.get("source", "")), cell["cell_type"] == "code"
            id = str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", ""))
            defined = set(_DEFINED.findall(text) if is_code else ())
            if placed:  # in an imported notebook, it is known what each cell answers
                named = self._using(set(placed.get(number, ())))
                self._begin(named, 0)
            elif named := questions_in(id, self._names) or self._using(defined):
                self._begin(named, self._level if named == self._open else 0)
            elif defined & self._exercises or (id and (is_code or not self._level)):
                self._begin((), 0)
            if is_code:
                start = starts[number] if number < len(starts) else 1
                code = AnswerPart(prose(without_setup(text), "text").text, file, start)
                yield from self._code(code, cell.get("outputs", []), number in fixed)
            else:
                yield from self._markdown(
                    text, cell.get("attachments") or {}, bool(named or placed)
                )

    def _begin(self, questions: tuple[str, ...], level: int) -> None:
        self._open, self._level = questions, level

    def _using(self, words: set[str]) -> tuple[str, ...]:
        return tuple(id for id, names in self._names.items() if names & words)

    def _code(self, code: AnswerPart, outputs: list[Json], is_fixed: bool) -> Iterator[Filed]:
        is_given = set(map(_plain, _pieces(code.text, True))) <= self._known
        if is_given and "autograder.study" in code.text:
            return  # what `check` printed is not the student's, and changes as they work
        owners = self._open or self._using(set(re.findall(r"\w+", code.text)))
        if not is_given:
            yield code, () if is_fixed else owners  # it may be a test from before it was mended
        for output in outputs:
            text = output.get("text") or "\n".join(output.get("traceback", ()))
            if part := self._bundle(output.get("data") or {"text/plain": text}):
                yield part, owners

    def _markdown(self, text: str, attachments: Json, is_named: bool) -> Iterator[Filed]:
        pictures: list[AnswerPart] = []

        def attach(found: re.Match[str]) -> str:
            forms = {found[1]: found[2]} if found[1] else attachments.get(unquote(found[3]), {})
            if picture := self._bundle(forms):
                pictures.append(picture)
            return picture.attachment if picture else found[0]

        text = _PASTED.sub(attach, text)
        headings = [found for found in _HEADING.finditer(text) if found[1] and not is_named]
        cuts = [0, *(heading.start() for heading in headings), len(text)]
        added = []
        for heading, start, stop in zip([None, *headings], cuts, cuts[1:]):
            if heading:
                self._follow(heading[0], len(heading[1]))
            pieces = _pieces(text[start:stop], False)
            added += [(self._open, piece) for piece in pieces if _plain(piece) not in self._known]
        if self._open and not added and _WHOLE + _plain(text) not in self._known:
            added = [(self._open, text)]  # it copies one of the choices, or deletes the others
        for owners, run in groupby(added, itemgetter(0)):
            yield (part := prose("\n\n".join(piece.strip("\n") for _, piece in run))), owners
            yield from (
                (picture, owners) for picture in pictures if picture.attachment in part.text
            )

    def _follow(self, heading: str, level: int) -> None:
        named = questions_in(heading, self._names)
        if named and not (named == self._open and level > self._level > 0):
            self._begin(named, level)
        elif level <= self._level or (_plain(heading) in self._known and not self._level):
            self._begin((), 0)

    def _bundle(self, forms: Json) -> AnswerPart | None:
        """Return the form of an output that shows most without running anything."""
        for kind in (*_FILES, *_TEXTS):
            if text := "".join(forms.get(kind, "")):
                if kind in _TEXTS:
                    return prose(_COLOUR.sub("", text), _TEXTS[kind])
                data = text.encode() if "svg" in kind else base64.b64decode(text)
                return self._attach(data, _FILES[kind])
        return None


def _pieces(text: str, is_code: bool) -> list[str]:
    return text.split("\n") if is_code else re.split(r"\n\s*\n", text)


def _plain(piece: str) -> str:
    """Return text without its spaces or its links' addresses, which differ between copies."""
    return re.sub(r"\]\([^()]*\)", "]", without_spaces(piece))
