"""Checking and logging what an instructor enters."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from autograder.classroom.gradebook.acceptances import (
    can_be_accepted,
    is_accepted,
    with_acceptances,
)
from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.folder import FILE
from autograder.classroom.gradebook.people import StudentIndex, fold
from autograder.classroom.gradebook.records import (
    TERM,
    Acceptance,
    Adjustment,
    Confirmation,
    Decision,
    Entry,
    Excusal,
    Extension,
    OtherGradebooks,
    Override,
    Owner,
    Run,
    Time,
)
from autograder.classroom.hand_ins.times import read_time, show_time
from autograder.classroom.lms.uploads import make_uploads
from autograder.classroom.marks.derive import derive, find_assignment
from autograder.classroom.marks.sheet import PLACES, Final, Mark, count, number
from autograder.classroom.reports.totals_report import sheets_elsewhere
from autograder.course import Course
from autograder.errors import InputError
from autograder.text import printable

WITHDRAW, NOBODY = "none", "nobody"


def check_open(book: Gradebook, name: str) -> None:
    """Refuse to go on if the assignment is final."""
    if (final := book.latest(Final, name)) and final.sheet:
        raise InputError(
            f"{final.sheet.title} was made final on {final.sheet.final}, so nothing was changed. "
            f"To change it, first run `autograder class reopen --assignment {name}`."
        )


@dataclass
class Recorder:
    """Logs the instructor's decisions about one run. `who` is a student's id or a group's name."""

    course: Course
    book: Gradebook
    run: Run

    def override(self, who: str, score: str, exercise: str | None, reason: str) -> None:
        sheet = derive(self.course, self.book, self.run)
        points, maximum = sheet.all_points, sheet.max_score
        overridden = (old.exercise for old in self.book.records(Override, self.run.ledger))
        if exercise and score.lower() == WITHDRAW and exercise in overridden:
            maximum = points.get(exercise, 0)  # it need no longer be graded
        elif exercise:
            ids = [id for id in points if exercise in (id, id.partition(".")[2])]
            if len(ids) != 1:
                example = next(iter(ids or points))
                raise InputError(
                    f"{exercise!r} is not one exercise that was graded, like {example}."
                )
            exercise, maximum = ids[0], points[ids[0]]
        value = _points(score, 0, maximum)
        marks, entries = {mark.entry.id: mark for mark in sheet.marks}, self._find(who)
        records: list[Decision] = []
        for entry in entries:
            if exercise and value is not None and not self.book.result_of(entry):
                raise InputError(
                    f"{entry.id} has no graded work. Leave out --exercise to set the mark."
                )
            about = _about(entry, reason)
            # A group's mark is no reason to end one member's excusal, and nor is a trial's.
            is_own_mark = len(entries) == 1 and not (exercise or value is None or sheet.partial)
            if is_own_mark and marks[entry.id].excused:
                records.append(Excusal(excused=False, **about))
            about |= {"files": entry.hand_in.files, "in_lms": marks[entry.id].in_lms}
            about |= {"out_of": maximum, "targets": self.run.targets}
            records.append(Override(exercise=exercise, score=value, **about))
        self.book.add(self.run.ledger, *records)

    def adjust(self, who: str, points: str, reason: str) -> None:
        maximum = derive(self.course, self.book, self.run).max_score
        value = _points(points, -maximum, maximum)
        records = [Adjustment(points=value, **_about(e, reason)) for e in self._find(who)]
        self.book.add(self.run.ledger, *records)

    def extend(self, who: str, until: str, reason: str) -> None:
        entries, due = self._find(who), find_assignment(self.course, self.run.assignment).due
        if due is None:
            raise InputError("There is no deadline to extend. Grade with --assignment to have one.")
        time = self._time(until, latest=True)
        if time and time.timestamp() <= due.timestamp():
            raise InputError(f"{until} is not after the deadline, {show_time(due)}.")
        text = time.isoformat() if time else None
        records = [Extension(until=text, **_about(entry, reason)) for entry in entries]
        self.book.add(self.run.ledger, *records)

    def set_time(self, who: str, when: str, reason: str) -> None:
        """Log when a hand-in came, for all who share it."""
        entries, time = self._with_team(who), self._time(when, latest=False)
        text = time.isoformat() if time else None
        records = [Time(time=text, files=e.hand_in.files, **_about(e, reason)) for e in entries]
        self.book.add(self.run.ledger, *records)

    def excuse(self, who: str, excused: bool, reason: str) -> None:
        records = [Excusal(excused=excused, **_about(e, reason)) for e in self._find(who)]
        self.book.add(self.run.ledger, *records)

    def match(self, label: str, whom: Sequence[str], reason: str) -> bool:
        """Say whose a hand-in is. Return whether the marks could follow without grading again."""
        labels = self.run.labels or [entry.id for entry in self.run.entries]
        found = [known for known in labels if fold(known) == fold(label)]
        own = (entry.hand_in.label for entry in self.run.entries if fold(entry.id) == fold(label))
        if not (found := found or list(filter(None, own))):
            raise InputError(
                f"No hand-in is called {label!r} in {self.run.key or 'the latest run'}. "
                'Use the name in "Needs a look", or give another --assignment.'
            )
        word = whom[0].lower() if len(whom) == 1 else ""
        owners = [] if word in (WITHDRAW, NOBODY) else [e for who in whom for e in self._find(who)]
        ids = None if word == WITHDRAW else tuple(dict.fromkeys(entry.id for entry in owners))
        self.book.add(self.run.ledger, Owner(found[0], ids, _reason(reason)))

        holders = [entry for entry in self.run.entries if entry.hand_in.label == found[0]]
        is_spare = [entry.status for entry in holders] == ["unmatched"]
        are_free = all(owner.status == "missing" and not owner.hand_in.label for owner in owners)
        if ids is None or not is_spare or not are_free:
            return False
        groups = {fold(owner.group) for owner in owners} - {""}
        may_share = find_assignment(self.course, self.run.assignment).groups is not False
        if may_share and any(fold(e.group) in groups and e.id not in ids for e in self.run.entries):
            return False  # grading decides whether the rest of the group has the mark too
        spare = holders[0]
        given = {owner.id: _given_to(owner, spare, shared=len(ids) > 1) for owner in owners}
        entries = [given.get(entry.id, entry) for entry in self.run.entries if entry is not spare]
        self._log(entries)
        return True

    def accept(self, who: str, accepted: bool, reason: str) -> None:
        """Let the tests' result for held work count, for all who share it, or hold it again."""
        entries = self._with_team(who)
        if accepted:
            entries = [entry for entry in entries if can_be_accepted(self.book, entry)]
        else:
            entries = [entry for entry in entries if is_accepted(entry)]
        if not entries:
            what = "that a decoy holds" if accepted else "that was accepted"
            raise InputError(f"{who} has no work {what}, so nothing was changed.")
        records = [
            Acceptance(work=e.work or "", accepted=accepted, **_about(e, reason)) for e in entries
        ]
        self.book.insert(self.run.ledger, *records)
        self._log(with_acceptances(self.book, self.run))

    def confirm(self, whom: Sequence[str], reason: str) -> None:
        """Accept a new engine's lower marks: those of `whom`, or else everybody's."""
        entries = [entry for who in whom for entry in self._find(who)] or self.run.entries
        if not (waiting := {entry.id: entry.proposed for entry in entries if entry.proposed}):
            raise InputError("No lower mark is waiting to be confirmed.")
        records = [Confirmation(**_about(entry, reason)) for entry in waiting.values()]
        self.book.add(self.run.ledger, *records)
        self._log([waiting.get(entry.id, entry) for entry in self.run.entries])

    def finalise(self) -> None:
        sheet = derive(self.course, self.book, self.run)
        if not self.run.assignment or sheet.partial:
            raise InputError("Only a whole assignment can be made final. Give --assignment.")
        compared = make_uploads(sheet, self.book, self.run.key).sheet
        unsettled = [f"{m.entry.id} ({why})" for m in compared.marks if (why := _why_unsettled(m))]
        if unsettled:
            raise InputError(
                f"{sheet.title} cannot be made final with {count(len(unsettled), 'mark')} "
                f"unsettled: {', '.join(unsettled[:20])}. Mark, match, override or excuse each."
            )
        for mark in sheet.marks:
            if mark.status == "missing" and mark.score is None:
                mark.score = 0.0  # as in the totals, so that the page and the upload have it too
        sheet.final = datetime.now(UTC).date().isoformat()
        self.book.add(self.run.key, Final(sheet))

    def reopen(self, reason: str) -> None:
        if not derive(self.course, self.book, self.run).final:
            raise InputError(f"{self.run.assignment or 'This run'} is not final.")
        self.book.add(self.run.key, Final(None, _reason(reason)))

    def _log(self, entries: list[Entry]) -> None:
        self.run = replace(self.run, entries=entries, amended=True)
        self.book.add(self.run.key, self.run)

    def _find(self, who: str) -> list[Entry]:
        entries = self.run.entries
        found = [entry for entry in entries if fold(entry.id) == fold(who)]
        found = found or [entry for entry in entries if fold(who) == fold(entry.team) != ""]
        if not found and (entry := StudentIndex(entries).find(who)) and not who.isdigit():
            found = [entry]
        if not found:
            raise InputError(f"Nobody has the id {who!r}. The ids and groups are in grades.csv.")
        return found

    def _with_team(self, who: str) -> list[Entry]:
        found = self._find(who)
        return [e for e in self.run.entries if e.team == found[0].team] if found[0].team else found

    def _time(self, text: str, latest: bool) -> datetime | None:
        due = find_assignment(self.course, self.run.assignment).due
        try:
            zone = (due.tzinfo if due else None) or UTC
            return None if text.lower() == WITHDRAW else read_time(text, zone, latest)
        except ValueError as error:
            raise InputError(f"{error}.") from None


