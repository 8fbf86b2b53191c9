import math

import pytest
from hypothesis import given

from autograder.testing import numbers
from tests.support.autodiff import check_data, check_grads


class TestValueArithmetic:
    @pytest.mark.parametrize(
        ("operation", "wanted"),
        [("x + y", 10), ("x - y", 2), ("x * y", 24), ("x / y", 1.5), ("-x", -6), ("x ** 2", 36)],
    )
    def test_values(self, operation, wanted):
        """Operators on Values"""
        check_data(f"x = Value(6); y = Value(4); z = {operation}", z=wanted)

    @pytest.mark.parametrize(
        ("operation", "wanted"),
        [("x + 2", 10), ("x - 2", 6), ("x * 2", 16), ("x / 2", 4)]
        + [("2 + x", 10), ("2 - x", -6), ("2 * x", 16), ("2 / x", 0.25)],
    )
    def test_plain_numbers(self, operation, wanted):
        """A plain number on either side"""
        check_data(f"x = Value(8); z = {operation}", z=wanted)

    @given(numbers(), numbers())
    def test_undo(self, a, b):
        """Subtracting undoes adding"""
        check_data(f"x = Value({a}); y = Value({b}); s = x + y; z = s - y", z=a)


class TestValueFunctions:
    @pytest.mark.parametrize(
        ("name", "x", "wanted"),
        [("exp", 2, 7.389056099), ("log", 10, 2.302585093), ("tanh", 0.5, 0.4621171573)]
        + [("relu", 2.5, 2.5), ("relu", -2.5, 0)],
    )
    def test_worked(self, name, x, wanted):
        """Worked values of each function"""
        check_data(f"x = Value({x}); z = x.{name}()", z=wanted)

    @pytest.mark.parametrize("sign", [1, -1])
    def test_far_out(self, sign):
        """Far from 0, tanh is 1 or -1"""
        check_data(f"x = Value({sign * 1000}); z = x.tanh()", z=sign)

    @given(numbers())
    def test_undo(self, a):
        """log undoes exp"""
        check_data(f"x = Value({a}); e = x.exp(); z = e.log()", z=a)


class TestValueBackward:
    def test_worked(self):
        """The gradient of x * y + b"""
        program = "x = Value(3); y = Value(4); b = Value(5); p = x * y; z = p + b"
        check_grads(program, z=1, p=1, b=1, x=4, y=3)

    @pytest.mark.parametrize(
        ("operation", "slope"),
        [("1 + x", 1), ("1 - x", -1), ("-x", -1), ("x / 4", 0.25), ("1 / x", -0.25), ("x ** 3", 12)]
        + [("x.exp()", math.e**2), ("x.log()", 0.5), ("x.tanh()", 0.07065082485), ("x.relu()", 1)],
    )
    def test_chain_rule(self, operation, slope):
        """Each operation's slope is multiplied by the slope of what follows"""
        check_grads(f"x = Value(2); u = {operation}; z = u * 10", u=10, x=10 * slope)

    @pytest.mark.parametrize("last", ["s + w", "w + s"])
    def test_two_routes(self, last):
        """A result that is used at once, and again much later, passes on both shares, once"""
        program = f"x = Value(2); s = x * 3; u = s * 2; v = u + 1; w = v * 5; z = {last}"
        check_grads(program, s=11, x=33)

    @given(numbers(), numbers())
    def test_used_twice(self, a, b):
        """A Value that is used twice gets the sum of both slopes"""
        check_grads(f"x = Value({a}); y = Value({b}); p = x * y; z = p + x", x=b + 1, y=a)
