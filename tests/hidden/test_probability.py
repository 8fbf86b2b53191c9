import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.testing import agree, expect, raises, student, varied
from tests.support.probability import joints, pmf_pairs, pmfs, shares, variables

VALUES = np.array([-4.5, 1.25, 7.0, 2.6])
P = np.array([0.15, 0.4, 0.1, 0.35])
Q = np.array([0.3, 0.05, 0.45, 0.2])
WIDE = shares(np.array([[3, 1, 4, 2], [1, 5, 9, 6]]))
SQUARE = shares(np.array([[2, 7, 1], [8, 2, 8], [4, 5, 9]]))
CERTAIN = np.array([[0, 0, 0], [0, 0, 1]])


def agree_on_integers_and_lists(name):
    for values, p in [
        (np.array([-3, 8, 2, 5]), P),
        (VALUES, np.array([0, 0, 1, 0])),
        (np.array([6, -2, 6]), np.array([0.25, 0.45, 0.3])),
        (np.array([-7]), np.array([1])),
    ]:
        agree(name, values=values, p=p)
        agree(name, values.tolist(), p.tolist())
        agree(name, values.tolist(), p)


class TestIsPmf:
    @varied
    @given(pmfs(zeros=False))
    @example(P)
    def test_totals(self, p):
        """Positive entries with right and wrong totals"""
        expect(student.is_pmf(p), True)
        expect(student.is_pmf(p * 0.9), False)
        expect(student.is_pmf(p * 1.1), False)

    def test_negative(self):
        """A negative entry, however small and wherever it is"""
        for p in [[-0.2, 0.6, 0.6], [0.5, 0.75, -0.25], [0.5, -1e-12, 0.5], [-0.5, 0.5], [2, -1]]:
            expect(student.is_pmf(np.array(p)), False)

    def test_tolerance(self):
        """The total is held to the stated tolerance, on both sides"""
        for error, verdict in [(0.8e-9, True), (1.2e-9, False), (1e-7, False), (1e-4, False)]:
            expect(student.is_pmf(np.array([0.25, 0.25, 0.5 + error])), verdict)
            expect(student.is_pmf(np.array([0.25, 0.25, 0.5 - error])), verdict)

    def test_zeros_integers_and_lists(self):
        """Zeros, integers and lists"""
        for p in [[0, 1, 0], [1], [0.0, 0.4, 0.6], [0.1] * 10, [0, 0], [1, 1], [0.5]]:
            agree("is_pmf", p)
            agree("is_pmf", p=np.array(p))


class TestExpectation:
    @varied
    @given(variables(dtype=float))
    @example((VALUES, P))
    @example((-VALUES, Q))
    def test_floats(self, variable):
        """Arrays of floats"""
        agree("expectation", *variable)

    def test_integers_and_lists(self):
        """Integers, lists, repeated values and certain outcomes"""
        agree_on_integers_and_lists("expectation")


class TestPmfVariance:
    @varied
    @given(variables(dtype=float))
    @example((VALUES, P))
    @example((-VALUES, Q))
    def test_floats(self, variable):
        """Arrays of floats"""
        agree("pmf_variance", *variable)

    def test_integers_and_lists(self):
        """Integers, lists, repeated values and certain outcomes"""
        agree_on_integers_and_lists("pmf_variance")


class TestMarginals:
    @varied
    def test_square(self):
        """Square tables"""
        for J in [SQUARE, SQUARE.T, shares(SQUARE[1:, 1:])]:
            agree("marginals", J)

    @varied
    @given(joints(min_side=2))
    @example(WIDE)
    @example(WIDE.T)
    def test_generated(self, J):
        """Tables of any shape"""
        agree("marginals", J)

    def test_thin_and_integer(self):
        """One row, one column, and a table of integers"""
        for J in [P[np.newaxis, :], P[:, np.newaxis], CERTAIN, np.array([[1]])]:
            agree("marginals", J=J)


class TestConditional:
    @varied
    @given(joints(zeros=False, min_side=2), st.integers(0, 3))
    @example(WIDE, 3)
    @example(WIDE.T, 0)
    @example(SQUARE, 1)
    def test_generated(self, J, column):
        """Any column of a table of any shape"""
        agree("conditional", J, column % J.shape[1])

    def test_edges(self):
        """Zeros, integers, an unlikely condition and thin tables"""
        sparse = shares(np.array([[0, 0, 3], [2, 0, 0], [6, 0, 1]]))
        unlikely = shares(np.array([[1, 4000], [3, 5996]]))
        thin = [(P[np.newaxis, :], 2), (P[:, np.newaxis], 0)]
        for J, j in [(sparse, 0), (sparse, 2), (CERTAIN, 2), (unlikely, 0), *thin]:
            agree("conditional", J=J, j=j)

    def test_impossible(self):
        """Any impossible condition raises ValueError"""
        for J, j in [(CERTAIN, 0), (CERTAIN, 1), (shares(np.array([[1, 0], [2, 0], [1, 0]])), 1)]:
            with raises(ValueError):
                student.conditional(J, j)


