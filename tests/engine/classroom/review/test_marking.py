import csv
import json
import shutil

import pytest

from autograder.errors import InputError
from tests.engine.classroom.classes import RIGHT, marks, rows, table, write
from tests.engine.classroom.review.marked import BASE, IDS, TOKEN, WHY, Window, run_in, seen


def written(window):
    window.store.write_reports()
    assert window.store.problem == ""
    return marks(window.store.out)


def text(answer):
    return "\n".join(line for part in answer["parts"] for line in part["lines"])


def test_marks_reach_the_totals_feedback_and_uploads_and_unmarked_is_not_zero(window, out, cli):
    window.mark("student-20", "right")
    window.mark("student-21", "wrong")
    window.mark("student-22", points=0.5)
    answer = window.answer("student-22")
    at = {"about": WHY, "handle": answer["handle"], "key": answer["key"]}
    window.do("AddComment", **at, text="Say more.", place=[0, 0])
    found = written(window)
    assert [found[id] for id in IDS[20:24]] == [
        *[("graded", score) for score in ("5", "3", "3.5")],
        ("unmarked", ""),
    ]
    assert [row["ID"] for row in table(out / "canvas.csv")[1:]] == IDS[20:23]
    assert "“Reason number 22.”: Say more." in (out / "feedback/student-22.html").read_text()
    assert "Right (+2)" in (out / "feedback/student-20.html").read_text()
    assert cli("class", "totals").returncode == 0
    totals = {row["id"]: row for row in table(out / "totals.csv")}
    assert totals["student-22"]["week"].startswith(("3.5", "70"))
    assert not totals["student-23"]["week"].startswith("0")


def test_marks_reach_nbgrader(window, run, tmp_path):
    api = pytest.importorskip("nbgrader.api")
    window.mark("student-20", points=0.5)
    run("report", "--nbgrader", tmp_path / "nb.db")
    with api.Gradebook(f"sqlite:///{tmp_path / 'nb.db'}") as book:
        (only,) = book.assignment_submissions("stats")
        assert (only.student.id, only.score, only.max_score) == ("student-20", 3.5, 5)


def test_a_score_that_leaves_out_a_question_says_so(course, cli):
    note = "stats.why is marked by hand, out of 2."
    assert note in cli("grade", "class/student-20", "--only=stats").stdout
    assert note not in cli("grade", "class/student-20", "--only=mean").stdout
    assert note not in (course.root / "results/feedback/student-20.html").read_text()
    assert "Left out: stats.why" in cli("gradescope", "../upload.zip").stdout


def test_changing_an_item_changes_everyone_and_can_be_undone(window):
    window.do("SetItem", question=WHY, id="vague", text="Vague", points=-0.5)
    window.mark("student-20", "right", "vague")
    window.mark("student-21", "right", "vague")
    window.mark("student-22", "vague")

    def scores():
        return [score for id, (_, score) in written(window).items() if id in IDS[20:23]]

    assert scores() == ["4.5", "4.5", "3"]
    window.do("SetItem", question=WHY, id="vague", text="Vague", points=-1)
    assert scores() == ["4", "4", "3"]
    assert "given to 3 answers" in window.ask("DeleteItem", question=WHY, id="vague", uses=2)
    window.do("DeleteItem", question=WHY, id="vague", uses=3)
    assert scores() == ["5", "5", ""]
    assert (window.undo("student-20"), window.undo("student-20")) == (None, None)
    assert scores() == ["4.5", "4.5", "3"]
    latest = window.get("history")["changes"][0]
    assert (latest["by"], latest["what"]) == ("marker-1", "Undid stats.why: set “Vague” (-1)")
    window.do("UndoRow", row=latest["row"])
    assert scores() == ["4", "4", "3"]


