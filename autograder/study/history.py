"""A module made of the cells that a kernel has run, in the order in which it ran them."""

import ast
from collections.abc import Sequence

from msgspec.structs import replace

from autograder.course import Course, Module
from autograder.intake.cells import join_cells
from autograder.source.definitions import Definition, lines_of
from autograder.source.program import ImportedName, Program
from autograder.source.references import references_in
from autograder.source.source import Source
from autograder.source.uses import reach

_DECLARATION = Definition | ast.Import | ast.ImportFrom


def source_so_far(cells: Sequence[str], module: Module, course: Course) -> Source:
    """Join the cells that were run into a module's source.

    The student's experiments are left out, or every check would repeat each one ever run.
    """
    source = join_cells("this notebook", cells, course.modules)
    program = Program({module.name: source}, course.modules)
    variables = {
        name
        for name, bindings in program.names(module.name).bound.items()
        if not all(isinstance(binding, Definition | ImportedName) for binding in bindings)
    }
    reached = {name for e in module.exercises for _, name in reach(program, e).definitions}
    needed = (reached & variables) | {"sys"}  # for setrecursionlimit

    statements = source.statements
    experiments = {
        statement: references_in(statement).reads | references_in(statement).binds
        for statement in statements
        if not any(isinstance(node, _DECLARATION) for node in ast.walk(statement))
    }
    while useful := [statement for statement, names in experiments.items() if names & needed]:
        for statement in useful:
            needed |= experiments.pop(statement) & variables

    dropped = {line for statement in experiments for line in lines_of(statement)}
    dropped -= {line for kept in statements if kept not in experiments for line in lines_of(kept)}
    lines = enumerate(source.text.split("\n"), 1)
    return replace(source, text="\n".join("" if n in dropped else line for n, line in lines))
