"""Each step's awkward cases, called directly."""

import time

import pytest
from msgspec.structs import replace

from autograder.course import Course
from autograder.errors import GraderFault, InputError
from autograder.github import api, comments, tasks
from autograder.github import queue as grading
from autograder.github.api import GitHub, Pull, repository_name
from autograder.github.find import edition, find
from autograder.github.tasks import GradingTask
from autograder.result import ExerciseResult, Result
from tests.engine.github.answers import DONE, with_mean
from tests.engine.github.hub import Reply

RESULT = Result.of([ExerciseResult("stats.mean", "passed", 1, 1)])


@pytest.fixture
def waits(monkeypatch):
    """The client's sleeps, which take no time."""
    slept = []
    clock = type("Clock", (), {"sleep": slept.append, "time": time.time})
    monkeypatch.setattr(api, "time", clock)
    monkeypatch.setattr("autograder.github.client.time", clock)
    return slept


@pytest.fixture
def base(hub):
    """A student repository with three pull requests."""
    base = hub.create("school/exercises")
    hub.edit(base, {"README.md": ""})
    hub.tokens["reader"] = "instructor", {base.name: ["pull_requests:write"]}
    for number in (1, 2, 3):
        fork = hub.fork(base, f"student-0{number}")
        hub.edit(fork, {"exercises/stats.py": f"{DONE}# {number}\n"})
        hub.open_pull(base, fork)
    return base


@pytest.fixture
def github(hub, waits):
    with GitHub(patience=600) as client:
        yield client


@pytest.fixture
def queue(github, base, course, tmp_path):
    """Runs `find`, and gives what it queued."""
    released = Course(course.root, replace(course.settings, released=("stats",)))

    def run():
        for path in tmp_path.glob("*.json"):
            path.unlink()
        find(github, released, "school/exercises", tmp_path, marks=False)
        return list(tasks.load(tmp_path))

    return run


def post(github, tasks):
    comments.post(github, "school/exercises", [replace(task, result=RESULT) for task in tasks])


def fail(hub, reply, when, times=1000):
    left = [reply] * times

    def interfere(method, path):
        if when in f"{method} {path}" and left:
            raise left.pop()

    hub.interfere = interfere


def test_the_real_github_is_out_of_reach(hub, monkeypatch, waits):
    """Were the address ever lost, requests would end at the stand-in, which is no tunnel."""
    monkeypatch.setenv("GITHUB_API_URL", hub.url.replace("http://127.0.0.1", "https://localhost"))
    with GitHub(0) as github, pytest.raises(GraderFault, match="501 Unsupported method"):
        github.request("GET", "/user")


def test_a_copied_marker_neither_stops_grading_nor_gets_edited(hub, base, github, queue):
    tasks = queue()
    forged = comments.marker(tasks[0].commit, tasks[0].edition) + "\nAll pass!"
    hub.comment(base, 1, "student-01", forged)
    hub.comment(base, 1, "instructor", f"> {forged}\n\nNo.")
    assert queue() == tasks
    post(github, tasks)
    assert [c["body"].endswith(("All pass!", "No.")) for c in hub.comments_on(base, 1)] == [1, 1, 0]
    assert queue() == []


def test_a_push_or_a_closing_during_grading(hub, base, github, queue):
    tasks = queue()
    newer = hub.edit(base.pulls[0].fork, {"exercises/stats.py": DONE})
    base.pulls[1].state = "closed"
    post(github, tasks)
    assert hub.comments_on(base, 2) == []
    assert [(task.number, task.commit) for task in queue()] == [(1, newer)]


def test_a_renamed_repository_is_followed(hub, base, github, queue):
    hub.renamed[base.name] = hub.repos["school/renamed"] = hub.repos.pop(base.name)
    base.name = "school/renamed"
    hub.tokens["reader"] = "instructor", {base.name: ["pull_requests:write"]}
    post(github, queue())
    assert len(base.comments) == 3


def test_a_long_rate_limit_leaves_the_rest_for_the_next_run(hub, base, github, queue, waits):
    fail(hub, hub.throttle(3000, primary=True), base.pulls[1].sha)
    post(github, queue())
    hub.interfere = lambda *_: None
    assert ([task.number for task in queue()], waits) == ([2, 3], [])


