"""Groups, and what an instructor enters: it is stored, it follows changes, and it can be final."""

import json
import re

import pytest

from tests.engine.classroom.classes import NOTHING, RIGHT, edit, marks, rows, scores, write

EARLY, LATE = "2026-10-20T10:00:00Z", "2026-10-25T10:00:00Z"
GROUPS = "id,name,group\na,,Red\nb,,Red\nc,,Blue\nd,,Blue\ne,,\n"


def test_every_member_gets_the_mark_and_one_can_be_adjusted(grade_class, do, out):
    files = {"red/stats.py": RIGHT, "red/timestamp.txt": LATE, "d/stats.py": NOTHING}
    grade_class(files, GROUPS, "--groups")
    assert scores(out) == {"a": "2.4", "b": "2.4", "c": "1", "d": "1", "e": ""}
    assert "Failed" in (out / "feedback/c.html").read_text()
    do("extend", "a", "2026-10-26 17:00", "--reason=x")
    do("adjust", "b", "-0.5", "--reason=x")
    do("override", "blue", "1", "--exercise=mean", "--reason=x")
    do("time", "c", LATE)
    assert scores(out) == {"a": "3", "b": "1.9", "c": "1.6", "d": "1.6", "e": ""}
    grade_class(files | {"red/stats.py": NOTHING}, GROUPS)
    assert (scores(out)["b"], rows(out)["b"]["group"]) == ("0.3", "Red")


def test_tutorial_groups_share_nothing_and_rival_hand_ins_are_held(grade_class, do, out, settings):
    files = {"a/stats.py": RIGHT, "b/stats.py": NOTHING, "c/stats.py": RIGHT}
    grade_class(files, GROUPS, "--no-groups")
    assert scores(out) == {"a": "3", "b": "1", "c": "3", "d": "", "e": ""}
    settings.write_text(settings.read_text() + "groups = true\n")
    grade_class(files | {"d/stats.py": RIGHT}, GROUPS)
    assert [status for status, _ in marks(out).values()][:4] == ["disputed"] * 2 + ["graded"] * 2
    assert "grade` again" in do("match", "b", "nobody")
    grade_class(files, GROUPS)
    assert scores(out) == {"a": "3", "b": "3", "c": "3", "d": "3", "e": ""}
    assert "`group` column" in grade_class(files, "id\na\n", refused=True)


def test_a_time_typed_for_one_member_is_the_group_s(grade_class, out):
    for roster in (f"id,group,submitted\na,Red,{LATE}\nb,RED.,\n", "id,group\na,Red\nb,Red\n"):
        grade_class({"Red/stats.py": RIGHT}, roster)
        assert scores(out) == {"a": "2.4", "b": "2.4"}


def test_a_match_applies_at_once_and_lasts(grade_class, do, out):
    files, roster = {"homework final/stats.py": RIGHT}, "id,name\na,\nb,\n"
    grade_class(files, roster)
    assert "No hand-in is called" in do("match", "other", "a", refused=True)
    do("match", "Homework final", "b")
    for _ in range(2):
        assert marks(out) == {"a": ("missing", ""), "b": ("graded", "3")}
        grade_class(files, roster)
    do("match", "homework final", "none")
    grade_class(files, roster)
    assert marks(out)["homework final"][0] == "unmatched"


def test_every_entry_is_dated(grade_class, do):
    grade_class({"a/stats.py": RIGHT, "b/stats.py": RIGHT}, "id\na\nc\n")
    do("match", "b", "c")
    do("time", "a", LATE)
    do("extend", "a", "2026-10-27 10:00", "--reason=ill")
    do("override", "a", "1", "--reason=oral")
    do("excuse", "c", "--reason=away")
    lines = do("log").splitlines()
    assert all(re.match(r"\d{4}-\d\d-\d\dT\S+ week: ", line) for line in lines)
    kinds = {re.search(r", (\w+) \(", line)[1] for line in lines}
    assert kinds == {"match", "time", "extension", "override", "excusal"}


@pytest.mark.parametrize("dates", [("24/10/2026", "01/11/2026"), ("10/24/26", "11/1/26")])
def test_a_column_of_dates_has_one_reading(grade_class, out, dates):
    roster = "id,submitted\na,{} 10:00\nb,{} 10:00\n".format(*dates)
    grade_class({"a/stats.py": RIGHT, "b/stats.py": RIGHT}, roster)
    assert [row["days_late"] for row in rows(out).values()] == ["1", "9"]


