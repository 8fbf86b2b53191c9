"""The files that `init` gives a course, and the record that tells later edits from them."""

import hashlib
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from autograder import stored
from autograder.authoring.contents import blank_stub
from autograder.authoring.installation import ENGINE, TEMPLATES, stock_folder
from autograder.authoring.project import instructor_project
from autograder.course import Course
from autograder.course.files import STUB, WORK_FOLDERS, Files, course_names, read_files

FORMAT = 1
RECORD = ".stock.json"
PROJECT = "pyproject.toml"
SettingPath = tuple[str, ...]


class StockRecord(Struct, frozen=True):
    """What a course was last given: a digest of each file, and of each key in pyproject.toml."""

    format: int = FORMAT
    version: str = ""
    digests: dict[str, str] = {}
    settings: dict[str, str] = {}

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="deterministic")) + b"\n"


def stock_files() -> Files:
    """Return a new course: the stock one with blank stubs and a new seed, and this engine."""
    stock = Course.find(stock_folder())
    # The wheel carries the same files: see shared-data in pyproject.toml.
    made_anew = ("autograder", RECORD, *WORK_FOLDERS)
    names = [name for name in course_names(stock.root) if name.partition("/")[0] not in made_anew]
    files = {name: (stock.root / name).read_bytes() for name in names}
    files |= read_files(ENGINE.parent, "autograder")
    files[PROJECT] = instructor_project(stock.root)
    files["exercises/__init__.py"] = (TEMPLATES / "exercises.txt").read_bytes()
    for module in stock.modules:
        files[STUB.format(module=module)] = blank_stub(stock, module).encode()
    return files


def record_of(files: Files) -> StockRecord:
    project = tomllib.loads(files[PROJECT].decode())
    return StockRecord(
        version=project["project"]["version"],
        digests={name: digest(files[name]) for name in sorted(files) if name != PROJECT},
        settings={" ".join(key): value_digest(value) for key, value in settings_in(project)},
    )


def read_record(root: Path) -> StockRecord | None:
    """Read a course's record. Version 0.1.0 wrote none, so ours stands in for it."""
    path = root / RECORD
    if not path.is_file():
        engine = root / "autograder"
        if not (engine / "intake").is_dir() or (engine / "source").is_dir():  # it is not 0.1.0's
            return None
        path = TEMPLATES / "stock-0.1.0.json"
    return stored.from_json(path.read_bytes(), StockRecord, FORMAT, path, "Restore it from git.")


def digest(content: bytes) -> str:
    """Return the start of git's own name for a file, so that git can give its text back."""
    content = content.replace(b"\r\n", b"\n") if b"\0" not in content else content
    blob = b"blob %d\0%b" % (len(content), content)
    return hashlib.sha1(blob, usedforsecurity=False).hexdigest()[:12]


def value_digest(value: object) -> str:
    return digest(msgspec.json.encode(value, order="sorted"))


def settings_in(table: dict[str, Any], path: SettingPath = ()) -> Iterator[tuple[SettingPath, Any]]:
    """Yield each value in a pyproject.toml, but for the instructor's own [tool.autograder]."""
    for name, value in table.items():
        if (key := (*path, name)) != ("tool", "autograder"):
            yield from settings_in(value, key) if isinstance(value, dict) else [(key, value)]


def has_another_engine(course: Course) -> bool:
    """Whether the course has a copy of the engine, and it is not the one that is running."""
    own = _engine_digests(course.root)
    return bool(own) and own != _engine_digests(ENGINE.parent)


def has_edited_engine(course: Course) -> bool:
    """Whether the course has a copy of the engine, and no record shows it to be as it was given."""
    own, record = _engine_digests(course.root), read_record(course.root) or StockRecord()
    given = {name: its for name, its in record.digests.items() if name.startswith("autograder/")}
    return bool(own) and own != given


def _engine_digests(root: Path) -> dict[str, str]:
    return {name: digest(text) for name, text in read_files(root, "autograder").items()}
