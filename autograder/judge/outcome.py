"""What happened when one test was run."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.feedback.explain import Failure
from autograder.judge.specification import Test

# How a case went. "near" only just missed the tolerance, "lost" ended the worker, and "excused"
# went wrong in an earlier exercise.
Kind = Literal["right", "near", "wrong", "raised", "lost", "excused"]


@dataclass
class Outcome:
    test: Test
    # The first case that failed.
    failure: Failure | None = None
    # For each case that was run: how it went, and the value or error that made it so.
    cases: list[tuple[Kind, object]] = field(default_factory=list)
    # The side rules that were broken, and what was called in the cases that failed.
    breaches: dict[str, Failure] = field(default_factory=dict)
    called: set[str] = field(default_factory=set)
    # How many workers were lost, and whether a case or all of them together ran out of time.
    losses: int = 0
    timed_out: bool = False
    # How many cases `assume` threw out. The test fails if that is most of them.
    discarded: int = 0

    def count(self, *kinds: Kind) -> int:
        return sum(kind in kinds for kind, _ in self.cases)

    @property
    def was_stopped(self) -> bool:
        """Whether the code met a limit, or ended its own worker."""
        return self.timed_out or self.losses > 0


def share(outcomes: list[Outcome], *kinds: Kind) -> float:
    """Find the weighted share of cases that went one of these ways. Excused ones are left out."""
    total = found = 0.0
    for outcome in outcomes:
        if outcome.cases:  # those that were run stand for any that were not
            each = outcome.test.identity.weight * outcome.test.size / len(outcome.cases)
            total += each * (len(outcome.cases) - outcome.count("excused"))
            found += each * outcome.count(*kinds)
    return found / total if total else 0.0
