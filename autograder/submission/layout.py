"""Which files of a student's repository are their work."""

import re
from pathlib import PurePosixPath

from autograder.submission.files import CODE_SUFFIXES, is_junk

WORK_FOLDERS = ("exercises", "notebooks")
# The public part of the course, in an nbgrader assignment. Hidden, so it is never taken for work.
CARRIED_COURSE = ".course"
# Git allows names that some system cannot store, or reads as a way out of the folder.
_UNSAFE = re.compile(r'[\x00-\x1f\\:*?"<>|]')
_LONGEST_PATH = 200


def is_work(path: PurePosixPath) -> bool:
    return (
        len(path.parts) > 1
        and path.parts[0] in WORK_FOLDERS
        and path.suffix.lower() in CODE_SUFFIXES
        and not any(is_junk(part) or part.lower().endswith(".zip") for part in path.parts)
        and not _UNSAFE.search(str(path))
        and len(str(path).encode(errors="replace")) <= _LONGEST_PATH
    )
