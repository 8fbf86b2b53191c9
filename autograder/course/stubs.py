"""Making a stub from a marked solution."""

import ast
import re
from collections.abc import Collection
from functools import lru_cache

from autograder.course.inputs import InputCode, has_inputs
from autograder.errors import InputError
from autograder.source.definitions import Definition, lines_of
from autograder.source.references import references_in
from autograder.source.source import Source

BEGIN, STARTER, END = "### BEGIN SOLUTION", "### STARTER", "### END SOLUTION"
REGION = re.compile(
    rf"^(?P<indent>[ \t]*){BEGIN}[^\n]*\n(?P<code>.*?)"
    rf"(?:^[ \t]*{STARTER}[ \t]*\n(?P<starter>.*?))?[ \t]*{END}[^\n]*\n?",
    re.MULTILINE | re.DOTALL,
)
_MISTYPED = re.compile(
    rf"^[ \t]*+(?!{BEGIN}|{END})(#+[ \t]*(?i:(?:begin|end)[ _]*solution)\b)[ #]*$", re.MULTILINE
)
_LIKE_STARTER = re.compile(r"#+[ \t]*(?:STARTER\b.*|(?i:starter):?[ \t]*$)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^([A-Za-z]\w*)(?:: [^=\n]+)? = ", re.MULTILINE)


def make_stub(solution: str, origin: object = "the solution") -> str:
    """Replace each marked region by its starter code or a TODO, and leave out `@inputs`.

    A region at top level holds helpers, and is left out. If it sets a variable that the module's
    docstring or a comment names, that variable is asked for, and the stub has a blank for it.
    """
    if mistyped := _MISTYPED.search(solution):  # students would get the code that it marks
        raise InputError(f'In {origin}, change "{mistyped[1]}" to exactly {BEGIN} or {END}.')
    if not re.fullmatch("(BEGINEND)*", "".join(re.findall("### (BEGIN|END) SOLUTION", solution))):
        raise InputError(f"In {origin}, each {BEGIN} needs one {END} after it.")
    if "autograder" in solution and not with_starter_code(solution):
        _require_marked(solution, origin)
    solution = with_starters(without_inputs(solution, origin, keep_lines=False), origin)

    def blank(region: re.Match[str]) -> str:
        if indent := region["indent"]:
            return f"{indent}# TODO\n{indent}raise NotImplementedError\n"
        names = dict.fromkeys(_ASSIGNMENT.findall(region[0]))
        return "".join(f"{name} = ...  # TODO\n" for name in names if _asks_for(solution, name))

    stub = REGION.sub(blank, solution)
    if BEGIN in stub:
        raise InputError(f"In {origin}, put each {BEGIN} on a line of its own.")
    stub = re.sub(r"\n{3,}(?=import |from )", "\n\n", stub)
    stub = re.sub(r"(?m)^((?:import|from) .*\n)\n{2,}(?=\w+ = )", r"\1\n", stub)
    return re.sub(r"\n{4,}", "\n\n\n", stub).rstrip() + "\n"


def with_starters(solution: str, origin: object) -> str:
    """Replace each marked region that has starter code by that code."""
    inside = "".join(r["code"] + (r["starter"] or "") for r in REGION.finditer(solution))
    stray = _LIKE_STARTER.search(inside) or re.search(rf"(?m){STARTER}$", REGION.sub("", solution))
    if stray:
        raise InputError(
            f'In {origin}, change "{stray[0].strip()}" to exactly {STARTER}, once, on a line of '
            f"its own between {BEGIN} and {END}."
        )
    return REGION.sub(lambda r: r[0] if r["starter"] is None else _starter(r, origin), solution)


def _starter(region: re.Match[str], origin: object) -> str:
    if code := re.search(r"(?m)^[ \t]*+[^#\n].*", region["starter"]):
        raise InputError(
            f'In {origin}, put "# " before "{code[0].strip()}". The lines under {STARTER} are '
            "comments, so that they do not run with the solution."
        )
    return re.sub(r"(?m)^([ \t]*)# ?", r"\1", re.sub(r"(?m)^[ \t]*#$", "", region["starter"]))


