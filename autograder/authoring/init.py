"""`init`: a new instructor's repository, holding the engine's source and the stock course."""

import shutil
from pathlib import Path

from autograder.authoring import git
from autograder.authoring.installation import TEMPLATES
from autograder.authoring.project import empty_project
from autograder.authoring.stock import PROJECT, RECORD, record_of, stock_files
from autograder.course.files import FOLDERS, Files, write_files
from autograder.errors import InputError

# The folders that are not about the stock modules.
_GENERAL = ("autograder", ".devcontainer", ".github")


def init(folder: Path, empty: bool = False) -> None:
    if not git.is_unused(folder):
        raise InputError(f"{folder} is not empty, so it was left alone. Name a new folder.")
    files = stock_files()
    # It also lists what an empty course leaves out, so that `upgrade` does not bring that back.
    files[RECORD] = record_of(files).to_json()
    if empty:
        files = _without_modules(files)
    if shutil.which("git"):
        git.commit(folder, "Start the course", files)
    else:
        write_files(folder, files)


def _without_modules(files: Files) -> Files:
    def is_general(name: str) -> bool:
        top, _, rest = name.partition("/")
        if top == "docs":
            return not rest.startswith("lessons/")
        return top in _GENERAL or top not in FOLDERS or rest == "__init__.py"

    return {name: content for name, content in files.items() if is_general(name)} | {
        PROJECT: empty_project(files[PROJECT]),
        "README.md": (TEMPLATES / "empty-course.md").read_bytes(),
    }
