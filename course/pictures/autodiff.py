"""Curves computed by Values, and slopes computed by backward."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.study.pictures import Axes, Student

X = np.linspace(-2.2, 2.2, 120)


def _wells(x: Any) -> Any:
    return x**4 / 4 - x * x + x / 3


def _trace(student: Student, f: Callable[[Any], Any], at: float, slope: bool = False) -> float:
    x = student.Value(float(at), shape=None)
    y = f(x)
    if not slope:
        return float(y.data)
    y.backward()
    return float(x.grad)


def arithmetic(ax: Axes, student: Student) -> None:
    """Arithmetic: x⁴/4 − x² + x/3"""
    ax.plot(X, [_trace(student, _wells, x) for x in X])
    ax.set(xlabel="x", ylabel="data")


def functions(ax: Axes, student: Student) -> None:
    """Functions"""
    ax.plot(X, [_trace(student, lambda v: v.tanh(), x) for x in X], label="tanh")
    ax.plot(X, [_trace(student, lambda v: v.relu(), x) for x in X], "--", label="relu")
    ax.plot(X, [_trace(student, lambda v: v.exp(), x) for x in X], ":", label="exp")
    ax.plot(X[62:], [_trace(student, lambda v: v.log(), x) for x in X[62:]], "-.", label="log")
    ax.set(xlabel="x", ylabel="data", ylim=(-2, 3))
    ax.legend(loc="upper left")


def tangents(ax: Axes, student: Student) -> None:
    """backward finds the tangent at any point"""
    ax.plot(X, [_trace(student, _wells, x) for x in X], color="0.6")
    for x in (-1.5, -0.6, 0.7, 1.9):
        height, slope = _trace(student, _wells, x), _trace(student, _wells, x, slope=True)
        run = np.array([-0.45, 0, 0.45]) / np.hypot(1, slope / 1.5)
        ax.plot(x + run, height + slope * run, "o-", markevery=[1], label=f"grad {slope:.2f}")
    ax.set(xlabel="x", ylabel="data")
    ax.legend(ncols=2, loc="upper center")


def slopes(ax: Axes, student: Student) -> None:
    """The slopes of the functions, from backward"""
    ax.plot(X, [_trace(student, lambda v: v.tanh(), x, True) for x in X], label="tanh")
    ax.plot(X, [_trace(student, lambda v: v.relu(), x, True) for x in X], "--", label="relu")
    ax.plot(X, [_trace(student, lambda v: v.exp(), x, True) for x in X], ":", label="exp")
    ax.plot(
        X[62:], [_trace(student, lambda v: v.log(), x, True) for x in X[62:]], "-.", label="log"
    )
    ax.set(xlabel="x", ylabel="grad", ylim=(-0.2, 3))
    ax.legend(loc="upper left")


PANELS = [arithmetic, functions, tangents, slopes]
