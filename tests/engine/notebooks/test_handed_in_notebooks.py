"""Notebooks as students hand them in, graded with no kernel."""

import json
import textwrap
import tracemalloc

import pytest

from autograder.errors import Unreadable
from autograder.intake.cells import join_cells
from autograder.intake.reader import read_submission

MEAN = '''def mean(x):
    """The average."""
    if len(x) == 0:
        raise ValueError
    return sum(x) / len(x)'''
DEVIATIONS = '''def deviations(x):
    """From the mean."""
    return np.asarray(x) - np.mean(x)'''
NUMPY = "import numpy as np"
WRONG = "def mean(x):\n    return (min(x) + max(x)) / 2"
STUB = "def mean(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
CHECK = 'from autograder.study import notebook\n\nnotebook.check("stats.mean")'
TALLY = "class Tally:\n    def __init__(self, total):\n        self.total = total"
ADD = "    def __add__(self, b):\n        return Tally(self.total + getattr(b, 'total', b))"


def notebook(*cells, **fields):
    """As Colab saves one: no ids and no metadata. A dict is a whole cell."""
    cells = [
        c if isinstance(c, dict) else {"cell_type": "code", "source": c.splitlines(True)}
        for c in cells
    ]
    return json.dumps({"cells": cells, "nbformat": 4, **fields}, indent=1)


RIGHT = notebook(NUMPY, MEAN, CHECK, DEVIATIONS)
UNTOUCHED = notebook(NUMPY, STUB, CHECK)


def statuses(result):
    return [exercise.status for exercise in result.exercises]


COSTS_NOTHING = {
    "check cells": [NUMPY, MEAN, CHECK, DEVIATIONS, 'notebook.plot("stats")'],
    "merged with a check cell": [NUMPY, f"{MEAN}\n{CHECK}\n{DEVIATIONS}"],
    "copied": [NUMPY, MEAN, MEAN, DEVIATIONS],
    "stub left above": [NUMPY, STUB, DEVIATIONS, MEAN],
    "prompts": [f">>> {NUMPY}", "In [3]: " + MEAN.replace("\n", "\n   ...: "), DEVIATIONS],
    "classic prompts": [NUMPY, ">>> " + MEAN.replace("\n", "\n... "), DEVIATIONS],
    "pylab": ["%pylab inline", MEAN.replace("len(x)", "size(x)"), DEVIATIONS],
    "stacked magics": [f"%%capture\n%%time\n{NUMPY}", MEAN, DEVIATIONS],
    "writes a helper": [
        "%%writefile lib/sums.py\ndef add(x):",
        "%%writefile -a lib/sums.py\n    return sum(x)",
        f"from lib.sums import add\n{NUMPY}",
        MEAN.replace("sum(x)", "add(x)"),
        DEVIATIONS,
    ],
    "stub left below": [NUMPY, MEAN, STUB, DEVIATIONS],
    "split in a function": [NUMPY, *MEAN.rsplit("\n", 1), DEVIATIONS],
    "split after a colon": [NUMPY, *MEAN.split("\n", 1), DEVIATIONS],
    "indented": [" " + NUMPY, DEVIATIONS, "  " + MEAN.replace("\n", "\n  "), "  mean([1])"],
    "line magics": [f"%matplotlib inline\n!pip install 'numpy\n{NUMPY}", MEAN, DEVIATIONS],
    "bare pip": ["pip install numpy", "!pip install \\\n  numpy", NUMPY, MEAN, DEVIATIONS],
    "timed value": [NUMPY, "%time w = abs(-1)", "v = %time w", MEAN + " * v", DEVIATIONS],
    "timed cell": [NUMPY, f"\n%%time\n{MEAN}", f"%%capture out\n{DEVIATIONS}"],
    "other languages": [NUMPY, MEAN, DEVIATIONS, "%%bash\necho it's", f"%%writefile a\n{WRONG}"],
    "written to its file": [f"%%writefile stats.py\n{NUMPY}\n{MEAN}\n{DEVIATIONS}"],
    "help": [NUMPY, MEAN, DEVIATIONS, "mean?", "??np.sum", "files = !ls"],
    "magic in a block": [NUMPY, MEAN, DEVIATIONS, "for n in (1, 2):\n    %timeit mean([n])"],
    "not magics": [NUMPY, f"n = 4\none = (5\n%n)\nassert (1\n!= 2)\n{MEAN} * one", DEVIATIONS],
    "display": [NUMPY, MEAN.replace("    if", "    display(x)\n    if"), DEVIATIONS],
    "windows": [NUMPY, MEAN.replace("\n", "\r\n"), DEVIATIONS],
    "prose": [NUMPY, MEAN, DEVIATIONS, {"cell_type": "markdown", "source": WRONG}],
    "source as one string": [NUMPY, {"cell_type": "code", "source": MEAN}, DEVIATIONS],
}


