import numpy as np

from autograder.testing import mistake
from solutions.markov import (
    discounted_returns,
    dpo_loss,
    forward,
    metropolis,
    n_steps,
    pagerank,
    reinforce_gradient,
    stationary,
)

# A mistake takes its exercise's name, so it reaches the solution by another. Each has a
# statement of its own, or an exercise would seem to use those that share its line.
right_steps = n_steps
right_stationary = stationary
right_rank = pagerank
right_forward = forward
right_walk = metropolis
right_returns = discounted_returns
right_gradient = reinforce_gradient
right_loss = dpo_loss

# n_steps


@mistake("n_steps")
def matrix_on_the_left(start, P, n):
    """This multiplies by P on the wrong side. Rows are where a step comes from, so the pmf goes on
    the left."""
    return right_steps(start, P.T, n)


@mistake("n_steps")
def power_of_each_entry(start, P, n):
    """P**n raises each entry on its own; n steps need n matrix products."""
    return start @ P**n


@mistake("n_steps")
def always_one_step(start, P, n):
    """This takes a step even when n is 0, where the answer is `start`."""
    return right_steps(start, P, max(n, 1))


# stationary


@mistake("stationary")
def length_of_one(P):
    """This vector has length 1; a pmf must have a sum of 1."""
    return right_stationary(P) / np.linalg.norm(right_stationary(P))


@mistake("stationary")
def eigenvector_on_the_right(P):
    """This is the uniform pmf, which solves P @ p = p for any chain. The equation is p @ P = p."""
    return np.ones(len(P)) / len(P)


@mistake("stationary")
def waits_to_settle(P):
    """This fails on a chain that goes round a cycle, where repeated steps never settle. Solve the
    equations instead."""
    return np.linalg.matrix_power(P, 1000)[0]


# pagerank


@mistake("pagerank")
def damping_reversed(links, damping):
    """This jumps with probability `damping`, which is the probability of following a link."""
    return right_rank(links, 1 - damping)


@mistake("pagerank")
def links_backwards(links, damping):
    """This follows the links backwards; row i holds those that leave page i."""
    return right_rank(links.T, damping)


@mistake("pagerank")
def stuck_at_a_dead_end(links, damping):
    """This goes wrong at a page without links. From there, the surfer always jumps to any page."""
    return right_rank(links + np.diag(~links.any(axis=1)), damping)


@mistake("pagerank")
def repeats_count_once(links, damping):
    """Several links to one page count as one here; each link is equally likely."""
    return right_rank(links > 0, damping)


# forward


@mistake("forward")
def moves_before_the_first_symbol(start, P, E, symbols):
    """This takes a step before the first symbol, but `start` is already the pmf of the state that
    shows it."""
    return right_forward(start @ P, P, E, symbols)


@mistake("forward")
def moves_after_the_last_symbol(start, P, E, symbols):
    """This belief is about the next state; it should be about the one that showed the last
    symbol."""
    total, belief = right_forward(start, P, E, symbols)
    return total, belief @ P


@mistake("forward")
def steps_backwards(start, P, E, symbols):
    """This multiplies by P on the wrong side; the belief goes on the left."""
    return right_forward(start, P.T, E, symbols)


@mistake("forward")
def rescales_only_at_the_end(start, P, E, symbols):
    """On a long sequence the probabilities round to 0. Divide by their sum at every step, and add
    up the logarithms of those sums."""
    joint = start * E[:, symbols[0]]
    for symbol in symbols[1:]:
        joint = joint @ P * E[:, symbol]
    return np.log(joint.sum()), joint / joint.sum()


# metropolis


@mistake("metropolis")
def ratio_upside_down(log_weights, start, steps, rng):
    """This walk prefers the unlikely states. The ratio is the proposal's weight over the present
    one."""
    return right_walk(-log_weights, start, steps, rng)


@mistake("metropolis")
def start_recorded(log_weights, start, steps, rng):
    """The path has the wrong length. Record one state after every step, whether or not it moved,
    and leave the start out."""
    return np.append(start, right_walk(log_weights, start, steps, rng))


