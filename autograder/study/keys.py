"""Reading single keys from a terminal, without waiting for one."""

import os
import select
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def keyboard() -> Iterator[Callable[[], str]]:
    """Yield a function that returns the keys pressed since it was last called."""
    if not sys.stdin.isatty():
        yield lambda: ""
    elif sys.platform == "win32":
        import msvcrt

        yield lambda: msvcrt.getwch() if msvcrt.kbhit() else ""
    else:
        import termios
        import tty

        stdin = sys.stdin.fileno()

        def pressed() -> str:
            is_ready = select.select([stdin], [], [], 0)[0]
            return os.read(stdin, 64).decode(errors="ignore") if is_ready else ""

        before = termios.tcgetattr(stdin)
        tty.setcbreak(stdin)  # unlike raw mode, this keeps Ctrl-C and line endings working
        try:
            yield pressed
        finally:
            termios.tcsetattr(stdin, termios.TCSAFLUSH, before)
