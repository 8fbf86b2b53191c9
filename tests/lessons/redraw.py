"""Redraw the lessons' pictures and diagrams: python tests/lessons/redraw.py [MODULE]..."""

import io
import sys

import diagrams
from PIL import Image

from autograder.course import Course
from autograder.intake.reader import read_submission
from autograder.study.pictures import draw, load


def save(figure, path):
    figure.savefig(png := io.BytesIO(), format="png")
    # A palette makes the file a third of the size.
    small = Image.open(png).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE)
    path.parent.mkdir(exist_ok=True)
    small.save(path, optimize=True)


if __name__ == "__main__":
    course = Course.find()
    solutions = read_submission(course.root / "solutions", course)
    for module in sys.argv[1:] or [m for m in course.modules if course.picture(m).is_file()]:
        folder = course.lesson(module).parent
        picture = draw(course.picture(module), load(solutions, module))
        if picture.notes:
            sys.exit(f"{module}: {' '.join(picture.notes)}")
        save(picture, folder / "pictures" / f"{module}.png")
        if hasattr(diagrams, module):
            save(diagrams.draw(module), folder / "diagrams" / f"{module}.png")
