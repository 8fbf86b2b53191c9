"""Exercises in which the student writes the test: a check that says whether a function is right.

The student chooses the arguments, so each implementation runs in a second worker. All that the
student's worker gets is a way to call it.
"""

import dis
import inspect
import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from autograder.errors import GraderFault, Mismatch
from autograder.sandbox.host.callbacks import JudgeAnswer, Relay, WorkerQuestion
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.host.relay import ask
from autograder.sandbox.host.remote import Options, Remote
from autograder.testing.checks import PartlyRight, close
from autograder.testing.code import Bound, bound_remote

Function = Callable[..., Any]
# A hidden test has at least this many trials of each kind, too many for a guess to get through.
_TRIALS = 12
# The second worker's module.
_LOADER = """
from functools import cache
compiled = cache(lambda text: compile(text, __file__, "exec"))
def load(text, name):
    global implementation
    exec(compiled(text), names := {})
    implementation = names[name]
"""
_seconds: WeakKeyDictionary[Remote, Remote] = WeakKeyDictionary()


def accepts(check: Function, implementation: Function) -> bool:
    """Whether the student's check returns True for an implementation."""
    return close(check(_Confined(implementation, [])), True)


def expect_verdicts(
    check: Function, right: Sequence[Function], wrong: Sequence[Function], seed: int | None = None
) -> None:
    """Fail unless the check accepts all that are right, and none that is wrong.

    With a seed, each is tried several times in a shuffled order, and each wrong one is a case.
    """
    if Bound.solution and (seed is None or not right or not wrong):
        raise GraderFault("In a hidden test, give expect_verdicts both lists and the `seed`.")
    missed, loaded = set[Function](), list[_Confined]()
    for function in [*right, *wrong] if seed is None else _shuffled(right, wrong, seed, missed):
        bound_remote().calls.clear()  # a message shows only the last
        given = _Confined(function, loaded)
        try:
            is_accepted = close(check(given), True)
        except Raised:
            if function in right and seed is None:
                raise
            is_accepted = False
        if function in right and not is_accepted:
            text = f'Your check earns 0, as it rejects this right one: "{_described(function)}"'
            raise PartlyRight("True", text, [False])
        if function in wrong and (is_accepted or given not in loaded):
            if seed is None:
                why = "accepts" if is_accepted else "never calls"
                text = f'Your check {why} this wrong one: "{_described(function)}"'
                raise Mismatch("False, after calling it", text)
            missed.add(function)
    if missed:
        bound_remote().calls.clear()
        lines = [
            f"Your check catches {len(wrong) - len(missed)} of {len(wrong)} faults. It misses:"
        ]
        lines += [f"- {_described(function)}" for function in wrong if function in missed]
        raise PartlyRight("False", "\n".join(lines), [f not in missed for f in wrong])


class _Confined(Relay):
    """One trial of an implementation. `loaded` lists the trials of its test that were called."""

    def __init__(self, function: Function, loaded: list["_Confined"]) -> None:
        self._name, self._loaded = function.__name__, loaded
        self._text = _source(function)
        self._student, self._is_hidden = bound_remote(), Bound.solution is not None

    def __repr__(self) -> str:
        return self._name

    def __call__(self, question: WorkerQuestion) -> JudgeAnswer:
        student = self._student
        if student not in _seconds:
            _seconds[student] = Remote(student.worker.second(_LOADER), student.contract)
        second = _seconds[student]
        try:
            if not self._loaded:
                second.begin_test(Options(passes_files=False))
            if self._loaded[-1:] != [self]:
                second.call("load", (self._text, self._name), {})
                self._loaded.append(self)
            answer = ask(second, "implementation", question, student)
        except Lost as lost:
            student.worker.stop()
            raise Lost(f"made a call of its argument that {lost}", lost.ending) from None
        if answer.error and self._is_hidden:  # Python's own message may name the function
            return JudgeAnswer(answer.kind, answer.error, "the implementation raised this")
        return answer


def _shuffled(
    right: Sequence[Function], wrong: Sequence[Function], seed: int, missed: set[Function]
) -> Iterator[Function]:
    rng, trials = random.Random(seed), list[Function]()
    for kind in (right, wrong):
        trials += [*kind] * max(2, math.ceil(_TRIALS / len(kind)))
    yield from rng.sample(trials, len(trials))
    if 0 < len(missed) < len(wrong):  # luck can reach partial credit, so that is earned twice
        yield from (f for f in rng.sample(trials, len(trials)) if f not in missed)


def _described(function: Function) -> str:
    return " ".join((function.__doc__ or "").split())


@lru_cache(1024)
def _source(function: Function) -> str:
    """Write out an implementation, after the modules and functions that it uses."""
    if not _described(function):
        raise GraderFault(f"Give the implementation {function.__name__} a docstring for students.")
    lines, pending = [], [(function.__name__, function)]
    for name, value in pending:
        if isinstance(value, ModuleType):
            lines.append(f"import {value.__name__} as {name}")
        elif isinstance(value, FunctionType) and value.__qualname__ == name:
            lines.append(inspect.getsource(value))
            used = sorted(set(_globals(value.__code__)) & value.__globals__.keys())
            pending += [(n, value.__globals__[n]) for n in used if n not in dict(pending)]
        else:
            raise GraderFault(
                f"The implementation {function.__name__} cannot use {name}. It must be a function "
                "at top level, and use only modules and other such functions."
            )
    return "\n".join(reversed(lines))


def _globals(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _globals(step.argval)
        elif step.opname == "LOAD_GLOBAL" and step.argval.isidentifier():  # unlike pytest's own
            yield step.argval
