"""Reading awkward source: CPU time for a file of 240 KB, and its ratio to that for 60 KB."""

import statistics
import time
from pathlib import Path

from autograder.course import Course
from autograder.intake.reader import read_submission
from autograder.judge.review import review
from autograder.source.blocks import split_once
from autograder.source.program import Program, read_names
from benchmarks.measure import ROOT, report

MEAN = "def mean(x):\n    return a0(x) / len(x)\n"
# The text of line number n.
LINES = {
    "unindented returns": "return {n}\n",
    "a chain of aliases": "a{n} = a{next}\n",
    "pasted output": "Epoch {n}: loss is 0.25, and the best so far is 0.125 (in epoch 3)\n",
    "broken functions": "def f{n}(x):\n    return (x + 1  # the bracket is never closed\n",
}


def run(scratch: Path, rounds: int) -> None:
    course = Course.find(ROOT)
    path = scratch / "descriptive.py"

    def seconds(line: str, size: int) -> float:
        text = MEAN + "".join(line.format(n=n, next=n + 1) for n in range(size // 8))
        path.write_text(text[: text.rindex("\n", 0, size)])
        split_once.cache_clear()
        read_names.cache_clear()
        start = time.process_time()
        program = Program(read_submission(path, course).sources, course.modules)
        review(program, course.exercises["descriptive.mean"], course)
        return time.process_time() - start

    for name, line in LINES.items():
        small, large = (
            statistics.median(seconds(line, size) for _ in range(rounds))
            for size in (60_000, 240_000)
        )
        report(name, f"{large:.2f} s, {large / small:.1f}x")
