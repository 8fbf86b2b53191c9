"""What an edit is, and helpers for writing the rules that propose them.

A rule only guesses. Its advice is given once the edited code has been run, and has been seen to
put the failure right.
"""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from autograder.advice.slips.code import Function, Swaps

Node = TypeVar("Node", bound=ast.AST)
# `np` may be missing from the student's file, or may mean something else there.
NUMPY = "__import__('numpy')"


@dataclass(frozen=True)
class CodeEdit:
    """A small change to a function. `{}` in the advice stands for the first node that changes."""

    swaps: Swaps
    advice: str
    # Edits with the same `habit` are also tried all at once, for a slip that was made twice.
    habit: str = ""

    @property
    def place(self) -> ast.AST:
        return next(iter(self.swaps))


Rule = Callable[[Function, ast.AST], Iterator[CodeEdit]]


def copy_with(node: Node, **fields: Any) -> Node:
    """Copy a node, with some of its fields changed."""
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def expression(template: str, *parts: ast.AST | str) -> ast.expr:
    """Build an expression from a template such as "{} + 1"."""
    texts = [part if isinstance(part, str) else f"({ast.unparse(part)})" for part in parts]
    try:
        return ast.parse(template.format(*texts), mode="eval").body
    except SyntaxError:  # a part such as `*args` cannot stand alone, so this edit will just fail
        return ast.Name("(", ast.Load())


def assignment(target: ast.expr, value: ast.expr) -> ast.Assign:
    return ast.Assign([target], value, lineno=0)
