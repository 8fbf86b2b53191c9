"""`new`: a small working module, for an author to turn into their own."""

import keyword
import re
from pathlib import Path
from string import Template

from autograder.authoring.installation import TEMPLATES
from autograder.course import Course, files
from autograder.errors import InputError
from autograder.source.imports import LIBRARIES, PACKAGES


def check_module_name(name: str) -> None:
    if not re.fullmatch(r"(?!test_)[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise InputError(
            f"{name!r} cannot name a module. Use lower-case letters, digits and _, as in "
            "linked_lists; not a keyword, and not starting with test_."
        )
    if name in LIBRARIES | {*PACKAGES, "autograder", "conftest", "tests"}:
        raise InputError(f"`import {name}` already means something else. Choose another name.")


def scaffold(course: Course, name: str) -> Path:
    """Write the one file that an author edits. `verify --fix` makes the rest."""
    if not course.has_solutions:
        raise InputError("This is a student's copy. Add modules in the instructor's repository.")
    check_module_name(name)
    kinds = (
        files.SOLUTION,
        files.SETTINGS,
        files.STUB,
        files.RECORDING,
        files.VISIBLE,
        files.HIDDEN,
    )
    for path in (course.path(kind, name) for kind in kinds):
        if path.exists():
            raise InputError(f"{path} already exists, so nothing was written.")
    template = Template((TEMPLATES / "module.txt").read_text(encoding="utf-8"))
    text = template.substitute(title=name.replace("_", " ").capitalize())
    course.solution(name).write_text(text, encoding="utf-8", newline="\n")
    return course.solution(name)
