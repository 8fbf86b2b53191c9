"""Who attends to whom, why scores are scaled, what rotation does, and a streamed softmax."""

import numpy as np

from autograder.study.pictures import Axes, Student

TEXT = "abracadabra"


def weights(ax: Axes, student: Student) -> None:
    """Each letter finds itself and its earlier copies"""
    n = len(TEXT)
    X = 2.5 * (np.array(list(TEXT))[:, None] == list("abcdr"))
    mask = student.causal_mask(n, n, shape=(n, n)) > 0
    _, P = student.attend(X, X, X, mask, shape=[(n, 5), (n, n)])
    ax.imshow(np.where(mask, P, np.nan), cmap="Blues", vmin=-0.1, vmax=1)
    ax.set_xticks(range(n), TEXT)
    ax.set_yticks(range(n), TEXT)
    ax.set(xlabel="key", ylabel="query")


def scaling(ax: Axes, student: Student) -> None:
    """Without scaling, one key of ten takes nearly all"""
    sizes = 2 ** np.arange(9)
    for power, style, name in [(0, "o-", "divided by √d"), (0.5, "s--", "not divided")]:
        rng, largest = np.random.default_rng(0), []
        for d in sizes:
            Q, K = rng.normal(size=(60, d)) * d**power, rng.normal(size=(10, d))
            _, P = student.attend(Q, K, np.ones((10, 1)), shape=[(60, 1), (60, 10)])
            largest.append(P.max(axis=1).mean())
        ax.semilogx(sizes, largest, style, markersize=3, label=name)
    ax.set(xlabel="entries in a key, d", ylabel="largest weight, on average", ylim=(0, 1))
    ax.legend(loc="upper left")


def distance(ax: Axes, student: Student) -> None:
    """Move the query, and its scores move with it"""
    X = student.rotate(np.ones((60, 32)), np.arange(60), shape=(60, 32))
    for position, style in [(15, "-"), (40, "--")]:
        ax.plot(X @ X[position], style, label=f"query at {position}")
    ax.set(xlabel="position of an equal key", ylabel="dot product", ylim=(7, None))
    ax.legend(loc="lower center", ncols=2)


def streaming(ax: Axes, student: Student) -> None:
    """One key at a time reaches the same output"""
    rng = np.random.default_rng(2)
    scores, V = rng.normal(0, 1.5, 30), rng.normal(size=(30, 1))
    state, outputs = (-np.inf, 0.0, np.zeros(1)), []
    for j in range(30):
        state = student.stream_step(*state, scores[[j]], V[[j]], shape=[(), (), (1,)])
        outputs.append(state[2][0])
    whole, _ = student.attend(np.ones((1, 1)), scores[:, None], V, shape=[(1, 1), (1, 30)])
    ax.plot(range(1, 31), outputs, "o-", markersize=3, label="stream_step")
    ax.axhline(whole[0, 0], color="C1", linestyle="--", label="attend, on all the keys")
    ax.set(xlabel="keys so far", ylabel="output")
    ax.legend(loc="best")


PANELS = [weights, scaling, distance, streaming]
