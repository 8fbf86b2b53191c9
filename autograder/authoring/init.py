"""`init`: a new instructor's repository, holding the stock course and the engine's source."""

import shutil
from pathlib import Path

from autograder.authoring import git
from autograder.authoring.contents import blank_stub
from autograder.authoring.installation import ENGINE, TEMPLATES, stock_folder
from autograder.authoring.project import instructor_project
from autograder.course import Course
from autograder.course.files import read_files
from autograder.errors import InputError

# The wheel carries the same paths: see shared-data in pyproject.toml.
COPIED = (
    ".devcontainer",
    ".github/workflows/check.yml",
    ".github/workflows/grade.yml",
    ".gitignore",
    "LICENSE",
    "README.md",
    "constraints.txt",
    "course",
    "docs",
    "examples",
    "solutions",
    "tests/alternatives",
    "tests/course",
    "tests/hidden",
    "tests/lessons",
    "tests/mistakes",
    "tests/mutants",
    "tests/oracles",
    "tests/probes",
    "tests/support",
    "tests/visible",
)


def init(folder: Path) -> None:
    stock = Course.find(stock_folder())
    if not stock.has_solutions:
        raise InputError("This is a student's copy, which has no solutions to start a course from.")
    if not git.is_unused(folder):
        raise InputError(f"{folder} is not empty, so it was left alone. Name a new folder.")
    files = read_files(ENGINE.parent, "autograder")
    for name in COPIED:
        files |= read_files(stock.root, name)
    files["pyproject.toml"] = instructor_project(stock.root)
    files["exercises/__init__.py"] = (TEMPLATES / "exercises.txt").read_bytes()
    for module in stock.modules:
        files[f"exercises/{module}.py"] = blank_stub(stock, module).encode()
    if shutil.which("git"):
        git.commit(folder, "Start the course", files)
        return
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
