"""Recognising the course's modules, and their helpers, among the files handed in."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from autograder.course import Course, Module
from autograder.course.files import WORK_FOLDERS, Files
from autograder.errors import Missing, Unreadable
from autograder.submission.files import File, list_files
from autograder.submission.imports import PACKAGES
from autograder.submission.notebook import (
    DEFINED,
    is_notebook,
    modules_in,
    read_notebook,
    without_spare_stubs,
)
from autograder.submission.program import Program
from autograder.submission.source import Source, Submission
from autograder.text import decode, printable

MAX_SOURCE_KB = 256
MAX_SUBMISSION_KB = 512
MAX_CANDIDATES = 20
# Beside exercises/, these belong to the course and are not the student's work.
_COURSE_FOLDERS = {"solutions", "tests", "examples", "autograder", "course", "docs", "benchmarks"}
_CODING_LINE = re.compile(rb"(?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
_IMPORT = re.compile(r"\bfrom +[\w.]+(?= +import)|\bimport[ \t]*(?:\([^()]*\)|[^\n]*)")
_MAX_OTHER_FILES = 100
_NUMBERED = re.compile(r"(-\d+| ?\(\d+\))$")
_COPY_SUFFIX = re.compile(r"(\s*\(\d+\)|[-_ ]+(copy|final|v?\d+))+$")


def read_submission(path: Path, course: Course, graded: Collection[str] = ()) -> Submission:
    """Read a folder, a zip or a single file. Raises a `NoMark` if there is nothing to grade."""
    return assemble(list_files(path), course, graded)


def as_submission(work: Files, course: Course) -> Submission:
    """Read the files that were taken from a repository's work folders."""
    if not work:
        raise Missing("It has no code in exercises/ or notebooks/. Links are not followed.")
    files = [File(PurePosixPath(name), partial(bytes, work[name])) for name in sorted(work)]
    return assemble(files, course)


def is_started(submission: Submission, course: Course) -> bool:
    return any(map(Program(submission.sources).started, course.exercises.values()))


@dataclass(frozen=True)
class _Candidate:
    path: PurePosixPath
    source: Source


def assemble(files: list[File], course: Course, graded: Collection[str] = ()) -> Submission:
    """Where only some modules are `graded`, a damaged file for another one does no harm."""
    files = _without_course_files(files)
    candidates, damaged = _find_candidates(files, course)
    warnings = [_leave_out(path, error, candidates, course, graded) for path, error in damaged]
    left_out = {path for path, _ in damaged}
    files = [file for file in files if file.path not in left_out]
    if not candidates:
        raise _nothing_to_grade(files, course)

    sources: dict[str, Source] = {}
    folders: dict[PurePosixPath, None] = {}
    for name, found in candidates.items():
        chosen, rivals = _choose(found, course.modules[name])
        sources[name] = chosen.source
        folders[chosen.path.parent] = None
        if rivals:
            warnings.append(
                f"Several files differ for {name}: graded {sources[name].file}, "
                f"not {', '.join(rivals)}."
            )
    if any(source.cells for source in sources.values()):  # a notebook may import from exercises/
        folders |= {other.path.parent: None for found in candidates.values() for other in found}
    add_helpers(sources, [file for file in files if file.path.suffix.lower() == ".py"], folders)
    if sum(len(source.text) for source in sources.values()) > MAX_SUBMISSION_KB * 1024:
        raise Unreadable(f"Its code is over the limit of {MAX_SUBMISSION_KB} KB.")
    warnings += [
        f"{printable(str(file.path))} could not be opened, and was left out."
        for file in files
        if file.path.suffix.lower() == ".zip"
    ]
    return Submission(sources, warnings=tuple(warnings))


def module_name(path: PurePosixPath, modules: Iterable[str]) -> str | None:
    """The module that a file is for, despite capitals, a copy's number or an LMS's prefix."""
    stem = path.stem.lower().removesuffix(".py").removesuffix(".ipynb")
    if stem.startswith("test_"):
        return None
    for name in sorted(modules, key=len, reverse=True):
        for form in (stem, _COPY_SUFFIX.sub("", stem[-80:])):
            if re.search(rf"(^|[^a-z]){re.escape(name.lower())}$", form):
                return name
    return None


def read_source(file: File) -> Source:
    data = file.read()
    declared = [found[1].decode()] if (found := _CODING_LINE.match(data[:500])) else []
    name = printable(str(file.path), 200).replace("\n", " ")
    if len(data) > MAX_SOURCE_KB * 1024:
        raise Unreadable(f"{name} is over the limit of {MAX_SOURCE_KB} KB of code in a file.")
    text = re.sub(r"\r\n?", "\n", decode(data, *declared))
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise Unreadable(f"{name} is not a plain text file of Python code.")
    return Source(name, text)


def _without_course_files(files: list[File]) -> list[File]:
    repositories = {
        folder.parent
        for file in files
        for folder in file.path.parents
        if folder.name in ("exercises", "autograder")
    }
    return [
        file
        for file in files
        if not any(
            f.name in _COURSE_FOLDERS and f.parent in repositories for f in file.path.parents
        )
    ]


