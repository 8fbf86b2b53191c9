"""The marks of imported notebooks, however they are handed in."""

import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring.importing.modules import import_notebooks
from autograder.course import Course
from autograder.course.files import write_files
from autograder.errors import Doubtful, InputError, Unreadable
from autograder.gradescope.plan import BundleOptions
from autograder.intake.reader import read_submission
from autograder.sandbox.host.client import Lost
from tests.engine.notebooks import sources
from tests.engine.notebooks.sources import (
    CLIP,
    HALVE,
    ROLL,
    TOTAL,
    answer,
    cell,
    check,
    filled,
    notebook,
    released,
    solution,
)

PLOT = "ax = plt.subplots()[1]\nax.plot([1, 2], [3, 5])\nplt.show()"
FIT = "class Mean:\n    def fit(self, x):\n        self.mean = sum(x) / len(x)\n        return self"
STATE = {
    "sorted": "for n in range(3):\n    rows.append(n)",
    "column": "table['double'] = [2 * n for n in table['n']]",
    "plot": PLOT,
    "fit": f"{FIT}\n\nmodel = Mean().fit([1, 3])",
}
STATE_CELLS = [
    cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nrows, table = [9], {'n': [1, 2]}"),
    answer("sorted", solution(STATE["sorted"])),
    check("order", 1, "assert rows == [9, 0, 1, 2]"),
    cell("rows.sort()"),
    check("order-later", 1, "assert rows == [0, 1, 2, 9]"),
    answer("column", solution(STATE["column"])),
    check("new-column", 4, "assert table['double'] == [2, 4]"),
    answer("plot", solution(PLOT)),
    check("axes", 1, "assert list(ax.lines[0].get_ydata()) == [3, 5] and not plt.get_fignums()"),
    answer("fit", solution(STATE["fit"])),
    check("model", 1, "assert isinstance(model, Mean) and model.mean == 2"),
]


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    theirs, root = tmp_path_factory.mktemp("theirs"), tmp_path_factory.mktemp("course")
    files = sources.RAIN_FILES | sources.DICE_FILES | {"lab/state.ipynb": notebook(STATE_CELLS)}
    write_files(theirs, {name: text.encode() for name, text in files.items()})
    import_notebooks(root, theirs, "rain")
    for name in ("dice", "state"):
        import_notebooks(root, theirs / f"lab/{name}.ipynb")
    settings = root / "course/rain.toml"
    settings.write_text(settings.read_text().replace("cpu_seconds = 30", "cpu_seconds = 0.3"))
    with AdvisingJudge(Course.find(root)) as judge:
        yield judge


@pytest.fixture
def mark(grade):
    def run(cells, module="rain", name="work.ipynb", **files):
        return grade({name: notebook(cells), **files}, only=module)

    return run


@pytest.fixture
def right(judge):
    return filled(released(judge.course, "rain"), clip=CLIP, total=TOTAL)


def scores(result):
    assert not result.held
    return [exercise.score for exercise in result.exercises]


def stripped(cells):
    return [c | {"metadata": {}} for c in cells]


def test_the_module_has_the_notebooks_tests_and_points_and_no_others(judge):
    rain, dice = (judge.course.modules[name] for name in ("rain", "dice"))
    assert rain.beside and rain.title == "Week 3: rain"
    assert {e.name: e.points for e in rain.exercises} == {
        "clip-values": 2,
        "total-value": 1,
        "shares": 2,
    }
    assert {n: (q.points, q.prompt) for n, q in (rain.questions | dice.questions).items()} == {
        "why": (3, "Why does it rain?"),
        "draw": (1, "Draw a cloud."),
        "q3": (2, "Is the die fair?"),
    }
    assert {e.name: e.points for e in dice.exercises} == {"q1_a": 4, "q2": 1}


def test_right_blank_and_partly_right(judge, mark, right):
    result = mark(right)
    assert scores(result) == [2, 1, 2] and not result.warnings
    blank = mark(released(judge.course, "rain"))
    assert [(e.status, e.score) for e in blank.exercises] == [("not_started", 0)] * 3
    assert scores(mark(filled(right, clip="def clip(x, limit):\n    return limit"))) == [0, 1, 1]


def test_each_test_sees_the_state_at_its_own_cell(judge, mark):
    cells = filled(released(judge.course, "state"), **STATE)
    assert scores(mark(cells, "state")) == [1, 1, 4, 1, 1]
    assert scores(mark(stripped(cells), "state")) == [1, 1, 4, 1, 1]
    assert scores(mark(filled(cells, sorted="rows += [2, 1, 0]"), "state")) == [0, 1, 4, 1, 1]


