"""Telling the student or the instructor of work that was handed in and is not run.

The student gets a note for any such file or definition. If it may cost marks, the instructor gets
a warning too. If it may be all the work on a module, the submission is held.
"""

import ast
import difflib
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from autograder.course import Course, Exercise
from autograder.course.files import Who, list_names, row_for
from autograder.course.modules import names_question
from autograder.course.stubs import BEGIN
from autograder.errors import Unreadable
from autograder.intake.choice import module_name
from autograder.intake.codefile import CodeFile, read_code
from autograder.intake.files import CODE_SUFFIXES, LINK, File, is_archive
from autograder.intake.too_new import missing_features
from autograder.source.blocks import split
from autograder.source.definitions import Definition, is_stub, lines_of
from autograder.source.program import Program, is_untouched
from autograder.source.source import Source
from autograder.text import at_most, printable

_MOST_FILES, _MOST_NAMED, _MOST_TRIED = 100, 5, 20
# Files that may hold code, but not as text that can be searched.
_PACKED = (".7z", ".rar", ".gz", ".bz2", ".xz", ".zst", ".zipx", ".dmg", ".pyc", ".bundle")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".html", ".htm", ".url", ".webloc")
_PICTURES = (".png", ".jpg", ".jpeg", ".heic", ".gif", ".webp")
_DATA = (".csv", ".tsv", ".npy", ".npz", ".xlsx", ".lock", ".toml", ".yml", ".yaml", ".svg")
_RECORDS = ("timestamp.txt", "submission.json")
# A definition's first line, also where it is indented, quoted, commented out or in a patch.
_HEADER = re.compile(r"^((?:[ \t]*+[#>+])*[ \t]*+)(?:def|class) +(\w+) *[(:]", re.MULTILINE)


