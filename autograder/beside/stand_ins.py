"""Stand-ins for `otter` and `nose.tools`, so that notebooks run with neither installed."""

import ast
import doctest
import inspect
import io
import re
import sys
import unittest
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from types import ModuleType
from typing import Any

_OLD_NAMES = {
    "assert_equals": "assert_equal",
    "assert_not_equals": "assert_not_equal",
    "assert_almost_equals": "assert_almost_equal",
    "assert_not_almost_equals": "assert_not_almost_equal",
    "assert_regexp_matches": "assert_regex",
    "assert_raises_regexp": "assert_raises_regex",
    "eq_": "assert_equal",
    "ok_": "assert_true",
}


class IdleGrader:
    """Otter's `Notebook`. The judge runs the checks, so its methods do nothing."""

    def __init__(self, *args: object, **kwargs: object) -> None: ...

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


def install() -> None:
    case = unittest.TestCase()
    tools: dict[str, Any] = {
        re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name): getattr(case, name)
        for name in dir(case)
        if re.match("assert[A-Z]", name)
    }
    tools |= {old: tools[new] for old, new in _OLD_NAMES.items()}
    tools |= {"raises": _raises, "istest": lambda test: test, "nottest": lambda test: test}
    _add_module("nose", tools=_add_module("nose.tools", **tools))
    _add_module("otter", Notebook=IdleGrader)
    _add_module("autograder.study.notebook", Grader=IdleGrader)  # a release's name for it


def _add_module(name: str, /, **members: object) -> ModuleType:
    sys.modules[name] = module = ModuleType(name)
    vars(module).update(members)
    return module


def _raises(*kinds: type[Exception]) -> Callable[[Callable[..., object]], Callable[..., None]]:
    def decorate(test: Callable[..., object]) -> Callable[..., None]:
        @wraps(test)
        def run(*args: object, **kwargs: object) -> None:
            unittest.TestCase().assertRaises(kinds, test, *args, **kwargs)

        return run

    return decorate


def run_case(style: str, code: str, output: str, variables: dict[str, Any]) -> None:
    """Run one of Otter's cases on a notebook's variables, and raise if it fails."""
    statements = ast.parse(code).body
    if style == "function":
        scope: dict[str, Any] = {}
        exec(compile(code, "<test>", "exec"), scope)
        test = scope[next(s.name for s in statements if isinstance(s, ast.FunctionDef))]
        names = inspect.signature(test).parameters
        test(**{name: variables if name == "env" else variables.get(name) for name in names})
        return
    scope = dict(variables)
    if style == "script":
        exec(compile(code, "<test>", "exec"), scope)
        return
    hook, sys.displayhook = sys.displayhook, sys.__displayhook__
    try:
        for statement in statements:
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(ast.Interactive([statement]), "<test>", "single"), scope)
            got, want = printed.getvalue(), output if statement is statements[-1] else ""
            got += "\n" if got and not got.endswith("\n") else ""
            if not doctest.OutputChecker().check_output(want, got, 0):
                shown = [text[:1000].rstrip() or "nothing" for text in (want, got)]
                raise AssertionError("Expected:\n{}\nGot:\n{}".format(*shown))
    finally:
        sys.displayhook = hook
