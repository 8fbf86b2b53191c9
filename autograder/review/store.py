"""The app's access to a gradebook: a copy to read from, and the way to change it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy

from autograder.classroom.gradebook.database import Gradebook, GradebookBusy, open_gradebook
from autograder.classroom.gradebook.decisions import check_open
from autograder.classroom.gradebook.folder import FILE
from autograder.classroom.gradebook.records import Run
from autograder.classroom.marking.log import Change, read_log
from autograder.classroom.reports.report import report
from autograder.course import Course
from autograder.errors import AutograderError, InputError
from autograder.review import conflicts, saving
from autograder.review.actions import Action
from autograder.review.rubrics import new_items
from autograder.review.snapshot import Snapshot

# The reports are written when the markers pause. A larger class needs a longer pause.
_LEAST_PAUSE_SECONDS, _STUDENTS_A_SECOND = 2, 20


class Store:
    """Holds the app's current snapshot, and writes markers' changes to the gradebook.

    The gradebook is open only for a moment at a time, so that a regrade can run meanwhile.

    Reading never waits for it. `now` is replaced whole, and never changed.
    """

    def __init__(self, course: Course, book: Gradebook, run: Run, marker: str, names: bool) -> None:
        self.out, self.marker, self.names = book.folder, marker, names
        self.now = Snapshot(course, book, run, names)
        # Why the reports could not be written, and whether they lag behind the log.
        self.problem, self.unwritten = "", False
        self._changed = time.monotonic()
        self._turn = threading.Lock()
        self._stamp = self._readings = 0
        self._last_rows: dict[str, int] = {}
        self._take_rubrics(book)

    @property
    def revision(self) -> str:
        """It changes whenever a page might."""
        return f"{self._readings} {len(self.now.state.rows)}"

    def change(self, marker: str, window: str, seen: int, action: Action) -> str:
        """Log an action, and say what it did. It is on the disk when this returns."""
        with self._turn, self._open() as book:
            check_open(book, self.now.run.assignment)
            if not (edits := tuple(action.edits(self.now, window))):
                return "Nothing was changed."
            conflicts.check_seen(self.now, edits, seen, window)
            advice = saving.update_saved_advice(self.now, edits)
            self.add(book, Change(marker, edits, window))
            return self.now.say(self.now.state.rows[-1].id) + advice

    def refresh(self) -> None:
        """Take in what other programs have written, unless one has the gradebook now."""
        if (self.out / FILE).stat().st_mtime_ns != self._stamp and self._turn.acquire(False):
            try:
                with suppress(GradebookBusy), self._open(wait=False):
                    pass
            finally:
                self._turn.release()

    def write_reports(self) -> None:
        with self._turn:
            try:
                with self._open() as book:
                    course = Course.find(self.now.course.root)
                    report(course, book, self.now.run, self.out, None)
                self.problem, self.unwritten = "", False
            except (AutograderError, OSError) as error:
                self.problem, self._changed = str(error), time.monotonic()

    def keep_up_to_date(self, stop: threading.Event) -> None:
        """Keep the copy and the reports up to date, until told to stop."""
        while not stop.wait(0.5):
            pause = max(_LEAST_PAUSE_SECONDS, len(self.now.teams) / _STUDENTS_A_SECOND)
            if self.unwritten and time.monotonic() - self._changed > pause:
                self.write_reports()
            try:
                self.refresh()
            except (AutograderError, OSError) as error:
                self.problem = str(error)

    @contextmanager
    def _open(self, wait: bool = True) -> Iterator[Gradebook]:
        if not (self.out / FILE).is_file():
            raise InputError(f"{self.out / FILE} has gone. Put it back, and try again.")
        with open_gradebook(self.out, wait) as book:
            if book.last_rows() != self._last_rows:
                self._read_new_rows(book)
            yield book
            self._last_rows = book.last_rows()
            self._stamp = (self.out / FILE).stat().st_mtime_ns

    def _read_new_rows(self, book: Gradebook) -> None:
        """Read what other programs have added."""
        if (run := book.latest(Run, self.now.run.key)) is None:
            raise InputError("The assignment was renamed. Start `class review` again.")
        if run != self.now.run:
            self.now = Snapshot(Course.find(self.now.course.root), book, run, self.names)
            self._take_rubrics(book)
        else:
            now = copy(self.now)
            now.read_decisions(book)
            self.now = now
            self._read_log(book)
        self._readings += 1

    def _take_rubrics(self, book: Gradebook) -> None:
        items = new_items(self.now.course, self.now.questions, self.now.state)
        with suppress(InputError):  # a final assignment can still be read
            check_open(book, self.now.run.assignment)
            self.add(book, Change(self.marker, tuple(items)))

    def add(self, book: Gradebook, change: Change) -> None:
        if change.edits:
            book.add(self.now.run.ledger, change)
            self._read_log(book)
            self.unwritten, self._changed = True, time.monotonic()

    def _read_log(self, book: Gradebook) -> None:
        known = self.now.state.rows
        if fresh := read_log(book, self.now.run, after=known[-1].id if known else 0):
            now = copy(self.now)
            now.state = now.state.then(fresh)
            self.now = now
