"""`notebooks`: an nbgrader course, with one assignment for each module."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from autograder.authoring.cells import digest, imported_modules, make_notebook
from autograder.authoring.contents import student_files
from autograder.authoring.installation import TEMPLATES
from autograder.authoring.scan import find_traces
from autograder.course import Course
from autograder.course.files import CARRIED_COURSE, Files, read_files
from autograder.errors import InputError


def blank_notebooks(course: Course, modules: Sequence[str]) -> Files:
    """The notebooks/ folder of a student's repository."""
    files = {"notebooks/README.md": (TEMPLATES / "notebook-folder.md").read_bytes()}
    for name in modules:
        notebook = make_notebook(course, course.modules[name], for_nbgrader=False)
        files[f"notebooks/{name}.ipynb"] = notebook
    return files


def write_course(course: Course, folder: Path, modules: Sequence[str]) -> list[Path]:
    """Write or update source/. Returns the notebooks that were edited there, and so left alone."""
    if not course.has_solutions:
        raise InputError("This is a student's copy. Make notebooks in the instructor's repository.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the nbgrader course.")
    carried = {name: _carried_course(course, name) for name in modules}
    public = {name: content for files in carried.values() for name, content in files.items()}
    if traces := find_traces(course, public | blank_notebooks(course, modules)):
        raise InputError(
            "Nothing was written, because students would get something private:\n  "
            + "\n  ".join(traces)
        )
    edited = []
    for name in modules:
        assignment = folder / "source" / name
        for stale in read_files(assignment, CARRIED_COURSE):
            (assignment / stale).unlink()
        for file, content in carried[name].items():
            _write(assignment / CARRIED_COURSE / file, content)
        if _is_edited(path := assignment / f"{name}.ipynb"):
            edited.append(path)
        else:
            _write(path, make_notebook(course, course.modules[name], for_nbgrader=True))
    if not (config := folder / "nbgrader_config.py").exists():
        _write(config, (TEMPLATES / "nbgrader_config.txt").read_bytes())
    return edited


def _carried_course(course: Course, module: str) -> Files:
    """What check cells need. It travels in the assignment's folder, wherever nbgrader sends it."""
    modules = [module]
    for name in modules:
        modules += [other for other in imported_modules(course, name) if other not in modules]
    files = student_files(course, modules)
    return {n: files[n] for n in files if n.startswith(("course/", "tests/", "pyproject.toml"))}


def _is_edited(path: Path) -> bool:
    if not path.exists():
        return False
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        notebook = json.loads(path.read_bytes())
        return bool(notebook["metadata"]["autograder"]["digest"] != digest(notebook["cells"]))
    return True


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
