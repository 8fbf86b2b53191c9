"""The whole course: `class grade` against a fresh pytest for each submission, and the floor."""

import csv
import random
import shutil
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from autograder.authoring import variants
from autograder.course import Course
from autograder.judge.subject import InProcess
from autograder.judge.suites import Suites
from autograder.sandbox.worker import calls
from autograder.sandbox.worker.loader import Loader
from autograder.submission.reader import read_submission
from benchmarks.measure import AUTOGRADER, ROOT, Run, measure, median_seconds, report

CLASS_SIZE = 30
# Each class: whether it takes turns with the alternatives, and its share of wrong answers.
CLASSES = {"correct": (True, 0.0), "like-the-solutions": (False, 0.0), "fifth-wrong": (False, 0.2)}
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--in-process")


def write_class(course: Course, folder: Path, mixed: bool, wrong_share: float) -> None:
    """Mistakes are written against the solutions' helpers, so a class with any is not mixed."""
    styles = [variants.solutions(course)]
    if mixed:
        others = variants.alternatives(course)
        styles += [work for _, work in others if work.sources.keys() >= course.modules.keys()]
    catalogue = {module: variants.mistakes(course, module) for module in course.modules}
    for number in range(CLASS_SIZE):
        rng = random.Random(number)
        wrong = rng.sample(list(course.exercises), round(wrong_share * len(course.exercises)))
        (student := folder / f"student-{number:02}").mkdir(parents=True)
        for module in course.modules:
            slips = [
                rng.choice([m for m in catalogue[module] if m.exercise.id == id]).code
                for id in wrong
                if course.exercises[id].module == module
            ]
            base = styles[number % len(styles)]
            text = "\n".join([base.sources[module].text, *slips, f"# {student.name}\n"])
            (student / f"{module}.py").write_text(text, encoding="utf-8")


class _Timed(InProcess):
    seconds = 0.0
    count = 0

    def call(self, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        function = calls.resolve(self._module, target)

        def timed(*args: Any, **kwargs: Any) -> Any:
            start = time.perf_counter()
            try:
                return function(*args, **kwargs)
            finally:
                _Timed.seconds += time.perf_counter() - start
                _Timed.count += 1

        self._module.timed = timed
        return super().call("timed", args, kwargs)


def floor(course: Course, folder: Path) -> tuple[float, float]:
    """Seconds inside a submission's own functions on the same cases, and the number of calls."""
    suites = Suites(course)
    _Timed.seconds = _Timed.count = 0
    for student in sorted(folder.iterdir()):
        loader = Loader(read_submission(student, course).sources, package="_timed")
        for exercise in course.exercises.values():
            subject = _Timed(loader.load(exercise.module))
            for test in suites.ready(exercise, False) + suites.ready(exercise, True):
                assert suites.run(test, subject) is None
    suites.close()
    return _Timed.seconds / CLASS_SIZE, _Timed.count / CLASS_SIZE


def class_grade(course: Course, folder: Path, jobs: int = 1, fresh: bool = True) -> Run:
    out = folder.with_suffix(".out")
    if fresh:
        shutil.rmtree(out, ignore_errors=True)
    command = [*AUTOGRADER, "class", "grade", folder, "--out", out, "--jobs", jobs]
    run = measure(command, course.root, cores=jobs, sample_seconds=2)
    with open(out / "grades.csv", encoding="utf-8-sig") as file:
        full = [row["score"] == row["max_score"] for row in csv.DictReader(file)]
    assert full == [not CLASSES[folder.name][1]] * CLASS_SIZE
    return run


def run(scratch: Path, rounds: int) -> None:
    root = scratch / "course"
    for part in ("course", "solutions", "exercises", "tests"):
        shutil.copytree(ROOT / part, root / part)
    shutil.copy(ROOT / "pyproject.toml", root)
    course = Course.find(root)
    for label in ("first `grade solutions`, which draws the cases", "second `grade solutions`"):
        graded = measure([*AUTOGRADER, "grade", "solutions"], root, sample_seconds=2)
        report(label, f"{graded.seconds:.1f} s")
    for name, (mixed, wrong_share) in CLASSES.items():
        write_class(course, folder := scratch / name, mixed, wrong_share)
        ours, theirs = [], []
        for student in sorted(folder.iterdir())[:rounds]:
            ours.append(class_grade(course, folder))
            command = [*PYTEST, "tests/visible", "tests/hidden", "--submission", student]
            theirs.append(measure(command, root, statuses=[int(bool(wrong_share))]))
        each = median_seconds(ours) / CLASS_SIZE
        report(f"{name}: fresh pytest, a submission", f"{median_seconds(theirs):.1f} s")
        report(f"{name}: class grade, a submission", f"{each:.2f} s")
        report(f"{name}: ratio", f"{median_seconds(theirs) / each:.1f}")
        if mixed:
            _details(course, folder, median_seconds(ours), rounds)


def _details(course: Course, folder: Path, one_job: float, rounds: int) -> None:
    floors = [floor(course, folder) for _ in range(rounds)]
    seconds = statistics.median(seconds for seconds, _ in floors)
    report(f"floor, a submission ({floors[0][1]:,.0f} calls)", f"{seconds:.2f} s")
    report("class grade / floor", f"{one_job / CLASS_SIZE / seconds:.1f}")
    again = median_seconds(class_grade(course, folder, fresh=False) for _ in range(rounds))
    report("first run / unchanged regrade", f"{one_job / again:.0f}")
    two_jobs = median_seconds(class_grade(course, folder, jobs=2) for _ in range(rounds))
    report("one job / two jobs", f"{one_job / two_jobs:.2f}")
