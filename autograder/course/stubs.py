"""Making a stub from a marked solution."""

import re

from autograder.errors import InputError

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
_REGION = re.compile(rf"^([ \t]*){BEGIN}.*?{END}[^\n]*\n?", re.MULTILINE | re.DOTALL)


def make_stub(solution: str, origin: object = "the solution") -> str:
    """Replace each marked region by a TODO; one at top level holds helpers and is left out."""
    if not re.fullmatch("(BEGINEND)*", "".join(re.findall("### (BEGIN|END) SOLUTION", solution))):
        raise InputError(f"In {origin}, each {BEGIN} needs one {END} after it.")

    def blank(region: re.Match[str]) -> str:
        indent = region[1]
        return f"{indent}# TODO\n{indent}raise NotImplementedError\n" if indent else ""

    stub = _REGION.sub(blank, solution)
    if BEGIN in stub:
        raise InputError(f"In {origin}, put each {BEGIN} on a line of its own.")
    return re.sub(r"\n{4,}", "\n\n\n", stub).rstrip() + "\n"
