"""The class report, a full page for each student, and feedback that is safe to hand out."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from autograder.classroom.gradebook import folder
from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.hand_ins.times import show_time
from autograder.classroom.marks.sheet import Mark, MarkerComment, Sheet, count, number
from autograder.classroom.reports.excerpts import excerpt_at, excerpts
from autograder.course.key import digest, tools
from autograder.course.modules import BY_HAND
from autograder.progress import track
from autograder.result import ExerciseResult

if TYPE_CHECKING:
    from jinja2 import Environment

_TEMPLATES = Path(__file__).with_name("templates")
_BINS = 10
# `quoted`, a call such as f(x), a name with an underscore or a dot, or a lone letter.
_CODE = (
    r"`[^`\n]+`|\b[A-Za-z_][\w.]*\([^()\n]*\)|\b[A-Za-z]\w*_\w+|\b(?:np|math|rng|ax)\.\w+"
    r"|(?<![\w'’.-])(?![aAI]\b)[A-Za-z]\d?(?![\w'’-]|\.\w)"
)


def write_pages(
    sheet: Sheet, book: Gradebook, out: Path, checks: list[str], has_totals: bool
) -> None:
    wanted = {page_name(mark.entry.id): mark for mark in sheet.marks}
    shared = stamp_of(sheet, None)
    for name in ("students", "feedback"):
        folder.make_subfolder(out / name)
        folder.remove_other_pages(out / name, set(wanted))
    for file, mark in track(wanted.items(), "Writing the pages"):
        page = partial(render_student, "student.html", sheet, mark, book)
        _write(out / "students" / file, [shared, mark], partial(page, full=True))
        _write(out / "feedback" / file, [shared, mark], page)
    _write(
        out / "index.html", [shared, sheet, has_totals], partial(_index, sheet, checks, has_totals)
    )


def page_name(id: str) -> str:
    return f"{folder.safe_name(id)}.html"


def stamp_of(sheet: Sheet, shown: object) -> str:
    """Return a digest of something shown, with the heading and design that it is shown under."""
    heading = sheet.course, sheet.title, sheet.points, sheet.questions, sheet.arguments
    return digest(
        [tools(), [path.read_bytes() for path in sorted(_TEMPLATES.iterdir())], heading, shown]
    )


def _write(path: Path, contents: object, page: Callable[[], str]) -> None:
    """Write a page, unless the digest in its first line shows that nothing has changed."""
    stamp = f"{folder.STAMP}{digest([contents])} -->\n"
    if folder.first_line(path) != stamp:
        folder.write_file(path, stamp + page())


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    import jinja2

    # Compiling the templates takes longer than filling them in for 50 students, so they are kept
    # with Python's own compiled files, for as long as this file stays the same.
    compiled, pattern = _TEMPLATES.with_name("__pycache__"), f"%s.{os.stat(__file__).st_mtime_ns}"
    kept = jinja2.FileSystemBytecodeCache(str(compiled), pattern)
    environment = jinja2.Environment(
        bytecode_cache=kept if os.access(compiled, os.W_OK) else None,
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=lambda name: name != "feedback.txt",
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "page": page_name, "time": show_time}
    environment.filters |= {"counted": count, "code_spans": _code_spans}
    environment.filters |= {"line_numbers": _line_numbers, "markdown": _markdown}
    environment.globals["markdown_style"] = _markdown_style
    return environment


@lru_cache(1000)
def _markdown(text: str) -> str:
    from autograder import markup

    return markup.markdown(text)


def _markdown_style() -> str:
    from autograder import markup

    return markup.style()


def _line_numbers(text: str) -> str:
    return "\n".join(map(str, range(1, text.count("\n") + 2)))


def _code_spans(text: str, arguments: Sequence[str]) -> list[str]:
    """Split advice into prose and code by turns, so that the name of an argument stands out."""
    names = "".join(rf"|\b{re.escape(name)}\b" for name in arguments if len(name) > 1)
    return [piece.strip("`") for piece in re.split(f"({_CODE}{names})", text)]


def feedback_page(sheet: Sheet, mark: Mark, book: Gradebook) -> bytes:
    """Return the page that a student is given, as a file."""
    page = render_student("student.html", sheet, mark, book)
    return f"<!doctype html>\n{page}".encode(errors="backslashreplace")


def render_student(
    template: str, sheet: Sheet, mark: Mark, book: Gradebook, full: bool = False
) -> str:
    """Render one student's marks. Only a `full` page has what the instructor alone may see."""
    result = book.result_of(mark.entry)
    files = book.work(mark.entry.work) if mark.entry.work and (result or full) else {}
    if result and not full:
        result = result.for_student()
    notes = mark.notes if full else [mark.reason] if mark.reason else []
    # This page has the questions' marks, and needs no note of them.
    shown = {BY_HAND.format(question.id, question.points) for question in sheet.questions}
    notes = [*notes, *(note for note in (result.notes if result else ()) if note not in shown)]
    comments: dict[str, list[tuple[MarkerComment, object]]] = defaultdict(list)
    for comment in mark.by_hand.comments:
        file, line = comment.file or "", comment.line
        code = excerpt_at(file, files[file], line) if line and file in files else None
        comments[comment.about if result and comment.about in sheet.all_points else ""].append(
            (comment, code)
        )
    results = result.exercises if result else ()
    scores = mark.scores or [max(e.score, mark.by_hand.raised.get(e.id, 0)) for e in results]
    passed = [e.id for e in results if e.status == "passed"]
    modules = defaultdict(list)
    for e, score in zip(results, scores):
        exercise = SimpleNamespace(result=e, score=score, excerpts=excerpts(e, files, passed))
        modules[e.module].append(exercise)
    return render(
        template,
        sheet=sheet,
        mark=mark,
        full=full,
        notes=list(dict.fromkeys(notes)),
        modules=list(modules.items()),
        to_fix=_to_fix(results, scores),
        comments=comments,
        files={name: text.rstrip("\n") for name, text in files.items() if full and text.strip()},
    )


