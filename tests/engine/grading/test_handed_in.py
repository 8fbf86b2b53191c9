"""Files as they are really saved, named and zipped."""

import io
import json
import zipfile

import pytest

from autograder.errors import Incomplete, Missing, Unreadable
from autograder.intake import files
from tests.engine.grading.answers import RIGHT, full_marks, statuses, with_mean

GREEK = RIGHT.replace("(x)", "(χ)") + "# größer\n"
WRONG = with_mean("return 0.5")


def zipped(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        GREEK.encode("utf-8-sig"),
        GREEK.encode("utf-16"),
        GREEK.replace("\n", "\r\n").encode(),
        GREEK.replace("\n", "\r").encode(),
        RIGHT.replace("    ", "\t").encode(),
        RIGHT.replace("    return", "\treturn").encode(),
        (RIGHT + "# größer\n").encode("cp1252"),
        ("#!/bin/python\n# coding: iso-8859-7\n" + RIGHT.replace("(x)", "(χ)")).encode(
            "iso-8859-7"
        ),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "tabs", "mixed tabs", "windows-1252", "coding line"],
)
def test_how_a_file_is_saved_costs_nothing(grade, data):
    result = grade({"stats.py": data})
    assert full_marks(result) and not result.notes


def test_the_locale_changes_nothing(cli, hand_in):
    folder = hand_in({"stats.py": GREEK + "def mean(χ): raise KeyError('μ')"})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    usual, plain = (cli("grade", folder, "--json", env=env) for env in ({}, ascii_only))
    assert json.loads(usual.stdout) == json.loads(plain.stdout)
    assert "Score: 1 / 6" in cli("grade", folder, env=ascii_only).stdout


JUNK = {
    "__MACOSX/exercises/._stats.py": b"\0\5",
    "exercises/.ipynb_checkpoints/stats-checkpoint.py": WRONG,
    ".git/stats.py": WRONG,
    ".venv/lib/stats.py": WRONG,
    "env/lib/python3.11/site-packages/scipy/stats.py": WRONG,
}
REPOSITORY = {"exercises/stats.py": RIGHT, "tests/probes/stats.py": "PROBES = {}", **JUNK}


@pytest.mark.parametrize(
    "entries",
    [
        REPOSITORY,
        {f"course-main/{name}": content for name, content in REPOSITORY.items()},
        {"/": "", "stats.py": RIGHT, "notes.pdf": "%PDF"},
        {"exercises\\stats.py": RIGHT},
        {"student-01/work.zip": zipped(REPOSITORY)},
    ],
    ids=["repository", "parent", "loose", "backslashes", "nested"],
)
def test_any_zip_costs_nothing(grade, hand_in, entries):
    folder = hand_in({"work.zip": zipped(entries)})
    for path in (folder, folder / "work.zip"):
        result = grade(path)
        assert full_marks(result) and not result.warnings


@pytest.mark.parametrize(
    "name",
    ["STATS.py", "stats (1).py", "stats-1.py", "student01_LATE_17_904_stats-2.py", "stats.py.py"],
)
def test_a_renamed_file_is_recognised(grade, hand_in, name):
    assert full_marks(grade(hand_in({name: RIGHT}) / name))


def test_differing_candidates_are_named(grade):
    result = grade({"stats.py": RIGHT, "stats (1).py": WRONG, "stats (2).py": RIGHT})
    assert result.warnings == (
        "Several files differ for stats: graded stats.py, not stats (1).py.",
    )


def test_work_beats_an_untouched_stub(grade, shared_course):
    stub = shared_course.stub("stats").read_text()
    result = grade({"exercises/stats.py": stub, "stats (1).py": RIGHT})
    assert full_marks(result) and not result.warnings


@pytest.mark.parametrize("statement", ["from .stats import mean", "from stats import mean"])
def test_a_needed_file_that_is_absent_holds_the_submission(grade, statement):
    slope = "\ndef slope(f, a, b): return {} / (b - a)"
    with pytest.raises(Incomplete, match="tools.py needs stats.py"):
        grade({"tools.py": statement + slope.format("mean([f(b) - f(a)])")}, "slope")
    assert full_marks(grade({"tools.py": statement + slope.format("(f(b) - f(a))")}, "slope"))


