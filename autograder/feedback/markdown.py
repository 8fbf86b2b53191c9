"""A student's view of a result, as GitHub's Markdown. Whatever their code said stays text."""

import re
from collections.abc import Iterator

from autograder.feedback.terminal import by_module, points_of
from autograder.result import ExerciseResult, Result
from autograder.text import printable

_ZERO_WIDTH_SPACE = "\u200b"
_LEFT_OUT = "There is no room here for the rest. `autograder check` shows the visible failures."


def plain(text: str) -> str:
    """Escape text as one line, in which nothing is markup, a link or a mention."""
    text = re.sub(r"[@#:]|(?<=www)|(?<=GH)(?=-)", rf"\g<0>{_ZERO_WIDTH_SPACE}", printable(text))
    return re.sub(r"[\\`*_\[\]<>&|~$#]", r"\\\g<0>", " ".join(text.split()))


def verbatim(text: str) -> str:
    """Put text in a code block, which no run of backticks inside it can close."""
    text = re.sub("``(?=`)", f"``{_ZERO_WIDTH_SPACE}", printable(text))
    return f"```text\n{text}\n```"


def report(result: Result, marks: bool, limit: int) -> str:
    """Write a result in at most `limit` bytes. What does not fit is left out in whole parts."""
    parts: list[str] = []
    room = limit - len(_LEFT_OUT)
    for part in _parts(result, marks):
        room -= len(part.encode()) + 2
        if room < 0:
            return "\n\n".join([*parts, _LEFT_OUT])
        parts.append(part)
    return "\n\n".join(parts)


def _parts(result: Result, marks: bool) -> Iterator[str]:
    passed = sum(exercise.status == "passed" for exercise in result.exercises)
    score = f" Score: {points_of(result.exercises)}." if marks else ""
    yield f"**{passed} of {len(result.exercises)} exercises pass.**{score}"
    yield _table(result, marks)
    for exercise in failing(result):
        heading = f"#### {plain(exercise.id)}: {exercise.status}"
        lines = [heading + (f" ({points_of([exercise])})" if marks else "")]
        lines += [f"**Why:** {plain(exercise.mistake)}"] if exercise.mistake else []
        lines += [verbatim(exercise.feedback)]
        if marks and exercise.working:
            lines += [f"**Mark:** {plain(exercise.working)}"]
        elif exercise.put_right:
            lines += [plain(f"It was tested with {' and '.join(exercise.put_right)} put right.")]
        yield "\n\n".join(lines)
    for exercise in result.exercises:
        if exercise.status == "passed" and exercise.put_right:
            score = f" ({points_of([exercise])})" if marks else ""
            yield f"#### {plain(exercise.id)}: passed{score}\n\n{plain(exercise.feedback)}"
    if result.notes:
        yield "#### Notes\n\n" + verbatim("\n".join(result.notes))


def failing(result: Result) -> list[ExerciseResult]:
    return [e for e in result.exercises if e.is_failing]


def _table(result: Result, marks: bool) -> str:
    headings = ["Module", "Passed", "To fix", "Not started", "Points"]
    rows = [headings, ["---"] * len(headings)]
    for module, exercises in by_module(result.exercises).items():
        passed = [e for e in exercises if e.status == "passed"]
        waiting = [e for e in exercises if e.status == "not_started"]
        broken = [e for e in exercises if e.is_failing]
        cells = [_names(part, exercises) for part in (passed, broken, waiting)]
        rows.append([plain(module), *cells, points_of(exercises)])
    return "\n".join(f"| {' | '.join(row if marks else row[:-1])} |" for row in rows)


def _names(some: list[ExerciseResult], module: list[ExerciseResult]) -> str:
    if len(some) == len(module) > 1:
        return f"all {len(some)}"
    return plain(", ".join(exercise.id.partition(".")[2] for exercise in some))
