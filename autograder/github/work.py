"""Taking a commit's exercise files as data. Nothing is checked out, so nothing else can act."""

import base64
from collections.abc import Collection
from functools import lru_cache
from pathlib import PurePosixPath

from msgspec import Struct

from autograder.classroom.marking.documents import MAX_DOCUMENTS, is_document, is_named
from autograder.course import Course
from autograder.course.files import WORK_FOLDERS
from autograder.errors import Unreadable
from autograder.github.api import GitHub, Sha
from autograder.intake.files import MAX_FILE_MB, MAX_READ_MB, is_storable, is_work

# Each file costs a request, out of 5,000 an hour for the whole class.
MAX_EXTRA_FILES = 100
_ORDINARY_MODES = ("100644", "100755")
_LARGEST_KEPT = 50_000

Work = dict[str, bytes]


class _TreeEntry(Struct, frozen=True):
    path: str
    mode: str
    type: str
    sha: Sha
    size: int = 0


class _Tree(Struct, frozen=True):
    tree: list[_TreeEntry]
    truncated: bool = False


class _Blob(Struct, frozen=True):
    content: str


class Downloader:
    """Fetches the work in a commit. Small files, such as untouched stubs, are fetched only once.

    Given the names of `questions` that are marked by hand, it also takes pictures and documents.
    """

    def __init__(self, github: GitHub, course: Course, questions: Collection[str] = ()) -> None:
        self._github, self._questions = github, questions
        self._max_files = len(WORK_FOLDERS) * len(course.modules) + MAX_EXTRA_FILES
        self._blobs: dict[str, bytes] = {}
        self._tree = lru_cache(maxsize=16)(self._fetch_tree)

    def work(self, repository: str, commit: str) -> Work:
        listed = self._entries(repository, commit)
        entries = {name: entry for name, entry in listed.items() if is_work(PurePosixPath(name))}
        if len(entries) > self._max_files:
            raise Unreadable(f"It holds more than the limit of {self._max_files} code files.")
        for name, entry in entries.items():
            if entry.size > MAX_FILE_MB * 2**20:
                raise Unreadable(f"{name} is over the limit of {MAX_FILE_MB} MB for a file.")
        if sum(entry.size for entry in entries.values()) > MAX_READ_MB * 2**20:
            raise Unreadable(f"Its code files are over the limit of {MAX_READ_MB} MB.")
        code = {name: self._blob(repository, entry.sha) for name, entry in entries.items()}
        others = {name: entry for name, entry in listed.items() if name not in entries}
        return code | self._documents(repository, others)

    def _documents(self, repository: str, entries: dict[str, _TreeEntry]) -> Work:
        """Fetch documents, first those named after a question. One too large becomes a note."""
        found, room = {}, MAX_READ_MB * 2**20 // 2
        names = sorted(entries, key=lambda n: not is_named(PurePosixPath(n), self._questions))
        for name in names[:MAX_DOCUMENTS]:
            if entries[name].size > min(room, MAX_FILE_MB * 2**20):
                found[f"{name}.txt"] = b"[A file was too large to collect. Open it on GitHub.]"
            else:
                found[name] = self._blob(repository, entries[name].sha)
                room -= entries[name].size
        return found

    def versions(self, repository: str, commit: str) -> dict[str, str]:
        """Return the hash of each file, without fetching any."""
        return {name: entry.sha for name, entry in self._entries(repository, commit).items()}

    def _entries(self, repository: str, commit: str) -> dict[str, _TreeEntry]:
        top = self._tree(repository, commit)
        entries = {entry.path: entry for entry in top} | {
            f"{folder.path}/{entry.path}": entry
            for folder in top
            if folder.path in WORK_FOLDERS and folder.type == "tree"
            for entry in self._tree(repository, folder.sha, recursive="1")
        }
        return {
            name: entry
            for name, entry in entries.items()
            if entry.mode in _ORDINARY_MODES and self._is_wanted(PurePosixPath(name))
        }

    def _is_wanted(self, path: PurePosixPath) -> bool:
        if is_work(path) or not self._questions:
            return is_work(path)
        # The top folder has documents of the course's own.
        is_answer = is_named(path, self._questions) or (len(path.parts) > 1 and is_document(path))
        return is_answer and is_storable(path)

    def _fetch_tree(self, repository: str, sha: str, **query: str) -> list[_TreeEntry]:
        found = self._github.get(f"/repos/{repository}/git/trees/{sha}", _Tree, **query)
        if found.truncated:
            raise Unreadable("It holds more files than GitHub will list.")
        return found.tree

    def _blob(self, repository: str, sha: str) -> bytes:
        if sha in self._blobs:
            return self._blobs[sha]
        blob = self._github.get(f"/repos/{repository}/git/blobs/{sha}", _Blob)
        content = base64.b64decode(blob.content)
        if len(content) <= _LARGEST_KEPT:
            self._blobs[sha] = content
        return content
