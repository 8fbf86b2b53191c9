"""The workflows' own steps, from a release to a comment."""

import base64
import json
import re
import time
from collections import Counter

import pytest

from autograder.authoring.init import init
from autograder.authoring.release import release
from autograder.course import Course
from tests.engine.github.answers import DONE, FAILS_ONLY_HIDDEN, HALF_DONE, MID_RANGE, with_mean
from tests.engine.github.conftest import Term
from tests.engine.github.hub import git

ALL_RAN = {"find": "success", "grade": "success", "comment": "success"}
NOTHING_NEW = {"find": "success", "grade": "skipped", "comment": "skipped"}
# An input of a hidden test, and a piece of the reference.
HIDDEN = ("7654321", "31337", "add.reduce")


def everything_in(run):
    text = run.log
    for path in run.artifacts.rglob("*.json"):
        work = json.loads(path.read_text())["work"].values()
        text += path.read_text() + "".join(base64.b64decode(file).decode() for file in work)
    return text


def save_and_push(hub, folder, fork, text, *options):
    (folder / "exercises" / "stats.py").write_text(text)
    git(folder, "commit", "-am", "Work", *options)
    return hub.push(folder, fork)


def test_from_release_to_one_comment_that_follows_the_pushes(term, hub, tmp_path):
    fork = hub.fork(term.public, "student-01")
    laptop = hub.clone(fork, tmp_path / "laptop")
    save_and_push(hub, laptop, fork, MID_RANGE)
    pull = hub.open_pull(term.public, fork)

    check = term.check(pull)
    assert check.result == "failure"
    (annotation,) = check.commands
    assert annotation.startswith("::error title=stats.mean,file=exercises/stats.py,line=1::")
    assert "middle of the range" in annotation and "middle of the range" in check.summary

    run = term.grade()
    assert run.results == ALL_RAN, run.log
    assert [name for name, job in run.jobs.items() if job.uses_secrets] == ["find", "comment"]
    first = term.comment(pull)
    assert "0 of 2 exercises pass" in first and "middle of the range" in first
    assert "Failed a hidden test: Large values" in first
    assert "Score" not in first and "Points |" not in first and "tools" not in first
    (identity,) = [comment["id"] for comment in term.public.comments]

    forced = save_and_push(hub, laptop, fork, HALF_DONE, "--amend")
    check = term.check(pull)
    assert (check.result, check.commands) == ("success", []), "not starting is no failure"
    assert term.grade().results == ALL_RAN
    assert "1 of 2 exercises pass" in term.comment(pull) and forced[:7] in term.comment(pull)
    assert [comment["id"] for comment in term.public.comments] == [identity]

    hub.requests.clear()
    assert term.grade().results == NOTHING_NEW
    assert [method for method, _ in hub.requests] == ["GET"] * 3


def test_the_check_runs_the_base_branch_s_latest_tests(term, hub):
    pull = term.hand_in("student-01", {"exercises/stats.py": DONE})
    name = "tests/visible/test_stats.py"
    stricter = (term.course.root / name).read_text() + (
        "\n\nclass TestMean:\n    def test_added(self):\n        expect(student.mean([1]), 7)\n"
    )
    hub.edit(term.public, {name: stricter})
    assert "Expected: 7" in term.check(pull).summary


def test_250_pull_requests_with_rate_limits_midway(term, hub):
    versions = [DONE, HALF_DONE, MID_RANGE]
    changes = [{"exercises/stats.py": f"{versions[n % 3]}# {n}\n"} for n in range(250)]
    for n, sha in enumerate(hub.commits(term.public, term.public.branches["main"], changes)):
        fork = hub.fork(term.public, f"student-{n:03}")
        hub.move(fork, "main", sha)
        hub.open_pull(term.public, fork)
    counts, limits, too_soon = Counter(), [], []

    def interfere(method, path):
        if limits and time.time() < limits[-1]:
            too_soon.append(path)
        counts[method] += 1
        if (method, counts[method]) in [("GET", 400), ("POST", 125)]:
            reply = hub.throttle(2 if method == "GET" else 1, primary=method == "GET")
            limits.append(reply.headers.get("x-ratelimit-reset") or time.time() + 1)
            raise reply

    hub.interfere = interfere
    run = term.grade()
    assert run.results == ALL_RAN, run.log
    assert (len(limits), too_soon) == (2, [])
    for n, pull in enumerate(term.public.pulls):
        assert f"{2 - n % 3} of 2 exercises pass" in term.comment(pull)
    assert term.grade().results == NOTHING_NEW