def test_a_rubric_file_is_followed_without_losing_marks(open_window, course):
    rubric = "[why]\na = {{ points = {}, text = 'A' }}\n"
    write(course.root, {"rubrics/stats.toml": rubric.format(1)})
    open_window().mark("student-20", "a")
    write(course.root, {"rubrics/stats.toml": rubric.format(2)})
    assert written(open_window())["student-20"] == ("graded", "5")
    write(course.root, {"rubrics/stats.toml": "[why]\nb = { points = 1, text = 'B' }"})
    assert [item["id"] for item in open_window().answer("student-20")["rubric"]] == ["a", "b"]
    write(course.root, {"rubrics/stats.toml": "[how]\nb = { points = 1, text = 'B' }"})
    with pytest.raises(InputError, match="has no question how"):
        open_window()


def test_a_regrade_keeps_marks_and_flags_only_a_changed_answer(window, regrade, out):
    window.mark("student-20", "right")
    window.mark("student-21", "right")
    before = window.answer("student-22")
    changed = {f"{id}/why.md": "Second thoughts." for id in ("student-20", "student-22")}
    printed = regrade(changed | {"student-21/stats.py": f"# Tidied.\n{RIGHT}"})
    assert marks(out)["student-20"] == marks(out)["student-21"] == ("graded", "5")
    assert "student-20 (graded): Its answer to stats.why has changed" in printed
    assert rows(out)["student-21"]["notes"] == ""
    assert "has changed since it was shown" in window.ask(
        "SetMark", **seen(before), items=["right"]
    )
    assert window.answer("student-20")["changed"]
    window.mark("student-20", "right")
    written(window)
    assert rows(out)["student-20"]["notes"] == ""


def test_the_first_of_two_marks_for_one_answer_stands(open_window):
    first, second = open_window("marker-1"), open_window("marker-2")
    answer = second.answer("student-20")
    first.mark("student-20", "right")
    assert "marker-1 changed it first" in second.ask("SetMark", **seen(answer), items=["wrong"])
    assert second.answer("student-20")["items"] == ["right"]
    assert "no change to this answer" in second.undo("student-20")


def test_a_team_is_marked_once(regrade, open_window, course):
    members = "".join(f"student-{n},Student {n},pair\n" for n in (20, 50))
    write(course.root, {"roster.csv": f"id,name,group\n{members}"})
    regrade({}, "--groups")
    window = open_window()
    window.mark("student-20", "right")
    assert written(window)["student-50"] == ("graded", "5")
    assert "student-50" not in (window.store.out / "similar.csv").read_text()


@pytest.mark.parametrize("owners", [["student-20"], ["student-20", "student-21"]])
def test_marks_and_times_follow_a_hand_in_that_is_matched(
    owners, regrade, run, open_window, course, out
):
    for id in owners:
        shutil.rmtree(course.root / "class" / id)
    regrade({"final/stats.py": RIGHT, "final/why.md": "Because."})
    open_window().mark("final", "right")
    run("time", "final", "2026-10-24 10:00", "--reason=By email.")
    run("match", "final", *owners, "--reason=Theirs.")
    assert {marks(out)[id] for id in owners} == {("graded", "4.5")}
    regrade({})
    assert {marks(out)[id] for id in owners} == {("graded", "4.5")}


def test_marks_follow_the_answer_when_it_becomes_a_teams(window, regrade, course, out):
    answer = seen(window.answer("student-20"))
    window.do("SetMark", **answer, items=["right"])
    for words in ("Well put.", "Taken back."):
        window.do("AddComment", about=WHY, handle=answer["handle"], key=answer["key"], text=words)
    window.do("Withdraw", note=list(window.store.now.state.notes)[-1])
    members = "".join(f"student-{n},Student {n},trio\n" for n in (50, 20, 51))
    write(course.root, {"roster.csv": f"id,name,group\n{members}"})
    regrade({}, "--groups")
    assert {marks(out)[f"student-{n}"] for n in (50, 20, 51)} == {("graded", "5")}
    window.store.refresh()
    assert [note["text"] for note in window.answer("student-50")["notes"]] == ["Well put."]


