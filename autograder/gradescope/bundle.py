"""`autograder gradescope`: a zip of the engine, the graded part of the course, and two scripts."""

import io
import re
import stat
import zipfile
from importlib import metadata
from pathlib import Path

import msgspec

from autograder.authoring.contents import student_engine
from autograder.authoring.installation import stock_folder
from autograder.authoring.project import (
    declared_libraries,
    plain_name,
    student_project,
    used_libraries,
)
from autograder.course import Course
from autograder.course.files import Files, graded_files, read_files
from autograder.errors import InputError
from autograder.gradescope import plan
from autograder.text import decode

_HERE = Path(__file__).parent
_PINS = "constraints.txt"
_SCRIPTS = ("setup.sh", "run_autograder")
_RUN_THERE = ("__init__.py", "__main__.py", "plan.py", "results.py")


def write_zip(course: Course, chosen: plan.Plan, path: Path) -> None:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in sorted(contents(course, chosen).items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts, wherever the zip is made
            entry.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            zipped.writestr(entry, content, zipfile.ZIP_DEFLATED)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(archive.getvalue())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def contents(course: Course, chosen: plan.Plan) -> Files:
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
    needed = [
        name
        if plain_name(name) in pinned
        else f"{name}=={metadata.version(name).partition('+')[0]}"
        for name in used_libraries(course, graded)
    ]
    # Gradescope's image may have no time zones.
    return sorted({"tzdata", *declared_libraries(course), *needed})
