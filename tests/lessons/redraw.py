"""Redraw the lessons' pictures with the solutions: python tests/lessons/redraw.py [MODULE]..."""

import io
import sys

from PIL import Image

from autograder.course import Course
from autograder.study.pictures import draw, load
from autograder.submission.reader import read_submission

if __name__ == "__main__":
    course = Course.find()
    solutions = read_submission(course.root / "solutions", course)
    for module in sys.argv[1:] or [m for m in course.modules if course.picture(m).is_file()]:
        picture = draw(course.picture(module), load(solutions, module))
        if picture.notes:
            sys.exit(f"{module}: {' '.join(picture.notes)}")
        picture.savefig(png := io.BytesIO(), format="png")
        # A palette makes the file a third of the size.
        small = Image.open(png).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE)
        small.save(course.lesson(module).parent / "pictures" / f"{module}.png", optimize=True)
