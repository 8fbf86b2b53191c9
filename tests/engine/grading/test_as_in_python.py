"""Code means what it means in Python, and nothing that is handed in is lost in silence."""

import ast
import io
import json
import symtable
import zipfile
from pathlib import Path

import pytest

from autograder.course import Exercise, Settings
from autograder.errors import Unreadable
from autograder.intake.reader import read_submission
from autograder.source.bans import find_breach
from autograder.source.program import Program
from autograder.source.references import references_in
from autograder.source.uses import reach
from tests.engine.grading.answers import DEVIATIONS, MEAN, RIGHT, full_marks, statuses
from tests.engine.grading.courses import work

SCOPES = """
def f(a, b=default, *c: note, **d) -> result:
    e = [g for g in first if (h := g) for i in g]
    def inner():
        nonlocal e
        global j
        return e, h, i, j, a
    return lambda k=k: (k, outer)
class A(base):
    x = 1
    y = x + z
    def m(self):
        return y, A
total += step
"""


def global_reads(table):
    names = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names.union(*map(global_reads, table.get_children()))


def test_names_are_resolved_as_symtable_resolves_them():
    solutions = sorted(Path(__file__).parents[3].glob("solutions/*.py"))
    for text in [SCOPES, *(path.read_text(encoding="utf-8") for path in solutions)]:
        for statement in ast.parse(text).body:
            table = symtable.symtable(ast.unparse(statement), "", "exec")
            uses = references_in(statement)
            bound = {
                s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()
            }
            assert uses.reads - bound == global_reads(table) - bound - {"__class__"}
            assert uses.binds == bound - uses.changes | uses.binds & uses.changes


@pytest.mark.parametrize(
    ("code", "recurs"),
    [
        ("class f:\n def sum(self): return sum(self.x)", False),
        ("class f:\n def g(self): return g(1)\ndef g(x): return x", False),
        ("def f(f): return f(1)", False),
        ("def f(x):\n from math import sqrt as f\n return f(x)", False),
        ("def g(x):\n def h(): return 1\n return h()\ndef h(): return g(1)\ndef f(): h()", False),
        ("def f(x): return x\nold = f\ndef f(x): return old(x)", False),
        ("def f(x): return f(x)", True),
        ("def f(x): return [f(y) for y in x]", True),
        ("def f(x):\n def g(y): return g(y)\n return g(x)", True),
        ("def f(x): return g(x)\ndef g(x): return f(x)", True),
        ("from helper import h as k\ndef f(x): return k(x)", True),
        ("class f:\n def a(self): self.b()\n def b(self): self.a()", True),
    ],
)
def test_recursion_goes_by_what_a_name_means(code, recurs):
    exercise = Exercise("m", "f", without=("recursion",))
    program = Program(work(m=code, helper="def h(x): return h(x)").sources)
    assert bool(find_breach(reach(program, exercise), exercise, Settings())) == recurs


def test_a_call_in_a_class_body_runs_and_one_that_fails_costs_nothing(grade):
    table = "class T:\n    known = {}\n    known.update(one=1)\n    print(1 / 0)\n"
    result = grade(table + RIGHT.replace("sum(x)", "T.known['one'] * sum(x)"))
    assert full_marks(result) and "ZeroDivisionError" in result.notes[0]


@pytest.mark.parametrize("test", ["__name__ == '__main__'", "'__main__' == __name__ and True"])
def test_the_main_guard_runs_in_a_notebook_and_not_in_a_script(grade, test):
    guard = f"if {test}:\n    import numpy as np\n"
    cells = [{"cell_type": "code", "source": code} for code in (guard, MEAN, DEVIATIONS)]
    assert full_marks(grade({"stats.ipynb": json.dumps({"cells": cells})}))
    assert not full_marks(grade(guard + MEAN + DEVIATIONS))


@pytest.mark.parametrize(
    "cases",
    [
        "@mean.register(object)\n" + MEAN.replace("def mean", "def _"),
        "@mean.register\n" + MEAN.replace("def mean(x)", "def _(x: list | np.ndarray | tuple)"),
        MEAN.replace("def mean", "def plain") + "mean.register(object, plain)\n",
    ],
)
def test_a_function_may_be_written_as_the_cases_of_singledispatch(grade, cases):
    start = "import functools, numpy as np\n@functools.singledispatch\n"
    assert full_marks(
        grade(f"{start}def mean(x):\n raise NotImplementedError\n{cases}{DEVIATIONS}")
    )


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("pack", [dict, lambda files: {"work.zip": zipped(files)}])
def test_work_that_is_only_in_a_checkpoint_is_not_graded_and_both_are_told(grade, pack):
    copy = {".ipynb_checkpoints/stats-checkpoint.py": RIGHT}
    result = grade(pack({"stats.py": MEAN, **copy}))
    assert statuses(result) == ["passed", "not_started"]
    assert all("checkpoint" in told[0] for told in (result.notes, result.warnings))
    assert not grade(pack({"stats.py": RIGHT, **copy})).notes
    with pytest.raises(Unreadable, match="checkpoint"):
        grade(pack(copy))


def test_nesting_past_a_limit_is_refused_with_the_limit(shared_course, hand_in):
    def nested(depth):
        return {"a.zip": zipped(nested(depth - 1))} if depth else {"stats.py": RIGHT}

    deep = {"a/" * 51 + "stats.py": RIGHT}
    for files, limit in [
        (deep, "50 deep"),
        ({"a.zip": zipped(deep)}, "50 deep"),
        (nested(4), "3 deep"),
        ({"stats.py": "", **nested(4)}, "3 deep"),
    ]:
        with pytest.raises(Unreadable, match=limit):
            read_submission(hand_in(files), shared_course)
    for files in (nested(3), {"a/" * 50 + "stats.py": RIGHT}):
        assert read_submission(hand_in(files), shared_course).sources["stats"].text == RIGHT
