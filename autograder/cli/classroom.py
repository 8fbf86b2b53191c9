"""Commands for a whole class."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.cli.options import (
    course_option,
    find_course,
    guards,
    no_sandbox_option,
    only_option,
)
from autograder.errors import GraderFault, InputError
from autograder.text import printable

if TYPE_CHECKING:
    from autograder.classroom.decisions import Desk
    from autograder.classroom.gradebook import Gradebook
    from autograder.course import Course

_PATH = click.Path(path_type=Path)
reason_option = click.option("--reason", required=True, help="Kept, and not shown to the student.")
optional_reason = click.option(
    "--reason", default="Entered by hand.", help="Kept in the gradebook."
)
undo_option = click.option("--undo", is_flag=True, help="Take it back.")
out_option = click.option(
    "--out",
    type=_PATH,
    default="results",
    metavar="DIR",
    show_default=True,
    help="The folder of the gradebook and the report.",
)


def results_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        course_option,
        click.option(
            "--nbgrader", type=_PATH, metavar="FILE", help="Also write marks to this gradebook.db."
        ),
        click.option("--assignment", metavar="NAME", help="An assignment in the course settings."),
        out_option,
    ):
        command = option(command)
    return command


@click.group("class")
def classroom() -> None:
    """Grade a whole class, and keep its gradebook."""


@classroom.command()
@click.argument("submissions", type=_PATH)
@click.option("--roster", type=_PATH, metavar="FILE", help="The class list, as CSV or xlsx.")
@only_option
@click.option("--jobs", type=click.IntRange(min=1), help="Processes.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on your own Dask cluster.")
@click.option("--force", is_flag=True, help="Test every submission again, changed or not.")
@no_sandbox_option
@results_options
def grade(
    submissions: Path,
    roster: Path | None,
    only: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    force: bool,
    no_sandbox: bool,
    out: Path,
    assignment: str | None,
    nbgrader: Path | None,
) -> None:
    """Mark every submission, and write marks, feedback and a report.

    SUBMISSIONS holds a folder or zip for each student, or is an LMS's bulk
    download, or nbgrader's submitted/. A rerun grades only what changed.
    """
    from autograder.classroom.decisions import check_open
    from autograder.classroom.download import Download
    from autograder.classroom.folder import FILE, MODULE_CACHE, check_folder, make_folder
    from autograder.classroom.gradebook import open_gradebook
    from autograder.classroom.marks import find_assignment
    from autograder.classroom.matching import match
    from autograder.classroom.nbgrader import check_nbgrader
    from autograder.classroom.regrade import chosen_owners, follow_renames, log_run
    from autograder.classroom.report import report
    from autograder.classroom.roster import class_list
    from autograder.classroom.run import Grading, assignment_for
    from autograder.sandbox.host.private import keep_private

    course = find_course()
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
    grading = Grading(course, name, exercises, narrowed, guards(no_sandbox), jobs, scheduler)
    grading.force, grading.reuse = force, None if force else out / MODULE_CACHE
    with closing(download), closing(grading), _progress(size) as grading.advance:
        if not (out / FILE).exists():
            grading.start(size)  # with no sandbox, nothing is written
        make_folder(out)
        with open_gradebook(out, _say_waiting) as book:
            _say(follow_renames(course, book))
            if not narrowed:
                check_open(book, name)
            if force:  # or a later run could bring an earlier result back
                shutil.rmtree(out / MODULE_CACHE, ignore_errors=True)
            students, groups = listed.students or None, settings.groups
            chosen = chosen_owners(book, name)
            shared = None if groups is None else bool(groups)
            matches = match(download.hand_ins, students, chosen, shared, download.digest)
            run = grading.run(download, matches, book)
            run = log_run(course, book, run, download, listed, matches)
            summary = report(course, book, run, out, nbgrader)
    click.echo(f"{summary}\n\nSubmissions tested in this run: {grading.graded}.")
    if grading.faults:
        raise GraderFault("The grader failed on some submissions. Run this again to retry them.")


@classroom.command()
@click.argument("student")
@click.argument("score")
@click.option("--exercise", metavar="ID", help="Set this exercise's score, not the whole mark.")
@reason_option
@results_options
def override(student: str, score: str, exercise: str | None, reason: str, **where: Any) -> None:
    """Set a mark by hand. It survives every regrade.

    STUDENT is an id, or a group's name. A SCORE of `none` withdraws the override.
    """
    with reporting(**where) as desk:
        desk.override(student, score, exercise, reason)


@classroom.command(context_settings={"ignore_unknown_options": True})  # for -2
@click.argument("student")
@click.argument("points")
@reason_option
@results_options
def adjust(student: str, points: str, reason: str, **where: Any) -> None:
    """Add points to one student's mark, or take some off.

    POINTS is a number such as 1.5 or -2, or `none` to withdraw the adjustment. The rest
    of the mark still follows a regrade, which suits one member of a group.
    """
    with reporting(**where) as desk:
        desk.adjust(student, points, reason)


@classroom.command()
@click.argument("student")
@click.argument("until")
@reason_option
@results_options
def extend(student: str, until: str, reason: str, **where: Any) -> None:
    """Give a student or a group a later deadline.

    UNTIL is a time such as "2026-10-26 17:00", or `none` to withdraw the extension.
    """
    with reporting(**where) as desk:
        desk.extend(student, until, reason)


@classroom.command()
@click.argument("student")
@click.argument("when")
@optional_reason
@results_options
def time(student: str, when: str, reason: str, **where: Any) -> None:
    """Say when work was handed in. This outranks every other source.

    WHEN is a time such as "2026-10-24 09:30", or `none` to withdraw it.
    """
    with reporting(**where) as desk:
        desk.set_time(student, when, reason)


@classroom.command()
@click.argument("student")
@undo_option
@reason_option
@results_options
def excuse(student: str, undo: bool, reason: str, **where: Any) -> None:
    """Leave an assignment out of a student's total."""
    with reporting(**where) as desk:
        desk.excuse(student, not undo, reason)


