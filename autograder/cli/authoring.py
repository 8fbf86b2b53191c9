"""Commands that add or import a module, and that turn modules into notebooks."""

import sys
from pathlib import Path

import click

from autograder.cli.options import course_option, find_course, guards
from autograder.errors import GraderFault
from autograder.progress import progress, say, tell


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
    own = [name for name, module in course.modules.items() if not module.notebook]
    modules = list(dict.fromkeys(e.module for e in course.select(only or own)))
    if not modules:
        raise click.UsageError("This course has no modules yet.")
    with progress("Making the notebooks"):
        edited = write_course(course, folder, modules)
    click.echo(f"{folder / 'source'} has: {', '.join(modules)}. It holds the solutions.")
    for path in edited:
        click.echo(f"Left alone, because it was edited: {path}. Delete it to get a new one.")
    click.echo(f"Next, in {folder}: nbgrader generate_assignment {modules[0]}")


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--name", help="The module's name.  [default: the notebook's]")
@course_option
def import_(path: Path, name: str | None) -> None:
    """Add nbgrader or Otter source notebooks to the course, each as a module.

    PATH is a notebook, an assignment's folder, or a whole course. Outside any course, the working
    folder becomes one. The notebook's code is run unconfined, to see that its tests pass.
    """
    from autograder.authoring.importing.modules import GIVEN_UP, course_folder, import_notebooks
    from autograder.authoring.verify import verify_course
    from autograder.course import Course
    from autograder.sandbox.host.launch import IMITATION

    root = course_folder(click.get_current_context().meta.get("course"))
    with progress("Reading the notebooks"):
        imports = {found.name: found.reading for found in import_notebooks(root, path, name)}
    course, is_sound = Course.find(root), True
    for name, findings in verify_course(course, list(imports), IMITATION, fix=True):
        module, reading = course.modules[name], imports[name]
        automatic = sum(exercise.points for exercise in module.exercises)
        by_hand = sum(question.points for question in module.questions.values())
        say(f"{name}: {automatic:g} points are automatic, and {by_hand:g} by hand.")
        lines = [f"Its source is now solutions/{module.notebook}."]
        for who, names in (("Students get", reading.public), ("Only grading has", reading.private)):
            if names:
                lines.append(f"{who}: {', '.join(names)}.")
        lines += [*reading.remarks, *findings.remarks]
        lines += [f"To put right: {complaint}" for complaint in findings.complaints]
        tell(*("  " + line.replace("\n", "\n    ") for line in lines))
        is_sound &= not findings.complaints
    click.echo(GIVEN_UP)
    sys.exit(0 if is_sound else 1)
