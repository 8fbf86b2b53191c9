import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.testing import expect, numbers, raises, student, vectors
from tests.support.probability import pmfs

DIE = [1, 2, 3, 4, 5, 6]
FAIR = [1 / 6] * 6
TABLE = np.array([[0.1, 0.2, 0.1], [0.3, 0.05, 0.25]])


class TestIsPmf:
    def test_worked(self):
        """Probabilities that add up to 1 are a pmf"""
        expect(student.is_pmf([0.3, 0.45, 0.25]), True)
        expect(student.is_pmf([0.5, 0.0, 0.5]), True)

    def test_total(self):
        """Any other total is not"""
        expect(student.is_pmf([0.5, 0.6]), False)
        expect(student.is_pmf([0.5, 0.4]), False)

    def test_negative(self):
        """No entry may be negative"""
        expect(student.is_pmf([0.7, -0.2, 0.5]), False)

    @given(pmfs())
    def test_shares(self, p):
        """Shares of a total are a pmf, despite rounding"""
        expect(student.is_pmf(p), True)


class TestExpectation:
    def test_die(self):
        """A fair die"""
        expect(student.expectation(DIE, FAIR), 3.5)

    def test_uneven(self):
        """Likely values count for more"""
        expect(student.expectation([0, 8], [0.75, 0.25]), 2.0)

    @given(numbers(), pmfs())
    def test_constant(self, value, p):
        """A variable with only one value has that expectation"""
        expect(student.expectation(np.full(len(p), value), p), value)


class TestPmfVariance:
    def test_die(self):
        """A fair die"""
        expect(student.pmf_variance(DIE, FAIR), 35 / 12)

    def test_uneven(self):
        """Likely values count for more"""
        expect(student.pmf_variance([0, 8], [0.75, 0.25]), 12.0)

    @given(vectors())
    def test_equally_likely(self, values):
        """Equally likely values have their ordinary variance"""
        p = np.full(len(values), 1 / len(values))
        expect(student.pmf_variance(values, p), np.var(values))


class TestMarginals:
    def test_worked(self):
        """A table with two rows and three columns"""
        expect(student.marginals(TABLE), (np.array([0.4, 0.6]), np.array([0.4, 0.25, 0.35])))

    @given(pmfs(), pmfs())
    def test_product(self, p_x, p_y):
        """A table of products gives back the two pmfs it was made from"""
        expect(student.marginals(np.outer(p_x, p_y)), (p_x, p_y))


class TestConditional:
    def test_worked(self):
        """A table with two rows and three columns"""
        expect(student.conditional(TABLE, 0), np.array([0.25, 0.75]))
        expect(student.conditional(TABLE, 1), np.array([0.8, 0.2]))

    def test_impossible(self):
        """An impossible condition raises ValueError"""
        with raises(ValueError):
            student.conditional(np.array([[0.5, 0.0], [0.5, 0.0]]), 1)

    @given(pmfs(), pmfs(zeros=False))
    def test_independent(self, p_x, p_y):
        """If X and Y are independent, knowing Y leaves the pmf of X as it was"""
        expect(student.conditional(np.outer(p_x, p_y), 1), p_x)


class TestAreIndependent:
    def test_independent(self):
        """Rows in proportion are independent"""
        expect(student.are_independent(np.array([[0.1, 0.3], [0.15, 0.45]])), True)

    def test_dependent(self):
        """Other tables are not"""
        expect(student.are_independent(np.array([[0.5, 0.0], [0.0, 0.5]])), False)
        expect(student.are_independent(TABLE), False)

    @given(pmfs(), pmfs())
    def test_product(self, p_x, p_y):
        """Every table of products is independent, despite rounding"""
        expect(student.are_independent(np.outer(p_x, p_y)), True)


class TestEntropy:
    def test_worked(self):
        """A fair coin, and three colours"""
        expect(student.entropy([0.5, 0.5]), 0.693147181)
        expect(student.entropy([0.3, 0.45, 0.25]), 1.067093895)

    def test_zero(self):
        """An impossible outcome adds nothing"""
        expect(student.entropy([0.5, 0.0, 0.5]), 0.693147181)

    @given(st.integers(1, 10))
    def test_uniform(self, n):
        """n equally likely outcomes have entropy log(n)"""
        expect(student.entropy(np.full(n, 1 / n)), np.log(n))


class TestKlDivergence:
    def test_worked(self):
        """The order of p and q matters"""
        expect(student.kl_divergence([0.5, 0.5], [0.9, 0.1]), 0.510825624)
        expect(student.kl_divergence([0.9, 0.1], [0.5, 0.5]), 0.368064207)

    def test_zero_in_p(self):
        """An outcome that p rules out adds nothing"""
        expect(student.kl_divergence([1.0, 0.0], [0.5, 0.5]), 0.693147181)

    def test_zero_in_q(self):
        """A possible outcome that q rules out gives infinity"""
        expect(student.kl_divergence([0.5, 0.5], [1.0, 0.0]), np.inf)

    @given(pmfs(zeros=False))
    def test_itself(self, p):
        """A pmf does not diverge from itself"""
        expect(student.kl_divergence(p, p.copy()), 0.0)
