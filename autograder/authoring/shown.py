"""Listing the values that students can see, so that `upgrade` can name those that it hides."""

import ast
from contextlib import suppress

from autograder.advice.recordings import read_recordings
from autograder.course import Course, files
from autograder.course.contract import read_text
from autograder.source.references import references_in


def shown_values(course: Course, module: str) -> set[str]:
    """Name the variables in a module's stub, and the exercises that have drawn probes, on disk."""
    found: set[str] = set()
    with suppress(SyntaxError):
        for statement in ast.parse(read_text(course.root, files.STUB, module)).body:
            if isinstance(statement, ast.Assign | ast.AnnAssign):
                found.update(f"{module}.{name}" for name in references_in(statement).binds)
    if recorded := read_recordings(course.recording(module)):
        drawn = (name for name, recording in recorded.exercises.items() if recording.inputs)
        found.update(f"the probes of {module}.{name}" for name in drawn)
    return found
