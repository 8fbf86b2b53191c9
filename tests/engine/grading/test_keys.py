"""No mark depends on what was stored, or on what else is graded."""

import random

import pytest
from hypothesis.internal.conjecture import providers

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course, key
from autograder.errors import GraderFault
from autograder.judge import properties
from autograder.judge.runner import Runner
from autograder.judge.suites import Suites
from tests.engine.grading.answers import RIGHT, full_marks, mean_after
from tests.engine.grading.courses import graded, solved, work, write

DOUBLE = {"solutions/twice.py": solved("twice(n)", "return 2 * n")}
WRONG_ON_9 = "def twice(n): return 0 if n == 9 else 2 * n"
HEADER = "import pytest\nfrom pathlib import Path\nfrom twice import twice\n"
READS = HEADER + "def test_rows():\n for n in map(int, open({!r})): assert twice(n) == 2 * n"
FROM_FIXTURE = HEADER + "def test_rows(rows):\n for n in rows: assert twice(n) == 2 * n"
FIXTURE = "import pytest\n@pytest.fixture\ndef rows(): return [{}]"


@pytest.mark.parametrize(
    "name", ["data/rows.txt", "tests/hidden/data/rows.txt", "elsewhere/rows.txt", "../rows.txt"]
)
def test_an_edited_data_file_gives_the_new_verdict(tmp_path, name):
    suite = {"tests/hidden/test_twice.py": READS.format(name)}
    course = write(tmp_path / "course", {**DOUBLE, **suite, name: "3\n4"})
    assert graded(course, twice=WRONG_ON_9)["twice"].status == "passed"
    write(course.root, {name: "3\n9"})
    assert graded(course, twice=WRONG_ON_9)["twice"].status == "failed"
    with AdvisingJudge(course) as judge:
        result = judge.grade(work(twice=WRONG_ON_9), course.select())
    assert result.reusable == ("data/" in name)


@pytest.mark.parametrize("name", ["conftest.py", "tests/conftest.py", "tests/hidden/conftest.py"])
def test_an_edited_fixture_gives_the_new_verdict(tmp_path, name):
    files = {**DOUBLE, "tests/hidden/test_twice.py": FROM_FIXTURE, name: FIXTURE.format("3, 4")}
    course = write(tmp_path, files)
    assert graded(course, twice=WRONG_ON_9)["twice"].status == "passed"
    write(tmp_path, {name: FIXTURE.format("3, 4, 9")})
    assert graded(course, twice=WRONG_ON_9)["twice"].status == "failed"


def test_a_row_added_to_a_file_that_feeds_parametrize(tmp_path):
    suite = HEADER + (
        '@pytest.mark.parametrize("n", Path("data/rows.txt").read_text().split())\n'
        "def test_row(n): assert twice(int(n)) == 2 * int(n)"
    )
    course = write(tmp_path, {**DOUBLE, "tests/hidden/test_twice.py": suite})
    for rows in ("3 4", "3 4 5"):
        write(tmp_path, {"data/rows.txt": rows})
        assert graded(course, twice="def twice(n): return n + n")["twice"].status == "passed"


