"""The record of one call of tested code."""

from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from autograder.sandbox.host.handle import Handle
from autograder.sandbox.worker.wire import Surface


@dataclass(slots=True)
class Call:
    # A function ("mean"), the reading of a variable ("=answer"), or an operation (".add").
    target: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    request: bytes = b""
    reply: bytes = b""
    returned: bool = False
    value: Any = None
    printed: str = ""
    # The names of what it did besides returning, and of the classes of what it raised.
    effects: tuple[Any, ...] = ()
    raised: Any = ()
    # If `agree` made it, and so hid its result from the test: the arguments of the comparison,
    # and the nearest code that could catch a difference.
    agreement: tuple[Any, ...] | None = None
    catcher: CodeType | None = None
    shares_random: bool = False
    # What it asked of the test's functions, and what they answered.
    answers: dict[tuple[int | str, bytes], bytes] = field(default_factory=dict)
    # The arguments that the reply brings up to date.
    generators: list[np.random.Generator] = field(default_factory=list)
    surfaces: list[Surface] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)

    @property
    def definition(self) -> str:
        """The function, class or variable that was called, or "" for an operation."""
        return self.target.removeprefix("=").partition(".")[0]

    @property
    def member(self) -> str:
        """The method or attribute that was called, if this was a call of a class or an object."""
        name = self.target.strip("._")
        if self.target == ".getattr":
            return str(self.args[1])
        if self.target.startswith("."):
            return f"__{name}__" if isinstance(self.args[0], Handle) else f"__r{name}__"
        return name.partition(".")[2] or "__init__"
