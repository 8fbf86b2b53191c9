import os
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from autograder.classroom.hand_ins.times import read_time
from autograder.course import Course
from autograder.course.assignments import Assignment, LatePolicy
from autograder.errors import InputError
from tests.engine.classroom.classes import RIGHT, WRONG, contents, marks, rows, table, write

LONDON = ZoneInfo("Europe/London")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('deadline = "2026-10-23 17:00"', "no time zone.*Europe/London"),
        ("deadline = 2026-10-23T17:00:00", "no time zone.*Europe/London"),
        ('deadline = 2026-10-23\ntime_zone = "UTC"', "not a date with a time"),
        ('deadline = "2026-10-23 17:00"\ntime_zone = "Europe"', "no time zone 'Europe'"),
        ("late = { percent_per_day = 5 }", "needs a deadline"),
        ('dead_line = "2026-10-23 17:00Z"', "dead_line"),
    ],
)
def test_an_unclear_deadline_is_refused(tmp_path, settings, cause):
    write(tmp_path, {"pyproject.toml": f"[tool.autograder.assignments.week]\n{settings}"})
    with pytest.raises(InputError, match=cause):
        Course.find(tmp_path)


@pytest.mark.parametrize(
    ("deadline", "submitted", "days"),
    [
        # London's clocks go back on 25 October 2026, and forward on 29 March.
        ("2026-10-24 17:00", "2026-10-24T16:00:59.9Z", 0),
        ("2026-10-24 17:00", "2026-10-24T16:01:00Z", 1),
        ("2026-10-24 17:00:00", "2026-10-24T16:00:00.4Z", 0),
        ("2026-10-24 17:00:00", "2026-10-24T16:00:01Z", 1),
        ("2026-10-24 17:00", "2026-10-25T17:00:59Z", 1),
        ("2026-10-24 17:00", "2026-10-25T17:01:00Z", 2),
        ("2026-10-26 17:00", "2026-10-26T16:30:00Z", 0),
        ("2026-03-28 17:00", "2026-03-29T16:30:00Z", 2),
        ("2026-10-25 01:30", "2026-10-25T01:15:00Z", 0),
        ("2026-10-25 01:30", "2026-10-25T01:31:00Z", 1),
    ],
)
def test_days_follow_the_clock_across_a_daylight_saving_change(deadline, submitted, days):
    assignment = Assignment(deadline=deadline, time_zone="Europe/London")
    assert assignment.days_late(datetime.fromisoformat(submitted), assignment.due) == days


def test_the_late_policy():
    policy = LatePolicy(percent_per_day=20, grace_minutes=5, zero_after_days=3)
    assert [policy.share_lost(days) for days in range(5)] == [0, 0.2, 0.4, 0.6, 1]
    assert LatePolicy(percent_per_day=60).share_lost(2) == 1
    assignment = Assignment(deadline="2026-10-23T17:00Z", late=policy)
    times = [datetime.fromisoformat(f"2026-10-23T17:0{minute}Z") for minute in (5, 6)]
    assert [assignment.days_late(time, assignment.due) for time in times] == [0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-23T15:30:00Z",
        "2026-10-23T11:30:00-04:00",
        "2026-10-23 15:30:00.000000 UTC",
        "2026-10-23 17:30 GMT+2",
        "2026-10-23 16:30",
        "2026/10/23 16:30 BST",
        "Friday, 23 October 2026, 4:30 PM",
        "23.10.2026 16:30",
        "10/23/2026 4:30 pm",
    ],
)
def test_times_as_they_are_written(text):
    assert read_time(text, LONDON).isoformat() == "2026-10-23T16:30:00+01:00"


@pytest.mark.parametrize(
    "text", ["03/10/2026 16:30", "2026-10-23", "23 October 16:30", "2026-10-23 16:30 CST", "soon"]
)
def test_a_time_is_never_guessed(text):
    with pytest.raises(ValueError, match=text):
        read_time(text, LONDON)


def test_times_come_from_records_and_never_from_file_dates(run, out, tmp_path):
    late = "2026-10-24T10:00:00Z"
    files = {f"{id}/stats.py": RIGHT for id in "abcd"}
    folder = write(tmp_path / "class", files | {"a/timestamp.txt": late, "b/timestamp.txt": late})
    os.utime(folder / "c/stats.py", (2e9, 2e9))
    write(tmp_path, {"r.csv": "id,submitted\na,\nb,2026-10-23 16:59\nc,\nd,01/11/2026 10:00\n"})
    said = run("grade", folder, "--roster", tmp_path / "r.csv")
    assert [row["score"] for row in rows(out).values()] == ["2.7", "3", "3", "3"]
    assert "c (graded): Its time is unknown. No penalty" in said
    assert "'01/11/2026 10:00' could mean more than one date" in said