@mistake("metropolis")
def wraps_round(log_weights, start, steps, rng):
    """This walk can jump from one end to the other; a proposal beyond an end is refused."""
    path = [start]
    for move, u in zip(rng.choice([-1, 1], steps), rng.random(steps)):
        other = (path[-1] + move) % len(log_weights)
        path.append(other if np.log(u) < log_weights[other] - log_weights[path[-1]] else path[-1])
    return path[1:]


@mistake("metropolis")
def weights_formed(log_weights, start, steps, rng):
    """This fails when the logarithms are large, since their weights overflow. Subtract the
    logarithms first."""
    return right_walk(np.log(np.exp(log_weights)), start, steps, rng)


# discounted_returns


@mistake("discounted_returns")
def discounted_from_the_start(rewards, gamma):
    """This discounts every reward from step 0; each return measures delay from its own step."""
    return right_returns(rewards, gamma) * gamma ** np.arange(len(rewards))


@mistake("discounted_returns")
def looks_back(rewards, gamma):
    """This adds up the earlier rewards; a return adds up those that are still to come."""
    return right_returns(rewards[::-1], gamma)[::-1]


@mistake("discounted_returns")
def returns_of_integers(rewards, gamma):
    """With integer rewards, the returns lose their fractions. Make the result of floats."""
    return right_returns(rewards, gamma).astype(rewards.dtype)


@mistake("discounted_returns")
def divides_by_the_discount(rewards, gamma):
    """This fails when gamma is 0, as dividing by its powers does. Work backwards from the last
    reward instead."""
    discounts = gamma ** np.arange(len(rewards))
    return np.cumsum((rewards * discounts)[::-1])[::-1] / discounts


# reinforce_gradient


@mistake("reinforce_gradient")
def points_downhill(logits, states, actions, rewards, gamma, baseline):
    """This has the sign of a loss's gradient; a good return should raise its action's logit."""
    return -right_gradient(logits, states, actions, rewards, gamma, baseline)


@mistake("reinforce_gradient")
def reward_for_return(logits, states, actions, rewards, gamma, baseline):
    """Each step is weighted by its own reward; it should be weighted by its return."""
    return right_gradient(logits, states, actions, rewards, 0, baseline)


@mistake("reinforce_gradient")
def last_visit_only(logits, states, actions, rewards, gamma, baseline):
    """Only a state's last visit counts here. Loop over the steps and add each term: `=` replaces,
    and `+=` with an array of indices does not add up repeats."""
    gradient = np.zeros(logits.shape)
    for t, value in enumerate(discounted_returns(rewards, gamma)):
        step = states[t : t + 1], actions[t : t + 1], np.array([value])
        gradient[states[t]] = right_gradient(logits, *step, gamma, baseline)[states[t]]
    return gradient


@mistake("reinforce_gradient")
def softmax_overflows(logits, states, actions, rewards, gamma, baseline):
    """The softmax overflows for large logits; subtract each row's largest first."""
    return right_gradient(np.log(np.exp(logits)), states, actions, rewards, gamma, baseline)


# dpo_loss


@mistake("dpo_loss")
def reference_left_out(policy, reference, beta):
    """This leaves out the reference; a reward measures how far the policy has moved from it."""
    return right_loss(policy, 0 * reference, beta)


@mistake("dpo_loss")
def beta_left_out_of_the_gradient(policy, reference, beta):
    """The gradient lacks a factor of beta, which the chain rule brings out of the margin."""
    loss, gradient = right_loss(policy, reference, beta)
    return loss, gradient / beta


@mistake("dpo_loss")
def gradient_of_the_sum(policy, reference, beta):
    """The loss is a mean, but this is the gradient of the sum; divide it by N."""
    loss, gradient = right_loss(policy, reference, beta)
    return loss, gradient * len(policy)


@mistake("dpo_loss")
def log_of_the_sigmoid(policy, reference, beta):
    """For a very negative margin, the exponential overflows or the sigmoid rounds to 0.
    np.logaddexp gives the loss directly."""
    margins = beta * (policy - reference) @ [1, -1]
    return np.log(1 + np.exp(-margins)).mean(), right_loss(policy, reference, beta)[1]
