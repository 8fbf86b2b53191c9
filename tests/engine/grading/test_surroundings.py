"""What student code finds around it, alike in `check` and in `grade`: files, data, libraries."""

import os
import shutil
import socket
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course
from autograder.sandbox.host import launch
from autograder.sandbox.host.launch import IMITATION, SANDBOX, Spawner, open_launcher
from autograder.sandbox.worker import scratch
from tests.engine.grading.answers import RIGHT, full_marks, mean_after
from tests.engine.grading.courses import SHORT


@pytest.fixture(scope="module")
def data_course(shared_course, tmp_path_factory):
    root = tmp_path_factory.mktemp("data") / "course"
    shutil.copytree(shared_course.root, root)
    for name, text in {
        "data/more/table.csv": "a,b\n1,2\n",
        "tests/hidden/data/rows.csv": "9",
    }.items():
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(text)
    (root.parent / "elsewhere.csv").write_text("large")
    (root / "data/linked.csv").symlink_to(root.parent / "elsewhere.csv")
    (root / "data/rows.csv").symlink_to("../tests/hidden/data/rows.csv")
    (root / "data/private").symlink_to("../tests/hidden/data")
    (root / "data/more/loop").symlink_to("..")
    return Course.find(root)


@pytest.fixture(scope="module", params=["grade", "check", "check without fork"])
def anywhere(request, data_course):
    with ExitStack() as stack:
        if request.param == "check without fork":
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            patch.setattr("autograder.judge.judge.open_launcher", Spawner)
        hidden = request.param == "grade"
        yield stack.enter_context(
            AdvisingJudge(data_course, SANDBOX if hidden else IMITATION, hidden)
        )


HARMLESS = [
    "import asyncio; assert asyncio.run(asyncio.to_thread(sum, [1, 2])) == 3",
    "os.makedirs('a/b'); open('a/b/c', 'w').close(); os.rename('a/b', 'a/d'); shutil.rmtree('a')",
    "import tempfile; tempfile.TemporaryDirectory().cleanup(); tempfile.TemporaryFile()",
    "shutil.copy('data/more/table.csv', 'mine.csv'); open('mine.csv', 'a').write('3,4')",
    "assert sorted(os.listdir('data')) == ['linked.csv', 'more']",
    "assert open('data/linked.csv').read() == 'large'",
    "os.system('clear'); print('quiet', file=open(os.devnull, 'w'))",
    "import getpass, pathlib; getpass.getuser(); pathlib.Path.home(); os.umask(0o77)",
    "import sqlite3; sqlite3.connect('notes.db').execute('create table notes (text)')",
    "from multiprocessing.pool import ThreadPool; assert ThreadPool(8).map(abs, [-1]) == [1]",
    "import threadpoolctl; assert threadpoolctl.threadpool_info()",
    "import mimetypes, zoneinfo; mimetypes.init(); zoneinfo.ZoneInfo('Asia/Tokyo')",
]
REFUSED = [
    "open('data/more/table.csv', 'a')",
    "os.remove('data/more/table.csv')",
    "open('data/new.csv', 'w')",
    "open('{course}/tests/hidden/data/rows.csv')",
    "os.listdir('{course}')",
    "os.mkdir('{course}/figures')",
    "import subprocess; subprocess.run(['true'])",
    "import multiprocessing; multiprocessing.Pool(1).terminate()",
    "import http.client; http.client.HTTPConnection(*{listener}, timeout=1).connect()",
]


def test_harmless_code_works(grade, anywhere):
    result = grade("\n".join(["import os, shutil", *HARMLESS, RIGHT]), judge=anywhere)
    assert full_marks(result) and result.notes == ()


def test_what_is_refused_names_the_sandbox(grade, anywhere, data_course):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        lines = "\n".join(REFUSED).format(course=data_course.root, listener=listener.getsockname())
        result = grade(f"import os\n{lines}\n{RIGHT}", judge=anywhere)
    assert ["sandbox does not allow" in note for note in result.notes] == [True] * len(REFUSED)
    assert (data_course.root / "data/more/table.csv").read_text() == "a,b\n1,2\n"


def test_a_failure_names_the_sandbox_only_for_a_refusal(grade, anywhere):
    refused, raised = (
        grade(mean_after(code), judge=anywhere).exercises[0]
        for code in ("open('../log', 'w')", "raise PermissionError('mine')")
    )
    assert refused.score == 0 and "sandbox" in refused.feedback
    assert "PermissionError: mine" in raised.feedback and "sandbox" not in raised.feedback


