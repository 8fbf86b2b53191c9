"""Writing out everything that follows from the gradebook."""

from pathlib import Path

from autograder.classroom.export import write_tables
from autograder.classroom.gradebook import Gradebook, Reported, Run
from autograder.classroom.marks import derive
from autograder.classroom.nbgrader import write_nbgrader
from autograder.classroom.pages import write_pages
from autograder.classroom.summary import summarise
from autograder.course import Course


def report(course: Course, book: Gradebook, run: Run, out: Path, nbgrader: Path | None) -> str:
    """Returns the summary for the terminal."""
    sheet = derive(course, book, run)
    written = write_tables(sheet, out) + write_pages(sheet, book, out)
    if nbgrader:
        reports = (reported.scores for _, reported in book.log(Reported, run.key))
        once_marked = {
            id for scores in reports for id, score in scores.items() if score is not None
        }
        write_nbgrader(sheet, course, nbgrader, once_marked)
        written.append(nbgrader)
    before = book.latest(Reported, run.key)
    # Last, so that a run that is cut short leaves its changes for the next one to list.
    book.add(run.key, Reported({mark.entry.id: mark.score for mark in sheet.marks}))
    return summarise(sheet, before.scores if before else None, written)
