"""What a worker may read: Python, its libraries, and a few tables of the system."""

import sys
import zoneinfo
from collections.abc import Iterable, Iterator
from pathlib import Path

# The standard library reads these whenever they exist.
_SYSTEM_TABLES = ("/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", *zoneinfo.TZPATH)


def python_paths() -> set[Path]:
    return {path for path in map(Path, [*sys.path, *_SYSTEM_TABLES]) if path.exists()}


def shared_library_folders() -> set[Path]:
    """Find the folders from which extension modules load shared libraries."""
    maps = Path("/proc/self/maps").read_text().splitlines()
    loaded = {Path(line.split(None, 5)[5]).parent for line in maps if "/libc." in line}
    return {path for path in (*loaded, Path(sys.base_prefix, "lib")) if path.exists()}


def around(roots: Iterable[Path], private: Iterable[str]) -> list[Path]:
    """List real paths that cover `roots`, except for what is private inside them."""
    hidden = [Path(path).resolve() for path in private]

    def cover(root: Path) -> Iterator[Path]:
        if not any(path.is_relative_to(root) for path in hidden):
            yield root
        elif root not in hidden:
            for child in root.iterdir():
                if not child.is_symlink():
                    yield from cover(child)

    return sorted({path for root in roots for path in cover(root.resolve())})
