"""Commands for a student. They run the student's own code unconfined, on any system."""

import sys

import click

from autograder.cli.options import course_option, find_course, json_option


@click.command()
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@click.option("--watch", is_flag=True, help="Check again whenever you save.")
@json_option
@course_option
def check(targets: tuple[str, ...], watch: bool, as_json: bool) -> None:
    """Run the visible tests on your work in exercises/ or notebooks/.

    TARGET is a module or an exercise id. Without one, this shows your progress
    and what to do next.
    """
    from autograder.feedback.terminal import open_console, print_check
    from autograder.judge.judge import Judge
    from autograder.sandbox.host.launch import IMITATION
    from autograder.study.checker import Checker

    course = find_course()
    console = open_console()
    passed = False

    def say_checking() -> None:
        if not as_json:
            console.clear()
            console.print("Checking...")

    with Judge(course, IMITATION, hidden=False, reuse=course.state / "checks") as judge:
        checker = Checker(judge, course.select(targets))
        for result in checker.watch(say_checking) if watch else [checker.check()]:
            if isinstance(result, Exception):
                click.echo(f"{result}\nWatching for changes. Press Ctrl-C to stop.", err=True)
                continue
            passed = all(exercise.status == "passed" for exercise in result.exercises)
            if as_json:
                click.echo(result.to_json())
                continue
            if watch:
                console.clear()
            print_check(console, result, every_failure=bool(targets))
            if watch:
                console.print("\nWatching for changes. Press Ctrl-C to stop.")
    sys.exit(0 if passed else 1)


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
        from autograder.judge.judge import Judge
        from autograder.sandbox.host.launch import IMITATION
        from autograder.study.checker import Checker

        with Judge(course, IMITATION, hidden=False, reuse=course.state / "checks") as judge:
            upcoming = next_exercise(Checker(judge, exercises).check())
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
        lesson = course.lesson(exercise.module).relative_to(course.root).as_posix()
        console.print(f"There are no more hints. The lesson is {lesson}.")
