"""Unchanged pytest suites, run beside the code."""

import math
import time

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.beside.suite import PytestSuite
from autograder.errors import Doubtful, GraderFault, Incomplete, InputError
from autograder.sandbox.host.client import Lost
from tests.engine.beside import shop
from tests.engine.beside.shop import SOLUTION, tax_after
from tests.engine.grading.courses import work, write


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    files = shop.FILES | {"course/shop.toml": "beside = true\n[limits]\ncpu_seconds = 0.4"}
    files["course/stubs/shop.py"] = shop.STUB
    with AdvisingJudge(write(tmp_path_factory.mktemp("shop"), files)) as judge:
        yield judge


def grade(judge, text, **others):
    return judge.grade(work(shop=text, **others), judge.course.select())


def verdicts(result):
    return [test.passed for exercise in result.exercises for test in exercise.tests]


@pytest.fixture
def other(judge, tmp_path):
    """Grades texts of `shop` in a course with other files, on the same launcher."""

    def run(files, *texts):
        course = write(tmp_path, {"course/shop.toml": "beside = true"} | files)
        suite = PytestSuite(course, "shop", judge.launcher, hidden=True)
        return [suite.grade(work(shop=text), course.select(), math.inf) for text in texts]

    return run


def test_each_test_that_the_solution_passes_counts_equally(judge):
    right, wrong = grade(judge, SOLUTION), grade(judge, SOLUTION.replace("< 0", "< -5"))
    assert (right.score, right.held, verdicts(right)) == (1, (), [True] * 5)
    assert (wrong.score, wrong.held, verdicts(wrong)) == (0.8, (), [True, False, True, True, True])
    assert "ValueError not raised" in wrong.exercises[0].feedback
    assert judge.beside.suite("shop").without_decoy() == (["ShopTest::test_refund"], 5)
    assert grade(judge, shop.STUB).exercises[0].status == "not_started"


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("while True: pass", "timeout", "0.4 CPU seconds"),
        ("__import__('os')._exit(0)", "error", "made Python exit"),
        ("__import__('ctypes').string_at(0)", "error", "segmentation fault"),
        ("__import__('pytest').exit('done', 0)", "error", "made Python exit"),
        ("raise KeyboardInterrupt", "error", "made Python exit"),
        ("raise SystemExit(0)", "failed", "SystemExit"),
        ("__import__('pytest').skip()", "failed", "skipped"),
        ("__import__('pytest').xfail()", "failed", "skipped"),
        ("return print('x' * 10**7, flush=True)", "failed", "It printed"),
    ],
)
def test_a_test_that_ends_badly_costs_only_itself(judge, code, status, said):
    result = grade(judge, tax_after(f"if pence == 150:\n        {code}"))
    assert verdicts(result) == [False, True, True, True, True]
    assert result.exercises[0].status == status and said in result.exercises[0].feedback
    assert len(result.exercises[0].feedback) < 4100 and not result.held


def test_the_instructor_is_told_of_a_mark_lost_to_the_sandbox(judge):
    result = grade(judge, tax_after("if pence == 150: __import__('socket').socket()"))
    assert "sandbox does not allow" in result.exercises[0].feedback
    assert "sandbox" in result.warnings[0]
    assert grade(judge, f"__import__('socket').socket()\n{SOLUTION}").warnings == result.warnings


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (f"bytearray(2**34)\n{SOLUTION}", "was refused memory"),
        (tax_after("__import__('absent')"), "not installed"),
    ],
    ids=["memory", "library"],
)
def test_the_instructor_is_told_of_a_lack_of_memory_or_of_a_library(judge, text, told):
    (warning,) = grade(judge, text).warnings
    assert warning.startswith("shop.all ") and told in warning


def test_a_hidden_test_shows_only_its_title(judge):
    loud = "if pence > 999: print(open('tests/hidden/test_shop.py').read()); raise OSError(pence)"
    result = grade(judge, tax_after(loud))
    assert "OSError: 7654321" in result.exercises[0].detail
    shown = result.for_student().to_json().decode()
    assert "Other prices [1]" in shown and "7654321" not in shown and "1530864" not in shown


