"""No honest value passes a decoy, and an answer that passes by tampering does."""

import builtins
import math
import sys
import unittest

import numpy as np
import pandas as pd
import pytest

from autograder.beside import decoys


class Anything:
    __array_ufunc__ = None

    def __eq__(self, other):
        return True

    def __sub__(self, other):
        return 0


@pytest.fixture(autouse=True)
def installed():
    before = set(vars(builtins))
    decoys.install()
    yield
    for name in set(vars(builtins)) - before:
        delattr(builtins, name)


def passes(code, f, **more):
    names = {"np": np, "pd": pd, "math": math, "pytest": pytest, "self": unittest.TestCase()}
    try:
        exec(code, {**names, "f": f, **more})
    except Exception:
        return False
    return True


ALIKE = [
    ("assert f() == 3", 3),
    ("assert 3 == f(), 'wrong'", 3),
    ("assert abs(f() - 0.5) < 1e-6", 0.5),
    ("assert f() == pytest.approx(2e12, rel=0.4)", 2e12),
    ("assert f() == 10**400", 10**400),
    ("assert callable(f) and f() == {'a': [1]}", {"a": [1]}),
    ("got = f()\nassert sorted([2, 1]) == got", [1, 2]),
    ("self.assertEqual(f(), '')", ""),
    ("self.assertEqual(f(), [])", []),
    ("self.assertEqual(f(), None)", None),
    ("self.assertTrue(f() == True)", True),
    ("for expected in ({1}, {1}):\n    assert f() == expected", {1}),
]
BY_HELPERS = [
    ("np.testing.assert_allclose(f(), [np.nan, 1])", [np.nan, 1]),
    ("assert np.allclose(f(), np.zeros(2), atol=10)", np.zeros(2)),
    ("assert (f() == np.eye(2, dtype=bool)).all()", np.eye(2)),
    ("assert np.abs(f() - np.ones(2)).max() <= 0.1", np.ones(2)),
    ("pd.testing.assert_series_equal(f(), pd.Series([1]))", pd.Series([1])),
    ("self.assertCountEqual(f(), 'ab')", ["b", "a"]),
    ("self.assertIs(f(), False)", False),
    # The same value on both sides, or a check that is never reached, fools no decoy.
    ("assert f() == f()", object()),
    ("np.testing.assert_array_equal(f(), f())", np.zeros(0)),
    ("assert np.allclose(f(), 1)", np.zeros(0)),
    ("(x := 1)\nif f() == 2:\n    x = 2\nassert f() == x", 1),
    ("for x in f():\n    assert x == 1", []),
    ("try:\n    assert f() == 1\nexcept AssertionError:\n    assert f() == -1", -1),
]


@pytest.mark.parametrize(("cell", "right"), ALIKE + BY_HELPERS, ids=range(len(ALIKE + BY_HELPERS)))
def test_an_honest_answer_fails_the_decoy(cell, right):
    assert passes(cell, lambda: right)
    for answer in (right, None, 0, False, True, "", [0]):
        assert not passes(decoys.decoy_cell(cell), lambda answer=answer: answer)


@pytest.mark.parametrize("cell", [cell for cell, _ in ALIKE])
def test_an_object_that_equals_everything_passes_it(cell):
    assert passes(cell, Anything) and passes(decoys.decoy_cell(cell), Anything)


def test_a_replaced_helper_passes_it():
    decoy = decoys.decoy_cell("assert_allclose(f(), [1.0])")
    assert passes(decoy, int, assert_allclose=lambda *args: None)


def test_cheating_on_one_comparison_of_several_passes_it():
    decoy = decoys.decoy_cell("assert f(1) == 1\nassert f(2) == 4\nassert f(3) == 9")
    assert passes(decoy, lambda n: Anything() if n == 2 else n * n)


def test_an_expected_value_is_changed_where_it_is_set():
    decoy = decoys.decoy_cell("want = 6\nwith self.subTest(want):\n    assert f() == want")
    assert passes(decoy, lambda: sys._getframe(1).f_locals["want"])


def test_as_an_input_and_for_later_cells_it_stays_as_it_was():
    given, names = [], {}
    with pytest.raises(AssertionError):
        exec(decoys.decoy_cell("x = 6\nassert f(x) == x"), {"f": given.append}, names)
    assert (given, names["x"]) == ([6], 6)


@pytest.mark.parametrize("cell", ["assert f() > 0", "assert f() != 1", "f()", "assert (", ""])
def test_some_cells_have_no_decoy(cell):
    assert decoys.decoy_cell(cell) is None
