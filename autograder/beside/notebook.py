"""Marking an imported notebook, as nbgrader or Otter would."""

import ast
import json
import math
import re
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from msgspec import structs

from autograder.beside import decoys, doubts
from autograder.beside.cells import OUT_OF_TIME, CellOutcome, CellRunner, CellTask, tasks_for
from autograder.beside.grader import not_handed_in
from autograder.beside.worker import as_files, libraries_for
from autograder.course import Course, Exercise
from autograder.course.files import Files
from autograder.errors import GraderFault, InputError
from autograder.intake.magics import plain_python
from autograder.intake.placing import filled_in
from autograder.intake.plan import Plan, Step, notebook_path, read_plan, source_digest
from autograder.result import ExerciseResult, Result, Status, Verdict, warning_about
from autograder.sandbox.host.launch import Launcher
from autograder.source.source import Source, Submission
from autograder.text import decode, printable

Outcomes = dict[CellTask, CellOutcome]
_SOLUTION_FAILS = "fails {}, but so does the solution."
_PUT_BACK = "fails {}, whose cell was not in the notebook, and was put back."
# Code like this starts with Matplotlib loaded, which only saves it time.
_DRAWS = re.compile(r"matplotlib|pylab|seaborn|\.(plot|hist|boxplot)\b")


