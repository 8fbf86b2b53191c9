"""Functions that show their own source."""

import math
import re
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from autograder.sandbox.worker.wire import block_shape
from autograder.testing.show import show


@cache
def _compiled(expression: str) -> CodeType:
    return compile(f"lambda x: {expression}", "<formula>", "eval")


class formula:
    """A function of `x`, given as an expression in `x` and the named constants."""

    def __init__(self, expression: str, /, **constants: object) -> None:
        self.expression = expression
        self.constants = constants
        self._function = eval(_compiled(expression), {"np": np, "math": math, **constants})

    def __call__(self, x: Any) -> Any:
        is_numbers = isinstance(x, list | tuple) and block_shape(x) is not None
        return self._function(np.asarray(x) if is_numbers else x)

    def __repr__(self) -> str:
        def value(name: re.Match[str]) -> str:
            if name[0] not in self.constants:
                return name[0]
            constant = self.constants[name[0]]
            text = show(constant, elements=100, digits=None)
            return f"({text})" if text.startswith(("-", "lambda")) else text

        return "lambda x: " + re.sub(r"(?<![\w.])[A-Za-z_]\w*", value, self.expression)
