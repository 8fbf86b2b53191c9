"""Running a docstring's examples as a test. Results are compared by value, and not as text."""

import ast
import builtins
import doctest
import math
import re
from collections import Counter, OrderedDict
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from autograder.course.contract import Contract
from autograder.errors import AutograderError
from autograder.judge.imports import StudentModule
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.worker.tables import is_table
from autograder.sandbox.worker.wire import block_shape
from autograder.source.imports import Import, imports_of
from autograder.source.source import imports_of_text
from autograder.testing import Canvas, close, expect, raises
from autograder.testing.code import Code, bound_remote

_SHOWN_NAMES = {"np": np, "array": np.array, "nan": math.nan, "inf": math.inf}
_SHOWN_NAMES |= {name: getattr(np, name) for name in ("float32", "float64", "int32", "int64")}
_SHOWN_NAMES |= {kind.__name__: kind for kind in (Counter, OrderedDict)}
_SHOWN_NAMES |= dict.fromkeys(("tensor", "Array"), lambda data, **_: np.array(data))
_UNREADABLE = object()
_TENSOR_NOTE = re.compile(r",\s*(?:dtype|grad_fn|requires_grad|weak_type)=[^,)]+")


class _Axes(Canvas):
    """Stands for the Matplotlib axes that an example makes."""

    def has_data(self) -> bool:
        return any(self.holds[kind] for kind in ("curves", "endless", "points", "bars"))

    def get_xlabel(self) -> Any:
        return self.holds["labels"][0]

    def get_ylabel(self) -> Any:
        return self.holds["labels"][1]


def _figure() -> SimpleNamespace:
    return SimpleNamespace(subplots=_Axes, add_subplot=_Axes, gca=_Axes)


_PYPLOT = SimpleNamespace(figure=_figure, gca=_Axes, subplots=lambda: (_figure(), _Axes()))


def has_examples(docstring: str) -> bool:
    return bool(re.search(r"^\s*>>> ", docstring, re.MULTILINE))


def run_examples(contract: Contract, docstring: str) -> list[str]:
    """Fail unless the examples hold. Return those whose results cannot be read, and so compared.

    A list serves for an array, so each form is tried.
    """
    remote, failures = bound_remote(), []
    for form in (_as_given, _as_arrays, _as_lists):
        before = remote.call_count
        try:
            return _run(contract, docstring, form)
        except (Raised, Lost, AutograderError):
            raise
        except Exception as error:
            failures.append((error, list(remote.calls)[before - remote.call_count :]))
    chosen, calls = next((f for f in failures if isinstance(f[0], AssertionError)), failures[0])
    remote.calls.clear()  # the message shows one try, and not all three
    remote.calls.extend(calls)
    raise chosen


def _run(contract: Contract, docstring: str, form: Callable[[Any], Any]) -> list[str]:
    printed: list[object] = []
    unread = []
    names = _namespace(contract, form)
    names["print"] = lambda *values, **_: printed.append(values[0] if len(values) == 1 else values)
    for example in _examples(docstring):
        if _has_matplotlib(imports_of_text(example.source)):
            continue
        printed.clear()
        if example.exc_msg:
            kind = re.match(r"[\w.]*", example.exc_msg)[0].rpartition(".")[2]  # type: ignore[index]
            with raises(names.get(kind) or getattr(builtins, kind, Exception)):
                exec(example.source, names)
        elif not example.want:
            exec(example.source, names)
        else:
            value = eval(example.source.strip(), names)
            if not _compare(printed[-1] if printed else value, example.want.strip(), bool(printed)):
                unread.append(example.source.strip())
    return unread


@cache
def _examples(docstring: str) -> list[doctest.Example]:
    examples = doctest.DocTestParser().get_examples(docstring)
    return [example for example in examples if not example.options.get(doctest.SKIP)]


def _has_matplotlib(imports: list[Import]) -> bool:
    return any(found.top == "matplotlib" for found in imports)


def _namespace(contract: Contract, form: Callable[[Any], Any]) -> dict[str, Any]:
    """Make the names for examples: the stub's imports, and stand-ins for the submission's."""
    names: dict[str, Any] = {"np": np, "math": math, "plt": _PYPLOT, "Figure": _figure}
    module = StudentModule("example", contract)

    def function(code: Code) -> Callable[..., Any]:
        return lambda *args, **kwargs: form(code(*args, **kwargs))

    for node in contract.tree.body:
        match node:
            case ast.ImportFrom(level=level, module=origin) if level or origin == "exercises":
                names |= {n: Code(True, n) for n in (a.asname or a.name for a in node.names)}
            case ast.Import() | ast.ImportFrom() if not _has_matplotlib(imports_of(node)):
                exec(_compiled(node), names)
            case ast.Assign(targets=[ast.Name(id=name)]) if name.isupper():
                value = getattr(module, name)
                names[name] = value() if isinstance(value, Code) else value
    for name in contract.definitions:
        value = getattr(module, name)
        names[name] = value if name in contract.classes else function(Code(True, name))
    return names


@cache
def _compiled(node: ast.stmt) -> Any:
    return compile(ast.Module([node], []), "<stub>", "exec")


def _compare(got: Any, shown: str, was_printed: bool) -> bool:
    """Fail unless a result is as shown. Return False if that was meant to be told, and cannot."""
    if was_printed and isinstance(got, str):
        expect(got, shown)
    elif is_table(got) and _read(shown) is _UNREADABLE:  # so compare its words and numbers
        expect(_words(repr(got)), _words(shown))
    elif shown in ("nan", "np.float64(nan)"):
        expect(repr(float(got)), "nan")
    elif was_printed and isinstance(got, Handle) and _read(shown) is not _UNREADABLE:
        expect(str(got), shown)
    elif (want := _read(shown)) is not _UNREADABLE:
        # An array is shown rounded, so its last digit limits what can be asked of it.
        decimals = max(map(len, re.findall(r"\.(\d+)", shown)), default=0)
        if decimals < 3 or not close(got, want, tol=0.51 * 10**-decimals):
            expect(got, want)
    else:
        return "..." in shown and not isinstance(got, Handle)
    return True


def _read(shown: str) -> object:
    """Read a value as Python shows it, or as NumPy prints it, without commas."""
    shown = _TENSOR_NOTE.sub("", shown)
    with_commas = re.sub(r"(?<=[\w.\]])\s+(?=[-\w\[])", ", ", shown)
    for text in () if "..." in shown else (shown, with_commas):
        try:
            return eval(f"({text})", dict(_SHOWN_NAMES))
        except Exception:
            continue
    return _UNREADABLE


def _words(text: str) -> list[object]:
    words = re.sub(r"(Name: .*, )?dtype: \S+$|<BLANKLINE>", "", text).split()
    return [round(float(w), 4) if re.fullmatch(r"-?\d+\.?\d*(e.\d+)?", w) else w for w in words]


def _as_given(value: Any) -> Any:
    return value


def _as_arrays(value: Any) -> Any:
    if isinstance(value, list | float | int) and block_shape(value) is not None:
        return np.asarray(value)[()]
    if isinstance(value, dict):
        return {key: _as_arrays(item) for key, item in value.items()}
    return tuple(map(_as_arrays, value)) if isinstance(value, tuple | list) else value


def _as_lists(value: Any) -> Any:
    if isinstance(value, tuple | np.ndarray) and block_shape(value) is not None:
        return np.asarray(value).tolist()
    return tuple(map(_as_lists, value)) if isinstance(value, tuple) else value
