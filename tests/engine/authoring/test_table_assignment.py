"""An assignment on a table of data, handed in by each route. Its private rows stay private."""

import csv
import json
import re
import tempfile
import tomllib
from pathlib import Path

import nbformat
import numpy as np
import pytest

from autograder.course import Course
from autograder.course.files import read_files
from tests.engine.authoring.test_one_file import run
from tests.engine.github.conftest import Term, hub  # noqa: F401
from tests.engine.github.test_pull_requests import everything_in
from tests.engine.gradescope.test_gradescope import Container
from tests.engine.grading.courses import write
from tests.engine.notebooks.conftest import own_jupyter  # noqa: F401
from tests.engine.notebooks.test_kernel import execute

BIRDS = '''
"""Telling birds apart. data/birds.csv has the columns kind, bill and wing."""

import numpy as np
import pandas as pd


def load(path):
    """Read a CSV file as a DataFrame.

    >>> load("data/birds.csv").shape
    (60, 3)
    """
    ### BEGIN SOLUTION
    return pd.read_csv(path)
    ### END SOLUTION


def clean(table):
    """Return the rows that have no missing value, numbered from 0.

    >>> len(clean(pd.read_csv("data/birds.csv")))
    54
    """
    ### BEGIN SOLUTION
    return table.dropna().reset_index(drop=True)
    ### END SOLUTION


class Classifier:
    """Predict the kind of at least 90 % of new birds, from a DataFrame of bill and wing."""

    def fit(self, X, y):
        """Learn from the rows of X, whose kinds are the Series y. Return self."""
        ### BEGIN SOLUTION
        self.centres = X.groupby(y).mean()
        return self
        ### END SOLUTION

    def predict(self, X):
        """Return a kind for each row of X."""
        ### BEGIN SOLUTION
        gaps = ((X.to_numpy()[:, None] - self.centres.to_numpy()) ** 2).sum(axis=2)
        return np.array(self.centres.index)[gaps.argmin(axis=1)]
        ### END SOLUTION
'''
BIRDS_SUITE = """
import numpy as np
import pandas as pd
from birds import Classifier, clean, load

PRIVATE = "tests/hidden/data/new_birds.csv"


def test_load():
    pd.testing.assert_frame_equal(load(PRIVATE), pd.read_csv(PRIVATE))


def test_clean():
    table = pd.read_csv(PRIVATE)
    pd.testing.assert_frame_equal(clean(table), table.dropna().reset_index(drop=True))


def test_new_birds():
    known, new = pd.read_csv("data/birds.csv").dropna(), pd.read_csv(PRIVATE).dropna()
    model = Classifier()
    assert model.fit(known[["bill", "wing"]], known.kind) is model
    assert np.mean(np.asarray(model.predict(new[["bill", "wing"]])) == new.kind) >= 0.9
"""
WITH_SKLEARN = """
import pandas as pd
from sklearn.linear_model import LogisticRegression
load = lambda file: pd.read_csv(file)
def clean(df): df.dropna(inplace=True, ignore_index=True); return df
class Classifier:
    def fit(self, X, y): self.model = LogisticRegression().fit(X, y); return self
    def predict(self, X): return self.model.predict(X)
"""
TELLS_ALL = """
def load(path): raise ValueError(open(path).read())
def clean(table): print(table.to_csv()); return table
class Classifier:
    def fit(self, X, y): return self
    def predict(self, X): raise ValueError(X.to_csv())
"""


def birds(seed, count, digits):
    """Model-made rows. Each private measurement ends in the given digits."""
    rng = np.random.default_rng(seed)
    rows = ["kind,bill,wing"]
    for n in range(count):
        bill, wing = rng.normal(10 + 8 * (n % 2), 1, 2)
        rows.append(f"{'ab'[n % 2]}-bird,{bill:.1f}{digits},{f'{wing:.1f}{digits}' * (n % 10 > 0)}")
    return "\n".join(rows) + "\n"


