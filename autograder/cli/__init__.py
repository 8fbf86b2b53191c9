"""The `autograder` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import io
import os
import sys
import traceback
from importlib import import_module
from pathlib import Path

import click

from autograder.cli.options import course_option
from autograder.errors import AutograderError, InputError
from autograder.text import printable

# Each command, and the file beside this one that defines it. A release leaves some files out.
COMMANDS = {
    "check": "student",
    "hint": "student",
    "plot": "plot",
    "reset": "student",
    "solution": "student",
    "grade": "instructor",
    "verify": "instructor",
    "class": "classroom",
    "init": "publish",
    "release": "publish",
    "upgrade": "publish",
    "site": "site",
    "new": "authoring",
    "import": "authoring",
    "notebooks": "authoring",
    "canvas": "canvas",
    "github": "github",
    "gradescope": "gradescope",
}
# The steps of the workflows that a student's repository has.
_STUDENT_STEPS = ("check", "start")
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _command(name: str) -> click.Command:
    if not _has(COMMANDS[name]):
        return _left_out(name)
    found = vars(import_module(f"autograder.cli.{COMMANDS[name]}")).values()
    command = next(c for c in found if isinstance(c, click.Command) and c.name == name)
    if name == "github" and isinstance(command, click.Group) and not _has("instructor"):
        for step in command.commands.keys() - _STUDENT_STEPS:
            command.add_command(_left_out(step))
    return command


def _has(file: str) -> bool:
    return Path(__file__).with_name(f"{file}.py").is_file()


def _left_out(name: str) -> click.Command:
    """A hidden command that takes any arguments, and says why it cannot run."""

    def refuse() -> None:
        raise InputError(
            f"This is a student's copy of the course, which has no `{name}` command. "
            "To test your work, run `autograder check`."
        )

    anything = {"ignore_unknown_options": True, "allow_extra_args": True}
    return click.Command(name, anything, refuse, hidden=True, add_help_option=False)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ml-groundwork", prog_name="autograder")
@course_option
def autograder() -> None:
    """Check, grade and publish programming exercises.

    Exit status: 0 done, 1 something failed `check` or `verify`, 2 unusable input,
    3 the grader's own fault.
    """


for _name in COMMANDS:
    autograder.add_command(_command(_name))


def main() -> None:
    # Our arrays are tiny: more threads only slow NumPy's start, and crowd parallel jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects come from imports and last to the end, so looking for cycles among them is waste.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        autograder()
    except AutograderError as error:
        click.echo(printable(str(error)), err=True)
        sys.exit(error.exit_status)
    except OSError as error:
        click.echo(printable(f"The grader could not go on: {error}"), err=True)
        sys.exit(3)
    except Exception:
        traceback.print_exc()
        click.echo("This is a fault in the grader, not in the work.", err=True)
        sys.exit(3)
