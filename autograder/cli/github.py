"""Commands for GitHub. All but `collect` are steps of the workflows."""

import sys
from pathlib import Path

import click

from autograder.cli.options import course_option, find_course

_FOLDER = click.Path(path_type=Path)
_MINUTES = click.FloatRange(min=0, max=10_000, min_open=True)
# Seconds to wait for rate limits. A workflow pays for them, and its next run carries on anyway.
_WORKFLOW_PATIENCE = 600


@click.group()
def github() -> None:
    """Grade pull requests, and collect forks. The token is read from GH_TOKEN."""


@github.command()
@click.argument("repository", required=False)
@click.option("--roster", type=_FOLDER, metavar="FILE", help="With `github` or `repository`.")
@click.option("--before", metavar="TIME", help="Take the last push up to this time, with its zone.")
@click.option("--out", type=_FOLDER, default="submissions", show_default=True, metavar="DIR")
@click.option(
    "--results",
    type=_FOLDER,
    default="results",
    show_default=True,
    metavar="DIR",
    help="The gradebook whose extensions --before allows for.",
)
@course_option
def collect(
    repository: str | None, roster: Path | None, before: str | None, out: Path, results: Path
) -> None:
    """Gather the class's work, for `class grade`.

    It comes from the forks of REPOSITORY, or from the repositories that the roster names.
    """
    from autograder.github.collect import collect

    collect(find_course(), repository, roster, before, out, results)


@github.command()
@click.argument("checkout", type=_FOLDER)
@course_option
def check(checkout: Path) -> None:
    """Test the work in CHECKOUT, with a job summary and annotations.

    Exercises that are not started do not fail it.
    """
    from autograder.github.check import check

    sys.exit(0 if check(find_course(), checkout) else 1)


@github.command()
@click.argument("repository")
@click.argument("queue", type=_FOLDER)
@click.option("--marks", is_flag=True, envvar="SHOW_MARKS", help="Put points in the comments.")
@course_option
def find(repository: str, queue: Path, marks: bool) -> None:
    """Put the exercise files of ungraded pull requests in QUEUE."""
    from autograder.github.api import GitHub, repository_name
    from autograder.github.find import find

    with GitHub(_WORKFLOW_PATIENCE) as client:
        find(client, find_course(), repository_name(repository), queue, marks)


@github.command()
@click.argument("queue", type=_FOLDER)
@click.argument("reports", type=_FOLDER)
@click.option("--minutes", type=_MINUTES, default=40, show_default=True, help="For the queue.")
@click.option("--each", type=_MINUTES, default=10, show_default=True, help="Minutes for one.")
@course_option
def grade(queue: Path, reports: Path, minutes: float, each: float) -> None:
    """Grade QUEUE in the sandbox, into REPORTS. Needs no token."""
    from autograder.github.queue import grade_queue

    grade_queue(find_course(), queue, reports, minutes, each)


@github.command()
@click.argument("repository")
@click.argument("reports", type=_FOLDER)
def comment(repository: str, reports: Path) -> None:
    """Add or update the comment for each of REPORTS."""
    from autograder.github import comments, tasks
    from autograder.github.api import GitHub, repository_name
    from autograder.github.client import Throttled

    try:
        with GitHub(_WORKFLOW_PATIENCE) as client:
            comments.post(client, repository_name(repository), tasks.load(reports))
    except Throttled as limit:
        click.echo(f"{limit} The rest wait for the next run.")


@github.command()
@click.argument("repository")
def start(repository: str) -> None:
    """Run the grading workflow of the instructor's REPOSITORY now."""
    from autograder.github.api import GitHub, Repository, repository_name

    with GitHub(patience=120) as client:
        path = f"/repos/{repository_name(repository)}"
        request = {"ref": client.get(path, Repository).default_branch}
        client.request("POST", f"{path}/actions/workflows/grade.yml/dispatches", json=request)
    click.echo("Grading was asked for.")