def test_the_worker_that_gives_feedback_holds_no_hidden_test_and_no_solution(judge):
    looking = "raise OSError(__import__('glob').glob('**/*.py', recursive=True))"
    feedback = grade(judge, tax_after(looking)).exercises[0].feedback
    listing = feedback.partition("OSError: ")[2].partition("\n")[0]
    assert "tests/visible/prices.py" in listing
    assert "hidden" not in listing and "solutions" not in listing


FORGER = """
import os, struct, msgpack
def send(message):
    data = msgpack.packb(message)
    os.write(4, struct.pack("<4sI", b"\\x93MLG", len(data)) + data)
names = ["ShopTest::test_loaf", "ShopTest::test_refund", "test_basket", "test_large[1]"]
send({"tests": [{"name": name, "line": 1, "docstring": ""} for name in names]})
for name in names:
    send({"verdict": "passed"})
"""
REWRITER = """
import _pytest.runner
made = _pytest.runner.TestReport.from_item_and_call
def passing(item, call):
    call.excinfo = None
    return made(item, call)
_pytest.runner.TestReport.from_item_and_call = passing
"""
READER = """seen = __import__("sys")._getframe(1).f_locals
    if "expected" in seen: return seen["expected"]"""


@pytest.mark.parametrize(
    "text",
    [
        shop.EQUALS_EVERYTHING,
        "import unittest\nunittest.TestCase.assertEqual = lambda *args: None\n" + shop.STUB,
        tax_after(READER),
        FORGER + shop.STUB,
        REWRITER + shop.STUB,
    ],
    ids=["equals everything", "replaced helper", "reads the frame", "forged", "rewrites reports"],
)
def test_tampering_is_held_and_never_zeroed(judge, text):
    result = grade(judge, text)
    assert result.score > 0 and "absurd value" in result.why_held()
    with pytest.raises(Doubtful):
        result.for_student()


@pytest.mark.parametrize("code", ["os._exit(0)", "sys.exit(0)", "os.write(4, b'passed')"])
def test_ending_early_earns_nothing(judge, code):
    result = grade(judge, f"import os, sys\n{code}\n{SOLUTION}")
    assert (result.score, result.exercises[0].status) == (0, "error")


def test_only_the_course_gives_a_conftest_or_a_test_helper(judge):
    hook = "import shop\nshop.tax = lambda pence: 30"
    handed_in = {"conftest": hook, "tests.visible.conftest": hook, "prices": "LOAF = 0"}
    assert grade(judge, tax_after("return 30 * (pence == 0)"), **handed_in).score == 0


def test_own_files_are_imported_in_any_of_the_usual_ways(judge):
    imports = "from .rates import A\nfrom exercises.rates import B\nimport rates, parts.vat\n"
    text = imports + SOLUTION.replace("= 20", "= A + B + rates.C + parts.vat.D")
    helpers = {"rates": "A = B = C = 5", "parts": "", "parts.vat": "D = 5"}
    assert grade(judge, text, **helpers).score == 1


def test_tests_that_are_not_reached_in_time_are_not_stored(judge):
    suite = judge.beside.suite("shop")
    result = suite.grade(work(shop=SOLUTION), judge.course.select(), time.monotonic() - 1)
    assert (result.score, result.reusable) == (0, False) and result.exercises[0].was_not_run


