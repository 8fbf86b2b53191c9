"""Finding exercises on which most of a class agrees against the solution. It decides no mark."""

import json
from collections import defaultdict
from contextlib import suppress

from autograder.classroom.reports.excerpts import split_advice
from autograder.course import Course
from autograder.result import ExerciseResult, Result

_LEAST = 3


def find_agreements(course: Course, results: dict[str, Result]) -> dict[str, tuple[list[str], int]]:
    """Return, by exercise, the students who fail it alike, and how many began it."""
    begun: dict[str, dict[str, ExerciseResult]] = defaultdict(dict)
    for student, result in results.items():
        for exercise in (e for e in result.exercises if e.status != "not_started"):
            begun[exercise.id][student] = exercise
    found = {}
    for id, answers in begun.items():
        alike = defaultdict(list)
        for student, answer in answers.items():
            # A failure that tells its own cause, such as a NameError, is no doubt on the solution.
            if (how := answer.behaviour) and how.wrong and not how.is_telling:
                alike[how.symptom, how.pattern, how.outputs].append(student)
        most = max(alike.values(), key=len, default=[])
        is_most = len(most) >= max(_LEAST, len(results) / 4) and 2 * len(most) > len(answers)
        if is_most and not _is_catalogued(course, answers[most[0]]):
            found[id] = most, len(answers)
    return found


def _is_catalogued(course: Course, answer: ExerciseResult) -> bool:
    """Return whether the course's own list of mistakes has this one."""
    mistakes = []
    with suppress(OSError, ValueError, KeyError):  # `read_recordings` would load NumPy
        recordings = json.loads(course.recording(answer.module).read_bytes())["exercises"]
        mistakes = recordings[answer.id.partition(".")[2]]["mistakes"]
    return split_advice(answer.mistake or "")[0] in (mistake["advice"] for mistake in mistakes)
