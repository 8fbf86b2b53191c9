"""Commands for one submission, and for the course itself."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.options import (
    course_option,
    find_course,
    guards,
    json_option,
    no_sandbox_option,
    only_option,
)
from autograder.progress import progress, say, track

if TYPE_CHECKING:
    from autograder.course import Course, Exercise
    from autograder.result import Result
    from autograder.source.source import Submission

# With work on fewer modules than this, starting processes costs more than it saves.
_WORTH_A_POOL = 4


def _mark(
    course: "Course", guarded: tuple[str, ...], work: "Submission", exercises: list["Exercise"]
) -> "Result":
    """Mark a submission, with its modules shared out among the cores if that is quicker."""
    from autograder.pool import Pool, Setup, core_count, mark
    from autograder.result import Result
    from autograder.source.program import Program

    begun = {e.module for e in filter(Program(work.sources).started, exercises)}
    if len(begun) < _WORTH_A_POOL or core_count() == 1:
        from autograder.advice.judge import AdvisingJudge

        with progress("Grading"), AdvisingJudge(course, guarded) as judge:
            judge.prepare([])  # refuses at once if there is no sandbox
            return judge.grade(work, exercises)
    modules = list(dict.fromkeys(e.module for e in exercises))
    setup = Setup(course.root, course.settings, guarded)
    with closing(Pool(setup, min(core_count(), len(begun)))) as pool:
        # The last modules tend to be the longest, and should not be left to run alone.
        last_first = sorted(exercises, key=lambda e: -modules.index(e.module))
        results = dict(track(pool.for_each_module(mark, last_first, work), "Grading", len(modules)))
    return Result.joined([results[module] for module in modules])


@click.command()
@click.argument("path", type=click.Path(path_type=Path), required=False, metavar="PATH")
@only_option
@json_option
@click.option("--full", is_flag=True, help="The instructor's view: also what hidden tests saw.")
@no_sandbox_option
@course_option
def grade(
    path: Path | None, only: tuple[str, ...], as_json: bool, full: bool, no_sandbox: bool
) -> None:
    """Mark one submission against the visible and hidden tests.

    PATH is a folder, a zip, a .py file or a notebook.
    """
    from autograder.errors import Doubtful, InputError, NoMark
    from autograder.feedback.terminal import open_console, print_grade
    from autograder.intake.reader import read_submission
    from autograder.sandbox.host.private import keep_private

    course = find_course()
    exercises = course.select(only)
    if not path or (not path.exists() and str(path) in {*course.modules, *course.exercises}):
        own = f"autograder check {path} --hidden" if path else "autograder check --hidden"
        raise InputError(f"`grade` needs a folder or a file. To test your own work, run `{own}`.")
    keep_private(path, path.absolute().parent)  # other submissions may be beside it
    try:
        submission = read_submission(path, course, {e.module for e in exercises})
        result = _mark(course, guards(no_sandbox), submission, exercises)
        if result.held and not full:
            raise Doubtful("Add --full to see why, and what its tests gave.")
    except NoMark as held:
        raise NoMark(f"No mark: the submission is {held.state}. {held}") from None
    result = result if full else result.for_student()
    if as_json:
        click.echo(result.to_json())
    else:
        print_grade(open_console(), result)
    if result.held:
        raise Doubtful(f"No mark: the submission is held. {result.why_held()}")


@click.command()
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@click.option("--fix", is_flag=True, help="Regenerate stubs and recordings; keeps filled-in stubs.")
@click.option("--mutants", is_flag=True, help="Also mutate the solutions, and list survivors.")
@click.option(
    "--faults", is_flag=True, help="Also plant every mistake, to prove it is charged once."
)
@click.option("--seed", help="Draw the hidden cases from this seed instead of the course's.")
@click.option("--jobs", type=click.IntRange(min=1), help="Processes.  [default: one a core]")
@no_sandbox_option
@course_option
def verify(
    targets: tuple[str, ...],
    fix: bool,
    mutants: bool,
    faults: bool,
    seed: str | None,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """Prove the course: right answers pass, wrong ones fail."""
    from collections import Counter

    from autograder.authoring.verify import verify_course

    def listed(counts: Counter[str]) -> str:
        singular = {what: what.removesuffix("s") for what in counts if " by " not in what}
        return ", ".join(
            f"{count} {singular.get(what, what) if count == 1 else what}"
            for what, count in counts.items()
            if count
        )

    total: Counter[str] = Counter()
    course = find_course()
    run = verify_course(course, targets, guards(no_sandbox), fix, mutants, seed, jobs, faults)
    for module, findings in run:
        say(f"{module}: {listed(findings.counts)}")
        for complaint in findings.complaints:
            say("  - " + complaint.replace("\n", "\n    "), colour="red")
        for remark in findings.remarks:
            say(f"  Note: {remark}")
        total.update(findings.counts, complaints=len(findings.complaints))
    complaints = total.pop("complaints", 0)
    click.echo(f"In all: {listed(total)}")
    sound = f"No complaints about {', '.join(targets)}." if targets else "The course is sound."
    click.echo(f"Complaints: {complaints}." if complaints else sound)
    sys.exit(1 if complaints else 0)
