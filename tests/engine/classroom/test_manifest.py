"""Collected work carries one manifest of its times, which the instructor's entries outrank."""

import json

import pytest

from autograder.classroom.hand_ins.manifest import read_manifest
from tests.engine.classroom.classes import NOTHING, RIGHT, marks, rows, scores, table, zipped

EARLY, LATE = "2026-10-20T10:00:00+00:00", "2026-10-25T10:00:00+00:00"


def manifest(**fields):
    return {"collected.json": json.dumps({"format": 1, "source": "Canvas"} | fields)}


def collected(id):
    """A folder as `github collect` has always written it: the module is early, the push late."""
    record = {"format": 1, "repository": f"{id}/x", "commit": "1", "times": {"stats": EARLY}}
    files = {"stats.py": RIGHT, "timestamp.txt": LATE, "submission.json": json.dumps(record)}
    return {f"{id}/{name}": text for name, text in files.items()}


def test_only_the_manifest_vouches_for_a_time(grade_class, do, out, tmp_path):
    files = collected("a") | collected("b") | collected("c")
    files |= manifest(source="GitHub", hand_ins={"a": {"time": LATE, "times": {"stats": EARLY}}})
    grade_class(files)
    assert scores(out) == {"a": "3", "b": "2.4", "c": "2.4"}
    archive = zipped(tmp_path / "all.zip", {f"all/{name}": text for name, text in files.items()})
    assert "moved:\n  none" in do("grade", archive)
    edited = {"a/timestamp.txt": "2026-10-27 10:00"}
    assert "a (graded): Its times disagree: timestamp.txt" in grade_class(files | edited)


def test_work_collected_before_manifests_keeps_its_times(grade_class, out):
    files, added = collected("a") | collected("b"), {"c/stats.py": RIGHT}
    assert "Collect into it again" in grade_class(files | added, refused=True)
    for now in (files, files | added):
        grade_class(now)
        assert set(scores(out).values()) == {"3"}


def test_an_lms_s_deadlines_excusals_and_groups_need_no_roster(grade_class, do, out):
    students = [{"id": id, "canvas_id": str(n)} for n, id in enumerate("abcde", 101)]
    students[0] |= {"due": "2026-10-26T17:00:00Z"}
    students[1] |= {"excused": True}
    students[2]["group"] = students[3]["group"] = "Red"
    hand_ins = {"a": {"time": LATE}, "b": {"time": EARLY}, "x": {"time": LATE, "students": ["c"]}}
    files = {"a/stats.py": RIGHT, "a/timestamp.txt": EARLY, "b/stats.py": NOTHING}
    files |= {"x/stats.py": RIGHT} | manifest(students=students, hand_ins=hand_ins, groups=True)
    grade_class(files)
    assert scores(out) == {"a": "3", "b": "", "c": "2.4", "d": "2.4", "e": ""}
    assert [row["Week 1"] for row in table(out / "canvas.csv")[1:]] == ["3", "EX", "2.4", "2.4"]

    assert "but yours counts" in do("extend", "a", "2026-10-24 17:00", "--reason=x")
    assert "no longer excused" in do("excuse", "b", "--undo", "--reason=x")
    assert "Its times disagree" in do("time", "c", EARLY)
    said = grade_class(files, "id,group\na,\nb,\nc,Blue\nd,\ne,Blue\n")
    assert "d: Canvas has the group Red, but the roster's (none) counts" in said
    assert marks(out)["d"] == ("missing", "") and rows(out)["e"]["group"] == "Blue"
    assert [scores(out)[id] for id in "abc"] == ["2.7", "1", "3"]
    assert "Your choice counts" in grade_class(files, None, "--no-groups")
    assert marks(out)["d"] == ("missing", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "is damaged"), ('{"format": 2}', "upgrade"), ('{"format": 2, "source": []}', "upgrade")],
)
def test_a_manifest_that_cannot_be_read_stops_the_run(grade_class, text, cause):
    assert cause in grade_class({"a/stats.py": RIGHT, "collected.json": text}, refused=True)


def test_a_manifest_that_an_editor_saved_can_be_collected_into_again(tmp_path):
    (tmp_path / "collected.json").write_text('{"source": "GitHub"}', encoding="utf-8-sig")
    assert read_manifest(tmp_path).source == "GitHub"


def test_a_download_with_a_password_is_refused(do, tmp_path):
    archive = zipped(tmp_path / "all.zip", {"collected.json": "{}", "a/stats.py": RIGHT})
    data = bytearray(archive.read_bytes())
    data[data.index(b"PK\x01\x02") + 8] |= 1  # the first member's flag for encryption
    archive.write_bytes(data)
    assert "password required" in do("grade", archive, refused=True)