def as_started(solution: str, solved: Collection[str]) -> str:
    """Make the work of a student who has `solved` some parts, and only deleted the other TODOs."""

    def started(region: re.Match[str]) -> str:
        owners = {each for name in _owners(region) for each in (name, name.partition(".")[0])}
        if not owners.isdisjoint(solved):
            return region[0]
        if region["starter"] is not None:
            return _starter(region, "the solution")
        return f"{region['indent']}pass\n" if region["indent"] else region[0]

    return REGION.sub(started, solution)


def with_starter_code(solution: str) -> set[str]:
    """Name each function, variable or "Class.method" for which a region has starter code."""
    regions = REGION.finditer(solution) if STARTER in solution else ()
    return {name for region in regions if region["starter"] is not None for name in _owners(region)}


def _owners(region: re.Match[str]) -> list[str]:
    """Name the function or "Class.method" that a region is in, or else what it defines."""
    text = region.string
    lines = range(text.count("\n", 0, region.start()) + 1, text.count("\n", 0, region.end()) + 1)
    statements, prefix = Source("", text).statements, ""
    while True:
        above = [s for s in statements if s.lineno < lines.start][-1:]
        if not above or above[0].col_offset >= len(region["indent"]):
            inside = [statement for statement in statements if statement.lineno in lines]
            names = [prefix + name for s in inside for name in references_in(s).binds]
            return names or [prefix.rstrip(".")]
        if prefix or not isinstance(above[0], ast.ClassDef):
            return [prefix + name for name in references_in(above[0]).binds]
        statements, prefix = above[0].body, f"{above[0].name}."


def _require_marked(solution: str, origin: object) -> None:
    """Refuse a definition that has `@inputs`, and so is an exercise, but that is all public."""
    lines = solution.split("\n")
    for node in parse(solution, origin).body:
        if has_inputs(node) and BEGIN not in "".join(lines[node.lineno : node.end_lineno]):
            raise InputError(
                f"In {origin}, line {node.lineno} has @inputs, but students would get its code. "
                f"Put its body between {BEGIN} and {END}."
            )


def _asks_for(solution: str, name: str) -> bool:
    """Whether a comment or a string at top level has the name in backticks."""
    public = REGION.sub("", solution)
    prose = re.findall(r'^#.*|^r?"""(?s:.*?)"""', public, re.MULTILINE)
    return any(f"`{name}`" in text for text in prose)


def parse(text: str, origin: object) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError as error:
        raise InputError(f"In {origin}, line {error.lineno}: {error.msg}.") from None
    except ValueError as error:
        raise InputError(f"In {origin}: {error}.") from None


def input_code_in(solution: str, origin: object) -> InputCode:
    """Find the code of a solution that draws the hidden cases."""
    statements, lines = parse(solution, origin).body, solution.split("\n")
    definitions = (statement for statement in statements if isinstance(statement, Definition))
    answers = [s for s in definitions if any(BEGIN in lines[n - 1] for n in lines_of(s))]
    return InputCode(statements, answers)


@lru_cache(256)
def without_inputs(solution: str, origin: object, keep_lines: bool = True) -> str:
    """Remove each `@inputs`, and the imports and helpers that only they use."""
    if "autograder" not in solution:
        return solution
    input_code = input_code_in(solution, origin)
    if statement := input_code.left_over():
        raise InputError(
            f"In {origin}, line {statement.lineno} uses `inputs`, and students would get it. "
            "Use `inputs` only as a decorator."
        )
    numbers = input_code.lines()
    lines = enumerate(solution.split("\n"), 1)
    return "\n".join(
        "" if number in numbers else line
        for number, line in lines
        if keep_lines or number not in numbers
    )
