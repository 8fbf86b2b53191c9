"""The groups and the similar pairs of a run, worked out once and written as CSV files."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Run
from autograder.classroom.marking.groups import AnswerGroup, find_groups
from autograder.classroom.marking.parts import hand_ins, load_answers, version
from autograder.classroom.reports.export import write_csv
from autograder.course import Course
from autograder.course.key import digest
from autograder.progress import progress

T = TypeVar("T")


class SimilarPair(Struct, frozen=True, array_like=True):
    """Two students, or the first members of two teams."""

    first: str
    second: str
    score: float
    flagged: bool


@progress("Looking for like answers")
def write_findings(course: Course, book: Gradebook, run: Run, folder: Path) -> None:
    teams = {team[0].id: team for team in hand_ins(run)}
    members = [
        (group.exercise, str(group.number), entry.id)
        for group in groups(book, run)
        for student in group.students
        for entry in teams[student]
    ]
    pairs = [
        (pair.first, pair.second, f"{pair.score:g}", "yes" if pair.flagged else "no")
        for pair in similar(course, book, run)
    ]
    write_csv(folder / "groups.csv", [("exercise", "group", "id"), *members])
    write_csv(folder / "similar.csv", [("first", "second", "score", "flagged"), *pairs])


def groups(book: Gradebook, run: Run) -> list[AnswerGroup]:
    return _stored_or_found(book, run, list[AnswerGroup], lambda: find_groups(book, run))


def similar(course: Course, book: Gradebook, run: Run) -> list[SimilarPair]:
    return _stored_or_found(book, run, list[SimilarPair], lambda: _find_pairs(course, book, run))


def _stored_or_found(book: Gradebook, run: Run, kind: type[T], find: Callable[[], T]) -> T:
    work = [(team[0].id, team[0].answers, team[0].result) for team in hand_ins(run)]
    key = digest([str(kind), version(), work])
    if (stored := book.kept(key)) is None:
        book.keep(key, stored := msgspec.json.encode(find()).decode())
    return msgspec.json.decode(stored, type=kind)


def _find_pairs(course: Course, book: Gradebook, run: Run) -> list[SimilarPair]:
    # An unchanged class never gets here, and so never loads NumPy.
    from autograder.classroom.marking.answers import stub_letters
    from autograder.classroom.marking.similar import ExerciseAnswers, similar_pairs

    entries = [team[0] for team in hand_ins(run)]
    work = [{id: a.letters for id, a in load_answers(book, entry).items()} for entry in entries]
    stubs = stub_letters(course, run.points)
    exercises = (
        ExerciseAnswers(stubs.get(id, ""), [w.get(id, "") for w in work]) for id in run.points
    )
    return [
        SimilarPair(entries[pair.first].id, entries[pair.second].id, pair.score, pair.flagged)
        for pair in similar_pairs(exercises, len(entries))
    ]
