"""What decides a mark is declared or observed, and is never read from a sentence."""

import json

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring.declarations import EXAMPLE_LESSON, declare
from autograder.authoring.gaps import untested_requirements
from autograder.course import Course
from autograder.course.stubs import make_stub
from autograder.errors import GraderFault, Undeclared
from tests.engine import commands
from tests.engine.grading.courses import graded, results, shares, solved, write

HEADER = "import numpy as np\nfrom autograder.testing import inputs\n"
PAIR = "lambda rng: (rng.normal(size=3), rng.normal())"
SENTENCES = ["Shift them.", "Update w in place.", "Do not modify w.", "Change nothing at random."]
SCALER = '''
class Scaler:
    """Remembers {attribute}."""

    @inputs(lambda rng: rng.normal(size=3){declared})
    def {fit}(self, x):
        """Take a size from x."""
        ### BEGIN SOLUTION
        self.size = getattr(self, "size", 0) + x.max()
        ### END SOLUTION

    @inputs(lambda rng: rng.normal())
    def scale(self, a):
        ### BEGIN SOLUTION
        return a * self.size
        ### END SOLUTION
'''
FORGETFUL = """
class Scaler:
    def {fit}(self, x): self.{size} = x.max()
    def scale(self, a): return a * self.{size}
"""


def course_with(root, text, settings="format = 2", **more):
    return write(root, {"solutions/m.py": HEADER + text, **more}, settings)


@pytest.mark.parametrize("sentence", SENTENCES)
def test_no_sentence_says_whether_an_argument_changes(tmp_path, sentence):
    text = solved("shift(w, a)", "w += a\nreturn w", sentence, f'@inputs({PAIR}, changes="w")')
    text += solved("first(w, a)", "return w[0] if a > 0 else None", sentence, f"@inputs({PAIR})")
    with AdvisingJudge(course_with(tmp_path, text)) as judge:
        right = "def shift(w, a): w += a; return w\ndef first(w, a): return w[0] if a > 0 else None"
        wrong = "def shift(w, a): return w + a\ndef first(w, a): return w[0] if a > 0 else -1"
        assert shares(results(judge, m=right)) == {"shift": 1, "first": 1}
        assert max(shares(results(judge, m=wrong)).values()) < 0.5


@pytest.mark.parametrize("body", ["w += a\nreturn w", "w += a"])
def test_a_solution_may_change_only_what_is_declared(tmp_path, body):
    text = solved("shift(w, a)", body, "Update w in place.", f"@inputs({PAIR})")
    with pytest.raises(Undeclared, match='changes="w".*autograder upgrade'):
        graded(course_with(tmp_path, text), m="def shift(w, a): return w + a")


def test_changes_must_name_a_parameter(tmp_path):
    text = solved("shift(w, a)", "w += a", above=f'@inputs({PAIR}, changes="v")')
    with pytest.raises(GraderFault, match="no parameter of shift"):
        graded(course_with(tmp_path, text), m="def shift(w, a): w += a")


@pytest.mark.parametrize("fit", ["fit", "learn"])
@pytest.mark.parametrize(("declared", "passes"), [("", False), (", once=True", True)])
def test_no_name_says_whether_a_method_is_called_once(tmp_path, fit, declared, passes):
    course = course_with(tmp_path, SCALER.format(fit=fit, declared=declared, attribute="`size`"))
    found = graded(course, m=FORGETFUL.format(fit=fit, size="size"))
    assert (found["Scaler"].status == "passed") == passes


def test_an_old_course_is_asked_to_upgrade_and_then_keeps_its_checks(tmp_path):
    text = SCALER.format(fit="fit", declared="", attribute="self.size")
    text += solved("shift(w, a)", "w += a", "Add a to w.", f"@inputs({PAIR},  # drawn\n)")
    text += solved("swap(u, v)", "u[0], v[0] = v[0], u[0]")
    text += solved("step(w, a)", "w -= a\nreturn w", "Do not modify w.", f"@inputs({PAIR})")
    text += solved("low(w, a)", "return min(w)", "Never sort in place.", f"@inputs({PAIR})")
    suite = """
        from autograder.testing import agree
        class TestSwap:
            def test_lists(self): agree("swap", [1, 2], [3])
    """
    course = course_with(tmp_path, text, "format = 1", **{"tests/hidden/test_m.py": suite})
    with pytest.raises(GraderFault, match="Run `autograder upgrade`"):
        graded(course, ["Scaler"], m=FORGETFUL.format(fit="fit", size="size"))
    found = declare(course, ["m"])
    assert [question.partition(":")[0] for question in found.open] == ["m.step", "m.low"]
    assert 'changes=("u", "v")' in course.suite("m", hidden=True).read_text()

    def passing(code):
        found = graded(Course.find(course.root), ["Scaler", "shift", "swap"], m=code)
        return [name for name, result in found.items() if result.status == "passed"]

    right = "def shift(w, a): w += a\ndef swap(u, v): u[0], v[0] = v[0], u[0]"
    assert passing(FORGETFUL.format(fit="fit", size="size") + right) == ["Scaler", "shift", "swap"]
    wrong = "def shift(w, a): return w + a\ndef swap(u, v): u[0] = v[0]"
    assert passing(FORGETFUL.format(fit="fit", size="other") + wrong) == []


