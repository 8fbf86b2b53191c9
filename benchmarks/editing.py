"""After one edit: a whole `check`, against a `check` of the edited module alone."""

import statistics
import time
from pathlib import Path

from autograder.authoring import variants
from autograder.authoring.contents import student_files
from autograder.course import Course
from benchmarks.measure import AUTOGRADER, ROOT, measure, report


def write_students_copy(course: Course, copy: Path) -> None:
    """Write the files of a release, without taking the time to verify the course."""
    for name, content in student_files(course, list(course.modules)).items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(content)


def run(scratch: Path, rounds: int) -> None:
    course, copy = Course.find(ROOT), scratch / "students"
    write_students_copy(course, copy)
    for module, source in variants.solutions(course).sources.items():
        (copy / f"exercises/{module}.py").write_text(source.text, encoding="utf-8")
    whole = [*AUTOGRADER, "check"]
    report("the first whole check, which draws the cases", f"{measure(whole, copy).seconds:.1f} s")
    report("a whole check with nothing changed", f"{measure(whole, copy).seconds:.2f} s")

    def after_an_edit(module: str, *targets: str) -> float:
        with (copy / f"exercises/{module}.py").open("a", encoding="utf-8") as file:
            file.write(f"# {time.time()}\n")
        return measure([*whole, *targets], copy).seconds

    ratios, seconds = {}, []
    for module in course.modules:
        pairs = [(after_an_edit(module, module), after_an_edit(module)) for _ in range(rounds)]
        alone, everything = (statistics.median(column) for column in zip(*pairs))
        ratios[module] = everything / alone
        seconds.append(alone)
    worst = max(ratios, key=ratios.__getitem__)
    report("one module, median", f"{statistics.median(seconds):.2f} s")
    report("whole / one module, median", f"{statistics.median(ratios.values()):.2f}")
    report("whole / one module, worst", f"{ratios[worst]:.2f} ({worst})")
