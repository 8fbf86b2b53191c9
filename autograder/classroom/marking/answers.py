"""Cutting a hand-in into its answers, one for each exercise and question, and storing them."""

import ast
import inspect
import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import dropwhile, groupby
from operator import itemgetter
from urllib.parse import unquote

import msgspec

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.marking.documents import Document, DocumentReader
from autograder.classroom.marking.effects import Effects
from autograder.classroom.marking.parts import (
    ALL,
    STRAY,
    Answer,
    AnswerPart,
    version,
    without_spaces,
)
from autograder.classroom.marking.tokens import letters, tokens
from autograder.course import Course, Exercise
from autograder.course.key import digest
from autograder.intake.files import File
from autograder.intake.placing import given_code
from autograder.source.blocks import split
from autograder.source.definitions import lines_of
from autograder.source.program import ImportedName, Names, Program
from autograder.source.references import references_in
from autograder.source.source import Source, Submission

# A file, and the number of a line in it.
_Place = tuple[str, int]
_QUOTED = re.compile(r"""\w+ *= *[rR]?("{3}|'{3}|"|')((?:(?!\1).)*)\1""", re.DOTALL)


class AnswerStore:
    """Stores the answers of each hand-in, unless the gradebook has them already."""

    def __init__(self, course: Course, exercises: Sequence[Exercise], book: Gradebook) -> None:
        self._course, self._exercises, self._book = course, exercises, book
        modules = dict.fromkeys(exercise.module for exercise in exercises)
        self._questions = {m: found for m in modules if (found := course.modules[m].questions)}
        self._stubs = {module: stub(course, module) for module in modules}
        self._context = digest([version(), exercises, self._questions, self._stubs])
        self._reader = DocumentReader(course, self._questions, book)

    def keep(self, submission: Submission, files: list[File]) -> str:
        """Return the key under which the answers are stored."""
        handed_in = self._reader.read(files, submission) if self._questions else []
        key = digest([self._context, submission, handed_in])
        if self._book.kept(key) is None:
            program = Program(submission.sources, self._course.modules)
            answers = exercise_answers(program, self._exercises, self._course)
            code = _places(part for answer in answers.values() for part in answer.parts)
            for module in self._questions:
                own = [d for d in handed_in if not d.modules or module in d.modules]
                answers |= self._question_answers(program, module, own, code)
            self._book.keep(key, msgspec.json.encode(answers).decode())
        return key

    def _question_answers(
        self, program: Program, module: str, documents: list[Document], code: set[_Place]
    ) -> dict[str, Answer]:
        """Return a module's answers, and the rest of the work. `code` is its exercises' lines."""
        questions, given = self._questions[module], self._stubs[module]
        named = _places(
            _code(program.sources[module], statement)
            for name, question in questions.items()
            for definition in (name, *question.code)
            for statement in _bindings(program, module, definition)
        )
        sources = [
            AnswerPart(source.text.rstrip(), source.file)
            for name, source in program.sources.items()
            if not source.cells and (name == module or name not in self._course.modules)
        ]
        unfiled = [document.part for document in documents if not document.questions] + sources
        fixed = _fixed_cells(program.sources.get(module))
        known = {without_spaces(line) for line in given.text.split("\n")} - {""}
        stray = _without(unfiled, named | code, known)
        answers = {
            STRAY.format(module): Answer(stray),
            ALL.format(module): Answer([*(document.part for document in documents), *sources]),
        }
        for name, question in questions.items():
            id = f"{module}.{name}"
            parts = written(program, given, module, [name])
            parts += _without([d.part for d in documents if id in d.questions], named)
            parts += _named(program, module, question.code)
            if text := " ".join(part.text or part.attachment for part in parts).strip():
                parts += [part for part in stray if part.name and part.name in unquote(text)]
                # "See the scan" may mean any file, so a new one makes this a new answer.
                answers[id] = Answer.of(parts, also=(part for part in stray if part.name))
            else:
                # It may be anywhere, even in a comment in the code of an exercise.
                plain = _places(unfiled, lambda line: "#" not in line) & code
                parts = _without(unfiled, named | plain, known)
                # What is shown of a test cell changes when the course's is mended, so the key
                # goes by all that the student has in it.
                key = Answer.of(_without(parts, _places(fixed)), also=fixed).key
                answers[id] = Answer(parts, key, whole=True)
        return answers


