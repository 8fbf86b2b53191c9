import ast
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

from autograder.authoring.release import release
from autograder.authoring.scan import find_traces
from autograder.course import Course
from autograder.errors import InputError
from tests.engine.github.answers import DONE
from tests.engine.github.hub import git

PROJECT = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())
MEAN = """\
if len(x) == 0:
    raise ValueError("an empty sample has no mean")
return float(np.add.reduce(x, dtype=float) / len(x))
"""


@pytest.fixture
def out(tmp_path):
    return tmp_path / "students"


@pytest.fixture
def publish(course, out):
    """Releases the course as it now is on disk."""
    return lambda *only, **options: release(Course.find(course.root), out, only, **options)


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def tracked(folder):
    return git(folder, "ls-files").decode().splitlines()


def snapshot(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and ".git" not in p.parts}


def test_a_release_holds_the_allow_list_and_works_alone(course, cli, out):
    course.stub("stats").write_text(course.solution("stats").read_text())
    append(course.root / "pyproject.toml", '[tool.mine]\nanswer = "exam"\n')
    append(course.lesson("stats"), "![Spread](pictures/spread%201.png)\n")
    append(course.suite("stats", hidden=False), "from tests.support import shapes\n")
    for name in ("docs/lessons/pictures/spread 1.png", "docs/lessons/pictures/exam.png"):
        append(course.root / name, "picture")
    for name in ("tests/support/shapes.py", "tests/support/exam.py", "course/notes.txt"):
        append(course.root / name, "# text\n")
    done = cli("release", out, "--only", "stats")
    assert done.returncode == 0 and "Not released: tools" in done.stdout, done.stderr
    assert {name for name in tracked(out) if re.match("course|docs/l|tests|exercises", name)} == {
        "course/recordings/stats.json",
        "course/stubs/stats.py",
        "course/stats.toml",
        "docs/lessons/pictures/spread 1.png",
        "docs/lessons/stats.md",
        "exercises/__init__.py",
        "exercises/stats.py",
        "tests/probes/stats.py",
        "tests/support/shapes.py",
        "tests/visible/test_stats.py",
    }
    assert 'exam"' not in (out / "pyproject.toml").read_text()
    settings = Course.find(course.root).settings
    assert len(settings.seed) == 32 and settings.released == ("stats",)
    objects = git(out, "cat-file", "--batch-all-objects", "--batch")
    for secret in (settings.seed, "add.reduce(x, dtype", "7654321", "caps_values", "rise_between"):
        assert secret.encode() not in objects

    shutil.rmtree(course.root)

    def student(*arguments):
        command = [sys.executable, "-m", "autograder", *arguments]  # the release's own engine
        return subprocess.run(command, cwd=out, capture_output=True, text=True)

    assert "0 of 2 pass" in student("check").stdout
    (out / "exercises" / "stats.py").write_text(DONE)
    assert student("check").returncode == 0
    for command in (["init", "../another"], ["class", "grade", "-h"], ["github", "collect"]):
        done = student(*command)
        assert done.returncode == 2 and "student's copy" in done.stderr
    listed = re.findall(r"^  (\w+)  ", student("--help").stdout, re.MULTILINE)
    assert "check" in listed and not {"class", "grade", "init", "release"} & set(listed)
    assert git(out, "status", "--porcelain") == b" M exercises/stats.py\n"


