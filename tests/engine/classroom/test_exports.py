import csv
import json
import sys

import pytest

from autograder.classroom.lms.formats import canvas_number, moodle_number
from tests.engine.classroom.classes import RIGHT, WRONG, marks, rows, table, write, zipped
from tests.engine.warm import processes

CANVAS = """Student;ID;SIS User ID;SIS Login ID;Section;Quiz (6);Week 1 (77);Current Score
;;;;;;Manual Posting;
    Points Possible;;;;;5,00;30,00;(read only)
Muñoz, One;101;00123;s1;A;4,00;;80,00
Two, Student;102;00124;s2;A;;;
Three, Student;103;00125;s3;B;;12,00;
Four, Student;104;00126;s4;B;;EX;
Student, Test;999;;x;A;;;
"""
MOODLE = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 7,Zoë One,a@example.edu,Submitted,,100.00,"Saturday, 24 October 2026, 9:05 AM",-,Good
Participant 8,Student Two,b@example.edu,Submitted,,100.00,"Friday, 23 October 2026, 4:30 PM",-,
Participant 9,Student Three,c@example.edu,No submission,,100.00,-,-,
"""


def test_from_canvas_s_download_to_its_import(run, out, tmp_path):
    files = {"muñozone_LATE_101_5_stats.py": RIGHT, "twostudent_102_6_stats.py": WRONG}
    files |= {"fourstudent_104_7_stats.py": RIGHT, "stranger_555_8_stats.py": RIGHT}
    download = zipped(tmp_path / "submissions.zip", files)
    write(tmp_path, {"export.csv": CANVAS.encode("cp1252")})
    said = run("grade", download, "--roster", tmp_path / "export.csv")
    assert "101 (graded): Canvas marks it late, so it counts as 1 day late" in said
    assert "time is unknown" not in said
    assert (out / "canvas.csv").read_text("utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77)",
        "    Points Possible,,,,,30",
        '"Muñoz, One",101,00123,s1,A,27',
        '"Two, Student",102,00124,s2,A,10',
        '"Four, Student",104,00126,s4,B,EX',
    ]
    run("grade", download, "--roster=none")
    assert table(out / "canvas.csv")[-1] == {
        "Student": "twostudent",
        "ID": "102",
        "Section": "",
        "Week 1": "1",
    }


def test_from_moodle_s_download_to_its_worksheet(run, out, tmp_path):
    files = {"Zoë One_7_assignsubmission_file_/stats.py": RIGHT}
    files["Student Two_8_assignsubmission_file/stats.py"] = WRONG
    sheet = write(tmp_path, {"sheet.csv": MOODLE.encode("utf-8-sig")}) / "sheet.csv"
    run("grade", zipped(tmp_path / "download.zip", files), "--roster", sheet)
    filled = table(out / "moodle.csv")
    assert [row.pop("Grade") for row in filled] == ["90", "33.33", ""]
    comments = [row.pop("Feedback comments") for row in filled]
    assert comments[::2] == ["Good", ""]
    assert "middle of the range" in comments[1]
    for after, before in zip(filled, table(sheet), strict=True):
        del before["Grade"], before["Feedback comments"]
        assert list(after.values()) == list(before.values())


def test_part_of_an_assignment_is_not_uploaded_as_the_whole(run, out, tmp_path):
    folder = write(tmp_path / "class", {"one_101_5_stats.py": WRONG})
    run("grade", folder)
    upload = table(out / "canvas.csv")
    assert "no upload" in run("grade", folder, "--only=deviations")
    assert len(list(out.glob("assignments/*/canvas.csv"))) == 1
    assert "moved:\n  none" in run("report")
    assert table(out / "canvas.csv") == upload


def test_an_lms_s_numbers():
    texts = ["100", "12.5", "100,00", "1,000.00", "1.000,00", "(read only)", ""]
    for read in (canvas_number, moodle_number):
        assert list(map(read, texts)) == [100, 12.5, 100, 1000, 1000, None, None]
    assert list(map(moodle_number, ["100.000", "20,00000", "1,000"])) == [100, 20, None]


def test_a_formula_stays_text(run, out, tmp_path):
    names = ["=1+1", "+1", "-1+1", "@SUM(A1)", "a;=1+1"]
    roster = "Student,ID,Section\n" + "".join(f"{name},{n},=A\n" for n, name in enumerate(names))
    folder = write(tmp_path / "class", {"0/stats.py": RIGHT, "=2+2/stats.py": RIGHT})
    run("grade", folder, "--roster", write(tmp_path, {"r.csv": roster}) / "r.csv")
    assert rows(out)["0"]["name"] == "'=1+1"
    for file in ("grades.csv", "canvas.csv"):
        for delimiter in ",;":
            lines = csv.reader((out / file).read_text().splitlines(), delimiter=delimiter)
            assert not any(cell.startswith(tuple("=+-@")) for line in lines for cell in line)


def test_from_nbgrader_s_submitted_folder_to_its_export(run, out, course, tmp_path):
    api = pytest.importorskip("nbgrader.api")
    assert course.exercises["tools.Tally.add"].cell == "check_Tally_add"
    cell = {"cell_type": "code", "metadata": {}, "source": WRONG, "outputs": []}
    files = {
        "a/stats/stats.py": RIGHT,
        "a/stats/timestamp.txt": "2026-10-23 16:01:01.000000 UTC",
        "b/stats/stats.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}),
        "b/stats/timestamp.txt": "2026-10-23 15:59:00.000000 UTC",
        # Late, but for another assignment.
        "b/tools/tools.py": "",
        "b/tools/timestamp.txt": "2026-11-30 12:00:00.000000 UTC",
        "c/stats/stats.py": WRONG,
    }
    submitted = write(tmp_path / "submitted", files)
    database = tmp_path / "gradebook.db"
    run("grade", submitted, "--assignment=", "--only=mean", "--nbgrader", database)
    with api.Gradebook(f"sqlite:///{database}") as book:
        book.find_grade("check_mean", "stats", "stats", "b").manual_score = 0.5
        book.db.commit()
    run("grade", submitted)
    run("override", "c", "1.5", "--reason=x")
    assert "Warning" not in run("grade", submitted, "--nbgrader", database)
    assert marks(out) == {"a": ("graded", "2.7"), "b": ("graded", "1"), "c": ("graded", "1.5")}
    before = database.read_bytes()
    assert "this is a trial" in run("grade", submitted, "--only=mean", "--nbgrader", database)
    assert database.read_bytes() == before

    export = [sys.executable, "-m", "nbgrader", "export"]
    processes.run(export, cwd=tmp_path, check=True)
    exported = {row["student_id"]: row for row in table(tmp_path / "grades.csv")}
    scores = {id: float(row["score"]) for id, row in exported.items()}
    assert scores == pytest.approx({"a": 2.7, "b": 1.5, "c": 1.5})
    assert exported["a"]["timestamp"] == "2026-10-23 16:01:01"


def test_a_withdrawn_mark_leaves_nbgrader_too(run, tmp_path):
    api = pytest.importorskip("nbgrader.api")
    database = tmp_path / "gradebook.db"
    run("grade", write(tmp_path / "class", {"a/stats.py": RIGHT, "b/x.pdf": ""}))
    for value, expected in (("3", 3), ("none", 0)):
        run("override", "b", value, "--reason=x", "--nbgrader", database)
        with api.Gradebook(f"sqlite:///{database}") as book:
            assert [book.find_submission("stats", id).score for id in "ab"] == [3, expected]
    assert "is not" in run("report", "--nbgrader", tmp_path / "class/a/stats.py", status=2)
