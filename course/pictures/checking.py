"""The inputs that your checks try, and the smallest faults that they notice."""

from functools import partial

import numpy as np

from autograder.study.pictures import Axes, Student

VERDICTS = {"yticks": [0, 1], "yticklabels": ["rejects", "accepts"], "ylim": (-0.3, 1.3)}


def residuals(ax: Axes, student: Student) -> None:
    """Where your check of the Huber loss looks"""
    tried: list[float] = []

    def huber(r: np.ndarray, delta: float) -> np.ndarray:
        tried.extend(np.divide(r, delta))
        return np.where(np.abs(r) < delta, np.square(r) / 2, delta * (np.abs(r) - delta / 2))

    student.check_huber(huber)
    seen = np.array(tried)
    span = np.linspace(-1, 1, 201) * np.abs(seen).max(initial=2)
    ax.plot(span, huber(span, 1), color="0.6")
    ax.axvspan(-1, 1, color="0.92", label="the curved part")
    ax.scatter(seen, huber(seen, 1), zorder=3, label="your inputs")
    ax.set(xlabel="r / delta", ylabel="loss / delta²")
    ax.legend(loc="upper center")


def entries(ax: Axes, student: Student) -> None:
    """Where your check of softplus looks"""
    tried: list[float] = []

    def softplus(z: np.ndarray) -> np.ndarray:
        tried.extend(z)
        return np.logaddexp(z, 0)

    student.check_softplus(softplus)
    ax.axvspan(-1000, -709, color="#fde0c5", label="an exponential overflows")
    ax.axvspan(709, 1000, color="#fde0c5")
    ax.scatter(tried, np.logaddexp(tried, 0), s=12, zorder=3, label="your inputs")
    ax.set_xscale("symlog")
    ax.set_yscale("symlog")
    ax.set(xlabel="z", ylabel="softplus", xticks=[-1000, -10, 0, 10, 1000], ylim=(-0.3, 3000))
    ax.legend(loc="upper left")


def tolerance(ax: Axes, student: Student) -> None:
    """A gradient that is slightly too large"""

    def slopes(error: float, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        across = v - np.multiply(u, np.dot(u, v) / np.dot(u, u))
        return (1 + error) * across / np.linalg.norm(u) / np.linalg.norm(v)

    errors = np.logspace(-12, -1, 23)
    ax.semilogx(errors, [student.check_cosine(partial(slopes, e)) for e in errors], "o-")
    ax.axvspan(1e-12, 1e-9, color="#d6e7f5", label="rounding")
    ax.axvspan(1e-2, 1e-1, color="#fde0c5", label="a fault")
    ax.set(xlabel="relative error", **VERDICTS)
    ax.legend(loc="center left")


def power(ax: Axes, student: Student) -> None:
    """A sampler whose radius is a power of u"""

    def points(exponent: float, n: int, rng: np.random.Generator) -> np.ndarray:
        radius, angle = rng.random((n, 1)) ** exponent, rng.uniform(0, 2 * np.pi, (n, 1))
        return radius * np.hstack([np.cos(angle), np.sin(angle)])

    exponents = np.linspace(0.3, 0.7, 21)
    ax.plot(exponents, [student.check_disc(partial(points, p)) for p in exponents], "o-")
    ax.axvline(0.5, color="0.6", linestyle="--", label="uniform")
    ax.set(xlabel="exponent", **VERDICTS)
    ax.legend(loc="center right")


PANELS = [residuals, entries, tolerance, power]
