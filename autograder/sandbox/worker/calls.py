"""Calling a submission's code, and noticing what the call did besides returning."""

import ctypes
import operator
import random
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

# What a test may do to an object that student code made, and how that reads in a message.
BINARY = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "pow": "**", "floordiv": "//"}
BINARY |= {"mod": "%", "matmul": "@", "and_": "&", "or_": "|", "xor": "^"}
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_BUILTINS: dict[str, Callable[..., Any]] = {"getattr": getattr, "setattr": setattr}
_BUILTINS |= {"len": len, "bool": bool, "list": list, "str": str}
# Held from the start, since `np.random.seed = 42` is a common slip.
_seed, _state, _random_bits = random.seed, random.getstate, random.getrandbits
_numpy_seed, _numpy_bits = np.random.seed, np.random.mtrand.get_bit_generator()
_MERSENNE_BYTES = 625 * 4


def resolve(module: ModuleType, target: str) -> Callable[..., Any]:
    """A name in the module, or after a dot an operation such as ".add" or ".getattr"."""
    if target.startswith("."):
        return _BUILTINS.get(target[1:]) or getattr(operator, target[1:])
    found: Callable[..., Any] = operator.attrgetter(target)(module)
    return found


def snapshot(value: object) -> object:
    """Something that compares equal to a later snapshot unless the value has been changed."""
    if isinstance(value, (float, int, str)):
        return value
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, (list, tuple)):
        return list(map(snapshot, value))
    if isinstance(value, dict):
        return {key: snapshot(item) for key, item in value.items()}
    return None


def first_changed(before: list[object], arguments: list[object]) -> int | None:
    after = list(map(snapshot, arguments))
    if after == before:
        return None
    # By identity first, as lists compare, so that an unchanged NaN counts as unchanged.
    return [a is b or a == b for a, b in zip(after, before)].index(False)


def reseed() -> None:
    """Make stray uses of global or unseeded generators repeat, so that feedback does too."""
    _seed(0)
    _numpy_seed(0)
    vars(np.random.bit_generator)["randbits"] = _random_bits


def global_random_state() -> object:
    # Read in place: np.random.get_state takes longer than most exercises.
    return ctypes.string_at(_numpy_bits.ctypes.state_address, _MERSENNE_BYTES), _state()
