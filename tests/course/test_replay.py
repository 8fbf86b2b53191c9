"""Replaying stored cases through a worker gives the verdicts of live pytest on imported code."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Course
from autograder.judge.marks import RULES
from autograder.source.program import Program

COURSE = Course.find(Path(__file__).parents[2])


def answers(module):
    right = variants.solutions(COURSE)
    exercises = COURSE.modules[module].exercises
    yield "solutions", right, exercises
    for style, work in variants.alternatives(COURSE):
        if module in work.sources:
            program = Program(work.sources)
            yield style, work, [exercise for exercise in exercises if program.started(exercise)]
    for mistake in variants.mistakes(COURSE, module):
        yield mistake.name, variants.with_added(right, module, mistake.code), [mistake.exercise]


@pytest.mark.slow
@pytest.mark.parametrize("module", COURSE.modules)
def test_replay_agrees_with_live_pytest(module, tmp_path):
    replayed, runs = {}, {}
    with AdvisingJudge(COURSE) as judge:
        for name, work, exercises in answers(module):
            (tmp_path / name).mkdir()
            for file, source in work.sources.items():
                (tmp_path / name / f"{file}.py").write_text(source.text)
            replayed[name] = sorted(
                [result.id, test.hidden, test.title, test.passed]
                for result in judge.grade(work, exercises).exercises
                for test in result.tests
                if test.title not in RULES.values()
            )
            suites = [str(COURSE.suite(module, hidden)) for hidden in (False, True)]
            runs[name] = [e.id for e in exercises], [f"--submission={tmp_path / name}", *suites]
    command = [sys.executable, "-m", "tests.course.live"]
    live = subprocess.check_output(command, input=json.dumps(runs), cwd=COURSE.root, text=True)
    verdicts = json.loads(live)
    assert verdicts.keys() == replayed.keys()
    for name in replayed:
        assert verdicts[name] == replayed[name], name
