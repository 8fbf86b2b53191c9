"""Rewriting the syntax of Python 3.12 and later, so that Python 3.11 can run it."""

import ast
import re

_LONGEST_LINE = 1000
_STRING = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_FIELD = rf"""\{{(?:[^{{}}"']|{_STRING}|\{{[^{{}}]*+\}})*\}}"""
# Other strings and comments are matched too, so that nothing inside them is taken for an f-string.
_F_STRING = re.compile(
    rf"""\b((?i:rf|fr|f))(["'])(?!\2\2)((?>\\.|\{{\{{|{_FIELD}|(?!\2)[^\\{{])*)\2"""
    rf"|{_STRING}|#.*"
)
_REWRITES = (
    (re.compile(r"^(\s*(?:def|class) +\w+)\[(?:[^][]|\[[^][]*\])*\]"), r"\1"),  # def f[T](x)
    (re.compile(r"^(\s*)type +(\w+)(?:\[.*?\])? *=.*[^[(,\\]$"), r"\1\2 = object"),  # type X = int
    (re.compile(r"^(\s*except) +([\w.]+(?: *, *[\w.]+)+) *:"), r"\1 (\2):"),  # except A, B:
    (re.compile(r"^lazy +(?=import |from )"), ""),
)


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
