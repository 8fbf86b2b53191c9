"""`check --watch` in a terminal: one exercise at a time, on a screen that never scrolls."""

import re

from rich.console import Console
from rich.text import Text

from autograder.course import Course
from autograder.errors import NoMark
from autograder.feedback import terminal
from autograder.result import ExerciseResult, Result
from autograder.study.checker import Checker
from autograder.study.guide import Guide
from autograder.study.keys import keyboard

_KEYS = "h hint   n next   p previous   l list   q quit"
# The rows of a failure that are kept, however long the advice and the hint are.
_LEAST_OF_A_FAILURE = 5
_LINE = re.compile(r"line \d+")


def watch(console: Console, checker: Checker, course: Course, guide: Guide) -> Result | None:
    """Check after each save, and obey the keys, until the student quits. Return the last result."""
    screen, shown = Screen(course, guide), None

    def draw(footer: str = _KEYS) -> None:
        with console:  # one write, so that nothing flickers
            console.clear()
            console.print(Text("\n").join(screen.rows(console, footer)), end="")

    with keyboard() as pressed:
        for event in checker.watch(lambda: draw("Checking...")):
            keys = pressed()
            if event:
                screen.update(event)
            for key in keys:
                screen.press(key)
            if event or keys or console.size != shown:
                shown = console.size
                draw()
            if "q" in keys:
                break
    console.print()
    return screen.result


class Screen:
    def __init__(self, course: Course, guide: Guide) -> None:
        self._course = course
        self._guide = guide
        self.result: Result | None = None
        self._exercises: tuple[ExerciseResult, ...] = ()
        self._current = 0
        self._hints_taken = 0
        self._is_listing = False
        self._news = Text()

    def update(self, result: Result | NoMark) -> None:
        """Show a new result, at the exercise that the student is working on."""
        if isinstance(result, NoMark):
            self._news = Text(str(result), "red")
            return
        before, self.result, self._exercises = self._exercises, result, result.exercises
        self._news, self._is_listing = Text(), False
        if not before:
            first = terminal.next_exercise(result)
            self._go_to(self._exercises.index(first) if first else 0)
            return
        changed = [
            n for n, (old, new) in enumerate(zip(before, self._exercises)) if _differ(old, new)
        ]
        failing = [n for n in changed if self._exercises[n].status != "passed"]
        solved = [n for n in changed if before[n].status != "passed" and n not in failing]
        if solved:
            names = ", ".join(self._exercises[n].id for n in solved)
            self._news = Text(f"Passed: {names}", "green")
        if failing and self._current not in failing:
            self._go_to(failing[0])
        elif solved and not failing:
            self._move_on(solved[-1])

    def _move_on(self, solved: int) -> None:
        """Go to the first unfinished exercise after one, or else before it."""
        order = [*range(solved, len(self._exercises)), *range(solved)]
        self._go_to(next((n for n in order if self._exercises[n].status != "passed"), solved))

    def _go_to(self, place: int) -> None:
        if place != self._current:
            self._current, self._hints_taken = place, 0

    def press(self, key: str) -> None:
        if key == "l":
            self._is_listing = not self._is_listing
        elif key == "h":
            self._hints_taken += 1
            self._is_listing = False
        elif key in ("n", "p") and self._exercises:
            self._go_to((self._current + (1 if key == "n" else -1)) % len(self._exercises))

    def rows(self, console: Console, footer: str = _KEYS) -> list[Text]:
        """Lay the screen out, within the terminal's height and width."""
        rows = [*self._news.wrap(console, console.width)][:3] if self._news else []
        room = console.height - len(rows) - 2
        if self._exercises:
            rows += self._list(room) if self._is_listing else self._exercise(console, room)
        rows = [*rows, Text()][: console.height - 1] + [Text(footer, "bold")]
        for row in rows:
            row.truncate(console.width, overflow="ellipsis")
        return rows

    def _list(self, room: int) -> list[Text]:
        """List the modules, with the exercises of the current one, around the current exercise."""
        current, rows, place = self._exercises[self._current], [], 0
        for module, exercises in terminal.by_module(self._exercises).items():
            rows.append(_progress(exercises))
            for exercise in exercises if module == current.module else ():
                place = len(rows) if exercise is current else place
                rows.append(
                    Text("> " if exercise is current else "  ") + terminal.heading(exercise)
                )
        start = max(0, min(place - room // 2, len(rows) - room))
        return rows[start : start + room]

    def _exercise(self, console: Console, room: int) -> list[Text]:
        exercise = self._exercises[self._current]
        assert self.result

        def wrapped(text: str | None, style: str = "") -> list[Text]:
            return terminal.wrapped(console, text, style) if text else []

        module = [e for e in self._exercises if e.module == exercise.module]
        top = [_progress(module), Text(), terminal.heading(exercise)]
        failure = wrapped(exercise.feedback) + wrapped(exercise.detail, "cyan")
        bottom = wrapped(exercise.mistake and f"Why: {exercise.mistake}", "yellow")
        bottom += wrapped(self._hint(exercise), "cyan")
        for line in self._guide.after_a_save(self.result, exercise):
            bottom += Text(line).wrap(console, console.width)
        notes = wrapped("\n".join(f"Note: {note}" for note in self.result.notes))
        # The advice and the hint are what the student came for, so the transcript gives way.
        left = max(_LEAST_OF_A_FAILURE, room - len(top) - len(bottom))
        if len(failure) > left:
            rest = Text(f"  ... For the rest: {self._guide.command(exercise.id)}", "dim")
            failure = [*failure[: left - 1], rest]
        return [*top, *failure, *bottom, *notes][:room]

    def _hint(self, exercise: ExerciseResult) -> str | None:
        """Give the hint that was last asked for. After the last comes the first again."""
        hints = self._course.exercises[exercise.id].hints
        if not self._hints_taken:
            return None
        if not hints:
            return "There are no hints for this exercise."
        place = (self._hints_taken - 1) % len(hints)
        return f"Hint {place + 1} of {len(hints)}: {hints[place]}"


def _differ(old: ExerciseResult, new: ExerciseResult) -> bool:
    """Whether an exercise now does something else. Its line numbers move with any edit above it."""
    texts = [_LINE.sub("", f"{e.status} {e.feedback} {e.mistake} {e.detail}") for e in (old, new)]
    return texts[0] != texts[1]


def _progress(module: list[ExerciseResult]) -> Text:
    return Text("  ").join(terminal.progress(module))
