"""`grade`, `check`, `hint` and plain pytest, as a user runs them."""

import json
import queue
import shutil
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner

from autograder.advice.judge import AdvisingJudge
from autograder.cli import autograder
from autograder.errors import GraderFault
from autograder.result import Result
from autograder.sandbox.host.launch import NO_SANDBOX, Spawner
from tests.engine.grading.answers import RIGHT, statuses, with_mean
from tests.engine.grading.courses import graded, solved, write
from tests.engine.warm import processes


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def student_copy(course):
    for private in ("solutions", "tests/hidden", "tests/mistakes", ".autograder"):
        shutil.rmtree(course.root / private)
    return course


def run_pytest(course, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", *map(str, arguments)]
    return processes.run(command, cwd=course.root, capture_output=True, text=True).stdout


def test_solutions_get_everything_and_stubs_nothing(cli):
    solved, blank = (
        json.loads(cli("grade", p, "--json").stdout) for p in ("solutions", "exercises")
    )
    assert (solved["format"], solved["score"], solved["max_score"]) == (1, 6, 6)
    assert (blank["score"], blank["max_score"]) == (0, 6)
    assert {exercise["status"] for exercise in blank["exercises"]} == {"not_started"}


def test_a_first_grade_on_several_cores_gives_the_result_of_one(course, hand_in, monkeypatch):
    tools = (course.root / "solutions" / "tools.py").read_text()
    folder = hand_in({"stats.py": with_mean("return 3.0"), "tools.py": tools})
    monkeypatch.setenv("AUTOGRADER_PRIVATE_PATHS", "[]")  # which the command adds to
    arguments = ["grade", str(folder), "--json", "--full", "--course", str(course.root)]
    alone = CliRunner().invoke(autograder, arguments).stdout
    shutil.rmtree(course.state)
    monkeypatch.setattr("autograder.cli.instructor._WORTH_A_POOL", 2)
    monkeypatch.setattr("autograder.pool.core_count", lambda: 2)
    monkeypatch.setattr(AdvisingJudge, "_mark", None)  # so every result must come from the pool
    assert CliRunner().invoke(autograder, arguments).stdout == alone
    assert 0 < json.loads(alone)["score"] < 6

    (course.root / "tests" / "hidden" / "test_tools.py").write_text("1 / 0")
    broken = CliRunner().invoke(autograder, arguments).exception
    assert isinstance(broken, GraderFault) and "ZeroDivisionError" in str(broken)


def test_only_full_shows_hidden_detail(cli, hand_in):
    folder = hand_in({"stats.py": with_mean("return 3.0")})
    assert "7654321" not in cli("grade", folder).stdout
    assert "7654321" in cli("grade", folder, "--full").stdout


def test_the_maximum_covers_the_released_modules(cli, course):
    edit(course.root / "pyproject.toml", "examples = 8", 'examples = 8\nreleased = ["stats"]')
    assert "Score: 3 / 3" in cli("grade", "solutions").stdout


def test_the_environment_changes_nothing(cli, course, hand_in):
    folder = hand_in({"stats.py": with_mean("return np.random.default_rng().random() + 12345")})
    outputs = set()
    for env in ({"CI": "true", "GITHUB_ACTIONS": "true"}, {"PYTEST_ADDOPTS": "-k worked"}):
        shutil.rmtree(course.state)
        outputs.add(cli("grade", folder, "--json", "--full", env=env).stdout)
    assert len(outputs) == 1 and "12345" in outputs.pop()


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("solutions/stats.py", "/ len(x))", "/ len(x)) + 1"),
        ("solutions/stats.py", "import numpy as np", "import numpy as np\nimport absent"),
        ("tests/hidden/test_stats.py", 'agree("deviations", x)', 'agre("deviations", x)'),
        ("tests/visible/test_stats.py", "class TestMean:", "class TestMean"),
        ("tests/visible/test_stats.py", "expect(student.mean([1, 2, 6]), 3.0)", "pass"),
    ],
)
def test_a_bug_in_the_course_gives_no_mark(cli, course, hand_in, file, old, new):
    edit(course.root / file, old, new)
    done = cli("grade", hand_in({"stats.py": RIGHT}), "--json")
    assert (done.returncode, done.stdout) == (3, "")
    assert "stats.py" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "stats.meen"], "Did you mean stats.mean?"),
        (["hint", "tols"], "Did you mean tools?"),
        (["grade", "nowhere"], "does not exist"),
        (["grade", "solutions", "--course", "exercises"], "No course in"),
    ],
)
def test_bad_input_is_explained(cli, arguments, message):
    done = cli(*arguments)
    assert done.returncode == 2 and message in done.stderr


def test_a_mistyped_setting_is_named(cli, course):
    edit(course.root / "pyproject.toml", "cpu_seconds", "cpu_secs")
    done = cli("check")
    assert done.returncode == 2 and "cpu_secs" in done.stderr


def test_check_in_a_students_copy(cli, student_copy):
    student_copy.stub("stats").write_text(with_mean("return (min(x) + max(x)) / 2"))
    done = cli("check")
    assert done.returncode == 1
    for text in (
        "1 of  2 passed",
        "middle of the range",
        "Hidden tests remain",
        "Next: stats.mean",
    ):
        assert text in done.stdout
    assert "tools.slope" not in done.stdout
    assert cli("check", "stats.deviations").returncode == 0


def test_a_first_check_gives_each_module_one_line(cli):
    assert "0 of  2 passed" in cli("check", env={"COLUMNS": "80"}).stdout.splitlines()[0]


def test_hints_come_one_at_a_time(cli):
    first, second = cli("hint").stdout, cli("hint", "stats.mean").stdout
    assert "add up to" in first and "Share that" not in first
    assert "Share that" in second and "no more hints" in second


