"""`github grade`: the queue, graded in the sandbox. No one pull request can hold up the rest."""

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from msgspec.structs import replace

from autograder.course import Course
from autograder.errors import GraderFault, NoMark
from autograder.github import actions, tasks
from autograder.github.tasks import Task
from autograder.judge.judge import Judge
from autograder.result import Result
from autograder.submission.reader import as_submission

_OUR_FAULT = "The grader failed, through no fault of yours. It will try again."


class _TooSlow(BaseException):
    """Not an Exception, which would count as one failed test."""


def grade_queue(course: Course, queue: Path, reports: Path, minutes: float, each: float) -> None:
    """No new task starts after `minutes`, and one task may take `each` minutes."""
    stop = time.monotonic() + minutes * 60
    faults = []
    with ExitStack() as stack:
        judge = _open_judge(course, stack)
        for task in tasks.load(queue):
            try:
                with _time_limit(each * 60), actions.discreetly():
                    task = task if task.problem else replace(task, result=_grade(judge, task))
            except NoMark as held:
                task = replace(task, problem=str(held))
            except (_TooSlow, GraderFault) as error:
                if isinstance(error, GraderFault):
                    faults.append(f"#{task.number}: {error}")
                    task = replace(task, problem=_OUR_FAULT, edition="")
                else:
                    advice = "`autograder check` shows which exercises never finish."
                    task = replace(task, problem=f"It took more than {each:g} minutes. {advice}")
                stack.close()  # it was stopped partway, so it cannot be used again
                judge = _open_judge(course, stack)
            tasks.save(reports, replace(task, work={}))
            actions.set_flag("graded")
            click.echo(f"#{task.number}: {'graded' if task.result else 'not graded'}")
            if time.monotonic() > stop:
                click.echo("Time is up. Any others wait for the next run.")
                break
    if faults:
        raise GraderFault("\n".join(faults))


def _open_judge(course: Course, stack: ExitStack) -> Judge:
    with actions.discreetly():
        judge = stack.enter_context(Judge(course))
        judge.prepare(course.select())
    return judge


def _grade(judge: Judge, task: Task) -> Result:
    result = judge.grade(as_submission(task.work, judge.course), judge.course.select())
    # Of two files for one module, only the student can say which was meant.
    return replace(
        result.for_student(),
        notes=tuple(dict.fromkeys(result.notes + result.warnings)),
        warnings=(),
    )


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def expire(*_: object) -> None:
        raise _TooSlow

    previous = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
