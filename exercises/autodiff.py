"""Automatic differentiation: numbers that remember how they were made.

The three exercises build one class. Do them in this order:

1. Value.arithmetic: the operators. Each returns a new Value with the right `data`.
2. Value.functions: exp, log, tanh and relu, in the same way.
3. Value.backward: the derivatives.

The first two are judged on `data` alone, and neither needs the other. For the third, go back
and make every operation record its inputs, as the constructor describes.

Rules for every exercise here:

- The tests use only Value(number), `data`, `grad`, the operators and the methods below, so you may
  change the constructor and add anything that you like.
- A plain number is a Python int or float. `data` and `grad` may also be NumPy scalars.
- No operation changes the `data` of its operands.
- An answer passes within 1e-6 * max(1, |expected|). Warnings cost nothing.
- Do not use the statistics module, SciPy or scikit-learn.
"""

# Read the lesson first: docs/lessons/autodiff.md

import math
from collections.abc import Sequence

import numpy as np  # noqa: F401


class Value:
    """A number, `data`, and the derivative of some result with respect to it, `grad`."""

    def __init__(self, data: float, inputs: "Sequence[tuple[Value, float]]" = ()) -> None:
        """Hold a number, with a `grad` of 0.

        `inputs` is there for `backward`. It lists a pair (operand, slope) for each Value that
        this one was made from, where slope is the derivative of this Value with respect to that
        operand. For instance, twice a Value v would be Value(2 * v.data, [(v, 2)]).
        """
        self.data = float(data)
        self.grad = 0.0
        self.inputs = inputs

    def __repr__(self) -> str:
        return f"Value(data={self.data}, grad={self.grad})"

    # Value.arithmetic

    def __add__(self, other: "Value | float") -> "Value":
        """Return self + other as a new Value. `other` is a Value or a plain number.

        >>> (Value(2) + Value(3)).data, (Value(2) + 0.5).data
        (5.0, 2.5)
        """
        # TODO
        raise NotImplementedError

    def __radd__(self, other: float) -> "Value":
        """Return other + self. Python calls this when the plain number is on the left.

        >>> (1 + Value(2)).data
        3.0
        """
        # TODO
        raise NotImplementedError

    def __sub__(self, other: "Value | float") -> "Value":
        """Return self - other, for a Value or a plain number.

        >>> (Value(5) - 3).data
        2.0
        """
        # TODO
        raise NotImplementedError

    def __rsub__(self, other: float) -> "Value":
        """Return other - self, for a plain number on the left.

        >>> (3 - Value(5)).data
        -2.0
        """
        # TODO
        raise NotImplementedError

    def __mul__(self, other: "Value | float") -> "Value":
        """Return self * other, for a Value or a plain number.

        >>> (Value(2) * Value(3)).data
        6.0
        """
        # TODO
        raise NotImplementedError

    def __rmul__(self, other: float) -> "Value":
        """Return other * self, for a plain number on the left.

        >>> (4 * Value(3)).data
        12.0
        """
        # TODO
        raise NotImplementedError

    def __truediv__(self, other: "Value | float") -> "Value":
        """Return self / other, for a Value or a plain number that is not 0.

        >>> (Value(3) / 2).data
        1.5
        """
        # TODO
        raise NotImplementedError

    def __rtruediv__(self, other: float) -> "Value":
        """Return other / self, for a plain number on the left. self is not 0.

        >>> (3 / Value(4)).data
        0.75
        """
        # TODO
        raise NotImplementedError

    def __neg__(self) -> "Value":
        """Return -self.

        >>> (-Value(2)).data
        -2.0
        """
        # TODO
        raise NotImplementedError

    def __pow__(self, exponent: float) -> "Value":
        """Return self ** exponent. The exponent is a plain number, never a Value.

        It may be negative, zero or a fraction. A negative base comes only with a whole
        exponent, and a base of 0 only with a whole exponent of 1 or more.

        >>> (Value(-2) ** 3).data, (Value(4) ** -0.5).data
        (-8.0, 0.5)
        """
        # TODO
        raise NotImplementedError

    # Value.functions

    def exp(self) -> "Value":
        """Return e to the power of self, as a new Value. self is between -100 and 100.

        >>> round(Value(1).exp().data, 4)
        2.7183
        """
        # TODO
        raise NotImplementedError

    def log(self) -> "Value":
        """Return the natural logarithm of self, which is positive but may be tiny.

        >>> round(Value(10).log().data, 4)
        2.3026
        """
        # TODO
        raise NotImplementedError

    def tanh(self) -> "Value":
        """Return the hyperbolic tangent of self. It must be right out to -1000 and 1000.

        >>> round(Value(0.5).tanh().data, 4), Value(1000).tanh().data
        (0.4621, 1.0)
        """
        # TODO
        raise NotImplementedError

    def relu(self) -> "Value":
        """Return a new Value that equals self if that is positive, and 0 otherwise.

        >>> Value(2).relu().data, Value(-2).relu().data
        (2.0, 0.0)
        """
        # TODO
        raise NotImplementedError

    # Value.backward

    def backward(self) -> None:
        """Set the `grad` of every Value that went into self to the derivative of self by it.

        That includes the results along the way, and self, whose `grad` becomes 1. Any other
        Value keeps its `grad` of 0, and no `data` changes.

        It must be right for every operation above, for a Value that is used several times, and
        for a chain of 200 operations. It is called only once, on freshly made Values. The slope
        of relu at exactly 0 is not tested.

        >>> x, y = Value(3), Value(4)
        >>> (x * y + x).backward()
        >>> x.grad, y.grad
        (5.0, 3.0)
        """
        # TODO
        raise NotImplementedError
