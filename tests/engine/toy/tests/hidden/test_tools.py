import numpy as np
from hypothesis import given

from autograder.testing import agree, expect, formula, numbers, student, varied


class TestSlope:
    @varied
    @given(numbers(1, 3), numbers(4, 9))
    def test_generated(self, a, b):
        """Generated intervals"""
        agree("slope", formula("np.sin(x)"), a, b)


class TestDraw:
    @varied
    def test_stream(self, seed):
        """Each call goes on from the last"""
        rng, twin = np.random.default_rng(seed), np.random.default_rng(seed)
        for n in (2, 5):
            expect(student.draw(n, rng), 2 * twin.random(n))


class TestTallyAdd:
    @varied
    @given(numbers(), numbers(1, 9))
    def test_generated(self, a, b):
        """Generated tallies and numbers"""
        expect((student.Tally(a) + student.Tally(b) + b).total, a + 2 * b)