def withdraw(book: Gradebook, who: str, withdrawn: bool, reason: str) -> None:
    """Leave a student out of the term's totals, or bring them back."""
    runs = book.runs().values()
    ids = (entry.id for run in runs for entry in run.entries if fold(entry.id) == fold(who))
    if (id := next(ids, None)) is None:
        raise InputError(f"Nobody has the id {who!r}. The ids are in totals.csv.")
    book.add(TERM, Excusal(student=id, excused=withdrawn, reason=_reason(reason)))


def include_gradebooks(course: Course, book: Gradebook, folders: Sequence[Path]) -> None:
    """Say which other gradebooks the term's totals take in."""
    others = [f for f in folders if str(f) != WITHDRAW and f.resolve() != book.folder.resolve()]
    for folder in others:
        if not (folder / FILE).is_file():
            raise InputError(f"{folder} has no gradebook.")
    paths = tuple(os.path.relpath(folder.resolve(), book.folder.resolve()) for folder in others)
    sheets_elsewhere(course, book, paths)  # so that a choice that is refused is not remembered
    book.add(TERM, OtherGradebooks(paths))


def _why_unsettled(mark: Mark) -> str:
    if mark.entry.proposed:
        return "lower mark to confirm"
    outdated = set(mark.by_hand.outdated) - mark.overrides.keys()
    if outdated and mark.status == "graded" and "" not in mark.overrides:
        return "answer changed since it was marked"
    if mark.counts or mark.status == "excused":
        return ""
    if mark.status != "missing":
        return mark.status
    if mark.differs_in_lms:
        return "graded in the LMS"
    return "not yet due" if mark.late.due and mark.late.due > datetime.now(UTC) else ""


def _given_to(owner: Entry, spare: Entry, shared: bool) -> Entry:
    """Return a student's entry with the work of a hand-in that was nobody's."""
    has_result = spare.result is not None
    return replace(
        spare,
        **{field: getattr(owner, field) for field in ("id", "name", "aliases", "group", "lms")},
        hand_in=replace(spare.hand_in, id=spare.id),
        status="graded" if has_result else "unreadable",
        notes=() if has_result else spare.notes[:1],
        team=spare.hand_in.label if shared else "",
    )


def _points(text: str, least: float, most: float) -> float | None:
    if text.lower() == WITHDRAW:
        return None
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        limits = f"from {number(least)} to {number(most)}"
        raise InputError(f"The score must be {limits}, or `{WITHDRAW}`: {text!r}.")
    return round(value, PLACES) + 0.0


def _about(entry: Entry, reason: str) -> dict[str, Any]:
    return {"student": entry.id, "reason": _reason(reason)}


def _reason(text: str) -> str:
    if not text.strip():
        raise InputError("Give a reason with --reason.")
    return printable(text.strip())