class NotebookSuite:
    def __init__(self, course: Course, module: str, launcher: Launcher, hidden: bool) -> None:
        self._course, self._module, self._launcher, self._hidden = course, module, launcher, hidden
        self._path = notebook_path(course, module)
        self._visible = read_plan(course, module)
        self._plan = read_plan(course, module, hidden)

    def prepare(self) -> None:
        """Rehearse the tests on the solution, and raise a `GraderFault` if that goes wrong."""
        if self._hidden:
            _ = self._decoys

    @cached_property
    def _files(self) -> Files:
        try:
            names = [*self._plan.files, *self._plan.own_files]
            return {name: (self._path.parent / name).read_bytes() for name in names}
        except OSError as error:
            raise InputError(f"{self._path.name} needs {error.filename}, which is gone.") from None

    def _run(
        self,
        tasks: Sequence[CellTask],
        plan: Plan,
        helpers: Files,
        deadline: float = math.inf,
        endless: Sequence[Step] = (),
    ) -> Outcomes:
        """Run the tasks up to the last test. The course's files replace the student's."""
        files = helpers | {name: self._files[name] for name in plan.files}
        code = "\n".join([*(task.step.code for task in tasks), *map(decode, helpers.values())])
        libraries = {*self._libraries, *self._launcher.preloads.wanted({self._module: code})}
        if _DRAWS.search(code):
            libraries.add("matplotlib")
        limits = self._course.limits(self._module)
        runner = CellRunner(self._launcher, limits, files, libraries, plan.prelude, deadline)
        return runner.run(_up_to_last(tasks, lambda step: step.exercise), endless)

    @cached_property
    def _libraries(self) -> list[str]:
        """The libraries that the course's own code imports."""
        texts = [plain_python(text, ()) for text in self._plan.code()]
        texts += [decode(data) for name, data in self._files.items() if name.endswith(".py")]
        own = {part.removesuffix(".py") for name in self._files for part in name.split("/")}
        return libraries_for(self._course, texts, {*own, "nose", "otter"})

    def try_solution(self, visible: bool = False) -> Outcomes:
        plan = self._visible if visible else self._plan
        return self._run(tasks_for(filled_in(self._plan), plan), plan, self._own_files)

    @property
    def _own_files(self) -> Files:
        return {name: self._files[name] for name in self._plan.own_files}

    @cached_property
    def rehearsal(self) -> Outcomes:
        """Run the solution. If our limits or a missing library fail it, nobody is graded."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            digest = source_digest(json.loads(decode(self._path.read_bytes())))
            if digest != self._plan.source_digest:
                raise InputError(
                    f"{self._path} has changed since its tests were read. "
                    f"Run `autograder verify {self._module} --fix`."
                )
        outcomes = self.try_solution()
        errors = {task: outcome for task, outcome in outcomes.items() if outcome.error}
        limited = [(t.label, o.error) for t, o in errors.items() if {*o.doubts} - {"shell"}]
        if limited and any(task.step.points for task in errors):
            label, error = limited[0]
            raise GraderFault(
                f"The solution in {self._path} cannot run here. Install what it lacks, or raise "
                f"[limits] in course/{self._module}.toml. Then run `autograder verify --fix`.\n"
                + printable(error if error.startswith(label) else f"{label}: {error}")
            )
        return outcomes

    @cached_property
    def _decoys(self) -> dict[Step, Step]:
        """For each test that has one, a decoy that the solution fails."""
        tests = [t.step for t, o in self.rehearsal.items() if t.step.exercise and not o.error]
        made = {test: decoy for test in tests if (decoy := _decoy(test))}
        tried = self._run_decoys(list(self.rehearsal), made, self._own_files)
        return {test: made[test] for test, outcome in tried.items() if outcome.error}

    def _run_decoys(
        self,
        tasks: Sequence[CellTask],
        copies: dict[Step, Step],
        helpers: Files,
        deadline: float = math.inf,
    ) -> dict[Step, CellOutcome]:
        """Run the notebook with copies in place of some tests, and return what those gave."""
        tasks = _up_to_last(tasks, lambda step: step in copies)
        changed = [replace(task, step=copies.get(task.step, task.step)) for task in tasks]
        outcomes = self._run(changed, self._plan, helpers, deadline).values()
        return {t.step: o for t, o in zip(tasks, outcomes) if t.step in copies}

    def without_decoy(self) -> tuple[list[str], int]:
        """Return the names of the tests that have no decoy, and the number of all tests."""
        tests = [task.step for task in self.rehearsal if task.step.exercise]
        return [test.title for test in tests if test not in self._decoys], len(tests)

    def grade(
        self, submission: Submission, exercises: Sequence[Exercise], deadline: float
    ) -> Result:
        if (source := submission.sources.get(self._module)) is None:
            return not_handed_in(self._path.name, exercises)
        self.prepare()
        used = submission.used_by(self._module)
        helpers = as_files({name: used[name] for name in used if name != self._module})
        asked = {exercise.name for exercise in exercises}
        outcomes = self._run(tasks_for(source, self._plan), self._plan, helpers, deadline)
        # A test that the solution fails, and that has no points, says nothing about the work.
        rehearsal = self.rehearsal.items() if self._hidden else ()
        void = {
            *self._plan.void,
            *(t.step.title for t, o in rehearsal if o.error and not t.step.points),
        }
        tests = {t.step: o for t, o in outcomes.items() if t.step.exercise in asked}
        tests = {step: tests[step] for step in tests if step.title not in void}
        tried = {}
        if self._hidden:
            copies = {s: self._decoys[s] for s in tests if s in self._decoys and not tests[s].error}
            finishing = [t for t, o in outcomes.items() if not (o.timeout and t.step.exercise)]
            tried = self._run_decoys(finishing, copies, helpers, deadline + decoys.GRACE_SECONDS)
        # A pass does not count if the time ran out before its decoy.
        tests |= {step: outcome for step, outcome in tried.items() if outcome is OUT_OF_TIME}
        failed = [step for step in tests if tests[step].error]
        shown = self._shown(source, outcomes, failed, helpers, deadline)
        results = [self._result(e, source, tests, shown) for e in exercises]
        return Result.of(
            results,
            warnings=self._warnings(source, outcomes, results) if self._hidden else (),
            reusable=not any(o.was_unlucky for o in [*outcomes.values(), *tried.values()]),
            held=decoys.held(self._module, [s.title for s, o in tried.items() if not o.error]),
        )

    def _shown(
        self, source: Source, run: Outcomes, failed: list[Step], helpers: Files, deadline: float
    ) -> Outcomes:
        """Return outcomes that a student may see: those of a worker that held nothing hidden."""
        wanted = {step.exercise for step in failed}.intersection(source.begun)
        tasks = _up_to_last(tasks_for(source, self._visible), lambda step: step.exercise in wanted)
        start = list(run)[: len(tasks)]
        is_public = self._plan.files == self._visible.files and not self._plan.prelude
        if is_public and not any(task.step.hidden for task in start):
            return {task: run[task] for task in start}
        endless = [t.step for t, o in run.items() if o.timeout and t.step.exercise]
        return self._run(tasks, self._visible, helpers, deadline, endless)

    def _result(
        self, exercise: Exercise, source: Source, tests: dict[Step, CellOutcome], shown: Outcomes
    ) -> ExerciseResult:
        own = {step: outcome for step, outcome in tests.items() if step.exercise == exercise.name}
        failed = [step for step in own if own[step].error]
        earned, possible = sum(map(_earned, own, own.values())), sum(step.points for step in own)
        share = earned / possible if possible else float(not failed)
        if failed and exercise.name in self._plan.all_or_nothing:
            share = 0
        status: Status = "failed" if failed or share < 1 else "passed"
        errors = {
            t: o for t, o in shown.items() if o.error and t.step.title not in self._visible.void
        }
        if any(o.timeout for t, o in errors.items() if t.step.exercise == exercise.name):
            status = "timeout"
        feedback = _feedback(exercise.name, errors, failed)
        is_asked = any(exercise.name in given.answers for given in self._plan.cells)
        if is_asked and exercise.name not in source.begun:
            if not self._hidden and not any(map(_has_code, own)):
                share = 0  # no visible test could tell
            if failed or not share:
                status, feedback = "not_started", "Not started yet."
        detail = [f"Failed: {s.title}\n{_indented(own[s].error)}" for s in failed if s.hidden]
        score = round(exercise.points * share, 4)
        working = f"Its tests gave {score:g} of {exercise.points:g} points."
        return ExerciseResult(
            exercise.id,
            status,
            score,
            exercise.points,
            feedback="" if status == "passed" else feedback or working,
            tests=tuple(Verdict(step.title, step.hidden, step not in failed) for step in own),
            file=source.file,
            detail="\n".join(detail) or None,
            working=working if 0 < score < exercise.points else "",
            was_not_run=OUT_OF_TIME in own.values(),
        )

    def _warnings(
        self, source: Source, run: Outcomes, results: list[ExerciseResult]
    ) -> tuple[str, ...]:
        """Tell the instructor of lost points that may not be the student's doing."""
        solution = {task.step: outcome for task, outcome in self.rehearsal.items()}
        missing = [self._plan.cells[c.given or 0] for c in source.notebook if not c.number]
        put_back = {s for g in missing if g.role == "fixed" and g.text.strip() for s in g.steps}
        above: list[doubts.Doubt] = []
        found: dict[str, list[str]] = {}
        for task, outcome in run.items():
            step, usual = task.step, solution.get(task.step, CellOutcome())
            # What the course's own cells meet, such as `!pip install`, cost the solution nothing.
            met = [doubt for doubt in outcome.doubts if doubt not in usual.doubts]
            if not step.exercise:
                above += ["stopped above" if doubt == "stopped" else doubt for doubt in met]
            elif _earned(step, outcome) < step.points:
                own = found.setdefault(f"{self._module}.{step.exercise}", [])
                own += doubts.sentences(dict.fromkeys(above + met))
                if usual.error:
                    own.append(_SOLUTION_FAILS.format(step.title))
                if step in put_back:
                    own.append(_PUT_BACK.format(step.title))
        begun = [result.id for result in results if result.status != "not_started"]
        return tuple(warning_about(id, found[id]) for id in begun if found.get(id))


