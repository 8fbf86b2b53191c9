"""The rubrics that a course starts its questions with, in rubrics/MODULE.toml."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from autograder.classroom.marking.log import Item, State
from autograder.classroom.marks.sheet import Question
from autograder.course import Course
from autograder.course.settings import convert, read_toml
from autograder.errors import InputError

Points = Annotated[float, Meta(ge=-1e6, le=1e6)]


class _Item(Struct, forbid_unknown_fields=True):
    text: str
    points: Points


def new_items(course: Course, asked: tuple[Question, ...], state: State) -> list[Item]:
    """Return what has changed in the course's rubrics since the log last took them in."""
    taken = {
        (edit.question, edit.id): edit
        for row in state.rows
        for edit in row.record.edits
        if isinstance(edit, Item) and edit.from_course
    }
    items = {(q.id, item.id): item for q in asked for item in _rubric(course, q)}
    # An item that has left the file stays while somebody has it, or their mark would vanish.
    for (question, id), item in taken.items():
        in_use = any(id in given.score.items for given in state.given[question].values())
        if not in_use and any(question == q.id for q in asked):
            items.setdefault((question, id), replace(item, removed=True))
    return [item for key, item in items.items() if taken.get(key) != item]


def _rubric(course: Course, question: Question) -> list[Item]:
    module, _, name = question.id.partition(".")
    path = course.root / "rubrics" / f"{module}.toml"
    found = convert(read_toml(path), dict[str, dict[str, _Item]], path) if path.is_file() else {}
    if unknown := found.keys() - course.modules[module].questions.keys():
        raise InputError(f"In {path}: course/{module}.toml has no question {min(unknown)}.")
    plain = {"right": _Item("Right", question.points), "wrong": _Item("Wrong, or not answered", 0)}
    return [
        Item(question.id, id, item.text, item.points, from_course=True)
        for id, item in (found.get(name) or plain).items()
    ]
