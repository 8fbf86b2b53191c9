"""`check`: the visible suites on a student's own exercises/, rerunning only what has changed."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from autograder.course import Course, Exercise
from autograder.intake.reader import read_submission
from autograder.intake.submission import Submission
from autograder.judge.grader import Judge
from autograder.result import Result


def own_work(course: Course) -> Submission:
    """The student's exercises/, with its files named as seen from the course's folder."""
    found = read_submission(course.root / "exercises", course)
    sources = {name: replace(s, file=f"exercises/{s.file}") for name, s in found.sources.items()}
    return replace(found, sources=sources)


class Checker:
    def __init__(self, judge: Judge, exercises: Sequence[Exercise]) -> None:
        self._judge = judge
        self._exercises = exercises
        self._known: dict[str, tuple[object, Result]] = {}

    def check(self) -> Result:
        work = own_work(self._judge.course)
        results = []
        for module in dict.fromkeys(exercise.module for exercise in self._exercises):
            state = _state(work, module)
            if module not in self._known or self._known[module][0] != state:
                exercises = [e for e in self._exercises if e.module == module]
                self._known[module] = state, self._judge.grade(work, exercises)
            results.append(self._known[module][1])
        notes = tuple(dict.fromkeys(note for result in results for note in result.notes))
        return Result.of([e for result in results for e in result.exercises], notes, work.warnings)

    def watch(self) -> Iterator[Result]:
        """A result now, and another after each save."""
        import watchfiles

        folder = self._judge.course.root / "exercises"
        yield self.check()
        for _ in watchfiles.watch(folder, step=15, raise_interrupt=False):
            yield self.check()


def _state(work: Submission, module: str) -> object:
    """The text of a module and of every file that it may import, however indirectly."""
    texts: dict[str, str] = {}
    pending = [module]
    while pending:
        if (name := pending.pop()) in work.sources and name not in texts:
            texts[name] = work.sources[name].text
            pending += [other for other in work.sources if other.partition(".")[0] in texts[name]]
    return texts
