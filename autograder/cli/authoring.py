"""Commands that add a module, and that turn modules into notebooks."""

from pathlib import Path

import click

from autograder.cli.options import course_option, find_course, guards
from autograder.errors import GraderFault


@click.command()
@click.argument("module")
@course_option
def new(module: str) -> None:
    """Add a small working module, to edit into your own."""
    from autograder.authoring.scaffold import scaffold
    from autograder.authoring.verify import verify_course

    written = scaffold(find_course(), module)
    course = find_course()
    # Only our own example runs here, so this needs no sandbox and works on any system.
    for _, findings in verify_course(course, [module], guards(no_sandbox=True), fix=True):
        if findings.complaints:
            raise GraderFault("\n".join(findings.complaints))
    click.echo(f"Edit {written.relative_to(course.root).as_posix()}; see docs/authoring.md.")
    click.echo(f"Then run: autograder verify {module} --fix")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--only", multiple=True, metavar="MODULE", help="One module; may be repeated.")
@course_option
def notebooks(folder: Path, only: tuple[str, ...]) -> None:
    """Make or update an nbgrader course in DIR: an assignment for each module."""
    from autograder.authoring.notebooks import write_course

    course = find_course()
    modules = list(dict.fromkeys(e.module for e in course.select(only or course.modules)))
    if not modules:
        raise click.UsageError("This course has no modules yet.")
    edited = write_course(course, folder, modules)
    click.echo(f"{folder / 'source'} has: {', '.join(modules)}. It holds the solutions.")
    for path in edited:
        click.echo(f"Left alone, because it was edited: {path}. Delete it to get a new one.")
    click.echo(f"Next, in {folder}: nbgrader generate_assignment {modules[0]}")
