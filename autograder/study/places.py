"""Finding an exercise's lines in a module's text, even if that has syntax errors."""

import ast

from autograder.source.definitions import Definition, lines_of
from autograder.source.references import references_in
from autograder.source.source import Source


def places(lines: list[str], part: str) -> list[range]:
    """Find each definition of a name, or of a "Class.method". Lines are counted from 0."""
    name, _, member = part.partition(".")
    text = "\n".join(lines).encode(errors="replace").decode()
    found = _named(Source("", text).statements, name)
    if member:
        found = (
            _named(found[-1].body, member) if found and isinstance(found[-1], Definition) else []
        )
    return [range(span.start - 1, span.stop - 1) for span in map(lines_of, found)]


def _named(statements: list[ast.stmt], name: str) -> list[ast.stmt]:
    plain = (s for s in statements if isinstance(s, Definition | ast.Assign | ast.AnnAssign))
    return [statement for statement in plain if name in references_in(statement).binds]
