"""An ordinary suite that stays apart gives pytest's verdicts, or `verify` names `beside`."""

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring.proof import prove
from autograder.course import Course
from autograder.errors import GraderFault
from autograder.sandbox.worker import sharing
from tests.engine.grading.courses import results, solved, write

JAR = '''
class Jar:
    """Holds `beans`."""

    def __init__(self, beans):
        ### BEGIN SOLUTION
        self.beans = beans
        ### END SOLUTION

    def __repr__(self):
        ### BEGIN SOLUTION
        return f"<{self.beans} beans>"
        ### END SOLUTION
'''


@pytest.fixture
def opened(tmp_path):
    """Opens a judge on the module `pantry`, with one suite as both the visible and the hidden."""

    def judge(solution, suite):
        files = {f"tests/{kind}/test_pantry.py": suite for kind in ("visible", "hidden")}
        return AdvisingJudge(write(tmp_path, {"solutions/pantry.py": solution, **files}))

    return judge


def complaints(judge):
    return "\n".join(prove(judge, judge.course.select(), fix=True, faults=False).complaints)


def test_a_failing_subtest_fails_its_test(opened):
    suite = """
        import unittest
        from pantry import dozens
        class Dozens(unittest.TestCase):
            def test_each(self):
                for n in (1, 30, 2):
                    with self.subTest(n):
                        self.assertEqual(dozens(n), 12 * n)
        def test_more(subtests):
            for n in (3, 40, 4):
                with subtests.test(n=n):
                    assert dozens(n) == 12 * n
    """
    with opened(solved("dozens(n)", "return 12 * n"), suite) as judge:
        wrong = results(judge, pantry="def dozens(n): return 12 * min(n, 9)")["dozens"]
        assert [test.passed for test in wrong.tests] == [False] * 4
        assert "real pytest" not in complaints(judge)


def test_parts_that_are_one_object_stay_so(opened):
    suite = """
        from pantry import restock
        def test_shelves():
            old = [["tea"]]
            new, spare = restock(old, "ab")
            new[0].append("jam")
            spare["a"].append("rice")
            assert (old, new, spare) == ([["tea"]], [["tea", "jam"]], {"a": ["rice"], "b": []})
    """
    copies, lists = "[row[:] for row in old]", "{name: [] for name in names}"
    answers = [(copies, lists), ("old", lists), ("old[:]", lists)]
    answers.append((copies, "dict.fromkeys(names, [])"))
    with opened(solved("restock(old, names)", f"return {copies}, {lists}"), suite) as judge:
        texts = [f"def restock(old, names): return {a}, {b}" for a, b in answers]
        assert [results(judge, pantry=text)["restock"].score for text in texts] == [1, 0, 0, 0]


def test_forged_sharing_makes_no_cycle_and_changes_no_value():
    pairs = [([1, 0], [1]), ([1, 0], [1, 1]), ([1, 1], [0]), ([1, 2, 0], [1, 2, 1])]
    assert sharing.restore([[9], [[1], [2], "ab"]], pairs, 1000) == [[1], [2], "ab"]


def test_a_class_that_is_set_up_once_gets_no_traceback(opened):
    suite = """
        import unittest
        from pantry import Jar
        class TestJar(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                cls.jars = [Jar(4), Jar(70)]
            def test_beans(self):
                self.assertEqual([jar.beans for jar in self.jars], [4, 70])
    """
    with opened(JAR, suite) as judge:
        assert results(judge, pantry=JAR.replace("= beans", "= bean"))["Jar"].score == 0
        assert complaints(judge) == ""


