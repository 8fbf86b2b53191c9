"""The values that can be arguments and answers, and when two of them agree."""

import datetime as dt
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import msgpack
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from autograder.advice.judge import AdvisingJudge
from autograder.errors import Mismatch
from autograder.sandbox.worker.calls import overwrite, snapshot
from autograder.sandbox.worker.wire import TAG, Codec, Unsendable
from autograder.testing import close, expect
from autograder.testing.comparison import difference
from autograder.testing.show import show
from tests.engine.grading.courses import results, shares, solved, write

DAYS = pd.date_range("2030-03-30", periods=3, freq="D")
ZONED = DAYS.tz_localize("Europe/Paris")
COLUMNS = {
    "dates": [dt.date(2030, 1, 2), None, dt.date(2030, 1, 4)],
    "clock": [dt.time(1, 2), dt.time(3), dt.time(4, 5, 6)],
    "moments": DAYS,
    "zoned": ZONED,
    "offset": DAYS.tz_localize(dt.timezone(dt.timedelta(hours=-3))),
    "gaps": pd.to_timedelta([1, None, 3], unit="h"),
    "weeks": DAYS.to_period("W"),
    "bands": pd.cut([1, 5, 9], [0, 4, 10]),
    "spans": pd.interval_range(0, 3, closed="left"),
    "counts": pd.array([2**60 + 1, None, 3], "Int64"),
    "flags": pd.array([True, None, False]),
    "words": ["x", None, "z"],
    "rare": pd.arrays.SparseArray([0.0, 2.0, 0.0], fill_value=0.0),
    "mixed": [pd.Timestamp("2030-01-01"), "a", (1, 2)],
}
FRAME = pd.DataFrame({name: pd.Series(column).array for name, column in COLUMNS.items()})


def crossed(value):
    return Codec(max_bytes=2**20).decode(Codec().encode(value))


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_crosses_whole_in_every_form(name):
    column = FRAME[name]
    pd.testing.assert_series_equal(crossed(column), column, check_exact=True)
    pd.testing.assert_index_equal(crossed(pd.Index(column)), pd.Index(column))
    pd.testing.assert_extension_array_equal(crossed(column.array), column.array)
    assert crossed(column.dtype) == column.dtype
    for value in (*column, column.unique(), column.to_numpy()):
        assert repr(crossed(value)) == repr(value)
        if np.asarray(value).dtype != float:  # outside a table, NaN equals no number
            expect(crossed(value), value)
    expect(crossed(column), column)
    assert not close(crossed(column.iloc[[1, 2, 0]].reset_index(drop=True)), column)


def test_labels_keep_their_levels_and_frequency():
    table = FRAME.set_index(["weeks", "bands"])
    pd.testing.assert_frame_equal(crossed(table), table)
    for index in (DAYS, ZONED, pd.timedelta_range("1h", periods=3, freq="2h")):
        assert crossed(pd.Series(1, index)).index.freq == crossed(index.freq) == index.freq


@pytest.mark.parametrize(
    "value",
    [
        dt.datetime(2030, 10, 27, 2, 30, tzinfo=ZoneInfo("Europe/Paris"), fold=1),
        dt.timedelta(-1, 2, 3),
        np.datetime64("2030-01-02"),
        np.array([1, 2], "m8[s]"),
        np.array([["a", 1], [None, 2.5]], object),
        np.dtype("f4"),
    ],
    ids=repr,
)
def test_other_values_cross_whole(value):
    assert repr(crossed(value)) == repr(value) == repr(crossed(crossed(value)))
    expect(crossed(value), value)
    assert show(value)


def test_any_value_equals_its_copy_and_can_be_compared_with_any_other():
    values = [FRAME[[]], FRAME[["words", "words"]], FRAME.dtypes, DAYS]
    values += [pd.MultiIndex.from_tuples([("a",)]), sparse.csr_matrix(np.eye(3)).sum(0)]
    values += [np.array("a"), np.array([b"a"]), np.zeros(3, "f8,i8"), np.eye(3), 10**400]
    for place, want in enumerate(values):
        verdicts = [difference(crossed(got), want, 1e-6, None, False) is None for got in values]
        assert np.flatnonzero(verdicts).tolist() == [place] and show(want)


