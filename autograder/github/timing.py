"""When each module reached GitHub as it now stands, so that later pushes do not make it late."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cache
from pathlib import PurePosixPath

from autograder.classroom.marking.answers import stub, written
from autograder.classroom.marking.documents import is_named
from autograder.course import Course
from autograder.errors import NoMark
from autograder.github.client import Refused
from autograder.github.history import Tip
from autograder.github.work import Downloader
from autograder.source.program import Program
from autograder.source.source import Submission


def module_times(
    downloader: Downloader, repository: str, tip: Tip, submission: Submission, course: Course
) -> dict[str, datetime]:
    """Return when each begun module, and all that it imports, was first pushed as it now is."""

    @cache
    def versions(commit: str) -> dict[str, str]:
        try:
            return downloader.versions(repository, commit)
        except NoMark:
            return {}
        except Refused as refusal:
            if refusal.status not in (404, 422):  # GitHub drops commits that were force-pushed away
                raise
            return {}

    branches: dict[str, list[Tip]] = defaultdict(list)
    for push in tip.earlier:
        branches[push.branch].append(push)

    def times(files: set[str]) -> Iterator[datetime | None]:
        def is_same(push: Tip) -> bool:
            return all(versions(push.commit).get(f) == versions(tip.commit).get(f) for f in files)

        yield tip.time
        # Bisecting, since each commit looked at costs requests.
        for pushes in branches.values():
            if is_same(pushes[-1]):
                yield pushes[bisect_left(pushes, True, hi=len(pushes) - 1, key=is_same)].time

    if not versions(tip.commit):
        return {}
    found = {
        module: min(filter(None, times(files)), default=None)
        for module, files in begun_modules(submission, versions(tip.commit), course)
    }
    return {module: time for module, time in found.items() if time}


def begun_modules(
    submission: Submission, files: Collection[str], course: Course
) -> Iterator[tuple[str, set[str]]]:
    """Yield each module in which anything is answered, with the files that hold its answers."""
    program = Program(submission.sources, course.modules)
    for name, module in course.modules.items():
        asked = list(module.questions)
        documents = {file for file in files if asked and is_named(PurePosixPath(file), asked)}
        has_prose = documents or (asked and written(program, stub(course, name), name, asked))
        has_cells = name in submission.sources and submission.sources[name].begun
        if has_prose or has_cells or any(map(program.started, module.exercises)):
            yield name, documents | {source.file for source in submission.used_by(name).values()}
