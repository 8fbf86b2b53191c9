import gc
import os
import shutil
import sys
from pathlib import Path
from unittest import mock

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course
from autograder.intake.reader import read_submission
from tests.engine import commands
from tests.engine.grading.courses import SHORT, with_limits
from tests.engine.warm import processes, steps

collect_ignore = ["toy"]
TOY = Path(__file__).parent / "toy"
# The first is Chromium without its own windows and menus, which are slow to draw.
BROWSERS = ("chromium-headless-shell", "chromium", "google-chrome")
# Chromium would load two pages of its own for each window's address bar. This list replaces
# Playwright's, so it repeats those of its entries that keep a browser quiet and steady.
_UNUSED_FEATURES = """WebUIOmniboxPopup WebUIOmniboxAimPopup SpareRendererForSitePerProcess
AimEnabled DestroyProfileOnBrowserClose HttpsUpgrades LensOverlay MediaRouter
NetworkTimeServiceQuerying OptimizationHints PaintHolding RenderDocument Translate"""
_BROWSER_OPTIONS = [
    f"--disable-features={','.join(_UNUSED_FEATURES.split())}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
]
# No repository outlasts its test, so none need be small, tidy or safe from a power cut.
_GIT_SETTINGS = """
[include]
path = /etc/gitconfig
[core]
compression = 0
fsync = none
[maintenance]
auto = false
[receive]
autogc = false
[transfer]
unpackLimit = 1
"""
steps.leave_out_a_grammar()
# Most objects come from imports and collection, and last to the end. Looking for cycles among them
# is waste, and Hypothesis also searches them all whenever it meets a new thread.
gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("browser")


@pytest.fixture(scope="session", autouse=True)
def servers(tmp_path_factory):
    (settings := tmp_path_factory.mktemp("git") / "config").write_text(_GIT_SETTINGS)
    with processes.servers(), mock.patch.dict(os.environ, GIT_CONFIG_SYSTEM=str(settings)):
        yield


@pytest.fixture(scope="module", autouse=True)
def forking(servers):
    """For these tests alone: the worker of the course's own suites outlasts the servers."""
    # Importing nbgrader adds these libraries, which would give a pool's processes other keys.
    sys.path[:] = [folder for folder in sys.path if Path(folder).name != "_vendor"]
    with pytest.MonkeyPatch.context() as patch:
        processes.take_over(patch.setattr)
        yield


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if (found := next(filter(None, map(shutil.which, BROWSERS)), None)) is None:
        pytest.skip("needs Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found, args=_BROWSER_OPTIONS)


@pytest.fixture(scope="module")
def real_zygotes(forking):
    with processes.real_zygotes():
        yield


@pytest.fixture(scope="session")
def shared_course(tmp_path_factory):
    """A copy of the toy course, with its cases drawn. Tests must not change it."""
    root = tmp_path_factory.mktemp("shared") / "course"
    shutil.copytree(TOY, root, ignore=shutil.ignore_patterns(".autograder", "__pycache__"))
    course = Course.find(root)
    with AdvisingJudge(course) as judge:
        judge.prepare(course.select())
    return course


@pytest.fixture
def course(shared_course, tmp_path):
    """A private, writable copy of the toy course."""
    root = tmp_path / "course"
    shutil.copytree(shared_course.root, root, ignore=shutil.ignore_patterns("__pycache__"))
    return Course.find(root)


@pytest.fixture(scope="session")
def judge(shared_course):
    """It lasts, so its zygote can be started as it is for users."""
    with processes.real_zygotes():
        judge = AdvisingJudge(shared_course)
    with judge:
        yield judge


@pytest.fixture(scope="session")
def hasty_course(shared_course, tmp_path_factory):
    """Like `shared_course`, but it soon stops code that never ends."""
    root = shutil.copytree(shared_course.root, tmp_path_factory.mktemp("hasty") / "course")
    return with_limits(Course.find(root), cpu_seconds=SHORT)


@pytest.fixture(scope="module")
def hasty(hasty_course):
    with AdvisingJudge(hasty_course) as judge:
        yield judge


@pytest.fixture
def cli(course):
    """Runs the `autograder` command in the private course, as a user would."""

    def run(*arguments, cwd=course.root, env=None):
        return commands.run(*arguments, cwd=cwd, env=env)

    return run


@pytest.fixture
def hand_in(tmp_path_factory):
    """Writes {path: text or bytes} into a new folder."""

    def write(files):
        folder = tmp_path_factory.mktemp("submission")
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write


@pytest.fixture
def grade(judge, hand_in):
    """Grades stats.py's text, a dict of files or a path; by default, on the module `stats`."""

    def run(work, only="stats", judge=judge):
        if not isinstance(work, Path):
            work = hand_in(work if isinstance(work, dict) else {"stats.py": work})
        return judge.grade(read_submission(work, judge.course), judge.course.select([only]))

    return run
