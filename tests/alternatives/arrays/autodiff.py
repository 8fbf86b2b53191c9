"""Model-written correct answers to the autodiff exercises, with whole-array NumPy."""

from graphlib import TopologicalSorter

import numpy as np

# Each operation's slopes, given its result and its operands.
_SLOPES = {
    np.add: lambda out, a, b: (1, 1),
    np.subtract: lambda out, a, b: (1, -1),
    np.multiply: lambda out, a, b: (b, a),
    np.divide: lambda out, a, b: (1 / b, -out / b),
    np.negative: lambda out, a: (-1,),
    np.power: lambda out, a, b: (b * a ** (b - 1), 0),
    np.exp: lambda out, a: (out,),
    np.log: lambda out, a: (1 / a,),
    np.tanh: lambda out, a: ((1 - out) * (1 + out),),
    np.maximum: lambda out, a, b: (np.heaviside(a - b, 0.5), np.heaviside(b - a, 0.5)),
}


def _apply(operation, *operands):
    nodes = [node if isinstance(node, Value) else Value(node) for node in operands]
    return Value(operation(*(node.data for node in nodes)), operation=operation, operands=nodes)


class Value:
    __slots__ = ("_operands", "_operation", "data", "grad")

    def __init__(self, data, *, operation=None, operands=()):
        self.data, self.grad = float(data), 0.0
        self._operation, self._operands = operation, operands

    def __add__(self, other):
        return _apply(np.add, self, other)

    __radd__ = __add__

    def __sub__(self, other):
        return _apply(np.subtract, self, other)

    def __rsub__(self, other):
        return _apply(np.subtract, other, self)

    def __mul__(self, other):
        return _apply(np.multiply, self, other)

    __rmul__ = __mul__

    def __truediv__(self, other):
        return _apply(np.divide, self, other)

    def __rtruediv__(self, other):
        return _apply(np.divide, other, self)

    def __neg__(self):
        return _apply(np.negative, self)

    def __pow__(self, exponent):
        return _apply(np.power, self, exponent)

    def exp(self):
        return _apply(np.exp, self)

    def log(self):
        return _apply(np.log, self)

    def tanh(self):
        return _apply(np.tanh, self)

    def relu(self):
        return _apply(np.maximum, self, 0)

    def backward(self):
        graph, stack = {}, [self]
        while stack:
            node = stack.pop()
            if node not in graph:
                graph[node] = node._operands
                stack.extend(node._operands)
        self.grad = 1.0
        for node in reversed(list(TopologicalSorter(graph).static_order())):
            if node._operands:
                slopes = _SLOPES[node._operation](node.data, *(v.data for v in node._operands))
                for operand, slope in zip(node._operands, slopes, strict=True):
                    operand.grad += float(slope * node.grad)
