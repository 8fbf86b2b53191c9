"""`notebooks`: an nbgrader course, with one assignment for each module."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from autograder.authoring.cells import digest, make_notebook
from autograder.authoring.contents import course_part, with_imported_modules
from autograder.authoring.installation import TEMPLATES
from autograder.authoring.scan import refuse_traces
from autograder.authoring.setup_cell import setup_code
from autograder.course import Course
from autograder.course.files import CARRIED_COURSE, DATA, NOTEBOOK, Files, read_files, write_files
from autograder.errors import InputError


def blank_notebooks(course: Course, modules: Sequence[str]) -> Files:
    """Return the notebooks/ folder of a student's repository."""
    files = {"notebooks/README.md": (TEMPLATES / "notebook-folder.md").read_bytes()}
    for name in (name for name in modules if not course.modules[name].beside):
        carried = _carried_course(course, name)
        notebook = make_notebook(course, course.modules[name], False, setup_code(name, carried))
        files[NOTEBOOK.format(module=name)] = notebook
        # A kernel starts in the notebook's folder, and code opens data/NAME from there.
        files |= {f"notebooks/{path}": data for path, data in _data(carried).items()}
    return files


def _data(carried: Files) -> Files:
    return {name: content for name, content in carried.items() if name.startswith(DATA)}


def write_course(course: Course, folder: Path, modules: Sequence[str]) -> list[Path]:
    """Write or update source/. Returns the notebooks that were edited there, and so left alone."""
    if not course.has_solutions:
        raise InputError("This is a student's copy. Make notebooks in the instructor's repository.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the nbgrader course.")
    for name in (name for name in modules if course.modules[name].notebook):
        raise InputError(
            f"{name} is a source notebook already: solutions/{course.modules[name].notebook}."
        )
    carried = {name: _carried_course(course, name) for name in modules}
    public = {name: content for files in carried.values() for name, content in files.items()}
    refuse_traces(course, public | blank_notebooks(course, modules))
    edited = []
    for name in modules:
        assignment = folder / "source" / name
        for stale in read_files(assignment, CARRIED_COURSE):
            (assignment / stale).unlink()
        write_files(assignment / CARRIED_COURSE, carried[name])
        write_files(assignment, _data(carried[name]))
        if _is_edited(path := assignment / f"{name}.ipynb"):
            edited.append(path)
        else:
            path.write_bytes(make_notebook(course, course.modules[name], for_nbgrader=True))
    if not (config := folder / "nbgrader_config.py").exists():
        config.write_bytes((TEMPLATES / "nbgrader_config.txt").read_bytes())
    return edited


def _carried_course(course: Course, module: str) -> Files:
    """Return the public files that a module's check cells need, which go beside its notebook."""
    files = course_part(course, with_imported_modules(course, module))
    return {name: files[name] for name in files if not name.startswith(("docs/", "exercises/"))}


def _is_edited(path: Path) -> bool:
    if not path.exists():
        return False
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        notebook = json.loads(path.read_bytes())
        return bool(notebook["metadata"]["autograder"]["digest"] != digest(notebook["cells"]))
    return True
