"""Root's two ways of guarding files without Landlock. Every target is one that the test made."""

import json
import os
import shutil
import socket
import stat
import subprocess
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course
from autograder.sandbox.host import launch
from autograder.sandbox.worker import jail, readable
from tests.engine.grading.answers import RIGHT, full_marks, mean_after
from tests.engine.grading.kernels import NO_LANDLOCK, NO_LANDLOCK_OR_CHROOT, lacking, needs_root

pytestmark = needs_root
ENGINE = Path(launch.__file__).parents[2]
PRIVATE = ("private", "class", "marks", "venv/share")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def public(shared_course):
    """A folder that every user may read, with a course, a class and a copy of the engine."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(shared_course.root, folder / "private/course")
        shutil.copytree(ENGINE, folder / "engine/autograder")
        for file, text in {
            "private/course/data/table.csv": "1,2",
            "private/course/.git/config": "",
            "class/student-01/stats.py": RIGHT,
            "class/student-02/stats.py": RIGHT,
            "marks/open-to-all.csv": "marks",
        }.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
        (folder / "marks/open-to-all.csv").chmod(0o666)
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        yield folder


@pytest.fixture(scope="module")
def open_judge(public, cache):
    """Opens a judge whose zygotes find no Landlock."""
    python = launch._python
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(cache))
        patch.setattr(launch, "_python", lambda entry: lacking(NO_LANDLOCK, python(entry)))
        yield lambda: AdvisingJudge(Course.find(public / "private/course"))


@pytest.fixture(scope="module")
def jailed(open_judge):
    with open_judge() as judge:
        yield judge


@pytest.mark.parametrize(
    "line",
    [
        "open('{public}/private/course/solutions/stats.py')",
        "open('{public}/private/course/.git/config')",
        "os.listdir('{public}/private/course/.autograder/cases')",
        "open('{public}/class/student-02/stats.py')",
        "open('{public}/marks/open-to-all.csv', 'a')",
        "open('/proc/self/maps')",
        "os.listdir('..')",
        "os.listdir('/')",
        "open('../mine', 'w')",
        "open('data/table.csv', 'a')",
        "os.remove('data/table.csv')",
        "os.chroot('.')",
        "os.setuid(0)",
        "os.waitpid(os.fork() or os._exit(0), 0)",
        "import socket; socket.socket().connect({listener})",
    ],
)
def test_a_chroot_refuses(grade, jailed, public, line):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        line = line.format(public=public, listener=listener.getsockname())
        result = grade(f"import os\n{line}\n{RIGHT}", judge=jailed)
    assert full_marks(result) and "Error: [Errno" in result.notes[0]


def test_harmless_code_works_in_a_chroot(grade, jailed):
    code = """
        import asyncio, bz2, decimal, os, sqlite3, statistics, zoneinfo
        assert os.getuid() != 0 and open('data/table.csv').read() == '1,2'
        os.makedirs('a/b', exist_ok=True)
        print('kept', file=open('a/b/log', 'w'))
        print('dropped', file=open(os.devnull, 'w'))
        asyncio.run(asyncio.sleep(0))
        zoneinfo.ZoneInfo('Europe/London')
    """
    assert full_marks(grade(mean_after(code), judge=jailed))


def test_two_workers_have_their_own_users(grade, jailed, open_judge):
    with open_judge() as other:
        theirs = Path(other.launcher.start().scratch)
        (theirs / "answer").write_text("42")
        line = f"open('../{theirs.name}/answer')"
        assert "PermissionError" in grade(f"{line}\n{RIGHT}", judge=jailed).notes[0]
        assert theirs.stat().st_uid not in (0, os.stat(jailed.launcher.start().scratch).st_uid)
        jailed.launcher.stop()


@pytest.fixture(scope="module")
def python(public):
    """An environment with this one's libraries, and an installed copy of a course of its own."""
    libraries = Path(sysconfig.get_path("purelib")).resolve()
    places = [*libraries.parents, *Path(os.__file__).parents]
    if not all(place.stat().st_mode & stat.S_IXOTH for place in places):
        pytest.skip("other users cannot reach this Python")
    venv.create(public / "venv", symlinks=True)
    (own := next(public.glob("venv/lib/*/site-packages"))).rmdir()
    own.symlink_to(libraries)
    (public / "venv/share/ml-groundwork").mkdir(parents=True)
    return public / "venv/bin/python"


