"""The command that makes a Gradescope autograder."""

from pathlib import Path
from typing import Any

import click

from autograder.cli.options import course_option, find_course, only_option


@click.command()
@click.argument("file", metavar="FILE.zip", type=click.Path(path_type=Path, dir_okay=False))
@only_option
@click.option("--assignment", metavar="NAME", help="Grade this assignment's modules.")
@click.option(
    "--visibility",
    type=click.Choice(["visible", "after_due_date", "after_published", "hidden"]),
    default="visible",
    show_default=True,
    help="When students see their results.",
)
@click.option(
    "--minutes",
    type=click.IntRange(2, 40),
    default=10,
    show_default=True,
    help="The autograder's timeout, as set on Gradescope.",
)
@click.option(
    "--memory",
    "memory_mb",
    type=click.IntRange(min=768),
    default=768,
    show_default=True,
    metavar="MB",
    help="The container's memory, as set on Gradescope.",
)
@course_option
def gradescope(file: Path, only: tuple[str, ...], assignment: str | None, **choices: Any) -> None:
    """Make an autograder to upload to Gradescope.

    It grades the released modules, unless you choose others. Keep the zip private: it
    holds the solutions and the hidden tests.
    """
    from autograder.gradescope.bundle import make

    click.echo(make(find_course(), file, only, assignment, **choices))
