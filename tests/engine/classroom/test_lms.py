"""What each LMS gives, and what it takes back."""

import ast
import io
import json
import re

import pytest

from tests.engine.classroom.classes import (
    LEAKY,
    NOTHING,
    RIGHT,
    edit,
    marks,
    rows,
    scores,
    table,
    unzipped,
    write,
    zipped,
)

ON_TIME, LATE = "Friday, 23 October 2026, 9:00 AM", "Sunday, 25 October 2026, 9:00 AM"
CANVAS = """Student,ID,Section,Quiz (5),Week 1 (77)
    Points Possible,,,5.00,30.00
"One, Student",101,A,,
"Two, Student",102,A,,
"Three, Student",103,A,,
"""
ROSTER = "id,name,email\n" + "".join(
    f"s_{n},Student {name},s{n}@example.edu\n" for n, name in enumerate(["Nil", "One", "Two"])
)


def worksheet(*students):
    """Moodle's, with participants from 7 up. Each student is the cells that are not the usual."""
    table = [
        {
            "Identifier": f"Participant {7 + n}",
            "Full name": f"Student {'ABC'[n]}",
            "Email address": "abc"[n],
            "Status": "Submitted for grading",
            "Grade": "",
            "Maximum grade": "60.00",
            "Last modified (submission)": ON_TIME,
            "Last modified (grade)": "-",
            "Feedback comments": "",
        }
        | cells
        for n, cells in enumerate(students)
    ]
    lines = [table[0].keys(), *(row.values() for row in table)]
    return "".join(",".join(f'"{cell}"' for cell in line) + "\n" for line in lines)


def folders(*answers):
    return {
        f"Student {'ABC'[n]}_{7 + n}_assignsubmission_file/stats.py": answer
        for n, answer in enumerate(answers)
    }


def uploaded(out, column="Grade"):
    return [row[column] for row in table(out / "moodle.csv")]


def test_moodle_s_extensions_and_due_dates_count(grade_class, out):
    late = {"Last modified (submission)": LATE, "Due date": "Friday, 23 October 2026, 5:00 PM"}
    granted = "Submitted - Extension granted until: Monday, 26 October 2026, 8:00 AM - Graded"
    students = late | {"Status": granted}, late | {"Due date": LATE}, late
    grade_class(folders(RIGHT, RIGHT, RIGHT), worksheet(*students))
    assert uploaded(out) == ["60", "60", "48"]


def test_a_draft_is_listed_and_a_grade_entered_by_hand_stays(grade_class, do, out):
    sheet = worksheet({"Status": "Draft (not submitted)"}, {"Grade": "41.00"})
    said = grade_class(folders(RIGHT, NOTHING), sheet)
    assert "a (graded): Moodle has it as a draft" in said
    assert "b (graded): Moodle has a grade of 41.00 that was entered by hand" in said
    assert uploaded(out) == ["60", "41.00"]
    assert "another grade in the LMS: b" in do("totals")
    do("override", "b", "1.5", "--reason=settled")
    assert uploaded(out) == ["60", "30"]

    # Our own grade comes back in the next worksheet, and may be replaced. A newer one may not.
    said = grade_class(folders(NOTHING, NOTHING), worksheet({"Grade": "60.00"}, {"Grade": "55"}))
    assert uploaded(out) == ["20", "55"]


def test_our_comment_is_replaced_unless_a_person_edited_it(grade_class, out):
    grade_class(folders(NOTHING, NOTHING), worksheet({}, {}))
    ours = uploaded(out, "Feedback comments")[0]
    edited = f"{ours}<br>Come and see me."
    sheet = worksheet({"Feedback comments": f"<p>{ours}</p>"}, {"Feedback comments": edited})
    assert "b (graded): Its comment in Moodle was edited" in grade_class(
        folders(RIGHT, RIGHT), sheet
    )
    assert uploaded(out, "Feedback comments") == ["Autograder: 3 of 3.", edited]


def test_a_second_upload_needs_a_new_worksheet(grade_class):
    assert "new worksheet" not in grade_class(folders(NOTHING), worksheet({}))
    assert "download a new worksheet" in grade_class(folders(RIGHT), worksheet({}))
    fresh = worksheet({"Grade": "20.00", "Last modified (grade)": LATE})
    assert "new worksheet" not in grade_class(folders(RIGHT), fresh)


def test_moodle_s_decimals_and_comments_come_back_as_they_were(grade_class, out):
    comment = "- see why n &gt;= 2; -1 is wrong"
    grade_class(
        folders(RIGHT), worksheet({"Maximum grade": "20.000", "Feedback comments": comment})
    )
    assert (uploaded(out), uploaded(out, "Feedback comments")) == (["20"], [comment])


