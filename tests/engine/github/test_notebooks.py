"""A pull request that fills in a released notebook."""

import json

from autograder.authoring.release import release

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
