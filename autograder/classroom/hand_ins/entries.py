"""Making each student's entry in a run: who they are, and which hand-in is theirs."""

from datetime import UTC

from msgspec.structs import replace

from autograder.classroom.gradebook.records import Entry, LmsRow, Receipt
from autograder.classroom.hand_ins.matching import Match
from autograder.classroom.hand_ins.times import read_time
from autograder.course.key import tools
from autograder.text import printable

_DRAFT = "Moodle has it as a draft that was never submitted. It is marked like any other."


def new_entry(match: Match) -> Entry:
    """Return what is known of a student without opening their files."""
    student, hand_in = match.student, match.hand_in
    notes = [match.note, _DRAFT if student.draft and hand_in else ""]
    # The number in a group's label is one member's at best.
    is_own = hand_in and not match.problem and not match.team and hand_in.id.isdigit()
    numbers = {hand_in.kind: hand_in.id} if hand_in and is_own else {}
    due = student.due if student.participant else ""
    if student.due and not due:  # the roster's own column, which is logged as an extension
        try:
            read_time(student.due, UTC)
        except ValueError as error:
            notes.append(f"Its extension is not applied: {error}.")
    entry = Entry(
        id=printable(student.id),
        name=printable(student.name),
        aliases=() if match.problem == "unmatched" else _aliases(match),
        group=printable(student.group),
        team=printable(match.team),
        status=match.problem or "graded",
        notes=tuple(printable(note) for note in notes if note),
        lms=LmsRow(
            canvas_id=student.canvas_id or numbers.get("canvas", ""),
            participant=student.participant or numbers.get("moodle", ""),
            cells=student.cells,
            due=printable(student.enrolled.due if student.enrolled else due, 80),
            excused=bool(student.enrolled and student.enrolled.excused),
            handed_in=student.enrolled.handed_in if student.enrolled else "",
        ),
    )
    if hand_in is None:
        return entry
    receipt = Receipt(
        label=printable(hand_in.label),
        id=printable(hand_in.id) if hand_in.id != student.id else "",
        late_in_canvas=hand_in.marked_late,
        canvas_file=hand_in.canvas_file,
        moodle_folder=hand_in.moodle_folder,
    )
    return replace(entry, hand_in=receipt, engine=tools()["autograder"])


def with_receipt(entry: Entry, **changes: object) -> Entry:
    return replace(entry, hand_in=replace(entry.hand_in, **changes))


def _aliases(match: Match) -> tuple[str, ...]:
    student, hand_in = match.student, match.hand_in
    names = {*student.aliases, student.participant, student.github}
    if hand_in and not match.team:
        names |= {hand_in.id, hand_in.label}
    return tuple(sorted(map(printable, names - {"", student.id})))


def with_marking_of(entry: Entry, old: Entry) -> Entry:
    """Return today's entry with the result and the time of an earlier one."""
    then = old.hand_in
    entry = with_receipt(entry, times=then.times, late_in_canvas=then.late_in_canvas)
    answers = entry.answers or old.answers
    return replace(entry, work=old.work, result=old.result, answers=answers, engine=old.engine)


def with_fault(entry: Entry, reason: str, old: Entry) -> Entry:
    """Return an entry on which the grader failed. The mark of `old` stands, if it has one."""
    stands = " The earlier mark stands." if old.result else ""
    notes = (*entry.notes, f"The grader failed on it.{stands} {reason}")
    status = "fault" if entry.status == "graded" else entry.status
    entry = with_receipt(with_marking_of(entry, old), files=old.hand_in.files)
    return replace(entry, status=status, notes=notes)
