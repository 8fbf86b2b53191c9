"""A submission that is ready for testing: its source is read, and workers can be made for it."""

import math
from collections.abc import Collection

from autograder.course import Course, Exercise, files
from autograder.course.contract import read_text
from autograder.feedback.explain import Failure
from autograder.judge.reference import for_a_worker
from autograder.judge.review import Review, review
from autograder.sandbox.host.client import Worker
from autograder.sandbox.host.launch import Launcher
from autograder.sandbox.host.remote import Answerer, Remote
from autograder.source.program import Program
from autograder.source.source import Source, Submission
from autograder.text import printable


class Work:
    def __init__(self, course: Course, submission: Submission) -> None:
        self.course = course
        self.sources = {name: _runnable(course, name, s) for name, s in submission.sources.items()}
        self.program = Program(self.sources, course.modules)
        self._reviews: dict[str, Review] = {}

    def review(self, exercise: Exercise) -> Review:
        if exercise.id not in self._reviews:
            self._reviews[exercise.id] = review(self.program, exercise, self.course)
        return self._reviews[exercise.id]

    def remote(
        self,
        launcher: Launcher,
        module: str,
        replaced: Collection[Exercise] = (),
        answer: Answerer | None = None,
        deadline: float = math.inf,
        compiled: dict[tuple[str, ...], bytes] | None = None,
    ) -> Remote:
        """Make a `Remote` for a module, in which the `replaced` exercises call `answer`."""
        course = self.course
        # Modules imported inside functions are loaded up front too, where a hang can be skipped.
        needed = [m for e in course.modules[module].exercises for m in self.review(e).modules]
        modules = list(dict.fromkeys([module, *needed]))
        stand_ins = {e.id: course.contracts[e.module].parameters.get(e.name) for e in replaced}
        worker = Worker(launcher, course, self.sources, modules, stand_ins, deadline, compiled)
        return Remote(worker, course.contracts[module], answer)

    def obstacle(self, exercise: Exercise, replaced: Collection[Exercise] = ()) -> Failure | None:
        """Say why the exercise's tests need not run at all, if so."""
        found = self.review(exercise)
        if found.breach and replaced:
            found = review(self.program, exercise, self.course, replaced)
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


def _runnable(course: Course, name: str, source: Source) -> Source:
    """Prepare the course's own solution for a worker, when that is what is being graded."""
    if "autograder" not in source.text:
        return source
    is_solution = source.text.strip() == read_text(course.root, files.SOLUTION, name).strip()
    return for_a_worker(source) if is_solution else source
