"""Taking a definition away for a moment, to see whether another one calls it."""

from collections.abc import Iterator
from contextlib import contextmanager

from autograder.testing.code import bound_remote


@contextmanager
def removed(name: str) -> Iterator[None]:
    """Inside this, the submission has no `name`, so code that uses it raises NameError."""
    remote = bound_remote()
    definition = remote.call("__dict__.pop", (name,), {})
    try:
        yield
    finally:
        remote.call("__setattr__", (name, definition), {})
