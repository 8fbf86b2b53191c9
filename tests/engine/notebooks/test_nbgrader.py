"""A term with real nbgrader: from `autograder notebooks` to `nbgrader export`."""

import csv
import html
import json
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from autograder.authoring import variants
from autograder.authoring.scan import find_traces
from autograder.course import Course
from autograder.course.files import read_files
from tests.engine.warm import processes

SOLVER, IDLER, MIXER = "student-01", "student-02", "student-03"
WARNING = r"\1import sys, warnings; warnings.warn('careful'); print('hm', file=sys.stderr)\n\g<0>"


def run(*words, cwd, statuses=(0,)):
    command = [sys.executable, "-P", "-m", *map(str, words)]
    done = processes.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode in statuses, done.stdout + done.stderr
    return done.stdout


def hand_in(course, folder, module, student):
    """The released assignment, filled in. The mixer is in turn right but noisy, wrong and idle."""
    place = shutil.copytree(folder / "release" / module, folder / "submitted" / student / module)
    (place / "timestamp.txt").write_text("2026-03-02 10:30:00.000000 UTC")
    book = nbformat.read(place / f"{module}.ipynb", 4)
    source = nbformat.read(folder / "source" / module / f"{module}.ipynb", 4)
    answers = [
        (cell, solved.source)
        for cell, solved in zip(book.cells, source.cells, strict=True)
        if cell.metadata.get("nbgrader", {}).get("solution")
    ]
    wrong = {m.exercise.definition: m.code for m in variants.mistakes(course, module)}
    for number, (cell, solution) in enumerate(answers):
        name = cell.metadata.nbgrader.grade_id.removeprefix("answer_")
        if student == SOLVER:
            cell.source = solution
        elif student == MIXER and number % 3 == 0:
            cell.source = f"{solution}\n{wrong[name]}"
        elif student == MIXER and number % 3 == 1:
            cell.source = re.sub(r"( +)### BEGIN SOLUTION", WARNING, solution)
    nbformat.write(book, place / f"{module}.ipynb")


def cell_marks(course, folder, student):
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        return {
            e.id: book.find_grade(e.cell, e.module, e.module, student).score
            for e in course.exercises.values()
        }


def exported(folder):
    run("nbgrader", "export", cwd=folder)
    with open(folder / "grades.csv", newline="") as file:
        return {(row["student_id"], row["assignment"]): row for row in csv.DictReader(file)}


def teach(course, tmp_path):
    folder, repository = tmp_path / "nbgrader", tmp_path / "students"
    points = {e.id: e.points for e in course.exercises.values()}
    first = next(iter(course.modules))
    run("autograder", "notebooks", folder, cwd=course.root)
    run("nbgrader", "generate_assignment", "*", cwd=folder)
    for module in course.modules:
        for student in (SOLVER, IDLER, MIXER):
            hand_in(course, folder, module, student)

    # As on a student's machine: the assignment's folder, far from any course.
    fetched = shutil.copytree(folder / "release" / first, tmp_path / "home" / first)
    sources = [folder / "source" / m / f"{m}.ipynb" for m in course.modules]
    said = run("nbgrader", "validate", *sources, fetched / f"{first}.ipynb", cwd=folder)
    assert said.count("Success! Your notebook passes all the tests.") == len(sources)
    assert said.count("Not started yet.") == len(course.modules[first].exercises)

    run("nbgrader", "autograde", "*", cwd=folder)
    run("nbgrader", "generate_feedback", "*", cwd=folder)
    assert cell_marks(course, folder, SOLVER) == points
    assert set(cell_marks(course, folder, IDLER).values()) == {0}

    run("autograder", "release", repository, "--notebooks", cwd=course.root)
    for book in (folder / "submitted" / MIXER).glob("*/*.ipynb"):
        shutil.copy(book, repository / "notebooks")
    checked = json.loads(run("autograder", "check", "--json", cwd=repository, statuses=[1]))
    passed = {e["id"] for e in checked["exercises"] if e["status"] == "passed"}
    mixed = cell_marks(course, folder, MIXER)
    assert passed and mixed == {id: points[id] * (id in passed) for id in points}

    # The mixer's own code is rightly in their feedback, so the idler's is the one to search.
    public = {}
    for module in course.modules:
        public |= read_files(folder, f"release/{module}")
        public |= read_files(folder / "release" / module / ".course", ".")
        page = (folder / "feedback" / IDLER / module / f"{module}.html").read_text()
        assert "Not started yet." in page
        public[f"{module}.txt"] = html.unescape(re.sub("<[^<>]*>", "", page)).encode()
        assert (
            "hidden test:" not in (folder / f"feedback/{MIXER}/{module}/{module}.html").read_text()
        )
    course = Course.find(course.root)  # the release gave it a seed
    assert find_traces(course, public) == []
    assert find_traces(course, read_files(folder, f"source/{first}"))

    marked = course.modules[first].exercises[0]
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        book.find_grade(marked.cell, first, first, IDLER).manual_score = 0.5
        book.db.commit()
    options = ["--out", tmp_path / "out", "--nbgrader", folder / "gradebook.db", "--jobs", 1]
    run("autograder", "class", "grade", folder / "submitted", *options, cwd=course.root)
    with open(tmp_path / "out" / "grades.csv", encoding="utf-8-sig", newline="") as file:
        ours = {row["id"]: float(row["score"]) for row in csv.DictReader(file)}
    # The mark of record stands, though this replaces nbgrader's automatic scores.
    run("nbgrader", "autograde", first, "--student", MIXER, "--force", cwd=folder)
    theirs = Counter()
    for (student, _), row in exported(folder).items():
        theirs[student] += float(row["score"])
        assert row["timestamp"].startswith("2026-03-02 10:30:00")
    assert (ours[SOLVER], ours[IDLER]) == (sum(points.values()), 0)
    assert ours[MIXER] != sum(mixed.values()), "hidden tests and partial credit to count now"
    assert dict(theirs) == pytest.approx(ours | {IDLER: 0.5}, abs=0.01)
    print(f"{len(points)} exercises; the mixer passes {len(passed)}; marks: {ours}")
    return passed


def test_two_modules(course, tmp_path):
    # The mistake in mean is one that only a hidden test catches; the other two answers warn.
    assert teach(course, tmp_path) == {"stats.mean", "stats.deviations", "tools.draw"}


@pytest.mark.slow
def test_the_whole_course(tmp_path):
    run("autograder", "init", tmp_path / "course", cwd=Path(__file__).parent)
    teach(Course.find(tmp_path / "course"), tmp_path)
