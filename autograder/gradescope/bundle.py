"""`autograder gradescope`: a zip of the engine, the graded part of the course, and two scripts."""

import re
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec

from autograder.authoring.contents import student_engine, zipped
from autograder.authoring.installation import stock_folder
from autograder.authoring.project import (
    declared_libraries,
    plain_name,
    student_project,
    used_libraries,
)
from autograder.classroom.marks.derive import find_assignment
from autograder.course import Course
from autograder.course.files import Files, graded_files, read_files
from autograder.errors import InputError
from autograder.gradescope import plan
from autograder.progress import progress
from autograder.text import decode

_HERE = Path(__file__).parent
_PINS = "constraints.txt"
_SCRIPTS = ("setup.sh", "run_autograder")
# Their usual build for Linux brings gigabytes of libraries for a GPU, which no worker can use.
_BUILT_FOR_CPU = ("torch", "torchaudio", "torchvision")
_RUN_THERE = ("__init__.py", "__main__.py", "plan.py", "results.py")


@progress("Packing the course")
def make(
    course: Course, path: Path, only: Sequence[str], assignment: str | None, **choices: Any
) -> str:
    """Write the zip, and return what to tell the instructor. `choices` are the plan's."""
    if path.suffix.lower() != ".zip":
        raise InputError(f"The file's name must end in .zip, as in {path.stem}.zip.")
    if not course.has_solutions:
        raise InputError("This is a student's copy of the course, which has no hidden tests.")
    modules = find_assignment(course, assignment or "").modules
    exercises = course.select(only or modules)
    chosen = plan.BundleOptions(exercises=tuple(exercise.id for exercise in exercises), **choices)
    kept = chosen.kept_mb(course)
    for name in sorted({exercise.module for exercise in exercises}):
        needed = course.modules[name].limits.get("memory_mb", 0) + kept
        if needed > chosen.memory_mb:
            raise InputError(f"With its own limit, {name} needs --memory {needed:g} or more.")
    _write_zip(course, chosen, path)
    points = sum(exercise.points for exercise in exercises)
    lines = [
        f"Wrote {path}. Keep it private: it holds the solutions and the hidden tests.",
        f"Exercises: {len(exercises)}. On Gradescope, set Autograder Points to {points:g}.",
    ]
    lines += [
        f"Left out: {module.name}.{name}, marked by hand out of {question.points:g}."
        for module in course.modules.values()
        for name, question in module.by_hand(exercises).items()
    ]
    if (memory := chosen.student_memory_mb(course)) < course.settings.limits.memory_mb:
        lines.append(f"Student code may use {memory:g} MB of memory there; --memory gives it more.")
    return "\n".join(lines)


def _write_zip(course: Course, chosen: plan.BundleOptions, path: Path) -> None:
    archive = zipped(_contents(course, chosen), scripts=_SCRIPTS)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(archive)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _contents(course: Course, chosen: plan.BundleOptions) -> Files:
    graded = graded_files(course.root) | read_files(course.root, "pyproject.toml")
    engine = student_engine() | {"pyproject.toml": student_project(course, graded)}
    engine |= {f"autograder/gradescope/{n}": (_HERE / n).read_bytes() for n in _RUN_THERE}
    # A checkout on Windows may have given the scripts line ends that bash cannot read.
    files = {n: (_HERE / "templates" / n).read_text(encoding="utf-8").encode() for n in _SCRIPTS}
    files |= {f"course/{name}": content for name, content in graded.items()}
    files |= {f"engine/{name}": content for name, content in engine.items()}
    files |= read_files(course.root, _PINS) or read_files(stock_folder(), _PINS)
    requirements = _requirements(course, graded, decode(files[_PINS]))
    files["requirements.txt"] = "\n".join([*requirements, ""]).encode()
    files[plan.FILE] = msgspec.json.encode(chosen)
    return files


def _requirements(course: Course, graded: Files, pins: str) -> list[str]:
    """List what the course declares or imports. Where it pins no version, ours is taken."""
    pinned = set(map(plain_name, re.findall(r"^([\w.-]+)==", pins, re.MULTILINE)))
    used = used_libraries(course, graded)
    needed = [name if plain_name(name) in pinned else _pin(name) for name in used]
    # Gradescope's image may have no time zones.
    return sorted({"tzdata", *declared_libraries(course), *needed})


def _pin(name: str) -> str:
    build = "+cpu" if name in _BUILT_FOR_CPU else ""
    return f"{name}=={metadata.version(name).partition('+')[0]}{build}"
