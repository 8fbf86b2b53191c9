import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autograder.testing import arrays, as_array, expect, numbers, raises, student, vectors
from tests.support.vectors import directions, normals, pairs

U = np.array([1.0, 2.0, 3.0])
V = np.array([4.0, -5.0, 6.0])


class TestLinearCombination:
    def test_worked(self):
        """A sum, a difference and a mixture"""
        expect(student.linear_combination(1, U, 1, V), [5, -3, 9])
        expect(student.linear_combination(1, U, -1, V), [-3, 7, -3])
        expect(student.linear_combination(2, U, 0.5, V), [4, 1.5, 9])

    def test_lengths(self):
        """Different lengths raise ValueError"""
        with raises(ValueError):
            student.linear_combination(1, U, 1, np.array([1.0, 2.0]))

    @given(numbers(), vectors())
    def test_parts(self, a, u):
        """Shares of one vector that add up to 1 give that vector back"""
        expect(student.linear_combination(a, u, 1 - a, u.copy()), u)


class TestDot:
    def test_worked(self):
        """The dot product of (1, 2, 3) and (4, -5, 6) is 12"""
        expect(student.dot(U, V), 12)

    def test_lengths(self):
        """Different lengths raise ValueError"""
        with raises(ValueError):
            student.dot(U, np.array([1.0, 2.0]))

    @given(pairs())
    def test_numpy(self, pair):
        """The result is NumPy's"""
        expect(student.dot(*pair), np.dot(*pair))


class TestNorm:
    def test_worked(self):
        """The vector (3, -4) has length 5"""
        expect(student.norm(np.array([3, -4])), 5)

    @given(vectors())
    def test_numpy(self, v):
        """The result is NumPy's"""
        expect(student.norm(v), np.linalg.norm(v))


class TestAngle:
    def test_worked(self):
        """An acute, a right and an obtuse angle"""
        east = np.array([2, 0])
        expect(student.angle(east, np.array([1, 1])), np.pi / 4, atol=1e-6)
        expect(student.angle(east, np.array([0, 3])), np.pi / 2, atol=1e-6)
        expect(student.angle(east, np.array([-1, -1])), 3 * np.pi / 4, atol=1e-6)

    def test_zero(self):
        """A zero vector raises ValueError"""
        with raises(ValueError):
            student.angle(U, np.zeros(3))

    @given(directions(3), st.integers(1, 5))
    def test_parallel(self, v, factor):
        """Stretching a vector does not turn it"""
        expect(student.angle(v, factor * v), 0, atol=1e-6)


class TestProject:
    def test_worked(self):
        """The projection of (3, 1) onto the diagonal is (2, 2)"""
        expect(student.project(np.array([3, 1]), np.array([5, 5])), [2, 2])

    def test_zero(self):
        """Projecting onto the zero vector raises ValueError"""
        with raises(ValueError):
            student.project(U, np.zeros(3))

    @given(pairs(directions))
    def test_rest(self, pair):
        """What the projection leaves over is perpendicular to the direction"""
        v, onto = pair
        shadow = as_array(student.project(v, onto), v.shape)
        expect((v - shadow) @ onto, 0, atol=1e-3, what="the dot product of the rest with onto")


class TestDistanceToLine:
    def test_worked(self):
        """Points on either side of 3x + 4y - 5 = 0"""
        expect(student.distance_to_line(3, 4, -5, np.array([3, 4])), 4)
        expect(student.distance_to_line(3, 4, -5, np.array([0, 0])), 1)

    def test_no_line(self):
        """a = b = 0 raises ValueError"""
        with raises(ValueError):
            student.distance_to_line(0, 0, 1, np.array([3, 4]))

    @given(numbers(), arrays(2))
    def test_level(self, height, point):
        """The distance to a level line is the gap in height"""
        expect(student.distance_to_line(0, 2, -2 * height, point), abs(point[1] - height))


class TestClosestPointOnLine:
    def test_worked(self):
        """The point of 3x + 4y - 5 = 0 nearest to (2, 6) is (-1, 2)"""
        expect(student.closest_point_on_line(3, 4, -5, np.array([2, 6])), [-1, 2])

    @given(normals(), numbers(), arrays(2))
    def test_on_line(self, normal, c, point):
        """The answer lies on the line"""
        a, b = normal
        x, y = as_array(student.closest_point_on_line(a, b, c, point), (2,))
        expect(a * x + b * y + c, 0, atol=1e-3, what="ax + by + c at your point")


class TestParallelLineDistance:
    def test_worked(self):
        """3x + 4y - 5 = 0 and 3x + 4y + 10 = 0 are 3 apart"""
        expect(student.parallel_line_distance(3, 4, -5, 10), 3)

    @given(numbers(), numbers())
    def test_upright(self, first, second):
        """The distance between two upright lines is their gap along x"""
        expect(student.parallel_line_distance(2, 0, -2 * first, -2 * second), abs(first - second))
