"""What endless code costs `grade`, in units of `cpu_seconds`."""

import json
from pathlib import Path

from autograder.authoring import variants
from autograder.course import Course
from benchmarks.measure import AUTOGRADER, ROOT, Run, measure, report

ENDLESS = "while True: pass"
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
    stubs = {name: course.stub(name).read_text(encoding="utf-8") for name in course.modules}
    everything = {
        name: s.replace("raise NotImplementedError", ENDLESS) for name, s in stubs.items()
    }
    graded = grade(scratch / "endless", everything)
    count = sum(e["status"] == "timeout" for e in json.loads(graded.output)["exercises"])
    report(f"all are endless, and {count} time out", f"{graded.seconds:.0f} s")
    report("the same, for each", f"{graded.seconds / count / limit:.2f}")
