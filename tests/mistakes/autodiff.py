import math

from autograder.testing import mistake
from solutions.autodiff import Value, _inputs_first


def _data(operand):
    return getattr(operand, "data", operand)


def _with_data(result, data):
    """Spoil only the number, so that the slopes, which belong to `backward`, stay right."""
    result.data = float(data)
    return result


def _with_slopes(result, *slopes):
    result.inputs = [(operand, slope) for (operand, _), slope in zip(result.inputs, slopes)]
    return result


@mistake("Value.arithmetic")
class ReflectedSubtraction(Value):
    """A number minus a Value comes out the wrong way round; there, self is the right operand."""

    def __rsub__(self, other):
        return self - other


@mistake("Value.arithmetic")
class ReflectedDivision(Value):
    """A number divided by a Value comes out upside down; there, self is the divisor."""

    def __rtruediv__(self, other):
        return self / other


@mistake("Value.arithmetic")
class OperandsMustBeValues(Value):
    """This fails when the right operand is a plain number, which has no data attribute."""

    def __add__(self, other):
        return type(self)(self.data + other.data, [(self, 1), (other, 1)])


@mistake("Value.arithmetic")
class FloorDivision(Value):
    """Division rounds down to a whole number; it should keep the fraction."""

    def __truediv__(self, other):
        return _with_data(super().__truediv__(other), self.data // _data(other))


@mistake("Value.arithmetic")
class ReturnsPlainNumber(Value):
    """An operator returns a plain number; each must return a Value, so that more can follow."""

    def __mul__(self, other):
        return self.data * _data(other)


@mistake("Value.arithmetic")
class NegatesInPlace(Value):
    """An operator changes its own operand; leave that alone and return a new Value."""

    def __neg__(self):
        self.data = -self.data
        return self


@mistake("Value.arithmetic")
class WholePowersOnly(Value):
    """Powers are right only for whole exponents; an exponent may be a fraction."""

    def __pow__(self, exponent):
        return super().__pow__(int(exponent))


@mistake("Value.functions")
class DecimalLogarithm(Value):
    """This takes logarithms to base 10; log is the natural logarithm."""

    def log(self):
        return type(self)(math.log10(self.data))


@mistake("Value.functions")
class BinaryLogarithm(Value):
    """This takes logarithms to base 2; log is the natural logarithm."""

    def log(self):
        return type(self)(math.log2(self.data))


@mistake("Value.functions")
class PaddedLogarithm(Value):
    """The logarithm is wrong for tiny numbers; do not pad or clip its argument."""

    def log(self):
        return _with_data(super().log(), math.log(self.data + 1e-12))


@mistake("Value.functions")
class TanhOverflows(Value):
    """tanh breaks down far from 0, where its exponentials overflow; the library's tanh does not."""

    def tanh(self):
        power = math.exp(2 * self.data)
        return _with_slopes(super().tanh(), 4 * power / (power + 1) ** 2)


@mistake("Value.functions")
class TanhOfHalf(Value):
    """This is tanh of half the number; written with a single exponential, tanh needs that of 2x."""

    def tanh(self):
        return type(self)(math.tanh(self.data / 2))


@mistake("Value.functions")
class ReluIsStep(Value):
    """relu gives 1 for positive numbers, which is its slope; it should give the number itself."""

    def relu(self):
        return _with_data(super().relu(), self.data > 0)


@mistake("Value.functions")
class ReluIsAbs(Value):
    """relu turns negative numbers positive; it should turn them into 0."""

    def relu(self):
        return _with_data(super().relu(), abs(self.data))


@mistake("Value.functions")
class ReluReturnsPlainNumber(Value):
    """A function returns a plain number; it must always return a Value, so more can follow."""

    def relu(self):
        return super().relu() if self.data > 0 else 0


@mistake("Value.backward")
class OverwritesGrad(Value):
    """A Value that is used several times keeps only one contribution; add them all up."""

    def backward(self):
        self.grad = 1.0
        for value in reversed(_inputs_first(self)):
            for operand, slope in value.inputs:
                operand.grad = slope * value.grad


@mistake("Value.backward")
class NeverSeeded(Value):
    """Every grad stays 0; start from the result, whose derivative by itself is 1."""

    def backward(self):
        for value in reversed(_inputs_first(self)):
            for operand, slope in value.inputs:
                operand.grad += slope * value.grad


@mistake("Value.backward")
class InputsFirst(Value):
    """The derivative gets only one step back from the result; go from the result to the inputs."""

    def backward(self):
        self.grad = 1.0
        for value in _inputs_first(self):
            for operand, slope in value.inputs:
                operand.grad += slope * value.grad


@mistake("Value.backward")
class NoChainRule(Value):
    """Operands receive the bare slope; multiply it by the grad of the Value that they went into."""

    def backward(self):
        self.grad = 1.0
        for value in _inputs_first(self):
            for operand, slope in value.inputs:
                operand.grad += slope


@mistake("Value.backward")
class PassesOnAtEveryVisit(Value):
    """A shared intermediate result is counted too often; pass its grad on once, when complete."""

    def backward(self):
        def visit(value):
            for operand, slope in value.inputs:
                operand.grad += slope * value.grad
            for operand, _ in value.inputs:
                visit(operand)

        self.grad = 1.0
        visit(self)


@mistake("Value.backward")
class PassesOnTooSoon(Value):
    """A shared intermediate result passes its grad on too soon; all its users must come first."""

    def backward(self):
        self.grad = 1.0
        queue = [self]
        for value in queue:
            for operand, slope in value.inputs:
                operand.grad += slope * value.grad
                if operand not in queue:
                    queue.append(operand)


@mistake("Value.backward")
class ProductSlopesSwapped(Value):
    """The slopes of a product are wrong; the slope for each factor is the other factor."""

    def __mul__(self, other):
        return _with_slopes(super().__mul__(other), self.data, _data(other))


@mistake("Value.backward")
class NegationSlope(Value):
    """Negation passes on the wrong grad; its slope is -1."""

    def __neg__(self):
        return _with_slopes(super().__neg__(), 1)


@mistake("Value.backward")
class NumberOnLeftCutsTheGraph(Value):
    """With a plain number on the left, the Value gets no grad; record it as an input."""

    def __rmul__(self, other):
        return type(self)(other * self.data)


@mistake("Value.backward")
class SubtrahendSlope(Value):
    """A difference passes on the wrong grad; its slopes are 1 on the left and -1 on the right."""

    def __sub__(self, other):
        return _with_slopes(super().__sub__(other), 1, 1)


@mistake("Value.backward")
class DivisorSlope(Value):
    """A quotient passes on the wrong grad; for the divisor, differentiate its power of -1."""

    def __truediv__(self, other):
        divisor = _data(other)
        return _with_slopes(super().__truediv__(other), 1 / divisor, self.data / divisor**2)


@mistake("Value.backward")
class PowerSlope(Value):
    """A power passes on the wrong grad; its slope is the exponent times the next lower power."""

    def __pow__(self, exponent):
        return _with_slopes(super().__pow__(exponent), exponent * self.data**exponent)


@mistake("Value.backward")
class ExpSlope(Value):
    """exp passes on the wrong grad; it should be the result's grad times the result itself."""

    def exp(self):
        return _with_slopes(super().exp(), self.data)


@mistake("Value.backward")
class LogSlope(Value):
    """log passes on the wrong grad; it should be the result's grad divided by the operand."""

    def log(self):
        return _with_slopes(super().log(), self.data)


@mistake("Value.backward")
class TanhSlope(Value):
    """tanh passes on the wrong grad; its slope is one minus the square of its result."""

    def tanh(self):
        return _with_slopes(super().tanh(), 1 - self.data**2)


@mistake("Value.backward")
class ReluSlope(Value):
    """relu passes on the wrong grad; a positive operand gets all of it, a negative one none."""

    def relu(self):
        return _with_slopes(super().relu(), 1)
