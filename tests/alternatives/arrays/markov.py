"""Model-written correct answers to the markov exercises, with whole arrays."""

import numpy as np


def n_steps(start, P, n):
    return np.linalg.matrix_power(P.T, n).dot(start)


def stationary(P):
    values, vectors = np.linalg.eig(P.T)
    vector = vectors[:, abs(values - 1).argmin()]
    return (vector / vector.sum()).real


def pagerank(links, damping):
    follow = links / np.maximum(links.sum(1), 1)[:, None]
    visits = np.linalg.solve(np.eye(len(links)) - damping * follow.T, np.ones(len(links)))
    return visits / visits.sum()


def forward(start, P, E, symbols):
    moves, shows = np.log(P), np.log(E.T[symbols])
    logs = np.log(start) + shows[0]
    for row in shows[1:]:
        logs = np.logaddexp.reduce(logs[:, None] + moves) + row
    total = np.logaddexp.reduce(logs)
    return total, np.exp(logs - total)


def metropolis(log_weights, start, steps, rng):
    padded = np.concatenate([[-np.inf], log_weights, [-np.inf]])
    left, right = (
        np.exp(np.minimum(side - log_weights, 0)) / 2 for side in (padded[:-2], padded[2:])
    )
    path, state = np.zeros(steps), start
    for t, u in enumerate(rng.random(steps)):
        path[t] = state = state - int(u < left[state]) + int(u >= 1 - right[state])
    return path


def discounted_returns(rewards, gamma):
    return np.convolve(rewards, gamma ** np.arange(rewards.size)[::-1])[rewards.size - 1 :]


def reinforce_gradient(logits, states, actions, rewards, gamma, baseline):
    policy = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
    scores = np.eye(logits.shape[1])[actions] - policy[states]
    return np.eye(len(logits))[states].T * (discounted_returns(rewards, gamma) - baseline) @ scores


def dpo_loss(policy, reference, beta):
    rewards = beta * (policy - reference)
    logs = rewards - np.logaddexp(*rewards.T)[:, None]
    return -logs[:, 0].mean(), beta * (np.exp(logs) - [1, 0]) / len(policy)
