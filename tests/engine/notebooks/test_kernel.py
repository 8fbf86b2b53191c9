"""Released notebooks, run in a real kernel from a student's repository."""

import json

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from autograder.authoring.notebooks import write_course
from autograder.authoring.release import release
from autograder.authoring.scan import find_traces
from autograder.course import Course
from autograder.course.files import read_files
from autograder.intake.reader import read_submission
from autograder.study.history import source_so_far

MEAN = "def mean(x):\n    if not len(x):\n        raise ValueError\n    return sum(x) / len(x)"
WRONG = "def mean(x):\n    return (min(x) + max(x)) / 2"
CHECK = 'from autograder.study import notebook\nnotebook.check("stats.mean")'
PICTURE = '''def centre(ax, student):
    """The centre"""
    ax.axvline(student.mean([1, 2, 6]))


PANELS = [centre]
'''


def execute(book, folder):
    """Run All, which stops at an exception. Returns each cell's outputs by kind."""
    NotebookClient(book, timeout=200, resources={"metadata": {"path": folder}}).execute()
    said = []
    for cell in book.cells:
        said.append({})
        for output in cell.get("outputs", []):
            kind = output.get("name") or next(iter(output.data))
            said[-1][kind] = said[-1].get(kind, "") + output.get("text", "")
    return said


def code_cells(*sources):
    return [new_code_cell(source) for source in sources]


def test_a_sitting(course, cli, tmp_path):
    course.picture("stats").parent.mkdir()
    course.picture("stats").write_text(PICTURE)
    repository = tmp_path / "students"
    assert cli("release", repository, "--notebooks").returncode == 0
    path = repository / "notebooks" / "stats.ipynb"
    book = nbformat.read(path, 4)
    nbformat.validate(book)
    assert "SOLUTION" not in path.read_text()
    log = tmp_path / "log"
    steps = {
        "wrong": f"{WRONG}\nopen({str(log)!r}, 'a').write('once');",
        "fails": CHECK,
        "hint": 'notebook.hint("stats.mean")',
        "helper": "%%writefile mine.py\ntotal = sum",
        "right": "%%time\nfrom mine import total\n" + MEAN.replace("sum", "total"),
        "moved": "%cd /",
        "passes": CHECK,
        "unknown": 'notebook.check("stats.maen")',
        "picture": 'notebook.plot("stats")',
    }
    given = len(book.cells)
    book.cells += code_cells(*steps.values())
    outputs = execute(book, path.parent)
    said = dict(zip(steps, outputs[given:]))

    assert sum("Not started yet." in cell.get("stderr", "") for cell in outputs[:given]) == 2
    assert said["hint"]["stdout"].startswith("Hint 1 of 2: What do the values add up to?")
    assert list(said["passes"]) == ["stdout"] and "passes" in said["passes"]["stdout"]
    assert "Did you mean stats.mean?" in said["unknown"]["stderr"]
    assert list(said["picture"]) == ["image/png"]
    assert log.read_text() == "once"
    assert not (path.parent / ".course").exists()

    (repository / "exercises" / "stats.py").write_text(WRONG)
    (checked,) = json.loads(cli("check", "stats.mean", "--json", cwd=repository).stdout)[
        "exercises"
    ]
    shown = " ".join(said["fails"]["stderr"].split())
    assert " ".join(checked["feedback"].split()) in shown and checked["mistake"] in shown

    (repository / "exercises" / "stats.py").write_text(course.stub("stats").read_text())
    nbformat.write(book, path)
    assert cli("check", "stats.mean", cwd=repository).returncode == 0


def test_a_notebook_alone_in_a_folder_sets_itself_up(course, tmp_path):
    release(course, tmp_path / "out", notebooks=True)
    book = nbformat.read(tmp_path / "out/notebooks/stats.ipynb", 4)
    (alone := tmp_path / "alone").mkdir()
    book.cells = book.cells[:1] + code_cells(WRONG, CHECK, MEAN, CHECK)
    setup, _, fails, _, passes = execute(book, alone)
    assert not setup and "middle of the range" in fails["stderr"]
    assert "passes the visible tests" in passes["stdout"]
    assert (alone / ".course/autograder/study/notebook.py").is_file()
    assert not find_traces(course, read_files(alone / ".course", "."))

    # The cell is no part of the work, in the notebook or in a script that is made from it.
    nbformat.write(book, notebook := tmp_path / "stats.ipynb")
    (script := tmp_path / "stats.py").write_text(f"{book.cells[0].source}\n{'#' * 100_000}\n{MEAN}")
    for path in (notebook, script):
        text = read_submission(path, course).sources["stats"].text
        assert MEAN in text and "_set_up" not in text


def test_outside_any_course(tmp_path):
    (said,) = execute(new_notebook(cells=code_cells(CHECK)), tmp_path)
    assert "The course's tests were not found" in said["stderr"]


@pytest.mark.parametrize("layout", ["repository", "nbgrader"])
def test_a_module_that_imports_another(course, tmp_path, layout):
    text = (
        course.solution("tools").read_text().replace('"""\n', '"""\nfrom .stats import mean\n', 1)
    )
    course.solution("tools").write_text(text.replace("f(b) - f(a)\n", "mean([f(b)]) - f(a)\n"))
    if layout == "nbgrader":
        write_course(course, tmp_path / "out", ["stats", "tools"])
        path = tmp_path / "out/source/tools/tools.ipynb"
    else:
        release(course, tmp_path / "out", notebooks=True)
        path = tmp_path / "out/notebooks/tools.ipynb"
        nbformat.write(new_notebook(cells=code_cells(MEAN)), path.with_name("stats.ipynb"))
    book = nbformat.read(path, 4)
    book.cells = book.cells[: 4 + (layout == "repository")] + code_cells(
        "def slope(f, a, b):\n    return mean([f(b) - f(a)]) / (b - a)",
        "slope(abs, 1, 3)",
        'notebook.check("tools.slope")',
    )
    assert list(execute(book, path.parent)[-1]) == ["stdout"]
    assert book.cells[-2].outputs[0].data["text/plain"] == "1.0"


def test_a_check_reruns_only_what_the_answers_need(shared_course: Course):
    needed = [
        "n = 3",
        "TABLE = []",
        "for i in range(n):\n    TABLE.append(i)",
        "import sys; sys.setrecursionlimit(5000)",
        "def mean(x):\n    return TABLE[x]",
    ]
    experiments = ["x = mean(0)", "while True:\n    print(x)", "mean(1)"]
    source = source_so_far(needed + experiments, shared_course.modules["stats"], shared_course)
    assert source.text.strip() == "\n".join(needed)
    assert source.where(7) == "this notebook, cell 5, line 2"


def test_a_check_reads_a_cell_written_to_the_module_s_file(shared_course: Course):
    cells = ["%%writefile stats.py\ndef mean(x):\n    return 1"]
    assert "def mean" in source_so_far(cells, shared_course.modules["stats"], shared_course).text
