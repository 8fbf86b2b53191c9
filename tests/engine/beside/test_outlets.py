"""A module of plain pytest files, through each command."""

import csv
import json
import sys

import pytest

from autograder.authoring.release import release
from autograder.classroom.marking.answers import exercise_answers, stub
from autograder.course import Course
from autograder.errors import InputError
from autograder.intake.reader import read_submission
from autograder.source.program import Program
from tests.engine import commands
from tests.engine.beside import shop
from tests.engine.beside.shop import EQUALS_EVERYTHING, SOLUTION, tax_after
from tests.engine.github.conftest import Term, hub  # noqa: F401 (a fixture)
from tests.engine.gradescope.test_gradescope import Container, root  # noqa: F401 (a fixture)
from tests.engine.grading.courses import work, write
from tests.engine.warm import processes

SLIP = tax_after("pence = min(pence, 999)")


@pytest.fixture
def course(tmp_path):
    return write(tmp_path / "course", shop.FILES)


def test_verify_keeps_the_stub_and_names_the_tests_without_a_decoy(cli, course):
    done = cli("verify", "--jobs=1")
    assert done.returncode == 0, done.stdout
    assert "1 of 5 tests have no decoy" in done.stdout and "ShopTest::test_refund" in done.stdout
    write(course.root, {"exercises/shop.py": SLIP})
    assert Course.find(course.root).contracts["shop"].text.strip() == shop.STUB.strip()


@pytest.mark.slow
def test_verify_refuses_a_stub_that_is_an_answer(cli, course):
    write(course.root, {"exercises/shop.py": SOLUTION})
    said = cli("verify", "--jobs=1").stdout
    assert "is its solution" in said and "the stub passes every test" in said


def test_students_get_the_stub_and_check_their_work(course, tmp_path):
    release(course, copy := tmp_path / "students")
    texts = [path.read_text() for path in copy.rglob("*.py") if "autograder" not in path.parts]
    assert not [text for text in texts if "7654321" in text or "RATE // 100" in text]
    write(copy, {"exercises/shop.py": SOLUTION.replace("< 0", "< -5")})
    result = json.loads(commands.run("check", "--json", cwd=copy).stdout)
    assert [test["passed"] for test in result["exercises"][0]["tests"]] == [True, False, True]
    assert result["notes"] == []
    done = processes.run([sys.executable, "-m", "pytest"], cwd=copy, capture_output=True, text=True)
    assert "1 failed, 2 passed, 1 skipped" in done.stdout and "not raised" in done.stdout
    assert commands.run("reset", "shop", cwd=copy).returncode == 0
    assert (copy / "exercises/shop.py").read_text().strip() == shop.STUB.strip()


def test_a_release_is_searched_for_a_solution_that_has_no_markers(course, tmp_path):
    lesson = f"```python\n{SOLUTION}```"
    with pytest.raises(InputError, match=r"solutions/shop\.py"):
        release(write(course.root, {"docs/lessons/shop.md": lesson}), tmp_path / "students")


def test_a_class_run_lists_held_work_and_keeps_the_code_for_review(cli, hand_in, tmp_path):
    texts = {"student-01": SOLUTION, "student-02": SLIP, "student-03": EQUALS_EVERYTHING}
    folder = hand_in({f"{student}/shop.py": text for student, text in texts.items()})
    done = cli("class", "grade", folder, "--out", tmp_path / "out", "--jobs=1")
    assert "student-03" in done.stdout and "absurd value" in done.stdout
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as table:
        rows = [(row["status"], row["shop.all"]) for row in csv.DictReader(table)]
    assert rows == [("graded", "1"), ("graded", "0.8"), ("held", "")]


def test_held_work_can_be_accepted_until_it_changes(cli, hand_in, tmp_path):
    folder = hand_in({f"student-0{n}/shop.py": EQUALS_EVERYTHING for n in (1, 2)})
    out, held = tmp_path / "out", ("held", "")

    def after(*words, status=0):
        last = "--jobs=1" if words[0] == "grade" else "--reason=Read"
        done = cli("class", *words, last, "--out", out)
        assert done.returncode == status, done.stderr
        with (out / "grades.csv").open(encoding="utf-8-sig") as table:
            own, twin = [(row["status"], row["shop.all"]) for row in csv.DictReader(table)]
        assert twin == held and (status or "class accept" in " ".join(done.stdout.split()))
        return own

    assert after("grade", folder) == after("accept", "student-01", "--undo", status=2) == held
    assert after("accept", "student-01") == ("graded", "0.8")
    pages = [page.read_text() for page in out.glob("students/student-01*")]
    assert any("shop" in page for page in pages) and not any("absurd" in page for page in pages)
    assert after("accept", "student-01", "--undo") == held
    assert after("accept", "student-01") == after("grade", folder, "--force") == ("graded", "0.8")
    assert after("override", "student-01", "0.5", "--exercise=all") == ("graded", "0.5")
    assert "student-01, acceptance" in cli("class", "log", "--out", out).stdout
    (folder / "student-01/shop.py").write_text(f"{EQUALS_EVERYTHING}\nRATE = 20\n")
    assert after("grade", folder) == held


def test_a_script_that_defines_nothing_is_work_all_the_same(course, hand_in):
    (whole,) = course.select()
    for text, is_begun in (("print(input())", True), ('"""To do."""\nimport math\npass', False)):
        submission = read_submission(hand_in({"shop.py": text}), course)
        assert Program(submission.sources).started(whole) == is_begun
        assert not submission.warnings


def test_similar_work_compares_the_whole_file(course):
    program = Program(work(shop=SOLUTION).sources, course.modules)
    answer = exercise_answers(program, course.select(), course)["shop.all"]
    assert [part.text.split()[0] for part in answer.parts] == ["RATE", "def", "class"]
    assert "RATE // 100" not in stub(course, "shop").text


def test_gradescope_gives_held_work_no_score(root, cli):  # noqa: F811
    container = Container(root, cli).borrow_python()
    assert container.run({"shop.py": SLIP})["score"] == 0.8
    results = container.run({"shop.py": EQUALS_EVERYTHING})
    assert not {"score", "tests"} & results.keys() and "instructor" in results["output"]
    assert "absurd value" in container.done.stdout


@pytest.mark.slow
def test_a_pull_request_gives_held_work_no_score(hub, course, tmp_path):  # noqa: F811
    term = Term(hub, course, tmp_path, only=["shop"])
    honest = term.hand_in("student-01", {"exercises/shop.py": SLIP})
    held = term.hand_in("student-02", {"exercises/shop.py": EQUALS_EVERYTHING})
    term.grade(SHOW_MARKS="true")
    assert "0.8" in term.comment(honest) and "7654321" not in term.comment(honest)
    assert "Your instructor needs to look" in term.comment(held) and "/ 1" not in term.comment(held)
