"""Grading what has changed since the last run, and recording the class as it was found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook, Held
from autograder.classroom.gradebook.records import Entry, Run
from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.entries import new_entry, with_fault
from autograder.classroom.hand_ins.matching import Match
from autograder.classroom.hand_ins.reading import HandInReader
from autograder.classroom.marks.derive import find_assignment
from autograder.course import Course, Exercise
from autograder.course.key import Keys, digest
from autograder.errors import InputError
from autograder.progress import progress
from autograder.source.source import Submission
from autograder.text import printable

if TYPE_CHECKING:
    from autograder.classroom.grading.graders import Graders


def assignment_for(course: Course, submissions: Path) -> str:
    """Return the assignment whose settings name this folder or zip, if any."""
    names = [
        name
        for name, assignment in course.settings.assignments.items()
        if assignment.submissions
        and (course.root / assignment.submissions).resolve() == submissions.resolve()
    ]
    if len(names) > 1:
        raise InputError(f"{submissions} serves {' and '.join(names)}: choose with --assignment.")
    return names[0] if names else ""


def submissions_for(course: Course, assignment: str) -> Path:
    """Return the folder or zip that an assignment's settings name."""
    if path := find_assignment(course, assignment).submissions:
        return course.root / path
    raise InputError("Give SUBMISSIONS, or an --assignment whose settings have `submissions`.")


def targets_of(course: Course, exercises: Sequence[Exercise]) -> tuple[str, ...]:
    """Name some exercises briefly: by their module if they are all of it, and otherwise by id."""
    chosen = {exercise.id for exercise in exercises}
    cut = {e.module for e in course.exercises.values() if e.id not in chosen}
    return tuple(dict.fromkeys(e.id if e.module in cut else e.module for e in exercises))


@dataclass
class ClassRun:
    """One `class grade`. Its processes start only when there is something to test."""

    course: Course
    # The run, without its points and its students.
    planned: Run
    exercises: Sequence[Exercise]
    guards: tuple[str, ...]
    jobs: int | None = None
    scheduler: str | None = None
    # The folder that keeps each module's results, so that only what has changed is tested again.
    reuse: Path | None = None
    force: bool = False
    graded: int = 0
    # Why the grader failed, by student id.
    faults: dict[str, str] = field(default_factory=dict)
    _graders: "Graders | None" = None

    def close(self) -> None:
        if self._graders:
            self._graders.pool.close()
            self._graders = None

    def start(self, class_size: int) -> "Graders":
        """Start the graders, and raise unless the sandbox is sound."""
        if self._graders is None:
            with progress("Starting the sandbox"):
                self._graders = self._choose(class_size)
                self._graders.start()
        return self._graders

    def _choose(self, class_size: int) -> "Graders":
        # An unchanged class never gets here, and so never pays for these imports.
        from autograder.classroom.grading.graders import Graders
        from autograder.pool import Pool, Setup, core_count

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
        course_keys = Keys(self.course)
        context = course_keys.of_result(self.exercises, self.guards)
        reader = HandInReader(self.course, self.exercises, download, book, course_keys, self.force)
        entries: list[Entry] = []
        # The key of the result of record for each piece of work, and why any could not be tested.
        keys: dict[str, str] = {}
        failed: dict[str, str] = {}

        def changed(advance: Callable[[], None]) -> Iterator[tuple[str, Submission]]:
            for match in matches:
                entry, submission = self._read(reader, match)
                entries.append(entry)
                if submission and entry.work and entry.work not in keys:
                    keys[entry.work] = book.key_for(digest([context, entry.work]), again=self.force)
                    if not book.has_result(keys[entry.work]):
                        yield entry.work, submission
                        continue
                advance()

        with progress("Grading", len(matches)) as advance:
            untested = changed(advance)
            first = next(untested, None)
            outcomes = self.start(len(matches)).grade(chain([first], untested)) if first else ()
            for work, submission, outcome in outcomes:
                if isinstance(outcome, Held) and outcome.state == "fault":
                    failed[work] = printable(outcome.reason)
                else:
                    files = {source.file: source.text for source in submission.sources.values()}
                    book.add_result(keys[work], outcome, work, files)
                    self.graded += 1
                advance()
        self.close()
        self.faults |= {e.id: failed[e.work] for e in entries if e.work in failed}
        entries = [replace(e, result=keys[e.work]) if e.work else e for e in entries]
        points = {e.id: e.points for e in self.exercises}
        run = replace(self.planned, points=points, entries=entries)
        earlier = book.latest(Run, run.key) if self.faults else None
        before = {e.id: e for e in earlier.entries} if earlier and earlier.points == points else {}
        for n, entry in enumerate(entries):
            if reason := self.faults.get(entry.id):
                entries[n] = with_fault(entry, reason, before.get(entry.id, Entry(entry.id)))
        return run

    def _read(self, reader: HandInReader, match: Match) -> tuple[Entry, Submission | None]:
        try:
            entry, submission = reader.read(match)
        except Exception as error:  # one submission must not stop the class
            entry = new_entry(match)
            self.faults[entry.id] = printable(repr(error), 300)
            return entry, None
        return replace(entry, work=digest([submission])) if submission else entry, submission
