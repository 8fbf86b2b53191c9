"""Where jobs run: in this process, or in a pool of processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from typing import Any

from autograder.classroom import jobs
from autograder.classroom.gradebook import Held
from autograder.course import Course, Exercise
from autograder.result import Result
from autograder.submission.source import Submission
from autograder.text import decode

Work = Iterable[tuple[str, Submission]]
Outcomes = Iterator[tuple[str, Submission, Result | Held]]


class Graders:
    """Runs each job at once, in this process."""

    size = 1
    # What a job raises when its process was ended under it.
    lost: tuple[type[Exception], ...] = ()

    def __init__(self, setup: jobs.Setup, exercises: Sequence[Exercise]) -> None:
        self.setup = setup
        self.exercises = exercises
        course = Course(setup.root, setup.settings)
        stubs = {exercise.module: course.stub(exercise.module) for exercise in exercises}
        self._undrawn = {m: decode(p.read_bytes()) if p.exists() else "" for m, p in stubs.items()}

    def submit(self, job: Callable[..., Any], *arguments: object) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(job(self.setup, *arguments))
        return future

    def close(self) -> None:
        jobs.close()

    def start(self) -> None:
        """Start every process, and prove its sandbox."""
        self._prepare([[]] * self.size)

    def draw_for(self, submission: Submission) -> None:
        """A module's cases are drawn by one process, once somebody has worked on it."""
        texts = {name: source.text for name, source in submission.sources.items()}
        begun = [name for name, stub in self._undrawn.items() if texts.get(name, stub) != stub]
        self._prepare([[e.id for e in self.exercises if e.module == name] for name in begun])
        for name in begun:
            del self._undrawn[name]

    def _prepare(self, groups: list[list[str]]) -> None:
        # A lost process costs nothing here: a judge prepares whatever it finds that it needs.
        for future in [self.submit(jobs.prepare, ids) for ids in groups]:
            with suppress(*self.lost):
                future.result()

    def grade(self, work: Work) -> Outcomes:
        """Only a few submissions are read ahead, so that memory does not grow with the class."""
        ids = [exercise.id for exercise in self.exercises]
        work = iter(work)
        running: dict[Future[Any], tuple[str, Submission]] = {}
        suspects: list[tuple[str, Submission]] = []
        while True:
            for key, submission in islice(work, 3 * self.size - 2 - len(running)):
                self.draw_for(submission)
                running[self.submit(jobs.grade, ids, submission)] = key, submission
            if not running:
                break
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                key, submission = running.pop(future)
                try:
                    yield key, submission, future.result()
                except self.lost:
                    suspects.append((key, submission))
        # A process that dies takes other jobs with it, so each gets a second try by itself.
        for key, submission in suspects:
            try:
                outcome = self.submit(jobs.grade, ids, submission).result()
            except self.lost:
                outcome = Held("fault", "The process that graded it ended unexpectedly.")
            yield key, submission, outcome


class Pool(Graders):
    lost = (BrokenExecutor,)

    def __init__(self, setup: jobs.Setup, exercises: Sequence[Exercise], size: int) -> None:
        super().__init__(setup, exercises)
        self.size = size
        self._pool = self._open()

    def _open(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self.size, multiprocessing.get_context("spawn"), _follow_parent)

    def submit(self, job: Callable[..., Any], *arguments: object) -> Future[Any]:
        try:
            return self._pool.submit(job, self.setup, *arguments)
        except BrokenExecutor:
            self._pool.shutdown()
            self._pool = self._open()
            return self._pool.submit(job, self.setup, *arguments)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def _follow_parent() -> None:
    """End with the parent, however it ends. The zygote then sees its socket close, and ends too."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
