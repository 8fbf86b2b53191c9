"""A model-written class with a question to mark, and a stand-in for a browser's window."""

import base64
import io
import json
from contextlib import chdir
from dataclasses import dataclass

from click.testing import CliRunner
from PIL import Image

from autograder.classroom.gradebook.database import open_gradebook
from autograder.classroom.gradebook.records import Run
from autograder.cli.classroom import classroom
from autograder.course import Course
from autograder.review.app import make_app
from autograder.review.store import Store
from tests.engine.classroom.classes import RIGHT, WRONG, stats

TOKEN, PORT = "the-token", 8123
BASE = f"http://127.0.0.1:{PORT}"
WHY = "stats.why"
QUESTION = '\n[questions.why]\npoints = 2\nprompt = "Why divide by n?"\n'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><circle r="15"/></svg>'
IDS = [f"student-{n:02}" for n in range(30)]
UNDEFINED = stats("return total / len(x)")
# Students 0 to 5 make one mistake, and 6 to 8 another. Student 1 is a day late.
CODE = [WRONG] * 6 + [UNDEFINED] * 3 + [RIGHT] * 21


def hand_ins():
    files = {"roster.csv": 'Student,ID,Section\n"    Points Possible",,\n'}
    for n, (id, code) in enumerate(zip(IDS, CODE)):
        files["roster.csv"] += f"Student {n:02},{id},A\n"
        files[f"class/{id}/stats.py"] = code
        files[f"class/{id}/why.md"] = f"Reason number {n}.\nSigned, Student {n:02} ({id})"
        files[f"class/{id}/timestamp.txt"] = f"2026-10-{24 if n == 1 else 22} 10:00:00 UTC"
    return files


@dataclass
class Window:
    store: object
    client: object
    marker: str

    def get(self, view, **query):
        query["window"] = self.marker
        reply = self.client.get(f"{BASE}/{TOKEN}/api/{view}", query_string=query)
        assert reply.status_code == 200, reply.text
        return reply.json

    def post(self, path, body):
        return self.client.post(f"{BASE}/{TOKEN}/api/{path}", json=body).json

    def send(self, action, seen=None, **fields):
        """`seen` comes with a view. Without it, the window has seen everything."""
        seen = self.get("overview")["seen"] if seen is None else seen
        sender = {"marker": self.marker, "window": self.marker, "seen": seen}
        return self.post("change", sender | {"do": {"action": action, **fields}})

    def ask(self, action, **fields):
        """Returns the error, if there is one."""
        return self.send(action, **fields).get("error")

    def do(self, action, **fields):
        reply = self.send(action, **fields)
        assert "error" not in reply, reply
        return reply["did"]

    def comment(self, student, text, about=WHY, **fields):
        """Returns the comment's id."""
        shown = self.answer_to(about, student)
        at = {key: shown[key] for key in ("about", "handle", "key")}
        self.do("AddComment", **at, text=text, **fields)
        return list(self.store.now.state.notes)[-1]

    def undo(self, student, about=WHY):
        return self.ask("UndoHere", about=about, handle=self.store.now.handles[student])

    def history(self):
        return self.get("history")["changes"]

    def answer(self, student, question=WHY):
        return self.get("question", id=question, handle=self.store.now.handles[student])

    def answer_to(self, about, student):
        return self.get("answer", id=about, handle=self.store.now.handles[student])

    def mark(self, student, *items, **fields):
        self.do("SetMark", **seen(self.answer(student)), items=items, **fields)

    def group_of(self, student):
        now = self.store.now
        key = next(key for key, group in now.groups.items() if student in group.students)
        return self.get("group", id=key)

    def give(self, student, **fields):
        group = self.group_of(student)
        self.do("GiveGroup", group=group["key"], members=dict(group["members"]), **fields)
        return list(self.store.now.state.notes)[-1]


def seen(answer):
    return {"question": answer["about"], **{k: answer[k] for k in ("handle", "key", "seen")}}


def open_window(root, out, marker="marker-1", names=False):
    """Starts the app in this process, and gives a window onto it."""
    with open_gradebook(out) as book:
        store = Store(Course.find(root), book, book.latest(Run, "week"), marker, names)
    return Window(store, make_app(store, TOKEN, PORT).test_client(), marker)


def cell(kind, source, **more):
    return {"cell_type": kind, "source": source, "metadata": {}, **more}


def notebook(*cells):
    return json.dumps({"cells": cells})


def shows(kind, data):
    text = base64.b64encode(data).decode() if isinstance(data, bytes) else data
    return {"output_type": "display_data", "data": {kind: text, "text/plain": "<Figure>"}}


def picture(shade, kind="PNG", **options):
    """One that is twice as wide as it is high."""
    Image.new("RGB", (200, 100), (shade, 90, 160)).save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def pdf(pages):
    others = [Image.new("RGB", (200, 100))] * (pages - 1)
    return picture(0, "PDF", save_all=True, append_images=others)


def run_in(root, command, *arguments):
    """Runs a `class` command in this process, and gives what it printed."""
    options = {"grade": ["--assignment=week", "--jobs=1"], "totals": []}
    words = [command, f"--course={root}", *options.get(command, ["--assignment=week"]), *arguments]
    with chdir(root):
        done = CliRunner().invoke(classroom, map(str, words), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output
