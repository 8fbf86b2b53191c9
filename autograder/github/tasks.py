"""What one job hands to the next: a file for each pull request.

The token that starts grading can download these, so they hold nothing hidden.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from autograder.errors import InputError
from autograder.github.api import Sha
from autograder.result import Result


class GradingTask(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    number: int
    commit: Sha
    # Which tests grade it; empty when the pull request is to be tried again.
    edition: Annotated[str, Meta(pattern=r"^[0-9a-f]*\Z")]
    marks: bool = False
    work: dict[str, bytes] = {}
    # The outcome: a result, or why there is none.
    result: Result | None = None
    problem: str = ""


def save(folder: Path, task: GradingTask) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{task.number}.json").write_bytes(msgspec.json.encode(task))


def load(folder: Path) -> Iterator[GradingTask]:
    """Yield a folder's tasks, the oldest pull request first."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    for path in sorted(folder.glob("*.json"), key=lambda path: path.stem.zfill(12)):
        try:
            yield msgspec.json.decode(path.read_bytes(), type=GradingTask)
        except msgspec.MsgspecError as error:
            raise InputError(f"{path} is not from `github find` or `grade`: {error}") from None
