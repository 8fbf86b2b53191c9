"""`site`: writing the site's folder. By default, it is made from a release's files alone."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

import jinja2

from autograder import markup
from autograder.authoring.contents import student_engine, student_files, zipped
from autograder.authoring.installation import ENGINE
from autograder.authoring.publishing import published_files
from autograder.authoring.scan import refuse_traces
from autograder.course import Course, store
from autograder.course.files import (
    FOLDERS,
    Files,
    graded_files,
    module_of,
    read_files,
    write_files,
)
from autograder.course.key import digest
from autograder.errors import InputError
from autograder.progress import progress
from autograder.site import pages
from autograder.site.browser.processes import SLOWNESS
from autograder.site.tools import WEB, SiteTools
from autograder.site.trial import local_only

# All that we write is index.html and this folder, which a later build replaces whole.
STATIC = "site-files"
# The lessons and the engine are packed by themselves.
_APART = ("docs/", "autograder/", ".")
_PROOF = ("tests/mistakes/", "tests/alternatives/", "tests/mutants/")


def build(
    course: Course,
    folder: Path,
    with_solutions: bool,
    extended: Mapping[str, datetime] | None = None,
) -> dict[str, str]:
    """Write the site of the released modules. Return why any exercise needs a local copy."""
    _require_room(course, folder)
    names = list(dict.fromkeys(exercise.module for exercise in course.select()))
    modules = [course.modules[name] for name in names]
    with progress("Packing the course, the engine and the page"):
        files = course_files(course, names, with_solutions, extended)
        tools = SiteTools()
        files["engine.zip"] = _compiled_engine(course, tools)
        files |= tools.bundles()
    files["style.css"] += markup.style().encode()
    with tempfile.TemporaryDirectory() as draft:
        write_files(Path(draft), files)
        local = local_only(course, modules, tools, Path(draft))

    # Each folder is named by its contents, so that no browser mixes two versions.
    site, python = f"{STATIC}/{digest([files])[:12]}/", f"{STATIC}/python-{tools.key}/"
    limits = [course.limits(name) for name in names]
    settings = {
        "site": site,
        "python": python,
        "memory_mb": max(limit.memory_mb for limit in limits),
        # The seconds after which the page ends a Python that has not stopped the code itself.
        "patience": course.settings.limits.cpu_seconds * SLOWNESS + 5,
    }
    data = pages.syllabus(course, modules, local) | {"engine": settings, "open": with_solutions}
    template = jinja2.Template((WEB / "index.html").read_text(encoding="utf-8"), autoescape=True)
    if (folder / STATIC).exists():
        shutil.rmtree(folder / STATIC)
    write_files(folder / site, files)
    shutil.copytree(tools.folder / "python", folder / python)
    write_files(folder, {"index.html": template.render(course=data, site=site).encode()})
    return local


def course_files(
    course: Course,
    names: Sequence[str],
    with_solutions: bool,
    extended: Mapping[str, datetime] | None = None,
) -> Files:
    """Return all that a site holds of the course. It is refused if a release would be.

    `extended` has each assignment's last extension, until which its solutions are refused.
    """
    if not names:
        raise InputError("This course has no exercises yet.")
    release = student_files(course, names)
    refuse_traces(course, release)
    public = {name: content for name, content in release.items() if not name.startswith(_APART)}
    files = {"public.zip": zipped(public), "stubs.json": pages.stubs(release, names)}
    if with_solutions:
        published_files(course, names, names, extended or {})  # which may refuse
        others = course.modules.keys() - names
        private = {
            name: content
            for name, content in graded_files(course.root).items()
            if module_of(name) not in others and not name.startswith(_PROOF)
        }
        # The release's settings have no seed.
        files["hidden.zip"] = zipped(private | {"pyproject.toml": release["pyproject.toml"]})
    for name in names:
        files |= pages.module_files(course, course.modules[name], release, names, with_solutions)
    return files


def browser_engine() -> Files:
    """Return a student's copy of the engine, with the part that drives it in a browser."""
    ours = read_files(ENGINE, "site/__init__.py") | read_files(ENGINE, "site/browser")
    return student_engine() | {f"autograder/{name}": content for name, content in ours.items()}


def _compiled_engine(course: Course, tools: SiteTools) -> bytes:
    """Pack the engine for a browser. Compiling it takes seconds, so the result is stored."""
    sources, place = browser_engine(), course.state / "site" / "engine.zip"
    if (packed := store.load(place, key := digest([sources, tools.key]), bytes)) is None:
        store.save(place, key, packed := tools.compiled(sources))
    return packed


def _require_room(course: Course, folder: Path) -> None:
    if not course.has_solutions:
        raise InputError("This is a student's copy. Build the site in the instructor's repository.")
    for name in FOLDERS:
        if folder.resolve().is_relative_to(course.root / name):
            raise InputError(f"{folder} is in the course's {name}/. Name a folder outside it.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new folder.")
    if any(folder.glob("[!.]*")) and not (folder / STATIC).is_dir():
        raise InputError(f"{folder} is not empty and is not a site, so it was left alone.")