@pytest.mark.parametrize(
    "sheet",
    [
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),"
        "Zuletzt geändert (Bewertung)\nTeilnehmer/in7,Student A,,,60,-,-\n",
        "Identifiant,Nom complet,Statut,Note\nParticipant 7,Student A,,\n",
    ],
)
def test_a_worksheet_in_another_language_is_refused(grade_class, sheet):
    assert "Choose English" in grade_class(folders(RIGHT), sheet, refused=True)


def test_a_moodle_group_s_number_is_no_participant_s(grade_class, do, out):
    sheet = worksheet({"Group": "Red"}, {"Group": "Team_B"}, {"Group": "Team_B"})
    files = {"Team B_7_assignsubmission_file/stats.py": RIGHT}
    grade_class(files | {"Gone_8_assignsubmission_file/stats.py": NOTHING}, sheet)
    assert scores(out) == {"a": "", "b": "3", "c": "3", "Gone_8": "1"}
    do("adjust", "c", "-1", "--reason=a private matter")
    assert uploaded(out) == ["", "60", "40"]
    # Moodle reads this number as the group's too, and gives the page to every member.
    ((name, page),) = unzipped(out / "moodle-feedback.zip").items()
    assert name == "Team B_7_assignsubmission_file/feedback.html"
    assert b"Team_B" in page and not re.search(rb"Student [ABC]|Adjusted|2 / 3", page)

    assert "give its grading worksheet" in grade_class(files, None, "--roster=none")
    assert list(unzipped(out / "moodle-feedback.zip")) == [name]


def test_an_older_moodle_gives_each_member_a_copy(grade_class, out):
    sheet = worksheet({"Group": "Red"}, {"Group": "Red"}, {"Group": "Blue"})
    files = {f"Red-{name}": text for name, text in folders(RIGHT, RIGHT).items()}
    grade_class(files, sheet, "--groups")
    assert scores(out) == {"a": "3", "b": "3", "c": ""}
    assert [name.split("_")[1] for name in unzipped(out / "moodle-feedback.zip")] == ["7", "8"]


def test_canvas_s_late_flag_costs_a_day_until_a_time_is_given(grade_class, do, out):
    files = {"onestudent_LATE_101_1_stats.py": RIGHT, "twostudent_LATE_102_2_stats.py": RIGHT}
    files["threestudent_103_3_stats.py"] = RIGHT
    said = grade_class(files, CANVAS)
    assert scores(out) == {"101": "2.7", "102": "2.7", "103": "3"}
    assert "2 late" in said and not rows(out)["103"]["notes"]

    do("time", "101", "2026-10-26 09:00")
    typed = CANVAS.replace("(77)", "(77),submitted").replace("102,A,,", "102,A,,,2026-10-25 09:00")
    for roster in (typed, CANVAS):  # the second is a fresh export
        grade_class(files, roster)
        assert scores(out) == {"101": "2.1", "102": "2.4", "103": "3"}
    do("time", "102", "2026-10-23 09:00")
    grade_class(files, typed)
    assert scores(out)["102"] == "3"


@pytest.mark.parametrize("group", ["4 Squares", "Lab_2", "7"])
def test_a_canvas_group_gets_one_mark_and_one_shared_page(grade_class, do, out, settings, group):
    name = f"{group.lower().replace(' ', '')}_102_55_stats.py"
    assert "seems to be a group's" in grade_class({name: NOTHING}, CANVAS)
    assert scores(out) == {"101": "", "102": "1", "103": ""}

    members = f"name,canvas_user_id,group_name\nA,101,{group}\nB,102,{group}\nC,103,\n"
    write(settings.parent, {"teams.csv": members})
    settings.write_text(settings.read_text() + 'groups = "teams.csv"\n')
    grade_class({name: NOTHING}, CANVAS)
    do("override", "101", "2.71", "--reason=x")
    assert scores(out) == {"101": "2.71", "102": "1", "103": ""}
    ((back, text),) = unzipped(out / "canvas-feedback.zip").items()
    # Canvas takes the first two numbers for the user and the file.
    assert [piece for piece in back.split("_") if piece.isdigit()] == ["102", "55"]
    assert b"mean: 0 / 2" in text
    assert not re.search(rb"2\.71|10[12]|Student", text)


