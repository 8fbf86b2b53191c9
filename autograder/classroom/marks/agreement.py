"""Finding exercises on which most of a class agrees against the solution. It decides no mark."""

from collections import defaultdict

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
    from autograder.advice.recordings import read_recordings  # which loads NumPy

    recorded = read_recordings(course.recording(answer.module))
    recording = recorded.exercises.get(answer.id.partition(".")[2]) if recorded else None
    advice = split_advice(answer.mistake or "")[0]
    return recording is not None and any(mistake.advice == advice for mistake in recording.mistakes)
