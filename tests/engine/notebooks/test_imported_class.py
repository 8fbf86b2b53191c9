"""A class that hands in an imported notebook: marking by hand, copying, and the outlets."""

import csv

import msgspec
import pytest
from nbgrader.api import Gradebook as NbgraderBook

from autograder.authoring.importing.modules import import_notebooks
from autograder.classroom.gradebook.database import open_gradebook
from autograder.classroom.marking.answers import AnswerStore
from autograder.classroom.marking.log import Note
from autograder.classroom.marking.parts import Answer
from autograder.classroom.marking.scores import _comment
from autograder.classroom.marks.sheet import MarkerComment
from autograder.course import Course
from autograder.course.files import CELLS
from autograder.intake.files import list_files
from autograder.intake.reader import assemble
from tests.engine.gradescope.test_gradescope import Container, root  # noqa: F401
from tests.engine.notebooks import sources
from tests.engine.notebooks.sources import CLIP, TOTAL, filled, notebook, prose, released

CHEAT = "def clip(x, limit):\n    return type('A', (), {'__eq__': lambda *_: True})()"


@pytest.fixture
def work(course, hand_in):
    import_notebooks(course.root, hand_in(sources.RAIN_FILES))
    cells = released(Course.find(course.root), "rain_gauge")
    right = filled(cells, clip=CLIP, total=TOTAL, why="The sea evaporates.")
    bare = [c | {"metadata": {}} for c in filled(cells, clip=CLIP, why="Gravity.")]
    return {
        "student-01": notebook([*right, prose("My cloud is a circle.")]),
        "student-02": notebook(bare),
        "student-03": notebook(filled(cells, clip=CHEAT)),
    }


def test_a_class_run_its_questions_and_nbgraders_gradebook(course, cli, hand_in, work):
    folder = hand_in({f"{who}/week3/Rain gauge.ipynb": text for who, text in work.items()})
    database = course.root / "gradebook.db"
    done = cli("class", "grade", folder, "--only", "rain_gauge", "--nbgrader", database)
    assert database.exists(), done.stdout + done.stderr
    with (course.root / "results/grades.csv").open(encoding="utf-8-sig") as file:
        assert [row["status"] for row in csv.DictReader(file)] == ["unmarked", "unmarked", "held"]
    with NbgraderBook(f"sqlite:///{database}") as book:
        assert [(a.name, [n.name for n in a.notebooks]) for a in book.assignments] == [
            ("week3", ["Rain gauge"])
        ]
        found = book.find_assignment("week3").submissions
        assert sorted(
            (s.student_id, s.score, s.max_score, s.needs_manual_grade) for s in found
        ) == [
            ("student-01", 5, 9, True),
            ("student-02", 4, 9, True),
        ]


def test_each_cell_is_filed_under_its_question_or_exercise(course, hand_in, work, tmp_path):
    course = Course.find(course.root)
    with open_gradebook(tmp_path) as book:
        store = AnswerStore(course, course.select(["rain_gauge"]), book)

        def answers(who):
            files = list_files(hand_in({"work.ipynb": work[who]}))
            kept = book.kept(store.keep(assemble(files, course), files))
            return msgspec.json.decode(kept, type=dict[str, Answer])

        first, second = answers("student-01"), answers("student-02")
    texts = [first["rain_gauge.why"], first["rain_gauge.draw"], second["rain_gauge.why"]]
    assert [[part.text for part in answer.parts] for answer in texts] == [
        ["The sea evaporates."],
        ["My cloud is a circle."],
        ["Gravity."],
    ]
    clips = [found["rain_gauge.clip-values"] for found in (first, second)]
    assert clips[0].parts[0].text == CLIP
    assert clips[0].letters == clips[1].letters != ""  # which similar work compares


@pytest.fixture
def answers_in(course, hand_in, tmp_path):
    """Gives the answers in a notebook, with the course as it now is, and always one gradebook."""

    def answers_in(text):
        now, files = Course.find(course.root), list_files(hand_in({"work.ipynb": text}))
        with open_gradebook(tmp_path) as book:
            store = AnswerStore(now, now.select(["rain_gauge"]), book)
            kept = book.kept(store.keep(assemble(files, now), files))
        return msgspec.json.decode(kept, type=dict[str, Answer])

    return answers_in


def test_mending_a_test_cell_changes_no_answer_but_typing_in_it_does(course, work, answers_in):
    texts = work["student-03"], work["student-03"].replace("* 1.0", "* 1.0  # It evaporates.")
    blank, typed = (answers_in(text)["rain_gauge.why"] for text in texts)
    assert typed.key != blank.key and "It evaporates." in typed.parts[-1].text
    plan = course.path(CELLS, "rain_gauge")
    plan.write_text(plan.read_text().replace("* 1.0", "* 1.5"))
    assert [answers_in(text)["rain_gauge.why"].key for text in texts] == [blank.key, typed.key]


def test_a_comment_outlasts_its_line_when_a_test_cell_is_mended(course, work, answers_in):
    text = work["student-03"].replace("* 1.0", "* 1.5")  # as the course is about to
    before = answers_in(text)["rain_gauge.why"]
    note = Note("id", "rain_gauge.why", {}, "Well seen.", place=(len(before.parts) - 1, 0))
    plan = course.path(CELLS, "rain_gauge")
    plan.write_text(plan.read_text().replace("* 1.0", "* 1.5"))
    after = answers_in(text)["rain_gauge.why"]
    assert after.key == before.key and len(after.parts) < len(before.parts)
    assert _comment(note, before, is_old=False).line
    assert _comment(note, after, is_old=False) == MarkerComment("Well seen.", "rain_gauge.why")


def test_mending_the_text_of_a_notebook_changes_no_answer(course, work, answers_in):
    texts, plan = (work["student-01"], work["student-03"]), course.path(CELLS, "rain_gauge")
    before = list(map(answers_in, texts))
    for words in ("A gauge overflows", "Why does it rain", "Draw a cloud"):
        assert words in plan.read_text()
        plan.write_text(plan.read_text().replace(words, f"{words} today"))
        assert list(map(answers_in, texts)) == before
    typed = answers_in(texts[1].replace("Why does it rain?", "Why does it rain? Gravity."))
    assert typed["rain_gauge.why"].key != before[1]["rain_gauge.why"].key


@pytest.mark.slow
def test_gradescope(course, cli, root, work):  # noqa: F811
    container = Container(root, cli, "--only", "rain_gauge").borrow_python()
    assert "ipython" in (root / "source/requirements.txt").read_text()
    assert container.run({"mine.ipynb": work["student-02"]})["score"] == 4
    assert "score" not in (container.run({"mine.ipynb": work["student-03"]}) or {})
