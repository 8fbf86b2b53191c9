"""Carrying what the gradebook knows into a new run, and logging that run."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC
from typing import Any

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.folder import assignment_folder
from autograder.classroom.gradebook.in_force import bears_on, modules_of
from autograder.classroom.gradebook.people import Roll, fold
from autograder.classroom.gradebook.records import (
    Entry,
    Excusal,
    Extension,
    Owner,
    Record,
    Run,
    Time,
)
from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.entries import with_marking_of
from autograder.classroom.hand_ins.matching import Match
from autograder.classroom.hand_ins.roster import Roster
from autograder.classroom.hand_ins.same_work import identity, link_old_work
from autograder.classroom.hand_ins.times import read_time
from autograder.classroom.marking.log import carry_over
from autograder.classroom.marks.derive import derive, find_assignment
from autograder.classroom.marks.sheet import Mark, number
from autograder.course import Course
from autograder.course.key import digest, tools
from autograder.errors import InputError
from autograder.result import Result
from autograder.text import printable

_FROM_ROSTER = "From the roster."


def follow_renames(course: Course, book: Gradebook) -> list[str]:
    """Give a new name in the settings the rows of a name that left them, if their modules agree."""
    logged, named = book.assignments(), course.settings.assignments
    lost = [book.latest(Run, key) for key in logged if key and key not in named]
    runs = [run for run in lost if run and not run.narrowed]
    pairs = []
    for name in named.keys() - logged if runs else ():
        with suppress(InputError):  # its modules are not written yet
            modules = {exercise.module for exercise in course.select(named[name].modules)}
            pairs += [(r.assignment, name) for r in runs if modules_of(r.points) == modules]
    olds, news = [old for old, _ in pairs], [new for _, new in pairs]
    certain = sorted((old, new) for old, new in pairs if olds.count(old) == news.count(new) == 1)
    for old, new in certain:
        book.rename(old, new)
        with suppress(OSError):  # the files are written again in any case
            assignment_folder(book.folder, old).rename(assignment_folder(book.folder, new))
    return [f"The assignment {old} is now {new}, and keeps its entries." for old, new in certain]


def chosen_owners(
    book: Gradebook, assignment: str, targets: Collection[str]
) -> dict[str, tuple[str, ...]]:
    """Return the instructor's own matches, by folded label."""
    rows = reversed(list(book.log(Owner, assignment)))
    latest = {fold(row.record.label): row.record.students for row in rows if bears_on(row, targets)}
    return {label: students for label, students in latest.items() if students is not None}


def log_run(
    course: Course,
    book: Gradebook,
    run: Run,
    download: Download,
    roster: Roster,
    matches: list[Match],
) -> Run:
    """Log a run with the times typed into its roster, and return it as logged."""
    earlier = book.latest(Run, run.key)
    run = replace(
        run,
        canvas_points=roster.points,
        tools=dict(tools()),
        has_roster=bool(roster.students),
        labels=tuple(printable(hand_in.label) for hand_in in download.hand_ins),
    )
    notes = (*_notes(course, run, matches, run.has_roster), *_unused_matches(book, run))
    run = replace(run, notes=notes)
    book.add(run.assignment, *_from_roster(book, run, matches, earlier))
    # An export of format 1 may have an EX that was never logged.
    for graded in filter(None, (earlier, run)):
        book.add(run.assignment, *_excused_in_canvas(course, book, graded))
    if earlier:
        run = link_old_work(book, run, earlier, download, matches)
        run = _keep_higher_marks(course, book, run, earlier)
    elif run.assignment and not run.narrowed:
        carry_over(book, run)
    book.add(run.key, run)
    return run


def _notes(course: Course, run: Run, matches: list[Match], has_roster: bool) -> tuple[str, ...]:
    if not has_roster and any(entry.participant for entry in run.entries):
        return ("For the upload of marks to Moodle, give its grading worksheet as the --roster.",)
    if find_assignment(course, run.assignment).groups is not None:
        return ()
    if any(match.inferred for match in matches):
        return (
            "Most groups on the roster handed in once, so every member has that mark. To settle "
            "this, give the assignment `groups = true` or `groups = false`.",
        )
    handed_in = {match.student.group for match in matches if match.hand_in} - {""}
    if any(m.problem == "missing" and m.student.group in handed_in for m in matches):
        return (
            "The roster has groups, but each student was marked alone. To settle this, give the "
            "assignment `groups = true` or `groups = false`.",
        )
    return ()


