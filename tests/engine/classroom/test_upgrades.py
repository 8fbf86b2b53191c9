"""A gradebook of format 1 or 2 opens whole, and a new engine lowers no mark unasked."""

import gzip
import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path, PurePosixPath

import pytest

from autograder.classroom.grading.graders import Graders
from autograder.classroom.hand_ins.same_work import _holds
from autograder.course import key
from autograder.intake.files import File
from autograder.result import ExerciseResult, Result
from tests.engine.classroom.classes import NOTHING, RIGHT, WEEK, contents, edit, rows, scores, table

OLD = Path(__file__).with_name("format-1")
TWO = Path(__file__).with_name("format-2")
# Opens the gradebook, and is killed just before its nth SQL statement.
KILLED = """
import os, pathlib, signal, sqlite3, sys
from autograder.classroom.gradebook.database import open_gradebook
from autograder.classroom.gradebook.records import Excusal
left, connect = [None] * int(sys.argv[2]), sqlite3.connect
def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(lambda _: left.pop() if left else os.kill(os.getpid(), signal.SIGKILL))
    return db
sqlite3.connect = traced
with open_gradebook(pathlib.Path(sys.argv[1])) as book:
    book.add("week", Excusal(student="108", excused=True, reason="x"))
"""


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(OLD / "book.sqlite", tmp_path / "out/gradebook.sqlite")
    return tmp_path / "out"


def add_a_test_of_tuples(course):
    with course.suite("stats", hidden=True).open("a") as suite:
        suite.write('\n    def test_tuples(self):\n        """Tuples"""\n')
        suite.write('        agree("deviations", (1.0, 2.0))\n')


def test_a_gradebook_of_format_1_opens_whole(do, out):
    before = contents(out)
    said = do("report")
    assert "moved:\n  none" in said and "now has format 3" in said
    for new, old in zip(table(out / "grades.csv"), table(OLD / "grades.csv"), strict=True):
        assert new | {"notes": ""} == old | {"notes": ""}
    assert table(out / "canvas.csv") == table(OLD / "canvas.csv")
    assert all(reason in do("log") for reason in ("Illness", "Right method", "Oral exam"))
    assert "now has format" not in do("report")
    (out / "gradebook.sqlite.format-1").replace(out / "gradebook.sqlite")
    assert contents(out) == before


@pytest.mark.parametrize("step", [29, pytest.param(1, marks=pytest.mark.slow)])
def test_a_conversion_killed_at_any_statement_loses_nothing(do, out, step):
    before = contents(out)
    for statements in count(step=step):
        shutil.copy(OLD / "book.sqlite", out / "gradebook.sqlite")
        done = subprocess.run([sys.executable, "-c", KILLED, out, str(statements)], timeout=60)
        with closing(sqlite3.connect(out / "gradebook.sqlite")) as db:
            (format,) = db.execute("PRAGMA user_version").fetchone()
        assert format == 3 or (format, contents(out)) == (1, before)
        do("report")
        assert scores(out) == scores(OLD)
        if done.returncode != -signal.SIGKILL:
            break
    assert (done.returncode, rows(out)["108"]["status"], format) == (0, "excused", 3)
    assert statements > 10


def test_the_first_regrade_after_an_upgrade_lowers_only_changed_work(grade_class, do, out):
    files = {path.name: path.read_text() for path in (OLD / "class").iterdir()}
    files["onestudent_101_1_stats.py"] = NOTHING
    fresh_export = (OLD / "export.csv").read_text().replace("2026-10-25 12:00", "")
    for _ in range(2):
        said = grade_class(files, fresh_export)
        # Canvas's flag now costs a day.
        assert "102 (graded): The new engine gives the same work 2.7" in said
        assert scores(out) == scores(OLD) | {"101": "1"}
    assert "102: 3 -> 2.7 (was on time, and is now 1 day late" in do("confirm")


