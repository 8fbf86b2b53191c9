"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.course import Course


def _remember_course(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder:
        context.meta["course"] = folder


course_option = click.option(
    "--course",
    type=click.Path(path_type=Path),
    metavar="DIR",
    callback=_remember_course,
    expose_value=False,
    help="The course's folder.  [default: found from here upwards]",
)
only_option = click.option(
    "--only", multiple=True, metavar="TARGET", help="A module or exercise id; may be repeated."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Run the code unconfined. Only for code that you trust."
)


def find_course() -> "Course":
    from autograder.course import Course

    return Course.find(click.get_current_context().meta.get("course"))


def guards(no_sandbox: bool) -> tuple[str, ...]:
    from autograder.sandbox.host.launch import NO_SANDBOX, SANDBOX

    return NO_SANDBOX if no_sandbox else SANDBOX
