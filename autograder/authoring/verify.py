"""Running the proof on each module of a course."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing

from msgspec.structs import replace

from autograder.authoring.findings import Findings
from autograder.authoring.mutants import hunt
from autograder.authoring.proof import prove
from autograder.course import Course, Exercise
from autograder.pool import Pool, Setup, close_judge, core_count, judge_for


def verify_course(
    course: Course,
    targets: Sequence[str],
    guards: Collection[str],
    fix: bool = False,
    mutants: bool = False,
    seed: str | None = None,
    jobs: int | None = None,
    faults: bool = False,
) -> Iterator[tuple[str, Findings]]:
    settings = course.settings if seed is None else replace(course.settings, seed=seed)
    exercises = course.select(targets or course.modules)
    size = min(jobs or core_count(), len({exercise.module for exercise in exercises}))
    with closing(Pool(Setup(course.root, settings, tuple(guards)), size)) as pool:
        yield from pool.for_each_module(_verify_module, exercises, fix, mutants, faults)


def _verify_module(
    setup: Setup, exercises: list[Exercise], fix: bool, mutants: bool, faults: bool
) -> Findings:
    try:
        findings = prove(judge := judge_for(setup), exercises, fix, faults)
        if mutants and not findings.complaints:
            hunted = hunt(judge, exercises)
            findings.complaints += hunted.complaints
            findings.counts.update(hunted.counts)
        return findings
    finally:
        close_judge()  # the proof may have written recordings, which are part of its keys
