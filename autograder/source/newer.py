"""Code for Python 3.12 and later: its syntax is rewritten, and what cannot be is reported."""

import ast
import re
import sys
from collections.abc import Iterator

from autograder.source.references import lines_using

_LONGEST_LINE = 1000
_STRING = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_FIELD = rf"""\{{(?:[^{{}}"']|{_STRING}|\{{[^{{}}]*+\}})*\}}"""
# Other strings and comments are matched too, so that nothing inside them is taken for an f-string.
_F_STRING = re.compile(
    rf"""\b((?i:rf|fr|f))(["'])(?!\2\2)((?>\\.|\{{\{{|{_FIELD}|(?!\2)[^\\{{])*)\2"""
    rf"|{_STRING}|#.*"
)
_T_STRING = re.compile(
    # It begins with its `t`, which a search finds far sooner than a choice of beginnings.
    r"""t(?=["'])(?:(?<=[=(,]t)|(?<=[=(,] t)|(?<=return t)).[^"'\n]{0,200}\{"""
)
_REWRITES = (
    (re.compile(r"^(\s*(?:def|class) +\w+)\[(?:[^][]|\[[^][]*\])*\]"), r"\1"),  # def f[T](x)
    (re.compile(r"^(\s*)type +(\w+)(?:\[.*?\])? *=.*[^[(,\\]$"), r"\1\2 = object"),  # type X = int
    (re.compile(r"^(\s*except) +([\w.]+(?: *, *[\w.]+)+) *:"), r"\1 (\2):"),  # except A, B:
    (re.compile(r"^lazy +(?=import |from )"), ""),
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


def in_older_syntax(line: str) -> str:
    """Return a line with the same meaning that Python 3.11 can parse, where that is simple."""
    if len(line) > _LONGEST_LINE:
        return line
    for pattern, replacement in _REWRITES:
        line = pattern.sub(replacement, line)
    return _F_STRING.sub(_requote, line)


def _requote(string: re.Match[str]) -> str:
    """A field may use the f-string's own quote, and backslashes, only since Python 3.12."""
    prefix, quote, text = string.groups()
    if not prefix:
        return string[0]
    text = re.sub(_FIELD, lambda field: re.sub(_STRING, _without_backslash, field[0]), text)
    return f"{prefix}{quote * 3}{text}{quote * 3}"


def _without_backslash(string: re.Match[str]) -> str:
    if "\\" not in string[0]:
        return string[0]
    try:
        return f"bytes({list(ast.literal_eval(string[0]).encode())}).decode()"
    except (SyntaxError, ValueError):
        return string[0]
