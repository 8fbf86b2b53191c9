"""The command that makes a Gradescope autograder."""

from pathlib import Path
from typing import Any

import click

from autograder.cli.options import course_option, find_course, only_option
from autograder.errors import InputError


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
    from autograder.gradescope.bundle import write_zip
    from autograder.gradescope.plan import Plan

    course = find_course()
    if file.suffix.lower() != ".zip":
        raise InputError(f"The file's name must end in .zip, as in {file.stem}.zip.")
    if not course.has_solutions:
        raise InputError("This is a student's copy of the course, which has no hidden tests.")
    if assignment and assignment not in course.settings.assignments:
        known = ", ".join(course.settings.assignments) or "none"
        raise InputError(f"There is no assignment named {assignment!r}. The course has: {known}.")
    targets = only or (course.settings.assignments[assignment].modules if assignment else ())
    exercises = course.select(targets)
    plan = Plan(exercises=tuple(exercise.id for exercise in exercises), **choices)
    write_zip(course, plan, file)
    points = sum(exercise.points for exercise in exercises)
    click.echo(f"Wrote {file}. Keep it private: it holds the solutions and the hidden tests.")
    click.echo(f"Exercises: {len(exercises)}. On Gradescope, set Autograder Points to {points:g}.")
    for module in course.modules.values():
        for name, question in module.by_hand(exercises).items():
            click.echo(
                f"Left out: {module.name}.{name}, marked by hand out of {question.points:g}."
            )
    if (memory := plan.student_memory_mb(course)) < course.settings.limits.memory_mb:
        click.echo(f"Student code may use {memory:g} MB of memory there; --memory gives it more.")