def _fixed_cells(source: Source | None) -> list[AnswerPart]:
    """Return a student's copies of the cells that the course's own replace, such as tests."""
    if source is None:
        return []
    return [
        AnswerPart(cell.text, source.file, source.cells[cell.number - 1])
        for cell in source.notebook
        if cell.is_code and cell.given is not None and 0 < cell.number <= len(source.cells)
    ]


def _places(
    parts: Iterable[AnswerPart], counts: Callable[[str], bool] = lambda _: True
) -> set[_Place]:
    return {
        (part.file, number)
        for part in parts
        for number, line in enumerate(part.text.split("\n"), part.line)
        if counts(line)
    }


def _without(
    parts: list[AnswerPart], places: set[_Place], known: Collection[str] = ()
) -> list[AnswerPart]:
    """Return the parts, less the code at these places and any line of it that is `known`."""
    left = []
    for part in parts:
        if not part.file:
            left.append(part)
            continue
        lines = [
            ((part.file, number) in places or without_spaces(line) in known, number, line)
            for number, line in enumerate(part.text.split("\n"), part.line)
        ]
        for is_out, run in groupby(lines, itemgetter(0)):
            kept = list(dropwhile(lambda line: not line[2].strip(), run))
            if kept and not is_out:
                text = "\n".join(line for _, _, line in kept).rstrip()
                left.append(AnswerPart(text, part.file, kept[0][1]))
    return left


def stub(course: Course, module: str) -> Source:
    """Return the stub as students got it, since the one in exercises/ may be filled in."""
    if course.modules[module].notebook:
        return given_code(course, module)
    return Source(module, course.contracts[module].text)


def written(program: Program, given: Source, module: str, names: Sequence[str]) -> list[AnswerPart]:
    """Return the student's definitions of these names, except those that are still as `given`."""
    blank = {without_spaces(part.text) for part in _named(Program({module: given}), module, names)}
    return [
        part for part in _named(program, module, names) if without_spaces(part.text) not in blank
    ]


def stub_letters(course: Course, ids: Collection[str]) -> dict[str, str]:
    """Return, for each of these exercises, all the code that its module's stub gives."""
    exercises = [exercise for exercise in course.exercises.values() if exercise.id in ids]
    given = {}
    for module in {exercise.module for exercise in exercises}:
        source = stub(course, module)
        fixed = fixed_names(Program({module: source}), module, course)
        statements = split(source.text).statements
        given[module] = "".join(letters(tokens(Effects(s), fixed)) for s in statements)
    return {exercise.id: given[exercise.module] for exercise in exercises}


def exercise_answers(
    program: Program, exercises: Sequence[Exercise], course: Course
) -> dict[str, Answer]:
    """Return the code of each exercise that is defined, with the helpers that it uses."""
    answers = {}
    counted: set[ast.stmt] = set()
    fixed, effects = cache(lambda module: fixed_names(program, module, course)), cache(Effects)
    asked = {(other.module, other.definition) for other in course.exercises.values()}
    for exercise in exercises:
        if not ((is_started := program.started(exercise)) or program.defines(exercise)):
            continue
        found, run = _statements(program, exercise, asked, effects), []
        for statement, module in found.items() if is_started else ():
            if statement not in counted:  # a helper of several exercises is compared only once
                counted.add(statement)
                run += tokens(effects(statement), fixed(module))
        parts = [_code(program.sources[module], statement) for statement, module in found.items()]
        answers[exercise.id] = Answer.of(parts, letters(run))
    return answers


