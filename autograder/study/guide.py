"""What a student is told to do after a check, so that no result is a dead end."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course import Course
from autograder.feedback.terminal import next_exercise
from autograder.result import ExerciseResult, Result


@dataclass(frozen=True)
class Guide:
    """Says what to do next. `targets` and `hidden` are the arguments of the check."""

    course: Course
    targets: Sequence[str] = ()
    hidden: bool = False

    def command(self, *targets: str) -> str:
        """Write the same check for other targets."""
        return _check(targets, self.hidden)

    def after_a_check(self, result: Result) -> list[str]:
        upcoming = next_exercise(result)
        lines = self._untested(result, self.targets)
        if upcoming is None:
            return lines + self._after_the_last(result)
        lines += [f"Next: {upcoming.id}" + (f" in {_place(upcoming)}" if upcoming.file else "")]
        lines += self._lesson(upcoming.module) if upcoming.status == "not_started" else []
        if self.course.exercises[upcoming.id].hints:
            lines.append(f"Stuck? autograder hint {upcoming.id}")
        return lines

    def after_a_save(self, result: Result, shown: ExerciseResult) -> list[str]:
        """Say what to do next in `--watch`, which shows one exercise and has a key for hints."""
        if shown.status == "passed":
            lines = self._untested(result, [shown.module])
            return lines if next_exercise(result) else lines + self._after_the_last(result)
        lines = [f"It is in {_place(shown)}."] if shown.file else []
        if shown.status == "not_started":
            lines += self._lesson(shown.module)
        return lines

    def _untested(self, result: Result, targets: Sequence[str]) -> list[str]:
        if result.held:
            return [f"This work would be held for your instructor. {' '.join(result.held)}"]
        if self.hidden:
            return []
        if self.course.has_solutions and any(e.status == "passed" for e in result.exercises):
            return [f"Hidden tests remain. To run them: {_check(targets, hidden=True)}"]
        return ["Hidden tests remain: they check everything that the docstrings state."]

    def _after_the_last(self, result: Result) -> list[str]:
        """Point to what follows the exercises that were checked."""
        ids = [exercise.id for exercise in self.course.select()]
        last = result.exercises[-1] if result.exercises else None
        if not last or last.id not in ids[:-1]:
            return []
        module = self.course.exercises[ids[ids.index(last.id) + 1]].module
        return [
            f"Next: {_check([module])}",
            *(self._lesson(module) if module != last.module else ()),
        ]

    def _lesson(self, module: str) -> list[str]:
        path = self.course.lesson(module)
        if not path.is_file():
            return []
        return [f"Lesson: {path.relative_to(self.course.root).as_posix()}"]


def _check(targets: Sequence[str], hidden: bool = False) -> str:
    return " ".join(["autograder check", *targets, *(["--hidden"] if hidden else [])])


def _place(exercise: ExerciseResult) -> str:
    return f"{exercise.file}, line {exercise.line}" if exercise.line else str(exercise.file)
