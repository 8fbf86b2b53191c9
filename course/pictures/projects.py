"""What the two models make of rows that they were not given."""

from pathlib import Path

import numpy as np

from autograder.study.pictures import Axes, Student

ROOT = Path(__file__).parents[2]
SPECIES = ["Adélie", "Chinstrap", "Gentoo"]


def _split(name: str) -> tuple[np.ndarray, ...]:
    """(X, y, new X, new y), where every fourth row is new."""
    table = np.loadtxt(ROOT / name, delimiter=",", skiprows=1)
    X, y, new = table[:, :-1], table[:, -1].astype(int), np.arange(len(table)) % 4 == 3
    return X[~new], y[~new], X[new], y[new]


def penguins(ax: Axes, student: Student) -> None:
    """New penguins, in two of their four features"""
    X, y, new_X, new_y = _split("data/penguins.csv")
    W, b = student.fit_penguins(X, y, np.random.default_rng(0), shape=[(4, 3), (3,)])
    wrong = (new_X @ W + b).argmax(axis=1) != new_y
    for label, (name, marker) in enumerate(zip(SPECIES, "os^")):
        ax.scatter(*new_X[new_y == label, :2].T, s=20, marker=marker, label=name)
    verdict = f"{wrong.sum()} of {len(wrong)} wrong"
    ax.scatter(*new_X[wrong, :2].T, s=130, facecolors="none", edgecolors="black", label=verdict)
    ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)", ylim=(11, 22))
    ax.legend(loc="lower left", ncols=2)


def digits(ax: Axes, student: Student) -> None:
    """New digits, with the misread ones first"""
    X, y, new_X, new_y = _split("data/digits.csv")
    signals = new_X
    for number, (W, b) in enumerate(student.fit_digits(X, y, np.random.default_rng(0), shape=None)):
        signals = np.dot(signals.clip(min=0) if number else signals, W) + b
    guesses = signals.argmax(axis=1)
    for place, row in enumerate(np.argsort(guesses == new_y, kind="stable")[:20]):
        left, top = 14 * (place % 5), -13 * (place // 5)
        edges = (left, left + 8, top - 8, top)
        ax.imshow(new_X[row].reshape(8, 8), cmap="Greys", vmin=-2, vmax=16, extent=edges)
        right = guesses[row] == new_y[row]
        words = f"{guesses[row]}" if right else f"{guesses[row]}, not {new_y[row]}"
        ax.text(left + 4, top - 8.4, words, ha="center", va="top", color="black" if right else "C3")
    ax.text(32, -55, f"{np.sum(guesses != new_y)} of {len(new_y)} wrong", ha="center", va="center")
    ax.set(xlim=(-2, 66), ylim=(-57, 1))
    ax.set_axis_off()


PANELS = [penguins, digits]
