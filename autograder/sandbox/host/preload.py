"""Which libraries a worker starts with. Loading them ahead costs a student no time or memory."""

import re
import sys
from collections.abc import Iterable

from autograder.course import Course, files
from autograder.course.contract import read_text
from autograder.source.source import imports_of_text

# These are too large to import within a worker's limits, so they are loaded for whoever does.
LARGE = ("jax", "torch")
_OURS = {"", "autograder", "hypothesis", "pytest", *files.FOLDERS}
_BY_A_CALL = re.compile(r"""\b(?:importorskip|import_module|__import__)\(\s*["'](\w+)""")


class Preloads:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._by_module: dict[str, set[str]] = {}

    def wanted(self, texts: dict[str, str]) -> set[str]:
        """Choose for a submission's modules, among libraries that the course or engine names."""
        course, code = self._course, "\n".join(texts.values()).replace("pylab", "matplotlib")
        wanted = _imported(["matplotlib", *LARGE, *course.settings.libraries], code)
        for module in texts.keys() & course.modules.keys():
            if module not in self._by_module:
                self._by_module[module] = _used_by_the_course(course, module)
            wanted |= self._by_module[module]
        return wanted - _OURS - sys.stdlib_module_names - course.modules.keys()


def _used_by_the_course(course: Course, module: str) -> set[str]:
    own = files.SOLUTION if course.has_solutions else files.CONTRACT
    used = {found.top for found in imports_of_text(read_text(course.root, own, module))}
    for suite in (files.VISIBLE, files.HIDDEN, files.SUPPORT):  # which may pass tensors
        used |= _imported(LARGE, read_text(course.root, suite, module))
    return used


def _imported(libraries: Iterable[str], text: str) -> set[str]:
    """Return those of the libraries that some code imports."""
    if not (named := {name for name in libraries if name in text}):  # which spares parsing it
        return named
    tops = {found.top for found in imports_of_text(text)} | set(_BY_A_CALL.findall(text))
    return {name for name in named if name.partition(".")[0] in tops}
