"""The command that builds the course as a static site."""

from functools import partial
from pathlib import Path

import click

from autograder.cli.options import course_option, find_course


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--solutions",
    is_flag=True,
    help="Also publish the solutions, the hidden tests and their data.",
)
@course_option
def site(folder: Path, solutions: bool) -> None:
    """Build a static site in DIR, on which learners practise in a browser.

    It holds only what a release holds. Building it needs Node.js, with npm.
    """
    from autograder.site.build import build

    local = build(find_course(), folder, solutions, partial(click.echo, err=True))
    for reason in dict.fromkeys(local.values()):
        ids = [id for id in local if local[id] == reason]
        click.echo(f"Only in a local copy, because {reason}: {', '.join(ids)}.")
    if solutions:
        click.echo("Whoever can open this site has the solutions, the hidden tests and their data.")
    click.echo(f"Built {folder}. To look at it: python -m http.server -b localhost -d {folder}")
