"""Sorting the failing answers to each exercise into groups that behave alike."""

import statistics
from collections import Counter, defaultdict

from msgspec import Struct

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Run
from autograder.classroom.marking.parts import hand_ins, load_answers
from autograder.course.key import digest
from autograder.result import Behaviour, Result

# Past this share, which cases an answer fails no longer says why.
_MOST = 0.5


class Group(Struct, frozen=True):
    exercise: str
    # 1 is the exercise's largest.
    number: int
    # Stays the same for as long as the tests do.
    key: str
    summary: str
    # The most typical answer first.
    students: list[str]


class _Member(Struct):
    student: str
    behaviour: Behaviour
    letters: str


def find_groups(book: Gradebook, run: Run) -> list[Group]:
    """Return the groups of every exercise, largest first."""
    found: dict[tuple[str, ...], list[_Member]] = defaultdict(list)
    for entry, *_ in hand_ins(run):
        result = book.result(entry.result) if entry.result else None
        failing = [e for e in result.exercises if e.behaviour] if isinstance(result, Result) else []
        answers = load_answers(book, entry) if failing else {}
        for exercise in failing:
            if behaviour := exercise.behaviour:
                letters = answers[exercise.id].letters if exercise.id in answers else ""
                member = _Member(entry.id, behaviour, letters)
                found[exercise.id, *_likeness(behaviour)].append(member)
    numbers: Counter[str] = Counter()
    groups = []
    for key in sorted(found, key=lambda key: (-len(found[key]), key)):
        numbers[exercise_id := key[0]] += 1
        members, name = found[key], digest(key)[:12]
        order = _typical_first(members)
        groups.append(Group(exercise_id, numbers[exercise_id], name, _summary(members), order))
    return groups


def _likeness(behaviour: Behaviour) -> tuple[str, ...]:
    """Return what the members of a group have in common."""
    if behaviour.is_telling:
        return (behaviour.symptom,)
    if behaviour.wrong <= _MOST * behaviour.cases:
        return (behaviour.pattern,)
    return behaviour.symptom, behaviour.outputs


def _typical_first(members: list[_Member]) -> list[str]:
    """The commonest symptom comes first, then the commonest code, then code of middling length."""
    symptoms = Counter(member.behaviour.symptom for member in members)
    codes = Counter(member.letters for member in members)
    middle = statistics.median(len(member.letters) for member in members)

    def rank(m: _Member) -> tuple[float, ...]:
        return -symptoms[m.behaviour.symptom], -codes[m.letters], abs(len(m.letters) - middle)

    return [member.student for member in sorted(members, key=rank)]


def _summary(members: list[_Member]) -> str:
    symptoms = Counter(member.behaviour.symptom for member in members).most_common()
    how = "; ".join(f"{what} ({n})" for what, n in symptoms) if symptoms[1:] else symptoms[0][0]
    shares = [m.behaviour.wrong / m.behaviour.cases for m in members if m.behaviour.wrong]
    if not shares:
        return f"{how[0].upper()}{how[1:].rstrip('.')}."
    low, high = (max(1, int(100 * share)) for share in (min(shares), max(shares)))
    return f"Wrong in {low if low == high else f'{low} to {high}'} % of the cases: {how}."
