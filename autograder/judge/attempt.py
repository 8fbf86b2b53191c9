"""What happened when one exercise of one submission was tested."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.course import Exercise
from autograder.feedback.behaviour import Cases
from autograder.feedback.explain import Failure
from autograder.judge.outcome import Outcome
from autograder.judge.runner import Pace

OUT_OF_TIME = Failure("timeout", "Not run: the time for grading this submission was used up.")


@dataclass
class Attempt:
    exercise: Exercise
    # What made testing pointless, such as a ban or an untouched stub.
    obstacle: Failure | None = None
    outcomes: list[Outcome] = field(default_factory=list)
    # If a shortcut has left the mark open: the pace at which it must be tested again.
    again: Pace | None = None
    # The earlier exercises that the reference answered for, or whose faults were left out.
    put_right: list[Exercise] = field(default_factory=list)
    # The attempt as the work was handed in, if this one is a second test that did as well.
    first: "Attempt | None" = None
    # What the instructor should know if it loses a mark. Each completes "The exercise ...".
    doubts: list[str] = field(default_factory=list)

    def cases(self, hidden: bool) -> list[Cases]:
        return [o.cases for o in self.outcomes if o.test.identity.hidden == hidden]

    def failures(self, hidden: bool) -> list[tuple[str, Failure]]:
        """List the title and the failure of each test that failed."""
        outcomes = [o for o in self.outcomes if o.test.identity.hidden == hidden]
        return [(o.test.identity.title, o.failure) for o in outcomes if o.failure]

    def breaches(self) -> dict[str, tuple[bool, Failure]]:
        """Give, for each broken side rule, whether only a hidden test saw it, and the failure."""
        found: dict[str, tuple[bool, Failure]] = {}
        for outcome in self.outcomes:
            for rule, failure in outcome.breaches.items():
                found.setdefault(rule, (outcome.test.identity.hidden, failure))
        return found

    @property
    def replaced(self) -> list[Exercise]:
        """The earlier exercises that the reference answered for."""
        return [other for other in self.put_right if not other.members]

    @property
    def timed_out(self) -> bool:
        return any(outcome.timed_out for outcome in self.outcomes)

    @property
    def passed(self) -> bool:
        has_failed = any(outcome.failure or outcome.breaches for outcome in self.outcomes)
        return not (self.obstacle or self.again or has_failed)


@dataclass(frozen=True)
class Advice:
    """What a student is told about a failing attempt, besides its mark."""

    text: str | None = None
    # Failing exercises that this one's failure may come from.
    fix_first: tuple[Exercise, ...] = ()
    # A digest of what it does on public inputs, by which saved advice is found.
    signature: str = ""


def names(exercises: Iterable[Exercise]) -> str:
    return " and ".join(exercise.id for exercise in exercises)
