"""Calling a submission's code, and noticing what the call did besides returning."""

import gc
import inspect
import operator
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, takewhile
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from autograder.sandbox.worker.arrays import as_numpy, library_of
from autograder.sandbox.worker.tables import is_table
from autograder.sandbox.worker.wire import Codec

# What a test may do to an object that student code made, and how that reads in a message.
BINARY = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "pow": "**", "floordiv": "//"}
BINARY |= {"mod": "%", "matmul": "@", "and_": "&", "or_": "|", "xor": "^"}
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_BUILTINS: dict[str, Callable[..., Any]] = {"getattr": getattr, "setattr": setattr}
_BUILTINS |= {"len": len, "bool": bool, "list": list, "str": str, "next": next}
_KEYWORD_ONLY = inspect.Parameter.KEYWORD_ONLY
_NAMED = (inspect.Parameter.POSITIONAL_OR_KEYWORD, _KEYWORD_ONLY)
_signatures: WeakKeyDictionary[object, tuple[list[inspect.Parameter], list[str], bool]] = (
    WeakKeyDictionary()
)
_ATOMS = {float, int, str, bool}
# What needs no snapshot. A generator's state is sent back in any case.
_UNCHANGING = (float, int, str, type(None), FunctionType, np.random.Generator)
_MOST_WRAPPERS = 20
# The target that tries an edit of the student's code, and what the edit calls on each loop's pass.
REDEFINE, COUNT_PASS = "!redefine", "_count_a_pass"


def resolve(module: ModuleType, target: str) -> Callable[..., Any]:
    """Find what a target means.

    It is a function ("mean"), an operation (".add"), the reading of a variable ("=answer"), or a
    function of another loaded module ("vectors:dot").
    """
    if (found := vars(module).get(target)) is not None:
        return found  # type: ignore[no-any-return]
    if target.startswith("."):
        return _BUILTINS.get(target[1:]) or getattr(operator, target[1:])
    if target == REDEFINE:
        return partial(_redefine, vars(module))
    if ":" in target:
        home, _, target = target.partition(":")
        module = sys.modules[f"exercises.{home}"]
    if target.startswith("="):
        return lambda: getattr(module, target[1:])
    return operator.attrgetter(target)(module)  # type: ignore[no-any-return]


def _redefine(namespace: dict[str, Any], text: bytes, passes: int) -> int:
    """Run definitions, whose loops raise after this many passes. Give how many were left before."""
    left = operator.length_hint(getattr(namespace.get(COUNT_PASS), "__self__", ()))
    namespace[COUNT_PASS] = iter(range(passes)).__next__
    exec(text, namespace)
    return left


def call_by_position(
    function: Callable[..., Any],
    target: str,
    names: Sequence[str],
    args: list[Any],
    kwargs: dict[str, Any],
) -> Any:
    """Call a function with keywords from the signature `names`, whatever it calls its own."""
    placed, named, takes_any = _signature(function, target)
    args, kwargs, renamed = list(args), dict(kwargs), {}
    for place, name in enumerate(names):
        # Extra parameters may have shifted the others, so then a name that matches is kept.
        if name not in kwargs or (name in named and len(named) > len(names)):
            continue
        if place == len(args) < len(placed) and placed[place].kind < _KEYWORD_ONLY:
            args.append(kwargs.pop(name))  # which a wrapper such as `singledispatch` may need
        elif place < len(placed) and placed[place].kind in _NAMED:
            renamed[placed[place].name] = kwargs.pop(name)
        elif place == len(args) and name not in named and not takes_any:
            args.append(kwargs.pop(name))
    return function(*args, **kwargs, **renamed)


