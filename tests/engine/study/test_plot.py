import shutil
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner

from autograder.cli import autograder
from autograder.errors import InputError
from autograder.source.source import Source, Submission
from autograder.study import pictures

PICTURE = '''
import numpy as np

X = np.array([1.0, 2.0, 6.0])

def level(ax, student):
    """The mean"""
    ax.axhline(student.mean(X))

def gaps(ax, student):
    """The deviations"""
    ax.plot(X)
    ax.plot(student.deviations(X, shape=(3,)))

PANELS = [level, gaps]
'''
MEAN = "def mean(x):\n    return sum(x) / len(x)\n"
DEVIATIONS = "def deviations(x):\n    return x - mean(x)\n"
PNG = b"\x89PNG"
NO_SCREEN = {"MPLBACKEND": "agg"}


@pytest.fixture
def script(tmp_path):
    (path := tmp_path / "picture.py").write_text(PICTURE)
    return path


@pytest.fixture
def illustrated(course, script):
    course.picture("stats").parent.mkdir(exist_ok=True)
    shutil.copy(script, course.picture("stats"))
    return course


@pytest.fixture
def plot(illustrated, monkeypatch):
    """Runs the command in this process, which spares importing Matplotlib again."""
    monkeypatch.chdir(illustrated.root)
    return lambda *words: CliRunner().invoke(autograder, ["plot", *words], catch_exceptions=False)


def draw(script, text, seconds=10, **helpers):
    texts = {"stats": text, **helpers}
    work = Submission({name: Source(f"{name}.py", text) for name, text in texts.items()})
    return pictures.draw(script, pictures.load(work, "stats", seconds), seconds)


def heights(ax):
    return [list(line.get_ydata()) for line in ax.lines]


def test_it_draws_what_the_students_functions_return(script):
    picture = draw(script, "def mean(x):\n    return 4\n" + DEVIATIONS)
    assert picture.notes == ()
    assert [ax.get_title() for ax in picture.axes] == ["The mean", "The deviations"]
    assert heights(picture.axes[0]) == [[4, 4]]
    assert heights(picture.axes[1]) == [[1, 2, 6], [-3, -2, 2]]


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ("raise NotImplementedError", "deviations is not written yet."),
        ("pass", "deviations returned None."),
        ("return x[:, None]", "deviations returned an array of shape (3, 1), not an array of"),
        ("return 0", "deviations returned a number, not an array of shape (3,)."),
        ("return 'three'", "deviations returned a str, not an array"),
        ("return x / 0", "deviations returned NaN or infinity."),
        ("return 1 / 0", "deviations failed on line 4 with ZeroDivisionError"),
        ("return (x", "deviations failed on line 4 with SyntaxError"),
        ("return deviations(x)", "deviations failed on line 4 with RecursionError"),
        ("raise SystemExit", "deviations failed on line 4 with SystemExit"),
        ("return input()", "deviations failed on line 4 with EOFError"),
        (r"raise ValueError('$\\oops$ \x1b[2J')", r"deviations failed on line 4 with ValueError"),
    ],
)
def test_a_fault_is_named_and_spoils_only_its_panel(script, body, note):
    picture = draw(script, f"{MEAN}def deviations(x):\n    {body}\n")
    (said,) = picture.notes
    assert said.startswith(note) and "\x1b" not in said
    assert heights(picture.axes[0]) == [[3, 3]]
    assert heights(picture.axes[1]) == []
    assert picture.axes[1].texts[0].get_text().split() == said.split()
    if "oops" in body:
        assert picture._repr_png_().startswith(PNG)


def test_the_unwritten_function_is_named_and_not_its_caller(script):
    tools = "def total(x):\n    raise NotImplementedError\n"
    text = "from .tools import total\ndef mean(x):\n    return total(x) / len(x)\n" + DEVIATIONS
    assert draw(script, text, tools=tools).notes == ("total is not written yet.",)


def test_a_changed_argument_does_not_reach_the_next_panel(script):
    picture = draw(script, "def mean(x):\n    x[:] = 0\n    return 3\n" + DEVIATIONS)
    assert heights(picture.axes[1])[0] == [1, 2, 6]


