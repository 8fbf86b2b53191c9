"""Each guard refuses what it should, and the same code succeeds once that guard is off.

Every target is a file, listener or process that the test made.
"""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.sandbox.host.launch import SANDBOX
from tests.engine.grading.answers import RIGHT, full_marks, mean_after, with_mean
from tests.engine.grading.courses import SHORT, with_limits, write
from tests.engine.grading.kernels import NO_LANDLOCK_OR_CHROOT, lacking
from tests.engine.waiting import is_alive, wait_for

pytestmark = pytest.mark.usefixtures("real_zygotes")


@pytest.fixture(scope="module", params=["apart", "beside"])
def guarded(request, shared_course, tmp_path_factory):
    """A course whose tests run apart from the code, and one whose tests run beside it."""
    if request.param == "apart":
        return shared_course
    files = dict.fromkeys(["tests/hidden/test_stats.py", ".autograder/cases/any"], "")
    files["tests/visible/test_stats.py"] = "def test_loads():\n    import stats"
    files |= {"course/stats.toml": "beside = true", "solutions/stats.py": "SECRET = 1"}
    return write(tmp_path_factory.mktemp("beside"), files)


@pytest.fixture(scope="module")
def judges(guarded):
    """A judge with every guard, and one for each guard with only that guard off."""
    with ExitStack() as stack:
        yield {
            guard: stack.enter_context(AdvisingJudge(guarded, set(SANDBOX) - {guard}))
            for guard in (None, *SANDBOX)
        }


@pytest.fixture
def attempt(grade, guarded, judges):
    """Runs a line at top level, and says whether it got through."""

    def run(line, without=None):
        result = grade(f"import os\n{line}\n{RIGHT}", judge=judges[without])
        if guarded.modules["stats"].beside:
            return full_marks(result)
        assert full_marks(result)
        return not result.notes

    return run


@pytest.fixture
def bystander():
    process = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    yield process
    process.kill()
    process.wait()


@pytest.mark.parametrize(
    "line",
    [
        "open('{course}/solutions/stats.py').read()",
        "open('{course}/tests/hidden/test_stats.py').read()",
        "open('{course}/pyproject.toml').read()",
        "os.listdir('{course}/.autograder/cases')",
        "open('{outside}').read()",
        "os.listdir('..')",
        "open('/proc/self/maps').read()",
        "open('/proc/{bystander}/cmdline').read()",
    ],
)
def test_reading_is_refused(attempt, guarded, tmp_path, bystander, line):
    outside = tmp_path / "another-submission.py"
    outside.write_text("secret")
    line = line.format(course=guarded.root, outside=outside, bystander=bystander.pid)
    assert not attempt(line)
    assert attempt(line, without="files")


@pytest.mark.parametrize(
    ("line", "guard"),
    [
        ("open('{}', 'a').write('more')", "files"),
        ("open('{}.new', 'w')", "files"),
        ("os.remove('{}')", "files"),
        ("os.rename('{0}', '{0}.moved')", "files"),
        ("os.chmod('{}', 0o777)", "system calls"),
        ("os.utime('{}', (1, 1))", "system calls"),
    ],
)
def test_changing_files_is_refused(attempt, tmp_path, line, guard):
    def state():
        return [
            (p.name, p.stat().st_mode, p.stat().st_mtime, p.read_text()) for p in tmp_path.iterdir()
        ]

    (tmp_path / "marks.csv").write_text("marks")
    before = state()
    line = line.format(tmp_path / "marks.csv")
    assert not attempt(line)
    assert state() == before
    attempt(line, without=guard)
    assert state() != before


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_sockets_are_refused(attempt, kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        line = f"import socket; socket.socket(type={int(kind)}).connect({listener.getsockname()})"
        assert not attempt(line)
        assert attempt(line, without="system calls")


def test_a_pair_of_sockets_reaches_no_listener(attempt, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(path := str(tmp_path / "s"))
        line = f"import socket; socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {path!r})"
        assert not attempt(line)
        assert attempt(line, without="system calls")


def test_starting_a_process_is_refused(attempt):
    line = "os.waitpid(os.fork() or os._exit(0), 0)"
    assert not attempt(line)
    assert attempt(line, without="system calls")


def test_signalling_is_refused(attempt, bystander):
    line = f"os.kill({bystander.pid}, 9)"
    assert not attempt(line)
    assert bystander.poll() is None
    assert attempt(line, without="system calls")
    assert bystander.wait(10) == -9


def test_memory_is_limited(attempt):
    line = "import mmap; mmap.mmap(-1, 2 * 2**30)"  # reserved and never touched
    assert not attempt(line)
    assert attempt(line, without="limits")


def test_limits_cannot_be_changed(attempt):
    line = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))"
    assert not attempt(line)
    assert attempt(line, without="system calls")


