"""Deriving marks from stored results, the instructor's decisions and today's settings.

A mark is composed in this order:

1. Each exercise has its override, or else the better of its automatic and its group mark.
2. The questions marked by hand are added. While one is unmarked, there is no mark.
3. The late penalty is taken off, and then any adjustment is made.
4. An override of the whole mark takes the place of all that.
"""

from collections import Counter
from collections.abc import Iterable
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook, Held
from autograder.classroom.gradebook.in_force import Decisions, in_force
from autograder.classroom.gradebook.people import StudentIndex
from autograder.classroom.gradebook.records import (
    Adjustment,
    Entry,
    Excusal,
    Override,
    Reported,
    Run,
)
from autograder.classroom.lms.formats import canvas_columns
from autograder.classroom.marking.scores import find_marking, questions
from autograder.classroom.marks.agreement import find_agreements
from autograder.classroom.marks.lateness import apply_late_policy, find_lateness, note_taken_days
from autograder.classroom.marks.sheet import PLACES, ByHand, Final, Lateness, Mark, Sheet, number
from autograder.classroom.reports.excerpts import parameters
from autograder.course import Course
from autograder.course.assignments import Assignment
from autograder.errors import InputError
from autograder.progress import track
from autograder.result import Result

_TOLD_TO_STUDENT = ("missing", "unreadable", "incomplete")
_HOW_TO_ACCEPT = "Read the code. To let its result count, use `autograder class accept`."


def find_assignment(course: Course, name: str) -> Assignment:
    """Return an assignment's settings. With no name, it has every released module."""
    known = course.settings.assignments
    if name and name not in known:
        raise InputError(
            f"There is no assignment named {name!r}: add [tool.autograder.assignments.{name}] to "
            f"pyproject.toml. It has: {', '.join(known) or 'none'}."
        )
    return known[name] if name else Assignment()


def by_deadline(course: Course) -> list[str]:
    """Return the names of the assignments, with those that have no deadline last."""
    due = {name: assignment.due for name, assignment in course.settings.assignments.items()}
    return sorted(due, key=lambda name: time.timestamp() if (time := due[name]) else float("inf"))


def derive(course: Course, book: Gradebook, run: Run) -> Sheet:
    """Return the marks of a run as they now stand."""
    if sheet := final_sheet(course, book, run.key):
        return sheet
    spends = course.settings.term.late_days and run.assignment
    others = derive_term(course, book, before=run.assignment) if spends else {}
    return _compose(course, book, run, (s for n, s in others.items() if n != run.assignment))


def derive_term(course: Course, book: Gradebook, before: str | None = None) -> dict[str, Sheet]:
    """Return the marks of each graded assignment. Free late days go to the earliest first."""
    names = by_deadline(course)
    sheets = {name: sheet for name in names if (sheet := final_sheet(course, book, name))}
    for name in track(names, "Working out the marks"):
        if name == before:
            break
        if name not in sheets and (run := book.latest(Run, name)):
            sheets[name] = _compose(course, book, run, sheets.values())
    return {name: sheets[name] for name in names if name in sheets}


def final_sheet(course: Course, book: Gradebook, key: str) -> Sheet | None:
    final = book.latest(Final, key)
    if final is None or (sheet := final.sheet) is None:
        return None
    if assignment := course.settings.assignments.get(key):  # which decides no mark
        sheet.canvas_individual_grades = assignment.canvas_individual_grades
    # A stored time keeps only its offset from UTC.
    if zone := ZoneInfo(sheet.time_zone) if sheet.time_zone else None:
        sheet.due = sheet.due and sheet.due.astimezone(zone)
        for late in (mark.late for mark in sheet.marks):
            late.due = late.due and late.due.astimezone(zone)
            late.submitted = late.submitted and late.submitted.astimezone(zone)
    return sheet


