"""The command that builds the course as a static site."""

from pathlib import Path

import click

from autograder.cli.options import course_option, find_course
from autograder.cli.publish import extensions_option, folder_argument


@click.command()
@folder_argument
@click.option(
    "--solutions",
    is_flag=True,
    help="Also publish the solutions, the hidden tests and their data.",
)
@extensions_option
@course_option
def site(folder: Path, solutions: bool, out: Path | None) -> None:
    """Build a static site in DIR, on which learners practise in a browser.

    It holds only what a release holds. Building it needs Node.js, with npm.
    """
    from autograder.classroom.gradebook.extensions import last_extensions
    from autograder.site.build import build

    course = find_course()
    extended = last_extensions(course, out or course.root / "results") if solutions else {}
    local = build(course, folder, solutions, extended)
    for reason in dict.fromkeys(local.values()):
        ids = [id for id in local if local[id] == reason]
        click.echo(f"Only in a local copy, because {reason}: {', '.join(ids)}.")
    if solutions:
        click.echo("Whoever can open this site has the solutions, the hidden tests and their data.")
    click.echo(f"Built {folder}. To look at it: python -m http.server -b localhost -d {folder}")
