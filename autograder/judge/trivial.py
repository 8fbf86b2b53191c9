"""Measures how many cases an answer that does no work gets right. Credit starts above that.

Each trivial answer is given every advantage: it has the visible cases hard-coded, and it raises
wherever the reference does.
"""

import copy
import hashlib
import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from autograder.course import Exercise, store
from autograder.judge.outcome import Outcome, share
from autograder.judge.reference import load_solution
from autograder.judge.runner import FAST, PLAIN
from autograder.judge.script import READER
from autograder.judge.specification import Part, Test
from autograder.judge.starter import run_starter
from autograder.judge.suites import Suites
from autograder.sandbox.worker.wire import Codec, Unsendable, block_shape
from autograder.source.definitions import is_stub

# Takes the arguments and the right answer, and gives a trivial answer.
TrivialAnswer = Callable[[list[Any], Any], Any]
_COMMONEST = 3
_FIRST_LOOK = 15
_GUESSABLE_BYTES = 200
_SELF = b""  # stands for a method's own object among its encoded answers
_NAMING = Codec(lambda value: [type(value).__name__])


class Bar(Struct, frozen=True):
    """What an answer to one exercise must do better than, to earn any credit."""

    # The places, among the hidden tests, of those whose cases are the ordinary ones.
    ordinary: tuple[int, ...]
    # The share of ordinary cases that a trivial answer or a lucky guess can reach.
    percent: int
    # Whether some trivial answer passes each of the hidden tests.
    is_too_easy: bool = False
    # The share on which a trivial answer is right or a near miss, as 0 is if answers are tiny.
    near_percent: int = 0
    # For each test, the shares of its cases that the starter code gets right, and nearly right.
    starter: tuple[tuple[float, float], ...] = ()
    starter_passes: bool = False

    def is_like_the_starter(self, outcomes: list[Outcome]) -> bool:
        """Whether an answer does no better than the starter code on any test."""
        pairs = zip(map(_shares, outcomes), self.starter)
        is_no_better = all(mine[0] <= its[0] and mine[1] <= its[1] for mine, its in pairs)
        return bool(self.starter) and is_no_better


def _shares(outcome: Outcome) -> tuple[float, float]:
    if not outcome.failure:
        return 1.0, 1.0
    if not outcome.test.is_counted:
        return 0.0, 0.0
    return share([outcome], "right"), share([outcome], "right", "near")


def bar_for(suites: Suites, exercise: Exercise) -> Bar:
    """Return an exercise's bar, which is measured once and stored."""
    path, key = suites.location(exercise.id, "bar"), suites.specification(exercise).key
    if (bar := store.load(path, key, Bar)) is None:
        store.save(path, key, bar := _measure(suites, exercise))
    return bar


def _measure(suites: Suites, exercise: Exercise) -> Bar:
    starter = (
        run_starter(suites, exercise) if exercise.starter and not exercise.allow_trivial else []
    )
    hidden = [outcome for outcome in starter if outcome.test.identity.hidden]
    passes = bool(starter) and not any(outcome.failure or outcome.breaches for outcome in starter)
    bar = _find_bar(suites, exercise, hidden)
    return replace(bar, starter=tuple(map(_shares, starter)), starter_passes=passes)


def _find_bar(suites: Suites, exercise: Exercise, starter: list[Outcome]) -> Bar:
    hidden = suites.specification(exercise).hidden
    counted = {place: test for place, test in enumerate(hidden) if test.is_counted}
    contract, tests = suites.course.contracts[exercise.module], list(counted.values())
    if exercise.definition not in contract.definitions:
        return Bar(tuple(counted), 0)  # a variable has no trivial answers
    make = _trivial_classes if exercise.definition in contract.classes else _trivial_functions
    tried = {}
    for number, module in enumerate(make(suites, exercise, tests)):
        outcomes = run(suites, exercise, module, tests, _FIRST_LOOK)
        if any(outcome.count("right", "near") for outcome in outcomes):
            tried[number] = dict(zip(counted, run(suites, exercise, module, tests)))
    ordinary = list(counted)
    if not any(test.identity.varied for test in hidden):
        ordinary = [place for place in counted if all(f[place].failure for f in tried.values())]
    if not ordinary:
        return Bar(tuple(counted), 0, is_too_easy=True)
    if starter and any(starter[place].failure for place in ordinary):  # else it fails at an edge
        tried[-1] = dict(enumerate(starter))
    shares = {n: share([found[p] for p in ordinary], "right") for n, found in tried.items()}
    best, size = max(shares.values(), default=0.0), sum(counted[p].size for p in ordinary)
    bar = _with_luck(best, size)
    # Right on most cases is never 0, unless a constant or a toss between the two commonest can be.
    if max(best, _with_luck((shares.get(0, 0) + shares.get(1, 0)) / 2, size)) <= 0.5:
        bar = min(bar, 0.5)
    close = [share([found[p] for p in ordinary], "right", "near") for found in tried.values()]
    near_bar = _with_luck(max(close), size) if max(close, default=0) > best else bar
    return Bar(tuple(ordinary), math.ceil(100 * bar), best == 1, math.ceil(100 * near_bar))


def _with_luck(right: float, cases: int) -> float:
    """Add three standard errors, for a guess that happens to do better than it should."""
    return right + min(3 * math.sqrt(right * (1 - right) / cases), (1 - right) / 2)


def solution_with(suites: Suites, exercise: Exercise, function: Callable[..., Any]) -> ModuleType:
    """Copy a module's solution, with another function in the place of one exercise."""
    module = ModuleType("trivial")
    vars(module).update(vars(suites.solution(exercise.module)), **{exercise.name: function})
    return module


