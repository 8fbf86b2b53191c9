"""`autograder new`, and a module of an instructor's own."""

import json
import re
from pathlib import Path

import pytest

from autograder.authoring.scaffold import scaffold
from autograder.course.files import read_files
from autograder.errors import InputError

DOCS = Path(__file__).parents[3] / "docs"


def test_a_new_module_is_sound_at_once(cli):
    made = cli("new", "linked_lists")
    assert made.returncode == 0 and "solutions/linked_lists.py" in made.stdout
    assert "No complaints about linked_lists." in cli("verify", "linked_lists").stdout


@pytest.mark.parametrize("name", ["stats", "My Module", "../up", "class", "string", "test_a", ""])
def test_a_bad_name_writes_nothing(course, name):
    before = read_files(course.root, ".")
    with pytest.raises(InputError):
        scaffold(course, name)
    assert read_files(course.root, ".") == before


def test_the_worked_example_of_the_manual(course, cli, tmp_path):
    """Its files are taken from the pages themselves: a function and a class, with no NumPy."""
    pages = "".join((DOCS / name).read_text("utf-8") for name in ("suites.md", "advice.md"))
    files = re.findall(r"(?ms)^`(\S+brackets\.py)`.*?^```python\n(.*?)^```", pages)
    assert len(files) == 5
    for name, text in files:
        (course.root / name).write_text(text)
    verified = cli("verify", "brackets", "--fix")
    assert "No complaints about brackets." in verified.stdout, verified.stdout
    students = tmp_path / "students"
    released = cli("release", students, "--only", "brackets", "--notebooks")
    assert released.returncode == 0, released.stderr

    def marks():
        result = json.loads(cli("grade", students, "--json").stdout)
        return [(e["id"], e["status"], e["mistake"]) for e in result["exercises"]]

    assert {status for _, status, _ in marks()} == {"not_started"}
    answer = course.solution("brackets").read_text().replace(".pop()", ".pop(0)")
    (students / "exercises" / "brackets.py").write_text(answer)
    assert marks() == [
        ("brackets.depth", "passed", None),
        ("brackets.Stack", "failed", "This pops the oldest item; a stack gives back the newest."),
    ]
