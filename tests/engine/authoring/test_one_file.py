"""Modules in one file."""

import re
from pathlib import Path

import numpy as np
import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring.verify import verify_course
from autograder.course import Course
from autograder.course.files import read_files
from autograder.course.stubs import make_stub
from autograder.errors import InputError
from autograder.sandbox.host.launch import SANDBOX
from autograder.sandbox.worker.wire import Codec
from tests.engine import commands
from tests.engine.grading.courses import results, solved, write

PAGE = Path(__file__).parents[3] / "docs" / "authoring.md"
RIDGE = re.search(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)[1]
BY_SVD = """
import numpy as np
def ridge(A, b, penalty):
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return list(Vt.T @ (s / (s**2 + penalty) * (U.T @ b)))
"""
FORGETS_LAM = "import numpy as np\ndef ridge(X, y, lam): return np.linalg.solve(X.T @ X, X.T @ y)"
HEADER = "import numpy as np\nfrom autograder.testing import inputs\n"


def run(root, *arguments):
    return commands.run(*arguments, cwd=root)


def complaints(course):
    return [c for _, found in verify_course(course, [], SANDBOX, jobs=1) for c in found.complaints]


def test_the_first_example_of_the_manual_is_released_checked_and_graded(tmp_path):
    course = write(tmp_path / "course", {"solutions/ridge.py": RIDGE})
    assert complaints(course) == []
    assert "inputs" not in course.stub("ridge").read_text()
    released = run(course.root, "release", students := tmp_path / "students")
    assert released.returncode == 0, released.stderr
    assert not any(b"0.1, 2" in content for content in read_files(students, "course").values())
    (students / "exercises/ridge.py").write_text(BY_SVD)
    assert run(students, "check").returncode == 0
    (students / "exercises/ridge.py").write_text(BY_SVD.replace("list(Vt", "list(-Vt"))
    assert "A sign is wrong in `-Vt.T`" in run(students, "check").stdout
    with AdvisingJudge(Course.find(course.root)) as judge:
        lstsq = BY_SVD + "    np.linalg.lstsq(A, b)"
        answers = [RIDGE, BY_SVD, "def ridge(X, y, lam): return [1.0, 2.0]", FORGETS_LAM, lstsq]
        assert [results(judge, ridge=text)["ridge"].score for text in answers] == [1, 1, 0, 0, 0]


def test_derived_probes_do_not_depend_on_the_hidden_seed(tmp_path):
    found = []
    for seed in ("one", "two"):
        course = write(tmp_path / seed, {"solutions/ridge.py": RIDGE})
        settings = course.root / "pyproject.toml"
        settings.write_text(settings.read_text().replace("5eed0f7e575", seed))
        with AdvisingJudge(Course.find(course.root)) as judge:
            found.append(judge.probes.inputs(course.exercises["ridge.ridge"]))
    assert found[0] == found[1] != []


def test_inputs_from_a_private_file_give_no_probes_and_their_cases_are_stored(tmp_path):
    private = "tests/hidden/data/rain.txt"
    rows = f"@inputs(lambda rng: rng.choice(np.loadtxt({private!r}), 3))"
    path = f"@inputs(lambda rng: ({private!r}, int(rng.integers(30))))"
    solution = solved("top(x)", "return max(x)", above=rows)
    solution += solved("row(path, n)", "return np.loadtxt(path)[n]", above=path)
    files = {"solutions/m.py": HEADER + solution, private: "\n".join(map(str, range(30)))}
    with AdvisingJudge(write(tmp_path, files)) as judge:
        judge.prepare(exercises := judge.course.select())
        assert [judge.probes.of(exercise) for exercise in exercises] == [[], []]
        assert judge.suites.unkeyed == {}


def test_the_stub_leaves_out_what_only_inputs_uses():
    solution = (
        "from hypothesis import strategies as st\n" + HEADER + "LIMIT = 9\n"
        "def sizes():\n    return st.integers(0, LIMIT)\n"
        + solved("f(n)", "return n", above="@inputs(\n    sizes(),\n)")
    )
    assert not re.search("hypothesis|inputs|sizes", stub := make_stub(solution))
    assert "import numpy as np" in stub and "LIMIT" not in stub


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("### ", "# ", 'change "# BEGIN SOLUTION" to exactly'),
        ("### ", "###", "to exactly"),
        ("SOLUTION", "solution", "to exactly"),
        (" SOLUTION", "", "line 9 has @inputs, but students would get its code"),
        ("Ridge", "\0", "null bytes"),
    ],
)
def test_a_solution_that_is_not_properly_marked_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        make_stub(RIDGE.replace(old, new))


