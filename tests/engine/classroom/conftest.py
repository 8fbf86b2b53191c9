import shutil
import subprocess
import sys

import psutil
import pytest

from tests.engine.classroom.classes import LEAKY, RIGHT, WEEK, WRONG, is_alive, write

COMMAND = [sys.executable, "-P", "-m", "autograder", "class"]


@pytest.fixture(scope="session")
def warm_gradebook(shared_course, tmp_path_factory):
    """It holds the results of the usual answers, so most tests need start no judge."""
    folder = tmp_path_factory.mktemp("warm")
    work = {f"{n}/stats.py": text for n, text in enumerate([RIGHT, WRONG, LEAKY])}
    arguments = [write(folder / "class", work), "--only=stats", "--jobs=1", "--out", folder]
    subprocess.run([*COMMAND, "grade", *arguments], cwd=shared_course.root, check=True)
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
def start(course):
    """Starts a command in the background; whatever is left of it is ended afterwards."""
    started = []

    def start(*command, **options):
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": course.root}
        started.append(psutil.Popen(list(map(str, command)), **streams | options))
        return started[-1]

    yield start
    for process in started:
        if is_alive(process):
            process.kill()
        process.wait()


@pytest.fixture
def start_grading(start):
    return lambda *arguments, **options: start(
        *COMMAND, "grade", "--only=stats", *arguments, **options
    )
