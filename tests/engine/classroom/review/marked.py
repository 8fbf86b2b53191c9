"""A model-written class with a question to mark, and a stand-in for a browser's window."""

from dataclasses import dataclass

from tests.engine.classroom.classes import RIGHT, WRONG, stats

TOKEN, PORT = "the-token", 8123
BASE = f"http://127.0.0.1:{PORT}"
WHY = "stats.why"
QUESTION = '\n[questions.why]\npoints = 2\nprompt = "Why divide by n?"\n'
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

    def ask(self, action, **fields):
        """Returns the error, if there is one."""
        body = {"marker": self.marker, "window": self.marker, "do": {"action": action, **fields}}
        return self.post("change", body).get("error")

    def do(self, action, **fields):
        assert self.ask(action, **fields) is None

    def answer(self, student, question=WHY):
        return self.get("question", id=question, handle=self.store.now.handles[student])

    def mark(self, student, *items, **fields):
        self.do("Mark", **seen(self.answer(student)), items=items, **fields)

    def group_of(self, student):
        now = self.store.now
        key = next(key for key, group in now.groups.items() if student in group.students)
        return self.get("group", id=key)

    def give(self, student, **fields):
        group = self.group_of(student)
        self.do("GiveGroup", group=group["key"], members=dict(group["members"]), **fields)


def seen(answer):
    return {"question": answer["about"], **{k: answer[k] for k in ("handle", "key", "version")}}
