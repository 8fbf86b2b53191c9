"""Every picture draws with the solutions and with the stubs."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from autograder.course import Course
from autograder.course.stubs import make_stub
from autograder.intake.reader import read_submission
from autograder.source.source import Source, Submission
from autograder.study.pictures import draw, load
from tests.lessons import diagrams

COURSE = Course.find(Path(__file__).parents[2])
SOLUTIONS = read_submission(COURSE.root / "solutions", COURSE)
# Made afresh, since exercises/ may have been filled in.
STUBS = Submission({m: Source(s.file, make_stub(s.text, m)) for m, s in SOLUTIONS.sources.items()})
every_module = pytest.mark.parametrize("module", COURSE.modules)


def thumbnail(image):
    """Coarse enough to ignore how a version of Matplotlib places its text."""
    return np.asarray(image.convert("RGB").reduce(40), dtype=float)


def difference(figure, stored):
    """Draw a figure once, where `savefig` would twice, and compare it with a stored image."""
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()
    fresh = Image.frombytes("RGBA", size, pixels)
    return np.abs(thumbnail(fresh) - thumbnail(Image.open(stored))).mean()


@every_module
def test_the_solutions_draw_the_lessons_picture(module):
    picture = draw(COURSE.picture(module), load(SOLUTIONS, module))
    assert picture.notes == ()
    assert all(ax.has_data() and ax.get_title() for ax in picture.axes)

    stored = COURSE.lesson(module).parent / "pictures" / f"{module}.png"
    assert stored.stat().st_size < 60_000
    assert difference(picture, stored) < 2, "run python tests/lessons/redraw.py"


@every_module
def test_the_lessons_diagram_is_up_to_date(module):
    stored = COURSE.lesson(module).parent / "diagrams" / f"{module}.png"
    assert difference(diagrams.draw(module), stored) < 1, "run python tests/lessons/redraw.py"


@pytest.mark.parametrize("style", ["loops", "reuse"])
def test_the_starts_that_pca_allows_find_the_pictures_eigenvalues(style):
    """These two start power iteration from a basis vector, and from all ones."""

    def legend(work):
        quick = {"low_rank": load(SOLUTIONS, "pca")["low_rank"]}
        ax = draw(COURSE.picture("pca"), load(work, "pca") | quick).axes[0]
        return [text.get_text() for text in ax.get_legend().get_texts()]

    theirs = read_submission(COURSE.root / "tests/alternatives" / style, COURSE)
    assert legend(theirs) == legend(SOLUTIONS)


def test_each_panel_of_debugging_shows_a_fault_of_the_starter_code():
    def drawn(work):
        picture = draw(COURSE.picture("debugging"), load(work, "debugging"))
        assert picture.notes == ()
        return [
            [line.get_ydata().tolist() for line in ax.lines]
            + [bar.get_height() for bar in ax.patches]
            + [points.get_offsets().mean().round() for points in ax.collections]
            for ax in picture.axes
        ]

    assert all(broken != mended for broken, mended in zip(drawn(STUBS), drawn(SOLUTIONS)))


@pytest.mark.parametrize("module", [name for name in COURSE.modules if name != "debugging"])
def test_with_the_stubs_every_panel_names_an_exercise(module):
    picture = draw(COURSE.picture(module), load(STUBS, module))
    names = {exercise.definition for exercise in COURSE.modules[module].exercises}
    assert picture.notes
    assert not any(ax.has_data() for ax in picture.axes)
    for note in picture.notes:
        assert re.fullmatch(r"(\w+)[.\w]* is not written yet\.", note)[1] in names


def test_a_method_is_named_with_its_class():
    notes = draw(COURSE.picture("autodiff"), load(STUBS, "autodiff")).notes
    assert "Value.tanh is not written yet." in notes


def test_a_label_that_cannot_be_typeset_spoils_only_its_panel():
    def plot_mean(ax, x):
        ax.plot(x, label=r"$\nonsense$")

    work = load(SOLUTIONS, "plotting") | {"plot_mean": plot_mean}
    picture = draw(COURSE.picture("plotting"), work)
    assert [note.split()[0] for note in picture.notes] == ["plot_mean"]
    picture.savefig(io.BytesIO())
