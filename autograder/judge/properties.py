"""Making Hypothesis draw the same cases for everyone, on every machine."""

import functools
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.internal.conjecture import providers

from autograder.course import Course
from autograder.errors import GraderFault

PHASES = (Phase.explicit, Phase.generate, Phase.shrink)


def configure(course: Course) -> None:
    """Set Hypothesis up. Call it before importing a suite, as `@given` reads settings then."""
    settings.register_profile(
        "autograder",
        parent=settings.get_profile("default"),  # not the one that a CI variable switches on
        max_examples=course.settings.examples,
        database=None,
        deadline=None,
        phases=PHASES,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("autograder")
    set_hypothesis_home_dir(course.state / "hypothesis")
    # Hypothesis mixes in literals from whatever local modules are loaded, and has no setting
    # to stop it. This is why pyproject.toml pins its version.
    if not hasattr(providers, "_get_local_constants"):
        raise GraderFault(f"Hypothesis {hypothesis.__version__} would draw cases that can vary.")
    nothing = providers.Constants()  # type: ignore[attr-defined]
    providers._get_local_constants = lambda: nothing


def seed_for(suite_seed: str, test: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{suite_seed} {test}".encode()).digest()[:8])


def is_property(function: object) -> bool:
    return hasattr(function, "hypothesis")


def body_of(test: Any) -> Any:
    """Find the function that a property runs on each case."""
    return getattr(test.hypothesis.inner_test, "original", test.hypothesis.inner_test)


def fix_seed(test: Any, seed: int) -> None:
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
