"""Submissions made from a course's own files: its solutions, mistakes and alternatives."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.course import Course, Exercise
from autograder.errors import GraderFault
from autograder.intake.reader import read_submission
from autograder.judge.reference import for_a_worker, solution_sources
from autograder.source.source import Source, Submission
from autograder.text import decode


@dataclass(frozen=True)
class KnownMistake:
    exercise: Exercise
    name: str
    advice: str
    # Appended to the solution, this replaces the exercise.
    code: str

    @property
    def id(self) -> str:
        return f"{self.exercise.name}.{self.name}"


def solutions(course: Course) -> Submission:
    return Submission({name: for_a_worker(s) for name, s in solution_sources(course).items()})


def with_text(base: Submission, module: str, text: str) -> Submission:
    return Submission({**base.sources, module: Source(f"{module}.py", text)})


def with_added(base: Submission, module: str, code: str) -> Submission:
    return with_text(base, module, f"{base.sources[module].text}\n\n{code}\n")


def mistakes(course: Course, module: str) -> list[KnownMistake]:
    """Read a module's known mistakes from tests/mistakes/."""
    path = course.mistakes(module)
    try:
        tree = ast.parse(decode(path.read_bytes()) if path.is_file() else "")
    except SyntaxError as error:
        raise GraderFault(f"{path}, line {error.lineno}: {error.msg}") from None
    shared, labelled = [], []
    for statement in tree.body:
        match statement:
            case ast.FunctionDef(decorator_list=labels) | ast.ClassDef(decorator_list=labels) if (
                label := _label(labels)
            ):
                statement.decorator_list = []
                labelled.append((label, statement))
            case ast.ImportFrom(module=origin) if origin in (
                "autograder.testing",
                f"solutions.{module}",
            ):
                pass
            case _:
                shared.append(ast.unparse(statement))
    found = []
    for label, definition in labelled:
        exercise = course.exercises.get(f"{module}.{label}")
        advice = " ".join((ast.get_docstring(definition) or "").split())
        if exercise is None or not advice:
            raise GraderFault(
                f"{path}, line {definition.lineno}: give this mistake the name of an exercise "
                f"of {module}, and its advice as a docstring."
            )
        replacement = f"{exercise.definition} = {definition.name}"
        code = "\n".join([*shared, ast.unparse(definition), replacement])
        found.append(KnownMistake(exercise, definition.name, advice, code))
    return found


def _label(decorators: list[ast.expr]) -> str | None:
    match decorators:
        case [ast.Call(func=ast.Name(id="mistake"), args=[ast.Constant(str(label))])]:
            return label
    return None


def alternatives(course: Course) -> Iterator[tuple[str, Submission]]:
    """Yield each folder of other right answers in tests/alternatives/, with its name."""
    for folder in sorted((course.root / "tests" / "alternatives").glob("*/")):
        if any((folder / f"{module}.py").is_file() for module in course.modules):
            yield folder.name, read_submission(folder, course)


def constants(exercise: Exercise) -> Iterator[tuple[str, str]]:
    """Yield a description and the code of each answer that does no work."""
    name = exercise.definition
    targets = [f"{name}.{member}" for member in exercise.members] or [name]
    bodies = {f"always returns {value}": f"return {value}" for value in ("None", 0.0, 1, [0, 0])}
    bodies["always raises ValueError"] = "raise ValueError"
    bodies["returns its first argument"] = "return args[0]"
    for description, body in bodies.items():
        assignments = "\n".join(f"{target} = _lazy" for target in targets)
        yield description, f"def _lazy(*args, **kwargs): {body}\n{assignments}"
