"""The spread of marks over the catalogue of mistakes, each planted alone in the solutions."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Course
from autograder.result import ExerciseResult
from benchmarks.measure import ROOT, report


def graded_mistakes(course: Course) -> Iterator[tuple[str, ExerciseResult]]:
    """Yield the code and the result of each mistake."""
    solutions = variants.solutions(course)
    with AdvisingJudge(course) as judge:
        for module in course.modules:
            for mistake in variants.mistakes(course, module):
                work = variants.with_added(solutions, module, mistake.code)
                yield mistake.code, judge.grade(work, [mistake.exercise]).exercises[0]


def run(scratch: Path, rounds: int) -> None:
    shares = [result.score / result.max_score for _, result in graded_mistakes(Course.find(ROOT))]
    tenths = Counter(math.ceil(round(10 * share, 6)) for share in shares)
    for tenth in range(11):
        label = f"over {10 * tenth - 10} %, and up to {10 * tenth} %" if tenth else "0"
        report(label, f"{tenths[tenth]} of {len(shares)}")
