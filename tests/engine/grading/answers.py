"""Model-written answers to the toy course's `stats` module."""

import textwrap

MEAN = """\
def mean(x):
    if len(x) == 0:
        raise ValueError("empty")
    return sum(x) / len(x)
"""
DEVIATIONS = """\
def deviations(x):
    return np.asarray(x) - np.mean(x)
"""
RIGHT = f"import numpy as np\n\n{MEAN}\n{DEVIATIONS}"


def with_mean(body):
    """The module, with this body for `mean`; the body starts on line 4."""
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"import numpy as np\n\ndef mean(x):\n{body}\n\n{DEVIATIONS}"


def mean_after(code):
    """The module, with a `mean` that runs this code and then answers rightly."""
    return with_mean(textwrap.dedent(code).strip() + "\n" + textwrap.dedent(MEAN.split("\n", 1)[1]))


def statuses(result):
    return [exercise.status for exercise in result.exercises]


def full_marks(result):
    return result.score == result.max_score > 0