MIXED = (
    "from hypothesis import strategies as st\n"
    + HEADER
    + solved(
        "halves(xs)",
        "if not xs: raise ValueError\nreturn np.array(xs) / 2 + 0 * (1 / xs[0])",
        "Halve each. Raise ValueError if there are none. Without: for loops.\n\n"
        ">>> halves([1, 3]).tolist()\n[0.5, 1.5]\n>>> print(halves([2 / 3]))\n[0.33333333]\n",
        "@inputs(st.lists(st.integers(0, 9), max_size=4))",
    )
    + '''
# Set `best` to the best number.
### BEGIN SOLUTION
best = 7
### END SOLUTION

class Centre:
    """Learn `mean_`, and subtract it."""

    @inputs(lambda rng: rng.normal(size=5), once=True)
    def fit(self, x):
        """Return self."""
        ### BEGIN SOLUTION
        self.mean_ = x.mean()
        return self
        ### END SOLUTION

    @inputs(lambda rng: rng.normal(size=3))
    def predict(self, x):
        ### BEGIN SOLUTION
        return x - self.mean_
        ### END SOLUTION
'''
)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    with AdvisingJudge(
        write(tmp_path_factory.mktemp("mixed"), {"solutions/mix.py": MIXED})
    ) as judge:
        yield judge


GUARD = "def halves(xs):\n    if not xs: raise ValueError\n    return "


@pytest.mark.parametrize(
    ("change", "failing"),
    [
        (GUARD + "list(np.divide(xs, 2))", None),  # and no ZeroDivisionError, which is not named
        ("def halves(xs): return np.divide(xs, 2)", "halves"),
        (GUARD + "[x / 2 for x in xs]", "halves"),
        ("best = 8", "best"),
        ("best = ...", "best"),
        ("Centre.fit = lambda self, x: setattr(self, 'mean_', x.mean())", "Centre"),
        ("Centre.predict = lambda self, x: x - x.mean()", "Centre"),
    ],
)
def test_what_is_derived_from_the_file(mixed, change, failing):
    text = re.sub(r".*(@inputs|import inputs|hypothesis).*", "", MIXED) + change
    found = results(mixed, mix=text)
    assert list(found) == ["halves", "best", "Centre"]
    assert [name for name, r in found.items() if r.status != "passed"] == [failing] * bool(failing)


def test_the_class_in_the_manual_is_tested_on_what_it_remembers(tmp_path):
    text = re.search(r"```python\n(class Tally.*?)```", PAGE.read_text(encoding="utf-8"), re.S)[1]
    text += "    @inputs()\n    def read(self): return self.total\n"
    once = "    is_open = [1]\n    @inputs()\n    def close(self): self.is_open = self.is_open[0]\n"
    right = re.sub(r".*@inputs.*", "", text + once)
    with AdvisingJudge(write(tmp_path, {"solutions/m.py": HEADER + text + once})) as judge:
        assert results(judge, m=right)["Tally"].status == "passed"
        assert 0 < results(judge, m=right.replace("+=", "="))["Tally"].score < 0.5


def test_a_wrong_list_is_described_as_a_list(tmp_path):
    doc = ">>> evens([1, 2])\n[2]\n>>> evens([4, 7])[0]\n4\n"
    course = write(tmp_path, {"solutions/plain.py": solved("evens(xs)", "return xs", doc)})
    (course.root / "solutions").rename(course.root / "exercises")
    write(
        tmp_path,
        {
            "course/plain.toml": "",
            "course/stubs/plain.py": make_stub(course.stub("plain").read_text()),
        },
    )
    with AdvisingJudge(Course.find(tmp_path), hidden=False) as judge:
        empty, off = (
            results(judge, plain=f"def evens(xs): return {body}")["evens"].feedback
            for body in ("[]", "[2]")
        )
    assert "This has 0 items, not 1." in empty and "2 is not 4." in off
    assert empty.count("Called:") == 1


def test_a_suite_that_a_trivial_answer_passes_fails_verify_unless_that_is_meant(tmp_path):
    files = {"solutions/say.py": solved("greet()", "return 'hello'")}
    files["tests/hidden/test_say.py"] = (
        "from say import *\ndef test_it(): assert greet() == 'hello'"
    )
    assert "does no work earns points" in complaints(write(tmp_path, files))[0]
    declared = {"course/say.toml": "[exercises.greet]\nallow_trivial = true"}
    assert complaints(write(tmp_path, declared)) == []


def test_tables_cross_unchanged():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {
            "n": [1, 2, 3],
            "x": [0.5, np.nan, 2.0],
            "word": ["a", None, "c"],
            "kind": pd.Categorical(["u", "v", "u"], ordered=True),
            "count": pd.array([1, None, 3], "Int64"),
            "when": pd.to_datetime(["2026-01-01", None, "2026-03-01"]),
            "zoned": pd.date_range("2026-01-01", periods=3, tz="Asia/Tokyo"),
        }
    )
    for table in (frame, frame.set_index(["word", "n"]), frame[:0], frame[[]], frame.T.iloc[:2]):
        pd.testing.assert_frame_equal(Codec().decode(Codec().encode(table)), table)
    for name in frame:
        pd.testing.assert_series_equal(Codec().decode(Codec().encode(frame[name])), frame[name])
