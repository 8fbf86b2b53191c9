"""Model-written correct answers to the markov exercises, with plain loops."""

import math

import numpy as np


def n_steps(start, P, n):
    pmf, columns = start.tolist(), P.T.tolist()
    for _ in range(n):
        pmf = [sum(a * b for a, b in zip(pmf, column)) for column in columns]
    return pmf


def stationary(P):
    # A chain that rests half the time has the same answer, and cannot cycle.
    M = (P + np.eye(len(P))) / 2
    for _ in range(50):
        M = M @ M
        M /= M.sum(axis=1)[:, None]
    return M[0]


def pagerank(links, damping):
    size = len(links)
    moves = np.array([row / sum(row) if sum(row) else [1 / size] * size for row in links])
    rank, change = np.full(size, 1 / size), 1
    while change > 1e-9:
        new = (1 - damping) / size + damping * rank @ moves
        rank, change = new, max(abs(new - rank))
    return rank


def forward(start, P, E, symbols):
    belief, logs = start, []
    for t, symbol in enumerate(symbols):
        joint = [p * E[i, symbol] for i, p in enumerate(n_steps(belief, P, min(t, 1)))]
        logs.append(math.log(sum(joint)))
        belief = np.array(joint) / sum(joint)
    return [sum(logs), belief]


def metropolis(log_weights, start, steps, rng):
    path = []
    while len(path) < steps:
        proposal = start + 1 if rng.random() < 0.5 else start - 1
        if proposal in range(len(log_weights)):
            rise = log_weights[proposal] - log_weights[start]
            if rise >= 0 or rng.random() < math.exp(rise):
                start = proposal
        path.append(start)
    return path


def discounted_returns(rewards, gamma):
    rewards = rewards.tolist()
    return [sum(r * gamma**k for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]


def reinforce_gradient(logits, states, actions, rewards, gamma, baseline):
    gradient = [[0] * len(row) for row in logits]
    for state, action, value in zip(states, actions, discounted_returns(rewards, gamma)):
        weights = [math.exp(z - max(logits[state])) for z in logits[state]]
        for a, weight in enumerate(weights):
            gradient[state][a] += (value - baseline) * (int(a == action) - weight / sum(weights))
    return gradient


def dpo_loss(policy, reference, beta):
    loss, gradient = 0, []
    for (won, lost), (won_before, lost_before) in zip(policy, reference):
        margin = beta * (won - won_before) - beta * (lost - lost_before)
        loss += max(-margin, 0) + math.log1p(math.exp(-abs(margin)))
        slope = beta * (1 - math.tanh(margin / 2)) / 2 / len(policy)
        gradient.append([-slope, slope])
    return loss / len(policy), gradient