def _trivial_functions(suites: Suites, exercise: Exercise, tests: list[Test]) -> list[ModuleType]:
    """Make a copy of the solution for each trivial answer that is worth trying."""
    right = getattr(suites.solution(exercise.module), exercise.name)
    asked: list[bytes] = []
    values: Counter[bytes] = Counter()
    widths = {0}
    replaced = partial(solution_with, suites, exercise)

    def watched(*args: Any, **kwargs: Any) -> Any:
        arguments = [*args, *kwargs.values()]
        if not (arguments and all(map(callable, arguments))):  # no table can look up a function
            asked.append(_name(arguments))
        widths.add(len(args) + len(kwargs))
        value = right(*args, **kwargs)
        with suppress(Unsendable):
            values[READER.encode(value)] += 1
        return value

    # Each trivial answer needs the reference's result only for its shape, so it is found once.
    results: dict[bytes | None, Any] = {}
    may_reuse = not (suites.is_plain or suites.specification(exercise).observed.draws_globally)

    def trivial(answer: TrivialAnswer, /, *args: Any, **kwargs: Any) -> Any:
        arguments = [*args, *kwargs.values()]
        if _name(arguments) in known:
            return right(*args, **kwargs)
        key = _exact_name(arguments) if may_reuse and not kwargs else None
        if key is None or key not in results:
            results[key] = right(*copy.deepcopy(args), **kwargs)
        return answer(arguments, results[key])

    # Hypothesis's cases are public too, but nobody would call a table of them no work.
    worked = [t for t in suites.specification(exercise).visible if t.size == len(t.parts)]
    run(suites, exercise, replaced(watched), worked)
    known = set(asked)
    values.clear()
    run(suites, exercise, replaced(watched), tests)

    def constant(encoded: bytes) -> TrivialAnswer:
        return lambda arguments, value: Codec().decode(encoded)

    def argument(place: int) -> TrivialAnswer:
        return lambda arguments, value: arguments[min(place, len(arguments) - 1)]

    answers = [constant(encoded) for encoded in _commonest(values, tests)]
    answers += [*map(argument, range(max(widths))), lambda arguments, value: _zeros_like(value)]
    return [replaced(partial(trivial, answer)) for answer in answers]


def _trivial_classes(suites: Suites, exercise: Exercise, tests: list[Test]) -> list[ModuleType]:
    """Make copies of the solution in which each blank method only returns a common answer."""
    stub = suites.course.contracts[exercise.module].definitions[exercise.definition]
    blanks = [getattr(member, "name", "") for member in stub.body if is_stub(member)]
    values = {name: Counter[bytes]() for name in exercise.members or blanks if name != "__init__"}

    def replaced(wrap: Callable[[str, Any], Any]) -> ModuleType:
        module = load_solution(suites.sources, exercise.module)
        kind = getattr(module, exercise.definition)
        for name in values:
            if isinstance(method := vars(kind).get(name), FunctionType):
                setattr(kind, name, wrap(name, method))
        return module

    def watched(name: str, method: Any) -> Any:
        def call(*args: Any, **kwargs: Any) -> Any:
            value = method(*args, **kwargs)
            with suppress(Unsendable):
                values[name][_SELF if value is args[0] else READER.encode(value)] += 1
            return value

        return call

    def constant(rank: int, name: str, method: Any) -> Any:
        *_, encoded = READER.encode(None), *_commonest(values[name], tests)[: rank + 1]
        return lambda own, *args, **kwargs: own if encoded == _SELF else Codec().decode(encoded)

    with suites.session.active():
        run(suites, exercise, replaced(watched), tests)
        ranks = range(_COMMONEST if any(values.values()) else 0)
        return [replaced(partial(constant, rank)) for rank in ranks]


def _commonest(values: Counter[bytes], tests: list[Test]) -> list[bytes]:
    if not any(test.identity.varied for test in tests):
        # One fixed case is enough if nobody could guess its answer, such as a private table.
        values = Counter({v: count for v, count in values.items() if len(v) <= _GUESSABLE_BYTES})
    return [encoded for encoded, _ in values.most_common(_COMMONEST)]


def _zeros_like(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_zeros_like, value))
    return None if block_shape(value) is None else np.zeros_like(value)[()]


def _name(arguments: list[Any]) -> bytes:
    with suppress(Unsendable):
        return _NAMING.encode(arguments)
    return b""


def _exact_name(arguments: list[Any]) -> bytes | None:
    """Return a digest of some arguments, or None if one of them is more than data."""
    data = [repr(a.bit_generator.state) if type(a) is np.random.Generator else a for a in arguments]
    with suppress(Unsendable):
        return hashlib.sha256(READER.encode(data)).digest()
    return None


def _thinned(test: Test, count: int) -> Test:
    """Keep about this many of a test's cases."""
    step = max(1, test.size // count)
    return Test(
        tuple(Part(p.item, p.identity, p.cases[::step]) for p in test.parts), test.is_counted
    )


def run(
    suites: Suites,
    exercise: Exercise,
    module: ModuleType,
    tests: list[Test],
    sample: int | None = None,
) -> list[Outcome]:
    """Run tests on trusted code in this process: on all their cases, or on about `sample`."""
    remote = suites.local(exercise.module, module)
    remote.worker.settings.parameters = {}  # the replacement hands keywords on as they are
    hidden = any(test.identity.hidden for test in tests)
    with suites.session.active(), suites.runner(remote, exercise, hidden) as runner:
        pace = PLAIN if suites.is_plain else FAST
        outcomes = [runner.run(_thinned(test, sample) if sample else test, pace) for test in tests]
    remote.worker.stop()
    return outcomes
