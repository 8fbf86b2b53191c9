"""Scoring how much unusual code each pair of students has in common.

Answers are compared one exercise at a time. Each token is weighed by how surprising it is after the
tokens before it, going by what the rest of the class wrote.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A run is a token with those before it. Shorter runs say how likely a longer one is.
RUN = 7
_LENGTHS = (1, 3, RUN)
# How many students' worth of trust goes to the shorter run, and the chance of an unseen token.
_SMOOTHING, _UNSEEN = 4, 1 / 50
# An answer, or a run, counts for nothing once more than this share of the class has it.
_MANY_FOR_ANSWER, _MANY_FOR_RUN = 0.2, 0.4
# But a few are never many, and the upper bound keeps the work in proportion to the class.
_FEW, _MOST = 5, 100
# An exercise's score levels off near _LEVEL, so that one short function decides nothing. It is half
# way there at _SHORT bits, and goes on rising by 1 for every _LONG bits.
_LEVEL, _SHORT, _LONG = 6, 8, 250
# What a score is multiplied by if most of the answers, and at least two, are the same; and again if
# all of them are.
_SAME = 1.25
# A pair is flagged when it is this far above chance, and further for each exercise answered. In a
# small class chance is only roughly known, which adds _UNSURE over the root of its size.
_MARGIN, _MARGIN_EACH, _UNSURE = 3.7, 0.15, 10
# And never below this, which two short and ordinary functions do not reach.
_LEAST_FLAGGED = 9.2
# A tiny class cannot show what chance gives. It is at least this, over its size, for each exercise.
_LEAST_CHANCE = 6
_LISTED_EACH = 2


class ExerciseAnswers(NamedTuple):
    """One exercise, as `tokens.letters`: the stub, and each student's answer, or "" for none."""

    stub: str
    students: Sequence[str]


class Pair(NamedTuple):
    first: int
    second: int
    score: float
    flagged: bool


def runs(letters: str) -> list[str]:
    """Return the run of tokens that ends at each token."""
    padded = "^" * (RUN - 1) + letters
    return [padded[start : start + RUN] for start in range(len(letters))]


def weights(answers: ExerciseAnswers) -> dict[str, tuple[float, list[int]]]:
    """Return, for each uncommon run, its surprise in bits and the students who have it."""
    alike = defaultdict(list)
    for student, letters in enumerate(answers.students):
        alike[letters].append(student)
    holders: dict[str, list[int]] = defaultdict(list)
    endings: Counter[str] = Counter()
    for letters, students in alike.items():
        own = set(runs(letters))
        for run in own:
            holders[run] += students
        endings.update([*{run[-length:] for run in own for length in _LENGTHS}] * len(students))
    openings: Counter[str] = Counter()
    for ending, count in endings.items():
        openings[ending[:-1]] += count

    def surprise(run: str) -> float:
        # The pair that is being compared is no evidence of what the class would write.
        chance, pair = _UNSEEN, min(2, len(holders[run]))
        for length in _LENGTHS:
            seen, possible = endings[run[-length:]], openings[run[-length:-1]]
            chance = (seen - pair + _SMOOTHING * chance) / (possible - pair + _SMOOTHING)
        return -math.log2(chance)

    answered = sum(map(bool, answers.students))
    few = min(_FEW, max(2, answered / 2))

    def are_many(students: list[int], share: float) -> bool:
        return len(students) > min(max(share * answered, few), _MOST)

    common = [letters for letters in alike if are_many(alike[letters], _MANY_FOR_ANSWER)]
    free = {run for letters in [answers.stub, *common] for run in runs(letters)}
    return {
        run: (surprise(run), students)
        for run, students in holders.items()
        if run not in free and not are_many(students, _MANY_FOR_RUN)
    }


def _scores(answers: ExerciseAnswers) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Return the pairs that share any run, each as first * size + second, and their scores."""
    size = len(answers.students)
    bits: dict[tuple[int, ...], float] = defaultdict(float)
    for surprise, students in weights(answers).values():
        bits[tuple(students)] += surprise
    by_count = defaultdict(list)
    for group in bits:
        by_count[len(group)].append(group)
    own, pairs, amounts = np.zeros(size), [], []
    for count, groups in by_count.items():
        members, amount = np.sort(groups), np.array([bits[group] for group in groups])
        np.add.at(own, members, amount[:, None])
        a, b = np.triu_indices(count, 1)
        pairs.append((members[:, a] * size + members[:, b]).ravel())
        amounts.append(np.repeat(amount, len(a)))
    found, shared = _add_up(pairs, amounts)
    # Going by the smaller answer, so that adding to a copy does not hide it.
    overlap = shared / np.minimum(own[found // size], own[found % size])
    return found, (_LEVEL * shared / (shared + _SHORT) + shared / _LONG) * overlap


def _add_up(
    pairs: list[NDArray[np.int64]], amounts: list[NDArray[np.float64]]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    found, places = np.unique(np.concatenate([np.zeros(0, np.int64), *pairs]), return_inverse=True)
    return found, np.bincount(places, np.concatenate([[], *amounts])).astype(float)


def similar_pairs(exercises: Iterable[ExerciseAnswers], size: int) -> list[Pair]:
    """Return every flagged pair, and each student's closest ones, the most alike first."""
    pairs, scores = _add_up([], [])
    answered, work = np.zeros(size), []
    for answers in exercises:
        found, amounts = _scores(answers)
        pairs, scores = _add_up([pairs, found], [scores, amounts])
        answered += [bool(letters) for letters in answers.students]
        work.append(np.array([hash(letters) if letters else 0 for letters in answers.students]))
    if not len(pairs):
        return []
    first, second, same = pairs // size, pairs % size, np.zeros(len(pairs))
    for hashes in work:
        same += (hashes[first] == hashes[second]) & (hashes[first] != 0)
    share = (same > 1) * same / np.maximum(answered[first], answered[second])
    scores *= np.where(share > 0.5, _SAME, 1) * np.where(share == 1, _SAME, 1)
    # Each pair twice, once under each of its students, and then each student's best first.
    students, both = np.concatenate([first, second]), np.tile(scores.round(6), 2)
    order = np.lexsort((-both, students))
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order)) - np.searchsorted(students[order], students[order])
    # Someone's best match may be a copy. Their second best shows what chance gives.
    second_best = np.bincount(students[rank == 1], both[rank == 1], minlength=size)
    begun = answered > 0
    count = statistics.median(answered[begun])
    chance = max(statistics.median(second_best[begun]), _LEAST_CHANCE * count / begun.sum())
    margin = _MARGIN + _MARGIN_EACH * count + _UNSURE / math.sqrt(begun.sum())
    flagged = scores >= max(chance + margin, _LEAST_FLAGGED)
    listed = flagged | (rank < _LISTED_EACH).reshape(2, -1).any(axis=0)
    chosen = zip(pairs[listed].tolist(), scores[listed].tolist(), flagged[listed].tolist())
    result = [Pair(at // size, at % size, round(score, 2), flag) for at, score, flag in chosen]
    return sorted(result, key=lambda pair: (not pair.flagged, -pair.score))
