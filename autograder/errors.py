"""The errors that reach a user as a message, never as a traceback."""

from typing import Literal

# Why an answer that differs may still be right: only its order differs, or it could not be sent.
Doubt = Literal["order", "uncrossed"]


class AutograderError(Exception):
    exit_status = 3


class InputError(AutograderError):
    """Something that the user named or supplied cannot be used."""

    exit_status = 2


class NoMark(InputError):
    """A submission that is held for the instructor instead of being given a zero."""

    state = "unreadable"


class Unreadable(NoMark):
    state = "unreadable"


class Missing(NoMark):
    state = "missing"


class Incomplete(NoMark):
    state = "incomplete"


class Doubtful(NoMark):
    """The work was graded, but an instructor must look at it before it has a mark."""

    state = "held"


class Mismatch(AssertionError):
    """An answer is wrong. `expected` says what was wanted, and `why` how the answer differs."""

    def __init__(
        self, expected: str, why: str = "", near: bool = False, doubt: Doubt | None = None
    ) -> None:
        super().__init__(f"Expected {expected}. {why}".strip())
        self.expected = expected
        self.why = why
        # Whether it only just missed the tolerance.
        self.near = near
        self.doubt = doubt


class NotRaised(Mismatch):
    """An exception was wanted, and the call returned."""

    def __init__(self, expected: str) -> None:
        super().__init__(expected, "Nothing was raised.")


# The remedy for a test that needs one process, given its module.
BESIDE = (
    "To run the suite as it is, put `beside = true` at the top of course/{}.toml. That gives up "
    "marks that cannot be forged, advice, partial credit within a test, and slips charged once."
)


class GraderFault(AutograderError):
    """A test, the reference or the machine is at fault, so nobody gets a mark."""


class Undeclared(GraderFault):
    """The solution changes an argument, and its test does not say so."""

    def __init__(self, function: str, parameter: str, returns_nothing: bool) -> None:
        super().__init__(function, parameter, returns_nothing)
        self.returns_nothing = returns_nothing
        self.function = function
        self.parameter = parameter

    def __str__(self) -> str:
        return (
            f"The solution of {self.function} changes an argument, {self.parameter}, and its test "
            f'does not say so. Have it work on a copy, or add changes="{self.parameter}" to '
            "@inputs or agree if every answer must do the same. In a course from an earlier "
            "version, run `autograder upgrade` first."
        )