@classroom.command("match")
@click.argument("hand_in")
@click.argument("students", nargs=-1, required=True)
@optional_reason
@results_options
def match_(hand_in: str, students: tuple[str, ...], reason: str, **where: Any) -> None:
    """Say whose a hand-in is.

    HAND_IN is its name as "Needs a look" gives it. STUDENTS are ids or a group's name;
    or `nobody` to leave the hand-in out; or `none` to withdraw the match.
    """
    with reporting(**where) as desk:
        applied = desk.match(hand_in, students, reason)
    if not applied:
        click.echo("\nThe match is stored. Run `autograder class grade` again to apply it.")


@classroom.command()
@click.argument("students", nargs=-1)
@optional_reason
@results_options
def confirm(students: tuple[str, ...], reason: str, **where: Any) -> None:
    """Accept the lower marks that a new version of the engine gives.

    With no STUDENTS, it accepts them all.
    """
    with reporting(**where) as desk:
        desk.confirm(students, reason)


@classroom.command()
@results_options
def finalise(**where: Any) -> None:
    """Make an assignment's marks final, so that nothing changes them."""
    with reporting(**where) as desk:
        desk.finalise()


@classroom.command()
@reason_option
@results_options
def reopen(reason: str, **where: Any) -> None:
    """Let a final assignment's marks change again."""
    with reporting(**where, changes=False) as desk:
        desk.reopen(reason)


@classroom.command()
@results_options
def report(**where: Any) -> None:
    """Write the marks and pages again, with today's deadline and late policy."""
    with reporting(**where, changes=False):
        pass


@classroom.command()
@click.option("--assignment", metavar="NAME", help="Only this assignment's entries.")
@out_option
@course_option
def log(out: Path, assignment: str | None) -> None:
    """List all that was entered by hand, with its date."""
    from autograder.classroom.history import history

    with _opened(out) as (_, book):
        _say(history(book, assignment) or ["Nothing was entered by hand."])


