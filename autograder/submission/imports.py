"""Which import statements mean the student's own files."""

import sys
from collections.abc import Container

PACKAGES = ("exercises", "solutions")
# A handed-in file with one of these names never replaces the real thing.
LIBRARIES = sys.stdlib_module_names | {"numpy", "matplotlib", "scipy", "sklearn", "sitecustomize"}


def own_name(name: str, level: int, importer: str, modules: Container[str]) -> str | None:
    """The submission's module that an import names: "" for its package, None for a library."""
    parts = name.split(".") if name else []
    if level:
        return ".".join(importer.split(".")[:-level] + parts)
    if parts[0] in PACKAGES:
        return ".".join(parts[1:])
    return name if parts[0] in modules and parts[0] not in LIBRARIES else None
