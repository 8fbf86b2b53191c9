"""Marking a module whose pytest suites run beside the code."""

import ast
import re
import textwrap
import time
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import PurePosixPath

from autograder.beside import decoys, doubts
from autograder.beside.grader import not_handed_in
from autograder.beside.runs import (
    OUT_OF_TIME,
    ItemOutcome,
    PytestItem,
    PytestRun,
    SuiteFile,
    function_of,
)
from autograder.course import Course, Exercise, files
from autograder.course.contract import read_text
from autograder.errors import GraderFault
from autograder.result import ExerciseResult, Result, Status, Verdict, warning_about
from autograder.sandbox.host.launch import Launcher
from autograder.source.definitions import lines_of
from autograder.source.program import Program
from autograder.source.source import Source, Submission
from autograder.text import decode, printable

_REPLACED = "imports {}, and got the course's file of that name in its place."
_LEFT_OUT = (
    "The solution skips {} of the tests in {} where this was graded, perhaps for want of a "
    "library. Such tests count for nobody: {}."
)


@dataclass(frozen=True)
class CountedTest:
    """A test that counts."""

    name: str
    title: str
    exercise: Exercise
    hidden: bool
    has_decoy: bool = False


@dataclass(frozen=True)
class _Rehearsed:
    tests: list[CountedTest]
    decoy: str
    solution: PytestRun


Verdicts = list[tuple[CountedTest, ItemOutcome]]