def in_the_stubs_terms(
    function: Any, name: str, names: Sequence[str], args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    """Turn a call of a student's function into one of the signature `names`.

    Parameters that the student has renamed get their names back, and added ones are left out.
    """
    placed, named, _ = _signature(function, name)
    if named == names:
        return list(args), kwargs
    keeps_names = len(named) > len(names) and set(names) <= set(named)
    theirs = dict(zip(names if keeps_names else named, names))
    positional, keywords = [], {}
    for place, value in enumerate(args):
        own = placed[place].name if place < len(placed) else None
        if own not in named or place < len(names) and theirs.get(own) == names[place]:
            positional.append(value)
        elif own in theirs:
            keywords[theirs[own]] = value
    added = set(named) - theirs.keys()
    return positional, keywords | {theirs.get(k, k): v for k, v in kwargs.items() if k not in added}


def _undecorated(function: Any, name: str) -> Any:
    """Find the function of this name inside decorators that hide its signature, if there is one."""
    pending = [function]
    for value in islice(pending, _MOST_WRAPPERS):
        if type(value) is FunctionType and value.__code__.co_name == name:
            return value
        cells = getattr(value, "__closure__", None) or ()
        held = [*gc.get_referents(*cells), *getattr(value, "__dict__", {}).values()]
        pending += filter(callable, held)
    return function


def _signature(function: Any, name: str) -> tuple[list[inspect.Parameter], list[str], bool]:
    """Find the parameters that come before any *args, all their names, and if it has **kwargs."""
    if type(function) is FunctionType and function in _signatures:
        return _signatures[function]
    try:
        own = list(inspect.signature(function).parameters.values())
        if own and own[0].kind is own[0].VAR_POSITIONAL:
            outer = getattr(function, "__func__", function)
            if (inner := _undecorated(outer, name.rpartition(".")[2])) is not outer:
                own = list(inspect.signature(inner).parameters.values())[outer is not function :]
    except (TypeError, ValueError):
        own = []
    found = (
        list(takewhile(lambda parameter: parameter.kind is not parameter.VAR_POSITIONAL, own)),
        [parameter.name for parameter in own if parameter.kind in _NAMED],
        any(parameter.kind is parameter.VAR_KEYWORD for parameter in own),
    )
    if type(function) is FunctionType:
        _signatures[function] = found
    return found


def snapshot(value: Any) -> object:
    """Make something that equals a later snapshot, unless the value has been changed."""
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, _UNCHANGING):
        return value
    if isinstance(value, (list, tuple)):
        return list(value if _ATOMS.issuperset(map(type, value)) else map(snapshot, value))
    if isinstance(value, dict):
        return {key: snapshot(item) for key, item in value.items()}
    if isinstance(value, set):
        return frozenset(value)
    if (library := library_of(value)) == "torch":  # not its `grad`, which `backward` sets
        return snapshot(as_numpy(value))
    if library == "scipy.sparse":  # in a form that reading it does not change
        value = value.tocoo(copy=True)
        value.sum_duplicates()
    return Codec().encode(value) if library or is_table(value) else None


def changed_places(before: list[object], arguments: list[object]) -> list[int]:
    """List the positions of the arguments that differ from their snapshots."""
    after = list(map(snapshot, arguments))
    if after == before:
        return []
    # By identity first, as lists compare, so that an unchanged NaN counts as unchanged.
    return [place for place, (a, b) in enumerate(zip(after, before)) if not (a is b or a == b)]


def overwrite(target: Any, new: Any) -> None:
    """Give `target` the contents of `new`, which is a changed copy of it."""
    if isinstance(target, np.ndarray):
        if target.flags.writeable and target.size == np.size(new):
            target[...] = np.reshape(new, target.shape)
    elif isinstance(target, list):
        target[:] = new
    elif isinstance(target, dict | set):
        target.clear()
        target.update(new)
    elif isinstance(target, tuple):
        for part, new_part in zip(target, new):
            overwrite(part, new_part)
    elif library_of(target) == "torch":
        target.data = new.data
    elif library_of(target) == "scipy.sparse":
        vars(target).update(vars(new.asformat(target.format)))
    elif is_table(target) and not hasattr(target, "iloc"):
        target[:] = new
    elif is_table(target):
        type(target).__init__(target, new)