@pytest.fixture
def without_chroot(public, python, cache):
    """Runs a command, with the private folders closed to other users, but for one."""

    def run(*arguments, left_open):
        for name in PRIVATE:
            (public / name).chmod(0o755 if name == left_open else 0o700)
        return subprocess.run(
            lacking(NO_LANDLOCK_OR_CHROOT, [python, "-P", "-m", "autograder", *arguments]),
            cwd=public / "private/course",
            env={**os.environ, "PYTHONPATH": str(public / "engine"), "XDG_CACHE_HOME": str(cache)},
            capture_output=True,
            text=True,
            timeout=120,
        )

    yield run
    for name in PRIVATE:
        (public / name).chmod(0o755)


@pytest.mark.parametrize("left_open", PRIVATE)
def test_without_a_chroot_an_open_folder_stops_grading(without_chroot, public, left_open):
    arguments = ["class", "grade", public / "class", "--out", public / "marks/new", "--jobs", "1"]
    done = without_chroot(*arguments, left_open=left_open)
    assert done.returncode == 3
    assert f"could read {public / left_open}" in done.stderr and "chmod 700" in done.stderr


def test_without_a_chroot_nothing_can_be_written(without_chroot, public):
    lines = [
        "open('new', 'w')",
        "os.open('new', os.O_RDONLY | os.O_CREAT)",
        "os.mkdir('new')",
        f"open('{public}/marks/open-to-all.csv', 'a')",
        f"open('{public}/private/course/solutions/stats.py')",
    ]
    harmless = "import os, statistics; assert open('data/table.csv').read() == '1,2'"
    work = public / "class/student-03"
    work.mkdir()
    (work / "stats.py").write_text("\n".join([harmless, *lines, RIGHT]))
    done = without_chroot("grade", work, "--only", "stats", "--json", left_open="marks")
    result = json.loads(done.stdout)
    assert result["score"] == result["max_score"]
    assert ["sandbox" in note and "write none" in note for note in result["notes"]] == [True] * 5


def test_a_chroot_follows_the_libraries_and_outlasts_its_users(tmp_path, monkeypatch):
    (libraries := tmp_path / "site-packages").mkdir()
    (libraries / "first.py").write_text("")
    monkeypatch.setattr(readable, "python_paths", lambda: {libraries})
    in_use = jail._up_to_date(tmp_path / "cache", [])
    assert jail._up_to_date(tmp_path / "cache", []) == in_use
    (libraries / "second.py").touch()
    (libraries / "second.py").chmod(0o666)
    later = Path(f"{jail._up_to_date(tmp_path / 'cache', [])}{libraries}")
    assert (later / "second.py").stat().st_mode & stat.S_IWOTH == 0
    assert os.listdir(f"{in_use}{libraries}") == ["first.py"]


def test_without_a_chroot_a_test_that_passes_a_file_gives_no_mark(without_chroot, public):
    course = public / "private/files"
    for name, text in {
        "pyproject.toml": "[tool.autograder]",
        "solutions/sizes.py": "def size(path):\n    ### BEGIN SOLUTION\n"
        "    return len(open(path).read())\n    ### END SOLUTION\n",
        "tests/hidden/test_sizes.py": "from sizes import size\n"
        "def test_it(tmp_path):\n    (tmp_path / 'a').write_text('abc')\n"
        "    assert size(tmp_path / 'a') == 3\n",
    }.items():
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text(text)
    done = without_chroot("grade", course / "solutions", "--course", course, left_open=None)
    assert done.returncode == 3 and "a test passes a file" in done.stderr
