"""Carrying what the gradebook knows into a new run, and logging that run."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from autograder.classroom.gradebook.acceptances import with_acceptances
from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.history import describe
from autograder.classroom.gradebook.people import StudentIndex, fold
from autograder.classroom.gradebook.records import (
    Entry,
    Excusal,
    Extension,
    GroupWork,
    Owner,
    Record,
    Run,
    Time,
)
from autograder.classroom.gradebook.renames import settings_digest, stray_entries
from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.entries import with_marking_of, with_receipt
from autograder.classroom.hand_ins.manifest import Manifest
from autograder.classroom.hand_ins.matching import Match
from autograder.classroom.hand_ins.roster import KeptRoster, Roster
from autograder.classroom.hand_ins.same_work import link_old_work
from autograder.classroom.hand_ins.times import timestamp
from autograder.classroom.marks.derive import derive, find_assignment
from autograder.classroom.marks.sheet import Mark, number
from autograder.course import Course
from autograder.course.key import digest, tools
from autograder.result import Result
from autograder.text import printable

_FROM_ROSTER = "From the roster."


def chosen_owners(book: Gradebook, ledger: str) -> dict[str, tuple[str, ...]]:
    """Return the instructor's own matches, by folded label."""
    latest = {fold(r.label): r.students for r in book.records(Owner, ledger)}
    return {label: students for label, students in latest.items() if students is not None}


def keep_roster(book: Gradebook, run: Run, name: str, roster: Roster) -> None:
    """Log a run's roster, unless the gradebook has the same one already."""
    on_worksheet = {student.id for student in roster.students if student.participant}
    files = {entry.id: entry.hand_in.files for entry in run.entries if entry.id in on_worksheet}
    if (kept := KeptRoster(name, roster, files)) != book.latest(KeptRoster, run.ledger):
        book.add(run.ledger, kept)


def drop_old_times(matches: list[Match], kept: KeptRoster, download: Download) -> None:
    """Forget a kept worksheet's time for work that has changed since, as that came later."""
    for match in matches:
        then = kept.files.get(match.student.id)
        if then is not None and match.hand_in and then != download.digest(match.hand_in):
            match.student = replace(match.student, submitted="")


def keep_disputes(matches: list[Match], kept: KeptRoster, owners: Collection[str]) -> None:
    """Hold the work that an old run disputed, unless its label is among the chosen `owners`."""
    for match in matches:
        note = kept.disputes.get(match.student.id)
        if note and match.hand_in and fold(match.hand_in.label) not in owners:
            match.hand_in, match.problem, match.team = None, "disputed", ""
            match.note = f"{note} Or give --roster again."


def is_group_work(
    book: Gradebook, ledger: str, chosen: bool | None, manifest: Manifest
) -> tuple[bool | None, list[str]]:
    """Return whether one member hands in for each group, if anything says, and notes on that."""
    notes = []
    if chosen is None and (row := next(book.log(GroupWork, ledger), None)):
        chosen = row.record.shared
        notes += [describe(row)] if row.record.guessed else []
    if chosen is not None and manifest.groups not in (None, chosen):
        notes.append(
            f"{manifest.source} differs on whether this is group work. Your choice counts."
        )
    return manifest.groups if chosen is None else chosen, notes


def log_run(
    course: Course,
    book: Gradebook,
    run: Run,
    download: Download,
    roster: Roster,
    matches: list[Match],
) -> Run:
    """Log a run with the times typed into its roster, and return it as logged."""
    earlier, named = book.latest(Run, run.key), course.settings.assignments
    notes = [*roster.notes, *stray_entries(book, run)]
    if not roster.students and any(entry.lms.participant for entry in run.entries):
        notes.append(
            "For the upload of marks to Moodle, give its grading worksheet as the --roster."
        )
    others = filter(None, (book.latest(Run, n) for n, a in named.items() if not a.is_sample))
    run = replace(
        run,
        trial=run.narrowed if run.assignment else any(o.modules & run.modules for o in others),
        settings=settings_digest(find_assignment(course, run.assignment)),
        canvas_points=roster.canvas_points,
        tools=dict(tools()),
        has_roster=bool(roster.students),
        labels=tuple(printable(hand_in.label) for hand_in in download.hand_ins),
        notes=tuple(map(printable, notes)),
    )
    if earlier:
        run = link_old_work(book, run, earlier, download, matches)
    if run.key == run.ledger:  # a trial of an assignment adds nothing to that assignment
        book.add(run.ledger, *_from_roster(book, run, matches))
        # The earlier export's EX is unlogged if its column was not found then.
        for graded in filter(None, (earlier, run)):
            book.add(run.ledger, *_excused_in_canvas(course, book, graded))
    run = replace(run, entries=with_acceptances(book, run))
    if earlier:
        run = _keep_higher_marks(course, book, run, earlier)
    book.add(run.key, run)
    return run


