"""All that there is to review in one run, held in memory."""

import re

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Run
from autograder.classroom.marking import findings
from autograder.classroom.marking.groups import Group
from autograder.classroom.marking.log import Seen, State, read_log
from autograder.classroom.marking.parts import Answer, hand_ins, load_answers
from autograder.classroom.marking.scores import questions
from autograder.classroom.marks.sheet import Question
from autograder.course import Course
from autograder.course.key import digest
from autograder.errors import InputError
from autograder.result import ExerciseResult, Result

_SHORTEST_HIDDEN = 5
_NONE = Answer()


class Snapshot:
    """A team goes by the id of its first member. The browser knows only each one's handle."""

    def __init__(self, course: Course, book: Gradebook, run: Run, names: bool) -> None:
        self.course, self.run, self.names = course, run, names
        self.questions = questions(course, run)
        teams = {team[0].id: team for team in hand_ins(run)}
        self.handles = {id: digest([run.assignment, id])[:12] for id in teams}
        self._ids = {handle: id for id, handle in self.handles.items()}
        # In an order that says nothing about who they are.
        self.teams = {id: teams[id] for id in sorted(teams, key=self.handles.__getitem__)}
        self._numbers = {id: number for number, id in enumerate(self.teams, 1)}
        self._answers = {id: load_answers(book, team[0]) for id, team in teams.items()}
        self.state = State(run, read_log(book, run), self._answers.__getitem__)
        if any(q.id not in found for found in self._answers.values() for q in self.questions) or (
            not teams and any(entry.result for entry in run.entries)
        ):
            raise InputError("The answers are not ready to review. Run `class grade` again first.")
        self.failures: dict[tuple[str, str], ExerciseResult] = {}
        for id, (entry, *_) in teams.items():
            if entry.result and isinstance(result := book.result(entry.result), Result):
                self.failures |= {(id, e.id): e for e in result.exercises if e.status != "passed"}
        self.groups = {group.key: group for group in findings.groups(book, run)}
        self.pairs = findings.similar(course, book, run)

    def student(self, handle: str) -> str:
        if handle not in self._ids:
            raise InputError("That answer is no longer in the class.")
        return self._ids[handle]

    def question(self, id: str) -> Question:
        for question in self.questions:
            if question.id == id:
                return question
        raise InputError(f"There is no question {id!r} in this assignment.")

    def group(self, key: str) -> Group:
        if key not in self.groups:
            raise InputError("That group no longer exists, since the class was graded again.")
        return self.groups[key]

    def answer(self, student: str, about: str) -> Answer:
        return self._answers[student].get(about, _NONE)

    def seen(self, student: str, about: str) -> Seen:
        return {entry.id: self.answer(student, about).key for entry in self.teams[student]}

    def label(self, student: str) -> str:
        if self.names:
            return ", ".join(f"{entry.name} {entry.id}".strip() for entry in self.teams[student])
        return f"Answer {self._numbers[student]}"

    def unsigned(self, student: str, text: str) -> str:
        """Return text from a student's work without their name, id or file names."""
        if self.names:
            return text
        files = {part.file for a in self._answers[student].values() for part in a.parts}
        for file in sorted(files - {""}, key=len, reverse=True):
            text = text.replace(file, "[file]")
        return self.without_name(student, text)

    def without_name(self, student: str, text: str) -> str:
        known = {word for e in self.teams[student] for word in (e.name, e.id, *e.aliases)}
        known |= {" ".join(name.split(", ")[::-1]) for name in known}
        # A short one could as well be a variable or a number.
        words = sorted((w for w in known if len(w) >= _SHORTEST_HIDDEN), key=len, reverse=True)
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)"
        return re.sub(pattern, "[name]", text, flags=re.IGNORECASE) if words else text