def test_watch_reruns_on_save(student_copy):
    command = [sys.executable, "-P", "-m", "autograder", "check", "stats", "--watch", "--json"]
    lines = queue.Queue()
    with subprocess.Popen(command, cwd=student_copy.root, stdout=subprocess.PIPE) as watcher:
        threading.Thread(target=lambda: list(map(lines.put, watcher.stdout)), daemon=True).start()
        try:
            assert json.loads(lines.get(timeout=60))["score"] == 0
            student_copy.stub("stats").write_text(RIGHT)
            while json.loads(lines.get(timeout=60))["score"] != 3:
                pass
        finally:
            watcher.kill()


def test_watch_says_that_it_is_checking_before_each_verdict(student_copy, monkeypatch, capsys):
    said = []

    def check(self, with_bar):
        said.append(capsys.readouterr().out)
        return Result.of([])

    monkeypatch.setattr("autograder.study.checker.Checker.check", check)
    monkeypatch.setattr("watchfiles.watch", lambda *_, **__: [set(), set(), {"a save"}])
    with pytest.raises(SystemExit):
        autograder(["check", "--watch", "--course", str(student_copy.root)])
    assert len(said) == 2 and all(text.endswith("Checking...\n") for text in said)


def test_check_needs_no_fork(grade, hasty_course, monkeypatch):
    monkeypatch.setattr("autograder.judge.judge.open_launcher", Spawner)
    with AdvisingJudge(hasty_course, NO_SANDBOX, hidden=False) as checker:
        result = grade(with_mean("while True: print(1)"), judge=checker)
    assert statuses(result) == ["timeout", "passed"]


def test_plain_pytest_tests_exercises(student_copy):
    student_copy.stub("stats").write_text(with_mean("return 3.0"))
    output = run_pytest(student_copy, "tests/visible/test_stats.py")
    assert "2 failed, 2 passed" in output
    assert "Called:   mean(np.array([0.0]))" in output


@pytest.mark.parametrize("flags", [[], ["--in-process"]])
def test_pytest_takes_a_submission(course, flags):
    assert "13 passed" in run_pytest(course, "tests", "--submission", "solutions", *flags)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "autograder", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports and "numpy" not in imports and "pytest" not in imports


# Prints how many cases a test has, whether they can be stored, and whether Hypothesis is loaded.
PREPARE = """
import sys
from autograder.advice.judge import AdvisingJudge
from autograder.course import Course

with AdvisingJudge(Course.find()) as judge:
    judge.prepare(exercises := judge.course.select())
    found = judge.suites.specification(exercises[0])
print(found.hidden[0].size, bool(found.key), "hypothesis" in sys.modules)
"""
PROPERTY = "from hypothesis import given, strategies as st\n@given(st.integers())\ndef test_same(n)"


@pytest.mark.parametrize(
    ("module", "test", "printed"),
    [
        ("plain", "def test_same(n=7)", "1 True False"),
        ("plain", PROPERTY, "30 True True"),
        # These have the names of libraries that it needs.
        ("fractions", PROPERTY, "30 True True"),
        ("hypothesis", PROPERTY, "30 True True"),
    ],
)
def test_hypothesis_is_imported_only_for_a_course_that_uses_it(tmp_path, module, test, printed):
    suite = f"from autograder.testing import expect, student\n{test}: expect(student.same(n), n)"
    files = {f"tests/{kind}/test_{module}.py": suite for kind in ("visible", "hidden")}
    write(tmp_path, {**files, f"solutions/{module}.py": solved("same(n)", "return n")})
    command = [sys.executable, "-P", "-c", PREPARE]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == printed


def test_plain_pytest_runs_a_module_that_is_named_hypothesis(tmp_path):
    suite = (
        f"from autograder.testing import expect, student\n{PROPERTY}: expect(student.same(n), n)"
    )
    files = {f"tests/{kind}/test_hypothesis.py": suite for kind in ("visible", "hidden")}
    write(tmp_path, {**files, "solutions/hypothesis.py": solved("same(n)", "return n")})
    command = [sys.executable, "-m", "pytest", "--submission", "solutions", "--in-process"]
    assert "2 passed" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_a_failed_assertion_shows_no_address(tmp_path):
    suite = "from autograder.testing import student\ndef test(): assert student.at(lambda: 1) == 1"
    files = {f"tests/{kind}/test_calls.py": suite for kind in ("visible", "hidden")}
    course = write(tmp_path, {**files, "solutions/calls.py": solved("at(f)", "return f()")})
    feedback = graded(course, calls="def at(f): return 2")["at"].feedback
    assert "<lambda>>" in feedback and "0x" not in feedback
    feedback = graded(course, calls="def at(f): return 'fault at 0x1F'")["at"].feedback
    assert "fault at 0x1F" in feedback.partition("Expected")[2]
    feedback = graded(course, calls="def at(f): return '<f at 0x7...cut>'")["at"].feedback
    assert "<f...cut>" in feedback.partition("Expected")[2]


def test_a_short_hexadecimal_number_reaches_a_test_as_it_was_printed(tmp_path):
    suite = """
        from autograder.testing import student
        def test(capsys):
            student.read(31)
            assert capsys.readouterr().out == "Reading at 0x1f...\\n"
    """
    solution = solved("read(n)", "print(f'Reading at {n:#x}...')")
    files = {f"tests/{kind}/test_calls.py": suite for kind in ("visible", "hidden")}
    course = write(tmp_path, {**files, "solutions/calls.py": solution})
    assert graded(course, calls=solution)["read"].status == "passed"