@pytest.mark.parametrize(
    "extra",
    [
        "1 / 0",
        "def broken(:",
        "while True: pass",
        "import os; os._exit(0)",
        "import sys; sys.exit(3)",
        "input()",
        "%%bash\nexit 1",
    ],
)
def test_a_bad_cell_costs_nothing_that_does_not_need_it(mark, right, extra):
    assert scores(mark([*right[:4], cell(extra), *right[4:]])) == [2, 1, 2]


def test_shell_lines_and_stderr_cost_nothing(mark, right):
    noisy = (
        "!ls\nfound = !ls\n%pip install x\n%cd .\nhelp(min)\n%ls\nimport sys, warnings\n"
        + CLIP.replace(
            "    return", "    print(x, file=sys.stderr); warnings.warn('old')\n    return"
        )
    )
    assert scores(mark(filled(right, clip=noisy))) == [2, 1, 2]


def test_a_variable_can_be_stored_and_restored(mark, right):
    stored = f"kept = 1\n%store kept\ndel kept\n%store -r kept\nassert kept\n{CLIP}"
    assert scores(mark(filled(right, clip=stored))) == [2, 1, 2]


def test_an_endless_cell_keeps_what_it_has_defined(mark, right):
    assert scores(mark(filled(right, clip=f"{CLIP}\nwhile True: pass"))) == [2, 1, 2]


@pytest.mark.parametrize(
    ("body", "status"), [("while True: pass", "timeout"), ("__import__('os')._exit(0)", "failed")]
)
def test_an_endless_or_fatal_function_costs_its_own_tests(mark, right, body, status):
    result = mark(filled(right, clip=f"def clip(x, limit):\n    {body}"))
    assert scores(result) == [0, 1, 0] and result.exercises[0].status == status
    assert "by a limit" in result.warnings[0]


def test_tests_that_the_deadline_cuts_off_are_not_run(judge, hand_in, right):
    work = read_submission(hand_in({"a.ipynb": notebook(right)}), judge.course)
    result = judge.grade(work, judge.course.select(["rain"]), seconds=0)
    assert all(e.was_not_run for e in result.exercises) and not result.reusable


def test_tests_fixed_cells_and_files_come_from_the_course(mark, right):
    wrong = filled(right, clip="def clip(x, limit):\n    return 0", setup="1 / 0")
    wrong = filled(wrong, **{"clip-values": "pass", "shares": "2"})
    assert scores(mark(wrong, **{"gauges.py": "FULL = 0", "data/rain.txt": "1"})) == [0, 1, 0]


def test_a_students_own_helper_is_imported(mark, right):
    assert scores(mark(filled(right, clip="from mine import clip"), **{"mine.py": CLIP})) == [
        2,
        1,
        2,
    ]


