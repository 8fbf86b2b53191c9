"""`check --watch` learns scripts from passing runs, and still says just what `check` would."""

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring.contents import course_part
from autograder.course import Course, files
from autograder.sandbox.host.launch import IMITATION
from autograder.sandbox.host.remote import Remote
from autograder.study.watching import WatchingJudge
from tests.engine.grading.courses import results, solved, write

SUITE = """
from hypothesis import given, strategies as st
from autograder.testing import expect, student

class TestHalf:
    @given(st.integers(1, 1000))
    def test_twice(self, n):
        \"""Halving twice gives a quarter.\"""
        expect(student.half(student.half(n)), n / 4)
"""
ONE_CALL = SUITE.replace("student.half(student.half(n)), n / 4", "student.half(n), n / 2")
RIGHT = "def half(n):\n    return n / 2\n"
SAVES = {
    "the same": RIGHT,
    "right in another way": "def half(n):\n    return n * 0.5 * (1 + 1e-15)\n",
    "wrong": "def half(n):\n    return n // 2\n",
    "wrong on a few cases": "def half(n):\n    return n / 2 if n < 500 else 0\n",
    "wrong on a second call": "def half(n):\n    return n / 2 if isinstance(n, int) else n\n",
    "crashing": "def half(n):\n    return m / 2\n",
    "wrong only in order": (
        "def half(n, seen=[0]):\n    was, seen[0] = seen[0], n\n"
        "    return 0 if isinstance(n, float) and was == 2 * n else n / 2\n"
    ),
}


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return students_copy(tmp_path_factory, SUITE)


def students_copy(tmp_path_factory, suite):
    given = {
        "solutions/m.py": solved("half(n)", "return n / 2"),
        "tests/visible/test_m.py": suite,
        "tests/hidden/test_m.py": suite,
    }
    root = tmp_path_factory.mktemp("copy")
    files.write_files(root, course_part(write(tmp_path_factory.mktemp("course"), given), ["m"]))
    return Course.find(root)


def test_each_save_gets_the_result_of_a_fresh_check(copy):
    with AdvisingJudge(copy, IMITATION, hidden=False) as judge:
        fresh = {name: results(judge, m=text) for name, text in SAVES.items()}
    assert [found["half"].status == "passed" for found in fresh.values()] == [1, 1, 0, 0, 0, 0, 0]
    with WatchingJudge(copy, IMITATION, hidden=False) as judge:
        assert {name: results(judge, m=text) for name, text in SAVES.items()} == fresh


def test_once_a_test_has_passed_its_cases_cross_together(copy, monkeypatch):
    sent, exchange = [], Remote.exchange
    monkeypatch.setattr(Remote, "exchange", lambda *a: sent.append(a[1]) or exchange(*a))
    with WatchingJudge(copy, IMITATION, hidden=False) as judge:
        results(judge, m=RIGHT)
        first = len(sent)
        results(judge, m=RIGHT + "# Done.\n")
    assert first > 40 and len(sent) - first < 5


def test_code_with_state_answers_no_more_cases_than_in_a_fresh_check(tmp_path_factory):
    copy = students_copy(tmp_path_factory, ONE_CALL)
    counting = "def half(n, seen=[]):\n    seen.append(n)\n"
    counting += "    return len(seen) if len(seen) > 2 else n / 2\n"
    with AdvisingJudge(copy, IMITATION, hidden=False) as judge:
        fresh = results(judge, m=counting)
    assert fresh["half"].status == "failed"
    with WatchingJudge(copy, IMITATION, hidden=False) as judge:
        results(judge, m=RIGHT)
        assert results(judge, m=counting) == fresh