def test_marking_with_no_assignment_moves_only_when_that_is_declared(cli, run, course):
    def unnamed(*arguments):
        assert cli("class", *arguments, "--out=new").returncode == 0

    def give(score, ids):
        lines = "".join(f"{id},why,{score}\n" for id in ids)
        write(course.root, {"m.csv": f"id,question,score\n{lines}"})
        unnamed("review", "--import=m.csv")

    write(
        course.root, {f"few/{id}/{n}": RIGHT for id in IDS[20:22] for n in ("stats.py", "why.md")}
    )
    unnamed("grade", "few", "--only=stats", "--jobs=1")
    give(2, IDS[20:21])
    assert "rename 'only stats' week" in run("grade", "few", "--out=new", "--jobs=1")
    assert set(marks(course.root / "new").values()) == {("unmarked", "")}
    unnamed("rename", "only stats", "week")
    assert "no assignment" not in run("grade", "few", "--out=new", "--jobs=1")
    expected = {"student-20": ("graded", "5"), "student-21": ("unmarked", "")}
    assert marks(course.root / "new") == expected
    unnamed("grade", "few", "--only=stats", "--jobs=1")
    give(0, IDS[20:21])
    run("report", "--out=new")
    assert marks(course.root / "new") == expected, "a later trial leaves the marks alone"


def test_a_mark_for_an_earlier_answer_is_not_made_final(window, run, regrade, course):
    write(course.root, {"m.csv": "id,question,score\n" + "".join(f"{id},why,1\n" for id in IDS)})
    run("review", "--import=m.csv")
    regrade({f"{id}/why.md": "Second thoughts." for id in IDS[20:22]})
    run("override", "student-21", "2", "--exercise", WHY, "--reason=Read again.")
    refusal = run("finalise", status=2)
    assert "1 mark unsettled: student-20 (answer changed since it was marked)" in refusal
    window.store.refresh()
    window.mark("student-20", points=1)
    run("finalise")


def test_a_final_assignment_is_not_changed(window, run, course):
    write(course.root, {"m.csv": "id,question,score\n" + "".join(f"{id},why,1\n" for id in IDS)})
    run("review", "--import=m.csv")
    run("finalise")
    window.store.refresh()
    assert "was made final" in window.ask("SetMark", **seen(window.answer("student-20")), points=2)
    assert "was made final" in run("review", "--import=m.csv", status=2)


def test_marking_is_anonymous_unless_names_are_asked_for(open_window):
    window = open_window()
    window.mark("student-00", "right")
    views = [window.answer("student-00"), window.group_of("student-00")]
    views += [window.get(name) for name in ("overview", "groups", "pairs", "history")]
    assert "student-0" not in json.dumps(views).lower().replace(" ", "-")
    assert text(views[0]) == "Reason number 0.\nSigned, [name] ([name])"
    assert open_window(names=True).answer("student-00")["label"] == "Student 00 student-00"


@pytest.mark.parametrize(
    ("token", "headers"),
    [
        ("", {}),
        ("/wrong-token", {}),
        ("/the-tokén", {}),
        (f"/{TOKEN}", {"Host": "example.invalid:8123"}),
        (f"/{TOKEN}", {"Origin": "http://example.invalid"}),
        (f"/{TOKEN}", {"Origin": "http://127.0.0.1:8124"}),
        (f"/{TOKEN}", {"Origin": "null"}),
        (f"/{TOKEN}", {"Sec-Fetch-Site": "same-site"}),
    ],
)
def test_a_stranger_sees_and_changes_nothing(window, token, headers):
    mark = {"action": "SetMark", **seen(window.answer("student-20")), "items": ["right"]}
    body = {"marker": "", "window": "", "seen": mark.pop("seen"), "do": mark}
    address = f"{BASE}{token}"
    replies = [window.client.post(f"{address}/api/change", json=body, headers=headers)]
    for path in ("api/overview", f"api/question?id={WHY}", "static/main.js", "attachments/a.png"):
        replies.append(window.client.get(f"{address}/{path}", headers=headers))
    assert {(reply.status_code, reply.text) for reply in replies} == {
        (403, "Open the address that `class review` printed.")
    }
    assert window.answer("student-20")["items"] == []
    assert window.post("change", body) == {"did": f"{WHY}: “Right” for {label(window)}"}


def label(window: Window):
    return window.answer("student-20")["label"]


