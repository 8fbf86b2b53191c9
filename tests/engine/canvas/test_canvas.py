"""`canvas pull` and `canvas push`, against the stand-in."""

import copy
import math
import os
import random
import re
import shutil
import signal
from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count

import pytest

from tests.engine import commands
from tests.engine.canvas import kills
from tests.engine.canvas.server import TEST_STUDENT, TOKEN, Reply, throttled, unauthorized
from tests.engine.classroom.classes import RIGHT, WRONG, edit, marks, scores, write

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
PUSH = "canvas push --yes"


@pytest.fixture
def week(canvas, assign):
    """Three students: right, wrong, and right but a day late."""
    canvas.enrol(3)
    task = assign()
    for user, text, late in ((101, RIGHT, -HOUR), (102, WRONG, -HOUR), (103, RIGHT, HOUR)):
        canvas.submit(task, user, task.due + late, {"stats.py": text})
    return task


@pytest.fixture
def project(canvas, assign):
    """Red is right and Blue is wrong, and each has two members."""
    canvas.enrol(4)
    canvas.add_group("Red", [101, 102])
    canvas.add_group("Blue", [103, 104])
    canvas.add_group("A tutorial", [101, 103], group_set=2)
    task = assign(group_set=1)
    canvas.submit(task, 102, task.due, {"stats.py": RIGHT})
    canvas.submit(task, 103, task.due, {"stats.py": WRONG})
    return task


def graded(do, **options):
    return do("canvas pull", **options) + do("class grade", **options)


def seen(canvas, task):
    """Each student's grade, and how many comments they have."""
    return [(canvas.seen_by(task, u)[0], len(task.submissions[u].comments)) for u in canvas.users]


def fail(reply, when, times=1):
    left = [reply] * times

    def interfere(request):
        if re.search(when, f"{request} {request.params}") and left:
            raise left.pop()

    return interfere


def downloads(canvas):
    return sum(r.host == "files" and r.method == "GET" for r in canvas.requests)


def work(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.glob("[!.]*/**/*") if p.is_file()}


