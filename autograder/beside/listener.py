"""Real pytest inside a worker, with a plug-in that reports each test to the judge."""

import io
import linecache
import os
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Collection
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import pytest

from autograder.beside import decoys
from autograder.sandbox.worker import refusals
from autograder.sandbox.worker.generators import reseed

_UNUSED = """cacheprovider doctest faulthandler junitxml pastebin setuponly setupplan stepwise
    terminal threadexception unraisableexception"""
_OPTIONS = ["--disable-plugin-autoload", "--capture=no", "--rootdir=.", "--confcutdir=."]
_OPTIONS += ["-c", os.devnull, *(f"-pno:{name}" for name in _UNUSED.split())]
_MAX_TEXT, _MAX_FRAMES = 3000, 6


def run(send: Callable[[Any], None], receive: Callable[[], Any]) -> None:
    """Collect a suite and send its tests. Then run those that the judge names, in its order."""
    request = receive()
    suite, root = request["suite"], os.getcwd()
    warnings.resetwarnings()
    decoys.install()
    sys.dont_write_bytecode = True
    folders = [os.path.dirname(suite), "tests", "tests/visible"]
    sys.path[:] = [*(os.path.join(root, folder) for folder in folders), *sys.path, root]
    sys.meta_path.insert(0, _OwnFiles(request["own"]))
    sys.modules["exercises"] = package = ModuleType("exercises")
    package.__path__ = []
    if hypothesis := sys.modules.get("hypothesis"):  # the same work must get the same mark
        hypothesis.settings.register_profile("fixed", derandomize=True, deadline=None)
        hypothesis.settings.load_profile("fixed")
    printed = _Printed(request["output_bytes"])
    sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
    listener = _Listener(send, receive, printed, request["seeds"])
    if request["watch"]:
        sys.addaudithook(listener.note_opened)
    asserts = "--assert=rewrite" if request["explain"] else "--assert=plain"
    pytest.main([suite, asserts, f"--basetemp={root}/.tmp", *_OPTIONS], [listener])
    if not listener.has_collected:  # a conftest.py failed, or Python was told to exit
        send({"error": f"pytest ended before any test ran.\n{printed.take().replace(root, '.')}"})


