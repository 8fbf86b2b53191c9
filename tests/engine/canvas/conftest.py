from contextlib import closing
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from autograder.cli import autograder
from autograder.errors import AutograderError
from tests.engine.canvas.server import TOKEN, Canvas
from tests.engine.classroom.conftest import out, warm_gradebook  # noqa: F401 (fixtures)

SETTINGS = """
[tool.autograder.assignments.{name}]
modules = ["stats"]
canvas_url = "{url}"
deadline = "{due:%Y-%m-%d %H:%M}"
time_zone = "UTC"
late = {{ percent_per_day = {percent} }}
"""


@pytest.fixture
def waits(monkeypatch):
    """The client's sleeps, which take no time."""
    slept = []
    monkeypatch.setattr("autograder.github.client.time", SimpleNamespace(sleep=slept.append))
    return slept


@pytest.fixture
def canvas(monkeypatch, waits):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    with closing(Canvas()) as canvas:
        yield canvas
    for request in canvas.requests:
        sent = (
            f"{request.params} {request.body} {request.headers if request.host == 'files' else ''}"
        )
        assert TOKEN not in sent


@pytest.fixture
def assign(canvas, course):
    """Adds an assignment to Canvas and to the course."""

    def assign(name="week", due=datetime(2026, 10, 23, 17, tzinfo=UTC), percent=10, **settings):
        task = canvas.add_assignment(due, **settings)
        url = f"{canvas.url}/courses/1/assignments/{task.id}"
        with (course.root / "pyproject.toml").open("a") as file:
            file.write(SETTINGS.format(name=name, url=url, due=due, percent=percent))
        return task

    return assign


@pytest.fixture
def do(course, out):  # noqa: F811
    """Runs a command in this process, and gives all that it printed."""

    def do(line, *more, name="week", status=0, answer=None):
        words = [*line.split(), *more, "--assignment", name, "--course", course.root]
        if line == "class grade":
            words += [course.root / "submissions" / name, "--jobs=1"]
        if line != "canvas pull":
            words += ["--out", out]
        done = CliRunner().invoke(autograder, list(map(str, words)), input=answer)
        said, error = done.output, done.exception
        if isinstance(error, AutograderError):
            said += str(error)
        elif error:
            raise error
        assert getattr(error, "exit_status", 0) == status and TOKEN not in said, said
        return said

    return do
