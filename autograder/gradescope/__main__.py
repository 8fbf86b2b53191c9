"""What the zip's two scripts run: `python -m autograder.gradescope prepare|grade /autograder`."""

import sys
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course
from autograder.errors import AutograderError, GraderFault, NoMark
from autograder.gradescope import plan, results
from autograder.intake.reader import read_submission
from autograder.sandbox.host.launch import NO_SANDBOX, NoSandbox
from autograder.sandbox.host.private import keep_private

_PRIVATE = ("source", "submission", "results", "submission_metadata.json")
# Gradescope gives 0 to a run that passes its timeout, so grading ends this much sooner.
_SPARE_SECONDS = 45


def prepare(course: Course, chosen: plan.BundleOptions, root: Path) -> None:
    """While the image is built: draw the cases, and check that the solutions earn full marks."""
    exercises = course.select(chosen.exercises)
    with AdvisingJudge(course, NO_SANDBOX) as judge:
        result = judge.grade(read_submission(course.root / "solutions", course), exercises)
    for exercise in result.exercises:
        if exercise.status != "passed":
            why = "\n".join([exercise.feedback, exercise.detail or "", *result.notes])
            raise GraderFault(f"The solution of {exercise.id} fails here.\n{why}")
    print(f"The solutions earn {result.score:g} of {result.max_score:g}.")
    try:
        with AdvisingJudge(course) as judge:
            judge.prepare([])
    except NoSandbox as refusal:  # the machines that grade may allow more than this one
        print(f"Warning: test this autograder before students use it.\n{refusal}")


def grade(course: Course, chosen: plan.BundleOptions, root: Path) -> None:
    """Write results.json. After a fault of ours there is none, which Gradescope shows as such."""
    start = time.monotonic()
    exercises = course.select(chosen.exercises)
    try:
        submission = read_submission(root / "submission", course, {e.module for e in exercises})
        with AdvisingJudge(course) as judge:
            judge.prepare([])  # refuses at once if there is no sandbox
            seconds = start + chosen.minutes * 60 - _SPARE_SECONDS - time.monotonic()
            result = judge.grade(submission, exercises, seconds=seconds)
        if result.held:
            print(result.why_held())  # which only the instructor sees
        report = results.graded(result, chosen.visibility)
    except NoMark as reason:
        report = results.held(reason)
    report["execution_time"] = round(time.monotonic() - start)
    (root / "results" / "results.json").write_bytes(msgspec.json.encode(report))


def main(step: str, root: Path) -> None:
    for name in ("submission", "results"):
        (root / name).mkdir(exist_ok=True)
    (root / "results" / "results.json").unlink(missing_ok=True)
    # With neither Landlock nor a chroot, these modes are what keeps a worker out.
    for path in filter(Path.exists, (root / name for name in _PRIVATE)):
        path.chmod(path.stat().st_mode & 0o700)
        keep_private(path)
    chosen = msgspec.json.decode(
        (root / "source" / plan.FILE).read_bytes(), type=plan.BundleOptions
    )
    course = Course.find(root / "source" / "course")
    limits = replace(course.settings.limits, memory_mb=chosen.student_memory_mb(course))
    course = Course(course.root, replace(course.settings, limits=limits))
    {"prepare": prepare, "grade": grade}[step](course, chosen, root)


if __name__ == "__main__":
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    except AutograderError as error:
        print(error, file=sys.stderr)  # which only the instructor sees
        sys.exit(error.exit_status)
