"""The rubrics that a course starts its questions with, in rubrics/MODULE.toml."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from autograder.classroom.marking.log import Item
from autograder.classroom.marking.state import MarkingState
from autograder.classroom.marks.sheet import HandQuestion
from autograder.course import Course
from autograder.course.settings import convert, read_toml
from autograder.errors import InputError

Points = Annotated[float, Meta(ge=-1e6, le=1e6)]


class _RubricEntry(Struct, forbid_unknown_fields=True):
    text: str
    points: Points


def new_items(course: Course, asked: tuple[HandQuestion, ...], state: MarkingState) -> list[Item]:
    """Return what has changed in the course's rubrics since the log last took them in."""
    taken = {
        (edit.question, edit.id): edit
        for row in state.rows
        for edit in row.record.edits
        if isinstance(edit, Item) and edit.from_course
    }
    changes = []
    for question in asked:
        old = {id: item for (about, id), item in taken.items() if about == question.id}
        items = _rubric(course, question, old)
        # An item that has left the file stays while somebody has it, or their mark would vanish.
        in_use = {id for given in state.given[question.id].values() for id in given.score.items}
        items |= {id: replace(old[id], removed=True) for id in old.keys() - items.keys() - in_use}
        edited = [i for id, i in items.items() if id not in old or _terms(i) != _terms(old[id])]
        # Once the file is edited, all its figures are out of today's points.
        stale = [i for id, i in items.items() if id in old and 0 < old[id].out_of != i.out_of]
        changes += [item for item in items.values() if edited and item in (*edited, *stale)]
    return changes


def _terms(item: Item) -> Item:
    return replace(item, out_of=0)


def _rubric(course: Course, question: HandQuestion, old: dict[str, Item]) -> dict[str, Item]:
    module, _, name = question.id.partition(".")
    path = course.root / "rubrics" / f"{module}.toml"
    found = (
        convert(read_toml(path), dict[str, dict[str, _RubricEntry]], path) if path.is_file() else {}
    )
    if unknown := found.keys() - course.modules[module].questions.keys():
        raise InputError(f"In {path}: course/{module}.toml has no question {min(unknown)}.")
    plain = {
        "right": _RubricEntry("Right", question.points),
        "wrong": _RubricEntry("Wrong, or not answered", 0),
    }
    items = {
        id: Item(question.id, id, item.text, item.points, from_course=True, out_of=question.points)
        for id, item in (found.get(name) or plain).items()
    }
    if found.get(name):
        return items
    # "Right" follows the question's points by its share, and keeps whatever a marker made of it.
    return items | {id: item for id, item in old.items() if id in plain and not item.removed}
