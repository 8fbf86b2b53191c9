"""The steps of the `class` commands, from opening the gradebook to printing a summary."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import click
from msgspec.structs import replace

from autograder.classroom.gradebook import decisions, renames
from autograder.classroom.gradebook.database import Gradebook, open_gradebook
from autograder.classroom.gradebook.decisions import WITHDRAW, Recorder, check_open
from autograder.classroom.gradebook.folder import FILE, MODULE_CACHE, check_folder, make_folder
from autograder.classroom.gradebook.history import describe, entered
from autograder.classroom.gradebook.records import GroupWork, Run
from autograder.classroom.grading.regrade import (
    chosen_owners,
    drop_old_times,
    is_group_work,
    keep_disputes,
    keep_roster,
    log_run,
)
from autograder.classroom.grading.run import ClassRun, assignment_for, targets_of
from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.matching import match
from autograder.classroom.hand_ins.roster import (
    KeptRoster,
    Roster,
    read_roster,
    with_groups,
    with_manifest,
)
from autograder.classroom.lms.nbgrader import check_nbgrader
from autograder.classroom.marking.history import log_lines
from autograder.classroom.marks.derive import derive_term, find_assignment
from autograder.classroom.reports.report import report, report_moved
from autograder.classroom.reports.totals_report import report_totals
from autograder.course import Course
from autograder.errors import GraderFault, InputError
from autograder.progress import progress, tell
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
    groups: bool | None,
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
    if settings.groups is not None and groups not in (None, bool(settings.groups)):
        raise InputError(f"The settings of {name} say otherwise. Change `groups` there.")
    check_folder(out)
    if nbgrader:
        check_nbgrader(nbgrader)
    planned = Run(name, {}, [], targets_of(course, exercises), narrowed)
    kept = None if roster else _kept_roster(course, out, planned.ledger)
    given = read_roster(roster) if roster and str(roster) != WITHDRAW else Roster([])
    listed = kept.roster if kept else given
    if isinstance(settings.groups, str):
        listed = with_groups(listed, course.root / settings.groups)
    # nbgrader files a notebook under its assignment's name.
    folders = [m.notebook.partition("/")[0] for m in course.modules.values() if m.notebook]
    ignored = [out, roster or (submissions / kept.name if kept else out)]
    with progress("Listing the hand-ins"):
        download = Download(submissions, {*course.modules, *folders}, ignored, listed.ids())
    listed = with_manifest(listed, download.manifest)
    reuse = None if force else out / MODULE_CACHE
    grading = ClassRun(course, planned, exercises, guards, jobs, scheduler, reuse, force)
    with closing(download), closing(grading):
        if not (out / FILE).exists():  # with no sandbox, nothing is written
            grading.start(max(len(download.hand_ins), len(listed.students)))
        make_folder(out)
        with open_results(course, out, create=True) as book:
            if not narrowed:
                check_open(book, name)
            if force:  # or a later run could bring an earlier result back
                shutil.rmtree(out / MODULE_CACHE, ignore_errors=True)
            download.accept_older_records(book.latest(Run, planned.key) or book.latest(Run, name))
            chosen = groups if settings.groups is None else bool(settings.groups)
            shared, notes = is_group_work(book, planned.ledger, chosen, download.manifest)
            if chosen and not any(student.group for student in listed.students):
                raise InputError("This is group work: give a --roster with a `group` column.")
            if groups is not None and planned.key == planned.ledger:
                book.add(planned.ledger, GroupWork(groups))
            listed = replace(listed, notes=(*listed.notes, *notes))
            owners = chosen_owners(book, planned.ledger)
            students = listed.students or None
            matches = match(download.hand_ins, students, owners, shared, download.digest)
            if kept:
                drop_old_times(matches, kept, download)
                keep_disputes(matches, kept, owners)
            run = grading.run(download, matches, book)
            if roster and planned.key == planned.ledger:
                keep_roster(book, run, printable(roster.name), given)
            run = log_run(course, book, run, download, listed, matches)
            click.echo(report(course, book, run, out, nbgrader) + "\n")
    if kept:
        tell(f"The kept copy of {kept.name} was used. If it has changed, give --roster again.")
    tell(f"Submissions tested in this run: {grading.graded}.")
    if grading.faults:
        raise GraderFault("The grader failed on some submissions. Run this again to retry them.")


def _kept_roster(course: Course, out: Path, ledger: str) -> KeptRoster | None:
    if not (out / FILE).is_file():
        return None
    with open_results(course, out, check=False) as book:
        kept = book.latest(KeptRoster, ledger)
    return kept if kept and kept.roster.students else None


@contextmanager
def reporting(
    course: Course, out: Path, assignment: str | None, nbgrader: Path | None, changes: bool = True
) -> Iterator[Recorder]:
    """Open the latest run for decisions, and afterwards write out its marks."""
    if nbgrader:
        check_nbgrader(nbgrader)
    with open_results(course, out) as book:
        if assignment is None:  # after a trial of an assignment, that is the assignment itself
            last = next((row.record for row in book.log(Run) if not row.record.amended), None)
            if last:
                assignment = last.ledger if last.ledger in book.assignments() else last.key
        if assignment is None or (run := book.latest(Run, assignment)) is None:
            raise InputError(f"{out} has no marks for {assignment or 'any assignment'} yet.")
        if changes:
            check_open(book, run.assignment)
        recorder, last_rows = Recorder(course, book, run), book.last_rows()
        yield recorder
        _confirm(book, last_rows)
        click.echo(report(course, book, recorder.run, out, nbgrader))


def rename(course: Course, out: Path, old: str, new: str, undo: bool) -> None:
    with open_results(course, out, check=False) as book:
        last_rows = book.last_rows()
        renames.rename(course, book, old, new, undo)
        _confirm(book, last_rows)
    click.echo("Run `autograder class grade` or `class report` to bring the files up to date.")


def _confirm(book: Gradebook, last_rows: dict[str, int]) -> None:
    """Say what has been entered since those rows, and for which assignment."""
    if new := [row for row in entered(book, None) if row.id > last_rows.get(row.record.table, 0)]:
        tell(*(f"Recorded for {describe(row)}" for row in new), "")


def log(course: Course, out: Path, assignment: str | None) -> None:
    with open_results(course, out, check=False) as book:
        lines = [f"{row.added} {describe(row)}" for row in entered(book, assignment)]
        lines += log_lines(book, assignment)
    lines.sort(key=lambda line: line.partition(" ")[0])
    tell(*lines or ["Nothing was entered by hand."])


def totals(course: Course, out: Path, also: Sequence[Path]) -> None:
    with open_results(course, out) as book:
        if also:
            decisions.include_gradebooks(course, book, also)
        sheets = derive_term(course, book)
        moved = report_moved(course, book, sheets, out, has_totals=True)
        click.echo(report_totals(course, book, sheets, out, moved))


def withdraw(course: Course, out: Path, student: str, withdrawn: bool, reason: str) -> None:
    with open_results(course, out) as book:
        decisions.withdraw(book, student, withdrawn, reason)
        click.echo(report_totals(course, book, derive_term(course, book), out))


@contextmanager
def open_results(
    course: Course, out: Path, create: bool = False, check: bool = True
) -> Iterator[Gradebook]:
    if not create and not (out / FILE).is_file():
        raise InputError(f"{out} has no gradebook. Run `autograder class grade`, or give --out.")
    with open_gradebook(out) as book:
        if check:
            renames.check_names(course, book)
        yield book
