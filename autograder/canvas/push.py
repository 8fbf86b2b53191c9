"""`canvas push`: deciding which marks and feedback may go to Canvas, and sending each once.

Each student has requests of their own. Canvas's bulk job would go on after we had been killed,
and could not be checked against each grade just before it was replaced.
"""

from dataclasses import dataclass
from pathlib import Path

import click
from msgspec.structs import replace

from autograder.canvas.api import CanvasClient, CanvasGroup, CanvasSubmission, try_each
from autograder.canvas.pull import own_due
from autograder.classroom.commands import open_results
from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Pushed, Run
from autograder.classroom.marks.derive import derive, find_assignment
from autograder.classroom.marks.sheet import Mark, Sheet, number
from autograder.classroom.reports.pages import feedback_page, render_student
from autograder.course import Course
from autograder.course.assignments import Assignment
from autograder.course.key import digest
from autograder.errors import InputError
from autograder.github.client import Refused
from autograder.progress import progress, tell

_AGAIN = "Pull and grade again."
_SPREAD = (
    "Canvas would give this mark to all of {}, but not every member is to get it. Settle their "
    "marks, remove any member who has left the course, or turn on "
    '"Assign grades to each student individually".'
)


@dataclass
class _Update:
    """What one student is to have in Canvas."""

    mark: Mark
    there: CanvasSubmission
    grade: str
    # A digest of the feedback, if it is still to be sent.
    feedback: str = ""
    # Why nothing may be sent.
    held: str = ""

    @property
    def sets_grade(self) -> bool:
        is_there = self.there.grade == self.grade and self.there.grade_matches_current_submission
        return not self.held and not is_there

    @property
    def is_due(self) -> bool:
        return self.sets_grade or bool(self.feedback and not self.held)

    def __str__(self) -> str:
        grade = f"{self.there.grade or 'none'} -> {self.grade}" if self.sets_grade else ""
        parts = filter(None, [grade, "feedback" if self.feedback else ""])
        return f"  {self.mark.entry.id}: {self.held or ', '.join(parts)}"


def push(course: Course, name: str, out: Path, yes: bool) -> None:
    settings = find_assignment(course, name)
    with CanvasClient(name, settings.canvas_url) as canvas, open_results(course, out) as book:
        if (run := book.latest(Run, name)) is None:
            raise InputError(f"{out} has no marks for {name} yet.")
        with progress("Comparing with Canvas"):
            sender = _Sender(canvas, book, name, settings, derive(course, book, run))
        due = [change for change in sender.changes.values() if change.is_due]
        held = [change for change in sender.changes.values() if change.held]
        tell(f"{sender.task.name}, at {canvas.address}", *sender.notes)
        for heading, changes in (("Held back:", held), ("To send:", due)):
            if changes:
                tell(heading, *map(str, changes))
        tell(sender.visibility(due) if due else "There is nothing to send.")
        if due and not yes and not _agrees():
            tell("Nothing was sent.")
            return
        wrong = sender.send(due) if due else []
    if wrong:
        raise InputError("\n".join(["Not as it should be in Canvas:", *wrong, "Run this again."]))
    if held:
        raise InputError(f"Held back, for the reasons above: {len(held)}.")


def _agrees() -> bool:
    try:
        return click.confirm("Send these?")
    except click.Abort:
        raise InputError("\nNothing was sent. To send without being asked, give --yes.") from None


