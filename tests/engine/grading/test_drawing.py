"""The quick way of drawing gives just the cases that plain `@given` does, in the same order."""

import operator
import random

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, assume, example, given, seed, settings, target
from hypothesis import strategies as st
from hypothesis.errors import Frozen, Unsatisfiable
from hypothesis.extra import numpy as npst

from autograder.judge import drawing, properties
from autograder.testing import cases, matrices, numbers, vectors


@st.composite
def ordered_pairs(draw):
    low, high = draw(st.integers(0, 20)), draw(st.integers(0, 20))
    assume(low < high)
    return low, draw(st.lists(st.sampled_from(range(low, high)), max_size=3))


@st.composite
def globally_random(draw):
    return draw(st.integers(0, 500)), np.random.rand(), random.random()


@st.composite
def aimed(draw):
    target(number := draw(st.integers(0, 1000)))
    return number, draw(st.integers(0, 1000))


def nested(depth):
    """A list of fixed length, at about the greatest depth that Hypothesis allows."""
    strategy = st.lists(st.integers(0, 9), min_size=2, max_size=2)
    for _ in range(depth + 50):
        strategy = st.tuples(strategy)
    return strategy


STRATEGIES = {
    "vectors": vectors(),
    "matrices": matrices(max_side=3),
    "unique arrays": st.lists(
        vectors(max_size=2).map(np.ndarray.tolist), unique_by=str, max_size=3
    ),
    "deep": st.deferred(lambda: nested(48) | nested(47) | nested(46) | nested(2)),
    "made": cases(lambda seed, size, scale: (seed, size * scale), (1, 9), scale=2),
    "few": st.booleans(),
    "one": st.just(1),
    "unbounded": st.integers(),
    "floats": st.lists(st.floats(), max_size=3),
    "text": st.tuples(st.text("abc", max_size=4, min_size=1), st.binary(max_size=3)),
    "filtered": st.tuples(*[st.integers(0, 40).filter(lambda n: n % 3 == 0)] * 2),
    "assumed": ordered_pairs(),
    "unique": st.tuples(st.lists(st.integers(0, 6), unique=True, max_size=4), st.integers(0, 6)),
    "dictionaries": st.dictionaries(st.sampled_from("abc"), numbers()),
    "mixed": st.lists(st.integers(0, 1) | st.booleans() | st.none() | st.nothing(), max_size=4),
    "permutations": st.permutations(range(5)),
    "shared": st.tuples(*[st.shared(st.integers(0, 300), key="size")] * 2),
    "recursive": st.recursive(st.booleans(), lambda inner: st.tuples(inner, inner), max_leaves=4),
    "numpy": npst.arrays(float, npst.array_shapes(max_dims=2, max_side=3), elements=numbers()),
    "overrun": st.lists(st.integers(2**24000, 2**24001).map(hash), max_size=5),
    "global": globally_random(),
    "target": aimed(),
}


USUAL = [Phase[name] for name in properties.PHASES]


def drawn(strategy, way, number=0, count=50, phases=USUAL):
    seen = []

    @seed(number)
    @settings(
        max_examples=count,
        phases=phases,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(second=st.integers(0, 2), first=strategy)
    @example(first="given", second=0)
    def test(first, second):
        seen.append((first, second))

    def run():
        seen.clear()
        test()
        return seen

    return way(run)


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.parametrize(("number", "count"), [(1, 1), (2, 15), (3, 100)])
@pytest.mark.filterwarnings("ignore:Do not use the `random` module")
def test_the_cases_are_those_of_plain_given(name, number, count):
    quick, plain = (
        drawn(STRATEGIES[name], way, number, count) for way in (drawing.quickly, operator.call)
    )
    assert len(quick) > 1
    assert repr(quick) == repr(plain)


def test_a_test_that_asks_for_targeting_gets_it():
    quick, plain = (drawn(aimed(), way, phases=Phase) for way in (drawing.quickly, operator.call))
    assert quick == plain != drawn(aimed(), drawing.quickly)


def test_a_search_too_long_for_hypothesis_to_remember_gives_its_cases(monkeypatch):
    monkeypatch.setattr("hypothesis.internal.conjecture.engine.CACHE_SIZE", 3)
    assert repr(drawn(vectors(), drawing.quickly)) == repr(drawn(vectors(), operator.call))


def test_strategies_that_nothing_satisfies_are_an_error():
    with pytest.raises(Unsatisfiable):
        drawn(st.booleans().filter(lambda _: False), drawing.quickly)


def test_an_error_in_a_strategy_is_raised():
    with pytest.raises(ZeroDivisionError):
        drawn(st.integers(0, 5).map(lambda n: 1 / (n - 3)), drawing.quickly)


def test_nothing_more_can_be_drawn_for_a_case_afterwards():
    data, _ = drawn(st.data(), drawing.quickly)[-1]
    with pytest.raises(Frozen):
        data.draw(st.integers())
