"""`init`: a new instructor's repository, holding the stock course and the engine's source."""

import shutil
from pathlib import Path

from autograder.authoring import git
from autograder.authoring.contents import blank_stub
from autograder.authoring.installation import ENGINE, TEMPLATES, stock_folder
from autograder.authoring.project import instructor_project
from autograder.course import Course
from autograder.course.files import WORK_FOLDERS, course_names, read_files, write_files
from autograder.errors import InputError

_NOT_COPIED = ("autograder", *WORK_FOLDERS)


def init(folder: Path) -> None:
    stock = Course.find(stock_folder())
    if not stock.has_solutions:
        raise InputError("This is a student's copy, which has no solutions to start a course from.")
    if not git.is_unused(folder):
        raise InputError(f"{folder} is not empty, so it was left alone. Name a new folder.")
    # The wheel carries the same files: see shared-data in pyproject.toml.
    names = [n for n in course_names(stock.root) if n.partition("/")[0] not in _NOT_COPIED]
    files = {name: (stock.root / name).read_bytes() for name in names}
    files |= read_files(ENGINE.parent, "autograder")
    files["pyproject.toml"] = instructor_project(stock.root)
    files["exercises/__init__.py"] = (TEMPLATES / "exercises.txt").read_bytes()
    for module in stock.modules:
        files[f"exercises/{module}.py"] = blank_stub(stock, module).encode()
    if shutil.which("git"):
        git.commit(folder, "Start the course", files)
    else:
        write_files(folder, files)
