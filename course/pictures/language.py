"""Pairs of letters, ways of choosing, merged tokens, and what two models write."""

import textwrap
from pathlib import Path

import numpy as np

from autograder.study.pictures import Axes, Student

ALPHABET, CONTEXT = " abcdefghijklmnopqrstuvwxyz,.", 16
SIZE = len(ALPHABET)
_book = (
    (Path(__file__).parents[2] / "data/alice.txt").read_text(encoding="utf-8").replace("\n", " ")
)
BOOK = np.array([ALPHABET.index(letter) for letter in _book])


def pairs(ax: Axes, student: Student) -> None:
    """Which letter follows which in Alice"""
    ax.imshow(student.fit_bigram(BOOK, SIZE, 1, shape=(SIZE, SIZE)) ** 0.5, cmap="Blues")
    ax.set_xticks(range(SIZE), ALPHABET.replace(" ", "_"), size=7)
    ax.set_yticks(range(SIZE), ALPHABET.replace(" ", "_"), size=7)
    ax.tick_params(length=0)
    ax.set(xlabel="next letter", ylabel="letter")


def choosing(ax: Axes, student: Student) -> None:
    """The same logits at three settings"""
    logits = np.array([2.0, 1.6, 1.0, 0.5, 0.0, -0.5])
    for shift, temperature, top_p in [(-0.27, 1, 1), (0, 0.5, 1), (0.27, 1, 0.8)]:
        pmf = student.next_token_pmf(logits, temperature, top_p, shape=(6,))
        ax.bar(np.arange(6) + shift, pmf, 0.25, label=f"temperature {temperature}, top-p {top_p}")
    ax.set(xlabel="token", ylabel="probability")
    ax.legend(loc="upper right")


def merging(ax: Axes, student: Student) -> None:
    """Each merge shortens the text"""
    tokens, names, lengths = BOOK[:3000], list(ALPHABET.replace(" ", "_")), [3000]
    for step in range(1, 11):
        tokens, (a, b) = student.merge_pair(np.array(tokens, dtype=int), len(names), shape=None)
        names.append(names[int(a)] + names[int(b)])
        lengths.append(len(tokens))
        ax.annotate(names[-1], (step, lengths[-1]), (3, 4), textcoords="offset points")
    ax.plot(lengths, "o-", markersize=3)
    ax.set(xlabel="merges", ylabel="tokens", xlim=(-0.5, 11.5))


def writing(ax: Axes, student: Student) -> None:
    """What your models write, from half the book"""
    rng, text = np.random.default_rng(0), BOOK[: len(BOOK) // 2]
    table = np.log(student.fit_bigram(text, SIZE, 1, shape=(SIZE, SIZE)))
    params, heads = student.train_transformer(text, SIZE, rng, shape=None)

    def transformer(so_far: np.ndarray) -> np.ndarray:
        window = np.array(so_far[-CONTEXT:], dtype=int)
        return student.transformer_logits(window, params, heads, shape=(len(window), SIZE))[-1]

    writers = {"bigram": lambda so_far: table[int(so_far[-1])], "transformer": transformer}
    for top, (name, model) in zip([0.95, 0.47], writers.items()):
        tokens = student.generate(model, BOOK[:10], 200, 0.7, 0.9, rng, shape=(210,))
        words = textwrap.fill("".join(ALPHABET[int(token)] for token in tokens), 48)
        ax.plot([0, 1], [top - 0.07] * 2, color="0.8")
        ax.text(0, top, name, va="top", weight="bold")
        ax.text(0, top - 0.1, words, va="top", family="monospace")
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_axis_off()


PANELS = [pairs, choosing, merging, writing]
