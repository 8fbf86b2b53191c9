"""The first 14 modules: `class grade` against a fresh pytest for each submission, and the floor."""

import csv
import shutil
import statistics
import sys
from pathlib import Path

from autograder.course import Course
from benchmarks.classes import CLASS_SIZE, CLASSES, write_class
from benchmarks.floor import floor
from benchmarks.measure import AUTOGRADER, ROOT, Run, measure, median_seconds, report

# The others are left out, so that the figures stay comparable as the course grows.
FIRST_MODULES = (
    *("descriptive", "probability", "distributions", "sampling", "bayes", "calculus", "vectors"),
    *("matrices", "regression", "pca", "learning", "backprop", "autodiff", "plotting"),
)
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--in-process")


def copy_course(root: Path) -> Course:
    others = Course.find(ROOT).modules.keys() - FIRST_MODULES
    later = [f"{prefix}{name}.*" for name in others for prefix in ("", "test_")]
    left_out = shutil.ignore_patterns(*later, "engine", "__pycache__")
    for part in ("course", "solutions", "exercises", "tests"):
        shutil.copytree(ROOT / part, root / part, ignore=left_out)
    shutil.copy(ROOT / "pyproject.toml", root)
    return Course.find(root)


def class_grade(course: Course, folder: Path, jobs: int = 1, fresh: bool = True) -> Run:
    out = folder.with_suffix(".out")
    if fresh:
        shutil.rmtree(out, ignore_errors=True)
    command = [*AUTOGRADER, "class", "grade", folder, "--out", out, "--jobs", jobs]
    run = measure(command, course.root, cores=jobs, sample_seconds=2)
    with open(out / "grades.csv", encoding="utf-8-sig") as file:
        full = [row["score"] == row["max_score"] for row in csv.DictReader(file)]
    assert full == [not CLASSES[folder.name].wrong_share] * CLASS_SIZE
    return run


def run(scratch: Path, rounds: int) -> None:
    course = copy_course(root := scratch / "course")
    for label in ("first `grade solutions`, which draws the cases", "second `grade solutions`"):
        graded = measure([*AUTOGRADER, "grade", "solutions"], root, sample_seconds=2)
        report(label, f"{graded.seconds:.1f} s")
    for name, kind in CLASSES.items():
        write_class(course, folder := scratch / name, kind)
        students = sorted(folder.iterdir())
        ours, theirs = [], []
        for student in students[:rounds]:
            ours.append(class_grade(course, folder))
            command = [*PYTEST, "tests/visible", "tests/hidden", "--submission", student]
            theirs.append(measure(command, root, statuses=[int(bool(kind.wrong_share))]))
        each = median_seconds(ours) / CLASS_SIZE
        # The rounding is the benchmark's work, and so is no part of the floor.
        write_class(course, own := scratch / f"{name}-floor", kind, rounds_its_own_way=False)
        floors = floor(course, sorted(own.iterdir())[:6])
        seconds, calls = (statistics.mean(column) for column in zip(*floors))
        report(f"{name}: fresh pytest, a submission", f"{median_seconds(theirs):.1f} s")
        report(f"{name}: class grade, a submission", f"{each:.2f} s")
        report(f"{name}: floor, a submission ({calls:,.0f} calls)", f"{seconds:.2f} s")
        report(f"{name}: pytest / class grade", f"{median_seconds(theirs) / each:.1f}")
        report(f"{name}: class grade / floor", f"{each / seconds:.1f}")
        if name == "three-styles":
            _regrades(course, folder, median_seconds(ours))


def _regrades(course: Course, folder: Path, first: float) -> None:
    unchanged = class_grade(course, folder, fresh=False)
    report("first run / unchanged regrade", f"{first / unchanged.seconds:.0f}")
    for module in ("descriptive", "learning"):
        with course.suite(module, hidden=True).open("a", encoding="utf-8") as file:
            file.write("# An edit.\n")
        edited = class_grade(course, folder, fresh=False)
        report(
            f"first run / regrade after {module}'s tests change", f"{first / edited.seconds:.1f}"
        )
    report("one job / two jobs", f"{first / class_grade(course, folder, jobs=2).seconds:.2f}")
