"""Sharing a class's submissions out among the processes of a pool."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from itertools import islice

from autograder.classroom.gradebook.database import Held
from autograder.course import Exercise, files
from autograder.course.contract import read_text
from autograder.errors import AutograderError, Doubtful, NoMark
from autograder.pool import Pool, Setup, close_judge, judge_for, prepare
from autograder.progress import progress
from autograder.result import Result
from autograder.source.source import Submission

Work = Iterable[tuple[str, Submission]]
Outcomes = Iterator[tuple[str, Submission, Result | Held]]


class Graders:
    def __init__(self, pool: Pool, exercises: Sequence[Exercise]) -> None:
        self.pool = pool
        self.exercises = list(exercises)
        modules = {exercise.module for exercise in exercises}
        self._undrawn = {name: read_text(pool.setup.root, files.STUB, name) for name in modules}

    def start(self) -> None:
        """Start every process, and prove its sandbox."""
        self._prepare([[]] * self.pool.size)

    def _draw_for(self, submission: Submission) -> None:
        """Have one process draw a module's cases, once somebody has worked on it."""
        texts = {name: source.text for name, source in submission.sources.items()}
        begun = sorted(
            name for name, stub in self._undrawn.items() if texts.get(name, stub) != stub
        )
        if begun:
            with progress("Drawing the test cases"):
                self._prepare([[e for e in self.exercises if e.module == name] for name in begun])
        for name in begun:
            del self._undrawn[name]

    def _prepare(self, groups: list[list[Exercise]]) -> None:
        # A lost process costs nothing here: a judge prepares whatever it finds that it needs.
        for future in [self.pool.submit(prepare, group) for group in groups]:
            with suppress(*self.pool.lost):
                future.result()

    def grade(self, work: Work) -> Outcomes:
        """Grade in any order. Few submissions are read ahead, so that memory stays small."""
        pool, work = self.pool, iter(work)
        running: dict[Future[Result | Held], tuple[str, Submission]] = {}
        suspects: list[tuple[str, Submission]] = []
        while True:
            for key, submission in islice(work, 3 * pool.size - 2 - len(running)):
                self._draw_for(submission)
                running[pool.submit(_grade, self.exercises, submission)] = key, submission
            if not running:
                break
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                key, submission = running.pop(future)
                try:
                    yield key, submission, future.result()
                except pool.lost:
                    suspects.append((key, submission))
        # A process that dies takes other jobs with it, so each gets a second try by itself.
        for key, submission in suspects:
            try:
                outcome = pool.submit(_grade, self.exercises, submission).result()
            except pool.lost:
                outcome = Held("fault", "The process that graded it ended unexpectedly.")
            yield key, submission, outcome


def _grade(setup: Setup, exercises: list[Exercise], submission: Submission) -> Result | Held:
    try:
        result = judge_for(setup).grade(submission, exercises)
        return Held(Doubtful.state, result.why_held(), result) if result.held else result
    except NoMark as held:
        return Held(held.state, str(held))
    except Exception as error:
        close_judge()  # the next submission gets a sound judge
        return Held("fault", str(error) if isinstance(error, AutograderError) else repr(error))
