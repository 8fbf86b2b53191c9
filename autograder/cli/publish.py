"""Commands that make repositories."""

from pathlib import Path

import click

from autograder.cli.options import course_option, find_course

folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))


@click.command()
@folder_argument
def init(folder: Path) -> None:
    """Make an instructor's repository, with the stock course and a private seed."""
    from autograder.authoring.init import init

    init(folder)
    click.echo(f"Made {folder}. Keep it private: it holds the solutions and the hidden tests.")
    click.echo("Its README.md shows how to grade a class, and docs/github.md how to use GitHub.")


@click.command()
@folder_argument
@click.argument("more", nargs=-1, metavar="")
@click.option("--only", multiple=True, metavar="MODULE...", help="The modules to add.")
@click.option("--all", "everything", is_flag=True, help="Add every module.")
@click.option(
    "--update-stubs", is_flag=True, help="Also replace released stubs; students may get conflicts."
)
@click.option("--notebooks", is_flag=True, help="Add a notebook for each module, from now on.")
@course_option
def release(
    folder: Path,
    more: tuple[str, ...],
    only: tuple[str, ...],
    everything: bool,
    update_stubs: bool,
    notebooks: bool,
) -> None:
    """Make the students' repository in DIR, or add a commit to it.

    Without --only, a first release has every module, and a later one updates those that
    students already have.
    """
    from autograder.authoring.release import release

    if more and not only:
        raise click.UsageError(f"Put --only before the modules: --only {' '.join(more)}")
    if only and everything:
        raise click.UsageError("Give --only or --all, not both.")
    course = find_course()
    modules = list(course.modules) if everything else [*only, *more]
    done = release(course, folder, modules, update_stubs=update_stubs, notebooks=notebooks)

    state = "has a new commit to push" if done.committed else "is up to date"
    click.echo(f"{folder} {state}. Modules: {', '.join(done.modules)}.")
    if waiting := [module for module in course.modules if module not in done.modules]:
        click.echo(f"Not released: {', '.join(waiting)}. Add them with --only or --all.")
    if done.first and course.settings.released:
        click.echo("This starts a new history. For existing forks, release into a clone of theirs.")
    if done.stale_stubs:
        click.echo(f"Left alone, though the course's differ: {', '.join(done.stale_stubs)}.")
        click.echo("--update-stubs replaces them, which may conflict with students' work.")
    if done.replaced:
        click.echo(f"Edits made there were replaced, and remain in git: {', '.join(done.replaced)}")
    if done.settings_changed:
        click.echo(f"Commit {course.root / 'pyproject.toml'}: it has the seed and these modules.")
