"""Refusing a change that would overwrite one that its author has not seen, or would do nothing."""

from autograder.classroom.marking.log import Edits, Item, Undo
from autograder.classroom.marking.state import EditTarget, MarkingState
from autograder.errors import InputError
from autograder.review.snapshot import Snapshot


def check_seen(now: Snapshot, edits: Edits, seen: int, window: str) -> None:
    """Refuse edits that clash with another window's changes since the row `seen`."""
    subjects = set(now.state.subjects(edits))
    for row in reversed(now.state.rows):
        if row.id <= seen:
            return
        change = row.record
        if change.window != window and not subjects.isdisjoint(now.state.subjects(change.edits)):
            raise InputError(f"{change.by} changed it first, and that stands: {now.say(row.id)}.")


def replaced(state: MarkingState, since: int) -> dict[int, int]:
    """Return, for each row from `since` on that can no longer be undone, the row that is why."""
    found = {}
    touched: dict[EditTarget, int] = {}
    in_force: dict[EditTarget, int] = {}
    for row in reversed(state.rows):
        if row.id < since:
            break
        subjects = set(state.subjects(row.record.edits))
        is_undo = isinstance(row.record.edits[0], Undo)
        # What was undone can be brought back only if nothing at all has happened to it since.
        later = touched if is_undo else in_force
        if subjects and subjects <= later.keys():
            found[row.id] = max(later[subject] for subject in subjects)
        touched |= dict.fromkeys(subjects, row.id)
        if not is_undo and row.id not in state.undone:
            in_force |= dict.fromkeys(subjects, row.id)
    return found


def check_undo(now: Snapshot, id: int) -> None:
    state = now.state
    row = next((row for row in state.rows if row.id == id and id not in state.undone), None)
    if row is None:
        raise InputError("That change has been undone already.")
    if later := replaced(state, id).get(id):
        raise InputError(f"Change {later} came after it and stands: {now.say(later)}.")
    if is_from_course(row.record.edits):
        raise InputError("That came from the course's rubric. Edit or delete the item instead.")
    left = state.after([Undo(id)]).rubrics
    for question, rubric in state.rubrics.items():
        if any(now.uses(question)[item] for item in rubric.keys() - left[question].keys()):
            raise InputError("Answers have that item now. Delete it from the rubric instead.")


def is_from_course(edits: Edits) -> bool:
    return any(isinstance(edit, Item) and edit.from_course for edit in edits)
