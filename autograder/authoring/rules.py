"""Proving the rules for marks on a course, by grading answers with a planted fault."""

import ast
import copy
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Exercise
from autograder.judge import trivial
from autograder.judge.marks import LEAST, SIDE_RULE, percent
from autograder.judge.outcome import Outcome
from autograder.judge.work import Work
from autograder.result import ExerciseResult
from autograder.source.source import Submission
from autograder.source.uses import reach
from autograder.timeout import TimeLimit

_BLANK = "def {name}(*args, **kwargs):\n    raise NotImplementedError"
_SLOWER_FAULTS = {
    "a syntax error": "def {name}(*args, **kwargs):\n    return (1 +",
    "an endless loop": "def {name}(*args, **kwargs):\n    while True:\n        pass",
}
_CHANGES_AN_ARGUMENT = """
def _spoiler(*args, _right={name}, **kwargs):
    import copy
    value = _right(*[copy.copy(a) if hasattr(a, "__setitem__") else a for a in args], **kwargs)
    for argument in args:
        if type(argument) is list:
            argument.append(0)
        elif type(argument).__name__ == "ndarray" and argument.size:
            argument.flat[0] = not argument.flat[0]
    return value
{name} = _spoiler
"""
_REPEATER = """
def _repeater(*args, _right={name}, _first=[], **kwargs):
    if not _first:
        _first.append(_right(*args, **kwargs))
    return _first[0]
{name} = _repeater
"""


