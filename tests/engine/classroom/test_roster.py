from datetime import datetime

import openpyxl
import pytest

from autograder.classroom.hand_ins.roster import read_roster
from autograder.errors import InputError
from tests.engine.classroom.classes import RIGHT, edit, marks

CLEAN = "id,name\n00123,Muñoz\n00124,Zoë Two\n"
EXPECTED = [("00123", "Muñoz"), ("00124", "Zoë Two")]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "roster.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(path).students

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("id,name", " ID , NAME "),
        CLEAN.replace("id,name", "Student ID,Full name"),
        "Class list; autumn,\n\n" + CLEAN.replace("\n", "\n,\n\n") + "Total,2\n",
        CLEAN + CLEAN,
        CLEAN.replace("00123", '="00123"').replace("00124", "'00124"),
        CLEAN.replace("ñ", "n\u0303").replace(" ", "\xa0"),
        "Name,Notes,Id\nMuñoz,,00123\nZoë Two,a; b,00124",
        "First name,Last name,ID number,Email address\n,Muñoz,00123,a@b\nZoë,Two,00124,c@d",
    ],
)
def test_a_roster_is_the_same_however_it_was_saved(read, content):
    assert [(s.id, s.name) for s in read(content)] == EXPECTED


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet()
    time = datetime(2026, 10, 3, 9, 30)
    for row in (["Class list"], [], ["ID", "Name", "Submitted"], [123, "Muñoz", time]):
        sheet.append(row)
    sheet.append(["00124", "Zoë Two"])
    sheet["A4"].number_format = "00000"
    book.save(tmp_path / "roster.xlsx")
    students = read_roster(tmp_path / "roster.xlsx").students
    assert [(s.id, s.name) for s in students] == EXPECTED
    assert students[0].submitted == "2026-10-03 09:30:00"


def test_canvas_s_extra_rows_are_not_students(read):
    (student,) = read(
        "student;id;sis user id;sis login id;section;Week 1 (7)\n;;;;;Manual Posting\n"
        "    Points Possible;;;;;10,00\nOne, Student;101.0;00123;s1;A;\nStudent, Test;9;;x;A;\n"
    )
    assert (student.id, student.canvas_id, student.aliases) == ("101", "101", ("00123", "s1"))
    assert student.cells["SIS User ID"] == "00123"


def test_a_github_login_may_be_a_mention_or_an_address(read):
    students = read("id,GitHub username\n1,@one\n2,https://github.com/two/\n3,\n")
    assert [s.github for s in students] == ["one", "two", ""]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + "00123,Other\n", r"00123 is repeated, in rows 2 \(Muñoz\) and 4 \(Other\)"),
        ("id,name\nab,One\nAB,Two\n", "repeated"),
        ("id,github\n1,same\n2,Same\n", "GitHub login Same is repeated"),
        ("id,name,ID\n1,One,2\n", "disagree"),
        (CLEAN + ",Nameless\n", "Row 4 .* has no id"),
        (CLEAN + "5,One, Student\n", "Row 4 .* more cells"),
        ('id,name\n1,"One\n2,Two\n', "closing quote"),
        ("id,name\n1.23457E+11,One\n", "rounded"),
        ("Identifier,Grade,Maximum grade\nParticipant 1,,n/a\n", "maximum grade"),
        ("1,One\n2,Two\n", "no row of headings"),
        ("", "no row of headings"),
        ("id,name\n", "no students"),
        (b"PK\x03\x04 cut short", "as xlsx"),
        (b"\xd0\xcf\x11\xe0", "not CSV or xlsx"),
        pytest.param(b"x" * (20 * 2**20 + 1), "limit", id="huge"),
    ],
)
def test_an_unusable_roster_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_regrade_keeps_the_roster_until_it_is_given_another(grade_class, do, out, tmp_path):
    work = {"Ann Lee/stats.py": RIGHT}
    grade_class(work, "id,name\n1,Ann Lee\n2,Bo Ray\n")
    do("override", "1", "2", "--reason=Oral exam")
    (tmp_path / "roster.csv").unlink()
    grade_class(work, "id,name\n1,Ann Lee\n", "--only=stats.mean")
    assert "The kept copy of roster.csv was used" in grade_class(work)
    assert marks(out) == {"1": ("graded", "2"), "2": ("missing", "")}
    grade_class(work, "id,name\n1,Ann Lee\n3,Cy Orr\n")
    grade_class(work)
    assert list(marks(out)) == ["1", "3"]
    for options in (["--roster=none"], []):
        assert "kept copy" not in grade_class(work, None, *options)
        assert list(marks(out)) == ["Ann Lee"]


def test_missing_work_is_0_once_the_assignment_is_final(grade_class, do, settings, out):
    edit(settings, "2026-10-23", "2020-10-23")
    grade_class({"student-01/stats.py": RIGHT}, "id,name\nstudent-01,A\nstudent-02,B\n")
    said = do("finalise")
    assert "student-02: no mark -> 0 (missing work counts as 0" in said
    page = (out / "index.html").read_text()
    assert "2 of 2</b> have a mark" in page and "Nothing was handed in" not in said + page
