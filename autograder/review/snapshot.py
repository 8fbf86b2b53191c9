"""All that there is to review in one run, held in memory."""

import re
from collections import Counter
from collections.abc import Collection

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.in_force import in_force
from autograder.classroom.gradebook.records import Override, Run
from autograder.classroom.marking import findings
from autograder.classroom.marking.groups import AnswerGroup
from autograder.classroom.marking.history import describe_changes
from autograder.classroom.marking.log import Numbering, Seen
from autograder.classroom.marking.parts import Answer, hand_ins
from autograder.classroom.marking.scores import questions, read_state
from autograder.classroom.marks.sheet import Final, HandQuestion, count
from autograder.course import Course
from autograder.course.key import digest
from autograder.errors import InputError
from autograder.result import ExerciseResult

_SHORTEST_HIDDEN = 5


class Snapshot:
    """A run's answers, groups, similar pairs and marking, as they stood at one moment.

    A team goes by the id of its first member. The browser knows only each one's handle.
    """

    def __init__(self, course: Course, book: Gradebook, run: Run, names: bool) -> None:
        self.course, self.run, self.names = course, run, names
        self.questions, self.state = questions(course, run), read_state(course, book, run)
        teams = {team[0].id: team for team in hand_ins(run)}
        self.handles = {id: digest([run.assignment, id])[:12] for id in teams}
        self._ids = {handle: id for id, handle in self.handles.items()}
        self._numbers = self._number(book)
        self.teams = {id: teams[id] for id in self._numbers}
        answers = [self.state.answers(id) for id in teams]  # while the gradebook is open
        if any(q.id not in found for found in answers for q in self.questions) or (
            not teams and any(entry.result for entry in run.entries)
        ):
            raise InputError("The answers are not ready to review. Run `class grade` again first.")
        # By question, then by student.
        self.keys = {q.id: {id: self.answer(id, q.id).key for id in teams} for q in self.questions}
        self.failures: dict[tuple[str, str], ExerciseResult] = {}
        for id, (entry, *_) in teams.items():
            if result := book.result_of(entry):
                self.failures |= {(id, e.id): e for e in result.exercises if e.status != "passed"}
        self.groups = {group.key: group for group in findings.groups(book, run)}
        self.pairs = findings.similar(course, book, run)
        self.read_decisions(book)

    def read_decisions(self, book: Gradebook) -> None:
        self.decisions, _ = in_force(book, self.run)
        self.overrides = {id: own.all(Override) for id, own in self.decisions.items() if own}
        final = book.latest(Final, self.run.assignment)
        self.final = final.sheet.final if final and final.sheet else ""

    def _number(self, book: Gradebook) -> dict[str, int]:
        """Number new work after the old, in an order that says nothing about whose it is."""
        order = [id for new in book.records(Numbering, self.run.ledger) for id in new.students]
        numbers: dict[str, int] = {}
        for number, id in enumerate(order, 1):
            for student in self._teams_of([id])[:1]:
                numbers.setdefault(student, number)
        if new := sorted(self.handles.keys() - numbers.keys(), key=self.handles.__getitem__):
            book.add(self.run.ledger, Numbering(tuple(new)))
        return numbers | {id: number for number, id in enumerate(new, len(order) + 1)}

    def _teams_of(self, ids: Collection[str]) -> list[str]:
        """Return the teams that have the work which was logged under these ids."""
        students = (student for id in ids for student in self.state.index.current_ids(id))
        return list(dict.fromkeys(filter(None, map(self.state.team_of.get, students))))

    def whom(self, ids: Collection[str]) -> str:
        teams = self._teams_of(ids)
        return self.label(teams[0]) if len(teams) == 1 else count(len(teams or ids), "answer")

    def say(self, row: int) -> str:
        return describe_changes(self.state.rows, self.whom, row)[row]

    def student(self, handle: str) -> str:
        if handle not in self._ids:
            raise InputError("That answer is no longer in the class.")
        return self._ids[handle]

    def question(self, id: str) -> HandQuestion:
        for question in self.questions:
            if question.id == id:
                return question
        raise InputError(f"There is no question {id!r} in this assignment.")

    def group(self, key: str) -> AnswerGroup:
        if key not in self.groups:
            raise InputError("That group no longer exists, since the class was graded again.")
        return self.groups[key]

    def points(self, about: str) -> float:
        if about not in self.state.points:
            raise InputError(f"This assignment has no {about!r}.")
        return self.state.points[about]

    def answer(self, student: str, about: str) -> Answer:
        return self.state.answer(student, about)

    def uses(self, question: str) -> Counter[str]:
        """Count the answers that have each of a question's items."""
        return Counter(
            id for given in self.state.given[question].values() for id in given.score.items
        )

    def unmarked_twins(self, question: str, student: str) -> list[str]:
        keys = self.keys[question]
        twins = [id for id, key in keys.items() if key == keys[student] and id != student]
        return [id for id in twins if self.state.score(question, id) is None]

    def seen(self, student: str, about: str) -> Seen:
        return {entry.id: self.answer(student, about).key for entry in self.teams[student]}

    def label(self, student: str) -> str:
        return self.name(student) if self.names else f"Answer {self._numbers[student]}"

    def name(self, student: str) -> str:
        return ", ".join(f"{entry.name} {entry.id}".strip() for entry in self.teams[student])

    def unsigned(self, student: str, text: str) -> str:
        """Return text from a student's work without their name, id or file names."""
        if self.names:
            return text
        files = {part.file for a in self.state.answers(student).values() for part in a.parts}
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
