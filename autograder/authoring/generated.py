"""The committed files that are generated from others: stubs and recordings."""

import ast
from collections.abc import Iterator

from autograder.advice.judge import AdvisingJudge
from autograder.advice.observations import same
from autograder.advice.recordings import FORMAT, Observation, Recorded, Recording, Recordings
from autograder.authoring import variants
from autograder.authoring.contents import blank_stub
from autograder.course import Course, Exercise, Module, files
from autograder.course.contract import read_text
from autograder.errors import InputError
from autograder.source.program import Program
from autograder.source.source import Source


def check_stub(course: Course, module: Module, fix: bool) -> Iterator[str]:
    """Complain of a stale stub, or write it again. One that is filled in is left alone."""
    path, stub = course.stub(module.name), blank_stub(course, module.name)
    # Starter code that the solution no longer has is told from somebody's work only by this copy.
    copy = f"stubs/{path.name}"
    current, last = (read_text(p.parent, p.name, "") for p in (path, course.state / copy))
    if current not in (stub, last) and is_filled_in(current, stub, module):
        return
    if current != stub and path.exists() and not fix:
        yield f"exercises/{path.name} is out of step with its solution: run `verify --fix`."
        return
    if current != stub:
        files.write_files(path.parent, {path.name: stub.encode()})
    if last != stub:
        files.write_files(course.state, {copy: stub.encode()})


def is_filled_in(current: str, stub: str, module: Module) -> bool:
    """Whether somebody has begun to work in a stub."""
    program = Program({module.name: Source("", current)})
    if any(map(program.started, module.exercises)):
        return True
    try:
        return bool(_working_functions(current) - _working_functions(stub))
    except SyntaxError:
        return True


def _working_functions(text: str) -> set[str]:
    """Name the functions that have code in them, such as a helper that a student began with."""
    return {
        node.name
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef) and "NotImplementedError" not in ast.unparse(node)
    }


def check_recordings(judge: AdvisingJudge, module: Module, fix: bool) -> Iterator[str]:
    """Complain of a recording that is out of step with the mistakes, or write it again."""
    course = judge.course
    for exercise in module.exercises if course.probes(module.name).is_file() else ():
        for private in judge.probes.private_reads(exercise):
            raise InputError(
                f"The probes of {exercise.id} read {private}, and students get what probes give. "
                "Use only public values in them."
            )
    right = variants.solutions(course)
    mistakes = variants.mistakes(course, module.name)

    def observe(code: str, exercise: Exercise) -> list[Observation]:
        return judge.observe(variants.with_added(right, module.name, code), exercise)

    fresh = {}
    for exercise in module.exercises:
        wrong = [
            Recorded(m.advice, observe(m.code, exercise))
            for m in mistakes
            if m.exercise == exercise
        ]
        fresh[exercise.name] = Recording(
            observe("", exercise), wrong, judge.probes.inputs(exercise)
        )
    path = course.recording(module.name)
    if all(_in_step(judge.probes.stored(e), fresh[e.name]) for e in module.exercises) or not (
        path.exists() or any(recording.right for recording in fresh.values())
    ):
        return
    judge.probes.recordings[module.name] = recordings = Recordings(FORMAT, fresh)
    if fix or not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(recordings.to_text(), encoding="utf-8", newline="\n")
    else:
        yield f"course/recordings/{path.name} is out of step with its mistakes: run `verify --fix`."


def _in_step(stored: Recording | None, fresh: Recording) -> bool:
    def alike(old: list[Observation], new: list[Observation]) -> bool:
        return all(map(same, old, new, fresh.right))

    return (
        stored is not None
        and [m.advice for m in stored.mistakes] == [m.advice for m in fresh.mistakes]
        and alike(stored.right, fresh.right)
        and all(alike(old.seen, new.seen) for old, new in zip(stored.mistakes, fresh.mistakes))
    )