class PytestSuite:
    def __init__(self, course: Course, module: str, launcher: Launcher, hidden: bool) -> None:
        self._course, self._module, self._hidden = course, course.modules[module], hidden
        self._visible = SuiteFile(course, module, launcher, hidden=False)
        self._files = [self._visible]
        if hidden:
            self._files.append(SuiteFile(course, module, launcher, hidden=True))

    def prepare(self) -> None:
        """Rehearse the tests on the solution, and raise a `GraderFault` if that goes wrong."""
        if self._hidden:
            _ = self._rehearsed

    @cached_property
    def _rehearsed(self) -> dict[SuiteFile, _Rehearsed]:
        rehearsed = {file: self._rehearse(file) for file in self._files if file.exists}
        tested = {test.exercise for part in rehearsed.values() for test in part.tests}
        for exercise in self._module.exercises:
            if exercise.points and exercise not in tested:
                raise GraderFault(
                    f"No test belongs to {exercise.id}. Put a suite in {self._visible.path} or "
                    f"{self._files[-1].path}, or name its `tests` in course/{exercise.module}.toml."
                )
        return rehearsed

    def _rehearse(self, file: SuiteFile) -> _Rehearsed:
        """List the tests that the solution passes, and keep the decoys that it fails."""
        root = self._course.root
        names = [path.stem for path in root.glob("solutions/[!.]*.py") if path.stem != "__init__"]
        solution = {name: Source(name, read_text(root, files.SOLUTION, name)) for name in names}
        run = file.run(solution, watch=True)
        for name, outcome in [("loading", run.obstacle), *run.outcomes.items()]:
            if outcome and outcome.verdict not in ("passed", "skipped"):
                raise GraderFault(f"The solution fails {file.path} ({name}):\n{outcome.text}")
        opened = {name for outcome in run.outcomes.values() for name in outcome.opened}
        for name in list(file.files):
            if name.startswith(files.PRIVATE_DATA) and PurePosixPath(name).name not in opened:
                del file.files[name]
        tests = [test for test in run.tests if run.passed([test.name])]
        decoy, changed = decoys.decoy_file(decode(file.files[file.path]), [t.line for t in tests])
        tried = file.run(solution, [test.name for test in tests], decoy=decoy).outcomes
        failed = {name for name, outcome in tried.items() if outcome.verdict == "failed"}
        kept = {test.name for test in tests if test.line in changed and test.name in failed}
        return _Rehearsed(self._listed(file, tests, kept), decoy, run)

    def _listed(
        self, file: SuiteFile, tests: list[PytestItem], decoyed: set[str]
    ) -> list[CountedTest]:
        used = _names_used(decode(file.files[file.path])) if self._module.exercises[1:] else {}
        return [
            CountedTest(
                test.name,
                _title(test),
                _owner(test.name, used.get(test.line, set()), self._module.exercises),
                file.hidden,
                test.name in decoyed,
            )
            for test in tests
        ]

    def without_decoy(self) -> tuple[list[str], int]:
        """Return the names of the tests that have no decoy, and the number of all tests."""
        tests = [test for part in self._rehearsed.values() for test in part.tests]
        return [test.name for test in tests if not test.has_decoy], len(tests)

    def try_visible(
        self, submission: Submission, deadline: float
    ) -> tuple[Verdicts, ItemOutcome | None]:
        """Run the visible suite with no solution to go by. Also returns why it did not load."""
        run = self._visible.run(submission.sources, deadline=deadline)
        tests = [test for test in run.tests if run.outcome(test.name).verdict != "skipped"]
        listed = self._listed(self._visible, tests, set())
        return [(test, run.outcome(test.name)) for test in listed], run.obstacle

    def grade(
        self, submission: Submission, exercises: Sequence[Exercise], deadline: float
    ) -> Result:
        name = self._module.name
        if (source := submission.sources.get(name)) is None:
            return not_handed_in(f"{name}.py", exercises)
        seen: Verdicts = []
        fooled, obstacle = [], None
        for file, part in self._rehearsed.items() if self._hidden else ():
            tests = [test for test in part.tests if test.exercise in exercises]
            # All of a suite runs whatever is asked for, as a test may rely on those before it.
            run = file.run(submission.sources, [test.name for test in part.tests], deadline)
            for test, outcome in run.outcomes.items():
                if run.passed([test]) and outcome.skips > part.solution.outcome(test).skips:
                    run.outcomes[test] = ItemOutcome("skipped")
            copies = _run_decoys(file, part, submission, run, deadline + decoys.GRACE_SECONDS)
            fooled += [t.title for t in tests if t.has_decoy and copies.passed([t.name])]
            seen += [(test, run.outcome(test.name)) for test in tests]
            obstacle = obstacle if file.hidden else run.obstacle
        if not self._hidden:
            seen, obstacle = self.try_visible(submission, deadline)
        elif not self._visible.exists and any(outcome.verdict != "passed" for _, outcome in seen):
            obstacle = self.try_visible(submission, deadline)[1]  # this only imports the module
        is_stub = source.text.strip() == self._course.contracts[name].text.strip()
        program = Program(submission.sources)
        blank = [e for e in exercises if is_stub or not (obstacle or program.started(e))]
        is_private = any(n.startswith(files.PRIVATE_DATA) for n in self._files[-1].files)
        results = [
            _result(
                e, [s for s in seen if s[0].exercise == e], obstacle, source, e in blank, is_private
            )
            for e in exercises
        ]
        warnings = self._warnings(submission, results, seen) if self._hidden else ()
        is_reusable = time.monotonic() < deadline and not any(o.was_unlucky for _, o in seen)
        return Result.of(results, (), warnings, is_reusable, decoys.held(name, fooled))

    def _warnings(
        self, submission: Submission, results: list[ExerciseResult], seen: Verdicts
    ) -> tuple[str, ...]:
        """Tell the instructor of lost marks that may not be the student's doing, and lost tests."""
        replaced = self._files[-1].replaced(submission.used_by(self._module.name))
        warnings = []
        for result in (r for r in results if r.status not in ("passed", "not_started")):
            met = [d for test, o in seen if test.exercise.id == result.id for d in o.doubts]
            if found := [*doubts.sentences(met), *map(_REPLACED.format, replaced)]:
                warnings.append(printable(warning_about(result.id, found)))
        for file, part in self._rehearsed.items():
            run = part.solution
            if left_out := [t for t in run.tests if not (t.is_off or run.passed([t.name]))]:
                # By title, which is all that a student may see of a hidden test.
                titles = ", ".join(map(_title, left_out[:10]))
                warnings.append(printable(_LEFT_OUT.format(len(left_out), file.path, titles)))
        return tuple(warnings)


