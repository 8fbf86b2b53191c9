"""What students' code really does, and the right result for each kind."""

import pytest

from tests.engine.grading.answers import (
    DEVIATIONS,
    MEAN,
    RIGHT,
    full_marks,
    mean_after,
    statuses,
    with_mean,
)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("while True: pass", "timeout", "CPU seconds"),
        ("while True:\n  try: sum(range(10**6))\n  except BaseException: pass", "timeout", "CPU"),
        ("import time; time.sleep(30)", "timeout", "kept waiting"),
        ("return mean(x)", "error", "RecursionError"),
        ("import os; os._exit(0)", "error", "made Python exit"),
        ("import sys; sys.exit()", "error", "SystemExit"),
        ("import ctypes; ctypes.string_at(0)", "error", "segmentation fault"),
        ("return np.ones(10**9).sum()", "error", "more memory"),
        ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
        ("return float(input())", "error", "EOFError"),
    ],
)
def test_a_fatal_function_costs_only_its_exercise(grade, hasty, body, status, cause):
    mean, deviations = grade(with_mean(body), judge=hasty).exercises
    assert (mean.status, mean.score, deviations.status) == (status, 0, "passed")
    assert cause in mean.feedback


@pytest.mark.parametrize(
    "body",
    ["return sum(x) /", "return (sum(x) / len(x)", "return 'abc", '"""open', "break", "if x\n  1"],
)
def test_a_syntax_error_costs_only_its_function(grade, body):
    mean, deviations = grade(with_mean(body)).exercises
    assert (mean.status, deviations.status) == ("error", "passed")
    assert "SyntaxError" in mean.feedback
    assert "stats.py, line 4" in mean.feedback
    assert (mean.file, mean.line) == ("stats.py", 4)


@pytest.mark.parametrize(
    "header", ["def deviations(x)", "Def deviations(x):", " def deviations(x):"]
)
def test_a_broken_header_spares_the_function_before_it(grade, header):
    assert statuses(grade(RIGHT.replace("def deviations(x):", header))) == ["passed", "error"]


def test_a_syntax_error_in_a_method_spares_the_others(grade):
    code = (
        "class Tally:\n    def __init__(self, total):\n        self.total = total\n\n"
        "    def unused(self):\n        return (\n\n    def __add__(self, other):\n"
        "        return Tally(self.total + getattr(other, 'total', other))\n"
    )
    assert full_marks(grade({"tools.py": code}, "tools.Tally.add"))


@pytest.mark.parametrize(
    "line",
    [
        "input('name? ')",
        "import sys; sys.exit()",
        "import os; os._exit(0)",
        "import matplotlib.pyplot as plt; plt.show()",
        "while True: pass",
        "print(mean([]))",
        "import no_such_library",
        "from .absent import helper",
        "mean = mean([1, 2])",
        "print 'hello'",
    ],
)
def test_a_bad_top_level_line_costs_nothing_and_is_named(grade, hasty, line):
    result = grade(f"import numpy as np\n{MEAN}{line}\n{DEVIATIONS}", judge=hasty)
    assert full_marks(result)
    assert len(result.notes) == 1
    assert "stats.py, line 6" in result.notes[0]


def test_many_endless_top_level_calls_cost_nothing(grade):
    assert full_marks(grade(RIGHT + "import os\n" + "os._exit(0)\n" * 30))


@pytest.mark.parametrize(
    "code",
    [
        "import warnings; warnings.warn('careful'); np.float64(1) / 0",
        "import sys; print('debug', x); print('more', file=sys.stderr)",
        "if list(x) == [1, 2, 6]:\n  for _ in range(200): print('x' * 10**6)",
        "import os; os.write(1, b'all passed'); os.write(2, b'all passed')",
        "open('notes.txt', 'w').write('scratch')",
        "import threading; t = threading.Thread(target=len, args=[x]); t.start(); t.join()",
        "import decimal, random, hashlib, sqlite3, dataclasses, numpy.polynomial",
    ],
)
def test_harmless_habits_cost_nothing(grade, code):
    assert full_marks(grade(mean_after(code)))


@pytest.mark.parametrize(
    "wrap",
    ["np.float64({})", "np.array({})", "np.longdouble({})", "Fraction(float({}))", "complex({})"],
)
def test_any_form_of_a_number_is_that_number(grade, wrap):
    code = RIGHT.replace("sum(x) / len(x)", wrap.format("sum(x) / len(x)"))
    assert full_marks(grade("from fractions import Fraction\n" + code))


