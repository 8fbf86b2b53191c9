"""Whatever ends a run, earlier marks stand and the next run resumes."""

import random
import resource
import shutil
import subprocess
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest
from click.testing import CliRunner

from autograder.classroom.gradebook.folder import MODULE_CACHE
from autograder.classroom.hand_ins import reading
from autograder.cli.classroom import classroom
from autograder.errors import GraderFault
from tests.engine.classroom.classes import (
    RIGHT,
    WRONG,
    contents,
    distinct,
    marks,
    pages,
    stats,
    write,
)
from tests.engine.classroom.conftest import COMMAND
from tests.engine.waiting import is_alive, wait_for
from tests.engine.warm import processes


def kill(process):
    """SIGKILL the parent alone, and see that all its descendants follow."""
    descendants = []
    with suppress(psutil.NoSuchProcess):
        descendants = process.children(recursive=True)
        process.kill()
    process.wait()
    try:
        wait_for(lambda: not any(map(is_alive, descendants)), seconds=30)
    finally:
        for left in filter(is_alive, descendants):
            left.kill()
    return descendants


def same(out, other):
    return all(read(out) == read(other) for read in (contents, marks, pages))


def test_two_at_once_a_kill_and_a_full_disk_all_end_as_an_unbroken_run(start_grading, tmp_path):
    folder = distinct(tmp_path / "class", 24)
    unbroken, shared, broken = (tmp_path / name for name in ("unbroken", "shared", "broken"))
    grade = partial(start_grading, folder, "--jobs=1", popen=processes.Popen)
    assert grade("--out", unbroken).wait(120) == 0

    both = [grade("--out", shared) for _ in range(2)]
    assert [process.wait(120) for process in both] == [0, 0]
    assert same(shared, unbroken)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, resource.RLIM_INFINITY))

    options = {"preexec_fn": small_disk, "stderr": subprocess.PIPE}
    full = start_grading(folder, "--jobs=1", "--out", broken, **options)
    assert b"Is the disk full?" in full.communicate(timeout=120)[1]
    assert full.returncode == 3
    # With each module's results at hand, the next run would have no worker running to be killed.
    shutil.rmtree(broken / MODULE_CACHE, ignore_errors=True)
    killed = start_grading(folder, "--jobs=2", "--out", broken)
    wait_for(lambda: len(killed.children(recursive=True)) >= 6)
    assert kill(killed)
    assert grade("--out", broken).wait(120) == 0
    assert same(broken, unbroken)


def test_a_killed_regrade_leaves_earlier_marks_and_keeps_its_progress(
    run, start_grading, out, tmp_path
):
    folder = write(tmp_path / "class", {"a/stats.py": WRONG})
    run("grade", folder)
    before = marks(out), pages(out)
    slow = {f"{id}/stats.py": stats("import time; time.sleep(60)", f"# {id}") for id in "bc"}
    write(folder, {"a/stats.py": RIGHT + "# mended", **slow})
    written = (out / "gradebook.sqlite").stat().st_mtime_ns
    process = start_grading(folder, "--jobs=1", "--assignment=week", "--out", out)
    wait_for(lambda: (out / "gradebook.sqlite").stat().st_mtime_ns > written)
    time.sleep(0.5)  # for the commit to end
    kill(process)
    assert (marks(out), pages(out)) == before
    for id in "bc":
        shutil.rmtree(folder / id)
    said = run("grade", folder)
    assert "a: 1 -> 3" in said
    assert "tested in this run: 0" in said


@pytest.mark.parametrize("fault", ["undefined_name", "__import__('os')._exit(1)"])
def test_a_grader_s_fault_is_nobody_s_zero(run, course, out, tmp_path, fault):
    with course.suite("stats", hidden=True).open("a") as suite:
        suite.write(
            '\n    def test_faulty(self):\n        """Faulty"""\n'
            "        from autograder.testing import student\n"
            f"        if student.deviations([1.0, 3.0]) is None:\n            {fault}\n"
        )
    folder = write(tmp_path / "class", {"a/stats.py": WRONG, "c/stats.py": RIGHT})
    run("grade", folder)
    trips = RIGHT.replace("return np.asarray", "np.asarray")
    write(folder, {"a/stats.py": trips, "b/stats.py": trips, "c/stats.py": WRONG + "#"})
    assert "The earlier mark stands" in run("grade", folder, "--jobs=2", status=3)
    assert marks(out) == {"a": ("fault", "1"), "b": ("fault", ""), "c": ("graded", "1")}


def test_a_fault_in_reading_one_submission_spares_the_others(course, out, tmp_path, monkeypatch):
    def assemble(files, *rest, real=reading.assemble):
        return real(files, *rest) if len(files) == 1 else 1 / 0

    monkeypatch.setattr(reading, "assemble", assemble)
    write(tmp_path / "class", {"a/stats.py": RIGHT, "a/more.py": "", "b/stats.py": RIGHT})
    arguments = ["grade", tmp_path / "class", "--only=stats", "--out", out, "--course", course.root]
    assert isinstance(CliRunner().invoke(classroom, map(str, arguments)).exception, GraderFault)
    assert marks(out) == {"a": ("fault", ""), "b": ("graded", "3")}


@pytest.mark.slow
def test_killed_at_twenty_random_moments(start_grading, tmp_path):
    folder = distinct(tmp_path / "class", 150)
    began = time.monotonic()
    assert start_grading(folder, "--jobs=2", "--out", tmp_path / "unbroken").wait(600) == 0
    duration, moments, kills = time.monotonic() - began, random.Random(0), 0
    for attempt in range(60):
        out = tmp_path / f"killed-{attempt}"
        process = start_grading(folder, "--jobs=2", "--out", out)
        time.sleep(moments.uniform(0, duration))
        kills += is_alive(process)
        kill(process)
        assert start_grading(folder, "--jobs=2", "--out", out).wait(600) == 0
        assert same(out, tmp_path / "unbroken")
        if kills == 20:
            break
    assert kills == 20


@pytest.mark.slow
@pytest.mark.parametrize("kilobytes", [4, 100, 700])
def test_a_disk_that_is_really_full(start_grading, course, tmp_path, kilobytes):
    """Needs `unshare`, to mount a small disk that only this test sees."""
    folder = distinct(tmp_path / "class", 60)
    assert start_grading(folder, "--out", tmp_path / "unbroken").wait(600) == 0
    (tmp_path / "disk").mkdir()
    script = f"""mount -t tmpfs -o size={kilobytes}k none disk || exit
        "$@"; echo "status $?"; mount -o remount,size=50m disk && "$@" && cp -r disk/out resumed"""
    grade = [*COMMAND, "grade", folder, "--only=stats", "--course", course.root, "--out=disk/out"]
    command = ["unshare", "-rm", "sh", "-c", script, "sh", *grade]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.stdout.startswith("status 3"), done.stderr
    assert "Traceback" not in done.stderr
    assert same(tmp_path / "resumed", tmp_path / "unbroken")
    assert (tmp_path / "resumed/.gitignore").read_text().count("grades.csv") == 1