def _nothing_to_grade(files: list[File], course: Course) -> Exception:
    if not files:
        return Missing("It holds no files.")
    for file in files:
        if file.path.suffix.lower() == ".zip":
            file.read()  # raises the reason why it could not be opened
    names = printable(", ".join(file.path.name for file in files[:5]), 300)
    example = next(iter(course.modules), "module")
    return Unreadable(f"It holds no exercise file such as {example}.py, only: {names}.")


def _find_candidates(
    files: list[File], course: Course
) -> tuple[dict[str, list[_Candidate]], list[tuple[PurePosixPath, str]]]:
    """The files for each module, and those that cannot be read, with the reason."""
    candidates: dict[str, list[_Candidate]] = defaultdict(list)
    damaged = []
    for file in files:
        try:
            if is_notebook(file.path):
                source = read_notebook(file, MAX_SOURCE_KB, course.modules)
                if names := modules_in(source, course, module_name(file.path, course.modules)):
                    source = without_spare_stubs(source)
            elif file.path.suffix.lower() == ".py" and (
                name := module_name(file.path, course.modules)
            ):
                names, source = [name], read_source(file)
            else:
                continue
        except Unreadable as error:
            damaged.append((file.path, str(error)))
            if len(damaged) > MAX_CANDIDATES:
                raise
            continue
        for name in names:
            candidates[name].append(_Candidate(file.path, source))
            if len(candidates[name]) > MAX_CANDIDATES:
                raise Unreadable(
                    f"It holds over {MAX_CANDIDATES} files for {name}. Is it a whole class?"
                )
    _add_misnamed(candidates, files, course)
    return candidates, damaged


def _add_misnamed(
    candidates: dict[str, list[_Candidate]], files: list[File], course: Course
) -> None:
    """For a module with no work, take a file of another name that plainly holds it."""
    taken = {candidate.path for found in candidates.values() for candidate in found}
    others = [
        f for f in files if f.path not in taken and f.path.name.lower().endswith((".py", ".py.txt"))
    ]
    for file in others[:_MAX_OTHER_FILES]:
        try:
            candidate = _Candidate(file.path, read_source(file))
        except Unreadable:
            continue
        defined = set(DEFINED.findall(candidate.source.text))
        for name, module in course.modules.items():
            asked = {exercise.definition for exercise in module.exercises}
            enough = 0 if name.lower() in file.path.name.lower() else len(asked) / 2
            if len(asked & defined) > enough and not any(
                _work(other, module) for other in candidates.get(name, [])
            ):
                candidates[name].append(candidate)


def _leave_out(
    path: PurePosixPath,
    reason: str,
    candidates: dict[str, list[_Candidate]],
    course: Course,
    graded: Collection[str],
) -> str:
    """A file that cannot be read may be the work, unless that is found in another file."""
    named = module_name(path, course.modules)
    if named and graded and named not in graded and candidates:
        return f"{reason} It was left out."
    for name in [named] if named else candidates:
        if any(_work(other, course.modules[name]) for other in candidates.get(name, [])):
            return f"{reason} It was left out."
    raise Unreadable(reason)


def _work(candidate: _Candidate, module: Module) -> int:
    return sum(map(Program({module.name: candidate.source}).started, module.exercises))


def _choose(found: list[_Candidate], module: Module) -> tuple[_Candidate, list[str]]:
    """The candidate to grade, and the names of others that hold different work."""
    if len(found) == 1:
        return found[0], []
    options = [(_work(candidate, module), candidate) for candidate in found]
    # Work in the proper place first; then the most work; then the proper name.
    options.sort(
        key=lambda option: (
            option[0] == 0,
            option[1].path.parent.name not in WORK_FOLDERS,
            -option[0],
            option[1].path.stem != module.name,
            option[1].path.parent.name != "exercises",
            len(option[1].path.parts),
        )
    )
    chosen = options[0][1]
    best = chosen.source.text.strip()
    return chosen, [c.source.file for work, c in options if work and c.source.text.strip() != best]


def add_helpers(
    sources: dict[str, Source], files: list[File], folders: Collection[PurePosixPath]
) -> None:
    """Add the files beside the modules that the code imports, and so on from those."""
    helpers: dict[str, File] = {}
    for folder in [*folders, *(f.parent for f in folders if f.name in WORK_FOLDERS)]:
        for file in files:
            if file.path.is_relative_to(folder):
                parts = file.path.relative_to(folder).with_suffix("").parts
                helpers.setdefault(".".join(parts).removesuffix(".__init__"), file)
    # An LMS or a browser numbers a file that it has seen before. The highest is the latest.
    for name in sorted(helpers, key=lambda name: (len(name), name), reverse=True):
        helpers.setdefault(_NUMBERED.sub("", name), helpers[name])
    unread = list(sources.values()) if helpers else []
    while unread:
        imports = " ".join(_IMPORT.findall(unread.pop().text))
        words = set(re.findall(r"\w+", imports)) - {"__init__", *PACKAGES}
        for name, file in helpers.items():
            if name not in sources and name.partition(".")[0] in words:
                sources[name] = read_source(file)
                unread.append(sources[name])
    # A folder without an __init__.py is a package all the same.
    for name in list(sources):
        while name := name.rpartition(".")[0]:
            sources.setdefault(name, Source(name, ""))
