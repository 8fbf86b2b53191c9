"""Results in a terminal. Everything is printed as `Text`, so nothing is read as markup."""

import re
from collections.abc import Sequence
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.result import ExerciseResult, Result

_STYLES = {"passed": "green", "not_started": "dim", "failed": "red"}
_BAR_WIDTH = 12
# A row of an array, a shape or a quoted piece of code reads best on one line.
_KEPT_WHOLE = re.compile(r"`[^`]*`|\[[^\[\]]*\]|\([\d, ]*\)")
_GLUE = "\ue000"


def open_console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def _status(exercise: ExerciseResult) -> Text:
    return Text(exercise.status.replace("_", " "), _STYLES.get(exercise.status, "red"))


def by_module(exercises: Sequence[ExerciseResult]) -> dict[str, list[ExerciseResult]]:
    return {name: list(group) for name, group in groupby(exercises, key=lambda e: e.module)}


def points_of(exercises: Sequence[ExerciseResult]) -> str:
    score, maximum = sum(e.score for e in exercises), sum(e.max_score for e in exercises)
    return f"{round(score, 2):g} / {maximum:g}"


def wrapped(console: Console, text: str, style: str = "") -> list[Text]:
    """Wrap each line under its own indent, or under the text after its label."""
    rows = []
    for line in text.split("\n"):
        body = line.lstrip()
        label = body[:10] if line.startswith("  ") and body[:10].rstrip().endswith(":") else ""
        margin = " " * (2 + min(len(line) - len(body), 20)) + label
        width = max(20, console.width - len(margin))
        for part in Text(_glued(body[len(label) :], width)).wrap(console, width):
            rows.append(Text(margin + part.plain.rstrip().replace(_GLUE, " "), style))
            margin = " " * len(margin)
    return rows


def _glued(line: str, width: int) -> str:
    """Join the words of each piece that should stay whole, if it then still fits on a line."""
    words = _KEPT_WHOLE.sub(lambda piece: piece[0].replace(" ", _GLUE), line).split(" ")
    return " ".join(word if len(word) <= width else word.replace(_GLUE, " ") for word in words)


def _paragraphs(console: Console, text: str, style: str = "") -> None:
    for row in wrapped(console, text, style):
        console.print(row, soft_wrap=True)


def heading(exercise: ExerciseResult) -> Text:
    return Text.assemble((exercise.id, "bold"), "  ", _status(exercise))


def print_exercise(console: Console, exercise: ExerciseResult, points: bool = False) -> None:
    """Show a result. With `points` it is a mark, which is read by an instructor."""
    console.print(heading(exercise) + (f"  {points_of([exercise])}" if points else ""))
    _paragraphs(console, exercise.feedback)
    if exercise.mistake:
        _paragraphs(console, f"Why: {exercise.mistake}", "yellow")
    if points and exercise.working and exercise.working != exercise.feedback:
        _paragraphs(console, f"Mark: {exercise.working}")
    if exercise.detail:
        reader = " (not for the student)" if points else ""
        _paragraphs(console, f"In the hidden tests{reader}:\n{exercise.detail}", "cyan")
    console.print()


def _print_notes(console: Console, result: Result) -> None:
    plain = [note for note in result.notes if note not in result.warnings]
    for label, notes in (("Note", plain), ("Check", result.warnings)):
        for note in notes:
            _paragraphs(console, f"{label}: {note}")
    if result.notes or result.warnings:
        console.print()


def progress(module: Sequence[ExerciseResult]) -> list[Text]:
    """Give a module's name, its bar, and how many of its exercises pass and fail."""
    passed = sum(e.status == "passed" for e in module)
    failing = sum(e.is_failing for e in module)
    done = _BAR_WIDTH * passed // len(module)
    return [
        Text(module[0].module),
        Text.assemble("[", ("#" * done, "green"), ("." * (_BAR_WIDTH - done), "dim"), "]"),
        Text(f"{passed:2} of {len(module):2} passed"),
        Text(f"{failing} failing" if failing else "", "red"),
    ]


def _print_modules(console: Console, result: Result, points: bool) -> None:
    table = Table.grid(padding=(0, 2))
    for exercises in by_module(result.exercises).values():
        score = [Text(points_of(exercises), justify="right")] if points else []
        table.add_row(*progress(exercises), *score)
    console.print(table)
    console.print()


def print_grade(console: Console, result: Result) -> None:
    for exercise in result.exercises:
        if exercise.is_failing or exercise.put_right:
            print_exercise(console, exercise, points=True)
    _print_notes(console, result)
    _print_modules(console, result, points=True)
    console.print(Text(f"Score: {points_of(result.exercises)}", "bold"))


def next_exercise(result: Result) -> ExerciseResult | None:
    """Pick the first exercise that was begun and fails, or else the first that is not started."""
    unfinished = [e for e in result.exercises if e.status != "passed"]
    return min(unfinished, key=lambda e: e.status == "not_started", default=None)


def print_check(
    console: Console, result: Result, every_failure: bool, hidden: bool = False
) -> None:
    """Show progress, and the next exercise or every failure. `hidden` says that those tests ran."""
    if every_failure:
        table = Table.grid(padding=(0, 2))
        for exercise in result.exercises:
            table.add_row(Text(exercise.id), _status(exercise))
        console.print(table)
        console.print()
    else:
        _print_modules(console, result, points=False)
    _print_notes(console, result)
    upcoming = next_exercise(result)
    for exercise in result.exercises:
        if exercise is upcoming or (every_failure and exercise.is_failing):
            print_exercise(console, exercise)
    passed = sum(e.status == "passed" for e in result.exercises)
    tests = "visible and hidden" if hidden else "visible"
    console.print(f"{passed} of {len(result.exercises)} pass the {tests} tests.", style="bold")