def fixed_names(program: Program, module: str, course: Course) -> set[str]:
    """Return the names in a module that a copier cannot change: imports and exercises."""
    bound = program.names(module).bound
    asked = course.modules[module].exercises if module in course.modules else ()
    imports = {name for name in bound if isinstance(bound[name][-1], ImportedName)}
    return imports | {exercise.definition for exercise in asked}


def _statements(
    program: Program,
    exercise: Exercise,
    asked: set[tuple[str, str]],
    effects: Callable[[ast.stmt], Effects],
) -> dict[ast.stmt, str]:
    """Return the exercise's definition, then its helpers but no other exercise, with the module."""
    if (source := program.sources[exercise.module]).notebook:
        numbers = {cell.number for cell in source.notebook if exercise.name in cell.answers}
        within = (
            s for s in source.statements if max(1, bisect_right(source.cells, s.lineno)) in numbers
        )
        return dict.fromkeys(within, exercise.module)
    found: dict[ast.stmt, str] = {}
    pending, own = deque([(exercise.module, exercise.definition)]), True
    seen = set(pending)
    while pending:
        module, name = pending.popleft()
        names, used = program.names(module), []
        for binding in names.bindings(name) or [star.then(name) for star in names.starred]:
            if isinstance(binding, ImportedName):
                used += _imported(program, binding)
                continue
            body = binding.body if own and isinstance(binding, ast.ClassDef) else []
            members = [s for s in body if getattr(s, "name", None) in exercise.members]
            for statement in members or [binding]:
                found[statement] = module
                for read in effects(statement).reads:
                    may_be_helper = (module, read) not in asked and _is_own(names, read)
                    # A parameter `x` is no use of a top-level `x`.
                    if may_be_helper and read in references_in(statement).reads:
                        used.append((module, read))
        for other in used:
            if other not in seen and other not in asked:
                seen.add(other)
                pending.append(other)
        own = False
    return found


def _is_own(names: Names, name: str) -> bool:
    """Whether a top-level name may stand for the student's own code, and not for a library's."""
    bindings = names.bindings(name) or names.starred
    return any(not isinstance(binding, ImportedName) or binding.own for binding in bindings)


def _imported(program: Program, target: ImportedName) -> list[tuple[str, str]]:
    """Return the student's own definitions that an import gives: one, or a whole file's."""
    whole, (*module, name) = ".".join(target.path), target.path or ("",)
    if target.own and whole in program.sources:
        return [(whole, name) for name in program.names(whole).bound]
    return [(".".join(module), name)] if target.own else []


def _bindings(program: Program, module: str, name: str) -> list[ast.stmt]:
    return [s for s in program.names(module).bound.get(name, []) if isinstance(s, ast.stmt)]


def _named(program: Program, module: str, names: Sequence[str]) -> Iterator[AnswerPart]:
    """Yield these top-level definitions: a string as prose, and anything else as code."""
    for name in names:
        for statement in _bindings(program, module, name):
            part = _code(program.sources[module], statement)
            match statement:
                case ast.Assign(value=ast.Constant(str())):
                    # As typed, since Python would read the \b of \beta as a backspace.
                    quoted = _QUOTED.fullmatch(part.text.strip())
                    yield AnswerPart(inspect.cleandoc(quoted[2])) if quoted else part
                case _:
                    yield part


def _code(source: Source, statement: ast.stmt) -> AnswerPart:
    """Return a statement's lines, with the indented comments that end it."""
    lines, span = source.text.split("\n"), lines_of(statement)
    start, stop = span.start - 1, span.stop - 1
    while lines[start][:1].strip() and stop < len(lines) and not lines[stop][:1].strip():
        stop += 1
    return AnswerPart("\n".join(lines[start:stop]).rstrip(), source.file, start + 1)
