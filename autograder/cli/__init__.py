"""The `autograder` command. Each subcommand imports what it needs only when it runs."""

import io
import os
import sys
import traceback

import click

from autograder.cli import authoring, classroom, github, instructor, plot, publish, student
from autograder.cli.options import course_option
from autograder.errors import AutograderError
from autograder.text import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@course_option
def autograder() -> None:
    """Check, grade and publish programming exercises.

    Exit status: 0 done, 1 something failed `check` or `verify`, 2 unusable input,
    3 the grader's own fault.
    """


for command in (
    student.check,
    student.hint,
    plot.plot,
    instructor.grade,
    classroom.classroom,
    instructor.verify,
    publish.init,
    publish.release,
    authoring.new,
    authoring.notebooks,
    github.github,
):
    autograder.add_command(command)


def main() -> None:
    # Our arrays are tiny: more threads only slow NumPy's start, and crowd parallel jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
