import csv
import json
from datetime import UTC, datetime

import pytest

from autograder.classroom.hand_ins.roster import RosterRow
from autograder.course import Course
from autograder.errors import InputError
from autograder.github.api import GitHub
from autograder.github.collect import Collector, read_deadline
from tests.engine.classroom.classes import WEEK, rows
from tests.engine.github.answers import DONE, HALF_DONE, MID_RANGE
from tests.engine.github.hub import NOTHING

STATS = "exercises/stats.py"


def day(number):
    return f"2026-10-{number:02}T09:00:00+00:00"


@pytest.fixture
def base(hub, course):
    base = hub.create("school/exercises")
    hub.edit(base, {STATS: course.stub("stats").read_text(), "README.md": ""})
    return base


@pytest.fixture
def push(hub):
    def run(repo, when, text, branch="main", parent=None):
        hub.now = day(when)
        return hub.edit(repo, text if isinstance(text, dict) else {STATS: text}, branch, parent)

    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "submissions"


@pytest.fixture
def collect(course, out):
    def run(before=None, roster=(), base="school/exercises"):
        with GitHub(patience=0) as github:
            collector = Collector(github, course, out, before and read_deadline(day(before)))
            return {outcome.name: outcome for outcome in collector.collect(base, roster)}

    return run


@pytest.fixture
def taken(out):
    """A collected submission's commit and time."""

    def read(name):
        time = out / name / "timestamp.txt"
        commit = json.loads((out / name / "submission.json").read_text())["commit"]
        return commit, time.read_text().strip() if time.exists() else None

    return read


