"""Commands for a whole class."""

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

if TYPE_CHECKING:
    from autograder.classroom.gradebook import Gradebook, Run
    from autograder.course import Course

_PATH = click.Path(path_type=Path)
reason_option = click.option("--reason", required=True, help="Kept, and not shown to the student.")


def results_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        course_option,
        click.option(
            "--nbgrader", type=_PATH, metavar="FILE", help="Also write marks to this gradebook.db."
        ),
        click.option("--assignment", metavar="NAME", help="An assignment in the course settings."),
        click.option(
            "--out",
            type=_PATH,
            default="results",
            metavar="DIR",
            show_default=True,
            help="The folder of the gradebook and the report.",
        ),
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
@no_sandbox_option
@results_options
def grade(
    submissions: Path,
    roster: Path | None,
    only: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    no_sandbox: bool,
    out: Path,
    assignment: str | None,
    nbgrader: Path | None,
) -> None:
    """Mark every submission, and write marks, feedback and a report.

    SUBMISSIONS holds a folder or zip for each student, or is a Canvas or Moodle
    bulk download, or nbgrader's submitted/. A rerun grades only what changed.
    """
    from msgspec.structs import replace

    from autograder.classroom.download import Download
    from autograder.classroom.folder import check_folder, make_folder
    from autograder.classroom.gradebook import FILE, open_gradebook
    from autograder.classroom.marks import find_assignment
    from autograder.classroom.matching import match
    from autograder.classroom.nbgrader import check_nbgrader
    from autograder.classroom.report import report
    from autograder.classroom.roster import load_roster
    from autograder.classroom.run import Grading, assignment_for
    from autograder.sandbox.host.private import keep_private

    course = find_course()
    keep_private(submissions, out, roster or out, nbgrader or out)
    name = assignment or assignment_for(course, submissions)
    modules = find_assignment(course, name).modules
    exercises = course.select(only or modules)
    narrowed = bool(only) and (not name or exercises != course.select(modules))
    listed = load_roster(roster) if roster else None
    check_folder(out)
    if nbgrader:
        check_nbgrader(nbgrader)
    download = Download(submissions, course.modules, ignore=[out, roster or out])
    matches = match(download.hand_ins, listed.students if listed else None)
    grading = Grading(course, name, exercises, narrowed, guards(no_sandbox), jobs, scheduler)
    with closing(download), closing(grading), _progress(len(matches)) as grading.advance:
        if not (out / FILE).exists():
            grading.start(len(matches))  # with no sandbox, nothing is written
        make_folder(out)
        with open_gradebook(out, _say_waiting) as book:
            run = grading.run(download, matches, book)
            run = replace(run, canvas_points=listed.points if listed else {})
            book.add(run.key, run)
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

    STUDENT is an id. A SCORE of `none` withdraws the override.
    """
    from autograder.classroom import decisions

    with _reporting(**where) as (_, book, run):
        decisions.override(book, run, student, score, exercise, reason)


@classroom.command()
@click.argument("student")
@click.argument("until")
@reason_option
@results_options
def extend(student: str, until: str, reason: str, **where: Any) -> None:
    """Give one student a later deadline.

    UNTIL is a time such as "2026-10-26 17:00", or `none` to withdraw the extension.
    """
    from autograder.classroom import decisions

    with _reporting(**where) as (course, book, run):
        decisions.extend(course, book, run, student, until, reason)


@classroom.command()
@results_options
def report(**where: Any) -> None:
    """Write the marks and pages again, with today's deadline and late policy."""
    with _reporting(**where):
        pass


@contextmanager
def _reporting(
    out: Path, assignment: str | None, nbgrader: Path | None
) -> Iterator[tuple["Course", "Gradebook", "Run"]]:
    """Open the latest run, and afterwards write out its marks."""
    from autograder.classroom.gradebook import FILE, Run, open_gradebook
    from autograder.classroom.nbgrader import check_nbgrader
    from autograder.classroom.report import report

    course = find_course()
    if nbgrader:
        check_nbgrader(nbgrader)
    if not (out / FILE).is_file():
        raise InputError(f"{out} has no gradebook. Run `autograder class grade`, or give --out.")
    with open_gradebook(out, _say_waiting) as book:
        if (run := book.latest(Run, assignment)) is None:
            raise InputError(f"{out} has no marks for {assignment or 'any assignment'} yet.")
        yield course, book, run
        click.echo(report(course, book, run, out, nbgrader))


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