def imports(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_a_release_installs_what_it_imports_and_no_more(course, publish, out):
    def installed():
        listed = tomllib.loads((out / "pyproject.toml").read_text())["project"]["dependencies"]
        return {re.match(r"[\w-]+", dependency)[0].lower() for dependency in listed}

    publish()
    assert not re.search(
        "autograder/(cli/)?(authoring|canvas|classroom|gradescope)", "\n".join(tracked(out))
    )
    # `github start` is the only user of api.py, and its workflow installs httpx for it.
    apart = ("github/api.py", "github/client.py", "cli/github.py")
    # These run only inside IPython, which a release has if it has an imported notebook.
    apart += ("beside/kernel.py", "study/notebook.py")
    code = [p for p in out.glob("autograder/**/*.py") if not p.as_posix().endswith(apart)]
    used = {name for path in code for name in imports(path.read_text())}
    for name in filter(re.compile(r"autograder\.").match, used):
        path = out / name.replace(".", "/")
        assert path.is_dir() or path.with_suffix(".py").is_file(), name
    providers = metadata.packages_distributions()
    libraries = {p.lower() for name in used for p in providers.get(name.partition(".")[0], [])}
    assert installed() <= libraries
    everyones = {re.match(r"[\w-]+", d)[0].lower() for d in PROJECT["project"]["dependencies"]}
    assert libraries & everyones <= installed()

    append(course.suite("stats", hidden=False), "import os, dateutil  # and not: import yaml\n")
    publish()
    assert "python-dateutil" in installed() and "pyyaml" not in installed()


def test_data_is_released_with_the_modules_that_use_it(course, publish, out):
    rows = [f"{n / 7:.6f},{n / 3:.6f}\n" for n in range(40)]
    for name in ("a.csv", "b.csv", "c/1.txt", "d1.csv", "e.csv", "test.csv", "NOTICE.md"):
        append(course.root / "data" / name, f"public {name}\n")
    append(course.root / "tests/hidden/data/test.csv", "x,y\n" + "".join(rows))
    for folder in ("", "tests/", "tests/hidden/", "tests/visible/"):
        append(course.root / f"{folder}conftest.py", "# fixtures\n")
    append(course.root / "tests/visible/cases.json", "[]")
    append(course.solution("stats"), '# data/a.csv, Path("data") / "b.csv"\n')
    append(course.suite("stats", hidden=False), '# "data/c", "cases.json"\n')
    append(course.suite("stats", hidden=True), '# f"data/d{n}.csv", tests/hidden/data/test.csv\n')
    append(course.solution("tools"), "# data/e.csv\n")
    publish("stats")
    assert {name for name in tracked(out) if re.search("data/|conftest|cases.json", name)} == {
        *(f"data/{name}" for name in ("a.csv", "b.csv", "c/1.txt", "d1.csv", "NOTICE.md")),
        "tests/visible/cases.json",
        "tests/visible/conftest.py",
    }
    for leaked in (rows[20:26], rows[::-1]):
        (course.root / "data/e.csv").write_text("x,y\n" + "".join(leaked))
        with pytest.raises(InputError, match="data/e.csv holds the private data"):
            publish("tools")


def test_a_later_release_merges_cleanly_with_a_students_work(course, publish, out, tmp_path):
    publish("stats")
    seed = Course.find(course.root).settings.seed
    git(tmp_path, "clone", out, laptop := tmp_path / "laptop")
    (laptop / "exercises" / "stats.py").write_text(DONE)
    git(laptop, "commit", "-am", "Work")

    solution = course.solution("stats")
    solution.write_text(solution.read_text().replace("the average", "the arithmetic mean"))
    append(course.suite("stats", hidden=False), "# fixed\n")
    fixed = publish()
    assert (fixed.modules, fixed.stale_stubs) == (["stats"], ["exercises/stats.py"])
    assert publish("tools").modules == ["stats", "tools"]
    assert not publish("stats").committed
    git(laptop, "pull", "--no-rebase", "--no-edit")
    assert (laptop / "exercises" / "stats.py").read_text() == DONE
    assert "# fixed" in (laptop / "tests" / "visible" / "test_stats.py").read_text()
    assert "exercises/tools.py" in tracked(laptop)
    assert git(out, "rev-list", "--count", "HEAD") == b"3\n"
    assert Course.find(course.root).settings.seed == seed

    assert publish(update_stubs=True).stale_stubs == []
    assert "arithmetic mean" in (out / "exercises" / "stats.py").read_text()


def test_other_peoples_files_in_a_release_are_kept(course, publish, out):
    publish("stats")
    append(out / "README.md", "Office hours\n")
    with pytest.raises(InputError, match="uncommitted"):
        publish()
    append(out / "syllabus.md", "Week 1\n")
    git(out, "add", ".")
    git(out, "commit", "-m", "Notes")
    course.lesson("stats").unlink()
    append(out / "exercises" / "tools.py", "# not committed\n")
    before = snapshot(out)
    with pytest.raises(InputError, match="exercises/tools.py"):
        publish("tools")
    assert snapshot(out) == before and Course.find(course.root).settings.released == ("stats",)
    assert publish().replaced == ["README.md"]
    assert "syllabus.md" in tracked(out) and "docs/lessons/stats.md" not in tracked(out)


@pytest.mark.parametrize("kind", ["folder", "repository", "file", "course", "inside"])
def test_what_is_not_a_release_is_left_alone(course, tmp_path, kind):
    target = {"course": course.root, "inside": course.root / "docs" / "new"}.get(
        kind, tmp_path / "x"
    )
    if kind in ("folder", "repository", "file"):
        append(target if kind == "file" else target / "thesis.txt", "mine")
    if kind == "repository":
        for command in (["init"], ["add", "."], ["commit", "-m", "Mine"], ["rm", "thesis.txt"]):
            git(target, *command)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match="left alone|outside it"):
        release(course, target)
    assert snapshot(tmp_path) == before


