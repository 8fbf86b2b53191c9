"""On the stock course, the usual path through the judge gives the marks of the plain one."""

import pytest

from autograder.advice.judge import AdvisingJudge
from tests.course.test_replay import COURSE, answers


def marks(judge, module):
    return {
        (name, result.id): (result.score, result.working)
        for name, work, exercises in answers(module)
        for result in judge.grade(work, exercises).exercises
    }


@pytest.mark.slow
@pytest.mark.parametrize("module", COURSE.modules)
def test_no_shortcut_changes_a_mark(module):
    with AdvisingJudge(COURSE) as fast:
        found = marks(fast, module)
    with AdvisingJudge(COURSE, plain=True) as plain:
        assert found == marks(plain, module)
