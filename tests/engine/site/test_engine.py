"""The engine still runs, and agrees with `check`, with only what a browser has.

If this fails after a change elsewhere, import the new library inside the function that needs it,
or bring autograder/site/browser/processes.py into line. The `browser` tests use Pyodide itself.
"""

import base64
import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.authoring.contents import zipped
from autograder.course import Course
from autograder.course.files import write_files
from autograder.sandbox.host.launch import IMITATION
from autograder.site.build import browser_engine, course_files
from autograder.site.tools import STAND_INS, WEB
from autograder.study.checker import Checker

MEAN = """import sys
import numpy as np

def mean(x):
    if len(x) == 0:
        raise ValueError
    {}
"""
RIGHT = "return sum(x) / len(x)"


@pytest.fixture(scope="module")
def folder(shared_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    write_files(folder / "libraries", browser_engine() | STAND_INS)
    files = course_files(shared_course, list(shared_course.modules), with_solutions=True)
    for name, place in [("public", "public"), ("public", "local"), ("hidden", "hidden")]:
        zipfile.ZipFile(io.BytesIO(files[f"{name}.zip"])).extractall(folder / place)
    return folder


@pytest.fixture(scope="module")
def ask(folder):
    wheels = re.findall(r"(?m)^(.+)==", (WEB / "wheels.txt").read_text())
    command = [sys.executable, "-P", Path(__file__).with_name("limited.py"), folder, *wheels]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:

        def ask(name, **arguments):
            print(json.dumps([name, arguments]), file=run.stdin, flush=True)
            reply = json.loads(run.stdout.readline())
            return reply.get("value", reply)

        yield ask
        run.kill()


def check_mean(ask, body, **options):
    work = {"stats.py": MEAN.format(body)}
    return ask("check", work=work, targets=["stats.mean"], **options)["exercises"][0]


def test_results_equal_those_of_check(ask, folder, shared_course):
    right = variants.solutions(shared_course)
    cases = [(name, right) for name in shared_course.modules]
    for module in shared_course.modules:
        for mistake in variants.mistakes(shared_course, module)[::3]:
            cases.append((mistake.exercise.id, variants.with_added(right, module, mistake.code)))
    local, statuses = Course.find(folder / "local"), set()
    with AdvisingJudge(local, IMITATION, hidden=False) as judge:
        for target, submission in cases:
            work = {f"{name}.py": source.text for name, source in submission.sources.items()}
            write_files(local.root / "exercises", {n: text.encode() for n, text in work.items()})
            result = Checker(judge, local.select([target])).check().for_student()
            assert ask("check", work=work, targets=[target]) == json.loads(result.to_json())
            statuses |= {exercise.status for exercise in result.exercises}
    assert statuses >= {"passed", "failed"}


def test_hidden_tests_catch_what_the_visible_ones_miss(ask):
    body = f"{RIGHT} if len(x) < 4 or not hasattr(x, 'dtype') or x.dtype == float else 0"
    assert check_mean(ask, RIGHT, hidden=True)["status"] == "passed"
    tests = check_mean(ask, body, hidden=True)["tests"]
    assert any(test["hidden"] and not test["passed"] for test in tests)


def test_an_endless_loop_is_stopped(ask):
    result = check_mean(ask, "while True: pass")
    assert result["status"] == "timeout" and "ran out of time" in result["feedback"]
    assert check_mean(ask, RIGHT)["status"] == "passed"


def test_a_later_worker_reports_its_own_want_of_memory(ask):
    check_mean(ask, RIGHT)
    assert "more memory than the limit" in check_mean(ask, "raise MemoryError")["feedback"]


@pytest.mark.parametrize(
    "harm",
    ["np.asarray = np.random.seed = 0", "np.seterr(all='raise')", "sys.stdout = None", "exit()"],
)
def test_one_check_does_not_spoil_the_next(ask, harm):
    before = check_mean(ask, "return np.asarray(x).sum() / np.float64(0)")
    assert check_mean(ask, harm)["status"] != "passed"
    assert check_mean(ask, "return np.asarray(x).sum() / np.float64(0)") == before


def test_the_prompt_knows_the_learners_functions_and_remembers(ask):
    def run(code, body=RIGHT):
        return ask("run", work={"stats.py": MEAN.format(body)}, module="stats", code=code)

    assert run(">>> x = [1, 2]\n>>> mean(x)\n9.9") == "1.5\n"
    assert run("mean(x)", "return y").startswith("exercises/stats.py, line 7, in mean\nNameError")


def test_reset_keeps_the_rest_of_the_file(ask):
    work = {"stats.py": MEAN.format(RIGHT) + "\nmine = 1\n"}
    text = ask("reset", work=work, targets=["stats.mean"])
    assert "NotImplementedError" in text and RIGHT not in text and "mine = 1" in text


def test_files_are_loaded_as_grade_reads_them(ask, shared_course):
    def read(name, content):
        return ask("read", files={name: base64.b64encode(content).decode()})

    text = f"from .aid import one  # é\n{MEAN.format(RIGHT)}"
    saved = {"me/stats.py": text.replace("\n", "\r\n").encode("utf-16"), "me/aid.py": b"one = 1\n"}
    assert read("work.zip", zipped(saved))["work"] == {"stats.py": text, "aid.py": "one = 1\n"}
    stub = shared_course.stub("stats").read_bytes()
    assert read("stats.py", stub) == {"work": {}, "notes": []}
    unstarted = read("stats.py", stub + b"\ndef helper():\n    return 1\n")
    assert not unstarted["work"] and "stats.py was left out" in unstarted["notes"][0]
    assert "no exercise file" in read("notes.txt", b"hello")["error"]
