"""Gathering the files of a student's repository, as the table in `course/files.py` directs."""

import io
import stat
import zipfile
from collections.abc import Collection, Sequence
from contextlib import closing

import jinja2
import msgspec

from autograder.authoring.importing.generated import student_copy
from autograder.authoring.installation import ENGINE, TEMPLATES, stock_folder
from autograder.authoring.mentions import files_used_by
from autograder.authoring.project import module_settings, student_project
from autograder.course import Course, Module
from autograder.course.contract import read_text
from autograder.course.files import (
    CONTRACT,
    HIDDEN,
    SETTINGS,
    SOLUTION,
    STUB,
    SUBJECTS,
    TABLE,
    Files,
    Who,
    course_names,
    read_files,
    row_for,
)
from autograder.errors import InputError
from autograder.intake.magics import plain_python
from autograder.intake.plan import read_plan
from autograder.source.program import Program
from autograder.source.source import Source, imports_of_text

_FROM_TEMPLATES = {
    ".github/workflows/start.yml": "start.yml",
    ".gitignore": "gitignore",
    "exercises/__init__.py": "exercises.txt",
}
# The packages that students do not get, but for the files that their two workflows run.
_INSTRUCTOR_PACKAGES = {"authoring", "canvas", "classroom", "gradescope", "review", "site"}
_INSTRUCTOR_PACKAGES |= {"github", "markup"}
_FOR_WORKFLOWS = (
    "cli/github.py",
    "github/__init__.py",
    "github/actions.py",
    "github/api.py",
    "github/check.py",
    "github/client.py",
)


def student_files(course: Course, modules: Sequence[str]) -> Files:
    """Return everything in a release of these modules, but for its notebooks."""
    files = course_part(course, modules)
    for name in _paths_for(Who.ALL):
        if not name.startswith("tests/"):  # the course's own, or else the stock course's
            files |= read_files(course.root, name) or read_files(stock_folder(), name)
    for name, template in _FROM_TEMPLATES.items():
        files[name] = (TEMPLATES / template).read_bytes()
    files["README.md"] = _readme(course, modules, has_guide="docs/students.md" in files)
    return files | student_engine()


def student_engine() -> Files:
    """Return the part of the running engine that a student needs."""

    def is_needed(name: str, content: bytes) -> bool:
        package = name.partition("/")[0]
        is_staff_command = package == "cli" and _is_for_instructors(content)
        return name in _FOR_WORKFLOWS or not (is_staff_command or package in _INSTRUCTOR_PACKAGES)

    engine = read_files(ENGINE, ".")
    return {f"autograder/{name}": text for name, text in engine.items() if is_needed(name, text)}


def zipped(
    files: Files, compression: int = zipfile.ZIP_DEFLATED, scripts: Collection[str] = ()
) -> bytes:
    """Pack files with no times, so that the same files always give the same bytes."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts, wherever the zip is made
            entry.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(entry, files[name], compression)
    return data.getvalue()


def _is_for_instructors(command: bytes) -> bool:
    paths = (found.path for found in imports_of_text(command.decode()) if found.top == "autograder")
    return any(path.partition(".")[2].partition(".")[0] in _INSTRUCTOR_PACKAGES for path in paths)


def course_part(course: Course, modules: Sequence[str]) -> Files:
    """Return the modules' stubs and public files, the files that those use, and the settings."""
    files: Files = {}
    private: Files = {}
    wanted = [name for name in _paths_for(Who.ALL) if name.startswith("tests/")]
    for module in modules:
        for other in imported_modules(course, module):
            if other not in modules:
                raise InputError(f"{module} imports {other}, so add --only {other}.")
        if course.modules[module].notebook:
            files |= student_copy(course, module)
        for kind in () if course.modules[module].notebook else (STUB, CONTRACT):
            files[kind.format(module=module)] = blank_stub(course, module).encode()
        files[SETTINGS.format(module=module)] = module_settings(course, module)
        wanted += _paths_for(Who.MODULE, module)
        for kind in (SOLUTION, HIDDEN):
            private |= read_files(course.root, kind.format(module=module))
    optional = [n for n in course_names(course.root) if row_for(n).who in (Who.USED, Who.MODULE)]
    # A solution or a hidden test can make its module need public data, but nothing else.
    data = [name for name in optional if name.startswith("data/")]
    wanted += [used for item in private.items() for used in files_used_by(*item, data)]
    while wanted:
        if (name := wanted.pop()) not in files and (found := read_files(course.root, name)):
            files |= found
            wanted += files_used_by(name, found[name], optional)
    files["pyproject.toml"] = student_project(course, files)
    return files | _subjects(course, modules)


