"""Writing a notebook's text as a lesson, with its pictures, and finding its questions' wording."""

import base64
import re
from pathlib import Path
from urllib.parse import unquote

from autograder.authoring.importing.source import Cell, without_regions
from autograder.course.files import LESSON, Files

_PICTURE = re.compile(r"""(!\[[^\]]*\]\(|<img\b[^>]*?\bsrc=["'])([^\s()"']+)""")


def public_text(cell: Cell) -> str:
    """What students saw of a cell. An answer cell shows them nothing."""
    if cell.kind in ("solution", "by hand", "test"):
        return ""
    return without_regions(cell.text, "SOLUTION", "MARK SCHEME", "HIDDEN TESTS").strip()


def write_lesson(module: str, title: str, cells: list[Cell], folder: Path) -> Files:
    files: Files = {}
    parts = []
    for number, cell in enumerate(cells, 1):

        def relink(link: re.Match[str], cell: Cell = cell, number: int = number) -> str:
            target = unquote(link[2])
            if attached := cell.attachments.get(target.removeprefix("attachment:")):
                content = base64.b64decode("".join(next(iter(attached.values()))))
                target = f"{number}-{target.removeprefix('attachment:')}"
            elif _is_inside(folder / target, folder):
                content = (folder / target).read_bytes()
            else:
                return link[0]
            name = f"pictures/{module}/" + re.sub(r"[^\w.]+", "-", target)
            files[f"docs/lessons/{name}"] = content
            return link[1] + name

        if text := public_text(cell):
            parts.append(f"```python\n{text}\n```" if cell.is_code else _PICTURE.sub(relink, text))
    heading = [] if parts and parts[0].startswith("# ") else [f"# {title}"]
    files[LESSON.format(module=module)] = "\n\n".join([*heading, *parts, ""])[:-1].encode()
    return files


def _is_inside(path: Path, folder: Path) -> bool:
    return (
        len(str(path)) < 250 and path.is_file() and path.resolve().is_relative_to(folder.resolve())
    )


def title_of(cells: list[Cell], module: str) -> str:
    texts = (public_text(cell) for cell in cells if not cell.is_code)
    headings = (found[1] for text in texts if (found := re.match(r"# +(.+)", text)))
    return next(headings, module.replace("_", " ").capitalize())


def prompt_for(cell: Cell, cells: list[Cell]) -> str:
    """A task's own text, or else the nearest text above an answer."""
    above = reversed(cells[: cells.index(cell) + 1])
    texts = (public_text(other) for other in above if not other.is_code)
    return re.sub(r"^---+\s*", "", next(filter(None, texts), "")) or cell.name
