"""Tests of Value are small programs of one operation a step: "x = Value(2); z = x * 3"."""

import numpy as np

from autograder.testing import expect, require, student

PLAIN = (int, float, complex, np.generic, np.ndarray, tuple, list, type(None))


def run(program, code=student):
    """Return each name's Value after the program has run."""
    names = {}
    for step in program.split("; "):
        name, expression = step.split(" = ")
        names[name] = eval(expression, {"Value": code.Value}, names)
        require(not isinstance(names[name], PLAIN), "a Value")
    return names


def check_data(program, **wanted):
    names = run(program)
    for name, data in wanted.items():
        expect(names[name].data, data)


def check_grads(program, **wanted):
    """The program's result is called z."""
    names = run(program)
    names["z"].backward()
    for name, grad in wanted.items():
        expect(names[name].grad, grad)