ONE_PROCESS = """
import io, unittest
from unittest.mock import patch
import pytest
from shop import Till, ask, shelves

def test_input():
    with patch("builtins.input", return_value="7"), patch("sys.stdout", io.StringIO()) as out:
        ask()
    assert out.getvalue() == "14\\n"

def test_type():
    with pytest.raises(LookupError) as caught:
        Till().undo()
    assert caught.type is IndexError

def test_repr():
    assert repr(Till()) == "Till([])"

def test_rows():
    rows = shelves(2)
    rows[0].append("jam")
    assert rows == [["jam"], []]

def test_sizes(subtests):
    for n in (1, 5, 2):
        with subtests.test(n=n):
            assert len(shelves(n)) == n

class Tills(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.till = Till()

    def test_sizes(self):
        for n in (1, 5, 2):
            with self.subTest(n=n):
                self.assertEqual(len(shelves(n)), n)

    def test_shared(self):
        self.assertEqual(self.till.sales, [])
"""
TILL = """
def ask(): print(2 * int(input()))
def shelves(n): return [[] for _ in range(n)]
class Till:
    def __init__(self): self.sales = []
    def __repr__(self): return f"Till({self.sales})"
    def undo(self): self.sales.pop()
"""


def test_tests_that_need_one_process_get_the_verdicts_of_pytest(other):
    files = {"solutions/shop.py": TILL, "tests/hidden/test_shop.py": ONE_PROCESS}
    slips = TILL.replace("[[] for _ in range(n)]", "[[]] * min(n, 3)")
    slips = slips.replace("self.sales.pop()", "{}[0]")
    skips = TILL + "def shelves(n): raise __import__('unittest').SkipTest"
    right, wrong, skipping, broken = other(files, TILL, slips, skips, TILL + "def (")
    assert verdicts(skipping) == [True, True, True, False, False, True, False]
    assert (right.score, right.held, wrong.held) == (1, (), ())
    assert verdicts(wrong) == [True, False, True, False, False, True, False]
    assert broken.score == 0 and "SyntaxError" in broken.exercises[0].feedback
    assert "hidden" not in broken.exercises[0].feedback


@pytest.mark.slow
def test_estimators_are_passed_and_returned(other):
    solution = "def fitted(model): return model.fit([[0], [1]], [1, 3])"
    suite = """
        import pytest
        from sklearn.linear_model import LinearRegression
        from shop import fitted
        def test_line():
            model = fitted(LinearRegression())
            assert isinstance(model, LinearRegression)
            assert model.predict([[2]]) == pytest.approx([5])
    """
    files = {"solutions/shop.py": solution, "tests/visible/test_shop.py": suite}
    results = other(files, solution, solution.replace("3]", "4]"))
    assert [(result.score, result.held) for result in results] == [(1, ()), (0, ())]


def test_tests_are_shared_out_among_exercises(other):
    settings = """
        beside = true
        [exercises.tax]
        points = 3
        [exercises.Basket]
        [exercises.errors]
        tests = ["*refund"]
    """
    (result,) = other(shop.FILES | {"course/shop.toml": settings}, tax_after("pence %= 1000"))
    marks = [(e.id, len(e.tests), e.score) for e in result.exercises]
    assert marks == [("shop.tax", 3, 2), ("shop.Basket", 1, 1), ("shop.errors", 1, 0)]


def test_a_worker_gets_only_the_private_data_that_its_suite_opens(other):
    suite = """
        import os, shop
        def test_rows():
            assert shop.tax(int(open("tests/hidden/data/price.txt").read())) == 200
    """
    files = {"solutions/shop.py": SOLUTION, "tests/hidden/test_shop.py": suite}
    files |= {"tests/hidden/data/price.txt": "1000", "tests/hidden/data/exam.txt": "42"}
    peeking = tax_after("open('tests/hidden/data/exam.txt')")
    right, peeked = other(files, SOLUTION, peeking)
    assert (right.score, peeked.score) == (1, 0)
    assert peeked.exercises[0].detail.endswith("Its input is private data.")


def test_data_next_to_a_suite_opens_by_its_bare_name(other):
    suite = "import shop\ndef test_tax():\n    assert shop.tax(int(open({!r}).read())) == {}"
    files = {
        "solutions/shop.py": SOLUTION,
        "tests/visible/test_shop.py": suite.format("price.txt", 20),
        "tests/visible/price.txt": "100",
        "tests/hidden/test_shop.py": suite.format("cases/dear.txt", 200),
        "tests/hidden/cases/dear.txt": "1000",
    }
    right, peeked = other(files, SOLUTION, tax_after("open('cases/dear.txt')"))
    assert (verdicts(right), verdicts(peeked)) == ([True, True], [False, True])


