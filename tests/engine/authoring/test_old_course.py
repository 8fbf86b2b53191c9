"""A course that version 0.1.0 made."""

import json
import re
import shutil
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from msgspec.structs import replace

from autograder.authoring.stock import has_another_engine, stock_files
from autograder.authoring.upgrade import saved_folder, upgrade
from autograder.course import Course
from tests.engine.github.hub import git

TOY = Path(__file__).parents[1] / "toy"
FIXTURE = Path(__file__).parents[1] / "fixtures" / "course-0.1.0.zip"


@pytest.fixture
def course(tmp_path):
    with zipfile.ZipFile(FIXTURE) as archive:
        archive.extractall(tmp_path / "old")
    return Course.find(tmp_path / "old")


def test_it_is_checked_and_graded_as_it_stands(cli, hand_in):
    assert json.loads(cli("check", "mean", "--json").stdout)["exercises"][0]["score"] == 0
    right = json.loads(cli("grade", "solutions", "--only=mean", "--json").stdout)
    assert right["score"] == right["max_score"] == 1
    work = hand_in({"descriptive.py": "def mean(x):\n    return sum(x) / (len(x) - 1)\n"})
    (wrong,) = json.loads(cli("grade", work, "--only=mean", "--json").stdout)["exercises"]
    assert (wrong["status"], wrong["score"]) in (("failed", 0), ("error", 0))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_it_is_not_released_by_another_engine(cli, tmp_path):
    done = cli("release", tmp_path / "students")
    assert done.returncode == 2 and "autograder upgrade" in done.stderr
    assert not (tmp_path / "students").exists()


def test_an_unedited_course_becomes_the_stock_one(course):
    done = upgrade(course)
    new = stock_files()
    assert done.taken == ["descriptive"] and not done.saved and not done.left_alone
    for name in ("solutions/descriptive.py", "course/descriptive.toml", "docs/students.md"):
        assert (course.root / name).read_bytes() == new[name]
    upgraded = Course.find(course.root)
    assert list(upgraded.modules) == ["descriptive"] and upgraded.settings == replace(
        course.settings, format=2
    )
    assert not has_another_engine(upgraded)
    assert not upgrade(upgraded).changed


def test_an_upgrade_keeps_edits_and_side_rules(course, cli, hand_in):
    root = course.root
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(root, *command)
    for path in TOY.rglob("*"):  # a module of the instructor's own, as 0.1.0 wanted one
        if path.stem in ("tools", "test_tools") and path.suffix != ".pyc":
            shutil.copy(path, root / path.relative_to(TOY))
    own = root / "course/tools.toml"
    own.write_text(re.sub(r"side_rules = .*\n", "", own.read_text()))
    edit(
        root / "course/descriptive.toml",
        "[exercises.mean]\npoints = 1",
        "[exercises.mean]\npoints = 7",
    )
    edit(root / "pyproject.toml", '    "click', '    "sympy",\n    "click')
    edit(root / "docs/students.md", "# For students", "# For our students")
    edit(root / "autograder/errors.py", "exit_status = 3", "exit_status = 9")
    edit(course.stub("descriptive"), "raise NotImplementedError", "return 'mine'")

    done = upgrade(Course.find(root))
    assert done.kept == {"descriptive": "edited"} and not done.left_alone
    assert (root / "docs/students.md").read_bytes() == stock_files()["docs/students.md"].replace(
        b"# For students", b"# For our students", 1
    )
    assert "exit_status = 9" in (saved_folder(course) / "autograder/errors.py").read_text()
    assert "'mine'" in course.stub("descriptive").read_text()
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    assert "sympy" in project["dependencies"] and project["version"] == done.version != "0.1.0"
    upgraded = Course.find(root)
    assert upgraded.modules["tools"].side_rules == ("arguments", "rng")
    assert "Leave the arguments unchanged." in upgraded.contracts["tools"].docstring

    code = (
        "def mean(x):\n    if not len(x): raise ValueError\n    m = sum(map(float, x)) / len(x)\n"
    )
    work = hand_in({"descriptive.py": code + "    x[0] = x[0] + 1\n    return m\n"})
    result = json.loads(cli("grade", work, "--only=mean", "--json").stdout)
    assert result["max_score"] == 7 and "side rule" in result["exercises"][0]["working"]

    assert "course/descriptive.toml" in upgrade(upgraded, take=["descriptive", "vectors"]).saved
    assert list(Course.find(root).modules) == ["descriptive", "tools", "vectors"]


def test_a_new_module_and_its_data_come_only_when_taken(course):
    data = [course.root / folder / "digits.csv" for folder in ("data", "tests/hidden/data")]
    assert "projects" in upgrade(course).offered and not any(path.exists() for path in data)
    upgrade(Course.find(course.root), take=["projects"])
    assert all(path.exists() and path.with_name("NOTICE.md").exists() for path in data)


def test_a_released_module_stays_as_students_have_it(course):
    edit(course.root / "pyproject.toml", "format = 1", 'format = 1\nreleased = ["descriptive"]')
    before = course.suite("descriptive", hidden=True).read_bytes()
    done = upgrade(Course.find(course.root))
    assert done.taken == [] and done.given_side_rules == ["descriptive"]
    assert course.suite("descriptive", hidden=True).read_bytes() == before


def test_the_version(cli):
    assert cli("--version").stdout == f"autograder, version {metadata.version('ml-groundwork')}\n"
