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
    times, others, unknown = entry.times, entry.other_times, ""
    if (entered := decisions.one(Time)) and entered.time:
        times = {"": entered.time}
        if entered.files and entry.files and entered.files != entry.files:
            mark.notes.append("The time entered still applies, but the work has changed since.")
        if entry.times:
            others = {"the hand-in": list(entry.times.values())[-1]} | others
    try:
        late.module_times = {module: read_time(text, zone) for module, text in times.items()}
    except ValueError as error:
        unknown = f": {error}"
    late.submitted = max(late.module_times.values(), key=datetime.timestamp, default=None)

    if late.due and late.submitted:
        late.days = assignment.days_late(late.submitted, late.due)
        for source, text in others.items():
            with suppress(ValueError):
                if assignment.days_late(time := read_time(text, zone), late.due) != late.days:
                    mark.notes.append(
                        f"Its times disagree: {source} has {show_time(time)}, "
                        f"but {show_time(late.submitted)} counts."
                    )
    elif late.submitted or not mark.scores:
        return
    elif entry.late_in_canvas and late.due and not late.extended:
        late.days = 1
        mark.notes.append(
            f"Canvas marks it late, so it counts as 1 day late until its time is known{unknown}. "
            f"{_GIVE_TIME}"
        )
    elif entry.late_in_canvas or entry.marked_late:
        mark.notes.append(
            f"Canvas marks it late, but gives no time{unknown}. No penalty was applied."
        )
    elif late.due and (unknown or not entry.canvas_file):  # Canvas says which work is on time
        mark.notes.append(f"Its time is unknown{unknown}. No penalty was applied.")


def _extend(mark: Mark, decisions: Decisions, zone: tzinfo) -> None:
    """Take the latest deadline, so that one which has moved never shortens an extension."""
    late, entry = mark.late, mark.entry
    entered = extension.until if (extension := decisions.one(Extension)) else None
    for text in filter(None, [entered, entry.due]):
        try:
            until = read_time(text, zone, latest=True)
        except ValueError as error:
            mark.notes.append(f"Its extension is not applied: {error}.")
            continue
        is_current = text in (entered, entry.due_in_moodle)
        if is_current and late.due and until.timestamp() > late.due.timestamp():
            late.due, late.extended = until, True
            if text != entered and (entered or Extension in decisions.withdrawn):
                mark.notes.append("Its later deadline in Moodle counts. Change that in Moodle.")


def charge(late: Lateness, assignment: Assignment, budget: int) -> None:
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
