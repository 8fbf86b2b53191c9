"""Converting a gradebook of format 1 or 2, once.

A gradebook of format 2 can hold rows of format 1, so each step goes by what a row lacks. What
needs the course or the hand-ins is done later: see `hand_ins.same_work` and `marking.state`.
"""

import json
import sqlite3
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.history import describe
from autograder.classroom.gradebook.records import (
    Converted,
    Entry,
    GroupWork,
    LmsRow,
    Receipt,
    Rename,
    Run,
    Time,
)
from autograder.classroom.hand_ins.roster import KeptRoster, Roster, RosterRow

Data = dict[str, Any]
_DECISIONS = ("overrides", "adjustments", "extensions", "times", "excusals", "matches")
_LATE, _NOTHING = "Canvas marks it late.", "Nothing was handed in."
# How a run of format 2 began its note that it had guessed at group work.
_GUESSES = {"Most groups on the roster handed in once": True, "The roster has groups, but": False}


def convert(db: sqlite3.Connection, book: Gradebook, tables: list[str], format: int) -> list[str]:
    """Rewrite the rows in the open transaction, and return a line for each guess that they hold."""
    old = _OldRows(db, tables)
    old.change("overrides", old.override)
    old.change("times", lambda key, time: time | {"files": old.files(time)})
    old.change("reports", old.report)
    old.change("runs", old.run)
    old.change("finals", old.final)
    old.change("renames", lambda key, rename: rename | {"guessed": True})
    old.separate_unnamed_runs()
    for key, run in book.runs().items():
        if key == run.ledger:
            book.insert(key, *_typed_times(book, run))
            if run.has_roster or any(map(_needed_a_roster, run.entries)):
                book.insert(key, _roster_of(run))
            for start, shared in _GUESSES.items():
                if any(note.startswith(start) for note in run.notes):
                    book.insert(key, GroupWork(shared, guessed=True))
    book.insert("", Converted(format))
    return [describe(row) for kind in (Rename, GroupWork) for row in book.log(kind)]


def _needed_a_roster(entry: Entry) -> bool:
    """Whether an entry shows that its run had a roster, which format 1 did not record."""
    return bool(entry.lms.cells) or entry.status == "unmatched" or _NOTHING in entry.notes


def _roster_of(run: Run) -> KeptRoster:
    """Rebuild the roster that a run was given, which the older formats did not keep."""
    students, files = [], {}
    for entry in (entry for entry in run.entries if entry.status != "unmatched"):
        student, lms = RosterRow(entry.id, entry.name, aliases=entry.aliases), entry.lms
        if lms.cells and lms.participant:
            files[entry.id], time = entry.hand_in.files, entry.hand_in.times.get("", "")
            student = replace(student, participant=lms.participant, due=lms.due, submitted=time)
        elif lms.cells:
            student = replace(student, canvas_id=lms.canvas_id)
        students.append(replace(student, cells=lms.cells, group=entry.group))
    disputes = {e.id: " ".join(e.notes) for e in run.entries if e.status == "disputed"}
    return KeptRoster("the last roster", Roster(students, run.canvas_points), files, disputes)


def _typed_times(book: Gradebook, run: Run) -> list[Time]:
    """Return the times in a run of format 1 that were typed in, since Canvas gives none."""
    timed = {time.student for time in book.records(Time, run.ledger)}
    return [
        Time(student=entry.id, reason="From the roster.", time=time, from_roster=True)
        for entry in run.entries
        if _LATE in entry.notes and entry.id not in timed and (time := entry.hand_in.times.get(""))
    ]