def test_old_work_is_known_again_after_a_report(grade_class, do, out, course):
    do("report")
    add_a_test_of_tuples(course)
    edit(course.root / "course/stats.toml", "points = 2", "points = 4")
    files = {path.name: path.read_text() for path in (OLD / "class").iterdir()}
    for _ in range(2):
        said = grade_class(files, (OLD / "export.csv").read_text())
        assert "work changed" not in said and "has changed since" not in said
    files["fivestudent_105_5_stats.py"] += "# changed\n"
    assert "has changed since" in grade_class(files, (OLD / "export.csv").read_text())


def test_old_text_is_compared_with_the_files_as_they_came():
    def holds(name, content, text):
        return _holds([File(PurePosixPath(name), content.encode)], [text, ""])

    spare = RIGHT + "def mean(x):\n    raise NotImplementedError\n"  # which is now left unread
    assert holds("stats.py", spare.replace("\n", "\r\n"), spare)
    assert not holds("stats.py", RIGHT + "x = 1\n", RIGHT)
    cells = [{"cell_type": "code", "source": code} for code in ("!ls\ny = %time f()", RIGHT)]
    assert holds("stats.ipynb", json.dumps({"cells": cells}), "\ny = f()\n" + RIGHT)
    assert not holds("stats.ipynb", json.dumps({"cells": cells}), NOTHING)


def test_a_forced_result_stays_the_one_of_record(grade_class, out, monkeypatch):
    def wrong(self, work):
        for inputs, submission in work:
            scored = [ExerciseResult(e.id, "failed", 0, e.points) for e in self.exercises]
            yield inputs, submission, Result.of(scored, reusable=reusable)

    files = {"a/stats.py": RIGHT, "b/stats.py": RIGHT}
    for reusable in (False, True):
        with monkeypatch.context() as patch:
            patch.setattr(Graders, "grade", wrong)
            grade_class(files, None, "--force", "--roster=none")
        assert scores(out) == {"a": "0", "b": "0"}
        assert f"tested in this run: {0 if reusable else 1}." in grade_class(files)
        assert scores(out)["a"] == ("0" if reusable else "3")
    assert "a: 0 -> 3 (it was tested again: " in grade_class(files, None, "--force")
    assert "tested in this run: 0." in grade_class(files)
    assert scores(out) == {"a": "3", "b": "3"}


def test_a_new_engine_s_lower_mark_waits_to_be_confirmed(grade_class, do, out, course, monkeypatch):
    weak = RIGHT.replace("np.asarray(x)", "np.array(x.copy())")
    files = {"a/stats.py": weak, "b/stats.py": weak, "c/stats.py": weak}
    grade_class(files, None, "--roster=none")
    add_a_test_of_tuples(course)
    edit(course.root / "course/stats.toml", "points = 2", "points = 4")
    monkeypatch.setitem(key.tools(), "autograder", "the next")
    said = grade_class(files | {"c/stats.py": weak + "# changed\n"})
    lower = scores(out)["c"]
    assert float(lower) < 5 and scores(out) == {"a": "5", "b": "5", "c": lower}
    assert f"a, b (graded): The new engine gives the same work {lower}." in said
    assert "a (lower mark to confirm)" in do("finalise", refused=True)

    assert f"a: 5 -> {lower} (a new engine marked it: stats.deviations 1 -> " in do("confirm", "a")
    grade_class(files)
    assert scores(out) == {"a": lower, "b": "5", "c": lower}


@pytest.fixture
def format_2(out, settings, course):
    (out / "gradebook.sqlite").write_bytes(gzip.decompress((TWO / "book.sqlite.gz").read_bytes()))
    edit(settings, WEEK, (TWO / "settings.txt").read_text())
    with (course.root / "course/stats.toml").open("a") as module:
        module.write((TWO / "question.txt").read_text())


def assert_marks_are_as_before(out, name):
    for new, old in zip(
        table(out / f"assignments/{name}/grades.csv"), table(TWO / f"{name}.csv"), strict=True
    ):
        assert new | {"notes": ""} == old | {"notes": ""}
        assert all(entry in new["notes"] for entry in old["notes"].split(". "))


