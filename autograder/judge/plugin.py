"""The pytest plug-in: runs the suites on a submission as ordinary pytest, with live Hypothesis."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest
from msgspec.structs import replace

from autograder.beside.plugin import BesidePlugin
from autograder.course import Course
from autograder.errors import AutograderError
from autograder.feedback.explain import explain, explain_breach
from autograder.feedback.plain_pytest import Summary
from autograder.intake.reader import read_submission
from autograder.judge import derived, properties
from autograder.judge.imports import student_modules, with_variables
from autograder.judge.items import COURSE, IDENTITY, Identity, suite_of
from autograder.judge.reference import load_solution, local_remote
from autograder.judge.runner import for_item
from autograder.judge.session import has_fixtures
from autograder.judge.suites import Suites
from autograder.judge.work import Work
from autograder.sandbox.host.launch import IMITATION, NO_SANDBOX, SANDBOX, Launcher, open_launcher
from autograder.sandbox.host.remote import Options, Remote
from autograder.sandbox.worker.generators import reseed
from autograder.sandbox.worker.loader import Loader
from autograder.testing.code import bind


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("autograder")
    group.addoption("--submission", metavar="PATH", help="what to test (default: exercises/)")
    group.addoption("--in-process", action="store_true", help="import trusted code directly")
    group.addoption("--no-sandbox", action="store_true", help="do not confine trusted code")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Let even the first conftest.py import the submission. The judge has done so already."""
    if "exercises" not in sys.modules:
        import_module("hypothesis")  # first, since a module may have the name of one that it needs
        with _stopping_on_errors():
            for name, module in student_modules(Course.find(early_config.rootpath)).items():
                sys.modules.setdefault(name, module)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "varied: its cases are the exercise's ordinary input")
    config.addinivalue_line("markers", "examples: it runs the docstring's examples")
    config.addinivalue_line("markers", "weight(n): it counts as n tests")
    if COURSE not in config.stash:  # the judge brings its course, and runs the items itself
        with _stopping_on_errors():
            config.stash[COURSE] = Course.find(config.rootpath)
        config.pluginmanager.register(run := LiveRun(config))
        config.pluginmanager.register(Summary(run.path, run.identify, lambda: run.work.program))
        config.pluginmanager.register(BesidePlugin(run.course, run.path, run.guards))
    properties.configure(config.stash[COURSE])


@pytest.fixture
def subtests() -> SimpleNamespace:
    """Replace pytest's, which keeps a failure from its test. Here it ends the test."""
    return SimpleNamespace(test=lambda *args, **kwargs: nullcontext())


@pytest.fixture
def seed(request: pytest.FixtureRequest) -> int:
    """Give a number that is fixed by the suite's seed and the test's name."""
    identity = request.node.stash.get(IDENTITY, None)
    return identity.seed if identity else properties.seed_for("", request.node.nodeid)


