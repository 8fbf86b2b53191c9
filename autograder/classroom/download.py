"""Splitting a folder or an LMS's bulk download into one hand-in for each student."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal

import msgspec

from autograder.errors import InputError, Unreadable
from autograder.submission.files import File, is_junk, list_files, list_members
from autograder.text import decode, printable

_CANVAS = re.compile(
    r"(?P<name>(?!anon_|LATE_anon_)\D.*?)(?P<late>_LATE|_late)?_(?P<id>\d+)_"
    r"(?:\d+_(?P<file>.+)|(?:text|link)\.html)"
)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[^_]+)_(?:\d+_)?(?P<file>.+)")
_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# Lying beside the submissions, these are somebody's only if the roster says so.
_PAPERWORK = (".csv", ".xlsx", ".md", ".txt", ".toml", ".json", ".ini", ".db", ".log")


@dataclass
class HandIn:
    """Everything that one person uploaded."""

    label: str
    id: str
    kind: Literal["plain", "canvas", "moodle"] = "plain"
    name: str = ""
    marked_late: bool = False
    paperwork: bool = False
    # From `github collect`.
    github: str = ""
    module_times: dict[str, str] = field(default_factory=dict)
    # Its top-level files and folders, each with the name that the student gave it, if any.
    parts: dict[str, str] = field(default_factory=dict)


class _Collected(msgspec.Struct):
    github: str | None = None
    times: dict[str, str] = {}


class Download:
    def __init__(self, path: Path, modules: Collection[str], ignore: Iterable[Path] = ()) -> None:
        self._path = path
        self._modules = modules
        self._archive: zipfile.ZipFile | None = None
        self._entries: dict[str, list[zipfile.ZipInfo]] = defaultdict(list)
        self._depth = 1
        names = self._list_folder({p.resolve() for p in ignore}) if path.is_dir() else None
        names = self._list_zip() if names is None else names
        if "nbgrader_config.py" in names and "source" in names:
            raise InputError(f"{path} is an nbgrader course: give its submitted/ folder.")
        if _is_one_submission(names, modules):
            raise InputError(
                f"{path} looks like one submission: use `autograder grade`. A class has a folder "
                "or a zip for each student."
            )
        found: dict[tuple[str, str], HandIn] = {}
        for name, is_folder in sorted(names.items()):
            new = self._recognise(name, is_folder)
            hand_in = found.setdefault(_group(new, name, is_folder), new)
            hand_in.parts |= new.parts
            hand_in.paperwork &= new.paperwork
            hand_in.marked_late |= new.marked_late
        self.hand_ins = list(found.values())
        if all(hand_in.paperwork for hand_in in self.hand_ins):
            raise InputError(f"{path} holds no submissions.")

    def close(self) -> None:
        if self._archive:
            self._archive.close()

    def _list_folder(self, ignore: set[Path]) -> dict[str, bool] | None:
        """None if all that it holds is an LMS's zip, which then takes its place."""
        root = self._path.resolve()
        try:
            paths = [p for p in root.iterdir() if not is_junk(p.name) and p not in ignore]
        except OSError as error:
            raise InputError(f"Cannot read {self._path}: {error.strerror}.") from None
        if len(paths) == 1 and not _from_lms(paths[0].name) and zipfile.is_zipfile(paths[0]):
            with suppress(zipfile.BadZipFile), zipfile.ZipFile(paths[0]) as archive:
                if any(_from_lms(name.partition("/")[0]) for name in archive.namelist()):
                    self._path = paths[0]
                    return None
        return {path.name: path.is_dir() for path in paths}

    def _list_zip(self) -> dict[str, bool]:
        if not self._path.exists():
            raise InputError(f"{self._path} does not exist.")
        try:
            self._archive = zipfile.ZipFile(self._path)
        except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
            raise InputError(f"{self._path} is neither a folder nor a complete zip.") from None
        entries = []
        for entry in self._archive.infolist():
            parts = PurePosixPath(entry.filename.replace("\\", "/")).parts
            if parts[:1] in (("..",), ("/",)):
                raise InputError(f"{self._path} has a path that leads outside it.")
            if parts and not is_junk(parts[0]):
                entries.append((parts, entry))
        tops = {parts[0] for parts, _ in entries}
        inside = {parts[1] for parts, _ in entries if len(parts) > 1}
        # Zipping a folder wraps the class in one more folder.
        wrapped = len(tops) == 1 and inside and not _from_lms(tops.pop())
        collected = inside & {"timestamp.txt", "submission.json", *self._modules}
        if wrapped and not collected and not _is_one_submission(inside, self._modules):
            self._depth = 2
        names = {}
        for parts, entry in entries:
            if len(parts) >= self._depth and not is_junk(name := parts[self._depth - 1]):
                names[name] = len(parts) > self._depth or entry.is_dir()
                self._entries[name].append(entry)
        return names

    def _recognise(self, part: str, is_folder: bool) -> HandIn:
        # So that an accent in a folder's name does not depend on this machine's locale.
        name = decode(part.encode(errors="surrogateescape"))
        stem, suffix = (name, "") if is_folder else (Path(name).stem, Path(name).suffix.lower())
        if found := _MOODLE.fullmatch(name):
            label, parts = f"{found['name']}_{found['id']}", {part: found["file"]}
            return HandIn(label, found["id"], "moodle", found["name"], parts=parts)
        if not is_folder and (found := _CANVAS.fullmatch(name)):
            label, parts = f"{found['name']}_{found['id']}", {part: found["file"] or name}
            late = bool(found["late"])
            return HandIn(label, found["id"], "canvas", found["name"], late, parts=parts)
        if not is_folder and (found := _ANONYMOUS.fullmatch(name)):
            late, parts = bool(found["late"]), {part: found["file"]}
            return HandIn(found["id"], found["id"], marked_late=late, parts=parts)
        if suffix in (".py", ".ipynb") and (found := self._loose(stem)):
            own_name = found["module"] + (found["copy"] or "") + suffix
            return HandIn(found["id"], found["id"], parts={part: own_name})
        parts = {part: "" if is_folder or suffix == ".zip" else name}
        hand_in = HandIn(name, stem, paperwork=suffix in _PAPERWORK, parts=parts)
        with suppress(msgspec.DecodeError, RecursionError):
            record = msgspec.json.decode(self._record(hand_in, "submission.json"), type=_Collected)
            hand_in.github, hand_in.module_times = record.github or "", record.times
        return hand_in

    def _loose(self, stem: str) -> re.Match[str] | None:
        """A file named ID_MODULE or MODULE_ID, to which a browser may have added " (1)"."""
        module = rf"(?P<module>{'|'.join(map(re.escape, self._modules))})"
        forms = (rf"(?P<id>.+)[-_ ]{module}", rf"{module}[-_ ](?P<id>(?!\().+?)")
        found = (re.fullmatch(rf"(?i){form}(?P<copy> ?\(\d+\))?", stem) for form in forms)
        return next(filter(None, found), None)

    def files(self, hand_in: HandIn) -> list[File]:
        """Its files, under the names that the student gave them. Raises a `NoMark`."""
        files = []
        for part, own_name in hand_in.parts.items():
            path = self._path / part
            if self._archive:
                listed, skip = list_members(self._archive, self._entries[part]), self._depth
            elif path.is_symlink():
                raise Unreadable(f"{part} is a link, and links are not followed.")
            else:
                listed, skip = list_files(path), path.is_file() and path.suffix.lower() != ".zip"
            for file in listed:
                rest = file.path.parts[skip:]
                name = PurePosixPath(own_name, *rest) if own_name or rest else PurePosixPath(part)
                files.append(File(name, file.read))
        return files

    def timestamps(self, hand_in: HandIn, files: dict[str, str]) -> dict[str, str]:
        """When the work was handed in: under "" for all of it, or else by module."""
        if known := {m: printable(t, 80) for m, t in hand_in.module_times.items() if m in files}:
            return known
        times = {"": self._record(hand_in, "timestamp.txt")}
        for module, file in {} if times[""] else files.items():
            folder = file.partition("/")[0]
            if folder in self._modules or self._path.resolve().stem == "submitted":
                times[module] = self._record(hand_in, folder, "timestamp.txt")
        return {key: printable(text.strip(), 80) for key, text in times.items() if text.strip()}

    def _record(self, hand_in: HandIn, *path: str) -> str:
        """A collector's file. In an LMS's folder or a student's zip, it could be the student's."""
        part = next(iter(hand_in.parts))
        if hand_in.kind != "plain":
            return ""
        with suppress(OSError, Unreadable):
            if self._archive:
                wanted = (part, *path)
                entries = self._entries[part]
                named = [e for e in entries if Path(e.filename).parts[self._depth - 1 :] == wanted]
                return "".join(decode(f.read()) for f in list_members(self._archive, named[:1]))
            file = self._path.joinpath(part, *path)
            if file.is_file() and not file.is_symlink():
                with file.open("rb") as stream:
                    return decode(stream.read(10_000))
        return ""


def _group(hand_in: HandIn, name: str, is_folder: bool) -> tuple[str, str]:
    """One person's loose files go together. Each folder or zip is a hand-in of its own."""
    if hand_in.kind != "plain":
        return hand_in.kind, hand_in.label
    return ("whole", name) if is_folder or not hand_in.parts[name] else ("loose", hand_in.id)


def _from_lms(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (_MOODLE, _CANVAS, _ANONYMOUS))


def _is_one_submission(names: Iterable[str], modules: Collection[str]) -> bool:
    own = {"exercises", *(module + suffix for module in modules for suffix in (".py", ".ipynb"))}
    names = set(names)
    folders = [name for name in names - own if "." not in name or name.endswith(".zip")]
    return "exercises" in names or bool(names & own) and not folders