def test_damaged_cases_are_drawn_again(course, grade):
    rng = random.Random(0)
    places = [Suites(course).location(exercise.id) for exercise in course.select(["stats"])]
    stored = {path: path.read_bytes() for path in places}
    assert len(stored) == 2
    for path, content in stored.items():
        damaged = bytearray(content)
        damaged[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        stored[path] = damaged
    with AdvisingJudge(course) as judge:
        assert full_marks(grade(RIGHT, judge=judge))
    assert all(path.read_bytes() != damaged for path, damaged in stored.items())


def test_any_installed_library_is_part_of_the_key(course, tmp_path, monkeypatch):
    before = key.Keys(course).of_result(course.select(), ())
    (tmp_path / "site" / "newcomer-1.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(key, "tools", key.tools.__wrapped__)
    assert key.Keys(course).of_result(course.select(), ()) != before


def test_only_a_module_whose_tests_or_work_changed_is_tested_again(course, monkeypatch):
    tested, run = [], Runner.run

    def watched(self, test, *rest, **more):
        tested.append(test.identity.exercise.module)
        return run(self, test, *rest, **more)

    def modules_tested(**texts):
        tested.clear()
        graded(Course.find(course.root), **texts)
        return set(tested)

    monkeypatch.setattr(Runner, "run", watched)
    texts = {"stats": RIGHT, "tools": course.solution("tools").read_text()}
    assert modules_tested(**texts) == {"stats", "tools"}
    assert modules_tested(**texts) == set()
    assert modules_tested(**texts | {"stats": RIGHT + "# edited"}) == {"stats"}
    with course.suite("tools", hidden=True).open("a") as suite:
        suite.write("# edited\n")
    assert modules_tested(**texts) == {"tools"}


@pytest.mark.parametrize(
    ("trace", "sign"),
    [
        ("np.seterr(all='raise')", "np.geterr()['divide'] == 'raise'"),
        ("import warnings; warnings.simplefilter('error')", "warnings.filters[0][0] == 'error'"),
        ("seen.append(1)", "seen"),
        ("global flag; flag = True", "flag"),
        ("table[0] = 1", "table[0]"),
        ("Box.full = True", "Box.full"),
        ("np.pi = 3", "np.pi == 3"),
        ("open('left', 'w').close()", "os.path.exists('left')"),
        ("import sys; sys.setrecursionlimit(90)", "sys.getrecursionlimit() == 90"),
    ],
)
def test_one_exercise_leaves_nothing_for_the_next(grade, trace, sign):
    code = mean_after(trace) + (
        "import os, sys, warnings\nseen, flag, table = [], False, np.zeros(2)\n"
        "class Box: full = False\n"
        f"def deviations(x): return None if {sign} else np.asarray(x) - np.mean(x)\n"
    )
    assert grade(code).exercises[1] == grade(code, "deviations").exercises[0]
    assert grade(code).exercises[1].status == "passed"


def test_hypothesis_mixes_in_no_constants_from_loaded_modules(shared_course, monkeypatch):
    assert (
        "_get_local_constants"
        in providers.HypothesisProvider._local_constants.func.__code__.co_names
    )
    monkeypatch.delattr(providers, "_get_local_constants")
    with pytest.raises(GraderFault, match="Hypothesis"):
        properties.configure(shared_course)


def test_an_imported_modules_tests_matter_only_to_a_failure(tmp_path, monkeypatch):
    header = "from autograder.testing import inputs, vectors\n"
    given = "@inputs(vectors(min_size=3))"
    files = {
        "solutions/vectors.py": header + solved("first(x)", "return x[0]", above=given),
        "solutions/wider.py": header + solved("twice(x)", "return 2 * x[0]", above=given),
    }
    course = write(tmp_path, files)
    wider = "from .vectors import first\ndef twice(x): return 2 * first(x)"
    right, wrong = "def first(x): return x[0]", "def first(x): return x[1]"
    for first in (right, wrong):
        assert graded(course, ["wider"], vectors=first, wider=wider)["twice"].status == "passed"
    write(tmp_path, {"solutions/vectors.py": files["solutions/vectors.py"].replace("[0]", "[1]")})
    assert graded(course, ["wider"], vectors=wrong, wider=wider)["twice"].status == "failed"
    monkeypatch.setattr("autograder.judge.grading.Grading.attempts", None)
    assert graded(course, ["wider"], vectors=right, wider=wider)["twice"].status == "passed"


def test_what_a_conftest_reads_counts_for_every_module(tmp_path):
    files = {
        "tests/hidden/conftest.py": FIXTURE.format("*ROWS")
        + "\nROWS = eval(open('../rows').read())"
    }
    for name in ("one", "two"):
        files[f"solutions/{name}.py"] = solved("twice(n)", "return 2 * n")
        files[f"tests/hidden/test_{name}.py"] = FROM_FIXTURE.replace("from twice", f"from {name}")
    for rows, status in [("3, 4", "passed"), ("3, 9", "failed")]:
        course = write(tmp_path / "course", {**files, "../rows": rows})
        with AdvisingJudge(course, reuse=course.state / "results") as judge:
            result = judge.grade(work(one=WRONG_ON_9, two=WRONG_ON_9), course.select())
        assert [exercise.status for exercise in result.exercises] == [status] * 2
