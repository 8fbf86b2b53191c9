"""The work of one grading process, which keeps one judge open for all its submissions."""

import atexit
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.classroom.gradebook import Held
from autograder.course import Course, Settings
from autograder.errors import AutograderError, GraderFault, NoMark
from autograder.result import Result
from autograder.submission.source import Submission

if TYPE_CHECKING:
    from autograder.judge.judge import Judge


@dataclass(frozen=True)
class Setup:
    root: Path
    settings: Settings
    guards: tuple[str, ...]


_open: dict[str, "Judge"] = {}


def _judge(setup: Setup) -> "Judge":
    from autograder.judge.judge import Judge

    if repr(setup) not in _open:
        close()
        _open[repr(setup)] = Judge(Course(setup.root, setup.settings), setup.guards)
    return _open[repr(setup)]


@atexit.register
def close() -> None:
    while _open:
        _open.popitem()[1].close()


def prepare(setup: Setup, ids: list[str]) -> None:
    """Prove the sandbox, and draw the exercises' cases unless they are stored."""
    try:
        judge = _judge(setup)
        judge.prepare(judge.course.exercises[id] for id in ids)
    except GraderFault as fault:
        raise GraderFault(str(fault)) from None  # a subclass may not survive pickling


def grade(setup: Setup, ids: list[str], submission: Submission) -> Result | Held:
    try:
        judge = _judge(setup)
        return judge.grade(submission, [judge.course.exercises[id] for id in ids])
    except NoMark as held:
        return Held(held.state, str(held))
    except Exception as error:
        close()  # the next submission gets a sound judge
        return Held("fault", str(error) if isinstance(error, AutograderError) else repr(error))