def test_a_gradebook_of_format_2_opens_whole(format_2, do, out):
    said = do("totals")
    assert "first: renamed from draft, as version 0.2.0 guessed" in said
    assert "project: one member hands in for each group, as version 0.2.0 guessed" in said
    assert "which raises: student-01 80 -> 92.36." in said and "Marks that moved" not in said
    totals = [[row["total"] for row in table(folder / "totals.csv")] for folder in (out, TWO)]
    assert totals[0] == ["92.36", *totals[1][1:]]
    for name in ("first", "second", "project"):
        assert_marks_are_as_before(out, name)
        assert "Say what n is" in (out / f"assignments/{name}/feedback/student-02.html").read_text()
    log = do("log", assignment=None)
    reasons = "Only in the trial", "Oral exam", "Illness", "Appeal", "Resit", "Away", "made final"
    assert all(words in log for words in (*reasons, "guessed"))


def test_a_regrade_keeps_what_format_2_guessed_and_collected(format_2, do, out):
    for name, roster in (("first", "roster.csv"), ("project", "groups.csv")):
        said = do("grade", TWO / "class", "--roster", TWO / roster, assignment=name)
        assert_marks_are_as_before(out, name)
        assert ("set the assignment's `groups`" in said.partition("Needs a look")[2]) == (
            name == "project"
        )
    do("grade", TWO / "class", "--only=stats.mean", assignment=None)
    assert scores(out)["student-01"] == "1.5"


def test_a_guessed_rename_can_be_taken_back(format_2, do, out, settings):
    do("rename", "draft", "first", "--undo")
    assert "class rename draft first" in do("totals", refused=True)
    settings.write_text(
        settings.read_text() + '[tool.autograder.assignments.draft]\nmodules = ["stats"]\n'
    )
    do("report", assignment="draft")
    assert scores(out)["student-01"] == "2.9"
    do("grade", TWO / "class", assignment="first")
    assert "Oral exam" not in rows(out)["student-01"]["notes"]


def test_an_older_entry_with_no_assignment_does_not_outrank_a_newer_one(format_2, do, out):
    newer = json.dumps({"student": "student-01", "reason": "Newer", "points": -0.25})
    with closing(sqlite3.connect(out / "gradebook.sqlite")) as db, db:
        db.execute("INSERT INTO adjustments VALUES (NULL, '2027', 'project', ?)", [newer])
    do("rename", "only stats.mean", "project")
    do("report", assignment="project")
    assert "adjustment (-0.25): Newer" in rows(out)["student-01"]["notes"]


def test_a_regrade_has_the_roster_that_format_2_was_given(format_2, do, out):
    for name in ("first", "project"):
        assert "kept copy of the last roster" in do("grade", TWO / "class", assignment=name)
        assert_marks_are_as_before(out, name)


def test_a_regrade_has_the_roster_that_format_1_was_given(do, out):
    assert "kept copy of the last roster" in do("grade", OLD / "class")
    assert scores(out) == scores(OLD)
    assert table(out / "canvas.csv") == table(OLD / "canvas.csv")


def test_a_rebuilt_roster_settles_no_dispute(format_2, do, out):
    disputed = {"id": "student-01", "status": "disputed", "notes": ["It is another account's."]}
    with closing(sqlite3.connect(out / "gradebook.sqlite")) as db, db:
        change = "INSERT INTO runs SELECT NULL, added, assignment, "
        change += "json_set(data, '$.entries[0]', json(?)) FROM runs "
        change += "WHERE assignment = 'project'"
        db.execute(change, [json.dumps(disputed)])
    assert "another account's" in do("grade", TWO / "class", assignment="project")
    assert rows(out)["student-01"]["status"] == "disputed"
    do("match", "student-01", "student-01", assignment="project")
    do("grade", TWO / "class", assignment="project")
    assert rows(out)["student-01"]["status"] != "disputed"