def test_the_canvas_column_is_never_a_silent_guess(grade_class, do, out, settings):
    files = {"onestudent_101_1_stats.py": RIGHT}
    edit(settings, "Week 1", "First week")
    said = grade_class(files, CANVAS)
    assert "no column 'First week', so canvas.csv adds one" in said and "Quiz (5), Week 1" in said
    settings.write_text(settings.read_text() + 'canvas_column = "quiz"\n')
    do("excuse", "102", "--reason=x")
    assert [row["Quiz (5)"] for row in table(out / "canvas.csv")] == ["5", "5", "EX"]
    assert "several columns" in grade_class(files, CANVAS.replace("Week 1", "Quiz"))
    assert not (out / "canvas.csv").exists()


@pytest.mark.parametrize("grade", ["12.00", "B+"])
def test_a_grade_entered_in_canvas_stays(grade_class, out, grade):
    said = grade_class({"a_101_1_stats.py": RIGHT}, CANVAS.replace("101,A,,", f"101,A,,{grade}"))
    assert f"Canvas has a grade of {grade}" in said and len(table(out / "canvas.csv")) == 1


@pytest.mark.parametrize(
    ("first", "second", "extra"),
    [
        (
            "Week_1_s_1_attempt_2026-10-22-09-00-00_stats.py",
            "Week_1_s_1_attempt_2026-10-24-09-00-00_stats.py",
            "Week_1_s_1_attempt_2026-10-24-09-00-00.txt",
        ),
        (
            "55-9 - Student One - Oct 9, 2026 1130 PM - stats.py",
            "55-9 - Student One - Oct 24, 2026 900 AM - stats.py",
            "index.html",
        ),
        (
            "55-9 - One Student - 9 October 2026 1130/stats (1).py",
            "55-9 - One Student - 24 October 2026 0900/stats.py",
            "index.html",
        ),
    ],
)
def test_blackboard_and_brightspace_give_the_last_attempt(grade_class, out, first, second, extra):
    grade_class({first: RIGHT, second: NOTHING, extra: "About the attempt"}, ROSTER)
    assert scores(out) == {"s_0": "", "s_1": "0.9", "s_2": ""}
    assert not rows(out)["s_1"]["notes"]


def test_gradescope_s_export_gives_groups_and_times(do, out, tmp_path):
    metadata = """---
submission_5:
  :submitters:
  - {":name": Student One, ":sid": , ":email": S1@example.edu}
  - {":name": Student Two, ":sid": s_2, ":email": }
  :created_at: 2026-10-24 01:00:00.123456000 -07:00
submission_6:
  :submitters:
  - {":name": A Stranger, ":sid": 007}
  :created_at: 2026-10-22 01:00:00.000000000 Z
"""
    files = {"submission_5/stats.py": RIGHT, "submission_6/stats.py": NOTHING}
    files["submission_metadata.yml"] = metadata
    export = zipped(tmp_path / "e.zip", {f"assignment_1_export/{n}": t for n, t in files.items()})
    do("grade", export, "--roster", write(tmp_path, {"r.csv": ROSTER}) / "r.csv")
    assert scores(out) == {"s_0": "", "s_1": "2.7", "s_2": "2.7", "007": "1"}
    assert (marks(out)["007"][0], rows(out)["007"]["days_late"]) == ("unmatched", "0")
    files["submission_metadata.yml"] = "submission_5: ["
    assert "Export it again" in do("grade", zipped(tmp_path / "bad.zip", files), refused=True)


def test_a_name_that_holds_one_student_s_is_matched(grade_class, out):
    files = {"hw-3-s_0/stats.py": RIGHT, "stats (2) - Student One.py": NOTHING}
    files |= {"s2@example.edu_9_stats.py": RIGHT, "s2@example.edu_10_stats.py": NOTHING}
    grade_class(files | {"s_0 and s_1/stats.py": RIGHT}, ROSTER)
    assert [marks(out)[f"s_{n}"] for n in range(3)] == [("graded", score) for score in "311"]
    assert marks(out)["s_0 and s_1"][0] == "unmatched"


def test_brightspace_s_roster_and_a_zip_that_does_not_declare_its_names(do, out, tmp_path):
    roster = "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
    write(tmp_path, {"r.csv": roster + "#007,#s1,One,Student,#\n#008,#s2,Twø,Student,#\n"})
    path = zipped(tmp_path / "c.zip", {"s1/stats.py": RIGHT, "Student Tw@@/stats.py": NOTHING})
    path.write_bytes(path.read_bytes().replace(b"Tw@@", "Twø".encode()))
    do("grade", path, "--roster", tmp_path / "r.csv")
    assert scores(out) == {"007": "3", "008": "1"}


