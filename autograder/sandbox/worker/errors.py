"""Which exception may be raised for one that was raised in another process."""

import builtins
from typing import Any

# From the reference, these suggest that it was passed something that it cannot take.
MISUSE = ("TypeError", "AttributeError", "AssertionError")
# These would mean something else to the code that they pass through.
_SPECIAL = (StopIteration, ExceptionGroup, MemoryError)


def built_in(names: list[Any]) -> tuple[str, type[Exception]]:
    """Find the first built-in class among these names, and the class that is raised for it."""
    for name in names[:20]:
        kind = getattr(builtins, name, None) if isinstance(name, str) else None
        if isinstance(kind, type) and issubclass(kind, BaseException):
            if issubclass(kind, _SPECIAL) or not issubclass(kind, Exception):
                return name, Exception
            return name, ValueError if issubclass(kind, UnicodeError) else kind
    return "Exception", Exception
