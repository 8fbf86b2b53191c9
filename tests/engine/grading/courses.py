"""Small courses, written for one test each."""

import textwrap

from msgspec.structs import replace

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course
from autograder.source.source import Source, Submission

# The CPU seconds in tests that wait for endless code to be stopped. Right code uses far less.
SHORT = 0.25
SETTINGS = """
[tool.autograder]
examples = 30
seed = "5eed0f7e575"
{more}
[tool.autograder.limits]
cpu_seconds = 1

[tool.pytest.ini_options]
addopts = "-p autograder.judge.plugin --import-mode=importlib --tb=short"
pythonpath = ["."]
"""


def write(root, files, settings=""):
    """Write files into a course, and return the course as it then is."""
    if not (root / "pyproject.toml").exists():
        files = {"pyproject.toml": SETTINGS.format(more=settings), **files}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return Course.find(root)


def with_limits(course, **limits):
    """The same course with other limits. Its files are not changed."""
    limits = replace(course.settings.limits, **limits)
    return Course(course.root, replace(course.settings, limits=limits))


def solved(signature, body, doc="Do it.", above=""):
    """The text of one exercise's solution."""
    lines = [f'"""{doc}"""', "### BEGIN SOLUTION", body, "### END SOLUTION"]
    return f"{above}\ndef {signature}:\n{textwrap.indent(chr(10).join(lines), '    ')}\n\n"


def work(**texts):
    return Submission({n: Source(f"{n}.py", textwrap.dedent(text)) for n, text in texts.items()})


def results(judge, only=(), **texts):
    """Grade some modules' texts, and give each exercise's result by its name."""
    result = judge.grade(work(**texts), judge.course.select(only))
    return {exercise.id.partition(".")[2]: exercise for exercise in result.exercises}


def graded(course, only=(), **texts):
    """The same with a new judge, as a new command would have."""
    with AdvisingJudge(Course.find(course.root), reuse=course.state / "results") as judge:
        return results(judge, only, **texts)


def shares(found):
    return {name: round(result.score / result.max_score, 2) for name, result in found.items()}
