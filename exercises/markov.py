"""Markov chains: chance that moves from state to state, and learning from rewards and choices.

States are numbered from 0 to K - 1. In a transition matrix P, of shape (K, K), P[i, j] is the
probability of moving from state i to state j, so each row sums to 1.

Rules for every exercise here:

- Arrays are NumPy arrays of float64 or int64, and are never empty. States, actions and symbols
  arrive as int64, and may be returned as whole floats. A number may be an int or a float.
- Leave the arguments unchanged, except `rng`.
- `rng` is a numpy.random.Generator, and must be your only source of randomness.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- A list passes for an array of the same shape, and a NumPy scalar for a number.
- Logarithms are natural. All of np.linalg is allowed.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/markov.md

import math
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


def n_steps(start: Array, P: Array, n: int) -> Array:
    """Return the pmf of the state after n steps, given its pmf `start`. 0 <= n <= 1000.

    >>> P = np.array([[0.9, 0.1], [0.5, 0.5]])
    >>> np.round(n_steps(np.array([1, 0]), P, 2), 4).tolist()
    [0.86, 0.14]
    """
    # TODO
    raise NotImplementedError


def stationary(P: Array) -> Array:
    """Return the pmf that a step of the chain leaves as it is. There is exactly one.

    The chain need not settle down to it: it may go round a cycle for ever, or mix very slowly.

    >>> np.round(stationary(np.array([[0.9, 0.1], [0.5, 0.5]])), 4).tolist()
    [0.8333, 0.1667]
    """
    # TODO
    raise NotImplementedError


def pagerank(links: Array, damping: float) -> Array:
    """Return the share of the time that a random surfer spends on each page, in the long run.

    links[i, j] is the number of links from page i to page j, and a page may link to itself. With
    probability `damping`, where 0 <= damping <= 0.95, the surfer follows one of the page's links,
    all equally likely. Otherwise, and always if the page has no links, the surfer jumps to any of
    the pages with equal probability, the present one included.

    >>> np.round(pagerank(np.array([[0, 1], [0, 0]]), 0.5), 4).tolist()
    [0.4, 0.6]
    """
    # TODO
    raise NotImplementedError


def forward(start: Array, P: Array, E: Array, symbols: Array) -> tuple[float, Array]:
    """Return (log likelihood, belief) for the symbols that a hidden Markov model showed.

    The first state has the pmf `start`. State i shows symbol s with probability E[i, s], and the
    chain moves by P between one symbol and the next. The likelihood is the probability of the whole
    sequence, and is positive, though entries of start, P and E may be 0. The belief is the pmf of
    the state that showed the last symbol, given them all. Both must be right for 1,000 symbols,
    whose likelihood is too small for a float.

    >>> P, E = np.array([[0.9, 0.1], [0.5, 0.5]]), np.array([[0.8, 0.2], [0.4, 0.6]])
    >>> total, belief = forward(np.array([0.5, 0.5]), P, E, np.array([1, 0]))
    >>> round(math.exp(total), 4), np.round(belief, 4).tolist()
    (0.256, [0.75, 0.25])
    """
    # TODO
    raise NotImplementedError


def metropolis(log_weights: Array, start: int, steps: int, rng: Generator) -> Array:
    """Return the state after each step of a Metropolis walk from `start`, with shape (steps,).

    The K states stand in a line. The walk's target gives state i a probability proportional to
    exp(log_weights[i]). These logarithms are finite, but may be as far out as -5000 or 5000. Each
    step proposes the state to the left or the right, with equal probability, and accepts it by the
    Metropolis rule. A proposal beyond either end is refused. steps >= 0.

    Any method of rng may be used. The same seed must give the same result, and a second call with
    the same generator must draw afresh.

    >>> metropolis(np.array([-900, 0, -900]), 1, 4, np.random.default_rng(0)).tolist()
    [1, 1, 1, 1]
    """
    # TODO
    raise NotImplementedError


def discounted_returns(rewards: Array, gamma: float) -> Array:
    """Return the discounted return from each step of an episode, in the shape of `rewards`, (T,).

    The return from step t counts rewards[t] in full, and each later reward times gamma for every
    step of delay. 0 <= gamma <= 1, and an episode may have up to 1,000 steps.

    >>> discounted_returns(np.array([1, 0, 4]), 0.5).tolist()
    [2.0, 2.0, 4.0]
    """
    # TODO
    raise NotImplementedError


def reinforce_gradient(
    logits: Array, states: Array, actions: Array, rewards: Array, gamma: float, baseline: float
) -> Array:
    """Return one episode's REINFORCE gradient for `logits`, in their shape, (K, A).

    In state s, the policy's pmf over the A actions is the softmax of logits[s], which may be as far
    out as -1000 or 1000. At step t, the agent was in states[t], took actions[t] and got rewards[t].
    Return the sum over the steps of

        (the discounted return from that step - baseline) * the gradient of log P(its action)

    with no further discount. This points uphill, towards more reward.

    >>> states, actions, rewards = np.array([0, 1]), np.array([0, 1]), np.array([2, 4])
    >>> reinforce_gradient(np.zeros((2, 2)), states, actions, rewards, 0.5, 1).tolist()
    [[1.5, -1.5], [-1.5, 1.5]]
    """
    # TODO
    raise NotImplementedError


def dpo_loss(policy: Array, reference: Array, beta: float) -> tuple[float, Array]:
    """Return (loss, gradient for `policy`) of direct preference optimisation, over N pairs.

    Both arrays have shape (N, 2), and hold the log probabilities that a model gives to two answers.
    The answer in column 0 was preferred to the one in column 1. An answer's reward is beta > 0
    times how far its log probability under `policy` exceeds that under `reference`. The loss is the
    mean over the pairs of -log sigmoid(the preferred answer's reward - the other's). Both results
    must be right for differences of reward as far out as -1000 or 1000.

    >>> loss, gradient = dpo_loss(np.array([[-1, -3]]), np.array([[-2, -2]]), 0.5)
    >>> round(float(loss), 4), np.round(gradient, 4).tolist()
    (0.3133, [[-0.1345, 0.1345]])
    """
    # TODO
    raise NotImplementedError
