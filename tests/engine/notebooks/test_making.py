"""`notebooks` and `release --notebooks`: what they write, keep and refuse."""

import json

import nbformat
import pytest
from nbgrader.preprocessors import ClearSolutions

from autograder.authoring.cells import make_notebook
from autograder.authoring.notebooks import write_course
from autograder.authoring.release import release
from autograder.errors import InputError

HELPER = "### BEGIN SOLUTION\ndef _secret(x):\n    return len(x)\n### END SOLUTION\n"


def cells(course, module="stats", for_nbgrader=True):
    book = nbformat.reads(make_notebook(course, course.modules[module], for_nbgrader), 4)
    nbformat.validate(book)
    return book


def run_answers(book):
    namespace = {}
    for cell in book.cells:
        if cell.cell_type == "code" and "notebook." not in cell.source:
            exec(cell.source, namespace)
    return namespace


def test_private_helpers_work_in_the_source_and_leave_no_trace(course):
    path = course.solution("stats")
    path.write_text(path.read_text().replace("/ len(x)", "/ _secret(x)") + "\n\n" + HELPER)
    assert run_answers(cells(course))["mean"]([1, 3]) == 2
    cleared, _ = ClearSolutions().preprocess(cells(course), {})
    for released in (cleared, cells(course, for_nbgrader=False)):
        assert "_secret" not in nbformat.writes(released)
        with pytest.raises(NotImplementedError):
            run_answers(released)["mean"]([1])
        assert "deviations" in run_answers(released)


def test_a_check_waits_for_what_its_solution_needs(course):
    path = course.solution("stats")
    text = path.read_text().replace("/ len(x)", "/ given(x)")
    path.write_text(text + "\n\ndef given(x):\n    return len(x)\n")
    sources = [cell.source for cell in cells(course).cells]
    assert sources[-2].startswith("def given") and "stats.mean" in sources[-1]


def test_a_lesson_keeps_its_pictures(course):
    (course.root / "docs/lessons/a b.png").write_bytes(b"png")
    course.lesson("stats").write_text("# S\n\n![A](a%20b.png)\n\n## What to do next\n\nEdit it.\n")
    lesson = cells(course).cells[0]
    assert lesson.source == "# S\n\n![A](attachment:docs-lessons-a-b.png)"
    assert lesson.attachments == {"docs-lessons-a-b.png": {"image/png": "cG5n"}}
    assert cells(course, for_nbgrader=False).cells[0].source.endswith("(../docs/lessons/a%20b.png)")


def test_a_rerun_updates_but_keeps_an_instructors_edits(course, cli, tmp_path):
    out = tmp_path / "nbgrader"
    write_course(course, out, ["stats", "tools"])
    (out / "nbgrader_config.py").write_text("# mine")
    for name in ("stats", "tools"):
        book = nbformat.read(path := out / f"source/{name}/{name}.ipynb", 4)
        book.cells[2].execution_count = 1
        if name == "tools":
            book.cells.append(nbformat.v4.new_markdown_cell("An essay question"))
        nbformat.write(book, path)
        course.lesson(name).write_text("# Revised")
    done = cli("notebooks", out)
    assert done.stdout.count("Left alone") == 1 and "tools.ipynb" in done.stdout
    assert "Revised" in (out / "source/stats/stats.ipynb").read_text()
    assert "An essay question" in (out / "source/tools/tools.ipynb").read_text()
    assert (out / "nbgrader_config.py").read_text() == "# mine"


def test_a_lesson_that_gives_an_answer_away_is_refused(course, tmp_path):
    course.lesson("stats").write_text(course.solution("stats").read_text())
    with pytest.raises(InputError, match="something private"):
        write_course(course, tmp_path / "out", ["stats"])
    assert not (tmp_path / "out").exists()


def test_later_releases_add_notebooks_and_leave_released_ones_alone(course, tmp_path):
    out = tmp_path / "students"
    release(course, out, ["stats"], notebooks=True)
    before = (out / "notebooks/stats.ipynb").read_bytes()
    course.lesson("stats").write_text("# Revised")
    assert release(course, out, ["tools"]).stale_stubs == ["notebooks/stats.ipynb"]
    assert (out / "notebooks/stats.ipynb").read_bytes() == before
    assert json.loads((out / "notebooks/tools.ipynb").read_bytes())["cells"]
