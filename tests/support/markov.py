"""Input and checks for the suites of markov."""

import numpy as np

from autograder.errors import Mismatch
from autograder.testing import as_array, expect_frequencies, require, student


def pmfs(seed, *shape):
    """Positive hundredths that sum to 1 along the last axis."""
    rng, size = np.random.default_rng([seed, *shape]), shape[-1]
    return (rng.multinomial(100 - 4 * size, rng.dirichlet(np.ones(size), shape[:-1])) + 4) / 100


def chain(seed, size):
    """(start, P)."""
    return pmfs(seed, size), pmfs(seed, size, size)


def web(seed, size):
    """Links of 0 or 1, where every page links to the next, and none to itself."""
    links = np.random.default_rng(seed).integers(2, size=(size, size))
    links[np.arange(size) - 1, np.arange(size)] = 1
    np.fill_diagonal(links, 0)
    return links


def hidden(seed, size, kinds, length):
    """(start, P, E, symbols)."""
    symbols = np.random.default_rng(seed).integers(kinds, size=length)
    return *chain(seed, size), pmfs(seed + 1, size, kinds), symbols


def values(seed, *shape):
    """Numbers with two decimals, from -2 to 2."""
    return np.random.default_rng(seed).uniform(-2, 2, shape).round(2)


def episode(seed, size, choices, length):
    """(logits, states, actions, rewards)."""
    rng = np.random.default_rng([seed, 1])
    states, actions = rng.integers(size, size=length), rng.integers(choices, size=length)
    return values(seed, size, choices), states, actions, values(seed + 1, length)


def preferences(seed, pairs):
    """(policy, reference)."""
    return tuple((values(seed, 2, pairs, 2) - 3).round(2))


def walk(log_weights, start, steps, rng):
    """Call metropolis, and return its path, with the start in front."""
    path = np.append(start, as_array(student.metropolis(log_weights, start, steps, rng), (steps,)))
    require(
        np.isin(path, range(len(log_weights))).all(), f"states from 0 to {len(log_weights) - 1}"
    )
    require((abs(np.diff(path)) <= 1).all(), "each step to stay, or to move to a neighbour")
    return path


def check_walk(log_weights, start, P, seed, steps=2500):
    """Check that the steps out of each state follow that state's row of P."""
    path = walk(log_weights, start, steps, np.random.default_rng(seed))
    for state, row in enumerate(P):
        after = path[1:][path[:-1] == state]
        # How often a state is visited is itself random, so keep to a few fixed sample sizes.
        if len(after) < 100:
            continue
        try:
            expect_frequencies(after[: len(after) // 100 * 100], row)
        except Mismatch as found:
            raise Mismatch(f"for the state after state {state}, {found.expected}") from None