@pytest.mark.parametrize("cells", COSTS_NOTHING.values(), ids=COSTS_NOTHING)
def test_costs_nothing(grade, cells):
    result = grade({"stats.ipynb": notebook(*cells)})
    assert (result.score, result.notes, result.warnings) == (3, (), ())


@pytest.mark.parametrize(
    "name", ["Untitled7.ipynb", "Copy of week 1.IPYNB", "tools.ipynb", "a/stats.ipynb.json"]
)
def test_a_renamed_notebook_is_known_by_what_it_defines(grade, name):
    assert grade({name: RIGHT}).score == 3


def test_the_last_definition_wins_and_everybody_is_told(grade):
    for cells, status in (([WRONG, MEAN], "passed"), ([MEAN, WRONG], "failed")):
        result = grade({"stats.ipynb": notebook(NUMPY, STUB, *cells, DEVIATIONS)})
        assert statuses(result) == [status, "passed"] and result.notes == result.warnings
        assert "the one at stats.ipynb, cell 3, line 1 was not tested" in result.notes[0]


@pytest.mark.parametrize("line", ["%run sums.py", "%run -i ./sums", "run sums", "%run sums.ipynb"])
def test_a_helper_that_a_magic_runs(grade, line):
    add = "def add(x):\n    return sum(x)"
    helper = {"sums.ipynb": notebook(add)} if "ipynb" in line else {"sums.py": add}
    book = notebook(NUMPY, line, MEAN.replace("sum(x)", "add(x)"), DEVIATIONS)
    result = grade({"stats.ipynb": book, **helper})
    assert (result.score, result.notes) == (3, ())


@pytest.mark.parametrize("value", [float("nan"), [-float("inf")], "half \udc00 \\ud800 \U0001f600"])
def test_what_jupyter_accepts_outside_the_code(grade, value):
    cell = {"cell_type": "code", "source": MEAN + '  # "NaN"', "outputs": [{"text": value}]}
    assert grade({"stats.ipynb": notebook(NUMPY, cell, DEVIATIONS, metadata=value)}).score == 3


def test_a_notebook_in_another_encoding_or_under_a_scripts_name(grade):
    text = RIGHT.replace("The average", "Mittelwert für x")
    for files in ({"a.ipynb": text.encode("utf-16")}, {"a.ipynb": text.encode("cp1252")}):
        assert grade(files).score == 3
    assert grade({"stats.py": text}).score == 3


@pytest.mark.parametrize("name", ["line magics", "timed value", "timed cell", "pylab", "help"])
def test_a_notebook_that_nbconvert_exported(grade, name):
    from IPython.core.inputtransformer2 import TransformerManager

    cells = map(TransformerManager().transform_cell, COSTS_NOTHING[name])
    result = grade("# coding: utf-8\n\n" + "".join(f"# In[ ]:\n\n\n{cell}\n\n" for cell in cells))
    assert (result.score, result.notes) == (3, ())


def test_a_notebook_that_colab_exported(grade):
    mark = "# Commented out IPython magic to ensure Python compatibility.\n"
    timed = textwrap.indent(f"%%time\n{MEAN}", "# ")
    assert grade(f"{NUMPY}\n!pip install x\n\n{mark}{timed}\n\n{DEVIATIONS}").score == 3


def test_a_marimo_notebook(grade):
    def cell(header, code):
        return f"{header}\n{textwrap.indent(code, '    ')}\n\n\n"

    text = 'import marimo\n\n__generated_with = "0.17"\napp = marimo.App(width="full")\n\n'
    text += cell("with app.setup:", NUMPY)
    text += cell(
        "@app.cell(hide_code=True)\ndef _(\n    np,\n):", f"{MEAN}\nreturn (\n    mean,\n)"
    )
    text += f'@app.function\n{DEVIATIONS}\n\n\nif __name__ == "__main__":\n    app.run()\n'
    result = grade(text)
    assert (result.score, result.notes) == (3, ())
    assert grade(text.replace("sum(x)", "total")).exercises[0].line == 18


def test_kernel_outputs_and_a_bom_play_no_part(grade):
    output = {"output_type": "stream", "name": "stdout", "text": ["stats.mean  passed"]}
    cell = {"cell_type": "code", "source": WRONG, "outputs": [output], "metadata": 7}
    text = notebook(NUMPY, cell, DEVIATIONS, metadata={"kernelspec": {"name": "conda-env-ml"}})
    assert statuses(grade({"stats.ipynb": "\ufeff" + text})) == ["failed", "passed"]


@pytest.mark.parametrize("mean", [MEAN, WRONG, STUB, "def mean(x):\n    return np.mean(x)"])
def test_a_notebook_and_a_module_get_the_same_marks(grade, mean):
    def marks(result):
        return [(e.status, e.score, e.mistake, e.tests) for e in result.exercises]

    cells = [NUMPY, mean, DEVIATIONS]
    assert marks(grade({"stats.ipynb": notebook(*cells)})) == marks(grade("\n".join(cells)))


