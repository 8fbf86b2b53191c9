"""`github check`: a checkout's work, tested in the sandbox, with a summary and annotations."""

from contextlib import nullcontext
from pathlib import Path

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course
from autograder.errors import NoMark
from autograder.feedback import markdown, terminal
from autograder.github import actions
from autograder.intake.files import is_work, list_files
from autograder.intake.reader import as_submission, is_started
from autograder.progress import progress
from autograder.study.guide import Guide

_SUMMARY_BYTES = 1_000_000
_MAX_ANNOTATIONS = 10


def check(course: Course, checkout: Path) -> bool:
    """Test a checkout, report on it, and return whether all that was started passes."""
    try:
        work = {str(file.path): file.read() for file in list_files(checkout) if is_work(file.path)}
        submission = as_submission(work, course)
        hidden = course.has_solutions and is_started(submission, course)
        with (
            progress("Testing"),
            actions.output_hidden() if course.has_solutions else nullcontext(),
            AdvisingJudge(course, hidden=hidden) as judge,
        ):
            result = judge.grade(submission, course.select()).for_student()
    except NoMark as held:
        actions.add_summary(f"**This work cannot be tested.**\n\n{markdown.verbatim(str(held))}")
        actions.annotate(str(held), title="This work cannot be tested")
        return False

    suites = "Visible and hidden tests" if hidden else "Visible tests"
    actions.add_summary(f"### {suites}\n\n{markdown.report(result, hidden, _SUMMARY_BYTES)}")
    console = terminal.open_console()
    with actions.commands_stopped():
        if hidden:
            terminal.print_grade(console, result)
        else:
            terminal.print_check(console, result, every_failure=True)
            console.print("\n".join(Guide(course).after_a_check(result)))
    failing = markdown.failing(result)
    for exercise in failing[:_MAX_ANNOTATIONS]:
        why = f"Why: {exercise.mistake}\n" if exercise.mistake else ""
        actions.annotate(
            why + exercise.feedback, title=exercise.id, file=exercise.file, line=exercise.line
        )
    return not failing
