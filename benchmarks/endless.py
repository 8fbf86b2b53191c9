"""What endless code costs `grade`, in units of `cpu_seconds`."""

import time
from pathlib import Path

from msgspec.structs import replace

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Course
from autograder.source.source import Source, Submission
from benchmarks.measure import AUTOGRADER, ROOT, Run, measure, report

ENDLESS = "while True: pass"
SECONDS = 120
SINGLES = ("descriptive.median", "descriptive.mean", "calculus.gradient", "pca.power_iteration")


def grade(folder: Path, texts: dict[str, str], *options: str) -> Run:
    folder.mkdir(exist_ok=True)
    for module, text in texts.items():
        (folder / f"{module}.py").write_text(text, encoding="utf-8")
    return measure([*AUTOGRADER, "grade", folder, "--json", *options], ROOT)


def run(scratch: Path, rounds: int) -> None:
    course = Course.find(ROOT)
    limit = course.settings.limits.cpu_seconds
    right = {name: source.text for name, source in variants.solutions(course).sources.items()}
    grade(scratch / "right", right)  # which draws the cases
    for id in SINGLES:
        module, _, name = id.partition(".")
        before = grade(scratch / "right", {}, "--only", module).seconds
        endless = {**right, module: f"{right[module]}\ndef {name}(*args, **kwargs):\n {ENDLESS}\n"}
        after = grade(scratch / id, endless, "--only", module).seconds
        report(f"{id} is endless: the extra time for its module", f"{(after - before) / limit:.2f}")
    _whole_course(course)


def _whole_course(course: Course) -> None:
    """Grade as a pull request does, but with a fifth of its time and of `cpu_seconds`."""
    limits = replace(course.settings.limits, cpu_seconds=course.settings.limits.cpu_seconds / 5)
    course = Course(course.root, replace(course.settings, limits=limits))
    stubs = {name: course.stub(name).read_text(encoding="utf-8") for name in course.modules}
    texts = {name: s.replace("raise NotImplementedError", ENDLESS) for name, s in stubs.items()}
    work = Submission({name: Source(f"{name}.py", text) for name, text in texts.items()})
    with AdvisingJudge(course) as judge:
        judge.prepare(course.select())
        start = time.monotonic()
        result = judge.grade(work, course.select(), seconds=SECONDS)
        seconds = time.monotonic() - start
    tested = sum(not e.was_not_run for e in result.exercises)
    report(f"all are endless: the time taken, of {SECONDS} s allowed", f"{seconds:.0f} s")
    report(
        f"for each of the {tested} that were run", f"{seconds / tested / limits.cpu_seconds:.2f}"
    )