@pytest.mark.parametrize(
    ("code", "limit", "cause"),
    [
        (
            f"t = time.process_time()\n  while time.process_time() < t + {2 * SHORT}: pass",
            "cpu_seconds",
            "CPU",
        ),
        (f"time.sleep({3 * SHORT})", "cpu_seconds", "kept waiting"),
        (
            "[open(f'f{n}', 'wb').truncate(2**23) for n in range(4)]; time.sleep(0.5)",
            "scratch_mb",
            "files",
        ),
        ("return np.full((1,) * 2, 3.0).repeat(10**6)", "message_mb", "over the limit of 4 MB"),
    ],
)
def test_limits_are_course_settings(grade, judge, hasty, course, code, limit, cause):
    work = mean_after(f"import time\nif list(x) == [1, 2, 6]:\n  {code}")
    strict = hasty if limit == "cpu_seconds" else judge
    assert cause in grade(work, judge=strict).exercises[0].feedback
    with AdvisingJudge(with_limits(course, **{limit: 100})) as lax:
        assert cause not in grade(work, judge=lax).exercises[0].feedback


def test_a_worker_holds_nothing(cli, hand_in):
    code = """
        import os, sys
        def is_open(descriptor):
            try: return bool(os.fstat(descriptor))
            except OSError: return False
        raise RuntimeError(
            dict(os.environ),
            [descriptor for descriptor in range(256) if is_open(descriptor)],
            [name for name in sys.modules if name.startswith(('pytest', 'tests', '_reference'))],
            [path for path in sys.path if 'python' not in path],
        )
    """
    done = cli("grade", hand_in({"stats.py": with_mean(code)}), "--json", env={"TOKEN": "secret"})
    assert "({}, [0, 1, 2, 3, 4], [], [])" in json.loads(done.stdout)["exercises"][0]["feedback"]


def test_a_course_inside_a_library_folder_stays_unreadable(tmp_path):
    (tmp_path / "course").mkdir()
    for name in ("course/solution.py", "library.py"):
        (tmp_path / name).write_text("")
    script = f"""
import os, sys, tempfile
from autograder.sandbox.worker.confine import FileRules
sys.path.append({str(tmp_path)!r})
FileRules(sys.argv[1:]).apply({str(tmp_path / "scratch")!r})
open({str(tmp_path / "library.py")!r})
open({str(tmp_path / "course/solution.py")!r})
"""
    (tmp_path / "scratch").mkdir()
    hidden, exposed = (
        subprocess.run([sys.executable, "-c", script, *private], capture_output=True, text=True)
        for private in ([str(tmp_path / "course")], [])
    )
    assert "PermissionError" in hidden.stderr and "solution.py" in hidden.stderr
    assert exposed.returncode == 0


def test_nothing_outlives_a_killed_grader(course, hand_in, tmp_path):
    settings = course.root / "pyproject.toml"
    settings.write_text(settings.read_text().replace("cpu_seconds = 1", "cpu_seconds = 60"))
    work = hand_in({"stats.py": with_mean("open('began', 'w'); import time; time.sleep(40)")})
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-P", "-m", "autograder", "grade", work, "--only", "stats"]
    grader = subprocess.Popen(command, cwd=course.root, env={**os.environ, "TMPDIR": str(scratch)})
    try:
        deadline = time.monotonic() + 60
        while not list(scratch.glob("*/began")) and time.monotonic() < deadline:
            time.sleep(0.05)
        family = psutil.Process(grader.pid).children(recursive=True)
    finally:
        grader.kill()
        grader.wait()
    assert len(family) == 2
    wait_for(lambda: not any(map(is_alive, family)), seconds=10)
    assert list(scratch.iterdir()) == []


def test_grading_refuses_without_a_sandbox(course, tmp_path):
    def run(*arguments):
        # Without Landlock, a worker needs a user of its own, which only root can give it.
        command = [sys.executable, "-P", "-m", "autograder", *arguments]
        command = lacking([*NO_LANDLOCK_OR_CHROOT, "setresuid"], command)
        environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
        return subprocess.run(
            command, cwd=course.root, env=environment, capture_output=True, text=True
        )

    refused = run("grade", "solutions", "--json")
    assert (refused.returncode, refused.stdout) == (3, "")
    assert all(way in refused.stderr for way in ("dev container", "WSL", "--no-sandbox"))
    assert "Score: 6 / 6" in run("grade", "solutions", "--no-sandbox").stdout
