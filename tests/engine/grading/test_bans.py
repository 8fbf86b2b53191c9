import pytest

from autograder.course import Exercise, Settings
from autograder.source.bans import find_breach
from autograder.source.program import Program
from autograder.source.source import Source
from autograder.source.uses import reach
from tests.engine.grading.answers import with_mean

EXERCISE = Exercise(
    "m", "f", without=("mean", "linalg", "T", "@", "rng.*"), allow=("linalg.norm", "rng.random")
)
SETTINGS = Settings(without=("statistics",), twins={"mean": ("nanmean",)})
OTHER = "import numpy as np\ndef mean(x): return sum(x) / len(x)\ndef lazy(x): return np.mean(x)"


def breach(code):
    sources = {"m": Source("m.py", "import numpy as np\n" + code), "other": Source("o.py", OTHER)}
    return find_breach(reach(Program(sources), EXERCISE), EXERCISE, SETTINGS)


@pytest.mark.parametrize(
    "code",
    [
        "def f(x): return np.mean(x)",
        "def f(x): return np.asarray(x).mean()",
        "def f(x): return np.nanmean(x)",
        "def f(x): return getattr(np, 'mean')(x)",
        "def f(x):\n g = np.mean\n return g(x)",
        "def f(x):\n from numpy import mean as g\n return g(x)",
        "from numpy import mean as g\ndef f(x): return g(x)",
        "from numpy import *\ndef f(x): return mean(x)",
        "g = np.mean\ndef f(x): return g(x)",
        "f = np.mean",
        "from numpy import mean as f",
        "f = lambda x: x.mean()",
        "def f(x, g=np.mean): return g(x)",
        "def g(x): return x.mean()\ndef f(x): return g(x)",
        "class C:\n def g(self, x): return x.mean()\ndef f(x): return C().g(x)",
        "from .other import lazy\ndef f(x): return lazy(x)",
        "import other\ndef f(x): return other.lazy(x)",
        "try:\n from numpy import mean as g\nexcept ImportError:\n g = sum\ndef f(x): return g(x)",
        "import statistics as s\ndef f(x): return s.fmean(x)",
        "import numpy.linalg as la\ndef f(x): return la.inv(x)",
        "def f(x): return x.T",
        "def f(x): return x @ x",
        "def f(rng): return rng.normal()",
        "from numpy import mean\ndef f(x, mean=mean): return mean(x)",
        "from numpy import mean\ndef f(x): return mean([mean for mean in x])",
        "from numpy import mean\ndef f(x): return (lambda mean: mean)(mean(x))",
        "class S:\n def __init__(s, v): s.mean = np.asarray(v).mean()\ndef f(x): return S(x).mean",
        "class S:\n def __init__(s, v): s.mean = v.mean()\ndef f(x): return S(x).mean",
        "class S:\n def __init__(s, v): s.a = np.array(v)\n def mean(s): return s.a.mean()\n"
        "def f(x): return S(x).mean()",
        "class S: T = 1\ndef f(x): return S.T * x.T",
        "def f(x): return np.mean(x)\nf = np.vectorize(f)",
        "def g(x): return np.mean(x)\nold = g\ndef g(x): return old(x)\ndef f(x): return g(x)",
        "a0 = np\n" + "".join(f"a{n + 1} = a{n}\n" for n in range(3000)) + "f = a3000.mean",
        "if __name__ == '__main__': pass\nelse: from numpy import mean\ndef f(x): return mean(x)",
    ],
    ids=lambda code: code[:60],
)
def test_a_shortcut_is_found(code):
    assert breach(code)


