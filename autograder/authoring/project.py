"""The pyproject.toml of a student's repository, and our edits to an instructor's."""

import re
import secrets
import shutil
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import tomlkit

from autograder.authoring.installation import stock_folder
from autograder.course import Course
from autograder.course.files import CELLS, FOLDERS, HIDDEN_CELLS, SETTINGS, Files, graded_files
from autograder.course.settings import read_toml
from autograder.errors import InputError
from autograder.intake.plan import read_plan
from autograder.text import decode

_PUBLIC_PROJECT = ("name", "version", "license", "requires-python", "dependencies", "scripts")
_PUBLIC_SETTINGS = ("format", "title", "examples", "without", "libraries", "twins", "limits")
# Students install these only if the course's own public code shows the sign that it uses one.
_INSTRUCTOR_LIBRARIES = {
    "httpx": rb"httpx",
    "ipython": rb"IPython",
    "jinja2": rb"jinja2",
    "math-core": rb"math_core",
    "nh3": rb"nh3",
    "openpyxl": rb"openpyxl|\.xlsx",
    "pyyaml": rb"import yaml",
    "python-dateutil": rb"dateutil",
    "tomlkit": rb"tomlkit",
    "traitlets": rb"traitlets",
    "tzdata": rb"zoneinfo",
}


def student_project(course: Course, released: Files) -> bytes:
    """Make a release's pyproject.toml from named keys, so that nothing else can reach students."""
    ours, stock = read_toml(course.root / "pyproject.toml"), stock_folder() / "pyproject.toml"
    base = ours if "autograder" in ours.get("project", {}).get("scripts", {}) else read_toml(stock)
    project = _only(base["project"], _PUBLIC_PROJECT)
    listed = dict.fromkeys([*project["dependencies"], *declared_libraries(course)])
    needed = [dependency for dependency in listed if _is_needed(dependency, released)]
    project["dependencies"] = needed + _lacking(needed, used_libraries(course, released))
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
    code = "\n".join(decode(content) for name, content in files.items() if name.endswith(".py"))
    for name, module in course.modules.items():
        if module.notebook and CELLS.format(module=name) in files:
            plan = read_plan(course, name, hidden=HIDDEN_CELLS.format(module=name) in files)
            code += "\n".join(["\nimport IPython", *plan.code()])
    imported = set(re.findall(r"^\s*(?:from|import) +(\w+)", code, re.MULTILINE))
    own = {"autograder", "nose", "otter", *FOLDERS, *(Path(name).stem for name in files)}
    wanted = (imported - own) | set(course.settings.libraries)
    return {name for library in wanted for name in providers.get(library, [])}


def plain_name(dependency: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", dependency)[0]).lower()


def _lacking(dependencies: Sequence[str], used: set[str]) -> list[str]:
    return sorted(set(map(plain_name, used)) - set(map(plain_name, dependencies)))


def _is_needed(dependency: str, released: Files) -> bool:
    sign = _INSTRUCTOR_LIBRARIES.get(plain_name(dependency))
    code = (content for name, content in released.items() if name.endswith(".py"))
    return sign is None or any(re.search(sign, content) for content in code)


def _only(table: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    return {key: table[key] for key in keys if key in table}


def instructor_project(stock: Path) -> bytes:
    """Make a new course's pyproject.toml: a new seed, no release, and no solutions in its wheel."""
    document = _parse(stock / "pyproject.toml")
    tools = document["tool"]
    tools["autograder"].pop("released", None)
    tools["autograder"]["seed"] = _new_seed()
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


def record_release(course: Course, modules: Sequence[str]) -> bool:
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
        document["tool"]["autograder"]["seed"] = _new_seed()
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


def _new_seed() -> Any:
    return tomlkit.item(secrets.token_hex(16)).comment("private: it draws the hidden cases")
