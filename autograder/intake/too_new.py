"""Finding what a student's code uses that this version of Python lacks."""

import ast
import re
import sys
from collections.abc import Iterator

from autograder.source.imports import imports_in
from autograder.source.references import references_in

_T_STRING = re.compile(
    # It begins with its `t`, which a search finds far sooner than a choice of beginnings.
    r"""t(?=["'])(?:(?<=[=(,]t)|(?<=[=(,] t)|(?<=return t)).[^"'\n]{0,200}\{"""
)
# What later versions added to the libraries that an answer is likely to use.
_ADDED = {
    12: "itertools.batched math.sumprod random.binomialvariate typing.override",
    13: "copy.replace math.fma statistics.kde typing.ReadOnly typing.TypeIs warnings.deprecated",
    14: "functools.Placeholder heapq.heapify_max heapq.heappop_max heapq.heappush_max "
    "operator.is_none operator.is_not_none",
}


def missing_features(text: str, statements: list[ast.stmt]) -> Iterator[tuple[int, str, str]]:
    """Find what the code uses and our Python lacks, each with its line and its first version."""
    if sys.version_info < (3, 14) and (found := _T_STRING.search(text)):
        yield text.count("\n", 0, found.start()) + 1, "a t-string", "3.14"
    for minor, names in _ADDED.items():
        for name in names.split() if minor > sys.version_info.minor else ():
            if name.partition(".")[2] in text and (lines := lines_using(name, statements)):
                yield min(lines), name, f"3.{minor}"


def lines_using(name: str, statements: list[ast.stmt]) -> list[int]:
    """Find where some code imports or uses a library's member, such as "sys.path"."""
    library, member = name.split(".")
    imports = imports_in(statements)
    lines = [found.line for found in imports if found.path == name]
    aliases = {found.name for found in imports if found.path == library}
    for statement in statements if aliases else ():
        uses = (use for use in references_in(statement).references if use.path[:1] == (member,))
        lines += [use.line for use in uses if getattr(use.root, "id", "") in aliases]
    return lines