def test_a_rate_limit_without_headers_backs_off(hub, github, waits):
    fail(hub, Reply(403, {"message": "You have exceeded a secondary rate limit."}), "/user", 3)
    assert github.request("GET", "/user").is_success
    assert waits == [60, 120, 240]


def test_comments_are_a_second_apart_and_one_that_came_too_soon_is_sent_again(
    hub, base, github, queue, waits
):
    queued = queue()
    fail(hub, hub.too_quick(), "/issues/2/", times=2)
    post(github, queued)
    assert (len(base.comments), waits) == (3, [1, 60, 120, 1])


def test_another_422_is_no_rate_limit(hub, base, github, waits):
    with pytest.raises(api.Refused, match="too long"):
        github.request("POST", f"/repos/{base.name}/issues/1/comments", json={"body": "x" * 70_000})
    assert waits == []


def test_a_pull_request_that_is_gone_does_not_stop_the_others(base, github, queue, capsys):
    base.gone.add(2)
    with pytest.raises(GraderFault, match="not written: 1"):
        post(github, queue())
    assert len(base.comments) == 2 and "410 Gone. It has been deleted" in capsys.readouterr().err


def test_a_repository_that_is_not_ready_is_tried_again(base, queue, capsys):
    branches, base.branches = base.branches, {}
    with pytest.raises(GraderFault, match="not fetched: 3"):
        queue()
    assert "409 Conflict. The repository is empty" in capsys.readouterr().err
    base.branches = branches
    assert len(queue()) == 3


def test_a_server_error_is_retried_unless_that_could_comment_twice(hub, base, github, queue):
    fail(hub, Reply(502), "/pulls", times=2)
    tasks = queue()
    fail(hub, Reply(502), "POST")
    with pytest.raises(GraderFault, match="502"):
        post(github, tasks)
    assert [method for method, _ in hub.requests].count("POST") == 1


def test_one_refusal_does_not_stop_the_others(hub, base, github, queue, tmp_path):
    queued = queue()
    fail(hub, Reply(403, {"message": "The issue is locked."}), "/issues/1/")
    with pytest.raises(GraderFault, match="not written: 1"):
        post(github, queued)
    assert len(base.comments) == 2
    base.comments.clear()
    fail(hub, Reply(404, {"message": "Not Found"}), base.pulls[0].sha)
    with pytest.raises(GraderFault, match="not fetched: 1"):
        queue()
    assert [task.number for task in tasks.load(tmp_path)] == [2, 3]


def test_the_token_is_not_sent_to_another_server(hub, base, github):
    elsewhere = hub.url.replace("127.0.0.1", "localhost")
    fail(hub, Reply(200, [], {"link": f'<{elsewhere}/x>; rel="next"'}), "/pulls")
    with pytest.raises(GraderFault, match="another server"):
        list(github.each("/repos/school/exercises/pulls", Pull))


def test_only_ordinary_code_files_are_taken_and_too_many_are_refused_unread(hub, base, queue):
    taken = ["exercises/helpers/sums.py", "exercises/stats.ipynb", "notebooks/stats.ipynb"]
    left = ["stats.py", "exercises/a.txt", "exercises/venv/a.py", "exercises/..\\a.py"]
    link = {"exercises/link.py": ("120000", "stats.py")}
    hub.edit(base.pulls[0].fork, dict.fromkeys(taken + left, "{}") | link)
    hub.edit(base.pulls[1].fork, {f"exercises/f{n}.py": str(n) for n in range(200)})
    first, second, _ = queue()
    assert set(first.work) == {*taken, "exercises/stats.py"}
    assert "limit of 104 code files" in second.problem
    assert sum("/blobs/" in path for _, path in hub.requests) == 3


def test_the_edition_follows_released_tests_only(course):
    course = Course(course.root, replace(course.settings, released=("stats",)))
    before = edition(course, marks=False)
    course.suite("tools", hidden=True).write_text("# being written")
    assert edition(course, marks=False) == before != edition(course, marks=True)
    course.suite("stats", hidden=True).write_text("# fixed")
    assert edition(course, marks=False) != before


