"""Ending a worker that uses too much, from outside, where its code cannot interfere."""

import math
import threading
import time
from contextlib import suppress
from typing import Literal

import psutil

from autograder.course import Limits
from autograder.sandbox.host.launch import Process
from autograder.sandbox.worker import scratch

TICK_SECONDS = 0.05
MAX_THREADS = 64
MAX_SCRATCH_FILES = 1000
_MARGIN_MB = 200

# How a worker ended: at a limit on CPU time, on sleeping, on the clock or on something else; by
# the system; or by itself.
Ending = Literal["cpu", "waiting", "clock", "excess", "system", "crash"]


def out_of_time(limits: Limits) -> str:
    return f"ran out of time (a test has {limits.cpu_seconds:g} CPU seconds)"


class Watchdog:
    """Watches one worker. Waiting is counted in ticks, so a suspended machine costs nothing."""

    def __init__(self, process: Process, limits: Limits) -> None:
        # Set by the judge: which time allowance applies, how long it is, when the whole run must
        # end, and which message the judge is waiting for.
        self.allowance = 0
        self.seconds = limits.cpu_seconds
        self.deadline = math.inf
        self.awaited: int | None = None
        # The CPU time that does not count, since the judge caused it.
        self.forgiven = 0.0
        # Why the worker was ended.
        self.cause: tuple[str, Ending] | None = None
        self.cpu_used = self.asleep = 0.0
        self._process = process
        self._limits = limits
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        limits = self._limits
        allowance = awaited = worker = None
        at_start = waited = idle = 0.0
        with suppress(psutil.Error):
            while not self._done.wait(tick := min(TICK_SECONDS, self.seconds / 5)):
                worker = worker or psutil.Process(self._process.pid)
                before = self.cpu_used
                cpu = self.cpu_used = sum(worker.cpu_times()[:2])
                if allowance != self.allowance:
                    allowance, at_start, waited = self.allowance, cpu - self.forgiven, 0.0
                still_waiting = self.awaited is not None and self.awaited == awaited
                awaited = self.awaited
                waited += tick if awaited is not None else 0
                # Only Linux tells sleep from waiting for a turn on a busy machine.
                asleep = (
                    worker.status() == psutil.STATUS_SLEEPING if psutil.LINUX else cpu == before
                )
                idle = idle + tick if asleep and still_waiting else 0
                self.asleep += tick if idle else 0
                if cpu - self.forgiven - at_start > self.seconds:
                    self.cause = out_of_time(limits), "cpu"
                elif idle > self.seconds:
                    self.cause = "kept waiting, and never finished", "waiting"
                elif waited > limits.wall_seconds:
                    self.cause = "kept waiting, and never finished", "clock"
                elif time.monotonic() > self.deadline:
                    self.cause = "was still running when the time for all of it ran out", "clock"
                elif excess := self._excess(worker):
                    self.cause = excess, "excess"
                if self.cause:
                    worker.kill()
                    return

    def _excess(self, worker: psutil.Process) -> str | None:
        limits = self._limits
        used = worker.memory_info().rss - self._process.loaded_bytes
        if used > (limits.memory_mb + _MARGIN_MB) * 2**20:
            return f"used more than the limit of {limits.memory_mb:g} MB of memory"
        if worker.num_threads() > MAX_THREADS:
            return f"started more than {MAX_THREADS} threads"
        if scratch.exceeds(self._process.scratch, limits.scratch_mb * 2**20, MAX_SCRATCH_FILES):
            return (
                f"wrote more than the limit of {limits.scratch_mb:g} MB of files, "
                f"or {MAX_SCRATCH_FILES} files and folders"
            )
        return None
