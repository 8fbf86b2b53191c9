import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from autograder.sandbox.worker.wire import ARRAY, TAG, Codec, Unsendable, generator_from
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


def test_no_finite_number_is_a_near_miss_of_infinity():
    assert compare(np.array([0.0, 1.0]), np.array([np.inf, 1.0]), 1e-6, None) == "wrong"
