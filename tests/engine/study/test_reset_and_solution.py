"""Starting again, seeing the solution, and publishing it."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from autograder.authoring.release import MANIFEST, release
from autograder.course import Course
from autograder.errors import InputError
from autograder.intake.reader import is_started, read_submission
from autograder.study.reset import reset
from tests.engine.grading.answers import DEVIATIONS, MEAN, RIGHT
from tests.engine.grading.courses import solved, write

KEPT = "# My notes, caf\xe9.\ndef helper():\n    return 1\n"
BROKEN = {
    "sound": MEAN,
    "unclosed bracket": "def mean(x):\n    total = (1 +\n# why?\n    return total\n",
    "unclosed string": 'def mean(x):\n    """Average.\n    return 1\n',
    "text at the margin": 'def mean(\n    x,\n):\n    """A\ndef b"""\n    return 1\n',
    "decorated, and twice": "@cache\ndef mean(x):\n    return 1\ndef mean(x): return 2\n",
}


def stub_of(course, name):
    return re.search(rf"(?s)def {name}\(.*?NotImplementedError\n", course.contracts["stats"].text)[
        0
    ]


@pytest.mark.parametrize("mine", BROKEN)
def test_reset_changes_one_exercise_and_keeps_the_old_text(course, mine):
    def saved(mean):
        return f"import os\n{mean}\n{KEPT}\n{DEVIATIONS}".replace("\n", "\r\n").encode("latin-1")

    course.stub("stats").write_bytes(saved(BROKEN[mine]))
    assert reset(course, course.select(["mean"])) == [("exercises/stats.py", ".saved/stats-1.py")]
    assert course.stub("stats").read_bytes() == saved(stub_of(course, "mean"))
    assert (course.root / ".saved/stats-1.py").read_bytes() == saved(BROKEN[mine])


def test_reset_never_overwrites_an_older_copy(course, cli):
    for number, text in enumerate([RIGHT, MEAN], 1):
        course.stub("stats").write_text(text)
        assert f".saved/stats-{number}.py" in cli("reset", "stats").stdout
    assert (course.root / ".saved/stats-1.py").read_text() == RIGHT
    assert stub_of(course, "deviations") in course.stub("stats").read_text()
    assert "already" in cli("reset", "stats").stdout
    assert not is_started(read_submission(course.root, course), course)
    assert cli("reset", "stats.maen").returncode == 2


def test_reset_of_a_method_leaves_the_rest_of_its_class(course):
    start = "class Tally:\n  def __init__(s, total): s.total = total\n"
    end = "  def mine(s):\n    return 1\n"
    course.stub("tools").write_text(f"{start}  def __add__(s, o):\n    return (1 +\n{end}")
    reset(course, course.select(["Tally.add"]))
    blank = "  def __add__(self, other):\n      # TODO\n      raise NotImplementedError\n"
    assert course.stub("tools").read_text() == start + blank + end


def test_reset_of_a_notebook_changes_only_its_cell(course):
    cells = [{"cell_type": "code", "source": text} for text in (f"x = 1\n{MEAN}", DEVIATIONS)]
    write(course.root, {"notebooks/stats.ipynb": json.dumps({"cells": cells})})
    assert reset(course, course.select(["mean"]))[0][1] == ".saved/stats-1.ipynb"
    first, second = json.loads((course.root / "notebooks/stats.ipynb").read_text())["cells"]
    assert ("".join(first["source"]), second) == (f"x = 1\n{stub_of(course, 'mean')}", cells[1])


def test_solution_asks_for_a_pass_and_shows_both_answers(course, cli):
    asked = cli("solution", "mean")
    assert asked.returncode == 1 and "--anyway" in asked.stdout and "reduce" not in asked.stdout
    narrow = cli("solution", "mean", "--anyway", env={"COLUMNS": "60"}).stdout
    assert "\n      return float(np.add.reduce(x, dtype=float) / len(x))\n" in narrow
    course.stub("stats").write_text(RIGHT)
    shown = cli("solution", "mean").stdout
    assert re.search(r"return sum\(x\) / len\(x\) +return float\(np.add.reduce", shown)
    assert "SOLUTION" not in shown and "deviations" not in shown


