"""Hints, one more each time that they are asked for."""

import json
from contextlib import suppress

from autograder.course import Course, Exercise


def reveal_next(course: Course, exercise: Exercise) -> tuple[str, ...]:
    """Return the exercise's hints so far, ending with a new one if any is left."""
    path = course.state / "hints" / f"{exercise.id}.json"
    seen = 0
    with suppress(OSError, ValueError, TypeError):
        seen = max(0, int(json.loads(path.read_bytes())))
    seen = min(seen + 1, len(exercise.hints))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(seen))
    return exercise.hints[:seen]
