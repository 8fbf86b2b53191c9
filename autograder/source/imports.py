"""What code imports, and which of its imports mean the student's own files."""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from typing import NamedTuple

PACKAGES = ("exercises", "solutions")
# A handed-in file with one of these names never replaces the real thing.
LIBRARIES = sys.stdlib_module_names | {
    "numpy",
    "matplotlib",
    "pandas",
    "scipy",
    "sklearn",
    "sitecustomize",
}
# An import of one of these that fails is a library that is not installed, not a file left out.
OTHER_LIBRARIES = frozenset(
    {"numpy", "matplotlib", "scipy", "sklearn", "pandas", "seaborn", "sympy", "statsmodels"}
    | {"torch", "tensorflow", "keras", "jax", "numba", "plotly", "polars", "tqdm", "networkx"}
    | {"cv2", "PIL", "IPython", "google", "requests", "xgboost", "math", "np", "pd", "plt"}
)


class Import(NamedTuple):
    """One name that an import statement binds. `from .a import b as c` is (line, c, a, 1, b)."""

    line: int
    name: str
    origin: str
    level: int = 0
    member: str = ""

    @property
    def top(self) -> str:
        """The library or top-level file that it is from. A relative import has none."""
        return self.path.partition(".")[0]

    @property
    def path(self) -> str:
        """All that it names, with a dot in front for each level: ".a.b"."""
        return "." * self.level + ".".join(filter(None, (self.origin, self.member)))


def imports_of(statement: ast.AST) -> list[Import]:
    """Take an import statement apart. Any other statement gives nothing."""
    match statement:
        case ast.Import(names=aliases, lineno=line):
            return [Import(line, a.asname or a.name.partition(".")[0], a.name) for a in aliases]
        case ast.ImportFrom(module=origin, names=aliases, level=level, lineno=line):
            return [Import(line, a.asname or a.name, origin or "", level, a.name) for a in aliases]
    return []


def every_statement(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield some statements and all those inside them, which is far quicker than `ast.walk`."""
    pending = list(statements)
    while pending:
        yield (statement := pending.pop())
        if hasattr(statement, "body") or hasattr(statement, "cases"):
            for block in ("body", "orelse", "finalbody", "handlers", "cases"):
                pending += getattr(statement, block, [])


def imports_in(statements: Iterable[ast.AST]) -> list[Import]:
    """List every import of some code, however deep in its functions and blocks."""
    return [found for statement in every_statement(statements) for found in imports_of(statement)]


def own_name(name: str, level: int, importer: str, modules: Container[str]) -> str | None:
    """The submission's module that an import names: "" for its package, None for a library."""
    parts = name.split(".") if name else []
    if level:
        return ".".join(importer.split(".")[:-level] + parts)
    if parts[0] in PACKAGES:
        return ".".join(parts[1:])
    return name if parts[0] in modules and parts[0] not in LIBRARIES else None


def imported_files(imports: Iterable[Import], names: Container[str]) -> set[str]:
    """Those of the files and folders, by their top-level `names`, that the imports mean."""
    found = set()
    for each in imports:
        first, *rest = each.path.lstrip(".").split(".")
        if first in PACKAGES:
            found.update(rest[:1])
        elif each.level or first not in LIBRARIES:
            found.add(first)
    return {name for name in found if name in names}


def with_imported(
    start: Iterable[str], names: Collection[str], imports: Callable[[str], Iterable[Import]]
) -> list[str]:
    """The modules in `start`, and those of `names` that they import, however indirectly."""
    inside = defaultdict(list)
    for name in names:
        inside[name.partition(".")[0]].append(name)
    found = list(dict.fromkeys(start))
    seen = set(found)
    for module in found:
        for top in sorted(imported_files(imports(module), inside)):
            found += [name for name in inside.pop(top) if name not in seen]
    return found