def test_any_kind_of_moment_serves():
    moment = pd.Timestamp("2030-01-02 03:04")
    assert close(moment.to_pydatetime(), moment) and close(moment.to_datetime64(), moment)
    assert not close(str(moment), moment) and not close(moment + pd.Timedelta(1, "s"), moment)
    assert close(list(DAYS), DAYS) and close(DAYS.as_unit("ns").to_numpy(), DAYS)
    assert close(FRAME.words.dropna().unique(), ["x", "z"])


@pytest.mark.parametrize("kind", ["csr_array", "csc_matrix", "coo_array", "dok_array", "lil_array"])
def test_a_sparse_array_crosses_and_serves_for_a_dense_one(kind):
    dense = np.array([[0, 1.5, 0], [2, 0, 0]])
    array = crossed(getattr(sparse, kind)(dense))
    assert type(array) is getattr(sparse, kind)
    assert close(array, dense) and close(dense, array) and close({"a": [array]}, {"a": [dense]})
    assert not close(array * 2, array) and not close(array.T, array)
    with pytest.raises(Mismatch, match="an array, not a sparse array"):
        expect(dense, array, strict=True)


def test_a_large_sparse_array_is_never_made_dense():
    want = sparse.eye_array(10**5, format="csr")
    assert close(want.tocoo() * (1 + 1e-9), want) and not close(want, np.eye(2))
    with pytest.raises(Mismatch, match=r"result\[5, 7\]"):
        expect(want + sparse.coo_array(([1.0], ([5], [7])), want.shape), want)


def test_a_change_to_a_sparse_argument_is_seen_and_copied():
    old, new = sparse.csr_array(np.eye(2)), sparse.csr_array(np.ones((2, 2)))
    assert snapshot(old) == snapshot(old.tocsc()) != snapshot(new)
    overwrite(old, new)
    assert old.sum() == 4


ONE = np.zeros(1, int)


@pytest.mark.parametrize(
    "fields",
    [
        ["array", "sparse", np.ones(1), (ONE, ONE), (10**7, 10**7), "csr", False],
        ["array", "sparse", np.ones(1), (ONE + 5, ONE), (2, 2), "csr", False],
        ["array", "os", np.ones(1)],
        ["table", "series", 10**7, None, ["numbers", np.ones(1)]],
        ["table", "array", ["numbers", 10**7]],
        ["ticks", "|O", ONE],
        ["words", True, (10**7, 0)],
        ["calendar", "datetime", "2030-01-01T00:00+00:00", "../nowhere"],
    ],
    ids=range(8),
)
def test_forged_parts_are_refused(fields):
    assert msgpack.unpackb(data := Codec().encode({TAG: fields}))
    with pytest.raises(Unsendable):
        Codec(max_bytes=20_000).decode(data)


@pytest.mark.parametrize("big", [10**6, 10**15 + 1, 3**39, 2**63 + 1, 7**40])
def test_no_other_whole_number_passes(big):
    for shape in (lambda n: n, lambda n: [1, n], lambda n: [[0.5, n]], lambda n: {"n": (n,)}):
        assert close(shape(big), shape(big)) and not close(shape(big + 1), shape(big))
        assert close(shape(float(big)), shape(big)) == (float(big) == big)
    assert close(crossed([Fraction(big), Decimal(big)]), [big, big])
    if big < 2**63:
        for form in (np.array, pd.Series, lambda items: pd.array(items, "Int64")):
            assert close([big], form([big])) and not close(form([big + 1]), form([big]))
    assert close([big + 1], [float(big)], tol=2e-6) and close([big + 1], [big], tol=1e-3)


def test_short_floats_get_a_tolerance_that_they_can_meet():
    assert close([1.00001], np.ones(1, "f4")) and not close([1.001], np.ones(1, "f4"))
    assert not close([1.00001], np.ones(1)) and not close([1.00001], np.ones(1, "f4"), tol=1e-7)


