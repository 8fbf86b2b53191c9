"""From the markers' log to each student's scores and comments."""

from functools import cache

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Run
from autograder.classroom.marking.log import Note, State, read_log
from autograder.classroom.marking.parts import Answer, hand_ins, load_answers
from autograder.classroom.marks.sheet import ByHand, Comment, Marking, Question, number
from autograder.course import Course

_QUOTED = 80


def questions(course: Course, run: Run) -> tuple[Question, ...]:
    """Return the questions of the modules that were graded whole."""
    return tuple(
        Question(f"{module}.{name}", question.prompt, question.points)
        for module in run.targets
        if module in course.modules
        for name, question in course.modules[module].questions.items()
    )


def find_marking(course: Course, book: Gradebook, run: Run) -> Marking:
    entries = {entry.id: entry for entry in run.entries}
    answers = cache(lambda id: load_answers(book, entries[id]))
    asked, state = questions(course, run), State(run, read_log(book, run), answers)
    notes = state.notes_by_student()
    marked = {*notes, *(student for given in state.given.values() for student in given)}
    students: dict[str, ByHand] = {}
    for team in hand_ins(run):
        if (id := team[0].id) in marked:
            by_hand = _by_hand(id, answers(id), state, notes[id], asked, run.points)
            students |= {entry.id: by_hand for entry in team}
    return Marking(asked, students)


def _by_hand(
    student: str,
    answers: dict[str, Answer],
    state: State,
    notes: list[Note],
    asked: tuple[Question, ...],
    points: dict[str, float],
) -> ByHand:
    scores, comments, changed = {}, [], []
    for question in asked:
        if (score := state.score(question.id, student, question.points)) is None:
            continue
        scores[question.id], items = score, state.items(question.id, student)
        comments += [Comment(f"{item.text} ({item.points:+g})", question.id) for item in items]
        if items and abs(sum(item.points for item in items) - score) > 1e-4:
            limits = f"This question earns from 0 to {number(question.points)}."
            comments.append(Comment(limits, question.id))
        if state.given[question.id][student].answer != answers.get(question.id, Answer()).key:
            changed.append(question.id)
    raised: dict[str, float] = {}
    for note in notes:
        if note.about not in points and all(note.about != question.id for question in asked):
            continue
        answer = answers.get(note.about, Answer())
        is_old = note.students[student] != answer.key
        changed += [note.about] * is_old
        if note.score is not None and note.about in points:
            raised[note.about] = max(raised.get(note.about, 0), min(note.score, points[note.about]))
        if note.text:
            comments.append(_comment(note, answer, is_old))
    flags = tuple(
        f"Its answer to {id} has changed since it was marked by hand. That marking still applies."
        for id in dict.fromkeys(changed)
    )
    return ByHand(scores, raised, tuple(comments), flags)


def _comment(note: Note, answer: Answer, is_old: bool) -> Comment:
    if is_old:
        return Comment(f"On an earlier version: {note.text}", note.about)
    if note.place is None:
        return Comment(note.text, note.about)
    part, line = answer.parts[note.place[0]], note.place[1]
    if part.file:
        return Comment(note.text, note.about, part.file, part.line + line)
    words = part.text.split("\n")[line].strip()
    quoted = words if len(words) <= _QUOTED else f"{words[:_QUOTED]}…"
    return Comment(f"“{quoted}”: {note.text}" if quoted else note.text, note.about)
