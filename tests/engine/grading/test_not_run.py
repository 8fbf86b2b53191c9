"""Work that was handed in and is not run is read, or held, or reported."""

import io
import json
import sys
import tarfile
import textwrap

import pytest

from autograder.errors import Unreadable
from autograder.intake import files
from autograder.intake.reader import read_submission
from tests.engine.grading.answers import DEVIATIONS, MEAN, RIGHT, full_marks, with_mean
from tests.engine.grading.test_handed_in import zipped

STUB = "def mean(x):\n    raise NotImplementedError\n"
HALF = f"import numpy as np\n{DEVIATIONS}\n{STUB}"
WRONG = with_mean("return 0.5")


@pytest.fixture
def read(shared_course, hand_in):
    return lambda work: read_submission(hand_in(work), shared_course, ["stats"])


def tarred(entries, mode="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{mode}") as archive:
        for name, text in entries.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})


@pytest.mark.parametrize(
    ("name", "mode"), [("a.tar", ""), ("a.tgz", "gz"), ("a.tar.xz", "xz"), ("a.tar.gz", "")]
)
def test_a_tar_is_read(grade, hand_in, name, mode):
    tar = tarred({"./week1/stats.py": RIGHT, "./week1/._stats.py": "\0"}, mode)
    for work in ({"stats.py": STUB, name: tar}, {"b.zip": zipped({name: tar})}):
        result = grade(work)
        assert full_marks(result) and not result.notes
    assert full_marks(grade(hand_in({name: tar}) / name))


def test_a_tar_has_the_limits_of_a_zip(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_INNER_ZIP_MB", 1)
    monkeypatch.setattr(files, "MAX_FILE_MB", 1)
    for data, cause in (
        (tarred({"stats.py": RIGHT, ".venv/big": "0" * 2**21}), "limit"),
        (tarred({"../stats.py": RIGHT}), "leads outside"),
        (tarred({"a" * 2**21: ""}), "damaged"),
        (tarred({"stats.py": RIGHT})[:60], "damaged"),
    ):
        with pytest.raises(Unreadable, match=cause):
            read({"work.tgz": data})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("work.7z", b"7z\xbc\xaf\x27\x1c"),
        ("work.RAR", b"Rar!\x1a\x07"),
        ("work.zip", b"PK\3\4"),
        ("answers.txt", RIGHT),
        ("answers", RIGHT),
        ("answers.md", f"My work:\n```python\n{MEAN}```"),
        ("answers.docx", b"PK\3\4\0"),
        ("photo.jpg", b"\xff\xd8\0"),
    ],
)
def test_what_may_be_all_the_work_is_held(read, name, content):
    with pytest.raises(Unreadable, match=f"{name} may hold the work"):
        read({"stats.py": STUB, name: content})
    assert read({"stats.py": RIGHT, name: content}).sources["stats"].text == RIGHT


ELSEWHERE = {
    "a text file": {"stats.py": HALF, "more.txt": MEAN},
    "a file that nothing imports": {"stats.py": HALF, "first.py": MEAN},
    "another module": {"stats.py": HALF, "tools.py": MEAN + "def slope(): 1"},
    "solutions/": {"exercises/stats.py": HALF, "solutions/stats.py": MEAN},
    "an archive": {"stats.py": HALF, "more.7z": b"7z"},
    "a main guard": {
        "stats.py": f'{HALF}if __name__ == "__main__":\n' + textwrap.indent(MEAN, " ")
    },
    "a function": {"stats.py": f"{HALF}def outer():\n" + textwrap.indent(MEAN, "    ")},
    "a comment": {"stats.py": HALF + textwrap.indent(MEAN, "# ")},
    "a string": {"stats.py": f"{HALF}'''\n{MEAN}'''"},
    "another name": {"stats.py": HALF + MEAN.replace("mean", "Mean")},
    "a web page": {"stats.py": "<html>\n<span>def</span> mean(x):\n</html>"},
    "an empty file": {"stats.py": ""},
    "Markdown": {"stats.ipynb": notebook(("code", HALF), ("markdown", MEAN))},
    "a raw cell": {"stats.ipynb": notebook(("code", HALF), ("raw", f"import math\n{MEAN}"))},
    "a patch": {"stats.py": HALF, "work.patch": textwrap.indent(MEAN, "+")},
    "a timed cell": {"stats.ipynb": notebook(("code", HALF), ("code", f"%%timeit\n{MEAN}"))},
    "a second copy": {"stats.py": RIGHT + "def mean(x): return 1"},
}


@pytest.mark.parametrize("work", ELSEWHERE.values(), ids=ELSEWHERE)
def test_both_are_told_of_code_that_could_have_earned_marks(read, work):
    submission = read(work)
    assert len(submission.warnings) == 1 and submission.notes == submission.warnings


def test_the_student_alone_is_told_of_what_costs_nothing(grade):
    helpers = "def g(): return 1\ndef g(): return 2\n"
    result = grade({"stats.py": RIGHT + helpers, "old.py": "def h(): 1", "report.pdf": "%PDF"})
    assert full_marks(result) and not result.warnings
    assert "g is defined more than once" in result.notes[0]
    assert result.notes[1] == "Handed in, but not run: old.py, report.pdf."


@pytest.mark.parametrize("line", ["from math import pi, fma", "y = math.fma(1, 2, 3)"])
def test_a_function_of_a_later_python_is_reported(read, line):
    warnings = read({"stats.py": f"import math\n{line}\n{RIGHT}"}).warnings
    wanted = "stats.py, line 2 uses math.fma, which needs Python 3.13"
    assert [text.startswith(wanted) for text in warnings] == [True] * (sys.version_info < (3, 13))


def test_a_template_string_is_reported(read):
    warnings = read({"stats.py": f'{RIGHT}\ndef label(x):\n    return t"mean {{x}}"'}).warnings
    assert ["needs Python 3.14" in text for text in warnings] == [True] * (
        sys.version_info < (3, 14)
    )


def test_a_link_is_reported_and_not_followed(shared_course, hand_in):
    folder = hand_in({"stats.py": STUB})
    (folder / "mine.py").symlink_to(shared_course.solution("stats"))
    (folder / "work").symlink_to(shared_course.root / "solutions")
    submission = read_submission(folder, shared_course)
    links = ("mine.py", "work")
    assert submission.warnings == tuple(f"{name} (a link) was not followed." for name in links)


def test_an_ordinary_repository_draws_no_remark(read, shared_course):
    work = {f"exercises/{m}.py": shared_course.stub(m).read_text() for m in shared_course.modules}
    work |= {"solutions/stats.py": shared_course.solution("stats").read_text()}
    work |= dict.fromkeys(["README.md", "LICENSE", "data/a.csv", "timestamp.txt"], "text")
    submission = read(work | {"exercises/__init__.py": "", "docs/lessons/stats.md": MEAN})
    assert submission.notes == ()


@pytest.mark.parametrize(
    ("older", "latest"),
    [
        ("9/stats.py", "10/stats.py"),
        ("attempt 1/exercises/stats.py", "attempt 2/exercises/stats.py"),
        ("stats.py", "stats-1.py"),
        ("stats (2).py", "stats (11).py"),
        ("stats_v3.py", "stats_final.py"),
        ("stats copy.py", "stats.py"),
        ("homework1.py", "homework2.py"),
        ("exercises/stats (1).py", "exercises/stats.py"),
    ],
)
def test_the_latest_attempt_is_graded(read, older, latest):
    submission = read({older: WRONG, latest: RIGHT})
    assert submission.warnings == (
        f"Several files differ for stats: graded {latest}, not {older}.",
    )
