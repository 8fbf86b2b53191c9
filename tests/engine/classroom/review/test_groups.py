import json
import re

from autograder.feedback.behaviour import describe
from tests.engine.classroom.classes import LEAKY, RIGHT, WRONG, rows, stats, table, write
from tests.engine.classroom.review.marked import IDS

ADVICE = "Divide the total by the number of values."
HALVED = stats("return sum(x) / 2")


def groups(out):
    found = {}
    for row in table(out / "groups.csv"):
        found.setdefault((row["exercise"], row["group"]), []).append(int(row["id"][-2:]))
    return [sorted(members) for members in found.values()]


def test_answers_that_fail_everything_are_grouped_by_how(regrade, out):
    answers = [
        stats("return (max(x) + min(x)) * 0.5"),  # the same numbers as students 0 to 5
        stats("return sum(values) / len(x)"),  # not the NameError of students 6 to 8
        HALVED,
        stats("return np.sum(x) * 0.5 + 1e-13"),
        stats("print(sum(x) / len(x))"),
        stats("return sum(len(x))"),
        stats("return sum(x) / len[x]"),
        "def mean(x):\n    raise NotImplementedError\n",
    ]
    regrade({f"student-{n}/stats.py": text for n, text in enumerate(answers, 10)})
    found = groups(out)
    assert found[:3] == [[*range(6), 10], [6, 7, 8], [12, 13]]
    assert sorted(found[3:]) == [[11], [14], [15], [16]]


def test_one_missing_case_has_one_pattern_however_it_shows():
    right = [("right", None)] * 9
    ways = [("wrong", None), ("wrong", 3), ("raised", "IndexError: list index out of range")]
    found = [describe([[*right, way]]) for way in ways]
    assert len({one.pattern for one in found}) == 1
    assert not any(one.is_telling for one in found)
    assert describe([[ways[0], *right]]).pattern != found[0].pattern


def test_a_group_gets_its_mark_and_comment_and_a_newcomer_waits(window, regrade, run, course, out):
    write(course.root, {"m.csv": "id,question,score\n" + "".join(f"{id},why,0\n" for id in IDS)})
    run("review", "--import=m.csv")
    run("override", "student-02", "0.25", "--exercise=mean", "--reason=Agreed.")
    automatic = rows(out)["student-00"]["stats.mean"]
    window.give("student-00", text=ADVICE, score=1.5)
    regrade({"student-20/stats.py": WRONG, "student-03/stats.py": RIGHT})

    def mean(id):
        return rows(out)[id]["stats.mean"], ADVICE in (out / f"feedback/{id}.html").read_text()

    assert [mean(id) for id in IDS[:4]] == [
        *[(s, True) for s in ("1.5", "1.5", "0.25")],
        ("2", False),
    ]
    assert rows(out)["student-01"]["score"] == "2.25"  # 10 % late, of 1.5 + 1
    assert mean("student-20") == (automatic, False)
    window.store.refresh()
    (note,) = window.group_of("student-00")["notes"]
    assert list(note["waiting"]) == [window.store.now.handles["student-20"]]
    window.do("Confirm", note=note["id"], members=note["waiting"])
    window.store.write_reports()
    assert mean("student-20") == ("1.5", True)
    window.do("Withdraw", note=note["id"])
    window.store.write_reports()
    assert mean("student-00") == (automatic, False)


def test_a_saved_mistake_is_advice_from_check(regrade, open_window, cli, course):
    secret = stats("return 'words of a student'")
    work = {10: HALVED, 11: HALVED, 12: LEAKY, 13: secret}
    regrade({f"student-{n}/stats.py": text for n, text in work.items()})
    window = open_window()

    def save(student, text):
        note = window.give(student, text=text)
        return window.send("SaveMistake", group=window.group_of(student)["key"], note=note)

    assert "names a student" in save("student-10", "Like Student 11, you halve it.")["error"]
    assert "only one student" in save("student-13", "Not return 'words of a student'.")["error"]
    detail = window.store.now.failures["student-10", "stats.mean"].detail
    called = re.search("Called:.*", detail)[0]
    assert "from a hidden test" in save("student-10", f"Try this. {called}")["error"]
    assert "recognises 2 of these 2" in save("student-10", ADVICE)["did"]
    assert "did" in save("student-13", "Return a number.")
    assert "public probes do not tell" in save("student-12", "Large values are fine.")["error"]
    saved = (course.root / "course/advice/stats.json").read_text()
    assert [list(entry) for entry in json.loads(saved)["exercises"]["mean"]] == [
        ["advice", "signatures"]
    ] * 2
    assert "student" not in saved

    assert "did" in save("student-00", "The catalogue knows this one too.")
    proof = cli("verify", "stats", "--fix")
    assert proof.returncode == 0, proof.stdout + proof.stderr

    for body, is_advised in (("return 0.5 * np.sum(x)", True), ("return sum(x) / 3", False)):
        write(course.root, {"exercises/stats.py": stats(body)})
        assert (ADVICE in cli("check", "mean").stdout) == is_advised


def test_a_student_is_shown_nothing_of_the_behaviour(grade):
    result = grade(LEAKY)
    assert result.exercises[0].behaviour
    assert result.for_student().exercises[0].behaviour is None