def test_feedback_zips_hold_nothing_hidden_and_nobody_else(grade_class, do, out, course, tmp_path):
    cell = {"cell_type": "code", "metadata": {}, "source": LEAKY + "    # own-102", "outputs": []}
    files = {
        "onestudent_101_1_stats.py": LEAKY.replace("x\n    return", "x  # own-101\n    return"),
        "twostudent_102_2_stats.ipynb": json.dumps({"nbformat": 4, "cells": [cell]}),
        "threestudent_103_3_work.zip": zipped(tmp_path / "w.zip", {"stats.py": LEAKY}).read_bytes(),
    }
    grade_class(files | {"stranger_999_4_stats.py": LEAKY}, CANVAS)
    do("override", "101", "1", "--reason=a private matter")
    assert "7654321" in (out / "students/101.html").read_text()
    found = unzipped(out / "canvas-feedback.zip")
    assert list(found) == list(files)
    # Canvas shows each under the name of the file handed in.
    script, notebook, archive = found.values()
    assert ast.parse(script).body == [] and b"own-101" in script
    texts = [script.decode(), json.loads(notebook)["cells"][0]["source"]]
    texts.append(unzipped(io.BytesIO(archive))["feedback.html"].decode())

    sheet = worksheet({"Full name": "One, Student"}, {"Full name": "Two, Student"})
    grade_class({f"Student_{n}_assignsubmission_file_/stats.py": LEAKY for n in (7, 8)}, sheet)
    pages = unzipped(out / "moodle-feedback.zip")
    assert next(iter(pages)) == "One, Student_7_assignsubmission_file_/feedback.html"
    texts += [page.decode() for page in pages.values()]

    solution = {line.strip() for line in course.solution("stats").read_text().split("\n")}
    secrets = {"7654321", "a private matter", "stranger"}
    secrets |= {line for line in solution if line.startswith("return") and line not in LEAKY}
    assert len(secrets) > 3
    for text, name in zip(texts, ["One", "Two", "Three", "One", "Two"], strict=True):
        assert "Large values" in text
        assert set(re.findall(r"(\w+), Student", text)) == {name}
        assert not [secret for secret in secrets if secret in text]


@pytest.mark.parametrize(
    ("files", "roster", "id"),
    [
        ({"a_101_1_stats.py": RIGHT}, CANVAS.replace("102,A,,", "102,A,,27"), "102"),
        (folders(RIGHT), worksheet({}, {"Grade": "27"}), "b"),
    ],
    ids=["Canvas", "Moodle"],
)
def test_a_grade_entered_for_missing_work_is_not_a_zero(grade_class, do, out, files, roster, id):
    assert "has a grade of 27" in grade_class(files, roster)
    assert f"{id}: week (graded in the LMS)" in do("totals")
    assert f"{id} (graded in the LMS)" in do("finalise", refused=True)
    do("override", id, "2.7", "--reason=x")
    assert {row["id"]: row["total"] for row in table(out / "totals.csv")}[id] == "90"


def test_canvas_s_ex_is_kept_until_a_later_entry_ends_it(grade_class, do, out):
    def upload():
        return [row["Week 1 (77)"] for row in table(out / "canvas.csv")[1:]]

    files = {f"a_{id}_1_stats.py": RIGHT for id in (101, 102, 103)}
    export = CANVAS.replace("A,,", "A,,EX")
    assert "101, 102, 103 (excused): Canvas gave it EX" in grade_class(files, export)
    assert "has a grade of 9" in grade_class(files, CANVAS.replace("103,A,,", "103,A,,9"))
    assert upload() == ["EX", "EX"]
    do("excuse", "101", "--undo", "--reason=x")
    do("override", "102", "2", "--reason=x")
    assert "no longer excused" in grade_class(files, export)
    assert upload() == ["30", "20", "EX"]
    do("totals")
    assert [row["week"] for row in table(out / "totals.csv")] == ["100", "66.67", "excused"]


def test_an_extension_from_moodle_is_changed_in_moodle(grade_class, do):
    grade_class(folders(RIGHT), worksheet({"Due date": LATE}))
    assert "deadline in Moodle counts" in do("extend", "a", "none", "--reason=x")


