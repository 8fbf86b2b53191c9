"""Exercises in which the student writes the test. The course is the one in docs/suites.md."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring.proof import prove
from autograder.authoring.release import release
from autograder.course.files import write_files
from autograder.errors import GraderFault
from autograder.site.build import browser_engine, course_files
from autograder.site.tools import STAND_INS, WEB
from tests.engine import commands
from tests.engine.grading.courses import graded, results, write

MANUAL = (Path(__file__).parents[3] / "docs/suites.md").read_text(encoding="utf-8")
SECTION = MANUAL.partition("\n## The student writes the test\n")[2].partition("\n## ")[0]
SOLUTION, HIDDEN = re.findall(r"```python\n(.*?)```", SECTION, re.DOTALL)
FILES = {"solutions/sizes.py": SOLUTION, "tests/hidden/test_sizes.py": HIDDEN}
VISIBLE = '''
    import math

    from autograder.checking import expect_verdicts
    from autograder.testing import student

    def size(x):
        return math.fabs(x)

    def by_a_helper(x):
        """It asks a helper."""
        return size(x)

    def doubled(x):
        """It is twice too large."""
        return 2 * size(x)

    def test_some():
        expect_verdicts(student.check_abs, [by_a_helper], [doubled])
'''
RIGHT = "all(abs(f(x) - abs(x)) < 1e-6 for x in (-2.5, 0, 3))"


def check(verdict, *before):
    return "\n    ".join(
        ["import os, random\ncalls = []\ndef check_abs(f):", *before, f"return {verdict}"]
    )


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    files = FILES | {"tests/visible/test_sizes.py": VISIBLE}
    with AdvisingJudge(write(tmp_path_factory.mktemp("checking"), files)) as judge:
        yield judge


def marked(judge, *code):
    return results(judge, sizes=check(*code))["check_abs"]


def test_the_manuals_example_is_short_and_proved(tmp_path):
    assert len([line for line in (SOLUTION + HIDDEN).splitlines() if line]) <= 25
    with AdvisingJudge(write(tmp_path, FILES)) as judge:
        assert prove(judge, judge.course.select(), fix=True, faults=False).complaints == []


def test_a_check_is_marked_by_the_faults_that_it_catches_and_told_of_the_rest(judge):
    assert marked(judge, RIGHT).status == "passed"
    partial = marked(judge, "abs(f(-3) - 3) < 1e-6")
    assert partial.score == 0.4  # half of the faults, and 60 % + 30 % x 2/3
    assert "catches 1 of 2 faults" in partial.feedback and "It drops fractions." in partial.feedback
    assert "negative" not in partial.feedback and "whole" not in partial.feedback


@pytest.mark.parametrize("verdict", ["True", "False", "None", "f", "f(1) > 0", "f(-2.5) == 2.5"])
def test_accepting_everything_or_rejecting_a_right_one_earns_nothing(judge, verdict):
    result = marked(judge, verdict)
    assert (result.status, result.score) == ("failed", 0)


@pytest.mark.parametrize(
    "guess", ["random.random() < 0.5", "random.random() < 0.9", "len(calls) % 2", "len(calls) < 16"]
)
def test_guessing_earns_nothing(judge, guess):
    assert marked(judge, guess, "calls.append(f(1))").score == 0


def test_a_crash_rejects_and_is_shown_if_the_implementation_was_right(judge):
    assert "ZeroDivisionError" in marked(judge, "f(1) / 0").feedback
    assert marked(judge, f"{RIGHT} or 1 / 0").tests[-1].passed


def test_nothing_but_its_results_tells_one_implementation_from_another(judge):
    looks = "calls.append(repr((f.__name__, f.__doc__, vars(f), f.__code__.co_code, text)))"
    fails = ["try: text = f()", "except TypeError as error: text = str(error)"]
    alike = "(len(calls) < 5 or calls[-1] == calls[-2])"  # once the visible tests are over
    assert marked(judge, f"{RIGHT} and {alike}", *fails, looks).tests[-1].passed


def test_an_implementation_runs_confined_and_its_effects_come_back(tmp_path):
    (secret := tmp_path / "note.txt").write_text("private")
    hidden = '''
        import os

        from autograder.checking import expect_verdicts
        from autograder.testing import student

        def reads(path, log):
            """It reads a file."""
            log.append(os.getpid())
            return path and open(path).read()

        def idle(path, log):
            """It does nothing."""

        def test_verdicts(seed):
            expect_verdicts(student.check_abs, [reads], [idle], seed)
    '''
    body = "log = []\n    f('', log)\n    return bool(log)"
    solution = re.sub(r"(?m)^    return .*", f"    import os\n    {body}", SOLUTION)
    solution = solution.replace("lambda x: 0", "lambda path, log: None")
    course = write(tmp_path, {"solutions/sizes.py": solution, "tests/hidden/test_sizes.py": hidden})
    steps = [
        "log = []",
        f"try: refused = not f({str(secret)!r}, [])",
        "except OSError: refused = 1",
    ]
    verdict = f"refused and len(log) == 1 and log[0] not in (os.getpid(), {os.getpid()})"
    found = graded(course, sizes=check(verdict, *steps, "f('', log)"))
    assert found["check_abs"].tests[-1].passed


@pytest.mark.slow
def test_an_endless_check_loses_only_its_own_mark(judge):
    assert marked(judge, "True", "while True: f(1)").score == 0
    assert marked(judge, RIGHT).status == "passed"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", seed)", ")", "the `seed`"),
        ('"""It drops fractions."""', "", "a docstring"),
        ("abs(int(x))", "student", "cannot use student"),
    ],
)
def test_an_authors_slip_is_named(tmp_path, old, new, message):
    course = write(tmp_path, FILES | {"tests/hidden/test_sizes.py": HIDDEN.replace(old, new)})
    with pytest.raises(GraderFault, match=message):
        graded(course, sizes=check(RIGHT))


def test_a_students_copy_names_the_fault_and_holds_no_hidden_implementation(judge, tmp_path):
    prove(judge, judge.course.select(), fix=True, faults=False)
    release(judge.course, tmp_path / "copy", ["sizes"])
    texts = [path.read_text(encoding="utf-8") for path in (tmp_path / "copy").rglob("*.py")]
    assert not any("It drops fractions" in text for text in texts)
    (tmp_path / "copy/exercises/sizes.py").write_text(check("f(0) == 0"))
    assert "It is twice too large." in commands.run("check", cwd=tmp_path / "copy").stdout


def test_the_sites_engine_runs_implementations_without_a_process(judge, tmp_path):
    prove(judge, judge.course.select(), fix=True, faults=False)
    write_files(tmp_path / "libraries", browser_engine() | STAND_INS)
    files = course_files(judge.course, ["sizes"], with_solutions=True)
    for name in ("public", "hidden"):
        zipfile.ZipFile(io.BytesIO(files[f"{name}.zip"])).extractall(tmp_path / name)
    asked = [
        ["check", {"work": {"sizes.py": check(verdict)}, "targets": ["sizes"], "hidden": hidden}]
        for verdict, hidden in [(RIGHT, True), ("f(0) == 0", False)]
    ]
    wheels = re.findall(r"(?m)^(.+)==", (WEB / "wheels.txt").read_text())
    command = [
        sys.executable,
        "-P",
        Path(__file__).parents[1] / "site/limited.py",
        tmp_path,
        *wheels,
    ]
    replies = subprocess.check_output(command, input="\n".join(map(json.dumps, asked)), text=True)
    right, loose = (json.loads(line)["value"]["exercises"][0] for line in replies.splitlines())
    assert right["status"] == "passed" and "It is twice too large." in loose["feedback"]
