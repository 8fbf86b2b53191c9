"""One pytest session that stays open, so that suites are collected once for all submissions."""

import secrets
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from functools import cached_property
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest
from _pytest.config import ConftestImportFailure, get_config
from _pytest.runner import collect_one_node
from _pytest.tmpdir import tmppath_result_key

from autograder.course import Course
from autograder.errors import GraderFault
from autograder.judge import properties
from autograder.judge.imports import student_modules
from autograder.judge.items import COURSE
from autograder.sandbox.worker.output import Output

_UNUSED_PLUGINS = (
    "cacheprovider debugging doctest faulthandler junitxml logging pastebin stepwise terminal "
    "threadexception unraisableexception warnings"
)
_OWN_PACKAGES = ("tests", "solutions", "exercises", "conftest")


class Session:
    """Collects a course's tests and sets up their fixtures. Use it inside `active`."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._stack = ExitStack()
        self._is_active = False
        self._other_names: set[str] = set()
        self._children: dict[pytest.Collector, list[pytest.Item | pytest.Collector]] = {}

    @cached_property
    def _folders(self) -> list[Path]:
        """Where a test's plain `import helpers` looks."""
        root = self._course.root
        return [root, root / "tests", root / "tests" / "visible", root / "tests" / "hidden"]

    @cached_property
    def _modules(self) -> dict[str, ModuleType]:
        """The course's entries in `sys.modules`, which are there only while it is active."""
        names = self._stems | self._course.modules.keys()
        if any(name in sys.stdlib_module_names or PathFinder.find_spec(name) for name in names):
            import_module("hypothesis")  # now, since the course may hide a library that it needs
        made = student_modules(self._course).items()
        modules = {n: m for n, m in made if "exercises" in n or n not in sys.modules}
        for name in ("tests", "solutions"):
            modules[name] = ModuleType(name)
            modules[name].__path__ = [str(self._course.root / name)]
        return modules

    @cached_property
    def _stems(self) -> set[str]:
        return {path.stem for folder in self._folders for path in folder.glob("*.py")}

    @cached_property
    def _own_names(self) -> set[str]:
        return {*_OWN_PACKAGES, *self._modules, *(self._stems - sys.modules.keys())}

    def _loaded_names(self) -> list[str]:
        """List the entries of `sys.modules` that have the course's names."""
        own, unknown = self._own_names, sys.modules.keys() - self._other_names
        self._other_names |= {name for name in unknown if name.partition(".")[0] not in own}
        return sorted(unknown - self._other_names)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make this the course that imports and relative paths mean. Nothing in it is heard."""
        if self._is_active:
            yield
            return

        def take_out() -> dict[str, ModuleType]:
            return {name: sys.modules.pop(name) for name in self._loaded_names()}

        others = take_out()
        sys.modules.update(self._modules)
        self._is_active = True
        try:
            with (
                chdir(self._course.root),
                pytest.MonkeyPatch.context() as patch,
                redirect_stdout(Output(limit=0)),
                warnings.catch_warnings(action="ignore"),
                np.errstate(all="warn", under="ignore"),
            ):
                patch.setattr(sys, "path", [*sys.path, *map(str, self._folders)])
                yield
        finally:
            self._is_active = False
            self._modules.update(take_out())
            sys.modules.update(others)

    def forget_helpers(self) -> None:
        """Have the files that tests import run again, as one may remember what it has read."""
        for name in self._loaded_names():
            file = Path(vars(sys.modules[name]).get("__file__") or "__init__.py").name
            if file not in ("conftest.py", "__init__.py") and not file.startswith("test_"):
                del sys.modules[name]
                package, _, last = name.rpartition(".")
                if package in sys.modules:
                    vars(sys.modules[package]).pop(last, None)

    @cached_property
    def root(self) -> pytest.Session:
        """pytest's own session, which is started when first needed."""
        course = self._course
        # pytest makes this folder only if a test asks for `tmp_path`.
        scratch = Path(tempfile.gettempdir(), f"autograder-{secrets.token_hex(8)}")
        self._stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        settings = Path(__file__).with_name("empty.ini")
        arguments = [f"--rootdir={course.root}", f"--confcutdir={course.root}", "-c", str(settings)]
        arguments += ["--import-mode=importlib", "--disable-plugin-autoload", "--capture=no"]
        arguments += [f"--basetemp={scratch}"]
        arguments += [*(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()), str(course.root)]
        properties.configure(course)
        config = get_config(arguments)
        config.option.tbstyle = "short"
        # With `-p`, pytest would first look through every installed package for it.
        config.pluginmanager.import_plugin("autograder.judge.plugin")
        try:
            # The options of whoever runs us must change no mark.
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("PYTEST_PLUGINS", "")
                config.parse(arguments, addopts=False)
        except (ConftestImportFailure, pytest.UsageError) as error:
            raise GraderFault(f"A conftest.py cannot be loaded: {error}") from None
        config.stash[COURSE] = course
        config._do_configure()
        self._stack.callback(config._ensure_unconfigure)
        session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=session)
        self._children[session] = list(session._collect_path(course.root, {}))
        return session

    def close(self) -> None:
        self._stack.close()

    def enter(self, folder: Path) -> list[pytest.Item | pytest.Collector]:
        """Load the conftest.py files down to a folder, and list what it holds."""
        nodes = self._children_of(self.root)
        for path in [*reversed(folder.parents), folder]:
            if path.is_relative_to(self._course.root):
                found: Any = next((node for node in nodes if node.path == path), None)
                nodes = self._children_of(found) if found else []
        return nodes

    def collect(self, suite: Path) -> list[pytest.Function]:
        """Collect a file. Each folder is collected only once, as its fixtures are tied to it."""
        nodes = [node for node in self.enter(suite.parent) if node.path == suite]
        return [item for node in nodes for item in self.items_in(node)]

    def items_in(self, node: pytest.Item | pytest.Collector) -> list[pytest.Function]:
        if isinstance(node, pytest.Item):
            return [node] if isinstance(node, pytest.Function) else []
        properties.configure(self._course)
        return [item for child in self._children_of(node) for item in self.items_in(child)]

    def _children_of(self, node: pytest.Collector) -> list[pytest.Item | pytest.Collector]:
        if node not in self._children:
            try:
                report = collect_one_node(node)
            except ConftestImportFailure as error:
                raise GraderFault(f"A conftest.py cannot be loaded: {error}") from None
            if not report.passed:
                raise GraderFault(f"{node.path} cannot be loaded:\n{report.longreprtext}")
            self._children[node] = report.result
        return self._children[node]

    def set_up(self, item: pytest.Function) -> dict[str, Any]:
        """Set up an item's fixtures, and return the arguments to call it with."""
        if not has_fixtures(item):  # setting up is most of pytest's cost
            return dict(item.callspec.params) if hasattr(item, "callspec") else {}
        self.tear_down(keep=item.parent)
        item._initrequest()
        _ = item.instance  # which pytest tears down, even if `setUpClass` fails before it is made
        item.stash[tmppath_result_key] = {}
        try:
            self.root._setupstate.setup(item)
        except pytest.FixtureLookupError as error:
            raise GraderFault(f"{item.nodeid} needs a fixture {error.argname!r}.") from None
        return {name: item.funcargs[name] for name in item._fixtureinfo.argnames}

    def tear_down(self, keep: Any = None) -> None:
        """Finish all fixtures but those that belong to the node `keep`, or to its parents."""
        if self.root._setupstate.stack:
            self.root._setupstate.teardown_exact(keep)


def has_fixtures(item: pytest.Function) -> bool:
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    found = item._fixtureinfo.name2fixturedefs
    return any(
        name not in parameters or found[name][-1].func.__name__ != "get_direct_param_fixture_func"
        for name in item.fixturenames
    )


def shares_fixtures(item: pytest.Function) -> bool:
    """Whether an item uses a fixture of the course's that lasts longer than one test."""
    return any(
        found[-1].scope != "function" and not found[-1].func.__module__.startswith("_pytest.tmpdir")
        for found in item._fixtureinfo.name2fixturedefs.values()
    )