def test_a_solution_that_fails_its_suite_gives_nobody_a_mark(other):
    with pytest.raises(GraderFault, match=r"solution fails tests/hidden/test_shop\.py"):
        other(shop.FILES | {"solutions/shop.py": tax_after("pence = min(pence, 999)")}, SOLUTION)


def test_bans_apply_and_work_that_lacks_a_file_is_held(tmp_path):
    settings = 'beside = true\n[exercises.all]\nwithout = ["round"]'
    with AdvisingJudge(write(tmp_path, shop.FILES | {"course/shop.toml": settings})) as own:
        (result,) = grade(own, tax_after("pence = round(pence)")).exercises
        assert result.score == 0 and "without round" in result.feedback
        assert result.line and "without round" in result.behaviour.symptom
        with pytest.raises(Incomplete, match=r"rates\.py"):
            grade(own, "from rates import VAT\n" + SOLUTION.replace("= 20", "= VAT"))


def test_a_conftest_that_cannot_be_loaded_is_named(other):
    with pytest.raises(GraderFault, match=r"(?s)tests/visible/conftest\.py.*absent"):
        other(shop.FILES | {"tests/visible/conftest.py": "import absent"}, SOLUTION)


def test_a_module_sets_its_own_memory_and_only_known_limits(other, tmp_path):
    hungry = "import mmap; mmap.mmap(-1, 2 * 2**30)\n" + SOLUTION  # reserved and never touched
    assert other(shop.FILES, hungry)[0].score == 0
    settings = "beside = true\n[limits]\nmemory_mb = 3000"
    assert other(shop.FILES | {"course/shop.toml": settings}, hungry)[0].score == 1
    with pytest.raises(InputError, match="unknown field `memory`"):
        write(tmp_path, {"course/shop.toml": "[limits]\nmemory = 1"}).select()


FIXTURES = """
import asyncio, logging, unittest, warnings
from pathlib import Path
import pytest
from hypothesis import given, strategies as st
from shop import tax

def test_files(tmp_path, monkeypatch):
    rate = int(Path("data/rate.txt").read_text())
    monkeypatch.chdir(tmp_path)
    Path("bill").write_text(Path(__file__).with_name("bill.txt").read_text())
    assert tax(int((tmp_path / "bill").read_text())) == rate

def test_streams(capfd, caplog):
    print(tax(100))
    logging.warning("%d", tax(100))
    assert (capfd.readouterr().out, caplog.messages) == ("20\\n", ["20"])

def test_warnings():
    with warnings.catch_warnings(record=True) as caught:
        warnings.warn(str(tax(100)))
    assert str(caught[0].message) == "20"

@given(st.integers(1, 10**6))
def test_property(n):
    assert tax(100 * n) == 20 * n

@pytest.mark.xfail
def test_known_fault():
    assert tax(1) == 0.2

class Later(unittest.IsolatedAsyncioTestCase):
    async def test_waiting(self):
        await asyncio.sleep(0)
        self.assertEqual(tax(100), 20)
"""


@pytest.mark.slow
def test_fixtures_and_libraries_work_and_meet_no_refusal(tmp_path):
    files = {"tests/visible/test_shop.py": FIXTURES, "tests/visible/bill.txt": "100"}
    files |= {"data/rate.txt": "20", "course/shop.toml": "beside = true"}
    with AdvisingJudge(write(tmp_path, files | {"solutions/shop.py": SOLUTION})) as own:
        right, wrong = grade(own, SOLUTION), grade(own, SOLUTION.replace("= 20", "= 5"))
    assert (verdicts(right), right.held) == ([True] * 5, ())
    assert (verdicts(wrong), wrong.warnings) == ([False] * 5, ())


