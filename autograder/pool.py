"""The one pool of processes. Each process keeps one judge open for all its jobs."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from autograder.course import Course, Exercise, Settings
from autograder.result import Result
from autograder.source.source import Submission

if TYPE_CHECKING:
    from autograder.advice.judge import AdvisingJudge

T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    """What a process needs to open its judge."""

    root: Path
    settings: Settings
    guards: tuple[str, ...]
    reuse: Path | None = None


_open: dict[str, "AdvisingJudge"] = {}


def judge_for(setup: Setup) -> "AdvisingJudge":
    """Return this process's judge. The process that shares out jobs never has to import one."""
    from autograder.advice.judge import AdvisingJudge

    if repr(setup) not in _open:
        close_judge()
        course = Course(setup.root, setup.settings)
        _open[repr(setup)] = AdvisingJudge(course, setup.guards, reuse=setup.reuse)
    return _open[repr(setup)]


@atexit.register
def close_judge() -> None:
    while _open:
        _open.popitem()[1].close()


def prepare(setup: Setup, exercises: list[Exercise]) -> None:
    """Prove the sandbox, and draw the exercises' cases unless they are stored."""
    judge_for(setup).prepare(exercises)


def mark(setup: Setup, exercises: list[Exercise], submission: Submission) -> Result:
    prepare(setup, [])
    return judge_for(setup).grade(submission, exercises)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Runs jobs, which take a `Setup` first. A pool of one runs them in this process."""

    # What a job raises when its process was ended under it.
    lost: tuple[type[Exception], ...] = (BrokenExecutor,)

    def __init__(self, setup: Setup, size: int) -> None:
        self.setup = setup
        self.size = size
        self._processes = self._start() if size > 1 else None
        self._waiting: list[Future[Any]] = []

    def _start(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self.size, context, _follow_parent, gc.get_threshold())

    def submit(self, job: Callable[..., T], *arguments: object) -> Future[T]:
        if self._processes is None:
            future: Future[T] = Future()
            future.set_result(job(self.setup, *arguments))
            return future
        try:
            future = self._processes.submit(job, self.setup, *arguments)
        except BrokenExecutor:
            self._processes.shutdown()
            self._processes = self._start()
            future = self._processes.submit(job, self.setup, *arguments)
        self._waiting = [*(other for other in self._waiting if not other.done()), future]
        return future

    def for_each_module(
        self, job: Callable[..., T], exercises: Sequence[Exercise], *arguments: object
    ) -> Iterator[tuple[str, T]]:
        """Run a job on each module's exercises, and give the results in order."""
        groups = [(name, list(group)) for name, group in groupby(exercises, lambda e: e.module)]
        futures: Any = ((name, self.submit(job, group, *arguments)) for name, group in groups)
        for name, future in list(futures) if self.size > 1 else futures:
            yield name, future.result()

    def close(self) -> None:
        if self._processes:
            # Python may print a traceback if it exits while a pool is still shutting down.
            is_idle = all(future.done() for future in self._waiting)
            self._processes.shutdown(wait=is_idle, cancel_futures=True)
        close_judge()


def _follow_parent(*thresholds: int) -> None:
    """Collect garbage as seldom as the parent does, and end with it, however it ends.

    The zygote then sees its socket close, and ends too.
    """
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(*thresholds)
    atexit.register(gc.freeze)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
