"""The paths that a worker must be proved unable to read."""

import json
import os
import sys
from pathlib import Path

from autograder.course import Course

# In the environment, so that the processes of a pool know them too.
_VARIABLE = "AUTOGRADER_PRIVATE_PATHS"
# The folder that holds the `autograder` package.
ENGINE_FOLDER = Path(__file__).resolve().parents[3]


def keep_private(*paths: Path) -> None:
    """Add paths that workers must be unable to read. Call it before opening a judge."""
    # What is made later is as open as the folder that it is made in.
    existing = [next(filter(Path.exists, [p, *p.parents])) for p in map(Path.resolve, paths)]
    os.environ[_VARIABLE] = json.dumps(sorted({*_kept(), *map(str, existing)}))


def _kept() -> list[str]:
    return list(json.loads(os.environ.get(_VARIABLE, "[]")))


def private_paths(course: Course) -> list[str]:
    root = course.root
    # Any of these may be a link to somewhere else.
    parts = ["pyproject.toml", "solutions", "tests/hidden", "tests/hidden/data", "tests/mistakes"]
    paths = [root, *(root / part for part in parts), course.state, course.state / "cases"]
    paths += [*_git_folders(root), Path.home(), *map(Path, _kept())]
    # The stock course, as a wheel or `pip install --target` installs it, or in a checkout.
    paths += [Path(prefix, "share", "ml-groundwork") for prefix in (sys.prefix, ENGINE_FOLDER)]
    if (ENGINE_FOLDER / "solutions").is_dir():
        paths += [ENGINE_FOLDER / "solutions", ENGINE_FOLDER / "tests"]
        paths += _git_folders(ENGINE_FOLDER)
    return list(dict.fromkeys(str(path.resolve()) for path in paths if os.path.exists(path)))


def _git_folders(root: Path) -> list[Path]:
    """List where git's history may be: in this folder, above it, or where a work tree points."""
    found = [folder / ".git" for folder in (root, *root.parents)]
    for pointer in filter(os.path.isfile, found[:]):
        named = pointer.parent / pointer.read_text("utf-8").removeprefix("gitdir:").strip()
        found.append(named.parents[1] if named.parent.name == "worktrees" else named)
    return found
