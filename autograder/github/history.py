"""Which commits a student may have meant, and when GitHub received them.

A commit's own date is whatever its author typed, so it is never read.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec import Struct

from autograder.github.api import GitHub, Pull, Repository, Sha
from autograder.github.client import Refused


@dataclass(frozen=True)
class Tip:
    branch: str
    commit: str
    # None if GitHub has no record.
    time: datetime | None
    # The pushes that came before, on any branch, oldest first.
    earlier: Sequence["Tip"] = ()


class _Push(Struct, frozen=True):
    ref: str
    after: Sha
    timestamp: datetime


class _Commit(Struct, frozen=True):
    sha: Sha


class _Branch(Struct, frozen=True):
    name: str
    commit: _Commit


class _WorkflowRun(Struct, frozen=True):
    head_sha: Sha
    created_at: datetime


def branch_tips(
    github: GitHub, repository: Repository, before: datetime | None
) -> tuple[list[Tip], bool]:
    """Return each branch as it was at `before`, newest first, and whether any push came later."""
    if before and repository.created_at and repository.created_at > before:
        return [], True
    path = f"/repos/{repository.full_name}"
    activity = github.each(f"{path}/activity", _Push, direction="asc")
    pushes = [push for push in activity if push.ref.startswith("refs/heads/")]
    # A commit that is pushed again, as when its branch is renamed, keeps its first time.
    first_seen = {push.after: push.timestamp for push in reversed(pushes)}
    counted = [push for push in pushes if not before or push.timestamp <= before]
    commits: dict[str, str] = {}
    for push in counted:
        branch = push.ref.removeprefix("refs/heads/")
        commits.pop(branch, None)
        if push.after.strip("0"):  # all zeros when the branch is deleted
            commits[branch] = push.after

    now = {branch.name: branch.commit.sha for branch in github.each(f"{path}/branches", _Branch)}
    if before:
        unrecorded = {b: c for b, c in now.items() if b not in commits and c not in first_seen}
    else:
        commits = {branch: now[branch] for branch in commits if branch in now}
        unrecorded = {branch: commit for branch, commit in now.items() if branch not in commits}
    ordered = [*reversed(commits.items()), *unrecorded.items()]
    made = [Tip(p.ref, p.after, first_seen[p.after]) for p in counted if p.after.strip("0")]
    tips = [_tip(branch, commit, first_seen.get(commit), made) for branch, commit in ordered]
    return tips, len(counted) < len(pushes)


def pull_tips(
    github: GitHub, base: str, pulls: Sequence[Pull], before: datetime | None
) -> tuple[list[Tip], bool]:
    """Do as `branch_tips` for a deleted fork, from the checks that ran on its pull requests."""
    tips, later = [], False
    for pull in sorted(pulls, key=lambda pull: (pull.state != "open", -pull.number)):
        runs = sorted(_runs(github, base, pull), key=lambda run: run.created_at)
        first_seen = {run.head_sha: run.created_at for run in reversed(runs)}
        commit, time = pull.head.sha, first_seen.get(pull.head.sha)
        in_time = [run.head_sha for run in runs if before and run.created_at <= before]
        if before and (time or pull.created_at) > before:
            later = True
            if not in_time:
                continue
        if in_time:
            commit = in_time[-1]
        made = [Tip(pull.head.ref, run.head_sha, run.created_at) for run in runs]
        tips.append(_tip(pull.head.ref, commit, first_seen.get(commit), made))
    return tips, later


def _tip(branch: str, commit: str, time: datetime | None, pushes: Sequence[Tip]) -> Tip:
    return Tip(branch, commit, time, [p for p in pushes if time and p.time and p.time < time])


def _runs(github: GitHub, base: str, pull: Pull) -> Iterator[_WorkflowRun]:
    actor = pull.user.login if pull.user else ""
    query = {"event": "pull_request", "actor": actor, "branch": pull.head.ref}
    try:
        yield from github.each(
            f"/repos/{base}/actions/runs", _WorkflowRun, "workflow_runs", **query
        )
    except Refused:
        return  # the time is then unknown, and is listed as such
