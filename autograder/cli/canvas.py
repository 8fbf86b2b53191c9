"""Commands for Canvas's API."""

from pathlib import Path

import click

from autograder.cli.classroom import out_option
from autograder.cli.options import course_option, find_course

_assignment_option = click.option(
    "--assignment", required=True, metavar="NAME", help="An assignment that has a `canvas_url`."
)


@click.group()
def canvas() -> None:
    """Get hand-ins from Canvas, and send marks back. The token is read from CANVAS_TOKEN."""


@canvas.command()
@_assignment_option
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="[default: the assignment's `submissions`, or submissions/NAME]",
)
@course_option
def pull(assignment: str, out: Path | None) -> None:
    """Get the latest hand-ins and the class, for `class grade`.

    With them come their times, each student's own deadline, excusals and groups.
    A rerun fetches only what is new.
    """
    from autograder.canvas.pull import pull

    pull(find_course(), assignment, out)


@canvas.command()
@_assignment_option
@out_option
@click.option("--yes", is_flag=True, help="Send without asking.")
@course_option
def push(assignment: str, out: Path, yes: bool) -> None:
    """Send the marks, and each student's feedback.

    It first shows what would change, and asks. A rerun sends only what is still to go.
    """
    from autograder.canvas.push import push

    push(find_course(), assignment, out, yes)