class _OldRows:
    def __init__(self, db: sqlite3.Connection, tables: list[str]) -> None:
        self._db, self._tables = db, tables
        runs = [(key, run) for _, _, key, run in self._rows("runs")]
        # The last run under each key, and the last of format 1.
        self._last = dict(runs)
        self._last_of_1 = {key: run for key, run in runs if not run.get("tools")}
        # Format 1 knew a student's files only by the work that it read from them.
        self._old_work = {
            (entry["id"], entry.get("files")): entry["old_work"]
            for _, run in runs
            for entry in run["entries"]
            if entry.get("old_work")
        }

    def _rows(self, table: str) -> list[tuple[int, str, str, Data]]:
        query = f"SELECT id, added, assignment, data FROM {table} ORDER BY id"
        rows = self._db.execute(query) if table in self._tables else []
        return [(id, added, key, json.loads(data)) for id, added, key, data in rows]

    def change(self, table: str, new: Callable[[str, Data], Data]) -> None:
        for id, _, key, data in self._rows(table):
            row = _json(new(key, data)), id
            self._db.execute(f"UPDATE {table} SET data = ? WHERE id = ?", row)

    def files(self, data: Data) -> str:
        known = self._old_work.get((data.get("student") or data.get("id"), data.get("files")))
        return str(known or data.get("files") or data.get("work") or "")

    def override(self, key: str, override: Data) -> Data:
        if override.get("out_of") is None:
            run = self._last_of_1.get(key) or self._last_of_1.get(
                " ".join([key, *override["targets"]])
            )
            points, id = run["points"] if run else {}, override["exercise"]
            override["out_of"] = points.get(id, 0) if id else sum(points.values())
        return override | {"files": self.files(override)}

    def report(self, key: str, report: Data) -> Data:
        if report.get("max_score") is not None:
            return {"bases": {}} | report
        run = self._last_of_1.get(key, {"entries": [], "points": {}})
        bases = {
            e["id"]: {"status": e.get("status", "graded"), "work": self.files(e)}
            | {"result": e.get("result"), "lateness": None}
            for e in run["entries"]
        }
        return report | {"bases": bases, "max_score": sum(run["points"].values()), "comments": None}

    def run(self, key: str, run: Data) -> Data:
        named = [r for name, r in self._last.items() if name and name == r["assignment"]]
        overlaps = any(_modules(other["targets"]) & _modules(run["targets"]) for other in named)
        trial = run.get("narrowed", False) if run["assignment"] else overlaps
        return run | {"trial": trial, "entries": list(map(self._entry, run["entries"]))}

    def final(self, key: str, final: Data) -> Data:
        for mark in final["sheet"]["marks"] if final["sheet"] else ():
            mark["entry"] = self._entry(mark["entry"])
            mark["overrides"] = {
                i: self.override(key, o) for i, o in mark.get("overrides", {}).items()
            }
            if mark["status"] == "missing" and mark.get("score") is None:
                note = "It is 0 in the totals, but in no upload until it is made final again."
                mark["notes"] = [*mark.get("notes", ()), note]
        return final

    def _entry(self, old: Data) -> Data:
        old = old | {"files": self.files(old)}
        if not (old.get("participant") and old.get("cells")):
            old.pop("due", None)  # it is the roster's, which was logged as an extension
        entry = {"id": old.pop("id")}
        if "hand_in_id" in old:
            old["id"] = old.pop("hand_in_id")
        for name, kind in (("hand_in", Receipt), ("lms", LmsRow)):
            entry[name] = {f: old.pop(f) for f in kind.__struct_fields__ if f in old}
        if old.pop("marked_late", False):
            old["notes"] = [*old.get("notes", ()), _LATE]
        if old.get("proposed"):
            old["proposed"] = self._entry(old["proposed"])
        if old.get("result") and not old.get("engine"):
            self._explain(old["result"])
        return entry | old

    def _explain(self, key: str) -> None:
        """Give a result of format 1 the working that it lacks."""
        (data,) = self._db.execute("SELECT data FROM results WHERE key = ?", [key]).fetchone()
        result = json.loads(data)
        for exercise in result.get("exercises", ()):
            if 0 < exercise["score"] < exercise["max_score"] and not exercise.get("working"):
                exercise["working"] = "Each test is worth the same share of the points."
                self._db.execute(
                    "UPDATE results SET data = ? WHERE key = ?", [json.dumps(result), key]
                )

    def separate_unnamed_runs(self) -> None:
        """Give each run with no assignment its own copy of the entries that such runs shared.

        The rows are numbered again in their old order, since a later one outranks an earlier.
        """
        unnamed = {key: run["targets"] for key, run in self._last.items() if not run["assignment"]}
        # The new id of each row, or of its last copy.
        ids: dict[tuple[str, int], int | None] = {}
        for table in {*_DECISIONS, "marking"}.intersection(self._tables):
            copies: dict[tuple[str, int], int | None] = {}
            rows = self._rows(table)
            self._db.execute(f"DELETE FROM {table}")
            for id, added, name, data in rows:
                made_for = data.get("targets", ())
                keys = [key for key, targets in unnamed.items() if _overlap(made_for, targets)]
                for key in [name] if name else keys or [" ".join(["", *made_for])]:
                    copy = deepcopy(data)
                    for undo in (edit for edit in copy.get("edits", ()) if "row" in edit):
                        undo["row"] = copies.get((key, undo["row"])) or ids[table, undo["row"]]
                    query = f"INSERT INTO {table} VALUES (NULL, ?, ?, ?)"
                    new = self._db.execute(query, [added, key, _json(copy)]).lastrowid
                    copies[key, id] = ids[table, id] = new

        def renumbered(key: str, rename: Data) -> Data:
            last_rows = rename["last_rows"].items()
            return rename | {"last_rows": {t: ids.get((t, last), last) for t, last in last_rows}}

        self.change("renames", renumbered)


def _json(data: Data) -> str:
    return json.dumps(data, separators=(",", ":"))


def _modules(targets: list[str]) -> set[str]:
    return {target.partition(".")[0] for target in targets}


def _overlap(one: list[str], other: list[str]) -> bool:
    return not one or bool({*one} & {*other, *_modules(other)} or _modules(one) & {*other})
