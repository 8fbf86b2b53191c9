import re
import shutil
import subprocess
import sys
from functools import partial

import pytest

from autograder.course import Course
from tests.engine.classroom.classes import WEEK, write
from tests.engine.classroom.review import marked
from tests.engine.classroom.review.marked import QUESTION, hand_ins
from tests.engine.warm import processes

COMMAND = [sys.executable, "-P", "-m", "autograder", "class"]


@pytest.fixture(scope="session")
def graded(shared_course, tmp_path_factory):
    """A course with a question, a class of 30 in class/, and its marks in results/."""
    root = tmp_path_factory.mktemp("graded") / "course"
    shutil.copytree(shared_course.root, root, ignore=shutil.ignore_patterns("__pycache__"))
    additions = {
        "pyproject.toml": WEEK,
        "course/stats.toml": QUESTION,
        "solutions/stats.py": '\n\nwhy = """Write your answer here."""\n',
    }
    for name, text in additions.items():
        with (root / name).open("a") as stream:
            stream.write(text)
    write(root, hand_ins())
    options = ["--assignment=week", "--roster=roster.csv", "--jobs=1"]
    processes.run([*COMMAND, "grade", "class", *options], cwd=root, check=True)
    return root


@pytest.fixture
def course(graded, tmp_path):
    return Course.find(shutil.copytree(graded, tmp_path / "course"))


@pytest.fixture
def out(course):
    return course.root / "results"


@pytest.fixture
def run(cli):
    def run(*arguments, status=0):
        done = cli("class", *arguments, "--assignment=week")
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def regrade(run, course):
    def regrade(files, *options):
        write(course.root / "class", files)
        return run("grade", "class", "--roster=roster.csv", "--jobs=1", *options)

    return regrade


@pytest.fixture
def open_window(course, out):
    return partial(marked.open_window, course.root, out)


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def serve(start):
    """Starts `class review` as a user would, and gives the process and its address."""

    def serve(*options):
        command = [*COMMAND, "review", *options]
        process = start(*command, popen=processes.Popen, stdout=subprocess.PIPE, text=True)
        for line in process.stdout:
            if address := re.match(r"Open (\S+)", line):
                return process, address[1]
        pytest.fail("the app did not start")

    return serve