def _compose(course: Course, book: Gradebook, run: Run, others: Iterable[Sheet]) -> Sheet:
    assignment = find_assignment(course, run.assignment)
    decisions, unused = in_force(book, run)
    marking = find_marking(course, book, run)
    title = assignment.title or run.assignment or course.settings.title
    sheet = Sheet(
        course=course.settings.title,
        title=f"{title}: {', '.join(run.targets)}" if run.narrowed else title,
        partial=run.trial,
        notes=[*run.notes, *unused],
        points=run.points,
        arguments=parameters(course, run.points),
        questions=questions(course, run),
        due=assignment.due,
        time_zone=assignment.time_zone,
        marks=[],
        canvas_points=run.canvas_points,
        canvas_column=assignment.canvas_column,
        canvas_individual_grades=assignment.canvas_individual_grades,
        has_roster=run.has_roster,
    )
    points, maximum = sheet.all_points, sheet.max_score
    headings = next((list(entry.lms.cells) for entry in run.entries if entry.lms.canvas_id), [])
    columns = canvas_columns(sheet.canvas_column or sheet.title, headings)
    spent = _free_days_spent(run, others)
    reported = book.latest(Reported, run.key) if spent else None
    # One for each hand-in, under the id of its first owner.
    results: dict[str, tuple[str, Result]] = {}
    for entry in run.entries:
        result = book.outcome_of(entry)
        if isinstance(result, Result):
            results.setdefault(entry.hand_in.label or entry.id, (entry.id, result))
        mark = _automatic(entry, result)
        mark.by_hand = marking.get(entry.id, ByHand())
        mark.notes += mark.by_hand.notes
        own = decisions[entry.id]
        _drop_ungraded_overrides(mark, own, run, points)
        mark.decisions = [
            f"{row.added[:10]}, {row.record.what} ({row.record.value}): {row.record.reason}"
            for row in own
        ]
        _take_overrides(mark, own, points, maximum)
        _add_up(mark, sheet)
        find_lateness(mark, assignment, own)
        mark.in_lms = entry.lms.cells.get(columns[0] if len(columns) == 1 else "Grade", "").strip()
        _take_excusal(mark, own, result.warnings if isinstance(result, Result) else ())
        if "" in mark.overrides and not mark.excused:
            mark.score = mark.overrides[""].score
        elif not mark.excused:
            budget = max(0, course.settings.term.late_days - spent[entry.id])
            apply_late_policy(mark.late, assignment, 0 if mark.raw == 0 else budget)
            _finish(mark, own.one(Adjustment), maximum)
            if reported and spent[entry.id] and (basis := reported.bases.get(entry.id)):
                note_taken_days(mark, basis.free_days)
        sheet.marks.append(mark)
    sheet.agreements = find_agreements(course, dict(results.values()))
    return sheet


def _free_days_spent(run: Run, others: Iterable[Sheet]) -> Counter[str]:
    spent: Counter[str] = Counter()
    for sheet in others:
        if spenders := [mark for mark in sheet.marks if mark.late.free_days]:
            pairs = StudentIndex(run).pair(mark.entry for mark in sheet.marks)
            for mark in spenders:
                if entry := pairs.get(mark.entry.id):
                    spent[entry.id] += mark.late.free_days
    return spent


def _automatic(entry: Entry, result: Result | Held | None) -> Mark:
    mark = Mark(entry=entry, status=entry.status, notes=list(entry.notes), late=Lateness())
    if isinstance(result, Held):
        mark.status = result.state if entry.status == "graded" else entry.status
        mark.notes.insert(0, result.reason)
        if result.result:
            mark.notes.insert(1, _HOW_TO_ACCEPT)
    elif result:
        mark.scores = tuple(e.score for e in result.exercises)
        mark.begun = tuple(e.status != "not_started" for e in result.exercises)
        mark.mistakes = {e.id: e.mistake for e in result.exercises if e.mistake}
        mark.notes += result.warnings
    # Other notes are the instructor's, and may name another student.
    if mark.status in _TOLD_TO_STUDENT and mark.notes:
        mark.reason = mark.notes[0]
    return mark


def _drop_ungraded_overrides(
    mark: Mark, own: Decisions, run: Run, points: dict[str, float]
) -> None:
    """Leave out the overrides of exercises that are not graded, and say so unless --only is why."""
    for row in list(own):
        if isinstance(row.record, Override) and (id := row.record.exercise) and id not in points:
            own.remove(row)
            if not run.narrowed or id.partition(".")[0] in run.targets:
                mark.notes.append(f"The override of {id} is not applied, since that is not graded.")


