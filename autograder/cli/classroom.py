"""Commands for a whole class."""

from collections.abc import Callable
from contextlib import AbstractContextManager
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

if TYPE_CHECKING:
    from autograder.classroom.gradebook.decisions import Recorder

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
@click.argument("submissions", type=_PATH, required=False)
@click.option(
    "--roster",
    type=_PATH,
    metavar="FILE",
    help="The class list, as CSV or xlsx. It is kept for regrades; `none` forgets it.",
)
@only_option
@click.option("--jobs", type=click.IntRange(min=1), help="Processes.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on your own Dask cluster.")
@click.option("--force", is_flag=True, help="Test every submission again, changed or not.")
@click.option(
    "--groups/--no-groups",
    default=None,
    help="Whether one member hands in for each group on the roster. It is remembered.",
)
@no_sandbox_option
@results_options
def grade(submissions: Path | None, no_sandbox: bool, **options: Any) -> None:
    """Mark every submission, and write marks, feedback and a report.

    SUBMISSIONS holds a folder or zip for each student, or is an LMS's bulk
    download, or nbgrader's submitted/. It defaults to the assignment's
    `submissions`. A rerun grades only what changed.
    """
    from autograder.classroom import commands
    from autograder.classroom.grading.run import submissions_for

    course = find_course()
    submissions = submissions or submissions_for(course, options["assignment"] or "")
    commands.grade(course, guards(no_sandbox), submissions=submissions, **options)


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
    with reporting(**where) as recorder:
        recorder.override(student, score, exercise, reason)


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
    with reporting(**where) as recorder:
        recorder.adjust(student, points, reason)


@classroom.command()
@click.argument("student")
@click.argument("until")
@reason_option
@results_options
def extend(student: str, until: str, reason: str, **where: Any) -> None:
    """Give a student or a group a later deadline.

    UNTIL is a time such as "2026-10-26 17:00", or `none` to withdraw the extension.
    """
    with reporting(**where) as recorder:
        recorder.extend(student, until, reason)


@classroom.command()
@click.argument("student")
@click.argument("when")
@optional_reason
@results_options
def time(student: str, when: str, reason: str, **where: Any) -> None:
    """Say when work was handed in. This outranks every other source.

    WHEN is a time such as "2026-10-24 09:30", or `none` to withdraw it.
    """
    with reporting(**where) as recorder:
        recorder.set_time(student, when, reason)


@classroom.command()
@click.argument("student")
@undo_option
@reason_option
@results_options
def excuse(student: str, undo: bool, reason: str, **where: Any) -> None:
    """Leave an assignment out of a student's total."""
    with reporting(**where) as recorder:
        recorder.excuse(student, not undo, reason)


@classroom.command()
@click.argument("student")
@undo_option
@reason_option
@results_options
def accept(student: str, undo: bool, reason: str, **where: Any) -> None:
    """Let the tests' result count for held work that you have looked at.

    STUDENT is an id, or a group's name. It lapses if they hand in other work.
    """
    with reporting(**where) as recorder:
        recorder.accept(student, not undo, reason)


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
    with reporting(**where) as recorder:
        applied = recorder.match(hand_in, students, reason)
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
    with reporting(**where) as recorder:
        recorder.confirm(students, reason)


@classroom.command()
@results_options
def finalise(**where: Any) -> None:
    """Make an assignment's marks final, so that nothing changes them."""
    with reporting(**where) as recorder:
        recorder.finalise()


@classroom.command()
@reason_option
@results_options
def reopen(reason: str, **where: Any) -> None:
    """Let a final assignment's marks change again."""
    with reporting(**where, changes=False) as recorder:
        recorder.reopen(reason)


@classroom.command()
@click.argument("old")
@click.argument("new")
@click.option("--undo", is_flag=True, help="Take back a rename that version 0.2.0 guessed.")
@out_option
@course_option
def rename(old: str, new: str, undo: bool, out: Path) -> None:
    """Say that an assignment or a module has a new name, so that its marks and entries follow.

    An exercise or a question is named as MODULE.NAME. Give an assignment's name twice to say
    that it was not renamed.
    """
    from autograder.classroom import commands

    commands.rename(find_course(), out, old, new, undo)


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
    from autograder.classroom import commands

    commands.log(find_course(), out, assignment)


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
    from autograder.classroom import commands

    commands.totals(find_course(), out, also)


@classroom.command()
@click.argument("student")
@undo_option
@reason_option
@out_option
@course_option
def withdraw(student: str, undo: bool, reason: str, out: Path) -> None:
    """Record that a student has left the course, and so has no total."""
    from autograder.classroom import commands

    commands.withdraw(find_course(), out, student, not undo, reason)


@classroom.command()
@click.option("--marker", metavar="NAME", help="Recorded with each entry.  [default: your login]")
@click.option("--names", is_flag=True, help="Show whose work each answer is.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--export", type=_PATH, metavar="FILE", help="Write the questions' marks as CSV.")
@click.option("--import", "source", type=_PATH, metavar="FILE", help="Take in such a file.")
@results_options
def review(**options: Any) -> None:
    """Mark by hand in a browser, and look at groups of wrong answers and at similar work."""
    from autograder.review import command

    command.review(find_course(), **options)


def reporting(**options: Any) -> AbstractContextManager["Recorder"]:
    from autograder.classroom import commands

    return commands.reporting(find_course(), **options)
