"""The pyproject.toml of a student's repository, and our edits to an instructor's."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import tomlkit
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.authoring.installation import stock_folder
from autograder.course import Course
from autograder.course.files import CELLS, FOLDERS, HIDDEN_CELLS, SETTINGS, Files, graded_files
from autograder.course.settings import read_toml
from autograder.errors import InputError
from autograder.intake.plan import read_plan
from autograder.source.source import imports_of_text
from autograder.text import decode

_PUBLIC_PROJECT = ("name", "version", "license", "requires-python", "dependencies", "scripts")
_PUBLIC_SETTINGS = ("format", "title", "examples", "without", "libraries", "twins", "limits")
# Students install these only if the course's own public code needs one.
_INSTRUCTOR_LIBRARIES = (
    *("httpx", "ipython", "jinja2", "markdown-it-py", "math-core", "nh3", "openpyxl", "packaging"),
    *("pygments", "python-dateutil", "pyyaml", "tomlkit", "traitlets", "tzdata"),
)


def student_project(course: Course, released: Files) -> bytes:
    """Make a release's pyproject.toml from named keys, so that nothing else can reach students."""
    ours, stock = read_toml(course.root / "pyproject.toml"), stock_folder() / "pyproject.toml"
    base = ours if "autograder" in ours.get("project", {}).get("scripts", {}) else read_toml(stock)
    project = _only(base["project"], _PUBLIC_PROJECT)
    listed = dict.fromkeys([*project["dependencies"], *declared_libraries(course)])
    used = used_libraries(course, released)
    spare = set(_INSTRUCTOR_LIBRARIES) - {*map(plain_name, used), *_unimported(course, released)}
    needed = [dependency for dependency in listed if plain_name(dependency) not in spare]
    project["dependencies"] = needed + _lacking(needed, used)
    document = {
        "build-system": base["build-system"],
        "project": project,
        "tool": {
            "hatch": {"build": {"targets": {"wheel": {"packages": ["autograder"]}}}},
            "autograder": _only(ours["tool"]["autograder"], _PUBLIC_SETTINGS),
            "pytest": {
                "ini_options": {
                    "addopts": "-p autograder.judge.plugin --import-mode=importlib --tb=short",
                    "pythonpath": ["."],
                    "testpaths": ["tests/visible"],
                }
            },
        },
    }
    return tomlkit.dumps(document).encode()


def module_settings(course: Course, module: str) -> bytes:
    """Make a released module's settings. They list each exercise, as its tests may stay behind."""
    path = course.path(SETTINGS, module)
    document = _parse(path) if path.is_file() else tomlkit.document()
    listed = document.setdefault("exercises", tomlkit.table(is_super_table=True))
    for exercise in course.modules[module].exercises:
        if exercise.name not in listed:
            listed[exercise.name] = {"points": exercise.points}
    if list(listed) != (order := [exercise.name for exercise in course.modules[module].exercises]):
        document["exercises"] = {name: listed[name].unwrap() for name in order}
    return tomlkit.dumps(document).encode()


def declared_libraries(course: Course) -> list[str]:
    project = read_toml(course.root / "pyproject.toml").get("project", {})
    return list(project.get("dependencies", []))


def used_libraries(course: Course, files: Files) -> set[str]:
    """Name the installed packages that these files import, and the course's `libraries`."""
    providers = metadata.packages_distributions()
    for library in set(course.settings.libraries) - providers.keys():
        raise InputError(f"The course's library {library} is not installed. Install it first.")
    own = {"autograder", "nose", "otter", *FOLDERS, *(Path(name).stem for name in files)}
    wanted = (_imported(course, files) - own) | set(course.settings.libraries)
    return {name for library in wanted for name in providers.get(library, [])}


def _imported(course: Course, files: Files) -> set[str]:
    texts = [decode(content) for name, content in files.items() if name.endswith(".py")]
    for name, module in course.modules.items():
        if module.notebook and CELLS.format(module=name) in files:
            plan = read_plan(course, name, hidden=HIDDEN_CELLS.format(module=name) in files)
            texts += ["import IPython", *plan.code()]
    return {found.top for text in texts for found in imports_of_text(text)}


def _unimported(course: Course, files: Files) -> Iterator[str]:
    """Yield the packages that these files need though they do not import them."""
    if "zoneinfo" in _imported(course, files):
        yield "tzdata"
    if any(name.endswith(".xlsx") for name in files):
        yield "openpyxl"


def plain_name(dependency: str) -> str:
    """Name the package that a requirement is for, in the form in which names are compared."""
    try:
        return canonicalize_name(Requirement(dependency).name)
    except InvalidRequirement as error:
        raise InputError(f"Cannot read the requirement {dependency!r}: {error}") from None


def _lacking(dependencies: Sequence[str], used: set[str]) -> list[str]:
    return sorted(set(map(plain_name, used)) - set(map(plain_name, dependencies)))


def _only(table: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    return {key: table[key] for key in keys if key in table}


def instructor_project(stock: Path) -> bytes:
    """Make a new course's pyproject.toml: a new seed, no release, and no solutions in its wheel."""
    document = _parse(stock / "pyproject.toml")
    tools = document["tool"]
    tools["autograder"].pop("released", None)
    tools["autograder"]["seed"] = _as_private(new_seed())
    tools["hatch"]["build"]["targets"]["wheel"].pop("shared-data", None)
    return tomlkit.dumps(document).encode()


def empty_project(project: bytes) -> bytes:
    """Take out of a new course's pyproject.toml all that is about the stock modules."""
    document: Any = tomlkit.parse(decode(project))
    ours = document["tool"]["autograder"]
    kept = tomlkit.table()
    kept.update({key: ours.item(key) for key in ("format", "seed", "twins")})
    document["tool"]["autograder"] = kept
    return tomlkit.dumps(document).encode()


def record_release(course: Course, modules: Sequence[str], seed: str | int) -> bool:
    """Note what students have, and give the course a seed. Returns whether anything changed.

    The workflows install only `dependencies`, so any library that grading needs is added there.
    """
    declared = declared_libraries(course)
    lacking = declared and _lacking(declared, used_libraries(course, graded_files(course.root)))
    is_noted = course.settings.seed is not None and set(course.settings.released) == set(modules)
    if is_noted and not lacking:
        return False
    path = (course.root / "pyproject.toml").resolve()
    document = _parse(path)
    if course.settings.seed is None:
        document["tool"]["autograder"]["seed"] = _as_private(seed)
    document["tool"]["autograder"]["released"] = list(modules)
    for library in lacking:
        document["project"]["dependencies"].append(library)
    draft = path.with_name(".pyproject.toml.new")
    draft.write_bytes(tomlkit.dumps(document).encode())
    shutil.copymode(path, draft)
    draft.replace(path)
    return True


def _parse(path: Path) -> Any:
    return tomlkit.parse(decode(path.read_bytes()))


def new_seed() -> str:
    return secrets.token_hex(16)


def _as_private(seed: str | int) -> Any:
    return tomlkit.item(seed).comment("private: it draws the hidden cases")