def _take_excusal(mark: Mark, own: Decisions, warnings: Iterable[str]) -> None:
    """Excuse the work if the instructor did, or if Canvas did and they have not said otherwise."""
    excusal, has_ex = own.one(Excusal), mark.in_lms == "EX" or mark.entry.lms.excused
    if Excusal in own.withdrawn or not (excusal or has_ex):
        if has_ex:
            mark.notes.append("It is no longer excused, but Canvas has EX until it gets a grade.")
        return
    mark.status, mark.excused, mark.notes, mark.reason = "excused", True, [*warnings], ""
    if excusal is None or excusal.from_roster:
        mark.excused_in_lms = True
        mark.notes.append("Canvas gave it EX. `autograder class excuse --undo` takes that back.")
    if own.one(Override) or own.one(Adjustment):
        mark.notes.append("No override or adjustment is applied while it is excused.")


def _take_overrides(
    mark: Mark, decisions: Decisions, points: dict[str, float], maximum: float
) -> None:
    for override in decisions.all(Override):
        target = override.exercise or ""
        if override.score is None:
            continue
        what = f"The override of {target or 'the whole mark'} to {number(override.score)}"
        most, then = points[target] if target else maximum, round(override.out_of, PLACES)
        score = round(override.score * most / then, PLACES) if then else override.score
        if score > most or (target and not mark.scores):
            mark.notes.append(f"{what} does not fit what was graded, and is not applied.")
            continue
        if score != override.score:
            mark.notes.append(
                f"{what} of {number(then)} keeps its share, as {number(score)} of {number(most)}."
            )
        mark.overrides[target] = replace(override, score=score)
        if override.files not in (mark.entry.hand_in.files, mark.entry.work or ""):
            mark.notes.append(f"{what} still applies, but the submission has changed since.")


def _add_up(mark: Mark, sheet: Sheet) -> None:
    if not mark.scores:
        return
    chosen = {id: override.score or 0.0 for id, override in mark.overrides.items()}
    mark.scores = tuple(
        chosen.get(id, max(score, min(points, mark.by_hand.raised.get(id, 0.0))))
        for (id, points), score in zip(sheet.points.items(), mark.scores)
    )
    lapsed = {
        id: mark.by_hand.lapsed[id]
        for (id, points), score in zip(sheet.points.items(), mark.scores)
        if id not in chosen and min(points, mark.by_hand.lapsed.get(id, 0)) > score
    }
    mark.notes += [
        f"Its group's mark of {number(score)} for {id} has lapsed, since the answer has left that "
        "group. An override of the exercise gives it back."
        for id, score in lapsed.items()
    ]
    given = mark.by_hand.scores | chosen
    answers = {q.id: round(given[q.id], PLACES) for q in sheet.questions if q.id in given}
    mark.by_hand = replace(mark.by_hand, scores=answers, lapsed=lapsed)
    if len(answers) == len(sheet.questions):
        mark.raw = round(sum(mark.scores) + sum(answers.values()), PLACES)
    elif mark.status == "graded" and "" not in mark.overrides:
        mark.status = "unmarked"
        mark.notes.append("It has no mark until its questions are marked in `class review`.")


def _finish(mark: Mark, adjustment: Adjustment | None, maximum: float) -> None:
    if mark.raw is None:
        if adjustment and not mark.scores:
            mark.notes.append("The adjustment is not applied, since there is no mark to adjust.")
        return
    mark.penalty = round(mark.raw * mark.late.share_lost, PLACES)
    before = round(mark.raw - mark.penalty, PLACES)
    wanted = before + (adjustment.points or 0.0 if adjustment else 0.0)
    mark.score = round(max(0.0, min(maximum, wanted)), PLACES) if adjustment else before
    mark.adjustment = round(mark.score - before, PLACES)
    if mark.score != round(wanted, PLACES):
        mark.full_adjustment = round(wanted - before, PLACES)
