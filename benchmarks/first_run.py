"""The first `release` and the first `grade` of a new course, on the 18 modules of version 0.2.0.

Set OTHER_ENVIRONMENT to the virtual environment of another checkout, to compare with it.
"""

import os
import shutil
import sys
from pathlib import Path

from benchmarks.measure import Run, measure, median_seconds, report
from benchmarks.whole_course import FIRST_MODULES

MODULES = ("arrays", *FIRST_MODULES, "training", "network", "projects")


def first_runs(python: Path, folder: Path, cores: int) -> dict[str, Run]:
    """Time each command in a course of its own, so that neither finds anything stored."""
    autograder = [python, "-P", "-m", "autograder"]
    chosen = [word for module in MODULES for word in ("--only", module)]
    commands = {"release": ["../students", *chosen], "grade": ["solutions", *chosen]}
    runs = {}
    for name, arguments in commands.items():
        folder.mkdir()
        measure([*autograder, "init", "course"], folder)
        command = [*autograder, name, *arguments]
        runs[name] = measure(command, folder / "course", cores, sample_seconds=5)
        shutil.rmtree(folder)
    return runs


def run(scratch: Path, rounds: int) -> None:
    pythons = {"this": Path(sys.executable)}
    if other := os.environ.get("OTHER_ENVIRONMENT"):
        pythons["the other"] = Path(other, "bin", "python")
    cores = len(os.sched_getaffinity(0))
    runs: dict[str, list[dict[str, Run]]] = {who: [] for who in pythons}
    for _ in range(rounds):
        for who, python in pythons.items():
            runs[who].append(first_runs(python, scratch / "run", cores))
    for name in ("release", "grade"):
        seconds = {who: median_seconds(each[name] for each in runs[who]) for who in pythons}
        for who in pythons:
            report(f"first `{name}` on {cores} cores: {who} checkout", f"{seconds[who]:.1f} s")
        if other:
            ratio = seconds["the other"] / seconds["this"]
            report(f"first `{name}`: the other / this", f"{ratio:.1f}")
