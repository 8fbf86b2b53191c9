"""Writing out everything that follows from the gradebook."""

from pathlib import Path

from autograder.classroom.gradebook import folder
from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Reported, Run
from autograder.classroom.lms.feedback_zips import write_feedback_zips
from autograder.classroom.lms.nbgrader import write_nbgrader
from autograder.classroom.lms.uploads import Uploads
from autograder.classroom.marking.findings import write_findings
from autograder.classroom.marks.derive import derive, derive_term
from autograder.classroom.marks.moved import basis_of, list_moved
from autograder.classroom.marks.sheet import Sheet
from autograder.classroom.reports.export import grades, write_csv
from autograder.classroom.reports.pages import write_pages
from autograder.classroom.reports.summary import summarise
from autograder.classroom.reports.totals_report import report_totals
from autograder.course import Course
from autograder.errors import InputError


def report(course: Course, book: Gradebook, run: Run, out: Path, nbgrader: Path | None) -> str:
    """Write an assignment's files, copy them to the top, and return a summary for the terminal."""
    folder.make_folder(out)
    sheet, own = derive(course, book, run), folder.assignment_folder(out, run.key)
    moved = list_moved(course, book, run, sheet)
    reported = _write(course, book, run, sheet, own)
    # A trial has no uploads, and must not take away those of the assignment.
    folder.copy_to_top(own, out, folder.REPORTS + (() if sheet.partial else folder.UPLOADS))
    names = [name for name in (*folder.REPORTS, *folder.UPLOADS) if name != "students"]
    written = [out / name for name in names if (own / name).exists()] + [own]
    if nbgrader and sheet.partial:
        sheet.notes.append(f"Nothing was written to {nbgrader}, since this is a trial.")
    elif nbgrader:
        _send_to_nbgrader(course, book, run, sheet, nbgrader)
        written.append(nbgrader)
    # Last, so that a run that is cut short leaves its changes for the next one to list.
    book.add(run.key, reported)
    graded = course.settings.assignments.keys() & book.assignments()
    unwritten = any(not folder.assignment_folder(out, name).exists() for name in graded)
    if (course.settings.term.late_days or unwritten) and not sheet.partial:
        others = report_moved(course, book, derive_term(course, book), out)
        moved = (moved or []) + others if others else moved
    if (out / "totals.csv").exists() and run.assignment and not sheet.partial:
        try:
            report_totals(course, book, out)
            written += [out / "totals.csv", out / "totals.html"]
        except InputError as error:
            sheet.notes.append(f"totals.csv is out of date. {error}")
    return summarise(sheet, moved, written)


def report_moved(course: Course, book: Gradebook, sheets: dict[str, Sheet], out: Path) -> list[str]:
    """Write any assignment that has no files, or whose marks have moved, as late days can do."""
    lines = []
    for name, sheet in sheets.items():
        before, own = book.latest(Reported, name), folder.assignment_folder(out, name)
        scores = {mark.entry.id: mark.score for mark in sheet.marks}
        if own.exists() and before and before.scores == scores:
            continue
        if run := book.latest(Run, name):
            moved = list_moved(course, book, run, sheet)
            is_on_top = folder.is_copy(own / "index.html", out / "index.html")
            reported = _write(course, book, run, sheet, own)
            if is_on_top:
                folder.copy_to_top(own, out, folder.REPORTS + folder.UPLOADS)
            book.add(name, reported)
            lines += [f"In {name}, {line}" for line in moved or ()]
    return lines


def _write(course: Course, book: Gradebook, run: Run, sheet: Sheet, own: Path) -> Reported:
    folder.make_subfolder(own)
    uploads = Uploads(sheet, book, run.key)
    for name, table in (("canvas.csv", uploads.canvas), ("moodle.csv", uploads.moodle)):
        # An upload would scale part of an assignment up to the whole.
        if rows := [] if sheet.partial else table():
            write_csv(own / name, rows)
        else:
            (own / name).unlink(missing_ok=True)  # it would hold marks that are out of date
    write_pages(sheet, book, own)
    write_feedback_zips(sheet, book, own)
    write_csv(own / "grades.csv", grades(sheet))
    write_findings(course, book, run, own)
    return Reported(
        scores={mark.entry.id: mark.score for mark in sheet.marks},
        bases={mark.entry.id: basis_of(mark) for mark in sheet.marks},
        tools=run.tools,
        max_score=sheet.max_score,
        worksheet=uploads.worksheet(),
        comments=tuple(sorted(uploads.comments)),
    )


def _send_to_nbgrader(course: Course, book: Gradebook, run: Run, sheet: Sheet, path: Path) -> None:
    reports = (row.record.scores for row in book.log(Reported, run.key))
    once_marked = {id for scores in reports for id, score in scores.items() if score is not None}
    write_nbgrader(sheet, course, path, once_marked)
