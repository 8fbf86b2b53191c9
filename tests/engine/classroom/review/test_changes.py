"""Two markers at once, undoing, and what becomes of marks when the work or the settings change."""

import json
import re

import pytest
from msgspec.structs import replace

from autograder.classroom.gradebook.database import open_gradebook
from autograder.classroom.marking.groups import find_groups
from autograder.classroom.marking.log import Change, Note, Score
from autograder.classroom.marking.scores import find_marking
from tests.engine.classroom.classes import RIGHT, WRONG, rows, stats, write
from tests.engine.classroom.review.marked import IDS, WHY, Window, run_in, seen

MEAN = "stats.mean"
ADVICE = "Divide the total by the number of values."
HALVED = stats("return sum(x) / 2")


@pytest.fixture
def other(window):
    return Window(window.store, window.client, "marker-2")


@pytest.fixture
def regrade(course, window):
    def regrade(files):
        write(course.root / "class", files)
        printed = run_in(course.root, "grade", "class", "--roster=roster.csv")
        window.store.refresh()
        return printed

    return regrade


def page(out, student):
    return (out / f"feedback/{student}.html").read_text()


def test_no_change_overwrites_one_that_its_author_has_not_seen(window, other):
    note = window.give("student-00", text="Old words.", score=1)
    before = other.get("overview")["seen"]
    window.do("SetItem", question=WHY, id="right", text="Right", points=1.5)
    window.do("EditNote", note=note, text="Old words.", score=1.5)
    window.mark("student-20", "right")
    marked = other.answer("student-20")
    assert window.undo("student-20") is None
    stale = [
        other.ask("SetItem", seen=before, question=WHY, id="right", text="Good", points=2),
        other.ask("DeleteItem", seen=before, question=WHY, id="right", uses=0),
        other.ask("EditNote", seen=before, note=note, text="New words.", score=1),
        other.ask("Withdraw", seen=before, note=note),
        other.ask("SetMark", **seen(marked), items=["right", "wrong"]),
    ]
    assert all("marker-1 changed it first" in error for error in stale)
    assert "“Right” (+1.5)" in stale[0]
    other.do("SetItem", seen=before, question=WHY, id="wrong", text="Missing", points=0)
    assert [item["points"] for item in other.answer("student-20")["rubric"]] == [1.5, 0]
    assert other.group_of("student-00")["notes"][0]["score"] == 1.5


def test_an_undo_that_would_do_nothing_or_harm_is_refused(window):
    window.do("SetItem", question=WHY, id="new", text="New", points=1)
    window.mark("student-20", "right")
    window.mark("student-20", "new")
    last, replaced, item, rubric = window.history()
    assert (last["replaced"], replaced["replaced"]) == (None, last["row"])
    assert f"Change {last['row']} came after it" in window.ask("UndoRow", row=replaced["row"])
    assert "Answers have that item" in window.ask("UndoRow", row=item["row"])
    assert "course's rubric" in window.ask("UndoRow", row=rubric["row"])
    window.do("UndoRow", row=last["row"])
    assert "undone already" in window.ask("UndoRow", row=last["row"])
    assert window.answer("student-20")["items"] == ["right"]
    window.do("UndoRow", row=replaced["row"])
    assert window.answer("student-20")["items"] == []


def test_z_undoes_only_what_is_on_the_screen(window):
    window.do("SetItem", question=WHY, id="right", text="Good", points=1)
    window.mark("student-20", "right")
    window.mark("student-21", "right")
    assert "no change to this answer" in window.undo("student-22")
    assert "no change to this answer" in window.undo("student-21", MEAN)
    assert window.undo("student-20") is None
    assert "no change to this answer" in window.undo("student-20")
    assert [window.answer(id)["items"] for id in IDS[20:22]] == [[], ["right"]]


