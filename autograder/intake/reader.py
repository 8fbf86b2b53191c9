"""Recognising the course's modules, and their helpers, among the files handed in."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from autograder.course import Course
from autograder.course.files import FOLDERS, WORK_FOLDERS, Files
from autograder.errors import Missing, Unreadable
from autograder.intake.choice import choose, module_name, work_in
from autograder.intake.codefile import CodeFile, read_code
from autograder.intake.files import CHECKPOINT, File, is_archive, list_files
from autograder.intake.imported import find_imported, given_files
from autograder.intake.notebook import DEFINED, is_notebook, modules_in
from autograder.intake.too_new import lines_using
from autograder.intake.unread import UntestedWork
from autograder.source.imports import OTHER_LIBRARIES, Import, with_imported
from autograder.source.program import Program
from autograder.source.source import Source, Submission
from autograder.text import printable

MAX_SUBMISSION_KB = 512
MAX_CANDIDATES = 20
_MAX_OTHER_FILES = 100
# Beside exercises/, these belong to the course and are not the student's work.
_COURSE_FOLDERS = (FOLDERS | {"benchmarks", "results"}) - set(WORK_FOLDERS)
_NUMBERED = re.compile(r"(-\d+| ?\(\d+\))$")

Candidates = dict[str, list[CodeFile]]


def read_submission(path: Path, course: Course, graded: Collection[str] = ()) -> Submission:
    """Read a folder, an archive or one file. Raises a `NoMark` if there is nothing to grade."""
    return assemble(list_files(path), course, graded)


def as_submission(work: Files, course: Course) -> Submission:
    """Read the files that were taken from a repository's work folders."""
    if not work:
        raise Missing("It has no code in exercises/ or notebooks/. Links are not followed.")
    files = [File(PurePosixPath(name), partial(bytes, work[name])) for name in sorted(work)]
    return assemble(files, course)


def is_started(submission: Submission, course: Course) -> bool:
    return any(map(Program(submission.sources).started, course.exercises.values()))


def assemble(files: list[File], course: Course, graded: Collection[str] = ()) -> Submission:
    """Make a submission of some files, and say what in them will not be run.

    If only some modules are `graded`, a damaged file for another one does no harm.
    """
    files, of_course = _apart_from_course(files)
    copies = [file for file in files if file.path.name.endswith(CHECKPOINT)]
    files = [file for file in files if not file.path.name.endswith(CHECKPOINT)]
    imported, files = find_imported(files, course, graded)
    candidates, damaged = _find_candidates(files, course)
    candidates = {n: c for n, c in candidates.items() if not course.modules[n].notebook} | imported
    unread = UntestedWork(course, graded)
    for path, reason in damaged.items():
        _require_work_elsewhere(path, reason, candidates, course, graded)
        unread.tell(f"{reason} It was left out.")
    files = [file for file in files if file.path not in damaged]
    if not candidates:
        raise _nothing_to_grade(files + copies, course)

    chosen: dict[str, CodeFile] = {}
    for name, found in candidates.items():
        chosen[name], rivals = choose(found, course.modules[name])
        unread.rivals(name, chosen[name], rivals)
    sources = {name: code.source for name, code in chosen.items()}
    every = [code for found in candidates.values() for code in found]
    # A notebook may import from exercises/.
    beside = [*chosen.values(), *(every if any(s.cells for s in sources.values()) else [])]
    written = [file for code in chosen.values() for file in code.written]
    add_helpers(sources, written + files, dict.fromkeys(code.path.parent for code in beside))
    if sum(len(source.text) for source in sources.values()) > MAX_SUBMISSION_KB * 1024:
        raise Unreadable(f"Its code is over the limit of {MAX_SUBMISSION_KB} KB.")

    seen = {code.source.file for code in every} | {source.file for source in sources.values()}
    given = given_files(course)
    unused = [
        file for file in files if file.label not in seen and given.isdisjoint(file.path.parts)
    ]
    unread.search(sources, chosen, unused, of_course)
    unread.search_checkpoints(copies)
    return Submission(sources, tuple(unread.warnings), tuple(unread.notes))


def _apart_from_course(files: list[File]) -> tuple[list[File], list[File]]:
    """Separate a student's own files from those of the course's repository around them."""
    folders = {folder for file in files for folder in file.path.parents}
    repositories = {f.parent for f in folders if f.name in ("exercises", "autograder")}
    theirs = {f for f in folders if f.name in _COURSE_FOLDERS and f.parent in repositories}
    own = [file for file in files if theirs.isdisjoint(file.path.parents)]
    return own, [file for file in files if not theirs.isdisjoint(file.path.parents)]


