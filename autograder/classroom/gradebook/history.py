"""Everything that the instructor has entered, in the order in which it was entered."""

from typing import Any

from autograder.classroom.gradebook.database import Gradebook, LogRow
from autograder.classroom.gradebook.folder import shown_name
from autograder.classroom.gradebook.in_force import KINDS
from autograder.classroom.gradebook.records import (
    Acceptance,
    Confirmation,
    Decision,
    GroupWork,
    Owner,
    Record,
    Rename,
)
from autograder.classroom.marks.sheet import Final

_GUESSED = ", as version 0.2.0 guessed. If that is wrong, "


def entered(book: Gradebook, assignment: str | None) -> list[LogRow[Any]]:
    kinds: tuple[type[Record], ...] = (*KINDS, Acceptance, Confirmation)
    kinds += (Owner, Rename, GroupWork, Final)
    rows = [row for kind in kinds for row in book.log(kind, assignment)]
    return sorted(rows, key=lambda row: (row.added, row.id))


def describe(row: LogRow[Any]) -> str:
    return " ".join(f"{shown_name(row.assignment)}: {_what(row.record)}".split())


def _what(record: Any) -> str:
    match record:
        case Decision():
            return (
                f"{record.student}, {record.what} ({record.value or 'withdrawn'}): {record.reason}"
            )
        case Owner(students=students):
            whose = "withdrawn" if students is None else ", ".join(students) or "nobody"
            return f"{record.label}, match ({whose}): {record.reason}"
        case Rename(old=old, new=new, guessed=True):
            return f"renamed from {old}{_GUESSED}run `autograder class rename {old} {new} --undo`."
        case Rename(old=old, new=new):
            if old == new or record.undone:
                return "was not renamed"
            return f"{new + ' ' if record.of_module else ''}renamed from {shown_name(old)}"
        case GroupWork():
            what = "one member hands in for each group" if record.shared else "no group work"
            return f"{what}{_GUESSED}set the assignment's `groups`." if record.guessed else what
    return "made final" if record.sheet else f"reopened: {record.reason}"
