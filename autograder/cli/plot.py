"""The command that draws a module's picture."""

from pathlib import Path

import click

from autograder.cli.options import course_option, find_course
from autograder.errors import InputError
from autograder.progress import progress
from autograder.text import printable


@click.command()
@click.argument("target")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the picture to this .png, .svg or .pdf file instead.",
)
@click.option(
    "--submission",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="Draw with this code instead of exercises/. It runs unconfined, so name only code "
    "that you trust, such as solutions.",
)
@course_option
def plot(target: str, out: Path | None, submission: Path | None) -> None:
    """Draw a module's picture with your own functions.

    TARGET is a module, or one of its exercises. The picture opens in a window
    or, if there is no screen, goes to a file whose name is printed.
    """
    course = find_course()
    modules = list(dict.fromkeys(exercise.module for exercise in course.select([target])))
    if len(modules) != 1:
        raise InputError(f"Name one module for {target!r}: {', '.join(modules)}.")
    module = modules[0]
    if not course.picture(module).is_file():
        raise InputError(f"The module {module} has no picture.")

    import matplotlib

    from autograder.intake.reader import read_submission
    from autograder.study import pictures
    from autograder.study.checker import own_work

    work = read_submission(submission, course) if submission else own_work(course)
    if module not in work.sources:
        raise InputError(f"There is no {module}.py in {submission or 'exercises/'}.")
    # Absolute, because the student's code may change the working folder.
    file = (out or course.state / "pictures" / f"{module}.png").absolute()
    backend = None if out else pictures.screen()
    matplotlib.use("agg")  # whatever the student's code draws for itself stays off the screen

    seconds = 2 * course.limits(module).cpu_seconds
    with progress("Drawing"):
        namespace = pictures.load(work, module, seconds)
        picture = pictures.draw(course.picture(module), namespace, seconds)
    for note in picture.notes:
        click.echo(note)
    if backend:
        click.echo("Close the window to finish.")
        pictures.show(picture, module, backend)
    else:
        pictures.save(picture, file)
        click.echo(printable(f"The picture is in {out or file}"))
