"""Which import statements mean the student's own files."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable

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
_IMPORT = re.compile(
    r"""(?:^|[;:])[ \t\ufeff]*+(?:from[ \t]*+([\w.]+)[ \t]++)?import\b[ \t]*+
    (\([^()]*+\)|(?:[^\n#;\\]|\\\n)*)""",
    re.MULTILINE | re.VERBOSE,
)


def own_name(name: str, level: int, importer: str, modules: Container[str]) -> str | None:
    """The submission's module that an import names: "" for its package, None for a library."""
    parts = name.split(".") if name else []
    if level:
        return ".".join(importer.split(".")[:-level] + parts)
    if parts[0] in PACKAGES:
        return ".".join(parts[1:])
    return name if parts[0] in modules and parts[0] not in LIBRARIES else None


def imported_files(text: str, names: Container[str]) -> set[str]:
    """Those of the files and folders, by their top-level `names`, that some code imports.

    This reads the text, so it also finds the imports of a function with a syntax error.
    """
    found = set()
    for origin, listed in _IMPORT.findall(text):
        items = re.findall(r"(?:^|[(,])\s*([\w.]+)", re.sub("#.*", "", listed))
        for path in [f"{origin}.{item}" for item in items or [""]] if origin else items:
            parts = [part for part in path.split(".") if part]
            if parts and parts[0] in PACKAGES:
                found.update(parts[1:2])
            elif parts and (path.startswith(".") or parts[0] not in LIBRARIES):
                found.add(parts[0])
    return {name for name in found if name in names}


def with_imported(
    start: Iterable[str], names: Collection[str], text_of: Callable[[str], str]
) -> list[str]:
    """The modules in `start`, and those of `names` that they import, however indirectly."""
    inside = defaultdict(list)
    for name in names:
        inside[name.partition(".")[0]].append(name)
    found = list(dict.fromkeys(start))
    seen = set(found)
    for module in found:
        for top in sorted(imported_files(text_of(module), inside)):
            found += [name for name in inside.pop(top) if name not in seen]
    return found