def test_published_solutions_reach_students_and_stay(course, cli, tmp_path):
    release(course, out := tmp_path / "students")
    refused = cli("solution", "mean", "--anyway", cwd=out)
    assert refused.returncode == 2 and "not been published" in refused.stderr
    release(course, out, solutions=["stats"])
    assert "np.add.reduce" in cli("solution", "mean", "--anyway", cwd=out).stdout
    assert cli("solution", "slope", "--anyway", cwd=out).returncode == 2
    assert not Course.find(out).has_solutions
    assert not is_started(read_submission(out, course), course)

    before = (out / "published/stats.py").read_text()
    course.solution("stats").write_text(course.solution("stats").read_text() + "# Later.\n")
    release(course, out)
    assert (out / "published/stats.py").read_text() == before
    assert json.loads((out / MANIFEST).read_text())["published"] == ["stats"]


def test_a_published_solution_holds_no_inputs_and_no_other_solution(tmp_path):
    body = "return sum(value * value * weight for value, weight in zip(x, x[1:]) if value > weight)"
    head = "from autograder.testing import inputs\n"
    drawn = "@inputs(lambda rng: (rng.normal(size=31337),))"
    texts = {f"solutions/{m}.py": head + solved(f"{m}(x)", body, above=drawn) for m in "ab"}
    course = write(tmp_path / "course", texts)
    with pytest.raises(InputError, match=r"published/a\.py holds the solution .* solutions/b\.py"):
        release(course, tmp_path / "out", solutions=["a"])
    release(course, tmp_path / "out", solutions=["a", "b"])
    assert "31337" not in (tmp_path / "out/published/a.py").read_text()


def with_deadline(course, days_ago, more=""):
    due = datetime.now(UTC) - timedelta(days=days_ago)
    with (course.root / "pyproject.toml").open("a") as file:
        file.write(f'\n[tool.autograder.assignments.one]\ndeadline = "{due:%F %R}Z"\n{more}\n')
    return Course.find(course.root)


@pytest.mark.parametrize(
    ("days_ago", "settings", "refusal"),
    [
        (-1, 'modules = ["stats"]', "is due"),
        (-1, 'modules = ["stats.mean"]', "is due"),
        (-1, "", "is due"),
        (-1, 'modules = ["tools"]', None),
        (1.5, "", None),
        (1.5, "late = { zero_after_days = 2 }", "late work earns marks"),
        (2.5, "late = { zero_after_days = 2 }", None),
        (2.5, "late = { percent_per_day = 25 }", "late work earns marks"),
    ],
)
def test_publishing_waits_for_the_deadline(course, tmp_path, days_ago, settings, refusal):
    course, out = with_deadline(course, days_ago, settings), tmp_path / "students"
    if refusal:
        with pytest.raises(InputError, match=refusal):
            release(course, out, solutions=["stats"])
    else:
        release(course, out, solutions=["stats"])
    assert out.exists() == (out / "published/stats.py").exists() == (not refusal)


def test_publishing_waits_for_an_extension(course, cli, tmp_path):
    course = with_deadline(course, 3, 'modules = ["stats"]')
    write(course.root, {"class/student-01/stats.py": RIGHT})
    assert cli("class", "grade", "class", "--assignment", "one", "--jobs", 1).returncode == 0
    until = f"{datetime.now(UTC) + timedelta(days=2):%F %R}"
    extended = cli("class", "extend", "student-01", until, "--reason", "Ill.")
    assert extended.returncode == 0, extended.stderr
    for command in (["release", "--solutions", "stats"], ["site", "--solutions"]):
        refused = cli(*command, tmp_path / "students")
        assert refused.returncode == 2 and f"extended until {until}" in refused.stderr


def test_only_a_released_module_is_published(course, tmp_path):
    with pytest.raises(InputError, match="Students do not have tools"):
        release(course, tmp_path / "students", ["stats"], solutions=["tools"])
