"""What a site holds, and where it may be written."""

import io
import json
import zipfile

import pytest

from autograder.authoring.contents import student_engine
from autograder.course import Course, Module
from autograder.course.files import write_files
from autograder.errors import InputError
from autograder.site.build import build, course_files
from autograder.site.pages import routes
from autograder.site.trial import local_only
from tests.engine.beside import shop

SEED, ROW = "5f1d9c0a77e2b4c8", b"0.1234,9.8765,a private row"


def unpacked(files):
    found = dict(files)
    for name in [name for name in files if name.endswith(".zip")]:
        archive = zipfile.ZipFile(io.BytesIO(files[name]))
        found |= {f"{name}/{inner}": archive.read(inner) for inner in archive.namelist()}
    return found


def with_settings(course, lines):
    path = course.root / "pyproject.toml"
    twins = "[tool.autograder.twins]"
    path.write_text(path.read_text().replace(twins, f"{lines}\n{twins}"))
    return Course.find(course.root)


@pytest.fixture
def private(course):
    write_files(course.root, {"tests/hidden/data/rows.csv": b"x,y,label\n" + ROW})
    return with_settings(course, f'seed = "{SEED}"')


@pytest.mark.parametrize("with_solutions", [False, True])
def test_private_things_are_there_only_when_asked_for(private, with_solutions):
    files = unpacked(course_files(private, ["stats"], with_solutions))
    everything = b"\n".join(files.values())
    hidden_test = private.suite("stats", hidden=True).read_bytes()
    for secret in (b"np.add.reduce", hidden_test, ROW):
        assert (secret in everything) == with_solutions
    assert bool(json.loads(files["stats.page.json"])["solutions"]) == with_solutions
    assert SEED.encode() not in everything
    assert not [name for name in files if "tools" in name or "mistakes" in name]


def test_a_lesson_that_quotes_a_solution_is_refused(private):
    private.lesson("stats").write_text(f"```python\n{private.solution('stats').read_text()}```\n")
    with pytest.raises(InputError, match="docs/lessons/stats.md holds"):
        course_files(private, ["stats"], with_solutions=False)


def test_solutions_wait_for_the_deadline(course):
    due = '[tool.autograder.assignments.one]\ndeadline = "2999-01-01 12:00"\ntime_zone = "UTC"'
    with pytest.raises(InputError, match="which is due 2999"):
        course_files(with_settings(course, due), ["stats"], with_solutions=True)


def test_a_lesson_links_only_to_what_the_site_has(course):
    text = "[a](tools.md) [b](README.md) ![c](pictures/stats.png) ![d](https://example.org/d.png)"
    write_files(course.root, {"docs/lessons/pictures/stats.png": b"a picture"})
    course.lesson("stats").write_text(f"{text} <script>alert(1)</script>")
    files = course_files(course, ["stats", "tools"], with_solutions=False)
    lesson = json.loads(files["stats.page.json"])["lesson"]
    assert 'href="#/tools"' in lesson and 'href="#/"' in lesson
    assert files["docs/lessons/pictures/stats.png"] == b"a picture"
    assert "example.org" not in lesson and "<script" not in lesson


@pytest.mark.parametrize("place", ["mine", "mine/index.html", "docs/site"])
def test_other_peoples_folders_are_left_alone(course, place):
    write_files(course.root, {"mine/index.html": b"mine"})
    with pytest.raises(InputError, match="left alone|is a file|outside it"):
        build(course, course.root / place, False)
    assert (course.root / "mine/index.html").read_bytes() == b"mine"


def test_a_module_that_runs_beside_its_tests_needs_a_local_copy(course):
    write_files(course.root, {name: text.encode() for name, text in shop.FILES.items()})
    course = Course.find(course.root)
    files = unpacked(course_files(course, ["shop"], with_solutions=False))
    assert "def tax" in json.loads(files["stubs.json"])["shop.py"]
    assert b"7654321" not in b"".join(files.values())
    module = course.modules["shop"]
    assert [*local_only(course, [module], None, None)] == [e.id for e in module.exercises]


def test_a_students_copy_has_no_site_command():
    assert not [name for name in student_engine() if "/site" in name]


def test_a_route_is_its_ends_and_all_that_they_need():
    modules = [
        Module("a", "", (), needs=("c",)),
        Module("b", "", ()),
        Module("c", "", (), needs=("a", "not_released")),
        Module("d", "", (), needs=("c",), routes=("Far",)),
        Module("e", "", (), routes=("Far", "Near")),
    ]
    assert routes(modules) == {"Far": ["a", "c", "d", "e"], "Near": ["e"]}
