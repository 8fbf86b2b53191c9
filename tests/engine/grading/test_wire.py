import msgpack
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from autograder.sandbox.worker.generators import (
    export_global_random,
    generator_from,
    import_global_random,
)
from autograder.sandbox.worker.wire import ARRAY, TAG, Codec, Unsendable
from autograder.source.blocks import split
from autograder.testing.comparison import compare

plain = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**200), 2**200) | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.integers(), inner),
    max_leaves=10,
)


def forged_array(layout, data):
    layout = msgpack.packb(layout)
    return msgpack.packb(msgpack.ExtType(ARRAY, bytes([len(layout)]) + layout + data))


def test_the_forgeries_below_are_well_formed():
    assert Codec().decode(forged_array(["<f8", 1], bytes(8))).tolist() == [0]


@given(plain)
def test_plain_data_arrives_unchanged(value):
    assert repr(Codec().decode(Codec().encode(value))) == repr(value)


@given(hnp.arrays(st.sampled_from(["f8", "i8", "?"]), hnp.array_shapes(min_dims=0, min_side=0)))
def test_arrays_arrive_unchanged_and_writable(array):
    copy = Codec().decode(Codec().encode(array.T))
    np.testing.assert_array_equal(copy, array.T, strict=True)
    assert copy.flags.writeable


@pytest.mark.parametrize(
    "data",
    [
        forged_array(["|O", 1], bytes(8)),
        forged_array(["<f8", 10**9, 0], b""),
        forged_array(["<f8", 3], bytes(8)),
        msgpack.packb({TAG: ["pickle", b"."]}),
        msgpack.packb({TAG: []}),
        msgpack.packb([[[]] * 100] * 100),
        b"\x91" * 2000 + b"\x00",
        b"\xdd\xff\xff\xff\xff",
    ],
    ids=range(8),
)
def test_anything_else_is_refused(data):
    with pytest.raises(Unsendable):
        Codec(max_bytes=20_000).decode(data)


@given(st.lists(st.sampled_from(["def f(x):", "class C:", " x", "\ty = (", '"""', "@d", ")", ""])))
def test_any_text_splits_into_blocks_within_it(lines):
    blocks = split("\n".join(lines))
    found = [s.lineno for s in blocks.statements] + [problem.line for problem in blocks.problems]
    assert all(1 <= line <= len(lines) for line in found)


def test_children_of_a_generator_follow_its_state():
    def child_draws(seed):
        rng = generator_from(np.random.default_rng(seed).bit_generator.state)
        return [rng.spawn(1)[0].random() for _ in range(2)]

    assert child_draws(1) == child_draws(1)
    assert len({*child_draws(1), *child_draws(2)}) == 4


@pytest.mark.parametrize("kind", ["PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"])
def test_a_generator_draws_the_same_from_its_state(kind):
    rng = np.random.Generator(getattr(np.random, kind)(1))
    for count in (0, 1, 700):
        twin = generator_from(Codec().decode(Codec().encode(rng.bit_generator.state)))
        assert twin.random(count + 1).tolist() == rng.random(count + 1).tolist()


def test_a_state_that_points_outside_its_generator_is_refused():
    mersenne, philox = np.random.MT19937(0).state, np.random.Philox(0).state
    mersenne["state"]["pos"], philox["buffer_pos"] = 625, -1
    for state in (mersenne, philox, {"bit_generator": "default_rng"}):
        with pytest.raises(ValueError, match="not the state"):
            generator_from(state)
    states = export_global_random()
    try:
        with pytest.raises(ValueError, match="not the state"):
            import_global_random([states[0], states[1] | {"state": mersenne["state"]}])
    finally:
        import_global_random(states)


def test_no_value_makes_numpy_read_an_address():
    own = np.array([1.5, 2.5])
    name, address = "__array_interface__", own.__array_interface__
    record = Codec().decode(Codec().encode({TAG: ["record", [name], address]}))
    assert np.asarray(record).tolist() == [address]
    for index in ([name], pd.CategoricalIndex([name]), pd.MultiIndex.from_tuples([(name, 0)])):
        for table in (pd.Series([address], index), pd.DataFrame({"a": [address]}, index)):
            with pytest.raises(Unsendable, match="a label"):
                Codec().decode(Codec().encode(table))


def test_a_table_cannot_skip_the_check_of_its_codes():
    def forged(code):
        column = ["category", np.array([code]), [7], False, None, False]
        return Codec().encode({TAG: ["table", "array", column]})

    assert list(Codec().decode(forged(0))) == [7]
    with pytest.raises(Unsendable):
        Codec().decode(forged(1))


def test_a_list_of_tolerances_serves_as_an_array_does():
    assert compare([1.0, 2.5], [1.0, 2.0], 1e-6, [0.1, 0.1]) == "wrong"


def test_no_finite_number_is_a_near_miss_of_infinity():
    assert compare(np.array([0.0, 1.0]), np.array([np.inf, 1.0]), 1e-6, None) == "wrong"
