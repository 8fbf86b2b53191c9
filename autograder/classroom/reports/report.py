"""Writing out everything that follows from the gradebook."""

from pathlib import Path

from autograder.classroom.gradebook import folder
from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Reported, Run
from autograder.classroom.lms.feedback_zips import write_feedback_zips
from autograder.classroom.lms.nbgrader import write_nbgrader
from autograder.classroom.lms.uploads import make_uploads, things_to_check
from autograder.classroom.marking.findings import write_findings
from autograder.classroom.marks.derive import derive, derive_term
from autograder.classroom.marks.moved import basis_of, list_moved
from autograder.classroom.marks.sheet import Sheet
from autograder.classroom.reports.export import grades, write_csv
from autograder.classroom.reports.pages import stamp_of, write_pages
from autograder.classroom.reports.summary import summarise
from autograder.classroom.reports.totals_report import report_totals
from autograder.course import Course
from autograder.errors import InputError
from autograder.progress import progress


@progress("Writing the reports")
def report(course: Course, book: Gradebook, run: Run, out: Path, nbgrader: Path | None) -> str:
    """Write an assignment's files, copy them to the top, and return a summary for the terminal."""
    folder.make_folder(out)
    own = folder.assignment_folder(out, run.key)
    has_totals = (out / "totals.csv").exists() and bool(run.assignment) and not run.trial
    graded = (course.settings.assignments.keys() - {run.key}) & set(book.assignments())
    unwritten = any(not folder.assignment_folder(out, name).exists() for name in graded)
    moves_others = (course.settings.term.late_days or unwritten or has_totals) and not run.trial
    sheets = derive_term(course, book) if moves_others else {}
    sheet = sheets.get(run.key) or derive(course, book, run)
    moved = list_moved(book, run, sheet)
    reported, sheet, checks = _write(course, book, run, sheet, own, has_totals)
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
    if others := report_moved(course, book, sheets, out, has_totals):
        moved = (moved or []) + others
    if has_totals:
        try:
            report_totals(course, book, sheets, out)
            written += [out / "totals.csv", out / "totals.html"]
        except InputError as error:
            sheet.notes.append(f"totals.csv is out of date. {error}")
    return summarise(sheet, moved, written, checks)


def report_moved(
    course: Course, book: Gradebook, sheets: dict[str, Sheet], out: Path, has_totals: bool
) -> list[str]:
    """Write any assignment whose files are missing or out of date, as late days can make them."""
    lines = []
    for name, sheet in sheets.items():
        before, own = book.latest(Reported, name), folder.assignment_folder(out, name)
        if own.exists() and before and before.stamp == stamp_of(sheet, [sheet, has_totals]):
            continue
        if run := book.latest(Run, name):
            moved = list_moved(book, run, sheet)
            is_on_top = folder.is_copy(own / "index.html", out / "index.html")
            reported, *_ = _write(course, book, run, sheet, own, has_totals)
            if is_on_top:
                folder.copy_to_top(own, out, folder.REPORTS + folder.UPLOADS)
            book.add(name, reported)
            lines += [f"In {name}, {line}" for line in moved or ()]
    return lines


def _write(
    course: Course, book: Gradebook, run: Run, derived: Sheet, own: Path, has_totals: bool
) -> tuple[Reported, Sheet, list[str]]:
    """Write the files. Return their record, the sheet as shown, and what to check in the LMS."""
    folder.make_subfolder(own)
    uploads = make_uploads(derived, book, run.key)
    sheet, checks = uploads.sheet, things_to_check(uploads)
    for name, rows in (("canvas.csv", uploads.canvas), ("moodle.csv", uploads.moodle)):
        if rows:
            write_csv(own / name, rows)
        else:
            (own / name).unlink(missing_ok=True)  # it would hold marks that are out of date
    write_pages(sheet, book, own, checks, has_totals)
    write_feedback_zips(sheet, book, own)
    write_csv(own / "grades.csv", grades(sheet))
    write_findings(course, book, run, own)
    reported = Reported(
        scores={mark.entry.id: mark.score for mark in sheet.marks},
        bases={mark.entry.id: basis_of(mark) for mark in sheet.marks},
        max_score=sheet.max_score,
        tools=run.tools,
        stamp=stamp_of(derived, [derived, has_totals]),
        worksheet=uploads.worksheet,
        comments=uploads.comments,
    )
    return reported, sheet, checks


def _send_to_nbgrader(course: Course, book: Gradebook, run: Run, sheet: Sheet, path: Path) -> None:
    reports = (reported.scores for reported in book.records(Reported, run.key))
    once_marked = {id for scores in reports for id, score in scores.items() if score is not None}
    write_nbgrader(sheet, course, path, once_marked)