def test_a_groups_note_lapses_when_the_answer_leaves_the_group(window, regrade, course, out):
    window.give("student-00", text=ADVICE, score=1.5)
    personal = window.comment("student-00", "Well laid out.", MEAN)
    blank = (course.root / "exercises/stats.py").read_text()
    work = [RIGHT, blank, HALVED, stats("return (max(x) + min(x)) * 0.5")]
    said = regrade({f"{id}/stats.py": text for id, text in zip(IDS, work)})
    assert re.search("student-02.* mark of 1.5 for stats.mean has lapsed", said)
    assert [id for id, row in rows(out).items() if "has lapsed" in row["notes"]] == IDS[1:3]
    assert [ADVICE in page(out, id) for id in IDS[:5]] == [False, False, False, True, True]
    assert [rows(out)[id][MEAN] == "1.5" for id in IDS[:5]] == [False, False, False, True, True]
    mine, groups = window.get("comments")["notes"]
    assert (mine["path"][0], groups["path"][0], groups["reached"]) == ("answer", "group", 3)
    assert "Well laid out." in page(out, "student-00")
    for note in (personal, groups["id"]):
        window.do("Withdraw", note=note)
    assert window.get("comments")["notes"] == []
    regrade({"student-00/stats.py": WRONG})
    assert not re.search(f"{ADVICE}|Well laid out", page(out, "student-00"))


def test_a_removal_stands(window, regrade):
    note, handles = window.give("student-00", text=ADVICE), window.store.now.handles
    window.do("Withdraw", note=note, handle=handles["student-01"])
    regrade({"student-20/stats.py": WRONG})
    group = window.group_of("student-00")
    assert list(group["notes"][0]["waiting"]) == [handles["student-20"]]
    window.do("Confirm", note=note, members=dict(group["members"]))
    state = window.store.now.state
    assert {*IDS[:6], "student-20"} - set(state.holders(state.notes[note])) == {"student-01"}


def test_other_diagnoses_are_other_groups_and_other_saved_mistakes(window, regrade, out):
    def odd_only(even):
        return stats(f"return sum(x) / len(x) if len(x) % 4 else {even}")

    answers = [odd_only("max(x) + 1"), odd_only("min(x) - 1"), stats("return whole / len(x)")]
    regrade({f"{id}/stats.py": text for id, text in zip(IDS[10:], answers)})
    assert [window.group_of(id)["size"] for id in ["student-06", *IDS[10:13]]] == [3, 1, 1, 1]
    note = window.give("student-06", text="Work out `total` first.")
    window.do("SaveMistake", group=window.group_of("student-06")["key"], note=note)
    regrade({})
    assert ["Work out" in page(out, id) for id in ("student-06", "student-12")] == [True, False]


def test_saved_advice_follows_its_comment_and_is_shown_once(window, regrade, course, out):
    def saved():
        found = json.loads((course.root / "course/advice/stats.json").read_text())
        return [entry["advice"] for entry in found["exercises"]["mean"]]

    note = window.give("student-00", text="First words.", score=1)
    window.do("SaveMistake", group=window.group_of("student-00")["key"], note=note)
    assert "names a student" in window.ask("EditNote", note=note, text="Ask Student 11.")
    window.do("EditNote", note=note, text=ADVICE, score=1.5)
    assert saved() == [ADVICE]
    regrade({})
    assert not window.store.now.failures["student-00", MEAN].mistake.removeprefix(ADVICE)
    with open_gradebook(out) as book:
        by_hand = find_marking(course, book, window.store.now.run)["student-00"]
    assert (by_hand.comments, by_hand.raised) == ((), {MEAN: 1.5})
    window.do("Withdraw", note=note)
    assert saved() == []
    window.do("UndoRow", row=window.history()[0]["row"])
    assert saved() == [ADVICE]

    said = [change["what"] for change in window.history()[1:-1]]
    assert said == [
        f"Took “{ADVICE}” and at least 1.5 from 6 answers",
        f"{MEAN}: changed “First words.” and at least 1 to “{ADVICE}” and at least 1.5, "
        "for all who had it",
        f"{MEAN}: saved “First words.” as a named mistake",
        f"{MEAN}: “First words.” and at least 1 for 6 answers",
    ]
    logged = run_in(course.root, "log")
    assert f"by marker-1, {said[1]}" in logged
    assert re.search(r"at least 1 for (student-0\d, ){5}student-0\d\n", logged)


