"""`init`: a new instructor's repository, holding the stock course and the engine's source."""

import shutil
from pathlib import Path

from autograder.authoring import git
from autograder.authoring.stock import RECORD, record_of, stock_files
from autograder.course.files import write_files
from autograder.errors import InputError


def init(folder: Path) -> None:
    if not git.is_unused(folder):
        raise InputError(f"{folder} is not empty, so it was left alone. Name a new folder.")
    files = stock_files()
    files[RECORD] = record_of(files).to_json()
    if shutil.which("git"):
        git.commit(folder, "Start the course", files)
    else:
        write_files(folder, files)
