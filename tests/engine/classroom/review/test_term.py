"""Two markers, an instructor and students act at random, and a small model says what must follow.

A marker acts on the page that they last loaded, which may be out of date.
"""

import random
import re
import shutil
from collections import Counter
from typing import NamedTuple

import pytest

from tests.engine.classroom.classes import RIGHT, WRONG, rows, stats, table, write
from tests.engine.classroom.review.marked import IDS, UNDEFINED, WHY, Window, open_window, run_in

MEAN = "stats.mean"
STUDENTS = IDS[2:7]
# Each with its mistake, and what `mean` earns.
CODE = {
    RIGHT: (None, 2),
    WRONG: ("midrange", 0),
    stats("return (max(x) + min(x)) * 0.5"): ("midrange", 0),
    UNDEFINED: ("undefined", 0),
}
ITEMS = {"right": ("Right", 2), "wrong": ("Wrong, or not answered", 0)}


class Event(NamedTuple):
    marker: str
    # ("mark", student), ("item", id) or ("note", id).
    subject: tuple
    # For an undo, the number of the event that it undoes.
    value: object
    # What History must say.
    words: str


class Model:
    def __init__(self):
        self.events, self.overrides = [], {}
        self.code = dict(zip(STUDENTS, [*CODE, WRONG]))
        self.prose = dict.fromkeys(STUDENTS, "First try.")

    def undone(self):
        return {event.value for event in self.events if isinstance(event.value, int)}

    def in_force(self, subject):
        live = (e for n, e in enumerate(self.events) if n not in self.undone())
        return [e.value for e in live if e.subject == subject and not isinstance(e.value, int)]

    def is_stale(self, marker, subject, since):
        return any(e.subject == subject and e.marker != marker for e in self.events[since:])

    def item(self, id):
        return [ITEMS[id], *self.in_force(("item", id))][-1]

    def mark(self, student):
        return [None, *self.in_force(("mark", student))][-1]

    def question(self, student):
        if (mark := self.mark(student)) is None:
            return None
        return (
            min(2, sum(self.item(id)[1] for id in mark["items"]))
            if mark["items"]
            else mark["points"]
        )

    def notes(self):
        found = {}
        for subject in {event.subject for event in self.events if event.subject[0] == "note"}:
            note = {"gone": set()}
            for step in self.in_force(subject):
                note |= step | {"gone": note["gone"] | step.get("gone", set())}
            if "students" in note and (left := note["students"] - note["gone"]):
                found[subject[1]] = note | {"students": left}
        return found

    def notes_of(self, student):
        return [
            note
            for note in self.notes().values()
            if student in note["students"]
            if note["mistake"] in (None, CODE[self.code[student]][0])
        ]

    def total(self, student):
        if (question := self.overrides.get(student, self.question(student))) is None:
            return None
        mean = max(
            [CODE[self.code[student]][1], *(n["score"] or 0 for n in self.notes_of(student))]
        )
        return mean + 1 + question


