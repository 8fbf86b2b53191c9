"""Splitting a folder or an LMS's bulk download into one hand-in for each student."""

import hashlib
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from autograder.classroom.gradebook.people import fold
from autograder.classroom.gradebook.records import Run
from autograder.classroom.hand_ins.labels import (
    HandIn,
    Submitter,
    from_lms,
    read_gradescope,
    read_label,
)
from autograder.classroom.hand_ins.manifest import MANIFEST, Manifest, decode_manifest
from autograder.errors import InputError, NoMark, Unreadable
from autograder.intake.choice import module_name
from autograder.intake.files import (
    CODE_SUFFIXES,
    ZIP_ERRORS,
    File,
    is_archive,
    is_junk,
    list_files,
    list_members,
)
from autograder.text import decode, printable

_GRADESCOPE = "submission_metadata.yml"
_MAX_LIST_MB = 500  # Gradescope's holds the output of every attempt


class _SubmissionRecord(msgspec.Struct):
    """The submission.json that `github collect` leaves in each folder."""

    format: int = 0
    github: str | None = None
    repository: str = ""
    commit: str = ""
    times: dict[str, str] = {}
    problem: str = ""


class Download:
    """A folder or a zip that holds a whole class's work."""

    def __init__(
        self,
        path: Path,
        modules: Collection[str],
        ignore: Iterable[Path] = (),
        ids: Collection[str] = (),
    ) -> None:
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
        self.manifest = Manifest()
        if MANIFEST in names:
            self.manifest = decode_manifest(self._read_top(MANIFEST), path)
            del names[MANIFEST]
        if self.manifest.unfinished:
            raise InputError(f"{path} is not whole. Run `autograder canvas pull` again.")
        # The hand-ins that have a whole submission.json, where there is no manifest.
        self._unlisted: list[HandIn] = []
        exported = self._read_gradescope() if _GRADESCOPE in names else {}
        found: dict[tuple[str, str], HandIn] = {}
        for part, is_folder in sorted(names.items()):
            # So that an accent in a folder's name does not depend on this machine's locale.
            name = decode(part.encode(errors="surrogateescape"))
            new = read_label(part, name, is_folder, modules, lambda id: fold(id) in ids)
            if name in exported:
                new.kind, (new.submitters, new.time) = "gradescope", exported[name]
            self._read_collected(new, name)
            found.setdefault(_person(new, part, is_folder), new).add(new)
        self.hand_ins = list(found.values())
        if all(hand_in.paperwork for hand_in in self.hand_ins):
            raise InputError(f"{path} holds no submissions.")

    def accept_older_records(self, earlier: Run | None) -> None:
        """Take the times of work that was collected before there were manifests.

        A student can write a submission.json too. So it counts as GitHub's only if every folder
        has one, or if the last run went by its times.
        """
        known = {e.hand_in.label: e.hand_in.times for e in earlier.entries} if earlier else {}
        size = sum(not hand_in.paperwork for hand_in in self.hand_ins)
        for h in self._unlisted:
            had = known.get(h.label, {}).items()
            h.collected = len(self._unlisted) == size or bool(had and had <= h.module_times.items())
        if 2 * sum(not h.collected for h in self._unlisted) > size:
            others = [h.label for h in self.hand_ins if not h.paperwork and h not in self._unlisted]
            raise InputError(
                f"Most of {self._path} seems to be from `github collect`, but not {others[0]}, and "
                f"it has no {MANIFEST}. Collect into it again, which writes that and keeps the "
                "times. If the submission.json files are the students' own, remove them."
            )

    def close(self) -> None:
        if self._archive:
            self._archive.close()

    def _list_folder(self, ignore: set[Path]) -> dict[str, bool] | None:
        """List the folder, or return None if it holds only an LMS's zip, to use in its place."""
        root = self._path.resolve()
        try:
            paths = [p for p in root.iterdir() if not is_junk(p.name) and p not in ignore]
        except OSError as error:
            raise InputError(f"Cannot read {self._path}: {error.strerror}.") from None
        if len(paths) == 1 and (paths[0] / _GRADESCOPE).is_file():  # an export, unzipped
            self._path = paths[0]
            return self._list_folder(ignore)
        if len(paths) == 1 and not _from_lms(paths[0].name) and zipfile.is_zipfile(paths[0]):
            with suppress(zipfile.BadZipFile), zipfile.ZipFile(paths[0]) as archive:
                members = archive.namelist()
                if any(_from_lms(n.partition("/")[0]) or n.endswith(_GRADESCOPE) for n in members):
                    self._path = paths[0]
                    return None
        return {path.name: path.is_dir() for path in paths}

    def _list_zip(self) -> dict[str, bool]:
        if not self._path.exists():
            raise InputError(f"{self._path} does not exist.")
        try:
            self._archive = _open_zip(self._path)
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

    def _read_top(self, name: str) -> bytes:
        """Read a file that describes the whole download."""
        path, archive, limit = self._path / name, self._archive, _MAX_LIST_MB * 2**20
        try:
            with archive.open(self._entries[name][0]) if archive else path.open("rb") as file:
                data = file.read(limit + 1)
        except ZIP_ERRORS as error:
            raise InputError(f"Cannot read {path} ({error}). Download it again.") from None
        if len(data) > limit:
            raise InputError(f"{path} is over the limit of {_MAX_LIST_MB} MB.")
        return data

    def _read_gradescope(self) -> dict[str, tuple[tuple[Submitter, ...], str]]:
        try:
            return read_gradescope(decode(self._read_top(_GRADESCOPE)))
        except ValueError as error:
            path = self._path / _GRADESCOPE
            raise InputError(f"Cannot read {path} ({error}). Export it again.") from None

    def _read_collected(self, hand_in: HandIn, name: str) -> None:
        if listed := self.manifest.hand_ins.get(name):
            hand_in.collected, hand_in.github, hand_in.problem = True, listed.github, listed.problem
            hand_in.time, hand_in.module_times = listed.time, listed.times
            hand_in.submitters = tuple(Submitter(id, "", "") for id in listed.students)
            return
        with suppress(msgspec.DecodeError, RecursionError):
            record = msgspec.json.decode(
                self._record(hand_in, "submission.json"), type=_SubmissionRecord
            )
            hand_in.github, hand_in.module_times = record.github or "", record.times
            hand_in.problem = record.problem if record.format else ""
            has_commit = record.format and record.repository and record.commit
            if (has_commit or hand_in.problem) and not self.manifest.source:
                self._unlisted.append(hand_in)

    def files(self, hand_in: HandIn) -> list[File]:
        """Return its files, under the names that the student gave them. Raises a `NoMark`.

        A file in a later attempt replaces an earlier one of the same name or module.
        """
        files: list[File] = []
        latest: dict[str, float] = {}
        for part in sorted(hand_in.parts, key=lambda part: -hand_in.attempts.get(part, 0)):
            attempt = hand_in.attempts.get(part, 0)
            for file in self._files_of(part, hand_in.parts[part]):
                is_code = hand_in.attempts and file.path.suffix.lower() in CODE_SUFFIXES
                name = (is_code and module_name(file.path, self._modules)) or file.path.name
                if latest.setdefault(name, attempt) == attempt:
                    files.append(file)
        return files

    def _files_of(self, part: str, own_name: str) -> Iterator[File]:
        path = self._path / part
        if self._archive:
            listed, skip = list_members(self._archive, self._entries[part]), self._depth
        elif path.is_symlink():
            raise Unreadable(f"{part} is a link, and links are not followed.")
        else:
            listed, skip = list_files(path), path.is_file() and not is_archive(part)
        for file in listed:
            rest = file.path.parts[skip:]
            name = PurePosixPath(own_name, *rest) if own_name or rest else PurePosixPath(part)
            yield File(name, file.read)

    def digest(self, hand_in: HandIn) -> str:
        """Return a digest of its code as it came, which no change to the engine can alter."""
        digests = []
        with suppress(NoMark):
            for file in self.files(hand_in):
                if file.path.name.lower().removesuffix(".txt").endswith(CODE_SUFFIXES):
                    digests.append(hashlib.sha256(file.read()).digest())
        return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:32]

    def times(self, hand_in: HandIn, files: dict[str, str]) -> dict[str, dict[str, str]]:
        """Return when the work was handed in, by source, with the most trusted first.

        Each source has one time under "", or else one for each module.
        """
        stamps = {"": self._record(hand_in, "timestamp.txt")}
        for module, file in {} if stamps[""] else files.items():
            folder = file.partition("/")[0]
            if folder in self._modules or self._path.resolve().stem == "submitted":
                stamps[module] = self._record(hand_in, folder, "timestamp.txt")
        pushed = {module: time for module, time in hand_in.module_times.items() if module in files}
        sources = {"the download": {"": hand_in.time}, "timestamp.txt": stamps}
        if hand_in.collected and (pushed or hand_in.time):
            # Its timestamp.txt is the last push to any module, so it is expected to be later.
            is_edited = hand_in.time and stamps[""].strip() != hand_in.time
            others = {"timestamp.txt": stamps} if is_edited or len(self._unlisted) == 1 else {}
            sources = {self.manifest.source or "GitHub": pushed or {"": hand_in.time}} | others
        else:
            sources["submission.json"] = pushed
        known = {source: _filled_in(times) for source, times in sources.items()}
        return {source: times for source, times in known.items() if times}

    def _record(self, hand_in: HandIn, *path: str) -> str:
        """Read a collector's file. In an LMS's folder or a zip, it could be the student's."""
        if hand_in.kind != "plain":
            return ""
        part = next(iter(hand_in.parts))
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


def _filled_in(times: dict[str, str]) -> dict[str, str]:
    return {key: printable(time.strip(), 80) for key, time in times.items() if time.strip()}


def _open_zip(path: Path) -> zipfile.ZipFile:
    """Open a zip, with its names as UTF-8, which many programs write without saying so."""
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def _person(hand_in: HandIn, name: str, is_folder: bool) -> tuple[str, str]:
    """Return a key that joins one person's loose files, and keeps each folder or zip apart."""
    if hand_in.kind != "plain":
        return hand_in.kind, hand_in.label
    return ("whole", name) if is_folder or not hand_in.parts[name] else ("loose", hand_in.id)


def _from_lms(name: str) -> bool:
    return from_lms(name, name) is not None


def _is_one_submission(names: Iterable[str], modules: Collection[str]) -> bool:
    own = {"exercises", *(module + suffix for module in modules for suffix in (".py", ".ipynb"))}
    names = set(names)
    folders = [name for name in names - own if "." not in name or is_archive(name)]
    return "exercises" in names or bool(names & own) and not folders