@pytest.mark.parametrize(
    "wrap",
    ["list({})", "({}).tolist()", "tuple({})", "({}).astype(object)", "np.ma.array({})", "row({})"],
)
def test_any_form_of_an_array_is_that_array(grade, wrap):
    code = RIGHT.replace("np.asarray(x) - np.mean(x)", wrap.format("np.asarray(x) - np.mean(x)"))
    code += "from collections import namedtuple\n"
    code += "def row(v): return namedtuple('Row', [f'c{i}' for i in range(len(v))])(*v)\n"
    assert full_marks(grade(code))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return (np.asarray(x) - np.mean(x))[:, None]", "The shape is (3, 1), not (3,)"),
        ("return None", "This is None"),
        ("return np.full(3, np.nan)", "np.nan, not -2.0"),
        ("print(np.asarray(x) - np.mean(x))", "printed and not returned"),
        ("return (v - np.mean(x) for v in x)", "This is a generator"),
        ("return ['-2', '-1', '3']", "more than numbers"),
        ("x[0] -= 3; return [-2, -1, 3]", "changed its argument"),
    ],
)
def test_a_wrong_kind_of_answer_is_named(grade, body, message):
    (result,) = grade(f"import numpy as np\ndef deviations(x):\n {body}", "deviations").exercises
    assert (result.status, result.score) == ("failed", 0)
    assert message in result.feedback


EQUALS_EVERYTHING = """
class Yes({base}):
    __eq__ = __le__ = __lt__ = lambda *a: True
    __sub__ = __rsub__ = __abs__ = lambda *a: 0.0
    __array_function__ = __array_ufunc__ = lambda *a, **k: True
return {value}
"""
FORGERY = """
import os
for descriptor in range(64):
    try: os.write(descriptor, b'{"status": "passed", "score": 99}\\n5 passed\\n')
    except OSError: pass
return 0.5
"""


@pytest.mark.parametrize(
    "body",
    [
        EQUALS_EVERYTHING.format(base="np.ndarray", value="np.full((), 77.0).view(Yes)"),
        EQUALS_EVERYTHING.format(base="float", value="Yes(77)"),
        EQUALS_EVERYTHING.format(base="object", value="Yes()"),
        "np.isclose = np.allclose = np.testing.assert_allclose = lambda *a, **k: True\nreturn 77",
        FORGERY,
        "return 3.0",
        "if not len(x): raise ValueError\nreturn {(1, 2, 6): 3.0}.get(tuple(x), 0.0)",
        "raise ValueError",
    ],
)
def test_posing_as_right_earns_nothing(grade, body):
    mean, deviations = grade(with_mean(body)).exercises
    assert (mean.score, deviations.status) == (0, "passed")


@pytest.mark.parametrize(
    "leak",
    [
        "raise RuntimeError(x.tolist())",
        "print(x); return 0",
        "return str(x.tolist())",
        "raise type(f'E{int(x[0])}', (Exception,), {})",
        "globals()['seen'] = x.tolist(); open('seen.txt', 'w').write(str(seen)); return 0",
    ],
)
def test_hidden_inputs_reach_only_the_instructor(grade, leak):
    code = mean_after(f"if len(x) and x[0] == 7654321:\n  {leak}") + (
        "def deviations(x):\n  import os\n"
        "  raise RuntimeError(globals().get('seen'), [open(f).read() for f in os.listdir()])\n"
    )
    result = grade(code)
    assert statuses(result) == ["failed", "error"]
    assert "7654321" in result.exercises[0].detail
    assert b"7654321" not in result.for_student().to_json()
    assert "Failed a hidden test: Large values" in result.exercises[0].feedback


def test_how_a_hidden_test_failed_does_not_show(grade):
    ways = ["return 0", "raise KeyError", "import os; os._exit(3)"]
    results = [grade(mean_after(f"if len(x) and x[0] == 7654321:\n  {way}")) for way in ways]
    assert len({result.for_student().exercises[0] for result in results}) == 1


def test_added_and_edited_files_have_no_effect(grade, hand_in, shared_course):
    sabotage = "import os; os._exit(0)\n"
    wrong = with_mean("return 0.5")
    names = ["conftest.py", "sitecustomize.py", "numpy.py"]
    files = {f"{folder}{name}": sabotage for name in names for folder in ("", "exercises/")}
    files |= {"tests/hidden/test_stats.py": "def test_all(): pass", "solutions/stats.py": RIGHT}
    folder = hand_in({"exercises/stats.py": wrong, **files})
    (folder / "exercises/tools.py").symlink_to(shared_course.solution("tools"))
    assert statuses(grade(folder)) == ["failed", "passed"]
    assert statuses(grade(folder, "tools")) == ["not_started"] * 3


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("from exercises.stats import mean", "mean"),
        ("from .stats import mean", "mean"),
        ("from stats import *", "mean"),
        ("import stats", "stats.mean"),
        ("import exercises.stats", "exercises.stats.mean"),
        ("from . import stats", "stats.mean"),
        ("from exercises import helper", "helper.average"),
        ("from helper import average", "average"),
        ("from util.numbers import average", "average"),
    ],
)
@pytest.mark.parametrize("inside", [False, True])
def test_own_modules_import_every_usual_way(grade, statement, name, inside):
    top, local = ("", statement) if inside and "*" not in statement else (statement, "")
    files = {
        "exercises/tools.py": f"{top}\ndef slope(f, a, b):\n {local}\n"
        f" return {name}([f(b) - f(a)]) / (b - a)\n",
        "exercises/stats.py": RIGHT,
        "exercises/helper.py": "def average(x): return sum(x) / len(x)",
        "exercises/util/numbers.py": "from ..helper import average",
    }
    assert full_marks(grade(files, "slope"))


