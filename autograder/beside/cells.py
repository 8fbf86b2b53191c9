"""Running a notebook's cells in order in a worker, and starting again if one of them ends it."""

import re
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec import Struct, structs

from autograder.beside.doubts import Doubt
from autograder.beside.worker import BesideWorker, is_unlucky
from autograder.course import Limits
from autograder.course.files import Files
from autograder.intake.plan import Plan, Step
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.launch import Launcher
from autograder.source.source import Source

_KERNEL = "autograder.beside.kernel"
# A cell that is interrupted has this long to stop, before its worker is ended.
_GRACE_SECONDS = 2
_MOST_MISHAPS = 30


class CellOutcome(Struct, frozen=True):
    # What Jupyter would show as a test's value.
    value: str = ""
    error: str = ""
    timeout: bool = False
    doubts: tuple[Doubt, ...] = ()
    was_unlucky: bool = False


def _stopped(error: str, timeout: bool, was_unlucky: bool = False) -> CellOutcome:
    return CellOutcome(error=error, timeout=timeout, doubts=("stopped",), was_unlucky=was_unlucky)


OUT_OF_TIME = CellOutcome(
    error="The time for grading ran out before this.", timeout=True, was_unlucky=True
)
_TOO_MANY = _stopped("Too many cells above this one crash or never finish.", timeout=False)


@dataclass(frozen=True, eq=False)
class CellTask:
    """A cell or a test to run, with the name by which feedback speaks of it."""

    step: Step
    label: str
    # The exercises that it is the student's work on.
    answers: tuple[str, ...] = ()


def tasks_for(source: Source, plan: Plan) -> list[CellTask]:
    """List what to run: the student's own cells, and the course's steps in their places."""
    tasks = []
    for cell in source.notebook:
        label = f"Cell {cell.number}" if cell.number else "The course's cell"
        if cell.given is not None:
            for step in plan.cells[cell.given].steps:
                tasks.append(CellTask(step, "The test" if step.exercise else label))
        elif cell.is_code and cell.text.strip():
            tasks.append(CellTask(Step(cell.text), label, cell.answers))
    return tasks


@dataclass(frozen=True)
class CellRunner:
    launcher: Launcher
    limits: Limits
    files: Files
    libraries: Collection[str]
    prelude: str
    deadline: float

    def start(self) -> BesideWorker:
        limits = structs.replace(self.limits, cpu_seconds=self.limits.cpu_seconds + _GRACE_SECONDS)
        files = {f"notebook/{name}": content for name, content in self.files.items()}
        return BesideWorker(self.launcher, limits, _KERNEL, files, self.libraries, self.deadline)

    def ask(self, worker: BesideWorker, task: CellTask, wants_value: bool) -> CellOutcome:
        step, seconds = task.step, self.limits.cpu_seconds
        # Otter cannot seed a cell that starts with a cell magic.
        prelude = "" if re.match("%%", step.code) else self.prelude
        request = {"code": step.code, "style": step.style, "output": step.output}
        worker.send(
            request
            | {"label": task.label, "prelude": prelude, "seconds": seconds, "is_test": wants_value}
        )
        outcome = worker.receive(CellOutcome)
        return self.overrun() if outcome.timeout else outcome

    def overrun(self) -> CellOutcome:
        text = f"It ran out of time (a cell has {self.limits.cpu_seconds:g} CPU seconds)."
        return _stopped(text, timeout=True)

    def run(
        self, tasks: Sequence[CellTask], endless: Collection[Step] = ()
    ) -> dict[CellTask, CellOutcome]:
        """Run the tasks, but for tests known to be `endless`. Each keeps its first outcome."""
        outcomes = {task: self.overrun() for task in tasks if task.step in endless}
        left_out, mishaps = set(outcomes), 0
        while len(outcomes) < len(tasks) and mishaps < _MOST_MISHAPS:
            if time.monotonic() > self.deadline:
                return {task: outcomes.get(task, OUT_OF_TIME) for task in tasks}
            with self.start() as worker:
                for task in (task for task in tasks if task not in left_out):
                    try:
                        outcome = self.ask(worker, task, bool(task.step.exercise))
                    except Lost as lost:
                        if time.monotonic() > self.deadline:
                            break
                        stopped = _stopped(f"It {lost}.", lost.timeout, is_unlucky(lost))
                        outcomes.setdefault(task, stopped)
                        left_out.add(task)
                        mishaps += 1
                        break
                    outcomes.setdefault(task, outcome)
                    if outcome.timeout and (mishaps := mishaps + 1) >= _MOST_MISHAPS:
                        break
        return {task: outcomes.get(task, _TOO_MANY) for task in tasks}
