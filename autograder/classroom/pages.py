"""The class report, a full page for each student, and feedback that is safe to hand out."""

import hashlib
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from autograder.classroom.folder import write_file
from autograder.classroom.gradebook import Gradebook
from autograder.classroom.sheet import Mark, Sheet, median, number
from autograder.result import Result

if TYPE_CHECKING:
    from jinja2 import Environment

_TEMPLATES = Path(__file__).with_name("templates")
# A page starts with a digest of all that it shows, so an unchanged one is not made again.
_STAMP = "<!doctype html><!-- autograder page "
_BINS = 10


def write_pages(sheet: Sheet, book: Gradebook, folder: Path) -> list[Path]:
    design = [path.read_bytes() for path in [Path(__file__), *sorted(_TEMPLATES.iterdir())]]
    shared = _digest([design, sheet.course, sheet.title, sheet.points])
    for name, full in (("students", True), ("feedback", False)):
        pages = folder / name
        pages.mkdir(mode=0o700, exist_ok=True)
        wanted = {page_name(mark.entry.id): mark for mark in sheet.marks}
        for path in pages.glob("*.html"):
            if path.name not in wanted and _first_line(path).startswith(_STAMP):
                path.unlink()  # or it could be handed out with a mark that no longer holds
        for file, mark in wanted.items():
            _write(pages / file, [shared, mark], partial(_student, sheet, mark, book, full))
    _write(folder / "index.html", [shared, sheet], partial(_index, sheet))
    return [folder / "index.html", folder / "feedback"]


def page_name(id: str) -> str:
    """A file name that is safe on any system, and differs for each id."""
    safe = re.sub(r"[^\w.@-]|^[.-]", "_", id, flags=re.ASCII)[:80]
    return f"{safe}.html" if safe == id else f"{safe}~{_digest(id)[:10]}.html"


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()


def _first_line(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return stream.readline(200).decode("latin-1")
    except FileNotFoundError:
        return ""


def _write(path: Path, contents: object, render: Callable[[], str]) -> None:
    stamp = f"{_STAMP}{_digest(contents)} -->\n"
    if _first_line(path) != stamp:
        write_file(path, stamp + render())


@cache
def _environment() -> "Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "page": page_name, "time": _time}
    environment.filters["line_numbers"] = _line_numbers
    return environment


def _line_numbers(text: str) -> str:
    return "\n".join(map(str, range(1, text.count("\n") + 2)))


def _time(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M}{f':{time:%S}' if time.second else ''} {time:%Z}"


def _student(sheet: Sheet, mark: Mark, book: Gradebook, full: bool) -> str:
    outcome = book.result(mark.entry.result) if mark.entry.result else None
    result = outcome if isinstance(outcome, Result) else None
    files = book.work(mark.entry.work) if full and mark.entry.work else {}
    if result and not full:
        result = result.for_student()
    # Other notes are the instructor's, and may name another student.
    own_fault = mark.status in ("missing", "unreadable", "incomplete")
    notes = mark.notes if full else mark.notes[:1] if own_fault else []
    exercises = zip(result.exercises if result else (), mark.scores)
    return (
        _environment()
        .get_template("student.html")
        .render(
            sheet=sheet,
            mark=mark,
            full=full,
            notes=[*notes, *(result.notes if result else ())],
            modules=[(m, list(group)) for m, group in groupby(exercises, lambda e: e[0].module)],
            files={name: text.rstrip("\n") for name, text in files.items() if text.strip()},
        )
    )


def _index(sheet: Sheet) -> str:
    scores, points = sheet.scores(), list(sheet.points.values())
    bins = [0] * _BINS
    for score in scores:
        bins[min(_BINS - 1, int(round(_BINS * score / sheet.max_score, 6)))] += 1
    graded = [mark.scores for mark in sheet.marks if mark.scores]
    averages = [sum(column) / len(graded) / most for column, most in zip(zip(*graded), points)]
    attention: dict[tuple[str, str], list[Mark]] = {("unused", n): [] for n in sheet.notes}
    for mark in sorted(sheet.marks, key=lambda mark: mark.status == "graded"):
        for note in mark.notes:
            attention.setdefault((mark.status, note), []).append(mark)
    return (
        _environment()
        .get_template("index.html")
        .render(
            sheet=sheet,
            scores=scores,
            median=median(scores) if scores else None,
            bins=bins,
            hardest=sorted(zip(sheet.points, averages), key=lambda pair: pair[1])[:5],
            average=_strip([round(100 * share) for share in averages]),
            attention=attention,
            modules=[
                (module, [id.partition(".")[2] for id in ids])
                for module, ids in groupby(sheet.points, lambda id: id.partition(".")[0])
            ],
            rows=_rows(sheet),
        )
    )


def _rows(sheet: Sheet) -> Iterator[tuple[Mark, dict[str, Any]]]:
    for mark in sheet.marks:
        cells = zip(mark.scores, sheet.points.values(), mark.begun)
        yield mark, _strip([_percent(*cell) for cell in cells])


def _percent(score: float, points: float, begun: bool) -> int:
    """-1 is not started, and only full marks are 100."""
    if not begun and not score:
        return -1
    return 100 if score >= points else min(99, round(100 * score / points))


def _strip(percents: list[int]) -> dict[str, Any]:
    """A row of the heat map is one gradient: a cell apiece would be 100,000 elements."""
    stops, end = [], 0
    for shade, run in groupby(percents, lambda p: "n" if p < 0 else str(-(-p // 34) + p // 100)):
        end += len(list(run))
        stops.append(f"var(--s{shade}) 0 {100 * end / len(percents):.3f}%")
    return {"stops": ",".join(stops), "values": ",".join(map(str, percents))}
