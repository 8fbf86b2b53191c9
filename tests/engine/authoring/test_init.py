"""`init` and `release` on the stock course, from the checkout and from a wheel."""

import csv
import os
import re
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.authoring.init import init
from autograder.authoring.release import release
from autograder.authoring.upgrade import upgrade
from autograder.course import Course
from autograder.errors import InputError
from tests.engine import commands
from tests.engine.github.hub import git

ROOT = Path(__file__).parents[3]
MAIN_COMMAND = "autograder class grade examples/class --roster examples/roster.csv"


def run(*command, cwd, status=0, path=None):
    env = {key: value for key, value in os.environ.items() if key != "VIRTUAL_ENV"}
    env["PATH"] = os.pathsep.join(filter(None, [path and str(path), env["PATH"]]))
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def listing(folder):
    return git(folder, "ls-files").decode().splitlines()


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    init(folder := tmp_path_factory.mktemp("stock"))
    return Course.find(folder)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel):
    """A new environment with the wheel in it, which borrows this one's libraries."""
    env = wheel.parent / "env"
    run(sys.executable, "-m", "venv", "--without-pip", env, cwd=wheel.parent)
    pip = [sys.executable, "-m", "pip", "--python", env / "bin" / "python"]
    run(*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel, cwd=env)
    packages = next(env.glob("lib/*/site-packages"))
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    return env


def test_init_makes_a_private_course_with_blank_stubs(stock):
    assert len(stock.settings.seed) == 32 and stock.settings.released == ()
    assert stock.exercises == Course.find(ROOT).exercises
    left_out = set(os.listdir(ROOT / "tests")) - set(os.listdir(stock.root / "tests"))
    assert left_out <= {"engine", "__pycache__"}
    assert "shared-data" not in (stock.root / "pyproject.toml").read_text()
    assert git(stock.root, "status", "--porcelain") == b""
    with pytest.raises(InputError, match="not empty"):
        init(stock.root)


def test_an_empty_course_has_no_module_ban_or_sample_and_takes_a_first_module(tmp_path):
    assert commands.run("init", root := tmp_path / "new", "--empty", cwd=tmp_path).returncode == 0
    course = Course.find(root)
    assert not (course.modules or course.settings.without or course.settings.assignments)
    assert len(course.settings.seed) == 32
    assert not [name for name in listing(root) if re.match("examples|data|tests|course", name)]
    assert upgrade(course).changed == []
    for command in (["new", "first"], ["verify", "--fix"], ["release", tmp_path / "students"]):
        done = commands.run(*command, cwd=root)
        assert done.returncode == 0, done.stdout + done.stderr
    assert list(Course.find(tmp_path / "students").modules) == ["first"]


def test_the_whole_stock_course_can_be_released(stock, tmp_path):
    course = Course.find(shutil.copytree(stock.root, tmp_path / "course"))
    assert release(course, out := tmp_path / "students").modules == list(course.modules)
    for page in [out / "README.md", *out.glob("docs/**/*.md")]:
        for link in re.findall(r"\]\((?!\w+:|#)([\w./-]+\.\w+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
    objects = git(out, "cat-file", "--batch-all-objects", "--batch")
    assert course.settings.seed.encode() not in objects
    assert not [name for name in listing(out) if re.match("solutions|examples|tests/[ahmo]", name)]


def test_the_wheel_carries_the_same_course_and_no_release_has_it(
    installed, stock, course, tmp_path
):
    autograder = installed / "bin" / "autograder"
    run(autograder, "init", "new", cwd=tmp_path)
    assert listing(tmp_path / "new") == listing(stock.root)
    assert Course.find(tmp_path / "new").settings.seed != stock.settings.seed

    # The toy course has no engine of its own, so the installed one is shipped.
    run(autograder, "release", tmp_path / "students", cwd=course.root)
    objects = git(tmp_path / "students", "cat-file", "--batch-all-objects", "--batch")
    assert "autograder/cli/__init__.py" in listing(tmp_path / "students")
    for path in installed.glob("share/ml-groundwork/solutions/[a-z]*.py"):
        assert path.read_bytes() not in objects


def test_a_worker_cannot_read_the_installed_course(installed, course, hand_in):
    solution = installed / "share" / "ml-groundwork" / "solutions" / "descriptive.py"
    assert not list(installed.glob("lib/**/descriptive.*"))
    work = hand_in(
        {"stats.py": f"def mean(x):\n    raise KeyError(open({str(solution)!r}).read())"}
    )
    command = [installed / "bin" / "autograder", "grade", work, "--only", "mean", "--json"]
    assert "Descriptive statistics" in run(*command, "--no-sandbox", cwd=course.root)
    confined = run(*command, cwd=course.root)
    assert "PermissionError" in confined and "Descriptive statistics" not in confined


def test_nor_a_copy_installed_into_the_folder_of_its_libraries(wheel, course, hand_in, tmp_path):
    target = tmp_path / "site-packages"
    options = ["--no-deps", "--no-index", "--no-compile", "--target", target]
    run(sys.executable, "-m", "pip", "install", *options, wheel, cwd=tmp_path)
    solution = target / "share" / "ml-groundwork" / "solutions" / "descriptive.py"
    work = hand_in(
        {"stats.py": f"def mean(x):\n    raise KeyError(open({str(solution)!r}).read())"}
    )
    grade = ["grade", work, "--only", "mean", "--json", "--course", course.root]
    assert "PermissionError" in run(sys.executable, "-m", "autograder", *grade, cwd=target)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_real_install_then_init_then_the_main_command(source, wheel, tmp_path):
    """TEST_PYTHON names another interpreter to install into."""
    run(os.environ.get("TEST_PYTHON", sys.executable), "-m", "venv", "env", cwd=tmp_path)
    scripts = tmp_path / "env" / "bin"
    target = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(scripts / "pip", "install", target, cwd=tmp_path)
    run(scripts / "autograder", "init", "course", cwd=tmp_path)
    run(*MAIN_COMMAND.split(), cwd=tmp_path / "course", path=scripts)
    with next(tmp_path.glob("course/**/grades.csv")).open(encoding="utf-8-sig") as file:
        assert any(float(row["score"] or 0) > 0 for row in csv.DictReader(file))


@pytest.mark.slow
def test_a_release_works_by_its_own_readme(stock, tmp_path):
    course = Course.find(shutil.copytree(stock.root, tmp_path / "course"))
    release(course, out := tmp_path / "students")
    for answer in course.root.glob("tests/alternatives/arrays/*.py"):
        shutil.copy(answer, out / "exercises")
    shutil.rmtree(course.root)
    commands = re.search(r"```sh\n(.*?)```", (out / "README.md").read_text(), re.DOTALL)[1]
    count = len(stock.exercises)
    assert f"{count} of {count} pass" in run("bash", "-ec", commands, cwd=out)
