"""Proving that an ordinary suite, run apart from the code, gives real pytest's verdicts."""

import math
import time
from collections.abc import Iterator, Sequence

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.authoring.mutants import mutate
from autograder.beside.runs import PytestRun, SuiteFile
from autograder.course import Course, Exercise, files
from autograder.course.contract import read_text
from autograder.errors import BESIDE
from autograder.judge.properties import is_property
from autograder.judge.specification import Part, Test
from autograder.judge.work import Work
from autograder.source.source import Source, Submission

MUTANTS = 12


def passes_in_pytest(judge: AdvisingJudge, module: str) -> Iterator[str]:
    """Suggest `beside = true` if real pytest passes a solution that fails in a worker."""
    solution = variants.solutions(judge.course)
    runs = [_run(judge.course, file, solution) for file in _ordinary(judge, module)]
    verdicts = {outcome.verdict for run in runs for outcome in run.outcomes.values()}
    if verdicts - {"skipped"} == {"passed"} and not any(run.obstacle for run in runs):
        yield f"In real pytest, the solution of {module} passes. {BESIDE.format(module)}"


def differences(judge: AdvisingJudge, exercises: Sequence[Exercise]) -> Iterator[str]:
    """Complain if real pytest gives another verdict on the solution, the stub or a mutant."""
    course, module = judge.course, exercises[0].module
    solution = variants.solutions(course)
    for file in _ordinary(judge, module):
        found = [judge.suites.specification(exercise) for exercise in exercises]
        tests = [t for s in found for t in s.tests if t.identity.hidden == file.hidden]
        tests = [test for test in tests if _is_comparable(test)]
        file.seeds = {name: p.identity.seed for t in tests for name, p in _by_name(t).items()}
        seconds = math.inf
        for who, text in _versions(course, module, solution) if tests else ():
            work, start = variants.with_text(solution, module, text), time.monotonic()
            real = _run(course, file, work, list(file.seeds), start + seconds)
            if seconds == math.inf:
                seconds = 3 + 5 * (time.monotonic() - start)
            elif real.obstacle or any(outcome.doubts for outcome in real.outcomes.values()):
                continue  # apart, code that does not load or end is meant to lose less
            for test, passed in _run_apart(judge, work, tests):
                names = _by_name(test)
                if passed != (len(real.passed(names)) == len(names)):
                    ours, theirs = ("passes", "fails") if passed else ("fails", "passes")
                    why = next(filter(None, (real.outcome(name).text for name in names)), "")
                    yield (
                        f"{file.path}: {who} {ours} {test.parts[0].item.originalname} here, but "
                        f"{theirs} it in real pytest. {BESIDE.format(module)}\n{why}"
                    ).rstrip()
                    return


def _ordinary(judge: AdvisingJudge, module: str) -> Iterator[SuiteFile]:
    """Yield the module's suites that import it, and nothing of ours."""
    for hidden, kind in enumerate([files.VISIBLE, files.HIDDEN]):
        imports = Source("", read_text(judge.course.root, kind, module)).imports
        imported = {found.origin.partition(".")[0] for found in imports}
        if imported & {module, "exercises"} and "autograder" not in imported:
            yield SuiteFile(judge.course, module, judge.launcher, bool(hidden))


def _is_comparable(test: Test) -> bool:
    """Whether it was written in the suite, and has the same cases in real pytest."""
    item = test.parts[0].item
    is_written = item.function.__module__ == item.module.__name__
    return is_written and not is_property(item.obj) and "seed" not in item.fixturenames


def _by_name(test: Test) -> dict[str, Part]:
    item = test.parts[0].item
    name = item.nodeid.partition("::")[2].partition("[")[0]
    if not hasattr(item, "callspec"):
        return {name: test.parts[0]}
    return {f"{name}[{number}]": part for number, part in enumerate(test.parts, 1)}


def _versions(course: Course, module: str, solution: Submission) -> Iterator[tuple[str, str]]:
    yield "the solution", solution.sources[module].text
    yield "the stub", course.contracts[module].text
    mutants = list(mutate(solution.sources[module].text))
    for mutant in mutants[:: math.ceil(len(mutants) / MUTANTS) or 1]:
        yield f'the mutant "{mutant.name}"', mutant.text


def _run(
    course: Course,
    file: SuiteFile,
    work: Submission,
    names: list[str] | None = None,
    deadline: float = math.inf,
) -> PytestRun:
    # The work is the course's own, so its worker may hold the solutions that a test imports.
    solutions = {f"solutions.{n}": s for n, s in variants.solutions(course).sources.items()}
    return file.run(work.sources | solutions, names, deadline)


def _run_apart(
    judge: AdvisingJudge, work: Submission, tests: list[Test]
) -> list[tuple[Test, bool]]:
    verdicts = []
    remote = Work(judge.course, work).remote(judge.launcher, tests[0].identity.exercise.module)
    with judge.suites.session.active():
        for exercise in dict.fromkeys(test.identity.exercise for test in tests):
            own = [test for test in tests if test.identity.exercise == exercise]
            with judge.suites.runner(remote, exercise, tests[0].identity.hidden) as runner:
                verdicts += [(test, runner.run(test).failure is None) for test in own]
    remote.worker.stop()
    return verdicts
