"""Writing marks into nbgrader's gradebook.db. People's own marks there are left alone."""

import os
import sysconfig
import warnings
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.classroom.marks.sheet import Mark, Sheet
from autograder.course import Course
from autograder.errors import GraderFault, InputError
from autograder.intake.plan import HANDED_IN
from autograder.progress import track

# The manual scores that we set, kept in nbgrader's own file, to tell them from a person's.
_OURS = "autograder_manual_score"
# The names of a notebook, and of its assignment.
Place = tuple[str, str]


def check_nbgrader(path: Path) -> None:
    if find_spec("nbgrader") is None:
        raise InputError("--nbgrader needs nbgrader: install this package's `nbgrader` extra.")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"--nbgrader names a course's gradebook.db, which {path} cannot be.")
    if path.exists():
        with path.open("rb") as file:
            if file.read(15) not in (b"", b"SQLite format 3"):
                raise InputError(f"--nbgrader names a course's gradebook.db, which {path} is not.")


def write_nbgrader(sheet: Sheet, course: Course, path: Path, once_marked: Collection[str]) -> None:
    """Write each module as a notebook: the one it was imported from, or else one of its own name.

    `nbgrader autograde` replaces automatic scores and late penalties, so each mark also goes in as
    a manual score, after its penalty. Those who were `once_marked` by us, and have no mark now,
    lose it there too.
    """
    from nbgrader.api import Gradebook, InvalidEntry
    from sqlalchemy.exc import SAWarning, SQLAlchemyError

    # nbgrader runs `alembic` to make a database, and this environment need not be activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if not path.exists():
        path.touch(mode=0o600)
    # By module: the name of each exercise's or question's cell, by its id.
    modules: dict[str, dict[str, str]] = defaultdict(dict)
    for id in sheet.points.keys() & course.exercises.keys():
        exercise = course.exercises[id]
        if not course.modules[exercise.module].notebook:
            modules[exercise.module][id] = exercise.cell
        elif exercise.name != HANDED_IN:
            modules[exercise.module][id] = exercise.name
    for question in sheet.questions:
        module, _, name = question.id.partition(".")
        modules[module][question.id] = name
    imported = {name for name, module in course.modules.items() if module.notebook}
    try:
        with (
            warnings.catch_warnings(action="ignore", category=SAWarning),  # about nbgrader's tables
            Gradebook(f"sqlite:///{path.resolve()}") as book,
        ):
            places = {module: _place(course, module) for module in modules}
            for module, cells in modules.items():
                book.update_or_create_assignment(places[module][1])
                source = book.update_or_create_notebook(*places[module])
                known = {cell.name: cell for cell in [*source.grade_cells, *source.task_cells]}
                for id, name in cells.items():
                    cell = known.get(name) or book.add_grade_cell(
                        name, *places[module], max_score=0, cell_type="code"
                    )
                    cell.max_score = sheet.all_points[id]
            for mark in track(sheet.marks, "Writing to nbgrader"):
                for module, cells in modules.items():
                    # An imported notebook's questions may be marked in nbgrader, later.
                    if mark.counts or (mark.status == "unmarked" and module in imported):
                        _write_module(book, sheet, mark, module, places[module], cells)
                    elif mark.entry.id in once_marked:
                        _clear_module(book, mark.entry.id, places[module], cells.values())
            book.db.commit()
    except (SQLAlchemyError, InvalidEntry) as error:
        raise GraderFault(f"Cannot write marks into {path}: {error}") from None


def _place(course: Course, module: str) -> Place:
    source = course.modules[module].notebook if module in course.modules else ""
    path = PurePosixPath(source or f"{module}/{module}.ipynb")
    return path.stem, path.parent.name


def _write_module(
    book: Any, sheet: Sheet, mark: Mark, module: str, place: Place, cells: dict[str, str]
) -> None:
    from nbgrader.api import Grade, SubmittedNotebook

    scores = dict(zip(sheet.points, mark.scores)) | mark.by_hand.scores
    kept = 1 - mark.late.share_lost
    # A whole mark has no cell of its own, so they all share it.
    if "" in mark.overrides or mark.adjustment or not mark.scores:
        share, kept = (mark.score or 0) / (sheet.max_score or 1), 1
        scores = {id: points * share for id, points in sheet.all_points.items()}
    book.update_or_create_student(mark.entry.id)
    submission = book.update_or_create_submission(place[1], mark.entry.id)
    if time := mark.late.module_times.get(module) or mark.late.module_times.get(""):
        submission.timestamp = time.astimezone(UTC).replace(tzinfo=None)
    # nbgrader does not add a notebook or a cell to a submission that is older than it.
    source = book.find_notebook(*place)
    notebook = next((n for n in submission.notebooks if n.notebook is source), None)
    if notebook is None:
        book.db.add(notebook := SubmittedNotebook(notebook=source, assignment=submission))
    grades = {grade.name: grade for grade in notebook.grades}
    by_a_person = 0.0
    for id, name in cells.items():
        if (grade := grades.get(name)) is None:
            cell = book.find_graded_cell(name, *place)
            book.db.add(grade := Grade(cell_id=cell.id, notebook=notebook))
        if id not in scores:
            _set_manual_score(book, grade, None)
            grade.auto_score, grade.needs_manual_grade = None, grade.manual_score is None
            continue
        grade.auto_score = scores[id]
        grade.needs_manual_grade = False
        if not _set_manual_score(book, grade, round(scores[id] * kept, 6)):
            by_a_person += grade.auto_score
    # With no deadline of ours, a penalty that nbgrader applied stays.
    if mark.late.due:
        notebook.late_submission_penalty = by_a_person * (1 - kept)


def _clear_module(book: Any, student: str, place: Place, cells: Collection[str]) -> None:
    from nbgrader.api import MissingEntry

    with suppress(MissingEntry):
        notebook = book.find_submission_notebook(*place, student)
        notebook.late_submission_penalty = None
        for grade in notebook.grades:
            if grade.name in cells:
                grade.auto_score, grade.needs_manual_grade = None, True
                _set_manual_score(book, grade, None)


def _set_manual_score(book: Any, grade: Any, score: float | None) -> bool:
    """Set it, unless a person has. Return whether it was set."""
    book.db.flush()  # a new grade has no id until then
    run = book.db.connection().exec_driver_sql
    run(f"CREATE TABLE IF NOT EXISTS {_OURS} (grade TEXT PRIMARY KEY, score REAL)")
    ours = run(f"SELECT score FROM {_OURS} WHERE grade = ?", (grade.id,)).scalar()
    if grade.manual_score not in (None, ours):
        return False
    grade.manual_score = score
    run(f"INSERT OR REPLACE INTO {_OURS} VALUES (?, ?)", (grade.id, score))
    return True
