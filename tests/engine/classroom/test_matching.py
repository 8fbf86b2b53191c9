import os

import pytest

from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.matching import match
from autograder.classroom.hand_ins.roster import RosterRow
from autograder.errors import InputError, Unreadable
from tests.engine.classroom.classes import write, zipped

PLAIN = [RosterRow("101", "Zoë One", github="one"), RosterRow("00102", "Student Two", github="two")]
CANVAS = [
    RosterRow("101", "One, Zoë", canvas_id="101"),
    RosterRow("102", "Two, Sam", canvas_id="102"),
]
MOODLE = [
    RosterRow("a@b", "Zoë One", participant="7"),
    RosterRow("c@d", "Sam Two", participant="8"),
]
FOLDER = "_assignsubmission_file/stats.py"


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def download(request, tmp_path):
    def make(files):
        files = files if isinstance(files, dict) else dict.fromkeys(files, "")
        if request.param == "folder":
            return Download(write(tmp_path, files), ["stats"])
        top = "all/" if request.param == "zipped folder" else ""
        files = {top + name: text for name, text in files.items()} | {"__MACOSX/._x": ""}
        return Download(zipped(tmp_path / "all.zip", files), ["stats"])

    return make


@pytest.mark.parametrize(
    ("roster", "files", "expected"),
    [
        (None, ["a/stats.py", "b.zip", "c_stats.py", "README.md"], "a b c"),
        (None, ["a.tar.gz", "b.tgz", "c/stats.py"], "a b c"),
        (None, ["a_stats (1).py", "b.py", "b.pdf", "b.txt", "stats_c.ipynb"], "a b c"),
        (PLAIN, ["101/stats.py", "TWO.zip"], "101 00102"),
        (PLAIN, ["Zoe\u0308 One/stats.py", "102/stats.py"], "101 00102:missing 102:unmatched"),
        (PLAIN, ["101/stats.py", "101.zip"], "101:disputed 00102:missing"),
        (PLAIN, ["101/stats.py", "one/stats.py"], "101:disputed 00102:missing"),
        (PLAIN, {"101/submission.json": '{"github": "two"}'}, "101:disputed 00102:disputed"),
        (PLAIN, {"101/submission.json": '{"github": "other"}'}, "101:disputed 00102:missing"),
        (PLAIN, ["onezoe_101_5_stats.py", "twostudent_LATE_77_6_stats-1.py"], "101 00102"),
        (PLAIN, ["twostudent_101_5_stats.py"], "101:disputed 00102:disputed"),
        (PLAIN, ["other_101_5_stats.py"], "101:disputed 00102:missing"),
        (PLAIN, ["stonewall_101_5_stats.py"], "101:disputed 00102:missing"),
        (PLAIN, ["onezoejane_101_5_stats.py"], "101 00102:missing"),
        (MOODLE, ["Samantha Network_8" + FOLDER], "a@b:missing c@d:disputed"),
        (PLAIN, ["onezoe_1_5_stats.py", "onezoe_2_6_stats.py"], "101:disputed 00102:missing"),
        (PLAIN, ["Student Two_101" + FOLDER], "101:missing 00102"),
        (PLAIN, ["Other_101" + FOLDER], "101:missing 00102:missing Other_101:unmatched"),
        (CANVAS, ["groupa_101_5_stats.py", "groupa_101_6_help.py"], "101 102:missing"),
        (CANVAS, ["onezoe_9_5_stats.py"], "101:missing 102:missing onezoe_9:unmatched"),
        (MOODLE, ["Zoë One_7" + FOLDER, "Sam Two_8_assignsubmission_file_stats.py"], "a@b c@d"),
        (MOODLE, ["Zoë One_8" + FOLDER], "a@b:disputed c@d:disputed"),
        (None, ["One_7_assignsubmission_file_/stats.py", "LATE_anon_x1_5_stats.py"], "anon_x1 7"),
    ],
)
def test_no_mark_goes_to_the_wrong_person(download, roster, files, expected):
    matches = match(download(files).hand_ins, roster)
    assert " ".join(":".join(filter(None, [m.student.id, m.problem])) for m in matches) == expected
    assert all(m.note for m in matches if m.problem)


def test_a_loose_file_s_likely_owner_is_suggested(download):
    *_, stranger = match(download(["101_hw1.py", "101/stats.py"]).hand_ins, PLAIN)
    assert stranger.problem == "unmatched" and "101 (Zoë One)" in stranger.note


def test_namesakes_are_not_guessed_between(download):
    twins = [RosterRow("1", "Sam One"), RosterRow("2", "Sam One")]
    matches = match(download(["Sam One_7" + FOLDER]).hand_ins, twins)
    assert [m.problem for m in matches] == ["disputed", "disputed"]


def test_files_lose_the_lms_s_prefix(download, tmp_path_factory):
    inner = zipped(tmp_path_factory.mktemp("inner") / "x.zip", {"repo/stats.py": "b"}).read_bytes()
    found = download({"one_1_5_help.py": "a", "one_1_6_work.zip": inner})
    files = {str(file.path): file.read() for file in found.files(*found.hand_ins)}
    assert files == {"help.py": b"a", "work.zip/repo/stats.py": b"b"}


def test_a_student_s_own_timestamp_is_not_believed(download, tmp_path_factory):
    early = {"timestamp.txt": "2020-01-01T00:00Z"}
    inner = zipped(tmp_path_factory.mktemp("inner") / "x.zip", early).read_bytes()
    files = {"a.zip": inner, "B_2_assignsubmission_file/timestamp.txt": "1", "d/timestamp.txt": "4"}
    found = download(files | {"c/exercises/timestamp.txt": "3"})
    times = {h.id: found.times(h, {"stats": "exercises/stats.py"}) for h in found.hand_ins}
    assert times == {"a": {}, "2": {}, "c": {}, "d": {"timestamp.txt": {"": "4"}}}


def test_a_folder_that_holds_only_the_download_is_opened(tmp_path):
    zipped(tmp_path / "submissions.zip", {"one_1_5_stats.py": "", "two_2_6_stats.py": ""})
    assert [h.id for h in Download(tmp_path, ["stats"]).hand_ins] == ["1", "2"]


def test_a_folder_s_name_need_not_be_in_the_locale_s_encoding(tmp_path):
    os.mkdir(bytes(tmp_path) + "/Muñoz".encode("cp1252"))
    assert [h.id for h in Download(tmp_path, ["stats"]).hand_ins] == ["Muñoz"]


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/a").symlink_to(write(tmp_path / "solutions", {"stats.py": ""}))
    found = Download(tmp_path / "class", ["stats"])
    with pytest.raises(Unreadable, match="link"):
        found.files(*found.hand_ins)


def test_what_is_not_a_class_is_refused(tmp_path):
    write(tmp_path, {"cut.zip": b"PK\x03\x04", "one/exercises/stats.py": "", "none/a.md": ""})
    zipped(tmp_path / "out.zip", {"../a/stats.py": ""})
    causes = {"cut.zip": "complete zip", "one": "one submission", "none": "no submissions"}
    write(tmp_path, {"nb/nbgrader_config.py": "", "nb/source/stats/stats.ipynb": ""})
    causes["nb"] = "submitted/"
    for name, cause in (causes | {"out.zip": "outside", "absent": "does not exist"}).items():
        with pytest.raises(InputError, match=cause):
            Download(tmp_path / name, ["stats"])