class _Listener:
    def __init__(
        self,
        send: Callable[[Any], None],
        receive: Callable[[], Any],
        printed: "_Printed",
        seeds: dict[str, int],
    ) -> None:
        self._send, self._receive, self._printed, self._seeds = send, receive, printed, seeds
        self._reports: list[pytest.TestReport | pytest.CollectReport] = []
        self._folder = os.getcwd() + os.sep
        self.has_collected = False
        self._advice = ""
        # The doubts that any test has raised, and those of the present one alone.
        self._refused: set[str] = set()
        self._met: set[str] = set()
        refusals.listeners.append(self._note_refusal)
        self._opened: set[str] = set()

    def _note_refusal(self, refusal: str) -> None:
        """Note a refusal if the student's code met it. pytest meets some too, and does without."""
        for frame, _ in traceback.walk_stack(None):
            file = frame.f_code.co_filename.partition(self._folder)[2]
            if file and not file.startswith("tests" + os.sep):
                self._refused.add(refusal)

    def note_opened(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "sqlite3.connect") and isinstance(arguments[0], str | os.PathLike):
            self._opened.add(os.path.basename(arguments[0]))

    def pytest_configure(self, config: pytest.Config) -> None:
        config.option.tbstyle = "short"

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:  # or a library that is missing here would drop a whole suite unseen
            report.outcome = "failed"
        self._reports.append(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        error = call.excinfo and call.excinfo.value
        if isinstance(error, pytest.Collector.CollectError):
            error = error.__cause__
        if isinstance(error, ModuleNotFoundError):
            self._met.add("library")
        elif refusals.is_out_of_memory(error):
            self._met.add("memory")
        self._advice = self._advice or refusals.advice(error)

    def pytest_runtestloop(self, session: pytest.Session) -> None:
        seen: Counter[str] = Counter()
        items, tests = {}, []
        for item in session.items:
            # A case goes by its number, since its id may hold hidden values, or the student's.
            function = item.nodeid.partition("::")[2].partition("[")[0]
            seen[function] += 1
            name = f"{function}[{seen[function]}]" if hasattr(item, "callspec") else function
            path, line, _ = item.reportinfo()
            line = line + 1 if line is not None and str(path) == str(item.path) else 0
            docstring = getattr(item, "function", lambda: None).__doc__ or ""
            items[name] = item
            # pytest's own account of a failure takes longer than most tests.
            vars(item)["repr_failure"] = partial(_describe, self._folder)
            test = {"name": name, "line": line, "docstring": docstring.strip()[:200]}
            is_off = any(mark.name in ("skip", "xfail") for mark in item.iter_markers())
            tests.append(test | {"is_off": is_off})
        self._send({"tests": tests, "error": self._failures(), "doubts": self._take_doubts()})
        self.has_collected = True
        wanted = self._receive()
        for name, following in zip(wanted, [*wanted[1:], ""]):
            reseed(self._seeds.get(name, 0))
            item = items[name]
            item.ihook.pytest_runtest_protocol(item=item, nextitem=items.get(following))
            self._send(self._outcome())
        self._receive()  # until the judge ends this process

    def _take_doubts(self) -> list[str]:
        found = sorted(self._refused | self._met) or (["something"] if self._advice else [])
        self._met, self._advice = set(), ""
        return found

    def _failures(self) -> str:
        texts = [report.longreprtext or "Failed." for report in self._reports if report.failed]
        self._reports.clear()
        return texts[0].replace(self._folder, "")[-_MAX_TEXT:] if texts else ""

    def _outcome(self) -> dict[str, Any]:
        """Sum up a test's reports. A subtest has one of its own, and its failure counts."""
        last_calls = [report for report in self._reports if report.when == "call"][-1:]
        ran = any(report.passed and not hasattr(report, "wasxfail") for report in last_calls)
        skips = sum(report.skipped for report in self._reports)
        failure, advice, doubts = self._failures(), self._advice, self._take_doubts()
        printed = self._printed.take()
        if failure and printed:
            failure += f"\nIt printed:\n{printed}"
        return {
            "verdict": "failed" if failure else "passed" if ran else "skipped",
            "text": failure + advice,
            "doubts": doubts if failure else [],
            "skips": skips,
            "opened": sorted(self._opened),
        }


def _describe(folder: str, failure: pytest.ExceptionInfo[BaseException]) -> str:
    """Give the lines of the test and of the student's code that led to an error, and the error."""
    places = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(failure.tb)]
    own = [place for place in dict.fromkeys(places) if place[0].startswith(folder)][-_MAX_FRAMES:]
    lines = [f"{file}, line {n}:\n  {linecache.getline(file, n).strip()[:200]}" for file, n in own]
    return "\n".join([*lines, failure.exconly()[: _MAX_TEXT // 2]])


class _Printed(io.BytesIO):
    """Keeps the start of what is printed, and drops the rest as it arrives."""

    def __init__(self, limit: int) -> None:
        self._limit = limit

    def write(self, data: Any) -> int:
        super().write(data[: self._limit - self.tell()])
        return len(data)

    def take(self) -> str:
        text = self.getvalue().decode(errors="replace")
        self.seek(0)
        self.truncate()
        return text


class _InExercises(ModuleSpec):
    parent = "exercises"  # for `from .other import name`


class _OwnFiles:
    """Finds the student's modules before any library, as `NAME` and as `exercises.NAME`."""

    def __init__(self, names: Collection[str]) -> None:
        self._names, self._folder = names, os.getcwd()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._names:
            is_alias = name.removeprefix("exercises.") in self._names
            return ModuleSpec(name, self) if is_alias else None  # type: ignore[arg-type]
        spec = None if path else PathFinder.find_spec(name, [self._folder])
        if spec and not spec.submodule_search_locations:
            spec.__class__ = _InExercises
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, alias: ModuleType) -> None:
        sys.modules[alias.__name__] = import_module(alias.__name__.removeprefix("exercises."))


# Workers are forked from a process that has done this, and so start with all of pytest loaded.
pytest.main(
    ["--noconftest", "--assert=plain", "--ignore-glob=*", *_OPTIONS, os.path.dirname(__file__)]
)
import_module("unittest.mock")
