"""Reading what was handed in beside the code: notebooks, texts, pictures and other files."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator
from functools import cache, partial
from itertools import count
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.folder import ATTACHMENTS, replacing
from autograder.classroom.marking.cells import MAX_TEXT_KB, CellReader, given, prose, questions_in
from autograder.classroom.marking.parts import AnswerPart
from autograder.course import Course
from autograder.errors import Unreadable
from autograder.intake.files import File
from autograder.intake.notebook import is_notebook
from autograder.source.source import Source, Submission
from autograder.text import decode, printable

MAX_DOCUMENTS = 50
PICTURES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".bmp", ".avif", ".svg")
_TEXTS = (".md", ".txt", ".tex")
_OTHERS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".heic", ".html")
# What a student's copy of the course holds, and what collecting adds to it.
_COURSE_FOLDERS = {"autograder", "course", "data", "docs", "tests"}
_COURSE_DOCUMENTS = re.compile(r"(?:^|/)(?:docs/lessons|autograder/\w+)/")
_NOT_ANSWERS = {"readme.md", "changelog.md", "license", "constraints.txt", "requirements.txt"}
_NOT_ANSWERS |= {"pyproject.toml", "uv.lock", "timestamp.txt", "submission.json", "thumbs.db"}


class Document(Struct, frozen=True):
    part: AnswerPart
    # The ids of the questions that it is filed under.
    questions: tuple[str, ...] = ()
    # For a piece of a notebook: the modules that the notebook is for, if any.
    modules: tuple[str, ...] = ()


class DocumentReader:
    """Reads the documents of `modules`, and puts those that are not text among the attachments."""

    def __init__(self, course: Course, modules: Collection[str], book: Gradebook) -> None:
        self._course, self._modules, self._folder = course, modules, book.folder
        self._given = cache(partial(_ever_given, course, book))
        self._ids = [f"{m.name}.{name}" for m in course.modules.values() for name in m.questions]

    def read(self, files: list[File], submission: Submission) -> list[Document]:
        sources = {source.file for source in submission.sources.values()}
        names = [id.partition(".")[2] for id in self._ids]
        first = {f.path for f in files if is_notebook(f.path) or is_named(f.path, names)}
        wanted = [
            file
            for file in files
            if (is_notebook(file.path) and str(file.path) in sources)
            or (is_named(file.path, names) or self._is_the_students(file.path))
            and str(file.path) not in sources
        ]
        # A folder of other pictures must not crowd out the answers.
        wanted.sort(key=lambda file: file.path not in first)
        found: list[Document] = []
        for file in wanted[:MAX_DOCUMENTS]:
            questions = questions_in(file.path.stem, self._ids)
            try:
                if is_notebook(file.path):
                    found += self._notebook(file, submission, questions)
                else:
                    name = printable(file.path.name)
                    found.append(Document(replace(self._part(file), name=name), questions))
            except (Unreadable, ValueError, LookupError, TypeError, AttributeError, RecursionError):
                text = f"[A {file.path.suffix} file could not be read. Open it in the download.]"
                found.append(Document(prose(text), questions))
        if left := wanted[MAX_DOCUMENTS:]:
            found.append(Document(prose(f"[{len(left)} more files are in the download.]")))
        return found

    def _is_the_students(self, path: PurePosixPath) -> bool:
        if path.suffix == ".py" and path.stem in (*self._course.modules, "__init__"):
            return False
        if path.parent.name == "docs":
            return not (self._course.root / "docs" / path.name).exists()
        return _COURSE_FOLDERS.isdisjoint(path.parts) and path.name.lower() not in _NOT_ANSWERS

    def _part(self, file: File) -> AnswerPart:
        data, suffix = file.read(), file.path.suffix.lower()
        if len(data) > MAX_TEXT_KB * 1024 or suffix not in (*_TEXTS, ".py"):
            return self._attach(data, suffix)
        return prose(f"```python\n{decode(data)}\n```" if suffix == ".py" else decode(data))

    def _notebook(
        self, file: File, submission: Submission, questions: tuple[str, ...]
    ) -> Iterator[Document]:
        sources = {n: s for n, s in submission.sources.items() if s.file == str(file.path)}
        modules = tuple(m for m in self._course.modules if m in sources or m == file.path.stem)
        if wanted := [module for module in self._modules if module in modules or not modules]:
            source = next(iter(sources.values()), Source("", ""))
            known = set[str]().union(*map(self._given, wanted))
            reader = CellReader([self._course.modules[m] for m in wanted], known, self._attach)
            cells = json.loads(decode(file.read()))["cells"]
            for part, own in reader.read(cells, str(file.path), source):
                yield Document(part, own or (() if modules else questions), modules)

    def _attach(self, data: bytes, suffix: str) -> AnswerPart:
        suffix = suffix if re.fullmatch(r"\.[a-z0-9]{1,8}", suffix) else ""
        path = self._folder / ATTACHMENTS / f"{hashlib.sha256(data).hexdigest()[:32]}{suffix}"
        if not path.exists():
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with replacing(path) as stream:
                stream.write(data)
        return AnswerPart(attachment=path.name)


def _ever_given(course: Course, book: Gradebook, module: str) -> set[str]:
    """Return the text of a module's notebook, in every wording that this gradebook has met.

    Students still have the old words of a cell that has been mended, and did not write them.
    """
    known, now = set[str](), given(course, module)
    for number in count():
        if (kept := book.kept(key := f"given {module} {number}")) is None:
            break
        known.update(json.loads(kept))
    if new := now - known:
        book.keep(key, json.dumps(sorted(new)))
    return known | now


def is_document(path: PurePosixPath) -> bool:
    """Whether a file may hold an answer that is marked by hand."""
    return _is_readable(path) and _COURSE_FOLDERS.isdisjoint(path.parts)


def is_named(path: PurePosixPath, questions: Collection[str]) -> bool:
    """Whether a file is a document that goes by a question's name, and is not the course's."""
    is_the_courses = _COURSE_DOCUMENTS.search(path.as_posix())
    return _is_readable(path) and not is_the_courses and bool(questions_in(path.stem, questions))


def _is_readable(path: PurePosixPath) -> bool:
    suffixes = (*PICTURES, *_TEXTS, *_OTHERS)
    return path.suffix.lower() in suffixes and path.name.lower() not in _NOT_ANSWERS
