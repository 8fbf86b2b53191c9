"""Running the proof on each module of a course."""

import dataclasses
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from autograder.authoring.mutants import hunt
from autograder.authoring.proof import Findings, prove
from autograder.course import Course, Exercise
from autograder.errors import InputError
from autograder.judge.judge import Judge
from autograder.judge.pool import for_each_module


def verify_course(
    course: Course,
    targets: Sequence[str],
    guards: Collection[str],
    fix: bool = False,
    mutants: bool = False,
    seed: str | None = None,
    jobs: int | None = None,
) -> Iterator[tuple[str, Findings]]:
    for solution in (course.root / "solutions").glob("[!_]*.py"):
        if solution.stem not in course.modules:
            raise InputError(
                f"solutions/{solution.name} has no course/{solution.stem}.toml: add it."
            )
    if seed is not None:
        course = dataclasses.replace(course, settings=replace(course.settings, seed=seed))
    exercises = course.select(targets or course.modules)
    return for_each_module(partial(_verify_module, course, guards, fix, mutants), exercises, jobs)


def _verify_module(
    course: Course, guards: Collection[str], fix: bool, mutants: bool, exercises: list[Exercise]
) -> Findings:
    with Judge(course, guards) as judge:
        findings = prove(judge, exercises, fix)
        if mutants and not findings.complaints:
            hunted = hunt(judge, exercises)
            findings.complaints += hunted.complaints
            findings.counts.update(hunted.counts)
    return findings