def _unused_matches(book: Gradebook, run: Run) -> list[str]:
    """Return a note on each hand-in that was matched with no assignment, but not for this one."""
    here = {fold(row.record.label) for row in book.log(Owner, run.assignment)}
    unused = chosen_owners(book, "", tuple(run.points)).keys() - here
    return [
        f"{label}: the match is not applied, since it was made with no assignment."
        for label in run.labels
        if fold(label) in unused
    ]


def _from_roster(
    book: Gradebook, run: Run, matches: list[Match], earlier: Run | None
) -> list[Record]:
    """Return new times and extensions from the roster's columns, which a fresh export will lack."""
    roll = Roll(run)
    seen = {}
    for kind in (Time, Extension):
        rows = [row for row in book.log(kind, run.assignment) if bears_on(row, run.targets)]
        for *_, record in reversed(rows):
            if isinstance(record, Time | Extension) and record.from_roster:
                seen[kind.table, roll.owner(record.student)] = record.value
    # Canvas gives no times, so any in a run of format 1 were typed into its export.
    old = earlier.entries if earlier and not earlier.tools else []
    typed = {roll.owner(e.id): e.times.get("") for e in old if e.canvas_id and e.marked_late}
    # A time that is given for one member is that of the group's hand-in.
    of_team = {m.team: m.student.submitted for m in matches if m.team and m.student.submitted}
    records: list[Record] = []
    for entry, match in zip(run.entries, matches, strict=True):
        student = match.student
        if student.participant:
            continue  # Moodle's own, which every worksheet has
        about: dict[str, Any] = {"student": entry.id, "reason": _FROM_ROSTER, "from_roster": True}
        time = student.submitted or of_team.get(match.team) or typed.get(entry.id)
        if _is_time(time) and seen.get((Time.table, entry.id)) != time:
            records.append(Time(time=time, files=entry.files, targets=run.targets, **about))
        if _is_time(student.due) and seen.get((Extension.table, entry.id)) != student.due:
            records.append(Extension(until=student.due, targets=run.targets, **about))
    return records


def _excused_in_canvas(course: Course, book: Gradebook, run: Run) -> list[Excusal]:
    """Return an excusal for each new EX in the export, so that it outlasts that export."""
    has_ex = any(cell.strip() == "EX" for entry in run.entries for cell in entry.cells.values())
    if not has_ex or (sheet := derive(course, book, run)).partial:
        return []
    roll, rows = Roll(run), book.log(Excusal, run.assignment)
    logged = {roll.owner(row.record.student) for row in rows if bears_on(row, run.targets)}
    about: dict[str, Any] = {"reason": "EX in Canvas.", "targets": run.targets, "from_roster": True}
    ids = [m.entry.id for m in sheet.marks if m.excused_in_lms and m.entry.id not in logged]
    return [Excusal(student=id, excused=True, **about) for id in ids]


def _is_time(text: str | None) -> bool:
    with suppress(ValueError):
        return bool(text and read_time(text, UTC))
    return False


def _keep_higher_marks(course: Course, book: Gradebook, run: Run, earlier: Run) -> Run:
    """Where a new engine would lower the mark of unchanged work, keep the earlier marking."""
    olds = Roll(earlier).pair(run.entries)
    kept: dict[str, Entry] = {}
    for entry in run.entries:
        old = olds.get(entry.id)
        if old and old.engine != entry.engine and identity(old) == identity(entry) != "":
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
    result = book.result(old.result) if old.result else None
    if not isinstance(result, Result) or not old.work:
        return None
    before = with_marking_of(entry, old)
    if entry.times and old.times != entry.times and not entry.other_times:
        before = replace(before, times=entry.times)  # a new time is none of the engine's doing
    if entry.status != "unmatched":
        before = replace(before, status="graded")
    if [(e.id, e.max_score) for e in result.exercises] == list(run.points.items()):
        return before
    new = book.result(entry.result) if entry.result else None
    known = {
        e.id: e for e in (*(new.exercises if isinstance(new, Result) else ()), *result.exercises)
    }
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
