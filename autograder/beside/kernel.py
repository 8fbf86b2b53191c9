"""The worker's side of a notebook: IPython, which runs one cell for each message.

The shell is made on import, so that every worker is forked with it ready.
"""

import ast
import io
import linecache
import os
import signal
import site
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import numpy.testing  # noqa: F401 (most notebooks use it)
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from autograder.beside import decoys, stand_ins
from autograder.sandbox.worker import refusals

_LONGEST_TEXT = 2000
# What the present cell has met that may cost a mark, named as in `doubts.py`.
_doubts: set[str] = set()


class _Sink(io.TextIOBase):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        return len(text)


class _Unformatted(DisplayHook):
    """Skips formatting a cell's value, which is slow for a table. Only a test's is read."""

    def compute_format_data(self, result: object) -> tuple[dict[str, str], dict[str, str]]:
        return {}, {}


class _Shell(InteractiveShell):
    """IPython with no screen and no shell commands."""

    error: BaseException | None = None

    def showtraceback(self, *args: object, **kwargs: object) -> None:
        self.error = sys.exception()

    def transform_cell(self, raw_cell: str) -> str:
        """Translate a cell's magics. Looking for them is slow, so plain Python is spared it."""
        try:
            ast.parse(raw_cell)
        except (SyntaxError, ValueError):
            return super().transform_cell(raw_cell)  # type: ignore[no-untyped-call, no-any-return]
        return raw_cell

    def should_run_async(self, raw_cell: str, **others: Any) -> bool:
        """Whether a cell awaits something. Most can be ruled out without compiling them."""
        may_be = "await" in raw_cell or "async" in raw_cell
        return may_be and super().should_run_async(raw_cell, **others)

    def enable_matplotlib(self, gui: object = None) -> tuple[str, str]:
        return "inline", "agg"

    def getoutput(self, *args: object, **kwargs: object) -> SList:
        _doubts.add("shell")
        return SList()

    def system(self, *args: object, **kwargs: object) -> None:
        self.getoutput()

    def skip(self, *args: object, **kwargs: object) -> None: ...

    showsyntaxerror = showtraceback
    # Its history would keep each traceback in colour, which takes longer than most notebooks do.
    _format_exception_for_storage = skip
    enable_gui = ask_exit = init_virtualenv = skip


def _make_shell() -> Any:
    config = Config(
        HistoryManager={"enabled": False}, DisplayFormatter={"active_types": ["text/plain"]}
    )
    with tempfile.TemporaryDirectory() as folder:
        shell: Any = _Shell.instance(
            config=config, ipython_dir=folder, displayhook_class=_Unformatted
        )
        shell.run_cell("%matplotlib inline\nNone", silent=True)  # loads what a first cell would
    for name in ("bash", "sh", "script", "cmd"):
        shell.register_magic_function(shell.system, "cell", name)
    for name in ("pip", "conda", "mamba", "uv"):
        shell.register_magic_function(shell.skip, "line", name)
    shell.extension_manager.load_extension("storemagic")
    shell.db = {}  # for %cd and %store, whose folder has gone
    shell.user_ns["grader"] = stand_ins.IdleGrader()
    return shell


_shell = _make_shell()
stand_ins.install()
site.sethelper()  # `help`, which a worker's Python starts without


def run(send: Callable[[Any], None], receive: Callable[[], Any]) -> None:
    sys.stdout = sys.stderr = _Sink()
    os.makedirs("notebook", exist_ok=True)
    os.chdir("notebook")
    sys.path.insert(0, os.getcwd())
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    warnings.simplefilter("default")  # a test may record them
    decoys.install()
    refusals.listeners.append(_doubts.add)
    labels: dict[str, str] = {}
    while True:
        send(_run_step(SimpleNamespace(**receive()), labels))


def _run_step(step: SimpleNamespace, labels: dict[str, str]) -> dict[str, Any]:
    reply: dict[str, Any] = {}
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        # In Jupyter, showing the figures closes them, and so does the end of a cell.
        pyplot.close("all")
        vars(pyplot)["show"] = lambda *args, **kwargs: pyplot.close("all")
    _shell.error = None
    _doubts.clear()
    try:
        with _interrupted_after(step.seconds, lambda: reply.update(timeout=True)):
            exec(step.prelude, _shell.user_ns)
            reply["value"] = _execute(step, labels)
    except BaseException as error:
        refusal = refusals.advice(error)
        if isinstance(error, ModuleNotFoundError):
            _doubts.add("library")
        elif refusal and not _doubts:
            _doubts.add("something")
        # Describing an error may open the grader's own files, which is no doubt about the cell.
        return reply | {"doubts": sorted(_doubts), "error": _describe(error, labels) + refusal}
    return reply | {"doubts": sorted(_doubts)}


@contextmanager
def _interrupted_after(seconds: float, note: Callable[[], None]) -> Iterator[None]:
    """Interrupt an endless cell as Jupyter's stop button does, which keeps the variables."""

    def interrupt(*_: object) -> None:
        note()
        raise KeyboardInterrupt

    if sys.platform == "win32":  # there, the watchdog ends the worker instead
        yield
        return
    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _execute(step: SimpleNamespace, labels: dict[str, str]) -> str:
    """Return the text that Jupyter would show as a test's value."""
    if step.style != "cell":
        labels["<test>"] = step.label
        linecache.cache["<test>"] = (0, None, step.code.splitlines(True), "<test>")
        stand_ins.run_case(step.style, step.code, step.output, _shell.user_ns)
        return ""
    labels[f"<ipython-input-{_shell.execution_count}"] = step.label
    result = _shell.run_cell(step.code, store_history=True)
    if error := result.error_before_exec or result.error_in_exec or _shell.error:
        raise error
    if result.result is None or not step.is_test:
        return ""
    return str(_shell.display_formatter.format(result.result)[0].get("text/plain", ""))[:100_000]


def _describe(error: BaseException, labels: dict[str, str]) -> str:
    """Say what was raised, and through which lines of the notebook."""
    lines = []
    for frame in traceback.extract_tb(error.__traceback__):
        if label := labels.get(frame.filename.rsplit("-", 1)[0]):
            lines.append(f"{label}, line {frame.lineno}: {(frame.line or '')[:200]}")
    what = "".join(traceback.format_exception_only(error)).strip()
    if isinstance(error, SyntaxError):
        what = f"line {error.lineno}: {(error.text or '').strip()}\nSyntaxError: {error.msg}"
    return "\n".join([*list(dict.fromkeys(lines))[-3:], what[:_LONGEST_TEXT]])