@pytest.mark.parametrize(
    "code",
    [
        "def f(x):\n mean = sum(x) / len(x)\n return mean",
        "def mean(x): return sum(x) / len(x)\ndef f(x): return mean(x)",
        "from numpy import mean\ndef mean(x): return 1\ndef f(x): return mean(x)",
        "from numpy import *\ndef f(x, mean=0): return mean",
        "import other\ndef f(x): return other.mean(x)",
        "from other import mean\ndef f(x): return mean(x)",
        "def unrelated(x): return np.mean(x)\ndef f(x): return 1",
        "import statistics\ndef f(x): return 'np.mean(x)'  # np.mean(x)",
        "def f(x): return np.mean(x)\ndef f(x): return 1",
        "def f(x): return 1\nif __name__ == '__main__':\n f = np.mean",
        "def f(x): return 1\nprint(f([1]), np.mean([1]))",
        "x = np.mean([1])\ndef f(x): return x",
        "class S:\n def __init__(self): self.mean = 0\ndef f(x): return S().mean",
        "from collections import namedtuple\nS = namedtuple('S', 'mean n')\n"
        "def f(x): return S(1, 2).mean",
        "def f(x): return np.linalg.norm(x)",
        "def f(x):\n try: 1\n except OSError as e: print(e)\ne = abs(np.mean([1]))",
        "def f(x):\n match x:\n  case [n, *m]: return n, m\nn = m = np.mean([1])",
        "class S:\n mean = 0\ndef f(x): return S.mean + S().mean",
        "class S:\n def mean(self): return 0\ndef f(x):\n x = S()\n return x.mean()",
        "data = [1]\nprint(np.mean(data))\ndef f(x): return data",
        "a = np.eye(2); a[np.diag_indices(2)] = 0\ndef f(x): return np.linalg.norm(x)",
        "from statistics import *\nfrom math import *\ndef f(x): return sqrt(x)",
        "from numpy import *\nfrom other import *\ndef f(x): return mean(x)",
        "la = np.linalg\ndef f(x): return la.norm(x)",
        "def f(x):\n la = np.linalg\n return la.norm(x)",
        "def f(rng: np.random.Generator): return np.power(rng.random(), 2)",
    ],
)
def test_honest_code_is_left_alone(code):
    assert not breach(code)


@pytest.mark.parametrize(
    ("ban", "uses", "avoids"),
    [
        ("for", "for v in x: pass", "while x: break"),
        ("for", "return sum(v for v in x)", "return 'for v in x'"),
        ("for", "return {v: 1 for v in x}", "return list(map(abs, x))"),
        ("loops", "while x: break", "return f(x[1:])"),
        ("comprehensions", "return [v for v in x]", "for v in x: pass"),
        ("recursion", "def g(): return f(x)\n return g()", "def g(): return 1\n return g() + g()"),
        ("sorted", "return sorted(x)", "sorted = 1; return sorted"),
        ("**", "x **= 2", "return x * x"),
        ("in", "return 1 not in x", "for v in x: pass"),
        ("np.linalg.solve", "from numpy.linalg import solve; solve(x)", "np.linalg.inv(x)"),
        ("np.sum", "return x.sum()", "return sum(x)"),
    ],
)
def test_each_kind_of_ban_is_enforced(ban, uses, avoids):
    def found(body, exercise, settings):
        program = Program({"m": Source("m.py", f"import numpy as np\ndef f(x):\n {body}")})
        return find_breach(reach(program, exercise), exercise, settings)

    for rules in (
        (Exercise("m", "f", without=(ban,)), Settings()),
        (Exercise("m", "f"), Settings(without=(ban,))),
    ):
        assert found(uses, *rules) and not found(avoids, *rules)


@pytest.mark.parametrize("ban", ["for loops", "return", "np.mean()", "", "np.*"])
def test_a_ban_that_cannot_be_enforced_is_refused(course, cli, ban):
    path = course.root / "course" / "stats.toml"
    path.write_text(path.read_text().replace('"average"', f'"{ban}"'))
    done = cli("verify")
    assert done.returncode == 2 and "stats.toml" in done.stderr
    assert f"The ban {ban!r} cannot be enforced" in done.stderr


def test_a_ban_costs_the_whole_exercise_and_no_other(grade):
    mean, deviations = grade(with_mean("return np.average(x)")).exercises
    assert (mean.status, mean.score, mean.line, deviations.status) == ("failed", 0, 4, "passed")
    assert "without numpy.average" in mean.feedback


def test_a_module_s_ban_binds_no_other_module(grade):
    mean = "import statistics\ndef mean(x): return statistics.fmean(x)"
    (banned,) = grade(mean, "mean").exercises
    assert banned.score == 0 and "statistics" in banned.feedback
    slope = "import statistics\n"
    slope += "def slope(f, a, b): return statistics.fmean([f(b) - f(a)]) / (b - a)"
    assert grade({"tools.py": slope}, "slope").exercises[0].status == "passed"
