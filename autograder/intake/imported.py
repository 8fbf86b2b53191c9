"""Finding, among the files handed in, the notebooks of a course's imported modules."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct

from autograder.course import Course
from autograder.errors import Unreadable
from autograder.intake.choice import module_name
from autograder.intake.codefile import CodeFile, read_code
from autograder.intake.files import File
from autograder.intake.notebook import is_notebook, modules_in, whole_cells
from autograder.intake.placing import likeness, place
from autograder.intake.plan import read_plan
from autograder.source.source import Cell

# A notebook is a module's, whatever its name, if it has this share of the module's cells.
_ALIKE = 0.5
_CHECK = re.compile(r"""(?m)^[ \t]*grader\.check\(\s*["']([^"'\n]+)""")


class _CellNames(Struct):
    grade_id: str = ""
    tests: tuple[str, ...] = ()


class _Metadata(Struct):
    nbgrader: _CellNames = msgspec.field(default_factory=_CellNames)
    otter: _CellNames = msgspec.field(default_factory=_CellNames)


@dataclass(frozen=True)
class _Candidate:
    code: CodeFile
    module: str
    likeness: float
    is_named: bool

    def gives_way_to(self, other: "_Candidate") -> bool:
        """Whether it is another assignment's notebook, with the same name or the same heading."""
        is_better = other.is_named if self.likeness >= _ALIKE else other.likeness >= _ALIKE
        is_doubtful = self.likeness < (other.likeness / 1.5 if self.is_named else other.likeness)
        return bool(other.code.source.begun) and is_better and is_doubtful


def find_imported(
    files: list[File], course: Course, graded: Collection[str]
) -> tuple[dict[str, list[CodeFile]], list[File]]:
    """Return each such module's notebooks, and the other files.

    Raises `Unreadable` if a module has no work, and a damaged or unknown notebook may be it.
    """
    sources = {n: PurePosixPath(m.notebook) for n, m in course.modules.items() if m.notebook}
    plans = {name: read_plan(course, name) for name in sources}
    candidates: list[_Candidate] = []
    damaged: dict[str, Unreadable] = {}
    strangers = []
    for file in files if sources else ():
        named = [n for n in sources if module_name(file.path, [n, sources[n].stem])]
        if not (is_notebook(file.path) or (named and file.path.suffix.lower() == ".py")):
            continue
        try:
            code = _read(file)
        except Unreadable as error:
            damaged |= dict.fromkeys(named, error)
            continue
        scores = {name: likeness(code.source.notebook, plans[name]) for name in sources}
        if names := named if max(scores.values()) < _ALIKE else list(sources):
            best = max(names, key=lambda n: (scores[n], file.path.match(str(sources[n]))))
            code = replace(code, source=place(code.source, plans[best]))
            candidates.append(_Candidate(code, best, scores[best], best in named))
        elif code.source.text.strip() and not modules_in(code.source, course, None):
            strangers.append(file)
    found = {}
    for name in sources:
        own = [c for c in candidates if c.module == name]
        if kept := [c.code for c in own if not any(map(c.gives_way_to, own))]:
            found[name] = kept
        if name not in (graded or course.settings.released or sources):
            continue
        if name in damaged and not any(code.source.begun for code in kept):
            raise damaged[name]
        unknown = (file for file in strangers if file.path.name not in given_files(course))
        if not kept and (stranger := next(unknown, None)):
            raise Unreadable(
                f"{stranger.label} may be the work on {name}, but is not like its notebook. "
                f"If it is, name it {sources[name].name}."
            )
    taken = {code.path for codes in found.values() for code in codes}
    return found, [file for file in files if file.path not in taken]


def given_files(course: Course) -> set[str]:
    """Return the names of the files that students were given beside their notebooks."""
    plans = [read_plan(course, name) for name, module in course.modules.items() if module.notebook]
    return {name.rpartition("/")[2] for plan in plans for name in plan.files}


def _read(file: File) -> CodeFile:
    data = file.read()
    code = read_code(File(file.path, lambda: data))
    cells: list[Cell] = []
    for kind, text, id, raw in whole_cells(data) if is_notebook(file.path) else ():
        names = [id, *(_CHECK.findall(text) if kind == "code" else [])]
        with suppress(msgspec.MsgspecError):
            metadata = msgspec.json.decode(raw, type=_Metadata)
            names += [metadata.nbgrader.grade_id, *metadata.otter.tests]
        cells.append(Cell(text, kind == "code", len(cells) + 1, tuple(filter(None, names))))
    source = msgspec.structs.replace(code.source, notebook=tuple(cells))
    return CodeFile(file.path, source)