def test_a_module_that_is_absent_is_not_started(grade):
    assert statuses(grade(RIGHT, "tools")) == ["not_started"] * 3


@pytest.mark.parametrize(
    ("contents", "error", "cause"),
    [
        ({}, Missing, "no files"),
        ({"work.zip": zipped({"stats.py": RIGHT})[:-30]}, Unreadable, "damaged"),
        ({"stats.pdf": "%PDF-1.7"}, Unreadable, "stats.pdf"),
        ({"stats.py": "%PDF-1.7"}, Unreadable, "not a plain text file"),
        ({"work.zip": zipped({"../stats.py": RIGHT})}, Unreadable, "leads outside"),
        ({"work.zip": zipped({"stats.py": "#" * 2**25})}, Unreadable, "limit"),
        ({"stats.py": RIGHT + "#" * 2**19}, Unreadable, "limit"),
    ],
)
def test_what_cannot_be_read_gets_no_mark(grade, contents, error, cause):
    with pytest.raises(error, match=cause):
        grade(contents)


def test_a_zip_that_unpacks_past_the_limit_is_refused(grade, monkeypatch):
    work = {"work.zip": zipped({"stats.py": RIGHT, "data.bin": bytes(2**21)})}
    assert full_marks(grade(work))
    monkeypatch.setattr(files, "MAX_UNPACKED_MB", 1)
    with pytest.raises(Unreadable, match="unpacks past the limit"):
        grade(work)


def test_the_command_says_why_and_exits_2(cli, hand_in):
    done = cli("grade", hand_in({"essay.pdf": "%PDF"}), "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "unreadable" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("name", ["stats_student01.py", "stats.py.txt", "homework.py"])
def test_work_under_another_name_is_found_by_what_it_defines(grade, shared_course, name):
    stub = shared_course.stub("stats").read_text()
    assert full_marks(grade({"exercises/stats.py": stub, f"exercises/{name}": RIGHT}))


def test_a_backup_does_not_beat_the_proper_file(grade):
    result = grade({"exercises/stats.py": RIGHT.split("def dev")[0], "backup/stats.py": WRONG})
    assert statuses(result) == ["passed", "not_started"] and result.warnings


def test_a_large_file_that_is_never_imported_does_no_harm(grade):
    assert full_marks(grade({"stats.py": RIGHT + "# data", "data.py": "#" * 2**19}))


@pytest.mark.parametrize("name", [".helprs", "nunpy", "tensorflow"])
def test_a_mistyped_or_uninstalled_import_is_the_students_error(grade, name):
    code = f"from {name} import f\n" + with_mean("return f(x)")
    result = grade({"stats.py": "import helpers\n" + code, "helpers.py": "f = sum"})
    assert statuses(result) == ["error", "passed"] and name.strip(".") in result.warnings[0]


USES_HELPER = "from helpers import total\n" + RIGHT.replace("sum(x) /", "total(x) /")


@pytest.mark.parametrize("name", ["helpers-1.py", "helpers (2).py"])
def test_a_helper_that_was_numbered_on_its_way_is_found(grade, name):
    assert full_marks(grade({"stats.py": USES_HELPER, name: "total = sum"}))


def test_a_helper_in_a_folder_that_is_put_on_the_path_is_found(grade):
    code = f"import sys\nsys.path.append('lib')\n{USES_HELPER}"
    assert full_marks(grade({"stats.py": code, "lib/helpers.py": "total = sum"}))


@pytest.mark.parametrize("line", ["from helpers import total", "from .helpers import *"])
def test_an_absent_helper_holds_the_submission(grade, line):
    with pytest.raises(Incomplete, match="stats.py needs helpers.py for mean"):
        grade(USES_HELPER.replace("from helpers import total", line))
    assert not grade("import absent\n" + RIGHT).warnings


@pytest.mark.parametrize("damaged", [{"tools.ipynb": "{"}, {"tools.py": "%PDF"}])
def test_a_damaged_file_for_another_assignment_costs_nothing(cli, hand_in, damaged):
    folder = hand_in({"stats.py": RIGHT} | damaged)
    assert json.loads(cli("grade", folder, "--only=stats", "--json").stdout)["score"] == 3
    assert cli("grade", folder).returncode == 2