def test_missing_work_in_a_final_assignment_is_0_everywhere(grade_class, do, out):
    grade_class({"onestudent_101_1_stats.py": RIGHT}, CANVAS)
    do("excuse", "103", "--reason=x")
    assert "mean 3," in do("finalise")
    do("totals")
    assert [row["Week 1 (77)"] for row in table(out / "canvas.csv")[1:]] == ["30", "0", "EX"]
    assert marks(out)["102"] == ("missing", "0")
    assert [(row["week"], row["missing"]) for row in table(out / "totals.csv")][1] == ("0", "week")
    page = (out / "feedback/102.html").read_text()
    assert "0 / 3" in page and "Nothing was handed in" in page and "No mark yet" not in page


def test_canvas_never_gets_unequal_marks_for_a_group_that_it_grades_as_one(
    grade_class, do, out, settings
):
    def upload():
        return {row["ID"]: row["Week 1 (77)"] for row in table(out / "canvas.csv")[1:]}

    write(settings.parent, {"teams.csv": "canvas_user_id,group_name\n101,Red\n102,Red\n103,Red\n"})
    settings.write_text(settings.read_text() + 'groups = "teams.csv"\n')
    grade_class({"red_101_5_stats.py": RIGHT}, CANVAS)
    do("excuse", "103", "--reason=x")  # which Canvas never spreads
    assert upload() == {"101": "30", "102": "30", "103": "EX"}
    assert "Assign grades to each student individually" in do("adjust", "102", "-1", "--reason=x")
    assert upload() == {"103": "EX"}
    do("finalise")
    settings.write_text(settings.read_text() + "canvas_individual_grades = true\n")
    assert "individually" not in do("report")
    assert upload() == {"101": "30", "102": "20", "103": "EX"}


def test_feedback_on_a_file_that_canvas_shares_shows_no_member_s_mark(grade_class, do, out):
    files = {f"{name}student_{n}_55_stats.py": NOTHING for name, n in (("one", 101), ("two", 102))}
    grade_class(files | {"threestudent_103_56_stats.py": NOTHING}, CANVAS)
    do("adjust", "101", "0.71", "--reason=x")
    *shared, own = unzipped(out / "canvas-feedback.zip").values()
    assert b"Mark: 1 / 3" in own and len(shared) == 2
    assert not any(re.search(rb"Mark:|\.71|Student", text) for text in shared)
    do("excuse", "102", "--reason=x")  # who gets no file, but still sees the other's
    shared, own = unzipped(out / "canvas-feedback.zip").values()
    assert not re.search(rb"Mark:|\.71|Student", shared)


def test_a_group_s_page_has_its_comments_and_no_member_s_override(grade_class, do, out, course):
    with (course.root / "course/stats.toml").open("a") as module:
        module.write('\n[questions.why]\npoints = 2\nprompt = "Why?"\n')
    roster = "name,id,group\nA,101,pair\nB,102,pair\n"
    grade_class({"pair_102_55_stats.py": NOTHING}, roster, "--groups")
    write(course.root, {"m.csv": "id,question,score,comment\n101,why,,Say what n is\n"})
    do("review", "--import", course.root / "m.csv")
    do("override", "101", "1.71", "--exercise=why", "--reason=x")
    assert marks(out) == {"101": ("graded", "2.71"), "102": ("unmarked", "")}
    (text,) = unzipped(out / "canvas-feedback.zip").values()
    assert b"Say what n is" in text and b".71" not in text


def test_feedback_is_not_named_as_a_link_would_be(grade_class, out):
    grade_class({"onestudent_101_5_linkage.py": NOTHING}, CANVAS)
    assert list(unzipped(out / "canvas-feedback.zip")) == ["onestudent_101_5_feedback-linkage.py"]


def test_an_upload_comes_with_what_to_check(grade_class, do, out):
    assert "Before you upload" not in grade_class(folders(RIGHT), worksheet({}))
    said = grade_class(folders(RIGHT, RIGHT), worksheet({"Last modified (submission)": LATE}, {}))
    assert "Turn off Grade penalties" in said and "grade of 0" not in said
    assert "type in any that is blank: b." in do("override", "b", "0", "--reason=x")
    assert "Turn off Canvas's late policy" in grade_class(
        {"one_LATE_101_1_stats.py": RIGHT}, CANVAS
    )
    assert "Before you upload" in (out / "index.html").read_text()


def test_a_kept_worksheet_gives_no_time_to_work_that_came_after_it(grade_class, out):
    grade_class(folders(RIGHT, NOTHING), worksheet({}, {}))
    for _ in range(2):
        assert "b (graded): Its time is unknown" in grade_class(folders(RIGHT, RIGHT))
        assert [bool(row["submitted"]) for row in rows(out).values()] == [True, False]
    assert [row["Grade"] for row in table(out / "moodle.csv")] == ["60", "60"]
