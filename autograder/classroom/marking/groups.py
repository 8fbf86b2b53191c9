"""Sorting the failing answers to each exercise into groups that behave alike."""

import re
import statistics
from collections import Counter, defaultdict

from msgspec import Struct

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Run
from autograder.classroom.marking.parts import hand_ins, load_answers
from autograder.classroom.reports.excerpts import split_advice
from autograder.course.key import digest
from autograder.result import Behaviour

# Past this share, which cases an answer fails no longer says why.
_MOST = 0.5


class AnswerGroup(Struct, frozen=True):
    exercise: str
    # 1 is the exercise's largest.
    number: int
    key: str
    summary: str
    # The most typical answer first.
    students: list[str]
    # What a comment to it is logged under: a digest of how its members fail, which stays the same
    # for as long as the tests do. The second is the broader one that gradebook format 2 logged.
    signs: tuple[str, str]


class _Member(Struct):
    student: str
    behaviour: Behaviour
    letters: str
    diagnosis: str


def find_groups(book: Gradebook, run: Run) -> list[AnswerGroup]:
    """Return the groups of every exercise, largest first."""
    alike: dict[tuple[str, ...], list[_Member]] = defaultdict(list)
    for entry, *_ in hand_ins(run):
        result = book.result_of(entry)
        failing = [e for e in result.exercises if e.behaviour] if result else []
        answers = load_answers(book, entry) if failing else {}
        for exercise in failing:
            if behaviour := exercise.behaviour:
                letters = answers[exercise.id].letters if exercise.id in answers else ""
                # Advice quotes the student's own code, which makes it no other diagnosis.
                diagnosis = re.sub("`[^`]*`", "", split_advice(exercise.mistake or "")[0])
                member = _Member(entry.id, behaviour, letters, diagnosis)
                # Other wrong values are another mistake, even in just the same cases.
                alike[exercise.id, *_likeness(behaviour), behaviour.outputs].append(member)
    found: dict[tuple[str, ...], list[_Member]] = defaultdict(list)
    for key, members in alike.items():
        is_mixed = len({member.diagnosis for member in members} - {""}) > 1
        for member in members:
            found[*key, member.diagnosis if is_mixed else ""].append(member)
    numbers: Counter[str] = Counter()
    groups = []
    for key in sorted(found, key=lambda key: (-len(found[key]), key)):
        numbers[exercise_id := key[0]] += 1
        members, name = found[key], digest(key)[:12]
        order, signs = _typical_first(members), (digest(key[1:])[:12], digest(key[:-2])[:12])
        number = numbers[exercise_id]
        groups.append(AnswerGroup(exercise_id, number, name, _summary(members), order, signs))
    return groups


def _likeness(behaviour: Behaviour) -> tuple[str, ...]:
    """Return what the members of a group have in common."""
    if behaviour.is_telling:
        return (behaviour.symptom,)
    if behaviour.wrong <= _MOST * behaviour.cases:
        return (behaviour.pattern,)
    return behaviour.symptom, behaviour.outputs


def _typical_first(members: list[_Member]) -> list[str]:
    """Sort students by the commonest symptom, the commonest code, then code of middling length."""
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
