"""The proof of a module whose tests run beside the code."""

import math
from collections.abc import Iterator, Sequence

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.authoring.findings import Findings
from autograder.course import Course, Exercise, files
from autograder.course.contract import read_text
from autograder.course.stubs import BEGIN


def prove_beside(judge: AdvisingJudge, exercises: Sequence[Exercise], findings: Findings) -> None:
    """Name the tests that have no decoy, and complain of a stub that passes."""
    course, module = judge.course, exercises[0].module
    suite = judge.beside.suite(module)
    suite.prepare()
    bare, count = suite.without_decoy()
    findings.counts.update({"tests": count, "decoys": count - len(bare)})
    if bare:
        findings.remarks.append(
            f"{len(bare)} of {count} tests have no decoy, so code that tampers with them would "
            f"not be noticed: {', '.join(bare)}."
        )
    if not course.solution(module).is_file():
        return
    stub = variants.with_text(variants.solutions(course), module, course.contracts[module].text)
    for exercise, result in zip(exercises, suite.grade(stub, exercises, math.inf).exercises):
        if result.status == "passed" and exercise.points and not exercise.allow_trivial:
            findings.complaints.append(
                f"{exercise.id}: the stub passes every test. If that is meant, set `allow_trivial "
                f"= true` under [exercises.{exercise.name}] in course/{module}.toml."
            )
        elif result.score:
            findings.remarks.append(
                f"{exercise.id}: the untouched stub earns {result.score:g} of {exercise.points:g}."
            )


def has_own_stub(course: Course, module: str) -> bool:
    """Whether a module's stub is written by hand, and not made from a marked solution."""
    solution = read_text(course.root, files.SOLUTION, module)
    return course.modules[module].beside and BEGIN not in solution


def keep_own_stub(course: Course, module: str) -> Iterator[str]:
    """Keep a stub that was written by hand in course/stubs/, where nobody fills it in."""
    if not course.solution(module).is_file():
        return
    paths = [course.path(kind, module) for kind in (files.CONTRACT, files.STUB)]
    stub = course.contracts[module].text
    if not any(path.is_file() for path in paths):
        yield f"{module} has no stub: put what students start from in exercises/{module}.py."
    elif stub.strip() == read_text(course.root, files.SOLUTION, module).strip():
        yield f"The stub of {module} is its solution, which students would get. Write a blank one."
    else:
        for path in paths:
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(stub, encoding="utf-8", newline="\n")
