from hypothesis import given
from hypothesis import strategies as st

from autograder.checking import expect_verdicts
from autograder.testing import student
from tests.support.checking import RIGHT, WRONG

either = st.integers(0, 1)


class TestCheckHuber:
    @given(either)
    def test_right(self, which):
        """Accepts right implementations"""
        expect_verdicts(student.check_huber, [RIGHT["huber"][which]], [])

    def test_wrong(self):
        """Rejects wrong implementations"""
        expect_verdicts(student.check_huber, [], WRONG["huber"])


class TestCheckOverlap:
    @given(either)
    def test_right(self, which):
        """Accepts right implementations"""
        expect_verdicts(student.check_overlap, [RIGHT["overlap"][which]], [])

    def test_wrong(self):
        """Rejects wrong implementations"""
        expect_verdicts(student.check_overlap, [], WRONG["overlap"])


class TestCheckSmooth:
    @given(either)
    def test_right(self, which):
        """Accepts right implementations"""
        expect_verdicts(student.check_smooth, [RIGHT["smooth"][which]], [])

    def test_wrong(self):
        """Rejects wrong implementations"""
        expect_verdicts(student.check_smooth, [], WRONG["smooth"])


class TestCheckClip:
    @given(either)
    def test_right(self, which):
        """Accepts right implementations"""
        expect_verdicts(student.check_clip, [RIGHT["clip"][which]], [])

    def test_wrong(self):
        """Rejects wrong implementations"""
        expect_verdicts(student.check_clip, [], WRONG["clip"])


class TestCheckSoftplus:
    @given(either)
    def test_right(self, which):
        """Accepts right implementations"""
        expect_verdicts(student.check_softplus, [RIGHT["softplus"][which]], [])

    def test_wrong(self):
        """Rejects wrong implementations"""
        expect_verdicts(student.check_softplus, [], WRONG["softplus"])


class TestCheckTop:
    @given(either)
    def test_right(self, which):
        """Accepts right implementations"""
        expect_verdicts(student.check_top, [RIGHT["top"][which]], [])

    def test_wrong(self):
        """Rejects wrong implementations"""
        expect_verdicts(student.check_top, [], WRONG["top"])


class TestCheckCosine:
    @given(either)
    def test_right(self, which):
        """Accepts right implementations"""
        expect_verdicts(student.check_cosine, [RIGHT["cosine"][which]], [])

    def test_wrong(self):
        """Rejects wrong implementations"""
        expect_verdicts(student.check_cosine, [], WRONG["cosine"])


class TestCheckDisc:
    @given(either)
    def test_right(self, which):
        """Accepts right implementations"""
        expect_verdicts(student.check_disc, [RIGHT["disc"][which]], [])

    def test_wrong(self):
        """Rejects wrong implementations"""
        expect_verdicts(student.check_disc, [], WRONG["disc"])
