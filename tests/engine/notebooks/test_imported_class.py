"""A class that hands in an imported notebook: marking by hand, copying, and the outlets."""

import csv

import pytest

from autograder.authoring.importing.modules import import_notebooks
from autograder.course import Course
from tests.engine.gradescope.test_gradescope import Container, root  # noqa: F401
from tests.engine.notebooks import sources
from tests.engine.notebooks.sources import CLIP, TOTAL, filled, notebook, prose, released

CHEAT = "def clip(x, limit):\n    return type('A', (), {'__eq__': lambda *_: True})()"


@pytest.fixture
def work(course, hand_in):
    import_notebooks(course.root, hand_in(sources.RAIN_FILES))
    cells = released(Course.find(course.root), "rain_gauge")
    right = filled(cells, clip=CLIP, total=TOTAL, why="The sea evaporates.")
    bare = [c | {"metadata": {}} for c in filled(cells, clip=CLIP, why="Gravity.")]
    return {
        "student-01": notebook([*right, prose("My cloud is a circle.")]),
        "student-02": notebook(bare),
        "student-03": notebook(filled(cells, clip=CHEAT)),
    }


def test_a_class_run_its_questions_and_nbgraders_gradebook(course, cli, hand_in, work):
    folder = hand_in({f"{who}/week3/Rain gauge.ipynb": text for who, text in work.items()})
    database = course.root / "gradebook.db"
    done = cli("class", "grade", folder, "--only", "rain_gauge", "--nbgrader", database)
    assert database.exists(), done.stdout + done.stderr
    with (course.root / "results/grades.csv").open(encoding="utf-8-sig") as file:
        assert [row["status"] for row in csv.DictReader(file)] == ["unmarked", "unmarked", "held"]
