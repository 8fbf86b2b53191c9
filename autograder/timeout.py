"""Running trusted code in this process, on any system, without waiting for ever."""

import ctypes
import threading
import time
from collections.abc import Callable

_TICK_SECONDS = 0.02


class TooSlow(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class Patience:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.renew()

    def renew(self, *_: object) -> bool:
        """Start the allowance afresh. It also serves as a loader's `may_run`."""
        self._deadline = time.monotonic() + self.seconds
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
        while thread.is_alive() and time.monotonic() < self._deadline + self.seconds:
            if time.monotonic() > self._deadline:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread.ident or 0), ctypes.py_object(TooSlow)
                )
            thread.join(_TICK_SECONDS)
        return outcome[0] if outcome else TooSlow()