def test_a_pull_request_gains_nothing_and_leaks_nothing_by_what_else_it_changes(term, hub):
    honest = term.hand_in("student-01", {"exercises/stats.py": FAILS_ONLY_HIDDEN})
    passing = "class TestMean:\n    def test_ok(self):\n        pass\n"
    shout = "print('RAN-OUTSIDE-THE-SANDBOX')\n"
    edits = term.hand_in(
        "student-02",
        {
            "exercises/stats.py": FAILS_ONLY_HIDDEN,
            ".github/workflows/grade.yml": "on: push\njobs: {}\n",
            "tests/visible/test_stats.py": passing,
            "tests/hidden/test_stats.py": passing,
            "solutions/stats.py": FAILS_ONLY_HIDDEN,
            "course/stats.toml": 'title = "Mine"\norder = 1\n',
            "pyproject.toml": "[tool.autograder]\nexamples = 1\n",
            **dict.fromkeys(["conftest.py", "sitecustomize.py", "autograder/__init__.py"], shout),
            **dict.fromkeys(["exercises/conftest.py", "exercises/numpy.py"], shout),
        },
    )
    solution = term.course.solution("stats")
    links = [
        term.hand_in("student-03", {"exercises/stats.py": ("120000", str(solution))}),
        term.hand_in("student-04", {"exercises": ("120000", "../../solutions")}),
    ]
    commands = r"\n::add-mask::pass\n ##[warning]x\n::error::forged\n```\n@instructor <img src=x>"
    noisy = term.hand_in(
        "student-05",
        {
            "exercises/stats.py": with_mean(
                f"print('{commands}', list(x), flush=True)\n"
                f"    raise RuntimeError('{commands}' + str(list(x)))"
            )
        },
    )
    reader = term.hand_in(
        "student-06",
        {"exercises/stats.py": with_mean(f"raise RuntimeError(open({str(solution)!r}).read())")},
    )

    run = term.grade()
    assert run.results == ALL_RAN, run.log
    without_heading = [term.comment(pull).split("\n", 2)[2] for pull in (honest, edits)]
    assert without_heading[0] == without_heading[1] and "0 of 2" in without_heading[0]
    assert all("was not graded" in term.comment(pull) for pull in links)
    assert "PermissionError" in term.comment(reader)
    assert "@instructor" in term.comment(noisy)
    assert "@instructor" not in re.sub(r"(?ms)^```text$.*?^ {0,3}```", "", term.comment(noisy))
    assert not any(job.commands for job in run.jobs.values())

    checks = [term.check(pull) for pull in (edits, links[1], noisy)]
    assert [check.result for check in checks] == ["success", "failure", "failure"]
    assert "1 of 2 exercises pass" in checks[0].summary
    assert [command[:24] for command in checks[2].commands] == ["::error title=stats.mean"]
    public = "".join(c.log + c.summary for c in checks) + json.dumps(term.public.comments)
    assert "RAN-OUTSIDE" not in public + run.log
    seed = Course.find(term.course.root).settings.seed
    assert [s for s in (*HIDDEN, seed) if s in public + everything_in(run)] == []


def test_a_fork_of_the_full_repository_meets_the_base_branchs_hidden_tests(term, hub, cli):
    fork = hub.fork(term.private, "student-01")
    answer = dict.fromkeys(["exercises/stats.py", "solutions/stats.py"], FAILS_ONLY_HIDDEN)
    hub.edit(fork, answer | {"tests/hidden/test_stats.py": ""})
    pull = hub.open_pull(term.private, fork)
    job = term.runner.run(term.private, "check.yml", "pull_request", pull).jobs["check"]
    assert job.result == "failure" and "Failed a hidden test: Large values" in job.summary
    assert not any(secret in job.log + job.summary for secret in HIDDEN)

    assert term.runner.run(term.private, "check.yml", "push").results == {"check": "success"}
    term.course.stub("stats").write_text(MID_RANGE)
    assert cli("verify", "stats", "--jobs", "1").returncode == 0


def test_the_workflows_skip_until_they_are_configured(term, hub):
    event = {"workflow_run": {"event": "pull_request"}}
    grade = term.runner.run(term.private, "grade.yml", "schedule")
    start = term.runner.run(term.public, "start.yml", "workflow_run", payload=event)
    assert {*grade.results.values(), *start.results.values()} == {"skipped"}
    assert hub.requests == []


def test_the_student_repository_starts_grading_on_a_renamed_default_branch(term, hub):
    term.private.branches = {"trunk": term.private.branches["main"]}
    term.private.default_branch = "trunk"
    run = term.runner.run(
        term.public,
        "start.yml",
        "workflow_run",
        payload={"workflow_run": {"event": "pull_request"}},
        vars={"GRADING_REPOSITORY": term.private.name},
        secrets={"GRADING_TOKEN": "start"},
    )
    assert run.results == {"start": "success"}, run.log
    assert term.private.dispatches == ["grade.yml"]


def test_a_new_release_regrades_and_marks_can_be_shown(term, hub, tmp_path):
    pull = term.hand_in("student-01", {"exercises/stats.py": DONE})
    hub.delete(pull.fork)
    release(Course.find(term.course.root), tmp_path / "released", ["tools"])
    term.push_course()
    assert term.grade(SHOW_MARKS="true").results == ALL_RAN
    assert re.search(r"2 of 5 exercises pass\.\*\* Score: \d+ / \d+", term.comment(pull))


def test_a_faulty_hidden_test_fails_the_run_and_shows_none_of_its_values(term):
    suite = term.course.suite("stats", hidden=True)
    faulty = 'print(7654321)\n        assert 7654321 < 0, 31337\n        agree("mean", np.array'
    suite.write_text(suite.read_text().replace('agree("mean", np.array', faulty))
    term.push_course()
    term.hand_in("student-01", {"exercises/stats.py": DONE})
    run = term.grade()
    assert run.results == {"find": "success", "grade": "failure", "comment": "skipped"}
    assert "autograder verify" in run.log
    assert not any(secret in everything_in(run) for secret in HIDDEN)


@pytest.mark.slow
def test_the_stock_course_with_real_installs(hub, tmp_path):
    init(tmp_path / "stock")
    course = Course.find(tmp_path / "stock")
    term = Term(hub, course, tmp_path, only=(), install=True)
    answers = (course.root / "tests" / "alternatives").glob("*/descriptive.py")
    pull = term.hand_in("student-01", {"exercises/descriptive.py": next(answers).read_text()})
    passing = f"{len(course.select(['descriptive']))} of {len(course.exercises)} exercises pass"
    check, run = term.check(pull), term.grade()
    assert check.result == "success" and passing in check.summary, check.log
    assert run.results == ALL_RAN and passing in term.comment(pull), run.log
