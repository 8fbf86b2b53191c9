"""What an instructor is told about a mark that was lost beside the code."""

from collections.abc import Iterable
from typing import Literal

from autograder.result import REFUSED, STOPPED
from autograder.sandbox.worker.refusals import Refusal

# A worker names a doubt and never words it, since students are shown warnings too.
Doubt = Literal[Refusal, "something", "stopped", "stopped above", "library", "shell"]
_SENTENCES = {
    "stopped": STOPPED,
    "stopped above": "follows a cell that was stopped by a limit or by a crash.",
    "library": "met an import of something that is not installed, and was not handed in.",
    "shell": "follows a shell command, which was skipped.",
}


def sentences(doubts: Iterable[Doubt]) -> list[str]:
    """Put doubts into words that follow an exercise's id."""
    return [_SENTENCES.get(doubt) or REFUSED.format(doubt) for doubt in doubts]