def test_collected_forks_are_graded_as_a_class(hub, base, push, cli, out, tmp_path):
    commit = push(hub.fork(base, "Student-01"), 2, {STATS: DONE, "tests/conftest.py": ""})
    push(hub.fork(base, "visitor"), 3, HALF_DONE)
    hub.fork(base, "student-02")
    roster = tmp_path / "roster.csv"
    roster.write_text("id,name,GitHub\n00123,One,@student-01\n00124,Two,student-02\n00125,Three,\n")
    done = cli("github", "collect", base.name, "--roster", roster, "--out", out)
    assert done.returncode == 0, done.stderr
    for line in ("00124: No exercise is started", "00125: The roster has no", "not on the roster"):
        assert line in done.stdout
    files = {path.name: path.read_text() for path in out.glob("00123/**/*.*")}
    assert json.loads(files.pop("submission.json")) == {
        "format": 1,
        "github": "student-01",
        "repository": "Student-01/exercises",
        "commit": commit,
        "times": {"stats": day(2)},
    }
    assert files == {"stats.py": DONE, "timestamp.txt": day(2) + "\n"}
    manifest = (out / "collected.json").read_text()
    listed = {"time": day(2), "times": {"stats": day(2)}, "github": "student-01"}
    assert json.loads(manifest)["hand_ins"]["00123"] == listed
    # Work that was collected before there were manifests enters one, even if it is not fetched.
    (out / "collected.json").unlink()
    (out / "visitor").rename(out / "gone")
    (record := out / "gone/submission.json").write_text(
        record.read_text().replace("visitor", "gone")
    )
    assert cli("github", "collect", base.name, "--roster", roster, "--out", out).returncode == 0
    assert json.loads((out / "collected.json").read_text())["hand_ins"]["gone"]["time"] == day(3)

    options = ["--roster", roster, "--only", "stats", "--jobs", 1, "--out", tmp_path / "results"]
    done = cli("class", "grade", out, *options)
    assert done.returncode == 0, done.stderr
    with (tmp_path / "results" / "grades.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["name"], row["score"]) == ("One", row["max_score"])


def test_the_deadline_goes_by_pushes_and_survives_a_force_push(hub, base, push, collect, taken):
    fork, late = hub.fork(base, "student-01"), hub.fork(base, "student-02")
    push(fork, 2, MID_RANGE)
    in_time = push(fork, 5, HALF_DONE)
    forced = push(fork, 6, DONE, parent=base.branches["main"])
    push(late, 6, DONE)
    hub.fork(fork, "student-03")
    collect()
    assert taken("student-01") == (forced, day(6)) and taken("student-02")[1] == day(6)
    assert taken("student-03") == (forced, None)

    first = collect(before=5)
    assert taken("student-01") == (in_time, day(5))
    assert ".replaced" in first["student-02"].text
    assert collect(before=5)["student-02"].text == "No work was pushed in time."
    assert not first["student-03"].collected, "forked after the deadline"


def test_the_pull_requests_branch_wins_then_the_last_with_work(
    hub, base, push, collect, taken, course
):
    with_pull, without = hub.fork(base, "student-01"), hub.fork(base, "student-02")
    proposed = push(with_pull, 2, HALF_DONE, "week-1")
    hub.open_pull(base, with_pull, "week-1")
    push(with_pull, 3, MID_RANGE, "scratch")
    push(without, 2, MID_RANGE, "old")
    hub.open_pull(base, without, "old", author="student-01")
    latest = push(without, 3, DONE, "new")
    push(without, 4, {"exercises/tools.py": course.stub("tools").read_text()})
    push(without, 5, HALF_DONE, "dropped")
    hub.move(without, "dropped", NOTHING)
    collect()
    assert taken("student-01") == (proposed, day(2))
    assert taken("student-02") == (latest, day(3))


@pytest.mark.parametrize("before", [None, 5])
def test_renaming_a_branch_after_the_deadline_makes_nothing_late(
    hub, base, push, collect, taken, before
):
    fork = hub.fork(base, "student-01")
    commit = push(fork, 2, DONE)
    hub.now = day(9)
    hub.move(fork, "trunk", commit)
    hub.move(fork, "main", NOTHING)
    collect(before)
    assert taken("student-01") == (commit, day(2))


def test_a_later_push_makes_only_what_it_changes_late(hub, base, push, collect, cli, course, out):
    synced, merged, helped = (hub.fork(base, f"student-0{n}") for n in (1, 2, 3))
    for when, text in ((1, MID_RANGE), (2, HALF_DONE), (3, DONE), (4, {"README.md": "new"})):
        push(synced, when, text)
    push(synced, 25, {"exercises/tools.py": course.solution("tools").read_text()})
    push(merged, 2, DONE, "week-1")
    push(merged, 25, {STATS: DONE, "README.md": "merged"})
    push(helped, 2, {STATS: f"import helper\n{DONE}", "exercises/helper.py": ""})
    push(helped, 25, {"exercises/helper.py": "x = 1"})
    collect()
    with (course.root / "pyproject.toml").open("a") as settings:
        settings.write(WEEK)
    cli("class", "grade", out, "--assignment=week", "--jobs=1")
    found = rows(course.root / "results").values()
    times = [datetime.fromisoformat(row["submitted"]).day for row in found]
    assert times == [3, 2, 25] and [row["score"] for row in found] == ["3", "3", "2.4"]


def test_answers_that_are_marked_by_hand_are_collected_and_timed(
    hub, base, push, course, out, monkeypatch
):
    monkeypatch.setattr("autograder.github.work.MAX_FILE_MB", 0.01)
    with (course.root / "course/stats.toml").open("a") as settings:
        settings.write('\n[questions.why]\npoints = 2\nprompt = "Why?"\n')
    forks = [hub.fork(base, f"student-0{n}") for n in range(4)]
    push(forks[0], 2, {STATS: DONE, "exercises/why.md": "Soon.", "exercises/plot.png": "x" * 20000})
    push(forks[0], 25, {"exercises/why.md": "Because.", "NOTES.md": "", "docs/why.md": ""})
    push(forks[1], 3, {"Why.txt": "Only prose."})
    push(forks[2], 4, f"{course.stub('stats').read_text()}\nwhy = 'Only prose.'\n")
    with GitHub(patience=0) as github:
        list(Collector(github, Course.find(course.root), out, None).collect("school/exercises", ()))
    records = [json.loads(path.read_text()) for path in sorted(out.glob("*/submission.json"))]
    assert [record["times"] for record in records] == [{"stats": day(n)} for n in (25, 3, 4)]
    names = {path.name for path in (out / "student-00").rglob("*.*")}
    assert names == {"stats.py", "why.md", "plot.png.txt", "submission.json", "timestamp.txt"}
    assert (out / "student-01/Why.txt").read_text() == "Only prose."


def test_a_deleted_fork_is_collected_from_its_pull_request(hub, base, push, collect, taken):
    fork = hub.fork(base, "student-01")
    early = push(fork, 2, HALF_DONE)
    hub.open_pull(base, fork)
    last = push(fork, 7, DONE)
    hub.delete(fork)
    collect(before=5)
    assert taken("student-01") == (early, day(2))
    collect()
    base.runs.clear()
    collect()
    assert taken("student-01") == (last, day(7))


def test_a_correction_outlasts_any_number_of_collections(hub, base, push, collect, out):
    push(hub.fork(base, "student-01"), 2, DONE)
    for correction in ("# first", "# second"):
        collect()
        collect()
        (out / "student-01" / STATS).write_text(correction)
    collect()
    collect()
    kept = sorted(path.read_text() for path in out.glob(f".replaced/*/{STATS}"))
    assert kept == ["# first", "# second"]


def test_collecting_again_loses_nothing_and_leaves_nothing_stale(hub, base, push, collect, out):
    gone, fork = hub.fork(base, "student-01"), hub.fork(base, "student-02")
    push(gone, 2, DONE)
    push(fork, 2, {STATS: DONE, "exercises/helper.py": "x = 1"})
    push(hub.fork(base, "student-03"), 2, DONE)
    (out / "student-03").mkdir(parents=True)
    (out / "student-03" / "stats.py").write_text("sent by email")
    assert collect()["student-03"].failed
    hub.delete(gone)
    push(fork, 3, HALF_DONE, parent=base.branches["main"])
    assert "Kept" in collect(roster=[RosterRow("002", github="student-02")])["student-01"].text
    assert sorted(path.relative_to(out).as_posix() for path in out.glob("[!.]*/**/*.py")) == [
        "002/exercises/stats.py",
        "student-01/exercises/stats.py",
        "student-03/stats.py",
    ]
    assert len(list(out.glob(".replaced/*/exercises/helper.py"))) == 1


def test_no_work_lands_under_the_wrong_name(hub, base, push, collect, out):
    for login in ("ab12", "student-02"):
        push(hub.fork(base, login), 2, DONE)
    outcomes = collect(
        roster=[RosterRow("AB12", github="other"), RosterRow("../x", github="student-02")]
    )
    assert outcomes["ab12"].failed and outcomes["../x"].failed
    assert not out.exists() and not (out.parent / "x").exists()


def test_private_repositories_from_the_roster(hub, push, collect, taken, out):
    own, closed = (hub.create(f"school/work-{n}", private=True) for n in (1, 2))
    hub.tokens["reader"] = "instructor", {own.name: ["contents:read", "pull_requests:read"]}
    commit = push(own, 2, {STATS: DONE, "notebooks/tools.ipynb": '{"cells": []}'})
    roster = [
        RosterRow("2", repository=closed.name),
        RosterRow("1", repository=f"https://github.com/{own.name}.git"),
    ]
    outcomes = collect(roster=roster, base=None)
    assert taken("1") == (commit, day(2)) and (out / "1" / "notebooks" / "tools.ipynb").is_file()
    assert outcomes["2"].failed and "token may read" in outcomes["2"].text


def test_forks_and_pushes_past_one_page(hub, base, push, collect, taken):
    forks = [hub.fork(base, f"student-{n:03}") for n in range(101)]
    for _ in range(100):
        hub.move(forks[-1], "main", base.branches["main"])
    commit = push(forks[-1], 2, DONE)
    assert len(collect()) == 101 and taken("student-100") == (commit, day(2))


@pytest.mark.parametrize(
    "text", ["2026-10-23 17:00 Europe/London", "2026-10-23T16:00Z", "2026-10-23 12:00 -04:00"]
)
def test_a_deadline_with_its_zone(text):
    assert read_deadline(text) == datetime(2026, 10, 23, 16, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["2026-10-23 17:00", "2026-10-23 UTC", "2026-10-23 17:00 Mars", ""]
)
def test_an_ambiguous_deadline_is_refused_with_an_example(text):
    with pytest.raises(InputError, match="Europe/London"):
        read_deadline(text)


@pytest.mark.parametrize(("before", "count"), [("23:59 UTC", 1), ("23:59:00 UTC", 0)])
def test_a_deadline_given_to_the_minute_lasts_through_it(hub, base, cli, before, count):
    fork = hub.fork(base, "student-01")
    hub.now = "2026-10-02T23:59:40Z"
    hub.edit(fork, {STATS: DONE})
    done = cli("github", "collect", base.name, "--before", f"2026-10-02 {before}")
    assert f"Collected {count} in" in done.stdout


def test_a_listed_fork_that_answers_404_is_named_and_the_rest_are_gathered(
    hub, base, push, collect
):
    forks = [hub.fork(base, f"student-0{number}") for number in (1, 2, 3)]
    nested = hub.fork(forks[0], "student-04")
    for fork in (*forks, nested, hub.fork(nested, "student-05")):
        push(fork, 2, DONE)
    nested.hidden = True
    outcomes = collect().values()
    assert [o.name for o in outcomes if o.collected] == ["student-01", "student-02", "student-03"]
    assert [o.name for o in outcomes if o.failed] == ["forks of student-04/exercises", "student-04"]


def test_an_extension_moves_the_deadline_for_its_student(hub, base, push, cli, course, taken, out):
    with (course.root / "pyproject.toml").open("a") as settings:
        settings.write(WEEK)
    for n in (1, 2, 3):
        push(hub.fork(base, f"student-0{n}"), 25, DONE)
    lines = ["id,github,extension", "1,student-01,2026-10-25 09:00", "2,student-02,"]
    (course.root / "roster.csv").write_text("\n".join([*lines, "3,student-03,soon"]))
    command = ["github", "collect", base.name, "--roster=roster.csv", "--out", out]
    command += ["--before", "2026-10-23 17:00 Europe/London"]
    printed = cli(*command).stdout
    assert "2: No work was pushed in time" in printed and "3: Not collected. The ext" in printed
    assert taken("1")[1] == day(25)

    cli("class", "grade", out, "--assignment=week", "--roster=roster.csv", "--jobs=1")
    cli("class", "extend", "2", "2026-10-26 17:00", "--reason=Ill.")
    hub.delete(hub.repos["student-01/exercises"])
    assert "1: Kept" in cli(*command).stdout
    assert taken("1")[1] == taken("2")[1] == day(25)


def test_work_that_could_not_be_collected_is_not_missing(
    hub, base, push, collect, cli, course, out, monkeypatch
):
    monkeypatch.setattr("autograder.github.work.MAX_FILE_MB", 0.01)
    forks = [hub.fork(base, f"student-0{n}") for n in range(2)]
    push(forks[0], 2, DONE)
    collect()
    for fork in forks:
        push(fork, 3, {STATS: DONE, "notebooks/tools.ipynb": " " * 20000})
    collect()
    cli("class", "grade", out, "--only=stats", "--jobs=1")
    found = rows(course.root / "results").values()
    assert [(row["status"], row["score"]) for row in found] == [("graded", "3"), ("unreadable", "")]
    assert all("tools.ipynb is over the limit" in row["notes"] for row in found)

    push(forks[0], 4, DONE, parent=base.branches["main"])
    hub.move(forks[1], "main", base.branches["main"])
    collect()
    assert "problem" not in (out / "student-00/submission.json").read_text()
    assert not (out / "student-01").exists()
