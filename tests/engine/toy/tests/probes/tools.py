import numpy as np

from autograder.testing import formula, student

PROBES = {
    "slope": [lambda: student.slope(formula("x**3"), 0.5, 2.25)],
    "draw": [lambda: student.draw(3, np.random.default_rng(5))],
    "Tally.add": [lambda: (student.Tally(1.5) + student.Tally(4.25)).total],
}
