"""A student's view of a result, as Gradescope's results.json. All of it is plain text."""

from collections import Counter
from typing import Any

from autograder.errors import Doubtful, NoMark
from autograder.gradescope.plan import Visibility
from autograder.result import ExerciseResult, Result
from autograder.text import printable

# By default, Gradescope renders HTML in the overall output.
_AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")


def graded(result: Result, visibility: Visibility) -> dict[str, Any]:
    result = result.for_student()
    modules = list(dict.fromkeys(exercise.module for exercise in result.exercises))
    seen: Counter[str] = Counter()
    tests = []
    for exercise in result.exercises:
        seen[exercise.module] += 1
        number = f"{modules.index(exercise.module) + 1}.{seen[exercise.module]}"
        tests.append(_test(exercise) | {"number": number, "visibility": visibility})
    # Of two files for one module, only the student can say which was meant.
    notes = dict.fromkeys([*result.notes, *result.warnings])
    return {
        **_AS_TEXT,
        "score": result.score,
        "output": printable("\n".join(f"Note: {note}" for note in notes)),
        "visibility": visibility,
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def held(reason: NoMark) -> dict[str, Any]:
    """Give no mark. Only work that the student can put right gets the 0 that Gradescope expects."""
    report = {**_AS_TEXT, "visibility": "visible", "stdout_visibility": "hidden"}
    if isinstance(reason, Doubtful):
        return {**report, "output": str(reason), "extra_data": {"held": reason.state}}
    advice = "This 0 is not a mark. Put that right and submit again, or ask your instructor."
    output = printable(f"Not graded: the submission is {reason.state}. {reason}\n{advice}")
    return {**report, "score": 0, "output": output, "extra_data": {"held": reason.state}}


def _test(exercise: ExerciseResult) -> dict[str, Any]:
    why = f"Why: {exercise.mistake}" if exercise.mistake else ""
    parts = dict.fromkeys(filter(None, [exercise.feedback, why, exercise.working]))
    return {
        "name": exercise.id,
        "score": exercise.score,
        "max_score": exercise.max_score,
        "status": "passed" if exercise.status == "passed" else "failed",
        "output": printable("\n\n".join(parts)),
        "output_format": "text",
    }