class Rules:
    """Checks the rules for marks on some exercises of a module. Each check yields complaints."""

    def __init__(
        self, judge: AdvisingJudge, exercises: Sequence[Exercise], counts: Counter[str]
    ) -> None:
        self.judge = judge
        self.course = judge.course
        self.exercises = [exercise for exercise in exercises if exercise.points]
        self.counts = counts
        self.module = exercises[0].module
        self.contract = self.course.contracts[self.module]
        self.solutions = variants.solutions(self.course)
        definitions = self.contract.definitions
        self.functions = [
            e for e in self.exercises if isinstance(definitions.get(e.name), ast.FunctionDef)
        ]

    def with_code(self, code: str) -> Submission:
        """Make the work in which some code follows the module's solution."""
        return variants.with_added(self.solutions, self.module, code)

    def _grade(self, code: str, exercises: Sequence[Exercise]) -> tuple[ExerciseResult, ...]:
        return self.judge.grade(self.with_code(code), exercises, advises=False).exercises

    def trivial_answers(self, in_process: bool = False) -> Iterator[str]:
        """Complain of an answer that does no work, and earns points.

        With `in_process`, no worker is started for one that is seen here to earn nothing.
        """
        suites = self.judge.suites
        for exercise in self.exercises:
            if exercise.allow_trivial or exercise.name in self.contract.variables:
                continue
            remedy = (
                "Give it a hidden test that pins down the answer on several different inputs, "
                f"or set allow_trivial = true for it in course/{self.module}.toml."
            )
            bar = trivial.bar_for(suites, exercise)
            if bar.starter_passes:
                yield f"{exercise.id}: its starter code passes every test. Add one that it fails."
            if bar.is_too_easy:
                yield f"{exercise.id}: an answer that does no work earns points. {remedy}"
                continue
            answers = dict(variants.constants(exercise))
            is_varied = any(test.identity.varied for test in suites.listed(exercise, True))
            # Repeating the first answer still does the work for one object, or for one fixed case.
            if is_varied and exercise.definition not in self.contract.classes:
                if in_process:
                    answers = {d: c for d, c in answers.items() if self.may_earn(exercise, c)}
                answers["repeats its first answer"] = _REPEATER.format(name=exercise.name)
            for description, code in answers.items():
                self.counts["trivial answers"] += 1
                (result,) = self._grade(code, [exercise])
                # When each test earns its own points, an easy one may fall to anything.
                if result.status == "passed" or (result.score and exercise.marking != "tests"):
                    yield f"{exercise.id}: an answer that {description} earns points. {remedy}"

    def may_earn(self, exercise: Exercise, code: str) -> bool:
        """Whether a constant function, run here, is right on enough cases to earn marks."""
        suites, outcomes = self.judge.suites, list[Outcome]()
        ordinary = [test for test in suites.specification(exercise).hidden if test.is_counted]
        exec(code, defined := dict[str, Any]())
        module = trivial.solution_with(suites, exercise, defined[exercise.name])
        limit = TimeLimit(self.course.limits(self.module).cpu_seconds, time.process_time)
        error = limit.attempt(
            lambda: outcomes.extend(trivial.run(suites, exercise, module, ordinary))
        )
        return bool(error) or percent(outcomes, "right", "near") > LEAST

    def own_parameter_names(self) -> Iterator[str]:
        """Complain if the solution fails once its parameters have other names."""
        code = "\n".join(_renamed(self.contract.definitions[e.name]) for e in self.functions)
        for result in self._grade(code, self.functions):
            if result.status != "passed":
                yield (
                    f"{result.id}: the solution fails once its parameters are renamed. Call it "
                    f"only with keywords from its signature.\n{result.detail or result.feedback}"
                )

    def side_rules(self) -> Iterator[str]:
        """Complain if changing an argument costs other than the side rule's share."""
        for exercise in self.functions:
            if "arguments" in exercise.side_rules:
                (result,) = self._grade(_CHANGES_AN_ARGUMENT.format(name=exercise.name), [exercise])
                self.counts["changed arguments"] += result.status != "passed"
                kept = round(exercise.points * (100 - SIDE_RULE) / 100 + 1e-9, 2)
                if result.status != "passed" and abs(result.score - kept) > 0.011:
                    yield (
                        f"{exercise.id}: right values and a changed argument earn "
                        f"{result.score:g}, not {kept:g}. Leave that check to the side rule."
                        f"\n{result.feedback}"
                    )

    def _is_worth_trying(self, work: Work, caller: Exercise, exercise: Exercise) -> bool:
        """Whether to try this caller. In a module with its own limits, only direct ones are."""
        if not self.course.modules[caller.module].limits:
            return True
        between = {(e.module, e.definition) for e in self.course.exercises.values()}
        between -= {(caller.module, caller.definition), target := (exercise.module, exercise.name)}
        return target in reach(work.program, caller, (), between).definitions

    def charged_once(self, thorough: bool) -> Iterator[str]:
        """Plant one fault at a time, and complain of any other exercise that loses marks for it."""
        work = Work(self.course, self.solutions)
        catalogue = variants.mistakes(self.course, self.module) if thorough else []
        for exercise in self.functions:
            callers = [
                other
                for other in self.course.exercises.values()
                if exercise in work.review(other).needs or thorough and other.module == self.module
                if self.judge.earlier.replaceable(work, other, [exercise])
                and self._is_worth_trying(work, other, exercise)
            ]
            forms = {"a blank": _BLANK, **(_SLOWER_FAULTS if thorough else {})}
            faults = {what: form.format(name=exercise.name) for what, form in forms.items()}
            faults |= {f"the mistake {m.name}": m.code for m in catalogue if m.exercise == exercise}
            for what, code in faults.items() if callers else ():
                self.counts["planted faults"] += 1
                for result in self._grade(code, callers):
                    if result.score < result.max_score:
                        yield (
                            f"{result.id} loses marks for {what} in {exercise.id}. Let its "
                            f"solution pass that only data and functions.\n{result.detail or ''}"
                        ).rstrip()


def _renamed(definition: ast.FunctionDef | ast.ClassDef) -> str:
    """Write a function with other names for its parameters, which calls the solution."""
    assert isinstance(definition, ast.FunctionDef)
    signature = copy.deepcopy(definition.args)
    passed = []
    for parameter in (*signature.posonlyargs, *signature.args, *signature.kwonlyargs):
        keyword = f"{parameter.arg}=" if parameter in signature.kwonlyargs else ""
        parameter.arg, parameter.annotation = f"my_{parameter.arg}", None
        passed.append(keyword + parameter.arg)
    passed += [f"*{signature.vararg.arg}"] if signature.vararg else []
    passed += [f"**{signature.kwarg.arg}"] if signature.kwarg else []
    name = definition.name
    return (
        f"_right_{name} = {name}\n"
        f"def {name}({ast.unparse(signature)}):\n    return _right_{name}({', '.join(passed)})\n"
    )
