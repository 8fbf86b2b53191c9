"""The student's code for one exercise, as syntax trees, and how advice points into it."""

import ast
import copy
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from autograder.course import Exercise
from autograder.sandbox.worker.calls import COUNT_PASS
from autograder.source.definitions import Definition, lines_of
from autograder.source.program import Program
from autograder.source.uses import reach
from autograder.text import printable

Loop = ast.For | ast.While
# What takes a node's place: another node or, for a statement, any number of statements.
Swaps = Mapping[ast.AST, ast.AST | list[ast.stmt]]
_LONGEST_QUOTE = 70
# Longer code is not read or edited, since the time for that grows faster than its length.
_MOST_NODES = 2000
_COUNT_PASS = ast.parse(f"{COUNT_PASS}()").body[0]


class Function:
    """One function or method. `top` is the top-level definition that holds it.

    `outer` has the assignment of each variable of the module that the function does not hide.
    """

    def __init__(
        self, node: ast.FunctionDef, top: Definition, outer: Mapping[str, ast.Assign]
    ) -> None:
        self.node = node
        self.top = top
        arguments = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        self.parameters = [argument.arg for argument in arguments]
        self.inputs = [name for name in self.parameters if name != "self"]
        self.body = [line for line in node.body if not _is_text(line)] or node.body
        self.nodes = [part for statement in self.body for part in _in_order(statement)]
        self.reads = {*names(node)}
        self.parent = {c: n for n in (node, *self.nodes) for c in ast.iter_child_nodes(n)}
        self.outer = {name: s for name, s in outer.items() if name not in self.variables}

    @cached_property
    def variables(self) -> list[str]:
        return list(dict.fromkeys([*self.parameters, *names(self.node, ast.Store)]))

    def known_at(self, node: ast.expr) -> list[str]:
        """List the variables that may have a value by the time that a node is reached."""
        line = max(place.end_lineno or 0 for place in [node, *self.loops_around(node)])
        given = [n for n in self.nodes if isinstance(n, ast.Name) and n.lineno <= line]
        return [v for v in self.variables if v in self.parameters or any(n.id == v for n in given)]

    def loops_around(self, node: ast.AST) -> list[Loop]:
        """List the loops that hold a node, innermost first."""
        found = []
        while node := self.parent.get(node, self.node):
            if isinstance(node, ast.FunctionDef):
                break
            if isinstance(node, Loop):
                found.append(node)
        return found

    def neighbour(self, statement: ast.stmt, step: int) -> ast.stmt | None:
        """Find the statement just before (-1) or after (1) this one, in the same block."""
        for field in ("body", "orelse"):
            if statement in (block := getattr(self.parent[statement], field, [])):
                place = block.index(statement) + step
                return block[place] if 0 <= place < len(block) else None
        return None


