"""The judge's own peak memory, whatever a submission prints or returns."""

from pathlib import Path

from autograder.course import Course
from benchmarks.measure import AUTOGRADER, ROOT, measure, report

# Each is the body of every function of the module.
BODIES = {
    "returns 0": "return 0",
    "prints 200 MB": "[print('x' * 10**6) for _ in range(200)]",
    "returns an array of 800 MB": "return np.ones(10**8)",
    "returns an array just under the limit": "return np.ones(4_000_000, dtype=bool)",
    "returns 4 million empty lists": "return [[[]] * 2000] * 2000",
    "returns 4 million small numbers": "return [[-9] * 400_000] * 10",
    "nests lists that stay open": "return reduce(lambda v, _: [-9] * 400_000 + [v], range(10), 0)",
    "returns ragged text": "return ['x' * 10**6] + ['y'] * 300_000",
    "raises 100 MB of text": "raise ValueError('x' * 10**8)",
}


def run(scratch: Path, rounds: int) -> None:
    exercises = Course.find(ROOT).select(["learning", "plotting"])
    only = ["--only", "learning", "--only", "plotting"]
    measure([*AUTOGRADER, "grade", "solutions", *only], ROOT)
    for label, body in BODIES.items():
        for module in ("learning", "plotting"):
            functions = [f"def {e.name}(*a, **k): {body}" for e in exercises if e.module == module]
            header = ["import numpy as np", "from functools import reduce"]
            (scratch / f"{module}.py").write_text("\n".join(header + functions))
        graded = measure([*AUTOGRADER, "grade", scratch, *only], ROOT, sample_seconds=0.02)
        report(label, f"{graded.own_mb:.0f} MB")
