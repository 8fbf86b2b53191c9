import math
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.testing import expect, numbers, reference, varied
from tests.support.autodiff import check_data, check_grads, run

BINARY = [form.replace("?", sign) for sign in "+-*/" for form in ("a ? b", "a ? k", "k ? b")]
ARITHMETIC = [*BINARY, "-a", "a ** 2", "a ** 3", "a ** -1", "a ** 0.5"]
FUNCTIONS = ["a.exp()", "a.log()", "a.tanh()", "a.relu()"]
ON_FLOATS = {
    "a.exp()": "math.exp(a)",
    "a.log()": "math.log(a)",
    "a.tanh()": "math.tanh(a)",
    "a.relu()": "max(a, 0)",
}
COMPILED = {op: compile(ON_FLOATS.get(op, op), "<step>", "eval") for op in ARITHMETIC + FUNCTIONS}


def filled(operation, **operands):
    return re.sub(r"\b[abk]\b", lambda name: str(operands.get(name[0], name[0])), operation)


def tame_result(operation, a, b, k):
    """What the operation gives on floats, or None if that is large or near a pole or a kink."""
    if ("/" in operation and abs(k if operation.endswith("k") else b) < 0.2) or (
        any(word in operation for word in ("**", "log", "relu")) and abs(a) < 0.2
    ):
        return None
    if a < 0 and operation in ("a.log()", "a ** 0.5"):
        return None
    result = eval(COMPILED[operation], {"math": math, "a": a, "b": b, "k": k})
    return result if abs(result) <= 20 else None


@st.composite
def programs(draw, operations, steps):
    """Each step uses the one before, and perhaps any earlier one. The last is called z."""
    values = {name: draw(numbers(-3, 3)) for name in "xy"}
    lines = [f"{name} = Value({value})" for name, value in values.items()]
    for name in [*(f"v{step}" for step in range(steps - 1)), "z"]:
        a, b = draw(st.permutations([list(values)[-1], draw(st.sampled_from(list(values)))]))
        k = draw(st.sampled_from([2, -3, 0.5, 1.25]))
        results = {op: tame_result(op, values[a], values[b], k) for op in operations}
        operation = draw(st.sampled_from([op for op in operations if results[op] is not None]))
        values[name] = results[operation]
        lines.append(f"{name} = {filled(operation, a=a, b=b, k=k)}")
    return "; ".join(lines)


def agree_on_data(program):
    check_data(program, **{name: value.data for name, value in run(program, reference).items()})


def agree_on_grads(program):
    names = run(program, reference)
    names["z"].backward()
    check_grads(program, **{name: value.grad for name, value in names.items()})


def agree_on_result(program):
    check_data(program, z=run(program, reference)["z"].data)


class TestValueArithmetic:
    @varied
    @pytest.mark.parametrize("operation", [*BINARY, "-a", "a ** 2"])
    @settings(max_examples=4)
    @given(numbers(0.1, 10), numbers(-10, -0.1))
    @example(2.75, -1.25)
    def test_generated(self, operation, a, b):
        """Each operator, on generated numbers"""
        agree_on_result(f"a = Value({a}); b = Value({b}); z = {filled(operation, k=3.5)}")

    @given(numbers(0.1, 10), numbers(-10, -0.1))
    @example(2.75, -1.25)
    def test_expressions(self, a, b):
        """Generated expressions of Values"""
        program = "s = x + y; n = -y; d = n - s; p = d * y; q = p / x; z = q ** 2"
        agree_on_result(f"x = Value({a}); y = Value({b}); {program}")

    @pytest.mark.parametrize("sign", "+-*/")
    def test_plain_numbers(self, sign):
        """Integers and floats on either side"""
        for a, k in [(7, -2), (-1.5, 4), (3, 0.8)]:
            agree_on_result(f"x = Value({a}); z = x {sign} {k}")
            agree_on_result(f"x = Value({a}); z = {k} {sign} x")
        agree_on_result(f"x = Value(2.5); z = 0 {sign} x")

    def test_powers(self):
        """Powers of every kind"""
        for base, exponent in [(2, -2), (6.25, 0.5), (2.5, -1.5), (-1.5, 3), (-2, -1), (3, 0)]:
            check_data(f"x = Value({base}); z = x ** {exponent}", z=base**exponent)
        for exponent in (1, 2):
            check_data(f"x = Value(0); z = x ** {exponent}", z=0)

    def test_operands_unchanged(self):
        """Operands keep their data"""
        for operation in [*BINARY, "-a", "a ** 2"]:
            program = f"a = Value(1.5); b = Value(-4); z = {filled(operation, k=3)}"
            check_data(program, a=1.5, b=-4)