def _subjects(course: Course, modules: Sequence[str]) -> Files:
    """Write down which exercise each visible test is about, where only the solution can tell."""
    from autograder.judge.suites import Suites  # pytest is slow to import

    apart = [module for module in modules if not course.modules[module].beside]
    with closing(Suites(course, hidden=False)) as suites:
        found = {module: suites.subjects(module, hidden=False) for module in apart}
    return {SUBJECTS.format(module=m): msgspec.json.encode(its) for m, its in found.items() if its}


def solution_text(course: Course, module: str) -> str:
    if course.modules[module].notebook:
        cells = read_plan(course, module, hidden=True).cells
        answers = (cell.solution for cell in cells if cell.solution and cell.role == "answer")
        return "\n\n\n".join(plain_python(answer, ()).strip() for answer in answers) + "\n"
    if not course.solution(module).is_file():
        raise InputError(f"{module} has no solution: add solutions/{module}.py.")
    return read_text(course.root, SOLUTION, module)


def blank_stub(course: Course, module: str) -> str:
    """Make a module's stub from its solution, as the one in exercises/ may be filled in."""
    if course.modules[module].beside:  # its stub may be written by hand, and have any code
        return course.contracts[module].text
    solution_text(course, module)
    contract = course.contracts[module]
    for exercise in course.modules[module].exercises:
        if contract.lacks_or_solves(exercise.definition, exercise.starter):
            raise InputError(
                f"The stub of {exercise.id} would not be blank. In solutions/{module}.py, define "
                "it, with what students write between ### BEGIN SOLUTION and ### END SOLUTION."
            )
    return contract.text


def imported_modules(course: Course, module: str) -> list[str]:
    """List the course's other modules that a module's stub imports."""
    stub = Source("", blank_stub(course, module))
    found = Program({module: stub}, course.modules).own_imports(module) - {module}
    return [name for name in course.modules if name in found]


def with_imported_modules(course: Course, module: str) -> list[str]:
    """List a module and all those that it cannot be released without."""
    modules = [module]
    for name in modules:
        modules += [other for other in imported_modules(course, name) if other not in modules]
    return modules


def _readme(course: Course, modules: Sequence[str], has_guide: bool) -> bytes:
    source = (TEMPLATES / "README.md.j2").read_text(encoding="utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    chosen = [course.modules[name] for name in modules]
    text: str = template.render(
        course=course, modules=chosen, has_guide=has_guide, hand_in=_hand_in(course, chosen)
    )
    return text.encode()


def _hand_in(course: Course, modules: Sequence[Module]) -> str:
    """Return how the course hands in. A pull request is public, so it is asked for with care."""
    assignments = [a for a in course.settings.assignments.values() if not a.is_sample]
    is_download = any(a.submissions or a.canvas_column or a.canvas_url for a in assignments)
    is_imported = all(module.notebook for module in modules)
    has_workflow = (course.root / ".github/workflows/grade.yml").is_file()
    by_default = "pull request" if has_workflow and not (is_download or is_imported) else ""
    return course.settings.hand_in or by_default


def _paths_for(who: Who, module: str = "") -> list[str]:
    """List the paths that the table has for `who`, with a module's name filled in."""
    return [row.path.format(module=module) for row in TABLE if row.who is who]