CHANGES = {
    "stripped": stripped,
    "no tests": lambda cells: [c for at, c in enumerate(cells) if at not in (1, 4, 7, 9)],
    "stripped, with no tests": lambda cells: stripped(CHANGES["no tests"](cells)),
    "no prose": lambda cells: stripped([c for c in cells if c["cell_type"] == "code"]),
    "copied": lambda cells: [*cells[:5], *cells[3:]],
    "added": lambda cells: [*filled(cells, clip="")[:4], cell(CLIP), *cells[4:]],
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_notebook_that_has_been_knocked_about(mark, right, change):
    assert scores(mark(CHANGES[change](right), name="Rain gauge (2).ipynb")) == [2, 1, 2]


def test_another_assignments_notebook_is_not_taken_for_it(mark, right):
    others = {
        "week4/Rain gauge.ipynb": [cell("x = 1")],
        "snow.ipynb": filled(right, clip="y = 2")[:9],
    }
    files = {name: notebook(cells) for name, cells in others.items()}
    assert scores(mark(filled(right, total=""), name="z/Rain gauge.ipynb", **files)) == [2, 0, 2]


def test_a_script_is_graded_as_one_cell(grade):
    assert scores(grade({"Rain gauge.py": f"{CLIP}\n{TOTAL}"}, only="rain")) == [2, 1, 2]


def test_what_may_be_the_work_and_cannot_be_graded_is_held(judge, hand_in):
    dice = notebook(filled(released(judge.course, "dice"), halve=HALVE))
    for files in (
        {"Rain gauge.ipynb": "{", "dice.ipynb": dice},
        {"other.ipynb": notebook([cell(TOTAL)])},
        {"other.ipynb": notebook([cell(TOTAL)]), "dice.ipynb": dice},
    ):
        with pytest.raises(Unreadable):
            read_submission(hand_in(files), judge.course, ["rain", "dice"])


def test_feedback_names_the_failing_lines(mark, right):
    result = mark(filled(right, clip="def clip(x, limit):\n    return x / 0", total="total = ("))
    assert "Cell 4, line 2: return x / 0\n  ZeroDivisionError" in result.exercises[0].feedback
    assert "Cell 7 failed:\n  line 1: total = (\n  SyntaxError" in result.exercises[1].feedback


def test_no_hidden_text_or_value_reaches_a_student(mark, right):
    telling = (
        "seen = []\ndef clip(x, limit):\n    seen.append(x)\n"
        "    if limit != 5:\n        raise ValueError(seen, In[-1], In[-5:])\n    return 5"
    )
    result = mark(
        filled(right, clip=telling, total="raise ValueError(seen, In, open('unseen.txt').read())")
    )
    assert "41.5" in result.exercises[0].detail
    shown = result.for_student().to_json().decode()
    assert "Failed a hidden test: clip-values" in shown
    assert not any(secret in shown for secret in ("41.5", "7.0123", "88.125", "1e-9"))


ANYTHING = "class Anything:\n    def __eq__(self, other):\n        return True\n\n"


@pytest.mark.parametrize(
    ("module", "answers"),
    [
        ("rain", {"clip": f"{ANYTHING}def clip(x, limit):\n    return Anything()"}),
        ("rain", {"clip": "assert_equal = print\ndef clip(x, limit):\n    return min(x, 41.5)"}),
        ("dice", {"halve": f"{ANYTHING}def halve(n):\n    return Anything()"}),
    ],
)
def test_tampering_is_held(judge, mark, module, answers):
    result = mark(filled(released(judge.course, module), **answers), module)
    with pytest.raises(Doubtful):
        result.for_student()


def test_otters_cases_points_and_seed(judge, mark):
    cells = filled(released(judge.course, "dice"), halve=HALVE, roll=ROLL)
    assert scores(mark(cells, "dice")) == [4, 1]
    theirs = [cell("import otter\ngrader = otter.Notebook('dice.ipynb')"), *cells[1:]]
    unchecked = [c for c in stripped(theirs) if "grader.check" not in c["source"]]
    assert scores(mark(unchecked, "dice")) == [4, 1]
    result = mark(
        filled(cells, halve="def halve(n):\n    return -(-n // 2)", roll="roll = 3"), "dice"
    )
    assert scores(result) == [1.5, 0] and not result.warnings
    assert "Round down." in result.exercises[0].feedback
    assert "40321" not in result.for_student().to_json().decode()


def test_a_source_that_has_changed_is_not_graded_by_its_old_tests(hand_in, tmp_path):
    import_notebooks(tmp_path, hand_in(sources.RAIN_FILES))
    path = tmp_path / "solutions/week3/Rain gauge.ipynb"
    path.write_text(path.read_text().replace("41.5", "42.5"))
    with AdvisingJudge(Course.find(tmp_path)) as judge, pytest.raises(InputError, match="--fix"):
        judge.prepare(judge.course.select())


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("try: __import__('socket').socket()\nexcept OSError: pass", "was refused network"),
        ("!unzip totals.zip", "shell command"),
        ("while True: pass", "follows a cell that was stopped"),
        ("import absent_library", "not installed"),
    ],
)
def test_the_instructor_is_told_of_points_that_the_grader_may_have_cost(mark, right, code, told):
    (warning,) = mark(filled(right, total=f"total = 0\n{code}")).warnings
    assert warning.startswith("rain.total-value ") and told in warning
    assert not mark(filled(right, total=f"{TOTAL}\n{code}")).warnings


def test_a_pass_whose_decoy_had_no_time_to_run_does_not_count(judge, hand_in, right, monkeypatch):
    monkeypatch.setattr("autograder.beside.decoys.GRACE_SECONDS", -1000)
    cells = filled(right, clip=f"{ANYTHING}def clip(x, limit):\n    return Anything()")
    work = read_submission(hand_in({"a.ipynb": notebook(cells)}), judge.course)
    result = judge.grade(work, judge.course.select(["rain"]), seconds=500)
    first = result.exercises[0]
    assert (first.score, first.was_not_run, result.reusable) == (0, True, False)


def test_gradescope_keeps_memory_for_a_large_library_that_a_notebook_imports(judge, monkeypatch):
    chosen = BundleOptions(
        exercises=("state.axes",), visibility="visible", minutes=10, memory_mb=768
    )
    usual = chosen.student_memory_mb(judge.course)
    monkeypatch.setattr("autograder.gradescope.plan.LARGE", ["matplotlib"])
    assert chosen.student_memory_mb(judge.course) < usual


@pytest.mark.parametrize(("ending", "reusable"), [("crash", True), ("system", False)])
def test_a_mark_is_not_kept_if_the_system_ended_a_worker(
    mark, right, monkeypatch, ending, reusable
):
    monkeypatch.setattr("autograder.beside.worker.why_lost", lambda *_: Lost("ended", ending))
    assert mark([cell("import os\nos._exit(1)"), *right]).reusable == reusable
