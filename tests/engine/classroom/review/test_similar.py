"""The classes here are made of random code."""

import ast
import random
from functools import cache

import pytest

from autograder.classroom.marking.answers import exercise_answers
from autograder.classroom.marking.effects import Effects
from autograder.classroom.marking.similar import ExerciseAnswers, similar_pairs
from autograder.classroom.marking.tokens import letters, tokens
from autograder.source.program import Program
from autograder.source.source import Source
from benchmarks import copies
from benchmarks.copies import DISGUISES
from tests.engine.classroom.classes import marks, table
from tests.engine.classroom.review.marked import IDS

PLAIN = """
def find(x, seq):
    place = 0
    for item in seq:
        if x > item:
            place += 1
        else:
            return place
    return len(seq) * 2
"""


@cache
def read(code):
    return "".join(letters(tokens(Effects(s), {"np"})) for s in ast.parse(code).body)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("place", "n"),
        ("x > item", "item < x"),
        ("place += 1", "place = 1 + place"),
        ("return len(seq) * 2", "size = len(seq)\n    answer = 2 * size\n    return answer"),
        ("    for item in seq", "    data = seq\n    for item in data"),
        ("place = 0", '"""Mine."""\n    place: int = 0  # start\n    print(x)'),
        (
            "place = 0",
            "a = 1\n    b = [a]\n    a += 2\n    place = 0\n    if False:\n        x = 3",
        ),
        ("place = 0", "place = 0\n    for k in range(0):\n        pass"),
        ("return place", "return place\n            x = None"),
        ("place = 0", "log = []\n    log.append(x)\n    place = 0\n    a, b = 1, 2\n    str(x)"),
        ("place = 0", "place = 0\n    steps = 1\n    if steps > x:\n        steps = 0"),
        ("place = 0", "def unused():\n        return x\n    place = 0"),
        ("x > item", "not x <= item"),
        ("for item in seq:", "for k in range(0, len(seq)):\n        item = seq[k]"),
        ("def find(x, seq):", "def find(x, seq):\n    return go(x, seq)\ndef go(x, seq):"),
        (
            "x > item:\n            place += 1\n        else:\n            return place",
            "x <= item:\n            return place\n        place += 1",
        ),
    ],
)
def test_a_disguise_changes_nothing(old, new):
    assert read(PLAIN.replace(old, new)) == read(PLAIN) != ""


@pytest.mark.parametrize(("old", "new"), [(">", ">="), ("x > item", "x < item"), ("len", "sum")])
def test_other_code_is_other_tokens(old, new):
    assert read(PLAIN.replace(old, new)) != read(PLAIN)


def test_a_counting_loop_is_the_same_either_way_and_a_changed_argument_counts():
    start, body = "def f(xs):\n    if not xs:\n        return\n    ", "\n        xs[i] = 0\n"
    loop = read(f"{start}for i in range(9):{body}")
    assert read(f"{start}i = 0\n    while i < 9:{body}        i += 1") == loop != read(f"{start}0")


@pytest.mark.parametrize(
    ("start", "call"),
    [
        ("import aid", "aid.total"),
        ("from aid import *", "total"),
        ("from .aid import total as t", "t"),
    ],
)
def test_an_answer_comes_with_its_helpers_and_no_other_exercise(shared_course, start, call):
    mean, deviations = f"def mean(x):\n    return {call}(deviations(x))", "def deviations(x): pass"
    helpers = ["def total(x):\n    return add(x)", "add = sum"]
    files = {"stats": [start, mean, deviations, "def unused(): pass"], "aid": helpers}
    program = Program({name: Source(name, "\n".join(code)) for name, code in files.items()})
    answers = exercise_answers(program, shared_course.select(["mean"]), shared_course)
    assert [part.text for part in answers["stats.mean"].parts] == [mean, *helpers]


def test_aliases_do_not_multiply_the_tokens():
    steps = "".join(f"    c{n} = b{n}\n    b{n + 1} = c{n} + c{n}\n" for n in range(12))
    assert 12 < len(read(f"def f(a):\n    b0 = [a]\n{steps}    return b12")) < 100


def invented(rng, lines=8):
    """A function of random lines, which is all that likeness looks at."""

    def value(depth=2):
        if not depth:
            return rng.choice(["x", "total", "len(x)", "1", "2", "x[0]", "np.sum(x)", "max(x)"])
        return f"({value(depth - 1)} {rng.choice('+-*/')} {value(rng.randrange(depth))})"

    forms = ["total = total + {}", "if {} < total:\n        total += {}", "x = x * {}"]
    body = [rng.choice(forms).format(value(), value()) for _ in range(rng.randrange(3, lines))]
    return "\n    ".join(["def f(x):", "total = 0", *body, "return total / len(x)\n"])


def flagged(work, stub=""):
    exercises = [ExerciseAnswers(read(stub), list(map(read, column))) for column in zip(*work)]
    return [(p.first, p.second) for p in similar_pairs(exercises, len(work)) if p.flagged]


@pytest.fixture
def work():
    rng = random.Random(0)
    return [[invented(rng) for _ in range(5)] for _ in range(40)]


def test_whole_and_partial_copies_are_flagged_and_one_function_is_not(work):
    rng = random.Random(1)
    for n, disguise in enumerate(DISGUISES.values()):
        work[10 + n] = [disguise(code, rng) for code in work[n]]
    checked = copies.RESTRUCTURED["extra checks"]
    work[15] = [checked(code, rng) for code in work[5]]
    work[13][:3] = work[3][:3]
    work[4][0] = work[14][0] = "def f(x):\n    return sorted(x)[-1] - min(x)"
    assert sorted(flagged(work)) == [(0, 10), (1, 11), (2, 12), (3, 13), (5, 15)]


def test_a_small_ring_is_flagged_but_what_many_share_or_were_given_is_not(work):
    work[1] = work[2] = work[0]
    assert sorted(flagged(work)) == [(0, 1), (0, 2), (1, 2)]
    assert flagged(work, stub="\n".join(work[0])) == []
    work[:12] = [work[0]] * 12
    assert flagged(work) == []


@pytest.mark.parametrize("size", [0, 1, 2, 3])
def test_a_tiny_class_accuses_nobody(work, size):
    assert flagged(work[:size]) == flagged([[""]] * size) == []


def test_a_copy_is_listed_and_shown_and_costs_nothing(regrade, open_window, out):
    rng = random.Random(2)

    def module():
        return [invented(rng, 20).replace("def f", f"def {n}") for n in ("mean", "deviations")]

    source = module()
    copy = [DISGUISES["padded"](code, rng) for code in source]
    work = {20: source, 21: copy, 22: module(), 23: module()}
    regrade({f"{IDS[n]}/stats.py": "\n".join(["import numpy as np", *w]) for n, w in work.items()})
    first, *others = table(out / "similar.csv")
    assert list(first.values())[:2] + [first["flagged"]] == [*IDS[20:22], "yes"]
    assert {row["flagged"] for row in others} == {"no"}
    assert marks(out)[IDS[20]] == marks(out)[IDS[22]]
    assert "similar" not in (out / "feedback" / f"{IDS[20]}.html").read_text()
    window = open_window()
    id, handle = window.get("pairs")["pairs"][0]["handles"]
    for side in window.get("pair", id=id, handle=handle)["exercises"][0]["sides"]:
        lines = [side["parts"][part]["lines"][line] for part, line in side["shared"]]
        assert len(lines) > 3
        assert not any("spare" in line for line in lines)
