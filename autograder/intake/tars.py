"""Repacking a tar as a zip, so that one reader, with one set of limits, serves for both."""

import bz2
import gzip
import lzma
import stat
import tarfile
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
TAR_ERRORS = (tarfile.TarError, lzma.LZMAError)
# By a file's first bytes, since a browser may unpack a download and leave its name.
_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}


class _Bounded:
    """A stream that refuses a large read: tarfile reads a header whole, whatever size it claims."""

    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._stream, self._limit = stream, limit
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self._limit:
            raise tarfile.ReadError("a header is too large")
        return self._stream.read(size)


def as_zip(source: Path | IO[bytes], wanted: Callable[[str, int], bool], most: int) -> IO[bytes]:
    """Copy the first `most` bytes of each member that is `wanted`, given its name and size."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (open as long as its files are)
    with ExitStack() as stack:
        raw = stack.enter_context(source.open("rb") if isinstance(source, Path) else source)
        raw.seek(0)
        opener = _OPENERS.get(raw.read(2))
        raw.seek(0)
        bounded: Any = _Bounded(opener(raw) if opener else raw, most)
        tar = stack.enter_context(tarfile.open(fileobj=bounded, mode="r:"))
        archive = stack.enter_context(zipfile.ZipFile(copy, "w"))
        while member := tar.next():
            headers = member.offset_data - member.offset
            if not wanted(member.name, headers + member.size) or member.isdir():
                continue
            entry = zipfile.ZipInfo(member.name.encode(errors="replace").decode().lstrip("/"))
            stream = tar.extractfile(member) if member.isreg() else None
            entry.external_attr = (stat.S_IFREG if stream else stat.S_IFLNK) << 16
            with warnings.catch_warnings(action="ignore"):  # a name that is there twice
                archive.writestr(entry, stream.read(most) if stream else b"")
            member.pax_headers = {}  # tarfile keeps every member
    return copy
