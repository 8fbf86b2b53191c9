"""Starter code: lines around a marked region, and programs with a fault to mend."""

import csv
import json

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring.cells import make_notebook
from autograder.authoring.generated import check_stub
from autograder.authoring.proof import prove
from autograder.authoring.release import release
from autograder.course import Course
from autograder.course.stubs import make_stub
from autograder.errors import InputError
from autograder.intake.reader import read_submission
from autograder.study.reset import reset
from autograder.study.solution import as_published
from tests.engine import commands
from tests.engine.grading.courses import SHORT, results, shares, with_limits, write

SOLUTION = '''\
"""Things to mend."""

from autograder.testing import inputs

### BEGIN SOLUTION
DAY = 24
### STARTER
# DAY = 12
### END SOLUTION


@inputs(lambda rng: rng.integers(1, 999, 4).tolist())
def doubled(x):
    """Return twice each value."""
    out = []
    for value in x:
        ### BEGIN SOLUTION
        out.append(2 * value)
        ### END SOLUTION
    return out


@inputs(lambda rng: int(rng.integers(-300, 700)))
def size(n):
    """Return the distance of n from 0, plus 1."""
    ### BEGIN SOLUTION
    if n < 0:
        n = -n
    ### STARTER
    ### END SOLUTION
    return n + 1


def _hours(days):
    total = sum(day * DAY for day in days if day is not None and not isinstance(day, str))
    return total


@inputs(lambda rng: rng.integers(1, 999, 2).tolist())
def minutes(days):
    """Return the minutes in all these days."""
    return 60 * _hours(days)


@inputs(lambda rng: int(rng.integers(1, 999)))
def halved(n):
    """Return half of n. Raise ValueError for 0.

    >>> halved(0)
    Traceback (most recent call last):
    ValueError
    """
    ### BEGIN SOLUTION
    if n == 0:
        raise ValueError
    ### STARTER
    # if n is None:
    #     raise ValueError
    ### END SOLUTION
    return n / 2


class Tally:
    """Keep a total."""

    def __init__(self):
        self.total = 0

    @inputs(lambda rng: int(rng.integers(1, 999)))
    def add(self, n):
        """Add n, and return the total."""
        ### BEGIN SOLUTION
        self.total += n
        ### STARTER
        # self.total = n
        ### END SOLUTION
        return self.total
'''
STUB = make_stub(SOLUTION)
NAMES = ["doubled", "size", "minutes", "halved", "Tally"]
MENDS = {
    "doubled": ("raise NotImplementedError", "out += [value + value]"),
    "size": ("return n + 1", "return abs(n) + 1"),
    "minutes": ("DAY = 12", "DAY = 24"),
    "halved": ("n is None", "not n"),
    "Tally": ("self.total = n", "self.total += n"),
}
IDLE_EDITS = {
    "doubled": ("raise NotImplementedError", "pass"),
    "size": ("return n + 1", "return 1 + n"),
    "minutes": ("return total", "return total + 0"),
    "halved": ("n / 2", "n * 0.5"),
    "Tally": ("self.total = n", "self.total = +n"),
}


def edited(edits):
    text = STUB
    for old, new in edits.values():
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with AdvisingJudge(
        write(tmp_path_factory.mktemp("starter"), {"solutions/m.py": SOLUTION})
    ) as judge:
        yield judge


def test_the_stub_has_the_wrong_code_and_no_sign_of_where():
    assert "    if n is None:\n        raise ValueError\n    return n / 2\n" in STUB
    assert "###" not in STUB and "24" not in STUB and STUB.count("#") == 1
    assert "#" not in as_published(SOLUTION, "m") and "DAY = 24" in as_published(SOLUTION, "m")


def test_untouched_code_is_not_started_whatever_its_comments_and_layout(judge):
    text = STUB.replace("return n + 1", "return (n+1)  # hm").replace("Keep a total", "Mine")
    found = results(judge, m=text)
    assert {name: r.status for name, r in found.items()} == dict.fromkeys(NAMES, "not_started")


def test_a_mended_exercise_passes_and_leaves_the_others_not_started(judge):
    for name, mend in MENDS.items():
        found = {n: r.status for n, r in results(judge, m=STUB.replace(*mend)).items()}
        assert found == dict.fromkeys(NAMES, "not_started") | {name: "passed"}


def test_an_edit_that_mends_nothing_earns_nothing(judge):
    found = results(judge, m=edited(IDLE_EDITS))
    assert {(r.status, r.score) for r in found.values()} == {("failed", 0)}
    assert "starter code" in found["halved"].working


def test_mending_part_of_the_fault_earns_part_of_the_marks(judge):
    text = STUB.replace("return n + 1", "return (abs(n) if n > -270 else n) + 1")
    assert 0 < shares(results(judge, ["m.size"], m=text))["size"] < 0.9


