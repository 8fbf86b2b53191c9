"""A quicker way for Hypothesis to draw the same cases, for a test whose body cannot fail.

Most of its time goes on records that it needs only to shrink and report a failure, and these
subclasses leave them out. Its own search and strategies still make every choice. This relies on
its internals, so its version is pinned, and tests compare the cases with those of plain `@given`.
"""

import marshal
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, TypeVar

import pytest
from hypothesis import Phase, core
from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, Unsatisfiable, UnsatisfiedAssumption
from hypothesis.internal.conjecture import engine
from hypothesis.internal.conjecture.choice import choice_permitted, choice_size
from hypothesis.internal.conjecture.data import (
    MAX_DEPTH,
    TOP_LABEL,
    UNIQUE_COLLECTION_LABEL,
    ConjectureData,
    ConjectureResult,
    Overrun,
    Status,
)
from hypothesis.internal.entropy import PRNGSession
from hypothesis.internal.reflection import proxies
from hypothesis.lowlevel.lowlevel import _ONE_FROM_MANY_LABEL
from hypothesis.strategies._internal.collections import ListStrategy
from hypothesis.strategies._internal.lazy import unwrap_strategies
from hypothesis.strategies._internal.numbers import IntegersStrategy

T = TypeVar("T")
_KINDS = {int: "integer", bool: "boolean", float: "float", str: "string", bytes: "bytes"}
_ANY_INTEGER = {"weights": None, "shrink_towards": 0}
_size_of = lru_cache(4096, typed=True)(choice_size)
_unwrapped: Any = unwrap_strategies
# The overrides below take only the arguments that drawing passes.
_BaseData: Any = ConjectureData
_BaseSearch: Any = engine.ConjectureRunner


class _Unsuited(Exception):
    """The quicker way might not give this test the same cases."""


def quickly(draw: Callable[[], T]) -> T:
    """Call a function that runs a property, and may be called twice. Any error ends the run."""
    with suppress(_Unsuited), pytest.MonkeyPatch.context() as patch:
        patch.setattr(core, "StateForActualGivenExecution", _Execution)
        patch.setattr(engine, "choices_key", _key)
        return draw()
    return draw()


def _key(choices: Any) -> bytes:
    return marshal.dumps(choices, 2)  # which tells 1 from True, and ignores identity


class _Execution(core.StateForActualGivenExecution):
    """What `@given` does once it has checked its arguments and run its `@example`s."""

    def run_engine(self) -> None:
        if Phase.target in self.settings.phases or self.settings.backend != "hypothesis":
            raise _Unsuited
        stuff = self.stuff
        test = proxies(self.test)(partial(self.test))  # which puts the arguments in order

        def run(data: Any) -> None:
            generators.reseed()
            data.hypothesis_runner = stuff.selfy
            with BuildContext(data, wrapped_test=self.wrapped_test):
                case = {name: data.draw(each) for name, each in stuff.given_kwargs.items()}
                test(*stuff.args, **stuff.kwargs, **case)

        search = _Search(run, settings=self.settings, random=self.random)
        with PRNGSession() as generators:
            search.generate_new_test_cases()
        self.ever_executed = True
        if not search.valid_test_cases:
            raise Unsatisfiable(f"Unable to satisfy assumptions of {self.test.__name__}.")


class _Results(dict[bytes, Any]):
    """The results of the choices tried so far. Unlike Hypothesis' own cache, it forgets none."""

    pin = dict.__setitem__


class _Search(_BaseSearch):  # type: ignore[misc]
    """Hypothesis' search for new cases, without its statistics."""

    def __init__(self, run: Callable[[Any], None], **options: Any) -> None:
        super().__init__(run, **options)
        self._results = self._ConjectureRunner__data_cache = _Results()
        # The attributes with which each case starts. All share one source of random choices.
        self._blank = vars(ConjectureData(random=self.random))
        self._blank["provider"]._cd = _Data(self._blank, (), None)

    def cached_test_function(self, choices: Any, **options: Any) -> Any:
        known = None if "suffix" in options else self._results.get(_key(choices))
        return known or super().cached_test_function(choices, **options)

    def new_conjecture_data(self, prefix: Any, observer: Any = None, **options: Any) -> "_Data":
        return _Data(self._blank, prefix, observer or self.tree.new_observer(), **options)

    def test_function(self, data: "_Data") -> None:
        if 2 * len(self._results) > engine.CACHE_SIZE:
            raise _Unsuited
        data.is_known = None  # a cycle, which only the garbage collector could free
        with suppress(StopTest):
            try:
                self._test_function(data)
            except UnsatisfiedAssumption:
                data.mark_invalid()
            data.freeze()
        self._cache(data)
        self.call_count += 1
        self.valid_test_cases += data.status is Status.VALID
        self.invalid_test_cases += data.status is not Status.VALID
        self.record_for_health_check(data)


