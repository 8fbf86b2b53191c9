"""A pull request that fills in a released notebook."""

import json

import pytest

from autograder.authoring.importing.modules import import_notebooks
from autograder.authoring.release import release
from autograder.course import Course
from tests.engine.notebooks import sources

WRONG = "def mean(x):\n    return (min(x) + max(x)) / 2"
RIGHT = "%%time\ndef deviations(x):\n    return np.asarray(x) - np.mean(x)"


def test_both_workflows_read_a_notebook(term):
    released = term.folder / "released"
    release(term.course, released, notebooks=True)
    term.hub.push(released, term.public)
    book = json.loads((released / "notebooks/stats.ipynb").read_bytes())
    answers = [cell for cell in book["cells"] if "".join(cell["source"]).startswith("def ")]
    answers[0]["source"], answers[1]["source"] = WRONG, RIGHT
    pull = term.hand_in("student-01", {"notebooks/stats.ipynb": json.dumps(book)})

    job = term.check(pull)
    assert "1 of 2 pass the visible tests" in job.log
    assert "file=notebooks/stats.ipynb" in job.log
    term.grade()
    assert "middle of the range" in term.comment(pull)


@pytest.mark.slow
def test_both_workflows_read_an_imported_notebook(term, hand_in):
    import_notebooks(term.course.root, hand_in(sources.RAIN_FILES))
    course = Course.find(term.course.root)
    release(course, term.folder / "released", ["rain_gauge"])
    term.hub.push(term.folder / "released", term.public)
    term.push_course()
    cells = sources.filled(
        sources.released(course, "rain_gauge"), clip=sources.CLIP, total="total = 0"
    )
    pull = term.hand_in("student-01", {"notebooks/week3/Rain gauge.ipynb": sources.notebook(cells)})

    assert "3 of 5 pass the visible tests" in term.check(pull).log
    term.grade()
    assert "Failed a hidden test: total-value" in term.comment(pull).replace("\\", "")
    assert "7.5" not in term.comment(pull)