class TestAreIndependent:
    @varied
    @given(joints(min_side=2), pmfs(), pmfs())
    @example(WIDE, P, Q)
    @example(SQUARE, P, np.array([0.3, 0.7]))
    @example(WIDE.T, np.array([0.2, 0.0, 0.8]), Q)
    def test_generated(self, J, p_x, p_y):
        """Dependent and independent tables of any shape"""
        agree("are_independent", J)
        expect(student.are_independent(np.outer(p_x, p_y)), True)

    def test_every_entry(self):
        """Dependence that shows in only a few entries"""
        for rows, columns in [([0, 1], [2, 3]), ([2, 3], [0, 1]), ([2, 3], [2, 3])]:
            J = np.outer(P, Q)
            J[np.ix_(rows, columns)] += 0.004 * np.array([[1, -1], [-1, 1]])
            expect(student.are_independent(J), False)
        uncorrelated = np.array([[0.0, 0.25], [0.5, 0.0], [0.0, 0.25]])
        expect(student.are_independent(uncorrelated), False)

    def test_tolerance(self):
        """Each entry is held to the stated tolerance, on both sides"""
        # The rows and columns of the nudge add up to 0, so the marginals stay as they are.
        nudge = np.outer([1, -0.5, -0.5], [1, -0.5, -0.5])
        product = np.outer([0.2, 0.3, 0.5], [0.25, 0.4, 0.35])
        for size, verdict in [(0.8e-9, True), (1.2e-9, False), (1e-7, False), (1e-4, False)]:
            expect(student.are_independent(product + size * nudge), verdict)
            expect(student.are_independent(product - size * nudge), verdict)

    def test_thin_and_integer(self):
        """One row, one column, and a table of integers"""
        for J in [P[np.newaxis, :], P[:, np.newaxis], CERTAIN]:
            expect(student.are_independent(J=J), True)


class TestEntropy:
    @varied
    @given(pmfs(zeros=False))
    @example(P)
    def test_positive(self, p):
        """Positive probabilities"""
        agree("entropy", p)

    def test_zeros(self):
        """Impossible, rare and certain outcomes"""
        for p in [[0.0, 0.3, 0.0, 0.7], [0.2, 0.8, 0.0], [1e-5, 1 - 1e-5], [0, 1, 0], [1]]:
            agree("entropy", p=np.array(p))

    def test_lists(self):
        """Lists"""
        for p in [P, Q, SQUARE.ravel()]:
            agree("entropy", p.tolist())


class TestKlDivergence:
    @varied
    @given(pmf_pairs(zeros=False))
    @example((P, Q))
    @example((np.array([0.4, 0.6]), np.array([1e-6, 1 - 1e-6])))
    def test_positive(self, pair):
        """Positive probabilities"""
        agree("kl_divergence", *pair)

    def test_zero_in_p(self):
        """Outcomes that p rules out count for nothing, whatever q says"""
        for p, q in [
            ([0.0, 0.3, 0.7], [0.2, 0.5, 0.3]),
            ([0.6, 0.0, 0.4], [0.1, 0.0, 0.9]),
            ([0, 1, 0], [0.5, 0.2, 0.3]),
            ([0, 1], [0, 1]),
        ]:
            agree("kl_divergence", np.array(p), np.array(q))

    def test_zero_in_q(self):
        """Infinity when q rules out a possible outcome"""
        for p, q in [([0.2, 0.3, 0.5], [0.5, 0.0, 0.5]), ([0, 1], [1, 0]), ([0.01, 0.99], [0, 1])]:
            expect(student.kl_divergence(np.array(p), np.array(q)), np.inf)

    @given(pmf_pairs())
    @example((Q, P))
    @example((np.array([0.0, 0.25, 0.75]), np.array([0.0, 0.6, 0.4])))
    @example((np.array([0.25, 0.75]), np.array([0.0, 1.0])))
    def test_lists(self, pair):
        """Lists, with zeros anywhere"""
        agree("kl_divergence", p=pair[0].tolist(), q=pair[1].tolist())
