"""`new`: a small working module, for an author to turn into their own."""

import keyword
import re
from pathlib import Path
from string import Template

from autograder.authoring.installation import TEMPLATES
from autograder.course import Course
from autograder.errors import InputError
from autograder.submission.imports import LIBRARIES, PACKAGES


def scaffold(course: Course, name: str) -> list[Path]:
    """Write the files that an author edits. `verify --fix` makes the rest."""
    if not course.has_solutions:
        raise InputError("This is a student's copy. Add modules in the instructor's repository.")
    if not re.fullmatch(r"(?!test_)[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise InputError(
            f"{name!r} cannot name a module. Use lower-case letters, digits and _, as in "
            "linked_lists; not a keyword, and not starting with test_."
        )
    if name in LIBRARIES | {*PACKAGES, "autograder", "conftest", "tests"}:
        raise InputError(f"`import {name}` already means something else. Choose another name.")
    paths = {
        "solution": course.solution(name),
        "settings": course.root / "course" / f"{name}.toml",
        "visible": course.suite(name, hidden=False),
        "hidden": course.suite(name, hidden=True),
        "mistakes": course.mistakes(name),
        "probes": course.probes(name),
        "lesson": course.lesson(name),
    }
    for path in [*paths.values(), course.stub(name), course.recording(name)]:
        if path.exists():
            raise InputError(f"{path} already exists, so nothing was written.")
    values = {
        "module": name,
        "title": name.replace("_", " ").capitalize(),
        "order": int(max((module.order for module in course.modules.values()), default=0)) + 1,
    }
    for kind, path in paths.items():
        template = (TEMPLATES / "module" / f"{kind}.txt").read_text(encoding="utf-8")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(template).substitute(values), encoding="utf-8", newline="\n")
    return list(paths.values())