@pytest.mark.parametrize(
    ("solution", "test"),
    [
        (
            solved("ask()", "return 2 * int(input())"),
            "with patch('builtins.input', return_value='4'): assert pantry.ask() == 8",
        ),
        (
            solved("take(n)", "raise KeyError(n)", "Raise KeyError."),
            "assert pytest.raises(KeyError, pantry.take, 3).type is KeyError",
        ),
        (JAR, "assert repr(pantry.Jar(2)) == '<2 beans>'"),
        (
            solved("fit(model)", "return model.fit([2, 4])"),
            "assert isinstance(pantry.fit(Mean()), Mean)",
        ),
    ],
    ids=["input", "type of an exception", "repr", "estimator"],
)
def test_a_suite_that_needs_one_process_is_refused_with_the_remedy(opened, solution, test):
    suite = "from unittest.mock import patch\nimport pantry, pytest\n"
    suite += f"class Mean:\n    def fit(self, x): return self\ndef test_it():\n    {test}\n"
    with opened(solution, suite) as judge:
        said = complaints(judge)
    assert "`beside = true`" in said and "gives up" in said


def test_even_unverified_a_patch_that_cannot_cross_gives_no_zero(opened):
    suite = """
        import time, pantry
        def test_age(monkeypatch):
            monkeypatch.setattr(time, "time", lambda: 100)
            assert pantry.age(30) == 70
    """
    solution = solved("age(born)", "return time.time() - born", above="import time")
    with opened(solution, suite) as judge, pytest.raises(GraderFault, match="`beside = true`"):
        results(judge, pantry=solution)


def test_even_unverified_an_argument_that_cannot_cross_is_refused_with_the_remedy(opened):
    suite = "import pantry, threading\ndef test_it(): assert pantry.is_set(threading.Event()) == 0"
    solution = solved("is_set(event)", "return int(event.is_set())")
    with opened(solution, suite) as judge, pytest.raises(GraderFault, match="course/pantry.toml"):
        results(judge, pantry=solution)


def test_real_pytest_can_load_a_conftest_that_imports_a_strategy(opened, tmp_path):
    write(tmp_path, {"tests/conftest.py": "from autograder.testing import vectors"})
    with opened(JAR, "import pantry\ndef test_it(): assert repr(pantry.Jar(2))[1] == '2'") as judge:
        assert "In real pytest, the solution of pantry passes" in complaints(judge)
    write(tmp_path, {"course/pantry.toml": "beside = true"})
    with AdvisingJudge(Course.find(tmp_path)) as judge:
        assert complaints(judge) == ""


def test_a_difference_that_only_a_mutant_shows_is_refused(opened):
    suite = """
        from pantry import weigh
        def test_light():
            assert [weigh(1), weigh(2)] == [3, 6]
            assert type(weigh(3)) is int
    """
    body = "import numpy\nreturn 3 * n if n < 4 else numpy.int64(3 * n)"
    with opened(solved("weigh(n)", body), suite) as judge:
        said = complaints(judge)
    assert 'the mutant "weigh: ' in said and "fails it in real pytest" in said


def test_a_solution_that_fails_in_pytest_too_is_not_sent_beside(opened):
    suite = "from pantry import dozens\ndef test_it(): assert dozens(2) == 25"
    with opened(solved("dozens(n)", "return 12 * n"), suite) as judge:
        assert "has a bug" in (said := complaints(judge)) and "In real pytest" not in said


def test_an_assertion_in_a_fixtures_teardown_fails_its_own_test(opened):
    suite = """
        import pytest
        from pantry import dozens
        @pytest.fixture
        def counted():
            seen = []
            yield seen
            assert seen == [24]
        def test_first(counted): counted.append(dozens(2))
        def test_other(tmp_path): assert dozens(0) == 0
        def test_failing(counted): counted.append(dozens(2)); assert counted == [24]
        def test_next(tmp_path): assert dozens(0) == 0
        def test_last(counted): counted.append(dozens(2))
    """
    with opened(solved("dozens(n)", "return 12 * n"), suite) as judge:
        assert results(judge, pantry="def dozens(n): return n * 12")["dozens"].status == "passed"
        wrong = results(judge, pantry="def dozens(n): return 10 * n")["dozens"]
        assert [test.passed for test in wrong.tests] == [False, True, False, True, False] * 2
