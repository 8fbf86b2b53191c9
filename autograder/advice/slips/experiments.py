"""Searching for the small edit that puts a failure right, and weighing what it shows."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from autograder.advice.slips import expressions, statements, steps, surroundings
from autograder.advice.slips.code import ExerciseCode, Function, Swaps, names, quote
from autograder.advice.slips.edits import CodeEdit
from autograder.advice.trials import Trials

_RULES = (
    *surroundings.FIRST,
    *statements.RULES,
    *expressions.RULES,
    *surroundings.LAST,
    *steps.RULES,
)
_MOST_REPEATS = 4
# An edit must put right at least this share of all that is seen to be wrong.
_LEAST_FIXED = 0.6


class Search:
    """Tries edits to an exercise's code until one puts its failure right."""

    def __init__(self, code: ExerciseCode, trials: Trials) -> None:
        self._code = code
        self._trials = trials
        self._shares: dict[str, float] = {}
        self._edited: ast.AST | None = None
        self._is_over = False

    def advice(self) -> str | None:
        """Describe the edit that puts the most right, or else two that do so together."""
        best, advice, branch = 0.0, None, None
        halves: list[tuple[float, Function, CodeEdit]] = []
        for function, edit in self._edits(self._code.suspects):
            share = self._try(function, edit.swaps)
            if share <= best:
                continue
            if blamed := self._blame_a_branch(function, edit, share):
                branch = branch or (blamed if share >= _LEAST_FIXED else None)
            elif share < _LEAST_FIXED:
                halves.append((share, function, edit))
            else:
                best, advice = share, self._describe(edit)
                if share == 1:
                    break
        if halves and not (advice or branch):
            _, function, edit = max(halves, key=lambda half: half[0])
            return self._with_a_second(function, edit)
        return advice or branch

    def _with_a_second(self, function: Function, first: CodeEdit) -> str | None:
        """Find an edit that puts right all that the first one leaves wrong."""
        for _, edit in self._edits([function]):
            if first.swaps.keys().isdisjoint(edit.swaps):
                both = {**first.swaps, **edit.swaps}
                if self._try(function, both) == 1 and not self._blame_a_branch(
                    function, edit, 1, both
                ):
                    return f"There are two slips. {self._describe(first)}\n{self._describe(edit)}"
        return None

    def _blame_a_branch(
        self, function: Function, edit: CodeEdit, share: float, base: Swaps | None = None
    ) -> str | None:
        """Point at an `if`, where making it always true or false does as well as the edit.

        Almost any change to `n == 2` skips a wrong special case, so none is evidence of a slip.
        """
        others = {old: new for old, new in (base or {}).items() if old not in edit.swaps}
        for test in _tests_changed(function, edit):
            for answer, when in ((False, "never"), (True, "always")):
                # If the search ends before this can be tried, the edit stays in doubt.
                fixed = self._try(function, {**others, test: ast.Constant(answer)})
                if self._is_over:
                    return self._code.at(test, f"The failure depends on the test {quote(test)}.")
                if fixed >= share:
                    case = "does not hold" if answer else "holds"
                    advice = (
                        f"The failure goes away if {quote(test)} is taken {when} to hold. Check "
                        f"that test, and what the code does when it {case}."
                    )
                    return self._code.at(test, advice)
        return None

    def _try(self, function: Function, swaps: Swaps) -> float:
        text = self._code.edited(function, swaps)
        if text not in self._shares:
            undo = self._code.unedited() if self._edited is not function.top else ""
            self._edited = function.top
            share = self._trials.share_fixed(undo + text)
            self._is_over |= share is None
            self._shares[text] = share or 0.0
        return self._shares[text]

    def _describe(self, edit: CodeEdit) -> str:
        return self._code.at(edit.place, edit.advice.replace("{}", quote(edit.place), 1))

    def _edits(self, functions: list[Function]) -> Iterator[tuple[Function, CodeEdit]]:
        for rule in _RULES:
            for function in functions:
                edits = (edit for node in function.nodes for edit in rule(function, node))
                for edit in _with_habits(edits):
                    if self._is_over:
                        return
                    yield function, edit


def _with_habits(edits: Iterator[CodeEdit]) -> Iterator[CodeEdit]:
    """Yield each edit, and then one combined edit for each slip that is made repeatedly."""
    habits = defaultdict(list)
    for edit in edits:
        habits[edit.habit].append(edit)
        yield edit
    for habit, alike in habits.items():
        if habit and 2 <= len(alike) <= _MOST_REPEATS:
            swaps = {old: new for edit in alike for old, new in edit.swaps.items()}
            yield CodeEdit(swaps, f"{alike[0].advice} The same slip is made more than once.")


def _tests_changed(function: Function, edit: CodeEdit) -> list[ast.expr]:
    """List the conditions that hold an edit, or read the variable that it sets, inner first."""
    around = [edit.place]
    while not isinstance(around[-1], ast.stmt) and around[-1] in function.parent:
        around.append(function.parent[around[-1]])
    variables = {*names(around[-1], ast.Store)} if isinstance(around[-1], ast.Assign) else set()
    tests = []
    for node in function.nodes:
        if isinstance(node, ast.If | ast.IfExp):
            tests += [*(node.test.values if isinstance(node.test, ast.BoolOp) else ()), node.test]
    return [test for test in tests if test in around or variables & {*names(test)}]
