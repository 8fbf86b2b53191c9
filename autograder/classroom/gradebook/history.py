"""Everything that the instructor has entered, in the order in which it was entered."""

from typing import Any

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.in_force import KINDS
from autograder.classroom.gradebook.records import Confirmation, Decision, Owner, Record, Rename
from autograder.classroom.marks.sheet import Final


def history(book: Gradebook, assignment: str | None) -> list[str]:
    kinds: tuple[type[Record], ...] = (*KINDS, Confirmation, Owner, Rename, Final)
    rows = [row for kind in kinds for row in book.log(kind, assignment)]
    return [
        " ".join(f"{row.added} {row.assignment}: {_describe(row.record)}".split())
        for row in sorted(rows, key=lambda row: (row.added, row.id))
    ]


def _describe(record: Any) -> str:
    match record:
        case Decision():
            return (
                f"{record.student}, {record.what} ({record.value or 'withdrawn'}): {record.reason}"
            )
        case Owner(students=students):
            whose = "withdrawn" if students is None else ", ".join(students) or "nobody"
            return f"{record.label}, match ({whose}): {record.reason}"
        case Rename():
            return f"renamed from {record.old}"
    return "made final" if record.sheet else f"reopened: {record.reason}"