def _from_roster(book: Gradebook, run: Run, matches: list[Match]) -> list[Record]:
    """Return new times and extensions from the roster's columns, which a fresh export will lack."""
    index = StudentIndex(run)
    logged: list[Time | Extension]
    logged = [*book.records(Time, run.ledger), *book.records(Extension, run.ledger)]
    seen = {(r.table, index.owner(r.student)): r.value for r in logged if r.from_roster}
    # A time that is given for one member is that of the group's hand-in.
    of_team = {m.team: m.student.submitted for m in matches if m.team and m.student.submitted}
    records: list[Record] = []
    for entry, match in zip(run.entries, matches, strict=True):
        student = match.student
        if student.participant:
            continue  # Moodle's own, which every worksheet has
        about: dict[str, Any] = {"student": entry.id, "reason": _FROM_ROSTER, "from_roster": True}
        time = student.submitted or of_team.get(match.team, "")
        if timestamp(time) and seen.get((Time.table, entry.id)) != time:
            records.append(Time(time=time, files=entry.hand_in.files, **about))
        if timestamp(student.due) and seen.get((Extension.table, entry.id)) != student.due:
            records.append(Extension(until=student.due, **about))
    return records


def _excused_in_canvas(course: Course, book: Gradebook, run: Run) -> list[Excusal]:
    """Return an excusal for each new EX in the export, so that it outlasts that export."""
    has_ex = any(cell.strip() == "EX" for entry in run.entries for cell in entry.lms.cells.values())
    if not has_ex or (sheet := derive(course, book, run)).partial:
        return []
    index = StudentIndex(run)
    logged = {index.owner(excusal.student) for excusal in book.records(Excusal, run.ledger)}
    about: dict[str, Any] = {"reason": "EX in Canvas.", "from_roster": True}
    ids = [
        m.entry.id
        for m in sheet.marks
        if m.excused_in_lms and m.in_lms == "EX" and m.entry.id not in logged
    ]
    return [Excusal(student=id, excused=True, **about) for id in ids]


def _keep_higher_marks(course: Course, book: Gradebook, run: Run, earlier: Run) -> Run:
    """Keep the earlier marking where a new engine would lower the mark of unchanged work."""
    olds = StudentIndex(earlier).pair(run.entries)
    kept: dict[str, Entry] = {}
    for entry in run.entries:
        old = olds.get(entry.id)
        if old and old.engine != entry.engine and old.hand_in.files == entry.hand_in.files != "":
            before = _as_before(book, entry, old, run)
            kept |= {entry.id: before} if before else {}
    if not kept:
        return run
    as_before = replace(run, entries=[kept.get(entry.id, entry) for entry in run.entries])
    entries = []
    for then, now in zip(*(derive(course, book, r).marks for r in (as_before, run))):
        if not _is_lower(now, then):
            entries.append(now.entry)
            continue
        lower = number(now.score if then.score is not None else sum(now.scores))
        note = (
            f"The new engine gives the same work {lower or f'no mark ({now.status})'}. The earlier "
            "mark stands until you run `autograder class confirm`."
        )
        entries.append(replace(then.entry, proposed=now.entry, notes=(*then.entry.notes, note)))
    return replace(run, entries=entries)


def _is_lower(now: Mark, then: Mark) -> bool:
    if then.score is None:  # still to be marked by hand
        return round(sum(now.scores) - sum(then.scores), 4) < 0
    return now.score is None or now.score < then.score


def _as_before(book: Gradebook, entry: Entry, old: Entry, run: Run) -> Entry | None:
    """Return the entry with its earlier result, fitted to today's exercises and points."""
    if (result := book.result_of(old)) is None or not old.work:
        return None
    before = with_marking_of(entry, old)
    if entry.hand_in.times and not entry.hand_in.other_times:
        before = with_receipt(before, times=entry.hand_in.times)  # none of the engine's doing
    if entry.status != "unmatched":
        before = replace(before, status="graded")
    if [(e.id, e.max_score) for e in result.exercises] == list(run.points.items()):
        return before
    new = book.result_of(entry)
    known = {e.id: e for e in (*(new.exercises if new else ()), *result.exercises)}
    if run.points.keys() - known.keys():
        return None
    exercises = [
        replace(e, score=round(e.score * points / (e.max_score or 1), 4), max_score=points)
        for e, points in ((known[id], points) for id, points in run.points.items())
    ]
    fitted = Result.of(exercises, result.notes, result.warnings)
    key = digest([fitted])
    book.add_result(key, fitted, old.work, {})
    return replace(before, result=key)
