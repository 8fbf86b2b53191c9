"""The pytest plug-in: runs the suites on a submission as ordinary pytest, with live Hypothesis."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pytest
from msgspec.structs import replace

from autograder.course import Course
from autograder.errors import AutograderError
from autograder.feedback.explain import explain
from autograder.judge import drawing
from autograder.judge.bench import Bench
from autograder.judge.items import COURSE, Identity, identify
from autograder.judge.subject import InProcess, Reference, Subject
from autograder.sandbox.host.launch import IMITATION, NO_SANDBOX, SANDBOX, Launcher, open_launcher
from autograder.sandbox.host.remote import Remote
from autograder.sandbox.worker.loader import Loader
from autograder.submission.reader import read_submission
from autograder.testing.code import bind


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("autograder")
    group.addoption("--submission", metavar="PATH", help="what to test (default: exercises/)")
    group.addoption("--in-process", action="store_true", help="import trusted code directly")
    group.addoption("--no-sandbox", action="store_true", help="do not confine trusted code")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "varied: pins down the answer on varied, valid input")
    if COURSE not in config.stash:  # the judge brings its course, and runs the items itself
        try:
            config.stash[COURSE] = Course.find(config.rootpath)
        except AutograderError as error:
            raise pytest.UsageError(str(error)) from None
        config.pluginmanager.register(LiveRun(config))
    drawing.configure(config.stash[COURSE])


@pytest.fixture
def seed(request: pytest.FixtureRequest) -> int:
    """A number fixed by the suite's seed and the test's name."""
    identity = identify(request.node, request.config.stash[COURSE])
    return identity.seed if identity else drawing.seed_for("", request.node.nodeid)


class LiveRun:
    def __init__(self, config: pytest.Config) -> None:
        self.course = course = config.stash[COURSE]
        self.path = Path(config.option.submission or course.root / "exercises").absolute()
        own = self.path.resolve() in (course.root / "exercises", course.root / "solutions")
        self.guards = NO_SANDBOX if config.option.no_sandbox else IMITATION if own else SANDBOX
        self.in_process: bool = config.option.in_process
        self._bench: Bench | None = None
        self._launcher: Launcher | None = None
        self._suite: tuple[str, bool] | None = None
        self._subject: Subject | None = None
        self._reference: Reference | None = None

    def pytest_report_header(self) -> str:
        return f"submission: {self.path}"

    def pytest_unconfigure(self) -> None:
        self._stop_worker()
        if self._launcher:
            self._launcher.close()

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, object, object]:
        with _stopping_on_errors():
            identity = identify(pyfuncitem, self.course)
        test = pyfuncitem.obj
        if identity is None:
            if drawing.is_property(test):
                drawing.fix_seed(test, drawing.seed_for("", pyfuncitem.nodeid))
            return (yield)
        with _stopping_on_errors(), ExitStack() as stack:
            subject = self._begin(identity)
            if drawing.is_property(test):
                stack.enter_context(drawing.intercepted(test, identity.seed, self._run_case))
            try:
                return (yield)
            except Exception as error:
                if self.in_process or isinstance(error, AutograderError):
                    raise
                notes = subject.notes() if isinstance(subject, Remote) else []
                text = "\nNote: ".join([explain(error, subject).text, *notes])
        pytest.fail(f"{identity.title}\n{text}", pytrace=False)

    def _begin(self, identity: Identity) -> Subject:
        module = identity.exercise.module
        self._bench = self._bench or Bench(self.course, read_submission(self.path, self.course))
        if obstacle := self._bench.obstacle(identity.exercise):
            pytest.fail(obstacle.text, pytrace=False)
        # Each suite starts afresh, so that no state passes from a hidden test to a visible one.
        if self._subject is None or self._suite != (module, identity.hidden):
            self._stop_worker()
            self._suite = module, identity.hidden
            self._subject = self._load(self._bench, module)
            self._reference = Reference(self.course, module) if identity.hidden else None
        bind(self._subject, self._reference)
        self._subject.hurried = False
        self._subject.begin_test()
        return self._subject

    def _load(self, bench: Bench, module: str) -> Subject:
        if not self.in_process:
            self._launcher = self._launcher or open_launcher(self.course, self.guards)
            return bench.remote(self._launcher, module, self.course.modules[module].exercises)
        # With the files' full paths, a debugger can show their lines.
        folder = self.path if self.path.is_dir() else self.path.parent
        sources = {
            name: replace(source, file=str(folder / source.file))
            for name, source in bench.sources.items()
        }
        return InProcess(Loader(sources, package="_submission").load(module))

    def _run_case(self, body: Callable[..., None], /, *args: Any, **case: Any) -> None:
        assert self._subject
        self._subject.begin_case()
        if isinstance(self._subject, Remote):
            self._subject.worker.renew_allowance()  # shrinking takes many more cases
        body(*args, **case)

    def _stop_worker(self) -> None:
        if isinstance(self._subject, Remote):
            self._subject.worker.stop()


@contextmanager
def _stopping_on_errors() -> Iterator[None]:
    try:
        yield
    except AutograderError as error:
        pytest.exit(str(error), error.exit_status)
