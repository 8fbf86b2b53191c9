import shutil
from pathlib import Path

import pytest

from autograder.authoring.release import release
from tests.engine.github.hub import Hub, git
from tests.engine.github.runner import Runner

WORKFLOWS = Path(__file__).parents[3] / ".github" / "workflows"


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """The stand-in. It is also the proxy, and refuses to tunnel, so nothing can reach GitHub."""
    (tmp_path / "hub").mkdir()
    hub = Hub(tmp_path / "hub")
    hub.tokens["reader"] = "instructor", {}
    for name in ("GITHUB_TOKEN", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "SHOW_MARKS"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"https_proxy": hub.url, "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setenv(name.upper(), value)
    monkeypatch.setenv("GITHUB_API_URL", hub.url)
    monkeypatch.setenv("GH_TOKEN", "reader")
    yield hub
    hub.close()


class Term:
    """A course on GitHub, set up as docs/github.md says."""

    def __init__(self, hub, course, folder, only=("stats",), install=False):
        self.hub, self.course, self.folder = hub, course, folder
        self.runner = Runner(hub, folder, install)
        self.public = hub.create("school/exercises")
        self.private = hub.create("school/course", private=True)
        hub.tokens["comment"] = "instructor", {self.public.name: ["pull_requests:write"]}
        hub.tokens["start"] = "instructor", {self.private.name: ["actions:write"]}
        release(course, folder / "released", only)
        hub.push(folder / "released", self.public)
        if not (course.root / ".github").exists():
            shutil.copytree(WORKFLOWS, course.root / ".github" / "workflows")
            (course.root / ".gitignore").write_text(".autograder/\n__pycache__/\n")
            git(course.root, "init")
        self.push_course()

    def push_course(self):
        git(self.course.root, "add", "--all")
        git(self.course.root, "commit", "-m", "Update")
        self.hub.push(self.course.root, self.private)

    def hand_in(self, login, files):
        fork = self.hub.fork(self.public, login)
        self.hub.edit(fork, files)
        return self.hub.open_pull(self.public, fork)

    def check(self, pull):
        return self.runner.run(self.public, "check.yml", "pull_request", pull).jobs["check"]

    def grade(self, **variables):
        variables["STUDENT_REPOSITORY"] = self.public.name
        secrets = {"STUDENT_REPOSITORY_TOKEN": "comment"}
        return self.runner.run(
            self.private, "grade.yml", "schedule", None, None, variables, secrets
        )

    def comment(self, pull):
        (comment,) = self.hub.comments_on(self.public, pull.number)
        return comment["body"]


@pytest.fixture
def term(hub, course, tmp_path):
    return Term(hub, course, tmp_path)
