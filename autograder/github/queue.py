"""`github grade`: the queue, graded in the sandbox. No one pull request can hold up the rest."""

import time
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course
from autograder.errors import GraderFault, NoMark
from autograder.github import actions, tasks
from autograder.github.tasks import GradingTask
from autograder.intake.reader import as_submission
from autograder.progress import progress, say
from autograder.result import Result
from autograder.sandbox.host.private import keep_private

_OUR_FAULT = "The grader failed, through no fault of yours. It will try again."


@progress("Grading the queue")
def grade_queue(course: Course, queue: Path, reports: Path, minutes: float, each: float) -> None:
    """Grade the queue. No task starts after `minutes`, and one may take `each` minutes."""
    stop = time.monotonic() + minutes * 60
    faults = []
    keep_private(queue, reports)
    with ExitStack() as stack:
        judge = _open_judge(course, stack)
        for task in tasks.load(queue):
            try:
                if not task.problem:
                    with actions.output_hidden():
                        result = _grade(judge, task, each * 60)
                    # Under no edition, it is graded again by the next run.
                    is_sure = result.reusable or not judge.suites.unkeyed
                    task = replace(task, result=result, edition=task.edition if is_sure else "")
            except NoMark as held:
                task = replace(task, problem=str(held))
            except GraderFault as error:
                faults.append(f"#{task.number}: {error}")
                task = replace(task, problem=_OUR_FAULT, edition="")
                stack.close()  # it was stopped partway, so it cannot be used again
                judge = _open_judge(course, stack)
            tasks.save(reports, replace(task, work={}))
            actions.set_flag("graded")
            say(f"#{task.number}: {'graded' if task.result else 'not graded'}")
            if time.monotonic() > stop:
                say("Time is up. Any others wait for the next run.")
                break
    if faults:
        raise GraderFault("\n".join(faults))


def _open_judge(course: Course, stack: ExitStack) -> AdvisingJudge:
    with actions.output_hidden():
        judge = stack.enter_context(AdvisingJudge(course))
        judge.prepare(course.select())
    return judge


def _grade(judge: AdvisingJudge, task: GradingTask, seconds: float) -> Result:
    work = as_submission(task.work, judge.course)
    result = judge.grade(work, judge.course.select(), seconds=seconds)
    # Of two files for one module, only the student can say which was meant.
    return replace(
        result.for_student(),
        notes=tuple(dict.fromkeys(result.notes + result.warnings)),
        warnings=(),
    )