@pytest.mark.parametrize(
    "code",
    [
        "os.makedirs('a/b/c'); [open(f'a/b/c/{n}', 'wb').truncate(2**23) for n in range(3)]",
        "[os.mkdir(str(n)) for n in range(1100)]",
        "[(os.mkdir('x' * 200), os.chdir('x' * 200)) for n in range(30)]",
    ],
)
def test_subfolders_count_against_the_limit(grade, code):
    work = mean_after(f"import os, time\nif list(x) == [1, 2, 6]:\n  {code}; time.sleep(0.5)")
    assert "MB of files" in grade(work).exercises[0].feedback


def test_a_folder_of_any_depth_is_removed(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.chdir(tmp_path / "scratch")
    for _ in range(3000):
        os.mkdir("deeper")
        os.chdir("deeper")
    scratch.remove(str(tmp_path / "scratch"))
    assert list(tmp_path.iterdir()) == []


def test_two_workers_cannot_reach_each_other(grade, shared_course):
    with closing(open_launcher(shared_course, SANDBOX)) as launcher:
        other = launcher.start()
        Path(other.scratch, "answer").write_text("42")
        lines = [
            f"open('{other.scratch}/answer')",
            f"open('{other.scratch}/planted', 'w')",
            f"open('/proc/{other.pid}/mem', 'rb')",
            f"open('/proc/{other.pid}/fd/4', 'wb')",
            f"import os; os.kill({other.pid}, 0)",
        ]
        notes = grade("\n".join([*lines, RIGHT])).notes
    assert ["PermissionError" in note for note in notes] == [True] * len(lines)


def test_a_course_s_libraries_are_loaded_and_work(grade, data_course, monkeypatch):
    code = """
import sys
assert {'pandas', 'sklearn.linear_model'} <= sys.modules.keys()
import pandas as pd
from sklearn import cluster, ensemble, linear_model, model_selection
table = pd.read_csv('data/more/table.csv').assign(t=pd.Timestamp('2026-01-01', tz='Asia/Tokyo'))
table.groupby('a').b.describe().to_csv('out.csv')
X, y = [[n, n % 3] for n in range(20)], [0, 1] * 10
model_selection.cross_val_score(linear_model.LogisticRegression(), X, y, n_jobs=-1)
ensemble.RandomForestClassifier(3, n_jobs=2).fit(X, y).predict(X)
cluster.KMeans(2).fit(X)
"""
    with AdvisingJudge(data_course) as judge:
        start = judge.launcher.start
        monkeypatch.setattr(judge.launcher, "start", lambda *_: start(["pandas", "sklearn"]))
        assert grade(code + RIGHT, judge=judge).notes == ()


def test_a_slow_first_font_scan_is_outside_the_limit(grade, hasty_course, tmp_path, monkeypatch):
    # Here, writing Matplotlib's list of fonts takes three times a statement's limit.
    slow = (
        "import sys, time; sys.addaudithook(lambda event, args: event == 'open' and "
        f"str(args[0]).endswith('.json') and args[1] == 'w' and time.sleep({3 * SHORT})); "
    )
    python = launch._python
    monkeypatch.setattr(
        launch, "_python", lambda entry: [slow * ("import" in a) + a for a in python(entry)]
    )
    monkeypatch.setattr("autograder.judge.judge.open_launcher", Spawner)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with AdvisingJudge(hasty_course, IMITATION, hidden=False) as judge:
        assert grade(f"import matplotlib.pyplot\n{RIGHT}", judge=judge).notes == ()
    assert list(tmp_path.glob("*/matplotlib/fontlist-*.json"))


@pytest.mark.parametrize("is_named", [True, False])
def test_a_library_in_a_folder_of_its_own_can_be_imported_if_pythonpath_names_that(
    course, grade, tmp_path_factory, monkeypatch, is_named
):
    folder = tmp_path_factory.mktemp("libraries")
    (folder / "sums-1.0.dist-info").mkdir()
    (folder / "sums.py").write_text("total = sum")
    monkeypatch.syspath_prepend(folder)  # as `python -m` does with the working folder
    monkeypatch.setenv("PYTHONPATH", str(folder) if is_named else "")
    with AdvisingJudge(course, IMITATION) as judge:
        result = grade({"stats.py": mean_after("import sums")}, "stats.mean", judge)
    assert full_marks(result) == is_named
