"""`github find`: the pull requests whose comment is not about their head and today's tests."""

from pathlib import Path

from msgspec.structs import replace

from autograder.course import Course
from autograder.course.key import Keys, digest
from autograder.errors import GraderFault, InputError, NoMark
from autograder.github import actions, tasks
from autograder.github.api import GitHub
from autograder.github.client import Refused, Throttled
from autograder.github.comments import marker, open_pulls, our_comments
from autograder.github.work import Downloader
from autograder.progress import say, tell, track
from autograder.sandbox.host.launch import SANDBOX

# Keeps one run inside a free account's artifact storage; the rest waits for the next run.
MAX_QUEUE_MB = 200


def edition(course: Course, marks: bool) -> str:
    """Make a key that changes with whatever can change a comment."""
    return digest([Keys(course).of_result(course.select(), SANDBOX), marks])[:16]


def find(github: GitHub, course: Course, repository: str, queue: Path, marks: bool) -> None:
    if not course.settings.released:
        raise InputError(
            "No module is released, so there is nothing to grade. "
            "Run `autograder release`, then commit and push this repository's pyproject.toml."
        )
    current = edition(course, marks)
    downloader = Downloader(github, course)
    pulls, comments = open_pulls(github, repository), our_comments(github, repository)
    done = {number: comment.body or "" for number, comment in comments.items()}
    waiting = [
        pull
        for pull in pulls.values()
        if not done.get(pull.number, "").startswith(marker(pull.head.sha, current))
    ]
    # New pushes come before work that is only being regraded.
    waiting.sort(key=lambda pull: pull.head.sha in done.get(pull.number, ""))
    say(f"Open pull requests: {len(pulls)}. To grade: {len(waiting)}.")
    size = failures = 0
    for pull in track(waiting, "Fetching"):
        task = tasks.GradingTask(
            number=pull.number, commit=pull.head.sha, edition=current, marks=marks
        )
        try:
            # The base repository keeps a pull request's commits, even if the fork is deleted.
            task = replace(task, work=downloader.work(repository, task.commit))
        except NoMark as held:
            task = replace(task, problem=str(held))
        except Throttled as limit:
            say(f"{limit} The rest wait for the next run.")
            break
        except (Refused, GraderFault) as error:
            tell(f"#{pull.number}: {error}", err=True)
            failures += 1
            continue
        tasks.save(queue, task)
        actions.set_flag("found")
        size += sum(map(len, task.work.values()))
        if size > MAX_QUEUE_MB * 2**20:
            say("The queue is full. The rest wait for the next run.")
            break
    if failures:
        raise GraderFault(f"Pull requests not fetched: {failures}. The next run tries them again.")
