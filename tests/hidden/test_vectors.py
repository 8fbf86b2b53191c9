import numpy as np
import pytest
from hypothesis import example, given

from autograder.testing import agree, arrays, expect, numbers, raises, student, varied, vectors
from tests.support.vectors import directions, normals, pairs

U = np.array([1.5, -2.25, 0.7, 3.1])
V = np.array([-0.4, 1.8, 2.6, -1.3])
POINT = np.array([1.7, -2.4])
UNEQUAL = [(2, 3), (3, 2), (1, 3), (3, 1)]


class TestLinearCombination:
    @varied
    @given(numbers(), numbers(), pairs(dtype=float, min_size=2))
    @example(1.5, -0.7, (U, V))
    def test_generated(self, a, b, pair):
        """Generated vectors and weights"""
        agree("linear_combination", a, pair[0], b, pair[1])

    def test_integers(self):
        """Integer arrays, with whole and fractional weights"""
        u, v = np.array([1, -3, 5, 0]), np.array([2, 7, -1, 3])
        agree("linear_combination", a=2, u=u, b=-3, v=v)
        agree("linear_combination", 0.5, u, 0.25, v)
        agree("linear_combination", 2, u, 1, V)
        agree("linear_combination", 0, u[:1], 1.5, v[:1])

    @pytest.mark.parametrize(("m", "n"), UNEQUAL)
    def test_lengths(self, m, n):
        """Different lengths raise ValueError, even where NumPy would broadcast"""
        with raises(ValueError):
            student.linear_combination(2, U[:m], 3, V[:n])


class TestDot:
    @varied
    @given(pairs(dtype=float, min_size=2))
    @example((U, V))
    def test_generated(self, pair):
        """Generated vectors"""
        agree("dot", *pair)

    def test_integers(self):
        """Integer arrays, alone and mixed with floats"""
        u = np.array([1, -3, 5, 0])
        expect(student.dot(u=u, v=np.array([2, 7, -1, 3])), -24)
        expect(student.dot(u[1:2], u[2:3]), -15)
        agree("dot", u, V)
        agree("dot", V, u)

    @pytest.mark.parametrize(("m", "n"), UNEQUAL)
    def test_lengths(self, m, n):
        """Different lengths raise ValueError, even where NumPy would broadcast"""
        with raises(ValueError):
            student.dot(U[:m], V[:n])


class TestNorm:
    @varied
    @given(vectors(min_size=2, dtype=float))
    @example(U)
    def test_generated(self, v):
        """Generated vectors"""
        agree("norm", v)

    @pytest.mark.parametrize("v", [[1, -2, 3], [-7], [0, 0, 0], [30000, -50000], list(range(40))])
    def test_integers(self, v):
        """Integer arrays: short, long, large and zero"""
        agree("norm", v=np.array(v, np.int64))


class TestAngle:
    @varied
    @given(directions(3, float), numbers(0.1, 3), numbers(0.5, 2))
    @example(U[:3], 2.4, 1.7)
    @example(V[:3], 0.6, 0.5)
    def test_generated(self, u, turn, stretch):
        """Generated vectors that are not parallel"""
        across = np.linalg.svd([u])[2][-1] * np.linalg.norm(u)
        v = stretch * (np.cos(turn) * u + np.sin(turn) * across)
        expect(student.angle(u, v), turn, atol=1e-6)

    def test_any_length(self):
        """Integer arrays, zero entries, other dimensions and a narrow angle"""
        agree("angle", u=np.array([1, 0]), v=np.array([0, -2]), atol=1e-6)
        agree("angle", np.array([-3, 1]), np.array([-2, 2]), atol=1e-6)
        agree("angle", np.array([1, -1, 0, 2, -2]), np.array([2, 3, -4, 0, -1]), atol=1e-6)
        agree("angle", np.array([2]), np.array([-3]), atol=1e-6)
        agree("angle", np.array([1.0, 0.0]), np.array([1.0, 5e-4]), atol=1e-6)

    @pytest.mark.parametrize(("sign", "want"), [(1, 0), (-1, np.pi)])
    def test_parallel(self, sign, want):
        """Parallel and opposite vectors"""
        # Which pairs round past 1 depends on the order of the arithmetic, so try many.
        for k in range(1, 31):
            v = np.array([0.1 * k, 0.7, -1.3])
            expect(student.angle(v, sign * (0.3 + 0.2 * k) * v), want, atol=1e-6)

    def test_zero(self):
        """A zero vector on either side raises ValueError"""
        for u, v in [(U, np.zeros(4)), (np.zeros(4, int), V), (np.zeros(2), np.zeros(2))]:
            with raises(ValueError):
                student.angle(u, v)