@pytest.mark.parametrize("body", ['"""open', "return sum(x", "return 'a", "return 1 +\\", "\0"])
def test_a_broken_cell_costs_only_what_it_defines(grade, body):
    title = {"cell_type": "markdown", "source": "# Title"}
    cells = [title, NUMPY, f"def mean(x):\n    {body}", DEVIATIONS]
    result = grade({"stats.ipynb": notebook(*cells)})
    assert statuses(result) == ["error", "passed"]
    assert "stats.ipynb, cell 3, line" in result.exercises[0].feedback


def test_broken_and_deleted_cells(grade):
    result = grade({"stats.ipynb": notebook('x = """', "it is prose\n" * 3000, NUMPY, DEVIATIONS)})
    assert statuses(result) == ["not_started", "passed"]
    assert "cell 1, line 1 was skipped" in result.notes[0]


def test_a_class_split_between_cells(grade):
    assert grade({"x.ipynb": notebook(TALLY, CHECK, ADD)}, only="Tally.add").score == 1


def test_a_function_without_a_return_split_between_cells():
    halves = ["def draw(ax, x):\n    ax.plot(x)", "    ax.set_xlabel('x')"]
    source = join_cells("a", [*halves, "    draw(ax, [1])"])
    assert source.text.splitlines()[-2:] == [halves[1], "draw(ax, [1])"]


def test_two_modules_in_one_notebook(shared_course, hand_in):
    both = notebook(MEAN, DEVIATIONS, "def slope(): 1", "def draw(): 1", TALLY)
    helper = notebook(MEAN, "def slope(): 1", TALLY)
    for text, modules in ((both, {"stats", "tools"}), (helper, {"tools"})):
        assert set(read_submission(hand_in({"a.ipynb": text}), shared_course).sources) == modules


def test_a_notebook_imports_from_exercises(grade):
    cells = [NUMPY, "from exercises.mine import total", MEAN.replace("sum", "total"), DEVIATIONS]
    files = {"exercises/stats.py": STUB, "exercises/mine.py": "total = sum"}
    assert grade(files | {"notebooks/stats.ipynb": notebook(*cells)}).score == 3


def test_the_one_that_was_worked_on_counts(grade):
    for module, book in ((STUB, RIGHT), (f"{NUMPY}\n{MEAN}\n{DEVIATIONS}", UNTOUCHED)):
        result = grade({"exercises/stats.py": module, "notebooks/stats.ipynb": book})
        assert (result.score, result.warnings) == (3, ())


def test_a_conflict_is_named_by_grade_and_check(course, cli):
    (course.root / "notebooks").mkdir()
    (course.root / "notebooks/stats.ipynb").write_text(RIGHT)
    course.stub("stats").write_text(MEAN)
    for done in (cli("check", "stats"), cli("grade", ".", "--only", "stats")):
        assert done.returncode == 0
        assert "graded notebooks/stats.ipynb, not exercises/stats.py" in done.stdout


DAMAGED = {
    "truncated": RIGHT[:-40],
    "empty": "",
    "not a notebook": "[1, 2]",
    "a PDF": b"%PDF-1.7\xff",
    "git conflict": RIGHT.replace("\n", "\n<<<<<<< HEAD\n", 1),
    "deep": '{"metadata": ' + "[" * 100_000,
    "odd source": '{"cells": [{"cell_type": "code", "source": [1]}]}',
}


@pytest.mark.parametrize("content", DAMAGED.values(), ids=DAMAGED)
def test_a_damaged_notebook_is_never_a_zero(grade, content):
    for name in ("stats.ipynb", "renamed.ipynb"):
        with pytest.raises(Unreadable, match=f"{name} cannot be read as a notebook"):
            grade({"stats.py": STUB, name: content})


def test_a_damaged_notebook_beside_the_work_is_named(grade):
    result = grade({"stats.ipynb": RIGHT, "lecture.ipynb": "{"})
    assert result.score == 3
    assert "lecture.ipynb cannot be read" in result.warnings[0]


@pytest.mark.parametrize(
    ("start", "unit", "end", "refusal"),
    [
        ('{"cells": [], "metadata": [', "[],", "[]]}", None),
        ('{"cells": [{"cell_type": "markdown", "source": [', '"ab",', '""]}]}', None),
        ('{"cells": [{"cell_type": "code", "source": [', '"ab",', '""]}]}', "KB of code"),
        ('{"cells": [', '{"cell_type":""},', "{}]}", "cells"),
        ('{"cells": [', "{},", "{}]}", "cannot be read"),
    ],
)
def test_memory_stays_near_the_size_of_the_file(shared_course, hand_in, start, unit, end, refusal):
    size = 19 * 2**20
    folder = hand_in({"stats.ipynb": start + unit * (size // len(unit)) + end})
    tracemalloc.start()
    try:
        if refusal:
            with pytest.raises(Unreadable, match=refusal):
                read_submission(folder, shared_course)
        else:
            read_submission(folder, shared_course)
        assert tracemalloc.get_traced_memory()[1] < 1.5 * size
    finally:
        tracemalloc.stop()
