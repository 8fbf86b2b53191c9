"""An exception that student code raised, as a test sees it."""

import builtins
from collections.abc import Container
from functools import lru_cache
from typing import Any

# These would mean something else to the test that they pass through.
_SPECIAL = (StopIteration, ExceptionGroup, MemoryError)


class Raised(Exception):
    """What student code raised. It is also an instance of the same built-in exception."""

    # The nearest built-in class, its description, and (module, line, function) for each frame.
    kind: str
    text: str
    frames: list[tuple[str, int, str]]


@lru_cache(256)
def own_exception(name: str) -> type[Exception]:
    """Make the class by which a test catches an exception that the module defines."""
    return type(name, (Exception,), {})


@lru_cache(256)
def _exception_class(kind: str, own: tuple[str, ...]) -> type[Raised]:
    base = getattr(builtins, kind)
    base = ValueError if issubclass(base, UnicodeError) else base
    plain = base is Exception or not issubclass(base, Exception) or issubclass(base, _SPECIAL)
    return type(kind, (Raised, *map(own_exception, own), *([] if plain else [base])), {})


def rebuild(
    names: list[Any], text: str, frames: list[Any], modules: Container[str], classes: list[str]
) -> Raised:
    """Make the exception from a worker's report. `classes` are those that the stub defines."""
    known = [name for name in names[:20] if _is_built_in(name)]
    kind = known[0] if known else "Exception"
    error = _exception_class(kind, tuple(c for c in classes if c in names))(text.partition(": ")[2])
    error.kind, error.text, error.frames = kind, text, []
    for frame in frames[:10]:
        match frame:
            case [str(module), int(line), str(function)] if module in modules:
                error.frames.append((module, line, function[:100]))
    return error


def _is_built_in(name: object) -> bool:
    found = getattr(builtins, name, None) if isinstance(name, str) else None
    return isinstance(found, type) and issubclass(found, BaseException)
