"""Standards that the stock course keeps, beyond what `autograder verify` asks of any course."""

import doctest
import importlib
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Course
from autograder.course.stubs import make_stub
from autograder.judge.derived import EXAMPLES
from autograder.judge.properties import is_property
from autograder.source.program import Program

COURSE = Course.find(Path(__file__).parents[2])
RIGHT = variants.solutions(COURSE)
each_module = pytest.mark.parametrize("module", COURSE.modules)


@pytest.fixture(scope="module")
def judge():
    with AdvisingJudge(COURSE) as judge:
        yield judge


def test_every_module_and_exercise_is_declared():
    declared = {
        f"{path.stem}.{name}"
        for path in COURSE.root.glob("course/*.toml")
        for name in tomllib.loads(path.read_text(encoding="utf-8"))["exercises"]
    }
    assert set(COURSE.exercises) == declared


@each_module
def test_each_module_bans_the_libraries_that_would_do_its_work(module):
    assert COURSE.modules[module].without == ("statistics", "scipy", "sklearn")
    assert not COURSE.settings.without, "it would bind an instructor's own modules too"


@each_module
def test_docstring_examples_are_right(module):
    outcome = doctest.testmod(importlib.import_module(f"solutions.{module}"))
    assert outcome.failed == 0
    assert outcome.attempted >= len(COURSE.modules[module].exercises)


def test_every_docstring_example_is_a_visible_test(judge):
    for exercise in COURSE.exercises.values():
        titles = [test.identity.title for test in judge.suites.listed(exercise, hidden=False)]
        assert EXAMPLES in titles, exercise.id
    for module in COURSE.modules:
        for found in doctest.DocTestFinder().find(importlib.import_module(f"solutions.{module}")):
            assert not any(e.options or "..." in e.want for e in found.examples), found.name


def test_stubs_are_clean_code(tmp_path):
    for module in COURSE.modules:
        (tmp_path / f"{module}.py").write_text(make_stub(COURSE.solution(module).read_text()))
    for command in (["check", "--ignore", "F401"], ["format", "--check"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--config", "pyproject.toml", tmp_path]
        subprocess.run(ruff, cwd=COURSE.root, check=True)


def test_each_exercise_has_mistakes_alternatives_hints_and_a_visible_property(judge):
    styles = [Program(work.sources) for _, work in variants.alternatives(COURSE)]
    for module in COURSE.modules.values():
        mistakes = [mistake.exercise for mistake in variants.mistakes(COURSE, module.name)]
        for exercise in module.exercises:
            visible = judge.suites.listed(exercise, hidden=False)
            assert mistakes.count(exercise) >= 3, exercise.id
            assert sum(style.started(exercise) for style in styles) >= 2, exercise.id
            assert len(exercise.hints) in (2, 3), exercise.id
            assert any(is_property(test.parts[0].item.obj) for test in visible), exercise.id


# A project has no edges to hide: its visible goal is the stricter one, so that grading holds no
# surprise. test_slips.py shows what its hidden tasks are for.
@pytest.mark.parametrize("module", [name for name in COURSE.modules if name != "projects"])
def test_the_hidden_suite_catches_what_the_visible_one_misses(judge, module):
    def only_hidden_tests_fail(mistake):
        work = variants.with_added(RIGHT, module, mistake.code)
        tests = judge.grade(work, [mistake.exercise], quick=True).exercises[0].tests
        return {test.hidden for test in tests if not test.passed} == {True}

    assert any(map(only_hidden_tests_fail, variants.mistakes(COURSE, module)))