def test_advice_that_format_2_saved_goes_with_its_comment(window, course):
    note, now = window.give("student-00", text=ADVICE), window.store.now
    own = {"advice": ADVICE, "signatures": [now.failures["student-00", MEAN].behaviour.public]}
    last_years = {"advice": ADVICE, "signatures": ["0123456789abcdef"]}
    path = "course/advice/stats.json"
    write(course.root, {path: json.dumps({"exercises": {"mean": [own, last_years]}})})
    window.do("Withdraw", note=note)
    assert json.loads((course.root / path).read_text())["exercises"]["mean"] == [last_years]


def test_marks_keep_their_share_when_the_points_change(window, open_window, course, out):
    window.mark("student-20", points=1.25)
    window.mark("student-21", "right")
    window.give("student-00", score=1.5)
    now = window.store.now
    with open_gradebook(out) as book:  # as format 2 logged them
        mark = Score(WHY, now.seen("student-22", WHY), points=0.5)
        sign = now.state.group_of["student-06", MEAN].signs[1]
        note = Note("old", MEAN, {"student-06": "another answer"}, score=1, group=sign)
        book.add("week", Change("marker-1", (mark, note)))
    run_in(course.root, "report")
    assert rows(out)["student-06"][MEAN] == "1"
    settings = course.root / "course/stats.toml"
    text = settings.read_text()
    for points, wanted in ((1, ["0.625", "1", "0.25"]), (8, ["5", "8", "2"])):
        settings.write_text(text.replace("points = 2\nprompt", f"points = {points}\nprompt"))
        printed = run_in(course.root, "report")
        assert [rows(out)[id][WHY] for id in IDS[20:23]] == wanted
        assert f"1.25 of 2, keeps its share, as {wanted[0]} of {points}" in printed
        assert open_window().answer("student-21")["rubric"][0]["points"] == points
    settings.write_text(text.replace("points = 2\nwithout", "points = 4\nwithout"))
    run_in(course.root, "grade", "class", "--roster=roster.csv")
    assert rows(out)["student-00"][MEAN] == "3"


def test_an_override_is_shown_and_needs_no_marking(window, course):
    revision = window.get("overview")["revision"]
    run_in(
        course.root, "override", "student-20", "1.5", "--exercise", WHY, "--reason=student-20 asked"
    )
    window.store.refresh()
    (override,) = window.answer("student-20")["overrides"]
    assert (override["score"], override["reason"]) == (1.5, "[name] asked")
    overview = window.get("overview")
    assert overview["questions"][0]["done"] == 1
    assert overview["revision"] != revision


def test_labels_stay_when_work_arrives_or_leaves(window, open_window, regrade, course):
    labels = {id: window.answer(id)["label"] for id in IDS[1:]}
    with (course.root / "roster.csv").open("a") as roster:
        roster.writelines(f"Student {n},student-{n},A\n" for n in range(40, 45))
    for file in (course.root / "class/student-00").iterdir():
        file.unlink()
    regrade({f"student-{n}/stats.py": RIGHT for n in range(40, 45)})
    for one in (window, open_window()):
        assert {id: one.answer(id)["label"] for id in labels} == labels
        assert int(one.answer("student-40")["label"].split()[1]) > 30


def test_answers_that_behave_alike_are_parted_by_their_diagnoses_alone(window, out):
    advice = ["`a` is too high.", "`b` is too high.", "`a` is too low.", "`a` is too low."]
    run, changed = window.store.now.run, []
    with open_gradebook(out) as book:
        for entry, mistake in zip(run.entries, advice):
            result = book.result(entry.result)
            exercises = (replace(result.exercises[0], mistake=mistake),)
            book.add_result(entry.id, replace(result, exercises=exercises), entry.work, {})
            changed.append(replace(entry, result=entry.id))
        found = find_groups(book, replace(run, entries=changed))
    assert sorted(sorted(group.students) for group in found) == [IDS[:2], IDS[2:4]]