def test_an_upgrade_names_a_lesson_that_is_still_the_example(course):
    course.lesson("stats").write_text(EXAMPLE_LESSON)
    assert "still the example" in declare(course, ["stats"]).open[0]


PRINTS = solved("report(x)", 'print("ok")\nreturn 2 * x')


@pytest.mark.parametrize(
    ("body", "right", "wrong"),
    [
        (
            'agree("report", x)\n    assert capsys.readouterr().out == "ok\\nok\\n"',
            'print("ok")',
            "",
        ),
        (
            'try: agree("report", x)\n    except AssertionError: assert x > 5',
            "x += x > 5",
            "x += x > 1",
        ),
    ],
    ids=["an assertion follows", "a failure is caught"],
)
def test_what_a_test_does_after_agree_counts(tmp_path, body, right, wrong):
    fixture = ", capsys" if "capsys" in body else ""
    suite = (
        "import pytest\nfrom autograder.testing import agree, varied\n@varied\n"
        f"@pytest.mark.parametrize('x', range(9))\ndef test_report(x{fixture}):\n    {body}"
    )
    course = course_with(tmp_path, PRINTS, **{"tests/hidden/test_m.py": suite})
    answers = [f"def report(x):\n    {line}\n    return 2 * x" for line in (right, wrong)]
    with AdvisingJudge(course) as fast, AdvisingJudge(course, plain=True) as plain:
        found = [[results(judge, m=a)["report"].score for a in answers] for judge in (fast, plain)]
    assert found[0] == found[1] and found[0][0] == 1 > found[0][1]


def test_a_solution_s_printing_stays_out_of_the_json(tmp_path):
    course = course_with(tmp_path, PRINTS.replace("def", "@inputs(lambda r: r.normal())\ndef"))
    write(tmp_path, {"work/m.py": "def report(x): return 2 * x * (x < 0.5)"})
    done = commands.run("grade", "work", "--json", cwd=course.root)
    assert 0 < json.loads(done.stdout)["score"] < 1


def test_a_test_belongs_to_the_exercise_that_it_is_seen_to_call(tmp_path):
    text = solved("double(x)", "return 2 * x") + solved("negate(x)", "return -x")
    files = {
        "tests/checks.py": "import m\ndef call(name, x): return getattr(m, name[::-1])(x)",
        "tests/hidden/test_m.py": """
            import m
            from checks import call
            def test_one():
                assert [call("elbuod", x) for x in (3, 4)] == [6, 8] or m.negate(1)
            def test_other():
                assert [call("etagen", x) for x in (3, 4)] == [-3, -4]
        """,
    }
    found = graded(course_with(tmp_path, text, **files), m="double = negate = lambda x: 2 * x")
    assert [[t.title for t in r.tests if t.hidden] for r in found.values()] == [["One"], ["Other"]]
    assert shares(found) == {"double": 1, "negate": 0}


def test_a_seeded_test_shares_its_generator_whatever_the_words(tmp_path):
    suite = """
        from numpy.random import seed as restart, rand
        from m import noise
        def test_repeats():
            restart(4)
            got = [noise(), noise()]
            restart(4)
            assert got == [rand(), rand()]
    """
    text = "from numpy.random import rand\n" + solved("noise()", "return rand()")
    course = course_with(tmp_path, text, **{"tests/hidden/test_m.py": suite})
    assert graded(course, m="from numpy.random import rand as noise")["noise"].score == 1


