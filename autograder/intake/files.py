"""Listing the files of a folder, zip or tar, without following links or extracting paths."""

import os
import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from autograder.course.files import MAX_FOLDER_DEPTH, WORK_FOLDERS
from autograder.errors import GraderFault, Missing, Unreadable
from autograder.intake.tars import TAR_ERRORS, TAR_SUFFIXES, as_zip
from autograder.text import printable

MAX_ENTRIES = 100_000
MAX_UNPACKED_MB = 2_000  # room for a bundled .venv, which is never unpacked
MAX_FILE_MB = 20  # a notebook with its pictures
MAX_INNER_ZIP_MB = 1_000
MAX_READ_MB = 100
MAX_ZIP_DEPTH = 3
CODE_SUFFIXES = (".py", ".ipynb")
LINK = " (a link)"
# Jupyter's copy of a file is listed with this after its name, so that it is never taken for work.
CHECKPOINT = " (a checkpoint)"
_CHECKPOINTS = ".ipynb_checkpoints"
_JUNK = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "venv"}
# Git allows names that some system cannot store, or reads as a way out of the folder.
_UNSAFE = re.compile(r'[\x00-\x1f\\:*?"<>|]')
_LONGEST_PATH = 200
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    read: Callable[[], bytes]

    @property
    def label(self) -> str:
        """Its path, safe to show on one line."""
        return printable(str(self.path), 200).replace("\n", " ")


def list_files(path: Path) -> list[File]:
    """List every file worth a look, by its path inside the submission. Archives are folders."""
    if not path.exists():
        raise Missing(f"{path} does not exist.")
    lister = _Lister()
    try:
        if path.is_dir():
            return list(lister.folder(path))
        if not path.is_file():
            raise Unreadable(f"{path.name} is not an ordinary file.")
        if is_archive(path.name):
            return list(lister.archive(path, PurePosixPath(), 1, path.name))
        return [lister.file(PurePosixPath(path.name), partial(_open, path))]
    except OSError as error:
        raise Unreadable(f"Cannot read {path.name}: {error.strerror}.") from None


def list_members(archive: zipfile.ZipFile, entries: list[zipfile.ZipInfo]) -> list[File]:
    """List one submission's share of a class's zip, with limits of its own."""
    return list(_Lister().members(archive, entries, PurePosixPath(), depth=0))


def _link(name: PurePosixPath) -> File:
    """List a link as an empty file of no known kind, so that it is reported but never read."""
    return File(name.with_name(name.name + LINK), bytes)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def is_archive(name: str) -> bool:
    """Whether a file is of a kind that `list_files` opens."""
    return name.lower().endswith((".zip", *TAR_SUFFIXES))


def is_junk(name: str) -> bool:
    return name.startswith(".") or name in _JUNK


def _is_listed(path: PurePosixPath) -> bool:
    if path.parent.name == _CHECKPOINTS and path.suffix.lower() in CODE_SUFFIXES:
        path = path.parent.parent / path.name
    return not any(is_junk(part) for part in path.parts if part != "..")


def _require_shallow(folder: PurePosixPath) -> None:
    if len(folder.parts) > MAX_FOLDER_DEPTH:
        raise Unreadable(f"Its folders are nested past the limit of {MAX_FOLDER_DEPTH} deep.")


def is_work(path: PurePosixPath) -> bool:
    """Whether a file of a student's repository is their work."""
    in_place = len(path.parts) > 1 and path.parts[0] in WORK_FOLDERS
    return in_place and path.suffix.lower() in CODE_SUFFIXES and is_storable(path)


def is_storable(path: PurePosixPath) -> bool:
    """Whether a file of a student's repository can safely be copied under its own name."""
    return (
        not any(is_junk(part) or is_archive(part) for part in path.parts)
        and not _UNSAFE.search(str(path))
        and len(str(path).encode(errors="replace")) <= _LONGEST_PATH
    )


