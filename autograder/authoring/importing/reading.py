"""What the readers of nbgrader's and Otter's source notebooks have in common."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.course.files import Files, list_names
from autograder.course.modules import Question
from autograder.errors import InputError
from autograder.intake.plan import GivenCell
from autograder.text import decode

# A notebook, or one of its cells, as JSON has it.
Json = dict[str, Any]


@dataclass
class ParsedNotebook:
    """A source notebook, taken apart."""

    # Each cell of the plan, with its hidden steps; and the cell that students get, if any.
    cells: list[tuple[GivenCell, Json | None]] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    # By their names beside the notebook: the files that students get, those that only grading
    # has, those that students write, and the tool's own settings.
    public: dict[str, Path] = field(default_factory=dict)
    private: dict[str, Path] = field(default_factory=dict)
    own: dict[str, Path] = field(default_factory=dict)
    settings: Files = field(default_factory=dict)
    prelude: str = ""
    all_or_nothing: list[str] = field(default_factory=list)
    # For one cell. This is nbgrader's default.
    seconds: float = 30
    remarks: list[str] = field(default_factory=list)

    def add(self, cell: Json, text: str, **fields: Any) -> None:
        """Add a cell that students get with this text, and with nothing that running it left."""
        is_code = cell["cell_type"] == "code"
        attached = {n: a for n, a in cell.get("attachments", {}).items() if n.split()[0] in text}
        made: Json = {key: cell[key] for key in ("cell_type", "id", "metadata") if key in cell}
        made["source"] = text.splitlines(keepends=True)
        if is_code:
            made |= {"execution_count": None, "outputs": []}
        elif attached:
            made["attachments"] = attached
        solution = cell["source"] if is_code and cell["source"] != text else None
        given = GivenCell(text, is_code, id=cell.get("id", ""), **{"solution": solution, **fields})
        self.cells.append((given, made))

    def prompt(self) -> str:
        """Return the text that stands last above the present place."""
        prose = (c.text for c, _ in self.cells[::-1] if not c.is_code and c.role != "answer")
        return next(filter(None, map(str.strip, prose)), "Mark this answer.")


def read_notebook(path: Path) -> Json:
    """Read a notebook, with each cell's source as one string."""
    try:
        notebook: Json = json.loads(decode(path.read_bytes()))
        for cell in notebook["cells"]:
            cell["source"] = re.sub(r"\r\n?", "\n", "".join(cell["source"]))
            cell["cell_type"] = str(cell["cell_type"])
            cell["metadata"] = {**cell.get("metadata", {})}
            if not isinstance(cell["metadata"].get("nbgrader") or {}, dict):
                raise TypeError
        notebook["metadata"] = {**notebook.get("metadata", {})}
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} cannot be read as a notebook. Save it from Jupyter.") from None
    return notebook


def replace_regions(text: str, begin: str, end: str, stub: str = "") -> str:
    """Replace the lines from each match of `begin` to one of `end` with an indented stub."""
    kept, inside = [], False
    for line in text.split("\n"):
        if re.search(begin, line):
            if inside:
                raise ValueError(f"{line.strip()!r} is inside another such region")
            inside = True
            kept += [line[: -len(line.lstrip())] + part for part in stub.split("\n") if stub]
        elif re.search(end, line):
            inside = False
        elif not inside:
            kept.append(line)
    if inside:
        raise ValueError(f"a region is never ended, in the cell that starts {text[:60]!r}")
    return "\n".join(kept)


def files_beside(notebook: Path) -> dict[str, Path]:
    return {name: notebook.parent / name for name in list_names(notebook.parent, ".")}


def is_named(name: str, text: str) -> bool:
    """Whether a text has the name of a file, or of the Python module that it is."""
    return bool(re.search(rf"(?<![\w-]){re.escape(name.removesuffix('.py'))}(?![\w-])", text))


def named_files(notebook: Path, text: str) -> dict[str, Path]:
    """Return the files and folders beside a notebook that its text names, or that those name."""
    found: dict[str, Path] = {}
    entries = {path.name for path in notebook.parent.iterdir()} - {notebook.name}
    while named := {entry for entry in entries if entry[0] != "." and _is_used(entry, text)}:
        entries -= named
        for name in (name for entry in named for name in list_names(notebook.parent, entry)):
            found[name] = path = notebook.parent / name
            text += decode(path.read_bytes()) if name.endswith(".py") else ""
    return found


def _is_used(entry: str, text: str) -> bool:
    """Whether a text uses a file or folder. A bare word counts only in a path or an import."""
    word = re.escape(entry.removesuffix(".py"))
    as_code = rf"""(?:from|import) +(?:\w+ *, *)*{word}\b|["'(/]{word}["'/]"""
    return bool(re.search(as_code, text)) or ("." in entry and entry in text)