@classroom.command()
@click.option(
    "--also",
    type=_PATH,
    multiple=True,
    metavar="DIR",
    help="The folder of another gradebook to take in from now on; `none` for no other.",
)
@out_option
@course_option
def totals(also: tuple[Path, ...], out: Path) -> None:
    """Add up the term's marks, as totals.csv and totals.html."""
    from autograder.classroom import decisions
    from autograder.classroom.marks import derive_term
    from autograder.classroom.report import report_moved
    from autograder.classroom.totals_report import report_totals

    with _opened(out) as (course, book):
        if also:
            decisions.take_in(book, also)
        moved = report_moved(course, book, derive_term(course, book), out)
        click.echo(report_totals(course, book, out, moved))


@classroom.command()
@click.argument("student")
@undo_option
@reason_option
@out_option
@course_option
def withdraw(student: str, undo: bool, reason: str, out: Path) -> None:
    """Record that a student has left the course, and so has no total."""
    from autograder.classroom import decisions
    from autograder.classroom.totals_report import report_totals

    with _opened(out) as (course, book):
        decisions.withdraw(book, student, not undo, reason)
        click.echo(report_totals(course, book, out))


@classroom.command()
@click.option("--marker", metavar="NAME", help="Recorded with each entry.  [default: your login]")
@click.option("--names", is_flag=True, help="Show whose work each answer is.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--export", type=_PATH, metavar="FILE", help="Write the questions' marks as CSV.")
@click.option("--import", "source", type=_PATH, metavar="FILE", help="Take in such a file.")
@results_options
def review(
    marker: str | None,
    names: bool,
    port: int,
    export: Path | None,
    source: Path | None,
    **where: Any,
) -> None:
    """Mark by hand in a browser, and look at groups of wrong answers and at similar work."""
    from getpass import getuser

    from autograder.classroom.review import exchange
    from autograder.classroom.review.store import Store

    if not (export or source):
        try:
            from autograder.classroom.review.app import serve
        except ImportError:
            raise InputError("The app needs an extra: pip install -e '.[review]'.") from None
    with reporting(**where, changes=bool(source)) as desk:
        store = Store(desk.course, desk.book, desk.run, printable(marker or getuser()), names)
        _say([exchange.take_in(store, desk.book, source)] if source else [])
        _say([exchange.write_out(store.now, export)] if export else [])
    if not (export or source):
        serve(store, port, lambda address: click.echo(f"\nOpen {address}\nCtrl-C stops the app."))
        with reporting(store.out, store.now.run.key, where["nbgrader"], changes=False):
            pass


@contextmanager
def _opened(out: Path) -> Iterator[tuple["Course", "Gradebook"]]:
    from autograder.classroom.folder import FILE
    from autograder.classroom.gradebook import open_gradebook
    from autograder.classroom.regrade import follow_renames

    course = find_course()
    if not (out / FILE).is_file():
        raise InputError(f"{out} has no gradebook. Run `autograder class grade`, or give --out.")
    with open_gradebook(out, _say_waiting) as book:
        _say(follow_renames(course, book))
        yield course, book


@contextmanager
def reporting(
    out: Path, assignment: str | None, nbgrader: Path | None, changes: bool = True
) -> Iterator["Desk"]:
    """Open the latest run for decisions, and afterwards write out its marks."""
    from autograder.classroom.decisions import Desk, check_open
    from autograder.classroom.nbgrader import check_nbgrader
    from autograder.classroom.records import Run
    from autograder.classroom.report import report

    if nbgrader:
        check_nbgrader(nbgrader)
    with _opened(out) as (course, book):
        if (run := book.latest(Run, assignment)) is None:
            raise InputError(f"{out} has no marks for {assignment or 'any assignment'} yet.")
        if changes:
            check_open(book, run.assignment)
        desk = Desk(course, book, run)
        yield desk
        click.echo(report(course, book, desk.run, out, nbgrader))


def _say(lines: list[str]) -> None:
    for line in lines:
        click.echo(printable(line))


def _say_waiting() -> None:
    click.echo("Another run is using this gradebook. Waiting for it to finish.", err=True)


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