def test_a_spare_copy_of_the_starter_code_is_no_work(judge, hand_in):
    mended = "def size(n):\n    return abs(n) + 1\n"
    for text in (mended + STUB, STUB + mended):
        submission = read_submission(hand_in({"m.py": text}), judge.course)
        assert not submission.notes
        assert judge.grade(submission, judge.course.select(["m.size"])).score == 1


def test_a_notebook_holds_the_starter_code(judge, hand_in):
    for for_nbgrader in (True, False):
        notebook = make_notebook(judge.course, judge.course.modules["m"], for_nbgrader)
        code = "".join("".join(cell["source"]) for cell in json.loads(notebook)["cells"])
        assert "DAY = 12" in code and "DAY = 24" not in code and "STARTER" not in code
    work = {"m.ipynb": notebook.replace(b"DAY = 12", b"DAY = 24")}
    result = judge.grade(read_submission(hand_in(work), judge.course), judge.course.select())
    assert [e.status for e in result.exercises].count("not_started") == 4
    assert result.score == 1 and not result.notes


def test_it_is_verified_released_checked_and_reset(judge, tmp_path):
    assert prove(judge, judge.course.select(), fix=True, faults=False).complaints == []
    release(judge.course, tmp_path / "students")
    theirs = Course.find(tmp_path / "students")
    assert theirs.exercises == judge.course.exercises
    assert theirs.stub("m").read_text() == STUB
    theirs.stub("m").write_text(edited(IDLE_EDITS).replace(*MENDS["minutes"]))
    checked = json.loads(commands.run("check", "--json", cwd=theirs.root).stdout)
    assert {e["id"]: e["status"] for e in checked["exercises"]}["m.halved"] == "failed"
    reset(theirs, theirs.select())
    assert theirs.stub("m").read_text() == STUB


def test_a_class_run_gives_marks_only_for_what_is_mended(hand_in, tmp_path):
    texts = {"student-01": STUB, "student-02": edited(IDLE_EDITS), "student-03": edited(MENDS)}
    folder = hand_in({f"{name}/m.py": text for name, text in texts.items()})
    root = write(tmp_path, {"solutions/m.py": SOLUTION}).root
    done = commands.run("class", "grade", folder, "--jobs", 1, cwd=root)
    assert done.returncode == 0, done.stderr
    with (root / "results/grades.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["score"]) for row in csv.DictReader(file)] == [0, 0, 5]


ONE = '''\
from autograder.testing import inputs

@inputs(lambda rng: int(rng.integers(1, 999)))
def f(n):
    """Return 3n."""
    ### BEGIN SOLUTION
    return 3 * n
    ### STARTER
    # {}
    ### END SOLUTION
'''


def test_starter_code_that_is_right_is_refused(tmp_path):
    with AdvisingJudge(write(tmp_path, {"solutions/m.py": ONE.format("return n * 3")})) as judge:
        (complaint,) = prove(judge, judge.course.select(), fix=True, faults=False).complaints
    assert "starter code passes every test" in complaint


def test_starter_code_may_hang(tmp_path):
    course = write(tmp_path, {"solutions/m.py": ONE.format("while n: pass")})
    with AdvisingJudge(with_limits(course, cpu_seconds=SHORT)) as judge:
        assert shares(results(judge, m="def f(n): return n")) == {"f": 0}


def test_a_stub_follows_its_starter_code_unless_somebody_has_worked_on_it(tmp_path):
    def renewed(starter):
        course = write(tmp_path, {"solutions/m.py": ONE.format(starter)})
        assert list(check_stub(course, course.modules["m"], fix=True)) == []
        return course.stub("m")

    renewed("return n")
    assert "return 2 * n" in (path := renewed("return 2 * n")).read_text()
    path.write_text("def f(n): return n + n + n")
    assert "n + n + n" in renewed("return 4 * n").read_text()


def test_a_comment_about_starter_code_is_only_a_comment():
    assert "### STARTER CODE" in make_stub("### STARTER CODE\n" + ONE.format("return n"))
    with pytest.raises(InputError, match="students would get its code"):
        make_stub("### STARTER CODE\n" + ONE.partition("    ###")[0])


def test_an_exercise_with_no_region_of_its_own_or_in_a_helper_is_refused(tmp_path):
    given_away = '\n@inputs(lambda rng: 1)\ndef g(n):\n    """G."""\n    return f(n) + 1\n'
    course = write(tmp_path, {"solutions/m.py": ONE.format("return n") + given_away})
    with pytest.raises(InputError, match=r"m\.g would not be blank"):
        release(course, tmp_path / "students")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("### STARTER", "### Starter"),
        ("### STARTER", "# STARTER"),
        ("### STARTER", "### STARTER: return n"),
        ("# {}", "return n"),
        ("# {}", "### STARTER"),
        ("### END SOLUTION", "### END SOLUTION\n    ### STARTER"),
    ],
)
def test_a_mistyped_marker_is_refused(old, new):
    with pytest.raises(InputError, match="STARTER"):
        make_stub(ONE.replace(old, new))
