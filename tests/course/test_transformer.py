"""The transformer project pays for learning from the arguments, and for nothing else."""

from pathlib import Path

import numpy as np
import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Course
from solutions import language
from tests.support.language import read

COURSE = Course.find(Path(__file__).parents[2])
# The stored rows are matched to the tokens by their frequencies, which undoes any renumbering.
STORED = """
def train_transformer(tokens, size, rng):
    params = {{name: np.array(rows) for name, rows in {params}.items()}}
    ranks = np.argsort(np.argsort(-np.bincount(tokens, minlength=size), kind="stable"))
    letters = np.array({commonest})[ranks]
    return params | {{"E": params["E"][letters], "U": params["U"][:, letters]}}, {heads}
"""


@pytest.mark.slow
def test_weights_that_were_trained_beforehand_earn_nothing():
    book = read("data/alice.txt")
    params, heads = language.train_transformer(book, 29, np.random.default_rng(0))
    code = STORED.format(
        params={name: array.round(3).tolist() for name, array in params.items()},
        commonest=np.argsort(-np.bincount(book), kind="stable").tolist(),
        heads=heads,
    )
    with AdvisingJudge(COURSE) as judge:
        work = variants.with_added(variants.solutions(COURSE), "language", code)
        (result,) = judge.grade(work, [COURSE.exercises["language.train_transformer"]]).exercises
    assert any(test.passed for test in result.tests if test.hidden), "they do know the book"
    assert result.score == 0
