"""A gradebook's extensions, which publishing solutions and collecting work must wait for."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from autograder.classroom.gradebook.database import Gradebook, open_gradebook
from autograder.classroom.gradebook.folder import FILE
from autograder.classroom.gradebook.records import Extension, Run
from autograder.classroom.hand_ins.times import read_time
from autograder.course import Course


def last_extensions(course: Course, folder: Path) -> dict[str, datetime]:
    """Read them from a gradebook: those that were entered, and those that an LMS gave."""
    found: dict[str, datetime] = {}
    if not (folder / FILE).is_file():
        return found
    with open_gradebook(folder) as book:
        for name, assignment in course.settings.assignments.items():
            run = book.latest(Run, name)
            given = [entry.lms.due for entry in run.entries] if run else []
            for text in filter(None, [*_entered(book, name).values(), *given]):
                if (due := assignment.due) and due.tzinfo:
                    with suppress(ValueError):  # grading does not apply it either
                        until = read_time(text, due.tzinfo, latest=True)
                        found[name] = max(until, found.get(name, until))
    return found


def extensions_of(course: Course, folder: Path, deadline: datetime) -> list[tuple[str, str]]:
    """Return each id and its extension, for the assignments that are due in that minute."""
    found: list[tuple[str, str]] = []
    if not (folder / FILE).is_file():
        return found
    with open_gradebook(folder) as book:
        for name, assignment in course.settings.assignments.items():
            if (due := assignment.due) and due.timestamp() // 60 == deadline.timestamp() // 60:
                found += _entered(book, name).items()
    return found


def _entered(book: Gradebook, name: str) -> dict[str, str]:
    latest = {extension.student: extension.until for extension in book.records(Extension, name)}
    return {id: until for id, until in latest.items() if until}
