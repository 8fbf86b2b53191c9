import shutil
import subprocess
import sys

import psutil
import pytest
from click.testing import CliRunner

from autograder.cli.classroom import classroom
from autograder.errors import InputError
from tests.engine.classroom.classes import LEAKY, NOTHING, RIGHT, WEEK, WRONG, write
from tests.engine.warm import processes

COMMAND = [sys.executable, "-P", "-m", "autograder", "class"]


@pytest.fixture(scope="session")
def warm_gradebook(shared_course, tmp_path_factory):
    """It holds the results of the usual answers, so most tests need start no judge."""
    folder = tmp_path_factory.mktemp("warm")
    work = {f"{n}/stats.py": text for n, text in enumerate([RIGHT, WRONG, LEAKY, NOTHING])}
    arguments = [write(folder / "class", work), "--only=stats", "--jobs=1", "--out", folder]
    processes.run([*COMMAND, "grade", *arguments], cwd=shared_course.root, check=True)
    return folder / "gradebook.sqlite"


@pytest.fixture
def out(tmp_path, warm_gradebook):
    (tmp_path / "out").mkdir()
    shutil.copy(warm_gradebook, tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def run(cli, course, out):
    """Runs a `class` command on the assignment "week", and gives all that it printed."""
    with (course.root / "pyproject.toml").open("a") as settings:
        settings.write(WEEK)

    def run(command, *arguments, status=0, out=out, env=None):
        jobs = ["--jobs=1"] if command == "grade" else []
        done = cli("class", command, "--assignment=week", "--out", out, *jobs, *arguments, env=env)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def settings(run, course):
    """The course's pyproject.toml, which ends inside the assignment "week"."""
    return course.root / "pyproject.toml"


@pytest.fixture
def do(settings, out):
    """Runs a `class` command in this process, which is quicker, and gives all that it printed."""

    def do(command, *arguments, refused=False, assignment="week"):
        options = ["--out", out, "--course", settings.parent] + ["--jobs=1"] * (command == "grade")
        if assignment and command not in ("totals", "withdraw", "rename"):
            options.append(f"--assignment={assignment}")
        words = map(str, [command, *options, *arguments])
        try:
            done = CliRunner().invoke(classroom, words, catch_exceptions=False)
        except InputError as error:
            assert refused, error
            return str(error)
        assert done.exit_code == 0 and not refused, done.output
        return done.output

    return do


@pytest.fixture
def grade_class(do, tmp_path):
    """Grades a class of {path: text}, which takes the place of any before it."""

    def grade(files, roster=None, *arguments, **options):
        shutil.rmtree(tmp_path / "class", ignore_errors=True)
        if roster:
            arguments += ("--roster", write(tmp_path, {"roster.csv": roster}) / "roster.csv")
        return do("grade", write(tmp_path / "class", files), *arguments, **options)

    return grade


@pytest.fixture
def start(course):
    """Starts a command in the background; whatever is left of it is ended afterwards."""
    started = []

    def start(*command, popen=psutil.Popen, **options):
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": course.root}
        started.append(popen(list(map(str, command)), **streams | options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
        process.wait()


@pytest.fixture
def start_grading(start):
    return lambda *arguments, **options: start(
        *COMMAND, "grade", "--only=stats", *arguments, **options
    )