def assert_private(*texts, **folders):
    files = {(key, n): c for key, f in folders.items() for n, c in read_files(f, ".").items()}
    files |= {number: text.encode() for number, text in enumerate(texts)}
    assert [name for name, content in files.items() if re.search(rb"\d\.\d7351\b", content)] == []


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The course, which has been released to the folder students/ beside it."""
    files = {"solutions/birds.py": BIRDS, "tests/hidden/test_birds.py": BIRDS_SUITE}
    assert sum(len(text.strip().split("\n")) for text in files.values()) <= 80
    files["data/birds.csv"] = birds(1, 60, "")
    files["tests/hidden/data/new_birds.csv"] = birds(2, 40, 7351)
    settings = 'libraries = ["pandas", "sklearn"]\n[project]\ndependencies = ["numpy>=2"]'
    root = write(tmp_path_factory.mktemp("birds") / "course", files, settings).root
    released = run(root, "release", "../students", "--notebooks")
    assert released.returncode == 0, released.stdout + released.stderr
    assert_private(released.stdout, released.stderr, students=root.parent / "students")
    return Course.find(root)


def filled_in(course, answers):
    """The released notebook, with each definition's cell replaced by one of the answers."""
    book = nbformat.read(course.root.parent / "students/notebooks/birds.ipynb", 4)
    cells = [cell for cell in book.cells if re.match("def |class ", cell.source)]
    parts = re.split(r"\n(?=def clean|class )", answers.strip())
    for cell, part in zip(cells, parts, strict=True):
        cell.source = part
    return book


def test_both_copies_install_its_libraries(course):
    for folder in (course.root, course.root.parent / "students"):
        project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        assert {"pandas", "scikit-learn"} <= set(project["dependencies"])


@pytest.mark.slow
def test_the_notebook_in_a_kernel(course):
    said = execute(filled_in(course, WITH_SKLEARN), course.root.parent / "students/notebooks")
    assert str(said).count("passes the visible tests") == 3, said


def test_check_and_a_class_run(course, tmp_path):
    students, out = course.root.parent / "students", tmp_path / "out"
    book = filled_in(course, WITH_SKLEARN)
    (students / "exercises/birds.py").write_text(WITH_SKLEARN)
    checked = run(students, "check")
    assert "3 of 3 pass" in checked.stdout, checked.stdout

    work = {"student-01/birds.ipynb": nbformat.writes(book), "student-02/birds.py": TELLS_ALL}
    for name, text in work.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True)
        (tmp_path / "class" / name).write_text(text)
    done = run(course.root, "class", "grade", tmp_path / "class", "--out", out, "--jobs=1")
    rows = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["score"] for row in rows] == ["3", "0"]
    full = run(course.root, "grade", tmp_path / "class/student-02", "--full", "--json").stdout
    assert len(json.loads(full)["exercises"]) == 3
    assert_private(done.stdout, done.stderr, full, out=out)


def test_pull_requests(course, hub, tmp_path):  # noqa: F811
    term = Term(hub, course, tmp_path, only=())
    right = term.hand_in("student-01", {"exercises/birds.py": WITH_SKLEARN})
    notebook = nbformat.writes(filled_in(course, TELLS_ALL))
    telling = term.hand_in("student-02", {"notebooks/birds.ipynb": notebook})
    assert "3 of 3 pass the visible tests" in term.check(right).log
    graded = term.grade()
    assert "3 of 3 exercises pass" in term.comment(right), graded.log
    assert "Failed a hidden test: New birds" in term.comment(telling)
    assert_private(everything_in(graded), term.comment(right), term.comment(telling))


@pytest.mark.slow
def test_gradescope(course):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        container = Container(Path(folder), lambda *words: run(course.root, *words)).borrow_python()
        assert container.run({"birds.py": WITH_SKLEARN})["score"] == 3
        results = container.run({"birds.py": TELLS_ALL})
    assert results["score"] == 0 and "New birds" in results["tests"][2]["output"]
    assert_private(json.dumps(results), container.done.stdout, container.done.stderr)
