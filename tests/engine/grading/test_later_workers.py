"""A submission's later workers load what its first one compiled, and nothing else carries over."""

from autograder.advice.judge import AdvisingJudge
from autograder.judge.judge import Judge
from tests.engine.grading.courses import results, solved, work, write

SUITE = """
from autograder.testing import expect, formula, student, varied

class TestStart:
    @varied
    def test_it(self):
        expect(student.start(formula("x + c", c={0})), {0})
"""
# As it loads, it asks the test's function for a value, and offers that as its compiled code. It
# then ends its worker in the hidden test, so that a visible test is run in a later one.
SMUGGLER = """
import marshal, os, sys

frame = sys._getframe()
while frame.f_code.co_name != "_load":
    frame = frame.f_back
server, given = frame.f_locals["server"], frame.f_locals["compiled"]
found = marshal.loads(given).get("found") if given else None
server.encoder.case = 0
try:
    value = server.questions.call(0, [0], {})
except TypeError:
    value = 1
server.encoder.case = None
frame.f_globals["dumps"] = lambda _: marshal.dumps({"found": value}) if value != 1 else b""
del frame, server
calls = []

def start(f):
    calls.append(f)
    if f(0) != 1:
        os._exit(1)
    if found:
        raise ValueError(found)
    return 1
"""


def course_at(root):
    files = {
        "solutions/lines.py": solved("start(f)", "return f(0)"),
        "tests/visible/test_lines.py": SUITE.format(1),
        "tests/hidden/test_lines.py": SUITE.format(314159),
    }
    return write(root, files)


def test_compiled_code_carries_no_hidden_value(tmp_path):
    with AdvisingJudge(course_at(tmp_path)) as judge:
        result = judge.grade(work(lines=SMUGGLER), judge.course.select()).for_student()
    assert [test.passed for test in result.exercises[0].tests] == [True, False]
    assert "314159" not in repr(result) and not result.notes


def test_a_set_has_one_order_in_every_worker(tmp_path):
    # Keeping its argument has the worker replaced between the two suites.
    text = "kept = []\ndef start(f):\n kept.append(f)\n return f(0) + [*(k for k in {})][0]"
    with Judge(course_at(tmp_path)) as judge:
        for written in ("{16, 8, 0}", "{0, 8, 16}", "{8, 16, 0}"):
            visible, hidden = results(judge, lines=text.format(written))["start"].tests
            assert visible.passed == hidden.passed
