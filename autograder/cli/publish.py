"""Commands that make repositories, and keep them up to date."""

from pathlib import Path

import click

from autograder.cli.options import course_option, find_course, guards
from autograder.progress import progress, say

folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
extensions_option = click.option(
    "--out",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The gradebook's folder, whose extensions --solutions waits for.  [default: results]",
)


@click.command()
@folder_argument
@click.option("--empty", is_flag=True, help="Leave out the stock modules and the sample class.")
def init(folder: Path, empty: bool) -> None:
    """Make an instructor's repository, with the stock course and a private seed."""
    from autograder.authoring.init import init

    init(folder, empty)
    click.echo(f"Made {folder}. Keep it private: it holds the solutions and the hidden tests.")
    click.echo("Its README.md shows how to begin, and docs/github.md how to use GitHub.")


@click.command()
@folder_argument
@click.argument("more", nargs=-1, metavar="")
@click.option("--only", multiple=True, metavar="MODULE...", help="The modules to add.")
@click.option("--all", "everything", is_flag=True, help="Add every module.")
@click.option(
    "--update-stubs", is_flag=True, help="Also replace released stubs; students may get conflicts."
)
@click.option("--notebooks", is_flag=True, help="Add a notebook for each module, from now on.")
@click.option(
    "--solutions",
    multiple=True,
    metavar="MODULE",
    help="Publish this module's solutions, for good; may be repeated.",
)
@extensions_option
@course_option
def release(
    folder: Path,
    more: tuple[str, ...],
    only: tuple[str, ...],
    everything: bool,
    update_stubs: bool,
    notebooks: bool,
    solutions: tuple[str, ...],
    out: Path | None,
) -> None:
    """Make the students' repository in DIR, or add a commit to it.

    Without --only, a first release has every module, and a later one updates those that
    students already have. The modules are verified first, and their visible tests are run
    inside the release.
    """
    from autograder.authoring.readiness import require_ready
    from autograder.authoring.release import release
    from autograder.classroom.gradebook.extensions import last_extensions

    if more and not only:
        raise click.UsageError(f"Put --only before the modules: --only {' '.join(more)}")
    if only and everything:
        raise click.UsageError("Give --only or --all, not both.")
    course = find_course()
    modules = list(course.modules) if everything else [*only, *more]
    extended = last_extensions(course, out or course.root / "results") if solutions else {}
    with progress("Making the release"):
        done = release(
            course, folder, modules, update_stubs, notebooks, require_ready, solutions, extended
        )

    state = "has a new commit to push" if done.committed else "is up to date"
    click.echo(f"{folder} {state}. Modules: {', '.join(done.modules)}.")
    if solutions:
        click.echo(f"Once pushed, the solutions of {', '.join(solutions)} are public for good.")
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
        click.echo(f"Commit {course.root / 'pyproject.toml'}: it has the seed and this release.")


@click.command()
@click.option(
    "--take",
    multiple=True,
    metavar="MODULE",
    help="Take this stock module, though it is new, edited or released; may be repeated.",
)
@course_option
def upgrade(take: tuple[str, ...]) -> None:
    """Bring the course to the installed version, and keep your edits.

    Nothing is committed, so `git diff` shows what changed.
    """
    from autograder.authoring.proved import Proofs
    from autograder.authoring.shown import shown_values
    from autograder.authoring.upgrade import saved_folder, upgrade
    from autograder.authoring.verify import verify_course

    with progress("Upgrading the course"):
        done = upgrade(course := find_course(), take)
    if not done.changed:
        click.echo(f"The course has version {done.version} already.")
    else:
        click.echo(
            f"The course now has version {done.version}. Files changed: {len(done.changed)}."
        )
    kept = [f"{module} ({why})" for module, why in done.kept.items()]
    for label, names in {
        "Their side rules are now written in their settings": done.given_side_rules,
        "Now declared in their solutions and tests": done.declarations.written,
        "Stock modules that stay as they were, unless you add --take MODULE": kept,
        "New stock modules, which --take MODULE adds": done.offered,
        "Your edits were merged with the new version": done.merged,
        "Left as you edited them, though there is a new version": done.left_alone,
        f"Replaced, with your version saved in {saved_folder(course)}": done.saved,
    }.items():
        if names:
            click.echo(f"{label}: {', '.join(names)}.")
    for question in done.declarations.open:
        click.secho(f"  - {question}", fg="yellow")
    if done.changed:
        course = find_course()
        if own := [module for module in course.modules if module not in done.taken]:
            click.echo(f"Regenerating the stubs and recordings of {', '.join(own)}.")
            shown = {module: shown_values(course, module) for module in own}
            stock = Proofs(course, own).of_stock()
            run = verify_course(course, own, guards(no_sandbox=True), fix=True, stock=stock)
            for module, findings in run:
                if gone := sorted(shown[module] - shown_values(course, module)):
                    say(
                        f"  - {module}: now kept from students: {', '.join(gone)}. An earlier "
                        "release still shows them, so replace any hidden values that they hold.",
                        colour="yellow",
                    )
                for complaint in findings.complaints:
                    say(f"  - {module}: " + complaint.replace("\n", "\n    "), colour="red")
        click.echo("Next: read CHANGELOG.md, commit, and run `pip install -c constraints.txt -e .`")
