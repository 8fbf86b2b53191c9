"""Advice that comes from reading the code must be true of that code."""

from types import SimpleNamespace

import pytest

from autograder.advice.slips import reading
from autograder.advice.slips.code import ExerciseCode
from autograder.source.program import Program
from autograder.source.source import Source

F = SimpleNamespace(module="m", name="f", definition="f", members=(), starter=())


def code(body, above="import heapq, random, numpy, numpy as np"):
    text = f"{above}\ndef f(x, i):\n " + body.replace("\n", "\n ")
    return ExerciseCode(Program({"m": Source("m.py", text)}), F, ["f"], [])


@pytest.mark.parametrize(
    ("body", "is_endless"),
    [
        ("while i < 5: print(i)", True),
        ("while i < len(x): x[i] = 0", True),
        ("while i < len(x): x.append(0)", True),
        ("while i > 1: total = g(i)", True),
        ("while x: np.sort(x)", True),
        ("while x.size < 5: x.size += 1", False),
        ("while x.size < 5: x.step()", False),
        ("while x: x.popleft()", False),
        ("while x: i = heapq.heappop(x)", False),
        ("while x: take_one(x)", False),
        ("while i < len(x): x.pop()", False),
        ("while i < len(x): x = x[1:]", False),
        ("while i > len(x): x.append(0)", False),
    ],
)
def test_a_loop_is_called_endless_only_if_nothing_can_end_it(body, is_endless):
    assert bool(reading.endless_loop(code(body))) == is_endless


@pytest.mark.parametrize(
    ("value", "is_none"),
    [
        ("x.sort()", True),
        ("x[0].append(1)", True),
        ("np.random.shuffle(x)", True),
        ("np.insert(x, 0, 1)", False),
        ("numpy.append(x, 1)", False),
        ("update(x, i)", False),
    ],
)
def test_only_a_method_that_works_in_place_is_blamed_for_none(value, is_none):
    assert bool(reading.in_place_result(code(f"y = {value}\nreturn y"))) == is_none


def test_a_library_is_not_taken_for_a_list_that_lasts_between_calls():
    assert not reading.kept_between_calls(code("return numpy.append(x, 1)"))
    assert "`seen` lasts" in reading.kept_between_calls(code("seen.append(x)", "seen = []"))
