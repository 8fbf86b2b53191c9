"""`check`: the tests on a student's own work, rerunning only what has changed."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course, Exercise
from autograder.course.files import WORK_FOLDERS
from autograder.errors import NoMark
from autograder.intake.files import File, list_files
from autograder.intake.reader import assemble
from autograder.progress import progress
from autograder.result import Result
from autograder.source.source import Submission


def own_work(course: Course) -> Submission:
    """Read the student's exercises/ and notebooks/, naming files from the course's folder."""
    files = [
        File(folder.name / file.path, file.read)
        for folder in _work_folders(course)
        for file in list_files(folder)
    ]
    return assemble(files, course)


def _work_folders(course: Course) -> list[Path]:
    folders = [course.root / name for name in WORK_FOLDERS]
    return [folder for folder in folders if folder.is_dir()] or folders[:1]


class Checker:
    """Checks some exercises of a student's own work, once or after every save."""

    def __init__(self, judge: AdvisingJudge, exercises: Sequence[Exercise]) -> None:
        self._judge = judge
        self._exercises = exercises

    def check(self, with_bar: bool = False) -> Result:
        """Check the work. A progress bar suits a first check, which may draw the cases."""
        work, modules = own_work(self._judge.course), {e.module for e in self._exercises}
        if not with_bar:
            return self._judge.grade(work, self._exercises)
        with progress("Checking", len(modules) if len(modules) > 1 else None) as advance:
            return self._judge.grade(work, self._exercises, after_a_module=advance)

    def watch(
        self, starting: Callable[[], None] = lambda: None
    ) -> Iterator[Result | NoMark | None]:
        """Check now and after each save, calling `starting` first.

        Yields each result, or why the files cannot be read just then. In between, it yields
        None many times a second, so that the caller can attend to other things.
        """
        import watchfiles

        folders = _work_folders(self._judge.course)
        # The first tick comes once watching has begun, so that no save is missed.
        ticks = watchfiles.watch(
            *folders, step=10, rust_timeout=50, yield_on_timeout=True, raise_interrupt=False
        )
        for number, changes in enumerate(ticks):
            if changes or number == 0:
                starting()
                try:
                    yield self.check(with_bar=number == 0)
                except NoMark as problem:
                    yield problem
            else:
                yield None
