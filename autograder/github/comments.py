"""The one comment on each pull request. Its first line records what was graded."""

import re
from collections.abc import Iterable

from msgspec import Struct

from autograder.errors import GraderFault
from autograder.feedback import markdown
from autograder.github.api import GitHub, Pull, User
from autograder.github.client import Refused
from autograder.github.tasks import GradingTask
from autograder.progress import say, tell, track

MAX_BYTES = 65_536
_MARKER = "<!-- autograder "


class PullComment(Struct, frozen=True):
    id: int
    issue_url: str
    body: str | None = None
    user: User | None = None


def marker(commit: str, edition: str) -> str:
    return f"{_MARKER}format=1 commit={commit} edition={edition} -->"


def open_pulls(github: GitHub, repository: str) -> dict[int, Pull]:
    pulls = github.each(f"/repos/{repository}/pulls", Pull, state="open", direction="asc")
    return {pull.number: pull for pull in pulls}


def our_comments(github: GitHub, repository: str) -> dict[int, PullComment]:
    """Return our comment on each pull request. Anybody can copy the marker, so check the author."""
    us = github.get("/user", User)
    found: dict[int, PullComment] = {}
    for comment in github.each(f"/repos/{repository}/issues/comments", PullComment):
        if comment.user and comment.user.id == us.id and (comment.body or "").startswith(_MARKER):
            found.setdefault(int(re.findall(r"\d+", comment.issue_url)[-1]), comment)
    return found


def body(task: GradingTask) -> str:
    start = f"{marker(task.commit, task.edition)}\n### Results for {task.commit[:7]}\n\n"
    if task.result is None:
        return f"{start}**This commit was not graded.**\n\n{markdown.verbatim(task.problem)}"
    end = "\n\nThese are from the visible and hidden tests. Push again, and this comment changes."
    return start + markdown.report(task.result, task.marks, MAX_BYTES - len(start + end)) + end


def post(github: GitHub, repository: str, tasks: Iterable[GradingTask]) -> None:
    pulls, comments = open_pulls(github, repository), our_comments(github, repository)
    failures = 0
    for task in track(tasks, "Commenting"):
        text, earlier = body(task), comments.get(task.number)
        if task.number not in pulls or (earlier and earlier.body == text):
            continue
        method, path = (
            ("PATCH", f"/repos/{repository}/issues/comments/{earlier.id}")
            if earlier
            else ("POST", f"/repos/{repository}/issues/{task.number}/comments")
        )
        try:
            github.request(method, path, json={"body": text})
            say(f"#{task.number}: comment {'updated' if earlier else 'added'}")
        except Refused as refusal:
            tell(f"#{task.number}: {refusal}", err=True)
            failures += 1
    if failures:
        raise GraderFault(f"Comments not written: {failures}. The next run tries them again.")
