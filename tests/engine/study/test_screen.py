"""`check --watch` in a terminal, and what a check says to do next."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console

from autograder.course import Course
from autograder.errors import Unreadable
from autograder.feedback.terminal import wrapped
from autograder.result import ExerciseResult, Result
from autograder.study.guide import Guide
from autograder.study.screen import Screen
from tests.engine.grading.answers import RIGHT, mean_after
from tests.engine.warm import processes

STOCK = Course.find(Path(__file__).parents[3])
LONG = "\n".join(["Failed: A test", *["  Called:   " + "f([1, 2, 3]) " * 20] * 9])


def result(**statuses):
    """The whole stock course, in which some exercises of `vectors` are begun."""

    def one(exercise):
        status = statuses.get(exercise.name) if exercise.module == "vectors" else None
        text, why = (LONG, "The sign is wrong.") if status == "failed" else ("", None)
        return ExerciseResult(exercise.id, status or "not_started", 0, 1, text, why, file="v.py")

    return Result.of([one(exercise) for exercise in STOCK.select()])


def shown(screen, width=80, height=24):
    rows = screen.rows(Console(file=io.StringIO(), width=width, height=height))
    assert len(rows) <= height and all(row.cell_len <= width for row in rows)
    assert rows[-1].plain.startswith("h hint")
    return "\n".join(row.plain for row in rows)


@pytest.fixture
def screen():
    screen = Screen(STOCK, Guide(STOCK))
    screen.update(result(dot="failed"))
    return screen


@pytest.mark.parametrize("size", [(80, 24), (50, 20), (200, 16)])
def test_a_long_failure_gives_way_to_the_advice_and_the_hint(screen, size):
    screen.press("h")
    text = shown(screen, *size)
    for part in ("vectors  [", "vectors.dot  failed", "Why: The sign", "Hint 1 of", "For the rest"):
        assert part in text


def test_any_size_is_kept_to(screen):
    for key in "hl":
        screen.press(key)
        for height in range(1, 12):
            shown(screen, 20, height)


def test_keys_move_between_exercises_and_list_them(screen):
    screen.press("h")
    screen.press("h")
    assert "Hint 2 of" in shown(screen)
    screen.press("n")
    assert "vectors.norm  not started" in shown(screen) and "Hint" not in shown(screen)
    assert "docs/lessons/vectors.md" in shown(screen)
    screen.press("l")
    screen.press("p")
    assert "> vectors.dot  failed" in shown(screen) and "matrices  [" in shown(screen)


def test_the_screen_follows_the_work(screen):
    screen.update(result(dot="failed", angle="failed"))
    assert "vectors.angle  failed" in shown(screen)
    screen.update(result(dot="failed", angle="passed"))
    assert "Passed: vectors.angle" in shown(screen)
    assert "vectors.project  not started" in shown(screen)
    screen.update(Unreadable("The file is damaged."))
    assert "The file is damaged." in shown(screen)


def test_a_row_of_an_array_is_not_broken():
    line = f"  Returned: np.array({[[10.5, 20.5, 30.5]] * 7})"
    rows = [row.plain for row in wrapped(Console(width=60), line)]
    assert len(rows) > 2 and all(row.endswith(("],", "])")) for row in rows)
    assert " ".join(rows).split() == line.split()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_keys_and_saves_in_a_real_terminal(course):
    import select
    import termios

    ours, theirs = os.openpty()
    before = termios.tcgetattr(theirs)

    def wait_for(text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([ours], [], [], 120)[0], seen
            seen += os.read(ours, 10_000)

    command = [sys.executable, "-P", "-m", "autograder", "check", "stats", "--watch"]
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "1", "COLUMNS": "100", "LINES": "24"}
    with subprocess.Popen(
        command, cwd=course.root, env=env, stdin=theirs, stdout=theirs
    ) as watcher:
        try:
            wait_for("q quit")
            os.write(ours, b"h")
            wait_for("Hint 1 of")
            course.stub("stats").write_text(RIGHT)
            wait_for("autograder check stats --hidden")
            os.write(ours, b"q")
            assert watcher.wait(120) == 0
            assert termios.tcgetattr(theirs) == before
        finally:
            watcher.kill()
            os.close(ours)
            os.close(theirs)


def test_the_printed_command_shows_the_hidden_input_that_fails(cli, course):
    course.stub("stats").write_text(mean_after("if len(x) and max(x) > 1e4: return 0.0"))
    visible = cli("check", "stats")
    assert visible.returncode == 0 and "Next: autograder check tools" in visible.stdout
    command = visible.stdout.partition("To run them: autograder ")[2].splitlines()[0]
    hidden = cli(*command.split())
    assert hidden.returncode == 1 and "7654321" in hidden.stdout
    assert "not for the student" not in hidden.stdout and "remain" not in hidden.stdout
    assert "7654321" not in cli("check", "stats", "--json").stdout
    assert f"`autograder {command}`" in cli("grade", "stats").stderr
    assert "`autograder check --hidden`" in cli("grade").stderr

    shutil.rmtree(course.root / "solutions")
    assert "--hidden" not in cli("check", "stats").stdout
    refused = cli(*command.split())
    assert refused.returncode == 2 and "no hidden tests" in refused.stderr


def test_plain_pytest_gives_one_line_to_all_that_is_not_begun(course):
    stub = course.stub("stats")
    blank = stub.read_text().partition("def deviations")[2]
    stub.write_text(RIGHT.partition("def deviations")[0] + "def deviations" + blank)
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "tests/visible"]
    done = processes.run(command, cwd=course.root, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Not begun: 4 exercises." in done.stdout and " passed" in done.stdout
    assert "FAILURES" not in done.stdout and "test_tools" not in done.stdout