def test_a_release_into_an_empty_clone_from_a_git_hook_and_windows_files(
    course, publish, out, tmp_path, monkeypatch
):
    git(tmp_path, "init", out)
    git(course.root, "init")
    for path in (course.solution("stats"), course.root / "pyproject.toml"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    with monkeypatch.context() as hook:
        hook.setenv("GIT_DIR", str(course.root / ".git"))
        publish()
    assert (out / "exercises" / "stats.py").read_bytes() == course.stub("stats").read_bytes()
    assert git(course.root, "rev-list", "--all") == b""
    assert Course.find(course.root).settings.released == ("stats", "tools")
    assert "# A tiny course" in (course.root / "pyproject.toml").read_text()


@pytest.mark.parametrize(
    ("old", "new", "only", "message"),
    [
        ("### ", "## ", "stats", "to exactly ### BEGIN SOLUTION"),
        (" SOLUTION", "", "stats", "would not be blank"),
        ("import numpy as np", "from .tools import slope", "stats", "add --only tools"),
        ("", "", "stats.mean", "takes its module"),
        ("", "", "stat", "Did you mean stats"),
    ],
)
def test_a_release_that_could_not_work_is_refused(course, publish, out, old, new, only, message):
    course.solution("stats").write_text(course.solution("stats").read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        publish(only)
    assert not out.exists()


FIXTURE = "import pytest\n@pytest.fixture\ndef three(): return [3]\n"
USES_IT = "    def test_three(self, three):\n        assert student.mean(three) == 3\n"


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([("solutions/stats.py", "/ len(x))", "/ 3)")], "TestMean"),
        (
            [
                ("tests/conftest.py", "", FIXTURE),
                ("tests/visible/test_stats.py", "class TestMean:\n", f"class TestMean:\n{USES_IT}"),
            ],
            "cannot run in the release",
        ),
    ],
    ids=["wrong solution", "private fixture"],
)
def test_a_course_that_is_not_ready_is_not_released(course, cli, out, edits, message):
    for name, old, new in edits:
        append(path := course.root / name, "")
        path.write_text(path.read_text().replace(old, new, 1))
    done = cli("release", out, "--only", "stats")
    assert done.returncode == 2 and "not ready" in done.stderr and message in done.stderr
    assert not out.exists() and Course.find(course.root).settings.released == ()


def test_a_module_made_by_new_is_released_without_its_template(cli, publish, out):
    assert cli("new", "strings").returncode == 0
    assert publish("strings").modules == ["strings"]
    assert not [name for name in tracked(out) if "templates/module" in name]


def test_a_leak_stops_the_release_before_anything_is_written(course, cli, out):
    os.remove(course.lesson("stats"))
    course.lesson("stats").symlink_to(course.solution("tools"))
    done = cli("release", out, "--only", "stats")
    assert done.returncode == 2
    assert "docs/lessons/stats.md holds the solution at line 6 of solutions/tools.py" in done.stderr
    assert not out.exists() and Course.find(course.root).settings.seed is None


def test_a_leak_that_was_committed_to_the_release_stops_the_next(course, publish, out):
    publish("stats")
    shutil.copy(course.suite("stats", hidden=True), out / "extra.txt")
    git(out, "add", ".")
    git(out, "commit", "-m", "Oops")
    with pytest.raises(InputError, match="extra.txt holds .* tests/hidden/test_stats.py"):
        publish("tools")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docs/a.md", textwrap.indent(MEAN, "> ")),
        ("docs/a.md", textwrap.indent(MEAN, "... ").replace("\n", "\r\n")),
        ("docs/a.md", f"Just write `{MEAN.splitlines()[-1]}`."),
        ("docs/a.md", "def draw(n, rng):\n\treturn 2.0*rng.random(size=(n,))"),
        ("tests/support/a.py", textwrap.indent(MEAN, "    # ")),
        ("tests/support/a.py", MEAN.replace('"', "'").replace("(x, ", "(  # sum\n  x,\n  ")),
        ("notebooks/a.ipynb", json.dumps({"cells": [{"source": MEAN.splitlines(True)}]})),
        ("tests/visible/test_a.py", "from solutions.stats import mean"),
        ("share/ml-groundwork/README.md", ""),
    ],
)
def test_the_scan_sees_through_disguises(course, name, text):
    assert find_traces(course, {name: text.encode()})


def test_the_scan_knows_every_private_file_and_the_seed(course):
    append(course.root / "examples" / "class" / "student-01" / "stats.py", DONE + "def broken(:\n")
    for pattern in ("solutions/*.py", "tests/hidden/*", "tests/mistakes/*", "*/*/*/stats.py"):
        for path in filter(os.path.isfile, course.root.glob(pattern)):
            assert find_traces(course, {"a.txt": path.read_text().encode("utf-16")}), path
    for seed in ("0123456789abcdef", 42):
        (course.root / "pyproject.toml").write_text(f"[tool.autograder]\nseed = {seed!r}\n")
        files = {"docs/a.md": f"The seed is {seed}.".encode(), "docs/b.md": b"42 values"}
        assert find_traces(Course.find(course.root), files) == [
            "docs/a.md holds the course's seed."
        ]


def test_the_scan_allows_what_public_and_private_files_share(course):
    data = f"VALUES = {[n + 0.5 for n in range(20)]}\n"
    append(course.suite("stats", hidden=True), data)
    header = course.suite("stats", hidden=True).read_text().partition("    def test_generated")[0]
    files = {
        "tests/visible/test_a.py": (header + data).encode(),
        "docs/a.md": b"Begin with `if len(x) == 0: raise ValueError`.",
        "course/recordings/stats.json": course.recording("stats").read_bytes(),
    }
    assert find_traces(course, files) == []
    assert find_traces(course, {"docs/a.md": data.encode()})
