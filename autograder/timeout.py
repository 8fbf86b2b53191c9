"""The one time limit for trusted code that runs in this process. It works on any system."""

import ctypes
import threading
import time
from collections.abc import Callable

_TICK_SECONDS = 0.02


class TooSlow(BaseException):
    """Not an Exception, so that an `except Exception` lets it through."""


class TimeLimit:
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
        outcome: list[BaseException | None] = []

        def run() -> None:
            try:
                job()
                outcome.append(None)
            except BaseException as error:
                outcome.append(error)

        self.renew()
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        # A bare `except:` may swallow TooSlow, so it is sent again and again. A job that sleeps
        # through a second allowance is left behind.
        while thread.is_alive() and self._clock() < self._deadline + self.seconds:
            if self._clock() > self._deadline:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread.ident or 0), ctypes.py_object(TooSlow)
                )
            thread.join(_TICK_SECONDS)
        return outcome[0] if outcome else TooSlow()
