"""`import`: finding source notebooks, and adding each to a course as a module."""

import keyword
import math
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from autograder.authoring.importing import nbgrader, otter
from autograder.authoring.importing.generated import read_source, refresh
from autograder.authoring.importing.reading import ParsedNotebook, named_files, read_notebook
from autograder.authoring.project import new_seed
from autograder.authoring.scaffold import check_module_name
from autograder.course import Course, Limits, files
from autograder.course.modules import LAST
from autograder.course.settings import FORMAT, read_settings
from autograder.errors import InputError
from autograder.source.imports import LIBRARIES, PACKAGES

GIVEN_UP = (
    "An imported module has `beside = true`: its tests run with the student's code, and give the "
    "marks of the notebook's own tool. That gives up marks that cannot be forged, advice, and "
    "slips charged once. See docs/moving.md."
)
# Where nbgrader and Otter put what they make.
_MADE = {"release", "submitted", "autograded", "feedback", "dist", "student", "autograder"}


@dataclass
class SourceNotebook:
    name: str
    path: Path
    reading: ParsedNotebook

    def copies(self, folder: str) -> files.Files:
        """Return the notebook and the files that go with it, by their places in the course."""
        found = {self.path.name: self.path} | self.reading.public | self.reading.private
        contents = {name: path.read_bytes() for name, path in (found | self.reading.own).items()}
        return {f"solutions/{folder}/{n}": c for n, c in (contents | self.reading.settings).items()}


def course_folder(named: Path | None) -> Path:
    """Return the folder that is named, or else the nearest course, or else the working folder."""
    here = Path.cwd()
    return named.resolve() if named else next(filter(read_settings, [here, *here.parents]), here)


def import_notebooks(root: Path, path: Path, name: str | None = None) -> list[SourceNotebook]:
    """Add a module for each source notebook at `path`. Nothing is written if one is refused.

    The folder `root` is made a course, if it is not one yet.
    """
    if (root / ".release.json").exists():
        raise InputError("This is a student's copy. Import into the instructor's repository.")
    imports = _find(path.resolve(), name, root)
    modules = Course.find(root).modules.values() if read_settings(root) else ()
    order = int(max((module.order for module in modules if module.order < LAST), default=0))
    written: files.Files = {}
    for number, found in enumerate(imports, order + 1):
        check_module_name(found.name)
        for kind in (files.SETTINGS, files.SOLUTION):
            taken = kind.format(module=found.name)
            if taken in written or (root / taken).exists():
                raise InputError(
                    f"{taken} already exists. If you have imported this notebook before, run "
                    f"`autograder verify {found.name} --fix`. If not, choose a name with --name."
                )
        folder = _folder(root, found, written)
        written |= found.copies(folder)
        if any(copy.count("/") > files.MAX_FOLDER_DEPTH for copy in written):
            raise InputError(
                f"In the course, the folders beside {found.path} would be nested past the limit "
                f"of {files.MAX_FOLDER_DEPTH} deep. Move them elsewhere."
            )
        written[files.SETTINGS.format(module=found.name)] = _settings(found, folder, number)
    before = set(files.course_names(root))
    files.write_files(root, written | _project(root))
    try:
        course = Course.find(root)
        for found in imports:
            refresh(course, found.name, fix=True)
    except InputError:
        for new in set(files.course_names(root)) - before:
            (root / new).unlink()
        raise
    return imports


def _find(path: Path, name: str | None, root: Path) -> list[SourceNotebook]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    notebooks = [path]
    if path.is_dir():
        source = path / nbgrader.read_config(path)[1]["CourseDirectory.source_directory"]
        top = source if source.is_dir() else path
        skipped = _MADE | (files.FOLDERS if top == root else set())
        names = [name for name in files.list_names(top, ".") if name.endswith(".ipynb")]
        notebooks = [top / name for name in names if skipped.isdisjoint(name.split("/")[:-1])]
    notebooks = [notebook for notebook in notebooks if _is_source(notebook)]
    if not notebooks:
        raise InputError(
            f"{path} has no source notebook. One for nbgrader has graded cells, and one for Otter "
            "has raw cells that say # BEGIN QUESTION."
        )
    if name and notebooks[1:]:
        raise InputError("--name is for one module. Import these notebooks one at a time.")
    is_course = len({notebook.parent for notebook in notebooks}) > 1
    imports: list[SourceNotebook] = []
    for notebook in notebooks:
        stem = f"{notebook.parent.name}_{notebook.stem}" if is_course else notebook.stem
        module = name or _as_name(stem, len(imports) + 1)
        reading = read_source(notebook, module)
        # A lone notebook may lie among anything, and so may one in the course's own folder.
        is_lone = path.is_file() and notebook.parent.parent.name != "source"
        is_among_others = is_lone or root.is_relative_to(notebook.parent)
        if is_among_others and nbgrader.CONFIG in reading.settings:
            text = "\n".join(cell["source"] for cell in read_notebook(notebook)["cells"])
            named = named_files(notebook, text)
            reading.public = {n: file for n, file in reading.public.items() if n in named}
        imports.append(SourceNotebook(module, notebook, reading))
    return imports


def _is_source(path: Path) -> bool:
    notebook = read_notebook(path)
    return otter.is_otter(notebook) or nbgrader.is_nbgrader(notebook)


def _as_name(stem: str, number: int) -> str:
    letters = unicodedata.normalize("NFKD", stem.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    name = re.sub(r"[^a-z0-9]+", "_", plain).strip("_")[:36] or str(number)
    is_taken = name in {*LIBRARIES, *PACKAGES} or keyword.iskeyword(name)
    return f"nb_{name}" if is_taken or re.match(r"\d|test", name) else name


def _folder(root: Path, found: SourceNotebook, written: files.Files) -> str:
    """Choose its folder in solutions/: the assignment's name, unless other files have that."""
    for folder in (found.path.parent.name.lstrip("."), found.name):
        copies = found.copies(folder)
        there = files.read_files(root, f"solutions/{folder}") | written
        if folder and all(there.get(name, copies[name]) == copies[name] for name in copies):
            return folder
    raise InputError(f"solutions/{folder} holds other files. Choose another name with --name.")


def _settings(found: SourceNotebook, folder: str, order: int) -> bytes:
    prose = "\n".join(given.text for given, _ in found.reading.cells if not given.is_code)
    heading = re.search(r"(?m)^#+ +(\w.{0,80})$", prose)
    size = sum(map(len, found.copies(folder).values())) / 2**20
    limits = {
        "cpu_seconds": found.reading.seconds,
        "wall_seconds": max(Limits().wall_seconds, 10 * found.reading.seconds),
        "scratch_mb": math.ceil(size) + 4 * Limits().scratch_mb,
    }
    table = {"title": heading[1].strip() if heading else found.path.stem, "order": order}
    table |= {"beside": True, "notebook": f"{folder}/{found.path.name}", "limits": limits}
    return tomlkit.dumps(table).encode()


def _project(root: Path) -> files.Files:
    """Return a pyproject.toml that makes the folder a course, unless it is one."""
    if read_settings(root):
        return {}
    text = files.read_files(root, "pyproject.toml").get("pyproject.toml", b"")
    table = f'[tool.autograder]\nformat = {FORMAT}\nseed = "{new_seed()}"\n'
    return {"pyproject.toml": (text + b"\n" if text else b"") + table.encode()}