class _Sender:
    def __init__(
        self, canvas: CanvasClient, book: Gradebook, name: str, settings: Assignment, sheet: Sheet
    ) -> None:
        self._canvas, self._book, self._name = canvas, book, name
        self._settings, self._sheet = settings, sheet
        self.task = task = canvas.task()
        if not task.published or task.moderated_grading:
            raise InputError(f"{task.name} must be published in Canvas, and not be moderated.")
        if task.grading_type in ("pass_fail", "not_graded"):
            raise InputError(f"{task.name} does not take points in Canvas.")
        if not any(mark.entry.lms.canvas_id for mark in sheet.marks):
            raise InputError(f"These marks are not of work from Canvas. {_AGAIN}")
        self._sent = {r.user: r for r in book.records(Pushed, name) if r.address == canvas.address}
        self._charges, self._there = canvas.charges_lateness(), self._read()
        self.changes: dict[int, _Update] = {}
        self.notes: list[str] = []
        self._plan()
        self._groups = self._read_groups()
        for group in self._groups:
            self._hold_if_unequal(group)

    def _read_groups(self) -> list[CanvasGroup]:
        """Return the groups whose members Canvas gives one grade."""
        if self.task.group_category_id is None or self.task.grade_group_students_individually:
            return []
        if not (groups := self._canvas.groups(self.task)):
            raise InputError(
                "Canvas gives each group one grade, but shows you no groups, so a mark could "
                "spread unchecked. Check that you can see them on its People page."
            )
        return groups

    def _plan(self) -> None:
        sheet, others = self._sheet, []
        points = self.task.points_possible or sheet.max_score
        self._scale = points / sheet.max_score if sheet.max_score else 1
        if points != sheet.max_score:
            self.notes.append(f"Marks are scaled from {sheet.max_score:g} points to {points:g}.")
        by_number = {str(id): there for id, there in self._there.items()}
        for mark in sheet.marks:
            there = by_number.get(mark.entry.lms.canvas_id)
            if there is None:
                others.append(f"{mark.entry.id} (not in Canvas)")
            elif not (mark.counts or mark.excused):
                keeps = f"; Canvas keeps {there.grade}" if there.grade else ""
                others.append(f"{mark.entry.id} ({mark.status}{keeps})")
            elif not mark.excused_in_lms:
                grade = number((mark.score or 0) * self._scale, 2)
                change = _Update(mark, there, "EX" if mark.excused else grade)
                if not mark.excused:
                    # Of the words alone, so that a new design of page is not sent to everyone.
                    words = digest([render_student("feedback.txt", sheet, mark, self._book)])[:16]
                    change.feedback = "" if words == self._last(there).feedback else words
                change.held = self._obstacle(change)
                self.changes[there.user_id] = change
        if others:
            self.notes.append(f"No mark goes to: {', '.join(others)}.")
        if self._charges and not self._has_late_policy:
            self.notes.append("Canvas will take its own late penalty off the marks of late work.")

    @property
    def _has_late_policy(self) -> bool:
        late = self._settings.late
        return bool(late.percent_per_day) or late.zero_after_days is not None

    def _obstacle(self, change: _Update) -> str:
        there, lms = change.there, change.mark.entry.lms
        if there.grade not in ("", change.grade, self._last(there).grade):
            ours = number((there.entered_score or 0) / self._scale)
            how = "`class excuse`" if there.excused else f"`class override`, as {ours}"
            return (
                f"Canvas has {there.grade}, which was not sent from here; ours is {change.grade}. "
                f"Clear it in Canvas, or enter it here with {how}."
            )
        if change.grade == "EX":
            return ""
        if there.time != lms.handed_in or change.mark.status == "fault":
            return f"The latest hand-in in Canvas is not the one that was graded. {_AGAIN}"
        if own_due(there, self.task, self._settings) != lms.due:
            return f"Their deadline in Canvas has changed. {_AGAIN}"
        if there.late and self._charges and (self._has_late_policy or change.mark.penalty):
            return "Canvas would add its own late penalty. Turn that off in its gradebook."
        return ""

    def _hold_if_unequal(self, group: CanvasGroup) -> None:
        """Hold back a group's grades unless all agree. Canvas passes over only the excused."""
        grades, members = set(), []
        for user in group.users:
            change, there = self.changes.get(user.id), self._there.get(user.id)
            if change and not change.held:
                grades.add(change.grade)
                members.append(change)
            elif not (there and there.excused):
                grades.add("")
        for change in members:
            if len(grades - {"EX"}) > 1 and change.grade != "EX" and change.sets_grade:
                change.held = _SPREAD.format(group.name)

    def visibility(self, due: list[_Update]) -> str:
        if not self.task.post_manually:
            return "Students will see these at once, since Canvas posts this assignment's grades."
        posted = sum(change.there.posted_at is not None for change in due)
        but = f" But {posted} are posted already, and will be seen at once." if posted else ""
        return f"Students will not see these until you post the grades in Canvas.{but}"

    def send(self, due: list[_Update]) -> list[str]:
        """Send the changes and read them back. Return a line for each that is not in Canvas."""
        # The question may have waited for hours.
        if (self._canvas.task(), self._read_groups()) != (self.task, self._groups):
            raise InputError("The assignment or its groups have changed in Canvas. Run this again.")
        together = {u.id: tuple(m.id for m in g.users) for g in self._groups for u in g.users}
        batches = {together.get(c.there.user_id, (c.there.user_id,)) for c in due}
        failed = try_each("Sending", sorted(batches), self._send_batch)
        why = {user: problem for batch, problem in failed.items() for user in batch}
        with progress("Reading back"):
            now, wrong = self._read(), []
        for change in due:
            user, last = change.there.user_id, self._last(change.there)
            grade = now[user].grade if user in now else ""
            if grade != change.grade or change.feedback not in ("", last.feedback):
                problem = why.get(user) or f"It has {grade or 'none'}, and not {change.grade}."
                wrong.append(f"  {change.mark.entry.id}: {problem}")
        tell(f"Sent, read back and found equal: {len(due) - len(wrong)} of {len(due)}.")
        return wrong

    def _send_batch(self, users: tuple[int, ...]) -> None:
        """Send to one student, or to all whom Canvas gives one grade."""
        for user in self._there.keys() & users:
            if _facts(self._canvas.submission(user)) != _facts(self._there[user]):
                raise Refused("It changed in Canvas after the list was shown.", 409)
        changes = [c for user in users if (c := self.changes.get(user)) and c.is_due]
        # Excusals go first, so that the group's grade passes those members over.
        changes.sort(key=lambda change: change.grade != "EX")
        self._log(*(replace(self._last(c.there), next_grade=c.grade) for c in changes))
        has_spread = False
        for change in changes:
            there = change.there
            if change.sets_grade and (there.excused or not has_spread):
                self._canvas.give(there.user_id, change.grade)
                has_spread |= change.grade != "EX"
            if change.feedback:
                data = feedback_page(self._sheet, change.mark, self._book)
                name = f"feedback-{there.user_id}-{change.feedback[:6]}.html"
                file = self._canvas.upload(there.user_id, name, data)
                self._log(replace(self._last(there), next_feedback=change.feedback, file=file))
                self._canvas.attach(there, file)
            feedback = change.feedback or self._last(there).feedback
            self._log(Pushed(self._canvas.address, there.user_id, change.grade, feedback))

    def _read(self) -> dict[int, CanvasSubmission]:
        """Read Canvas's grades, and log what has arrived of anything that was on its way."""
        submissions = self._canvas.submissions()
        for there in submissions.values():
            sent = last = self._last(there)
            if sent.next_grade and sent.next_grade == there.grade:
                sent = replace(sent, grade=sent.next_grade, next_grade="")
            if there.has_comment_with(sent.file):
                sent = replace(sent, feedback=sent.next_feedback, next_feedback="", file=0)
            if sent != last:
                self._log(sent)
        return submissions

    def _last(self, there: CanvasSubmission) -> Pushed:
        return self._sent.get(there.user_id) or Pushed(self._canvas.address, there.user_id)

    def _log(self, *records: Pushed) -> None:
        self._book.add(self._name, *records)
        self._sent |= {record.user: record for record in records}


def _facts(there: CanvasSubmission) -> object:
    """Return all that the decision to send rested on."""
    return there.grade, there.time, there.cached_due_date, there.late