class TestProject:
    @varied
    @given(pairs(directions, float, min_size=2))
    @example((U, V))
    def test_generated(self, pair):
        """Generated vectors"""
        agree("project", *pair)

    def test_integers(self):
        """Integer arrays, zero entries, and a zero vector to project"""
        onto = np.array([2, 0, -2])
        expect(student.project(v=np.array([1, 5, 4]), onto=onto), [-1.5, 0, 1.5])
        expect(student.project(np.array([1, 5, 1]), onto), [0, 0, 0])
        expect(student.project(np.zeros(3, int), onto), [0, 0, 0])
        expect(student.project(np.array([3]), np.array([-2])), [3])

    @pytest.mark.parametrize("dtype", [int, float])
    def test_zero(self, dtype):
        """Projecting onto the zero vector raises ValueError"""
        with raises(ValueError):
            student.project(U, np.zeros(4, dtype))


class TestDistanceToLine:
    @varied
    @given(normals(float), numbers(), arrays(2, dtype=float))
    @example((1.5, 2.5), 0.8, POINT)
    @example((-1.5, -0.5), 6.3, POINT)
    def test_generated(self, normal, c, point):
        """Generated lines and points"""
        agree("distance_to_line", *normal, c, point)

    @pytest.mark.parametrize(
        ("a", "b", "c"), [(0, -2, 3), (3, 0, -10), (1, -1, 0), (1, 2, 4), (0, 1, 0), (1, 0, 0)]
    )
    def test_integers(self, a, b, c):
        """Whole numbers, level and upright lines, and a point on the line"""
        agree("distance_to_line", a=a, b=b, c=c, point=np.array([2, -3]))

    @pytest.mark.parametrize(("zero", "c"), [(0, 2), (0.0, -1.0), (0, 0)])
    def test_no_line(self, zero, c):
        """Coefficients that make no line raise ValueError"""
        with raises(ValueError):
            student.distance_to_line(zero, zero, c, POINT)


class TestClosestPointOnLine:
    @varied
    @given(numbers(0.5, 9), numbers(-9, -0.5), numbers(), arrays(2, dtype=float))
    @example(1.5, -2.5, 0.8, POINT)
    @example(1.5, -0.5, -6.3, POINT)
    def test_generated(self, a, b, c, point):
        """Generated sloping lines and points"""
        agree("closest_point_on_line", a, b, c, point)

    @pytest.mark.parametrize(("a", "b", "c"), [(2, 3, 1), (-1, 1, 0), (-1, -2, -4)])
    def test_integers(self, a, b, c):
        """Whole numbers, and a point that is on the line already"""
        agree("closest_point_on_line", a=a, b=b, c=c, point=np.array([2, -3]))

    def test_axes(self):
        """Level and upright lines"""
        expect(student.closest_point_on_line(0, -2.0, 3.0, POINT), [1.7, 1.5])
        expect(student.closest_point_on_line(4.0, 0, 1.0, POINT), [-0.25, -2.4])


class TestParallelLineDistance:
    @varied
    @given(normals(float), numbers(), numbers())
    @example((1.5, -2.5), -0.8, 3.1)
    @example((-0.5, 1.2), 4.4, 1.3)
    def test_generated(self, normal, c1, c2):
        """Generated lines"""
        agree("parallel_line_distance", *normal, c1, c2)

    @pytest.mark.parametrize(
        ("a", "b", "c1", "c2"), [(0, -2, 3, -4), (-3, 0, -1, -5), (1, 2, 4, 4), (1, -1, 0, 3)]
    )
    def test_integers(self, a, b, c1, c2):
        """Whole numbers, level and upright lines, and the same line twice"""
        agree("parallel_line_distance", a=a, b=b, c1=c1, c2=c2)
