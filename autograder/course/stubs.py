"""Making a stub from a marked solution."""

import ast
import re
from collections import defaultdict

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
        if has_inputs(node) and BEGIN not in "".join(lines[node.lineno : node.end_lineno]):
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


def has_inputs(definition: ast.stmt) -> bool:
    """Whether a function, a class or one of its methods has `@inputs`."""
    parts = ast.walk(definition)
    return any(is_inputs(d) for part in parts for d in getattr(part, "decorator_list", ()))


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
    makers: dict[str, list[ast.stmt]] = defaultdict(list)
    for statement in tree.body:
        for name in _bound(statement, ast.get_source_segment(solution, statement) or ""):
            makers[name].append(statement)
        if (changed := _changed(statement)) in makers:
            makers[changed].append(statement)

    def is_private(name: str) -> bool:
        """Whether nothing that stays uses the name. A constant stays if a docstring names it."""
        if name.isupper() and re.search(rf"\b{name}\b", _docstrings(tree)):
            return False
        used = _names(tree, skip=[*gone, *makers[name]])
        return all(other not in used for other in makers if makers[other][0] in makers[name])

    while name := next(filter(is_private, sorted(wanted & makers.keys())), ""):
        gone += (statements := makers.pop(name))
        wanted.update(*map(_names, statements))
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
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if BEGIN not in text:
            return {name}
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            parts = getattr(target, "elts", [target])
            return {part.id for part in parts if isinstance(part, ast.Name)}
    return set()


def _changed(statement: ast.stmt) -> str:
    """The name of the list or dict that a statement adds to, if it does no more than that."""
    match statement:
        case (
            ast.AugAssign(target=ast.Name(id=name))
            | ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))])
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
        ):
            return name
        case ast.For(body=[inner]):
            return _changed(inner)
    return ""


def _docstrings(tree: ast.Module) -> str:
    holders = (
        n for n in ast.walk(tree) if isinstance(n, ast.Module | ast.FunctionDef | ast.ClassDef)
    )
    return "\n".join(ast.get_docstring(holder) or "" for holder in holders)


def _names(node: ast.AST, skip: list[ast.expr | ast.stmt] | None = None) -> set[str]:
    if skip and node in skip:
        return set()
    found = {node.id} if isinstance(node, ast.Name) else set()
    return found.union(*(_names(child, skip) for child in ast.iter_child_nodes(node)))