def test_endless_loops_are_stopped(script):
    # Bounded, in case they are not.
    loop = "for _ in range(10**9): pass"
    picture = draw(script, f"{loop}\n{MEAN}def deviations(x):\n    {loop}\n", seconds=1)
    assert picture.notes == ("deviations did not finish in 1 seconds.",)
    assert heights(picture.axes[0]) == [[3, 3]]


@pytest.mark.parametrize(
    ("shape", "answer", "note"),
    [
        ("[(), (2,)]", (1, [2, 3]), None),
        ("[(), ()]", np.array([1, 2]), None),
        ("[(), ()]", 1, "f did not return 2 results."),
        ("[(), ()]", (1, None), "f returned None."),
        ("{'a': ()}", {"a": 1}, None),
        ("{'a': ()}", {"b": 1}, "f did not return a dict with the keys a."),
    ],
)
def test_several_results(script, shape, answer, note):
    script.write_text(f"PANELS = [lambda ax, student: student.f(shape={shape})]")
    assert pictures.draw(script, {"f": lambda: answer}).notes == ((note,) if note else ())


def test_drawing_on_other_axes_is_named_and_leaves_no_figure(script):
    script.write_text("PANELS = [lambda ax, student: student.f(ax, shape=None)]")
    before = plt.get_fignums()
    picture = pictures.draw(script, {"f": lambda ax: plt.figure().add_subplot().plot([1])})
    assert picture.notes == ("f drew nothing on the ax that it was given.",)
    assert plt.get_fignums() == before


def test_a_notebooks_namespace(script):
    exec(MEAN, namespace := {"__name__": "__main__"})
    streams = sys.stdin, sys.stdout, plt.show
    picture = pictures.draw(script, namespace)
    assert picture.notes == ("deviations is not written yet.",)
    assert picture._repr_png_().startswith(PNG)
    assert (sys.stdin, sys.stdout, plt.show) == streams


@pytest.mark.parametrize(("text", "why"), [("", "no list of PANELS"), ("1 +", "SyntaxError")])
def test_a_broken_picture_file_is_named(script, text, why):
    script.write_text(text)
    with pytest.raises(InputError, match=f"picture.py.*{why}"):
        pictures.draw(script, {})


def test_with_no_screen_it_names_a_file_and_is_not_disturbed(illustrated, cli):
    noise = (
        "import os, matplotlib, matplotlib.pyplot as plt\nmatplotlib.use('tkagg')\n"
        "print('noise')\nname = input('Name? ')\nplt.plot([1])\nplt.show()\n"
        "os.chdir('exercises')\nexit()\n"
    )
    illustrated.stub("stats").write_text(noise + MEAN)
    done = cli("plot", "stats", env=NO_SCREEN)
    file = illustrated.state / "pictures" / "stats.png"
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"deviations is not written yet.\nThe picture is in {file}\n"
    assert file.read_bytes().startswith(PNG)


def test_another_submission_into_a_named_file(illustrated, plot):
    done = plot("stats.mean", "--submission", "solutions", "--out", "mean.svg")
    assert done.output == "The picture is in mean.svg\n"
    assert "<svg" in (illustrated.root / "mean.svg").read_text(encoding="utf-8")


def test_with_a_screen_it_shows_the_picture_and_writes_nothing(illustrated, plot, monkeypatch):
    shown = []
    monkeypatch.setattr(pictures, "screen", lambda: "agg")
    monkeypatch.setattr(plt, "show", lambda block: shown.append(plt.gcf()))
    plot("stats")
    plt.close("stats")
    assert [ax.get_title() for ax in shown[0].axes] == ["The mean", "The deviations"]
    assert not (illustrated.state / "pictures").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tools"], "The module tools has no picture"),
        (["stat"], "Did you mean stats"),
        (["stats", "--submission", "solutions/tools.py"], "There is no stats.py in"),
        (["stats", "--out", "exercises/stats.py"], "Cannot write .*not supported"),
        (["stats", "--out", "pyproject.toml/a.png"], "Cannot write"),
    ],
)
def test_unusable_input(illustrated, plot, words, message):
    work = illustrated.stub("stats").read_bytes()
    with pytest.raises(InputError, match=message):
        plot(*words)
    assert illustrated.stub("stats").read_bytes() == work
