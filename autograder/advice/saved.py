"""Advice that a marker saved, for any later answer that does the same on the probes."""

from pathlib import Path

from msgspec import Struct

from autograder import stored
from autograder.advice.observations import same
from autograder.advice.recordings import Observation
from autograder.course import Course, Exercise, files
from autograder.course.key import digest
from autograder.feedback.behaviour import Cases, describe, rounded

FORMAT = 1


class Saved(Struct):
    advice: str
    signatures: list[str]


class SavedAdvice(Struct):
    format: int = FORMAT
    # By the exercise's name.
    exercises: dict[str, list[Saved]] = {}


def signature(seen: list[Observation], right: list[Observation], visible: list[Cases]) -> str:
    """Return a digest of what an answer does on public inputs, or "" if the probes see no fault.

    It is only a digest, so that nothing that a student's code returns or raises is ever saved.
    """
    faults = [
        None if same(one, wanted, wanted) else (one.raised, rounded(one.value), one.effects)
        for one, wanted in zip(seen, right)
    ]
    # A probe sees only the kind of an error, and one TypeError is not like another.
    error = found.symptom if (found := describe(visible)).is_telling else ""
    probes = [(wanted.raised, rounded(wanted.value)) for wanted in right]
    return digest([faults, error, probes])[:16] if any(faults) else ""


def saved_advice(course: Course, exercise: Exercise, signature: str) -> str | None:
    saved = read_saved(course.path(files.ADVICE, exercise.module)).exercises.get(exercise.name, [])
    return next((one.advice for one in saved if signature in one.signatures), None)


def read_saved(path: Path) -> SavedAdvice:
    if not path.is_file():
        return SavedAdvice()
    return stored.from_json(path.read_bytes(), SavedAdvice, FORMAT, path)