class _Data(_BaseData):  # type: ignore[misc]
    """The choices behind one case, and the spans of them that each kind of strategy made."""

    __class__: Any = ConjectureResult  # it is its own result, whose type the search asserts

    def __init__(
        self,
        blank: dict[str, Any],
        prefix: Any,
        observer: Any,
        suffix_limit: int | None = None,
        suffix: str = "fresh",
    ) -> None:
        self.__dict__ = blank.copy()
        self.prefix, self.suffix, self.observer = prefix, suffix, observer
        if suffix_limit is not None and suffix == "fresh":
            self.max_choices = len(prefix) + suffix_limit
        self.target_observations: dict[str, float] = {}
        self._shared_strategy_draws: dict[object, object] = {}
        self._record = getattr(observer, "draw_value", None)
        self._values: list[Any] = []
        self._spans: dict[int, set[tuple[int, int]]] = {}
        # For each open span: where it will be kept, its start, and whether its parts are left out.
        self._open: list[tuple[set[tuple[int, int]], int, bool]] = []
        self.depth = -1
        self.start_span(TOP_LABEL)

    choices = property(lambda self: tuple(self._values))
    spans = property(lambda self: self)

    @cached_property
    def mutator_groups(self) -> list[list[tuple[int, int]]]:
        """The like spans, of which the search copies one over another to make a new case."""
        return [sorted(spans) for spans in self._spans.values() if len(spans) > 1]

    def as_result(self) -> Any:
        return Overrun if self.status is Status.OVERRUN else self

    def track_arg_label(self, label: str) -> Any:
        return nullcontext({})

    def start_span(self, label: int) -> None:
        self.depth += 1
        if self._open and self._open[-1][2]:
            self._open.append((set(), self.index, True))
        else:
            spans = self._spans.setdefault(label, set())
            self._open.append((spans, self.index, label == UNIQUE_COLLECTION_LABEL))

    def stop_span(self, *, discard: bool = False) -> None:
        if self._open:
            self.depth -= 1
            spans, start, _ = self._open.pop()
            spans.add((start, self.index))
            if discard:
                self.observer.kill_branch()

    def freeze(self) -> None:
        while self._open:
            self.stop_span()
        self.frozen = True
        self.observer.conclude_test(self.status, None)

    def draw(self, strategy: Any, observe_as: str | None = None) -> Any:
        if (ready := strategy.__dict__.get("_ready")) is None:
            strategy.validate()
            inner = _unwrapped(strategy)
            ready = strategy._ready = strategy.is_empty, inner.label, _way_to_draw(inner)
        is_empty, label, do_draw = ready
        if is_empty or self.depth >= MAX_DEPTH or self.frozen:
            self.mark_invalid()
        self.start_span(label)
        try:
            return do_draw(self)
        finally:
            self.stop_span()

    def draw_integer(self, min_value: Any = None, max_value: Any = None, **rest: Any) -> Any:
        observe, forced = rest.pop("observe", True), rest.pop("forced", None)
        usual = _ANY_INTEGER | {"min_value": min_value, "max_value": max_value}
        return self._draw("integer", usual | rest, observe, forced)

    def draw_integers(self, strategy: Any, label: int, constraints: Any) -> Any:
        """Draw a list of integers whose length is fixed, as an array's is."""
        if self._open[-1][2] or self.depth + 1 >= MAX_DEPTH:
            return strategy.do_draw(self)
        start = self.index
        values = [self._draw("integer", constraints) for _ in range(strategy.min_size)]
        spans = list(pairwise(range(start, self.index + 1)))
        self._spans.setdefault(_ONE_FROM_MANY_LABEL, set()).update(spans, [(self.index,) * 2])
        self._spans.setdefault(label, set()).update(spans)
        return values

    def _pooled_constraints(self, kind: str, constraints: T) -> T:
        return constraints

    def _draw(self, kind: str, constraints: Any, observe: bool = True, forced: Any = None) -> Any:
        if self.length == self.max_length or self.index == self.max_choices:
            self.mark_overrun()
        if forced is not None:
            value = forced
        elif observe and self.index < len(self.prefix):
            value = self.prefix[self.index]
            if _KINDS[type(value)] != kind or not choice_permitted(value, constraints):
                value = self._misaligned_choice(kind, constraints, forced=None)
        elif observe and self.suffix == "simplest":
            value = self._simplest_choice(kind, constraints)
        else:
            value = getattr(self.provider, f"draw_{kind}")(**constraints)
        if observe:
            if self._record:
                self._record(kind, value, constraints=constraints, was_forced=forced is not None)
            self.length += _size_of(value)
            if self.length > self.max_length:
                self.mark_overrun()
            self._values.append(value)
            self.index += 1
        return value


def _way_to_draw(strategy: Any) -> Callable[[_Data], Any]:
    """Give a strategy's `do_draw` or, for the commonest two, a function that does the same."""
    if type(strategy) is IntegersStrategy:
        return partial(_Data._draw, kind="integer", constraints=_constraints(strategy))
    if type(strategy) is ListStrategy and strategy.min_size == strategy.max_size != 0:
        element = _unwrapped(strategy.element_strategy)
        if type(element) is IntegersStrategy:
            label, constraints = element.label, _constraints(element)
            return lambda data: data.draw_integers(strategy, label, constraints)
    return strategy.do_draw  # type: ignore[no-any-return]


def _constraints(integers: Any) -> Any:
    return integers.do_draw(SimpleNamespace(draw_integer=partial(dict, shrink_towards=0)))
