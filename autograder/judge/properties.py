"""Making Hypothesis draw the same cases for everyone, on every machine.

It is slow to import, so the judge imports it only for a course that uses it.
"""

import functools
import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from autograder.course import Course
from autograder.errors import GraderFault
from autograder.judge import reads

PHASES = ("explicit", "generate", "shrink")


class _ConfiguringFinder:
    """Has Hypothesis set up for a course as soon as anything imports it."""

    course: Course

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(name) if name == "hypothesis" else None
        if spec:
            spec.loader.exec_module = functools.partial(self._load, spec.loader.exec_module)
        return spec  # type: ignore[no-any-return]

    def _load(self, run: Callable[[ModuleType], None], module: ModuleType) -> None:
        with reads.watching(self.course):  # so that no test is taken to read what this does
            run(module)
            configure(self.course)


_FINDER = _ConfiguringFinder()


def configure(course: Course) -> None:
    """Set Hypothesis up. Call it before importing a suite, as `@given` reads settings then."""
    if "hypothesis" not in sys.modules:
        _FINDER.course = course
        if _FINDER not in sys.meta_path:
            sys.meta_path.insert(0, _FINDER)
        return
    from hypothesis import HealthCheck, Phase, __version__, settings
    from hypothesis.configuration import set_hypothesis_home_dir
    from hypothesis.internal.conjecture import providers

    settings.register_profile(
        "autograder",
        parent=settings.get_profile("default"),  # not the one that a CI variable switches on
        max_examples=course.settings.examples,
        database=None,
        deadline=None,
        phases=[Phase[name] for name in PHASES],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("autograder")
    set_hypothesis_home_dir(course.state / "hypothesis")
    # Hypothesis mixes in literals from whatever local modules are loaded, and has no setting
    # to stop it. This is why pyproject.toml pins its version.
    if not hasattr(providers, "_get_local_constants"):
        raise GraderFault(f"Hypothesis {__version__} would draw cases that can vary.")
    nothing = providers.Constants()  # type: ignore[attr-defined]
    providers._get_local_constants = lambda: nothing


def seed_for(suite_seed: str, test: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{suite_seed} {test}".encode()).digest()[:8])


def is_property(function: object) -> bool:
    return hasattr(function, "hypothesis")


def is_rejection(error: object) -> bool:
    """Whether an error is the one by which `assume` throws a case out."""
    return isinstance(error, _class_in("errors", "UnsatisfiedAssumption"))


def is_strategy(value: object) -> bool:
    return isinstance(value, _class_in("strategies", "SearchStrategy"))


def _class_in(module: str, name: str) -> Any:
    """Give one of Hypothesis' classes or, if it is not loaded, no classes."""
    return getattr(sys.modules.get(f"hypothesis.{module}"), name, ())


def body_of(test: Any) -> Any:
    """Find the function that a property runs on each case."""
    return getattr(test.hypothesis.inner_test, "original", test.hypothesis.inner_test)


def fix_seed(test: Any, seed: int) -> None:
    import hypothesis

    hypothesis.seed(seed)(getattr(test, "__func__", test))


@contextmanager
def intercepted(test: Any, seed: int, around: Callable[..., None]) -> Iterator[None]:
    """While open, Hypothesis calls `around(body, *args, **case)` for each case that it draws."""
    function = getattr(test, "__func__", test)
    body = function.hypothesis.inner_test
    fix_seed(test, seed)

    @functools.wraps(body)
    def replacement(*args: object, **kwargs: object) -> None:
        around(body, *args, **kwargs)

    vars(replacement)["original"] = body
    function.hypothesis.inner_test = replacement
    try:
        yield
    finally:
        function.hypothesis.inner_test = body