@pytest.mark.parametrize(
    "reading",
    [
        'def rows(): return Path("tests", "hid" "den", "da" "ta", NAME).read_text()',
        '@functools.cache\ndef rows(): return next(Path("tests").rglob("*.txt")).read_text()',
        'TEXT = next(Path("tests").rglob("*.txt")).read_text()\ndef rows(): return TEXT',
    ],
)
def test_a_private_file_is_private_however_it_is_opened(tmp_path, reading):
    files = {"tests/hidden/data/rows.txt": "424242 515151"}
    header = 'import functools\nfrom pathlib import Path\nNAME = "ro" + "ws.txt"\n'
    files["tests/support/rows.py"] = header + reading
    for name in ("one", "two"):
        files[f"solutions/{name}.py"] = solved(f"{name}(n)", "return -n")
        files[f"tests/hidden/test_{name}.py"] = (
            "from autograder.testing import agree\nfrom tests.support.rows import rows\n"
            f"def test_rows():\n    for n in rows().split(): agree('{name}', int(n))"
        )
    found = graded(write(tmp_path, files), one="one = abs", two="two = abs")
    assert [r.detail for r in found.values()] == ["Failed: Rows\n  Its input is private data."] * 2


def test_verify_names_what_a_docstring_asks_for_and_no_test_checks(tmp_path):
    drawn = "@inputs(lambda rng: rng.uniform(1, 9))"
    body = "if x < 0: raise ValueError\nreturn x**0.5"
    reached = (
        "Raise ValueError below 0.\n>>> b(-1)\nTraceback (most recent call last):\nValueError\n"
    )
    text = solved("a(x)", body, "Raise ValueError below 0.", drawn) + solved(
        "b(x)", body, reached, drawn
    )
    text += '''
class Box:
    """Holds `x`.

    >>> Box(2)
    Box(x=2)
    """

    @inputs(lambda rng: rng.normal())
    def __init__(self, x):
        ### BEGIN SOLUTION
        self.x = x
        ### END SOLUTION
'''
    with AdvisingJudge(course := course_with(tmp_path, text)) as judge:
        found = [
            " ".join(untested_requirements(judge.suites, exercise)) for exercise in course.select()
        ]
    assert "names ValueError" in found[0] and not found[1] and "`Box(2)` is not" in found[2]


def test_a_bare_word_keeps_no_pool_in_the_stub(tmp_path):
    text = "A = [7310.5, 2.25]\n" + solved(
        "f(x)", "return -x", "{}", "@inputs(lambda r: r.choice(A))"
    )
    for doc, is_public in [("A number, negated.", False), ("Negate one of `A`.", True)]:
        assert ("7310.5" in make_stub(HEADER + text.format(doc))) == is_public


@pytest.mark.parametrize("doc", ["Return the largest.", "Update nothing. Don't modify w."])
def test_an_upgrade_declares_no_accident(tmp_path, doc):
    text = solved("top(w, a)", "w.sort()\nreturn w[-1]", doc, f"@inputs({PAIR})")
    found = declare(course_with(tmp_path, text, "format = 1"), ["m"])
    assert not found.written and "its solution changes w" in found.open[0]


def test_an_attribute_may_be_named_in_a_longer_quotation(tmp_path):
    text = SCALER.format(fit="learn", declared=", once=True", attribute="`2 * self.size`")
    course = course_with(tmp_path, text, "format = 1")
    assert graded(course, m=FORGETFUL.format(fit="learn", size="other"))["Scaler"].score == 0


def test_verify_refuses_a_method_that_changes_an_argument_undeclared(tmp_path):
    text = SCALER.format(fit="fit", declared="", attribute="a size").replace(
        "x.max()", "x.max(); x *= 2"
    )
    with AdvisingJudge(course := course_with(tmp_path, text)) as judge:
        assert "changes an argument" in next(
            untested_requirements(judge.suites, course.select()[0])
        )


@pytest.mark.parametrize(
    ("body", "wrong"),
    [
        ("assume(len(got := student.f(n)) > 1); assert got[-1] == n - 1", "return [0]"),
        ("for last in student.f(n): pass\n    assert last == n - 1", "return []"),
        (
            "at = time.time(); agree('f', n); assert time.time() - at < 0.4 or n > 2",
            "__import__('time').sleep(0.45 * (n == 2)); return [*range(n)]",
        ),
    ],
    ids=["discarded cases", "an unbound name", "a clock"],
)
def test_an_odd_test_fails_an_odd_answer(tmp_path, body, wrong):
    suite = (
        "import time\nfrom hypothesis import *\nfrom autograder.testing import *\n"
        f"@given(strategies.integers(2, 9))\ndef test_f(n):\n    {body}"
    )
    text = solved("f(n)", "return [*range(n)]")
    course = course_with(tmp_path, text, **{"tests/hidden/test_m.py": suite})
    assert graded(course, m=f"def f(n): {wrong}")["f"].status == "failed"
