"""Every command in docs/students.md runs, in order, and prints what the page shows."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.authoring.contents import blank_stub
from autograder.course import Course
from autograder.study.solution import as_published
from tests.engine import commands
from tests.engine.warm import processes

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/students.md").read_text(encoding="utf-8")
INSTALL, *BLOCKS = re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", PAGE)
TABLE = re.findall(r"(?m)^\| `((?:autograder|pytest)\b[^`]*)` \|", PAGE)


@pytest.fixture
def clone(tmp_path):
    """The stock course's first two modules, with nothing begun."""
    course = Course.find(ROOT)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    settings = (tmp_path / "pyproject.toml").read_text(encoding="utf-8")
    settings = re.sub(r"(?s)\[tool.autograder.assignments.*?\n\n", "", settings)
    (tmp_path / "pyproject.toml").write_text(settings, encoding="utf-8")
    (tmp_path / "exercises").mkdir()
    for module in ("arrays", "descriptive"):
        (tmp_path / f"exercises/{module}.py").write_text(blank_stub(course, module), "utf-8")
        for folder in ("course", "docs/lessons", "solutions", "tests"):
            for path in (ROOT / folder).rglob(f"*{module}.*"):
                if path.stem.removeprefix("test_") == module:
                    copy = tmp_path / path.relative_to(ROOT)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(path, copy)
    return tmp_path


def run(line, folder):
    program, *words = shlex.split(line)
    if program == "pytest":
        command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", *words]
        return processes.run(command, cwd=folder, input="", capture_output=True, text=True)
    environment = {"COLUMNS": "200", "HOME": str(folder), "MPLBACKEND": "agg"}
    return commands.fork(words, folder, environment, first=watch_once)


def watch_once():
    import watchfiles

    watchfiles.watch = lambda *_, **__: [set()]


def test_the_walk_and_the_table(clone):
    work, printed = clone / "exercises/arrays.py", ""
    for kind, text in BLOCKS:
        if kind == "python":
            blank = "# TODO\n    raise NotImplementedError\n"
            work.write_text(work.read_text("utf-8").replace(blank, text, 1), "utf-8")
        elif kind == "text":
            assert text in printed
        else:
            done = run(text, clone)
            assert done.returncode in (0, 1) and done.stdout and not done.stderr, text
            printed = done.stdout
            if "--watch" in text:  # during which the learner does the rest
                solution = (clone / "solutions/arrays.py").read_text("utf-8")
                work.write_text(as_published(solution, "arrays"), "utf-8")
    assert done.returncode == 0 and "10 of 10 pass the visible and hidden tests" in printed
    assert len(TABLE) == 9
    for line in TABLE:
        done = run(line, clone)
        is_whole_course = line in ("autograder check", "autograder check --watch", "pytest")
        assert done.returncode == is_whole_course, (line, done.stdout, done.stderr)
    assert (clone / "arrays.png").is_file() and (clone / ".saved").is_dir()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the page gives Windows another line")
def test_the_installation(tmp_path):
    shutil.copytree(
        ROOT, tmp_path / "clone", ignore=shutil.ignore_patterns(".venv", ".git", "dist")
    )
    script = f"set -e\n{INSTALL[1]}.venv/bin/autograder check arrays.one_hot || true"
    done = subprocess.run(["sh", "-c", script], cwd=tmp_path / "clone", capture_output=True)
    assert b"Next: arrays.one_hot" in done.stdout, done.stderr
