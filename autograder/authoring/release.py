"""`release`: making the students' repository, or adding a commit that they merge cleanly."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from autograder import stored
from autograder.authoring import git
from autograder.authoring.contents import student_files
from autograder.authoring.notebooks import blank_notebooks
from autograder.authoring.project import new_seed, record_release
from autograder.authoring.publishing import published_files
from autograder.authoring.scan import refuse_traces
from autograder.authoring.setup_cell import without_packed_files
from autograder.authoring.stock import has_another_engine
from autograder.course import Course
from autograder.course.files import DATA, FOLDERS, PUBLISHED, WORK_FOLDERS, Files
from autograder.errors import InputError

FORMAT = 1
MANIFEST = ".release.json"


class ReleaseManifest(Struct, frozen=True, omit_defaults=True):
    """The record of a release. Its digests tell our files from those that others added."""

    format: int
    modules: list[str]
    digests: dict[str, str]
    # The modules whose solutions students have.
    published: list[str] = []


@dataclass(frozen=True)
class ReleaseReport:
    modules: list[str]
    first: bool
    committed: bool
    settings_changed: bool
    # Stubs that no longer match their solutions, and files whose edits gave way to the course's.
    stale_stubs: list[str]
    replaced: list[str]


def release(
    course: Course,
    folder: Path,
    only: Sequence[str] = (),
    update_stubs: bool = False,
    notebooks: bool = False,
    check: Callable[[Course, list[str], Files], None] | None = None,
    solutions: Sequence[str] = (),
    extended: Mapping[str, datetime] | None = None,
) -> ReleaseReport:
    """Release the modules that students have, and `only` too. With neither, release them all.

    `check` is given the modules and the files before anything is written, and may refuse them.
    `solutions` names modules to publish, and `extended` has each assignment's last extension.
    """
    if not course.has_solutions:
        raise InputError("This is a student's copy. Release from the instructor's repository.")
    if has_another_engine(course):
        raise InputError(
            "This course has its own copy of the engine in autograder/, and a different one is "
            "running, so students would not get the engine that marks them. Run `autograder "
            "upgrade` to bring the course to this version, or install the course's own copy."
        )
    current, last = _last_release(course, folder)
    modules = _modules(course, [*course.settings.released, *last.modules], only)
    files = student_files(course, modules)
    if notebooks or "notebooks/README.md" in last.digests:
        files |= blank_notebooks(course, modules)
    # A published solution stays as it is, until it is named again.
    kept_paths = (PUBLISHED.format(module=module) for module in last.published)
    files |= {name: current[name] for name in kept_paths if name in current}
    named = [_module(course, target) for target in solutions]
    files |= published_files(course, named, modules, extended or {})
    published = [module for module in modules if module in (*last.published, *named)]

    # Students edit these, so any change to them could conflict with their work.
    work = {name for name in current if name.partition("/")[0] in WORK_FOLDERS}
    work -= {name for name in work if name.startswith(f"notebooks/{DATA}")}
    digests = {name: _digest(content) for name, content in files.items()}
    outdated = {name for name in files if digests[name] != last.digests.get(name)}
    stale = set() if update_stubs else outdated & work
    digests |= {name: last.digests[name] for name in stale & last.digests.keys()}
    written = {name: files[name] for name in files if name in outdated or name not in current}
    written = {name: content for name, content in written.items() if name not in stale}
    removed = (last.digests.keys() & current.keys()) - files.keys() - work
    manifest = ReleaseManifest(FORMAT, modules, dict(sorted(digests.items())), published)
    written[MANIFEST] = stored.to_json(manifest)
    written = {name: new for name, new in written.items() if new != current.get(name)}

    kept = {name: content for name, content in current.items() if name not in removed}
    refuse_traces(course, kept | written, published)
    seed = new_seed() if course.settings.seed is None else course.settings.seed
    if check:  # with the seed that will draw the hidden cases, even if this release sets it
        check(Course(course.root, replace(course.settings, seed=seed)), modules, files)
    if written:
        added = [module for module in modules if module not in last.modules]
        message = f"Release {', '.join(added)}" if added else "Update the course"
        message = f"Publish the solutions of {', '.join(named)}" if named and not added else message
        git.commit(folder, message, written, removed)
    return ReleaseReport(
        modules=modules,
        first=not current,
        committed=bool(written),
        settings_changed=record_release(course, modules, seed),
        stale_stubs=[name for name in sorted(stale) if _differs(files[name], current[name])],
        replaced=[
            name
            for name in sorted({*written, *removed} - {MANIFEST})
            if name in current and _digest(current[name]) != last.digests.get(name)
        ],
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _differs(ours: bytes, theirs: bytes) -> bool:
    return without_packed_files(ours) != without_packed_files(theirs)


def _last_release(course: Course, folder: Path) -> tuple[Files, ReleaseManifest]:
    for name in FOLDERS:
        if folder.resolve().is_relative_to(course.root / name):
            raise InputError(f"{folder} is in the course's {name}/. Name a folder outside it.")
    if git.is_unused(folder):
        return {}, ReleaseManifest(FORMAT, [], {})
    current = git.committed(folder) if git.has_history(folder) else {}
    if MANIFEST not in current:
        raise InputError(
            f"{folder} is not empty and is not a release, so it was left alone. "
            "Name a new folder, or a git clone of your student repository."
        )
    last = stored.from_json(current[MANIFEST], ReleaseManifest, FORMAT, folder / MANIFEST)
    if git.git(folder, "status", "--porcelain", "--untracked-files=no"):
        raise InputError(f"{folder} has uncommitted changes. Commit or undo them first.")
    return current, last


def _modules(course: Course, earlier: Collection[str], only: Sequence[str]) -> list[str]:
    if lost := sorted(set(earlier) - course.modules.keys()):
        raise InputError(
            f"Students have {', '.join(lost)}, which this course lacks, and a release removes no "
            "module. Restore it, or check that this is the right course for the folder."
        )
    chosen = {*earlier, *(_module(course, target) for target in only)}
    if not course.modules:
        raise InputError("This course has no modules yet.")
    return [module for module in course.modules if module in chosen or not chosen]


def _module(course: Course, target: str) -> str:
    module = course.select([target])[0].module
    if target.removesuffix(".py").rpartition("/")[2] != module:
        raise InputError(f"{target} is an exercise; a release takes its module, {module}.")
    return module
