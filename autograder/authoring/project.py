"""The pyproject.toml of a student's repository, and our edits to an instructor's."""

import re
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from autograder.authoring.installation import stock_folder
from autograder.course import Course
from autograder.course.files import SETTINGS, Files
from autograder.course.settings import read_toml
from autograder.text import decode

_PUBLIC_PROJECT = ("name", "version", "license", "requires-python", "dependencies", "scripts")
_PUBLIC_SETTINGS = ("format", "title", "examples", "without", "libraries", "twins", "limits")
# Students install these only if the course's own public code shows the sign that it uses one.
_INSTRUCTOR_LIBRARIES = {
    "httpx": rb"httpx",
    "jinja2": rb"jinja2",
    "openpyxl": rb"openpyxl|\.xlsx",
    "pyyaml": rb"import yaml",
    "python-dateutil": rb"dateutil",
    "tomlkit": rb"tomlkit",
    "tzdata": rb"zoneinfo",
}


def student_project(course: Course, released: Files) -> bytes:
    """Make a release's pyproject.toml from named keys, so that nothing else can reach students."""
    ours, stock = read_toml(course.root / "pyproject.toml"), stock_folder() / "pyproject.toml"
    base = ours if "autograder" in ours.get("project", {}).get("scripts", {}) else read_toml(stock)
    project = _only(base["project"], _PUBLIC_PROJECT)
    project["dependencies"] = [d for d in project["dependencies"] if _is_needed(d, released)]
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


def _is_needed(dependency: str, released: Files) -> bool:
    sign = _INSTRUCTOR_LIBRARIES.get(re.split(r"[^\w.-]", dependency)[0].lower())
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


def record_release(course: Course, modules: Sequence[str]) -> bool:
    """Note what students have, and give the course a seed. Returns whether anything changed."""
    if course.settings.seed is not None and set(course.settings.released) == set(modules):
        return False
    path = (course.root / "pyproject.toml").resolve()
    document = _parse(path)
    if course.settings.seed is None:
        document["tool"]["autograder"]["seed"] = _new_seed()
    document["tool"]["autograder"]["released"] = list(modules)
    draft = path.with_name(".pyproject.toml.new")
    draft.write_bytes(tomlkit.dumps(document).encode())
    shutil.copymode(path, draft)
    draft.replace(path)
    return True


def _parse(path: Path) -> Any:
    return tomlkit.parse(decode(path.read_bytes()))


def _new_seed() -> Any:
    return tomlkit.item(secrets.token_hex(16)).comment("private: it draws the hidden cases")