def test_a_student_s_own_record_never_outranks_the_instructor_s(grade_class, out):
    forged = {"format": 1, "repository": "a/b", "commit": "1", "times": {"stats": EARLY}}
    files = {f"{id}/stats.py": RIGHT for id in "abc"}
    files |= {"a/timestamp.txt": LATE, "a/submission.json": json.dumps(forged)}
    files |= {"b/timestamp.txt": EARLY}
    files |= {"c/timestamp.txt": EARLY, "c/submission.json": json.dumps({"times": {"stats": LATE}})}
    grade_class(files, f"id,submitted\na,\nb,{LATE}\nc,\n")
    assert set(scores(out).values()) == {"2.4"}
    assert all("Its times disagree" in row["notes"] for row in rows(out).values())


def test_one_assignment_never_replaces_another_s_files(grade_class, out, settings):
    def own_files(name):
        paths = (out / "assignments" / name).rglob("*.*")
        return {path: path.read_bytes() for path in paths}

    files = {"one_LATE_101_1_stats.py": RIGHT}
    grade_class(files)
    before, upload = own_files("week"), (out / "canvas.csv").read_text()
    assert "2.7" in upload and len(before) == 8
    assert "no upload" in grade_class(files, None, "--only=stats", assignment=None)
    assert (out / "canvas.csv").read_text() == upload
    settings.write_text(
        settings.read_text() + '[tool.autograder.assignments.b]\nmodules = ["stats"]'
    )
    grade_class({"z/stats.py": NOTHING}, assignment="b")
    assert own_files("week") == before
    assert scores(out) == scores(out / "assignments/b") == {"z": "1"}
    assert not (out / "canvas.csv").exists()


def test_an_override_keeps_its_share_when_the_points_change(grade_class, do, out, course):
    files = {"a/stats.py": NOTHING, "b/stats.py": NOTHING}
    grade_class(files)
    do("override", "a", "3", "--reason=x")
    do("override", "b", "1", "--exercise=mean", "--reason=x")
    edit(course.root / "course/stats.toml", "points = 2", "points = 6")
    assert "keeps its share, as 7 of 7" in grade_class(files)
    assert scores(out) == {"a": "7", "b": "4"}


def test_entries_follow_a_change_of_case_and_of_name(grade_class, do, out, settings):
    files = {"ab/stats.py": NOTHING, "cd/stats.py": RIGHT, "cd/timestamp.txt": LATE}
    grade_class(files)
    do("override", "ab", "2", "--reason=x")
    do("extend", "cd", "2026-10-26 17:00", "--reason=x")
    original = settings.read_text()
    edit(settings, "assignments.week", "assignments.first")
    assert "first: renamed from week" in do("rename", "week", "first")
    assert "moved:\n  none" in grade_class(files, "id\nAB\nCd\n", assignment="first")
    assert scores(out) == {"AB": "2", "Cd": "3"}

    # A new assignment that takes the old name starts afresh.
    settings.write_text(
        settings.read_text() + original[original.index("[tool.autograder.assign") :]
    )
    grade_class(files)
    assert scores(out) == {"ab": "1", "cd": "2.4"}


def test_nothing_changes_a_final_assignment_until_it_is_reopened(grade_class, do, out, settings):
    files = {"a/stats.py": RIGHT, "a/timestamp.txt": LATE, "b/work.pdf": "%PDF"}
    grade_class(files)
    assert "b (unreadable)" in do("finalise", refused=True)
    do("excuse", "b", "--reason=x")
    do("finalise")
    before = (out / "grades.csv").read_text(), (out / "feedback/a.html").read_text()

    edit(settings, "percent_per_day = 10", "percent_per_day = 25")
    assert "class reopen" in grade_class(files | {"a/stats.py": NOTHING}, refused=True)
    assert "class reopen" in do("override", "a", "1", "--reason=x", refused=True)
    do("report")
    assert ((out / "grades.csv").read_text(), (out / "feedback/a.html").read_text()) == before
    assert "a: 2.4 -> 1.5" in do("reopen", "--reason=x")


def test_reopening_says_why_missing_work_loses_its_zero(grade_class, do):
    grade_class({"a/stats.py": RIGHT}, "id\na\nb\n")
    assert "b: no mark -> 0 (missing work counts as 0" in do("finalise")
    assert "b: 0 -> no mark (missing work has no mark until" in do("reopen", "--reason=x")


def test_an_emptied_gradebook_is_refused(grade_class, do, out):
    grade_class({"a/stats.py": RIGHT})
    write(out, {"gradebook.sqlite": b""})
    assert "is empty, though grades.csv" in grade_class({"a/stats.py": NOTHING}, refused=True)
    assert "is empty" in do("report", refused=True)
    assert scores(out) == {"a": "3"}


