"""Reading what was handed in beside the code: notebook prose, pictures and other files."""

import base64
import hashlib
import json
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct

from autograder.classroom.gradebook.folder import ATTACHMENTS, replacing
from autograder.classroom.marking.parts import Part
from autograder.course.modules import goes_by
from autograder.errors import Unreadable
from autograder.intake.files import File
from autograder.source.source import Submission
from autograder.text import decode, printable

MAX_DOCUMENTS = 50
MAX_TEXT_KB = 100
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_TEXTS = (".md", ".txt", ".tex")
_OTHERS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".svg", ".heic", ".html")
# What a student's copy of the course holds, and what collecting adds to it.
_COURSE_FOLDERS = {"autograder", "course", "data", "docs", "tests"}
_COURSE_DOCUMENTS = re.compile(r"(?:^|/)(?:docs/lessons|autograder/\w+)/")
_NOT_ANSWERS = {"readme.md", "timestamp.txt", "constraints.txt", "requirements.txt"}


class Document(Struct, frozen=True):
    part: Part
    # A file's name without its suffix, or a cell's nbgrader id and the heading above it.
    names: str
    # For a cell: the file that it is in, and its code if the part is an output.
    notebook: str = ""
    code: str = ""

    def answers(self, question: str, definitions: Sequence[str]) -> bool:
        called = {question, *definitions} & set(re.findall(r"\w+", self.code))
        return bool(called) or goes_by(question, self.names)


def read(
    files: list[File], submission: Submission, asked: Collection[str], folder: Path
) -> list[Document]:
    """Return a hand-in's documents, and put those that are not text among the attachments."""
    notebooks = {source.file for source in submission.sources.values() if source.cells}
    found: list[Document] = []
    first = {f.path for f in files if str(f.path) in notebooks or is_named(f.path, asked)}
    wanted = [file for file in files if file.path in first or is_document(file.path)]
    # A folder of other pictures must not crowd out the answers.
    wanted.sort(key=lambda file: file.path not in first)
    for file in wanted[:MAX_DOCUMENTS]:
        name, suffix = file.path.stem, file.path.suffix.lower()
        try:
            data = file.read()
            if str(file.path) in notebooks:
                found += _cells(json.loads(decode(data))["cells"], str(file.path), folder)
            elif suffix in _TEXTS and len(data) <= MAX_TEXT_KB * 1024:
                found.append(Document(_prose(decode(data)), name))
            else:
                found.append(Document(_attach(data, suffix, folder), name))
        except (Unreadable, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            text = f"[A {suffix} file could not be read in full. Open it in the download.]"
            found.append(Document(Part(text), name))
    return found


def is_document(path: PurePosixPath) -> bool:
    """Whether a file may hold an answer that is marked by hand."""
    return _is_readable(path) and _COURSE_FOLDERS.isdisjoint(path.parts)


def is_named(path: PurePosixPath, questions: Collection[str]) -> bool:
    """Whether a file is a document that goes by a question's name, and is not the course's."""
    return (
        _is_readable(path)
        and not _COURSE_DOCUMENTS.search(path.as_posix())
        and any(goes_by(name, path.stem) for name in questions)
    )


def _is_readable(path: PurePosixPath) -> bool:
    suffixes = (*PICTURES, *_TEXTS, *_OTHERS)
    return path.suffix.lower() in suffixes and path.name.lower() not in _NOT_ANSWERS


def _cells(cells: list[dict[str, Any]], notebook: str, folder: Path) -> Iterator[Document]:
    heading = ""
    for cell in cells:
        text, is_code = "".join(cell.get("source", "")), cell["cell_type"] == "code"
        id = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")
        if not is_code:
            heading = " ".join(re.findall(r"(?m)^#+ .*", text)) or heading
        names = printable(f"{id} {heading}")
        if text.strip() and not is_code:
            yield Document(_prose(text), names, notebook)
        outputs = [output.get("data", {}) for output in cell.get("outputs", [])]
        for bundle in [*outputs, *cell.get("attachments", {}).values()]:
            for suffix in PICTURES:
                if data := bundle.get(f"image/{suffix[1:]}"):
                    picture = _attach(base64.b64decode("".join(data)), suffix, folder)
                    yield Document(picture, names, notebook, _prose(text).text if is_code else "")


def _prose(text: str) -> Part:
    return Part(printable("\n".join(text.strip().splitlines()), MAX_TEXT_KB * 1024))


def _attach(data: bytes, suffix: str, folder: Path) -> Part:
    path = folder / ATTACHMENTS / f"{hashlib.sha256(data).hexdigest()[:32]}{suffix}"
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with replacing(path) as stream:
            stream.write(data)
    return Part(attachment=path.name)
