import numpy as np

from autograder.testing import gives, roughly, student
from tests.support.markov import chain, episode, hidden, preferences, values, web


def walked(log_weights, start, steps):
    path = student.metropolis(np.array(log_weights), start, steps, np.random.default_rng(0))
    return np.asarray(path, dtype=float)


def shares(log_weights):
    path = walked(log_weights, 1, 3000)
    return roughly([np.mean(path == state) for state in range(len(log_weights))], 0.12)


def follows(log_weights):
    """Whether the walk spends most of its time in the middle state, as it should."""
    return gives(True, lambda: bool(np.mean(walked(log_weights, 0, 500) == 1) > 0.7))


def finite(function, *arguments):
    return gives(True, lambda: all(np.isfinite(part).all() for part in function(*arguments)))


def gradient(shift, states):
    logits, _, _, rewards = episode(4, 3, 2, 3)
    return student.reinforce_gradient(
        logits + shift, np.array(states), np.array([1, 0, 1]), rewards, 0.8, 0.3
    )


PROBES = {
    "n_steps": [
        lambda: student.n_steps(*chain(1, 3), 1),
        lambda: student.n_steps(*chain(2, 2), 2),
        lambda: student.n_steps(*chain(3, 4), 3),
        lambda: gives(chain(1, 3)[0], student.n_steps, *chain(1, 3), 0),
    ],
    "stationary": [
        lambda: student.stationary(chain(1, 3)[1]),
        lambda: student.stationary(chain(2, 2)[1]),
        lambda: student.stationary(chain(3, 4)[1]),
        lambda: gives(
            [0.5, 0.1, 0.4], student.stationary, np.array([[0, 0.2, 0.8], [1, 0, 0], [1, 0, 0]])
        ),
    ],
    "pagerank": [
        lambda: student.pagerank(web(1, 4), 0.85),
        lambda: student.pagerank(web(2, 5), 0.7),
        lambda: student.pagerank(web(3, 6), 0.6),
        lambda: student.pagerank(np.array([[0, 3, 1], [1, 0, 0], [1, 1, 0]]), 0.8),
        lambda: gives([5 / 14, 9 / 14], student.pagerank, np.array([[0, 1], [0, 0]]), 0.8),
    ],
    "forward": [
        lambda: student.forward(*hidden(1, 2, 3, 4)),
        lambda: student.forward(*hidden(2, 3, 2, 2)),
        lambda: student.forward(*hidden(3, 3, 4, 5)),
        lambda: finite(student.forward, *hidden(3, 3, 4, 1000)),
    ],
    "metropolis": [
        lambda: shares([0.0, 1.5, 0.5]),
        lambda: shares([1.0, -1.0]),
        lambda: len(walked([0.0, 1.5, 0.5], 1, 40)) == 40,
        lambda: bool(abs(np.diff(walked([0.0, 0.2, 0.1], 1, 300))).max() == 1),
        lambda: follows([0.0, 4.0, 0.0]),
        lambda: follows([2000.0, 2004.0, 2000.0]),
    ],
    "discounted_returns": [
        lambda: student.discounted_returns(values(1, 4), 0.9),
        lambda: student.discounted_returns(values(2, 3), 0.6),
        lambda: student.discounted_returns(np.array([2.0, 1.0]), 0.3),
        lambda: gives([2.3, 1], student.discounted_returns, np.array([2, 1]), 0.3),
        lambda: gives([2, 1], student.discounted_returns, np.array([2.0, 1.0]), 0),
    ],
    "reinforce_gradient": [
        lambda: student.reinforce_gradient(*episode(1, 2, 3, 5), 0.9, 0.4),
        lambda: student.reinforce_gradient(*episode(2, 3, 2, 6), 0.6, -0.7),
        lambda: gradient(0, [2, 0, 1]),
        lambda: gives(gradient(0, [2, 0, 1]), gradient, 900, [2, 0, 1]),
    ],
    "dpo_loss": [
        lambda: student.dpo_loss(*preferences(1, 3), 0.4),
        lambda: student.dpo_loss(*preferences(2, 2), 1.5),
        lambda: student.dpo_loss(*preferences(3, 1), 0.2),
        lambda: gives(
            (900, [[-1, 1]]), student.dpo_loss, np.array([[-901.0, -1]]), -np.ones((1, 2)), 1
        ),
    ],
}
