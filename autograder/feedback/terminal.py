"""Results in a terminal. Everything is printed as `Text`, so nothing is read as markup."""

from collections.abc import Collection, Sequence
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.result import ExerciseResult, Result

_STYLES = {"passed": "green", "not_started": "dim", "failed": "red"}
_BAR_WIDTH = 12


def open_console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def _status(exercise: ExerciseResult) -> Text:
    return Text(exercise.status.replace("_", " "), _STYLES.get(exercise.status, "red"))


def _by_module(exercises: Sequence[ExerciseResult]) -> dict[str, list[ExerciseResult]]:
    return {name: list(group) for name, group in groupby(exercises, key=lambda e: e.module)}


def _points(exercises: Sequence[ExerciseResult]) -> str:
    score, maximum = sum(e.score for e in exercises), sum(e.max_score for e in exercises)
    return f"{round(score, 2):g} / {maximum:g}"


def _paragraphs(console: Console, text: str, style: str = "") -> None:
    """Wrap each line under its own indent, or under the text after its label."""
    for line in text.split("\n"):
        body = line.lstrip()
        label = body[:10] if line.startswith("  ") and body[:10].rstrip().endswith(":") else ""
        margin = " " * (2 + min(len(line) - len(body), 20)) + label
        wrapped = Text(body[len(label) :]).wrap(console, max(20, console.width - len(margin)))
        for part in wrapped:
            console.print(Text(margin + part.plain.rstrip(), style), soft_wrap=True)
            margin = " " * len(margin)


def print_exercise(console: Console, exercise: ExerciseResult, points: bool = False) -> None:
    heading = Text.assemble((exercise.id, "bold"), "  ", _status(exercise))
    console.print(heading + (f"  {_points([exercise])}" if points else ""))
    _paragraphs(console, exercise.feedback)
    if exercise.mistake:
        _paragraphs(console, f"Why: {exercise.mistake}", "yellow")
    if points and exercise.working and exercise.working != exercise.feedback:
        _paragraphs(console, f"Mark: {exercise.working}")
    if exercise.detail:
        _paragraphs(
            console, f"In the hidden tests (not for the student):\n{exercise.detail}", "cyan"
        )
    console.print()


def _print_notes(console: Console, result: Result) -> None:
    plain = [note for note in result.notes if note not in result.warnings]
    for label, notes in (("Note", plain), ("Check", result.warnings)):
        for note in notes:
            _paragraphs(console, f"{label}: {note}")
    if result.notes or result.warnings:
        console.print()


def _print_modules(console: Console, result: Result, points: bool) -> None:
    table = Table.grid(padding=(0, 2))
    for name, exercises in _by_module(result.exercises).items():
        passed = sum(e.status == "passed" for e in exercises)
        waiting = sum(e.status == "not_started" for e in exercises)
        failing = len(exercises) - passed - waiting
        done = _BAR_WIDTH * passed // len(exercises)
        table.add_row(
            Text(name),
            Text.assemble("[", ("#" * done, "green"), ("." * (_BAR_WIDTH - done), "dim"), "]"),
            Text(f"{passed:2} of {len(exercises):2} passed"),
            Text(f"{failing} failing" if failing else "", "red"),
            *([Text(_points(exercises), justify="right")] if points else []),
        )
    console.print(table)
    console.print()


def print_grade(console: Console, result: Result) -> None:
    for exercise in result.exercises:
        if exercise.status not in ("passed", "not_started") or exercise.put_right:
            print_exercise(console, exercise, points=True)
    _print_notes(console, result)
    _print_modules(console, result, points=True)
    console.print(Text(f"Score: {_points(result.exercises)}", "bold"))


def next_exercise(result: Result) -> ExerciseResult | None:
    """Pick the first exercise that was begun and fails, or else the first that is not started."""
    unfinished = [e for e in result.exercises if e.status != "passed"]
    return min(unfinished, key=lambda e: e.status == "not_started", default=None)


def print_check(
    console: Console, result: Result, every_failure: bool, hinted: Collection[str] = ()
) -> None:
    """Show progress, and what to do next. `hinted` names the exercises that have hints."""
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
        failing = exercise.status not in ("passed", "not_started")
        if exercise is upcoming or (every_failure and failing):
            print_exercise(console, exercise)
    passed = sum(e.status == "passed" for e in result.exercises)
    console.print(f"{passed} of {len(result.exercises)} pass the visible tests.", style="bold")
    console.print("Hidden tests remain: they check everything that the docstrings state.")
    if upcoming:
        line = f", line {upcoming.line}" if upcoming.line else ""
        console.print(
            f"Next: {upcoming.id}" + (f" in {upcoming.file}{line}" if upcoming.file else "")
        )
    if upcoming and upcoming.id in hinted:
        console.print(f"Stuck? autograder hint {upcoming.id}")