def test_bad_requests_are_refused_with_their_cause(window):
    answer = seen(window.answer("student-20"))
    assert window.ask("SetMark", **answer, points=2.5) == "The mark must be from 0 to 2."
    assert "taken out of the rubric" in window.ask("SetMark", **answer, items=["gone"])
    assert "no longer in the class" in window.ask("SetMark", **answer | {"handle": "x"})
    at = {"about": WHY, "handle": answer["handle"], "key": answer["key"]}
    assert window.ask("AddComment", **at, text="x", place=[0, 9]) == "The answer has no such line."
    assert window.ask("AddComment", **at, text=" ") == "Write something first."
    assert "length <= 4000" in window.ask("AddComment", **at, text="x" * 4001)
    assert len(window.get("history")["changes"]) == 1


def test_marks_go_out_and_come_back_as_csv(window, run, course, out):
    path = course.root / "marks.csv"
    window.mark("student-23", "right")
    run("review", "--export", path)
    assert "it exists" in run("review", "--export", path, status=2)
    sheet = {row["id"]: row for row in table(path)}
    assert sheet["student-20"]["answer"].startswith("Reason number 20.")

    def bring_back(status):
        with path.open("w", newline="", encoding="cp1252") as stream:
            writer = csv.DictWriter(stream, list(sheet["student-20"]), delimiter=";")
            writer.writeheader()
            writer.writerows(sheet.values())
        return run("review", "--import", path, status=status)

    window.mark("student-21", "right")
    window.mark("student-23", "wrong")
    sheet["student-20"] |= {"score": "1,5", "comment": "Très bien"}
    sheet["student-21"]["score"], sheet["student-22"]["score"] = "1", "3"
    refusal = bring_back(status=2)
    assert "row 23: the mark of student-21 became 2" in refusal
    assert "row 24: 3 is more than the 2 points" in refusal
    assert marks(out)["student-20"] == ("unmarked", "")
    sheet["student-21"]["score"] = sheet["student-22"]["score"] = ""
    assert "Took 1 mark and 1 comment" in bring_back(status=0)
    assert [marks(out)[id][1] for id in IDS[20:24]] == ["4.5", "5", "", "3"]
    sheet["student-20"] |= {"score": "", "comment": ""}  # as in a second marker's copy
    assert "Took 0 marks and 0 comments" in bring_back(status=0)
    assert "Très bien" in (out / "feedback/student-20.html").read_text()


def test_a_file_undoes_nothing_that_has_changed_since_its_export(open_window, course, out):
    def bring_back(**cells):
        row = {"id": "student-20", "question": "why", "score": ""} | cells
        write(course.root, {"m.csv": f"{','.join(row)}\n{','.join(row.values())}\n"})
        return run_in(course.root, "review", "--import=m.csv")

    bring_back(comment="First")
    run_in(course.root, "review", "--export=old.csv")
    window = open_window()
    (note,) = window.answer("student-20")["notes"]
    assert "student" not in note["id"]
    window.do("EditNote", note=note["id"], text="Second")
    assert "0 marks and 0 comments" in run_in(course.root, "review", "--import=old.csv")
    with pytest.raises(InputError, match="became 'Second'"):
        bring_back(comment="Third", comment_was="First")
    with pytest.raises(InputError, match="now out of 2, and not 4"):
        bring_back(score="2", max_score="4")
    bring_back(comment="Third", comment_was="Second")
    assert [note["text"] for note in open_window().answer("student-20")["notes"]] == ["Third"]


@pytest.mark.parametrize(("members", "mark"), [((20, 50), "5"), ((20, 50, 51, 52), "")])
def test_a_mark_for_an_earlier_answer_reaches_no_new_member(
    members, mark, regrade, open_window, course, out
):
    def grade_team(numbers, files):
        lines = "".join(f"student-{n},Student {n},team\n" for n in numbers)
        write(course.root, {"roster.csv": f"id,name,group\n{lines}"})
        regrade(files, "--groups")

    grade_team((20, 50, 51), {})
    open_window().mark("student-20", "right")
    grade_team(members, {"student-20/why.md": "Second thoughts."})
    assert {marks(out)[f"student-{n}"][1] for n in members} == {mark}
