"""The markers' log in words, for the app's History and for `class log`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from autograder.classroom.gradebook.database import Gradebook, LogRow
from autograder.classroom.gradebook.folder import shown_name
from autograder.classroom.marking.log import (
    AnyEdit,
    Change,
    Item,
    Note,
    Score,
    Undo,
    Withdrawal,
    undone_rows,
)
from autograder.classroom.marks.sheet import count, number

# From students' ids as they were logged to what to call them.
Whom = Callable[[Collection[str]], str]


def log_lines(book: Gradebook, assignment: str | None) -> Iterator[str]:
    """Yield a line for each change, which begins with its time."""
    rows = list(book.log(Change, assignment))[::-1]
    for name in dict.fromkeys(row.assignment for row in rows):
        own = [row for row in rows if row.assignment == name]
        said = describe_changes(own, ", ".join)
        for row in own:
            what = " ".join(said[row.id].split())
            yield f"{row.added} {shown_name(name)}: change {row.id} by {row.record.by}, {what}"


def describe_changes(rows: Sequence[LogRow[Change]], whom: Whom, since: int = 0) -> dict[int, str]:
    """Say what each change from the row `since` on did, in the words of its own time."""
    edits = [edit for row in rows if row.id >= since for edit in row.record.edits]
    since = min([since, *(edit.row for edit in edits if isinstance(edit, Undo))])
    said: dict[int, str] = {}
    # So far: the rows that undo others, and each wording of an item or a note with its row.
    undos: list[LogRow[Change]] = []
    undone: set[int] = set()
    wordings: dict[tuple[str, ...], list[tuple[int, str]]] = defaultdict(list)

    def wording(*key: str) -> str:
        return next((text for row, text in reversed(wordings[key]) if row not in undone), "it")

    def say(edit: AnyEdit) -> str:
        match edit:
            case Item(question, _, text, points, removed):
                return f"{question}: {'removed' if removed else 'set'} “{text}” ({points:+g})"
            case Score(question, students, ids, given):
                mark = ", ".join(wording(question, id) for id in ids)
                return f"{question}: {mark or number(given) or 'no mark'} for {whom(students)}"
            case Note(_, about, students) if students:
                return f"{about}: {_words(edit)} for {whom(students)}"
            case Note(id, about) if edit.signatures and _words(edit) == wording(id):
                return f"{about}: saved “{edit.text}” as a named mistake"
            case Note(id, about):
                return f"{about}: changed {wording(id)} to {_words(edit)}, for all who had it"
            case Withdrawal(id, ids):
                return f"Took {wording(id)} from {whom(ids)}"
            case Undo(row):
                what = said.get(row, "Undid")
                return f"Undid change {row}" if what.startswith("Undid") else f"Undid {what}"

    for row in rows:
        first, *others = row.record.edits
        if row.id >= since:
            more = f", and {count(len(others), 'other edit')}" if others else ""
            said[row.id] = say(first) + more
        for edit in row.record.edits:
            if isinstance(edit, Score):
                continue  # nearly all of them
            if isinstance(edit, Item):
                wordings[edit.question, edit.id].append((row.id, f"“{edit.text}”"))
            elif isinstance(edit, Note):
                wordings[(edit.id,)].append((row.id, _words(edit)))
            elif isinstance(edit, Undo):
                undos.append(row)
                undone = undone_rows(undos)
    return said


def _words(note: Note) -> str:
    text, score = f"“{note.text}”", f"at least {number(note.score)}"
    if note.score is None:
        return text
    return f"{text} and {score}" if note.text else score