class LiveRun:
    """The hooks of a plain `pytest` run, which the judge's own session does not use."""

    def __init__(self, config: pytest.Config) -> None:
        self.course = course = config.stash[COURSE]
        self.path = Path(config.option.submission or course.root / "exercises").absolute()
        own = self.path.resolve() in (course.root / "exercises", course.root / "solutions")
        self.guards = NO_SANDBOX if config.option.no_sandbox else IMITATION if own else SANDBOX
        self.in_process: bool = config.option.in_process
        self._launcher: Launcher | None = None
        self._remote: Remote | None = None
        self._latest: Identity | None = None
        # Runs a test on the reference, if nothing else can tell which exercise it is about.
        self._suites = Suites(course, hidden=course.has_solutions)
        # Not `Suites.solution`, which would start a second pytest session to watch what is read.
        self._solution = cache(lambda module: load_solution(self._suites.sources, module))

    @cached_property
    def work(self) -> Work:
        return Work(self.course, read_submission(self.path, self.course))

    def identify(self, item: pytest.Item) -> Identity | None:
        """Say what a test is about, or return None for one outside the two suites."""
        suite = suite_of(item, self.course)
        if not suite or not isinstance(item, pytest.Function):
            return None
        return self._suites.identify(item, *suite)

    def pytest_unconfigure(self) -> None:
        self._suites.close()
        if self._remote:
            self._remote.worker.stop()
        if self._launcher:
            self._launcher.close()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        """Add the derived tests of each suite whose file or folder was asked for."""
        config, course = session.config, self.course
        asked = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
        for hidden in (False, True) if course.has_solutions else (False,):
            for module in course.modules:
                suite = course.suite(module, hidden)
                if any(map(suite.is_relative_to, asked)) and not course.modules[module].beside:
                    places = [n for n, item in enumerate(items, 1) if item.path == suite]
                    with _stopping_on_errors():
                        solution = self._solution(module) if hidden else None
                        written = filter(None, (self.identify(items[n - 1]) for n in places))
                        tested = {identity.exercise for identity in written}
                    made = derived.collector(session, course, module, solution, tested)
                    place = places[-1] if places else len(items)
                    items[place:place] = session.genitems(made)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Bind the submission before the fixtures are set up, since they may call it."""
        with _stopping_on_errors():
            identity = self.identify(item)
            if identity and isinstance(item, pytest.Function):
                item.stash[IDENTITY] = identity
                if not (obstacle := self.work.obstacle(identity.exercise)):
                    self._begin(item, identity)
                elif _may_call_early(item):
                    pytest.fail(obstacle.text, pytrace=False)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        identity, test = item.stash.get(IDENTITY, None), getattr(item, "obj", item)
        if identity is None:
            if properties.is_property(test):
                properties.fix_seed(test, properties.seed_for("", item.nodeid))
            return (yield)
        if obstacle := self.work.obstacle(identity.exercise):
            pytest.fail(obstacle.text, pytrace=False)
        remote = self._remote
        assert remote and isinstance(item, pytest.Function)
        with _stopping_on_errors(), ExitStack() as stack:
            if properties.is_property(test):
                stack.enter_context(properties.intercepted(test, identity.seed, self._run_case))
            try:
                with with_variables(vars(item.module), identity.variables):
                    yield
            except Exception as error:
                if self.in_process or isinstance(error, AutograderError):
                    raise
                text = "\nNote: ".join([explain(error, remote).text, *remote.notes()])
            else:
                breaches = [explain_breach(rule, *how) for rule, how in remote.breaches.items()]
                if not breaches:
                    return None
                text = breaches[0].text
        pytest.fail(f"{identity.title}\n{text}", pytrace=False)

    def _begin(self, item: pytest.Function, identity: Identity) -> None:
        exercise, latest = identity.exercise, self._latest
        # Each suite starts afresh, so that no state passes from a hidden test to a visible one.
        suite = latest and (latest.exercise.module, latest.hidden)
        if self._remote is None or suite != (exercise.module, identity.hidden):
            if self._remote:
                self._remote.worker.stop()
            self._remote, latest = self._load(exercise.module), None
        remote, self._latest = self._remote, identity
        if latest is None or latest.exercise != exercise:
            remote.begin_exercise(exercise.side_rules)
        bind(remote, self._solution(exercise.module) if identity.hidden else None)
        reseed(identity.seed)
        options = Options(exercise.side_rules, _may_call_early(item), shares_random=True)
        remote.begin_test(for_item(options, item))

    def _load(self, module: str) -> Remote:
        if not self.in_process:
            self._launcher = self._launcher or open_launcher(self.course, self.guards)
            return self.work.remote(self._launcher, module)
        # With the files' full paths, a debugger can show their lines.
        folder = self.path if self.path.is_dir() else self.path.parent
        sources = {
            name: replace(source, file=str(folder / source.file))
            for name, source in self.work.sources.items()
        }
        code = Loader(sources, package="_submission").load(module)
        return local_remote(self.course, module, code, sources, debug=True)

    def _run_case(self, body: Callable[..., None], /, *args: Any, **case: Any) -> None:
        assert self._remote
        self._remote.begin_case()
        self._remote.worker.renew_allowance()  # shrinking takes many more cases
        body(*args, **case)


def _may_call_early(item: pytest.Function) -> bool:
    """Whether a test has a fixture that may call the submission."""
    return has_fixtures(item) and item.fixturenames != ["seed"]


@contextmanager
def _stopping_on_errors() -> Iterator[None]:
    try:
        yield
    except AutograderError as error:
        pytest.exit(str(error), error.exit_status)
