import json
import sys

import psutil
import pytest

from tests.engine.classroom.classes import contents, distinct, stats, write
from tests.engine.waiting import wait_for
from tests.engine.warm import processes

pytest.importorskip("distributed")


def test_a_cluster_gives_the_same_marks_though_a_worker_is_killed(
    start, start_grading, course, tmp_path
):
    def dask(role, *arguments):
        command = sys.executable, "-m", f"distributed.cli.dask_{role}", "--host=127.0.0.1"
        quiet = "--no-dashboard", "--dashboard-address=127.0.0.1:0"
        return start(*command, *quiet, *arguments, cwd=tmp_path / "cluster", popen=processes.Popen)

    (tmp_path / "cluster").mkdir()
    record = tmp_path / "scheduler.json"
    dask("scheduler", "--port=0", "--scheduler-file", record)
    options = "--scheduler-file", record, "--no-nanny", "--nthreads=2", "--local-directory=."
    workers = [dask("worker", *options) for _ in range(2)]

    folder = distinct(tmp_path / "class", 60)
    write(folder, {"thief/stats.py": stats(f"open({str(course.solution('stats'))!r})")})
    here = start_grading(folder, "--jobs=1", "--out", tmp_path / "here", popen=processes.Popen)
    assert here.wait(120) == 0
    wait_for(lambda: len(list(tmp_path.glob("cluster/*/worker-*/storage"))) == 2)
    wait_for(lambda: record.exists() and record.read_text().endswith("}"))
    address = json.loads(record.read_text())["address"]

    grading = start_grading(folder, "--scheduler", address, "--out", tmp_path / "there")
    # Once the gradebook exists, a worker with a grandchild is running a student's code.
    wait_for((tmp_path / "there/gradebook.sqlite").exists)
    wait_for(lambda: len(psutil.Process(workers[0].pid).children(recursive=True)) > 1)
    assert list(tmp_path.glob("cluster/*/*/course-*/solutions/stats.py"))
    workers[0].kill()
    assert not (tmp_path / "there/grades.csv").exists()
    assert grading.wait(120) == 0
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert "PermissionError" in (tmp_path / "there/students/thief.html").read_text()
