"""The steps of the `class` commands, from opening the gradebook to printing a summary."""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import click

from autograder.classroom.gradebook import decisions
from autograder.classroom.gradebook.database import Gradebook, open_gradebook
from autograder.classroom.gradebook.decisions import Desk, check_open
from autograder.classroom.gradebook.folder import FILE, MODULE_CACHE, check_folder, make_folder
from autograder.classroom.gradebook.history import history
from autograder.classroom.gradebook.records import Run
from autograder.classroom.grading.regrade import chosen_owners, follow_renames, log_run
from autograder.classroom.grading.run import ClassRun, assignment_for
from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.matching import match
from autograder.classroom.hand_ins.roster import class_list
from autograder.classroom.lms.nbgrader import check_nbgrader
from autograder.classroom.marks.derive import derive_term, find_assignment
from autograder.classroom.reports.report import report, report_moved
from autograder.classroom.reports.totals_report import report_totals
from autograder.course import Course
from autograder.errors import GraderFault, InputError
from autograder.sandbox.host.private import keep_private
from autograder.text import printable


def grade(
    course: Course,
    guards: tuple[str, ...],
    *,
    submissions: Path,
    roster: Path | None,
    only: Sequence[str],
    jobs: int | None,
    scheduler: str | None,
    force: bool,
    out: Path,
    assignment: str | None,
    nbgrader: Path | None,
) -> None:
    """Read the class, test what has changed, log the run and write its files."""
    keep_private(submissions, out, roster or out, nbgrader or out)
    name = assignment or assignment_for(course, submissions)
    settings = find_assignment(course, name)
    exercises = course.select(only or settings.modules)
    narrowed = bool(only) and (not name or exercises != course.select(settings.modules))
    listed = class_list(roster, settings.groups, course.root)
    check_folder(out)
    if nbgrader:
        check_nbgrader(nbgrader)
    download = Download(submissions, course.modules, [out, roster or out], listed.ids())
    size = max(len(download.hand_ins), len(listed.students))
    reuse = None if force else out / MODULE_CACHE
    grading = ClassRun(course, name, exercises, narrowed, guards, jobs, scheduler, reuse, force)
    with closing(download), closing(grading), _progress(size) as grading.advance:
        if not (out / FILE).exists():
            grading.start(size)  # with no sandbox, nothing is written
        make_folder(out)
        with _open(course, out, create=True) as book:
            if not narrowed:
                check_open(book, name)
            if force:  # or a later run could bring an earlier result back
                shutil.rmtree(out / MODULE_CACHE, ignore_errors=True)
            groups = None if settings.groups is None else bool(settings.groups)
            students = listed.students or None
            chosen = chosen_owners(book, name, [exercise.id for exercise in exercises])
            matches = match(download.hand_ins, students, chosen, groups, download.digest)
            run = grading.run(download, matches, book)
            run = log_run(course, book, run, download, listed, matches)
            summary = report(course, book, run, out, nbgrader)
    click.echo(f"{summary}\n\nSubmissions tested in this run: {grading.graded}.")
    if grading.faults:
        raise GraderFault("The grader failed on some submissions. Run this again to retry them.")


@contextmanager
def reporting(
    course: Course, out: Path, assignment: str | None, nbgrader: Path | None, changes: bool = True
) -> Iterator[Desk]:
    """Open the latest run for decisions, and afterwards write out its marks."""
    if nbgrader:
        check_nbgrader(nbgrader)
    with _open(course, out) as book:
        graded = (row.assignment for row in book.log(Run) if not row.record.amended)
        if (
            run := book.latest(Run, next(graded, "") if assignment is None else assignment)
        ) is None:
            raise InputError(f"{out} has no marks for {assignment or 'any assignment'} yet.")
        if changes:
            check_open(book, run.assignment)
        desk = Desk(course, book, run)
        yield desk
        # What is entered in a trial is stored under its assignment, whose files must follow.
        if run.narrowed and run.assignment and (whole := book.latest(Run, run.assignment)):
            click.echo(f"{report(course, book, whole, out, nbgrader)}\n")
            nbgrader = None
        click.echo(report(course, book, desk.run, out, nbgrader))


def log(course: Course, out: Path, assignment: str | None) -> None:
    with _open(course, out) as book:
        say(history(book, assignment) or ["Nothing was entered by hand."])


def totals(course: Course, out: Path, also: Sequence[Path]) -> None:
    with _open(course, out) as book:
        if also:
            decisions.take_in(course, book, also)
        moved = report_moved(course, book, derive_term(course, book), out)
        click.echo(report_totals(course, book, out, moved))


def withdraw(course: Course, out: Path, student: str, withdrawn: bool, reason: str) -> None:
    with _open(course, out) as book:
        decisions.withdraw(book, student, withdrawn, reason)
        click.echo(report_totals(course, book, out))


def say(lines: Sequence[str]) -> None:
    for line in lines:
        click.echo(printable(line))


@contextmanager
def _open(course: Course, out: Path, create: bool = False) -> Iterator[Gradebook]:
    def say_waiting() -> None:
        click.echo("Another run is using this gradebook. Waiting for it to finish.", err=True)

    if not create and not (out / FILE).is_file():
        raise InputError(f"{out} has no gradebook. Run `autograder class grade`, or give --out.")
    with open_gradebook(out, say_waiting) as book:
        say(follow_renames(course, book))
        yield book


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Preparing the tests", total=None)
        yield lambda: bar.update(task, advance=1, total=total, description="Grading")
