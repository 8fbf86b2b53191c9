"""Recognising a student whose id has changed since something was stored under it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from autograder.classroom.gradebook.records import Entry, Run


def fold(text: str) -> str:
    """Return the form in which ids are compared."""
    return unicodedata.normalize("NFC", text).strip().casefold()


def words(name: str) -> list[str]:
    """Split a name into words, without capitals or accents."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


class StudentIndex:
    """The students of one run, under every id that they are known by."""

    def __init__(self, students: Run | Iterable[Entry]) -> None:
        entries = students.entries if isinstance(students, Run) else students
        self._by_id = {fold(entry.id): entry for entry in entries}
        self._by_alias: dict[str, list[Entry]] = defaultdict(list)
        self._by_hand_in: dict[str, list[Entry]] = defaultdict(list)
        for entry in self._by_id.values():
            for alias in set(map(fold, entry.aliases)):
                self._by_alias[alias].append(entry)
            for name in {fold(entry.hand_in.label), fold(entry.hand_in.id)} - {""}:
                self._by_hand_in[name].append(entry)

    def find(self, id: str) -> Entry | None:
        others = self._by_alias.get(fold(id), [])
        return self._by_id.get(fold(id)) or (others[0] if len(others) == 1 else None)

    def owner(self, id: str) -> str | None:
        """Return today's id of the student who had this one."""
        return entry.id if (entry := self.find(id)) else None

    def holders(self, id: str) -> list[str]:
        """Return the ids of those who share the hand-in that was once listed under this id."""
        entries = self._by_hand_in.get(fold(id), [])
        return [e.id for e in entries] if len({e.hand_in.label for e in entries}) == 1 else []

    def current_ids(self, id: str) -> list[str]:
        """Return the ids of those whom an entry made under this id is now about."""
        return [owner] if (owner := self.owner(id)) else self.holders(id)

    def pair(self, entries: Iterable[Entry]) -> dict[str, Entry]:
        """Find another run's students here, by their id there. Any in doubt are left out."""
        others = list(entries)
        pairs = {
            other.id: entry
            for other in others
            if (entry := self._by_id.get(fold(other.id)))
            and (_has_own_id(entry) and _has_own_id(other) or _may_be_named(entry, other))
        }
        taken = {entry.id for entry in pairs.values()}
        free: dict[str, list[Entry]] = defaultdict(list)
        for entry in self._by_id.values():
            for key in () if entry.id in taken else _keys(entry):
                free[key].append(entry)
        claims: dict[str, list[Entry]] = defaultdict(list)
        for other in (other for other in others if other.id not in pairs):
            found = {e.id for k in _keys(other) for e in free.get(k, ()) if _fits(e, other, k)}
            if len(found) == 1:
                claims[found.pop()].append(other)
        return pairs | {c[0].id: self._by_id[fold(id)] for id, c in claims.items() if len(c) == 1}


def _has_own_id(entry: Entry) -> bool:
    """Return whether the id is more than Moodle's number, which lasts for one assignment."""
    return entry.id != entry.lms.participant


def _keys(entry: Entry) -> set[str]:
    ids = {entry.id, *entry.aliases} - {entry.lms.participant}
    return {*map(fold, ids), *([f"\0{sorted(words(entry.name))}"] if entry.name else [])}


def _fits(entry: Entry, other: Entry, key: str) -> bool:
    """Return whether two entries are one person. A name alone will do only if one has no id."""
    if key.startswith("\0"):
        return not (_has_own_id(entry) and _has_own_id(other))
    return _may_be_named(entry, other)


def _may_be_named(entry: Entry, other: Entry) -> bool:
    one, two = words(entry.name), words(other.name)
    if not (_has_own_id(entry) and _has_own_id(other)):
        return not one or not two or sorted(one) == sorted(two)
    return not one or not two or any(w in "".join(two) for w in one) or two[0] in "".join(one)
