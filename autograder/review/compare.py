"""Two students' answers side by side, with the lines marked that count towards their score."""

import textwrap

from autograder.classroom.hand_ins.times import show_time
from autograder.classroom.marking.answers import stub_letters
from autograder.classroom.marking.effects import Effects
from autograder.classroom.marking.parts import AnswerPart
from autograder.classroom.marking.similar import ExerciseAnswers, runs, weights
from autograder.classroom.marking.tokens import tokens
from autograder.classroom.marks.derive import find_assignment
from autograder.classroom.marks.lateness import find_lateness
from autograder.classroom.marks.sheet import Lateness, Mark
from autograder.review import views
from autograder.review.snapshot import Snapshot
from autograder.source.blocks import split


def side_by_side(now: Snapshot, first: str, second: str, names: bool) -> views.View:
    """Return the exercises that both answered, those with most in common first."""
    order, stubs, exercises = list(now.teams), stub_letters(now.course, now.run.points), []
    pair = {order.index(first), order.index(second)}
    for id in now.run.points:
        work = [now.answer(student, id).letters for student in order]
        if not all(work[place] for place in pair):
            continue
        counted = weights(ExerciseAnswers(stubs.get(id, ""), work))
        shared = {run: bits for run, (bits, holders) in counted.items() if pair <= set(holders)}
        sides = [views.answer(now, id, student) for student in (first, second)]
        for side, student in zip(sides, (first, second)):
            answer = now.answer(student, id)
            lines = [(n, line) for n, part in enumerate(answer.parts) for line in _lines(part)]
            side["shared"] = sorted(
                {place for place, run in zip(lines, runs(answer.letters)) if run in shared}
            )
        same = now.answer(first, id).letters == now.answer(second, id).letters
        others = work.count(now.answer(first, id).letters) - 2 if same else None
        exercises.append({"id": id, "bits": sum(shared.values()), "sides": sides, "others": others})
    found = next((p for p in now.pairs if {p.first, p.second} == {first, second}), None)
    return {
        "title": views.title(now),
        "score": found and found.score,
        "flagged": found and found.flagged,
        "named": names or now.names,
        "people": [
            {
                "label": now.label(s),
                "handle": now.handles[s],
                "name": now.name(s) if names else "",
                "time": _time(now, s),
            }
            for s in (first, second)
        ],
        "exercises": sorted(exercises, key=lambda exercise: -exercise["bits"]),
    }


def _time(now: Snapshot, student: str) -> str:
    """Say when the work was handed in, as the late policy sees it."""
    mark = Mark(entry=now.teams[student][0], status="graded", late=Lateness())
    find_lateness(mark, find_assignment(now.course, now.run.assignment), now.decisions[student])
    return show_time(mark.late.submitted) if mark.late.submitted else ""


def _lines(part: AnswerPart) -> list[int]:
    """Return the line of each of a part's tokens, counted from 0."""
    statements = split(textwrap.dedent(part.text)).statements
    return [line - 1 for statement in statements for _, line in tokens(Effects(statement), ())]
