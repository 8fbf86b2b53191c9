"""The tests that a module has without any being written: its examples, and its `@inputs`."""

import builtins
import copy
import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pytest

from autograder.course import Course, Exercise
from autograder.errors import GraderFault
from autograder.judge.examples import has_examples, run_examples
from autograder.judge.items import class_name
from autograder.judge.properties import is_strategy, seed_for
from autograder.sandbox.host.raised import own_exception
from autograder.testing import (
    agree,
    close,
    expect,
    raises,
    reference,
    require,
    student,
    varied,
    weight,
)
from autograder.testing.checks import by_parameter, declared_changes, expect_changes
from autograder.testing.code import bound_remote, call_solution
from autograder.testing.markers import Inputs

EXAMPLES = "The docstring's examples"
_AGAIN = " again"
# What settings format 1 took for declarations. Such a course is asked to upgrade.
FITS = re.compile("fit|train")
BARE_ATTRIBUTE = re.compile(r"`[^`]+`|(\bself\.\w+\b(?!\())")
TestFunction = Callable[..., None]


class _Derived(pytest.Module):
    """A suite that has no file."""

    made: ModuleType

    def _getobj(self) -> ModuleType:
        return self.made


def collector(
    parent: pytest.Session,
    course: Course,
    module: str,
    solution: ModuleType | None,
    tested: Collection[Exercise],
) -> pytest.Module:
    """Make a module's derived hidden suite from its solution or, without one, its visible one.

    `tested` holds the exercises that have a written test in that suite.
    """
    path = course.suite(module, hidden=solution is not None)
    name = path.relative_to(course.root).as_posix()
    node = _Derived.from_parent(parent, path=path, nodeid=f"{name}::derived")
    node.made = ModuleType(f"derived_{module}")
    for exercise in course.modules[module].exercises:
        if solution:
            found = _hidden(course, exercise, solution, exercise in tested)
        else:
            found = _visible(course, exercise, exercise in tested)
        if tests := {f"test_derived_{number}": test for number, test in enumerate(found, 1)}:
            setattr(node.made, class_name(exercise), type(class_name(exercise), (), tests))
    return node


def _titled(title: str, test: TestFunction) -> TestFunction:
    test.__doc__ = title
    return test


def _visible(course: Course, exercise: Exercise, is_tested: bool) -> Iterator[TestFunction]:
    contract, name = course.contracts[exercise.module], exercise.definition
    docstrings = list(filter(has_examples, contract.docstrings(name, exercise.members)))

    def examples(self: object) -> None:
        for docstring in docstrings:
            run_examples(contract, docstring)

    def defined(self: object) -> None:
        require(bound_remote().call(f"={name}", (), {}) is not None, f"{name} to have a value")

    # Where the author has shared out the points among the tests, these take none.
    weighed = weight(0 if exercise.marking == "tests" else 1)
    if docstrings:
        yield weighed(pytest.mark.examples(_titled(EXAMPLES, examples)))
    elif not (exercise.points and is_tested):
        yield weighed(_titled("It is defined", defined))


def _hidden(
    course: Course, exercise: Exercise, solution: ModuleType, is_tested: bool
) -> Iterator[TestFunction]:
    name = exercise.definition

    def value(self: object) -> None:
        expect(getattr(student, name), getattr(reference, name))

    if name in course.contracts[exercise.module].variables:
        if not is_tested:
            yield varied(_titled("The value is right", value))
        return
    siblings = [e for e in course.modules[exercise.module].exercises if e.definition == name]
    later = {member for e in siblings[siblings.index(exercise) + 1 :] for member in e.members}
    for number, steps in enumerate(steps_of(exercise, solution), 1):
        steps = {method: inputs for method, inputs in steps.items() if method not in later}
        if course.settings.format < 2:
            _require_declarations(course, exercise, steps)
        title = "Generated input" + (f" ({number})" if number > 1 else "")
        yield varied(_property(course, exercise, steps, title))
        if (twice := _repeated(steps)) != steps:
            yield varied(_property(course, exercise, twice, f"{title}, with each call made twice"))


def _require_declarations(course: Course, exercise: Exercise, steps: dict[str, Inputs]) -> None:
    """Refuse an old course's class, if its tests would differ from those that it had."""
    stated = " ".join(course.contracts[exercise.module].docstrings(exercise.definition))
    is_class = exercise.definition in course.contracts[exercise.module].classes
    may_fit = any(FITS.match(name) and not inputs.once for name, inputs in steps.items())
    if may_fit or is_class and any(BARE_ATTRIBUTE.findall(stated)):
        raise GraderFault(
            f"{exercise.id} was written for an earlier version, which read its tests from the "
            "names of its methods and from its docstrings. Run `autograder upgrade`."
        )


def _repeated(steps: dict[str, Inputs]) -> dict[str, Inputs]:
    """Repeat each method, to test what an object remembers."""
    return {
        name + suffix: inputs
        for name, inputs in steps.items()
        for suffix in (("",) if inputs.once or not name else ("", _AGAIN))
    }