class UntestedWork:
    def __init__(self, course: Course, graded: Collection[str]) -> None:
        self._course = course
        self._is_assignment = bool(graded)
        self._graded = graded or course.settings.released or course.modules
        self._exercises = [e for e in course.exercises.values() if e.module in self._graded]
        self._blank: list[Exercise] = []
        self.warnings: list[str] = []
        self.notes: list[str] = []

    def tell(self, text: str, instructor: bool = True) -> None:
        """Give the student a note and, unless no mark is at stake, the instructor a warning."""
        self.notes.append(printable(text))
        if instructor:
            self.warnings.append(printable(text))

    def rivals(self, module: str, chosen: CodeFile, others: list[CodeFile]) -> None:
        if others:
            names = ", ".join(other.source.file for other in others)
            self.tell(
                f"Several files differ for {module}: graded {chosen.source.file}, not {names}."
            )

    def search(
        self,
        sources: dict[str, Source],
        chosen: dict[str, CodeFile],
        unused: list[File],
        of_course: list[File],
    ) -> None:
        """Look through what is graded, the files that nothing uses, and the course's own."""
        program = Program(sources, self._course.modules)
        self._blank = [e for e in self._exercises if not program.started(e)]
        for name, source in sources.items():
            if source.notebook:  # an imported one, all of whose cells are run
                continue
            if self._is_stub(name, source) and not (name in chosen and chosen[name].aside):
                continue
            if name in self._graded or name not in self._course.modules:
                self._defined_twice(source, program.names(name).statements, name)
                self._too_new(source)
            self._search_source(name, source, chosen[name].aside if name in chosen else [])
            if name in self._graded:
                self._misnamed(name, program)
        # A fork has the course's solutions/, but a student may also make a folder of that name.
        in_solutions = [file for file in of_course if file.path.parent.name == "solutions"]
        for file in in_solutions[:_MOST_FILES] if self._blank else []:
            with suppress(Unreadable):
                if BEGIN not in (text := read_code(file).source.text):
                    self._report(file.label, self._blank_ones_in(text), "is not in exercises/")
        self._search_files([file for file in unused if not self._is_expected(file)])

    def _is_stub(self, name: str, source: Source) -> bool:
        """Whether a file is just as it was handed out, and so holds nothing to report."""
        return name in self._course.modules and source.text == self._course.contracts[name].text

    def search_checkpoints(self, copies: list[File]) -> None:
        """Report code for a blank exercise that only Jupyter's copy of a file still has."""
        for file in copies[:_MOST_FILES] if self._blank else []:
            with suppress(Unreadable):
                found = self._blank_ones_in(read_code(file).source.text)
                self._report(file.label, found, "is only in that copy, which Jupyter made")

    def _is_expected(self, file: File) -> bool:
        """Whether a file is routine, the answer to a question, or a picture from a lesson."""
        asked = [name for m in self._graded for name in self._course.modules[m].questions]
        is_answer = any(names_question(name, file.path.stem) for name in asked)
        is_code = file.path.suffix.lower() in CODE_SUFFIXES or _is_packed(file)
        is_picture = file.path.suffix.lower() in _PICTURES
        return (
            _is_routine(file)
            or (is_answer and not is_code)
            or (is_picture and file.path.name in self._lesson_files)
        )

    @cached_property
    def _lesson_files(self) -> set[str]:
        return {name.rpartition("/")[2] for name in list_names(self._course.root, "docs/lessons")}

    def _defined_twice(
        self, source: Source, body: list[ast.stmt], module: str, owner: str = ""
    ) -> None:
        """Report each written definition that a different one, lower down, replaces."""
        asked = {e.definition: e for e in self._exercises if e.module == module}
        versions: dict[str, list[Definition]] = defaultdict(list)
        for node in body:
            # A property's setter, or an overload, rightly has the name of another definition.
            if isinstance(node, Definition) and not _extends_another(node):
                versions[node.name].append(node)
        for name, (*earlier, last) in versions.items():
            if isinstance(last, ast.ClassDef) and not owner:
                self._defined_twice(source, last.body, module, owner=name)
            code = _code(last, source) if earlier else []
            lost = [node for node in earlier if not is_stub(node) and _code(node, source) != code]
            if name in asked:
                lost = [node for node in lost if not is_untouched(node, asked[name])]
            if lost and len(self.notes) < _MOST_TRIED:
                text = (
                    f"{name} is defined more than once. The last counts, at "
                    f"{source.where(last.lineno)}; the one at {source.where(lost[-1].lineno)} "
                    "was not tested."
                )
                self.tell(text, instructor=(owner or name) in asked)

    def _too_new(self, source: Source) -> None:
        missing = missing_features(source.text, source.statements)
        for line, what, version in islice(missing, _MOST_NAMED):
            self.tell(
                f"{source.where(line)} uses {what}, which needs Python {version}. It was graded "
                f"with Python {sys.version_info.major}.{sys.version_info.minor}."
            )

    def _search_source(self, name: str, source: Source, aside: list[str]) -> None:
        """Report code for a blank exercise that is nested, quoted, or in the wrong cell or file."""
        own = self._course.modules[name].exercises if name in self._course.modules else ()
        # What a module's stub gives or asks for may have the name of another module's exercise.
        theirs = set(self._course.contracts[name].definitions if own else ())
        theirs -= {e.definition for e in own if e in self._blank}
        for exercise, line in self._blank_ones_in(source.text).items():
            if exercise.definition not in theirs:
                place = f"a top-level definition in {exercise.module}.py"
                self._report(source.where(line), {exercise: line}, f"is not {place}")
                aside = [text for text in aside if exercise not in self._blank_ones_in(text)]
        self._report(source.file, self._blank_ones_in("\n".join(aside)), "is not in a Python cell")

    def _misnamed(self, module: str, program: Program) -> None:
        """Report a function that has nearly the name of a blank exercise, or a file with none."""
        exercises = self._course.modules[module].exercises
        source, names = program.sources[module], program.names(module)
        given = self._course.contracts[module].definitions
        written = {
            node.name.lower(): node
            for node in names.statements[:1000]
            if isinstance(node, Definition) and node.name not in given
        }
        for exercise in (e for e in exercises if e in self._blank):
            for near in difflib.get_close_matches(exercise.definition.lower(), written, 1, 0.8):
                if not is_stub(node := written[near]) and not node.name.startswith("_"):
                    self.tell(
                        f"{source.where(node.lineno)} defines {node.name}, which was not tested: "
                        f"the exercise is named {exercise.definition}."
                    )
        if not any(e.is_whole or program.defines(e) for e in exercises):
            self.tell(f"{source.file} defines none of the exercises of {module}.")

    def _search_files(self, files: list[File]) -> None:
        begun = {e.module for e in self._exercises if e not in self._blank}
        untouched = {e.module for e in self._exercises} - begun
        others = []
        # Those that may be held come first, so that no number of other files hides one.
        files.sort(key=lambda file: not _is_packed(file))
        for file in files[:_MOST_FILES]:
            suffix, named = file.path.suffix.lower(), module_name(file.path, self._course.modules)
            if named and named not in self._graded:
                continue
            if file.label.endswith(LINK):
                self.tell(f"{file.label} was not followed.")
            elif _is_packed(file):
                why = f"could not be opened{_why_not_opened(file)}"
                self._hold_if(bool(untouched), file, why)
                self.tell(f"{file.label} {why}, and was left out.")
            elif suffix in _DOCUMENTS + _PICTURES:
                self._hold_if(not begun or named in untouched, file, "is not Python code")
                if suffix in _DOCUMENTS:
                    others.append(file.label)
            elif self._search_text(file, untouched):
                others.append(file.label)
        others += [file.label for file in files[_MOST_FILES:] if file.path.suffix in CODE_SUFFIXES]
        if others:
            text = f"Handed in, but not run: {', '.join(at_most(_MOST_NAMED, others))}."
            self.tell(text, instructor=not begun or bool(untouched and self._is_assignment))

    def _search_text(self, file: File, untouched: set[str]) -> bool:
        """Report a file's code for blank exercises. Returns whether it holds only other code."""
        is_code = file.path.suffix.lower() in CODE_SUFFIXES
        try:
            code = read_code(file)
        except Unreadable:
            return True
        text = "\n".join([code.source.text, *code.aside])
        if found := self._blank_ones_in(text):
            is_all = not is_code and not untouched.isdisjoint(e.module for e in found)
            self._hold_if(is_all, file, "is not a .py file or a notebook")
            self._report(file.label, found, "is not in the module's own file")
        return not found and bool(_HEADER.search(text))

    def _hold_if(self, condition: bool, file: File, why: str) -> None:
        if condition:
            raise Unreadable(
                f"{file.label} may hold the work, but it {why}. Hand in the .py files or notebooks "
                "themselves, or a zip of them."
            )

    def _report(self, place: str, found: dict[Exercise, int], why: str) -> None:
        if names := ", ".join(dict.fromkeys(exercise.definition for exercise in found)):
            self.tell(f"{place} has code for {names} that was not tested, since it {why}.")

    def _blank_ones_in(self, text: str) -> dict[Exercise, int]:
        """Find the blank exercises that have code somewhere in a text, each with its line."""
        headers = defaultdict(list)
        for header in _HEADER.finditer(text) if self._blank else []:
            headers[header[2]].append(header)
        found = {}
        for exercise in self._blank:
            for header in headers[exercise.definition][:_MOST_TRIED]:
                if _is_written(header, exercise):
                    found[exercise] = text.count("\n", 0, header.start()) + 1
        return found


