"""The one time limit for trusted code that runs in this process. It works on any system."""

import ctypes
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from queue import Empty, SimpleQueue

_TICK_SECONDS = 0.02


class TooSlow(BaseException):
    """Ends an overdue job. It is no Exception, so that `except Exception` lets it through."""


class _Thread(threading.Thread):
    """Runs jobs one after another, and reports what each raised."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self.outcomes: SimpleQueue[BaseException | None] = SimpleQueue()
        self.start()

    def run(self) -> None:
        with suppress(TooSlow):  # which may arrive just after a job has ended
            while job := self.jobs.get():
                try:
                    Context().run(job)  # so that no job inherits another's NumPy settings
                    self.outcomes.put(None)
                except BaseException as error:
                    self.outcomes.put(error)

    def interrupt(self) -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self.ident or 0), ctypes.py_object(TooSlow)
        )


# Threads are used again, since Hypothesis scans the whole heap whenever it meets a new one.
_idle: list[_Thread] = []


class TimeLimit:
    """Runs trusted jobs in a thread, and interrupts one that takes too long."""

    def __init__(self, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.seconds = seconds
        self._clock = clock
        self.renew()

    def renew(self, *_: object) -> bool:
        """Start the allowance afresh. It also serves as a loader's `may_run`."""
        self._deadline = self._clock() + self.seconds
        return True

    def attempt(self, job: Callable[[], object]) -> BaseException | None:
        """Run the job, raising TooSlow inside it when it is overdue. Return what it raised."""
        thread = _idle.pop() if _idle else _Thread()
        self.renew()
        thread.jobs.put(job)
        is_interrupted = False
        # A bare `except:` may swallow TooSlow, so it is sent again and again. A job that sleeps
        # through a second allowance is left behind.
        while self._clock() < self._deadline + self.seconds:
            if self._clock() > self._deadline:
                if not is_interrupted:
                    thread.jobs.put(None)
                is_interrupted = True
                thread.interrupt()
            with suppress(Empty):
                outcome = thread.outcomes.get(timeout=_TICK_SECONDS)
                if not is_interrupted:
                    _idle.append(thread)
                return outcome
        return TooSlow()
