"""A released notebook's first cell, which sets it up when it is alone in a folder, as on Colab."""

import base64
import lzma
import re
import zipfile
from functools import cache

from autograder.authoring.contents import student_engine, zipped
from autograder.authoring.installation import TEMPLATES
from autograder.course.files import CARRIED_COURSE, DATA, Files

_PACKED = re.compile(rb"packed = \[.*")


def setup_code(module: str, carried: Files) -> str:
    """Write the cell, with the module's public files and the engine packed inside it."""
    files = {f"{CARRIED_COURSE}/{name}": content for name, content in carried.items()}
    files |= {name: content for name, content in carried.items() if name.startswith(DATA)}
    template = (TEMPLATES / "setup-cell.txt").read_text(encoding="utf-8").strip()
    return template.format(module=module, home=CARRIED_COURSE, packed=[_pack(files), _engine()])


def without_packed_files(notebook: bytes) -> bytes:
    """Leave out what changes with every edit of a test or of the engine."""
    return _PACKED.sub(b"", notebook)


@cache
def _engine() -> str:
    return _pack({f"{CARRIED_COURSE}/{name}": text for name, text in student_engine().items()})


def _pack(files: Files) -> str:
    return base64.b64encode(lzma.compress(zipped(files, zipfile.ZIP_STORED))).decode()