def _run_decoys(
    file: SuiteFile, part: _Rehearsed, submission: Submission, run: PytestRun, deadline: float
) -> PytestRun:
    """Run copies of the tests that passed. If time runs out for that, their passes do not count."""
    if not run.passed([test.name for test in part.tests if test.has_decoy]):
        return PytestRun()
    passed = run.passed([test.name for test in part.tests])
    copies = file.run(submission.sources, passed, deadline, part.decoy)
    if time.monotonic() > deadline:
        run.outcomes |= dict.fromkeys(passed, OUT_OF_TIME)
    return copies


def _title(test: PytestItem) -> str:
    case = re.search(r"\[\d+\]$", test.name)
    line = test.docstring.partition("\n")[0]
    return printable(f"{line} {case[0]}" if line and case else line or test.name)


def _names_used(suite: str) -> dict[int, set[str]]:
    """Return the names in each function of a file, by the line on which it starts."""
    return {
        lines_of(node).start: {
            getattr(inner, "id", getattr(inner, "attr", "")) for inner in ast.walk(node)
        }
        for node in ast.walk(ast.parse(suite))
        if isinstance(node, decoys.Function)
    }


def _owner(test: str, used: set[str], exercises: Sequence[Exercise]) -> Exercise:
    """Return the exercise that a test belongs to, by the rule in docs/beside.md."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name).lower()

    function = function_of(test)
    forms = [function, *function.split("::")]
    for exercise in exercises:
        if any(fnmatchcase(form, pattern) for form in forms for pattern in exercise.tests):
            return exercise
    free = [exercise for exercise in exercises if not exercise.tests] or list(exercises)
    of_class = [e for e in free if plain(forms[1]) == "test" + plain(e.name)]
    possible = of_class or [e for e in free if e.name.partition(".")[0] in used] or free
    named = [exercise for exercise in possible if plain(exercise.name) in plain(function)]
    return max(named, key=lambda exercise: len(exercise.name), default=possible[-1])


def _result(
    exercise: Exercise,
    seen: Verdicts,
    obstacle: ItemOutcome | None,
    source: Source,
    is_blank: bool,
    is_private: bool,
) -> ExerciseResult:
    """Mark an exercise. Only the visible suite's worker shapes what the student reads."""
    failures = [(test, outcome) for test, outcome in seen if outcome.verdict != "passed"]
    visible = [(test, outcome) for test, outcome in failures if not test.hidden]
    hidden = [(test, outcome) for test, outcome in failures if test.hidden]
    passes = len(seen) - len(failures)
    first = visible[0][1] if visible else None if passes else obstacle
    status: Status = "failed" if failures or first else "passed"
    if first and first.verdict in ("error", "timeout"):
        status = first.verdict
    if first and first is obstacle:
        lines = [first.text]
    else:
        lines = [_in_full(test, outcome.text) for test, outcome in visible[:1]]
        lines += [f"Also failed: {test.title}" for test, _ in visible[1:]]
        lines += [f"Failed a hidden test: {test.title}" for test, _ in hidden]
    if is_blank and not passes:
        status, lines = "not_started", ["Not started yet."]
    detail = [
        _in_full(t, "Its input is private data." if is_private else o.text) for t, o in hidden
    ]
    share = passes / len(seen) if seen else float(status == "passed")
    return ExerciseResult(
        id=exercise.id,
        status=status,
        score=round(exercise.points * share, 4),
        max_score=exercise.points,
        feedback=printable("\n".join(lines)),
        tests=tuple(Verdict(t.title, t.hidden, o.verdict == "passed") for t, o in seen),
        file=source.file,
        was_not_run=any(outcome is OUT_OF_TIME for _, outcome in seen),
        detail=printable("\n".join(detail[:10])) or None,
        working=f"It passes {passes} of {len(seen)} tests, which count equally."
        if failures
        else "",
    )


def _in_full(test: CountedTest, text: str) -> str:
    return f"Failed: {test.title}\n{textwrap.indent(text[:8000] or 'It was skipped.', '  ')}"
