"""Charging a slip in a method once. Objects cannot be replaced, so cases are left out instead.

A failing case's calls are made again on the submission and on the reference, side by side. If
the first difference comes from a method of an earlier exercise, the case is that one's fault.
"""

from collections.abc import Sequence
from typing import Any

from autograder.course import Exercise
from autograder.errors import Mismatch
from autograder.judge.suites import Suites
from autograder.sandbox.host.call import Call
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.host.remote import Remote
from autograder.testing.checks import close


class MethodFaults:
    """Finds out whether a failing case went wrong in an earlier exercise's method."""

    def __init__(self, suites: Suites, student: Remote, earlier: Sequence[Exercise]) -> None:
        self._sides = student, suites.local(earlier[0].module)
        self._owners = {member: exercise for exercise in earlier for member in exercise.members}
        self._looks = sorted(
            {*(k for e in earlier for k in suites.specification(e).observed.looks)}
        )
        # The exercises in which a case has gone wrong.
        self.blamed: list[Exercise] = []

    def close(self) -> None:
        self._sides[1].worker.stop()

    def excuses(self, calls: list[Call]) -> bool:
        for side in self._sides:
            side.begin_case()
        # For each object of the failing run: its twins on the two sides, and a method's name.
        twins: dict[int, list[Any]] = {}
        methods: dict[int, str] = {}
        for call in calls:
            results = [_make(s, call, twins, n) for n, s in enumerate(self._sides)]
            objects = [results, *(twins[id(a)] for a in call.args if id(a) in twins)]
            if call.target == ".call" and id(call.args[0]) in methods:
                objects.append(twins[-id(call.args[0])])
            if not _alike(*results) or (call.target != ".getattr" and self._differ(objects)):
                return self._blame(call, methods)
            if isinstance(call.value, Handle):
                twins[id(call.value)] = results
                if call.target == ".getattr" and id(call.args[0]) in twins:
                    methods[id(call.value)] = call.args[1]
                    twins[-id(call.value)] = twins[id(call.args[0])]  # the method's own object
        return False

    def _differ(self, objects: list[list[Any]]) -> bool:
        """Whether twins differ in something that the earlier exercises' own tests look at."""
        for pair in objects:
            if all(isinstance(o, Handle) and o._has_operators for o in pair):
                for target, rest in self._looks:
                    seen = [_try(s, target, (o, *rest), {}) for s, o in zip(self._sides, pair)]
                    if not _alike(*seen):
                        return True
        return False

    def _blame(self, call: Call, methods: dict[int, str]) -> bool:
        is_method = call.target == ".call" and id(call.args[0]) in methods
        member = methods[id(call.args[0])] if is_method else call.member
        if (owner := self._owners.get(member)) and owner not in self.blamed:
            self.blamed.append(owner)
        return owner is not None


def _make(side: Remote, call: Call, twins: dict[int, list[Any]], number: int) -> object:
    def twin(value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(twin, value))
        return (
            twins[id(value)][number] if isinstance(value, Handle) and id(value) in twins else value
        )

    return _try(side, call.target, twin(call.args), {k: twin(v) for k, v in call.kwargs.items()})


def _try(side: Remote, target: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
    try:
        return side.call(target, args, kwargs)
    except (Raised, Lost, Mismatch) as error:
        return error


def _alike(got: object, want: object) -> bool:
    if isinstance(want, Exception) or isinstance(got, Exception):
        return getattr(got, "kind", 1) == getattr(want, "kind", 2)
    if isinstance(want, Handle):
        return isinstance(got, Handle)
    return close(got, want)