class _Lister:
    def __init__(self) -> None:
        self.entries = self.unpacked = self.read = self.inner = 0

    def file(self, name: PurePosixPath, open_file: Callable[[], IO[bytes]]) -> File:
        is_copy = name.parent.name == _CHECKPOINTS

        def read() -> bytes:
            try:
                with open_file() as stream:
                    data: bytes = stream.read(MAX_FILE_MB * 2**20 + 1)
            except ZIP_ERRORS as error:
                raise Unreadable(f"Cannot read {name}: {error}") from None
            self.read += len(data)
            if len(data) > MAX_FILE_MB * 2**20:
                raise Unreadable(f"{name} is over the limit of {MAX_FILE_MB} MB for a file.")
            if self.read > MAX_READ_MB * 2**20:
                raise Unreadable(f"Its code files are over the limit of {MAX_READ_MB} MB.")
            return data

        return File(name.with_name(name.name + CHECKPOINT) if is_copy else name, read)

    def _count(self, entries: int) -> None:
        self.entries += entries
        if self.entries > MAX_ENTRIES:
            raise Unreadable(f"It holds more than the limit of {MAX_ENTRIES:,} files.")

    def folder(self, root: Path) -> Iterator[File]:
        def fail(error: OSError) -> None:
            raise error

        for folder, subfolders, names in os.walk(root, onerror=fail):
            self._count(len(subfolders) + len(names))
            _require_shallow(inside := PurePosixPath(Path(folder).relative_to(root).as_posix()))
            subfolders[:] = sorted(n for n in subfolders if n == _CHECKPOINTS or not is_junk(n))
            for name in filter(_is_listed, map(inside.joinpath, sorted(names + subfolders))):
                path = root / name
                mode = path.lstat().st_mode
                if stat.S_ISLNK(mode):
                    yield _link(name)
                elif stat.S_ISREG(mode) and is_archive(path.name):
                    yield from self._inner_archive(partial(path.absolute), name, depth=1)
                elif stat.S_ISREG(mode):
                    yield self.file(name, partial(_open, path))

    def _inner_archive(
        self, fetch: Callable[[], Path | IO[bytes]], name: PurePosixPath, depth: int
    ) -> list[File]:
        """List an archive. A damaged one is listed as a file that gives the reason when read."""
        try:
            if depth > MAX_ZIP_DEPTH:
                raise Unreadable(f"Archives are nested past the limit of {MAX_ZIP_DEPTH} deep.")
            return list(self.archive(fetch(), name, depth, name.name))
        except (Unreadable, *ZIP_ERRORS) as error:
            reason = str(error)

            def refuse() -> bytes:
                raise Unreadable(reason)

            return [File(name, refuse)]

    def archive(
        self, data: Path | IO[bytes], name: PurePosixPath, depth: int, label: str
    ) -> Iterator[File]:
        try:
            if label.lower().endswith(TAR_SUFFIXES):
                data = as_zip(data, self._count_tar_member, MAX_FILE_MB * 2**20 + 1)
            archive = zipfile.ZipFile(data)
        except (*ZIP_ERRORS, *TAR_ERRORS):
            raise Unreadable(f"{label} is damaged or incomplete; ask for it again.") from None
        return self.members(archive, archive.infolist(), name, depth)

    def _count_tar_member(self, name: str, size: int) -> bool:
        """Count a member against the limits, and say whether it is worth keeping."""
        self._count(1)
        self._count_inner(size)
        return _is_listed(PurePosixPath(name))

    def _count_inner(self, size: int) -> None:
        self.inner += size
        if self.inner > MAX_INNER_ZIP_MB * 2**20:
            raise Unreadable(f"Its inner archives are over the limit of {MAX_INNER_ZIP_MB} MB.")

    def members(
        self,
        archive: zipfile.ZipFile,
        entries: list[zipfile.ZipInfo],
        name: PurePosixPath,
        depth: int,
    ) -> Iterator[File]:
        label = name.name or "The zip"
        self._count(len(entries))
        self.unpacked += sum(entry.file_size for entry in entries)
        if self.unpacked > MAX_UNPACKED_MB * 2**20:
            raise Unreadable(f"{label} unpacks past the limit of {MAX_UNPACKED_MB} MB.")
        for entry in sorted(entries, key=lambda entry: entry.filename):
            inner = PurePosixPath(entry.filename.replace("\\", "/"))
            if ".." in inner.parts or (inner.is_absolute() and not entry.is_dir()):
                raise Unreadable(f"{label} has a path that leads outside it: {entry.filename!r}.")
            if entry.is_dir() or not _is_listed(inner):
                continue
            _require_shallow(inner.parent)
            # Other methods cannot be unpacked a piece at a time, so nothing would bound them.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unreadable(f"{label} uses an unusual compression; ask for an ordinary zip.")
            if stat.S_ISLNK(entry.external_attr >> 16):
                yield _link(name / inner)
            elif is_archive(inner.name):
                fetch = partial(self._spool, archive, entry)
                yield from self._inner_archive(fetch, name / inner, depth + 1)
            else:
                yield self.file(name / inner, partial(archive.open, entry))

    def _spool(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
        """Copy an inner archive to a nameless temporary file, since reading it takes seeking."""
        self._count_inner(entry.file_size)
        spool = tempfile.TemporaryFile()  # noqa: SIM115 (open as long as its files are)
        with archive.open(entry) as stream:
            try:
                shutil.copyfileobj(stream, spool)
            except OSError as error:
                raise GraderFault(f"Cannot unpack {entry.filename!r}: {error}") from None
        return spool
