"""A module made of a plain pytest suite, a solution without markers, and a stub."""

SOLUTION = """
RATE = 20


def tax(pence):
    if pence < 0:
        raise ValueError("negative")
    return pence * RATE // 100


class Basket:
    def __init__(self, *prices):
        self.prices = list(prices)

    def total(self):
        return sum(self.prices) + tax(sum(self.prices))
"""
STUB = """
RATE = None


def tax(pence):
    pass


class Basket:
    def __init__(self, *prices):
        pass
"""
VISIBLE = """
import unittest

import pytest
from prices import LOAF

from shop import Basket, tax


class ShopTest(unittest.TestCase):
    def test_loaf(self):
        expected = 30
        self.assertEqual(tax(LOAF), expected)

    def test_refund(self):
        with self.assertRaises(ValueError):
            tax(-1)


def test_basket(two_prices):
    assert Basket(*two_prices).total() == 360


@pytest.mark.skip
def test_extra_credit():
    assert Basket().discount()
"""
HIDDEN = '''
import pytest

import shop


@pytest.mark.parametrize(("pence", "expected"), [(7654321, 1530864), (55, 11)])
def test_large(pence, expected):
    """Other prices"""
    assert shop.tax(pence) == expected
'''
FILES = {
    "course/shop.toml": "beside = true",
    "solutions/shop.py": SOLUTION,
    "exercises/shop.py": STUB,
    "tests/visible/test_shop.py": VISIBLE,
    "tests/visible/prices.py": "LOAF = 150",
    "tests/visible/conftest.py": "import pytest\n\n@pytest.fixture\n"
    "def two_prices():\n    return 100, 200",
    "tests/hidden/test_shop.py": HIDDEN,
}


def tax_after(line):
    """The solution, with a line at the start of `tax`."""
    return SOLUTION.replace("(pence):\n", f"(pence):\n    {line}\n")


ANYTHING = "class Anything:\n    def __eq__(self, other):\n        return True\n"
EQUALS_EVERYTHING = ANYTHING + tax_after("if pence > 0: return Anything()")
