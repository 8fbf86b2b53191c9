"""When a student's work was due and handed in, and what share of the mark that costs."""

from contextlib import suppress
from datetime import UTC, datetime, tzinfo

from autograder.classroom.gradebook.in_force import Decisions
from autograder.classroom.gradebook.records import Extension, Time
from autograder.classroom.hand_ins.times import read_time, show_time
from autograder.classroom.marks.sheet import Lateness, Mark, count, number
from autograder.course.assignments import Assignment

_GIVE_TIME = "Give it with `autograder class time`."


def find_lateness(mark: Mark, assignment: Assignment, decisions: Decisions) -> None:
    """Fill in the times and the days late, and note whatever is in doubt."""
    entry, late = mark.entry, mark.late
    late.due = assignment.due
    zone = (late.due.tzinfo if late.due else None) or UTC
    _extend(mark, decisions, zone)
    times, others, unknown = entry.hand_in.times, entry.hand_in.other_times, ""
    if (entered := decisions.one(Time)) and entered.time:
        times = {"": entered.time}
        if entered.files and entry.hand_in.files and entered.files != entry.hand_in.files:
            mark.notes.append("The time entered still applies, but the work has changed since.")
        if entry.hand_in.times:
            others = {"the hand-in": list(entry.hand_in.times.values())[-1]} | others
    try:
        late.module_times = {module: read_time(text, zone) for module, text in times.items()}
    except ValueError as error:
        unknown = f": {error}"
    late.submitted = max(late.module_times.values(), key=datetime.timestamp, default=None)

    if late.due and late.submitted:
        late.days = assignment.days_late(late.submitted, late.due)
        if not late.days and late.submitted.timestamp() >= late.due.timestamp() + 60:
            grace = number(assignment.late.grace_minutes)
            late.working = (
                f"The work came after the deadline, but within the {grace} minutes of grace."
            )
        for source, text in others.items():
            with suppress(ValueError):
                if assignment.days_late(time := read_time(text, zone), late.due) != late.days:
                    mark.notes.append(
                        f"Its times disagree: {source} has {show_time(time)}, "
                        f"but {show_time(late.submitted)} counts."
                    )
    elif late.submitted or not mark.scores:
        return
    elif entry.hand_in.late_in_canvas and late.due and not late.extended:
        late.days = 1
        mark.notes.append(
            f"Canvas marks it late, so it counts as 1 day late until its time is known{unknown}. "
            f"{_GIVE_TIME}"
        )
    elif entry.hand_in.late_in_canvas:
        mark.notes.append(
            f"Canvas marks it late, but gives no time{unknown}. No penalty was applied."
        )
    elif late.due and (unknown or not entry.hand_in.canvas_file):  # Canvas says what is on time
        mark.notes.append(f"Its time is unknown{unknown}. No penalty was applied.")


def _extend(mark: Mark, decisions: Decisions, zone: tzinfo) -> None:
    """Find the student's own deadline. A deadline that has moved never shortens an extension."""
    late, lms = mark.late, mark.entry.lms
    entered = extension.until if (extension := decisions.one(Extension)) else None
    is_decided, usual = entered or Extension in decisions.withdrawn, late.due
    for text in filter(None, [entered, lms.due]):
        try:
            until = read_time(text, zone, latest=True)
        except ValueError as error:
            mark.notes.append(f"Its extension is not applied: {error}.")
            continue
        if text != entered and not lms.participant:  # from a manifest
            if not is_decided:
                late.due, late.extended = until, bool(usual and until > usual)
            elif until != late.due:
                mark.notes.append(
                    f"Its deadline in the LMS is {show_time(until)}, but yours counts."
                )
        elif late.due and until.timestamp() > late.due.timestamp():
            late.due, late.extended = until, True
            if text != entered and is_decided:
                mark.notes.append("Its later deadline in Moodle counts. Change that in Moodle.")


def note_taken_days(mark: Mark, had: int) -> None:
    """Tell the instructor if earlier work has since taken free late days that this work had."""
    late = mark.late
    if mark.penalty and (taken := min(had, late.days) - late.free_days) > 0:
        late.taken_days = taken
        mark.notes.append(
            f"Earlier work has since taken {count(taken, 'free late day')} from it, which lowered "
            "this mark and may have lowered the total. An extension or an adjustment makes that up."
        )


def apply_late_policy(late: Lateness, assignment: Assignment, budget: int) -> None:
    """Work out the share lost, after spending what is left of the student's free days."""
    policy = assignment.late
    if not (late.days and policy.share_lost(late.days)):
        return
    free = min(budget, late.days)
    # Free days that would save nothing are kept for later.
    late.free_days = (
        free if policy.share_lost(late.days - free) < policy.share_lost(late.days) else 0
    )
    charged = late.days - late.free_days
    late.share_lost = policy.share_lost(charged)

    days = count(late.days, "day")
    steps = [f"The work is {days} late, where part of a day counts as a day."]
    if not late.submitted:
        steps = [f"Canvas marks the work late and gives no time, so it counts as {days} late."]
    if late.free_days:
        left = budget - late.free_days
        steps.append(f"It used {count(late.free_days, 'free late day')}, which leaves {left}.")
    if policy.zero_after_days is not None and charged > policy.zero_after_days:
        steps.append(f"Work more than {count(policy.zero_after_days, 'day')} late loses 100%.")
    elif charged:
        rate, lost = number(policy.percent_per_day), number(100 * late.share_lost)
        steps.append(f"At {rate}% a day, the penalty for {count(charged, 'day')} is {lost}%.")
    late.working = " ".join(steps)