def _to_fix(
    results: Sequence[ExerciseResult], scores: Sequence[float]
) -> list[tuple[ExerciseResult, float]]:
    """Return the exercises that lost points: first those that others rest on, then the dearest."""
    needed = {id for e in results for id in e.put_right}
    lost = [(e, e.max_score - score) for e, score in zip(results, scores) if score < e.max_score]
    return sorted(lost, key=lambda x: (x[0].status == "not_started", x[0].id not in needed, -x[1]))


def _index(sheet: Sheet, checks: list[str], has_totals: bool) -> str:
    scores, points = sheet.scores(), sheet.all_points
    bins = [0] * _BINS
    for score in scores:
        bins[min(_BINS - 1, int(round(_BINS * score / (sheet.max_score or 1), 6)))] += 1
    graded = [mark.scores for mark in sheet.marks if mark.scores]
    means: list[float | None] = [sum(column) / len(graded) for column in zip(*graded)]
    for question in sheet.questions if graded else ():
        by_hand = (mark.by_hand.scores.get(question.id) for mark in sheet.marks)
        given = [score for score in by_hand if score is not None]
        means.append(sum(given) / len(given) if given else None)
    averages = [_percent(mean, most) for mean, most in zip(means, points.values())]
    marked = [(id, percent) for id, percent in zip(points, averages) if percent >= 0]
    of_class: dict[tuple[str, str], list[Mark]] = {("class", note): [] for note in sheet.notes}
    return render(
        "index.html",
        sheet=sheet,
        scores=scores,
        median=median(scores) if scores else None,
        bins=bins,
        hardest=sorted(marked, key=itemgetter(1))[:5],
        average=_strip(averages),
        attention=of_class | sheet.to_look_at(),
        checks=checks,
        has_totals=has_totals,
        modules=[
            (module, [id.partition(".")[2] for id in ids])
            for module, ids in groupby(points, lambda id: id.partition(".")[0])
        ],
        rows=_rows(sheet),
    )


def _rows(sheet: Sheet) -> Iterator[tuple[Mark, dict[str, Any]]]:
    for mark in sheet.marks:
        cells: list[tuple[float | None, float, bool]]
        cells = list(zip(mark.scores, sheet.points.values(), mark.begun))
        if cells:
            cells += [(mark.by_hand.scores.get(q.id), q.points, True) for q in sheet.questions]
        yield mark, _strip([_percent(*cell) for cell in cells])


def _percent(score: float | None, points: float, begun: bool = True) -> int:
    """Return a score in percent: -2 if unmarked, -1 if not started, and 100 only for full marks."""
    if score is None:
        return -2
    if not begun and not score:
        return -1
    return 100 if score >= points else min(99, round(100 * score / points))


def _strip(percents: list[int]) -> dict[str, Any]:
    """Return a row of the heat map as one gradient, since cells would be 100,000 elements."""
    stops, end = [], 0
    for shade, run in groupby(percents, lambda p: "n" if p < 0 else str(-(-p // 34) + p // 100)):
        end += len(list(run))
        stops.append(f"var(--s{shade}) 0 {100 * end / len(percents):.3f}%")
    return {"stops": ",".join(stops), "values": ",".join(map(str, percents))}
