"""From the markers' log to each student's scores and comments."""

from collections import defaultdict

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Entry, Run
from autograder.classroom.marking.log import Note
from autograder.classroom.marking.parts import Answer, hand_ins
from autograder.classroom.marking.state import MarkingState
from autograder.classroom.marks.sheet import PLACES, ByHand, HandQuestion, MarkerComment, number
from autograder.course import Course

# A line is quoted whole if it can be, since half of a formula cannot be rendered.
_QUOTED = 300


def questions(course: Course, run: Run) -> tuple[HandQuestion, ...]:
    """Return the questions of the modules that were graded whole."""
    return tuple(
        HandQuestion(f"{module}.{name}", question.prompt, question.points)
        for module in run.targets
        if module in course.modules
        for name, question in course.modules[module].questions.items()
    )


def read_state(course: Course, book: Gradebook, run: Run) -> MarkingState:
    return MarkingState(book, run, run.points | {q.id: q.points for q in questions(course, run)})


def find_marking(course: Course, book: Gradebook, run: Run) -> dict[str, ByHand]:
    """Return what markers gave each student, by id."""
    asked, state = questions(course, run), read_state(course, book, run)
    notes = defaultdict(list)
    lapsed: dict[str, dict[str, float]] = defaultdict(dict)
    for note in state.notes.values():
        for student in (holders := state.holders(note)):
            notes[student].append(note)
        if note.score:
            for student in note.students.keys() - holders:
                lapsed[student][note.about] = max(lapsed[student].get(note.about, 0), note.score)
    marked = {*notes, *lapsed, *(student for given in state.given.values() for student in given)}
    students: dict[str, ByHand] = {}
    for team in hand_ins(run):
        if (id := team[0].id) in marked:
            by_hand = _by_hand(id, state, notes[id], asked, _advice(book, team[0], notes[id]))
            students |= {entry.id: replace(by_hand, lapsed=lapsed[id]) for entry in team}
    return students


def _advice(book: Gradebook, entry: Entry, notes: list[Note]) -> dict[str, str]:
    """Return what grading already tells a student, where a group's comment might repeat it."""
    result = book.result_of(entry) if any(n.group for n in notes) else None
    return {e.id: e.mistake or "" for e in result.exercises} if result else {}


def _by_hand(
    student: str,
    state: MarkingState,
    notes: list[Note],
    asked: tuple[HandQuestion, ...],
    advice: dict[str, str],
) -> ByHand:
    scores, raised, comments, changed, flags = {}, dict[str, float](), [], [], []

    def list_share(id: str, score: float, then: float) -> None:
        if (now := state.points[id]) not in (0, then):
            flags.append(
                f"Its mark by hand for {id}, {number(score * then / now)} of {number(then)}, "
                f"keeps its share, as {number(score)} of {number(now)}."
            )

    for question in asked:
        if (score := state.score(question.id, student)) is None:
            continue
        scores[question.id], items = score, state.items(question.id, student)
        comments += [
            MarkerComment(f"{i.text} ({round(i.points, PLACES):+g})", question.id) for i in items
        ]
        if items and abs(sum(item.points for item in items) - score) > 1e-4:
            limits = f"This question earns from 0 to {number(question.points)}."
            comments.append(MarkerComment(limits, question.id))
        given = state.given[question.id][student]
        list_share(question.id, score, given.score.out_of)
        if given.answer != state.answer(student, question.id).key:
            changed.append(question.id)
    outdated = tuple(changed)
    for note in notes:
        answer = state.answer(student, note.about)
        # A group's note still holds only if the new answer makes the same mistake.
        if is_old := note.students[student] != answer.key and not note.group:
            changed.append(note.about)
        if note.score is not None:
            raised[note.about] = max(raised.get(note.about, 0), round(note.score, PLACES))
            list_share(note.about, note.score, note.out_of)
        if note.text and not (note.group and advice.get(note.about, "").startswith(note.text)):
            comments.append(_comment(note, answer, is_old))
    flags += [
        f"Its answer to {id} has changed since it was marked by hand. That marking still applies."
        for id in dict.fromkeys(changed)
    ]
    return ByHand(scores, raised, outdated=outdated, comments=tuple(comments), notes=tuple(flags))


def _comment(note: Note, answer: Answer, is_old: bool) -> MarkerComment:
    if is_old:
        return MarkerComment(f"On an earlier version: {note.text}", note.about)
    if note.place is None or not answer.has_line(*note.place):
        return MarkerComment(note.text, note.about)
    part, line = answer.parts[note.place[0]], note.place[1]
    if part.file:
        return MarkerComment(note.text, note.about, part.file, part.line + line)
    words = part.text.split("\n")[line].strip()
    quoted = words if len(words) <= _QUOTED else f"{words[:_QUOTED]}…"
    return MarkerComment(f"“{quoted}”: {note.text}" if quoted else note.text, note.about)
