"""A submission made ready for testing: its source reviewed, and a worker on call."""

from collections.abc import Iterable

from autograder.course import Course, Exercise
from autograder.feedback.explain import Failure
from autograder.sandbox.host.client import Worker
from autograder.sandbox.host.launch import Launcher
from autograder.sandbox.host.remote import Remote
from autograder.submission.program import Program
from autograder.submission.review import Review, review
from autograder.submission.source import Submission
from autograder.text import printable


class Bench:
    def __init__(self, course: Course, submission: Submission) -> None:
        self.course = course
        self.sources = submission.sources
        self.program = Program(submission.sources, course.modules)
        self._reviews: dict[str, Review] = {}

    def review(self, exercise: Exercise) -> Review:
        if exercise.id not in self._reviews:
            self._reviews[exercise.id] = review(self.program, exercise, self.course)
        return self._reviews[exercise.id]

    def remote(self, launcher: Launcher, module: str, exercises: Iterable[Exercise]) -> Remote:
        # Modules imported inside functions are loaded up front too, where a hang can be skipped.
        needed = [name for exercise in exercises for name in self.review(exercise).modules]
        modules = list(dict.fromkeys([module, *needed]))
        worker = Worker(launcher, self.course.settings.limits, self.sources, modules)
        return Remote(worker, {e.definition for e in self.course.modules[module].exercises})

    def obstacle(self, exercise: Exercise) -> Failure | None:
        """Why the exercise's tests need not run at all, if so."""
        found = self.review(exercise)
        if breach := found.breach:
            source = self.sources[breach.module]
            text = (
                f"{exercise.name} is to be written without {breach.name}, so it earns nothing "
                f"yet.\n{source.where(breach.line)}:\n  {source.line(breach.line)[:200]}"
            )
            return Failure("failed", printable(text), (breach.module, breach.line))
        if found.started:
            return None
        module = exercise.module
        if module not in self.sources:
            return Failure("not_started", f"{module}.py was not handed in.")
        source = self.sources[module]
        if self.program.defines(exercise):
            return Failure("not_started", "Not started yet.")
        text = f"{source.file} does not define {exercise.definition}. Keep the stub's name for it."
        for problem in self.program.names(module).problems:
            if exercise.definition in source.line(problem.line):
                text = f"{source.where(problem.line)}: {problem.message}"
                return Failure("error", printable(text), (module, problem.line))
        return Failure("not_started", text)