def steps_of(exercise: Exercise, solution: ModuleType) -> list[dict[str, Inputs]]:
    """List each derived test's inputs: the function's or class's under "", then each method's."""
    own = getattr(getattr(solution, exercise.definition, None), "__dict__", {})
    methods = {n: m._inputs[0] for n, m in own.items() if hasattr(m, "_inputs") and callable(m)}
    if exercise.members and not methods.keys() & set(exercise.members):
        return []
    first = methods.pop("__init__", None)
    starts = own.get("_inputs") or ([first or Inputs(tol=0)] if methods or first else [])
    return [{"": inputs, **methods} for inputs in starts]


def strategy(steps: dict[str, Inputs]) -> Any:
    """Draw, for each step, its arguments or the number from which a function makes them."""
    from hypothesis import strategies as st

    return st.tuples(
        *(
            st.integers(0, 2**32) if _is_function(inputs) else st.tuples(*inputs.sources)
            for inputs in steps.values()
        )
    )


def _is_function(inputs: Inputs) -> bool:
    if len(inputs.sources) == 1 and callable(inputs.sources[0]):
        return True
    if not all(is_strategy(source) for source in inputs.sources):
        raise GraderFault("@inputs takes one function of rng, or one strategy for each argument.")
    return False


def arguments(steps: dict[str, Inputs], drawn: tuple[Any, ...], seed: int) -> list[tuple[Any, ...]]:
    made = []
    for step, (inputs, value) in enumerate(zip(steps.values(), drawn)):
        if _is_function(inputs):
            value = inputs.sources[0](np.random.default_rng([seed, step, value]))
        made.append(value if isinstance(value, tuple) else (value,))
    return made


def _property(course: Course, exercise: Exercise, steps: dict[str, Inputs], title: str) -> Any:
    from hypothesis import errors, given

    name, contract = exercise.definition, course.contracts[exercise.module]
    stated = "\n".join(contract.docstrings(name))
    seed = seed_for(course.seed(hidden=True), f"{exercise.id} {title}")
    siblings = course.modules[exercise.module].exercises
    others = {m for e in siblings if e.definition == name and e != exercise for m in e.members}

    def test(self: object, drawn: tuple[Any, ...]) -> None:
        args, *later = arguments(steps, drawn, seed)
        theirs = _outcome(partial(call_solution, name, copy.deepcopy(args), {}))
        if isinstance(theirs, _Failed):
            if not _must_raise(theirs.error, stated, getattr(student, name), args):
                raise errors.UnsatisfiedAssumption from theirs.error
        elif name in contract.classes:
            calls = list(zip(steps, steps.values(), [args, *later]))
            _compare_objects(name, theirs, calls, stated, others)
        else:
            agree(name, *args, changes=steps[""].changes, **_closeness(steps[""]))

    return given(drawn=strategy(steps))(_titled(title, test))


def _closeness(inputs: Inputs) -> dict[str, Any]:
    return {name: getattr(inputs, name) for name in ("tol", "atol", "strict", "any_order")}


class _Failed(NamedTuple):
    error: Exception


def _outcome(call: Callable[[], object]) -> Any:
    try:
        return call()
    except Exception as error:
        return _Failed(error)


def _compare_objects(
    name: str,
    theirs: Any,
    calls: list[tuple[str, Inputs, tuple[Any, ...]]],
    stated: str,
    others: Collection[str],
) -> None:
    """Make the student's object, and call its methods and the reference's side by side.

    `others` are the methods that belong to other exercises.
    """
    from hypothesis.errors import UnsatisfiedAssumption

    mine = getattr(student, name)(*calls[0][2])
    is_repeated = False
    for step, inputs, args in calls[1:]:
        method = step.removesuffix(_AGAIN)
        is_repeated |= method != step
        state = copy.deepcopy(vars(theirs)) if method in others else None
        their_args = copy.deepcopy(args)
        want = _outcome(partial(getattr(theirs, method), *their_args))
        if isinstance(want, _Failed):
            # Some methods work only once, which is no reason to drop the calls made so far.
            if _must_raise(want.error, stated, getattr(mine, method), args) or is_repeated:
                return
            raise UnsatisfiedAssumption from want.error
        if state is not None and close(vars(theirs), state, tol=0):
            continue  # another exercise's method is called only if this one may rely on it
        got = getattr(mine, method)(*args)
        if want is theirs:
            require(got is mine, f"{method} to return self")
        elif want is not None:
            expect(got, want, **_closeness(inputs))
        if declared := declared_changes(target := f"{name}.{method}", inputs.changes):
            after = [by_parameter(target, given, {}) for given in (args, their_args)]
            expect_changes(declared, after[0], after[1], inputs.tol, inputs.atol)
    tolerance = max(inputs.tol for _, inputs, _ in calls) or 1e-6
    quoted = re.findall(r"`([^`]+)`", stated)
    named = {*quoted, *re.findall(r"\bself\.(\w+)", " ".join(quoted))}
    for attribute, want in vars(theirs).items():
        if attribute in named:
            expect(getattr(mine, attribute), want, tolerance)


def _must_raise(error: Exception, stated: str, function: Any, args: tuple[Any, ...]) -> bool:
    """Require what the reference raised if the docstring names it. Return whether it does."""
    for kind in type(error).__mro__[:-3]:  # all but Exception and its bases
        if re.search(rf"\b{kind.__name__}\b", stated):
            with raises(getattr(builtins, kind.__name__, None) or own_exception(kind.__name__)):
                function(*args)
            return True
    return False
