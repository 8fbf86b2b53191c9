"""Making a stub from a marked solution."""

import ast
import re

from autograder.errors import InputError

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
REGION = re.compile(
    rf"^(?P<indent>[ \t]*){BEGIN}[^\n]*\n(?P<code>.*?)[ \t]*{END}[^\n]*\n?",
    re.MULTILINE | re.DOTALL,
)
_MISTYPED = re.compile(
    rf"^[ \t]*+(?!{BEGIN}|{END})(#+[ \t]*(?i:(?:begin|end)[ _]*solution)\b)[ #]*$", re.MULTILINE
)
_ASSIGNMENT = re.compile(r"^([A-Za-z]\w*)(?:: [^=\n]+)? = ", re.MULTILINE)


def make_stub(solution: str, origin: object = "the solution") -> str:
    """Replace each marked region by a TODO, and leave out `@inputs`.

    A region at top level holds helpers, and is left out. If it sets a variable that the module's
    docstring or a comment names, that variable is asked for, and the stub has a blank for it.
    """
    if mistyped := _MISTYPED.search(solution):  # students would get the code that it marks
        raise InputError(f'In {origin}, change "{mistyped[1]}" to exactly {BEGIN} or {END}.')
    if not re.fullmatch("(BEGINEND)*", "".join(re.findall("### (BEGIN|END) SOLUTION", solution))):
        raise InputError(f"In {origin}, each {BEGIN} needs one {END} after it.")
    if "autograder.testing" in solution:
        _require_marked(solution, origin)
        solution = without_inputs(solution, origin, keep_lines=False)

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


def _require_marked(solution: str, origin: object) -> None:
    """Refuse a definition that has `@inputs`, and so is an exercise, but that is all public."""
    lines = solution.split("\n")
    for node in parse(solution, origin).body:
        inside = (d for part in ast.walk(node) for d in getattr(part, "decorator_list", ()))
        if any(map(is_inputs, inside)) and BEGIN not in "".join(
            lines[node.lineno : node.end_lineno]
        ):
            raise InputError(
                f"In {origin}, line {node.lineno} has @inputs, but students would get its code. "
                f"Put its body between {BEGIN} and {END}."
            )


def as_published(solution: str, origin: object) -> str:
    """Leave out of a solution its markers, and `@inputs`, which draws the hidden cases."""
    text = without_inputs(solution, origin, keep_lines=False)
    text = re.sub(rf"(?m)^[ \t]*({BEGIN}|{END}).*\n?", "", text)
    return re.sub(r"\n{4,}", "\n\n\n", text)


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


def is_inputs(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and ast.unparse(decorator.func) == "inputs"


def without_inputs(solution: str, origin: object, keep_lines: bool = True) -> str:
    """Remove each `@inputs`, and the imports and helpers that only they use."""
    tree = parse(solution, origin)
    gone: list[ast.expr | ast.stmt] = [
        decorator
        for node in ast.walk(tree)
        for decorator in getattr(node, "decorator_list", ())
        if is_inputs(decorator)
    ]
    wanted = {name for node in gone for name in _names(node)}
    for statement in reversed(tree.body):
        bound = _bound(statement, ast.get_source_segment(solution, statement) or "")
        if bound & wanted and not bound & _names(tree, skip=[*gone, statement]):
            gone.append(statement)
            wanted |= _names(statement)
    numbers = {
        number
        for node in gone
        for part in [node, *getattr(node, "decorator_list", ())]
        for number in range(part.lineno, (part.end_lineno or 0) + 1)
    }
    lines = enumerate(solution.split("\n"), 1)
    return "\n".join(
        "" if number in numbers else line
        for number, line in lines
        if keep_lines or number not in numbers
    )


def _bound(statement: ast.stmt, text: str) -> set[str]:
    """The names that a statement binds, if it may be there only for `@inputs`."""
    match statement:
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            if re.search(r"\b(autograder|hypothesis)\b", text):
                return {(alias.asname or alias.name).partition(".")[0] for alias in names}
        case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
            if BEGIN not in text and not (name.isupper() and name[0] != "_"):
                return {name}
    return set()


def _names(node: ast.AST, skip: list[ast.expr | ast.stmt] | None = None) -> set[str]:
    if skip and node in skip:
        return set()
    found = {node.id} if isinstance(node, ast.Name) else set()
    return found.union(*(_names(child, skip) for child in ast.iter_child_nodes(node)))
