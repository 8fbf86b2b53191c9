"""Finding, among the files handed in, the notebooks of a course's imported modules."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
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


class _Names(Struct):
    grade_id: str = ""
    tests: tuple[str, ...] = ()


class _Metadata(Struct):
    nbgrader: _Names = msgspec.field(default_factory=_Names)
    otter: _Names = msgspec.field(default_factory=_Names)


def find_imported(
    files: list[File], course: Course, graded: Collection[str]
) -> tuple[dict[str, list[CodeFile]], list[File]]:
    """Return each such module's notebooks, and the other files."""
    sources = {n: PurePosixPath(m.notebook) for n, m in course.modules.items() if m.notebook}
    plans = {name: read_plan(course, name) for name in sources}
    alike: dict[str, list[CodeFile]] = defaultdict(list)
    named: dict[str, list[CodeFile]] = defaultdict(list)
    damaged: dict[str, Unreadable] = {}
    others, strangers = [], []
    for file in files:
        names = [n for n in sources if module_name(file.path, [n, sources[n].stem])]
        others.append(file)
        if not (sources and is_notebook(file.path) or names and file.path.suffix.lower() == ".py"):
            continue
        try:
            code = _read(file)
        except Unreadable as error:
            damaged |= dict.fromkeys(names, error)
            continue
        scores = {name: likeness(code.source.notebook, plans[name]) for name in sources}
        names = names if max(scores.values()) < _ALIKE else list(sources)
        if names:
            best = max(names, key=lambda n: (scores[n], file.path.match(str(sources[n]))))
            found = alike if scores[best] >= _ALIKE else named
            found[best].append(replace(code, source=place(code.source, plans[best])))
            others.pop()
        elif any(cell.is_code and cell.text.strip() for cell in code.source.notebook):
            strangers += [] if modules_in(code.source, course, None) else [file]
    for name, codes in named.items():
        if not any(code.source.begun for code in alike[name]):
            alike[name] += codes
    for name, reason in damaged.items():
        if name in (graded or sources) and not any(c.source.begun for c in alike.get(name, [])):
            raise reason
    for name in sources.keys() & {*(graded or course.settings.released or sources)} - alike.keys():
        for file in (file for file in strangers if file.path.name not in given_files(course)):
            raise Unreadable(
                f"{file.label} may be the work on {name}, but is not like its notebook. "
                f"If it is, name it {sources[name].name}."
            )
    return alike, others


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