SALES = pd.DataFrame({"shop": ["b", "a", "c"], "sold": [2.0, np.nan, 1.0]})
BY_SHOP = SALES.set_index("shop").sold


@pytest.mark.parametrize(
    ("want", "shuffled", "wrong"),
    [
        ([3, 1, 1], [1, 3, 1], [1, 3, 3]),
        (["a", ("b", 1)], [("b", 1), "a"], [(1, "b"), "a"]),
        ([[0.00005, 2], [0.00005, 1]], [[0.0000499, 2], [0.0000501, 1]][::-1], [[2, 0], [1, 0]]),
        (np.array([[1, 2], [3, 4]]), [[3, 4], [1, 2]], [[3, 2], [1, 4]]),
        (([1, 2], {"k": [3, 4]}), ([2, 1], {"k": [4, 3]}), ([3, 4], {"k": [1, 2]})),
        (BY_SHOP, BY_SHOP.sort_index(), BY_SHOP.set_axis(["c", "a", "b"])),
        (SALES, SALES.sort_values("shop", ignore_index=True), SALES.assign(shop=["c", "a", "b"])),
        (SALES, SALES[["sold", "shop"]], SALES[["sold"]]),
        (SALES.shop.unique(), ["a", "b", "c"], ["a", "b", "b"]),
    ],
    ids=range(9),
)
def test_order_can_be_free_and_is_otherwise_named(want, shuffled, wrong):
    expect(shuffled, want, any_order=True)
    assert not close(wrong, want, any_order=True)
    for got, doubt in ((shuffled, "order"), (wrong, None)):
        with pytest.raises(Mismatch) as failure:
            expect(got, want)
        assert failure.value.doubt == doubt
        assert ("Only the order differs" in failure.value.why) == (doubt == "order")


def test_labels_that_count_from_0_are_not_mere_numbering():
    labelled = pd.Series([5, 6, 7, 8]).groupby(np.array([0, 1, 2, 0])).sum()
    numbered, shuffled = labelled.reset_index(drop=True), labelled.iloc[[1, 2, 0]]
    for sent in (crossed, lambda value: value):
        relabelled = sent(shuffled.reset_index(drop=True))
        assert close(sent(shuffled), sent(labelled), any_order=True)
        assert close(sent(numbered), sent(labelled), any_order=True)
        assert not close(relabelled, sent(labelled), any_order=True)
        assert close(relabelled, sent(numbered), any_order=True)
    with pytest.raises(Unsendable):
        crossed(pd.RangeIndex(10**12))


def test_a_course_of_tables_and_sparse_arrays(tmp_path):
    frame = "pd.DataFrame({'k': rng.choice(list('abcd'), 9), 'v': rng.integers(0, 999, 9)})"
    exercises = {
        "totals(t)": ("t.groupby('k').v.sum()", f"lambda rng: {frame}, any_order=True"),
        "due(t)": (
            "pd.Timestamp('2030-01-01') + pd.Timedelta(days=t.v.sum())",
            f"lambda rng: {frame}",
        ),
        "gram(A)": ("A.T @ A", "lambda rng: sparse.random_array((4, 3), density=0.5, rng=rng)"),
    }
    top = "import pandas as pd\nfrom scipy import sparse\n"
    text = "".join(
        solved(s, f"return {b}", above=f"@inputs({i})") for s, (b, i) in exercises.items()
    )
    text = f"{top}from autograder.testing import inputs\n{text}"
    right = top + (
        "def totals(t): return t.groupby('k', sort=False).v.sum()\n"
        "def due(t): return (pd.Timestamp('2030-01-01') + t.v.sum() * pd.Timedelta('1D'))\n"
        "def gram(A): return A.toarray().T @ A.toarray()\n"
    )
    wrong = right.replace("sum()", "max()").replace("@ A.toarray()", "@ A.toarray() / 2")
    with AdvisingJudge(write(tmp_path, {"solutions/shop.py": text})) as judge:
        assert set(shares(results(judge, shop=right)).values()) == {1}
        assert set(shares(results(judge, shop=wrong)).values()) == {0}
