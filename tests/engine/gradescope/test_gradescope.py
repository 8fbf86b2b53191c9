"""The zip, unpacked and run as Gradescope documents, in a folder that stands for /autograder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from autograder.errors import InputError
from autograder.gradescope import bundle
from tests.engine.github.answers import FAILS_ONLY_HIDDEN, MID_RANGE
from tests.engine.grading.answers import RIGHT, mean_after
from tests.engine.grading.kernels import NO_LANDLOCK, NO_LANDLOCK_OR_CHROOT, lacking, needs_root


class Container:
    def __init__(self, root, cli, *options):
        self.root = root
        assert cli("gradescope", root / "upload.zip", *options).returncode == 0
        with zipfile.ZipFile(root / "upload.zip") as archive:
            self.modes = {entry.filename: entry.external_attr >> 16 for entry in archive.infolist()}
            archive.extractall(root / "source")
        (root / "upload.zip").unlink()
        shutil.copyfile(root / "source/run_autograder", root / "run_autograder").chmod(0o755)

    def borrow_python(self):
        """Stand in for setup.sh, which takes a minute."""
        (python := self.root / "runtime/venv/bin/python").parent.mkdir(parents=True)
        python.write_text(f'#!/bin/sh\nexec {sys.executable} "$@"\n')
        python.chmod(0o755)
        return self

    def run(self, files, lacks=()):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        for name, text in files.items():
            (self.root / "submission" / name).write_text(text)
        command = lacking(lacks, [self.root / "run_autograder"])
        self.done = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        path = self.root / "results/results.json"
        return json.loads(path.read_text()) if path.exists() else None


@pytest.fixture
def root():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture
def container(root, cli):
    return Container(root, cli, "--only", "stats").borrow_python()


def test_marks_and_advice_are_those_of_grade(container, cli, hand_in):
    assert [container.modes[name] & 0o111 for name in ("setup.sh", "run_autograder")] == [0o111] * 2
    assert not [name for name in container.modes if "mistakes" in name or ".git" in name]
    files = {"stats.py": f"print(1 / 0)  # <b>\n{MID_RANGE}"}
    results = container.run(files)
    wanted = json.loads(cli("grade", hand_in(files), "--only", "stats", "--json").stdout)
    assert results["score"] == wanted["score"]
    assert [(t["name"], t["score"], t["max_score"]) for t in results["tests"]] == [
        (e["id"], e["score"], e["max_score"]) for e in wanted["exercises"]
    ]
    assert wanted["exercises"][0]["mistake"] in results["tests"][0]["output"]
    assert wanted["exercises"][0]["working"] in results["tests"][0]["output"]
    assert wanted["notes"][0] in results["output"]
    assert {part["output_format"] for part in (results, *results["tests"])} == {"text"}


def test_a_hidden_test_shows_only_its_title(container, cli, hand_in):
    files = {"stats.py": FAILS_ONLY_HIDDEN}
    assert "7654321" in cli("grade", hand_in(files), "--only", "stats", "--full").stdout
    shown = json.dumps(container.run(files))
    assert "Large values" in shown and "7654321" not in shown + container.done.stdout


def test_work_that_cannot_be_read_says_that_it_has_no_mark(root, cli):
    container = Container(root, cli, "--visibility", "after_published").borrow_python()
    results = container.run({"stats.pdf": "%PDF-1.4"})
    assert "This 0 is not a mark" in results["output"] and results["visibility"] == "visible"
    results = container.run({"stats.py": RIGHT})
    assert {part["visibility"] for part in (results, *results["tests"])} == {"after_published"}


def test_a_fault_of_the_course_gives_no_score(container):
    assert container.run({"stats.py": RIGHT})["score"] == 3
    (container.root / "source/course/tests/hidden/test_stats.py").write_text("import absent")
    assert container.run({"stats.py": RIGHT}) is None and container.done.returncode == 3


def test_finished_marks_are_kept_when_time_runs_out(root, cli, course):
    settings = course.root / "pyproject.toml"
    settings.write_text(settings.read_text().replace("cpu_seconds = 1", "cpu_seconds = 60"))
    container = Container(root, cli).borrow_python()
    container.run({"stats.py": RIGHT})  # draws the cases, as setup.sh would
    plan = root / "source/plan.json"
    plan.write_text(json.dumps(json.loads(plan.read_text()) | {"minutes": 50 / 60}))
    asleep = "def slope(f, a, b): __import__('time').sleep(40)"
    results = container.run({"stats.py": RIGHT, "tools.py": asleep})
    assert results["score"] == 3 and "not run: tools.slope" in results["output"]


def test_the_libraries_that_the_course_imports_are_installed(root, cli, course):
    (course.root / "tests/conftest.py").write_text("def unused():\n    from sklearn import svm\n")
    Container(root, cli)
    wanted = (root / "source/requirements.txt").read_text().split()
    assert "scikit-learn" in wanted and not [name for name in wanted if "groundwork" in name]


@pytest.mark.parametrize("version", ["2.1.0+cpu", "2.1.0", "2.1.0+cu128"])
def test_pytorch_is_installed_in_its_build_for_the_cpu(course, monkeypatch, tmp_path, version):
    (record := tmp_path / "libraries" / f"torch-{version}.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: torch\nVersion: {version}\n")
    (record / "top_level.txt").write_text("torch\n")
    monkeypatch.syspath_prepend(record.parent)
    with course.solution("stats").open("a") as solution:
        solution.write("def _unused():\n    import torch\n")
    said = bundle.make(
        course, tmp_path / "a.zip", [], None, visibility="visible", minutes=9, memory_mb=768
    )
    assert "may use 348 MB" in said
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert "torch==2.1.0+cpu" in archive.read("requirements.txt").decode().split()
        assert b"--torch-backend cpu" in archive.read("setup.sh")


def test_the_limit_of_a_module_must_fit_beside_a_large_library(course, tmp_path):
    with course.solution("stats").open("a") as solution:
        solution.write("def _unused():\n    import torch\n")
    course.modules["stats"].limits["memory_mb"] = 400
    with pytest.raises(InputError, match="stats needs --memory 820 or more"):
        bundle.make(
            course, tmp_path / "a.zip", [], None, visibility="visible", minutes=9, memory_mb=768
        )


def test_an_answer_cannot_fill_the_container(container):
    results = container.run({"stats.py": mean_after("room = np.empty(600 * 2**20, 'u1')")})
    assert "limit of 468 MB" in results["tests"][0]["output"]
    assert results["tests"][1]["status"] == "passed"
    within = f"{RIGHT}\nimport numpy\nroom = numpy.empty(300 * 2**20, 'u1')"
    assert container.run({"stats.py": within})["score"] == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["out.tar"], "end in .zip"), (["out.zip", "--assignment", "none"], "no assignment named")],
)
def test_unusable_arguments(cli, arguments, cause):
    done = cli("gradescope", *arguments)
    assert done.returncode == 2 and cause in done.stderr


@needs_root
@pytest.mark.slow
def test_its_own_setup_and_the_guards_without_landlock(root, cli):
    container = Container(root, cli, "--only", "stats")
    subprocess.run(lacking(NO_LANDLOCK, ["bash", root / "source/setup.sh"]), check=True)
    (root / "submission_metadata.json").write_text("{}")
    lines = [
        f"open('{root}/source/course/solutions/stats.py')",
        f"open('{root}/source/course/tests/hidden/test_stats.py')",
        f"os.listdir('{root}/source/course/.autograder/cases')",
        f"open('{root}/submission_metadata.json')",
        f"open('{root}/results/results.json', 'w')",
        f"open('{root}/run_autograder', 'a')",
        "open(os.path.join(os.path.dirname(__import__('numpy').__file__), 'planted.py'), 'w')",
        "os.waitpid(os.fork() or os._exit(0), 0)",
    ]
    for lacks in (NO_LANDLOCK, NO_LANDLOCK_OR_CHROOT):
        results = container.run({"stats.py": "\n".join(["import os", *lines, RIGHT])}, lacks)
        assert results["score"] == 3
        assert results["output"].count("Error: [Errno") == len(lines)
