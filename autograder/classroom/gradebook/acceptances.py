"""Giving held work the result of its tests, where the instructor has accepted that."""

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook, Held
from autograder.classroom.gradebook.people import StudentIndex
from autograder.classroom.gradebook.records import Acceptance, Entry, Run

# An accepted result is stored under this and the key of the held one.
_ACCEPTED = "accepted:"


def is_accepted(entry: Entry) -> bool:
    return entry.result is not None and entry.result.startswith(_ACCEPTED)


def can_be_accepted(book: Gradebook, entry: Entry) -> bool:
    held = book.outcome_of(entry)
    return isinstance(held, Held) and held.result is not None


def with_acceptances(book: Gradebook, run: Run) -> list[Entry]:
    """Return the run's entries. An acceptance covers only the work that it was given for."""
    index = StudentIndex(run)
    latest = {
        (student, record.work): record.accepted
        for record in book.records(Acceptance, run.ledger)
        for student in index.current_ids(record.student) or [record.student]
    }

    def settled(entry: Entry) -> Entry:
        if entry.proposed:
            entry = replace(entry, proposed=settled(entry.proposed))
        if not entry.work or not entry.result or (entry.id, entry.work) not in latest:
            return entry
        key = entry.result.removeprefix(_ACCEPTED)
        held = book.result(key)
        if latest[entry.id, entry.work] and isinstance(held, Held) and held.result:
            key = _ACCEPTED + key
            book.add_result(key, replace(held.result, held=()), entry.work, {})
        return replace(entry, result=key)

    return [settled(entry) for entry in run.entries]