class ExerciseCode:
    """An exercise's own functions, and the helpers in its file that are no exercise themselves."""

    def __init__(
        self,
        program: Program,
        exercise: Exercise,
        exercises: Collection[str],
        called: Collection[str],
    ) -> None:
        self.sources = program.sources
        self.module = exercise.module
        self.source = program.sources[exercise.module]
        bound = program.names(exercise.module).bound
        reached = {name for m, name in reach(program, exercise).definitions if m == exercise.module}
        outer = {n: b[-1] for n, b in bound.items() if b and isinstance(b[-1], ast.Assign)}
        # The names that its imports bind. `np.sort(x)` is no method of `np`, and changes nothing.
        self.imported = {found.name for found in self.source.imports}
        self.functions: list[Function] = []
        for name in [exercise.definition, *sorted(reached - set(exercises))]:
            top = bound.get(name, [None])[-1]
            if isinstance(top, ast.FunctionDef):
                self.functions.append(Function(top, top, outer))
            elif isinstance(top, ast.ClassDef):
                asked = exercise.members if name == exercise.definition else ()
                methods = [node for node in top.body if isinstance(node, ast.FunctionDef)]
                self.functions += [
                    Function(m, top, outer) for m in methods if not asked or m.name in asked
                ]
        if sum(len(function.nodes) for function in self.functions) > _MOST_NODES:
            self.functions = []
        # Of a class's operators, only those that the failing test used are worth editing.
        used = {f"__{side}{name.lstrip('.')}__" for name in called for side in ("", "r")}
        suspects = [f for f in self.functions if f.node.name in used or "__" not in f.node.name]
        self.suspects = suspects or self.functions
        own = [f for f in self.functions if f.node.name == exercise.name and f.node is f.top]
        # The exercise itself, if it is a plain function.
        self.main = own[0] if own else None

    def walk(self) -> Iterator[tuple[Function, ast.AST]]:
        return ((function, node) for function in self.functions for node in function.nodes)

    def holds(self, place: tuple[str, int] | None) -> bool:
        """Whether a module's line is in one of these functions."""
        spans = [lines_of(f.node) for f in self.functions]
        return bool(place and place[0] == self.module and any(place[1] in s for s in spans))

    def unedited(self) -> str:
        return "".join(writer.write({}) for writer in self._writers.values())

    def edited(self, function: Function, swaps: Swaps) -> str:
        return self._writers[function.top].write(swaps)

    @cached_property
    def _writers(self) -> dict[Definition, "Writer"]:
        return {top: Writer(top) for top in dict.fromkeys(f.top for f in self.functions)}

    def at(self, place: ast.AST | int, advice: str, module: str = "") -> str:
        """End a piece of advice with the line that it is about."""
        line = place if isinstance(place, int) else getattr(place, "lineno", 0)
        source = self.sources[module or self.module]
        return printable(f"{advice} See {source.where(line)}: {quote(source.line(line))}")


def quote(code: ast.AST | str) -> str:
    text = (code if isinstance(code, str) else ast.unparse(code)).partition("\n")[0]
    return f"`{text[:_LONGEST_QUOTE]}...`" if len(text) > _LONGEST_QUOTE else f"`{text}`"


def names(node: ast.AST, use: type[ast.expr_context] = ast.Load) -> list[str]:
    """List the names that some code reads or, with `ast.Store`, assigns."""
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)]


def called(node: ast.AST | None) -> str:
    """Give the last name of what is called: "sum" for `sum(x)`, `np.sum(x)` and `x.sum()`."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


class Writer:
    """Writes a definition out as source, with some nodes replaced and its loops' passes counted."""

    def __init__(self, top: Definition) -> None:
        self._top = top
        self._parent = {c: node for node in ast.walk(top) for c in ast.iter_child_nodes(node)}
        # Most of the time would go on writing out the same simple statements again.
        self._ready = {
            node: ast.Expr(ast.Name("pass" if _is_text(node) else ast.unparse(node)))
            for node in self._parent
            if isinstance(node, ast.stmt)
            and not hasattr(node, "body")
            and not hasattr(node, "cases")
        }

    def write(self, swaps: Swaps) -> str:
        pending, changed = dict(swaps), set()
        for node in swaps:
            while node in self._parent:
                changed.add(node := self._parent[node])

        def rebuild(part: object) -> object:
            if isinstance(part, list):
                items = map(rebuild, part)
                return [one for new in items for one in (new if isinstance(new, list) else [new])]
            if not isinstance(part, ast.AST):
                return part
            if part in pending:
                return rebuild(pending.pop(part))
            if part in self._parent and part not in changed:
                if isinstance(part, ast.stmt) and part in self._ready:
                    return self._ready[part]
                if isinstance(part, ast.expr):
                    return part
            twin = copy.copy(part)
            for field, value in ast.iter_fields(part):
                setattr(twin, field, rebuild(value))
            if isinstance(twin, Loop):
                twin.body = [_COUNT_PASS, *twin.body]
            return twin

        tree = rebuild(self._top)
        assert isinstance(tree, ast.AST)
        return ast.unparse(tree) + "\n"


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr_context):
            yield from _in_order(child)
