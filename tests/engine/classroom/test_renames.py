"""A rename is declared, and a doubt about one stops the run."""

import pytest

from autograder.classroom.gradebook.database import open_gradebook
from tests.engine.classroom.classes import NOTHING, RIGHT, WEEK, edit, rows, scores, table, write

FILES = {"a/stats.py": RIGHT, "b/stats.py": NOTHING}


def test_new_work_with_the_same_modules_gets_no_entry(grade_class, do, out, settings):
    grade_class(FILES)
    do("override", "a", "0", "--reason=copied")
    edit(settings, "assignments.week", "assignments.resit")
    said = grade_class(FILES, assignment="resit", refused=True)
    assert "class rename week resit" in said and "class rename week week" in said
    assert "class rename" in do("totals", refused=True)
    assert "week: was not renamed" in do("rename", "week", "week")
    grade_class(FILES, assignment="resit")
    assert scores(out) == {"a": "3", "b": "1"}
    assert "the settings lack them: week" in do("totals")
    settings.write_text(settings.read_text() + WEEK)
    do("report")
    assert scores(out) == {"a": "0", "b": "1"}


@pytest.mark.parametrize("change", [("stats", "tools"), ("Week 1", "Week 2")])
def test_entries_stay_with_their_work_when_names_are_swapped(
    grade_class, do, out, settings, change
):
    settings.write_text(settings.read_text() + WEEK.replace(".week]", ".next]").replace(*change))
    grade_class(FILES)
    grade_class(FILES, assignment="next")
    do("excuse", "a", "--reason=x")
    for old, new in ((".week]", ".spare]"), (".next]", ".week]"), (".spare]", ".next]")):
        edit(settings, old, new)
    assert "was graded with the settings that" in grade_class(FILES, refused=True)
    assert "To swap two names" in do("rename", "week", "next", refused=True)
    for old, new in (("week", "spare"), ("next", "week"), ("spare", "next")):
        do("rename", old, new)
    for name in ("week", "next"):
        grade_class(FILES, assignment=name)
        assert (rows(out)["a"]["status"] == "excused") == (name == "next")


def test_a_name_that_is_used_again_takes_the_same_entries_again(grade_class, do, out, settings):
    roster = "id\na\nb\nc\n"
    grade_class(FILES, roster)
    do("excuse", "a", "--reason=x")
    edit(settings, ".week]", ".first]")
    do("rename", "week", "first")
    settings.write_text(settings.read_text() + WEEK.replace("Week 1", "Week 2"))
    grade_class(FILES, roster)
    do("excuse", "a", "--reason=x")
    assert rows(out)["a"]["status"] == "excused"
    grade_class(FILES)
    assert rows(out)["c"]["status"] == "missing"  # so it kept its roster


def test_an_ordinary_edit_to_the_settings_raises_no_doubt(grade_class, do, settings):
    settings.write_text(settings.read_text() + WEEK.replace(".week]", ".next]"))
    grade_class(FILES)
    grade_class(FILES, assignment="next")
    do("excuse", "a", "--reason=x")
    edit(settings, "2026-10-23", "2026-10-30")
    edit(settings, '["stats"]', '["stats", "tools"]')
    assert "moved:\n  none" in do("report")
    assert "is taken" in do("rename", "stats.mean", "stats.deviations", refused=True)
    assert "not a name like" in do("rename", "stats", "a.b", refused=True)
    assert "was graded" in do("rename", "weak", "first", refused=True)


def rename_module(root):
    for path in [*root.glob("[!.]*/**/*stats.*")]:
        if "__pycache__" not in path.parts:
            path.rename(path.with_name(path.name.replace("stats", "summary")))
    for path in [root / "pyproject.toml", *root.glob("[!.]*/**/*.py")]:
        path.write_text(path.read_text().replace("stats", "summary"))


@pytest.fixture
def marked(grade_class, do, course, tmp_path):
    with (course.root / "course/stats.toml").open("a") as module:
        module.write('\n[questions.why]\npoints = 2\nprompt = "Why?"\n')
    files = FILES | {f"{id}/why.md": f"Because of {id}." for id in "ab"}
    grade_class(files)
    write(tmp_path, {"m.csv": "id,question,score,comment\na,why,2,\nb,why,1.5,Nearly\n"})
    do("review", "--import", tmp_path / "m.csv")
    do("override", "a", "0", "--reason=copied")
    do("override", "b", "0.5", "--exercise=mean", "--reason=x")
    return files


def test_marks_by_hand_follow_a_renamed_module(marked, grade_class, do, out, course):
    rename_module(course.root)
    files = {name.replace("stats", "summary"): text for name, text in marked.items()}
    assert "class rename stats summary" in grade_class(files, refused=True)
    assert "summary renamed from stats" in do("rename", "stats", "summary")
    for command in (lambda: do("report"), lambda: grade_class(files)):
        said = command()
        assert "moved:\n  none" in said and "changed since" not in said
        assert scores(out) == {"a": "0", "b": "3"}
        assert rows(out)["b"]["summary.why"] == "1.5"
        assert "Nearly" in (out / "feedback/b.html").read_text()


def test_a_module_may_have_the_name_of_a_stored_field(marked, do, out):
    do("rename", "stats", "spare")
    with open_gradebook(out) as book:
        book.keep("groups", '[{"exercise":"spare.mean","spare":1}]')
    do("rename", "spare", "stats")
    with open_gradebook(out) as book:
        assert book.kept("groups") == '[{"exercise":"stats.mean","spare":1}]'


def test_a_final_assignment_s_pages_outlast_a_renamed_module(marked, do, out, course):
    do("finalise")
    before = [list(row.values()) for row in table(out / "grades.csv")]
    rename_module(course.root)
    do("rename", "stats", "summary")
    do("report")
    assert [list(row.values()) for row in table(out / "grades.csv")] == before
    page = (out / "feedback/b.html").read_text()
    assert "Nearly" in page and 'id="summary.why"' in page and 'id="stats' not in page


def test_marks_by_hand_follow_a_renamed_question(marked, grade_class, do, out, course):
    edit(course.root / "course/stats.toml", "questions.why", "questions.reason")
    do("rename", "stats.why", "stats.reason")
    grade_class({name.replace("why", "reason"): text for name, text in marked.items()})
    assert scores(out) == {"a": "0", "b": "3"}


def test_an_override_that_lapses_is_listed_until_it_is_settled(grade_class, do, settings):
    grade_class(FILES)
    do("override", "a", "0", "--reason=copied")
    edit(settings, '["stats"]', '["tools"]')
    assert "but other modules now" in grade_class(FILES, refused=True)
    do("rename", "week", "week")
    for _ in range(2):
        assert "whole mark is not applied, since it was made for stats" in grade_class(FILES)
    assert "not applied" not in do("override", "a", "none", "--reason=x")


def test_a_trial_changes_no_mark_of_its_assignment(grade_class, do, out):
    grade_class(FILES)
    late = "id,submitted\na,2026-10-30 10:00\nb,\n"
    grade_class(FILES, late, "--only=mean")
    grade_class(FILES, late, "--only=stats", assignment=None)
    do("override", "b", "0", "--reason=x", assignment=None)
    assert scores(out)["b"] == "0"
    assert "moved:\n  none" in do("report")
    assert scores(out) == {"a": "3", "b": "1"}
