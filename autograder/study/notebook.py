"""What a notebook's cells call: `check`, `hint` and `plot`, as the commands of those names."""

import io
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr
from functools import wraps
from pathlib import Path, PurePosixPath
from typing import Any

from rich.console import Console

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course, Exercise
from autograder.course.files import CARRIED_COURSE
from autograder.course.settings import read_settings
from autograder.errors import AutograderError, InputError
from autograder.feedback.terminal import print_exercise
from autograder.intake.files import File, list_files
from autograder.intake.plan import read_plan
from autograder.intake.reader import add_helpers, assemble
from autograder.sandbox.host.launch import IMITATION
from autograder.sandbox.worker.loader import Loader
from autograder.source.program import Program
from autograder.source.source import Source, Submission
from autograder.study.checker import own_work
from autograder.study.hints import reveal_next
from autograder.study.history import source_so_far


def _without_traceback(command: Callable[[str], None]) -> Callable[[str], None]:
    @wraps(command)
    def run(target: str) -> None:
        try:
            command(target)
        except AutograderError as error:
            print(error, file=sys.stderr)

    return run


@_without_traceback
def check(target: str) -> None:
    """Run the visible tests of an exercise, or of a module, on the cells that have been run.

    nbgrader takes a cell's points for anything on stderr, so a failure goes there, and nothing
    else does. An exception would also stop Run All.
    """
    course, exercises = _find(target)
    if course.modules[exercises[0].module].notebook:
        raise InputError("Run this notebook's own tests, or save it and run `autograder check`.")
    with redirect_stderr(io.StringIO()), warnings.catch_warnings(action="ignore"):
        work = _work(course, exercises[0].module)
        with AdvisingJudge(course, IMITATION, hidden=False) as judge:
            result = judge.grade(work, exercises)
    for exercise in result.exercises:
        if exercise.status == "passed":
            print(f"{exercise.id} passes the visible tests. Hidden tests remain.")
            if course.has_solutions:
                print(f"To run them, save, and run `autograder check {exercise.id} --hidden`.")
            continue
        text = io.StringIO()
        print_exercise(Console(file=text, width=88, force_jupyter=False, no_color=True), exercise)
        if course.exercises[exercise.id].hints:
            text.write(f'Stuck? Run notebook.hint("{exercise.id}") in a new cell.')
        print(text.getvalue(), file=sys.stderr)


@_without_traceback
def hint(target: str) -> None:
    """Show an exercise's hints, one more each time."""
    course, exercises = _find(target)
    if len(exercises) > 1:
        raise InputError(f"Name one exercise, such as {exercises[0].id}.")
    total = len(exercises[0].hints)
    hints = reveal_next(course, exercises[0])
    for number, text in enumerate(hints, 1):
        print(f"Hint {number} of {total}: {text}")
    print("Run this again for the next hint." if len(hints) < total else "There are no more hints.")


@_without_traceback
def plot(target: str) -> None:
    """Draw a module's picture with the notebook's functions."""
    from IPython.display import display

    from autograder.study.pictures import draw

    course, exercises = _find(target)
    script = course.picture(exercises[0].module)
    if not script.is_file():
        raise InputError(f"The module {exercises[0].module} has no picture.")
    seconds = 2 * course.limits(exercises[0].module).cpu_seconds
    picture = draw(script, _shell().user_ns, seconds)
    display({"image/png": picture._repr_png_()}, raw=True)  # type: ignore[no-untyped-call]


@_without_traceback
def load(module: str) -> None:
    """Let `exercises.MODULE` mean the student's work on that module, even in another notebook."""
    course, _ = _find(module)
    Loader(_saved_work(course, [module])).load(module)


class Grader:
    """What an imported Otter notebook calls `grader`. It tests the variables as they are now."""

    def __init__(self, module: str) -> None:
        self._cells = read_plan(_find(module)[0], module).cells

    def check(self, question: str) -> None:
        from autograder.beside.stand_ins import run_case

        steps = [step for cell in self._cells if cell.name == question for step in cell.steps]
        for step in steps:
            try:
                run_case(step.style, step.code, step.output, _shell().user_ns)
            except Exception as error:
                lines = [f"Failed: {step.title}", step.code, f"{type(error).__name__}: {error}"]
                print("\n".join([*lines, step.message]).strip(), file=sys.stderr)
                return
        print(f"{question} passes its {len(steps)} visible tests.")

    def check_all(self) -> None:
        for cell in self._cells:
            if cell.role == "check" and cell.steps:
                self.check(cell.name)

    def export(self, *args: object, **kwargs: object) -> None:
        print("Save this notebook, and hand it in as it is.")


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        return shell
    raise InputError("This works only in a notebook. Elsewhere, run `autograder check`.")


def _folder() -> Path:
    """Find the notebook's folder: where the kernel started, whatever `%cd` has done since."""
    return Path(_shell().starting_dir)


def _find(target: str) -> tuple[Course, list[Exercise]]:
    for start in (_folder(), Path.cwd()):
        for folder in (start, *start.parents):
            for root in (folder / CARRIED_COURSE, folder):
                if (settings := read_settings(root)) is not None:
                    course = Course(root, settings)
                    return course, course.select([target])
    raise InputError(
        "The course's tests were not found. Run the notebook's set-up cell. If it has none, keep "
        "it inside the course's repository, or in the folder that it came in, beside the hidden "
        f"folder {CARRIED_COURSE}."
    )


def _work(course: Course, module: str) -> Submission:
    cells = _shell().history_manager.input_hist_raw[1:]
    sources = {module: source_so_far(cells, course.modules[module], course)}
    if others := Program(sources, course.modules).own_imports(module):
        sources = _saved_work(course, others) | sources
    beside = [File(PurePosixPath(path.name), path.read_bytes) for path in _folder().glob("*.py")]
    add_helpers(sources, beside, [PurePosixPath()])
    return Submission(sources)


def _saved_work(course: Course, wanted: Iterable[str]) -> dict[str, Source]:
    if course.root.name != CARRIED_COURSE:
        sources = own_work(course).sources
    else:
        # Wherever nbgrader puts an assignment's folder, the other assignments lie beside it.
        folders = [course.root.parents[1] / name for name in course.modules]
        files = [file for folder in folders if folder.is_dir() for file in list_files(folder)]
        # A notebook that set itself up has the others in its own folder.
        beside = [p for name in course.modules for p in course.root.parent.glob(f"{name}.*")]
        files = files or [File(PurePosixPath(path.name), path.read_bytes) for path in beside]
        sources = assemble(files, course).sources if files else {}
    for name in wanted:
        if name in course.modules and name not in sources:
            raise InputError(f"This notebook needs your work on {name}, which was not found.")
    return sources