@pytest.mark.parametrize("size", [12, pytest.param(200, marks=pytest.mark.slow)])
def test_a_term_equals_an_independent_calculation(canvas, assign, do, course, tmp_path, size):
    chance = random.Random(size)
    canvas.enrol(size)
    canvas.page_limit = max(5, size // 4)
    users = list(canvas.users)
    teams = [users[n : n + 3] for n in range(0, size, 3)]
    for team in teams:
        canvas.add_group(f"Team {team[0] // 6}", team)  # so some share a name
    plans = {
        "first": {"points": 10},
        "second": {"points": 3, "manual": True},
        "project": {"points": 25, "group_set": 1, "individually": True},
    }
    for number, (name, settings) in enumerate(plans.items()):
        task = assign(name, datetime(2026, 10, 2 + 7 * number, 23, 59, tzinfo=UTC), **settings)
        canvas.storage = ("s3", "instfs", "local")[number]
        canvas.submit(task, TEST_STUDENT, task.due, {"stats.py": RIGHT})
        expected = dict.fromkeys(users)
        for user in chance.sample(users, size // 4):
            task.submissions[user].due += chance.choice([-DAY, DAY, 2 * DAY + 5 * HOUR])
        for owners in teams if task.group_set else [[user] for user in users]:
            if chance.random() < 0.1:
                continue
            canvas.submit(task, owners[0], task.due - 9 * DAY, {"stats.py": "an earlier attempt"})
            text, earned = chance.choice([(RIGHT, 3), (WRONG, 1)])
            time = task.due + chance.choice([-50, -1, 0, 0.05, 23, 25, 80]) * HOUR
            canvas.submit(task, owners[-1], time, {chance.choice(["stats.py", "stats-1.py"]): text})
            for user in owners:
                days = max(0, math.ceil((time - task.submissions[user].due) / DAY))
                share = earned / 3 * (1 - days / 10)
                expected[user] = pytest.approx(share * task.points, abs=0.0052)
        for user in chance.sample(users, size // 10):
            canvas.grade(task, user, excuse=True)
            expected[user] = "EX"
        graded(do, name=name)
        said = do(PUSH, name=name)
        assert ("will not see these" if task.manual else "will see these at once") in said
        assert {user: canvas.seen_by(task, user)[0] for user in users} == expected
        for user in users:
            names = [re.findall(r"Student \d+", page) for page in canvas.seen_by(task, user)[1]]
            has_mark = expected[user] not in (None, "EX")
            assert list(map(set, names)) == ([{f"Student {user - 100}"}] if has_mark else [])
        before = downloads(canvas), len(canvas.graded)
        assert "New: 0" in graded(do, name=name) and "nothing to send" in do(PUSH, name=name)
        assert (downloads(canvas), len(canvas.graded)) == before
    assert not any(TOKEN.encode() in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


def test_push_shows_the_changes_and_asks(canvas, week, do):
    graded(do)
    said = do("canvas push", answer="n\n")
    assert "student-03: none -> 2.7, feedback" in said and "Nothing was sent" in said
    assert "give --yes" in do("canvas push", answer="", status=2)  # no terminal
    assert {request.method for request in canvas.requests} == {"GET"}
    assert "found equal: 3 of 3" in do("canvas push", answer="y\n")
    do("class adjust student-02 1 --reason=x")
    assert "To send:\n  student-02: 1 -> 2, feedback\nStudents" in do(PUSH)
    assert seen(canvas, week) == [(3, 1), (2, 2), (2.7, 1)]


def test_a_grade_that_we_did_not_send_last_stays(canvas, week, do):
    graded(do)
    canvas.grade(week, 101, 2.5)
    assert "student-01: Canvas has 2.5, which was not sent from here" in do(PUSH, status=2)
    do("class adjust student-02 1 --reason=x")
    do(PUSH, status=2)
    canvas.grade(week, 102, 1)  # which we once sent
    canvas.grade(week, 103, excuse=True)
    assert "Held back, for the reasons above: 3" in do(PUSH, status=2)
    assert seen(canvas, week) == [(2.5, 0), (1, 2), ("EX", 1)]
    do("class override student-01 2.5 --reason=x")
    canvas.grade(week, 102, None)
    graded(do)
    do(PUSH)
    assert seen(canvas, week) == [(2.5, 1), (2, 2), ("EX", 1)]


def test_a_grade_that_stays_is_shown_in_our_own_points(canvas, week, do):
    week.points = 10
    graded(do)
    canvas.grade(week, 101, 7.25)
    assert "`class override`, as 2.175." in do(PUSH, status=2)


def test_a_student_keeps_their_id_and_adjustment_when_canvas_shows_another(canvas, week, do):
    graded(do)
    do("class adjust student-02 1 --reason=x")
    canvas.users[102]["sis_user_id"] = "0042"  # as for a token with more rights
    assert "New: 0" in graded(do)
    do(PUSH)
    assert canvas.seen_by(week, 102)[0] == 2


def test_deadlines_that_canvas_sets_only_by_section_are_pointed_out(week, do):
    week.due = None
    assert "each student's own outranks yours" in do("canvas pull")


def test_a_newer_hand_in_or_deadline_waits_for_a_pull(canvas, week, do, course):
    graded(do)
    canvas.submit(week, 102, week.due + DAY / 2, {"stats-1.py": RIGHT})
    week.submissions[103].due += DAY
    said = do(PUSH, status=2)
    assert "student-02: The latest hand-in" in said and "student-03: Their deadline" in said
    assert "New: 1" in do("canvas pull") and downloads(canvas) == 4
    assert (course.root / "submissions/week/.replaced/student-02/stats.py").read_text() == WRONG
    do(PUSH, status=2)  # pulled, but not graded
    assert seen(canvas, week) == [(3, 1), (None, 0), (None, 0)]
    do("class grade")
    do(PUSH)
    assert seen(canvas, week) == [(3, 1), (2.7, 1), (3, 1)]


def test_a_change_while_the_question_waits_is_not_overwritten(canvas, week, do, monkeypatch):
    def confirm(question):
        canvas.grade(week, 101, 0.5)
        canvas.submit(week, 102, week.due, {"stats.py": RIGHT})
        return True

    graded(do)
    monkeypatch.setattr("click.confirm", confirm)
    assert do("canvas push", status=2).count("It changed in Canvas") == 2
    assert seen(canvas, week) == [(0.5, 0), (None, 0), (2.7, 1)]


def test_lateness_is_charged_once(canvas, week, do, course):
    graded(do)
    canvas.late_percent = 20
    assert "student-03: Canvas would add its own late penalty" in do(PUSH, status=2)
    assert seen(canvas, week) == [(3, 1), (1, 1), (None, 0)]
    edit(course.root / "pyproject.toml", "percent_per_day = 10", "percent_per_day = 0")
    assert "Canvas will take its own late penalty" in do(PUSH)
    assert canvas.seen_by(week, 103)[0] == pytest.approx(2.4)
    assert "nothing to send" in do(PUSH)


def test_the_read_back_notices_a_grade_that_differs(canvas, week, do):
    graded(do)
    canvas.after = lambda r: r.method == "PUT" and canvas.grade(week, 101, 2)
    assert "student-01: It has 2, and not 3" in do(PUSH, status=2)


def test_the_instructor_outranks_canvas(canvas, week, do, course, out):
    edit(course.root / "pyproject.toml", "2026-10-23 17:00", "2026-10-24 17:00")
    week.submissions[103].due += HOUR / 2  # an extension, but a shorter one
    canvas.grade(week, 102, excuse=True)
    assert "Canvas's deadline is 23 Oct 2026, 17:00 UTC, but yours" in graded(do)
    assert scores(out) == {"student-01": "3", "student-02": "", "student-03": "3"}
    assert "Its times disagree" in do("class time student-01 2026-10-25T10:00Z")
    do("class excuse student-03 --reason=x")
    # This roster's ids are Canvas's numbers for other students.
    roster = "id,login\n103,student-01\n101,student-02\n102,student-03\n"
    do("canvas pull")
    do("class grade", "--roster", write(out.parent, {"r.csv": roster}) / "r.csv")
    do(PUSH)
    assert seen(canvas, week) == [(2.7, 1), ("EX", 0), ("EX", 0)]


@pytest.mark.parametrize("individually", [False, True])
def test_no_member_sees_another_s_mark_or_feedback(canvas, project, do, individually):
    project.individually = individually
    graded(do)
    do("class adjust student-02 -1.25 --reason=x")
    said = do(PUSH, status=0 if individually else 2)
    red = [(3, 1), (1.75, 1)] if individually else [(None, 0), (None, 0)]
    assert seen(canvas, project) == [*red, (1, 1), (1, 1)]
    assert said.count("Canvas would give this mark to all of Red") == (0 if individually else 2)
    for user in canvas.users:
        for page in canvas.seen_by(project, user)[1]:
            assert set(re.findall(r"[Ss]tudent.0?(\d)", page)) == {str(user - 100)}
            assert ("1.75" in page) == (user == 102)
    do("class excuse student-02 --reason=x")
    do(PUSH)
    assert [grade for grade, _ in seen(canvas, project)] == [3, "EX", 1, 1]
    assert len(canvas.graded) == (5 if individually else 3)


def test_feedback_reaches_its_owner_when_names_and_ids_sort_differently(canvas, project, do):
    canvas.users[101]["sortable_name"] = "Zed"
    graded(do)
    do(PUSH)
    for user in canvas.users:
        (page,) = canvas.seen_by(project, user)[1]
        assert set(re.findall(r"Student (\d)", page)) == {str(user - 100)}


def test_no_mark_is_sent_while_the_groups_are_in_doubt(canvas, project, do, monkeypatch):
    project.individually = True
    graded(do)
    do("class adjust student-02 -1 --reason=x")
    monkeypatch.setattr("click.confirm", lambda _: not setattr(project, "individually", False))
    assert "changed in Canvas" in do("canvas push", status=2)
    canvas.shows_people = False
    assert "shows you no groups" in do(PUSH, status=2)
    assert canvas.graded == []


def test_a_group_s_grade_never_reaches_a_member_who_is_held_back(canvas, project, do):
    graded(do)
    project.submissions[101].score = 2
    del project.submissions[104]  # as for a student in a section that we cannot see
    assert do(PUSH, status=2).count("would give this mark to all") == 2
    assert canvas.graded == []


def test_a_student_who_changes_group_takes_no_work_along(canvas, project, do, out):
    red, blue, _ = canvas.groups.values()
    for user in blue["users"]:
        project.submissions[user].time = None
    blue["users"].append(red["users"].pop())
    assert "student-02: Their group has changed" in graded(do)
    assert list(scores(out).values()) == ["3", "3", "", ""]


def test_hand_ins_with_no_file_or_odd_names(canvas, week, do, course, out):
    canvas.submit(week, 101, week.due, {})
    odd = {"../../stats.txt": "", "é" * 200 + ".md": "", "timestamp.txt": "2026-01-01 10:00"}
    canvas.submit(week, 103, week.due + 2 * HOUR, {"stats.py": RIGHT} | odd)
    del week.submissions[102]
    said = graded(do)
    assert "student-01: The latest hand-in has no file" in said and "student-02: Left out" in said
    assert marks(out) == {"student-01": ("unreadable", ""), "student-03": ("graded", "2.7")}
    assert len(work(course.root / "submissions/week/")) == 4
    assert "No mark goes to: student-01 (unreadable)" in do(PUSH)
    do("class override student-01 2 --reason=x")
    do(PUSH)
    assert canvas.seen_by(week, 101)[0] == 2


def test_canvas_s_picture_of_a_link_is_not_the_work(canvas, week, do):
    canvas.submit_link(week, 101, week.due)
    assert "student-01: The latest hand-in has no file" in do("canvas pull")
    assert downloads(canvas) == 2


@pytest.mark.parametrize("reply", [Reply(403), Reply(500), Reply(200, b"<html>Log in")])
def test_a_file_that_cannot_be_fetched_is_held(canvas, week, do, out, reply):
    canvas.before = fail(reply, f"GET /{week.submissions[102].files[0]}", times=5)
    said = do("canvas pull", status=2)
    assert "Not fetched: student-02" in said and "verifier" not in said
    do("class grade")
    assert marks(out)["student-02"] == ("unreadable", "")
    canvas.before = lambda request: None
    assert "New: 1" in graded(do) and scores(out)["student-02"] == "1"


@pytest.mark.parametrize("status", [403, 429])
def test_throttling_loses_nothing(canvas, week, do, waits, status):
    turns = count()

    def throttle(request):
        if request.host == "canvas" and next(turns) % 5 < 2:
            raise throttled(status)

    canvas.before, canvas.page_limit = throttle, 1
    graded(do)
    do(PUSH)
    assert seen(canvas, week) == [(3, 1), (1, 1), (2.7, 1)] and set(waits) == {2, 4}


@pytest.mark.parametrize(
    ("when", "part", "reply", "status"),
    [
        ("before", "grade", Reply(500), 2),
        ("before", "comment", unauthorized(), 2),
        ("after", "grade", Reply(504), 2),
        ("after", "comment", Reply(504), 0),
    ],
)
def test_a_push_that_fails_halfway_is_finished_by_the_next(
    canvas, week, do, when, part, reply, status
):
    graded(do)
    setattr(canvas, when, fail(reply, f"PUT .*/102 .*{part}"))
    do(PUSH, status=status)
    assert seen(canvas, week)[2] == (2.7, 1)
    do(PUSH)
    assert seen(canvas, week) == [(3, 1), (1, 1), (2.7, 1)] and len(canvas.graded) == 3


def test_a_server_that_is_down_stops_the_run(canvas, week, do):
    canvas.before = fail(Reply(503), "/download", times=99)
    assert "Run this again to finish" in do("canvas pull", status=3)


def test_a_token_that_expires_halfway(canvas, week, do):
    def expire(when):
        canvas.after = lambda r: re.match(when, str(r)) and setattr(canvas, "token", "another")

    expire(r"GET /\d")
    assert "Has it expired?" in do("canvas pull", status=2)
    assert "is not whole" in do("class grade", status=2)
    canvas.token = TOKEN
    expire("PUT")
    assert "New: 2" in graded(do) and downloads(canvas) == 3
    assert "Has it expired?" in do(PUSH, status=2)
    canvas.token, canvas.after = TOKEN, lambda request: None
    do(PUSH)
    assert seen(canvas, week) == [(3, 1), (1, 1), (2.7, 1)] and len(canvas.graded) == 3


def test_the_token_follows_no_link_to_another_host(canvas, week, do):
    elsewhere = f"{canvas.file_host}/{week.submissions[101].files[0]}"
    canvas.before = fail(Reply(307, Location=elsewhere), "/users")
    assert "is not given the token" in do("canvas pull", status=2)
    canvas.before = fail(Reply(200, [], Link=f'<{elsewhere}>; rel="next"'), "/users")
    assert "on another server" in do("canvas pull", status=3)
    assert [r.headers.get("Authorization") for r in canvas.requests if r.host == "files"] == [None]


def test_what_cannot_work_is_refused(canvas, week, assign, do, course, monkeypatch):
    assert "has no marks for week" in do(PUSH, status=2)
    graded(do)
    for extra in ({"grading_type": "pass_fail"}, {"moderated_grading": True}, {"published": False}):
        week.extra = extra
        assert f"Task {week.id}" in do(PUSH, status=2)
    canvas.before = fail(Reply(200, b"<html>Log in"), "GET")
    assert "opens the assignment" in do("canvas pull", status=3)
    assign("other")
    for folder in (course.root / "submissions/week", course.root):
        assert "is not from" in do("canvas pull", "--out", folder, name="other", status=2)
    monkeypatch.delenv("CANVAS_TOKEN")
    assert "CANVAS_TOKEN" in do("canvas pull", status=2)
    edit(course.root / "pyproject.toml", "http://127.0.0.1", "http://user@127.0.0.1")
    assert "https://HOST" in do("canvas pull", status=2)
    assert canvas.graded == []


@pytest.fixture(params=["raised", pytest.param("signalled", marks=pytest.mark.slow)])
def is_killed(request, do, course, out, monkeypatch):
    """Runs a command that ends at a moment, and gives whether it came so far."""

    def raised(line, moment):
        with monkeypatch.context() as patches:
            kills.end_at(moment, kills.throw, patches.setattr)
            try:
                do(line)
            except kills.Killed:
                return True
        return False

    def signalled(line, moment):
        words = [*line.split(), "--assignment=week", *([f"--out={out}"] if line == PUSH else [])]
        done = commands.fork(words, course.root, dict(os.environ), partial(kills.end_at, moment))
        assert done.returncode in (0, -signal.SIGKILL), done.stderr
        return bool(done.returncode)

    return {"raised": raised, "signalled": signalled}[request.param]


def test_a_pull_killed_at_any_moment(canvas, week, do, course, tmp_path, is_killed):
    folder = course.root / "submissions/week"
    do("canvas pull")
    earlier = shutil.copytree(folder, tmp_path / "earlier")
    canvas.submit(week, 102, week.due + HOUR, {"stats-1.py": RIGHT, "notes.md": "Later."})
    del canvas.users[101]
    do("canvas pull")
    wanted, manifest = work(folder), (folder / "collected.json").read_text()
    states = [(work(earlier), (earlier / "collected.json").read_text()), (wanted, manifest)]
    for moment in count(1):
        shutil.rmtree(folder)
        shutil.copytree(earlier, folder)
        if not is_killed("canvas pull", moment):
            break
        state = work(folder), (folder / "collected.json").read_text()
        assert state in states or '"unfinished": true' in state[1]
        do("canvas pull")
        assert (work(folder), (folder / "collected.json").read_text()) == states[1]
        assert (folder / ".replaced/student-02/stats.py").read_text() == WRONG
    assert moment > 12


def test_a_push_killed_at_any_moment(canvas, project, do, out, is_killed):
    del canvas.users[103], canvas.users[104]
    canvas.groups = dict(list(canvas.groups.items())[:1])
    graded(do)
    book, untouched = (out / "gradebook.sqlite").read_bytes(), copy.deepcopy(project.submissions)
    for moment in count(1):
        (out / "gradebook.sqlite-journal").unlink(missing_ok=True)
        (out / "gradebook.sqlite").write_bytes(book)
        project.submissions, canvas.graded = copy.deepcopy(untouched), []
        if not is_killed(PUSH, moment):
            break
        do(PUSH)
        assert seen(canvas, project) == [(3, 1), (3, 1)] and len(canvas.graded) == 1
    assert moment > 20


def test_a_grade_whose_answer_was_lost_is_still_known_as_ours(canvas, project, do):
    graded(do)
    canvas.after = lambda request: request.method == "PUT" and setattr(canvas, "token", "")
    do(PUSH, status=2)  # Red's second member has the grade, and nothing says so yet
    canvas.token, canvas.after = TOKEN, lambda request: None
    do("class override Red 2 --reason=x")
    do(PUSH)
    assert Counter(grade for grade, _ in seen(canvas, project)) == {2: 2, 1: 2}
