"""Grading what has changed since the last run, and recording the class as it was found."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook, Held
from autograder.classroom.gradebook.records import Entry, Run
from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.entries import new_entry, read_entry, with_faults
from autograder.classroom.hand_ins.matching import Match
from autograder.classroom.marking.answers import Cutter
from autograder.course import Course, Exercise
from autograder.course.key import digest, fingerprint
from autograder.errors import InputError
from autograder.source.source import Submission
from autograder.text import printable

if TYPE_CHECKING:
    from autograder.classroom.grading.graders import Graders


def assignment_for(course: Course, submissions: Path) -> str:
    """The assignment whose settings name this folder or zip, if any."""
    names = [
        name
        for name, assignment in course.settings.assignments.items()
        if assignment.submissions
        and (course.root / assignment.submissions).resolve() == submissions.resolve()
    ]
    if len(names) > 1:
        raise InputError(f"{submissions} serves {' and '.join(names)}: choose with --assignment.")
    return names[0] if names else ""


@dataclass
class ClassRun:
    """One `class grade`. Its processes start only when there is something to test."""

    course: Course
    assignment: str
    exercises: Sequence[Exercise]
    narrowed: bool
    guards: tuple[str, ...]
    jobs: int | None = None
    scheduler: str | None = None
    # The folder that keeps each module's results, so that only what has changed is tested again.
    reuse: Path | None = None
    force: bool = False
    # Called as each student is dealt with.
    advance: Callable[[], None] = lambda: None
    graded: int = 0
    # Why the grader failed, by the key that the result would have had.
    faults: dict[str, str] = field(default_factory=dict)
    _graders: "Graders | None" = None
    _stack: ExitStack = field(default_factory=ExitStack)

    def close(self) -> None:
        self._stack.close()

    def start(self, class_size: int) -> "Graders":
        """Raises unless the sandbox is sound."""
        if self._graders is None:
            self._graders = self._stack.enter_context(closing(self._choose(class_size)))
            self._graders.start()
        return self._graders

    def _choose(self, class_size: int) -> "Graders":
        # An unchanged class never gets here, and so never pays for these imports.
        from autograder.classroom.grading.graders import Graders
        from autograder.judge.pool import Pool, Setup, core_count

        setup = Setup(self.course.root, self.course.settings, self.guards, self.reuse)
        if self.scheduler:
            try:
                from autograder.classroom.grading.cluster import Cluster, ClusterGraders
            except ImportError:
                raise InputError("--scheduler needs this package's `dask` extra.") from None
            return ClusterGraders(Cluster(setup, self.exercises, self.scheduler), self.exercises)
        modules = len({exercise.module for exercise in self.exercises})
        size = min(self.jobs or core_count(), max(class_size, modules))
        return Graders(Pool(setup, size), self.exercises)

    def run(self, download: Download, matches: list[Match], book: Gradebook) -> Run:
        context = fingerprint(self.course, self.exercises, self.guards)
        cutter = Cutter(self.course, self.exercises, book)
        entries: list[Entry] = []
        work_of: dict[str, str] = {}
        keys: dict[str, str] = {}

        def changed() -> Iterator[tuple[str, Submission]]:
            for match in matches:
                entry, submission = self._read(download, match, context, cutter)
                if submission and (inputs := entry.result):
                    keys.setdefault(inputs, book.key_for(inputs, again=self.force))
                    entry = replace(entry, result=keys[inputs])
                entries.append(entry)
                key = entry.result or ""
                if submission and entry.work and key not in work_of and not book.has_result(key):
                    work_of[key] = entry.work
                    yield key, submission
                else:
                    self.advance()

        work = changed()
        if first := next(work, None):
            for key, submission, outcome in self.start(len(matches)).grade(chain([first], work)):
                if isinstance(outcome, Held) and outcome.state == "fault":
                    self.faults[key] = printable(outcome.reason)
                else:
                    files = {source.file: source.text for source in submission.sources.values()}
                    book.add_result(key, outcome, work_of[key], files)
                    self.graded += 1
                self.advance()
        self.close()
        points = {e.id: e.points for e in self.exercises}
        run = Run(self.assignment, points, entries, self._targets(), self.narrowed)
        if self.faults:
            return with_faults(run, self.faults, book.latest(Run, run.key))
        return run

    def _targets(self) -> tuple[str, ...]:
        chosen = {exercise.id for exercise in self.exercises}
        cut = {e.module for e in self.course.exercises.values() if e.id not in chosen}
        return tuple(dict.fromkeys(e.id if e.module in cut else e.module for e in self.exercises))

    def _read(
        self, download: Download, match: Match, context: str, cutter: Cutter
    ) -> tuple[Entry, Submission | None]:
        try:
            entry, submission = read_entry(self.course, self.exercises, download, match, cutter)
        except Exception as error:  # one submission must not stop the class
            entry = new_entry(match)
            self.faults[entry.id] = printable(repr(error), 300)
            return replace(entry, result=entry.id), None
        if submission is None:
            return entry, None
        work = digest([submission])
        return replace(entry, work=work, result=digest([context, work])), submission
