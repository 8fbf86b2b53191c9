"""The allow-list: everything that a student's repository holds."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

import jinja2

from autograder.authoring.installation import ENGINE, TEMPLATES, stock_folder
from autograder.authoring.project import student_project
from autograder.course import Course
from autograder.course.files import Files, read_files
from autograder.course.stubs import make_stub
from autograder.errors import InputError
from autograder.submission.program import Imported, Program
from autograder.submission.source import Source
from autograder.text import decode

# The course's own, or else the stock course's.
_COMMON = (
    ".devcontainer/devcontainer.json",
    ".github/workflows/check.yml",
    "LICENSE",
    "constraints.txt",
    "docs/students.md",
)
_FROM_TEMPLATES = {
    ".github/workflows/start.yml": "start.yml",
    ".gitignore": "gitignore",
    "exercises/__init__.py": "exercises.txt",
}
# What `new` copies, so the solution and hidden tests of a module that began that way.
_SCAFFOLD = "autograder/authoring/templates/module/"
_PICTURE = re.compile(
    r"""(?:\]\(\s*<?|src=["']|\]:\s*<?)([^\n()<>"':]+\.(?:png|svg|jpe?g|gif|webp))""", re.IGNORECASE
)
_SUPPORT_IMPORT = re.compile(r"tests\.support(?:\.(\w+)|\s+import\s+(\([^)]*\)|.*))")


def student_files(course: Course, modules: Sequence[str]) -> Files:
    engine = read_files(course.root, "autograder") or read_files(ENGINE.parent, "autograder")
    files = {name: content for name, content in engine.items() if not name.startswith(_SCAFFOLD)}
    for name in _COMMON:
        files |= read_files(course.root, name) or read_files(stock_folder(), name)
    for name, template in _FROM_TEMPLATES.items():
        files[name] = (TEMPLATES / template).read_bytes()
    files["pyproject.toml"] = student_project(course)
    files["README.md"] = _readme(course, modules, has_guide="docs/students.md" in files)

    wanted = ["tests/visible/conftest.py"]
    for module in modules:
        stub = blank_stub(course, module)
        _require_imported_modules(course, module, stub, modules)
        files[f"exercises/{module}.py"] = stub.encode()
        if not course.suite(module, hidden=False).is_file():
            raise InputError(f"{module} has no visible tests: add tests/visible/test_{module}.py.")
        wanted += _module_files(module)
    while wanted:
        if (name := wanted.pop()) not in files and (found := read_files(course.root, name)):
            files |= found
            wanted += [used for item in found.items() for used in _used_by(*item)]
    return files


def _module_files(module: str) -> list[str]:
    return [
        f"course/{module}.toml",
        f"course/pictures/{module}.py",
        f"course/recordings/{module}.json",
        f"docs/lessons/{module}.md",
        f"tests/probes/{module}.py",
        f"tests/support/{module}.py",
        f"tests/visible/test_{module}.py",
    ]


def _used_by(name: str, content: bytes) -> Iterator[str]:
    """The pictures that a lesson shows, and the support files that a test imports."""
    if name.endswith(".md"):
        for link in _PICTURE.findall(decode(content)):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
            if path.startswith("docs/"):
                yield path
    elif name.endswith(".py"):
        for dotted, listed in _SUPPORT_IMPORT.findall(decode(content)):
            for support in re.findall(r"\w+", dotted or re.sub("#.*", "", listed)):
                yield from (f"tests/support/{support}.py", "tests/support/__init__.py")


def solution_text(course: Course, module: str) -> str:
    if not course.solution(module).is_file():
        raise InputError(f"{module} has no solution: add solutions/{module}.py.")
    return re.sub(r"\r\n?", "\n", decode(course.solution(module).read_bytes()))


def blank_stub(course: Course, module: str) -> str:
    """Made from the solution, since somebody may have filled in the one in exercises/."""
    origin = f"solutions/{module}.py"
    stub = make_stub(solution_text(course, module), origin)
    program = Program({module: Source(origin, stub)})
    for exercise in course.modules[module].exercises:
        if program.started(exercise) or not program.defines(exercise):
            raise InputError(
                f"The stub of {exercise.id} would not be blank. In {origin}, define it with its "
                "whole body between ### BEGIN SOLUTION and ### END SOLUTION."
            )
    return stub


def _require_imported_modules(
    course: Course, module: str, stub: str, modules: Sequence[str]
) -> None:
    names = Program({module: Source("", stub)}, course.modules).names(module)
    bindings = [binding for bound in names.bound.values() for binding in bound] + names.starred
    for binding in bindings:
        if isinstance(binding, Imported) and binding.own and binding.path:
            other = binding.path[0]
            if other in course.modules and other not in modules:
                raise InputError(f"{module} imports {other}, so add --only {other}.")


def _readme(course: Course, modules: Sequence[str], has_guide: bool) -> bytes:
    source = (TEMPLATES / "README.md.j2").read_text(encoding="utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    chosen = [course.modules[name] for name in modules]
    text: str = template.render(course=course, modules=chosen, has_guide=has_guide)
    return text.encode()
