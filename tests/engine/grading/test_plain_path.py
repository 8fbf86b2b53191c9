"""Every shortcut and every stored result gives the marks of the plain path."""

import random

import pytest
from msgspec.structs import replace

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course, key
from autograder.sandbox.host.client import Worker
from tests.engine.grading.courses import SETTINGS, solved, work, write

HEADER = "from autograder.testing import inputs\n"
NUMBER = "@inputs(lambda rng: int(rng.integers(1, 999)))"
SUITE = """
from pathlib import Path
from hypothesis import given, strategies as st
from autograder.testing import agree, expect, student, varied
from tests.support.rows import EDGE

class TestScale:
    def test_rows(self):
        for n in Path("data/rows.txt").read_text().split():
            agree("scale", int(n))

    def test_edge(self):
        agree("scale", EDGE)

    @varied
    @given(st.integers(1, {top}))
    def test_twice(self, n):
        once = student.scale(n)
        expect(student.scale(once), {factor} ** 2 * n)
"""
BASES = [
    "def scale(n): return 3 * n",
    "def scale(n): return 3 * n + 1e-9",
    "def scale(n): return 4 * n",
    "def scale(n): return 3 * n if n % 5 else 0",
    "def scale(n): return 3 * n if n > 0 else 1 // 0",
    "def scale(n): return 3 * n if n % 7 else __import__('os')._exit(1)",
    "def scale(n, seen=[]): seen.append(n); return 3 * n + (len(seen) % 9 == 0)",
    "def scale(n): raise NotImplementedError",
]
IMPORTS = [
    "from .base import scale\nfrom helper import offset",
    "from .base \\\n    import scale\nfrom\u00a0helper\u00a0import\u00a0offset",
    "import base\nscale = base.scale\noffset = __import__('hel' + 'per').offset",
    "from base import scale\nexec('from hel' + 'per import offset')",
]
HELPERS = ["def offset(): return 1", "def offset(): return 2", "def offset(: return 1", ""]


def course_files(rng):
    """Make each file of a small course, in one of its versions."""
    factor, top = rng.choice([3, 3, 4]), rng.choice([99, 999])
    released = rng.choice(['["base", "top"]', '["base", "top"]', '["top"]'])
    return {
        "solutions/base.py": HEADER + solved("scale(n)", f"return {factor} * n", above=NUMBER),
        "tests/hidden/test_base.py": SUITE.format(top=top, factor=factor),
        "solutions/top.py": f"{HEADER}from .base import scale\n"
        + solved("shift(n)", "return scale(n) + 1", above=NUMBER),
        "tests/support/rows.py": f"EDGE = {rng.choice([1, 0, -5])}",
        "data/rows.txt": rng.choice(["1 2 3", "1 2 10"]),
        "course/top.toml": f"[exercises.shift]\npoints = {rng.choice([1, 2])}",
        "pyproject.toml": SETTINGS.format(more=f"released = {released}"),
    }


def student_files(rng):
    top = f"{rng.choice(IMPORTS)}\ndef shift(n): return scale(n) + offset()"
    return {"base": rng.choice(BASES), "top": top, "helper": rng.choice(HELPERS)}


def marks(judge, texts):
    result = judge.grade(work(**texts), judge.course.select(["base", "top"]))
    return [(e.id, e.score, e.max_score, e.working) for e in result.exercises], result.warnings


@pytest.mark.parametrize(
    "seed", [*range(2), *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 20))]
)
def test_a_class_gets_the_plain_path_s_marks_through_any_edits(tmp_path, seed):
    rng = random.Random(seed)
    write(tmp_path, course_files(rng))
    first = student_files(rng)
    # Classmates share files, so that one could be given another's stored result.
    students = [first | dict(rng.sample([*student_files(rng).items()], 2)) for _ in range(4)]
    for _ in range(4):
        course = Course.find(tmp_path)
        rng.shuffle(students)
        with AdvisingJudge(course, reuse=course.state / "results") as fast:
            found = [marks(fast, texts) for texts in students]
        with AdvisingJudge(course, plain=True) as plain:
            assert found == [marks(plain, texts) for texts in students]
        edits = course_files(rng)
        names = rng.choice([list(edits)[:2], *([name] for name in list(edits)[3:])])
        if rng.random() < 0.7:
            write(tmp_path, {name: edits[name] for name in names})
        rng.choice(students).update(rng.sample([*student_files(rng).items()], 1))


@pytest.mark.parametrize("imports", IMPORTS)
def test_a_helper_is_part_of_the_key_however_it_is_imported(tmp_path, imports):
    course = write(tmp_path, course_files(random.Random(1)))
    texts = {"base": BASES[0], "top": f"{imports}\ndef shift(n): return 3 * n + offset()"}
    with AdvisingJudge(course, reuse=course.state / "results") as judge:
        scores = [marks(judge, texts | {"helper": HELPERS[n]})[0][1][1] for n in (3, 0, 1, 2, 0)]
    assert [score > 0 for score in scores] == [False, True, False, False, True]


def test_the_key_of_a_result_covers_what_is_released(tmp_path):
    course = write(tmp_path, course_files(random.Random(1)))

    def key_with(*released):
        changed = Course(course.root, replace(course.settings, released=released))
        return key.Keys(changed).of_result(course.select(["base", "top"]), ())

    assert key_with("top") != key_with("base", "top")


def test_the_plain_path_stores_nothing_and_sends_each_call_by_itself(tmp_path, monkeypatch):
    course = write(tmp_path, course_files(random.Random(1)))
    sent, send = [], Worker._send
    monkeypatch.setattr(Worker, "_send", lambda *given: sent.append(send(*given)))
    with AdvisingJudge(course, plain=True, reuse=course.state / "results") as judge:
        judge.grade(work(base="def scale(n): return 0"), course.select(["base"]))
    assert len(sent) > 3 * 25 and not list(course.state.glob("[cr]*/*"))
