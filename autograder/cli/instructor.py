"""Commands for one submission, and for the course itself."""

import sys
from pathlib import Path

import click

from autograder.cli.options import (
    course_option,
    find_course,
    guards,
    json_option,
    no_sandbox_option,
    only_option,
)


def _on_a_terminal(message: str) -> None:
    if sys.stderr.isatty():
        click.echo(message, err=True)


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@only_option
@json_option
@click.option("--full", is_flag=True, help="The instructor's view: also what hidden tests saw.")
@no_sandbox_option
@course_option
def grade(path: Path, only: tuple[str, ...], as_json: bool, full: bool, no_sandbox: bool) -> None:
    """Mark one submission against the visible and hidden tests.

    PATH is a folder, a zip, a .py file or a notebook.
    """
    from autograder.errors import NoMark
    from autograder.feedback.terminal import open_console, print_grade
    from autograder.judge.judge import Judge, in_begun_modules
    from autograder.judge.warmup import draw_missing
    from autograder.sandbox.host.private import keep_private
    from autograder.submission.program import Program
    from autograder.submission.reader import read_submission

    course = find_course()
    exercises = course.select(only)
    keep_private(path, path.absolute().parent)  # other submissions may be beside it
    try:
        submission = read_submission(path, course, {e.module for e in exercises})
        with Judge(course, guards(no_sandbox)) as judge:
            judge.prepare([])  # refuses at once if there is no sandbox
            begun = in_begun_modules(Program(submission.sources), exercises)
            draw_missing(course, begun, announce=_on_a_terminal)
            result = judge.grade(submission, exercises)
    except NoMark as held:
        raise NoMark(f"No mark: the submission is {held.state}. {held}") from None
    result = result if full else result.for_student()
    if as_json:
        click.echo(result.to_json())
    else:
        print_grade(open_console(), result)


@click.command()
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@click.option("--fix", is_flag=True, help="Regenerate stubs and recordings; keeps filled-in stubs.")
@click.option("--mutants", is_flag=True, help="Also mutate the solutions, and list survivors.")
@click.option("--seed", help="Draw the hidden cases from this seed instead of the course's.")
@click.option("--jobs", type=click.IntRange(min=1), help="Processes.  [default: one a core]")
@no_sandbox_option
@course_option
def verify(
    targets: tuple[str, ...],
    fix: bool,
    mutants: bool,
    seed: str | None,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """Prove the course: right answers pass, wrong ones fail."""
    from collections import Counter

    from autograder.authoring.verify import verify_course

    total: Counter[str] = Counter()
    course = find_course()
    run = verify_course(course, targets, guards(no_sandbox), fix, mutants, seed, jobs)
    for module, findings in run:
        counts = ", ".join(f"{count} {what}" for what, count in findings.counts.items())
        click.echo(f"{module}: {counts}")
        for complaint in findings.complaints:
            click.secho("  - " + complaint.replace("\n", "\n    "), fg="red")
        total.update(findings.counts, complaints=len(findings.complaints))
    complaints = total.pop("complaints", 0)
    click.echo("In all: " + ", ".join(f"{count} {what}" for what, count in total.items()))
    click.echo(f"Complaints: {complaints}." if complaints else "The course is sound.")
    sys.exit(1 if complaints else 0)