class TestValueFunctions:
    @varied
    @pytest.mark.parametrize("name", ["exp", "log", "tanh", "relu"])
    @settings(max_examples=15)
    @given(numbers(-5, 5))
    @example(1.75)
    @example(-0.35)
    def test_generated(self, name, a):
        """Each function, on generated numbers"""
        a = round(abs(a) + 0.01, 2) if name == "log" else a
        agree_on_result(f"x = Value({a}); z = x.{name}()")

    @pytest.mark.parametrize("a", [100, -100.0, 0])
    def test_exp_extremes(self, a):
        """exp, far out and at zero"""
        agree_on_result(f"x = Value({a}); z = x.exp()")

    @pytest.mark.parametrize("a", [1e-30, 1e30, 1])
    def test_log_extremes(self, a):
        """log of tiny and huge numbers, and of 1"""
        agree_on_result(f"x = Value({a}); z = x.log()")

    @pytest.mark.parametrize("a", [1000, -1000, 400.0, -400.0, 0])
    def test_tanh_extremes(self, a):
        """tanh, far out and at zero"""
        agree_on_result(f"x = Value({a}); z = x.tanh()")

    @pytest.mark.parametrize("a", [1000, -1000, 0.001, 0])
    def test_relu_extremes(self, a):
        """relu, far out and near zero"""
        agree_on_result(f"x = Value({a}); z = x.relu()")

    def test_operands_unchanged(self):
        """Calls can be chained, and operands keep their data"""
        agree_on_data("x = Value(-1.5); r = x.relu(); t = x.tanh(); e = t.exp(); z = e.log()")
        agree_on_data("x = Value(-2); r = x.relu(); z = r.exp()")


class TestValueBackward:
    @varied
    @pytest.mark.parametrize("operation", ARITHMETIC + FUNCTIONS)
    def test_each_operation(self, operation, seed):
        """Every operation has the right slopes"""
        a, b = 0.6 + seed % 30 / 100, -1.3 - seed % 41 / 100
        step = filled(operation, k=2.5)
        agree_on_grads(f"a = Value({a:.2f}); b = Value({b:.2f}); u = {step}; z = u * -3.5")

    def test_used_several_times(self):
        """Values and intermediate results that are used several times"""
        for sign in "+-*/":
            agree_on_grads(f"x = Value(1.5); z = x {sign} x")
        for operation in ARITHMETIC + FUNCTIONS:
            step = f"u = {filled(operation, k=2.5)}; p = a * b; q = u * p; z = q + u"
            agree_on_grads(f"x = Value(0.4); a = x * 2; b = x + 1; {step}")
        for last in ("t + s", "s + t"):
            agree_on_grads(f"x = Value(0.5); s = x * 3; e = s.exp(); t = e * 2; z = {last}")
        # Equal numbers are still different Values.
        agree_on_grads("x = Value(2); y = Value(2); p = x * 3; q = y * 3; z = p * q")

    @given(programs(ARITHMETIC + FUNCTIONS, steps=5))
    def test_generated(self, program):
        """Generated expressions"""
        agree_on_grads(program)

    def test_edges(self):
        """Zeros, negative numbers and flat regions"""
        for a, step in [
            (0, "x * y"),
            (0, "x / y"),
            (0, "x ** 1"),
            (0, "x ** 2"),
            (-2, "x ** 3"),
            (2, "x ** 0"),
            (-0.5, "x.relu()"),
            (1000, "x.tanh()"),
            (-1000, "x.tanh()"),
            (1e-9, "x.log()"),
        ]:
            agree_on_grads(f"x = Value({a}); y = Value(3); u = {step}; z = u * 2")
        check_grads("x = Value(2); after = x * 5; z = x * 3; later = z * 7", x=3, after=0, later=0)
        check_grads("z = Value(4)", z=1)

    def test_long_chain(self):
        """A long chain of operations, which backward leaves with its data"""
        steps = ["z = z + x", "z = z * 0.99", "z = z - 0.25", "z = z / 1.01"] * 50
        program = "; ".join(["x = Value(0.5)", "z = Value(1)", *steps])
        got, want = run(program), run(program, reference)
        got["z"].backward()
        want["z"].backward()
        expect(got["x"].grad, want["x"].grad, what="x.grad at the start of the chain")
        for name in "xz":
            expect(got[name].data, want[name].data, what=f"{name}.data after backward")
