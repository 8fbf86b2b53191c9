"""`class grade` as the class and the cores grow, and when nothing has changed."""

import shutil
import statistics
from collections import defaultdict
from pathlib import Path

from benchmarks.measure import AUTOGRADER, ROOT, Run, measure, median_seconds, report

TOY = ROOT / "tests" / "engine" / "toy"


def multiply(examples: list[Path], count: int, folder: Path) -> Path:
    """A class of copies, each made distinct by a comment so that none is graded from the cache."""
    for number in range(count):
        student = folder / f"student-{number:04}"
        student.mkdir(parents=True)
        for file in examples[number % len(examples)].rglob("*.py"):
            (student / file.name).write_text(f"{file.read_text()}# {number}\n")
    return folder


def run(scratch: Path, rounds: int) -> None:
    toy = shutil.copytree(TOY, scratch / "toy")
    wrong = shutil.copytree(toy / "solutions", scratch / "wrong")
    (wrong / "stats.py").write_text((wrong / "stats.py").read_text().replace("/ len(x)", "/ 2"))
    answers = [toy / "solutions"] * 4 + [wrong]
    sample = sorted((ROOT / "examples" / "class").iterdir())
    classes = {
        "100 on the toy course": (multiply(answers, 100, scratch / "100"), "--course", toy),
        "1,000 on the toy course": (multiply(answers, 1000, scratch / "1000"), "--course", toy),
        "100 on the sample assignment": (
            multiply(sample, 100, scratch / "sample"),
            "--assignment=sample",
        ),
    }
    small, large, real = classes

    def grade(name: str, jobs: int, again: bool = False) -> Run:
        if not again:
            shutil.rmtree(scratch / "out", ignore_errors=True)
        options = *classes[name], f"--jobs={jobs}", "--out", scratch / "out"
        return measure([*AUTOGRADER, "class", "grade", *options], ROOT, cores=jobs)

    for name in (small, real):
        grade(name, jobs=2)  # draws the cases
    runs: dict[tuple[str, object], list[Run]] = defaultdict(list)
    for _ in range(rounds):
        for name in classes:
            runs[name, 2].append(grade(name, jobs=2))
            runs[name, 1].append(grade(name, jobs=1))
            runs[name, "again"].append(grade(name, jobs=1, again=True))

    seconds = {key: median_seconds(found) for key, found in runs.items()}
    memory = {key: statistics.median(r.tree_mb for r in found) for key, found in runs.items()}
    for name in classes:
        one, two, again = (seconds[name, kind] for kind in (1, 2, "again"))
        report(f"{name}: one job", f"{one:.2f} s, {memory[name, 1]:.0f} MB")
        report("  two jobs", f"{two:.2f} s, {memory[name, 2]:.0f} MB, {one / two:.2f}x as fast")
        report("  unchanged", f"{again:.2f} s, {one / again:.0f}x as fast")
    for jobs in (1, 2):
        time, space = (table[large, jobs] / table[small, jobs] for table in (seconds, memory))
        report(f"from 100 to 1,000, --jobs {jobs}", f"time {time:.1f}x, memory {space:.2f}x")