def _is_written(header: re.Match[str], exercise: Exercise) -> bool:
    """Whether the definition that starts at a header is more than a stub."""
    statements = split("\n".join(_lines_under(header))).statements
    is_method = header.string.startswith("self", header.end())
    return bool(statements) and not is_method and not is_untouched(statements[0], exercise)


def _lines_under(header: re.Match[str]) -> Iterator[str]:
    margin = header[1]
    first, *rest = header.string[header.start() : header.start() + 50_000].split("\n")
    yield first[len(margin) :]
    for line in rest:
        if not line.startswith(margin) and line.strip(" \t#>+"):
            return
        if margin and re.match(r"[^\s)#]", line[len(margin) :]):
            return
        if re.match(r"(def|class) |@|```", line):
            return
        yield line[len(margin) :]


def _code(node: Definition, source: Source) -> list[str]:
    lines = map(source.line, lines_of(node))
    return [line for line in lines if line and not line.startswith("#")]


def _extends_another(node: Definition) -> bool:
    kinds = ("setter", "getter", "deleter", "register", "overload")
    names = (part for decorator in node.decorator_list for part in ast.walk(decorator))
    return any(getattr(name, "attr", getattr(name, "id", "")) in kinds for name in names)


def _why_not_opened(file: File) -> str:
    try:
        if is_archive(file.path.name):
            file.read()
    except Unreadable as error:
        return f" ({str(error).rstrip('.')})"
    return ""


def _is_packed(file: File) -> bool:
    return is_archive(file.path.name) or file.path.suffix.lower() in _PACKED


def _is_routine(file: File) -> bool:
    """Whether a file is data, a record of the hand-in, or one that every repository has."""
    name = file.path.name
    is_ours = row_for(name).who not in (Who.NOBODY, Who.SECRET) and name != "README.md"
    return is_ours or name in _RECORDS or file.path.suffix.lower() in _DATA