class Term:
    def __init__(self, root, seed):
        self.root, self.out, self.random = root, root / "results", random.Random(seed)
        self.model, self.outcomes, self.words = Model(), Counter(), 0
        shutil.rmtree(root / "class")
        names = "".join(f"Student {id[-2:]},{id},A\n" for id in STUDENTS)
        write(root, {"roster.csv": f'Student,ID,Section\n"    Points Possible",,\n{names}'})
        self.grade()
        self.restart()

    def grade(self):
        for id in STUDENTS:
            files = {"stats.py": self.model.code[id], "why.md": self.model.prose[id]}
            write(self.root / "class" / id, files | {"timestamp.txt": "2026-10-22 10:00:00 UTC"})
        run_in(self.root, "grade", "class", "--roster=roster.csv")

    def restart(self):
        """As after a kill: the old app writes nothing more."""
        first = open_window(self.root, self.out)
        self.windows = [first, Window(first.store, first.client, "marker-2")]
        self.pages = {}
        for window in self.windows:
            self.look(window)

    def look(self, window):
        student, model = self.random.choice(STUDENTS[:3]), self.model
        mistake = CODE[model.code[student]][0]
        self.pages[window.marker] = {
            "student": student,
            "view": window.answer(student),
            "group": mistake and window.group_of(student),
            "members": {id: code for id, code in model.code.items() if CODE[code][0] == mistake},
            "mistake": mistake,
            "notes": model.notes(),
            "prose": model.prose[student],
            "events": len(model.events),
        }

    def text(self):
        self.words += 1
        return f"Remark{self.words}x"

    def attempt(self, window, action, fields, subject, value, words, is_allowed=True):
        page = self.pages[window.marker]
        is_allowed = is_allowed and not self.model.is_stale(window.marker, subject, page["events"])
        error = window.ask(action, seen=page["view"]["seen"], **fields)
        assert (error is None) == is_allowed, (action, error)
        self.outcomes[action, is_allowed] += 1
        if is_allowed:
            subject = subject or ("note", list(window.store.now.state.notes)[-1])
            self.model.events.append(Event(window.marker, subject, value, words))

    def mark(self, window):
        page = self.pages[window.marker]
        view, student = page["view"], page["student"]
        items = self.random.sample(sorted(ITEMS), self.random.randrange(3))
        mark = {"items": items, "points": None if items else self.random.choice([0.5, 1.5])}
        fields = {"question": WHY, "handle": view["handle"], "key": view["key"], **mark}
        said = ", ".join(f"“{self.model.item(id)[0]}”" for id in items) or mark["points"]
        words, is_same = f"{said} for {view['label']}", page["prose"] == self.model.prose[student]
        mark |= {"prose": page["prose"]}
        self.attempt(window, "SetMark", fields, ("mark", student), mark, words, is_same)

    def edit_item(self, window):
        id, text, points = (
            self.random.choice(sorted(ITEMS)),
            self.text(),
            self.random.choice([0.5, 2]),
        )
        fields = {"question": WHY, "id": id, "text": text, "points": points}
        self.attempt(window, "SetItem", fields, ("item", id), (text, points), f"set “{text}”")

    def comment(self, window):
        page, text = self.pages[window.marker], self.text()
        view, student = page["view"], page["student"]
        fields = {"about": WHY, "handle": view["handle"], "key": view["key"], "text": text}
        note = {"text": text, "score": None, "students": {student}, "mistake": None}
        is_same = page["prose"] == self.model.prose[student]
        self.attempt(
            window, "AddComment", fields, None, note, f"{text}” for {view['label']}", is_same
        )

    def give_group(self, window):
        if group := (page := self.pages[window.marker])["group"]:
            given = {"text": self.text(), "score": self.random.choice([None, 0.5, 1.5])}
            fields = {"group": group["key"], "members": dict(group["members"]), **given}
            note = given | {"students": set(page["members"]), "mistake": page["mistake"]}
            is_same = page["members"].items() <= self.model.code.items()
            self.attempt(window, "GiveGroup", fields, None, note, given["text"], is_same)

    def change_note(self, window):
        if not (notes := self.pages[window.marker]["notes"]):
            return
        id = self.random.choice(sorted(notes, key=lambda id: notes[id]["text"])[-2:])
        now, student = self.model.notes().get(id), min(notes[id]["students"])
        if self.random.random() < 0.6:
            edit = {"text": self.text(), "score": 1 if notes[id]["mistake"] else None}
            fields, words = {"note": id, **edit}, f"to “{edit['text']}”"
            self.attempt(window, "EditNote", fields, ("note", id), edit, words, bool(now))
        else:
            fields = {"note": id, "handle": window.store.now.handles[student]}
            has_it = bool(now) and student in now["students"]
            words = f"from {window.store.now.label(student)}"
            self.attempt(
                window, "Withdraw", fields, ("note", id), {"gone": {student}}, words, has_it
            )

    def undo(self, window):
        events, undone = self.model.events, self.model.undone()
        if not (known := self.pages[window.marker]["events"]):
            return
        number = self.random.randrange(max(0, known - 4), known)
        if isinstance((event := events[number]).value, int):
            return
        is_last = number not in undone and not any(
            later.subject == event.subject and n not in undone and not isinstance(later.value, int)
            for n, later in enumerate(events[number + 1 :], number + 1)
        )
        fields = {"row": window.store.now.state.rows[1 + number].id}
        self.attempt(window, "UndoRow", fields, event.subject, number, event.words, is_last)

    def hand_in_again(self, window):
        for student in self.random.sample(STUDENTS, 2):
            self.model.code[student] = self.random.choice(list(CODE))
            self.model.prose[student] = self.random.choice(["First try.", "Second try."])
        self.grade()
        window.store.refresh()
        self.check_files()

    def override(self, window):
        student = self.random.choice(STUDENTS)
        self.model.overrides[student] = score = self.random.choice([0.25, 1.75])
        run_in(self.root, "override", student, score, "--exercise", WHY, "--reason=An appeal.")
        window.store.refresh()

    def step(self):
        weights = {self.look: 25, self.mark: 22, self.edit_item: 7, self.comment: 6, self.undo: 14}
        weights |= {self.give_group: 7, self.change_note: 14, self.hand_in_again: 4}
        weights |= {self.override: 1, lambda window: self.restart(): 1}
        (act,) = self.random.choices(list(weights), weights.values())
        act(self.random.choice(self.windows))
        if act != self.look:
            self.check_app()

    def check_app(self):
        model, window = self.model, self.windows[0]
        for student in STUDENTS:
            view, mark = window.answer(student), model.mark(student)
            assert window.store.now.state.score(WHY, student) == model.question(student)
            assert sorted(view["items"]) == sorted(mark["items"] if mark else [])
            assert bool(view["changed"]) == bool(mark and mark["prose"] != model.prose[student])
            assert [o["score"] for o in view["overrides"]] == [
                score for id, score in model.overrides.items() if id == student
            ]
            shown = view["notes"] + window.answer_to(MEAN, student)["notes"]
            assert {n["text"] for n in shown} == {n["text"] for n in model.notes_of(student)}
        in_force = {note["text"] for student in STUDENTS for note in model.notes_of(student)}
        assert {note["text"] for note in window.get("comments")["notes"]} == in_force

    def check_files(self):
        model, window = self.model, self.windows[0]
        history = window.history()[-2::-1]
        assert len(history) == len(model.events)
        for number, (change, event) in enumerate(zip(history, model.events)):
            assert (change["by"], change["undone"]) == (event.marker, number in model.undone())
            assert event.words in change["what"]
            assert change["what"].startswith("Undid") == isinstance(event.value, int)

        run_in(self.root, "totals")
        uploaded = table(self.out / "canvas.csv") if (self.out / "canvas.csv").exists() else []
        found = [
            {id: row["score"] for id, row in rows(self.out).items()},
            {row["ID"]: list(row.values())[-1] for row in uploaded},
        ]
        totals = {row["id"]: row["week"] for row in table(self.out / "totals.csv")}
        for student in STUDENTS:
            total, page = model.total(student), (self.out / f"feedback/{student}.html").read_text()
            assert [one.get(student, "") for one in found] == [
                "" if total is None else f"{total:g}"
            ] * 2
            texts = {note["text"] for note in model.notes_of(student)}
            items = {model.item(id)[0] for id in (model.mark(student) or {"items": []})["items"]}
            assert set(re.findall(r"Remark\d+x", page)) - items == texts
            if total is not None:
                assert float(totals[student]) == pytest.approx(100 * total / 5)
                assert re.search(rf"\b{total:g}\b\D{{1,40}}\b5\b", page)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 13))]
)
def test_the_app_the_pages_the_uploads_and_the_totals_follow_the_model(course, seed):
    term = Term(course.root, seed)
    for _ in range(200 if seed else 120):
        term.step()
    term.windows[0].store.write_reports()
    term.check_files()
    accepted = {action for action, is_allowed in term.outcomes if is_allowed}
    assert len(accepted) == 7 and len(term.outcomes) > 8, term.outcomes
