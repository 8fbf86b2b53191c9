"""One fault in Value spoils all that is built on it, so each probe reports only the first.

The checks go from the plainest use to the most demanding.
"""

import math

from autograder.testing import close, student
from tests.support.autodiff import PLAIN, run

WITH_VALUES = ["x + y", "x * y", "-x", "x ** 2", "x ** -1", "x - y", "x / y"]
NUMBER_ON_RIGHT = ["x + 3", "x * 3", "x - 3", "x / 3"]
NUMBER_ON_LEFT = ["3 + x", "3 * x", "3 - x", "3 / x"]


def arithmetic():
    for operation in [*WITH_VALUES, *NUMBER_ON_RIGHT, *NUMBER_ON_LEFT, "x ** 0.5"]:
        x, y = student.Value(7.5), student.Value(2.0)
        try:
            z = eval(operation, {"x": x, "y": y})
        except AttributeError:
            if operation in NUMBER_ON_RIGHT:
                return "needs a Value on the right"
            raise
        if isinstance(z, int | float):
            return "gives a plain number"
        if not close((x.data, y.data), (7.5, 2.0)):
            return "changes an operand"
        if not close(z.data, eval(operation, {"x": 7.5, "y": 2.0})):
            return operation, z.data
    return "right"


def functions():
    ordinary = [("exp", 1.5), ("log", 6.5), ("tanh", 0.75), ("relu", 2.5), ("relu", -2.5)]
    for name, a in [*ordinary, ("log", 1e-20), ("tanh", 900.0), ("tanh", -900.0)]:
        try:
            z = getattr(student.Value(a), name)()
        except OverflowError:
            return name, "overflows"
        if isinstance(z, PLAIN):
            return "gives None" if z is None else "gives a plain number"
        if name == "tanh" and math.isnan(z.data):
            return name, "overflows"
        if not close(z.data, max(a, 0) if name == "relu" else getattr(math, name)(a)):
            return (name, a, z.data) if (name, a) in ordinary else (name, "is wrong far out")
    return "right"


def grads(steps, x=2.0):
    """The grads of x and of y, which is 5, after these steps."""
    names = run(f"x = Value({x}); y = Value(5.0); {steps}")
    names["z"].backward()
    return names["x"].grad, names["y"].grad


def graph_fault():
    """What goes wrong with sums and products alone."""
    if not close(got := grads("z = x + y"), (1, 1)):
        return "a sum", got
    if not close(grads("z = x * y"), (5, 2)):
        return "a product"
    if not close(got := grads("u = x + y; c = Value(3.0); z = u + c"), (1, 1)):
        return "two steps", got
    for sign, slopes in [("+", (1, 1)), ("*", (5, 2))]:
        got = grads(f"u = x {sign} y; c = Value(3.0); z = u * c")
        if not close(got, (3 * slopes[0], 3 * slopes[1])):
            return "bare slopes" if close(got, slopes) else ("the chain rule", got)
    for steps, wanted in [("z = x + x", 2), ("z = x * x", 4), ("u = x * y; z = u + x", 6)]:
        if not close(got := grads(steps)[0], wanted):
            return "loses a use" if got < wanted else "repeats a use"
    for last in ("u + w", "w + u"):
        if not close(got := grads(f"u = x * y; v = u * y; w = v * y; z = {last}")[0], 130):
            return "shared: too little" if got < 130 else "shared: too much"
    return None


# (name, operation, x, its slope for x, its slope for y)
SLOPES = [
    ("negation", "-x", 2.0, -1, 0),
    ("power", "x ** 3", 2.0, 12, 0),
    ("power", "x ** -0.5", 4.0, -0.0625, 0),
    ("difference", "x - y", 2.0, 1, -1),
    ("quotient", "x / y", 2.0, 0.2, -0.08),
    ("exp", "x.exp()", 2.0, math.exp(2), 0),
    ("log", "x.log()", 2.0, 0.5, 0),
    ("tanh", "x.tanh()", 0.5, 1 / math.cosh(0.5) ** 2, 0),
    ("relu", "x.relu()", 2.0, 1, 0),
    ("relu", "x.relu()", -2.0, 0, 0),
    ("sum", "4 + x", 2.0, 1, 0),
    ("product", "4 * x", 2.0, 4, 0),
    ("difference", "4 - x", 2.0, -1, 0),
    ("quotient", "4 / x", 2.0, -1, 0),
]


def slope_fault():
    for name, operation, x, for_x, for_y in SLOPES:
        got = grads(f"u = {operation}; c = Value(3.0); z = u * c", x)
        if not close(got, (3 * for_x, 3 * for_y)):
            return "a number on the left" if operation[0] == "4" and got[0] == 0 else name
    for _, operation, x, for_x, for_y in SLOPES:
        got = grads(f"u = {operation}; v = u + x; z = v + y", x)
        if not close(got, (for_x + 1, for_y + 1)):
            return "loses a use"
    return None


PROBES = {
    "Value.arithmetic": [arithmetic],
    "Value.functions": [functions],
    "Value.backward": [lambda: graph_fault() or slope_fault() or "right"],
}
