"""Commands for a student. They run the student's own code unconfined, on any system."""

import sys
from typing import TYPE_CHECKING

import click

from autograder.cli.options import course_option, find_course, json_option
from autograder.progress import progress

if TYPE_CHECKING:
    from autograder.result import Result


@click.command()
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@click.option("--watch", is_flag=True, help="Check again whenever you save.")
@click.option("--hidden", is_flag=True, help="Also run the hidden tests, if your copy has them.")
@json_option
@course_option
def check(targets: tuple[str, ...], watch: bool, hidden: bool, as_json: bool) -> None:
    """Run the visible tests on your work in exercises/ or notebooks/.

    TARGET is a module or an exercise id. Without one, this shows your progress
    and what to do next.
    """
    from autograder.advice.judge import AdvisingJudge
    from autograder.feedback.terminal import open_console, print_check
    from autograder.sandbox.host.launch import IMITATION
    from autograder.study import screen
    from autograder.study.checker import Checker
    from autograder.study.guide import Guide
    from autograder.study.watching import WatchingJudge

    course = find_course()
    console = open_console()
    guide = Guide(course, targets, hidden)
    result = None

    def say_checking() -> None:
        if not as_json:
            console.print("Checking...")

    kind = WatchingJudge if watch else AdvisingJudge
    with kind(course, IMITATION, hidden=hidden, reuse=course.state / "checks") as judge:
        checker = Checker(judge, course.select(targets))
        if watch and console.is_interactive and not as_json:
            sys.exit(_exit_status(screen.watch(console, checker, course, guide)))
        for event in checker.watch(say_checking) if watch else [checker.check(with_bar=True)]:
            if isinstance(event, Exception):
                click.echo(f"{event}\nWatching for changes. Press Ctrl-C to stop.", err=True)
            elif event and as_json:
                click.echo((result := event).to_json())
            elif event:
                print_check(console, result := event, bool(targets), hidden)
                for line in guide.after_a_check(event):
                    console.print(line, soft_wrap=True)
                if watch:
                    console.print("\nWatching for changes. Press Ctrl-C to stop.")
    sys.exit(_exit_status(result))


def _exit_status(result: "Result | None") -> int:
    passed = result and not result.held and all(e.status == "passed" for e in result.exercises)
    return 0 if passed else 1


@click.command()
@click.argument("target", required=False)
@course_option
def hint(target: str | None) -> None:
    """Show the next hint for an exercise.

    For a module, or with no TARGET, that is the exercise that `check` says is next.
    """
    from autograder.feedback.terminal import next_exercise, open_console
    from autograder.study.hints import reveal_next

    course = find_course()
    console = open_console()
    exercises = course.select([target] if target else [])
    if len(exercises) > 1:
        from autograder.advice.judge import AdvisingJudge
        from autograder.sandbox.host.launch import IMITATION
        from autograder.study.checker import Checker

        with AdvisingJudge(course, IMITATION, hidden=False, reuse=course.state / "checks") as judge:
            upcoming = next_exercise(Checker(judge, exercises).check(with_bar=True))
        if upcoming is None:
            console.print("All of these pass the visible tests. Name one exercise for its hints.")
            return
        exercises = [course.exercises[upcoming.id]]
    exercise = exercises[0]
    hints = reveal_next(course, exercise)
    console.print(exercise.id, style="bold")
    for number, text in enumerate(hints, 1):
        style = "" if number == len(hints) else "dim"
        console.print(f"Hint {number} of {len(exercise.hints)}: {text}", style=style)
    if len(hints) < len(exercise.hints):
        console.print("Ask again for the next hint.")
    else:
        lesson = course.lesson(exercise.module)
        text = "There are no more hints." if hints else "There are no hints."
        if lesson.is_file():
            text += f" The lesson is {lesson.relative_to(course.root).as_posix()}."
        console.print(text)


@click.command()
@click.argument("target")
@course_option
def reset(target: str) -> None:
    """Take an exercise, or each exercise of a module, back to its stub.

    The file as it was is kept in .saved/.
    """
    from autograder.study.reset import reset

    course = find_course()
    done = reset(course, course.select([target]))
    for file, copy in done:
        click.echo(f"Reset {target} in {file}." + (f" The old text is in {copy}." if copy else ""))
    if not done:
        click.echo(f"{target} is as its stub already.")


@click.command()
@click.argument("target")
@click.option("--anyway", is_flag=True, help="Show it, though your answer does not pass yet.")
@course_option
def solution(target: str, anyway: bool) -> None:
    """Show the course's solution beside your answer, if it has been published."""
    from autograder.advice.judge import AdvisingJudge
    from autograder.feedback.terminal import open_console
    from autograder.sandbox.host.launch import IMITATION
    from autograder.study.checker import own_work
    from autograder.study.solution import print_beside, published

    course = find_course()
    exercises = course.select([target])
    references = {exercise.module: published(course, exercise.module) for exercise in exercises}
    work = own_work(course)
    if not anyway:
        with progress("Checking"), AdvisingJudge(course, IMITATION, hidden=False) as judge:
            results = judge.grade(work, exercises, quick=True).exercises
        if failing := [result.id for result in results if result.status != "passed"]:
            click.echo(f"Not passing yet: {', '.join(failing)}.")
            click.echo("You learn most by finishing first. To look now, add --anyway.")
            sys.exit(1)
    console = open_console()
    for exercise in exercises:
        mine = work.sources.get(exercise.module)
        print_beside(console, course, exercise, mine, references[exercise.module])