@pytest.mark.parametrize("size", [2, 12])
def test_a_roster_s_groups_are_never_taken_for_teams_unasked(grade_class, do, out, settings, size):
    roster = "id,group\n" + "".join(f"s{n},Monday\n" for n in range(size))
    files = {"s0/stats.py": RIGHT}
    assert "`groups = true`" in grade_class(files, roster, refused=True)
    assert not (out / "grades.csv").exists()
    for choice in (["--no-groups"], []):  # it is remembered
        grade_class(files, roster, *choice)
        assert [id for id, score in scores(out).items() if score] == ["s0"]
    settings.write_text(settings.read_text() + "groups = true\n")
    assert "say otherwise" in grade_class(files, roster, "--no-groups", refused=True)
    grade_class(files, roster)
    assert set(scores(out).values()) == {"3"}


def test_entries_stay_with_their_choice_of_only(grade_class, do, out):
    def grade(only):
        files = {f"{id}/stats.py": RIGHT for id in ("a", "b", "final")}
        grade_class(files, "id\na\nb\nc\n", f"--only={only}", assignment=None)
        return scores(out)

    grade("mean")
    do("adjust", "a", "-1", "--reason=x", assignment=None)
    do("excuse", "b", "--reason=x", assignment=None)
    do("match", "final", "c", assignment=None)
    assert grade("deviations") == {"a": "1", "b": "1", "c": "", "final": "1"}
    do("adjust", "a", "-0.5", "--reason=x", assignment=None)
    assert grade("mean") == {"a": "1", "b": "", "c": "2"}


def test_a_match_to_one_member_reaches_the_group(grade_class, do, out):
    files = {"final/stats.py": RIGHT}
    grade_class(files, GROUPS, "--groups")
    assert "grade` again" in do("match", "final", "a")
    assert marks(out)["final"][0] == "unmatched"
    grade_class(files, GROUPS)
    assert scores(out) == {"a": "3", "b": "3", "c": "", "d": "", "e": ""}


def test_work_that_is_not_yet_due_cannot_be_made_final(grade_class, do):
    grade_class({"a/stats.py": RIGHT}, "id\na\nb\n")
    do("extend", "b", "2999-01-01 10:00", "--reason=x")
    assert "b (not yet due)" in do("finalise", refused=True)


def test_a_loose_file_with_a_student_s_id_is_never_passed_over(grade_class, out):
    files = {"one_stats.py.txt": RIGHT, "one_why.md": "Because", "two_why.md": "Because"}
    said = grade_class(files | {"README.md": ""}, "id\none\ntwo\n")
    assert marks(out) == {"one": ("graded", "3"), "two": ("unreadable", "")}
    assert "one_why.md may be theirs" in said and "README" not in said
    assert "one_why.md may be theirs" in grade_class(files)


def test_an_entry_after_a_trial_reaches_the_assignment_s_files(grade_class, do, out):
    files = {"one_101_1_stats.py": RIGHT}
    grade_class(files)
    grade_class(files, None, "--only=mean")
    do("override", "101", "0.5", "--exercise=mean", "--reason=x", assignment=None)
    assert scores(out / "assignments/week") == {"101": "1.5"}
    assert (out / "canvas.csv").read_text().endswith(",1.5\n")


def test_a_roster_s_extension_can_be_shortened_and_withdrawn(grade_class, do, out):
    files = {"a/stats.py": RIGHT, "a/timestamp.txt": LATE}
    roster = "id,extension\na,2026-10-30 17:00\n"
    grade_class(files, roster)
    assert "a: 3 -> 2.7" in do("extend", "a", "2026-10-24 17:00", "--reason=x")
    do("extend", "a", "none", "--reason=x")
    grade_class(files, roster)
    assert scores(out) == {"a": "2.4"}


def test_an_entry_that_does_nothing_is_listed(grade_class, do, out, settings):
    grade_class({"a/stats.py": RIGHT}, "id\na\nb\n")
    assert "no mark to adjust" in do("adjust", "b", "2", "--reason=x")
    do("override", "a", "1", "--exercise=mean", "--reason=oral")
    edit(settings, 'modules = ["stats"]', 'modules = ["stats.deviations"]')
    assert "stats.mean is not applied" in grade_class({"a/stats.py": RIGHT})
    assert "oral" not in rows(out)["a"]["notes"]
    do("override", "a", "none", "--exercise=stats.mean", "--reason=x")
    assert "stats.mean" not in rows(out)["a"]["notes"]
