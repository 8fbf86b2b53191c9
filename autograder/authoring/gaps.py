"""Finding what a docstring requires and no test checks."""

import builtins
import re
from collections.abc import Iterator

from autograder.course import Exercise
from autograder.judge.derived import steps_of
from autograder.judge.examples import has_examples, run_examples
from autograder.judge.suites import Suites
from autograder.testing.code import bind

# A docstring may mention these without asking for them.
_NO_REQUIREMENT = ("Exception", "NotImplementedError", "RecursionError", "MemoryError")


def untested_requirements(suites: Suites, exercise: Exercise) -> Iterator[str]:
    """Complain of an exercise's false examples, and of what it could leave out at no cost."""
    contract = suites.course.contracts[exercise.module]
    observed = suites.specification(exercise).observed
    docstrings = contract.docstrings(exercise.definition, exercise.members)
    named = set(re.findall(r"\b[A-Z]\w+", " ".join(docstrings))) - observed.raised
    for name in sorted(name for name in named if _is_an_error(suites, exercise, name)):
        yield (
            f"{exercise.id}: its docstring names {name}, but no test makes the solution raise "
            "it, so an answer could leave it out. Add an example or a test that reaches it, or "
            "take the name out."
        )
    tests = steps_of(exercise, suites.solution(exercise.module))
    declares = any(inputs.changes for steps in tests for inputs in steps.values())
    is_class = exercise.definition in contract.classes
    if is_class and tests and observed.changes_an_argument and not declares:
        yield (
            f"{exercise.id}: a method of its solution changes an argument, and no test would "
            "notice if an answer did not. Have it work on a copy, or add `changes` to its "
            "@inputs."
        )
    if observed.false_example:
        yield (
            f"{exercise.id}: the solution fails an example in its docstring. Correct the "
            f"example, or end its line with `# doctest: +SKIP`.\n{observed.false_example}"
        )
        return
    remote = suites.local(exercise.module)
    with suites.session.active():
        bind(remote)
        remote.begin_test()
        unread = [
            e for text in filter(has_examples, docstrings) for e in run_examples(contract, text)
        ]
        bind(None)
    remote.worker.stop()
    for example in unread:
        yield (
            f"{exercise.id}: the result of the example `{example}` is not compared, since it "
            "cannot be read back. Show its attributes instead, or end its line with "
            "`# doctest: +SKIP`."
        )


def _is_an_error(suites: Suites, exercise: Exercise, name: str) -> bool:
    kind = getattr(suites.solution(exercise.module), name, None) or getattr(builtins, name, None)
    if not isinstance(kind, type) or name in _NO_REQUIREMENT:
        return False
    return issubclass(kind, Exception) and not issubclass(kind, Warning)
