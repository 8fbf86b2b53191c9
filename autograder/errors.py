"""The errors that reach a user as a message and an exit status, never as a traceback."""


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


class GraderFault(AutograderError):
    """A test, the reference or the machine is at fault, so nobody gets a mark."""
