"""Commands for one submission, and for the course itself."""

import os
import shutil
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
    from autograder.advice.judge import AdvisingJudge
    from autograder.course import Exercise
    from autograder.pool import Setup
    from autograder.source.source import Submission

# With fewer modules than this to draw, starting processes costs more than it saves.
_WORTH_A_POOL = 4


def _mark_ahead(
    judge: "AdvisingJudge", setup: "Setup", submission: "Submission", exercises: list["Exercise"]
) -> None:
    """Mark on all cores the modules whose cases are still to be drawn, which takes most time."""
    from autograder.pool import Pool, core_count, mark_ahead
    from autograder.source.program import Program

    exercises = [e for e in exercises if not judge.course.modules[e.module].beside]
    missing = [e for e in exercises if not judge.suites.location(e.id).exists()]
    begun = {e.module for e in filter(Program(submission.sources).started, missing)}
    if len(begun) >= _WORTH_A_POOL and core_count() > 1:
        with closing(Pool(setup, min(core_count(), len(begun)))) as pool:
            chosen = [e for e in exercises if e.module in begun]
            marked = pool.for_each_module(mark_ahead, chosen, submission)
            list(track(marked, "Drawing the test cases, once for this course", len(begun)))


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
    from autograder.advice.judge import AdvisingJudge
    from autograder.errors import Doubtful, InputError, NoMark
    from autograder.feedback.terminal import open_console, print_grade
    from autograder.intake.reader import read_submission
    from autograder.pool import Setup
    from autograder.sandbox.host.private import keep_private

    course = find_course()
    exercises = course.select(only)
    if not path or (not path.exists() and str(path) in {*course.modules, *course.exercises}):
        own = f"autograder check {path} --hidden" if path else "autograder check --hidden"
        raise InputError(f"`grade` needs a folder or a file. To test your own work, run `{own}`.")
    keep_private(path, path.absolute().parent)  # other submissions may be beside it
    # In the course, so that a run which is killed leaves no hidden values anywhere else.
    marked = course.state / f"marked-{os.getpid()}"
    try:
        submission = read_submission(path, course, {e.module for e in exercises})
        setup = Setup(course.root, course.settings, guards(no_sandbox), marked)
        with progress("Grading"), AdvisingJudge(course, setup.guards, reuse=marked) as judge:
            judge.prepare([])  # refuses at once if there is no sandbox
            _mark_ahead(judge, setup, submission, exercises)
            result = judge.grade(submission, exercises)
        if result.held and not full:
            raise Doubtful("Add --full to see why, and what its tests gave.")
    except NoMark as held:
        raise NoMark(f"No mark: the submission is {held.state}. {held}") from None
    finally:
        shutil.rmtree(marked, ignore_errors=True)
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
