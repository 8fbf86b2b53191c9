"""Deciding whose each hand-in is. In any doubt, nobody gets its mark."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

from autograder.classroom.download import HandIn
from autograder.classroom.roster import Student, fold


@dataclass
class Match:
    student: Student
    hand_in: HandIn | None = None
    problem: str | None = None  # missing, unmatched or disputed
    note: str = ""


def match(hand_ins: list[HandIn], roster: list[Student] | None) -> list[Match]:
    """A match for each student on the roster, in its order, then for each other hand-in."""
    index = _Index(roster or [])
    claims: dict[str, list[HandIn]] = defaultdict(list)
    disputes: dict[str, str] = {}
    strangers: dict[str, Student] = {}
    for hand_in in hand_ins:
        owners = index.owners(hand_in)
        if not owners and not hand_in.paperwork:
            # An LMS's number could be somebody else's id on the roster.
            id = hand_in.id if roster is None or hand_in.kind == "plain" else hand_in.label
            owners = [strangers.setdefault(fold(id), Student(id, hand_in.name))]
        for owner in owners:
            claims[fold(owner.id)].append(hand_in)
            if len(owners) > 1:
                people = " or ".join(map(_describe, owners))
                disputes[fold(owner.id)] = f"{hand_in.label} could belong to {people}."
            elif doubt := index.doubt(hand_in, owner):
                disputes[fold(owner.id)] = doubt

    def settle(student: Student, listed: bool) -> Match:
        found = claims[fold(student.id)]
        if dispute := disputes.get(fold(student.id)):
            return Match(student, None, "disputed", dispute)
        if len(found) > 1:
            labels = " and ".join(hand_in.label for hand_in in found)
            return Match(student, None, "disputed", f"{labels} have the same owner. Keep one.")
        if not found:
            return Match(student, None, "missing", "Nothing was handed in.")
        if listed:
            return Match(student, found[0])
        return Match(student, found[0], "unmatched", index.why_unmatched(found[0]))

    others = [s for key, s in strangers.items() if key not in index.by_id]
    return [settle(s, True) for s in roster or []] + [settle(s, roster is None) for s in others]


class _Index:
    def __init__(self, roster: list[Student]) -> None:
        self.by_id = {fold(student.id): student for student in roster}
        self._by: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for s in roster:
            repository = s.repository.rstrip("/").rpartition("/")[2].removesuffix(".git")
            keys = {("id", fold(s.id)), ("canvas", s.canvas_id), ("moodle", s.participant)}
            keys |= {("alias", fold(alias)) for alias in (*s.aliases, s.github)}
            keys |= {("github", fold(s.github)), ("repository", fold(repository))}
            keys |= {("name", spelling) for spelling in _spellings(s.name)}
            keys |= {("unpadded", s.id.lstrip("0"))}
            for kind, value in keys:
                if value:
                    self._by[kind, value].append(s)
        self._kinds = {kind for kind, _ in self._by}

    def _find(self, kind: str, value: str) -> list[Student]:
        return self._by.get((kind, value), [])

    def owners(self, hand_in: HandIn) -> list[Student]:
        """Everyone whom its labels point to."""
        id = fold(hand_in.id)
        if hand_in.kind == "plain":
            found = self._find("id", id) or self._find("alias", id)
            found = found or self._find("name", "".join(_words(id)))
            if not found and len(self._find("repository", id)) == 1:
                found = self._find("repository", id)
            by_login = self._find("github", fold(hand_in.github))
            return found + [student for student in by_login if student not in found]
        named = self._find("name", "".join(_words(hand_in.name)))
        if hand_in.kind in self._kinds:  # the roster is the LMS's own
            found = self._find(hand_in.kind, id)
            if not found:
                return []
        else:
            # Moodle's number is particular to the assignment, so it is never a student's id.
            found = self._find("id", id) if hand_in.kind == "canvas" else []
        if not found:
            return named
        return found if found[0] in named else found + named

    def doubt(self, hand_in: HandIn, owner: Student) -> str | None:
        """Why a hand-in that points to one student alone may still not be theirs."""
        if hand_in.github and owner.github and fold(hand_in.github) != fold(owner.github):
            return (
                f"{hand_in.label} came from the GitHub account {hand_in.github}, "
                f"but the roster has {owner.github} for {_describe(owner)}."
            )
        if not owner.canvas_id and not _may_be(hand_in, owner.name):
            return f"{hand_in.label} has the number of {_describe(owner)}, but another name."
        return None

    def why_unmatched(self, hand_in: HandIn) -> str:
        note = f"{hand_in.label} is not on the roster."
        if near := self._find("name", "".join(_words(hand_in.name))):
            return f"{note} {_describe(near[0])} has that name, but another number."
        if near := self._find("unpadded", hand_in.id.lstrip("0")):
            return f"{note} Is it {_describe(near[0])}? Spreadsheets drop leading zeros."
        for piece in re.split(r"[_ ]+", fold(hand_in.id)):
            if near := self._find("id", piece):
                return f"{note} If it belongs to {_describe(near[0])}, put it in their folder."
        return note


def _describe(student: Student) -> str:
    return f"{student.id} ({student.name})" if student.name else student.id


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _may_be(hand_in: HandIn, name: str) -> bool:
    """Whether the name on a hand-in has anything in common with a name on the roster."""
    given, known = _words(hand_in.name), _words(name)
    joined = "".join(given)
    if not given or not known or joined in _spellings(name):
        return True
    if hand_in.kind == "canvas":  # it runs the words together, and short ones turn up by chance
        return any(len(w) > 2 and (joined.startswith(w) or joined.endswith(w)) for w in known)
    return any(len(word) > 1 and word in known for word in given)


def _spellings(name: str) -> set[str]:
    """Canvas writes "Ana María Ruiz" as "ruizanamaria"; a roster may start with either name."""
    words = _words(name)[:12]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
