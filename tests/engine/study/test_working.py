"""The working of a mark is shown wherever the mark is."""

import io

import pytest
from rich.console import Console

from autograder.feedback import markdown, terminal
from autograder.result import ExerciseResult, Result

PASSES = "It passes once stats.mean is put right, so it loses nothing for that."
WORKING = "It was marked with stats.mean put right. The mark is 2 × 50% = 1."
EARLIER = {"put_right": ("stats.mean",)}
RESULT = Result.of(
    [
        ExerciseResult("stats.var", "failed", 1, 2, "Failed: Ties", working=WORKING, **EARLIER),
        ExerciseResult("stats.std", "passed", 1, 1, PASSES, working=PASSES, **EARLIER),
    ]
)


def in_terminal(result):
    text = io.StringIO()
    terminal.print_grade(Console(file=text, width=200), result)
    return text.getvalue()


@pytest.mark.parametrize("show", [in_terminal, lambda r: markdown.report(r, True, 10_000)])
def test_a_mark_comes_with_its_working(show):
    text = show(RESULT)
    assert WORKING in text
    assert text.count(PASSES) == 1


def test_without_marks_the_earlier_exercise_is_named_and_no_figure_is_given():
    text = markdown.report(RESULT, marks=False, limit=10_000)
    assert PASSES in text and "tested with stats.mean put right" in text
    assert "50%" not in text
