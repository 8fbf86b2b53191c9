"""Writing the term's totals as a CSV file, a page and a summary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from autograder.classroom.gradebook.database import Gradebook, open_gradebook
from autograder.classroom.gradebook.folder import FILE, assignment_folder, make_folder, write_file
from autograder.classroom.gradebook.records import TERM, OtherGradebooks
from autograder.classroom.lms.uploads import make_uploads
from autograder.classroom.marks.derive import by_deadline, derive_term
from autograder.classroom.marks.sheet import Sheet, count, number
from autograder.classroom.marks.totals import Standing, Totals, add_up
from autograder.classroom.reports.export import write_csv
from autograder.classroom.reports.pages import render
from autograder.classroom.reports.summary import as_text, shortened
from autograder.course import Course
from autograder.errors import InputError
from autograder.progress import progress


@progress("Writing the totals")
def report_totals(
    course: Course,
    book: Gradebook,
    sheets: dict[str, Sheet],
    out: Path,
    moved: Sequence[str] = (),
) -> str:
    """Write both files from the marks of each assignment, and return the summary."""
    own, others = _compared(book, sheets), book.latest(OtherGradebooks, TERM)
    sheets = sheets_elsewhere(course, book, others.folders if others else ()) | own
    totals = add_up(course, book, {n: sheets[n] for n in by_deadline(course) if n in sheets})
    if sheets.keys() - own.keys() and course.settings.term.late_days:
        totals.notes.append("Each gradebook has spent its own budget of late days.")
    make_folder(out)
    write_csv(out / "totals.csv", _table(totals))
    folders = {name: assignment_folder(Path(), name) for name in own}
    links = {name: folder.as_posix() for name, folder in folders.items() if (out / folder).exists()}
    page = render("totals.html", totals=totals, settings=course.settings, links=links)
    write_file(out / "totals.html", f"<!doctype html>\n{page}")
    return _summary(totals, moved, out)


def _compared(book: Gradebook, sheets: dict[str, Sheet]) -> dict[str, Sheet]:
    """Return copies of the sheets that note the grades which were entered by hand in an LMS."""
    return {name: make_uploads(sheet, book, name).sheet for name, sheet in sheets.items()}


def sheets_elsewhere(course: Course, book: Gradebook, folders: Sequence[str]) -> dict[str, Sheet]:
    """Return the marks in other gradebooks. No two gradebooks may hold the same assignment."""
    sheets: dict[str, Sheet] = {}
    homes = dict.fromkeys(book.assignments(), book.folder)
    for folder in (book.folder / name for name in folders):
        if not (folder / FILE).is_file():
            raise InputError(
                f"{folder} has no gradebook now. Give `class totals` its --also again."
            )
        with open_gradebook(folder, wait=False) as other:  # waiting could be for ever
            sheets |= (found := _compared(other, derive_term(course, other)))
        for name in found:
            if homes.setdefault(name, folder) != folder:
                raise InputError(
                    f"{name} is graded in both {homes[name].resolve()} and {folder.resolve()}. "
                    "Grade all of its work into one folder, and leave the other out of --also."
                )
    return sheets


def _table(totals: Totals) -> Iterator[Sequence[str]]:
    columns = "id name total so_far status pending missing dropped late_days_used falling_behind"
    yield [*columns.split(), *(column.name for column in totals.columns)]
    for student in totals.students:
        cells = student.cells
        yield [
            *(student.entry.id, student.entry.name),
            *(number(student.total, 2), number(student.so_far, 2), student.status),
            _names([cell for cell in cells if cell.pending]),
            _names([cell for cell in cells if cell.state == "missing"]),
            _names([cell for cell in cells if cell.dropped]),
            str(student.free_days),
            "; ".join(student.concerns),
            *(number(cell.percent, 2) or cell.state for cell in cells),
        ]


def _names(cells: list[Standing]) -> str:
    return ", ".join(cell.column.name for cell in cells)


def _summary(totals: Totals, moved: Sequence[str], out: Path) -> str:
    students = [student for student in totals.students if student.status != "withdrawn"]
    statuses = Counter(student.status for student in totals.students)
    lines = [
        f"Totals of {count(len(totals.columns), 'assignment')}: "
        + ", ".join(f"{amount} {status}" for status, amount in statuses.items())
    ]
    if known := [student.total for student in students if student.total is not None]:
        lines.append(f"Mean {fmean(known):.1f}%, from {min(known):.1f}% to {max(known):.1f}%")
    if missing := sum(cell.state == "missing" for student in students for cell in student.cells):
        lines.append(f"Work that was due and not handed in counts as 0: {count(missing, 'case')}.")
    pending = [
        f"{s.entry.id}: " + ", ".join(f"{c.column.name} ({c.state})" for c in s.cells if c.pending)
        for s in students
        if s.status == "pending"
    ]
    behind = sorted((s for s in students if s.concerns), key=lambda s: s.so_far or 0)
    sections = {
        "No total until this is settled": shortened(pending),
        "Falling behind": shortened([f"{s.entry.id}: {'; '.join(s.concerns)}" for s in behind]),
        "Needs a look": totals.notes,
        "Marks that moved": list(moved),
        "Written": [str(out / "totals.csv"), str(out / "totals.html")],
    }
    return as_text(lines, sections)