def _nothing_to_grade(files: list[File], course: Course) -> Exception:
    if not files:
        return Missing("It holds no files.")
    for file in files:
        if is_archive(file.path.name):
            file.read()  # raises the reason why it could not be opened
    names = printable(", ".join(file.path.name for file in files[:5]), 300)
    example = next(iter(course.modules), "module")
    return Unreadable(f"It holds no exercise file such as {example}.py, only: {names}.")


def _find_candidates(
    files: list[File], course: Course
) -> tuple[Candidates, dict[PurePosixPath, str]]:
    """Return the files for each module, and those that cannot be read, with the reason."""
    candidates: Candidates = defaultdict(list)
    damaged = {}
    for file in files:
        if not (is_notebook(file.path) or file.path.suffix.lower() == ".py"):
            continue
        named = module_name(file.path, course.modules)
        if not (named or is_notebook(file.path)):
            continue
        try:
            code = read_code(file, course.modules)
        except Unreadable as error:
            damaged[file.path] = str(error)
            if len(damaged) > MAX_CANDIDATES:
                raise
            continue
        is_script = named and not is_notebook(file.path)
        for name in [named] if named and is_script else modules_in(code.source, course, named):
            candidates[name].append(code)
            if len(candidates[name]) > MAX_CANDIDATES:
                raise Unreadable(
                    f"It holds over {MAX_CANDIDATES} files for {name}. Is it a whole class?"
                )
    _add_misnamed(candidates, files, course)
    return candidates, damaged


def _add_misnamed(candidates: Candidates, files: list[File], course: Course) -> None:
    """For a module with no work under its own name, take the files that plainly hold it."""
    taken = {code.path for found in candidates.values() for code in found}
    others = [
        f for f in files if f.path not in taken and f.path.name.lower().endswith((".py", ".py.txt"))
    ]
    found: Candidates = defaultdict(list)
    for file in others[:_MAX_OTHER_FILES]:
        with suppress(Unreadable):
            code = read_code(file, course.modules)
            defined = set(DEFINED.findall(code.source.text))
            for name, module in course.modules.items():
                asked = {exercise.definition for exercise in module.exercises}
                enough = 0 if name.lower() in file.path.name.lower() else len(asked) / 2
                if len(asked & defined) > enough:
                    found[name].append(code)
    for name, misnamed in found.items():
        if not any(work_in(code, course.modules[name]) for code in candidates[name]):
            candidates[name] += misnamed[:MAX_CANDIDATES]


def _require_work_elsewhere(
    path: PurePosixPath,
    reason: str,
    candidates: Candidates,
    course: Course,
    graded: Collection[str],
) -> None:
    """Hold the submission if a file that cannot be read may be the work that is to be graded."""
    named = module_name(path, course.modules)
    if named and graded and named not in graded and candidates:
        return
    for name in [named] if named else candidates:
        if any(work_in(code, course.modules[name]) for code in candidates.get(name, [])):
            return
    raise Unreadable(reason)


def add_helpers(
    sources: dict[str, Source], files: list[File], folders: Collection[PurePosixPath]
) -> None:
    """Add the files in `folders` that the code imports, and so on from those."""
    scripts = [file for file in files if file.path.suffix.lower() == ".py"]
    notebooks = [file for file in files if file.path.suffix.lower() == ".ipynb"]  # for %run
    notebooks = [file for file in notebooks if file.path.stem not in OTHER_LIBRARIES]
    helpers: dict[str, File] = {}
    for folder in [*folders, *(f.parent for f in folders if f.name in WORK_FOLDERS)]:
        for file in scripts + notebooks:
            if file.path.is_relative_to(folder):
                parts = file.path.relative_to(folder).with_suffix("").parts
                helpers.setdefault(".".join(parts).removesuffix(".__init__"), file)
    if any("sys" in s.text and lines_using("sys.path", s.statements) for s in sources.values()):
        # Any subfolder may be on it.
        for file in [file for file in helpers.values() if file.path.stem not in OTHER_LIBRARIES]:
            helpers.setdefault(file.path.stem, file)
    # An LMS or a browser numbers a file that it has seen before. The highest is the latest.
    for name in sorted(helpers, key=lambda name: (len(name), name), reverse=True):
        helpers.setdefault(_NUMBERED.sub("", name), helpers[name])

    def imports(name: str) -> list[Import]:
        if name not in sources:
            sources[name] = read_code(helpers[name]).source
        return sources[name].imports

    with_imported(list(sources), helpers.keys() - {"__init__"}, imports)
    # A folder without an __init__.py is a package all the same.
    for name in list(sources):
        while name := name.rpartition(".")[0]:
            sources.setdefault(name, Source(name, ""))
