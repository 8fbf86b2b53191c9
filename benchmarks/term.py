"""Each `class` command on a model-written term of six assignments, with 100 and 1,000 students."""

import resource
import shutil
import statistics
from collections import defaultdict
from pathlib import Path

from benchmarks.measure import AUTOGRADER, ROOT, measure, report
from tests.engine.classroom.terms import SETTINGS, make_term

SIZES = 100, 1000


def run(scratch: Path, rounds: int) -> None:
    course = shutil.copytree(ROOT / "tests" / "engine" / "toy", scratch / "toy")
    with (course / "pyproject.toml").open("a") as settings:
        settings.write(SETTINGS)
    seconds: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))

    def time(size: int, command: str, assignment: str | None, *arguments: object) -> None:
        options = ["--out", scratch / f"out-{size}"] + ["--jobs=1"] * (command == "grade")
        options += [f"--assignment={assignment}"] if assignment else []
        before = _cpu_seconds()
        measure([*AUTOGRADER, "class", command, *options, *arguments], course)
        seconds[command][size].append(_cpu_seconds() - before)

    for size in SIZES:
        term = make_term(scratch / str(size), size)
        for command in term.commands:
            time(size, *command)
        student = next(iter(term.facts))
        for id, facts in term.facts.items():
            if facts[5].unreadable:  # or it could not be made final
                time(size, "excuse", "w5", id, "--reason=x")
        for round in range(rounds):
            time(size, "totals", None)
            time(size, "report", "w5")
            time(size, "time", "w5", student, f"2025-10-1{round % 10} 10:00")
            time(size, "match", "w5", student, student)
            time(size, "finalise", "w5")
            time(size, "reopen", "w5", "--reason=x")
            time(size, "log", None)
    for command, times in seconds.items():
        small, large = (statistics.median(times[size]) for size in SIZES)
        report(f"class {command}", f"{small:.2f} and {large:.2f} CPU s, {large / small:.1f}x")


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
