"""Which libraries a worker starts with. Loading them ahead costs a student no time or memory."""

import re
import sys

from autograder.course import Course, files
from autograder.course.contract import read_text
from autograder.source.source import imports_of_text

# These are too large to import within a worker's limits, so they are loaded for whoever names them.
LARGE = ("jax", "torch")
_OURS = {"", "autograder", "hypothesis", "pytest", *files.FOLDERS}


def wanted_libraries(course: Course, texts: dict[str, str]) -> set[str]:
    """Choose for a submission's modules, among libraries that the course or the engine names."""
    code = "\n".join(texts.values()).replace("pylab", "matplotlib")
    own = files.SOLUTION if course.has_solutions else files.CONTRACT
    wanted = {name for name in ("matplotlib", *course.settings.libraries) if name in code}
    for module in texts.keys() & course.modules.keys():
        wanted |= {found.top for found in imports_of_text(read_text(course.root, own, module))}
        for suite in (files.VISIBLE, files.HIDDEN, files.SUPPORT):  # which may pass tensors
            code += read_text(course.root, suite, module)
    wanted |= {name for name in LARGE if name in code and re.search(rf"\b{name}\b", code)}
    return wanted - _OURS - sys.stdlib_module_names - course.modules.keys()
