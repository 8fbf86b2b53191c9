"""Looking students up on the roster, by whatever a hand-in is named after."""

import re
from collections import defaultdict

from autograder.classroom.gradebook.people import fold, words
from autograder.classroom.hand_ins.labels import HandIn, Submitter
from autograder.classroom.hand_ins.roster import RosterRow

_LONGEST_LABEL = 24  # words


class RosterIndex:
    def __init__(self, roster: list[RosterRow]) -> None:
        self.by_id = {fold(student.id): student for student in roster}
        self.groups: dict[str, list[RosterRow]] = defaultdict(list)
        self._by: dict[tuple[str, str], list[RosterRow]] = defaultdict(list)
        for s in roster:
            repository = s.repository.rstrip("/").rpartition("/")[2].removesuffix(".git")
            keys = {("id", fold(s.id)), ("canvas", s.canvas_id), ("moodle", s.participant)}
            keys |= {("alias", fold(alias)) for alias in (*s.aliases, s.github)}
            keys |= {("github", fold(s.github)), ("repository", fold(repository))}
            keys |= {("name", spelling) for spelling in _spellings(s.name)}
            # Before version 4, Moodle gave each member a folder that starts with the group's name.
            keys |= {("name", "".join(words(f"{s.group} {s.name}")) if s.name else "")}
            keys |= {("unpadded", s.id.lstrip("0")), ("group", "".join(words(s.group)))}
            keys |= {("part", " ".join(words(id))) for id in (s.id, *s.aliases, s.github)}
            for kind, value in keys:
                if value:
                    self._by[kind, value].append(s)
            if s.group:
                self.groups[fold(s.group)].append(s)
        self._kinds = {kind for kind, _ in self._by}

    def _find(self, kind: str, value: str) -> list[RosterRow]:
        return self._by.get((kind, value), [])

    def _known_as(self, id: str) -> list[RosterRow]:
        return self._find("id", fold(id)) or self._find("alias", fold(id))

    def _named(self, name: str) -> list[RosterRow]:
        return self._find("name", "".join(words(name)))

    def submitter(self, person: Submitter) -> RosterRow:
        """Return the student whom an LMS or the instructor names, who may be off the roster."""
        by_id, by_email = self._known_as(person.id), self._known_as(person.email)
        found = {s.id: s for s in [*by_id, *by_email] or self._named(person.name)}
        if len(found) == 1:
            return found.popitem()[1]
        id = " ".join(filter(None, person)) if found else person.id or person.email or person.name
        return RosterRow(id, person.name, aliases=(person.email,))

    def group_named(self, hand_in: HandIn) -> list[RosterRow]:
        """Return the members of the group that a hand-in is named after."""
        if not hand_in.name and self._known_as(hand_in.id):
            return []
        # Brightspace puts the group's name before that of the member who handed in.
        for name in (hand_in.name or hand_in.id, hand_in.name.rpartition(" - ")[0]):
            plain = "".join(words(name))
            found = self.groups.get(fold(name)) or self._find("group", plain)
            found = found or self._find("group", re.sub("^(group|team)", "", plain))
            if len({fold(student.group) for student in found}) == 1:
                return found
        return []

    def group_doubt(self, hand_in: HandIn, members: list[RosterRow]) -> str | None:
        sender = self._find("canvas", hand_in.id) if hand_in.kind == "canvas" else []
        if sender and sender[0] not in members:
            return f"{hand_in.label} came from {id_and_name(sender[0])}, who is not in that group."
        return None

    def owners(self, hand_in: HandIn) -> list[RosterRow]:
        """Return everyone whom its labels point to."""
        id = fold(hand_in.id)
        if not hand_in.name:
            found = self._known_as(id) or self._named(id)
            if not found and len(self._find("repository", id)) == 1:
                found = self._find("repository", id)
            by_login = self._find("github", fold(hand_in.github))
            return found + [student for student in by_login if student not in found]
        named = self._named(hand_in.name)
        if hand_in.kind in self._kinds:  # the roster is the LMS's own
            found = self._find(hand_in.kind, id)
            # On a worksheet with groups, a folder's number is a group's and not a participant's.
            if not found or (hand_in.kind == "moodle" and self.groups and found[0] not in named):
                return []
        else:
            # Only Canvas's number is ever a student's id.
            found = self._find("id", id) if hand_in.kind == "canvas" else []
        if not found:
            return named
        return found if found[0] in named else found + named

    def named_within(self, hand_in: HandIn) -> list[RosterRow]:
        """Return everyone whose id, login or whole name is a run of words in the label."""
        if hand_in.kind in self._kinds or hand_in.kind == "canvas":
            return []
        pieces = words(hand_in.name or hand_in.id)[:_LONGEST_LABEL]
        found: dict[str, RosterRow] = {}
        for start in range(len(pieces)):
            for stop in range(start + 1, len(pieces) + 1):
                text = " ".join(pieces[start:stop])
                named = self._named(text) if stop - start > 1 else []
                # A short id, such as 1, turns up by chance.
                by_id = self._find("part", text) if len(text) > 2 else []
                found |= {student.id: student for student in [*named, *by_id]}
        return list(found.values())

    def doubt(self, hand_in: HandIn, owner: RosterRow) -> str | None:
        """Say why a hand-in that points to one student alone may still not be theirs."""
        if hand_in.github and owner.github and fold(hand_in.github) != fold(owner.github):
            return (
                f"{hand_in.label} came from the GitHub account {hand_in.github}, "
                f"but the roster has {owner.github} for {id_and_name(owner)}."
            )
        if not owner.canvas_id and not names_overlap(hand_in, owner.name):
            return f"{hand_in.label} has the number of {id_and_name(owner)}, but another name."
        return None

    def why_unmatched(self, hand_in: HandIn, stranger: RosterRow) -> str:
        who = id_and_name(stranger) if hand_in.submitters else hand_in.label
        note = f"{who} is not on the roster."
        if near := self._named(hand_in.name):
            note += f" {id_and_name(near[0])} has that name, but another number."
        elif near := self._find("unpadded", hand_in.id.lstrip("0")):
            note += f" Is it {id_and_name(near[0])}? Spreadsheets drop leading zeros."
        elif near := self.named_within(hand_in):
            note += f" It may belong to {' or '.join(map(id_and_name, near))}."
        return note


def id_and_name(student: RosterRow) -> str:
    return f"{student.id} ({student.name})" if student.name else student.id


def names_overlap(hand_in: HandIn, name: str) -> bool:
    """Return whether a hand-in's name has anything in common with a name on the roster."""
    given, known = words(hand_in.name), words(name)
    joined = "".join(given)
    if not given or not known or joined in _spellings(name):
        return True
    if hand_in.kind == "canvas":  # it runs the words together, and short ones turn up by chance
        return any(len(w) > 2 and (joined.startswith(w) or joined.endswith(w)) for w in known)
    return any(len(word) > 1 and word in known for word in given)


def _spellings(name: str) -> set[str]:
    """Return the name's words run together, starting from each in turn, as Canvas may."""
    pieces = words(name)[:12]
    return {"".join(pieces[start:] + pieces[:start]) for start in range(len(pieces))}