def test_nothing_is_graded_before_a_release(github, course, tmp_path):
    with pytest.raises(InputError, match="No module is released"):
        find(github, course, "school/exercises", tmp_path, marks=False)


def graded(course, folder, texts, **limits):
    for number, text in enumerate(texts, 1):
        work = {"exercises/stats.py": text.encode()}
        tasks.save(
            folder / "in", GradingTask(number=number, commit="a" * 40, edition="b", work=work)
        )
    grading.grade_queue(course, folder / "in", folder / "out", **limits)
    return list(tasks.load(folder / "out"))


def test_a_slow_pull_request_does_not_hold_up_the_next(course, tmp_path):
    limits = replace(course.settings.limits, cpu_seconds=30)
    course = Course(course.root, replace(course.settings, limits=limits))
    asleep = with_mean("__import__('time').sleep(25)")
    slow, quick = graded(course, tmp_path, [asleep, DONE], minutes=1, each=0.05)
    assert "not run: stats.mean" in slow.result.notes[-1]
    assert quick.result.exercises[0].status == "passed", quick.result.exercises[0].feedback


def test_a_pull_request_that_is_out_of_time_keeps_its_finished_marks(course, tmp_path):
    limits = replace(course.settings.limits, cpu_seconds=30)
    course = Course(course.root, replace(course.settings, limits=limits))
    asleep = b"def slope(f, a, b):\n    __import__('time').sleep(25)\n"
    work = {"exercises/stats.py": DONE.encode(), "exercises/tools.py": asleep}
    tasks.save(tmp_path / "in", GradingTask(number=1, commit="a" * 40, edition="b", work=work))
    (task,) = graded(course, tmp_path, [], minutes=1, each=0.05)
    assert (task.result.score, task.edition) == (3, "b")
    assert "not run: tools.slope" in comments.body(task)


def test_a_run_that_is_out_of_time_keeps_what_it_has_graded(course, tmp_path):
    assert [task.number for task in graded(course, tmp_path, [DONE] * 2, minutes=0, each=1)] == [1]


def test_a_fault_on_one_pull_request_is_no_result_and_is_tried_again(course, tmp_path, monkeypatch):
    real = grading._grade
    monkeypatch.setattr(
        grading, "_grade", lambda j, task, s: real(j, task, s) if task.number > 1 else 1 / 0
    )
    with pytest.raises(GraderFault, match="#1: "):
        graded(course, tmp_path, [DONE] * 2, minutes=1, each=1)
    broken, sound = tasks.load(tmp_path / "out")
    assert (broken.result, broken.edition, sound.edition) == (None, "", "b")


@pytest.mark.parametrize("character", ["x", "é", "🙂", "`"])
def test_a_comment_fits_the_limit(character):
    failures = [ExerciseResult(f"m.e{n}", "failed", 0, 1, character * 4000) for n in range(150)]
    body = comments.body(
        GradingTask(number=1, commit="a" * 40, edition="b", result=Result.of(failures))
    )
    assert 40_000 < len(body.encode()) <= 65_536
    assert "no room here" in body and "all 150" in body
    assert body.count("```") == 2 * body.count("```text")


@pytest.mark.parametrize(
    "text",
    [
        " a/b.c ",
        "https://github.com/a/b.c",
        "github.com/a/b.c/",
        "git@github.com:a/b.c.git",
        "https://github.com/a/b.c/tree/main",
    ],
)
def test_a_repository_as_people_write_it(text):
    assert repository_name(text) == "a/b.c"


@pytest.mark.parametrize("text", ["", "b", "a/..", "a/../user", "a b/c", "https://github.com/a"])
def test_what_is_not_a_repository(text):
    with pytest.raises(InputError, match="OWNER/NAME"):
        repository_name(text)


@pytest.mark.parametrize(("token", "cause"), [("", "no GitHub token"), ("old", "expired")])
def test_a_bad_token_is_explained(cli, token, cause):
    done = cli("github", "start", "school/course", env={"GH_TOKEN": token})
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr
