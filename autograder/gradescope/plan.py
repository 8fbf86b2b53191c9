"""What the instructor chose when making the zip, as the zip carries it."""

from typing import Literal

from msgspec import Struct

from autograder.course import Course
from autograder.intake.plan import read_plan
from autograder.sandbox.host.preload import LARGE, Preloads

FILE = "plan.json"
# Kept for the judge and its zygotes, and besides for their copies of PyTorch or JAX.
GRADER_MB, LARGE_LIBRARY_MB = 300, 120
Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]


class BundleOptions(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    exercises: tuple[str, ...]
    visibility: Visibility
    # The container's settings on Gradescope, which cannot be read from inside it.
    minutes: float
    memory_mb: int

    def student_memory_mb(self, course: Course) -> float:
        """Return the course's limit, lowered if need be to fit in the container's memory."""
        return min(course.settings.limits.memory_mb, self.memory_mb - self.kept_mb(course))

    def kept_mb(self, course: Course) -> int:
        """Return how much of the container's memory the grader keeps for itself."""
        modules = {exercise.partition(".")[0]: "" for exercise in self.exercises}
        for name in (name for name in modules if course.modules[name].notebook):
            modules[name] = "\n".join(read_plan(course, name, hidden=True).code())
        large = Preloads(course).wanted(modules).intersection(LARGE)
        return GRADER_MB + LARGE_LIBRARY_MB * len(large)