def _up_to_last(
    tasks: Sequence[CellTask], is_wanted: Callable[[Step], object]
) -> Sequence[CellTask]:
    return tasks[: max((n for n, task in enumerate(tasks, 1) if is_wanted(task.step)), default=0)]


def _feedback(exercise: str, errors: Outcomes, failed: list[Step]) -> str:
    """Describe the visible failures of an exercise's tests and answers, and name the others."""
    seen = {t.step.title: (t.step, o) for t, o in errors.items() if t.step.exercise == exercise}
    lines = [f"Failed: {s.title}\n{_indented(s.message, o.error)}" for s, o in seen.values()][:1]
    lines += [f"Also failed: {title}" for title in list(seen)[1:]]
    broken = [(task, outcome) for task, outcome in errors.items() if exercise in task.answers]
    lines += [f"{task.label} failed:\n{_indented(outcome.error)}" for task, outcome in broken[:2]]
    for step in (step for step in failed if step.title not in seen):
        lines.append(
            f"Failed a hidden test: {step.title}" if step.hidden else f"Failed: {step.title}"
        )
    return "\n".join(lines)


def _earned(step: Step, outcome: CellOutcome) -> float:
    """Return a test's points. A cell whose value is a number earns that many, as in nbgrader."""
    if outcome.error:
        return 0
    with suppress(ValueError):
        if 0 <= float(outcome.value) <= step.points:
            return float(outcome.value)
    return step.points


def _has_code(step: Step) -> bool:
    return bool(re.search(r"(?m)^\s*[^#\s]", step.code))


def _indented(*texts: str) -> str:
    return textwrap.indent(printable("\n".join(filter(None, texts)), 3000), "  ")


def _decoy(test: Step) -> Step | None:
    """Return a copy of a test that no honest answer passes, if one can be made."""
    if test.style == "function":
        code, changed = decoys.decoy_file(test.code, [1])
        return structs.replace(test, code=code) if changed else None
    try:
        statements = ast.parse(plain_python(test.code, ())).body
    except (SyntaxError, ValueError):
        return None
    if test.output and statements and isinstance(last := statements[-1], ast.Expr):
        with suppress(SyntaxError, ValueError, TypeError):  # what it must print is asserted instead
            value = ast.literal_eval(test.output.strip().replace("np.True_", "True"))
            wanted = "" if value is True else f" == {value!r}"
            statements[-1:] = ast.parse(f"assert ({ast.unparse(last)}){wanted}").body
    code = "\n".join(map(ast.unparse, statements))
    # Its assertions may all be in a function that it defines, and then calls.
    statements = ast.parse(code).body
    calls = [s.value for s in statements if isinstance(s, ast.Expr)]
    called = {ast.unparse(call.func) for call in calls if isinstance(call, ast.Call)}
    lines = [s.lineno for s in statements if isinstance(s, ast.FunctionDef) and s.name in called]
    inner, changed = decoys.decoy_file(code, lines)
    if not (copy := decoys.decoy_cell(code) or (changed and inner)):
        return None
    return structs.replace(test, code=copy, style="cell" if test.style == "cell" else "script")