def test_penalties_follow_at_once_and_overrides_survive(run, out, course, tmp_path):
    files = {"a/stats.py": RIGHT, "b/stats.py": WRONG, "c/stats.py": RIGHT}
    files |= {f"{id}/timestamp.txt": "2026-10-25T12:00:00Z" for id in "abc"}
    folder = write(tmp_path / "class", files)
    run("grade", folder)
    assert [row["score"] for row in rows(out).values()] == ["2.4", "0.8", "2.4"]
    results = contents(out)["results"]

    assert "b: 0.8 -> 2 (stats.mean set to 1.5)" in run(
        "override", "b", "1.5", "--exercise=mean", "--reason=near"
    )
    assert "c: 2.4 -> 2.9 (mark set to 2.9)" in run(
        "override", "c", "2.9", "--reason=a private matter"
    )
    assert "a: 2.4 -> 3 (was 2 days late, 20% off, and is now on time)" in run(
        "extend", "a", "2026-10-26 17:00", "--reason=ill"
    )
    assert "a private matter" in (out / "students/c.html").read_text()
    assert "a private matter" not in (out / "feedback/c.html").read_text()

    settings = course.root / "pyproject.toml"
    settings.write_text(settings.read_text().replace("2026-10-23", "2026-10-24"))
    assert (
        "moved:\n  b: 2 -> 2.25 (was 2 days late, 20% off, and is now 1 day late, 10% off)\n\n"
        in run("report")
    )
    assert "a: 3 -> 2.7 (was on time" in run("extend", "a", "none", "--reason=a slip")
    assert "tested in this run: 0" in run("grade", folder)
    assert contents(out)["results"] == results

    with course.suite("stats", hidden=True).open("a") as suite:
        suite.write('\n    def test_tuples(self):\n        """Tuples"""\n')
        suite.write('        agree("deviations", (1.0, 2.0))\n')
    (folder / "a/stats.py").write_text(RIGHT.replace("np.asarray(x)", "np.array(x.copy())"))
    said = run("grade", folder)
    assert "tested in this run: 3" in said
    assert "moved:\n  a: 2.7 -> 2." in said
    assert [marks(out)[id][1] for id in "bc"] == ["2.25", "2.9"]
    assert set(results) < set(contents(out)["results"])
    assert "c: 2.9 -> 2.7 (no longer mark set to 2.9)" in run(
        "override", "c", "none", "--reason=a slip"
    )


def test_a_bad_decision_is_refused_and_changes_nothing(run, out, tmp_path):
    run("grade", write(tmp_path / "class", {"a/stats.py": RIGHT, "b/x.pdf": ""}))
    before = contents(out)
    for cause, *arguments in [
        ("Nobody has the id", "override", "z", "1"),
        ("from 0 to 3", "override", "a", "3.5"),
        ("from 0 to 2", "override", "a", "nan", "--exercise=mean"),
        ("no graded work", "override", "b", "1", "--exercise=mean"),
        ("not after the deadline", "extend", "a", "2026-10-01 17:00"),
    ]:
        assert cause in run(*arguments, "--reason=x", status=2)
    assert contents(out) == before


def test_a_whole_mark_is_not_carried_to_other_work(run, out, tmp_path):
    folder = write(tmp_path / "class", {"a/stats.py": RIGHT})
    run("grade", folder)
    run("override", "a", "2", "--reason=x")
    assert "is not applied, since it was made for stats" in run("grade", folder, "--only=mean")
    run("grade", folder, "--only=tools")
    assert marks(out) == {"a": ("missing", "")}
    write(folder, {"a/stats.py": WRONG})
    assert "the submission has changed since" in run("grade", folder)
    assert marks(out) == {"a": ("graded", "2")}


def test_a_sign_up_form_s_timestamp_is_not_a_submission_time(run, out, tmp_path):
    files = {"a/stats.py": RIGHT, "a/timestamp.txt": "2026-10-24T10:00:00Z"}
    write(tmp_path, {"r.csv": "Timestamp,id,name\n2026-09-01 10:00,a,One\n"})
    run("grade", write(tmp_path / "class", files), "--roster", tmp_path / "r.csv")
    assert marks(out) == {"a": ("graded", "2.7")}


def test_decisions_follow_a_student_whose_id_changes_or_are_listed(run, out, tmp_path):
    folder = write(tmp_path / "class", {"One_7_assignsubmission_file/stats.py": RIGHT})
    roster = write(tmp_path, {"r.csv": "id,name\n001,One\n"}) / "r.csv"
    run("grade", folder)
    run("override", "7", "2", "--reason=x")
    assert "not applied" not in run("grade", folder, "--roster", roster)
    assert marks(out) == {"001": ("graded", "2")}
    run("override", "001", "none", "--reason=x")
    assert marks(out) == {"001": ("graded", "3")}
    run("extend", "001", "2026-10-26 17:00", "--reason=x")
    note = "001: the extension is not applied, since nobody has that id now."
    assert note in run("grade", folder, "--roster=none")
    assert note in (out / "index.html").read_text()


def test_weeks_chosen_with_only_are_kept_apart(cli, out, tmp_path):
    folder = write(tmp_path / "class", {"one_1_5_stats.py": RIGHT, "one_1_6_tools.py": ""})

    def run(*arguments):
        return cli("class", *arguments, "--out", out).stdout

    run("grade", folder, "--only=stats", "--jobs=1")
    run("override", "1", "2", "--reason=x")
    column = list(table(out / "canvas.csv")[0])[-1]
    said = run("grade", folder, "--only=tools", "--jobs=1")
    assert "moved" not in said and "not applied" not in said
    assert column not in table(out / "canvas.csv")[0]
    run("override", "1", "1", "--reason=x")
    assert "moved:\n  none" in run("grade", folder, "--only=stats", "--jobs=1")
    assert marks(out) == {"1": ("graded", "2")}
