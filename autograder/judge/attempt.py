"""What happened when one exercise of one submission was tested."""

from dataclasses import dataclass, field

from autograder.course import Exercise
from autograder.feedback.behaviour import Cases
from autograder.feedback.explain import Failure
from autograder.judge.runner import Outcome


@dataclass
class Attempt:
    exercise: Exercise
    # What made testing pointless, such as a ban or an untouched stub.
    obstacle: Failure | None = None
    outcomes: list[Outcome] = field(default_factory=list)
    timed_out: bool = False
    # Whether it ends at its first failure. No mark is worked out from such an attempt.
    is_brief: bool = False
    # The earlier exercises that the reference answered for, or whose faults were left out.
    put_right: list[Exercise] = field(default_factory=list)
    # The attempt as the work was handed in, if this one is a second test that did better.
    first: "Attempt | None" = None
    # Failing exercises that this one's failure may come from.
    fix_first: list[Exercise] = field(default_factory=list)
    advice: str | None = None
    # A digest of what it does on public inputs, by which saved advice is found.
    signature: str = ""

    def cases(self, hidden: bool) -> list[Cases]:
        return [o.cases for o in self.outcomes if o.test.identity.hidden == hidden]

    def failures(self, hidden: bool) -> list[tuple[str, Failure]]:
        """The title and the failure of each test that failed."""
        outcomes = [o for o in self.outcomes if o.test.identity.hidden == hidden]
        return [(o.test.identity.title, o.failure) for o in outcomes if o.failure]

    def breaches(self) -> dict[str, tuple[bool, Failure]]:
        """For each side rule that was broken: whether only a hidden test saw it, and how."""
        found: dict[str, tuple[bool, Failure]] = {}
        for outcome in self.outcomes:
            for rule, failure in outcome.breaches.items():
                found.setdefault(rule, (outcome.test.identity.hidden, failure))
        return found

    @property
    def passed(self) -> bool:
        return not self.obstacle and not any(o.failure or o.breaches for o in self.outcomes)