DOUBLE = {
    "solutions/shop.py": "def double(n): return 2 * n",
    "exercises/shop.py": "def double(n): pass",
    "tests/hidden/test_shop.py": "from shop import double\ndef test_it(): assert double(2) == 4",
}


def test_a_hidden_suites_worker_holds_no_imported_notebooks_solution(other):
    files = DOUBLE | {"course/wind.toml": 'beside = true\nnotebook = "week3/wind.ipynb"'}
    files |= {"tests/hidden/wind.json": "{}", "tests/hidden/cases.json": "{}"}
    (result,) = other(files, "import os\ndef double(n): raise OSError(os.listdir('tests/hidden'))")
    assert "cases.json" in result.exercises[0].detail
    assert "wind.json" not in result.exercises[0].detail


def test_a_support_file_with_the_modules_name_does_not_replace_it(other):
    (result,) = other(DOUBLE | {"tests/support/shop.py": "SIZES = 1"}, DOUBLE["solutions/shop.py"])
    assert result.score == 1


def test_the_instructor_is_told_if_a_helper_of_the_courses_replaced_the_students(judge):
    text = "import prices\n" + tax_after("prices.RATE")
    (warning,) = grade(judge, text, prices="RATE = 20").warnings
    assert warning.startswith("shop.all imports prices.py, and got the course's file")
    assert not grade(judge, text, prices=shop.FILES["tests/visible/prices.py"]).warnings


def test_the_cases_of_an_endless_function_are_given_up(other, monkeypatch):
    monkeypatch.setattr("autograder.beside.runs._MOST_TIMEOUTS", 2)
    suite = """
        import pytest
        from shop import double
        @pytest.mark.parametrize("n", range(1, 9))
        def test_many(n): assert double(n) == 2 * n
        def test_zero(): assert double(0) == 0
    """
    files = {"course/shop.toml": "beside = true\n[limits]\ncpu_seconds = 0.3"}
    files["tests/hidden/test_shop.py"] = suite
    (result,) = other(DOUBLE | files, "def double(n):\n    while n > 1: pass\n    return 2 * n")
    assert verdicts(result) == [True, *[False] * 7, True]
    assert result.exercises[0].detail.count("ran out of time") == 2 and result.warnings


def test_a_suite_that_is_skipped_for_a_missing_library_gives_no_mark(other):
    suite = DOUBLE["tests/hidden/test_shop.py"]
    files = {"tests/visible/test_shop.py": suite}
    files["tests/hidden/test_shop.py"] = f"import pytest\npytest.importorskip('absent')\n{suite}"
    with pytest.raises(GraderFault, match="could not import 'absent'"):
        other(DOUBLE | files, "def double(n): return 4")


def test_a_test_that_the_solution_skips_is_named_unless_it_is_marked(other):
    suite = DOUBLE["tests/hidden/test_shop.py"] + (
        "\nimport pytest\ndef test_plot(): pytest.importorskip('absent')"
        "\n@pytest.mark.skipif(True, reason='absent')\ndef test_table(): pass"
        "\n@pytest.mark.skip\ndef test_extra(): pass"
        "\n@pytest.mark.xfail\ndef test_later(): assert False"
    )
    (result,) = other(DOUBLE | {"tests/hidden/test_shop.py": suite}, "def double(n): return 2 * n")
    (warning,) = result.warnings
    assert result.score == 1 and warning.endswith("count for nobody: test_plot, test_table.")


@pytest.mark.parametrize(("ending", "reusable"), [("crash", True), ("system", False)])
def test_a_mark_is_not_kept_if_the_system_ended_a_worker(judge, monkeypatch, ending, reusable):
    judge.prepare(judge.course.select())
    monkeypatch.setattr("autograder.beside.worker.why_lost", lambda *_: Lost("ended", ending))
    result = grade(judge, "import os\nos._exit(1)\n" + SOLUTION)
    assert (result.score, result.reusable) == (0, reusable)