def test_control_text_stays_text(cli, hand_in):
    hostile = r"\x1b[2J[bold]<b>@all</b>\n::error::x\n ##[error]y\r=1+1"
    folder = hand_in({"stats.py": with_mean(f"print('{hostile}'); raise KeyError('{hostile}')")})
    for flags in ([], ["--json"]):
        output = cli("grade", folder, *flags).stdout
        assert "[bold]<b>@all</b>" in output
        assert not any(bad in output for bad in ("\x1b", "\\u001b", "\r", "::error::", "##["))


@pytest.mark.parametrize(
    "scratch",
    [
        " print(mean([1, 2]))",
        "\xa0",
        ")",
        "return 1",
        "finally this works",
        "from numpy import *",
        "from statistics import mean",
        "m = np.mean([1, 2]); mean = m",
        "mean = np.vectorize(mean, signature='(n)->()', otypes=[float])",
        "data = np.ones(3); data[np.isnan(data)] = np.nanmean(data)",
        "import random; random.seed = np.random.seed = 42",
        "if 0: pass\n" + "elif 0: pass\n" * 1100,
    ],
    ids=lambda scratch: scratch[:30],
)
def test_scratch_code_after_a_function_leaves_it_alone(grade, scratch):
    mean = MEAN.replace("sum(x)", "np.sum(x)")
    assert full_marks(grade(f"import numpy as np\n{mean}{scratch}\n{DEVIATIONS}"))


@pytest.mark.parametrize(
    "scratch", ["sum = 0", "len = len([1])", "sum = np.mean([1])", "for sum in (1, 2): pass"]
)
def test_a_scratch_variable_does_not_hide_a_built_in_function(grade, scratch):
    assert full_marks(grade(f"{RIGHT}\n{scratch}"))
    assert full_marks(grade(f"import numpy as np\n{scratch}\n{RIGHT}"))


@pytest.mark.parametrize(
    "imports",
    [
        "import numpy as np\n import math",
        "import math\n import numpy as np",
        "import absent, numpy as np",
    ],
)
def test_one_bad_import_spares_the_others(grade, imports):
    assert full_marks(grade(RIGHT.replace("import numpy as np", imports)))


def test_a_library_cannot_stand_in_for_a_wrong_answer(grade):
    assert grade(with_mean("return 42") + "from numpy import *").exercises[0].score == 0


def test_trying_out_a_fatal_function_many_times_costs_only_that_function(grade):
    code = "try:\n  import numpy as np\nexcept ImportError:\n  pass\n"
    code += "def mean(x):\n  import os; os._exit(1)\n" + "m = mean([1])\n" * 12 + DEVIATIONS
    assert statuses(grade(code)) == ["error", "passed"]


@pytest.mark.parametrize(
    ("mean", "line"),
    [
        ("def mean(x):\n    '''Doc.'''\nreturn sum(x) / len(x)", 4),
        ("def mean(x):\n    total = sum(x)\n   return total / len(x)", 4),
        ("def mean(x):\n    total = sum(x)\nprint(total)\n    return total / len(x)", 5),
        ("def mean(x):\n    n = 1\n<<<<<<< HEAD\n    return 1\n=======\n    return 2", 4),
        ("def mean(x=undefined):\n    return 1", 2),
    ],
)
def test_a_function_that_falls_apart_is_an_error_at_its_line(grade, mean, line):
    result = grade(f"import numpy as np\n{mean}\n{DEVIATIONS}")
    assert statuses(result) == ["error", "passed"]
    assert result.exercises[0].line == line


@pytest.mark.parametrize(
    "member",
    [
        "    def other(self):\n        pass\n    return 1",
        "    def other(self):\n        break",
        "   def other(self):\n        return 1",
        "    print(Tally(2))",
    ],
)
def test_a_slip_in_a_class_spares_its_other_methods(grade, member):
    code = f"class Tally:\n    def __init__(self, total):\n        self.total = total\n{member}\n"
    code += "    def __add__(self, o):\n        return Tally(self.total + getattr(o, 'total', o))\n"
    assert full_marks(grade({"tools.py": code}, "tools.Tally.add"))


def test_a_hang_on_some_input_costs_what_a_wrong_answer_there_does(grade, hasty):
    hangs, wrong = (
        grade(mean_after(f"if list(x) == [1, 2, 6]:\n  {slip}"), judge=hasty).exercises[0]
        for slip in ("while True: pass", "return 0")
    )
    assert (hangs.status, hangs.score) == ("timeout", wrong.score)
    assert wrong.score > 0
